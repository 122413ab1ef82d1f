"""The pictures' sixteen tones, and stencils to print them through.

A sheet is a one-byte image whose values run from red through paper to black. Blending two values
then smooths red or black against paper, at a quarter of the memory that RGB takes.
"""

import zlib
from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageDraw

RED, PAPER, GREY, BLACK = 0, 6, 10, 15
OVERSAMPLING = 3

Point = tuple[float, float]
Polygon = Sequence[Point]


def _ramp(start: tuple[int, ...], end: tuple[int, ...], steps: int) -> list[int]:
    """Return flat RGB palette values that shade from one colour towards another."""
    return [a + (b - a) * step // steps for step in range(steps) for a, b in zip(start, end, strict=True)]


_RED, _PAPER, _BLACK = (200, 16, 32), (246, 243, 236), (14, 14, 16)
_PALETTE = [*_ramp(_RED, _PAPER, PAPER - RED), *_ramp(_PAPER, _BLACK, BLACK - PAPER), *_BLACK]
_MAIN_TONES = (RED, PAPER, GREY, BLACK)
_MAIN_PALETTE = [part for tone in _MAIN_TONES for part in _PALETTE[3 * tone : 3 * tone + 3]]
_NEAREST_MAIN_TONE = [min(range(4), key=lambda at: abs(_MAIN_TONES[at] - value)) for value in range(256)]


def stencil(size: tuple[int, int], *polygons: Polygon) -> Image.Image:
    """Draw a smooth-edged mask of polygons whose corners are fractions of `size`."""
    width, height = size[0] * OVERSAMPLING, size[1] * OVERSAMPLING
    mask = Image.new("L", (width, height))
    pen = ImageDraw.Draw(mask)
    for polygon in polygons:
        pen.polygon([(x * width, y * height) for x, y in polygon], fill=255)
    return mask.reduce(OVERSAMPLING)


def to_png(sheet: Image.Image) -> bytes:
    return _saved(sheet, _PALETTE)


def to_small_png(sheet: Image.Image) -> bytes:
    """Save a picture as a PNG in four tones, packed by runs: a quarter fewer bytes, in a fifth of the time."""
    return _saved(sheet.point(_NEAREST_MAIN_TONE), _MAIN_PALETTE, compress_type=zlib.Z_RLE)


def _saved(sheet: Image.Image, palette: list[int], **options: int) -> bytes:
    """Encode an image as a PNG with this palette."""
    sheet.putpalette(palette)
    file = BytesIO()
    sheet.save(file, "PNG", **options)
    return file.getvalue()
