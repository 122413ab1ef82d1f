"""Files that are broken or made to do harm. Run as a script, this reads the large ones under a memory cap."""

import codecs
import json
import subprocess
import sys
from functools import partial, reduce
from operator import getitem
from pathlib import Path

import pytest

from rules import limits
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.files.hunt_file import read_hunt
from rules.files.sheet_file import read_sheet
from rules.files.table_file import read_table, write_table
from rules.files.trait_formats import read_library_file
from rules.refusal import Refusal
from tests.support.engine_table import ADA, ADMIN, HERE, hosting

HEADROOM = 160 * 1024 * 1024
CPU_SECONDS = 60  # far more than is needed: it only stops work that grows faster than the file


def hostile_toml(size):
    room = size - 100
    yield "arrays", b"notes = " + b"[" * room
    yield "inline tables", b"notes = " + b"{a=" * (room // 3)
    yield "dotted key", b"a." * (room // 2) + b"a = 1"
    yield "digits", b"cat = " + b"9" * room
    yield "entries", b"notes = [" + b"{}," * (room // 3) + b"]"
    yield "headings", b"[[leads]]\n" * (room // 10)
    yield "open quotes", b'notes = """' + b'\\"""' * (room // 4)
    yield "words", b"a " * (room // 2)
    yield "spaces", b"a" + b" " * room + b"a"
    yield "accents", b'name = "a' + "\u0301\u0316".encode() * (room // 4) + b'"'
    yield "long key", b'"' + b"k" * room + b'" = 1'


def hostile_markdown(size):
    start = b"## Anomaly\nType: Ogre\n## Place: A\n"
    for unit in (b"[", b"*a ", b"> ", b"- a\n", b"%%", b"a ", b"### a\n"):
        yield unit.decode(), start + unit * ((size - 100) // len(unit))
    yield "nested quotes", start + b">" * 50_000
    yield "accents", start + "\u0301\u0316".encode() * 45_000
    yield "faces", start + b"## Table: B\n" + b"1-999: a\n" * 19_000
    yield "levels", start + b"## Pressure\n" + b"1-999: a\n" * 19_000


def hostile_json(size):
    def table(desk=b"{}", game=b"{}", log=b"[]"):
        return b'{"cain_table":1,"desk":%b,"game":%b,"log":%b}' % (desk, game, log)

    def many(item):
        return b"[" + (item + b",") * ((size - 200) // (len(item) + 1)) + item + b"]"

    deep = b"[" * (size // 3) + b"]" * (size // 3)
    yield "nested game", table(game=deep)
    yield "nested event", table(log=b'[[1,1,null,[{"event":"Narrated","x":%b}],[],1]]' % deep)
    yield "anomalies", table(desk=b'{"prepared":{"a":{"anomalies":%b}}}' % many(b'{"type":"a"}'))
    yield "digits", table(desk=b'{"admin":%b}' % (b"9" * (size - 200)))
    yield "numbers for entries", table(log=many(b"0"))
    yield "entries", table(log=many(b"[0,0,null,0,0,1]"))
    yield "empty entries", table(log=many(b"[0,0,null,[],[],1]"))
    yield "numbers for events", table(log=b"[[1,1,null,%b,[],1]]" % many(b"0"))
    yield "events", table(log=b"[[1,1,null,%b,[],1]]" % many(b'{"event":"RestBegan"}'))


def hostile_bytes(size):
    yield "empty", b""
    yield "oversized", b" " * (size + 1)
    yield "binary", bytes(range(256)) * (size // 256)
    yield "not text", b"\xff" * size


def refuse_all_under_a_cap():
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + HEADROOM,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    for read, size, hostile in (
        (partial(read_sheet, owner=1), limits.SHEET_FILE_BYTES, hostile_toml),
        (read_hunt, limits.HUNT_FILE_BYTES, hostile_toml),
        (read_hunt, limits.HUNT_FILE_BYTES, hostile_markdown),
        (read_library_file, limits.TOML_FILE_BYTES, hostile_toml),
        (read_table, limits.TABLE_FILE_BYTES, hostile_json),
    ):
        for files in (hostile_bytes, hostile):
            for name, data in files(size):
                print(size, name, flush=True)
                with pytest.raises(Refusal) as refusal:
                    read(data)
                assert len(str(refusal.value)) < 4000
                assert ("too large" in str(refusal.value)) == (name == "oversized")
                del refusal  # its traceback holds whatever was read
    print("all refused")


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_hostile_files_are_refused_under_a_memory_cap():
    child = subprocess.run(
        [sys.executable, "-m", "tests.rules.files.test_hostile_files"],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert child.stdout.endswith("all refused\n"), child.stdout[-100:] + child.stderr[-2000:]


@pytest.fixture
async def exported():
    """A table in the middle of a fight, with a reaction open."""
    async with hosting() as host:
        await host.begin_hunt(ADA)
        await host.do(ADMIN, NextScene("conflict"))
        await host.do(ADA, Roll(skill="force"))
        return write_table(await host.table(), await host.store.entries(HERE.channel))[0]


def tampered(data, path, value):
    file = json.loads(data)
    *outer, last = (int(key) if key.isdigit() and len(key) < 3 else key for key in path.split("."))
    reduce(getitem, outer, file)[last] = value
    return json.dumps(file).encode()


def test_a_table_file_survives_an_editor(exported):
    saved = json.dumps(json.loads(exported), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert read_table(codecs.BOM_UTF8 + saved.encode()) == read_table(exported)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("cain_table", 4, "Upgrade the bot"),
        ("desk.owner", 1, "unknown field"),
        ("game.hunt.pressure", 7, "pressure"),
        (f"game.sheets.{ADA.id}.owner", 5, "another player"),
        (f"game.sheets.{ADA.id}.now", {"stress": 6}, "more stress"),
        ("game.sheets", {}, "no sheet"),
        ("game.hunt.anomalies.0.key", "B", "anomalies in play"),
        ("game.hunt.plan", "nowhere", "plan is missing"),
        ("documents.plan", {"a": {"anomalies": []}}, "has been changed"),
        ("documents.spell", {}, "no table has"),
        ("game.hunt.scene.fight", None, "disagree"),
        ("game.hunt.scene.rolls.0.pool", 10**9, "pool"),
        ("game.hunt.scene.asked", ["x"] * 1000, "too many"),
        ("game.hunt.scene.asked", ["x" * (10**5 + 1)], "too long"),
        ("log.0.0", 2**63, "has been changed"),
        ("log.0.3", {"event": "RestBegan"}, "has been changed"),
        ("log.0.3", [7], "has been changed"),
        ("log.0.5", 99, "has been changed"),
        ("log.3.3.0.faces", [7], "faces"),
        (
            "log.3.3",
            [{"event": "TagShown", "kind": "task", "name": "x", "slashes": 0, "length": 10**9}],
            "length",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_tampered_table_is_refused(exported, path, value, reason):
    with pytest.raises(Refusal, match=reason):
        read_table(tampered(exported, path, value))


@pytest.mark.parametrize("junk", [b"\xff", b"\\ud800"])
def test_a_log_with_broken_text_is_refused(exported, junk):
    data = tampered(exported, "log.0.3", [{"event": "Narrated", "text": "JUNK"}])
    with pytest.raises(Refusal, match="has been changed"):
        read_table(data.replace(b"JUNK", junk))


def test_unknown_and_secret_events_do_not_reach_the_public_log(exported):
    events = [{"event": "FromAnOlderBot"}, {"event": "AnswerReady", "number": 1, "answer": "Secret"}]
    assert read_table(tampered(exported, "log.0.3", events)).log[0][3] == b"[]"


if __name__ == "__main__":
    refuse_all_under_a_cap()
