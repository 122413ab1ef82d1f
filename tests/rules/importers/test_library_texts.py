"""Foundry's items, Markdown and pasted text, read as a library. Every text here is invented."""

import json

import pytest

from rules import limits
from rules.catalogue import entries
from rules.documents.library import MOST_IN_LIBRARY
from rules.documents.scale import worked_out
from rules.documents.trait import TEXT_LIMIT
from rules.files.archive import zipped
from rules.files.trait_formats import write_library_file
from rules.files.writing import file_keys
from rules.importers.any_library import read_any_library
from rules.refusal import Refusal

TEXT_KEYS = {
    "blasphemyPower": "powerDescription",
    "agendaAbility": "abilityDescription",
    "sinMarkAbility": "abilityDescription",
    "affliction": "afflictionDescription",
    "domain": "domainDescription",
}


def item(name, text="Our words.", type="blasphemyPower", id="", **system):
    return {
        "_id": id,
        "name": name,
        "type": type,
        "system": {TEXT_KEYS.get(type, "description"): text, **system},
    }


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zip_of(**members):
    return zipped({name.replace("_", "."): as_bytes(content) for name, content in members.items()})


def read(content, filename="upload"):
    """Return each trait's keys by its kind and name, and the remarks."""
    library, remarks = read_any_library(as_bytes(content), filename)
    keys = {(kind, trait.name): file_keys(trait) for kind, trait in library.traits()}
    return {
        named: {key: each[key] for key in each.keys() - {"name"}} for named, each in keys.items()
    }, remarks


def texts(content):
    return {named: keys.get("text") for named, keys in read(content)[0].items()}


def refusal(content):
    with pytest.raises(Refusal) as refused:
        read(content)
    return str(refused.value)


FLING, NEEDLE = item("FLING", "<p>Toss it.</p>"), item("Glass Needle", "A splinter.")


@pytest.mark.parametrize(
    "upload",
    [
        [FLING, NEEDLE],
        {"system": "cain", "version": "1.3.26", "items": [FLING, NEEDLE]},
        b"\xef\xbb\xbf" + as_bytes([FLING, NEEDLE]),
        f"```json\n{json.dumps([FLING, NEEDLE])}\n```",
        zip_of(
            a_json=FLING,
            b_JSON=NEEDLE,
            folder_json={"name": "Powers", "type": "Item"},
            list_json={"items": [1]},
        ),
        zip_of(a_json=FLING, b_md="# Power: Glass Needle\nA splinter."),
        zipped({"Fling.md": b"Toss it.", "vault/Glass Needle.md": b"Kind: power\n\nA splinter."}),
        "# Fling\nToss it.\n\n# Glass Needle\nA splinter.",
        "## Powers\r\n\r\n### 1. **fling**\r\n*Toss* it.\r\n### Glass Needle:\r\nA splinter.\r\n",
        "# Fling\rToss it.\r# Glass Needle\rA splinter.",
        [FLING, NEEDLE | {"type": "BlasphemyPower"}],
        "Fling\n=====\nToss it.\n\nGlass Needle (power)\n====\nA splinter.",
        "**Fling**\nToss it.\n\n**Glass Needle**\nType: Power\nA splinter.",
        "Fling: Toss it.\n\nPower: Glass Needle\nA splinter.",
        "    ﬂing\n    Toss\n    it.\n\n12\n\fGlass Needle\nKind: power\nA splin-\nter.",
    ],
    ids=range(15),
)
def test_every_form_of_upload_gives_the_same_traits(upload):
    assert read(upload)[0] == {
        ("power", "Fling"): {"text": "Toss it."},
        ("power", "Glass Needle"): {"text": "A splinter."},
    }


@pytest.mark.parametrize(
    ("fields", "keys"),
    [
        ({"psycheBurstCost": True, "keywords": ["Instant, 1/scene."]}, {"uses": 1, "per": "scene"}),
        (
            {"psycheBurstNoCost": True, "keywords": ["Charm", "2/mission"]},
            {"cost": {}, "uses": 2, "per": "hunt"},
        ),
        ({"isPassive": True, "keywords": "Passive"}, {"cost": {}}),
        ({"psycheBurstMultCost": True}, {"cost": {"bursts": 1, "up_to": 3}}),
        ({"keywords": ["Charm, 1 scene, Until a rest, 99/rest"]}, {}),
        ({"type": "item", "kitPoint": 2}, {"cost": {"kit": 2}}),
    ],
)
def test_an_unknown_item_has_the_cost_and_uses_of_its_fields_and_a_known_one_has_none(fields, keys):
    known = "Green Herb" if "kitPoint" in fields else "Fling"
    own, matched = read([item("Glass Needle", **fields), item(known, **fields)])[0].values()
    assert {key: value for key, value in own.items() if key != "text"} == keys
    assert list(matched) == ["text"]


@pytest.mark.parametrize(
    ("mark", "at_cat_3", "at_no_cat"),
    [
        ("{<CAT> size 0} size", "CAT size (a vehicle)", "CAT size"),
        ("{&lt;CAT&gt; range 2} range", "CAT+2 range (across town)", "CAT+2 range"),
        ("{<CAT/2> area 0}", "CAT/2 area (a room)", "CAT/2 area"),
        ("{<CAT+1> speed -2}", "CAT-1 speed (a fast animal)", "CAT-1 speed"),
        ("{<CAT> people +1} humans", "CAT+1 (a crowd) humans", "CAT+1 humans"),
        ("{<CAT> size 9}", "CAT+9 size (a skyscraper)", "CAT+9 size"),
        ("{<CAT> distance_normal}", "CAT range (down the block)", "CAT range"),
        ("{<CAT> area 0> area", "CAT area (a few rooms)", "CAT area"),
        ("{<CAT*2> size 0}", "CAT*2 size", "CAT*2 size"),
    ],
)
@pytest.mark.parametrize("as_item", [True, False])
def test_a_mark_is_worked_out_for_its_reader(mark, at_cat_3, at_no_cat, as_item):
    written = f"Up to {mark}, at will."
    [text] = texts(item("Fling", written) if as_item else f"Fling\n{written}").values()
    assert (worked_out(text, 3), worked_out(text, None)) == (
        f"Up to {at_cat_3}, at will.",
        f"Up to {at_no_cat}, at will.",
    )


def test_rich_text_becomes_plain_and_foundrys_names_become_the_catalogues():
    rich = (
        '<p>Salt &amp; <b>iron</b>, as in @UUID[Item.a]{Lift}:</p><ul><li class="x">one</li><li>two</li></ul>'
    )
    assert texts(
        [
            item("Severence", rich, keywords=["Instant"]),
            item("Ability 2 Jaw", "It is no\nlonger yours.", "sinMarkAbility"),
            item("[Survivor Passive]", "Live.", "agendaAbility"),
        ]
    ) == {
        ("power", "Severance"): "Instant\nSalt & iron, as in Lift:\n\n• one\n• two",
        ("mark", "Silver Jaw"): "It is no longer yours.",
        ("ability", "Will to Live"): "Live.",
    }


def test_a_homebrew_defiance_or_agenda_names_its_members_and_namesakes_are_kept_apart():
    traits, remarks = read(
        [
            item("Rust", "", "blasphemy", powers=["a"]),
            item("Tide", "Wet.", "blasphemy", powers=["b", "gone"]),
            item("Drain", "Dry.", id="a"),
            item("Drain", "Ebb.", id="b"),
            item("Drain", "Dry."),
            item("Martyr", "", "agenda", boldedTasks=["t"]),
            item("Suffer", "", "agendaTask", id="t"),
            item("Odd Thing", type="vehicle"),
            {"name": "Old Lore", "pages": []},
        ]
    )
    assert {name: keys["text"] for (_, name), keys in traits.items()} == {
        "Rust": "Powers: Drain",
        "Tide": "Wet.\nPowers: Drain",
        "Drain": "Dry.",
        "Drain (Tide)": "Ebb.",
        "Martyr": "Bold items: Suffer",
    }
    assert (remarks.renamed, remarks.left_out) == (
        ["Drain (Tide)"],
        ["Odd Thing (vehicle)", "Old Lore (journal)"],
    )


def test_of_two_items_with_a_catalogue_name_the_one_of_its_defiance_keeps_it():
    upload = [item("Fling", "Theirs.", blasphemyType="Rust"), item("Fling", "Ours.", blasphemyType="VECTOR")]
    assert texts(upload) == {("power", "Fling"): "Ours.", ("power", "Fling (Rust)"): "Theirs."}


def test_virtues_bonds_and_recreation_join_the_catalogue():
    upload = [
        item("Hope", "", "bond", virtueName="The Early Riser", strictures=["No naps."]),
        item(
            "Hope Bond 2",
            "",
            "bondAbility",
            abilityDescription="Yawn.",
            requiresPsycheBurst=False,
            psycheBurstCost=0,
        ),
        item("Gym Access", "Lift things.", "item"),
    ]
    assert texts(upload) == {
        ("virtue", "Hope"): "The Early Riser\nStricture: No naps.",
        ("bond", "Hope II"): "Yawn.",
        ("recreation", "Gym"): "Lift things.",
    }
    assert texts("## Bond\nHold on.") == {("power", "Bond"): "Hold on."}


def test_a_defiances_heading_tells_its_power_from_anothers_of_that_name():
    assert texts("# Smother\n## Hollow\nLight.\n# Jaunt\n## Quirks\n### Hollow\nEmpty.") == {
        ("power", "Hollow"): "Light.",
        ("power", "Hollow (Jaunt)"): "Empty.",
    }


def test_two_texts_for_one_entry_are_joined():
    assert texts("Fling\nOne.\n\nLift\nUp.\n\nFling\nTwo.")["power", "Fling"] == "One.\n\nTwo."


@pytest.mark.parametrize(
    "upload",
    [
        [item("Hotel for One", "Hush.", "domain"), item("Hush Garden", "Hush.", "domain")],
        "## Hotel for One\nHush.\n## Hush Garden\nHush.",
        "HOTEL FOR ONE\nHush.\n\nDomain: Hush Garden\nHush.",
    ],
)
def test_a_domains_text_is_the_admins(upload):
    assert read(upload)[0] == {
        ("domain", name): {"notes": "Hush."} for name in ("Hotel for One", "Hush Garden")
    }


@pytest.mark.parametrize(
    "secret",
    [
        "<!-- Hush -->",
        "%%Hush%%",
        "> [!secret]\n> Hush",
        "GM note: Hush",
        "GM note: It is all\nHush.",
        "### GM only\nHush",
        "<details>\n\nHush\n\n</details>",
    ],
)
def test_what_a_text_marks_as_secret_goes_into_the_notes(secret):
    [keys] = read(f"## Fling\nToss it.\n\n{secret}\n")[0].values()
    assert keys["text"] == "Toss it."
    assert "Hush" in keys["notes"]


@pytest.mark.parametrize(
    "upload",
    [
        "# GM only\n## Fling\nHush.",
        zipped({"GM notes.md": b"## Fling\nHush."}),
        zipped({"Hotel for One.md": b"Rooms.\n\nFury\nHush."}),
        "## Lift\nUp.\n### For the GM\nFling\nHush.",
        "## Hotel for One\nRooms.\n### Fury\nHush.",
        "## Hotel for One\nRooms.\n\nFury\nHush.",
        "Hotel for One\nIts guests are full of\nFury\nHush.",
        "Hotel for One\nRooms.\nFury: Hush.",
    ],
)
def test_a_name_inside_a_domain_or_the_admins_section_makes_nothing_public(upload):
    traits = read(upload)[0].values()
    assert ["Hush" in "".join(keys.get(key, "") for keys in traits) for key in ("text", "notes")] == [
        False,
        True,
    ]


def test_under_a_heading_a_line_in_capitals_or_with_a_label_is_only_text():
    written = "Toss it.\nFINE PRINT\nGently.\nLift: not the same."
    assert texts(f"## Fling\n{written}") == {("power", "Fling"): written}


PAGES = """\
CONTENTS
Fling
Lift

VECTOR
Things go where you send them.
FLING
Instant, Adjacent
You send a teacup, a colleague or a filing cabinet across the
room, much as you would with
Lift
or with a good run-up.
• Current: a draught does not count.
41
VECTOR
It lands badly.
LIFT
Up you go.
ABOUT THE AUTHOR
Lives by the sea.
FLUX
Quickening
Mend a little.
DOOMED
Quickening: Hurry up.
Xenoflesh: Itch less.
"""


def test_pasted_pages_are_split_only_at_names_and_lose_their_numbers_and_running_heads():
    assert texts(PAGES) == {
        ("defiance", "Vector"): "Things go where you send them.",
        (
            "power",
            "Fling",
        ): "Instant, Adjacent\nYou send a teacup, a colleague or a filing cabinet across the room, "
        "much as you would with\nLift or with a good run-up.\n• Current: a draught does not count.\nIt lands badly.",
        ("power", "Lift"): "Up you go.",
        ("power", "Quickening"): "Mend a little.",
        ("ability", "Quickening"): "Hurry up.",
        ("ability", "Xenoflesh"): "Itch less.",
    }
    assert read(PAGES)[1].left_out == ["CONTENTS", "ABOUT THE AUTHOR"]


def test_a_long_paste_needs_no_empty_lines():
    names = [entry.name for entry in entries("gear")]
    pasted = "".join(
        name + "\n" + "It is issued to all who ask for it, and to some who do not.\n" * 90 for name in names
    )
    assert len(pasted) > 2 * limits.PROSE
    assert [name for _, name in texts(pasted)] == names


def test_a_name_of_several_kinds_is_not_guessed():
    traits, remarks = read("Quickening\nWhich?\n\nCrowbar (gear)\nHeavy.\n\nGreen Herb\nBitter.")
    assert (list(traits), remarks.shared_names) == (
        [("gear", "Crowbar"), ("gear", "Green Herb")],
        ["Quickening"],
    )
    assert "Several kinds of trait are called Quickening" in refusal("Quickening\nWhich?")


def test_headings_say_what_an_unknown_name_is_and_its_fields_what_it_costs():
    traits, remarks = read(
        "# Our book\nFor Thursdays.\n"
        "## Defiance: Rust\nMetal tires.\n"
        "### Flake\nInstant, 2 bursts, 1/scene\nIt crumbles.\n#### Example\nA hinge.\n"
        "## Abilities\n### Night Nurse\n- **Cost:** 1 stress\n- **Uses:** 2\n\nShe sits up.\n"
        "# Lantern\nCost: 1 kit\n\nIt glows.\n"
        "# Notes\nBuy crisps."
    )
    assert traits == {
        ("defiance", "Rust"): {"text": "Metal tires."},
        ("power", "Flake"): {
            "text": "Instant, 2 bursts, 1/scene\nIt crumbles.\nExample\nA hinge.",
            "cost": {"bursts": 2},
            "uses": 1,
            "per": "scene",
            "group": "Rust",
        },
        ("ability", "Night Nurse"): {"text": "She sits up.", "cost": {"stress": 1}, "uses": 2},
        ("gear", "Lantern"): {"text": "It glows.", "cost": {"kit": 1}},
    }
    assert remarks.left_out == ["Our book", "Notes"]


def test_the_end_of_a_long_text_is_kept_in_the_notes():
    long = "It goes on. " * 200 + "Done."
    traits, remarks = read(item("Fling", long))
    [keys] = traits.values()
    assert len(keys["text"]) <= TEXT_LIMIT
    assert (f"{keys['text']} {keys['notes']}", remarks.too_long) == (long, ["Fling"])


def test_a_zip_as_large_as_a_library_is_exported_and_read_again():
    members = {
        f"packs/{n}.json": as_bytes(item(f"Power {n}", "To {<CAT> range 0}.")) for n in range(MOST_IN_LIBRARY)
    }
    library, _ = read_any_library(zipped(members), "packs.zip")
    assert len(library.powers) == MOST_IN_LIBRARY
    assert read_any_library(write_library_file(library).encode(), "message.txt") == (library, None)
    assert f"holds {MOST_IN_LIBRARY}" in refusal(zipped(members | {"more.json": as_bytes(NEEDLE)}))


@pytest.mark.parametrize(
    ("upload", "said"),
    [
        (b"%PDF-1.7", "That is a PDF"),
        ("Nothing here is a name.", "could not place: Nothing here"),
        ({"cain_table": 1}, "found no trait"),
        ({"name": "Ada", "type": "character", "system": {}, "items": []}, "/sheet import"),
        (zip_of(a_json=FLING, b_json="{oops"), "“b.json”: That JSON cannot be read"),
        (item("Lamp", type="item", kitPoint="two"), "“Lamp”, system.kitPoint: This takes a whole number"),
        ("# Odd\nCost: 1 burst\nUses: 99", "“Odd”"),
        ("Fling\nCafé".encode("cp1252"), "Line 2 of that file is not UTF-8"),
        ("# A comment\n[[powers]]\nname = Odd", "not valid TOML"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(upload, said):
    assert said in refusal(upload)
