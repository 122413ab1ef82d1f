"""The ways in which different people set out the same notes, and the names and quotes that players get from them."""

import pytest

from rules.documents.plan import NO_TYPE
from rules.files.hunt_file import read_hunt, read_hunt_file, write_hunt

TOP = "# Curfew\nLord, CAT 2\n\n"
OWN = "# Two Mills\n## Anomaly: Grist\n- Type: Toad\n"
ANSWERS = ["a daughter", "drunk drivers", "a wife"]
ASKED = ["What did you lose?", "What would you fix?", "Whom did you leave?"]
PAIRS = [f"{question} {answer}" for question, answer in zip(ASKED, ANSWERS, strict=True)]


def load(notes):
    return read_hunt(notes.encode())


def lines(template, entries):
    return "".join(template.format(number=at, entry=each) + "\n" for at, each in enumerate(entries, 1))


def leads_in(notes):
    return [(lead.kind, lead.name) for lead in load(notes).leads]


@pytest.mark.parametrize(
    "notes",
    [
        TOP + "[b]Traumas[/b]\n[list]\n" + lines("[*]{entry}", PAIRS) + "[/list]",
        TOP + "TRAUMAS\n" + lines("{number}) {entry}", PAIRS).upper(),
        "- lord, cat 2\n- traumas\n" + lines("    - {entry}", PAIRS) + "- weather: wet",
        TOP + "## Host\nAbel\n\n" + lines("Trauma {number}: {entry}", PAIRS).replace("? ", "?\nAnswer: "),
        "## Sin\nLord / CAT 2\n## Host\nAbel\n\n" + lines("Trauma {number}: {entry}", PAIRS),
        TOP + "## Traumas\n" + lines("- [x] {entry}", PAIRS),
    ],
)
def test_questions_and_answers_are_found(notes):
    traumas = load(notes).anomalies[0].traumas
    assert [f"{each.question} {each.answer}".lower() for each in traumas] == [each.lower() for each in PAIRS]


def test_an_entry_with_no_question_mark_is_an_answer_of_its_own():
    traumas = load(TOP + "## Traumas\n" + lines("- {entry}", [*PAIRS[:2], "a wife"])).anomalies[0].traumas
    assert [each.answer for each in traumas] == ANSWERS


@pytest.mark.parametrize(
    "notes",
    [
        "Mission name\tCurfew\nSin\tLord\nCategory\t2\nHost\tAbel Moss\nPalace\tthe cells",
        "- title: Curfew\n- lord, cat 2\n- host: Abel Moss\n- palace: the cells",
        "Hunt: Curfew (the mayor did it)\nA category 2 Lord. The host is Abel Moss. Its palace is the cells.",
        "<h1>Curfew</h1>\n\n<b>Type:</b> Lord<br><b>CAT:</b> 2<br><b>Host:</b> Abel Moss<br>Palace: the cells",
        "# Curfew\n> *Category 2 Lord*\n> - **Host** Abel Moss\n> - **Palace** The cells",
        "# Curfew\n## Pecado\n- Tipo: Señor\n- Categoría: 2\n## El huésped\nAbel Moss\n## Palacio\nthe cells",
        "# Curfew\n**Tipo de Pecado:** Lorde\n**Categoria:** 2\n**Hospedeiro:** Abel Moss\n## O Palácio\nthe cells",
    ],
)
def test_the_title_type_cat_host_and_palace_are_found_and_survive_an_export(notes):
    plan = load(notes)
    profile = plan.anomalies[0]
    assert (plan.title, profile.type, profile.cat) == ("Curfew", "lord", 2)
    assert "Abel Moss" in profile.host
    assert "the cells" in plan.palace.lower()
    assert load(write_hunt(plan)).anomalies == plan.anomalies


def test_toml_with_leads_and_no_anomaly_has_one_whose_type_is_to_be_asked():
    plan = load('title = "Quiet"\n[[leads]]\nname = "The jetty"')
    assert ([each.type for each in plan.anomalies], len(plan.leads)) == ([NO_TYPE], 1)


def test_the_host_of_a_party_in_another_game_is_no_host():
    profile = load("# The Ball\nThe host is drunk, and the guests have left.").anomalies[0]
    assert (profile.type, profile.host) == (NO_TYPE, "")


@pytest.mark.parametrize(
    "notes",
    [
        "- npcs\n  - Mrs Kay: hides it\n    - Is the driver\n- places\n  - Toll booth\n- Twist: none",
        "People to talk to:\nMrs Kay - hides it\n\nAREAS OF INTEREST:\na) Toll booth - coins",
        "## Cast\n***Mrs Kay*** - hides it\n## Locations\n- [ ]  Toll booth — coins",
        "## NPCs & Locations\n- Mrs Kay: hides it\n- Toll booth: coins",
        "## Leads\n### Mrs Kay\nHides it.\n### Toll booth\nCoins.",
        "## Personagens\n- Mrs Kay: mente\n## Los lugares\n- Toll booth: monedas",
        "## Background\nOld.\n## 2. Mrs Kay (the killer)\nHides it.\n## Toll booth\nCoins.\n## Ending\nPay.",
    ],
)
def test_people_and_places_are_found(notes):
    assert leads_in(TOP + notes) == [("person", "Mrs Kay"), ("place", "Toll booth")]


def test_a_name_that_runs_into_its_paragraph_is_a_lead():
    assert leads_in(TOP + "## Cast\n***Nan Marsh.*** Knows it all.") == [("person", "Nan Marsh")]


@pytest.mark.parametrize(
    ("section", "kinds"),
    [
        ("## Dana Deitch\nDana sells lamb. She is tired.", ["person"]),
        ("## Combat Profile\nHe hits hard. Combat is short, and so is the next combat.", []),
        ("## Peru Lore\nShe went there once.", []),
        ("## Return to the Farm\nIt is empty.", []),
        ("## Burning the House\nIt is empty.", []),
        ("## Dr Lee's Plan\nTo flee.", []),
    ],
)
def test_a_heading_is_a_lead_only_if_it_is_plainly_a_name(section, kinds):
    assert [kind for kind, _ in leads_in(TOP + section)] == kinds
    assert leads_in(OWN + section) == []


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("Yui aka the Masked Fan", "Yui"),
        ("Yui a.k.a. the Masked Fan", "Yui"),
        ("Ren / cult leader", "Ren"),
        ("Ren who set the fire", "Ren"),
        ("The diary shows Jun did it", "Clue 1"),
        ("Jun poisoned the tea", "Clue 1"),
        ("[[Mrs Ames|His mother]] has his letters", "Clue 1"),
        ("The abandoned Ford", "The abandoned Ford"),
    ],
)
def test_a_guessed_name_says_no_more_than_a_name_and_the_admin_is_shown_it(entry, name):
    read = read_hunt_file(f"{TOP}## Clues\n- {entry}".encode())
    [lead] = read.plan.leads
    assert lead.name == name
    assert entry.split()[-1] in lead.name + lead.notes
    assert any(f"1 thing, from “Clues”: {name}" in each.items for each in read.remarks)


@pytest.mark.parametrize(
    ("quote", "is_public"),
    [
        ("Remember, he forged the verdict.", False),
        ("He forged the verdict, so play him nervous.", False),
        ("Damp brick. They can roll Investigation to find a wig.", False),
        ("Damp brick. An Investigation check finds a wig.", False),
        ("If the exorcists press her, she admits the bribe.", False),
        ("The tapes are old, and nobody can play them.", True),
        ("You remember that he was kind.", True),
    ],
)
def test_a_quote_that_tells_the_admin_how_to_run_it_is_held_back(quote, is_public):
    plan = load(f"{OWN}## Person: Clerk\n> {quote}")
    assert (plan.leads[0].description == quote, len(plan.held_back)) == (is_public, int(not is_public))


def test_a_title_that_names_the_host_does_not_become_the_anomalys_name():
    plan = load("# Walter Grubb ate the bank\nToad, CAT 2\nHost: Walter Grubb")
    assert (plan.title, plan.anomalies[0].name) == ("", "")
    assert "Walter Grubb ate the bank" in plan.notes


@pytest.mark.parametrize(
    "names", [("Mill (upper)", "Mill (lower)"), ("Mill - top", "Mill - foot"), ("Mill", "Mill (old)")]
)
def test_names_that_differ_only_in_an_aside_stay_whole_with_their_links(names):
    one, other = names
    plan = load(
        f"{OWN}## Place: {one}\n[[{other}]], [[Rat (big)]]\n## Place: {other}\n[[{one}]], [[Rat (small)]]\n"
        "## Trace: Rat (small)\n## Opponent: Rat (big)\n### Reaction: Bite (weak)\n### Reaction: Bite (strong)"
    )
    for each in (plan, load(write_hunt(plan))):
        links = {
            lead.name: [part.name for parts in each.links_of(lead).values() for part in parts]
            for lead in each.leads
        }
        assert links == {one: [other, "Rat (big)"], other: [one, "Rat (small)"]}
        assert [reaction.name for reaction in each.opponents[0].reactions] == ["Bite (weak)", "Bite (strong)"]


def test_two_anomalies_keep_the_asides_that_tell_them_apart():
    plan = load("## Anomaly: Twin (left)\n- Type: Toad\n## Anomaly: Twin (right)\n- Type: Ogre")
    assert [each.name for each in plan.anomalies] == ["Twin (left)", "Twin (right)"]


def test_of_two_namesakes_the_one_with_a_secret_loses_its_aside():
    twin, killer = load(
        f"{OWN}## Person: Ann (her twin)\n[[Ann (the murderer)]]\n## Person: Ann (the murderer)"
    ).leads
    assert (twin.name, twin.leads_to) == ("Ann (her twin)", [killer.id])
    assert (killer.name, killer.notes) == ("Ann", "(the murderer)")
