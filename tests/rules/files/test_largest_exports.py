"""Whatever the bot exports at a stated limit, it loads again."""

import pytest

from rules import limits
from rules.documents.character import TRAIT_GROUPS, Character
from rules.documents.library import MOST_IN_LIBRARY, Library
from rules.documents.plan import MOST_PREPARED, MOST_ROWS, MOST_SECTIONS, Plan
from rules.documents.table_documents import StoredDocument
from rules.documents.trait import MOST_EFFECTS, MOST_TRAITS, TEXT_LIMIT
from rules.events.prep import Described, ReplaceAsked
from rules.files.archive import bundle, path_of, share_out
from rules.files.hunt_file import read_hunt, read_hunt_file, write_hunt
from rules.files.sheet_file import read_sheet, write_sheet
from rules.files.table_file import read_table, write_table
from rules.files.trait_formats import read_library_file, write_library_file
from rules.state.base import FORMAT, encode
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.store import LogEntry

OGRE = [{"type": "ogre"}]


def named(count, **fields):
    return [{"name": f"Part {number}", **fields} for number in range(count)]


def full_leads(letter):
    text = letter * (limits.FORM_TEXT // len(letter))
    return {"leads": named(limits.LEADS, description=text, notes=text)}


HUNTS = {
    "full forms of emoji": full_leads("🔥"),
    "full forms of marks": full_leads("<*"),
    "full forms of short lines": full_leads("ab\nc"),
    "the longest text, all of it escaped": {"notes": "<" * limits.PROSE},
    "every section": {"sections": [{"heading": f"Page {n}", "notes": "Rain."} for n in range(MOST_SECTIONS)]},
    "every row": {"tables": named(MOST_PREPARED, rows=[{"text": "Fish", "weight": MOST_ROWS}] * MOST_ROWS)},
    "every opponent": {
        "opponents": named(MOST_PREPARED, reactions=named(limits.ENTRIES), traits=named(MOST_TRAITS, uses=1))
    },
}


@pytest.mark.parametrize("parts", HUNTS.values(), ids=HUNTS)
def test_a_hunt(parts):
    plan = Plan(anomalies=OGRE, **parts)
    assert len(StoredDocument.of(plan).body) <= limits.DOCUMENT_BYTES
    assert read_hunt(write_hunt(plan).encode()) == plan


def test_a_hunt_with_more_pictures_than_one_upload_takes():
    ids = [f"{number:020x}" for number in range(3 * limits.LEADS)]
    leads = named(limits.LEADS)
    for number, lead in enumerate(leads):
        lead["handouts"] = [{"picture": key, "name": "Map"} for key in ids[number :: limits.LEADS]]
    document = write_hunt(
        Plan(anomalies=OGRE, leads=leads), paths={key: path_of(key) for key in ids}
    ).encode()
    first, *_ = share_out(len(document), dict.fromkeys(ids, 20))
    loaded = read_hunt_file(bundle({"hunt.md": document}, {key: key.encode() for key in first}))
    assert len(loaded.plan.picture_ids()) == len(ids)


def test_a_sheet():
    traits = named(MOST_TRAITS, text="雨" * TEXT_LIMIT)
    sheet = Sheet(character=Character(name="Ada", **dict.fromkeys(TRAIT_GROUPS, traits)), owner=1)
    assert len(StoredDocument.of(sheet.character).body) <= limits.CHARACTER_BYTES
    assert read_sheet(write_sheet(sheet).encode(), 1).character == sheet.character


@pytest.mark.parametrize("share", [1, 2], ids=["the most traits", "the longest texts"])
def test_a_library(share):
    effects = [{"dice": 1, "skill": "force", "ask": "It is dark"}] * MOST_EFFECTS
    library = Library(
        gear=named(MOST_IN_LIBRARY // share, text="雨" * (share * TEXT_LIMIT // 2), effects=effects)
    )
    assert len(StoredDocument.of(library).body) <= limits.DOCUMENT_BYTES
    assert read_library_file(write_library_file(library).encode()) == library


def test_a_table_whose_log_has_the_longest_events():
    told = Described(text="x" * 2 * limits.PROSE)  # a table's description, and its row
    asked = ReplaceAsked(offer="a", title="Hunt", removed=["section"] * MOST_SECTIONS)
    log = [LogEntry(1, 1, None, encode([told]), encode([asked]), FORMAT)]
    assert read_table(write_table(Table(1), log)[0]).log == log


def test_a_hunt_whose_curly_quotes_look_like_a_list():
    notes = ("“Go”, “No”, " + "”, “" * 11_990).strip()
    plan = Plan(anomalies=OGRE, sections=[{"heading": f"Page {n}", "notes": notes} for n in range(62)])
    assert 5_900_000 < len(StoredDocument.of(plan).body) <= limits.DOCUMENT_BYTES
    assert read_hunt(write_hunt(plan, "toml").encode()) == plan
