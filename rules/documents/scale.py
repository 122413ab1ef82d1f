"""How far, how big and how long a trait works, and what each CAT means for those measures."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, cast, get_args

from pydantic import BeforeValidator

from rules.documents.base import Part
from rules.limits import MAX_CAT, NAME, OptionalName

Measure = Literal["range", "area", "size", "people", "speed", "magnitude"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

_BY_CAT: dict[Measure, tuple[str, ...]] = {
    "range": (
        *("touch", "the same room", "across the street", "down the block"),
        *("a few blocks", "across town", "as far as you see", "past the horizon"),
    ),
    "area": (
        *("one person's space", "a few people's space", "a room", "a few rooms"),
        *("a building", "a city block", "a neighbourhood", "a town"),
    ),
    "size": (
        *("a human", "heavy furniture", "a large animal", "a vehicle"),
        *("a large vehicle", "a building", "a large building", "a skyscraper"),
    ),
    "people": (
        *("one", "a few", "a small group", "a large group"),
        *("a crowd", "a huge crowd", "thousands", "many thousands"),
    ),
    "speed": (
        *("an average human", "a fast human", "a fast animal", "a car"),
        *("a train", "a maglev", "an airliner", "a jet fighter"),
    ),
    "magnitude": (
        *("small", "noticeable", "large", "very large"),
        *("massive", "destructive", "overwhelming", "cataclysmic"),
    ),
}

_CAT_SUM = re.compile(r"\bCAT\b(?: *(/) *2\b)?(?: *([+−-]) *(\d)\b)?", re.IGNORECASE | re.ASCII)
_MARK = re.compile(rf"\{{{_CAT_SUM.pattern} +(?P<measure>{'|'.join(MEASURES)})\}}", _CAT_SUM.flags)
_FORMS = 'Write "CAT", "CAT+2", "CAT-1", "CAT/2", a CAT from 0 to 7, or a few words such as "short".'


def measure_words(measure: Measure, cat: int) -> str:
    """Return what a CAT means for a measure, such as "a vehicle" for size at 3. One off the table takes its end."""
    return _BY_CAT[measure][max(0, min(cat, MAX_CAT))]


def _total(written: re.Match[str], cat: int) -> int:
    """Work out a sum such as "CAT+2". Half a CAT is rounded up."""
    halved, sign, step = written.group(1, 2, 3)
    return max(0, ((cat + 1) // 2 if halved else cat) + int(step or 0) * (1 if sign == "+" else -1))


def worked_out(text: str, cat: int | None) -> str:
    """Return a trait's text with each mark such as `{CAT+2 range}` in words, for this CAT if it is known."""

    def in_words(mark: re.Match[str]) -> str:
        measure = cast(Measure, mark["measure"].lower())
        written = mark[0][1:-1].removesuffix(" people")  # the text goes on to say of whom
        return written if cat is None else f"{written} ({measure_words(measure, _total(mark, cat))})"

    return _MARK.sub(in_words, text)


def _check_extent(given: object) -> object:
    """Validate one measure of a scale, which is a CAT, a sum on CAT or a few words."""
    if type(given) is int and 0 <= given <= MAX_CAT:
        return given
    if not isinstance(given, str) or len(given) > NAME:
        raise ValueError(_FORMS)
    if (words := given.strip()).isdecimal():
        return _check_extent(int(words))
    if re.search(r"\bcat(?![a-z])|^[+−-]\d+$", words, re.IGNORECASE) and not _CAT_SUM.fullmatch(words):
        raise ValueError(_FORMS)
    return words


Extent = Annotated[int | str, BeforeValidator(_check_extent)]


class Scale(Part):
    """A trait's reach. Each measure is a sum of CAT, one CAT as a number, or words that hold at any CAT."""

    range: Extent = ""
    area: Extent = ""
    size: Extent = ""
    people: Extent = ""
    speed: Extent = ""
    magnitude: Extent = ""
    count: OptionalName = ""  # anything else that grows with CAT, such as "CAT+1 limbs"
    lasts: OptionalName = ""  # "round", "scene", "rest", "session", "hunt", or other words

    @property
    def grows(self) -> bool:
        """Whether it says anything that depends on CAT."""
        return any(_CAT_SUM.search(str(getattr(self, key))) for key in (*MEASURES, "count"))

    def measures(self, cat: int | None) -> Iterator[tuple[Measure, str]]:
        """Yield each measure that it has, in words for this CAT. With None, a sum stays as it is written."""
        for measure in MEASURES:
            extent = getattr(self, measure)
            if isinstance(extent, int):
                yield measure, measure_words(measure, extent)
            elif cat is not None and (written := _CAT_SUM.fullmatch(extent)):
                yield measure, measure_words(measure, _total(written, cat))
            elif extent:
                yield measure, extent

    def counted(self, cat: int | None) -> str:
        """Return `count` with its sum worked out, such as "4 limbs"."""
        return self.count if cat is None else _CAT_SUM.sub(lambda each: str(_total(each, cat)), self.count)
