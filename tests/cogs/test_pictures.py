import subprocess
import sys
from io import BytesIO
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from cogs.pictures import lead_map, lettering, map_layout, strip
from cogs.pictures.lead_map import draw_map
from cogs.pictures.lettering import drawable, measure, shorten, wrap
from cogs.pictures.shapes import MapLead, StripTag
from cogs.pictures.strip import MOST_TAGS, draw_strip

NO_FONT_HAS_THIS = "\U0010fffd"
TENSION = StripTag("Tension", 1, 3, "tension")
VERGER = MapLead("The verger", "person", known=True, opening=False, gives=(), leads_to=())
VESTRY = VERGER._replace(name="Vestry", kind="place")


def forget_fonts():
    for value in vars(lettering).values():
        if hasattr(value, "cache_clear"):
            value.cache_clear()


@pytest.fixture
def font_folder(monkeypatch, tmp_path):
    """An empty folder in place of the system's fonts."""
    monkeypatch.setattr(lettering, "_FOLDERS", (str(tmp_path),))
    forget_fonts()
    yield tmp_path
    forget_fonts()


def written_by(module, monkeypatch):
    lines = []
    monkeypatch.setattr(module, "write", lambda sheet, left, top, text, size, tone: lines.append(text))
    return lines


def size_of(png):
    return Image.open(BytesIO(png)).size


def random_links(cards, count):
    chance = Random(cards)
    return {tuple(chance.sample(range(cards), 2)) for _ in range(count)}


def test_the_shapes_load_without_pillow():
    code = "import sys, cogs.pictures.shapes; print('PIL' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).strip()
        == b"False"
    )


@pytest.mark.parametrize("name", ["", " \n", "\u200d", "\x00", NO_FONT_HAS_THIS, f"Door {NO_FONT_HAS_THIS}"])
def test_blank_names_and_missing_glyphs_are_not_drawable(name):
    assert not drawable(name)


def test_a_machine_without_fonts_draws_latin_and_numbers_the_rest(font_folder, monkeypatch):
    lines = written_by(strip, monkeypatch)
    draw_strip([TENSION, TENSION._replace(name="幽霊"), TENSION._replace(name="👻")])
    assert lines == ["Tension", "1/3", "#2", "1/3", "#3", "1/3"]
    assert drawable("…")


def test_a_damaged_font_is_passed_over(font_folder):
    (font_folder / "NotoSans-Bold.ttf").write_bytes(b"not a font")
    assert draw_strip([TENSION]) != draw_strip([TENSION._replace(name="Pressure")])


def test_scripts_that_would_be_garbled_without_raqm_are_not_drawable(monkeypatch):
    monkeypatch.setattr(lettering, "_CAN_SHAPE", False)
    assert [drawable(name) for name in ("Door", "باب", "דלת", "मंदिर")] == [True, False, False, False]


@pytest.mark.parametrize("name", ["Żółć", "Призрак", "Ψυχή", "幽霊", "باب 12", "דלת", "मंदिर", "👩‍🚒"])
def test_a_name_is_numbered_only_if_it_cannot_be_drawn(name):
    numbered = draw_strip([StripTag(name, 0, 3, "task")]) == draw_strip([StripTag("#1", 0, 3, "task")])
    assert numbered != drawable(name)


@pytest.mark.parametrize("name", ["W" * 60, "The old reservoir chapel, under forty feet of black water"])
def test_wrapping_keeps_every_letter_and_shortening_fits(name):
    lines = wrap(name, 21, 180)
    assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert max(measure(line, 21) for line in lines) <= 180
    assert measure(shorten(name, 21, 180), 21) <= 182  # kerning against the ellipsis


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5, 6, 7, 52])
def test_the_strip_is_low_and_small(count):
    png = draw_strip([StripTag(f"Tag {n} " * 8, n % 31, 30, "task") for n in range(count)])
    width, height = size_of(png)
    assert width >= 4 * height
    assert len(png) < 30_000


def test_the_strip_counts_the_tags_it_leaves_out(monkeypatch):
    lines = written_by(strip, monkeypatch)
    draw_strip([TENSION] * 52)
    assert lines.count("Tension") == MOST_TAGS
    assert f"+{52 - MOST_TAGS}" in lines


def test_every_slash_and_kind_shows_without_the_text(monkeypatch):
    written_by(strip, monkeypatch)
    kinds = ["tension", "pressure", "execution", "task", "clock", "complication", "opponent"]
    assert len({draw_strip([TENSION._replace(kind=kind)]) for kind in kinds}) == len(kinds)
    assert len({draw_strip([TENSION._replace(slashes=n, length=30)]) for n in range(31)}) == 31


def test_the_same_input_gives_the_same_bytes():
    leads = [VERGER._replace(leads_to=("Vestry",)), VESTRY._replace(leads_to=("The verger", "Vestry"))]
    first = draw_strip([TENSION]), draw_map(leads)
    forget_fonts()
    assert (draw_strip([TENSION]), draw_map(leads)) == first


def test_kinds_and_states_of_a_lead_show_without_the_text(monkeypatch):
    written_by(lead_map, monkeypatch)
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


def test_the_legend_shows_only_what_is_used(monkeypatch):
    lines = written_by(lead_map, monkeypatch)
    draw_map([VERGER, VERGER._replace(name=NO_FONT_HAS_THIS)])
    assert lines == ["The verger", "#2", "person", "known"]


def test_a_map_of_no_leads_is_still_a_picture():
    assert min(size_of(draw_map([]))) > 0


def test_links_without_an_arrow_are_written_by_number(monkeypatch):
    monkeypatch.setattr(map_layout, "_route", lambda cells, links: {})
    lines = written_by(lead_map, monkeypatch)
    draw_map([VERGER._replace(leads_to=("Vestry",)), VESTRY])
    assert lines[:4] == ["The verger", "to #2", "#2", "Vestry"]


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
    grid = map_layout.plan([card < 2 for card in range(cards)], links)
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
