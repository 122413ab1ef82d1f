"""Notes that were not written for the bot: what is guessed from them, and that a guess shows players nothing."""

import html
import random
import re
from contextlib import suppress

import pytest
from markdown_it import MarkdownIt

from rules import limits
from rules.documents.plan import NO_TYPE, Plan
from rules.documents.read_aloud import draft_from
from rules.files.hunt_file import format_of, read_hunt, read_hunt_file, write_hunt
from rules.files.markdown.meanings import guess_meaning
from rules.importers.any_sheet import read_any_sheet
from rules.refusal import Refusal
from tests.rules.files.test_markdown_properties import mangled
from tests.support.cold_harbour import COLD_HARBOUR, edited, zip_of
from tests.support.own_notes import ANSWERS, DOSSIER, HOST, OTHER_GAME, PALACE, QUESTIONS, SHAPES
from tests.support.secret_shapes import SECRET
from tests.support.secret_shapes import SHAPES as SECRET_SHAPES

EACH_SHAPE = pytest.mark.parametrize("notes", SHAPES.values(), ids=SHAPES)
# The words that only say what a part is, for which an export has its own.
LABELS = """sin category trauma traumas questions question true answer a q1 q2 q3 inciting
hook briefing mission npc npcs
key people cast locations places points of interest scene domains three plams name the secret
s b v 1 2 3 4 5 6 7"""


def load(notes):
    return read_hunt(notes.encode())


def remarks_on(notes):
    return {each.kind: each.items for each in read_hunt_file(notes.encode()).remarks}


def seen_by_players(plan):
    """All that they may come to read."""
    passages = [text for each in plan.passages() if each.part is not plan.anomalies[0] for text in each[:2]]
    questions = [trauma.question for trauma in plan.anomalies[0].traumas]
    return "\n".join([plan.title, *passages, *questions, *(each.public for each in plan.passages())])


def words(text):
    return set(re.findall(r"[^\W_]+", html.unescape(text).lower()))


SAVED = {
    "as written": str,
    "CRLF and BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@EACH_SHAPE
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_each_shape_gives_the_same_hunt(notes, save):
    plan = load(save(notes))
    [toad] = plan.anomalies
    assert (toad.type, toad.cat, toad.form) == ("toad", 3, "fused")
    assert toad.host.startswith(HOST)
    assert PALACE in plan.palace
    assert "galley stripped bare" in plan.incident_notes
    assert [each.question for each in toad.traumas] == QUESTIONS
    assert [each.answer.partition("\n")[0] for each in toad.traumas] == ANSWERS
    assert [each.name for each in toad.domains] == ["Greasing the Palms"]
    assert [(each.kind, each.name) for each in plan.leads] == [
        ("person", "Bram Oakes"),
        ("person", "Dr. Ida Voss"),
        ("place", "The Anchor Inn"),
        ("place", "Pier 4"),
    ]
    assert plan.leads[0].leads_to == [plan.leads[2].id]
    assert f"Sleet, and {SECRET}." in [each.notes for each in plan.sections]


@EACH_SHAPE
def test_a_guess_fills_only_the_admins_parts(notes):
    plan = load(notes)
    assert [each.public for each in plan.passages() if each.public] == []
    assert not any(lead.opening for lead in plan.leads)
    assert SECRET not in seen_by_players(plan)


@EACH_SHAPE
def test_the_export_is_tidy_has_every_word_and_loads_with_no_guess(notes):
    plan = load(notes)
    tidy = write_hunt(plan)
    assert "- Type: Toad\n- CAT: 3\n- Form: Fused" in tidy
    assert "## Person: Bram Oakes\n" in tidy
    assert re.findall(r"(?m)^&#\d+;\w.*", tidy) == []  # no line has its first letter escaped
    assert words(notes) - words(tidy) - set(LABELS.split()) == set()
    assert tidy.count(SECRET) >= notes.count(SECRET)
    again = read_hunt_file(tidy.encode())
    assert (again.plan, again.remarks) == (plan.model_copy(update={"held_back": []}), [])


def test_the_reply_says_what_was_taken_from_where():
    assert remarks_on(DOSSIER)["taken"] == [
        "the name, the type, the form, CAT 3, from the top",
        "the host, from “Host”",
        "the incident, from “Inciting Incident”",
        "3 trauma answers, from “2. Traumas (all three)”",
        "the palace, from “3. Palace (pocket dimension)”",
        "2 people, from “4. Key NPCs”: Bram Oakes, Dr. Ida Voss",
        "2 places, from “5. Locations”: The Anchor Inn, Pier 4",
        "the domain Greasing the Palms, from “Spilt Gravy”",
    ]


def test_notes_for_another_game_wait_for_a_type_and_have_their_defaults_pointed_out():
    plan = load(OTHER_GAME)
    assert (plan.title, plan.anomalies[0].type) == ("Low Tide at Marram", NO_TYPE)
    assert [each.heading for each in plan.sections] == [
        "Old Penhallow",
        "The slipway",
        "Whodunnit",
        "What people say",
    ]
    assert remarks_on(OTHER_GAME) == {"default": ["CAT 1", "the severed form"]}


@pytest.mark.parametrize(
    "notes",
    [
        *("**Category**: CAT 3\n**Sin type**: V. Toad", "Sin type: 5. Toad; Cat. 3", "> Type: Toad\n> CAT: III"),
        *("**Place:** Hull | **Type:** Toad | **CAT:** 3", "It is a CAT 3 Toad.", "Sin: Toad (CAT 3)"),
        *("| Type | CAT |\n|-|-|\n| Toad | 3 |", "| Type | Toad |\n|-|-|\n| CAT | 3 |", "type:: toad\ncat:: 3"),
        *("## Sin: Last Orders (Toad, CAT 3)", "## The Sin\n- **Sin Type**: V. Toad\n- **Category (CAT)**: 3"),
        *("## Stats\nTYPE - TOAD\nCATEGORY - 3", "> [!info] Stats\n> **Type**: Toad\n> **CAT**: 3"),
        *("[b]Type:[/b] Toad\n[b]CAT:[/b] 3", "**Sin: Last Orders**\nToad / CAT 3", "```\nType: Toad\nCAT: 3\n```"),
        "## Minions\n- Type: Hound\n- CAT: 1\n\n## Numbers\n- Type: Toad\n- CAT: 3",
    ],
)  # fmt: skip
def test_settings_as_people_write_them(notes):
    [anomaly] = load(f"# Night Crossing\n\n{notes}\n\nIt rains.").anomalies
    assert (anomaly.type, anomaly.cat) == ("toad", 3)


@pytest.mark.parametrize(
    "notes", ["Type: Beast", "The lord of the manor keeps a hound.", "Type: Lord of Flies"]
)
def test_a_type_is_never_guessed_from_other_words(notes):
    assert load(f"{notes}\n\nIt rains here.").anomalies[0].type == NO_TYPE


def test_an_opponents_numbers_may_be_in_a_table_or_a_quote():
    for numbers in ("| Talisman | Stress |\n|-|-|\n| 6 | 4/2/1 |", "> **Tag:** 6, **Stress:** 4/2/1"):
        [deckhands] = load(edited("- Tag: 4\n- Stress: 3/2/1", numbers)).opponents
        assert (deckhands.length, deckhands.stress, deckhands.description) == (6, [4, 2, 1], "")


@pytest.mark.parametrize(
    ("heading", "kind", "many"),
    [
        *((each, "palace", False) for each in ("3. Palace (pocket dimension)", "IV. THE PALACE", "Its lair")),
        *((each, "person", True) for each in ("NPCs", "Part 2: Village NPCs", "NPC stat blocks", "People & places")),
        *((each, "place", False) for each in ("SCENE 1: The docks", "Room 12", "Location — Pier 4")),
        ("Host profile", "host", False),
        ("Specific Afflictions", "affliction", True),
    ],
)  # fmt: skip
def test_what_a_heading_means(heading, kind, many):
    assert guess_meaning(heading)[:2] == (kind, many)


@pytest.mark.parametrize(
    "heading", ["Player characters", "Hosting the game", "Scene", "The Palace Hotel", "Sin marks"]
)
def test_a_heading_that_means_nothing(heading):
    assert guess_meaning(heading) is None


@pytest.mark.parametrize(
    "heading", ["## The hook", "## Palace (what lurks)", "**The Host**", "SCENE 1: Dock"]
)
def test_a_quote_under_a_guess_is_held_back_until_the_admin_says(heading):
    plan = load(f"Type: Toad\n\n{heading}\n\n> Gulls wheel.")
    assert "Gulls" not in seen_by_players(plan)
    [(quote, passage)] = plan.held_quotes()
    plan.make_public(quote, passage)
    assert (passage.public, "Gulls" in passage.notes) == ("Gulls wheel.", False)


@pytest.mark.parametrize("shape", [each for each in SECRET_SHAPES if not re.search("(?m)^##+ [^L]", each)])
def test_no_secret_under_a_guessed_heading_is_public_or_lost(shape):
    secret = shape.replace("@", SECRET)
    plan = load(f"Type: Toad\n\n## The hook\n\n{secret}")
    assert SECRET not in seen_by_players(plan)
    assert SECRET in plan.model_dump_json(exclude={"held_back"})


def test_a_comment_in_a_guessed_host_is_not_in_the_draft_of_its_reveal():
    plan = load(f"Type: Toad\n\n## Host profile\n{HOST}. %%She did it.%%")
    assert draft_from(plan.anomalies[0].host, plan) == f"{HOST}."


@pytest.mark.parametrize(
    "question", ["Why did Bram sink it?", "WHY DID ODILE?", "Who knows (besides the purser)?"]
)
def test_a_question_that_may_give_something_away_stays_with_its_answer(question):
    trauma = load(f"Type: Toad\nHost: {HOST}\n## Traumas\n- {question} Nobody.").anomalies[0].traumas[0]
    assert (trauma.question, trauma.answer) == ("", f"{question}\nNobody.")


@pytest.mark.parametrize("title", ["The Case of Odile Marsh", "Last Orders", "Who the killer really is"])
def test_a_title_that_gives_something_away_is_the_admins(title):
    plan = load(f"# {title}\n\nName: Last Orders\nType: Toad\nHost: {HOST}, a steward")
    assert (plan.title, plan.label) == ("", "Last Orders")
    assert title in write_hunt(plan)


@pytest.mark.parametrize("shape", ["# {}", "---\ntitle: {}\n---"])
def test_a_title_that_is_too_long_is_kept_as_notes(shape):
    title = "All that I have on the night ferry, its crew and its passengers"
    notes = shape.format(title) + "\nType: Toad"
    assert (load(notes).title, "long title" in remarks_on(notes)) == ("", True)
    assert title in write_hunt(load(notes))


@pytest.mark.parametrize("start", ["Some thoughts.\n\n# @ did it", "**Contents**\n# @ did it\n# Why\n# How"])
def test_only_what_comes_first_is_a_title(start):
    assert load(start.replace("@", SECRET) + "\n\nIt rains.").title == ""


def test_short_lines_in_a_row_are_no_titles():
    plan = load("Type: Toad\n\nMotives\n\nIt wants these.\n\nWarm food\n\nA long rest\n\nSTR 12\n\nRespect")
    assert [each.heading for each in plan.sections] == ["Motives"]


def test_only_a_list_that_says_so_is_levels_of_pressure():
    plan = load("Type: Toad\n## Countdown\n- Gulls go\n- Fog\n## Escalation / set pieces\n- A chase")
    assert [(each.level, each.notes) for each in plan.pressure_levels] == [(1, "Gulls go"), (2, "Fog")]


def test_an_incident_that_names_the_host_is_not_offered_for_the_briefing():
    assert load(f"Type: Toad\nHost: {HOST}\n## The hook\nOdile sank the ferry.").held_quotes() == []


def test_a_label_at_the_margin_ends_the_list_above_it():
    plan = load(
        "**Sin:** The Cantor (Idol)\n\n**Traumas:**\nTrauma 1: Who left? Her son.\nTrauma 2: Her cat.\n\n"
        "**Palace:** A drowned church.\nIt is all gold.\n\n**Domains:** Taking the Ears and The Glory\n\n"
        "**Clocks**\na) Flood (6): it rises"
    )
    [idol] = plan.anomalies
    assert [(each.question, each.answer) for each in idol.traumas[:2]] == [
        ("Who left?", "Her son."),
        ("", "Her cat."),
    ]
    assert (idol.name, plan.palace) == ("The Cantor", "A drowned church.\nIt is all gold.")
    assert [each.name for each in idol.domains] == ["Taking the Ears", "The Glory"]
    assert [(each.name, each.length, each.hidden) for each in plan.clocks] == [("Flood", 6, True)]


def test_a_guessed_lead_gives_what_it_says_but_is_never_an_opening():
    [tom] = load("Type: Toad\n## NPC: Tom\n- Opening: yes\n- Gives: host, answer 2").leads
    assert (tom.opening, tom.gives) == (False, ["host", "answer2"])


def test_a_sentence_is_no_name():
    plan = load(
        f"Type: Toad\n\n## Clues\n- The ledger shows that {SECRET} lied.\n\n## NPCs\n- Everyone fears {SECRET}."
    )
    assert [lead.name for lead in plan.leads] == ["Clue 1"]
    assert [each.notes for each in plan.sections] == [f"- Everyone fears {SECRET}."]


def test_a_list_in_a_leads_notes_stays_there():
    plan = load(edited("The log in", "### Clues\n- A log: wet\n\n**NPCs**\n- Tom: asleep\n\nThe log in"))
    assert [lead.name for lead in plan.leads] == ["The quay", "The widow"]


def test_a_list_of_traumas_in_a_tidy_file():
    plan = load(
        edited("Trauma: What did the host lose?\nHer son's boat.", "Traumas\n1. Her boat.\n2. Her son.")
    )
    assert [each.answer for each in plan.anomalies[0].traumas] == ["Her boat.", "Her son.", ""]


@pytest.mark.parametrize(
    "notes", ["HOST", "NPCs:\n- Tom", "Host: Ann", "Name: Bo", "Domains: Fog", "Scene 1: Dock"]
)
def test_an_export_is_not_guessed_at(notes):
    plan = Plan(
        anomalies=[{"type": "ogre", "notes": notes, "description": notes}],
        title="The Monster: Bo",
        incident_notes=notes,
        notes=notes,
        sections=[{"heading": "NPCs", "notes": notes}],
    )
    written = write_hunt(plan)
    assert (format_of(written), load(written)) == ("markdown", plan)


def test_what_has_no_room_stays_as_notes():
    people = "\n".join(f"- Tom {number}: a deckhand" for number in range(limits.LEADS + 2))
    plan = load(
        f"Type: Toad\n## NPCs\n{people}\n## Domains\n- A\n- B\n- C\n- D\n## Traumas\n- a\n- b\n- c\n- d"
    )
    assert (len(plan.leads), len(plan.anomalies[0].domains)) == (limits.LEADS, 3)
    assert [each.notes for each in plan.sections] == [
        "- Tom 100: a deckhand\n- Tom 101: a deckhand",
        "- D",
        "- d",
    ]


def test_a_mistake_in_notes_that_were_not_written_for_the_bot_refuses_nothing():
    plan = load(
        "Type: Toad\n## Person: Tom\nOld.\n## Person: Tom\nDeaf.\n## Clock: Tide\nLength: long\n## Table: Fish"
    )
    assert [(lead.name, lead.notes) for lead in plan.leads] == [("Tom", "Old.\n\nDeaf.")]
    assert [(clock.name, clock.hidden) for clock in plan.clocks] == [("Tide", True)]


def test_a_vaults_folders_and_properties_say_what_its_pages_are():
    vault = {
        "Ferry/Overview.md": "Type: Toad",
        "Ferry/NPCs/Bram Oakes.md": f"> {SECRET}.\n\n## Host\nHe is one, at [[Pier 4]].",
        "Ferry/Pier 4.md": "---\ntype: location\n---\nFog.",
    }
    plan = read_hunt(zip_of(vault))
    assert [(lead.kind, lead.name) for lead in plan.leads] == [("person", "Bram Oakes"), ("place", "Pier 4")]
    assert (plan.anomalies[0].type, plan.leads[0].leads_to) == ("toad", [plan.leads[1].id])
    assert SECRET not in seen_by_players(plan)


def test_a_dead_links_target_is_kept_out_of_the_prose():
    plan = load(edited("Anything, at any length.", "See [[Lords#Habits|its habits]]."))
    assert (plan.anomalies[0].host, plan.sections[0].notes) == ("See its habits.", "Lords#Habits")


def test_a_tidy_file_needs_no_guess():
    assert "taken" not in remarks_on(COLD_HARBOUR)


@pytest.mark.parametrize("notes", [*SHAPES.values(), OTHER_GAME], ids=range(6))
def test_mangled_notes_load_and_survive_an_export(notes):
    rng, loads = random.Random(4), 0
    for _ in range(25):
        with suppress(Refusal):
            plan = load(mangled(rng, notes))
            plan.held_back, loads = [], loads + 1
            assert load(write_hunt(plan)).model_dump() == plan.model_dump()
    assert loads > 20


SHEETS = [
    "# Zoë Marsh\n\n**CAT**: 2\n\n| Skill | Dice |\n|-|-|\n| Force | 1 |\n| Covert | 2 |\n| Surveillance | 0 |\n"
    "| Authority | 1 |\n| Interfacing | 1 |\n| Connection | 2 |",
    "ZOË MARSH\nForce 1, Covert 2, Surveillance 0, Authority 1, Interfacing 1, Connection 2\nXP = 2\nDoomed\nKit",
]


@pytest.mark.parametrize("sheet", SHEETS, ids=["Markdown", "plain text"])
def test_a_sheet_in_prose_is_told_what_is_accepted(sheet):
    with pytest.raises(Refusal, match=r"Markdown or plain text.*A sheet is a TOML file.*/sheet create"):
        read_any_sheet(sheet.encode(), 1)
    with pytest.raises(Refusal, match="an executioner's sheet"):
        load(sheet)


@pytest.mark.parametrize(
    "line", ["_" * 100 + " Date", "__a__ " * 19 + "signed"], ids=["a blank", "bold words"]
)
def test_a_line_with_many_underscores_is_only_text(line):
    plan = load(f"# Curfew\n\nThe Sin is a CAT 2 Ogre.\n\n{line}\n\nThe form is unsigned.")
    assert line.split()[-1] in plan.notes
    assert not plan.sections


SHEETS_WITH_EQUALS_SIGNS = [
    "ZOË MARSH\nForce = 1\nCovert = 2\nAuthority = 1\nXP = 2",
    "Name = Zoë Marsh\nAgenda: Doomed\nXP = 2",
    "# Zoë Marsh\n\nCAT = 2\n\n## Skills\n\n- Force = 1\n- Covert = 2",
    "[Character]\nName: Zoë Marsh\n[Skills]\nForce: 1\nCovert: 2",
    'Name = "Zoë Marsh"\n\n**Agenda**: Doomed\n\n- A lighter\n- Her brother\'s coat',
]
FLAWED_TOML_SHEETS = [
    "name = Zoë Marsh\nxp = 2",
    'Zoë\'s sheet\nname = "Zoë"\nxp = 2',
    'name = "Zoë"\nxp = two\nnotes = """\nOwes a favour.\nHates boats.\nSleeps badly.\nSings.\n"""',
    'name = "Zoë"\ngear = [\n  "A lighter"\n  "A coat",\n  "A map",\n]',
]


@pytest.mark.parametrize("sheet", SHEETS_WITH_EQUALS_SIGNS)
def test_a_sheet_in_prose_is_told_so_although_some_lines_look_like_toml(sheet):
    with pytest.raises(Refusal, match=r"Markdown or plain text.*A sheet is a TOML file.*/sheet create"):
        read_any_sheet(sheet.encode(), 1)


@pytest.mark.parametrize("sheet", FLAWED_TOML_SHEETS)
def test_a_toml_sheet_with_a_slip_is_told_its_line(sheet):
    with pytest.raises(Refusal, match="is not valid TOML"):
        read_any_sheet(sheet.encode(), 1)


def test_many_tiny_lists_are_parsed_once_and_their_plain_items_not_at_all(monkeypatch):
    parsed = []
    for method in ("parse", "parseInline"):
        real = getattr(MarkdownIt, method)
        monkeypatch.setattr(MarkdownIt, method, lambda *args, real=real: parsed.append(1) or real(*args))
    item = "a word or two " * 40
    assert load(f"- {item}\n* {item}\n" * 10).notes.count(item.strip()) == 20
    assert len(parsed) == 1
    with pytest.raises(Refusal, match="Shorten it"):
        load(f"- {item}\n* {item}\n" * 100)
    assert len(parsed) == 2


@pytest.mark.parametrize("name", ["The mill (upper floor)", "Saint-Jean - the quay, at night"])
def test_an_export_writes_the_brackets_and_dashes_of_a_name_as_they_are(name):
    plan = load("# Curfew - a hunt\n## Anomaly\n- Type: Ogre\n## Place: The mill")
    plan.leads[0].name = name
    exported = write_hunt(plan)
    assert f"## Place: {name} {{public}}\n" in exported
    assert exported.startswith("# Curfew - a hunt\n")
    assert [(lead.name, lead.notes) for lead in load(exported).leads] == [(name, "")]


@pytest.mark.parametrize(
    "aside", ["(the host)", "||drowned him||", "- secretly his wife", "(pilot) (GM: lies)"]
)
def test_a_name_that_is_marked_public_still_loses_what_gives_something_away(aside):
    [lead] = load(f"## Anomaly\n- Type: Ogre\n## Person: Ann Lee {aside} {{public}}").leads
    assert lead.name == "Ann Lee"
    assert aside.removeprefix("- ") in lead.notes
