"""Generated documents: no word is lost, no secret is public, and nothing crashes the reader."""

import random
import re
from contextlib import suppress
from itertools import count

import pytest

from rules.files.hunt_file import read_hunt_file, template
from rules.refusal import Refusal
from tests.support.cold_harbour import COLD_HARBOUR, zip_of
from tests.support.hunt_strategies import MARKDOWN, SPACES, TOML

# In each of these, P stands for a word that players may read and S for one that they must not.
HEADINGS_WITH_QUOTES = [
    *("Incident", "Palace", "Host", "Place: P", "Person: P", "**Thing: P**", "Opponent: P", "Trace: P"),
    *("Clock: P", "Task: P", "Move: P", "Affliction: P", "Pressure 2", "Incident: S", "Pressure 3: S"),
]  # fmt: skip
OTHER_HEADINGS = ["S", "S S", "Notes", "Notes: S", "Persn: S", "Out of control", "Pressure"]
QUOTES = [
    *("> P", "> P\n> P", "> P\n>\n> - P\n> - *P*", "\\> P", "> [!note] P\n> P", "> P\nS", "> P %%S%% P"),
    *("> P <!-- S\n\nS -->", "> [[S|P]]", "> P ![S](a.png)", "> P\n> [!secret] S\n> S", ">> P", "> # P"),
]  # fmt: skip
NOTES = [
    *("S", "S\nS", "**S** _S_ `S` ~~S~~ ==S==", "- S\n  - S\n- S", "1. S\n2. S", "- [ ] S", "S: S", "- S: S"),
    *("| S | S |\n|-|-|\n| S | S | S |", "```S\n> S\n```", "    S", "[S](https://S.invalid 'S')", "[[S]]"),
    *("![S](a.png 'S')", "![S](https://S.invalid/b.png)", "![[a.png|S]]", "S[^1]\n\n[^1]: S", "[S]: S 'S'"),
    *("<div>S</div>", "<S>S</S>", "%%\n## Person: S\n> S\n%%", "> [!gm] S\n> S", "- S\n  > S", "S\n---"),
    *("- Length: 3 (S)", "- Gives: S S S S", "- Leads to: S, S", "- Portrait: S", "##### S\n> S", "[S](#x)"),
]  # fmt: skip
PUBLIC_KEYS = (
    "title",
    "incident",
    "question",
    "name",
    "text",
    "description",
    "host_description",
    "palace_description",
)
WORD = re.compile(r"(?:open|secret)\d+x")


def document(rng):
    blocks = ["# P", rng.choice(NOTES), "## Anomaly: P\n- Type: Ogre", "### Trauma: P?"]
    for _ in range(rng.randint(1, 6)):
        public = rng.random() < 0.7
        blocks.append("## " + rng.choice(HEADINGS_WITH_QUOTES if public else OTHER_HEADINGS))
        quotes = QUOTES if public else [quote.replace("P", "S") for quote in QUOTES]
        blocks += [rng.choice(rng.choice([quotes, NOTES])) for _ in range(rng.randint(0, 4))]
    numbers = count()
    words = {"P": "open", "S": "secret"}
    return re.sub(
        r"(?<![A-Za-z])[PS](?![a-z])", lambda mark: f"{words[mark[0]]}{next(numbers)}x", "\n\n".join(blocks)
    )


def public_words(value, key=""):
    if isinstance(value, dict):
        return [word for key, each in value.items() if key != "handouts" for word in public_words(each, key)]
    if isinstance(value, list):
        return [word for each in value for word in public_words(each)]
    return WORD.findall(value) if key in PUBLIC_KEYS else []


@pytest.fixture(scope="module")
def loaded():
    rng = random.Random(1)
    texts = [document(rng) for _ in range(300)]
    return [(text, read_hunt_file(text.encode(), {"a.png": b"a"}).plan) for text in texts]


def test_no_word_is_lost(loaded):
    for text, plan in loaded:
        assert set(WORD.findall(text)) - set(WORD.findall(plan.model_dump_json())) == set(), text


def test_no_word_from_outside_the_public_parts_is_public(loaded):
    for text, plan in loaded:
        public = public_words(plan.model_dump())
        assert "open0x" in public
        assert [word for word in public if word.startswith("secret")] == [], text


def mangled(rng, text):
    pieces = re.split(r"(\W)", text)
    for _ in range(rng.randint(1, 12)):
        at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        junk = rng.choice(
            [MARKDOWN, MARKDOWN, NOTES, QUOTES, SPACES, TOML, ["0", "99", "999-1", "²", "\n### "]]
        )
        pieces[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(
            [[rng.choice(junk)], pieces[other : other + 9], []]
        )
    return "".join(pieces)


@pytest.mark.parametrize("text", [COLD_HARBOUR, template("markdown"), template("toml")], ids=range(3))
def test_a_mangled_document_is_loaded_or_refused(text):
    rng, loads = random.Random(2), 0
    for _ in range(150):
        with suppress(Refusal):
            loads += bool(read_hunt_file(mangled(rng, text).encode(), {"quay.jpg": b"a"}))
    assert 0 < loads < 150


def test_a_mangled_zip_is_loaded_or_refused():
    rng, refusals = random.Random(3), set()
    whole = zip_of({"hunt.md": "## Anomaly\nType: Ogre", "é.png": "a"})
    for _ in range(1500):
        data = bytearray(whole)
        data[rng.randrange(4, len(data))] = rng.choice([0, 1, 8, 128, 255])
        try:
            read_hunt_file(bytes(data))
        except Refusal as refusal:
            refusals.add(refusal.template)
    assert len(refusals) > 3
