"""Where the map's cards and arrows go. Nothing here draws.

Cards sit on the odd points of a grid, and the even lines between them are gutters. Arrows follow
grid lines, each on a track of its own, so none crosses a card or runs along another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise, product
from math import ceil, exp, sqrt
from random import Random
from typing import NamedTuple

CARD_WIDTH = 250
SHORTEST_CARD = 76
_TRACK_GAP = 14
_GUTTER_MARGIN = 28  # room for an arrowhead and a corner
# Past these an arrow cannot be followed by eye, and its link is left to be written on the card.
_MOST_SIDE_BY_SIDE = 4
_MOST_CROSSINGS = 9
_MOVES_PER_CARD = 4000
_MOVES_PER_PAIR = 150  # of a card and a spot. A small map settles sooner
_MOST_LINKS_WEIGHED = 3_000_000

GridPoint = tuple[int, int]
Step = tuple[int, GridPoint]  # 1 on a horizontal leg, and the point that is reached
Link = tuple[int, int]  # from and to, as positions in the list of cards


class Rectangle(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Arrow(NamedTuple):
    link: Link
    both_ways: bool
    points: list[GridPoint]


class Layout(NamedTuple):
    width: int
    height: int
    boxes: list[Rectangle]
    arrows: list[Arrow]


class Grid(NamedTuple):
    """The layout on the grid, before the cards' heights are known."""

    cells: list[GridPoint]
    routes: dict[Link, list[GridPoint]]
    undrawn: set[Link]
    links: set[Link]


@dataclass
class _Leg:
    """A straight part of a route."""

    axis: int  # the coordinate that is constant along it: 0 for a vertical leg
    line: int
    low: float
    high: float
    ends: list[tuple[float, int]]  # where it stops, and to which side it turns there
    track: float = 0  # counted from the middle of the line
    offset: int = 0


def arrange(openings: Sequence[bool], links: set[Link]) -> Grid:
    """Place one card for each of `openings`, and route as many links as can be followed."""
    pairs = sorted(link for link in links if link[0] < link[1] or link[::-1] not in links)
    cells = _place(openings, pairs)
    routes = _route(cells, pairs)
    undrawn = {link for link in links if link not in routes and link[::-1] not in routes}
    return Grid(cells, routes, undrawn, links)


def lay_out(grid: Grid, heights: Sequence[int]) -> Layout:
    """Turn a grid into pixel positions for the cards and arrows, now that the cards' heights are known."""
    legs = {link: _legs(route) for link, route in grid.routes.items()}
    sizes: list[Counter[int]] = [Counter(), Counter()]
    for (x, y), height in zip(grid.cells, heights, strict=True):
        sizes[0][x], sizes[1][y] = CARD_WIDTH, max(sizes[1][y], height)
    for (axis, line), spread in _assign_tracks(list(legs.values())).items():
        sizes[axis][line] = max(sizes[axis][line], spread + 2 * _GUTTER_MARGIN)
    (xs, width), (ys, full_height) = map(_centres, sizes)
    boxes = [
        Rectangle(
            xs[x] - CARD_WIDTH // 2,
            ys[y] - height // 2,
            xs[x] + CARD_WIDTH // 2,
            ys[y] - height // 2 + height,
        )
        for (x, y), height in zip(grid.cells, heights, strict=True)
    ]
    arrows = []
    for link, route in legs.items():
        places = [(xs, ys)[leg.axis][leg.line] + leg.offset for leg in route]
        start = _side(boxes[link[0]], *grid.routes[link][:2])
        end = _side(boxes[link[1]], *grid.routes[link][:-3:-1])
        points = [
            (after, before) if (route[0].axis + index) % 2 == 0 else (before, after)
            for index, (before, after) in enumerate(pairwise([start, *places, end]))
        ]
        arrows.append(Arrow(link, link[::-1] in grid.links, points))
    return Layout(width, full_height, boxes, arrows)


def _centres(sizes: Counter[int]) -> tuple[list[int], int]:
    """Return the middle of each grid line along one axis, and the length of them all."""
    last = max(sizes, default=0)
    spans = [sizes[line] or 2 * _GUTTER_MARGIN for line in range(last + last % 2 + 1)]
    return [end - span // 2 for end, span in zip(accumulate(spans), spans, strict=True)], sum(spans)


def _side(box: Rectangle, cell: GridPoint, towards: GridPoint) -> int:
    """Return the coordinate of the edge of a box that faces another cell of the grid."""
    if cell[0] == towards[0]:
        return box.bottom if towards[1] > cell[1] else box.top
    return box.right if towards[0] > cell[0] else box.left


def _place(openings: Sequence[bool], links: list[Link]) -> list[GridPoint]:
    """Swap cards about, less and less wildly, until linked ones are close and openings are on top."""
    count = len(openings)
    if not count:
        return []
    columns = ceil(sqrt(count * 0.8))
    rows = ceil(count * (1.15 if links else 1) / columns)
    spots = [(2 * column + 1, 2 * row + 1) for row in range(rows) for column in range(columns)]
    distances = [[_link_cost(one, other) for other in spots] for one in spots]
    neighbours: list[list[int]] = [[] for _ in spots]  # cards past `count` stand for empty spots
    for source, target in links:
        neighbours[source].append(target)
        neighbours[target].append(source)
    lift = [1.5 if opening else 0.03 for opening in openings] + [0.0] * (len(spots) - count)
    spot_of = list(range(len(spots)))
    chance = Random(0).random
    moves = count * min(_MOVES_PER_CARD, _MOVES_PER_PAIR * len(spots))
    moves = min(moves, _MOST_LINKS_WEIGHED * count // (4 * len(links))) if links else 0
    for move in range(moves):
        one, other = int(chance() * count), int(chance() * len(spots))
        here, there = spot_of[one], spot_of[other]
        change = (lift[one] - lift[other]) * (spots[there][1] - spots[here][1])
        from_here, from_there = distances[here], distances[there]
        for card in neighbours[one]:
            if card != other:
                change += from_there[spot_of[card]] - from_here[spot_of[card]]
        for card in neighbours[other]:
            if card != one:
                change += from_here[spot_of[card]] - from_there[spot_of[card]]
        if change <= 0 or chance() < exp(-change / (8 * 0.03 ** (move / moves))):
            spot_of[one], spot_of[other] = there, here
    cells = [spots[spot] for spot in spot_of[:count]]
    xs, ys = (sorted({cell[axis] for cell in cells}) for axis in (0, 1))
    return [(2 * xs.index(x) + 1, 2 * ys.index(y) + 1) for x, y in cells]


def _link_cost(one: GridPoint, other: GridPoint) -> float:
    """Score how far apart two linked cells are, with long links counting extra."""
    distance = abs(one[0] - other[0]) + abs(one[1] - other[1])
    return distance + distance**2 / 20


def _route(cells: list[GridPoint], links: list[Link]) -> dict[Link, list[GridPoint]]:
    """Give each link, shortest first, its least crowded way."""
    cards = set(cells)
    traffic: Counter[Step] = Counter()
    routes = {}
    for link in sorted(links, key=lambda link: _link_cost(cells[link[0]], cells[link[1]])):
        choices = []
        for corners in _ways(cells[link[0]], cells[link[1]]):
            if (steps := _steps_if_open(corners, cards, traffic)) is None:
                continue
            crossings = sum(traffic[1 - axis, point] for axis, point in steps if point not in corners)
            if crossings <= _MOST_CROSSINGS:
                crowding = sum(traffic[step] for step in steps)
                choices.append((len(steps) + len(corners) + 2 * crossings + crowding / 2, corners, steps))
        if choices:
            _, routes[link], steps = min(choices)
            traffic.update(steps)
    return routes


def _steps_if_open(
    corners: list[GridPoint], cards: set[GridPoint], traffic: Counter[Step]
) -> list[Step] | None:
    """Return the grid steps of a route, or None if a card or too many other arrows block it."""
    steps = []
    for step, _ in pairwise(islice(_steps(corners), 1, None)):
        if step[1] in cards or traffic.get(step, 0) >= _MOST_SIDE_BY_SIDE:
            return None
        steps.append(step)
    return steps


def _ways(start: GridPoint, end: GridPoint) -> Iterator[list[GridPoint]]:
    """Yield the corners of each route worth trying between two cards. A route has up to three bends."""
    (x1, y1), (x2, y2) = start, end
    if x1 == x2 or y1 == y2:
        yield [start, end]
    else:
        yield [start, (x1, y2), end]
        yield [start, (x2, y1), end]
        for dx, dy in product((-1, 1), repeat=2):
            yield [start, (x1, y1 + dy), (x2 + dx, y1 + dy), (x2 + dx, y2), end]
            yield [start, (x1 + dx, y1), (x1 + dx, y2 + dy), (x2, y2 + dy), end]
    for x in range(min(x1, x2) - 1, max(x1, x2) + 2, 2) if y1 != y2 else ():
        yield [start, (x, y1), (x, y2), end]
    for y in range(min(y1, y2) - 1, max(y1, y2) + 2, 2) if x1 != x2 else ():
        yield [start, (x1, y), (x2, y), end]


def _steps(corners: list[GridPoint]) -> Iterator[Step]:
    """Yield each grid point along a route, with whether the route runs horizontally there."""
    for (x1, y1), (x2, y2) in pairwise(corners):
        dx, dy = _sign(x2 - x1), _sign(y2 - y1)
        for step in range(abs(x2 - x1 + y2 - y1) + 1):
            yield abs(dx), (x1 + step * dx, y1 + step * dy)


def _legs(corners: list[GridPoint]) -> list[_Leg]:
    """Split a route into its straight stretches."""
    legs = []
    for index, (start, end) in enumerate(pairwise(corners)):
        axis = int(start[0] != end[0])
        line, first, last = start[axis], float(start[1 - axis]), float(end[1 - axis])
        before = _sign(corners[index - 1][axis] - line) if index else 0
        after = _sign(corners[index + 2][axis] - line) if index + 2 < len(corners) else 0
        # A leg stops at a card's edge, so it does not compete with those on the card's far side.
        inwards = _sign(last - first) / 2
        first, last = first + (0 if before else inwards), last - (0 if after else inwards)
        legs.append(_Leg(axis, line, min(first, last), max(first, last), [(first, before), (last, after)]))
    return legs


def _assign_tracks(routes: list[list[_Leg]]) -> dict[tuple[int, int], int]:
    """Set every leg's offset, and return how wide a spread each gutter has to hold."""
    lines: defaultdict[tuple[int, int], list[_Leg]] = defaultdict(list)
    for route in routes:
        for leg in route:
            lines[leg.axis, leg.line].append(leg)
    # The best order on a line depends on the order on those that meet it, so go round a few times.
    for axis in (0, 1, 0, 1, 0, 1):
        for (line_axis, _), legs in lines.items():
            for bundle in _bundles(legs) if line_axis == axis else ():
                _stack(bundle)
        for route in routes:
            for before, after in pairwise(route):
                before.ends[1] = (after.line + after.track / 100, before.ends[1][1])
                after.ends[0] = (before.line + before.track / 100, after.ends[0][1])
    return {key: 2 * max(leg.offset for leg in legs) for key, legs in lines.items() if key[1] % 2 == 0}


def _bundles(legs: list[_Leg]) -> list[list[_Leg]]:
    """Group the straight stretches on one line into runs that overlap."""
    bundles: list[list[_Leg]] = []
    for leg in sorted(legs, key=lambda leg: leg.low):
        if bundles and any(leg.low <= other.high for other in bundles[-1]):
            bundles[-1].append(leg)
        else:
            bundles.append([leg])
    return bundles


def _stack(bundle: list[_Leg]) -> None:
    """Put overlapping legs side by side, in the order that makes the fewest crossings."""
    order: list[_Leg] = []
    for leg in bundle:
        costs = [0, *accumulate(_pull(other, leg) - _pull(leg, other) for other in order)]
        order.insert(costs.index(min(costs)), leg)
    for index, leg in enumerate(order):
        beside = (other.track for other in order[:index] if other.low <= leg.high and leg.low <= other.high)
        leg.track = max(beside, default=-1) + 1
    last = max(leg.track for leg in order)
    gap: float = _TRACK_GAP
    if order[0].line % 2:  # these end on cards, and must keep clear of the corners
        room = (CARD_WIDTH - 80, SHORTEST_CARD - 30)[order[0].axis]
        gap = min(2 * _TRACK_GAP, room / max(1, last))
    for leg in order:
        leg.track -= last / 2
        leg.offset = round(leg.track * gap)


def _pull(leg: _Leg, other: _Leg) -> int:
    """Return the side of `other` that `leg` should lie on to turn off without crossing it."""
    low, high = sorted(place for place, _ in other.ends)
    return sum(side for place, side in leg.ends if low <= place <= high)


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
