"""Export, then load: the result is equal."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import limits
from rules.dice import SKILLS
from rules.documents.character import Character
from rules.documents.plan import Lead, Plan, Profile, Trauma
from rules.documents.preferences import Preferences, TableSettings
from rules.documents.table_documents import StoredDocument, TableDocuments
from rules.events.base import Narrated
from rules.files import table_file
from rules.files.hunt_file import read_hunt, write_hunt
from rules.files.sheet_file import read_sheet, write_sheet
from rules.files.table_file import read_table, write_table
from rules.names import fold
from rules.refusal import Refusal
from rules.state.base import FORMAT, encode
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt
from rules.state.scene import Scene
from rules.state.sheet import Condition, Hook, Sheet
from rules.state.table import Desk, Game, Table
from rules.store import LogEntry
from tests.support.dice import FakeDice
from tests.support.engine_table import HERE, hosting
from tests.support.hunt_strategies import lines, names, plans, quick, texts
from tests.support.random_play import random_move

line_lists = st.lists(lines.filter(bool), max_size=2)
counts = st.integers(0, limits.NUMBER)


@st.composite
def sheets(draw):
    sheet = draw(
        st.builds(
            Sheet,
            owner=st.integers(1, 2**63 - 1),
            character=st.builds(
                Character,
                name=names,
                agenda=lines,
                notes=texts,
                **dict.fromkeys(("agenda_items", "bold_items", "defiances", "powers"), line_lists),
                **dict.fromkeys(("abilities", "gear", "marks"), line_lists),
            ),
            skills=st.fixed_dictionaries(dict.fromkeys(SKILLS, st.integers(0, 4))),
            cat=st.integers(0, 7),
            **dict.fromkeys(("weapon", "pathos"), st.integers(0, 3)),
            **dict.fromkeys(("missions", "xp", "scrip", "strain", "scars", "skill_advances"), counts),
            **dict.fromkeys(("max_stress", "max_injuries"), st.integers(1, 30)),
            **dict.fromkeys(("max_bursts", "max_kit", "base_strain_cap"), st.integers(0, 30)),
        )
    )
    distinct = st.lists(names, max_size=3, unique_by=fold)
    sheet.now = Condition(
        injuries=draw(st.integers(0, sheet.max_injuries)),
        bursts_spent=draw(st.integers(0, sheet.max_bursts)),
        kit_spent=draw(st.integers(0, sheet.max_kit)),
        kit_drawn=draw(line_lists),
        afflictions=draw(distinct),
        hooks=[Hook(f"h{at}", name, draw(st.integers(0, 3))) for at, name in enumerate(draw(distinct))],
    )
    sheet.now.stress = draw(st.integers(0, sheet.stress_cap - 1))
    return sheet


def in_play(plan):
    return Hunt("1", plan, [Anomaly(key) for key in ANOMALY_KEYS[: len(plan.anomalies)]], Scene("2"))


def row(request, text):
    return LogEntry(request, 1, "1", encode([Narrated(text)]), b"[]", FORMAT)


def shelve(*documents):
    for number, document in enumerate(documents):
        document.id = document.id or f"d{number}"
    return TableDocuments({document.id: StoredDocument.of(document) for document in documents})


def fullest_plan(letter):
    def name(number):
        return f"{number:03}".ljust(limits.NAME, letter)

    line, text = letter * limits.LINE, letter * limits.TEXT
    entries = [{"name": name(number), "notes": text} for number in range(limits.ENTRIES)]
    profile = Profile(
        type=name(0),
        name=name(0),
        traumas=[Trauma(question=line, answer=text)] * 3,
        domains=entries[:3],
        **dict.fromkeys(("afflictions", "moves", "traces"), entries),
        **dict.fromkeys(("host", "notes", "pressure", "out_of_control"), text),
    )
    plan = Plan(anomalies=[profile, profile], title=name(0), incident=text, palace=text, notes=text)
    facts = plan.critical_facts()
    plan.leads = [Lead(name=name(n), description=line, notes=text, gives=facts) for n in range(limits.LEADS)]
    for number, lead in enumerate(plan.leads):
        lead.leads_to = [plan.leads[(number + step + 1) % limits.LEADS].id for step in range(limits.LINKS)]
    return plan


@pytest.mark.parametrize("name", ["The GM Motors plant", "🔒 Vault", "Spoiler's bar", "Room 3: Kitchen"])
def test_a_lead_whose_name_looks_like_a_mark_for_the_admin(name):
    plan = Plan(anomalies=[Profile(type="ogre")], leads=[Lead(name=name, description="Loud.", notes="Shut.")])
    assert read_hunt(write_hunt(plan).encode()).leads == plan.leads


@quick
@given(sheets())
def test_a_sheet(sheet):
    assert read_sheet(write_sheet(sheet).encode(), sheet.owner) == sheet


@settings(quick, max_examples=15)
@given(plans(), st.lists(sheets(), max_size=2), st.lists(texts, max_size=3), lines)
def test_a_table(plan, roster, told, topic):
    desk = Desk(
        1, preferences=Preferences(settings=TableSettings(vocabulary="book"), safety={topic: "off_screen"})
    )
    game = Game({sheet.owner: sheet for sheet in roster}, in_play(plan))
    documents = shelve(desk.preferences, plan, *(sheet.character for sheet in game.sheets.values()))
    log = [row(request, text) for request, text in enumerate(told)]
    data, left_out = write_table(Table(1, 1, desk, game, documents), log)
    assert (read_table(data), left_out) == ((desk, game, documents, log), 0)


async def test_a_table_after_random_play():
    rng = random.Random(1)
    async with hosting() as host:
        host.engine.dice = FakeDice.seeded(rng)
        for _ in range(5):
            for _ in range(200):
                with suppress(Refusal):
                    await host.do(*random_move(rng, await host.engine.table_at(HERE)))
            table, log = await host.table(), await host.store.entries(HERE.channel)
            kept = TableDocuments(
                {key: each for key, each in table.documents.stored.items() if not each.removed}
            )
            assert read_table(write_table(table, log)[0]) == (table.desk, table.game, kept, log)
    assert len(log) > 300


def test_the_fullest_hunt_in_a_script_of_three_bytes_a_letter():
    plan = fullest_plan("雨")
    assert read_hunt(write_hunt(plan).encode()) == plan


def test_the_fullest_desk():
    documents = shelve(*(fullest_plan("x") for _ in range(2 * limits.PREPARED_HUNTS)))  # waiting, and played
    assert read_table(write_table(Table(1, 1, documents=documents), [])[0]).documents == documents


def test_a_log_too_large_for_the_file_loses_its_oldest_entries(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_FILE_BYTES", 10_500)
    log = [row(request, "x" * 950) for request in range(30)]  # about 1,000 bytes each
    data, left_out = write_table(Table(1), log)
    assert (read_table(data).log, left_out) == (log[20:], 20)


def test_a_log_too_long_for_the_file_loses_its_oldest_entries(monkeypatch):
    monkeypatch.setattr(table_file, "MAX_LOG_ENTRIES", 10)
    log = [row(request, "x") for request in range(30)]
    data, left_out = write_table(Table(1), log)
    assert (read_table(data).log, left_out) == (log[20:], 20)
