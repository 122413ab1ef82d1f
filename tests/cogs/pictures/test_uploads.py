"""Pictures as phones and editors save them, and files that are none."""

import re
import struct
import threading
import zlib
from hashlib import sha256
from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageCms, ImageFile, PngImagePlugin

from cogs.pictures import uploads
from cogs.pictures.uploads import LONGEST_SIDE, MOST_STORED_BYTES, MOST_UPLOADED_BYTES, accept_picture
from rules.refusal import Refusal
from rules.store import file_name_of

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
ORIENTATION, CAMERA, GPS = 0x0112, 0x0110, 0x8825
PRIVATE = "12 Acacia Avenue"


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def quarters(size=(120, 80)):
    """Red and green above, blue and white below."""
    return Image.frombytes("RGB", (2, 2), bytes(RED + GREEN + BLUE + WHITE)).resize(size, Image.NEAREST)


def noise(size, mode="RGB"):
    return Image.frombytes(mode, size, Random(0).randbytes(size[0] * size[1] * len(mode)))


def colours_of(picture):
    """The middle of each quarter, rounded to a pure colour."""
    image = Image.open(BytesIO(picture.data)).convert("RGB")
    assert image.size == (picture.width, picture.height)
    spots = [(image.width * x // 4, image.height * y // 4) for y in (1, 3) for x in (1, 3)]
    return [tuple(255 * (level > 127) for level in image.getpixel(spot)) for spot in spots]


def exif(orientation=1):
    tags = Image.Exif()
    tags[ORIENTATION], tags[CAMERA] = orientation, PRIVATE
    tags.get_ifd(GPS)[18] = PRIVATE
    return tags


def png_claiming(width, height):
    small = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


async def test_a_twelve_megapixel_phone_photo_is_scaled_and_turned_upright():
    picture = await accept_picture(saved(quarters((4032, 3024)), "JPEG", exif=exif(6)), "IMG_1.jpg")
    assert (picture.width, picture.height) == (1200, 1600)
    assert colours_of(picture) == [BLUE, RED, WHITE, GREEN]
    assert picture.id == sha256(picture.data).hexdigest()[:20]
    assert file_name_of(picture.id) == f"{picture.id}.webp"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "seen"),
    [
        (1, [RED, GREEN, BLUE, WHITE]),
        (2, [GREEN, RED, WHITE, BLUE]),
        (3, [WHITE, BLUE, GREEN, RED]),
        (8, [GREEN, WHITE, RED, BLUE]),
        (99, [RED, GREEN, BLUE, WHITE]),
    ],
)
async def test_each_orientation_ends_upright(kind, orientation, seen):
    assert colours_of(await accept_picture(saved(quarters(), kind, exif=exif(orientation)), "a")) == seen


def with_metadata():
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", PRIVATE)
    return {
        "jpeg": saved(quarters(), "JPEG", exif=exif(), comment=PRIVATE, xmp=PRIVATE.encode()),
        "png": saved(quarters(), "PNG", exif=exif(), pnginfo=text, icc_profile=PRIVATE.encode()),
        "gif": saved(quarters(), "GIF", comment=PRIVATE),
        "webp": saved(quarters(), "WEBP", exif=exif(), xmp=PRIVATE.encode()),
        "webp with a tail": saved(quarters(), "WEBP") + PRIVATE.encode(),
    }


@pytest.mark.parametrize("kind", with_metadata())
async def test_no_metadata_is_kept(kind):
    upload = with_metadata()[kind]
    assert PRIVATE.encode() in upload
    picture = await accept_picture(upload, "a")
    assert PRIVATE.encode() not in picture.data
    assert not {"exif", "xmp", "icc_profile"} & set(Image.open(BytesIO(picture.data)).info)


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [("CMYK", "JPEG", {}), ("RGB", "JPEG", {"progressive": True}), ("P", "PNG", {}), ("RGBA", "PNG", {})],
)
async def test_colours_survive_and_a_small_picture_keeps_its_size(mode, kind, options):
    picture = await accept_picture(saved(quarters().convert(mode), kind, **options), "a")
    assert (picture.width, picture.height, colours_of(picture)) == (120, 80, [RED, GREEN, BLUE, WHITE])


async def test_a_colour_profile_is_applied_before_it_is_dropped():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = re.sub(b"[rb]XYZ", lambda tag: {b"rXYZ": b"bXYZ", b"bXYZ": b"rXYZ"}[tag[0]], profile)
    picture = await accept_picture(saved(quarters(), "JPEG", icc_profile=swapped), "a")
    assert colours_of(picture) == [BLUE, GREEN, RED, WHITE]


async def test_a_sixteen_bit_scan_keeps_its_greys():
    picture = await accept_picture(saved(Image.new("I;16", (9, 9), 0x4000), "PNG"), "a")
    assert Image.open(BytesIO(picture.data)).getpixel((4, 4)) == pytest.approx((64, 64, 64), abs=3)


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
async def test_a_cut_out_stays_transparent(mode, options):
    picture = await accept_picture(saved(Image.new(mode, (9, 9)), "PNG", **options), "a")
    assert Image.open(BytesIO(picture.data)).getpixel((4, 4))[3] == 0


@pytest.mark.parametrize(("kind", "animated"), [("GIF", True), ("WEBP", True), ("PNG", True), ("MPO", False)])
async def test_the_first_frame_is_kept_and_an_animation_is_pointed_out(kind, animated):
    upload = saved(quarters(), kind, save_all=True, append_images=[quarters().rotate(180)])
    picture = await accept_picture(upload, "a")
    assert (colours_of(picture), picture.was_animated) == ([RED, GREEN, BLUE, WHITE], animated)


async def test_a_sliver_keeps_at_least_one_pixel():
    picture = await accept_picture(saved(Image.new("RGB", (20_000, 1)), "PNG"), "a")
    assert (picture.width, picture.height) == (LONGEST_SIDE, 1)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
async def test_the_least_compressible_picture_is_compact_and_comes_back_unchanged(mode):
    picture = await accept_picture(saved(noise((1000, 900), mode), "PNG", compress_level=0), "a")
    assert len(picture.data) <= MOST_STORED_BYTES
    assert picture.width < 1000
    assert await accept_picture(picture.data, "b") == picture


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        pytest.param(upload, cause, id=cause)
        for upload, cause in [
            (b"", "is empty"),
            (b"\xff\xd8\xff".ljust(MOST_UPLOADED_BYTES + 1), "over 25 MB"),
            (png_claiming(30_000, 30_000), "million pixels"),
            (png_claiming(5001, 5000), "over 25 million pixels"),
            (saved(Image.new("L", (3700, 3600)), "WEBP", method=0), "over 13 million pixels"),
            (b"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", "is a HEIC photo. Save it as JPEG"),
            (b"\x00\x00\x00\x1cftypavif\x00\x00\x00\x00avifmif1", "AVIF"),
            (b"\x00\x00\x00\x14ftypqt  ", "a video"),
            (saved(quarters(), "TIFF"), "TIFF"),
            (saved(quarters(), "BMP"), "BMP"),
            (b"%PDF-1.7\n", "a PDF"),
            (b'<?xml version="1.0"?>\n<svg/>', "SVG"),
            (b"<!doctype html>\n<html>", "a web page"),
            (b"Dear Admin,", "not a picture"),
        ]
    ],
)
async def test_a_refusal_names_the_file_and_the_cause_before_any_pixel_is_read(upload, cause, monkeypatch):
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("pixels were read"))
    with pytest.raises(Refusal, match=f"“holiday.png” .*{cause}"):
        await accept_picture(upload, "holiday.png")


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
async def test_a_damaged_file_is_refused_or_read_and_never_crashes(kind):
    whole, chance = saved(noise((40, 30)), kind, exif=exif(6)), Random(0)
    with pytest.raises(Refusal, match="damaged or cut short"):
        await accept_picture(whole[: len(whole) * 2 // 3], "a")
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(20, 200)] = chance.randrange(256)
        try:
            picture = await accept_picture(bytes(damaged), "a")
        except Refusal:
            continue
        Image.open(BytesIO(picture.data)).load()


async def test_the_work_is_done_off_the_event_loop(monkeypatch):
    threads = []

    def noting_the_thread(step):
        return lambda *arguments: threads.append(threading.current_thread()) or step(*arguments)

    for step in ("_open", "_store"):
        monkeypatch.setattr(uploads, step, noting_the_thread(getattr(uploads, step)))
    await accept_picture(saved(quarters(), "PNG"), "a")
    assert len(threads) == 2
    assert threading.current_thread() not in threads
