"""The rows of a random table or of the pressure levels: a list, numbered lines, or a pipe table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from rules.documents.plan import MOST_ROWS
from rules.files.markdown.prose import ProseReader, drop_start, text_of
from rules.files.spelling import shorten
from rules.refusal import Refusal

_FACES = r"[*_]{0,2}(?P<first>\d{1,5})(?: ?(?:\\?[-–—−‑/]|to) ?(?P<last>\d{1,5})|(?P<upward>\\?\+))?"
_NUMBERED = re.compile(
    rf" *(?:\\[-*] |\| *)?{_FACES}[*_]{{0,2}} *(?:\\?[:.)](?!\d)|\||[-–—] )(?:[*_]{{1,2}}(?= ))?"
)
_DICE = (6, 8, 10, 12, 20, 100)


class WrittenRow(NamedTuple):
    faces: range | None  # None: it has no number
    text: str


class Rows:
    def __init__(self, prose: ProseReader, *, bullets: bool) -> None:
        self.found: list[WrittenRow] = []
        self._prose = prose
        self._bullets = bullets

    def take_from(self, blocks: Sequence[SyntaxTreeNode]) -> str:
        """Gather the rows, and return the rest as text."""
        rest = []
        for block in blocks:
            if block.type == "ordered_list":
                start = int(block.children[0].info)
                for face, item in enumerate(block.children, start):
                    self.found.append(WrittenRow(range(face, face + 1), self._prose.blocks(item.children)))
            elif block.type == "bullet_list" and self._bullets:
                for item in block.children:
                    self._take_bullet(item)
            else:
                rest.append(self._prose.blocks([block], self._take_line))
        if len(self.found) > MOST_ROWS:
            problem = "The list that starts “{start}” has more than {limit} rows, which is the limit."
            raise Refusal(problem, start=shorten(self.found[0].text), limit=MOST_ROWS)
        return "\n\n".join(filter(None, rest))

    def _take_bullet(self, item: SyntaxTreeNode) -> None:
        number = _NUMBERED.match(text_of(item.children[0])) if item.children else None
        if number:
            drop_start(item.children[0], number.end())
        self.found.append(WrittenRow(_faces(number) if number else None, self._prose.blocks(item.children)))

    def _take_line(self, line: str) -> bool:
        if number := _NUMBERED.match(line):
            text = self._prose.inline(line[number.end() :].strip().removesuffix("|").strip())
            self.found.append(WrittenRow(_faces(number), text))
        return bool(number)


def _faces(number: re.Match[str]) -> range:
    """A die's highest face is printed as zeros, so `51-00` ends at 100. `4+` ends with the smallest die that fits."""
    first, written = int(number["first"]), number["last"] or number["first"]
    last = int(written) or (10 ** len(written) if first or written == "00" == number["first"] else 0)
    if number["upward"]:
        last = next((die for die in _DICE if die >= first), first)
    first = first if first or number["last"] else last
    return range(min(first, last), max(first, last) + 1)
