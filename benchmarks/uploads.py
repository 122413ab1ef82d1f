"""The real process's peak memory while twenty tables upload a large file at once: `python -m benchmarks.uploads`.

Memory is read from /proc, so it needs Linux.
"""

import asyncio
import random
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.documents import document
from benchmarks.load import megabytes
from rules.files.archive import zipped
from tests.support.loopback.process import Host
from tests.support.loopback.server import Loopback
from tests.support.loopback.table import Table, text

AT_ONCE = 20
TARGET_MEGABYTES = 400


def picture(side, noisy_rows, mode="RGBA", kind="PNG"):
    """A picture whose size on disk comes from its rows of noise."""
    image, file = Image.new(mode, (side, side), "grey"), BytesIO()
    noise = random.Random(0).randbytes(len(mode) * side * noisy_rows)
    image.paste(Image.frombytes(mode, (side, noisy_rows), noise))
    image.save(file, kind, compress_level=1, lossless=True, method=0)
    return file.getvalue()


def kinds():
    """For each kind of upload: its command, and the files that the tables send in turn."""
    largest = ("map.png", picture(5000, 1150))
    album = {"0.jpg": picture(5000, 900), "1.jpg": picture(1600, 1000, "RGB")}
    return {
        "Pictures of 25 million pixels": ("handout add", [largest]),
        "The same, and ones that pack small": ("handout add", [largest, ("map.png", picture(5000, 1))]),
        "WebP pictures of 13 million pixels": (
            "handout add",
            [("map.webp", picture(3600, 1100, kind="WEBP"))],
        ),
        "Zips of a hunt and its pictures": (
            "hunt load",
            [("hunt.zip", zipped({"hunt.md": document(20, len(album)), **album}))],
        ),
    }


async def upload_at_once(host, command, files):
    discord = host.discord
    async with host.bot() as bot:
        tables = [Table(discord, players=0) for _ in range(AT_ONCE)]
        for table in tables:
            await table.begin()
        start = time.perf_counter()
        sent = [
            await discord.ask(
                discord.attach(table.command(table.admin, command), *files[number % len(files)])
            )
            for number, table in enumerate(tables)
        ]
        while any(exchange.thinking for exchange in sent):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        answers = [text(*exchange.replies) for exchange in sent]
        assert all("✅" in answer for answer in answers), answers
        return megabytes(bot, "VmHWM"), time.perf_counter() - start


async def main():
    print(f"{AT_ONCE} uploads at once. The target is {TARGET_MEGABYTES} MB.")
    for name, (command, files) in kinds().items():
        with TemporaryDirectory() as folder:
            async with Loopback(remembers=False) as discord:
                peak, seconds = await upload_at_once(Host(discord, Path(folder)), command, files)
        size = max(len(data) for _, data in files) / 1e6
        print(f"{name} ({size:.0f} MB): at most {peak:.0f} MB, all answered in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
