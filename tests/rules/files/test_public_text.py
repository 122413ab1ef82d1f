"""A quote reaches the players only when it is plainly read-aloud text."""

import random
import re

import pytest

from rules.documents.plan import Plan
from rules.files.hunt_file import examples, read_hunt, read_hunt_file, template, write_hunt
from rules.upgrades.format_2 import upgrade_document
from tests.support.cold_harbour import COLD_HARBOUR, edited
from tests.support.secret_shapes import MARKED, SECRET, SEEN, SHAPES, hidden_in

QUOTE = "> Wet rope and diesel."
READ_ALOUD = [
    'The foreman looks up. "You\'re late," he says.',
    '"Get out," she whispers. "Now."',
    'Mara: "Get out of my house."',
    "**Mara:** “Who sent you?”\n> **Old Tom:** “Nobody did.”",
    '"Listen: nobody leaves," he says.',
    'Old man (grinning): "Evening."',
    'When you enter, a voice says: "Welcome."',
    "Wet rope, diesel, and something else: blood.",
    "Dear Ann,\n>\n> I am sorry.\n>\n> Yours, Tom",
    "She says: get out.",
    'A voice on the radio whispers: "Come home."',
    "The sign reads: NO ENTRY.",
    "Three things lie on the table: a rope, a bell and a knife.",
    "You see: nothing at all.",
    "It is 3:15 in the morning, and the admin building is dark.",
    "*The fog rolls in, and the bells stop.*",
    "**Mara** waves from the *very* end of the pier.",
    "A hidden door stands ajar. A note is pinned to it (in red ink).",
    "The host of the party has a secret smile.",
    "Secret doors line the hall.",
    "— Who goes there?\n> — A friend.",
    "On the desk are:\n> - a key\n> - a ledger",
    "Nobody answers. [[The widow]] watches from a window.",
    "He signs <I know who did it>",
    "A CAT 2 anomaly was detected on Sunday; 50% of the crew is gone!",
    "Room #4 is locked... Or is it?",
    "If you listen, you can hear the sea.",
    "Wet rope.\n>\n> Diesel.\n\n> Gulls.",
    "[!quote]\n> Wet rope.",
    "雨が降っている。",
    '"Don\'t mention it," she says.',
    "The door shuts. NO ENTRY, says the sign.",
    "The lid lifts. Nothing. Really.",
    "You wait — hidden, cold — until dawn.",
]
NOTES_ABOVE = [
    "The crews are alive, and that is worse.",
    "- a rope\n- a bell",
    "**Read aloud:**",
    "When they arrive, read the following:",
    "![](quay.jpg)\n*The quay at dawn*",
    "<details><summary>Mine</summary>\n\nShe did it.\n\n</details>",
    "> [!secret]\n> She did it.\n\nThe hut is locked.",
    "%% check the dates before Friday's game, if there is time. %%",
    "| Who | Where |\n|-|-|\n| Ann || \n",
    "**Mood:** tired, not hostile.",
]


def load(text, **pictures):
    return read_hunt_file(text.encode(), {"quay.jpg": b"quay"} | pictures)


def public_text(plan):
    names = [plan.title, *(lead.name for lead in plan.leads if lead.opening)]
    questions = [trauma.question for profile in plan.anomalies for trauma in profile.traumas]
    return "\n".join([*names, *questions, *(passage.public for passage in plan.passages())])


@pytest.mark.parametrize("shape", SHAPES)
def test_a_secret_stays_in_the_admins_notes(shape):
    plan = load(edited(QUOTE, f"{QUOTE}\n\nThe hut is locked.\n\n{shape.replace('@', SECRET)}")).plan
    assert plan.leads[0].description.startswith("Wet rope and diesel.")
    assert SECRET not in public_text(plan)
    assert SECRET in plan.model_dump_json(exclude={"held_back"})
    assert plan.leads[-1].name == "The widow"


@pytest.mark.parametrize("text", READ_ALOUD)
def test_read_aloud_text_is_public_with_nothing_listed(text):
    plan, _, remarks = load(edited(QUOTE, f"> {text}"))
    words = re.findall(r"\w+", text.replace("[!quote]", ""))
    assert (re.findall(r"\w+", plan.leads[0].description), plan.held_back, remarks) == (words, [], [])


@pytest.mark.parametrize("notes", NOTES_ABOVE)
def test_ordinary_notes_may_stand_above_a_quote(notes):
    plan = load(edited(QUOTE, f"{notes}\n\n{QUOTE}")).plan
    assert (plan.leads[0].description, plan.held_back) == ("Wet rope and diesel.", [])


@pytest.mark.parametrize(
    ("below", "is_public"),
    [
        ("(GM only)", False),
        ("(GM only)\nShe lies.", True),
        ("\nGM only:\n\nShe lies.", True),
        ("GM: no.", True),
    ],
)
def test_a_mark_below_a_quote_is_about_the_quote_only_if_nothing_follows(below, is_public):
    plan = load(f"{COLD_HARBOUR}\n## Place: The hut\n> Tar.\n{below}\n\n## Place: The pier").plan
    assert plan.leads[2].description == ("Tar." if is_public else "")


def test_the_examples_and_the_template_hold_nothing_back():
    for plan in (*examples().values(), read_hunt(template("markdown").encode())):
        assert plan.held_back == []
        assert all(lead.description for lead in plan.leads if lead.opening)


def test_a_wrapped_secret_is_neither_public_nor_lost_even_after_an_export():
    rng = random.Random(19)
    for _ in range(150):
        text = hidden_in(COLD_HARBOUR, rng)
        plan = load(text).plan
        again = read_hunt(write_hunt(plan).encode())
        assert SEEN in public_text(plan), text
        assert SECRET not in public_text(plan), text
        assert SECRET in plan.model_dump_json(exclude={"held_back"}), text
        assert (public_text(again), again.held_back) == (public_text(plan), []), text


def test_held_back_quotes_return_to_their_places_in_any_order():
    quotes = "> One.\n\n> Smell: two.\n\n> Three.\n\nThe hut is locked.\n\n> Four."
    for order in ((0, 1), (1, 0)):
        plan = load(edited(QUOTE, quotes)).plan
        held = plan.held_quotes()
        assert [(quote.words, quote.doubt) for quote, _ in held] == [
            ("Smell: two.", "label"),
            ("Three.", "continues"),
        ]
        for index in order:
            plan.make_public(*held[index])
        assert plan.leads[0].description == "One.\n\nSmell: two.\n\nThree.\n\nFour."
        assert plan.leads[0].notes == "The hut is locked.\n\nThe log in the hut mentions The widow."


@pytest.mark.parametrize(
    "heading",
    [
        *("Incident", "Palace", "Host", "Trauma: Why?", "Pressure 2", "Person:  Zoë", "Move: Flood", "Domain: Fog"),
        *("Opponent: Gulls", "Reaction: Peck", "Trait: Wings", "Clock: Dusk", "Anomaly\n- Type: Idol"),
    ],
)  # fmt: skip
def test_a_quote_is_listed_under_any_part_that_has_public_text(heading):
    plan = load(f"{COLD_HARBOUR}\n## {heading}\n\n> Smell: tar.").plan
    [(quote, passage)] = plan.held_quotes()
    plan.make_public(quote, passage)
    assert "Smell: tar." in passage.public
    assert "Smell" not in passage.notes


@pytest.mark.parametrize("shape", SHAPES)
def test_what_the_admin_has_made_public_stays_public_through_an_export(shape):
    plan = Plan(anomalies=[{"type": "ogre", "notes": shape}], incident=shape, palace_description="Stairs.")
    assert read_hunt(write_hunt(plan).encode()) == plan


@pytest.mark.parametrize(
    "shape",
    [
        "<details>\n\n![](host.png)\n\n</details>",
        "> **GM note:** the host\n> ![](host.png)",
        "**Palace**\n\n![](host.png)",
        "> [!secret]\n![](host.png)",
        "> [!secret]\n\n![](host.png)",
        "||![](host.png)||",
        "GM only: ![](host.png)",
        "![Spoiler](host.png)",
    ],
)
def test_a_picture_in_something_held_back_is_no_portrait(shape):
    plan, _, remarks = load(edited("![](quay.jpg)", shape), **{"host.png": b"host"})
    assert (plan.leads[0].portrait, len(plan.leads[0].handouts)) == ("", 1)
    assert "held picture" in [each.kind for each in remarks]


@pytest.mark.parametrize("above", ["**Palace**", "1. ## Person: Ann", "%%\n\n## Person: Ann"])
def test_an_opening_that_may_be_anothers_reveals_no_lead(above):
    plan = load(edited("- Gives: host, answer 1", f"{above}\n\n- Opening: yes")).plan
    assert [lead.name for lead in plan.leads if lead.opening] == ["The quay"]


@pytest.mark.parametrize(
    "lines",
    [
        *("- Length: 6, Hidden: yes", "- **Length:** 6 | **Hidden:** yes", "Length 6; hidden yes"),
        *("- Length: 6\n  - Hidden: yes", "- Length: 6 (hidden)", "- Length: 6, hidden", "- Length: 6\n- Hidden"),
        *("- Length: 6\n- Secret: yes", "- Length: 6\n- Visible: no", "- Length: 6\n\n> Hidden: yes"),
        *("- Length: 6\n- Hidden: until they find the log", "- Length: 6\n\n### More\n- Hidden: yes"),
    ],
)  # fmt: skip
def test_a_clock_is_hidden_however_that_is_said(lines):
    [clock] = load(edited("- Length: 4", lines)).plan.clocks
    assert (clock.length, clock.hidden) == (6, True)


def test_a_clock_that_only_speaks_of_hiding_is_public():
    assert not load(edited("- Length: 4", "The tide covers the hidden door.")).plan.clocks[0].hidden
    plan = Plan(anomalies=[{"type": "ogre"}], clocks=[{"name": "Tide (hidden)", "notes": "Secret: yes"}])
    assert read_hunt(write_hunt(plan).encode()) == plan


@pytest.mark.parametrize("marked", MARKED)
def test_an_older_bots_plan_has_its_marked_text_held_back(marked):
    secret = marked.replace("@", SECRET)
    body = {
        "anomalies": [{"type": "ogre"}],
        "incident": f"Smell: tar.\n\n{secret}",
        "incident_notes": "Mine.",
    }
    upgrade_document(body, "plan", {})
    upgrade_document(body, "plan", {})
    plan = Plan.model_validate(body)
    assert (plan.incident, plan.incident_notes) == ("Smell: tar.", f"{secret}\n\nMine.")
    assert [quote.words for quote, _ in plan.held_quotes()] == [secret]


ASIDES = ["||@||", "~~@~~", "#@", "(really @)", "(the host, @)", "[GM: @]", "\\(secretly @\\)"]


@pytest.mark.parametrize("aside", [*ASIDES, "(the @ crew)", "[@]", "— really @", "(old) (@)"])
@pytest.mark.parametrize(
    "heading", ["# Cold Harbour", "## Place: The quay", "## Person: The widow", "## Opponent: Deckhands"]
)
def test_an_aside_in_a_heading_leaves_the_name_for_the_notes(heading, aside):
    clean, loaded = load(COLD_HARBOUR).plan, load(edited(heading, f"{heading} {aside.replace('@', SECRET)}"))
    plan = loaded.plan
    assert [each.name for each in plan.passages()] == [each.name for each in clean.passages()]
    assert (plan.title, plan.leads[0].leads_to) == (clean.title, clean.leads[0].leads_to)
    assert SECRET in plan.model_dump_json()
    assert "private aside" in [remark.kind for remark in loaded.remarks]


DASHES = [" - ", " — ", "—", ": ", " -> ", " \\-\\> ", " → ", " = ", " / ", " aka ", " a.k.a. ", " 🔒 "]
IN_A_NAME = [", ", ": ", " / "]


@pytest.mark.parametrize(
    "aside",
    [
        *(f"{dash}@'s crew" for dash in DASHES if dash not in IN_A_NAME),
        *(f"{sign}secretly @'s" for sign in IN_A_NAME),
    ],
)
def test_what_follows_a_name_is_the_admins(aside):
    [deckhands] = load(edited("Deckhands", "Deckhands" + aside.replace("@", SECRET))).plan.opponents
    assert deckhands.name == "Deckhands"
    assert SECRET in deckhands.notes


@pytest.mark.parametrize(
    "name", ["Smith-Jones", "Lee, Ann", "Rooms 1-4", "Crew 3: night shift", "Cooks / Stewards"]
)
def test_a_hyphen_a_comma_a_colon_or_a_slash_is_part_of_a_name(name):
    assert load(edited("Deckhands", name)).plan.opponents[0].name == name


def test_a_link_may_name_a_lead_with_its_aside():
    plan = load(COLD_HARBOUR.replace("The widow", "The widow (Ann)")).plan
    assert plan.leads[0].leads_to == [plan.leads[1].id]


def test_an_answer_after_a_traumas_question_is_not_in_the_briefing():
    plan = load(edited("host lose?\nHer son's boat.", "host lose? Her son's boat.")).plan
    trauma = plan.anomalies[0].traumas[0]
    assert (trauma.question, trauma.answer) == ("What did the host lose?", "Her son's boat.")


@pytest.mark.parametrize("dash", DASHES)
def test_a_question_with_no_question_mark_ends_at_a_dash(dash):
    [trauma, *_] = load(edited("host lose?", f"host lose{dash}{SECRET}")).plan.anomalies[0].traumas
    assert trauma.question == "What did the host lose"
    assert SECRET in trauma.answer


@pytest.mark.parametrize("start", ["In the end, what", "Loss: what", "Who — or what —"])
def test_a_question_is_whole_up_to_its_question_mark(start):
    plan = load(edited("What did the host", f"{start} did the host")).plan
    assert plan.anomalies[0].traumas[0].question == f"{start} did the host lose?"


@pytest.mark.parametrize("heads", ["| Secret | Name |", "| Role | Name |", "| The truth | Who |"])
def test_a_table_of_people_is_not_named_by_its_secrets(heads):
    [lead] = load(f"Type: Toad\n\n## NPCs\n{heads}\n|-|-|\n| {SECRET} | Nan Bell |").plan.leads
    assert lead.name == "Nan Bell"
    assert SECRET in lead.notes


@pytest.mark.parametrize(
    "row", ["Shoes. They are wet.", "Shoes — false teeth inside", "A key — hidden", "Boots (true to size)"]
)
def test_a_row_with_no_aside_is_posted_whole(row):
    assert load(edited("1. Shoes", f"1. {row}")).plan.tables[0].rows[0].text == row


@pytest.mark.parametrize(
    "rows",
    [
        *(
            f"1. Shoes {aside}\n2. A bell (cracked)"
            for aside in ("(false, @)", "— TRUE: @", "- GM: @", "— **Secret:** @. She (Ann) knows.")
        ),
        *(f"1. Shoes {aside}\n2. A bell (cracked)" for aside in ASIDES),
        *(f"1. Shoes\n   - {below}\n2. A bell (cracked)" for below in ("||@||", "They are @'s.")),
        "- Shoes\n  > They are @'s.\n- A bell (cracked)",
        "| d2 | Catch | GM note |\n|-|-|-|\n| 1 | Shoes | @ |\n| 2 | A bell (cracked) | |",
    ],
)
def test_a_row_is_posted_without_what_is_for_the_admin(rows):
    [table] = load(edited("1. Shoes\n2. A bell, still ringing", rows.replace("@", SECRET))).plan.tables
    assert [row.text for row in table.rows] == ["Shoes", "A bell (cracked)"]
    assert SECRET in table.notes


@pytest.mark.parametrize(
    "words",
    [
        "Ann (the host)",
        "Ann ~~Lee~~",
        "Ann #two",
        "Ann [GM]",
        "Who? Ann",
        "Ann ||x||",
        "Ann (Lee)",
        "Ann - Lee",
        *(f"Ann{dash}the host" for dash in (": ", " -> ", " = ", " / ", " aka ", " 🔒 ", ". GM: ")),
    ],
)
def test_a_name_that_only_looks_like_an_aside_survives_an_export(words):
    plan = Plan(
        anomalies=[{"type": "ogre", "traumas": [{"question": words}, {}, {}]}],
        leads=[{"name": words}],
        tables=[{"name": "Nets", "rows": [{"text": words}]}],
    )
    assert read_hunt(write_hunt(plan).encode()) == plan


@pytest.mark.parametrize("note", ["(Note to self - @)", "// @"])
def test_a_note_to_self_in_a_quote_holds_it_back(note):
    assert SECRET not in public_text(load(edited(QUOTE, f"{QUOTE} {note.replace('@', SECRET)}")).plan)


@pytest.mark.parametrize(
    "words",
    ["The players don't know about this.", "Do not show the players.", "Keep it secret from the PCs."],
)
def test_a_clock_that_the_players_are_not_to_know_of_is_hidden(words):
    assert load(edited("- Ticks: scene", f"- Ticks: scene\n\n{words}")).plan.clocks[0].hidden


def test_an_aside_that_tells_two_leads_apart_stays_and_is_pointed_out():
    loaded = load(COLD_HARBOUR + "\n## Place: The quay (hidden)\n")
    assert [lead.name for lead in loaded.plan.leads] == ["The quay", "The widow", "The quay (hidden)"]
    assert [(each.kind, each.items) for each in loaded.remarks] == [
        ("aside in a name", ["The quay (hidden)"])
    ]


WITH_SECRETS = """## Incident
> A boat is missing.

## Anomaly
- Type: Ogre

### Host
> It is Edda Voss.

Edda Voss, 61, the harbour master.

### Trauma 1
She cut the rope herself. Nobody saw.

## Palace
The Salt Chapel

## Place: The quay
{settings}
> Wet rope.
>
> {quote}
"""
GIVEAWAYS = {
    "The nets are Edda Voss's.": "host",
    "Voss is the host.": "host",
    "A path leads to the Salt Chapel.": "palace",
    "They say she cut the rope herself!": "answer 1",
}


def with_secrets(quote, settings=""):
    return WITH_SECRETS.format(quote=quote, settings=settings)


@pytest.mark.parametrize("quote", GIVEAWAYS)
def test_a_quote_that_spells_out_a_secret_is_held_back_until_the_admin_makes_it_public(quote):
    plan = load(with_secrets(quote)).plan
    [(held, passage)] = plan.held_quotes()
    assert (plan.leads[0].description, held.doubt) == ("Wet rope.", "gives away")
    assert plan.anomalies[0].host_description == "It is Edda Voss."
    plan.make_public(held, passage)
    assert plan.leads[0].description == f"Wet rope.\n\n{quote}"
    assert read_hunt(write_hunt(plan).encode()) == plan


@pytest.mark.parametrize(
    "text",
    [
        *(with_secrets(quote, f"- Gives: {fact}\n") for quote, fact in GIVEAWAYS.items()),
        with_secrets("Edda Voss waves.") + "\n## Person: Edda Voss\n",
        with_secrets("Edda Voss waves.").replace("A boat", "The boat of Edda Voss"),
        with_secrets("Edda Voss waves.").replace("> Wet", "> [!public]\n> Wet"),
        with_secrets("A salt chapel stands here, and someone cut the rope."),
    ],
)
def test_a_quote_stays_public_if_it_tells_no_secret_or_is_meant_to(text):
    assert load(text).plan.held_back == []
