"""Whatever a hunt's file can hold is written, changed and removed in Discord too."""

import random
from functools import partial
from typing import get_args

import pytest
from pydantic import BaseModel

from rules.catalogue import group as group_of
from rules.documents.base import STORED_ONLY
from rules.documents.gaps import gaps_in
from rules.documents.plan import Plan
from rules.documents.trait import Trait
from rules.files.hunt_file import examples
from tests.support.discord_table import choices, file_of, form_fields, is_private, is_refusal, labels, text
from tests.support.pictured_hunt import noise

BOTH = {"text": "Seen.", "notes": "Known."}
TRAIT = {
    "words": "Gist: Hauls.\nScale: range CAT+1\nA net.",
    "notes": "Cut it.",
    "terms": "stress 1, only on success, uses 2, per hunt, consumed, unique, roll force, skip roll Calm, free if Wet",
    "effects": "+1 die",
}


async def plan_of(room):
    table = await room.table()
    return table.game.running.plan if table.game.running else next(iter(table.prepared().values()))


async def write(admin, card, *route, **answers):
    """Press each of the labels, and fill in the form that the last one opens."""
    for label in route:
        card = await admin.press(card, label)
    result = await admin.fill(card, **answers)
    assert is_private(result)
    assert not is_refusal(result), text(result)
    return result


async def add(admin, what, **answers):
    return await write(admin, await admin("anomaly sheet"), "Opponents, clocks", f"Add {what}", **answers)


def fields_written(part, path=""):
    """The path of each field, at any depth, that differs from its default."""
    for name, field in type(part).model_fields.items():
        value = getattr(part, name)
        if field.is_required() or value != field.get_default(call_default_factory=True):
            yield path + name
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, BaseModel):
                yield from fields_written(each, f"{path}{name}.")


def fields_of_a_file(model=Plan, path=""):
    """The path of each key that a hunt's file has. A trait's cost, scale and effects each count as one."""
    for name, field in model.model_fields.items():
        if name in STORED_ONLY or (model, name) == (Trait, "group"):  # only a library's traits are grouped
            continue
        yield path + name
        for inner in (field.annotation, *get_args(field.annotation)) if model is not Trait else ():
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                yield from fields_of_a_file(inner, f"{path}{name}.")


async def fill_out_opponent(admin, page):
    page = await write(admin, page, "Edit…", length="2/4/6", stress="4/2/1", **BOTH)
    page = await write(admin, page, "Kind and CAT", kind="machine", cat=1)
    page = await write(admin, page, "Add a reaction", name="Gaff", die=2, **BOTH)
    page = await write(admin, page, "Add a trait", name="The Agony", **TRAIT)
    await admin.press(await admin.press(page, "The Agony"), "Drop the catalogue's")


async def test_every_field_of_a_hunts_file_can_be_written_in_discord(room):
    admin = room.admin
    sheet = await write(
        admin,
        await admin("hunt prep"),
        "Toad",
        title="Ferry",
        incident="Gone.",
        name="Charon",
        cat=2,
        form="bound",
    )
    for label, answers in {
        "Title, incident and host": {"host": "Ann", "host_description": "A pilot."},
        "Your notes on the incident": {"incident_notes": "They live."},
        "Trauma 1": {"question": "Who?", "answer": "Her son.", "description": "A boy."},
        "Palace and": {"palace": "The bilge", "palace_description": "Wet.", "hunt_notes": "Slowly."},
        "Name and character": {"description": "Tall.", "notes": "Sad."},
        "What its pressure does": {"pressure": "Fog.", "out_of_control": "Flood."},
    }.items():
        await write(admin, await admin("anomaly sheet"), label, **answers)
    for group in ("Tension moves", "Pressure targets"):
        await write(admin, await admin("anomaly sheet"), group, "Add one…", name=f"Own {group}", **BOTH)
    for kind, name in (("domains", "The Agony"), ("afflictions", group_of("affliction", "toad")[0].name)):
        listed = await write(admin, await admin("anomaly entry", kind=kind), "Add one…", name=name)
        await admin.press(await write(admin, listed, name, "Edit…", **TRAIT), "Drop the catalogue's")
    await fill_out_opponent(admin, await add(admin, "an opponent", name="Crew", length=5))
    traces = await admin("anomaly entry", kind="traces")
    await fill_out_opponent(admin, await write(admin, traces, "Add one…", name="Eels", length=5))
    await add(admin, "an opponent", name="Mate", length=5)
    await write(admin, await admin("anomaly entry", kind="traces"), "Add one…", name="Gulls", length=5)
    await admin.press(await add(admin, "a clock", name="Tide", length=6, ticks="round", **BOTH), "Hide it")
    await admin.press(await add(admin, "a task", name="Bail", length=2, **BOTH), "Hide it")
    await add(admin, "a random table", name="Nets", rows="Shoes\n2-3: A bell", **BOTH)
    await add(admin, "a pressure level", level=3, **BOTH)
    await add(admin, "a section", name="Weather", notes="Rain.")

    await admin(
        "lead add", name="Quay", kind="place", opening=True, gives="host", description="Wet.", notes="A log."
    )
    await admin("lead add", name="Hut", found_at="Quay")
    for name in ("Crew", "Tide", "Bail", "Nets"):
        await admin("lead link", source="Quay", to=name)
    await admin("handout add", file=noise(0, (40, 40)))
    for number, owner in enumerate(("Charon", "Quay", "Crew", "Eels"), 1):
        await admin("portrait", file=noise(number, (40, 40)), of=owner)
        await admin("handout add", file=noise(10 + number, (40, 40)), of=owner)

    plan = await plan_of(room)
    assert {*fields_of_a_file()} - {*fields_written(plan)} == set()
    assert "anomalies.traces.reactions.die" in fields_of_a_file()
    assert not room.posted()
    crew = plan.opponents[0]
    assert (crew.sizes, crew.stress, crew.kind, crew.cat) == ([2, 4, 6], [4, 2, 1], "machine", 1)
    assert [(each.name, each.die) for each in crew.reactions] == [("Gaff", 2)]
    assert [(each.text, each.weight) for each in plan.tables[0].rows] == [("Shoes", 1), ("A bell", 2)]
    assert (plan.clocks[0].length, plan.clocks[0].ticks, plan.clocks[0].hidden) == (6, "round", True)

    exported = await file_of(await admin.press(sheet, "Export as a file"))
    other = room.guild.create_text_channel("other")
    await room.cy("hunt load", file=exported, channel=other)
    [loaded] = (await room.table(other)).prepared().values()
    assert {*fields_of_a_file()} - {*fields_written(loaded)} == set()


KINDS = {
    "an opponent": {"name": "Crew"},
    "a clock": {"name": "Crew"},
    "a task": {"name": "Crew"},
    "a random table": {"name": "Crew", "rows": "Shoes"},
    "a section": {"name": "Crew"},
    "a pressure level": {},
}


@pytest.mark.parametrize("what", KINDS)
async def test_an_edit_and_a_removal_are_each_restored(room, what):
    admin, name = room.admin, KINDS[what].get("name", "Pressure 1")

    async def page():
        return await admin.press(await admin.press(await admin("anomaly sheet"), "Opponents, clocks"), name)

    async def restore_the_last():
        listed = await admin("restore")
        await admin.press(listed, labels(listed)[0])

    await admin("hunt prep", title="Ferry")
    blank = await plan_of(room)
    await add(admin, what, notes="First words.", **KINDS[what])
    added = await plan_of(room)
    assert "Second words." in text(await write(admin, await page(), "Edit…", notes="Second words."))
    await restore_the_last()
    assert await plan_of(room) == added
    await admin.press(await page(), "Remove it")
    assert await plan_of(room) == blank
    await restore_the_last()
    assert await plan_of(room) == added


async def test_restoring_a_removed_level_keeps_a_later_edit_of_the_next_one(room):
    admin = room.admin
    await admin("hunt prep", title="Ferry")
    await add(admin, "a pressure level", notes="One.")
    parts = await add(admin, "a pressure level", notes="Two.")
    parts = await admin.press(await admin.press(parts, "Pressure 1"), "Remove it")
    await write(admin, parts, "Pressure 2", "Edit…", notes="Two, reworded.")
    listed = await admin("restore")
    await admin.press(listed, labels(listed)[1])
    levels = (await plan_of(room)).pressure_levels
    assert {each.level: each.notes for each in levels} == {1: "One.", 2: "Two, reworded."}


@pytest.mark.parametrize(
    ("what", "answers", "cause"),
    [
        ("an opponent", {"length": "big"}, "from 1 to 30"),
        ("an opponent", {"length": "1/2/3/4/5"}, "up to four sizes"),
        ("an opponent", {"stress": "3/2"}, "three numbers"),
        ("an opponent", {"name": "crew"}, "already"),
        ("a clock", {"length": "0"}, "from 1 to 30"),
        ("a clock", {"length": "-2"}, "from 1 to 30"),
        ("a random table", {"rows": "5-2: Shoes"}, "5-2"),
        ("a random table", {"rows": "a\n" * 101}, "1 to 100 rows"),
    ],
)
async def test_a_refused_form_names_the_cause_and_opens_again_with_its_words(room, what, answers, cause):
    admin = room.admin
    await admin("hunt prep", title="Ferry")
    parts = await admin.press(await add(admin, "an opponent", name="Crew"), "Back")
    before = await plan_of(room)
    refused = await admin.fill(
        await admin.press(parts, what), **{"name": "New", "notes": "My words."} | answers
    )
    assert is_refusal(refused)
    assert cause in text(refused)
    assert await plan_of(room) == before
    assert form_fields(await admin.press(refused, "Edit and try again"))["notes"]["value"] == "My words."


async def test_a_table_from_a_file_keeps_its_rows_through_its_form(room):
    admin = room.admin
    rows = '[{text = "Shoes\\n\\n2: left ones", weight = 50}, {text = "3 coins", weight = 100}]'
    toml = f'[[anomalies]]\ntype = "toad"\n[[tables]]\nname = "Nets"\nrows = {rows}'
    await admin("hunt load", file=("hunt.toml", toml.encode()))
    before = (await plan_of(room)).tables[0].rows
    page = await admin.press(await admin.press(await admin("anomaly sheet"), "Opponents, clocks"), "Nets")
    form = await admin.press(page, "Edit…")
    await admin.fill(form, rows=form_fields(form)["rows"]["value"] + "\n- 1.5 metres of rope")
    *kept, added = (await plan_of(room)).tables[0].rows
    assert (kept, added.text, added.weight) == (before, "1.5 metres of rope", 1)


async def test_a_domain_keeps_what_an_edit_does_not_name(room):
    admin = room.admin
    await admin.fill(await admin("library edit"), kind="domain", name="Fog", effects="+1 die")
    await admin("hunt prep", title="Ferry")
    await admin("anomaly entry", kind="domains", name="Fog")
    [domain] = (await plan_of(room)).anomalies[0].domains
    assert domain.effects is None  # it goes on following the library
    listed = await admin("anomaly entry", kind="domains")
    await write(admin, listed, "Fog", "Edit…", **TRAIT)
    [before] = (await plan_of(room)).anomalies[0].domains
    await admin("anomaly entry", kind="domains", old="Fog", name="Mist", text="Grey.")
    assert (await plan_of(room)).anomalies[0].domains == [
        before.model_copy(update={"name": "Mist", "text": "Grey."})
    ]


async def test_a_portrait_is_removed_from_the_list_of_pictures(room):
    admin = room.admin
    await admin("hunt prep", title="Ferry")
    await admin("lead add", name="Quay")
    await admin("portrait", file=noise(0, (40, 40)), of="Quay")
    pictures = await admin.press(await admin("anomaly sheet"), "Pictures")
    assert "There are none yet" in text(await admin.press(await admin.press(pictures, "Quay"), "Remove"))


async def test_a_clock_that_becomes_a_task_still_waits_at_its_lead(room):
    admin = room.admin
    await admin("hunt prep", title="Ferry")
    await admin("lead add", name="Quay")
    page = await admin.press(await add(admin, "a clock", name="Tide"), "Put it at: Quay")
    page = await write(admin, page, "Edit…", ticks="never")
    assert "task of 4" in text(page)
    assert "It waits at: Quay" in text(page)
    assert "It waits at" not in text(await admin.press(page, "Take it from: Quay"))


async def test_tags_and_opponents_are_prepared_unseen_while_another_hunt_runs(room):
    admin = room.admin
    await room.begin()
    await admin("hunt prep", type="lord", title="Next")
    seen = text([*room.posted(), room.board()])
    for command, options in (
        ("tag add", {"name": "Tide", "length": 3, "ticks": "scene"}),
        ("tag add", {"name": "Bail", "hidden": True}),
        ("opponent add", {"name": "Crew", "size": "large", "facts": "Bribable.", "special": "A harpoon."}),
        ("opponent add", {"preset": "Imago", "cat": 3}),
        ("opponent add", {"preset": "Security", "name": "Porters"}),
        ("opponent add", {"name": "Eels", "trace": True}),
    ):
        result = await admin(command, prepared="next", **options)
        assert is_private(result)
        assert not is_refusal(result), text(result)
    assert is_refusal(await admin("opponent add", preset="Imago", cat=7, prepared="next"))
    assert "Mercenaries" in await admin.suggestions("opponent add", "preset", "merc", prepared="next")
    assert text([*room.posted(), room.board()]) == seen
    assert not (await room.table()).hunt.tags

    await admin("hunt fail")
    await room.begin(prepared="next")
    await admin("tag add", name="Tide")
    await admin("tag add", name="Bail")
    briefed = text(await admin("opponent add", preset="Crew"))
    await admin("opponent add", preset="Imago")
    await admin("opponent add", preset="Porters", size="group")
    await admin("opponent add", preset="Eels")
    assert "A harpoon." in briefed
    assert "harpoon" not in text(room.posted())
    tags = (await room.table()).hunt.tags
    assert [(tag.name, tag.length, tag.kind, tag.hidden) for tag in tags] == [
        ("Tide", 3, "clock", False),
        ("Bail", 4, "task", True),
        ("Crew", 6, "opponent", False),
        ("Imago", 9, "opponent", False),  # 6 + CAT
        ("Porters", 4, "opponent", False),
        ("Eels", 2, "opponent", False),
    ]
    assert tags[-1].opponent.trace


async def test_what_was_added_in_play_is_linked_to_a_lead(room):
    admin = room.admin
    await room.begin()
    await admin("lead add", name="Quay", opening=True)
    await admin("tag add", name="Tide", length=3, ticks="round", hidden=True)
    await admin("opponent add", name="Crew", length=5, facts="Bribable.")
    await admin("handout picture", name="map", file=noise(0, (40, 40)))
    seen = text([*room.posted(), room.board()])
    assert "Tide" in await admin.suggestions("lead link", "to")
    await admin("lead link", source="Quay", to="Tide")
    form = await admin.press(await admin.press(await admin("lead list"), "Quay"), "Links…")
    await admin.fill(form, waiting=list(choices(form, "waiting").values()))
    form = await admin.press(await admin.press(await admin("handout list"), "map"), "Rename or move")
    await admin.fill(form, name="Chart", of=choices(form, "of")["Quay"])
    page = text(await admin.press(await admin("lead list"), "Quay"))
    for line in (
        "**Crew** · opponent, tag 5",
        "**Tide** · hidden clock of 3, each round",
        "**Chart** · handout",
    ):
        assert line in page
    assert text([*room.posted(), room.board()]) == seen


async def test_a_second_anomaly_is_removed_with_the_facts_that_were_its_own(room):
    admin = room.admin
    await admin("hunt prep", title="Ferry")
    await admin("anomaly add", type="idol", name="Echo")
    await admin("lead add", name="Quay", gives="answer5")
    await admin.fill(await admin("anomaly edit", which="b"), ticks=["remove=true"])
    plan = await plan_of(room)
    assert (len(plan.anomalies), plan.leads[0].gives) == (1, [])
    listed = await admin("restore")
    await admin.press(listed, labels(listed)[0])
    plan = await plan_of(room)
    assert (plan.anomalies[1].name, plan.leads[0].gives) == ("Echo", ["answer5"])


async def test_what_is_added_in_discord_outlasts_a_corrected_file(room):
    admin = room.admin
    toml = 'title = "Ferry"\nnotes = "{}"\n[[anomalies]]\ntype = "toad"\n[[opponents]]\nname = "Crew"'
    await admin("hunt load", file=("hunt.toml", toml.format("Old").encode()))
    await write(
        admin, await admin("anomaly sheet"), "Opponents, clocks", "Crew", "Add a reaction", name="Gaff"
    )
    await add(admin, "a pressure level", notes="Fog.")
    await add(admin, "a section", name="Weather")
    await admin.press(await admin("hunt load", file=("hunt.toml", toml.format("New").encode())), "Replace it")
    plan = await plan_of(room)
    assert plan.notes == "New"
    assert [each.name for each in plan.opponents[0].reactions] == ["Gaff"]
    assert ([each.notes for each in plan.pressure_levels], plan.sections[0].heading) == (["Fog."], "Weather")


async def test_each_gap_is_filled_from_its_own_control_until_none_is_left(room):
    admin = room.admin
    card = await admin("hunt prep", type="ogre")
    card = await write(admin, card, "Write an incident", incident="Gone.")
    card = await write(admin, card, "Write trauma answers", answer1="One.", answer3="Three.")
    assert "It still lacks: **a host, answer 2, a palace, a name, domains, leads, a clock**" in text(card)
    card = await write(
        admin, card, "Write the story", host="Ann", answer2="Two.", palace="A mill", name="Gloam"
    )
    form = await admin.press(card, "Write domains")
    card = await admin.fill(form, picks=list(choices(form, "picks").values())[1:4])
    await admin("lead add", name="Quay")
    card = await admin("anomaly sheet")
    form = await admin.press(card, "Write an opening lead")
    quay = choices(form, "old")["Quay"]
    card = await admin.fill(form, old=quay)
    facts = ("host", "palace", "answer1", "answer2", "answer3")
    card = await write(admin, card, "Write a trail", **dict.fromkeys(facts, quay))
    await write(admin, card, "Write a clock", name="Tide")
    assert "⚠️" not in text(await admin("anomaly sheet"))


@pytest.mark.parametrize("anomalies", [1, 2])
async def test_each_gap_is_rolled_from_its_own_control_and_what_is_written_stays(room, anomalies):
    admin = room.admin
    room.dice.otherwise = partial(random.Random(0).randint, 1, 6)
    await admin("hunt prep", type="ogre")
    await admin("anomaly edit", host="Ann, a miller.")
    for _ in range(anomalies - 1):
        await admin("anomaly add", type="idol")
    card, pressed = await admin("anomaly sheet"), []
    while rolls := [label for label in labels(card) if label.startswith("Roll") and "again" not in label]:
        assert rolls[0] not in pressed, text(card)
        pressed.append(rolls[0])
        card = await admin.press(card, rolls[0])
    assert pressed[0].startswith("Roll the story")
    plan = await plan_of(room)
    assert (gaps_in(plan), plan.anomalies[0].host) == ([], "Ann, a miller.")


async def test_a_quick_start_rolls_what_it_lacks_and_the_builder_a_whole_hunt(room):
    admin = room.admin
    room.dice.otherwise = partial(random.Random(0).randint, 1, 6)
    await admin.press(await admin("hunt start", type="toad"), "Roll what it lacks")
    await admin.press(await admin("hunt prep"), "Roll a random hunt")
    table = await room.table()
    assert [gaps_in(plan) for plan in (table.hunt.plan, *table.prepared().values())] == [[], []]


@pytest.mark.parametrize("command", ["hunt load", "hunt start"])
async def test_a_file_is_told_what_it_lacks(room, command):
    result = await room.admin(command, file=("hunt.md", b"# Ferry\n## Anomaly: Charon\n- Type: Toad"))
    assert "lacks: **an incident, a host, trauma answers, a palace, domains, leads, a clock**" in text(result)
    left = await write(room.admin, result, "Write a host", host="Ann")
    assert "lacks: **an incident, trauma answers," in text(left)
    assert (await plan_of(room)).anomalies[0].host == "Ann"
    assert "lacks" not in text(room.posted())


async def test_a_hunt_started_at_another_cat_stays_as_written(room):
    admin = room.admin
    card = await admin("hunt prep", type="ogre", title="Ferry", cat=1)
    written = await plan_of(room)
    await admin.fill(await admin.press(card, "Start at another CAT"), cat=4)
    await room.ada("hunt join")
    await admin("scene", kind="conflict")
    assert "Execution 0/12" in text(room.board())  # 8 + CAT
    assert "CAT 4 (written for CAT 1)" in text(await admin("anomaly sheet"))
    form = await admin("anomaly edit")
    assert [each["value"] for each in form_fields(form)["cat"]["options"] if each["default"]] == ["4"]
    await admin.fill(form, cat=2)
    assert "Execution 0/10" in text(room.board())
    assert await plan_of(room) == written
    await admin("hunt fail")
    await admin("hunt start", prepared="Ferry")
    hunt = (await room.table()).hunt
    assert hunt.cat(hunt.anomalies[0]) == 1


async def test_both_anomalies_of_an_example_follow_the_cat_that_it_starts_at(room):
    form = await room.admin.press(await room.admin("hunt start"), "another CAT")
    key = choices(form, "prepared")["The Night Service"]
    await room.admin.fill(form, prepared=key, cat=5)
    hunt = (await room.table()).hunt
    assert [hunt.cat(each) for each in hunt.anomalies] == [5, 5]
    assert [hunt.execution_length(each, 8) for each in hunt.anomalies] == [7, 7]  # half of 13, rounded up
    assert hunt.plan.anomalies == examples()[key].anomalies


async def test_a_name_that_an_opponent_and_a_clock_share_is_asked_about(room):
    await room.admin("hunt prep", type="ogre", title="Next")
    await room.admin("lead add", name="Quay")
    await room.admin("opponent add", name="Tide", prepared="Next")
    await room.admin("tag add", name="Tide", ticks="scene", prepared="Next")
    asked = await room.admin("lead link", source="Quay", to="Tide")
    assert "could mean Tide (opponents), Tide (clocks)" in text(asked)
    await room.admin("lead link", source="Quay", to="Tide (opp")
    [plan] = (await room.table()).prepared().values()
    assert (plan.leads[0].opponents, plan.leads[0].clocks) == ([plan.opponents[0].id], [])


async def test_undo_names_the_link_that_it_would_take_back(room):
    await room.begin()
    await room.admin("lead add", name="Quay")
    await room.admin("tag add", name="Door", length=3)
    await room.admin("lead link", source="Quay", to="Door")
    assert "was:\n> ✅ **Quay** leads to **Door**" in text(await room.admin("undo"))


@pytest.mark.parametrize(("edited", "written", "played"), [(None, 2, 4), (3, 3, 3)])
async def test_a_file_that_waits_for_review_starts_at_the_cat_asked_for_and_stays_as_written(
    room, edited, written, played
):
    file = b"# Fog\n\n## Incident\n> GM note: she lies\n\n## Anomaly\n- Type: Ogre\n- CAT: 2\n"
    waiting = await room.admin("hunt start", file=("fog.md", file), cat=4)
    assert "It starts at **CAT 4**" in text(waiting)
    if edited:
        await room.admin("anomaly edit", cat=edited)
    await room.admin.press(waiting, "Start this hunt")
    hunt = (await room.table()).hunt
    assert (hunt.plan.anomalies[0].cat, hunt.cat(hunt.anomalies[0])) == (written, played)
