"""The strip and the map, read back from their pixels."""

import subprocess
import sys
from io import BytesIO
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import pytest
from PIL import Image, ImageFont

from cogs.pictures import lead_map, lettering, map_layout, strip
from cogs.pictures.lead_map import draw_map
from cogs.pictures.lettering import drawable, label, measure, shorten, wrap
from cogs.pictures.shapes import MapLead, StripTag
from cogs.pictures.strip import MOST_TAGS, draw_strip
from tests.support.picture_reader import BLACK, FONT, GREY, PAPER, RED, Area, Seen

NO_FONT_HAS_THIS = "\U0010fffd"
TENSION = StripTag("Tension", 1, 3, "tension")
VERGER = MapLead("The verger", "person", known=True, opening=False, gives=(), leads_to=())
VESTRY = VERGER._replace(name="Vestry", kind="place")


def forget_drawings():
    for module in (lettering, strip, lead_map):
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def leave_out_text(module, monkeypatch):
    monkeypatch.setattr(module, "write", lambda *_: None)


def shapes_of(seen, colour, *, at_least):
    return [patch for patch in seen.patches(colour) if len(patch) >= at_least]


def shape_around(shapes, words):
    [shape] = (area for area in map(Area.around, shapes) if area.encloses(words))
    return shape


def slashed_boxes(seen, name, paper):
    """For each box on a tag, from the left, whether a slash stands in it."""
    left, right = name.left - 6, paper.right - 60
    rows = range(name.bottom, paper.bottom)
    slashes = seen.runs(RED, paper.bottom - 14, left, right - 30)
    # A slash's foot may cross its box's grey line, but never closes the gap between two lines.
    ground = max(y for y in rows if any(len(run) > 8 for run in seen.runs(GREY, y, left, right)))
    ends = [run.stop for run in seen.runs(GREY, ground, left, right) if len(run) > 8]
    return [any(start <= slash.start < end for slash in slashes) for start, end in pairwise([left, *ends])]


def arrows_between(seen, names):
    """Each (from, to) that a red thread joins, with a head at the second."""
    blocks = shapes_of(seen, BLACK, at_least=5000)
    cards = {name: shape_around(blocks, *seen.find(name, PAPER, on=BLACK)) for name in names}
    arrows = set()
    for thread in seen.patches(RED):
        ink = {name: sum(card.holds(*dot, margin=16) for dot in thread) for name, card in cards.items()}
        ends = [name for name in names if ink[name]]
        # The last 16 pixels of a bare thread are some 45 dots, and a head is twice that.
        arrows |= {(tail, tip) for tail in ends for tip in ends if tail != tip and ink[tip] > 70}
    return arrows


def size_of(png):
    return Image.open(BytesIO(png)).size


def random_links(cards, count):
    chance = Random(cards)
    return {tuple(chance.sample(range(cards), 2)) for _ in range(count)}


def test_an_idle_bot_does_not_load_pillow():
    code = "import sys, cogs.pictures.background_drawing, cogs.pictures.uploads; print('PIL' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).strip()
        == b"False"
    )


@pytest.mark.parametrize("name", ["", " \n", "\u200d", "\x00", NO_FONT_HAS_THIS, f"Door {NO_FONT_HAS_THIS}"])
def test_blank_names_and_missing_glyphs_are_not_drawable(name):
    assert not drawable(name)


@pytest.mark.parametrize("name", ["Żółć", "Nguyễn", "İğne", "Призрак", "Їжак", "Ψυχή", "“Mother” – 5 €"])
def test_latin_greek_and_cyrillic_names_are_drawn(name):
    assert Seen(draw_strip([TENSION._replace(name=name)])).find(name)


@pytest.mark.parametrize("name", ["幽霊", "باب 12", "דלת", "मंदिर", "👩‍🚒", "Door 👻"])
def test_any_other_name_is_drawn_as_its_number(name):
    assert Seen(draw_strip([TENSION, TENSION._replace(name=name)])).find("#2")
    assert Seen(draw_map([VERGER, VESTRY._replace(name=name)])).find("#2", PAPER, on=BLACK)


def test_what_has_no_shape_is_left_out_of_a_name():
    assert label("\u202e Cafe\u0301\n\u200b door\ufe0f", 1) == "Café door"


def test_only_the_shipped_font_is_opened_and_never_with_raqm(monkeypatch):
    opened, truetype = set(), ImageFont.truetype

    def spy(file, size, **options):
        font = truetype(file, size, **options)
        opened.add((str(file), options["layout_engine"]))
        return font

    monkeypatch.setattr(ImageFont, "truetype", spy)
    forget_drawings()
    draw_strip([TENSION._replace(name="幽霊")])
    assert opened == {(str(FONT), ImageFont.Layout.BASIC)}
    assert "SIL Open Font License" in (FONT.parent / "OFL.txt").read_text(encoding="utf-8")


def test_each_tag_shows_its_own_name_count_and_slashes_in_reading_order():
    tags = [
        TENSION,
        StripTag("Pressure", 0, 6, "pressure"),
        StripTag("Execution", 4, 7, "execution"),
        StripTag("Door", 2, 2, "task"),
        StripTag("Flood", 5, 8, "clock"),
    ]
    seen = Seen(draw_strip(tags))
    papers, corners = shapes_of(seen, PAPER, at_least=5000), []
    for tag in tags:
        [name] = seen.find(tag.name)
        [count] = seen.find(f"{tag.slashes}/{tag.length}", RED if tag.name == "Door" else BLACK)
        paper = shape_around(papers, name)
        assert paper.encloses(count)
        assert slashed_boxes(seen, name, paper) == [box < tag.slashes for box in range(tag.length)]
        corners.append((paper.top, paper.left))
    assert corners == sorted(set(corners))


def test_a_long_name_is_cut_short_on_its_own_tag():
    name = "The old reservoir chapel, under water"
    seen = Seen(draw_strip([TENSION._replace(name=name), TENSION]))
    assert any(seen.find(name[:kept].rstrip() + "…") for kept in range(20, 28))


@pytest.mark.parametrize("name", ["W" * 60, "The old reservoir chapel, under forty feet of black water"])
def test_wrapping_keeps_every_letter_and_shortening_fits(name):
    lines = wrap(name, 21, 180)
    assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert max(measure(line, 21) for line in lines) <= 180
    assert measure(shorten(name, 21, 180), 21) <= 180


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5, 6, 7, 52])
def test_the_strip_is_low_and_small(count):
    png = draw_strip([StripTag(f"Tag {n} " * 8, n % 31, 30, "task") for n in range(count)])
    width, height = size_of(png)
    assert width >= 4 * height
    assert len(png) < 30_000


def test_the_strip_counts_the_tags_it_leaves_out():
    seen = Seen(draw_strip([TENSION] * 52))
    assert len(seen.find("Tension")) == MOST_TAGS
    assert seen.find(f"+{52 - MOST_TAGS}", PAPER, on=BLACK)


def test_every_slash_and_kind_shows_without_the_text(monkeypatch):
    leave_out_text(strip, monkeypatch)
    kinds = ["tension", "pressure", "execution", "task", "clock", "complication", "opponent"]
    assert len({draw_strip([TENSION._replace(kind=kind)]) for kind in kinds}) == len(kinds)
    assert len({draw_strip([TENSION._replace(slashes=n, length=30)]) for n in range(31)}) == 31


def test_the_same_input_gives_the_same_bytes():
    leads = [VERGER._replace(leads_to=("Vestry",)), VESTRY._replace(leads_to=("The verger", "Vestry"))]
    first = draw_strip([TENSION]), draw_map(leads)
    forget_drawings()
    assert (draw_strip([TENSION]), draw_map(leads)) == first


def test_kinds_and_states_of_a_lead_show_without_the_text(monkeypatch):
    leave_out_text(lead_map, monkeypatch)
    monkeypatch.setattr(lead_map, "_legend_entries", lambda *_: [])
    changes = [
        {},
        {"kind": "place"},
        {"kind": "thing"},
        {"known": False},
        {"opening": True},
        {"gives": ("Host",)},
    ]
    assert len({draw_map([VERGER._replace(**change)]) for change in changes}) == len(changes)


def test_arrows_run_from_each_lead_to_those_that_it_points_to():
    links = {
        "Verger": ("Vestry", "Crypt"),
        "Vestry": ("Crypt",),
        "Crypt": ("Vestry", "Ledger"),
        "Ledger": ("Quarry",),
        "Quarry": (),
        "Lonely": ("Lonely",),
    }
    seen = Seen(draw_map([VESTRY._replace(name=name, leads_to=to) for name, to in links.items()]))
    expected = {(name, other) for name, to in links.items() for other in to if other != name}
    assert arrows_between(seen, links) == expected


def test_a_card_shows_whether_it_is_known_whether_it_opens_and_what_it_gives():
    leads = [
        VERGER._replace(opening=True),
        VESTRY._replace(gives=("Host", "Answer 2")),
        VESTRY._replace(name="Crypt", known=False),
    ]
    seen = Seen(draw_map(leads))
    blocks = shapes_of(seen, BLACK, at_least=5000)
    verger = shape_around(blocks, *seen.find("The verger", PAPER, on=BLACK))
    vestry = shape_around(blocks, *seen.find("Vestry", PAPER, on=BLACK))
    assert seen.find("Crypt", BLACK, on=PAPER)
    assert [verger.encloses(word) for word in seen.find("OPENING", PAPER, on=BLACK)] == [True]
    frames = [Area.around(patch) for patch in seen.patches(RED)]
    assert [any(frame.encloses(card) for frame in frames) for card in (verger, vestry)] == [True, False]
    for fact in ("Host", "Answer 2"):
        assert [vestry.encloses(badge) for badge in seen.find(fact, PAPER, on=RED)] == [True]


def test_a_long_name_is_whole_and_inside_its_card():
    name = "The old reservoir chapel, under forty feet of black water"
    seen = Seen(draw_map([VESTRY._replace(name=name)]))
    words = [seen.find(word, PAPER, on=BLACK)[0] for word in name.split()]
    card = shape_around(shapes_of(seen, BLACK, at_least=5000), words[0])
    assert all(card.encloses(word) for word in words)
    assert words[-1].top > words[0].bottom


def test_the_legend_shows_only_what_is_used():
    seen = Seen(draw_map([VERGER]))
    entries = ["person", "place", "thing", "known", "unknown", "opening", "gives", "leads to"]
    assert [entry for entry in entries if seen.find(entry)] == ["person", "known"]


def test_a_map_of_no_leads_is_still_a_picture():
    assert min(size_of(draw_map([]))) > 0


def test_links_without_an_arrow_are_written_by_number(monkeypatch):
    monkeypatch.setattr(map_layout, "_route", lambda cells, links: {})
    seen = Seen(draw_map([VERGER._replace(leads_to=("Vestry",)), VESTRY]))
    blocks = shapes_of(seen, BLACK, at_least=5000)
    for name, reference in (("The verger", "to #2"), ("Vestry", "#2")):
        card = shape_around(blocks, *seen.find(name, PAPER, on=BLACK))
        assert any(card.encloses(place) for place in seen.find(reference, PAPER, on=BLACK))


def test_the_largest_map_has_a_bounded_canvas():
    names = [f"{n:02} " + "W" * 57 for n in range(100)]
    facts = tuple(f"Answer {n}" for n in range(20))
    chance = Random(0)
    leads = [MapLead(name, "thing", True, True, facts, tuple(chance.sample(names, 12))) for name in names]
    width, height = size_of(draw_map(leads))
    assert width * height < 30_000_000


def overlap(one, other):
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def grown(box, by):
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


@pytest.mark.parametrize(("cards", "link_count"), [(1, 0), (9, 0), (2, 6), (12, 20), (60, 95), (30, 360)])
def test_cards_and_arrows_keep_clear_of_each_other(cards, link_count):
    links = random_links(cards, link_count)
    grid = map_layout.arrange([card < 2 for card in range(cards)], links)
    layout = map_layout.lay_out(grid, [map_layout.SHORTEST_CARD + card % 4 * 25 for card in range(cards)])

    drawn = {arrow.link for arrow in layout.arrows} | {a.link[::-1] for a in layout.arrows if a.both_ways}
    assert drawn == links - grid.undrawn
    assert not any(overlap(*pair) for pair in combinations(layout.boxes, 2))
    legs = []
    for arrow in layout.arrows:
        assert overlap(arrow.points[0] * 2, layout.boxes[arrow.link[0]])
        assert overlap(arrow.points[-1] * 2, layout.boxes[arrow.link[1]])
        legs += [(*min(ends), *max(ends)) for ends in pairwise(arrow.points)]
    for left, top, right, bottom in legs + layout.boxes:
        assert 0 < left <= right < layout.width
        assert 0 < top <= bottom < layout.height
    assert not any(overlap(leg, grown(box, -1)) for leg in legs for box in layout.boxes)
    for axis in (0, 1):
        parallel = [leg for leg in legs if leg[axis] == leg[axis + 2]]
        assert not any(overlap(grown(one, 4), other) for one, other in combinations(parallel, 2))
