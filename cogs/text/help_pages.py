"""The help pages in `help.toml`, and finding one from its name, the start of one, or a question."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import log
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from cogs.text.vocabulary import to_book
from rules.names import fold

HelpShelf = Literal["playing", "hunting", "running"]

# Each shelf is one menu, so it holds 25 pages at most.
SHELVES: dict[HelpShelf, str] = {
    "playing": "Rolls, your sheet and the table",
    "hunting": "Hunts, anomalies and fights",
    "running": "Running the game",
}

_NAME_WEIGHT = 6  # a page's name counts as this many words of its text, shared between its own words
_PAIR_WEIGHT = 0.5  # for two words that also stand together on the page
_SATURATION, _LENGTH_PENALTY = 1.5, 0.4  # BM25's k1 and b
_LEAST_LIKENESS = 0.75  # of a misspelt word to the one that it is taken for
_SHORTEST_FRAGMENT = 3

_FILLER = frozenset(
    re.split(
        r"\s+",
        """a about am an and any are as at be by can could did do does for from get go had happen happens has have
        how i if im in is it its many me mean means much my now of on or our s should so that the their them then
        there they this to us was we what whats when where which who why will with work works would you your""",
    )
)
# What people say, and the pages' words for it.
_EVERYDAY = {
    "gm referee": "admin",
    "character pc": "executioner sheet",
    "monster boss": "anomaly",
    "friend teammate": "ally",
    "hp health": "stress execution",
    "hurt wound": "injury stress",
    "money cash paid reward": "scrip",
    "dead died killed": "death",
    "battle": "fight",
    "spell magic": "power",
    "make new": "create",
    "escape": "flee",
    "zero": "no",
    "upgrade": "advance",
    "wrong oops": "mistake",
}
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|es|ed|(?<!s)s|e|y)$")


class Topic(BaseModel):
    """One page of `/help`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str
    shelf: HelpShelf
    text: str
    aliases: list[str] = []
    settings: list[str] = []

    @property
    def bullets(self) -> list[str]:
        return [line for line in self.text.splitlines() if line.startswith("•")]


@cache
def topics() -> dict[str, Topic]:
    """Return the pages of `help.toml` by their keys."""
    pages = tomllib.loads((files("cogs.text") / "help.toml").read_text(encoding="utf-8"))
    return {key: Topic.model_validate(page) for key, page in pages.items()}


def names_of(key: str) -> list[str]:
    """Return every name of a help topic, in both vocabularies."""
    names = [key, topics()[key].title, *topics()[key].aliases]
    return list(dict.fromkeys([*names, *map(to_book, names)]))


class SearchedPage(NamedTuple):
    key: str
    names: Sequence[str]
    wordings: Sequence[str]  # its text, in each vocabulary
    weight: float = 1


def _words(text: str) -> list[str]:
    """Split a text into words for searching, without filler or endings, so that "injuries" meets "injury"."""
    words = (fold(word) for word in re.findall(r"[^\W_]+(?:['’][^\W_]+)?", text))
    return [re.sub(r"([^\Ws\d])\1$", r"\1", _ENDING.sub("", word)) for word in words if word not in _FILLER]


def _pairs(words: list[str]) -> list[str]:
    """Return each two neighbouring words as a phrase."""
    return [" ".join(pair) for pair in pairwise(words)]


def _count_terms(page: SearchedPage) -> Counter[str]:
    """Count a page's words and pairs of words. One that both vocabularies share is not counted twice."""
    in_text, in_names = Counter[str](), Counter[str]()
    for words in map(_words, page.wordings):
        in_text |= Counter(words + _pairs(words))
    for words in map(_words, page.names):
        in_names |= Counter({term: _NAME_WEIGHT // len(words) + 1 for term in words + _pairs(words)})
    return in_text + in_names


_MEANINGS = {word: _words(ours) for theirs, ours in _EVERYDAY.items() for word in _words(theirs)}


class HelpIndex:
    """Searches the help pages. Each method returns the keys of pages, the best first."""

    def __init__(self, pages: Sequence[SearchedPage]) -> None:
        self._names = [(fold(name), page.key) for page in pages for name in page.names]
        self._scores: defaultdict[str, dict[str, float]] = defaultdict(dict)
        counts = [_count_terms(page) for page in pages]
        pages_with = Counter(word for count in counts for word in count)
        usual_length = sum(count.total() for count in counts) / len(pages)
        for page, count in zip(pages, counts, strict=True):
            damping = _SATURATION * (1 + _LENGTH_PENALTY * (count.total() / usual_length - 1))
            for word, times in count.items():
                rarity = log(1 + len(pages) / pages_with[word])
                self._scores[word][page.key] = page.weight * rarity * times / (times + damping)
        self._vocabulary = [
            word for word in self._scores if len(word) >= _SHORTEST_FRAGMENT and " " not in word
        ]

    def named(self, typed: str) -> list[str]:
        """Find the pages that have exactly this name."""
        key = fold(typed)
        return [page for name, page in self._names if name == key]

    def search(self, typed: str) -> list[str]:
        """Find the pages whose names or words match what was typed."""
        key = fold(typed)
        begun = [page for name, page in self._names if name.startswith(key)]
        within = [page for name, page in self._names if key in name]
        return list(dict.fromkeys([*self.named(typed), *begun, *self._about(typed), *within]))

    def spelt_most_like(self, typed: str) -> list[str]:
        """Find the pages whose names are spelt most like what was typed. It always finds some."""
        names = [name for name, _ in self._names]
        nearest = process.extract(fold(typed), names, scorer=fuzz.ratio, limit=25)
        return list(dict.fromkeys(self._names[place][1] for *_, place in nearest))

    def _about(self, typed: str) -> list[str]:
        """Return the help pages that match typed words, best first."""
        totals: defaultdict[str, float] = defaultdict(float)
        words = _words(typed)
        for pair in _pairs(words):
            for page, score in self._scores.get(pair, {}).items():
                totals[page] += _PAIR_WEIGHT * score
        for word in dict.fromkeys(words):
            best: dict[str, float] = {}
            for reading in self._readings(word):
                for page, score in self._scores[reading].items():
                    best[page] = max(score, best.get(page, 0))
            for page, score in best.items():
                totals[page] += score
        return sorted(totals, key=lambda page: -totals[page])

    def _readings(self, word: str) -> list[str]:
        """Return the pages' words that a typed one may stand for."""
        known = [each for each in (word, *_MEANINGS.get(word, ())) if each in self._scores]
        if known or len(word) <= _SHORTEST_FRAGMENT:
            return known
        alike = process.extractOne(
            word, self._vocabulary, scorer=OSA.normalized_similarity, score_cutoff=_LEAST_LIKENESS
        )
        return [alike[0]] if alike else [each for each in self._vocabulary if each.startswith(word)]
