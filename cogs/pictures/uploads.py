"""Turns a picture that someone uploads into one that is fit to keep: small, upright and without metadata.

Pillow is imported on first use, so an idle bot does not carry it.
"""

import asyncio
import re
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from math import ceil
from posixpath import basename
from typing import TYPE_CHECKING, NamedTuple

from rules.refusal import Refusal
from rules.store import SPOILER, picture_id

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_UPLOADED_BYTES = 25_000_000
MOST_STORED_BYTES = 500_000
LONGEST_SIDE = 1600
SHEET_SIDE = 512  # an executioner's portrait goes up with every sheet that is shown
# Each takes about 200 MB at most to decode. An ordinary JPEG is scaled down as it is read.
MOST_MEGAPIXELS, MOST_JPEG_MEGAPIXELS, MOST_WEBP_MEGAPIXELS = 25, 65, 13

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_OTHER_FORMATS = {  # by how the file begins, only so that a refusal can name it
    rb".{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)": "a HEIC photo",
    rb".{4}ftypavi[fs]": "an AVIF picture",
    rb".{4}ftyp|\x1aE\xdf\xa3": "a video",
    rb"II\*\x00|MM\x00\*": "a TIFF or a camera's raw file",
    rb"BM.{4}\x00{4}": "a BMP picture",
    rb"8BPS": "a Photoshop file",
    rb"%PDF": "a PDF",
    rb".*<html": "a web page",
    rb".*<svg": "an SVG drawing",
    rb"PK\x03\x04": "a zip file or a document",
}
_CHUNKS_OF_PIXELS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH")
_BAND_PIXELS = 500_000
_ORIENTATION = 0x0112

# One at a time bounds the memory, and a thread of its own keeps the boards from waiting on an album.
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "uploads")


class StoredPicture(NamedTuple):
    id: str  # a hash of `data`
    data: bytes  # WebP
    width: int
    height: int
    was_animated: bool  # only its first frame is kept


async def accept_picture(
    upload: bytes, name: str, side: int = LONGEST_SIDE, *, spoiler: bool = False
) -> StoredPicture:
    """Make an uploaded picture fit to keep, or refuse it by `name`. A stored picture's bytes come back unchanged.

    One whose name marks it as a spoiler is kept as one.
    """
    spoiler |= basename(name).startswith(SPOILER)
    check_upload_size(len(upload), name)
    opened = await asyncio.to_thread(_open, upload, name)  # a refusal need not wait behind other pictures
    return await asyncio.get_running_loop().run_in_executor(
        _ONE_AT_A_TIME, _store, opened, upload, name, side, spoiler
    )


def check_upload_size(size: int, name: str) -> None:
    """Refuse a picture that is empty or too large.

    Discord states an attachment's size, so this can precede the download.
    """
    if not size:
        raise Refusal("“{name}” is empty. Upload it again.", name=name)
    if size > MOST_UPLOADED_BYTES:
        raise Refusal(
            "“{name}” is over {limit} MB, the limit for a picture. Save a smaller copy.",
            name=name,
            limit=MOST_UPLOADED_BYTES // 10**6,
        )


def _open(upload: bytes, name: str) -> "Image":
    """Open a picture by its header alone, and refuse one that is unreadable or has too many pixels."""
    from PIL import Image

    with _refusing_unreadable(upload, name):
        image = Image.open(BytesIO(upload), formats=_FORMATS)
    limit = _most_megapixels(image)
    if image.width * image.height > limit * 10**6:
        raise _too_many_pixels(name, limit)
    return image


def _most_megapixels(image: "Image") -> int:
    """Return the most megapixels allowed for an image, which depends on its format."""
    if image.format in ("JPEG", "MPO") and not image.info.get("progressive"):
        return MOST_JPEG_MEGAPIXELS
    return MOST_WEBP_MEGAPIXELS if image.format == "WEBP" else MOST_MEGAPIXELS


def _too_many_pixels(name: str, limit: int) -> Refusal:
    return Refusal(
        "“{name}” has over {limit} million pixels. Scale it down: {side} along its longer side is plenty.",
        name=name,
        limit=limit,
        side=LONGEST_SIDE,
    )


@contextmanager
def _refusing_unreadable(upload: bytes, name: str) -> Iterator[None]:
    """Turn Pillow's errors into refusals that say what is wrong with the picture."""
    from PIL import Image, UnidentifiedImageError

    try:
        yield
    except Image.DecompressionBombError:
        raise _too_many_pixels(name, MOST_MEGAPIXELS) from None
    except UnidentifiedImageError:
        kinds = (kind for start, kind in _OTHER_FORMATS.items() if re.match(start, upload[:512], re.DOTALL))
        raise Refusal(
            "“{name}” is {kind}. Save it as JPEG, PNG, WebP or GIF, or upload a screenshot of it.",
            name=name,
            kind=next(kinds, "not a picture that the bot can read"),
        ) from None
    except (OSError, EOFError, SyntaxError, ValueError, IndexError, struct.error):  # Pillow raises them all
        raise Refusal("“{name}” is damaged or cut short. Save it again and upload that.", name=name) from None


def _store(opened: "Image", upload: bytes, name: str, side: int, spoiler: bool) -> StoredPicture:
    """Return an upload in the form in which it is stored: an upright WebP within the size limits."""
    with _refusing_unreadable(upload, name), closing(opened):
        animated = opened.format != "MPO" and getattr(opened, "is_animated", False)  # an MPO is one photo
        fit_to_keep = max(opened.size) <= side and _is_bare_webp(upload)
        image = _small_and_upright(opened, side)
    data = upload if fit_to_keep else _as_webp(image)
    while len(data) > MOST_STORED_BYTES:
        image.thumbnail((max(image.size) * 3 // 4,) * 2)
        data = _as_webp(image)
    return StoredPicture(picture_id(data, spoiler=spoiler), data, *image.size, was_animated=animated)


def _small_and_upright(opened: "Image", side: int) -> "Image":
    """Return an image scaled to fit `side`, turned upright and stripped of its metadata."""
    from PIL import Image, ImageCms, ImageOps

    scale = min(1, side / max(opened.size))
    size = max(1, round(opened.width * scale)), max(1, round(opened.height * scale))
    opened.draft(None, size)
    opened.load()
    orientation, profile = opened.getexif().get(_ORIENTATION, 1), opened.info.get("icc_profile")
    image = _narrowed(opened, size)
    opened.close()  # which frees its pixels
    image = image.resize(size, Image.Resampling.LANCZOS)
    if profile:  # phones use a wider range of colours, which would look washed out without its profile
        with suppress(ImageCms.PyCMSError):
            ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    image.info = {}
    image.getexif()[_ORIENTATION] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _narrowed(opened: "Image", size: tuple[int, int]) -> "Image":
    """Scale a picture to its final width and nearer its final height, in RGB or RGBA.

    It is scaled band by band, so the whole is never copied.
    """
    from PIL import Image

    mode, width = "RGBA" if opened.has_transparency_data else "RGB", size[0]
    joined = max(1, int(opened.height / size[1] / 1.5))  # rows that become one, which leaves detail to spare
    rows = max(1, _BAND_PIXELS // opened.width // joined) * joined
    narrowed = Image.new(mode, (width, ceil(opened.height / joined)))
    for top in range(0, opened.height, rows):
        band = opened.crop((0, top, opened.width, min(top + rows, opened.height)))
        band = band.point(lambda level: level / 257) if band.mode == "I;16" else band
        band = band.convert(mode).reduce((1, joined))
        band = band.resize((width, band.height), Image.Resampling.LANCZOS, reducing_gap=2)
        narrowed.paste(band, (0, top // joined))
    return narrowed


def _as_webp(image: "Image") -> bytes:
    file = BytesIO()
    image.save(file, "WEBP", quality=80, method=2)  # quicker than the default method
    return file.getvalue()


def _is_bare_webp(data: bytes) -> bool:
    """Whether it holds pixels and nothing else, as what `_as_webp` writes does."""
    if data[8:12] != b"WEBP":
        return False
    place, unseen = 12, set(_CHUNKS_OF_PIXELS)
    while (chunk := data[place : place + 4]) in unseen:
        unseen.remove(chunk)
        size = int.from_bytes(data[place + 4 : place + 8], "little")
        place += 8 + size + size % 2
    return place == len(data)
