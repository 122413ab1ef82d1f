"""The investigation web."""

import pytest

from tests.support.discord_table import choices, file_of, is_private, is_refusal, labels, text


@pytest.fixture
async def web(room):
    admin = room.admin
    await admin("hunt prep", type="ogre")
    await admin("lead add", name="The mill", kind="place", opening=True, description="Shut since May.")
    await admin("lead add", name="Zoë, the miller", found_at="the mill", gives="host", notes="She lies.")
    await admin("lead add", name="The ledger", gives="palace")
    await admin("hunt start")


async def test_players_know_the_opening_leads_and_those_revealed(room, web):
    assert "Shut since May." in text(room.posted())
    assert "Zoë" not in text(await room.ada("lead list"))
    revealed = await room.admin("lead reveal", name="zoe")
    assert "She lies." in text(revealed.followups)
    assert is_private(revealed.followups)
    known = text(await room.ada.press(room.board(), "Leads"))
    assert "Zoë" in known
    assert "through The mill" in known
    assert "She lies." not in known + text(room.posted())


async def test_the_admin_is_warned_until_a_fact_can_be_reached(room, web):
    def warning(result):
        return next(line for line in text(result).split("\n") if "No trail" in line)

    assert "Palace" in warning(await room.admin("lead list"))
    assert "Host" not in warning(await room.admin("lead list"))
    assert "Palace" not in warning(await room.admin("lead link", source="zoe", to="the ledger"))
    assert "Palace" in warning(await room.admin("lead remove", name="zoe"))


async def test_leads_are_added_and_revealed_from_the_list(room):
    admin = room.admin
    await room.begin()
    card = await admin.fill(await admin.press(await admin("lead list"), "Add a lead"), name="The mill")
    form = await admin.press(card, "Add a lead")
    source = choices(form, "found_at")["The mill"]
    card = await admin.fill(form, name="Tom", found_at=source, gives=["host", "answer2"])
    assert "Host, Answer 2" in text(card)
    assert "→ Tom" in text(card)
    await admin.press(card, "Tom")
    assert "Tom" in text(room.posted()[-1])


async def test_a_lead_with_a_comma_in_its_name_is_edited_and_keeps_its_links(room, web):
    await room.admin("lead add", name="Zoë")
    await room.admin.fill(await room.admin("lead edit", name="Zoë, the miller"), name="Zoë Marsh")
    assert "→ Zoë Marsh" in text(await room.admin("lead list"))


async def test_the_map_is_whole_for_the_admin_and_only_what_is_known_for_players(room, web):
    whole, known = await room.admin("lead map"), await room.ada("lead map")
    assert is_private([whole, known])
    assert (await file_of(whole))[1].startswith(b"\x89PNG")
    assert "3 leads" in whole.response.attachments[0].description
    shared = await room.admin("lead map", share=True)
    assert not is_private(shared)
    assert (await file_of(shared))[1] == (await file_of(known))[1] != (await file_of(whole))[1]


async def test_a_plain_map_is_text(room, web):
    await room.admin("table settings", plain=True)
    drawn = await room.admin("lead map")
    assert not drawn.response.attachments
    assert "→ Zoë" in text(drawn)


async def test_an_empty_web_says_how_to_fill_it(room):
    await room.begin()
    assert is_refusal(await room.ada("lead list"))
    assert "Add a lead…" in labels(await room.admin("lead map"))


async def test_what_a_player_types_for_prepared_stays_out_of_the_page_buttons(room):
    await room.begin()
    for number in range(25):  # 25 descriptions of 200 characters need a second page
        await room.admin("lead add", name=f"Lead {number:02}", description="x" * 200)
        await room.admin("lead reveal", name=f"Lead {number:02}")
    refused = await room.ada("lead list", prepared="Next week's hunt, I think")
    assert is_refusal(refused)
    assert not labels(refused)
    first = await room.ada("lead list")
    assert "Lead 24" in text(await room.ada.press(first, "Next page"))


async def lead_named(room, name):
    return next((lead for lead in (await room.table()).hunt.plan.leads if lead.name == name), None)


async def test_a_new_leads_form_has_the_players_text_and_several_sources(room, web):
    form = await room.admin.press(await room.admin("lead list"), "Add a lead: a place")
    sources = [choices(form, "found_at")[name] for name in ("The mill", "The ledger")]
    listed = await room.admin.fill(form, name="The weir", description="Loud.", found_at=sources)
    weir = await lead_named(room, "The weir")
    assert (weir.kind, weir.description) == ("place", "Loud.")
    assert text(listed).count("The weir\n") == 2


async def test_a_leads_forms_link_it_change_its_kind_and_remove_it(room, web):
    admin = room.admin
    form = await admin.press(await admin("lookup", name="The mill"), "Links…")
    page = await admin.fill(form, leads_to=list(choices(form, "leads_to").values()))
    assert {"Reveal: Zoë, the miller", "Reveal: The ledger"} <= set(labels(page))
    page = await admin.fill(
        await admin.press(page, "Edit…"), name="Mill", ticks=["opening=true", "kind=thing"]
    )
    assert (await lead_named(room, "Mill")).kind == "thing"
    listed = await admin.fill(await admin.press(page, "Edit…"), ticks=["opening=true", "remove=true"])
    assert await lead_named(room, "Mill") is None
    assert "The ledger" in text(listed)


async def test_a_long_list_keeps_its_page(room):
    admin = room.admin
    sections = "".join(f"## Place: Lead {number:02}\n" for number in range(25))
    await room.begin(file=("long.md", f"## Anomaly\n- Type: Ogre\n{'Words. ' * 1000}\n{sections}".encode()))
    later = await admin.press(await admin.press(await admin("lead list"), "Later leads"), "Lead 22")
    assert "**Lead 22** *(known)*" in text(later)
    assert "Lead 03" not in text(later)
    second = await admin.press(await admin("anomaly sheet"), "Next page")
    assert "(2/" in text(await admin.fill(await admin.press(second, "Trauma 1"), answer="Grief"))
