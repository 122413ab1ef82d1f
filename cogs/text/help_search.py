"""Finds the help pages that answer what someone has typed, and notices when it sounds like distress.

Pages are ranked by BM25 over their names, their text and the questions listed for them. A text's terms are its words,
their stems and synonyms, and pairs of those. The weights were chosen by cross-validation over the listed questions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, combinations, pairwise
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
_SHORTEST_SLIP, _LONGEST_COMPOUND = 4, 20  # letters
_NEARBY = 3  # words
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")

_TermKind = Literal["stem", "spelling", "meaning", "filler", "phrase", "order", "nearby", "whole"]
_Term = tuple[_TermKind, str]
_Postings = tuple[tuple[int, float], ...]  # the place of each page that has a term, and how often
_TERM_WEIGHTS: dict[_TermKind, float] = {
    "stem": 1,
    "spelling": 0.3,  # the word as it was typed
    "meaning": 0.45,  # a line of synonyms that has the word
    "filler": 0.6,
    "phrase": 0.25,  # two neighbours, in order
    "order": 0.3,  # two meanings in order, filler aside, which tells attacking a foe from a foe attacking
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


def words_of(text: str) -> list[str]:
    """Split a text into words, without case, accents or apostrophes."""
    return [fold(word) for word in _WORD.findall(text)]


def is_filler(word: str) -> bool:
    """Whether a word, such as "how" or "please", says nothing about the subject of a question."""
    return word in _language().filler


def distress_in(typed: str) -> Literal["likely", "possible"] | None:
    """Say whether typed words sound like distress. It is only "possible" if they also speak of the game."""
    patterns = _distress_patterns()
    clauses = [" ".join(words_of(clause)) for clause in re.split(r"[.,;!?…]", typed)]
    found = {kind for kind, pattern in patterns.items() if any(map(pattern.search, clauses))}
    if "certain" in found or found == {"possible"}:
        return "likely"
    return "possible" if "possible" in found else None


@cache
def _distress_patterns() -> dict[str, re.Pattern[str]]:
    return {
        kind: re.compile(rf"\b(?:{'|'.join(lines.splitlines())})\b")
        for kind, lines in read_help_file("help_words.toml")["distress"].items()
    }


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
    return _Language(frozenset(listed["filler"].split()), our_stems, dict(meanings))


def _searched_stem(word: str) -> str:
    """Return the stem that a word is searched by, which is the same in both vocabularies. Filler stays whole."""
    return word if is_filler(word) else _language().our_stems.get(_stem(word), _stem(word))


def _terms(words: Sequence[str]) -> set[_Term]:
    """Return all that some words are searched by."""
    language = _language()
    terms: set[_Term] = set()
    stems, meanings = [], []
    for word in words:
        stems.append(stem := _searched_stem(word))
        if word in language.filler:
            terms.add(("filler", word))
            continue
        meant = language.meanings.get(stem, ())
        meanings.append(meant[0] if meant else stem)
        terms |= {("stem", stem), ("spelling", word)}
        terms.update(("meaning", each) for each in meant)
    terms.update(("phrase", f"{first} {second}") for first, second in pairwise(["^", *stems, "$"]))
    terms.update(("order", f"{first} {second}") for first, second in pairwise(meanings))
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
        self._postings: dict[_TermKind, dict[str, _Postings]] = {kind: {} for kind in _TERM_WEIGHTS}
        lengths = [self._add(place, page) for place, page in enumerate(pages)]
        usual_length = fmean(lengths, [bool(page.questions) for page in pages])
        self._pages = [
            (page.key, page.weight, _SATURATION * (1 + _LENGTH_PENALTY * (length / usual_length - 1)))
            for page, length in zip(pages, lengths, strict=True)
        ]
        self._page_count = sum(bool(page.questions) for page in pages)

    def _add(self, place: int, page: SearchedPage) -> float:
        """Post a page under each of its terms, and return its length."""
        counts = _count_terms(page)
        # Most terms are on one page only, so they can share their postings, which saves megabytes.
        shared = {times: ((place, times),) for times in set(counts.values())}
        for (kind, text), times in counts.items():
            self._postings[kind][text] = self._postings[kind].get(text, ()) + shared[times]
        return sum(counts.values())

    def _weight(self, term: _Term, times_in_pages: Sequence[float]) -> float:
        """Return how much a term counts in a question.

        One that is common on one page and only mentioned on others is still rare, unlike in plain BM25.
        """
        kind, text = term
        spread = (sum(times_in_pages) / hypot(*times_in_pages)) ** 2
        letters = min(len(text), _LONG_WORD) if kind in ("stem", "spelling") else _USUAL_WORD
        rarity = log(1 + self._page_count / (1 + spread))
        return float(_TERM_WEIGHTS[kind] * rarity**_RARITY_POWER * (letters / _USUAL_WORD) ** _LENGTH_POWER)

    def has_phrase(self, words: Sequence[str]) -> bool:
        """Whether some page has these two words side by side."""
        return " ".join(map(_searched_stem, words)) in self._postings["phrase"]

    def shares_matched(self, words: Sequence[str]) -> dict[str, float]:
        """Return how much of a question's weight each page matches, from 0 to 1."""
        totals, whole = defaultdict[str, float](float), 0.0
        for kind, text in sorted(_terms(words)):
            found = [(*self._pages[place], times) for place, times in self._postings[kind].get(text, ())]
            if not found and kind != "stem":
                continue
            # A word that no page has is as rare as can be.
            weight = self._weight((kind, text), [share * times for _, share, _, times in found] or [1])
            for key, share, damping, times in found:
                totals[key] += weight * share * times / (times + damping)
            whole += weight
        return {page: total / whole for page, total in totals.items()}


class HelpNames:
    """Finds help pages by their names alone, which needs no index, and returns their keys."""

    def __init__(self, names_by_key: Mapping[str, Sequence[str]]) -> None:
        self._names = [(fold(name), key) for key, names in names_by_key.items() for name in names]

    def named(self, typed: str) -> list[str]:
        """Find the pages that have exactly this name."""
        folded = fold(typed)
        return [key for name, key in self._names if name == folded]

    def begun(self, typed: str) -> list[str]:
        """Find the pages with a name that starts with this."""
        folded = fold(typed)
        return [key for name, key in self._names if name.startswith(folded)]

    def spelt_like(self, typed: str, least_likeness: float = 0) -> list[str]:
        """Find the pages whose names are spelt most like this, the nearest first."""
        names = [name for name, _ in self._names]
        nearest = process.extract(
            fold(typed), names, scorer=fuzz.ratio, limit=25, score_cutoff=100 * least_likeness
        )
        return [self._names[place][1] for *_, place in nearest]

    def search(self, typed: str) -> Ranking:
        """Rank the pages whose names this is, begins, misspells or mentions. It always finds some."""
        words = words_of(typed)
        phrases = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
        mentioned = sorted(
            (each for each in self._names if each[0] in phrases), key=lambda each: -len(each[0])
        )
        found = [
            *self.named(typed),
            *self.begun(typed),
            *self.spelt_like(typed, _LEAST_LIKENESS),
            *(key for _, key in mentioned),
        ]
        return Ranking(list(dict.fromkeys(found or self.spelt_like(typed))), bool(found))


class HelpIndex:
    """Searches the help pages by all that they say and answer, and returns their keys.

    Building one takes too long for the event loop.
    """

    def __init__(self, pages: Sequence[SearchedPage]) -> None:
        self.names = HelpNames({page.key: page.names for page in pages})
        self._bm25 = _Bm25(pages)
        self._listed = {  # each question or name, with the first page that has it
            " ".join(words_of(text)): page.key
            for page in reversed(pages)
            for text in (*page.names, *page.questions)
        }
        words = Counter(chain.from_iterable(map(str.split, self._listed)))
        self._stems_asked = set(map(_stem, words))
        words.update(word for page in pages for word in words_of(page.text))
        self._stems = {*map(_stem, words), *_language().meanings}
        self._words_by_initial: dict[str, list[str]] = {}
        for word, _ in words.most_common():  # so the commoner wins when two are as near to a slip
            self._words_by_initial.setdefault(word[:1], []).append(word)

    def exact(self, typed: str) -> list[str]:
        """Find the pages that have this name or, failing that, the one that lists this very question."""
        listed = self._listed.get(" ".join(words_of(typed)))
        return self.names.named(typed) or ([listed] if listed else [])

    def search(self, typed: str) -> Ranking:
        """Rank the pages by their names, the starts of those, and what they answer. It always finds some."""
        words = words_of(typed)
        respelt = [part for word in words for part in self._parted(self.respelt(word))]
        shares = self._bm25.shares_matched(respelt)
        about = sorted(shares, key=shares.__getitem__, reverse=True)
        begun = self.names.begun(typed)
        is_half_typed = typed.startswith("/") or (words and not self._knows(words[-1]))
        by_name = [*self.exact(typed), *(begun if is_half_typed else ())]
        found = [*by_name, *about[:1], *begun, *about] or self.names.spelt_like(typed)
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

    def _parted(self, word: str) -> Sequence[str]:
        """Split an unknown word that runs a known phrase together, as "houserule" does. Any other stays whole."""
        if self._knows(word) or len(word) > _LONGEST_COMPOUND:
            return [word]
        cuts = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        return next(filter(self._bm25.has_phrase, cuts), [word])

    def _knows(self, word: str) -> bool:
        return is_filler(word) or _stem(word) in self._stems
