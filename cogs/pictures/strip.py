"""The table's tags as one low picture: paper strips, slashed in ink."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil, cos, pi, sin, tau
from random import Random

from PIL import Image, ImageDraw

from cogs.pictures.ink import BLACK, GREY, PAPER, RED, Polygon, stencil, to_small_png
from cogs.pictures.lettering import label, line_height, measure, shorten, write
from cogs.pictures.shapes import StripTag

# A phone shows the strip at a third of this size, so no text is under 30 pixels.
WIDTH = 960
MOST_TAGS = 6
_TEXT_SIZE = 30
_GAP = 6
_TAG_HEIGHTS = {1: 100, 2: 92, 3: 72}  # by the number of rows
_MARK_SIZE = 32
_TEXT_INDENT = 52
_NOTCH = 12
_WIDEST_SLOT = 44
_SLASH_VARIANTS = 7


def _star(points: int, inner: float) -> Polygon:
    """Return the corners of a star in a unit square, given its number of points and inner radius."""
    corners = [(tau * step / (2 * points), inner if step % 2 else 0.5) for step in range(2 * points)]
    return [(0.5 + sin(angle) * radius, 0.5 - cos(angle) * radius) for angle, radius in corners]


_MARKS: dict[str, tuple[int, list[Polygon]]] = {
    "tension": (RED, [[(0.7, 0), (0.1, 0.58), (0.45, 0.58), (0.3, 1), (0.9, 0.38), (0.55, 0.38)]]),
    "pressure": (
        RED,
        [[(0.05, 0), (0.95, 0), (0.5, 0.7)], [(0.05, 0.78), (0.95, 0.78), (0.95, 1), (0.05, 1)]],
    ),
    "execution": (
        RED,
        [[(0.5, 1), (0.36, 0), (0.64, 0)], [(0.1, 0.22), (0.9, 0.22), (0.9, 0.4), (0.1, 0.4)]],
    ),
    "task": (BLACK, [[(0.5, 0.05), (0.95, 0.5), (0.5, 0.95), (0.05, 0.5)]]),
    "clock": (BLACK, [[(0.15, 0), (0.85, 0), (0.56, 0.5), (0.85, 1), (0.15, 1), (0.44, 0.5)]]),
    "complication": (BLACK, [_star(8, 0.27)]),
    "opponent": (
        BLACK,
        [[(0.05, 0), (0.33, 0.35), (0.67, 0.35), (0.95, 0), (0.9, 0.6), (0.5, 1), (0.1, 0.6)]],
    ),
}


def draw_strip(tags: Sequence[StripTag]) -> bytes:
    """Draw the first `MOST_TAGS` tags as a PNG, with "+N" for the rest."""
    shown = tags[:MOST_TAGS]
    columns = 2 if len(shown) > 1 else 1
    rows = max(1, ceil(len(shown) / columns))
    height = _TAG_HEIGHTS[rows]
    sheet = Image.new("L", (WIDTH, rows * (height + _GAP) + _GAP), BLACK)
    room = WIDTH - _GAP
    if len(tags) > len(shown):
        more, size = f"+{len(tags) - len(shown)}", 40
        room -= measure(more, size) + 2 * _GAP
        write(sheet, room + _GAP, (sheet.height - line_height(size)) // 2, more, size, PAPER)
    step = room // columns
    for index, tag in enumerate(shown):
        row, column = divmod(index, columns)
        span = columns - column if index == len(shown) - 1 else 1  # an odd one out fills its row
        paper = _draw_tag(tag, label(tag.name, index + 1), span * step - _GAP, height)
        sheet.paste(paper, (_GAP + column * step, _GAP + row * (height + _GAP)))
    return to_small_png(sheet)  # it is uploaded at every slash


@lru_cache(maxsize=32)  # a slash changes one tag, and leaves the rest of its strip as it was
def _draw_tag(tag: StripTag, name: str, width: int, height: int) -> Image.Image:
    paper = Image.new("L", (width, height), PAPER)
    paper.paste(BLACK, (width - _NOTCH, 0), _notch(height))
    if tag.kind in _MARKS:
        paper.paste(_MARKS[tag.kind][0], (10, (height - _MARK_SIZE) // 2), _mark(tag.kind))
    right = width - _NOTCH - 6
    spare = height - _TAG_HEIGHTS[3]
    write(paper, _TEXT_INDENT, spare // 5, shorten(name, _TEXT_SIZE, right - _TEXT_INDENT), _TEXT_SIZE, BLACK)

    count, size = f"{tag.slashes}/{tag.length}", _TEXT_SIZE + 2 + spare // 4
    count_left = right - measure(count, size)
    tone = RED if tag.slashes >= tag.length else BLACK
    write(paper, count_left, height - line_height(size) - spare // 8, count, size, tone)
    _draw_slashes(paper, tag, count_left - 16, top=37 + spare // 4, bottom=height - 4 - spare // 8)
    return paper


def _draw_slashes(paper: Image.Image, tag: StripTag, right: int, top: int, bottom: int) -> None:
    pen = ImageDraw.Draw(paper)
    slot = min(_WIDEST_SLOT, (right - _TEXT_INDENT) / max(1, tag.length))
    # Seeded by the name, so that old slashes keep their shape when a new one is added.
    hand = Random(ascii(tag.name))
    for index in range(tag.length):
        left = round(_TEXT_INDENT + index * slot)
        pen.rectangle((left, bottom - 4, left + max(2, round(slot * 0.7)), bottom - 1), GREY)
        if index < tag.slashes:
            slash = _slash(hand.randrange(_SLASH_VARIANTS), round(slot * 0.7) + 9, bottom - top + 2)
            paper.paste(RED, (left - 2, top + hand.randint(-1, 1)), slash)


@lru_cache(maxsize=128)
def _slash(variant: int, width: int, height: int) -> Image.Image:
    """Draw one slash: a brush stroke pulled down to the left, with a stray bristle's trail beside it."""
    hand = Random(variant)
    start, end = hand.uniform(0.7, 0.86), hand.uniform(0.04, 0.2)
    bow, weight = hand.uniform(-0.08, 0.06), hand.uniform(3.6, 4.8) * min(1, width / 28) / width

    def stroke(first: int, last: int, shift: float, weight: float) -> Polygon:
        left_edge, right_edge = [], []
        for step in range(first, last + 1):
            along = step / 10
            centre = start + (end - start) * along + bow * sin(pi * along) + shift
            half = weight * (1.15 - along**2) * hand.uniform(0.9, 1.1)
            left_edge.append((centre - half, along))
            right_edge.append((centre + half, along * 0.88 + 0.12))
        return left_edge + right_edge[::-1]

    trail = stroke(hand.randint(2, 4), hand.randint(8, 10), weight * 1.5, weight / 5)
    return stencil((width, height), stroke(0, 10, 0, weight), trail)


@cache
def _mark(kind: str) -> Image.Image:
    """Return the mask of the emblem for a kind of tag."""
    return stencil((_MARK_SIZE, _MARK_SIZE), *_MARKS[kind][1])


@cache
def _notch(height: int) -> Image.Image:
    """Return the mask of the triangle that is cut from a tag's right end."""
    return stencil((_NOTCH, height), [(1, 0), (0, 0.5), (1, 1)])
