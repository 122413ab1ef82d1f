"""A refused form opens again with what was entered, and the bot remembers nothing for that."""

import pytest

from tests.support.discord_table import choices, form_fields, is_refusal, labels, text

AGAIN = "Edit and try again"
AWKWARD = "**Bold** ```py\n\n- `/roll` @everyone\n  > שלום \\_ `"


def entered(opened):
    return {
        name: [each["value"] for each in field["options"] if each["default"]]
        if "options" in field
        else field.get("value", "")
        for name, field in form_fields(opened).items()
    }


async def opponent_form(room):
    await room.begin()
    return await room.admin.press(await room.admin("anomaly panel"), "Add an opponent")


@pytest.mark.parametrize("plain", [False, True])
async def test_a_refused_form_opens_as_it_was_left_even_after_a_restart(room, plain):
    await room.admin("table settings", plain=plain)
    form = await opponent_form(room)
    answers = {"name": "Warden", "cat": "two", "size": ["group"], "description": AWKWARD}
    refused = await room.admin.fill(form, **answers)
    await room.restart()
    again = await room.admin.press(refused, AGAIN)
    assert entered(again) == entered(form) | answers
    await room.admin.fill(again, cat=2)
    [warden] = (await room.table()).hunt.opponents()
    assert (warden.name, warden.opponent.cat) == ("Warden", 2)


async def test_a_second_refusal_takes_the_place_of_the_first(room):
    first = await room.admin.fill(await opponent_form(room), name="Warden", cat="two")
    second = await room.admin.fill(await room.admin.press(first, AGAIN), cat="ten")
    assert second.response.id == first.response.id
    assert entered(await room.admin.press(second, AGAIN))["cat"] == "ten"


async def test_ticks_come_back_and_still_count(room):
    await room.begin()
    form = await room.ada.press(await room.ada("sheet show"), "Take or heal stress")
    again = await room.ada.press(await room.ada.fill(form, amount="x", ticks=["nonlethal=true"]), AGAIN)
    assert entered(again) == {"amount": "x", "ticks": ["nonlethal=true"]}
    await room.ada.fill(again, amount=9)
    assert (await room.table()).game.sheets[room.ada.id].now.injuries == 0


async def test_an_edit_that_is_tried_again_keeps_what_someone_else_changed_meanwhile(room):
    await room.begin()
    await room.ada.fill(await room.ada("sheet edit"), agenda="Beast", notes="Old")
    form = await room.ada("sheet edit")
    await room.admin.fill(await room.admin("sheet edit", who=room.ada), notes="From the Admin")
    again = await room.ada.press(await room.ada.fill(form, name="-", agenda=""), AGAIN)
    await room.ada.fill(again, name="Vesper")
    sheet = (await room.table()).game.sheets[room.ada.id]
    assert (sheet.name, sheet.character.agenda, sheet.character.notes) == ("Vesper", "", "From the Admin")


async def test_a_form_from_the_admins_dm_opens_again_there(room):
    await room.begin()
    admin = room.admin
    [sheet] = [each for each in admin.dms() if "Hidden sheet" in text(each)]
    form = await admin.press(sheet, "CAT and name")
    refused = await admin.fill(form, in_dm=True, type="-", name="Gloam")
    assert entered(await admin.press(refused, AGAIN))["name"] == "Gloam"


async def test_what_is_too_long_to_put_back_is_given_to_copy(room):
    await room.begin()
    form = await room.ada("sheet edit", part="powers")
    names = [name for name, field in form_fields(form).items()][:3]
    typed = {name: letter * 2400 for name, letter in zip(names, "XQZ", strict=True)}
    refused = await room.ada.fill(form, **typed)
    assert "too long for the bot to put back" in text(refused.followups)
    assert text(refused.followups).count("Z") == 2400
    again = entered(await room.ada.press(refused, AGAIN))
    assert [again[name] for name in names] == ["X" * 2400, "Q" * 2400, ""]


async def test_a_form_that_cannot_open_any_more_gives_its_text_back(room):
    form = await opponent_form(room)
    await room.admin("hunt admin", user=room.cy)
    refused = await room.admin.fill(form, name="Warden", description="A tall man")
    assert is_refusal(refused)
    assert AGAIN not in labels(refused)
    assert "Warden" in text(refused)
    assert "A tall man" in text(refused)


async def test_a_menu_that_takes_fewer_picks_by_now_opens_with_as_many_as_it_takes(room):
    admin = room.admin
    form = await admin.press(await admin("hunt prep", type="ogre"), "Write domains")
    for name in ("Fog", "Rot"):
        await admin("anomaly entry", kind="domains", name=name)
    picks = list(choices(form, "picks").values())[1:3]
    refused = await admin.fill(form, picks=picks)
    assert entered(await admin.press(refused, AGAIN))["picks"] == picks[:1]
