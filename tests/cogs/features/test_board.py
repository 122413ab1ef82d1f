"""How the board and the sheet are laid out, and what an edit of the board sends."""

import shutil

from tests.support.discord_table import text


def fields(message):
    return {field.name: field.value for field in message.embeds[0].fields}


async def test_the_board_has_a_field_for_its_tags_the_executioners_and_each_anomaly(room):
    await room.begin()
    await room.admin("anomaly add", type="toad")
    await room.admin("pressure")
    await room.ada("stress", amount=2)
    tags, people, *anomalies = fields(room.board()).items()
    assert tags == ("Tags", "**Tension 0/3**\n**Pressure 1/6**")
    assert people == ("Executioners", "**Ada** · Stress 2/6 · Bursts 3/3\n**Bo** · Stress 0/6 · Bursts 3/3")
    assert [name for name, _ in anomalies] == ["Anomaly A: Ogre", "Anomaly B: Toad"]


async def test_tags_have_bars_only_on_a_board_with_no_picture(room):
    await room.begin()
    await room.admin("pressure")
    assert room.board().attachments
    assert "▰" not in text(room.board())
    room.env.inject_error(
        "PATCH", f"/channels/{room.channel.id}/*", status=403, code=50013
    )  # as without Attach Files
    await room.admin("pressure")
    assert not room.board().attachments
    assert "**Pressure 2/6** ▰▰▱▱▱▱" in text(room.board())


async def test_the_board_counts_calls_to_anyone(room):
    await room.begin()
    await room.admin("call", who=room.ada)
    for note in ("The door", "The window", "The roof"):
        await room.admin("call", note=note)
    assert "**Called to roll:** Ada, anyone ×3" in text(room.board())


async def test_the_sheet_has_a_field_for_each_part_that_is_not_empty(room):
    await room.begin()
    assert [*fields((await room.ada("sheet show")).response)] == [
        "Condition",
        "Resources",
        "Skills",
        "Powers",
    ]  # Blast
    await room.ada("stress", amount=2)
    await room.ada("affliction add", name="Cough")
    shown = fields((await room.ada("sheet show")).response)
    assert shown["Condition"].startswith("**Stress 2/6** ▰▰▱▱▱▱\n**Injuries 0/3**")
    assert shown["Right now"] == "**Afflictions:** Cough"


async def test_the_picture_is_uploaded_only_when_a_tag_changes(room):
    await room.begin()
    [first] = room.board().attachments
    await room.ada("stress", amount=2)
    assert "Stress 2/6" in text(room.board())
    assert [each.id for each in room.board().attachments] == [first.id]
    assert room.board().embeds[0].image.url
    assert room.board().components
    await room.admin("pressure")
    [second] = room.board().attachments
    assert await second.read() != await first.read()


async def test_after_restoring_a_backup_the_channel_has_one_board(room, tmp_path):
    await room.begin()
    backup = tmp_path / "backup.sqlite3"
    await room.client.database.run(f"VACUUM INTO '{backup}'")
    await room.admin("pressure")
    await room.ada("hunt board")
    room.database = shutil.copy(backup, tmp_path / "restored.sqlite3")
    await room.restart()
    await room.ada("stress", amount=1)
    [board] = [each for each in room.channel.history() if "Executioners" in text(each)]
    assert board.id == room.board().id
    assert "Pressure 0/6" in text(board)


async def test_the_board_lists_a_vote_to_rest_while_it_is_open(room):
    await room.begin()
    await room.admin("table settings", pace="post")
    assert "**Play by post: whoever must act is pinged**" in text(room.posted()[-1])
    await room.ada("rest")
    assert "**Asked to rest:** Bo · <t:" in text(room.board())
    await room.bo("rest", agree=False)
    assert "Asked to rest" not in text(room.board())
