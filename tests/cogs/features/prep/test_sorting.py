"""From an Admin's own notes to a running hunt: the question of its type, and Sort my notes."""

import pytest

from tests.support.discord_table import choices, controls_of, everything, is_private, is_refusal, labels, text
from tests.support.own_notes import OTHER_GAME, QUESTIONS, SHAPES
from tests.support.secret_shapes import SECRET

TYPES = ["Ogre", "Idol", "Hound", "Centipede", "Toad", "Lord"]


def notes(document=OTHER_GAME):
    return "notes.txt", document.encode()


async def the_plan(room):
    [plan] = (await room.table()).prepared().values()
    return plan


async def pick(admin, card, heading, label):
    """Choose from the menu of one section."""
    [(message, menu)] = [each for each in controls_of(card) if heading in each[1].get("placeholder", "")]
    [value] = [option["value"] for option in menu["options"] if option["label"] == label]
    return await admin.member.select(message, [value], custom_id=menu["custom_id"])


async def sorting(room, document=OTHER_GAME):
    typed = await room.admin.press(await room.admin("hunt load", file=notes(document)), "Hound")
    return await room.admin.press(typed, "Sort my notes")


@pytest.mark.parametrize("document", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("command", ["hunt load", "hunt start"])
async def test_notes_start_in_one_click_after_the_admin_has_seen_what_was_taken(room, command, document):
    loaded = await room.admin(command, file=notes(document))
    assert is_private(loaded)
    assert "3 trauma answers, from" in text(loaded)
    assert "Toad · Fused · CAT 3" in text(loaded)
    assert (await room.table()).game.running is None
    await room.admin.press(loaded, "Start this hunt")
    seen = everything([*room.posted(), room.board(), await room.ada("lead list")])
    assert all(question in seen for question in QUESTIONS)
    assert [word for word in (SECRET, "Odile", "Bram", "car deck", "Last Orders") if word in seen] == []


@pytest.mark.parametrize("command", ["hunt load", "hunt start"])
async def test_a_missing_type_is_a_question_with_six_buttons(room, command):
    asked = await room.admin(command, file=notes())
    assert "Which type is the anomaly?" in text(asked)
    assert "Not in your notes, so assumed: CAT 1" in text(asked)
    assert [label for label in labels(asked) if label in (*TYPES, "Start this hunt")] == TYPES
    await room.admin.press(await room.admin.press(asked, "Centipede"), "Start this hunt")
    assert (await room.table()).hunt.plan.anomalies[0].type == "centipede"


async def test_a_hunt_with_no_type_asks_for_it_wherever_it_is_started(room):
    await room.admin("hunt load", file=notes())
    assert set(TYPES) <= set(labels(await room.admin("anomaly sheet")))
    refused = await room.admin("hunt start")
    assert is_refusal(refused)
    await room.admin.press(refused, "Lord")
    await room.admin("hunt start")
    assert (await room.table()).hunt.plan.anomalies[0].type == "lord"


async def test_a_corrected_file_keeps_the_type_that_was_chosen(room):
    await sorting(room)
    await room.admin.press(await room.admin("hunt load", file=notes(OTHER_GAME + "\nMore.")), "Replace it")
    assert (await the_plan(room)).anomalies[0].type == "hound"


async def test_each_section_has_a_menu_and_one_pick_sorts_it(room):
    card = await sorting(room)
    for heading, choice in [
        ("Old Penhallow", "A person"),
        ("The slipway", "A place"),
        ("Whodunnit", "The host"),
        ("What people say", "A random table"),
    ]:
        card = await pick(room.admin, card, heading, choice)
        assert f"“{heading}” is now" in text(card)
    plan = await the_plan(room)
    person, place = plan.leads
    assert (person.name, person.notes) == ("Old Penhallow", f"She runs the shop, and saw {SECRET}.")
    assert (place.kind, place.name, place.leads_to) == ("place", "The slipway", [person.id])
    assert plan.anomalies[0].host == f"Whodunnit\n\n{SECRET} did."
    assert [row.text for row in plan.tables[0].rows] == ["The sea is warm", "Dogs avoid the beach"]
    assert plan.tables[0].notes.count(SECRET) == 2
    assert (plan.sections, [each.public for each in plan.passages() if each.public]) == ([], [])


async def test_what_is_sorted_as_the_incident_is_offered_for_the_briefing(room):
    card = await pick(room.admin, await sorting(room), "Notes with no heading", "The incident")
    loaded = await room.admin.press(card, "Done")
    assert (await the_plan(room)).incident == ""
    await room.admin.press(await room.admin.press(loaded, "Make #1 public"), "Start this hunt")
    assert "A body has come ashore" in text(room.posted())


async def test_a_section_with_no_list_is_refused_as_one_and_stays(room):
    card = await sorting(room)
    before = await the_plan(room)
    assert "it has no list" in text(
        (await pick(room.admin, card, "The slipway", "A list of people")).followups
    )
    assert await the_plan(room) == before


async def test_a_menu_works_once_and_restore_takes_it_back(room):
    card = await sorting(room)
    before = await the_plan(room)
    again = await room.admin.press(await room.admin("anomaly sheet"), "Sort my notes")
    await pick(room.admin, card, "The slipway", "A place")
    assert "sorted or edited since" in text(await pick(room.admin, again, "The slipway", "The palace"))
    restoring = await room.admin("restore")
    await room.admin.press(restoring, labels(restoring)[0])
    assert await the_plan(room) == before


async def test_later_sections_are_a_page_away(room):
    later = await room.admin.press(await sorting(room), "Later sections (1)")
    assert "What people say" in text(later)
    assert "Whodunnit" in text(await room.admin.press(later, "Earlier sections"))


async def test_sorting_during_play_changes_nothing_that_players_see(room):
    document = OTHER_GAME + "\nThe riddle:\n\n- Who swam? Tom.\n\nTom:\n\n- Opening: yes"
    await room.admin.press(await room.admin.press(await sorting(room, document), "Done"), "Start this hunt")
    before = everything([*room.posted(), room.board(), await room.ada("lead list")])
    card = await room.admin.press(await room.admin("anomaly sheet"), "Sort my notes")
    card = await pick(
        room.admin, await room.admin.press(card, "Later sections"), "The riddle", "Trauma answers"
    )
    await pick(room.admin, card, "Tom", "A person")
    assert (await room.table()).hunt.plan.anomalies[0].traumas[0].answer == "Who swam?\nTom."
    assert everything([*room.posted(), room.board(), await room.ada("lead list")]) == before


async def test_one_form_makes_leads_of_several_sections(room):
    form = await room.admin.press(await sorting(room), "Make several leads…")
    stamps = choices(form, "people")
    done = await room.admin.fill(form, people=[stamps["Old Penhallow"]], places=[stamps["The slipway"]])
    assert is_private(done)
    assert "“The slipway” is now 1 place" in text(done)
    person, place = (await the_plan(room)).leads
    assert (person.kind, person.name, place.kind, place.leads_to) == (
        "person",
        "Old Penhallow",
        "place",
        [person.id],
    )


async def test_that_form_changes_nothing_if_it_is_empty_contradicts_itself_or_is_stale(room):
    card = await sorting(room)
    forms = [await room.admin.press(card, "Make several leads…") for _ in range(3)]
    stamps = choices(forms[0], "people")
    person, place = stamps["Old Penhallow"], stamps["The slipway"]
    await pick(room.admin, card, "The slipway", "The palace")
    before = await the_plan(room)
    for answers, problem in [
        ({}, "at least one"),
        ({"people": [person], "things": [person]}, "only one kind"),
        ({"people": [person], "places": [place]}, "sorted or edited since"),
    ]:
        assert problem in text(await room.admin.fill(forms.pop(), **answers))
        assert await the_plan(room) == before


async def test_toml_with_no_type_asks_for_it(room):
    asked = await room.admin("hunt start", file=("hunt.toml", b'[[anomalies]]\nname = "Hush"\ncat = 2'))
    assert "Which type is Hush?" in text(asked)
    await room.admin.press(await room.admin.press(asked, "Toad"), "Start this hunt")
    profile = (await room.table()).hunt.plan.anomalies[0]
    assert (profile.type, profile.cat) == ("toad", 2)
