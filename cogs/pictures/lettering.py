"""Text set in the one font that ships with the bot, so that a picture is the same on every host."""

import unicodedata
from bisect import bisect
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_FONT_FILE = Path(__file__).parent / "font" / "NotoSans-Bold.ttf"
_PROBE_SIZE = 16
_NO_SUCH_CHARACTER = "\U0010ffff"
_VARIATION_SELECTORS = "\ufe0e\ufe0f"


def drawable(text: str) -> bool:
    """Whether there is something to see in `text`, and the font can draw all of it."""
    text = _tidy(text)
    return bool(text) and all(map(_in_font, text))


def label(name: str, position: int) -> str:
    """Return a name to draw or, if the font cannot draw it, its number in the message's list."""
    return _tidy(name) if drawable(name) else f"#{position}"


def line_height(size: int) -> int:
    return round(size * 1.25)


@lru_cache(maxsize=1024)
def measure(text: str, size: int) -> int:
    """Return a text's width in pixels."""
    return round(_font(size).getlength(text))


def wrap(text: str, size: int, width: int) -> list[str]:
    """Break at spaces, and inside a word only when it is wider than a line."""
    lines: list[str] = []
    for word in text.split():
        if lines and measure(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        while word:
            count = _fitting(word, size, width)
            lines.append(word[:count])
            word = word[count:]
    return lines


def shorten(text: str, size: int, width: int) -> str:
    """Cut a text to a width in pixels, with an ellipsis."""
    if measure(text, size) <= width:
        return text
    return text[: _fitting(text, size, width - measure("…", size))].rstrip() + "…"


def write(sheet: Image.Image, left: int, top: int, text: str, size: int, tone: int) -> None:
    """Print one line, which fills `line_height(size)` from `top`."""
    margin = size // 2
    sheet.paste(tone, (left - margin, top - margin), _line_mask(text, size, margin))


@lru_cache(maxsize=64)
def _line_mask(text: str, size: int, margin: int) -> Image.Image:
    """Render one line of text as a greyscale mask, with a margin around it."""
    mask = Image.new("L", (measure(text, size) + 2 * margin, line_height(size) + 2 * margin))
    ImageDraw.Draw(mask).text((margin, margin + size), text, 255, _font(size), "ls")
    return mask


def _fitting(text: str, size: int, width: int) -> int:
    """Count the characters that fit in `width`, at least one. An accent has no width, so it stays with its letter."""
    return max(1, bisect(range(1, len(text) + 1), width, key=lambda count: measure(text[:count], size)))


def _tidy(text: str) -> str:
    """Remove what has no shape from a text: extra spaces, control characters, joiners and direction marks."""
    kept = (
        char
        for char in unicodedata.normalize("NFC", text)
        if char.isspace() or not (unicodedata.category(char) in ("Cc", "Cf") or char in _VARIATION_SELECTORS)
    )
    return " ".join("".join(kept).split())


@lru_cache(maxsize=4096)
def _in_font(char: str) -> bool:
    """Whether the font has a glyph for a character."""
    # Pillow cannot list a font's characters, so compare with what it draws for a missing one.
    drawn, missing = (_line_mask(each, _PROBE_SIZE, _PROBE_SIZE) for each in (char, _NO_SUCH_CHARACTER))
    return drawn != missing


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    # Left to choose, Pillow lays text out with Raqm on the hosts that have it, and differently on the rest.
    return ImageFont.truetype(_FONT_FILE, size, layout_engine=ImageFont.Layout.BASIC)
