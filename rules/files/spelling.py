"""The ways in which a key may be spelt, and what to say about one that is misspelt."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import product

from rules import limits
from rules.names import fold
from rules.refusal import Refusal

# Other ways to write one word of a key: the book's vocabulary, longer forms and irregular singulars.
_SYNONYMS = {
    "anomalies": ("anomaly", "sins"),
    "strain": ("sin",),
    "defiances": ("blasphemies", "blasphemy"),
    "bursts": ("mental bursts", "psyche bursts"),
    "marks": ("strain marks", "sin marks"),
    "kit": ("kit points",),
    "cat": ("category",),
    "moves": ("tension moves",),
    "abilities": ("ability",),
    "injuries": ("injury",),
    "length": ("tag", "talisman"),
    "left": ("",),
}


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name by its folded spellings, singular ones included."""
    found = {}
    for name in names:
        for words in product(*([word, *_SYNONYMS.get(word, ())] for word in name.split("_"))):
            spelling = fold("".join(words))
            found[spelling] = found[spelling.removesuffix("s")] = name
    return found


def fold_key(text: str) -> str:
    """No key or choice is long, and `fold` would keep a long text in its cache."""
    return fold(text[: limits.LINE])


def closest(typed: str, known: Mapping[str, str], likeness: float = 0.6) -> str | None:
    """The name whose folded spelling in `known` is most like `typed`, if any is alike enough."""
    matches = get_close_matches(fold(shorten(typed)), known, n=1, cutoff=likeness)
    return known[matches[0]] if matches else None


def unknown(where: str, problem: str, typed: str, known: Mapping[str, str]) -> Refusal:
    """Refuse `typed`, with the name that it probably meant, or else the choices if they are few."""
    guess = closest(typed, known)
    choices = list(dict.fromkeys(known.values()))
    if guess:
        problem += " Did you mean “{guess}”?"
    elif choices and len("".join(choices)) <= 2 * limits.LINE:
        problem += " Choose from: {choices}."
    else:
        choices = []
    return mistake(where, problem, typed=shorten(typed), guess=guess, choices=choices)


def mistake(where: str, problem: str, /, **arguments: object) -> Refusal:
    """A refusal that starts with the path of the field at fault."""
    return Refusal("{where}: " + problem if where else problem, where=where, **arguments)


def shorten(text: str) -> str:
    """Enough of a file's text to recognise it, on one line."""
    start = "".join(char if char.isprintable() else " " for char in text[: limits.NAME])
    return start + "…" if len(text) > limits.NAME else start
