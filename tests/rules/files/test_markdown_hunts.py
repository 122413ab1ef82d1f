"""A hunt in Markdown, as people write it and editors save it."""

import re
import unicodedata

import pytest

from rules.documents.base import id_from_name
from rules.documents.plan import Plan
from rules.files.hunt_file import read_hunt_file, write_hunt
from rules.refusal import Refusal
from tests.support.cold_harbour import COLD_HARBOUR, edited, zip_of

PLAN = Plan(
    title="Cold Harbour",
    incident="Three trawlers came home on Sunday, nets full, crews gone.",
    incident_notes="The crews are alive, and that is worse.",
    palace="The lighthouse, upside down.",
    anomalies=[
        {
            "name": "The Harbourmaster",
            "type": "lord",
            "cat": 2,
            "form": "fused",
            "host": "Anything, at any length.",
            "traumas": [{"question": "What did the host lose?", "answer": "Her son's boat."}, {}, {}],
            "domains": ["Stricture of Control"],
        }
    ],
    leads=[
        {
            "name": "The quay",
            "kind": "place",
            "opening": True,
            "portrait": "quay",
            "description": "Wet rope and diesel.",
            "notes": "The log in the hut mentions The widow.",
            "leads_to": [id_from_name("The widow")],
        },
        {"name": "The widow", "kind": "person", "gives": ["host", "answer1"]},
    ],
    opponents=[{"name": "Deckhands", "length": 4, "stress": [3, 2, 1]}],
    clocks=[{"name": "High tide", "length": 4, "ticks": "scene"}],
    tables=[{"name": "What the nets hold", "rows": [{"text": "Shoes"}, {"text": "A bell, still ringing"}]}],
)
QUOTE = "> Wet rope and diesel."


def load(text):
    """The plan, in which a picture's id is its bytes, and the remarks."""
    file = read_hunt_file(text.encode(), {"quay.jpg": b"quay"})
    file.plan.swap_pictures({key: picture.data.decode() for key, picture in file.pictures.items()})
    return file.plan, [f"{each.kind}: {', '.join(each.items)}" for each in file.remarks]


def refusal_of(text):
    with pytest.raises(Refusal) as refusal:
        load(text)
    return str(refusal.value)


def replacing(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


SAVED = {
    "as written": str,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": replacing("\n", "\r\n"),
    "CR": replacing("\n", "\r"),
    "no empty lines above headings": replacing("\n\n#", "\n#"),
    "every line a paragraph": replacing("\n+", "\n\n"),
    "trailing spaces": replacing("$", "  "),
    "bold headings": replacing(r"^(#+) (.*)", r"\1 **\2**"),
    "a heading's kind in bold": replacing(r"^(#+) (\w+:)", r"\1 **\2**"),
    "a bold line for a lead's heading": replacing(r"^## (Person.*)", r"**\1**"),
    "bold keys": replacing(r"^- (\w+):", r"- **\1:**"),
    "bold keys, plain colons": replacing(r"^- (\w+):", r"- **\1**:"),
    "star bullets": replacing("^- ", "* "),
    "no bullets": replacing("^- ", ""),
    "typed into Google Docs": replacing(r"^[->]|\[(?=\[)|(?<=\[)\[|\](?=\])|(?<=\])\]", r"\\\g<0>"),
    "Google Docs' anchors": replacing("^## .*", r"\g<0> {#anchor}"),
    "Google Docs' tab": lambda text: "# Tab 1\n\n" + text,
    "a link to the heading": replacing(r"\[\[(.*)]]", r"[\1](#person:-the-widow)"),
    "Obsidian's link to the heading": replacing(r"\[\[(.*)]]", r"[[#Person: \1|\1]]"),
    "Obsidian's picture": replacing(r"!\[]\((.*)\)", r"![[\1|300]]"),
    "Obsidian's callouts": replacing("^> ", "> [!quote]\n> "),
    "a title in front matter": replacing("^# (.*)", r"---\ntitle: \1\n---"),
    "capitals": replacing(r"^(?:##+|-) \w+", lambda start: start[0].upper()),
    "emoji in headings": replacing("^## ", "## 🌊 "),
    "a dash for a heading's colon": replacing(r"^(#+ \w+):", r"\1 –"),
    "flat headings": replacing("^###", "##"),
    "dividers": replacing("^## ", "---\n\n## "),
    "no-break spaces": replacing("^([#>-]+) ", "\\1\u00a0"),
    "the book's words": lambda text: text.replace("Anomaly:", "Sin:").replace("Tag:", "Talisman:"),
    "the form as the book numbers it": replacing("Fused", "Form II/Fused"),
    "in a code fence": lambda text: f"```markdown\n{text}```\n",
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_it_loads_the_same_however_it_was_saved(save):
    assert save is str or save(COLD_HARBOUR) != COLD_HARBOUR
    assert load(save(COLD_HARBOUR)) == (PLAN, [])


def test_a_link_finds_a_name_whose_accents_are_decomposed():
    text = edited("Person: The widow", unicodedata.normalize("NFD", "Person: Zoë"))
    plan, _ = load(edited("[[The widow]]", "[[zoë]]", text))
    assert plan.leads[0].leads_to == [plan.leads[1].id]


@pytest.mark.parametrize(
    "secret",
    [
        "\nShe did it.",
        " %%She did it.%%",
        " <!-- She did it. -->",
        "\n\n%%\n\n> She did it.\n\n%%",
        "\n\n> [!secret]\n> She did it.",
        "\n> [!note]- GM only\n> She did it.",
        "\n\n### Later\n> She did it.",
        "\n\n- A list\n  > She did it.",
        "\n\n```\n> She did it.\n```",
        "\n> ![She did it.](quay.jpg)",
    ],
)
def test_what_only_stands_near_a_quote_is_the_admins(secret):
    quay = load(edited(QUOTE, QUOTE + secret))[0].leads[0]
    assert quay.description == "Wet rope and diesel."
    assert "She did it." in quay.notes + "".join(each.name for each in quay.handouts)


def test_an_unknown_section_is_kept_under_its_heading_and_a_near_miss_is_pointed_out():
    plan, remarks = load(COLD_HARBOUR + "\n## Weather\n> Sleet.\n\n## Persn: The pilot\nDrunk.\n")
    assert [(each.heading, each.notes) for each in plan.sections] == [
        ("Weather", "Sleet."),
        ("Persn: The pilot", "Drunk."),
    ]
    assert remarks == ["nearly a heading: Persn: The pilot (Person:?)"]


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        ("[[The widow]]", "[[The window]]", "dead link: The window (The widow?) in Place: The quay"),
        ("- Opening:", "- Openng:", "nearly a key: Openng (opening?)"),
        ("- Length: 4", "- Length: as long as the tide takes", "no setting: Length: as long"),
        (QUOTE, QUOTE + "\nAnd tar.", "unmarked line: And tar."),
        ("1. Shoes\n2.", "- 2-6: Shoes\n- 7-12:", "renumbered: Table"),
    ],
)
def test_what_may_not_be_as_its_writer_meant_is_pointed_out(old, new, remark):
    [only] = load(edited(old, new))[1]
    assert remark in only


@pytest.mark.parametrize(
    "rows",
    [
        "- 1: Shoes\n- 2-3: A bell\n- 4+: Fish",
        "1: Shoes\n2/3: A bell\n4–6: Fish",
        "| d6 | Catch |\n|-|-|\n| 1 | Shoes |\n| 2-3 | A bell |\n| 4-6 | Fish |",
    ],
)
def test_a_row_may_take_several_faces(rows):
    [table] = load(edited("1. Shoes\n2. A bell, still ringing", rows))[0].tables
    assert [(row.text, row.weight) for row in table.rows] == [("Shoes", 1), ("A bell", 2), ("Fish", 3)]


@pytest.mark.parametrize(
    ("rows", "weights"),
    [
        ("| d100 | Catch |\n|-|-|\n| 01-50 | Shoes |\n| 51-00 | Fish |", [50, 50]),
        ("- 01–99: Shoes\n- 00: Fish", [99, 1]),
        ("- 1 to 95: Shoes\n- 96+: Fish", [95, 5]),
        ("- 1—7: Shoes\n- 8-0: Fish", [7, 3]),
    ],
)
def test_a_dies_highest_face_may_be_written_as_zeros(rows, weights):
    plan, remarks = load(edited("1. Shoes\n2. A bell, still ringing", rows))
    assert ([row.weight for row in plan.tables[0].rows], remarks) == (weights, [])


@pytest.mark.parametrize(
    "lines",
    [
        *("Type: Ogre, CAT: 3", "- **Type:** Ogre | **CAT:** 3", "Type: Ogre; Category 3.", "Type: Ogre (CAT 3)"),
        *("CAT 3, Type: Ogre", "Type: Ogre CAT: 3", "Type: Ogre · CAT 3", "- Type Ogre\n- CAT 3"),
        *("- Type: Ogre\n- **CAT** 3", "- Type: Ogre\n- CAT = 3", "- Type: Ogre\n  - CAT: 3"),
        "- Type: Ogre\n\t- CAT: 3",
        *("- Type: Ogre\n      - CAT: 3", "    - Type: Ogre\n    - CAT: 3", "Type: Ogre\n    - CAT: 3"),
    ],
)  # fmt: skip
def test_settings_are_read_however_they_are_laid_out(lines):
    plan, remarks = load(edited("- Type: Lord\n- CAT: 2\n- Form: Fused", lines))
    [anomaly] = plan.anomalies
    assert (anomaly.type, anomaly.cat, anomaly.notes, remarks) == ("ogre", 3, "", [])


@pytest.mark.parametrize("line", ["> CAT: 3", "| CAT | 3 |\n|-|-|", "### Stats\n- CAT: 3"])
def test_a_cat_that_is_set_apart_is_read_and_pointed_out(line):
    plan, remarks = load(edited("- CAT: 2\n- Form: Fused", f"\n{line}"))
    assert (plan.anomalies[0].cat, remarks) == (3, ["taken: CAT 3, from “Anomaly: The Harbourmaster”"])


@pytest.mark.parametrize("line", ["", "It is about CAT 3."])
def test_a_cat_that_was_not_read_is_pointed_out(line):
    assert load(edited("- CAT: 2\n- Form: Fused", f"\n{line}"))[1] == ["default: CAT 1"]


@pytest.mark.parametrize("words", ["<I know who did it>", "<b is for bell>", "<img of a dog>", "<Ann>"])
def test_words_in_angle_brackets_are_kept(words):
    plan, _ = load(edited("Anything, at any length.", f"He signs {words}"))
    assert plan.anomalies[0].host == f"He signs {words}"


@pytest.mark.parametrize("first", ["{{frontCover}}", "[1. Incident](#incident)", "[1] A note", "{Draft}"])
def test_a_first_line_in_brackets_is_not_json(first):
    assert load(f"{first}\n\n{COLD_HARBOUR}")[0].leads == PLAN.leads


def test_a_lead_has_what_it_links_to_and_what_stands_under_it():
    text = edited(
        "mentions [[The widow]].", "names the [[Deckhands]].\n\n### Task: The hut's door\nLength: 3"
    )
    plan, _ = load(text)
    linked = {
        key: [each.name for each in parts] for key, parts in plan.links_of(plan.leads[0]).items() if parts
    }
    assert linked == {"opponents": ["Deckhands"], "tasks": ["The hut's door"]}


def test_pressure_levels_come_as_a_list_or_as_headings():
    plan, _ = load(
        COLD_HARBOUR + "\n## Pressure\n1. Gulls leave\n2. Fog\n\n## Pressure 5\n> The sea stands up."
    )
    assert [(each.level, each.description, each.notes) for each in plan.pressure_levels] == [
        (1, "", "Gulls leave"),
        (2, "", "Fog"),
        (5, "The sea stands up.", ""),
    ]


def test_a_traits_numbers_are_a_block_of_toml():
    block = 'Domain: Undertow\nIt pulls.\n```toml\nuses = 2\neffects = [{ stress = "1d3" }]\n```'
    [domain] = load(edited("Domain: Stricture of Control", block))[0].anomalies[0].domains
    assert (domain.notes, domain.uses, domain.effects[0].stress) == ("It pulls.", 2, "1d3")


def test_a_section_longer_than_a_form_holds_is_kept_whole():
    long = "\n\n".join(f"Paragraph {number} of the host's story." for number in range(2000))
    assert load(edited("Anything, at any length.", long))[0].anomalies[0].host == long


def test_every_mistake_comes_at_once_under_its_heading():
    text = COLD_HARBOUR
    for old, new in {
        "Lord": "Lrod",
        "CAT: 2": "CAT: 12",
        "3/2/1": "3/2",
        "Ticks: scene": "Ticks: sceen",
        "of Control\n": 'of Control\n```toml\neffects = [{ dice = 1, when = "alway", lsts = "scene" }]\n```',
    }.items():
        text = edited(old, new, text)
    assert sorted(refusal_of(text).split("\n")[1:]) == [
        "• “Anomaly: The Harbourmaster”, cat: This takes a whole number from 0 to 7, not “12”.",
        "• “Anomaly: The Harbourmaster”, type: There is no type “Lrod”. Did you mean “lord”? "
        "If it is a type of your own, add `- Homebrew: yes` below it.",
        "• “Clock: High tide”, ticks: “sceen” is not one of the choices. Did you mean “scene”?",
        '• “Domain: Stricture of Control”, effects[1]: "always" never ends. Leave out `lasts`, or `when`.',
        "• “Domain: Stricture of Control”, effects[1]: There is no key “lsts”. Did you mean “lasts”?",
        "• “Opponent: Deckhands”, stress: This takes exactly 3 entries, not 2.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("Person: The widow", "Person: the Quay", "count as the same name"),
        ("1. Shoes\n2. A bell, still ringing", "Later.", "A table needs rows"),
        ("### Domain:", "### Trauma\nb\n### Trauma\nc\n### Trauma\nd\n### Domain:", "this is a fourth"),
    ],
)
def test_a_document_that_makes_no_hunt_is_refused_with_advice(old, new, advice):
    assert advice in refusal_of(edited(old, new))


@pytest.mark.parametrize(
    "heading",
    [
        "\x1b[1;32m## Person: Ann\x1b[0m",
        "## \x1b[1mPerson:\x1b[m Ann",
        "\u200b## Person: Ann",
        "\ufeff## Person: Ann",
        "## [Person: Ann]{.underline}",
    ],
)
def test_marks_that_nobody_sees_do_not_hide_a_heading(heading):
    hunt = f"## Anomaly: It\n- Type: Ogre\n## Place: Barn\n> Hay.\n\n{heading}\n> She did it.\n"
    leads = read_hunt_file(hunt.encode()).plan.leads
    assert [(lead.name, lead.description) for lead in leads] == [("Barn", "Hay."), ("Ann", "She did it.")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_word_file_is_read_as_pandoc_converts_it(newline):
    hunt = """Iron Lung
=========

Anomaly: Nurse
--------------

-   **Type**: Hound

Place: Ward 9
-------------

> Beds.![](media/image1.png){width="6.5in"
height="3.25in"}

Ask [[Matron]{.underline}](#person-matron).

Person: Matron
--------------
"""
    plan = read_hunt_file(hunt.replace("\n", newline).encode()).plan
    ward, matron = plan.leads
    assert (plan.title, plan.anomalies[0].type) == ("Iron Lung", "hound")
    assert (ward.description, ward.notes, ward.leads_to) == ("Beds.", "Ask Matron.", [matron.id])


@pytest.mark.parametrize(
    "notes", ["\u200b## Person: Ann", '(a){width="1in" height="2in"}', "[a]{.mark}", "==a== ^abc123"]
)
def test_notes_that_look_like_an_editors_marks_survive_an_export(notes):
    plan = Plan(anomalies=[{"type": "ogre"}], notes="First.\n" + notes)
    assert read_hunt_file(write_hunt(plan).encode()).plan.notes == plan.notes.replace("\u200b", "")


def test_players_do_not_read_obsidians_highlight_marks_or_block_ids():
    hunt = b"## Anomaly: It\n- Type: Ogre\n## Place: Well\n> It is ==very deep==, 2 ^3 == 8 feet. ^a1b2c3\n"
    assert read_hunt_file(hunt).plan.leads[0].description == "It is very deep, 2 ^3 == 8 feet."


def read_as_sent(text):
    return read_hunt_file(text.encode(), {"quay.jpg": b"quay"})


@pytest.mark.parametrize(
    "text",
    [
        edited("- CAT: 2", "- CAT III"),
        edited("- CAT: 2", "- Category: III"),
        "---\ntype: hunt\ncat: 3\n---\n" + edited("- CAT: 2\n", ""),
        "---\ncat: 5\n---\n" + edited("- CAT: 2", "- CAT: 3"),
    ],
    ids=["bare numeral", "numeral", "property", "its own line comes first"],
)
def test_a_cat_in_numerals_or_among_the_properties(text):
    assert read_as_sent(text).plan.anomalies[0].cat == 3


def test_a_vault_with_properties_and_templates():
    vault = {
        "Hunt.md": COLD_HARBOUR,
        "Person - Tom.md": "---\ntype: npc\nopening: true\n---\n> A fisherman.",
        "Templates/Person - New.md": "> {{title}}",
    }
    loaded = read_hunt_file(zip_of(vault))
    assert [(lead.name, lead.opening) for lead in loaded.plan.leads[2:]] == [("Tom", True)]
    assert ("template", ["Person - New.md"]) in [(each.kind, each.items) for each in loaded.remarks]


def test_a_clock_takes_the_length_in_its_name():
    assert read_as_sent(edited("High tide\n- Length: 4", "High tide (6)")).plan.clocks[0].length == 6


def test_a_question_of_the_type_takes_its_own_place():
    text = edited("What did the host lose?", "Whom does the host regret leaving?")
    assert [each.answer for each in read_as_sent(text).plan.anomalies[0].traumas] == [
        "",
        "",
        "Her son's boat.",
    ]


def test_a_misspelt_domain_is_the_catalogues_unless_it_is_homebrew():
    misspelt = edited("Stricture of Control", "Stricture of Contrl")
    assert load(misspelt) == (PLAN, ["respelt: Stricture of Contrl as Stricture of Control"])
    plan, remarks = load(edited("Contrl\n", "Contrl\n```toml\nhomebrew = true\n```\n", misspelt))
    assert (plan.anomalies[0].domains[0].name, remarks) == ("Stricture of Contrl", [])
