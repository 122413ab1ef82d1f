"""What is wrong with a file: its mistakes, the remarks that do not refuse it, and what a misspelling meant."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from itertools import product

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from rules import limits
from rules.events.uploads import Remark, RemarkKind
from rules.names import fold
from rules.refusal import Refusal

MOST_MISTAKES = 20

_PLACEHOLDER = re.compile(r"\{(\w+)\}")

MOST_REMARKS = 25

# Other ways to write one word of a key or a choice: the book's, longer forms and irregular singulars.
_SYNONYMS = {
    "anomalies": ("anomaly", "sins"),
    "strain": ("sin",),
    "defiances": ("blasphemies", "blasphemy"),
    "bursts": ("mental bursts", "psyche bursts"),
    "marks": ("strain marks", "sin marks"),
    "kit": ("kit points",),
    "cat": ("category",),
    "moves": ("tension moves",),
    "targets": ("pressure targets", "grudge targets"),
    "abilities": ("ability",),
    "injuries": ("injury",),
    "length": ("tag", "talisman"),
    "left": ("",),
    "severed": ("1", "i"),
    "fused": ("2", "ii"),
    "bound": ("3", "iii"),
    "mental": ("psyche",),
}


def fold_key(text: str) -> str:
    """Fold a file's key or choice for comparison, cutting it short so that `fold` never caches a long text."""
    return fold(text[: limits.LINE])


class Mistakes:
    """Collects all that is wrong with a file, to refuse it once with the whole list."""

    def __init__(self, of: str = "file") -> None:
        self._of = of
        self._found: list[Refusal] = []

    def add(self, where: str, problem: str, /, **arguments: object) -> None:
        """Note a mistake and its place in the file, to be refused later together with the others."""
        self._found.append(Refusal("{where}: " + problem if where else problem, where=where, **arguments))

    def add_unknown(self, where: str, problem: str, typed: str, known: Mapping[str, str]) -> None:
        """Add a mistake about an unknown name, with the likeliest one, or else the choices if they are few."""
        guess = closest(typed, known)
        choices = list(dict.fromkeys(known.values()))
        if guess:
            problem += " Did you mean “{guess}”?"
        elif choices and len("".join(choices)) <= 2 * limits.LINE:
            problem += " Choose from: {choices}."
        self.add(where, problem, typed=shorten(typed), guess=guess, choices=choices)

    def add_repeats(
        self, where: str, names: Iterable[str], key: Callable[[str], Hashable] = fold_key
    ) -> None:
        """Add a mistake for each name that folds like an earlier one, since commands could not tell the two apart."""
        seen: dict[Hashable, str] = {}
        for name in names:
            if key(name) in seen:
                problem = "“{first}” and “{second}” count as the same name. Rename or remove one."
                self.add(where, problem, first=shorten(seen[key(name)]), second=shorten(name))
            seen[key(name)] = name

    def refuse_if_any(self) -> None:
        if len(self._found) == 1:
            raise self._found[0]
        if self._found:
            raise self._as_one()

    def _as_one(self) -> Refusal:
        """Join the mistakes into one refusal that lists them."""
        lines = [f"That {self._of} has {{count}} mistakes:"]
        arguments: dict[str, object] = {"count": len(self._found), "more": len(self._found) - MOST_MISTAKES}
        for number, mistake in enumerate(self._found[:MOST_MISTAKES]):
            lines.append("• " + _PLACEHOLDER.sub(rf"{{\1_{number}}}", mistake.template))
            arguments |= {f"{key}_{number}": value for key, value in mistake.arguments.items()}
        if len(self._found) > MOST_MISTAKES:
            lines.append("…and {more} more.")
        return Refusal("\n".join(lines), **arguments)


class Remarks:
    """Collects what a file's owner should know about it, where that is no reason to refuse it."""

    def __init__(self) -> None:
        self._items: dict[RemarkKind, dict[str, None]] = {}

    def add(self, kind: RemarkKind, item: str) -> None:
        """Note an item under one kind of warning about the file, without repeats."""
        self._items.setdefault(kind, {})[item] = None

    def listed(self) -> list[Remark]:
        """Return one remark of each kind, with its first items and a count of the rest."""
        return [
            Remark(kind=kind, items=list(items)[:MOST_REMARKS], more=max(0, len(items) - MOST_REMARKS))
            for kind, items in self._items.items()
        ]


@cache
def spellings(*names: str) -> dict[str, str]:
    """Map every accepted spelling of these names, folded, to its name. Synonyms and singulars are included."""
    found = {}
    for name in names:
        for words in product(*([word, *_SYNONYMS.get(word, ())] for word in name.split("_"))):
            spelling = fold("".join(words))
            found[spelling] = found[spelling.removesuffix("s")] = name
    return found | {fold(name): name for name in names}


def closest(typed: str, known: Mapping[str, str], likeness: int = 60) -> str | None:
    """Return the name in `known` that is most like `typed`, or None if none is `likeness` per cent alike."""
    folded = fold(shorten(typed))
    alike = [
        match[0] for match in process.extract(folded, list(known), scorer=fuzz.ratio, score_cutoff=likeness)
    ]
    # Likeness alone takes "dise" for "die", since it counts a wrong letter twice.
    slips = [each for each in alike if len(each) == len(folded) and OSA.distance(each, folded) <= 1]
    return known[(slips or alike)[0]] if alike else None


def shorten(text: str) -> str:
    """Return enough of a file's text to recognise it, on one line."""
    start = "".join(char if char.isprintable() else " " for char in text[: limits.NAME])
    return start + "…" if len(text) > limits.NAME else start
