"""The hunt so far."""

import pytest

from tests.support.discord_table import file_of, is_private, is_refusal, text

SECRETS = ("Gloam", "Her dog", "Flood")


@pytest.fixture
async def played(room):
    admin = room.admin
    await room.begin(type="ogre", name="Gloam")
    await admin("trauma set", number=2, answer="Her dog")
    await admin("tag add", name="Flood", length=4, ticks="scene", hidden=True)
    await admin("scene", name="The docks")
    await room.ada("roll", 5, dice=1, note="Pick the lock")
    await admin("trauma reveal", number=1)
    await admin("scene", name="A mistake")
    await admin("undo")


async def read(result):
    return text(result), (await file_of(result))[1].decode()


async def test_a_players_recap_has_the_scenes_and_no_secret_or_undone_action(room, played):
    result = await room.ada("hunt recap")
    assert is_private(result)
    card, markdown = await read(result)
    assert "Pick the lock" in markdown
    for version in (card, markdown):
        assert version.index("The docks") < version.index("Trauma 1")
        assert not [word for word in (*SECRETS, "A mistake") if word in version]


async def test_the_admins_has_the_secrets_unless_it_is_shared(room, played):
    for version in await read(await room.admin("hunt recap")):
        assert all(secret in version for secret in SECRETS)
    shared = await room.admin("hunt recap", share=True)
    assert not is_private(shared)
    for version in await read(shared):
        assert not any(secret in version for secret in SECRETS)


async def test_past_hunts_stay_readable(room, played):
    await room.admin("hunt fail")
    await room.admin("hunt start", type="toad")
    latest = await room.ada.press(room.board(), "Recap")
    assert "The docks" not in text(latest)
    assert "The docks" in text(await room.ada.press(latest, "Ogre"))
    assert "Her dog" in text(await room.admin("hunt recap", hunt="ogre"))
    assert "Her dog" not in text(await room.ada("hunt recap", hunt="ogre"))


async def test_there_is_nothing_to_recap_before_a_hunt(room):
    assert is_refusal(await room.ada("hunt recap"))


async def test_the_recap_tells_who_was_hurt_was_dying_and_defied_fate_and_when(room):
    await room.begin()
    for _ in range(4):
        await room.ada("injury")
    await room.ada("defy")
    await room.ada("overflow", 1, 2, 1)
    await room.cy("hunt join")
    await room.bo("stress", amount=2)
    recap = text(await room.bo("hunt recap"))
    story = ["Injuries 1/3", "brink of death", "dying", "defies fate", "strain overflow", "holds", "Cy"]
    assert sorted(story, key=recap.index) == story
    assert "Stress" not in recap
    began = int(room.posted()[0].created_at.timestamp())
    assert abs(int(recap.split("Begun <t:")[1].split(":")[0]) - began) < 60
    assert "**Scene 1** · <t:" in recap


async def test_further_hits_on_someone_who_is_dying_are_not_further_brushes_with_death(room):
    await room.begin()
    assert "7 stress or more is deadly" in text(await room.ada("stress", amount=7))
    await room.admin("injury", who=room.ada)
    assert text(await room.bo("hunt recap")).count("was dying") == 1
