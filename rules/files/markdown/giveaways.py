"""Finding the public text that spells out one of the hunt's own secrets: its host, its palace or a trauma's answer."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules import limits
from rules.documents.plan import Passage, Plan, Trauma
from rules.documents.read_aloud import bare_lines
from rules.files.markdown.audience import PUBLIC_CALLOUT
from rules.files.markdown.lists import split_name

_WORD = re.compile(r"[^\W_]+")
_FIRST_SENTENCE = re.compile(r".*?(?:(?<=[a-z]{3})[.!?](?= )|$)", re.MULTILINE)
_VOUCHED_QUOTE = re.compile(rf"^ *> *{re.escape(PUBLIC_CALLOUT)}.*(?:\n *>.*)*", re.IGNORECASE | re.MULTILINE)
_FEWEST_WORDS = 4  # of a sentence. Fewer could be anyone's
_PARTICLES = frozenset(("of", "the", "de", "da", "van", "von"))


class Secret(NamedTuple):
    """The words that would give away one of a hunt's facts."""

    fact: str  # as a lead's `gives` has it
    words: str  # from `_plain`
    is_name: bool

    def is_in(self, plain: str) -> bool:
        """Whether a text from `_plain` has these words. A name counts only with its capitals."""
        return self.words in plain if self.is_name else self.words.casefold() in plain.casefold()

    def is_told_by(self, markdown: str) -> bool:
        return self.is_in(_plain(markdown))


def giveaways(plan: Plan) -> Iterator[tuple[Secret, Passage]]:
    """Yield each secret with the public text that spells it out.

    A name that the players meet in a second place is no secret, and a text that is meant to reveal one may tell it.
    """
    secrets = list(_secrets(plan))
    passages = list(plan.passages()) if secrets else []
    texts = [(each, _plain(each.public)) for each in passages if each.public and not _reveals(each)]
    questions = (trauma.question for profile in plan.anomalies for trauma in profile.traumas)
    names = _plain("\n".join((plan.title, *questions, *(each.name for each in passages))))
    for secret in secrets:
        telling = [each for each, text in texts if secret.is_in(text)]
        if not (secret.is_name and (len(telling) > 1 or secret.is_in(names))):
            yield from (
                (secret, each) for each in telling if secret.fact not in getattr(each.part, "gives", ())
            )


def hold_back_giveaways(plan: Plan, pages: Iterable[str]) -> None:
    """Hold back each public text from its paragraph that tells a secret, unless a `[!public]` quote tells it too."""
    found = list(giveaways(plan))
    vouched = _plain("\n".join(quote for page in pages if found for quote in _VOUCHED_QUOTE.findall(page)))
    for secret, passage in found:
        if not secret.is_in(vouched) and secret.is_told_by(passage.public):
            parts = passage.public.split("\n\n")
            first = next((at for at, each in enumerate(parts) if secret.is_told_by(each)), 0)
            plan.hold_back(passage, "\n\n".join(parts[first:]).strip(), "gives away")


def _secrets(plan: Plan) -> Iterator[Secret]:
    """Yield the proper names of a plan's hosts and palace, and the first sentence of each fact's notes.

    Any one word of a host's name counts in the phrase "Voss is the host".
    """
    named = [*(("host", profile.host) for profile in plan.anomalies), ("palace", plan.palace)]
    traumas = (trauma for profile in plan.anomalies for trauma in profile.traumas)
    answers = [(f"answer{number}", trauma.answer) for number, trauma in enumerate(traumas, 1)]
    for fact, notes in named:
        words = _plain(split_name(notes)[0] or notes[: limits.NAME].partition("\n")[0]).split()
        words = words[1:] if words[:1] == ["The"] else words
        if len(words) > 1 and all(word[0].isupper() or word in _PARTICLES for word in words):
            yield Secret(fact, f" {' '.join(words)} ", is_name=True)
            if fact == "host":
                yield from (Secret(fact, f" {word} is the host ", is_name=False) for word in words)
    for fact, notes in (*named, *answers):
        sentence = _FIRST_SENTENCE.match(notes[: limits.FORM_TEXT])
        if sentence and len((plain := _plain(sentence[0])).split()) >= _FEWEST_WORDS:
            yield Secret(fact, plain, is_name=False)


def _reveals(passage: Passage) -> bool:
    """Whether a passage is what the players read when the Admin reveals a host, the palace or a trauma."""
    return isinstance(passage.part, Trauma) or passage.notes_field in ("host", "palace")


def _plain(markdown: str) -> str:
    """Return a text's words alone, with a space on both sides of each."""
    return f" {' '.join(_WORD.findall(' '.join(bare_lines(markdown))))} "
