"""Finds the help pages that answer what someone has typed, and notices when it sounds like distress.

Pages are ranked by BM25 over their names, their text and the questions listed for them. A text's terms are its words,
their stems and synonyms, and pairs of those. The weights were chosen by cross-validation over the listed questions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise
from math import hypot, log
from statistics import fmean
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from snowballstemmer.english_stemmer import EnglishStemmer

from cogs.text.help_pages import read_help_file
from cogs.text.vocabulary import BOOK
from rules.names import fold

_NAME_WEIGHT, _TEXT_WEIGHT = 2.0, 0.6  # of a term in a page's name or text, where one in a question counts 1
_SATURATION, _LENGTH_PENALTY = 1.5, 0.3  # BM25's k1 and b
_RARITY_POWER = 1.3
_USUAL_WORD, _LONG_WORD, _LENGTH_POWER = 5, 8, 0.3  # letters. A longer word says a little more
_LEAST_SURE = 0.17  # the share of a question's weight that the best page must match
_LEAST_KNOWN = 0.4  # the share of its words, filler aside, that some page must have
_LEAST_LIKENESS = 0.75  # of a misspelt word to the one that it is taken for
_SHORTEST_SLIP = 4  # letters
_NEARBY = 3  # words
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")

_TermKind = Literal["stem", "spelling", "meaning", "filler", "phrase", "nearby", "whole"]
_Term = tuple[_TermKind, str]
_TERM_WEIGHTS: dict[_TermKind, float] = {
    "stem": 1,
    "spelling": 0.3,  # the word as it was typed
    "meaning": 0.45,  # a line of synonyms that has the word
    "filler": 0.6,
    "phrase": 0.25,  # two neighbours, in order
    "nearby": 0.6,  # the meanings of two words that stand near each other, in either order
    "whole": 0.6,  # the meanings of all the words
}


class SearchedPage(NamedTuple):
    key: str
    names: Sequence[str]
    text: str
    questions: Sequence[str] = ()
    weight: float = 1


class Ranking(NamedTuple):
    keys: list[str]  # of pages, the best first
    sure: bool  # whether the first is likely to be the answer


class _Language(NamedTuple):
    """What `help_words.toml` says of the words that people type."""

    filler: frozenset[str]
    our_stems: dict[str, str]  # by the stems of the book's words for the same things
    meanings: dict[str, list[str]]  # by stem. Each is the first word of a line of synonyms
    distress: dict[str, re.Pattern[str]]


def words_of(text: str) -> list[str]:
    """Split a text into words, without case, accents or apostrophes."""
    return [fold(word) for word in _WORD.findall(text)]


def is_filler(word: str) -> bool:
    """Whether a word, such as "how" or "please", says nothing about the subject of a question."""
    return word in _language().filler


def distress_in(typed: str) -> Literal["likely", "possible"] | None:
    """Say whether typed words sound like distress. It is only "possible" if they also speak of the game."""
    patterns = _language().distress
    clauses = [" ".join(words_of(clause)) for clause in re.split(r"[.,;!?…]", typed)]
    found = {kind for kind, pattern in patterns.items() if any(map(pattern.search, clauses))}
    if "certain" in found or found == {"possible"}:
        return "likely"
    return "possible" if "possible" in found else None


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Return a word without its ending. An executioner is kept apart from an execution."""
    stem: str = "executioner" if word.startswith("executioner") else EnglishStemmer().stemWord(word)
    return stem


@cache
def _language() -> _Language:
    listed = read_help_file("help_words.toml")
    meanings = defaultdict[str, list[str]](list)
    for words in map(str.split, listed["synonyms"].splitlines()):
        for stem in dict.fromkeys(map(_stem, words)):
            meanings[stem].append(words[0])
    # A book's word with two meanings, as "sin" has, is listed among the synonyms instead.
    renamed = {_stem(book.lower()): _stem(ours) for ours, book in BOOK.items() if " " not in ours}
    our_stems = {book: ours for book, ours in renamed.items() if book not in meanings}
    distress = {
        kind: re.compile(rf"\b(?:{'|'.join(lines.splitlines())})\b")
        for kind, lines in listed["distress"].items()
    }
    return _Language(frozenset(listed["filler"].split()), our_stems, dict(meanings), distress)


def _terms(words: Sequence[str]) -> set[_Term]:
    """Return all that some words are searched by."""
    language = _language()
    terms: set[_Term] = set()
    stems, meanings = [], []
    for word in words:
        if word in language.filler:
            stems.append(word)
            terms.add(("filler", word))
            continue
        stems.append(stem := language.our_stems.get(_stem(word), _stem(word)))
        meant = language.meanings.get(stem, ())
        meanings.append(meant[0] if meant else stem)
        terms |= {("stem", stem), ("spelling", word)}
        terms.update(("meaning", each) for each in meant)
    terms.update(("phrase", f"{first} {second}") for first, second in pairwise(["^", *stems, "$"]))
    for place, first in enumerate(meanings, 1):
        terms.update(
            ("nearby", " ".join(sorted((first, second)))) for second in meanings[place : place + _NEARBY]
        )
    if meanings:
        terms.add(("whole", " ".join(sorted(set(meanings)))))
    return terms


def _count_terms(page: SearchedPage) -> dict[_Term, float]:
    """Count how many of a page's names, questions and lines have each term, by their weights."""
    counts = defaultdict[_Term, float](float)
    for texts, weight in (
        (page.names, _NAME_WEIGHT),
        (page.questions, 1),
        (page.text.splitlines(), _TEXT_WEIGHT),
    ):
        for text in texts:
            for term in _terms(words_of(text)):
                counts[term] += weight
    return counts


class _Bm25:
    """Scores pages against the words of a question."""

    def __init__(self, pages: Sequence[SearchedPage]) -> None:
        counts = [_count_terms(page) for page in pages]
        lengths = [sum(count.values()) for count in counts]
        usual_length = fmean(lengths, [bool(page.questions) for page in pages])
        self._page_count = sum(bool(page.questions) for page in pages)
        dampings = [_SATURATION * (1 + _LENGTH_PENALTY * (length / usual_length - 1)) for length in lengths]
        places = defaultdict[_Term, list[int]](list)
        for place, count in enumerate(counts):
            for term in count:
                places[term].append(place)
        self._postings: dict[
            _Term, tuple[float, tuple[tuple[str, float], ...]]
        ] = {}  # a weight, and pages' scores
        while places:
            term, having = places.popitem()
            found = [(pages[at], counts[at].pop(term), dampings[at]) for at in having]
            weight = self._weight(term, [times * page.weight for page, times, _ in found])
            scores = ((page.key, page.weight * times / (times + damping)) for page, times, damping in found)
            self._postings[term] = weight, tuple(scores)

    def _weight(self, term: _Term, times_in_pages: Sequence[float]) -> float:
        """Return how much a term counts in a question.

        One that is common on one page and only mentioned on others is still rare, unlike in plain BM25.
        """
        kind, text = term
        spread = (sum(times_in_pages) / hypot(*times_in_pages)) ** 2
        letters = min(len(text), _LONG_WORD) if kind in ("stem", "spelling") else _USUAL_WORD
        rarity = log(1 + self._page_count / (1 + spread))
        return float(_TERM_WEIGHTS[kind] * rarity**_RARITY_POWER * (letters / _USUAL_WORD) ** _LENGTH_POWER)

    def shares_matched(self, words: Sequence[str]) -> dict[str, float]:
        """Return how much of a question's weight each page matches, from 0 to 1."""
        totals, whole = defaultdict[str, float](float), 0.0
        for term in sorted(_terms(words)):
            weight, scores = self._postings.get(term, (0, ()))
            if term[0] == "stem" and not scores:  # no page has the word, so it is as rare as can be
                weight = self._weight(term, [1])
            for page, score in scores:
                totals[page] += weight * score
            whole += weight
        return {page: total / whole for page, total in totals.items()}


class HelpIndex:
    """Searches the help pages, and returns their keys. Its tables are built when they are first needed."""

    def __init__(self, pages: Sequence[SearchedPage]) -> None:
        self._pages = pages
        self._names = [(fold(name), page.key) for page in pages for name in page.names]

    def named(self, typed: str) -> list[str]:
        """Find the pages that have exactly this name."""
        key = fold(typed)
        return [page for name, page in self._names if name == key]

    def exact(self, typed: str) -> list[str]:
        """Find the pages that have this name or, failing that, the one that lists this very question."""
        listed = self._listed.get(tuple(words_of(typed)))
        return self.named(typed) or ([listed] if listed else [])

    def search(self, typed: str) -> Ranking:
        """Rank the pages by their names, the starts of those, and what they answer. It always finds some."""
        key, words = fold(typed), words_of(typed)
        respelt = [self.respelt(word) for word in words]
        shares = self._bm25.shares_matched(respelt)
        about = sorted(shares, key=shares.__getitem__, reverse=True)
        begun = [page for name, page in self._names if name.startswith(key)]
        is_half_typed = typed.startswith("/") or (words and not self._knows(words[-1]))
        by_name = [*self.exact(typed), *(begun if is_half_typed else ())]
        found = [*by_name, *about[:1], *begun, *about] or self._spelt_most_like(key)
        known = [self._knows(word) for word in respelt if not is_filler(word)]
        is_clear = (
            bool(about) and shares[about[0]] >= _LEAST_SURE and any(known) and fmean(known) >= _LEAST_KNOWN
        )
        return Ranking(list(dict.fromkeys(found)), bool(by_name) or is_clear)

    def is_everyday(self, word: str) -> bool:
        """Whether a word is one that people use in questions about the rules and the bot."""
        return is_filler(word) or _stem(word) in self._stems_asked

    def respelt(self, word: str) -> str:
        """Return the known word that an unknown one is a slip for or the start of, or else the word itself."""
        if len(word) < _SHORTEST_SLIP or self._knows(word):
            return word
        known = self._words_by_initial.get(word[0], [])
        alike = process.extractOne(
            word, known, scorer=OSA.normalized_similarity, score_cutoff=_LEAST_LIKENESS
        )
        return alike[0] if alike else next((each for each in known if each.startswith(word)), word)

    def _knows(self, word: str) -> bool:
        return is_filler(word) or _stem(word) in self._stems

    def _spelt_most_like(self, key: str) -> list[str]:
        nearest = process.extract(key, [name for name, _ in self._names], scorer=fuzz.ratio, limit=25)
        return [self._names[place][1] for *_, place in nearest]

    @cached_property
    def _bm25(self) -> _Bm25:
        return _Bm25(self._pages)

    @cached_property
    def _listed(self) -> dict[tuple[str, ...], str]:
        """Each listed question or name, as words, with the key of the first page that has it."""
        pages = reversed(self._pages)
        return {tuple(words_of(text)): page.key for page in pages for text in (*page.names, *page.questions)}

    @cached_property
    def _words_by_initial(self) -> dict[str, list[str]]:
        """All the pages' words. The commonest come first, and so win when two are as near to a slip."""
        words = Counter(chain(*self._listed, *(words_of(page.text) for page in self._pages)))
        by_initial = defaultdict[str, list[str]](list)
        for word, _ in words.most_common():
            by_initial[word[:1]].append(word)
        return dict(by_initial)

    @cached_property
    def _stems(self) -> set[str]:
        return {*map(_stem, chain(*self._words_by_initial.values())), *_language().meanings}

    @cached_property
    def _stems_asked(self) -> set[str]:
        return set(map(_stem, chain(*self._listed)))
