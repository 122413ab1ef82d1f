"""Takes the manual's screenshots at phone width, on SimCord's page. `make screenshots` runs it."""

import asyncio
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from bot.demo.channels import PlainMarkup
from tests.support.browser import PHONE, messages, opened
from tests.support.discord_table import Room, file_of

IMAGES = Path(__file__).parents[2] / "docs" / "images"
# Half of each figure's outline, from its crown down, as (distance from the middle, y) in a square of 100.
EXECUTIONER = [
    (0, 14),
    (11, 17),
    (18, 28),
    (21, 55),
    (9, 58),
    (8, 63),
    (17, 60),
    (20, 71),
    (36, 79),
    (42, 100),
]
ANOMALY = [(0, 8), (12, 9), (15, 27), (38, 33), (15, 37), (13, 52), (27, 50), (40, 62), (47, 100)]


def silhouette(half, background):
    """A portrait, as a command's `file` option takes it."""
    picture, file = Image.new("RGB", (1000, 1000), background), BytesIO()
    outline = [*half, *((-x, y) for x, y in reversed(half))]
    pen = ImageDraw.Draw(picture)
    pen.polygon([(500 + 10 * x, 10 * y) for x, y in outline], fill="#101014")
    for x in (400, 535):
        pen.rectangle((x, 410, x + 65, 435), fill="#f5f2ea")
    picture.save(file, "PNG")
    return "portrait.png", file.getvalue()


async def shoot(room, viewer, words):
    """The last message that holds `words`."""
    async with (
        room.env.preview(room.channel, viewers=[viewer.member], layout="channel") as page,
        opened(page.url, PHONE, 1400) as tab,
    ):
        return Image.open(BytesIO(await messages(tab).filter(has_text=words).last.screenshot())).convert(
            "RGB"
        )


def save(name, *columns):
    width, height = columns[0][0].width, max(sum(shot.height for shot in column) for column in columns)
    picture = Image.new("RGB", (width * len(columns), height), columns[0][0].getpixel((1, 1)))
    for place, column in enumerate(columns):
        top = 0
        for shot in column:
            picture.paste(shot, (place * width, top))
            top += shot.height
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


async def play(room):
    admin, ada, bo = room.admin, room.ada, room.bo
    await room.client.user.edit(username="CAIN")
    room.client.delivery.channels.links = PlainMarkup(
        {each.id: each.member.name for each in (admin, ada, bo)}
    )
    await admin("hunt start", prepared="low-water")
    skills = {"best": ["force", "covert"], "worst": ["authority", "interfacing", "connection"]}
    picks = await ada.fill(await ada("sheet create"), name="Ada", **skills)
    for name in ("Guardian", "Painkiller", "Tension", "Severance", "Fortress"):
        picks = await ada.press(picks, name)
    await ada("portrait", file=silhouette(EXECUTIONER, "#c8102e"))
    await admin("portrait", of="The Sexton", file=silhouette(ANOMALY, "#9fb0b5"))
    await bo("hunt join")
    await admin("scene")
    await admin("lead reveal", name="Tilly Marsh")
    _, drawn = await file_of(await admin("lead map"))
    (IMAGES / "map.png").write_bytes(drawn)
    await bo("hook add", name="Watched")
    await admin("tension", change=4)
    await admin("trauma reveal", number=1)
    await admin("scene", kind="execution", name="Nether Harrow")
    met = await shoot(room, ada, "One action each")
    await admin.press(await bo("roll", 6, 4, 4, skill="mental", pay="burst", bonus=1), "Attack")
    used = await ada("use", 6, 5, 2, name="Severance", bonus=1, note="I cut the bell rope")
    await admin.press(used, "React")
    roll, reaction = await shoot(room, ada, "Ada uses"), await shoot(room, admin, "Reaction #2: die")
    await admin("hunt board")
    board = await shoot(room, ada, "Executioners")
    await admin.press(used, "Attack")
    await ada("sheet show")
    for name, shot in {"roll": roll, "reaction": reaction, "board": board}.items():
        save(name, [shot])
    save("sheet", [await shoot(room, ada, "Missions")])
    save("table", [board], [met, roll])


async def main():
    with TemporaryDirectory() as folder:
        room = await Room(Path(folder) / "cain.sqlite3").open()
        try:
            await play(room)
        finally:
            await room.close()


if __name__ == "__main__":
    asyncio.run(main())
