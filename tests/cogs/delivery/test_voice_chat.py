"""A table in a voice channel's chat, where Discord has no pins."""

from tests.support.discord_table import text


async def test_the_admin_is_told_that_there_are_no_pins_and_is_not_sent_after_a_permission(room):
    voice = room.guild.create_voice_channel("Game night")
    welcome = text(await room.admin("hunt start", type="ogre", channel=voice))
    assert "has no pins" in welcome
    assert "Pin Messages" not in welcome
    assert "has no pins" not in text(await room.admin("hunt start", type="ogre"))
