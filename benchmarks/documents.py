"""How long a large Markdown hunt takes to read, and the longest that it holds the event loop."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageFilter

from bot.serve import shorten_pauses
from cogs.features.common.files import accept_hunt
from rules.files.archive import zipped
from rules.files.hunt_file import read_hunt_file
from rules.refusal import Refusal

LEADS, PICTURES = 100, 30
PARAGRAPH = "The **log** in the hut is kept in *two* hands, and one of them has been dead since spring. " * 5


def document(paragraphs: int, pictures: int = 0) -> bytes:
    leads = [
        f"## Place: Quay {number}\n- Gives: host\n\n> {PARAGRAPH}\n\nAsk at [[Quay {(number + 1) % LEADS}]].\n\n"
        + f"![]({number}.jpg)\n\n" * (number < pictures)
        + f"{PARAGRAPH}\n\n" * (paragraphs - 1)
        for number in range(LEADS)
    ]
    return "".join(["# Large\n## Anomaly\n- Type: Ogre\n", *leads]).encode()


def photo(seed: int) -> bytes:
    """1600 by 1200, with detail at every scale."""
    rng, size, file = random.Random(seed), (1600, 1200), BytesIO()
    coarse, fine = (Image.frombytes("RGB", (side, side), rng.randbytes(3 * side**2)) for side in (12, 500))
    Image.blend(coarse.resize(size), fine.resize(size), 0.3).filter(ImageFilter.SHARPEN).save(file, "JPEG")
    return file.getvalue()


def bomb() -> bytes:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, archive.open("hunt.md", "w") as member:
        for _ in range(1000):
            member.write(bytes(2**20))
    return file.getvalue()


async def read(data: bytes) -> object:
    return await accept_hunt(await asyncio.to_thread(read_hunt_file, data, {}))


async def timed(work: Callable[[], Awaitable[object]]) -> tuple[float, float]:
    """Its seconds, and the longest wait of a task that wakes every millisecond."""
    start = last = time.perf_counter()
    task, longest = asyncio.ensure_future(work()), 0.0
    while not task.done():
        await asyncio.sleep(0.001)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    with suppress(Refusal):
        task.result()
    return last - start, longest


async def main() -> None:
    photos = {f"{number}.jpg": photo(number) for number in range(PICTURES)}
    uploads = {
        f"{LEADS} leads": document(2),
        "Ten times the text": document(20),
        f"{LEADS} leads and {PICTURES} photos": zipped({"hunt.md": document(2, PICTURES), **photos}),
        "A zip that unpacks to 1 GB": bomb(),
    }
    await read(document(1))  # the models are built on first use
    shorten_pauses()
    print("| Upload | Size | Median of 3 | Longest hold of the event loop |\n|-|-|-|-|")
    for name, data in uploads.items():
        runs = sorted([await timed(partial(read, data)) for _ in range(3)])
        held = max(longest for _, longest in runs)
        print(f"| {name} | {len(data) / 1e6:.1f} MB | {runs[1][0]:.2f} s | {held * 1000:.0f} ms |")


if __name__ == "__main__":
    asyncio.run(main())
