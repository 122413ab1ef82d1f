"""Bad input gets a private reason and the next step, and changes nothing."""

import pytest

from tests.support.discord_table import is_refusal, labels, text


async def refused(room, person, command, /, **options):
    before = await room.table()
    result = await person(command, **options)
    assert is_refusal(result), text(result)
    after = await room.table()
    assert (after.desk, after.game, after.step) == (before.desk, before.game, before.step)
    return result


async def test_without_a_hunt_the_next_step_is_to_start_one(room):
    for command in ("tension", "pressure", "counter", "rest", "spare", "scene", "hunt board", "lead list"):
        assert "/hunt start" in text(await refused(room, room.ada, command))


async def test_only_the_admin_runs_the_hunt(room):
    await room.begin()
    commands = "pressure|scene|round|undo|move|call|amend|hunt fail|hunt export|anomaly sheet|table export"
    for command in commands.split("|"):
        assert "Only the Admin" in text(await refused(room, room.ada, command))
    await refused(room, room.ada, "hunt start", type="toad")
    await refused(room, room.ada, "table settings", plain=True)
    await refused(room, room.ada, "stress", amount=1, who=room.bo)
    assert is_refusal(await room.ada.press(room.board(), "Admin"))


async def test_an_unknown_tag_lists_the_visible_ones_and_an_ambiguous_one_its_candidates(room):
    await room.begin()
    for name in ("Café door", "Café cellar", "Roof"):
        await room.admin("tag add", name=name, length=4)
    await room.admin("tag add", name="Café bomb", length=4, hidden=True)
    unknown = text(await refused(room, room.ada, "roll", dice=1, target="window"))
    assert "Café door, Café cellar, Roof" in unknown
    ambiguous = text(await refused(room, room.ada, "roll", dice=1, target="cafe"))
    assert "Café door, Café cellar" in ambiguous
    assert "Roof" not in ambiguous
    assert "bomb" not in unknown + ambiguous
    assert "Café door 1/4" in text(await room.ada("roll", 4, dice=1, target=" CAFE  D"))


async def test_a_counter_needs_an_open_reaction_and_a_fresh_trauma(room):
    ada = room.ada
    await room.begin()
    await room.admin("scene", kind="execution")
    await refused(room, ada, "counter")
    await ada("roll", 4, 2, dice=1)
    assert "not discovered" in text(await refused(room, ada, "counter", trauma=1))
    await room.admin("trauma reveal", number=1)
    await ada("counter", 1)
    await room.bo("roll", 4, 2, dice=1)
    assert "has been used" in text(await refused(room, room.bo, "counter", trauma=1))


async def test_sparing_needs_mercy_and_a_trauma_that_was_told(room):
    admin = room.admin
    await room.begin()
    await admin("scene", kind="execution")
    assert "not at your mercy" in text(await refused(room, room.ada, "spare"))
    await admin("anomaly slash", change=9)
    assert "**More…** under **Admin panel**" in text(await refused(room, admin, "spare"))
    await admin("trauma reveal", number=2)
    await admin.press(await refused(room, admin, "spare"), "It was told: spare it")
    assert "Scrip 3" in text(await room.ada("sheet show"))


async def test_someone_without_a_sheet_is_offered_one(room):
    await room.begin()
    assert "Join" in labels(await refused(room, room.cy, "stress", amount=1))
    assert "Join" in labels(await refused(room, room.cy, "roll", skill="force"))


@pytest.mark.parametrize(
    ("command", "options", "named"),
    [
        ("roll", {}, "`dice`"),
        ("stress", {"amount": 0}, "`amount`"),
        ("kit", {"points": 6}, "5 of 5"),
        ("sheet set", {"field": "force", "value": 5}, "0 to 4"),
        ("defend", {"ally": None}, "**Start a fight**"),
        ("advance", {"skill": "force"}, "4 XP"),
    ],
)
async def test_a_refusal_names_what_would_work(room, command, options, named):
    await room.begin()
    options = {name: room.bo if value is None else value for name, value in options.items()}
    assert named in text(await refused(room, room.ada, command, **options))


async def test_a_form_refuses_what_is_not_a_number_and_gives_prose_back(room):
    await room.begin()
    form = await room.admin.press(await room.admin("anomaly panel"), "Add an opponent")
    prose = "A tall man in a yellow coat, who never blinks and never runs."
    result = await room.admin.fill(form, name="Warden", cat="two", description=prose)
    assert is_refusal(result)
    assert "“two”" in text(result)
    assert prose in text(result)


async def test_no_form_opens_for_a_roll_that_would_be_refused(room):
    await room.begin()
    await room.ada("stress", amount=7)
    assert "Settle that first, with **My sheet**" in text(await room.ada.press(room.board(), "Roll"))


async def test_a_control_for_something_that_is_gone_names_no_id(room):
    await room.begin()
    for name in ("Cough", "Limp"):
        await room.ada("affliction add", name=name)
    sheet = await room.ada("sheet show")
    await room.ada("affliction clear", name="Cough")
    assert "That affliction is no longer there to choose" in text(await room.ada.press(sheet, "Clear Cough"))

    await room.admin("hunt prep", title="Next week")
    first, second = [await room.admin("hunt discard", prepared="Next week") for _ in range(2)]
    await room.admin.press(first, "Discard it")
    assert "That prepared hunt is no longer there" in text(await room.admin.press(second, "Discard it"))


async def test_a_roll_between_two_anomalies_is_aimed_with_one_press(room):
    await room.begin()
    await room.admin("anomaly add", type="toad")
    await room.admin("scene", kind="execution")
    refused = await room.ada("roll", dice=2, rolled="6, 4, 3")
    assert labels(refused) == ["Against Execution A", "Against Execution B", "Against nothing"]
    await room.ada.press(refused, "Against Execution B")
    assert "**Execution B 2/" in text(room.posted()[-1])
    assert "Risk die **3**" in text(room.posted()[-1])


async def test_a_refusal_names_a_button_as_it_is_labelled(room):
    await room.begin()
    await room.ada("stress", amount=7)
    await room.ada("defy", die=True, sure=True)
    refused = await room.ada("roll", skill="force")
    assert "**New executioner**" in text(refused)
    assert "New executioner" in labels(refused)


@pytest.mark.parametrize(
    "typed",
    [
        "6 4 (2)",
        "6 and 4 and 2",
        "6 4; risk die 2",
        "6 4 risky 2",
        "[6] [4] [2]",
        "6 4 | 2",
        "6-4-2",
        "6 4 (risk 2)",
    ],
)
async def test_dice_are_taken_as_people_write_them(room, typed):
    await room.begin()
    card = text(await room.ada("roll", dice=2, risky=True, rolled=typed))
    assert "**2 successes**" in card
    assert "Risk die **2**" in card
