"""Hunt and sheet files as people write them."""

import codecs
import re
import unicodedata
from pathlib import Path

import pytest

from rules.dice import SKILLS
from rules.documents.base import id_from_name
from rules.documents.character import Character
from rules.documents.plan import Entry, Lead, Plan, Profile, type_key
from rules.files.hunt_file import ENDINGS, examples, read_hunt, template
from rules.files.sheet_file import read_sheet, write_sheet
from rules.refusal import Refusal
from rules.state.sheet import Condition, Debrief, Hook, Sheet

HUNT = '''\
title = "Marée basse"
incident = """
Первая строка
二行目"""

[[anomalies]]
type = "ogre"
cat = 2
form = "fused"
out_of_control = "Fog"
moves = ["The bell"]

[[leads]]
name = "Café Noir"
kind = "place"
opening = true
leads_to = ["Zoë"]

[[leads]]
name = "Zoë"
gives = ["host", "answer1"]
'''
PLAN = Plan(
    anomalies=[
        Profile(type="ogre", cat=2, form="fused", out_of_control="Fog", moves=[Entry(name="The bell")])
    ],
    title="Marée basse",
    incident="Первая строка\n二行目",
    leads=[
        Lead(name="Café Noir", kind="place", opening=True, leads_to=[id_from_name("Zoë")]),
        Lead(name="Zoë", gives=["host", "answer1"]),
    ],
)
SHEET = """\
name = "Zoë"
strain = 4
defiances = ["Edit"]
stress = 2
injuries = 1
bursts_spent = 1
hooks = [{ name = "Debt", slashes = 2 }]
"""
ZOE = Sheet(
    owner=1,
    character=Character(name="Zoë", defiances=["Edit"]),
    strain=4,
    now=Condition(stress=2, injuries=1, bursts_spent=1, hooks=[Hook("h0", "Debt", 2)]),
)
ALL_SKILLS = "[skills]\n" + "".join(f"{skill} = 1\n" for skill in SKILLS)

SAVED = {
    "as written": str.encode,
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "capital keys": lambda text: re.sub(r"(?m)\w+ =|^\[.*", lambda key: key[0].upper(), text).encode(),
    "spaced keys": lambda text: text.replace("_", " ").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break spaces": lambda text: text.replace(" = ", "\u00a0=\u00a0").encode(),
    "in a code fence": lambda text: f"```toml\n{text}```\n".encode(),
    "quoted numbers": lambda text: re.sub(r"= (\d)", r'= "\1"', text).encode(),
}


def edited(text, old, new):
    assert old in text
    return text.replace(old, new).encode()


def refusal_of(read, *arguments):
    with pytest.raises(Refusal) as refusal:
        read(*arguments)
    return str(refusal.value)


def test_the_template_and_the_examples_load_with_every_fact_in_reach():
    plans = [*(read_hunt(template(each).encode()) for each in ENDINGS), *examples().values()]
    assert [(len(plan.anomalies), plan.unreachable_facts()) for plan in plans] == [(1, [])] * 3 + [(2, [])]


def test_the_templates_commented_keys_load_too():
    [anomaly] = read_hunt(re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", template("toml")).encode()).anomalies
    assert (len(anomaly.afflictions), len(anomaly.moves), len(anomaly.traces)) == (1, 1, 1)


def test_the_manuals_samples_load():
    manual = (Path(__file__).parents[3] / "docs" / "files.md").read_text(encoding="utf-8")
    hunt, sheet = re.findall(r"(?s)```toml\n(.*?)```", manual)
    assert read_hunt(hunt.encode()).leads[0].leads_to == [id_from_name("The ferryman")]
    assert read_sheet(sheet.encode(), 1).bursts == 2


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_load_the_same_however_they_were_saved(save):
    assert read_hunt(save(HUNT)) == PLAN
    assert read_sheet(save(SHEET), 1) == ZOE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"ogre"', '" OGRE "'),
        ('"ogre"', '"The Ogre"'),
        ('"fused"', '"Fused"'),
        ('"fused"', '"II"'),
        ('"answer1"', '"Answer 1"'),
        ("true", '"Yes"'),
        ("[[anomalies]]", "[[sins]]"),
        ("[[anomalies]]", "[Sin]"),
        ("cat =", "Category ="),
        ('moves = ["The bell"]', 'tension-moves = "The bell"'),
        ('["Zoë"]', '"zoe"'),
        ('["Zoë"]', '["Zoë", "Z"]'),
        ("gives", 'found_at = "cafe"\ngives'),
    ],
)
def test_other_spellings_of_a_hunt(old, new):
    assert read_hunt(edited(HUNT, old, new)) == PLAN


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("strain", "Sin"),
        ("defiances", "blasphemies"),
        ("bursts_spent = 1", "psyche bursts = 2"),
        ("bursts_spent = 1", "bursts_left = 2\nbursts_spent = 1"),
    ],
)
def test_other_spellings_of_a_sheet(old, new):
    assert read_sheet(edited(SHEET, old, new), 1) == ZOE


@pytest.mark.parametrize(
    ("new", "kept"), [('"Leviathan"', "Leviathan"), ('"Ogress"\nhomebrew = true', "Ogress")]
)
def test_a_homebrew_type_keeps_its_name(new, kept):
    assert read_hunt(edited(HUNT, '"ogre"', new)).anomalies[0].type == kept


@pytest.mark.parametrize(
    ("old", "new", "where", "advice"),
    [
        ('"fused"', "fused", "Line 9", 'key = "text"'),
        ('"fused"', "“fused”", "Line 9", "curly quotes"),
        ('"fused"', '"fused”', "Line 9", "curly quotes"),
        ('"The bell"', '"Fog”, “Mud"', "Line 11", "curly quotes"),
        ('"The bell"', "'Fog’, ‘Mud'", "Line 11", "curly quotes"),
        ('"The bell"', '{ name = "Fog”, notes = “Thick" }', "Line 11", "curly quotes"),
        ("title", "Here is your hunt:\n```toml\ntitle", "That file has a code fence", "Keep only"),
        ("title", 'id = "a1"\ntitle', "There is no key “id”", ""),
        ("title", "listed = false\ntitle", "There is no key “listed”", ""),
        ("gives", 'id = "a1"\ngives', "leads[Zoë]", "no key “id”"),
        ("cat = 2", "cat = true", "anomalies[1].cat", "whole number"),
        ("opening = true", 'opening = "soon"', "leads[Café Noir].opening", "true or false"),
        ("cat = 2", "cat = 2\ncat = 3", "Line 9", "only once"),
        ('二行目"""', "二行目", "Line 21", "never closed"),
        ("title", "titel", "There is no key “titel”", "Did you mean “title”?"),
        ('"ogre"', '"orge"', "anomalies[1].type", "Did you mean “ogre”?"),
        ("cat = 2", "cat = 8", "anomalies[1].cat", "from 0 to 7"),
        ("cat = 2", "cat = 2.5", "anomalies[1].cat", "whole number"),
        ("cat = 2", "cat = 2\nCategory = 3", "anomalies[1]", "the same key"),
        ("cat = 2", 'palace = "A tower"', "anomalies[1]", "Move it up"),
        ("cat = 2", "traumas = [{}, {}, {}, {}]", "anomalies[1].traumas", "exactly 3"),
        ('"The bell"', '"The bell", "the Bell"', "anomalies[1].moves", "the same name"),
        ('"place"', '"palce"', "leads[Café Noir].kind", "Did you mean “place”?"),
        ('["Zoë"]', '["Zoey"]', "leads[Café Noir].leads_to", "Did you mean “Zoë”?"),
        ('["Zoë"]', '["Café"]', "leads[Café Noir].leads_to", "cannot lead to itself"),
        ("gives", '[[leads]]\nname = "cafe noir"\ngives', "leads", "the same name"),
        ('"answer1"', '"answer4"', "leads[Zoë].gives", "second anomaly"),
        ("Marée basse", "{x}" * 21, "title", "the limit is 60"),
        ("title", "format = 3\ntitle", "That file has format 3", "upgrade the bot"),
    ],
)
def test_a_mistake_in_a_hunt_is_reported_by_line_or_field_with_advice(old, new, where, advice):
    message = refusal_of(read_hunt, edited(HUNT, old, new))
    assert message.startswith(where)
    assert advice in message


@pytest.mark.parametrize(
    ("old", "new", "field", "reason"),
    [
        ("stress = 2", "stress = 5", "stress", "reaching 5 gives an injury"),
        ("injuries = 1", "injuries = 4", "injuries", "max_injuries, which is 3"),
        ("bursts_spent = 1", "bursts = 4", "bursts_left", "max_bursts, which is 3"),
        ("bursts_spent = 1", "bursts_spent = 1\nbursts_left = 1", "bursts_left", "do not add up to 3"),
        ("strain = 4", "strain = -1", "strain", "from 0 to 999"),
        ("strain = 4", "pathos = 4", "pathos", "from 0 to 3"),
        ("strain = 4", "mental = 2", "Mental", "worked out from CAT"),
        ("slashes = 2", "slashes = 4", "hooks[Debt].slashes", "from 0 to 3"),
        ("force = 1", "force = 5", "skills.force", "from 0 to 4"),
        ("force = 1", "", "skills", "missing: force"),
        ("force = 1", "forse = 1", "skills", "Did you mean “force”?"),
        ('"Zoë"', '" "', "name", "empty"),
    ],
)
def test_an_impossible_sheet_is_refused_with_field_and_reason(old, new, field, reason):
    message = refusal_of(read_sheet, edited(SHEET + ALL_SKILLS, old, new), 1)
    assert message.startswith(field)
    assert reason in message


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (SHEET.encode(), "is a sheet file"),
        (HUNT.encode("utf-16"), "Save it as UTF-8"),
        ("cat = 1".encode("utf-16-le"), "Save it as UTF-8"),
        (rb"{\rtf1\ansi title = x}", "an RTF file"),
        (b'[{"title": "x"}]', "a JSON file"),
        (b'["Fog"]', "a JSON file"),
        (b"%PDF-1.7\n%\xe2\xe3", "a PDF"),
        (b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "a word processor's file"),
        ('cat = 1\ntitle = "Marée"'.encode("cp1252"), "Line 2 of that file is not UTF-8"),
        (b'{"cain_table": 1}', "JSON"),
        (b" \n", "empty"),
        (b"# only a comment\n", "no anomaly"),
    ],
)
def test_another_kind_of_file_is_named_for_what_it_is(data, reason):
    assert reason in refusal_of(read_hunt, data)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ('type = "ogre"', "type"),
        ('name = "Silt"\nType = "ogre"\ncategory = 2', "name, type, cat"),
        ('title = "Fog"\nnotes = "Wet"\ntype = "ogre"', "type"),
        (f'type = "idol"\n{HUNT}', "type"),
    ],
    ids=["alone", "with a name, like a sheet", "among the hunt's keys", "above the heading"],
)
def test_a_type_at_the_top_of_a_hunt_is_one_mistake_that_names_the_heading(text, keys):
    assert refusal_of(read_hunt, text.encode()) == (
        f"An anomaly's keys go under the heading `[[anomalies]]`. Move these below it: {keys}."
    )


def test_all_of_a_hunts_mistakes_come_in_one_refusal():
    text = HUNT
    for old, new in {
        "title": "titel",
        "ogre": "Hond",
        "cat = 2": "cat = 9",
        "place": "palce",
        '["Zoë"]': '["Zoey"]',
    }.items():
        text = text.replace(old, new)
    assert sorted(refusal_of(read_hunt, text.encode()).split("\n")) == [
        "That file has 5 mistakes:",
        "• There is no key “titel”. Did you mean “title”?",
        "• anomalies[1].cat: This takes a whole number from 0 to 7, not “9”.",
        "• anomalies[1].type: There is no type “Hond”. Did you mean “hound”? "
        "If it is a type of your own, add `homebrew = true` below it.",
        "• leads[Café Noir].kind: “palce” is not one of the choices. Did you mean “place”?",
        "• leads[Café Noir].leads_to: No lead is called “Zoey”. Did you mean “Zoë”?",
    ]


def test_all_of_a_sheets_mistakes_come_in_one_refusal():
    text = 'name = "Zoë"\nxp = "lots"\ninjuries = 4\n[[powers]]\nname = "Jolt"\nper = "sceen"\ncost = { kit = "x" }'
    places = re.findall(r"• (.*?):", refusal_of(read_sheet, text.encode(), 1))
    assert sorted(places) == ["injuries", "powers[Jolt].cost.kit", "powers[Jolt].per", "xp"]


def test_past_twenty_mistakes_the_rest_are_counted():
    leads = "".join(f'[[leads]]\nname = "Lead {number}"\nkind = "x"\n' for number in range(23))
    lines = refusal_of(read_hunt, (HUNT + leads).encode()).split("\n")
    assert (len(lines), lines[-1]) == (22, "…and 3 more.")


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        *((typed, "toad") for typed in ("The Toad", "a toad", "TOADS", "Toad Sin", '"Toad"')),
        ("Leviathan", "Leviathan"),
        ("The Drowned", "The Drowned"),
        ('"Hond"', "Hond"),
        ("“The Toad”", "The Toad"),
    ],
)
def test_a_typed_type_is_the_obvious_one_and_survives_a_form(typed, key):
    assert type_key(typed) == key
    assert type_key(Profile(type=key).type_as_typed) == key


@pytest.mark.parametrize(("typed", "guess"), [("Hond", "hound"), ("the centiped", "centipede")])
def test_a_near_miss_of_a_type_is_refused_by_name(typed, guess):
    assert f"Did you mean “{guess}”?" in refusal_of(type_key, typed)


def test_a_sheet_file_holds_the_traits_that_are_held_and_the_xp_still_owed():
    powers = [{"name": "Jolt", "earned": True}, {"name": "Undone", "earned": True}, "Lost", "Hum"]
    sheet = Sheet(
        owner=1,
        character=Character(name="Zoë", powers=powers),
        gained=[id_from_name("Jolt")],
        given_up=[id_from_name("Lost")],
        debriefs=[Debrief("s1", hurt=True), Debrief("s2")],
    )
    loaded = read_sheet(write_sheet(sheet).encode(), 1)
    assert [trait.name for trait in loaded.held("powers")] == ["Jolt", "Hum"]
    assert [debrief.hurt for debrief in loaded.debriefs] == [True, False]
