"""A group that knows five commands plays a campaign, and does each common thing in two interactions at most."""

import re
from itertools import cycle
from pathlib import Path

import pytest

from tests.support.discord_table import controls_of, labels, text
from tests.support.five_commands import make_executioner, newcomers


async def squad(room):
    """Low Water, past its briefing. Vesper and Rook each have an agenda, a defiance and two powers."""
    admin, ada, bo = people = await newcomers(room, prepared="Low Water")
    await ada.press("Create a sheet")
    await make_executioner(ada, "Vesper", "Guardian", "Painkiller", "Tension", "Severance", "Fortress")
    await bo.press("Join")
    await bo.press("Fill in my sheet")
    await make_executioner(bo, "Rook", "Beast", "Red Muscle", "Ardence", "Fury", "Storm")
    await admin.press("Admin")
    await admin.press("Begin the hunt")
    return people


async def sheet_of(room, player):
    return (await room.table()).game.sheets[player.id]


async def test_a_campaign_needs_five_commands(room):
    admin, ada, bo = await squad(room)

    def board():
        return text(room.board())

    # The investigation.
    await admin.press("Reveal a lead…")
    await admin.press("Tilly Marsh")
    assert "Tilly Marsh" in text(await ada.press("Leads"))
    await ada.press("Add a clue…")
    assert "She lies" in text(await ada.submit(text="She lies"))
    await admin.press("Add a tag or a clock…")
    await admin.submit(name="The sluice", length=2)
    await admin.press("Call for a roll…")
    await admin.submit(who="Vesper", target="The sluice", note="Force it")
    await ada.press("🎲 Roll")
    assert "**The sluice** is dealt with" in text(await ada.submit(4, 6, skill="Force"))
    await bo.press("Draw from kit…")
    await bo.submit(name="Service Weapons")
    assert (await sheet_of(room, bo)).kit < 5
    await admin.press("Give a hook…")
    await admin.submit(who="Rook", name="Watched")
    await admin.type("tension")
    assert "Tension 1/3" in board()
    await admin.press("Admin")
    await admin.press("Undo")
    assert "Tension 0/3" in board()
    await admin.press("Correct…")
    await admin.press("Redo")
    await admin.type("tension")
    await admin.type("tension")
    await admin.press("Tension move…")
    await admin.press("Afflict with a hook")
    await admin.submit(who="Vesper", name="Marked")
    assert "Pressure 1/6" in board()

    # Safety.
    await bo.press("⏸️ Pause")
    await ada.press("Go on")
    await bo.press("Safety list")
    await bo.press("Rule a topic out…")
    await bo.submit(topic="Drowning children")
    assert "Drowning children" in (await room.table()).desk.safety

    # A fight outside the palace, which costs Rook's life.
    await admin.press("Start a fight…")
    await admin.submit(name="The causeway", ticks=["The scene that ends"])
    await admin.press("Add an opponent…")
    await admin.submit(name="Wardens")
    await bo.press("Defend an ally…")
    await bo.submit()
    await ada.press("Use a power or an ability…")
    assert "Vesper uses Severance" in text(await ada.submit(5, 4, name="Severance", target="Wardens"))
    assert (await sheet_of(room, ada)).bursts == 2
    await admin.press("Attack", 6)  # a risk die of 4 deals 2, and a defence of 6 takes 2 off
    assert (await sheet_of(room, ada)).now.stress == 0
    await admin.press("End the round")
    await ada.press("Flee the fight")
    await admin.press("Deal or heal stress…")
    await admin.submit(who="Rook", amount=7)  # 7 at once kills
    await bo.press("Rook: accept death…")
    await bo.press("Accept Rook's death")
    await bo.press("New executioner")
    await make_executioner(bo, "Moth")
    await admin.press("Next scene…")
    await admin.submit()

    # A rest, and a trauma.
    await ada.type("rest")
    await bo.press("Agree to rest", 2, 2, 2, 2)
    await ada.press("Both to bursts")
    assert (await sheet_of(room, ada)).bursts == 3
    await admin.press("Admin")
    await admin.press("Trauma 1 is discovered")
    await admin.press("Post the answer…")
    await admin.submit()

    # The palace. The tag is 8 + CAT + pressure.
    await ada.press("Ask to summon the anomaly…")
    await ada.submit(means="The host")
    await admin.press("Summon it")
    length = 8 + (await room.table()).hunt.plan.anomalies[0].cat + 2
    assert f"Execution 0/{length}" in board()
    await bo.type("roll", 6, 6, 3, skill="force")
    await ada.type("counter", 6)
    assert f"Execution 5/{length}" in board()
    await admin.press("Attack")
    await ada.type("roll", *[6] * (length - 5), 6, dice=length - 5)
    await ada.type("spare")
    await admin.press("Spare it")

    # The debrief. Sparing pays 3 scrip, and Rook's body 1 scrip and 1 XP. Staying alive and each tick is 1 XP.
    await admin.press("Rook was recovered")
    await ada.press("Answer the XP questions")
    await ada.submit(ticks=["I acted on my agenda", "I acted on a bold"])
    await ada.press("Advance…")
    await ada.press("Force 2 → 3")
    await ada.press("Buy gear…")
    bought = next(each for each in labels(ada.sees()[0]) if each.endswith("· 1 scrip"))
    await ada.press(bought)
    vesper = await sheet_of(room, ada)
    assert (vesper.xp, vesper.scrip, vesper.skills["force"], vesper.cat) == (0, 3, 3, 2)

    # An example, which ends in an execution.
    await admin.press("Start the next hunt…")
    await admin.press("The Night Service")
    await admin.press("Same squad as last time")
    await admin.press("Begin the hunt")
    await admin.press("Summon the anomaly…")
    await admin.submit(means="The host")
    for letter in "AB":
        await admin.press("Slash a tag…")
        await admin.submit(name=f"Execution {letter}", change=20)
        await admin.press(f"Execute {letter}")
    assert (await sheet_of(room, ada)).scrip == 3 + 5

    # One that the Admin prepares, from which they flee.
    await admin.press("Admin: next hunt…")
    await admin.press("Prepare one first…")
    await admin.press("Write a new Toad…")
    await admin.submit(title="The Mill")
    await admin.press("Start the next hunt…")
    await admin.press("The Mill")
    await admin.press("Same squad as last time")
    await admin.press("Admin")
    await admin.press("The hunt fails")
    assert (await sheet_of(room, ada)).scrip == 8 - 1
    assert [past.ending for past in (await room.table()).game.past] == ["spared", "executed", "failed"]

    # And a random one.
    room.dice.otherwise = cycle([3, 5, 2, 6]).__next__
    await admin.press("Start the next hunt…")
    await admin.press("Roll a random hunt")
    await admin.press("Start this hunt")
    await ada.press("Join")
    await admin.press("Begin the hunt")
    assert "**Scene 1**" in board()
    assert "**Vesper**" in board()


async def investigation(room, admin, ada):
    pass


async def called(room, admin, ada):
    await room.admin("call", who=room.ada, hard=True)


async def fight(room, admin, ada):
    await room.admin("trauma reveal", number=1)
    await room.admin("scene", kind="conflict")


async def reaction(room, admin, ada):
    await fight(room, admin, ada)
    await room.ada("roll", 1, 1, 4, skill="force")


async def debrief(room, admin, ada):
    await room.ada("sheet set", field="xp", value=4)
    await room.admin("hunt fail")


async def tense(room, admin, ada):
    await room.admin("tension")


def typed(command, *dice, **options):
    return lambda person: person.type(command, *dice, **options)


def press(label, *dice):
    return lambda person: person.press(label, *dice)


def submit(*dice, **answers):
    return lambda person: person.submit(*dice, **answers)


# Each intention as the manual names it: where the table stands, the steps, and words that only the result has.
PLAYERS = {
    "Roll a skill": (investigation, [typed("roll", 4, 1, skill="covert")], "Vesper rolls Covert"),
    "Answer a call for a roll": (
        called,
        [press("🎲 Roll"), submit(4, 1, skill="Force")],
        "Answers the Admin's",
    ),
    "Use a power or an ability": (
        investigation,
        [press("Use a power or an ability…"), submit(5, name="Severance")],
        "Vesper uses Severance",
    ),
    "Read your sheet": (investigation, [press("My sheet")], "Painkiller"),
    "Take or heal stress": (
        investigation,
        [press("Take or heal stress…"), submit(amount=2)],
        "takes 2 stress",
    ),
    "Draw from your kit": (
        investigation,
        [press("Draw from kit…"), submit(name="Service Weapons")],
        "uses Service Weapons",
    ),
    "See what is known": (investigation, [press("Leads")], "Leads\n"),
    "Look up a power or a rule": (
        investigation,
        [press("Look something up…"), submit(name="Sabre")],
        "Ardence",
    ),
    "Write down a clue": (investigation, [press("Add a clue…"), submit(text="Wet boots")], "Wet boots"),
    "Ask for a rest": (investigation, [typed("rest")], "Rest?"),
    "Counter a reaction": (reaction, [press("Counter", 2)], "Vesper counters with trauma 1"),
    "Defend an ally": (fight, [press("Defend an ally…"), submit()], "Vesper defends Rook"),
    "Answer the XP questions": (
        debrief,
        [press("Answer the XP questions"), submit()],
        "earns XP for staying",
    ),
    "Buy a power": (debrief, [press("Buy a power…"), press("Aegis")], "gains a power: **Aegis**"),
}
ADMINS = {
    "Call for a roll": (investigation, [press("Call for a roll…"), submit(who="Rook")], "a roll from Rook"),
    "Say that a scene has passed": (investigation, [typed("tension")], "Tension 1/3"),
    "Reveal a lead": (
        investigation,
        [press("Reveal a lead…"), press("Tilly Marsh")],
        "Lead: **Tilly Marsh**",
    ),
    "Set out a task or a clock": (
        investigation,
        [press("Add a tag or a clock…"), submit(name="The sluice")],
        "The sluice 0/4",
    ),
    "Deal stress": (
        investigation,
        [press("Deal or heal stress…"), submit(who="Rook", amount=3)],
        "**Rook** takes 3 stress",
    ),
    "Mark a trauma as discovered": (
        investigation,
        [press("Admin"), press("Trauma 2 is discovered")],
        "Trauma 2 is discovered",
    ),
    "Start a fight": (investigation, [press("Start a fight…"), submit()], "Round 1"),
    "Attack with a reaction": (reaction, [press("Attack")], "**Vesper** takes"),
    "Complicate or threaten with a reaction": (
        reaction,
        [press("React with a threat…"), submit()],
        "Unless someone stops it",
    ),
    "End the round": (fight, [press("Admin"), press("End the round")], "Round 2"),
    "Take back the last action": (tense, [press("Admin"), press("Undo")], "Undone"),
}


@pytest.mark.parametrize("intention", [*PLAYERS, *ADMINS])
async def test_a_common_intention_takes_two_interactions_at_most(room, intention):
    admin, ada, _ = await squad(room)
    person, (state, steps, result) = (
        (ada, PLAYERS[intention]) if intention in PLAYERS else (admin, ADMINS[intention])
    )
    await state(room, admin, ada)
    person.dismiss_private_cards()
    before, read = person.interactions, {each.id: text(each) for each in person.sees()}
    for step in steps:
        await step(person)
    assert person.interactions - before <= 2
    assert any(result in text(each) and result not in read.get(each.id, "") for each in person.sees())


@pytest.mark.parametrize(("page", "intentions"), [("players", PLAYERS), ("admins", ADMINS)])
def test_the_manual_says_where_each_intention_is_found(page, intentions):
    manual = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert set(intentions) <= set(re.findall(r"(?m)^\| ([^|]+) \|", manual))


async def test_only_a_first_hunt_offers_the_books_words_and_one_click_takes_them(room):
    welcome = await room.admin("hunt start", type="ogre")
    await room.admin.press(welcome, "Use the book's words")
    assert "The Sin: Ogre" in text(room.board())
    assert not [each for each in labels(room.channel.history(viewer=room.admin.member)) if "book's" in each]
    await room.admin("table settings", vocabulary="handbook")
    await room.admin("hunt fail")
    assert not [each for each in labels(await room.admin("hunt start", type="idol")) if "book's" in each]


async def test_the_boards_controls_stay_the_same_while_reactions_come_and_go(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    at_first = labels(room.board())
    assert "No reaction is open" in text(await room.admin.press(room.board(), "React with a threat…"))
    await room.ada("roll", 6, 2, dice=1)
    assert labels(room.board()) == at_first


async def test_the_board_keeps_to_two_rows_of_four_buttons_and_two_menus(room):
    admin, ada, _ = await squad(room)
    for state in (investigation, reaction, debrief):
        await state(room, admin, ada)
        rows = [len(row.children) for row in room.board().components]
        assert len(rows) == 4
        assert max(rows) <= 4
        menus = [control["options"] for _, control in controls_of(room.board()) if "options" in control]
        assert [len(options) <= 15 for options in menus] == [True, True]
