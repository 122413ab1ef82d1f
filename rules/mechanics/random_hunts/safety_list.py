"""Reading a table's safety list, as its players worded it, to tell which stories to leave out."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from rules.data import TYPES
from rules.data.stories import Topic, case_keys, read_case, read_setting, read_topic_words, setting_keys
from rules.documents.plan import Plan
from rules.names import fold

_CLAUSE_END = re.compile(r"[,;.!?/&+\n]|\b(?:and|also|but)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ie[sd]|ings?|e[sd]|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(?<=\w{2})(\w)\1$")
_SLIP = 82  # per cent alike: one wrong letter in six
_SHORTEST_SLIP = 5  # a shorter word with one letter changed is usually another word


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    """Return a word without its ending, so that "drowns" and "drowning" are the same."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", fold(word)))


def _stems(text: str) -> str:
    """Return a text's stems with a space on both sides of each, so that `in` finds whole words and phrases."""
    return f" {' '.join(map(_stem, _WORD.findall(text)))} "


_CLOCK_FIRES = _stems("this fires")  # which is no fire


class _Wording(NamedTuple):
    """The ways of naming each topic, as stems."""

    topics: dict[str, set[Topic]]  # longest phrase first
    victims: set[str]
    harms: set[str]
    ignored: set[str]


@cache
def _wording() -> _Wording:
    written = read_topic_words()
    topics: dict[str, set[Topic]] = {}
    for topic, phrases in written.topics.items():
        for phrase in (topic, *phrases.split(",")):
            topics.setdefault(_stems(phrase), set()).update([topic, *written.includes.get(topic, ())])
    for victim, harmed in written.victims.items():
        for phrase in victim.split(","):
            topics.setdefault(_stems(phrase), set()).update(harmed)
    return _Wording(
        topics=dict(sorted(topics.items(), key=lambda each: -each[0].count(" "))),
        victims={_stems(phrase) for victim in written.victims for phrase in victim.split(",")},
        harms={_stems(phrase) for phrase in written.harms.split(",")},
        ignored=set(_stems(written.ignored).split()),
    )


def _phrases_in(clause: str) -> Iterator[str]:
    """Yield the known phrases in a clause, then each other word of substance, with any that it may be a slip for."""
    wording, left = _wording(), _stems(clause)
    for phrase in wording.topics:
        if phrase in left:
            yield phrase
            left = left.replace(phrase, "  ")
    for word in set(left.split()) - wording.ignored:
        yield f" {word} "
        alike = (each for each in wording.topics if len(word) >= _SHORTEST_SLIP and each[1] == word[0])
        if near := process.extractOne(
            word, alike, scorer=fuzz.ratio, processor=str.strip, score_cutoff=_SLIP
        ):
            yield near[0]


class SafetyList:
    """The topics that a table's safety list names, and the words in which it names them.

    Topics to be kept off-screen count too, since a case puts its subject at the centre of play.
    """

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.topics: set[Topic] = set()
        self._words: set[str] = set()
        for clause in (clause for entry in entries for clause in _CLAUSE_END.split(entry)):
            wording, phrases = _wording(), set(_phrases_in(clause))
            # "Animal death" is about neither all death nor all animals.
            harmed = phrases & wording.victims and any(harm in _stems(clause) for harm in wording.harms)
            phrases -= wording.harms if harmed else set()
            for phrase in phrases:
                self.topics |= wording.topics.get(phrase, set())
            self._words |= phrases - wording.victims if harmed else phrases

    def rules_out(self, text: str, topics: Iterable[Topic] | None = None) -> bool:
        """Whether a text touches the list, by the `topics` that its writer gave it or by a listed word.

        With no `topics`, any word for a listed topic counts.
        """
        if not self.topics.isdisjoint(topics or ()):
            return True
        words = self._words
        if topics is None and self.topics:
            words = words | {phrase for phrase, named in _wording().topics.items() if named <= self.topics}
        stems = _stems(text).replace(_CLOCK_FIRES, " ") if words else ""
        return any(word in stems for word in words)


def entries_touched(plan: Plan, entries: Collection[str]) -> list[str]:
    """Return the entries of a safety list that a rolled hunt touches, as it may if they were added after the roll."""
    origin = plan.rolled
    if not (entries and origin.stamps):
        return []
    topics: list[Topic] = []
    if origin.setting in setting_keys() and any(origin.case in case_keys(each) for each in TYPES):
        topics = [*read_case(origin.case).topics, *read_setting(origin.setting).topics]
    texts = [plan.title, plan.notes, *(each.name for each in plan.leads)]
    texts += [text for passage in plan.passages() for text in (passage.public, passage.notes)]
    text = "\n".join(texts)
    return [entry for entry in entries if SafetyList([entry]).rules_out(text, topics)]
