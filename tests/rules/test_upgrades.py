"""Format 1, in the cases that the released files do not hold."""

import msgspec

from rules.documents.table_documents import StoredDocument, TableDocuments
from rules.events.log import read_events
from rules.state.base import decode, encode
from rules.state.modifier import is_on, total
from rules.state.table import Game
from rules.upgrades import format_2
from rules.upgrades.format_1 import upgrade_table
from rules.views import known_leads

ADA, BO = {"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}


def step(hunt=None, **sheet):
    return {"sheets": {"1": {"owner": 1, "name": "Ada", **sheet}}, "hunt": hunt}


def hunt(*leads, found, rolls=()):
    plan = {"anomalies": [{"type": "ogre"}], "leads": list(leads)}
    scene = {"id": "2", "rolls": list(rolls)}
    return {"id": "1", "plan": plan, "anomalies": [{"key": "A"}], "scene": scene, "found": found}


def upgraded(*games, undone=0):
    documents = upgrade_table({}, list(games), len(games) - 1 - undone, {}).documents
    latest = TableDocuments(
        {each.versions[-1].id: StoredDocument.of(each.versions[-1]) for each in documents}
    )
    bodies = {key: msgspec.json.decode(each.body) for key, each in latest.stored.items()}
    for game in games:
        format_2.upgrade_game(game, bodies)
    return [decode(encode(game), Game, latest) for game in games], documents


def test_a_power_that_was_bought_is_still_taken_back_by_undo_and_one_that_was_typed_is_not():
    typed, bought = "Hum: a low note", "Jolt"
    games, _ = upgraded(step(xp=4), step(xp=4, powers=[typed]), step(powers=[typed, bought]))
    assert [[trait.name for trait in game.sheets[1].held("powers")] for game in games] == [
        ["Hum"],
        ["Hum"],
        ["Hum", "Jolt"],
    ]
    assert games[0].sheets[1].character.powers[0].text == "a low note"


def test_words_that_had_been_undone_become_a_version_to_restore():
    games, [history] = upgraded(step(), step(notes="Born at sea"), undone=1)
    assert games[0].sheets[1].character.notes == ""
    assert [words.notes for words in history.versions] == ["", "Born at sea", ""]


def test_a_rename_is_one_character_and_an_import_or_a_successor_is_another():
    steps = (
        step(xp=1),
        step(name="Eve", xp=1),
        step(name="Zed", xp=3),
        step(name="Zed", xp=3, life="dead"),
        step(name="Zed"),
    )
    first, renamed, imported, dead, successor = (game.sheets[1].character.id for game in upgraded(*steps)[0])
    assert (first, imported) == (renamed, dead)
    assert len({first, imported, successor}) == 3


def test_a_lead_is_known_before_and_after_its_rename_and_through_both_of_its_sources():
    def at(name):
        sources = ({"name": each, "opening": True, "leads_to": [name]} for each in ("Pier", "Mill"))
        return step(hunt(*sources, {"name": name}, found={"Pier": "", "Mill": "", name: ""}))

    for game in upgraded(at("Dairy"), at("Diary"))[0]:
        assert {lead.name: lead.through for lead in known_leads(game.hunt)}["Diary"] == ["Pier", "Mill"]


def test_a_roll_that_can_be_amended_keeps_its_terms():
    roll = {
        "id": "1",
        "rollers": [],
        "faces": [6],
        "pool": 1,
        "hard": True,
        "bargained": True,
        "armored": True,
    }
    [game], _ = upgraded(step(hunt(found={}, rolls=[roll])))
    [record] = game.hunt.scene.rolls
    assert (is_on(record.changes, "hard"), total(record.changes, "slashes")) == (True, 1)
    record.target = "A"
    assert total(record.changes, "slashes") == 1 - 1


def test_the_log_keeps_what_changed_a_harm_and_a_roll():
    offer = {"id": "1", "number": 1, "die": 2, "rollers": [ADA], "foe": "", "attack": 3, "strength": ""}
    offer |= {"complication": None, "threat": None, "severe": False, "traumas": [], "countered_by": 2}
    sources = [{"kind": "skill", "dice": 2}, {"kind": "ally", "dice": 1, "name": "Bo", "owner": 2}]
    old = [
        {"event": "Rolled", "roller": ADA, "faces": [6, 1, 1], "pool": 3, "successes": 1, "sources": sources},
        {"event": "ReactionAwaited", "offer": offer, "admin": 3},
        {"event": "Softened", "who": ADA, "by": 2},
        {"event": "DefenceRolled", "who": BO, "ally": ADA, "die": 4, "by": 1},
        {"event": "Harmed", "who": ADA, "id": "1", "kind": "stress", "amount": 1},
    ]
    rolled, awaited, harmed = read_events(msgspec.json.encode(old), 1)
    assert (rolled.rating, [(each.by, each.source.who.name) for each in rolled.changes]) == (2, [(1, "Bo")])
    assert awaited.offer.attack == 3
    assert [(each.by, each.source.kind) for each in harmed.changes] == [(-2, "counter"), (-1, "defence")]


def test_a_maximum_that_was_kept_by_hand_is_the_total_of_a_stored_sheet():
    [game], _ = upgraded(step(max_stress=7, max_kit=6, agenda="Survivor", defiances=["Gate"], gear=["Rope"]))
    assert game.sheets[1].from_traits == {"max_stress": 1, "max_kit": 1}
    assert (game.sheets[1].max_stress, game.sheets[1].max_kit) == (7, 6)


def test_a_hunt_that_is_under_way_does_not_start_again():
    briefing, under_way = hunt(found={}), hunt(found={})
    under_way["scene"]["kind"] = "ordinary"
    games, _ = upgraded(step(briefing), step(under_way))
    assert [game.traits.started_by_hand for game in games] == [False, True]
