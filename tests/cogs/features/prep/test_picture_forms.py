"""Adding portraits and handouts from the builder's form, with no command."""

import asyncio
from io import BytesIO
from unittest.mock import AsyncMock

import pytest
from PIL import Image

from cogs.pictures.uploads import MOST_UPLOADED_BYTES
from rules.store import is_spoiler
from tests.support.discord_table import form_fields, is_private, is_refusal, text


def picture(name="photo.png"):
    file = BytesIO()
    Image.new("RGB", (40, 40), "red").save(file, "PNG")
    return name, file.getvalue()


async def follow(room, *labels):
    seen = await room.admin("hunt prep", prepared="Next")
    for label in labels:
        seen = await room.admin.press(seen, label)
    return seen


async def plan_of(room):
    [plan] = (await room.table()).prepared().values()
    return plan


@pytest.fixture(autouse=True)
async def _prepared(room):
    await room.admin("hunt prep", type="ogre", title="Next")
    await room.admin("lead add", name="Widow")
    await room.admin("opponent add", name="Deckhands", prepared="Next")


@pytest.mark.parametrize("path", [("Leads", "Widow"), ("Opponents and clocks", "Deckhands")])
async def test_a_parts_page_takes_its_portrait_even_across_a_restart(room, path):
    form = await follow(room, *path, "Add a picture")
    await room.restart()
    added = await room.admin.fill(form, file=picture())
    assert is_private(added)
    assert f"**{path[1]}** has this portrait" in text(added)
    [part] = [each for each in (await plan_of(room)).pictured() if each.portrait]
    assert part.name == path[1]
    assert not room.posted()


async def test_the_list_of_pictures_takes_a_handout_that_can_be_shown_later(room):
    form = await follow(room, "Pictures", "Add a picture")
    added = await room.admin.fill(form, file=picture("SPOILER_map.png"), name="The chart")
    assert "**The chart** · handout" in text(added)
    [handout] = (await plan_of(room)).handouts
    assert is_spoiler(handout.picture)
    await room.admin("hunt start")
    await room.admin("handout picture", name="The chart")
    assert Image.open(BytesIO(await room.posted()[-1].attachments[0].read())).size == (40, 40)


@pytest.mark.parametrize(
    "answers", [{"file": ("notes.png", b"no picture")}, {"file": picture(), "use": "portrait"}]
)
async def test_a_refused_form_keeps_what_was_typed(room, answers):
    refused = await room.admin.fill(await follow(room, "Pictures", "Add a picture"), name="Chart", **answers)
    assert is_refusal(refused)
    assert not (await plan_of(room)).picture_ids()
    assert form_fields(await room.admin.press(refused, "Edit and try again"))["name"]["value"] == "Chart"


async def test_a_form_left_open_by_a_former_admin_adds_nothing(room):
    form = await follow(room, "Pictures", "Add a picture")
    await room.admin("hunt admin", user=room.ada)
    assert is_refusal(await room.admin.fill(form, file=picture()))
    assert not (await plan_of(room)).picture_ids()


async def test_a_file_that_is_too_large_is_refused_without_a_download(room, monkeypatch):
    form, download = await follow(room, "Pictures", "Add a picture"), AsyncMock()
    monkeypatch.setattr(room.client.http, "get_from_cdn", download)
    refused = await room.admin.fill(form, file=("huge.png", bytes(MOST_UPLOADED_BYTES + 1)))
    assert is_refusal(refused)
    assert "huge.png" in text(refused)
    download.assert_not_called()


async def test_a_download_that_stalls_is_given_up_and_what_was_typed_is_kept(room, monkeypatch):
    form = await follow(room, "Pictures", "Add a picture")
    monkeypatch.setattr("cogs.commands.DOWNLOAD_SECONDS", 0)
    monkeypatch.setattr(room.client.http, "get_from_cdn", lambda _: asyncio.Event().wait())
    refused = await room.admin.fill(form, file=picture(), name="Chart")
    assert "could not be fetched" in text(refused)
    assert form_fields(await room.admin.press(refused, "Edit and try again"))["name"]["value"] == "Chart"
