"""The targets of pressure, as an Admin and two players meet them."""

import pytest

from tests.support.discord_table import (
    choices,
    everything,
    file_of,
    form_fields,
    is_private,
    is_refusal,
    labels,
    text,
)

HUNT = """
title = "Dogs"
[[anomalies]]
type = "hound"
targets = ["Sable", "Orlo", { name = "Roon", notes = "In his car." }]
"""


async def begin(room, type, kind, *names):
    await room.begin(type=type)
    for name in names:
        await room.admin("lead add", name=name, kind=kind)


def seen_by_players(room):
    return everything([*room.posted(), room.board()])


async def test_a_grudge_is_asked_for_at_the_first_rise_and_kept_secret(room):
    await begin(room, "hound", "person", "Sable", "Orlo")
    assert "targets…" not in everything([*room.admin.dms(), await room.ada("roll", 4, dice=1)])
    rose = await room.admin("pressure")
    before = seen_by_players(room)
    opened = await room.admin.press(rose, "Name its targets…")
    named = await room.admin.fill(
        opened, picks=[*choices(opened, "picks").values()], marked="@everyone *Roon*"
    )
    assert is_private(named)
    assert r"**Targets:** \@everyone \*Roon\*, Sable, Orlo" in text(named)
    killed = await room.admin.press(named, "Sable is killed")
    assert is_private(killed)
    for shown in (killed, room.admin.dms()[0], await room.admin("anomaly sheet")):
        assert "**Killed:** Sable" in text(shown)
    assert seen_by_players(room) == before
    assert "Sable" not in everything(await room.ada("hunt recap"))

    await room.admin.fill(await room.admin.press(killed, "Tell the table…"))
    assert "It has killed Sable." in text(room.board())
    assert "Orlo" not in seen_by_players(room)


async def test_a_rise_that_a_player_causes_is_answered_from_the_admins_dm(room):
    await begin(room, "ogre", "place", "The mill")
    await room.admin("tension", change=2)
    await room.ada("roll", 4, 1, dice=1, risky=True)
    prompt = room.admin.dms()[-1]
    await room.restart()
    assert "**In the miasma:** The mill" in text(await room.admin.press(prompt, "It takes the mill"))
    assert "mill" not in seen_by_players(room)


async def test_the_tension_move_and_the_target_are_answered_in_either_order(room):
    await room.begin(type="lord")
    filled = await room.admin("tension", change=3)
    spent = await room.admin.fill(await room.admin.press(filled, "Escalate"))
    taken = await room.admin.fill(await room.admin.press(spent, "Type a name…"), name="The park")
    assert "Tension move…" not in labels(taken)
    passed = await room.admin.press(await room.admin("tension", change=3), "Nothing this time")
    assert "**In the kingdom:** The park" in text(passed)
    assert "Escalate" in labels(await room.admin.press(passed, "Tension move…"))


async def test_undo_redo_and_a_tables_file_carry_them(room):
    await begin(room, "ogre", "place", "The mill")
    await room.admin.press(await room.admin("pressure"), "It takes the mill")
    assert is_private(await room.admin("undo"))
    assert "In the miasma" not in text(await room.admin("anomaly sheet"))
    await room.admin("redo")
    await room.admin("pressure")
    other = room.guild.create_text_channel("other")
    await room.cy("table import", file=await file_of(await room.admin("table export")), channel=other)
    screen = await room.cy.press(await room.cy("anomaly sheet", channel=other), "What its pressure has taken")
    assert "**In the miasma:** The mill" in text(screen)
    assert "Nothing this time" in labels(screen)


async def test_a_form_that_play_has_overtaken_loses_nothing(room):
    await begin(room, "ogre", "place", "The mill")
    rose = await room.admin("pressure")
    screen = await room.admin.press(await room.admin("anomaly sheet"), "What its pressure has taken")
    opened = await room.admin.press(screen, "Edit the list…")
    await room.admin.press(rose, "It takes the mill")
    refused = await room.admin.fill(opened, taken="The park")
    assert is_refusal(refused)
    assert "The park" in text(refused)
    assert (await room.table()).hunt.anomalies[0].taken_targets() == ["The mill"]


async def test_a_file_prepares_them_and_an_export_keeps_them(room):
    await room.admin("hunt load", file=("dogs.toml", HUNT.encode()))
    exported = await file_of(await room.admin("hunt export"))
    other = room.guild.create_text_channel("other")
    await room.cy("hunt load", file=exported, channel=other)
    await room.cy("hunt start", prepared="Dogs", channel=other)
    rose = await room.cy("pressure", channel=other)
    assert "**Targets:** Sable, Orlo, Roon" in text(rose)
    assert "In his car." in text(await room.cy.press(rose, "Roon is attacked, and survives"))


async def test_an_unanswered_rise_waits_on_the_panel(room):
    await begin(room, "centipede", "person", "Ann")
    assert "Infest" not in everything(await room.admin("anomaly panel"))
    await room.admin("pressure")
    screen = await room.admin.press(await room.admin("anomaly panel"), "Infestation: say what it takes")
    await room.admin.press(screen, "It infests Ann")
    panel = await room.admin("anomaly panel")
    assert "**Infested:** 10% of the people, including Ann" in text(panel)
    assert "say what it takes" not in everything(panel)


async def test_the_builder_prepares_one_and_the_rise_asks_for_the_rest(room):
    admin = room.admin
    listed = await admin.press(await admin("hunt prep", type="hound", title="Dogs"), "Pressure targets")
    await admin.fill(await admin.press(listed, "Add one"), name="Sable")
    await admin("hunt start", prepared="Dogs")
    opened = await admin.press(await admin("pressure"), "Name its other targets…")
    named = await admin.fill(opened, marked="Sable\nOrlo\nRoon")
    assert "Name its other targets…" not in labels(named)
    await admin.press(named, "Roon is killed")
    assert "Roon is killed" in text(await admin("hunt recap"))


@pytest.mark.parametrize(
    ("type", "pick", "after"),
    [
        ("ogre", "It takes the mill", "**In the miasma:** The old dairy"),
        ("toad", "It steals valuables from the mill", "**In the hoard:** valuables from the old dairy"),
    ],
)
async def test_a_lead_that_pressure_has_taken_goes_by_its_new_name(room, type, pick, after):
    await room.begin(type=type)
    await room.admin("lead add", name="The mill", kind="place")
    await room.admin.press(await room.admin("pressure"), pick)
    await room.admin.fill(await room.admin("lead edit", name="The mill"), name="The old dairy")
    rise = await room.admin("pressure")
    assert after in text(rise)
    assert not [label for label in labels(rise) if "dairy" in label or "mill" in label]


async def test_the_table_is_told_of_an_infestation_in_a_whole_sentence(room):
    await room.begin(type="centipede")
    await room.admin("lead add", name="The widow", kind="person")
    taken = await room.admin.press(await room.admin("pressure"), "It infests the widow")
    draft = form_fields(await room.admin.press(taken, "Tell the table"))["text"]["value"]
    assert draft == "The infestation has reached 10% of the people, including the widow."
