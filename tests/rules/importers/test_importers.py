"""Other tools' sheets. The four samples are one executioner, as each tool would export her."""

import json
import tomllib
from contextlib import suppress
from functools import reduce
from importlib.resources import files
from operator import getitem
from pathlib import Path

import pytest

from rules import limits
from rules.catalogue import KINDS, find
from rules.files.sheet_file import read_sheet, write_sheet
from rules.importers.any_sheet import read_any_sheet
from rules.mechanics.characters import marks_of
from rules.refusal import Refusal

SAMPLES = Path(__file__).parents[2] / "samples"
TOOLS = ("foundry", "keeper", "exorcist_builder", "cain_sheets")
CHARACTER = {"keeper": (0,), "exorcist_builder": ("characters", 0)}


def sample(tool, **changes):
    """A sample's character. In the key of a change, `__` steps inside."""
    character = reduce(getitem, CHARACTER.get(tool, ()), json.loads((SAMPLES / f"{tool}.json").read_bytes()))
    for path, value in changes.items():
        *outer, last = (int(key) if key.isdigit() else key for key in path.split("__"))
        reduce(getitem, outer, character)[last] = value
    return character


def read(document, name=None):
    return read_any_sheet(json.dumps(document).encode(), 7, name)


def refusal(data, name=None):
    with pytest.raises(Refusal) as refused:
        read_any_sheet(data if isinstance(data, bytes) else json.dumps(data).encode(), 7, name)
    return str(refused.value)


def texts(traits):
    return {trait.name: trait.text for trait in traits}


@pytest.mark.parametrize("tool", TOOLS)
def test_every_number_arrives_whether_the_tool_counts_spent_or_left(tool):
    sheet, report = read_any_sheet((SAMPLES / f"{tool}.json").read_bytes(), 7)
    character = sheet.character
    assert (sheet.name, sheet.owner, sheet.cat, sheet.missions, sheet.scrip) == ("Zoë Marsh", 7, 3, 2, 7)
    assert list(sheet.skills.values()) == [3, 1, 1, 2, 0, 1, 1, 1, 0, 0]
    assert sheet.xp == (2 if tool == "cain_sheets" else 6)  # 2, and an advance of 4 if the tool banks them
    assert (sheet.now.stress, sheet.now.injuries, sheet.pathos) == (4, 1, 1)
    assert (sheet.strain, sheet.strain_cap) == (5, 8)  # one overflow resisted
    assert (sheet.bursts, sheet.max_bursts, sheet.kit, sheet.max_kit) == (1, 3, 4, 5)
    assert [(hook.name, hook.slashes) for hook in sheet.now.hooks] == [("Watched", 2)]
    assert (character.agenda, len(character.agenda_items), len(character.bold_items)) == ("Guardian", 1, 1)
    assert list(texts(character.defiances)) == ["Vector"]
    assert character.powers[0].name == "Fling"
    assert [(gear.name, gear.text, gear.cost.kit) for gear in character.gear] == [
        ("Crowbar", "Her father's.", 1)
    ]
    assert len(character.marks) == 1
    assert character.notes.startswith("Owes 李 a favour & a coat.\n")
    assert ": Grey" in character.notes
    assert set(report.noted) - {"Advances turned into XP", "XP earned in all"} in ({"Hair"}, {"Cabelo"})
    assert read_sheet(write_sheet(sheet).encode(), 7) == sheet


def test_foundry_keeps_its_text_and_reports_what_it_only_points_to():
    sheet, report = read(sample("foundry"))
    assert texts(sheet.character.powers) == {
        "Fling": "She flicks a thing out to {CAT+2 range}.",
        "Glass Needle": "A splinter of her own.",
    }
    assert list(texts(sheet.character.marks)) == ["Silver Jaw"]
    assert (report.unnamed, report.unknown_ids) == ({"abilities": 1}, ["world00000000001"])
    assert report.unmatched == ["Glass Needle", "Crowbar"]


def test_foundrys_compendium_ids_are_matched_to_the_catalogue():
    ids = {"system__afflictions": ["sy2zuhkz2yILMeBs"], "system__sinMarkAbilities": ["lkN0NbwZOHIixYyj"]}
    sheet, _ = read(sample("foundry", items=[], system__currentBlasphemyPowers=["pRNYMYsLGynPUt1p"], **ids))
    held = [list(texts(sheet.held(group))) for group in ("powers", "abilities", "marks")]
    assert held == [["Lift"], ["Painkiller"], ["Hawk Eyes"]]
    assert "Rotting" in write_sheet(sheet)


def test_every_name_that_a_tools_id_leads_to_is_in_the_catalogue():
    tools = tomllib.loads((files("rules.data") / "tool_names.toml").read_text(encoding="utf-8"))
    named = [
        (kind, name)
        for kinds in tools.values()
        for kind in kinds.keys() & KINDS
        for name in kinds[kind].values()
    ]
    assert len(named) > 500
    assert [name for kind, name in named if not (find(kind, name) and find(kind, name).name == name)] == []


def test_foundry_brings_the_agenda_that_is_picked_and_an_earlier_ones_bold_item():
    own = {"_id": "task", "type": "agendaTask", "name": "New Task", "system": {"task": "Feed the cat"}}
    sheet, report = read(
        sample(
            "foundry",
            items=[own],
            system__agenda="",
            system__currentAgenda="PnbyLushnxJtXB3P",
            system__currentUnboldedAgendaTasks=["6AXyKu5d6O4qcsO2", "task"],
            system__currentBoldedAgendaTasks=["pHRIjb6D9Ru6WhvE", "M6T7nKBcJ5KlrhS4", "elsewhere0000001"],
        )
    )
    character = sheet.character
    assert (character.agenda, character.agenda_items) == ("Guardian", ["Protect your people", "Feed the cat"])
    assert character.bold_items == ["Hold back", "Leave nobody behind"]
    assert (report.unnamed["agenda items"], report.unknown_ids[-1]) == (1, "elsewhere0000001")


def test_a_foundry_item_brings_its_cost_and_uses_or_else_is_named():
    fields = {
        "keywords": ["Instant, 1/scene"],
        "psycheBurstNoCost": True,
        "powerDescription": "{<CAT> range 2} range",
    }
    items = [
        {"_id": "a", "type": "blasphemyPower", "name": "Flake", "system": fields},
        {"_id": "b", "type": "vehicle", "name": "Old Van", "system": {}},
    ]
    sheet, report = read(sample("foundry", items=items))
    [flake] = sheet.character.powers
    assert (flake.text, flake.cost.bursts, flake.uses, flake.per) == (
        "Instant, 1/scene\n{CAT+2 range}",
        0,
        1,
        "scene",
    )
    assert "Old Van" in report.noted


@pytest.mark.parametrize(
    ("earned", "bar", "unspent"), [(9, 1, 1), (3, 3, 3), (8, 0, 0), (0, 2, 0), (9, None, 1)]
)
def test_cain_sheets_xp_is_a_running_total(earned, bar, unspent):
    sheet, report = read(sample("cain_sheets", xp=earned, xpBar=bar))
    assert (sheet.xp, "XP earned in all" in report.noted) == (unspent, earned > unspent)


@pytest.mark.parametrize(
    ("agenda", "ability", "power", "gear"),
    [
        ("Torch", "Hot Blood", "Fling", ["Upgraded Meal Plan", "Leave License", "Mobile Phone"]),
        (
            "Tocha",
            "Sangue quente",
            "Arremesso",
            ["Plano alimentar aprimorado", "Licença de afastamento", "Celular"],
        ),
    ],
)
def test_cain_sheets_names_are_matched_in_both_its_languages(agenda, ability, power, gear):
    names = {"agendaText": agenda, "agendaSkill": ability, "blasphemyPowers": [power]}
    sheet, report = read(sample("cain_sheets", equipment=[{"name": name} for name in gear], **names))
    held = [name for group in ("abilities", "powers", "gear") for name in texts(sheet.held(group))]
    assert held == ["Hot Blooded", "Fling", "Improved Meal Plan", "Leave of Absence", "Cell Phone"]
    assert (sheet.character.agenda, sheet.max_kit, sheet.max_stress, report.unmatched) == ("Torch", 7, 7, [])


@pytest.mark.parametrize(
    "changed",
    [{"agendaSkill": "Torre"}, {"agendaSkill": "", "agendaNormal": ["Demonstrate your superior skill"]}],
)
def test_cain_sheets_keeps_the_first_agendas_name_after_a_change(changed):
    assert read(sample("cain_sheets", **changed))[0].character.agenda == "Loner"


def test_the_builders_shortened_ids_are_matched():
    abilities = [{"ability": key} for key in ("take-you-down", "excessive-agony", "do-it-myself")]
    sheet, report = read(
        sample("exorcist_builder", agendaAbilities=abilities, purchases=[{"item": "relaxed-grooming"}])
    )
    assert (report.unmatched, sheet.strain_cap) == ([], 10)  # 2 more, and 2 crossed out


def test_the_third_back_mark_does_what_each_tool_says():
    built, _ = read(sample("exorcist_builder", sinMarks=[{"mark": "back", "abilities": [{"roll": 3}]}]))
    [effect] = built.character.marks[0].effects
    assert (built.max_kit, effect.when, effect.changes) == (
        5,
        ("rest",),
        {"clear": "affliction", "strain": 1},
    )
    assert read(sample("cain_sheets", sinMarks=["costas_peito_3"]))[0].max_kit == 6


def test_keeper_gives_only_the_powers_that_are_known():
    character = read(sample("keeper"))[0].character
    assert texts(character.powers) == {
        "Fling": "Instant\nShe flicks a thing away.",
        "Glass Needle": "A splinter of her own.",
    }
    assert texts(character.abilities) == {"Painkiller": "She hardly feels the first."}


def test_keepers_own_cat_and_fourth_injury_box_count():
    box = {"text": "Ribs", "active": True}
    changes = {"cat__override": True, "cat__value": 5, "injuries": [box] * 3, "brink": box}
    sheet, _ = read(sample("keeper", visitation_rights=True, execution__current=0, **changes))
    assert (sheet.cat, sheet.now.injuries, sheet.max_injuries) == (5, 4, 4)
    assert "Injury: Ribs" in sheet.character.notes


def test_the_builders_ids_and_homemade_traits():
    rust = {"id": "cb-1", "name": "Rust", "passive": {"name": "Patina", "text": "Metal dulls."}}
    rust["powers"] = [{"id": "p-1", "name": "Flake", "text": "It crumbles to {cat+1:area}.", "burst": "none"}]
    martyr = {"id": "ca-1", "name": "Martyr", "items": [{"text": "Suffer"}, {"text": "Rest", "bold": True}]}
    martyr["abilities"] = [{"id": "a-1", "name": "Bleed", "text": "For others."}]
    sheet, _ = read(
        sample(
            "exorcist_builder",
            custom={"agendas": [martyr], "blasphemies": [rust]},
            agenda="ca-1",
            boldItems=["Hold back"],
            agendaAbilities=[{"ability": "a-1"}, {"ability": "ill-take-you-down-with-me"}],
            blasphemies=[{"id": "smother", "powers": ["dark-age"]}, {"id": "cb-1", "powers": ["p-1"]}],
            sinMarks=[{"mark": "eyes", "abilities": [{"roll": 6, "skill": "investigation"}]}],
            hunt__bursts=None,
        )
    )
    character = sheet.character
    assert texts(character.powers) == {
        "Dark Age": "",
        "Patina": "Metal dulls.",
        "Flake": "It crumbles to {CAT+1 area}.",
    }
    assert character.powers[2].cost.bursts == 0
    assert texts(character.abilities) == {"Bleed": "For others.", "I'll Take You Down With Me": ""}
    assert (character.agenda_items, character.bold_items) == (["Suffer"], ["Rest", "Hold back"])
    assert character.marks[0].effects[0].skill == ("investigation",)
    # A second defiance lowers the cap by 1, and makes an advance 5 XP. Between hunts, bursts are full.
    assert (sheet.strain_cap, sheet.xp, sheet.bursts) == (7, 7, 3)


def test_a_maximum_does_not_count_a_trait_twice():
    room = [{"name": "Private Room"}]
    assert read(sample("cain_sheets", stressMax=7, equipment=room))[0].max_stress == 7
    assert read(sample("cain_sheets", stressMax=6, equipment=room))[0].max_stress == 7
    sheet, report = read(sample("cain_sheets", stressMax=7))
    assert (sheet.max_stress, report.raised) == (7, {"max_stress": 7})


@pytest.mark.parametrize(
    ("tool", "changes", "note"),
    [
        ("keeper", {"kit__scrip": -2}, "Scrip in the file: -2"),
        ("cain_sheets", {"stressCurrent": 6}, "Stress in the file: 6"),  # a full track
        ("cain_sheets", {"staticHooks__0__max": 5}, "Watched: 2/5"),
        ("cain_sheets", {"virtudes": {"faith": {"bond": 9}}}, "Bond with Faith: level 9"),
        ("cain_sheets", {"name": "Z" * 70}, "Name: " + "Z" * 70),
        ("exorcist_builder", {"virtues": [{"id": "hope", "mood": "low"}]}, "Virtues: mood low"),
        ("exorcist_builder", {"dead": {"cause": "A fall", "t": 1}}, "Dead cause: A fall"),
        ("foundry", {"system__newerField": "Kept"}, "Newer field: Kept"),
        ("keeper", {"agenda__abilities__0__description": "x" * 2000 + "tail"}, "Painkiller, continued: tail"),
    ],
)
def test_what_has_no_place_is_noted_and_reported(tool, changes, note):
    sheet, report = read(sample(tool, **changes))
    assert note in sheet.character.notes.splitlines()
    assert note.partition(":")[0] in report.noted


def test_notes_that_do_not_fit_are_reported():
    sheet, report = read(sample("keeper", notes="n" * (limits.FORM_TEXT + 1)))
    assert sheet.character.notes == "n" * limits.FORM_TEXT
    assert (report.noted, report.cut[0], report.cut[-1]) == ([], "Notes", "Hair")


def test_one_of_several_is_picked_by_name():
    squad = [sample("keeper"), sample("keeper", identity__name="Bo"), sample("keeper", kit__scrip=1)]
    assert "Zoë Marsh, Bo, Zoë Marsh 2" in refusal(squad)
    assert read(squad, "bo")[0].name == "Bo"
    assert read(squad, "zoe marsh 2")[0].scrip == 1
    assert "Cy" in refusal(squad, "Cy")


@pytest.mark.parametrize(
    "other",
    [{}, [], [1], {"characters": 3}, {"type": "sin", "system": {}}, {"cain_table": 1}, b"%PDF-1.7"],
)
def test_any_other_file_is_told_what_is_accepted(other):
    told = refusal(other)
    assert all(name in told for name in ("TOML", "Foundry", "CAIN-Keeper", "exorcist builder", "cain-sheets"))


def test_a_mistake_is_refused_with_its_place():
    assert "hooks[0].fill: This takes a whole number, not “two”" in refusal(
        sample("keeper", hooks__0__fill="two")
    )
    assert "line 2" in refusal(b'{"skills":\n oops}')
    assert "cannot be read" in refusal(b'{"a":' * 5000)


def places(value, path=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in inside:
        yield "__".join(map(str, (*path, key)))
        yield from places(inner, (*path, key))


@pytest.mark.parametrize("tool", TOOLS)
def test_any_value_in_any_place_gives_a_valid_sheet_or_a_refusal(tool):
    odd = [None, -1, 10**6, "\u200b", "é\n" * 1500, [None, {}], {"x": [1]}, [f"n{n}" for n in range(70)]]
    for place in [place for place in places(sample(tool)) if "___" not in place and "skills__" not in place]:
        for value in odd:
            sheet = None
            with suppress(Refusal):
                sheet, _ = read(sample(tool, **{place: value}))
            if sheet:
                assert read_sheet(write_sheet(sheet).encode(), 7).skills == sheet.skills, (place, value)


@pytest.mark.parametrize(
    ("boxes", "injuries", "unhurt"), [(6, 2, 6), (4, 2, 6), (5, 2, 6), (4, 1, 5), (8, 1, 8)]
)
def test_stress_boxes_that_were_taken_off_in_foundry_for_injuries_come_back(boxes, injuries, unhurt):
    actor = sample("foundry", system__stress={"value": 1, "max": boxes}, system__injuries__value=injuries)
    sheet, _ = read(actor)
    assert (sheet.max_stress, sheet.now.injuries) == (unhurt, injuries)


EYES = [
    {"_id": f"eye{face}", "type": "sinMarkAbility", "name": f"Ability {face} Eyes", "system": {}}
    for face in (1, 3)
]


@pytest.mark.parametrize(
    ("tool", "changes"),
    [
        ("foundry", {"items": EYES, "system__sinMarkAbilities": ["eye1", "eye3"]}),
        ("exorcist_builder", {"sinMarks": [{"mark": "eyes", "abilities": [{"roll": 1}, {"roll": 3}]}]}),
        ("cain_sheets", {"sinMarks": ["olhos_1", "olhos_3"]}),
    ],
)
def test_a_mark_with_two_abilities_is_one_mark_in_the_overflow_roll(tool, changes):
    sheet, _ = read(sample(tool, **changes))
    assert [each.name for each in sheet.held("marks")] == ["Hawk Eyes", "Feeling Eyes"]
    assert marks_of(sheet) == ["Eyes"]


@pytest.mark.parametrize(
    ("tool", "changes"),
    [
        (
            "foundry",
            {
                "items": [],
                "system__bonds": [{"bondId": "vlSSk3kMLMQlaZsL", "currentLevel": 2}],
                "system__currentBlasphemyPowers": ["Ui1n1ZI9QNNkyFu8"],
            },
        ),
        ("exorcist_builder", {"virtues": [{"id": "faith", "rank": 2}], "blasphemies__0__powers": []}),
        (
            "cain_sheets",
            {
                "virtudes": {"faith": {"bond": 2}},
                "blasphemies": ["vetor", "nulo"],
                "blasphemyPowers": ["Nulo"],
            },
        ),
    ],
)
def test_a_bond_arrives_and_its_power_is_neither_listed_nor_a_second_defiance(tool, changes):
    sheet, report = read(sample(tool, **changes))
    assert [(bond.virtue, bond.level, bond.pledged) for bond in sheet.bonds] == [("Faith", 2, False)]
    assert (list(texts(sheet.character.defiances)), sheet.character.powers) == (["Vector"], [])
    assert "bonds" not in report.unnamed
    assert read_sheet(write_sheet(sheet).encode(), 7) == sheet


def test_the_builder_says_which_virtue_is_pledged_and_whether_its_last_power_was_chosen():
    virtues = [{"id": "faith", "rank": 3, "chosen": True}, {"id": "hope", "rank": 0}]
    sheet, _ = read(sample("exorcist_builder", virtues=virtues, virtueBonding="hope"))
    assert [(bond.virtue, bond.pledged) for bond in sheet.bonds] == [("Faith", False), ("Hope", True)]
    assert "Immaculate Defiance of Heaven" in texts(sheet.character.powers)


def test_a_free_power_is_listed_only_if_the_sheet_lacks_its_defiance():
    sheet, _ = read(sample("cain_sheets", blasphemyPowers=["Brake", "Iron Soul", "Law"]))
    assert list(texts(sheet.character.powers)) == ["Iron Soul", "Law"]


@pytest.mark.parametrize(
    ("tool", "changes", "powers"),
    [
        (
            "foundry",
            {
                "system__currentBlasphemies": ["1JSWPFy95zWJD3us"],
                "system__currentBlasphemyPowers": ["Q8bp3v6t5LxRwsYd", "GFF4Quirk0000029"],
                "items": [],
            },
            ["Replay", "Hollow (Jaunt)"],
        ),
        (
            "exorcist_builder",
            {"blasphemies": [{"id": "track", "powers": ["replay"], "quirk": "catch-vibe"}]},
            ["Catch Vibe", "Replay"],
        ),
        (
            "cain_sheets",
            {"blasphemies": ["trilha"], "blasphemyPowers": ["Repeat", "Embaralhar"]},
            ["Replay", "Shuffle"],
        ),
    ],
)
def test_the_supplements_defiances_powers_and_quirks_arrive(tool, changes, powers):
    character = read(sample(tool, **changes))[0].character
    assert (list(texts(character.defiances)), list(texts(character.powers))) == (["Track"], powers)


def test_the_builders_two_hollows_are_told_apart():
    held = [{"id": "smother", "powers": ["hollow"]}, {"id": "jaunt", "powers": [], "quirk": "hollow"}]
    character = read(sample("exorcist_builder", blasphemies=held))[0].character
    assert list(texts(character.powers)) == ["Hollow", "Hollow (Jaunt)"]
