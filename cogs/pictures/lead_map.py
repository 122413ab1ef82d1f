"""The investigation as a web of cards joined by red thread."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import cos, dist, sin, tau
from typing import NamedTuple

from PIL import Image, ImageDraw

from cogs.pictures.ink import BLACK, OVERSAMPLING, PAPER, RED, Point, Polygon, stencil, to_png
from cogs.pictures.lettering import drawable, label, line_height, measure, shorten, wrap, write
from cogs.pictures.map_layout import CARD_WIDTH, SHORTEST_CARD, Arrow, Rectangle, arrange, lay_out
from cogs.pictures.shapes import MapLead

_NAME_SIZE, _SMALL_SIZE = 21, 16
_PADDING = 15
_ICON_SIZE = 24
_TEXT_LEFT = 48
_TEXT_WIDTH = CARD_WIDTH - _TEXT_LEFT - _PADDING
_BADGE_HEIGHT, _BADGE_PADDING, _BADGE_GAP = 23, 6, 4
_MOST_BADGE_ROWS = 4  # bounds the canvas
_LEGEND_ROW, _LEGEND_MARGIN, _LEGEND_GAP = 40, 24, 28
_SAMPLE_SIZE = (44, 28)
_NARROWEST_SHEET = 480

_ICONS: dict[str, list[Polygon]] = {
    "person": [
        [(0.5 + 0.24 * cos(tau * step / 16), 0.25 + 0.24 * sin(tau * step / 16)) for step in range(16)],
        [(0.05, 1), (0.12, 0.7), (0.34, 0.57), (0.66, 0.57), (0.88, 0.7), (0.95, 1)],
    ],
    "place": [
        [(0, 0.48), (0.5, 0), (1, 0.48), (0.86, 0.48), (0.86, 0.62), (0.14, 0.62), (0.14, 0.48)],
        [(0.14, 0.6), (0.38, 0.6), (0.38, 1), (0.14, 1)],
        [(0.62, 0.6), (0.86, 0.6), (0.86, 1), (0.62, 1)],
    ],
    "thing": [[(0.5, 0), (0.95, 0.5), (0.5, 1), (0.05, 0.5)]],
}


class _Card(NamedTuple):
    """The words on one lead's card in the map, already wrapped into lines."""

    lead: MapLead
    heading: list[str]
    name: list[str]
    badges: list[list[str]]
    references: list[str]

    @property
    def text_height(self) -> int:
        return (
            (len(self.heading) + len(self.references)) * line_height(_SMALL_SIZE)
            + len(self.name) * line_height(_NAME_SIZE)
            + len(self.badges) * (_BADGE_HEIGHT + _BADGE_GAP)
        )


def draw_map(leads: Sequence[MapLead]) -> bytes:
    """Draw the leads as a PNG. Links too tangled for an arrow are written on their card, by number."""
    index_of = {lead.name: index for index, lead in enumerate(leads)}
    links = {(index, index_of[name]) for index, lead in enumerate(leads) for name in lead.leads_to}
    grid = arrange([lead.opening for lead in leads], {link for link in links if link[0] != link[1]})
    numbered = {target for _, target in grid.undrawn}
    cards = [
        _compose(lead, index + 1, index in numbered, sorted(b + 1 for a, b in grid.undrawn if a == index))
        for index, lead in enumerate(leads)
    ]
    layout = lay_out(grid, [max(SHORTEST_CARD, card.text_height + 2 * _PADDING) for card in cards])

    width = max(layout.width, _NARROWEST_SHEET)
    entries = _legend_entries(leads, bool(layout.arrows), bool(numbered))
    legend = _rows(((entry, _legend_width(entry)) for entry in entries), width - _LEGEND_MARGIN)
    sheet = Image.new("L", (width, layout.height + len(legend) * _LEGEND_ROW + _LEGEND_MARGIN), PAPER)
    for arrow in layout.arrows:
        _draw_thread(sheet, arrow.points)
    for arrow in layout.arrows:
        _draw_heads(sheet, arrow)
    for card, box in zip(cards, layout.boxes, strict=True):
        _draw_card(sheet, card, box)
    _draw_legend(sheet, legend, layout.height)
    return to_png(sheet)


def _compose(lead: MapLead, position: int, numbered: bool, references: list[int]) -> _Card:
    """Wrap a lead's heading, name, facts and references into the lines of its card on the map."""
    heading = [f"#{position}"] if numbered and drawable(lead.name) else []
    heading += ["OPENING"] if lead.opening else []
    facts = [fact if drawable(fact) else "?" for fact in lead.gives]
    facts = [shorten(label(fact, 0), _SMALL_SIZE, _TEXT_WIDTH - 2 * _BADGE_PADDING) for fact in facts]
    badges = _rows(((fact, _badge_width(fact) + _BADGE_GAP) for fact in facts), _TEXT_WIDTH + _BADGE_GAP)
    if len(badges) > _MOST_BADGE_ROWS:
        badges[_MOST_BADGE_ROWS - 1 :] = [[f"+{sum(map(len, badges[_MOST_BADGE_ROWS - 1 :]))} more"]]
    written = " ".join(["to", *(f"#{number}" for number in references)]) if references else ""
    return _Card(
        lead,
        wrap(" ".join(heading), _SMALL_SIZE, _TEXT_WIDTH),
        wrap(label(lead.name, position), _NAME_SIZE, _TEXT_WIDTH),
        badges,
        wrap(written, _SMALL_SIZE, _TEXT_WIDTH),
    )


def _rows(items: Iterable[tuple[str, int]], width: int) -> list[list[str]]:
    """Break items, each given with its width, into rows that fit a width."""
    rows: list[list[str]] = []
    room = 0
    for item, item_width in items:
        if item_width > room:
            rows.append([])
            room = width
        rows[-1].append(item)
        room -= item_width
    return rows


def _draw_card(sheet: Image.Image, card: _Card, box: Rectangle) -> None:
    lead, height = card.lead, box.bottom - box.top
    sheet.paste(_blank_card(lead.kind, lead.known, lead.opening, (CARD_WIDTH, height)), box[:2])
    tone = PAPER if lead.known else BLACK
    sheet.paste(tone, (box.left + _PADDING + 1, box.top + (height - _ICON_SIZE) // 2), _icon(lead.kind))
    left, top = box.left + _TEXT_LEFT, box.top + (height - card.text_height) // 2
    top = _write_lines(sheet, left, top, card.heading, _SMALL_SIZE, tone)
    top = _write_lines(sheet, left, top, card.name, _NAME_SIZE, tone)
    for row in card.badges:
        badge_left = left
        for fact in row:
            _draw_badge(sheet, badge_left, top + _BADGE_GAP, fact)
            badge_left += _badge_width(fact) + _BADGE_GAP
        top += _BADGE_HEIGHT + _BADGE_GAP
    _write_lines(sheet, left, top + 2, card.references, _SMALL_SIZE, PAPER if lead.known else RED)


def _write_lines(sheet: Image.Image, left: int, top: int, lines: list[str], size: int, tone: int) -> int:
    """Write lines one under another, and return the y just below the last."""
    for line in lines:
        write(sheet, left, top, line, size, tone)
        top += line_height(size)
    return top


@lru_cache(maxsize=16)
def _blank_card(kind: str, known: bool, opening: bool, size: tuple[int, int]) -> Image.Image:
    """Draw a lead's card without words: solid black if known, a dashed outline if not, and framed in red for an
    opening.
    """
    card = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING), PAPER)
    inset = 0
    if opening:
        _fill_shape(card, kind, 0, RED)
        _fill_shape(card, kind, 5, PAPER)
        inset = 8
    _fill_shape(card, kind, inset, BLACK)
    if not known:
        _fill_shape(card, kind, inset + 2, PAPER)
        edge, dash = inset * OVERSAMPLING, 14 * OVERSAMPLING
        clear = (edge + 4 * OVERSAMPLING if kind == "place" else 20 * OVERSAMPLING) + dash // 3
        for x in range(clear, card.width - clear, dash):
            card.paste(PAPER, (x, edge, x + dash // 3, card.height - edge))
        for y in range(clear, card.height - clear, dash):
            card.paste(PAPER, (edge, y, card.width - edge, y + dash // 3))
    return card.reduce(OVERSAMPLING)


def _fill_shape(card: Image.Image, kind: str, inset: int, tone: int) -> None:
    """Fill a card's shape: rounded for a person, with cut corners for a thing, and square for a place."""
    pen = ImageDraw.Draw(card)
    near = inset * OVERSAMPLING
    right, bottom = card.width - 1 - near, card.height - 1 - near
    if kind == "thing":
        cut = (16 - inset * 0.6) * OVERSAMPLING
        upper = [(near, near + cut), (near + cut, near), (right - cut, near), (right, near + cut)]
        pen.polygon(upper + [(x, bottom + near - y) for x, y in reversed(upper)], tone)
    else:
        radius = (22 - inset) * OVERSAMPLING if kind == "person" else 0
        pen.rounded_rectangle((near, near, right, bottom), radius, tone)


@cache
def _icon(kind: str) -> Image.Image:
    return stencil((_ICON_SIZE, _ICON_SIZE), *_ICONS.get(kind, []))


def _badge_width(fact: str) -> int:
    return measure(fact, _SMALL_SIZE) + 2 * _BADGE_PADDING


def _draw_badge(sheet: Image.Image, left: int, top: int, fact: str) -> None:
    """Draw the red label that names a fact which a lead gives."""
    sheet.paste(RED, (left, top, left + _badge_width(fact), top + _BADGE_HEIGHT))
    write(sheet, left + _BADGE_PADDING, top + 1, fact, _SMALL_SIZE, PAPER)


def _draw_thread(sheet: Image.Image, points: Sequence[Point]) -> None:
    """Draw the red line of an arrow through its points, with its corners cut."""
    # Cut corners tell a turn from a crossing; so does the gap cleared in the thread underneath.
    path = [_towards(points[0], points[1], 3)]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        cut = min(9, dist(before, corner) // 2, dist(corner, after) // 2)
        path += [_towards(corner, before, cut), _towards(corner, after, cut)]
    path.append(_towards(points[-1], points[-2], 6))
    pen = ImageDraw.Draw(sheet)
    pen.line(path, PAPER, 11)
    for start, end in pairwise(path):
        pen.line((start, end), RED, 3 if start[0] == end[0] or start[1] == end[1] else 4)


def _draw_heads(sheet: Image.Image, arrow: Arrow) -> None:
    """Draw an arrow's head, and one at its start too if it runs both ways."""
    _draw_head(sheet, arrow.points[-1], arrow.points[-2])
    if arrow.both_ways:
        _draw_head(sheet, arrow.points[0], arrow.points[1])


def _draw_head(sheet: Image.Image, tip: Point, behind: Point) -> None:
    """Draw an arrowhead at `tip`, pointing away from `behind`."""
    x, y = _towards(tip, behind, 8)
    head = _head(round((tip[0] - x) / 8), round((tip[1] - y) / 8))
    sheet.paste(RED, (round(x) - 8, round(y) - 8), head)


@cache
def _head(dx: int, dy: int) -> Image.Image:
    """Return the mask of an arrowhead that points in this direction."""
    corners = [(0.5, 0), (-0.5, 0.42), (-0.5, -0.42)]
    return stencil((17, 17), [(0.49 + on * dx + off * dy, 0.49 + on * dy + off * dx) for on, off in corners])


def _towards(start: Point, end: Point, distance: float) -> Point:
    """Return the point at a distance from `start`, on the way to `end`."""
    share = distance / max(1, dist(start, end))
    return round(start[0] + (end[0] - start[0]) * share), round(start[1] + (end[1] - start[1]) * share)


def _legend_entries(leads: Sequence[MapLead], arrows: bool, references: bool) -> list[str]:
    """Return the legend's entries for the symbols that this map uses."""
    used = {kind: any(lead.kind == kind for lead in leads) for kind in _ICONS} | {
        "known": any(lead.known for lead in leads),
        "unknown": not all(lead.known for lead in leads),
        "opening": any(lead.opening for lead in leads),
        "gives": any(lead.gives for lead in leads),
        "leads to": arrows,
        "leads to that number": references,
    }
    return [entry for entry, is_used in used.items() if is_used]


def _sample_width(entry: str) -> int:
    """Return the width of the symbol beside a legend entry, with its gap."""
    return 8 + (_ICON_SIZE if entry in _ICONS else _SAMPLE_SIZE[0])


def _legend_width(entry: str) -> int:
    return _sample_width(entry) + measure(entry, _NAME_SIZE) + _LEGEND_GAP


def _draw_legend(sheet: Image.Image, rows: list[list[str]], top: int) -> None:
    sheet.paste(BLACK, (0, top, sheet.width, top + 3))
    for index, row in enumerate(rows):
        left, row_top = _LEGEND_MARGIN, top + 19 + index * _LEGEND_ROW
        for entry in row:
            _draw_sample(sheet, entry, left, row_top)
            write(sheet, left + _sample_width(entry), row_top, entry, _NAME_SIZE, BLACK)
            left += _legend_width(entry)


def _draw_sample(sheet: Image.Image, entry: str, left: int, top: int) -> None:
    """Draw the symbol that a legend entry explains."""
    if entry in _ICONS:
        sheet.paste(BLACK, (left, top + 2), _icon(entry))
    elif entry == "gives":
        _draw_badge(sheet, left, top + 2, "fact")
    elif entry == "leads to":
        tail, tip = (left, top + 14), (left + _SAMPLE_SIZE[0], top + 14)
        _draw_thread(sheet, [tail, tip])
        _draw_head(sheet, tip, tail)
    elif entry == "leads to that number":
        write(sheet, left + 8, top + 4, "to #", _SMALL_SIZE, RED)
    else:
        sheet.paste(_blank_card("place", entry != "unknown", entry == "opening", _SAMPLE_SIZE), (left, top))
