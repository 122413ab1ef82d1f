"""Text in any script, set in whichever of the system's fonts have the glyphs."""

import os
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFont, features

_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# Colour emoji fonts hold bitmaps, and open only at a size they were drawn in.
_EMOJI_SIZES = {"NotoColorEmoji.ttf": 109, "Apple Color Emoji.ttc": 64, "seguiemj.ttf": 64}
_BUNDLED = "Pillow's own font"
_FACES = (
    *("NotoSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf"),
    "NotoSans{script}-Bold.ttf",
    "NotoSans{script}-Regular.ttf",
    *("DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc"),
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "GeezaPro.ttc", "Kohinoor.ttc", "Arial Unicode.ttf"),
    *("msyhbd.ttc", "YuGothB.ttc", "malgunbd.ttf", "NirmalaB.ttf", "Nirmala.ttc", "LeelaUIb.ttf"),
    *_EMOJI_SIZES,
    *("NotoSansSymbols-Bold.ttf", "NotoSansSymbols2-Regular.ttf", "NotoSansMath-Regular.ttf", "seguisym.ttf"),
    _BUNDLED,
)
_PROBE_SIZE = 16
_NO_SUCH_CHARACTER = "\U0010ffff"
_JOINER = "\u200d"
_SILENT = frozenset("\u200c\u200d\ufe0e\ufe0f")
# Without Raqm, Pillow neither joins nor reorders letters, so some scripts would come out garbled.
_CAN_SHAPE = bool(features.check("raqm"))
_INDIC_TO_TIBETAN, _MYANMAR, _KHMER = range(0x900, 0x1000), range(0x1000, 0x10A0), range(0x1780, 0x1800)


class _Run(NamedTuple):
    text: str
    face: str


def drawable(text: str) -> bool:
    """Whether there is something to see in `text`, and this machine can draw all of it."""
    text = _tidy(text)
    if not _CAN_SHAPE and any(map(_needs_shaping, text)):
        return False
    return bool(set(text) - _SILENT - {" "}) and all(map(_face_for, _clusters(text)))


def label(name: str, position: int) -> str:
    """The name, or its number in the message's list if it cannot be drawn."""
    return _tidy(name) if drawable(name) else f"#{position}"


def line_height(size: int) -> int:
    return round(size * 1.25)


@lru_cache(maxsize=1024)
def measure(text: str, size: int) -> int:
    return sum(_run_width(run, size) for run in _runs(text))


def wrap(text: str, size: int, width: int) -> list[str]:
    """Break at spaces, and inside a word only when it is wider than a line."""
    lines: list[str] = []
    for word in text.split():
        if lines and measure(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        rest = _clusters(word)
        while rest:
            count = _fitting(rest, size, width)
            lines.append("".join(rest[:count]))
            rest = rest[count:]
    return lines


def shorten(text: str, size: int, width: int) -> str:
    if measure(text, size) <= width:
        return text
    clusters = _clusters(text)
    return "".join(clusters[: _fitting(clusters, size, width - measure("…", size))]).rstrip() + "…"


def write(sheet: Image.Image, left: int, top: int, text: str, size: int, tone: int) -> None:
    """Print one line, which fills `line_height(size)` from `top`."""
    margin = size // 2
    sheet.paste(tone, (left - margin, top - margin), _line_mask(text, size, margin))


@lru_cache(maxsize=64)
def _line_mask(text: str, size: int, margin: int) -> Image.Image:
    mask = Image.new("L", (measure(text, size) + 2 * margin, line_height(size) + 2 * margin))
    pen = ImageDraw.Draw(mask)
    backwards = _reads_backwards(text)
    direction = ("rtl" if backwards else "ltr") if _CAN_SHAPE else None
    left = margin
    for run in _left_to_right(_runs(text), backwards):
        if run.face in _EMOJI_SIZES:
            mask.paste(_emoji_mask(run, size), (left, margin + size // 16))
        else:
            pen.text((left, margin + size), run.text, 255, _font(run.face, size), "ls", direction=direction)
        left += _run_width(run, size)
    return mask


def _emoji_mask(run: _Run, size: int) -> Image.Image:
    font = _font(run.face, _EMOJI_SIZES[run.face])
    left, top, right, bottom = map(int, font.getbbox(run.text))
    picture = Image.new("RGBA", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(picture).text((-left, -top), run.text, "black", font, embedded_color=True)
    # Pale colours keep some ink, or a white emoji would vanish.
    darkness = picture.convert("L").point(lambda light: min(255, 340 - light))
    mask = ImageChops.multiply(darkness, picture.getchannel("A"))
    return mask.resize((_run_width(run, size), size * 9 // 8), Image.Resampling.LANCZOS)


def _run_width(run: _Run, size: int) -> int:
    if native := _EMOJI_SIZES.get(run.face):
        return max(1, round(_font(run.face, native).getlength(run.text) * size / native))
    return round(_font(run.face, size).getlength(run.text))


def _fitting(clusters: list[str], size: int, width: int) -> int:
    """How many of the clusters fit in `width`; never none."""
    fits, too_many = 1, len(clusters) + 1
    count = len(clusters)
    while too_many - fits > 1:
        if measure("".join(clusters[:count]), size) <= width:
            fits = count
        else:
            too_many = count
        count = (fits + too_many) // 2
    return fits


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(
        char
        for char in text
        if (_CAN_SHAPE if char in _SILENT else unicodedata.category(char) not in ("Cc", "Cf"))
    )


def _clusters(text: str) -> list[str]:
    """Characters with the accents, joiners and modifiers that must stay with them."""
    clusters: list[str] = []
    for char in text:
        if clusters and _continues(clusters[-1], char):
            clusters[-1] += char
        else:
            clusters.append(char)
    return clusters


def _continues(cluster: str, char: str) -> bool:
    skin_tone = "\U0001f3fb" <= char <= "\U0001f3ff"
    flag = len(cluster) == 1 and all("\U0001f1e6" <= half <= "\U0001f1ff" for half in (cluster, char))
    joined = char in _SILENT or cluster.endswith(_JOINER)
    return skin_tone or flag or joined or unicodedata.category(char).startswith("M")


def _runs(text: str) -> list[_Run]:
    runs: list[_Run] = []
    for cluster in _clusters(text):
        # Spaces stay in the run, so that Raqm orders a right-to-left phrase as a whole.
        if cluster == " " and runs and runs[-1].face not in _EMOJI_SIZES:
            face: str | None = runs[-1].face
        else:
            face = _face_for(cluster)
        if runs and runs[-1].face == face:
            runs[-1] = _Run(runs[-1].text + cluster, runs[-1].face)
        elif face:
            runs.append(_Run(cluster, face))
    return runs


def _left_to_right(runs: list[_Run], backwards: bool) -> list[_Run]:
    ordered: list[_Run] = []
    for against_the_line, group in groupby(
        runs, lambda run: _reads_backwards(run.text, backwards) != backwards
    ):
        ordered += list(group)[:: -1 if against_the_line else 1]
    return ordered[::-1] if backwards else ordered


def _reads_backwards(text: str, if_neutral: bool = False) -> bool:
    strong = (kind != "L" for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, if_neutral)


def _needs_shaping(char: str) -> bool:
    return _reads_backwards(char) or any(
        ord(char) in block for block in (_INDIC_TO_TIBETAN, _MYANMAR, _KHMER)
    )


@lru_cache(maxsize=4096)
def _face_for(cluster: str) -> str | None:
    script = unicodedata.name(cluster[0], "").partition(" ")[0].title()
    faces = [face.format(script=script) for face in _FACES]
    if len(cluster) > 1 and unicodedata.category(cluster[0]) == "So":
        faces = [*_EMOJI_SIZES, *faces]  # only they know flags and joined emoji
    chars = set(cluster) - _SILENT
    return next((face for face in faces if _usable(face) and all(_has(face, char) for char in chars)), None)


def _has(face: str, char: str) -> bool:
    # Pillow cannot list a font's characters, so compare with what it draws for a missing one.
    return char == " " or _imprint(face, char) != _imprint(face, _NO_SUCH_CHARACTER)


@lru_cache(maxsize=64)
def _imprint(face: str, char: str) -> bytes:
    size = _EMOJI_SIZES.get(face, _PROBE_SIZE)
    picture = Image.new("RGBA" if face in _EMOJI_SIZES else "L", (3 * size, 2 * size))
    font = _font(face, size, ImageFont.Layout.BASIC)
    ImageDraw.Draw(picture).text((size, 0), char, "white", font, embedded_color=face in _EMOJI_SIZES)
    return picture.resize((3 * _PROBE_SIZE, 2 * _PROBE_SIZE), Image.Resampling.BOX).tobytes()


@lru_cache(maxsize=256)
def _usable(face: str) -> bool:
    if face != _BUNDLED and face not in _installed():
        return False
    try:
        _imprint(face, _NO_SUCH_CHARACTER)
    except OSError:  # damaged, or in a format this FreeType cannot draw
        return False
    return True


@lru_cache(maxsize=32)
def _font(face: str, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    if face != _BUNDLED:
        return ImageFont.truetype(_installed()[face], size, layout_engine=layout)
    bundled = ImageFont.load_default(size)
    assert isinstance(bundled, ImageFont.FreeTypeFont)
    return bundled.font_variant(layout_engine=layout or ImageFont.Layout(_CAN_SHAPE))


@cache
def _installed() -> dict[str, str]:
    # Unlike Path's, this expanduser does not raise for a user with no home, as in many containers.
    folders = [Path(os.path.expanduser(os.path.expandvars(folder))) for folder in _FOLDERS]  # noqa: PTH111
    return {file.name: str(file) for folder in folders for file in sorted(folder.rglob("*.tt[fc]"))}
