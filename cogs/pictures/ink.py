"""The pictures' sixteen tones, and stencils to print them through.

A sheet is a one-byte image whose values run from red through paper to black. Blending two values
then smooths red or black against paper, at a quarter of the memory that RGB takes.
"""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageDraw

RED, PAPER, GREY, BLACK = 0, 6, 10, 15
OVERSAMPLING = 3

Point = tuple[float, float]
Polygon = Sequence[Point]


def _ramp(start: tuple[int, ...], end: tuple[int, ...], steps: int) -> list[int]:
    return [a + (b - a) * step // steps for step in range(steps) for a, b in zip(start, end, strict=True)]


_RED, _PAPER, _BLACK = (200, 16, 32), (246, 243, 236), (14, 14, 16)
_PALETTE = [*_ramp(_RED, _PAPER, PAPER - RED), *_ramp(_PAPER, _BLACK, BLACK - PAPER), *_BLACK]


def stencil(size: tuple[int, int], *polygons: Polygon) -> Image.Image:
    """A smooth-edged mask of polygons whose corners are fractions of `size`."""
    width, height = size[0] * OVERSAMPLING, size[1] * OVERSAMPLING
    mask = Image.new("L", (width, height))
    pen = ImageDraw.Draw(mask)
    for polygon in polygons:
        pen.polygon([(x * width, y * height) for x, y in polygon], fill=255)
    return mask.reduce(OVERSAMPLING)


def to_png(sheet: Image.Image) -> bytes:
    sheet.putpalette(_PALETTE)
    file = BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()
