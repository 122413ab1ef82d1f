"""A player's executioners across a server."""

import discord
import pytest

from cogs.features.joining import CAST_A_PAGE
from tests.support.discord_table import file_of, form_fields, is_private, is_refusal, labels, text
from tests.support.trait_play import write

SKILLS = {"best": ["force", "covert"], "worst": ["authority", "connection", "interfacing"]}


async def create(player, name, **where):
    await player.fill(await player("sheet create", **where), name=name, **SKILLS)


@pytest.fixture
def other(room):
    return room.guild.create_text_channel("other")


async def test_the_list_has_the_living_and_a_memorial(room, other):
    ada = room.ada
    await room.admin("hunt start", prepared="low-water")
    await create(ada, "Moth")
    await ada("stress", amount=99)
    await ada("defy", die=True, sure=True)
    await create(ada, "Wren")
    await ada("sheet retire")
    await create(ada, "Rook")
    await create(ada, "Vesper")
    listed = await ada("sheet list", channel=other)
    living, memorial = text(listed).split("In memory")
    assert is_private(listed)
    assert f"**Vesper** · CAT 1 · 0 missions\n↳ in *Low Water*, at <#{room.channel.id}>" in living
    assert "**Rook** · CAT 1 · 0 missions\n↳ put away" in living
    assert "**Moth** · CAT 1 · 0 missions\n↳ dead" in memorial
    assert "**Wren** · CAT 1 · 0 missions\n↳ retired" in memorial
    assert "Moth" not in labels(listed)
    await ada.press(listed, "Rook")
    assert (await room.table(other)).game.sheets[ada.id].name == "Rook"


@pytest.mark.parametrize("command", ["sheet switch", "hunt join"])
async def test_only_ones_own_are_suggested(room, other, command):
    await create(room.ada, "Rook", channel=other)
    await create(room.ada, "Moth")
    await create(room.ada, "Vesper")
    await create(room.bo, "Wren")
    assert sorted(await room.ada.suggestions(command, "name")) == [
        "Moth · CAT 1 · put away",
        "Rook · CAT 1 · in #other",
        "Vesper · CAT 1 · here",
    ]
    assert "**Rook** joins" in text(await room.ada(command, name="Rook · CAT 1 · in #other"))


async def test_the_servers_cast_is_paged_by_name_and_loads_only_its_pages_tables(room):
    for number in reversed(range(CAST_A_PAGE + 5)):
        await room.ada(
            "hunt join", name=f"Agent {number:02}", channel=room.guild.create_text_channel(f"t{number}")
        )
    await room.restart()
    store, loaded = room.client.engine.store, []
    load = store.load
    store.load = lambda table: loaded.append(table) or load(table)
    first = await room.bo("sheet list", everyone=True)
    assert len(loaded) <= CAST_A_PAGE + 2  # this channel's too, and the one that tells of a next page
    assert f"**Agent 00** · <@{room.ada.id}>" in text(first)
    assert "Agent 20" not in text(first)
    last = await room.bo.press(first, "Later names")
    assert text(last).count("Agent") == 5
    assert "Later names" not in labels(last)


async def test_the_cast_names_no_hunt_in_a_channel_that_the_reader_cannot_see(room, other):
    await room.admin("hunt start", prepared="low-water", channel=other)
    await room.ada("hunt join", channel=other)
    assert "Low Water" in text(await room.bo("sheet list", everyone=True))
    channel = room.client.get_channel(other.id)
    await channel.set_permissions(
        discord.utils.get(channel.guild.roles, name="@everyone"), view_channel=False
    )
    await room.env.settle()
    hidden = text(await room.bo("sheet list", everyone=True))
    assert "in a hunt" in hidden
    assert "Low Water" not in hidden


async def test_no_server_sees_anothers_characters(room):
    await create(room.ada, "Vesper")
    abroad = room.env.create_guild("Another server")
    channel, member = abroad.create_text_channel("hunt"), abroad.add_member(room.ada.member.user)
    for everyone in (False, True):
        assert "Vesper" not in text(await member.slash(channel, "sheet list", everyone=everyone))
    assert await member.autocomplete(channel, "sheet switch", "name", "") == []


async def test_two_of_one_name_meet_and_the_newcomer_takes_another(room, other):
    await create(room.ada, "Vesper")
    await create(room.bo, "Vesper", channel=other)
    await room.bo("sheet set", field="xp", value=3, channel=other)
    refused = await room.bo("hunt join")
    assert is_refusal(refused)
    form = await room.bo.press(refused, "Join under another name")
    assert is_refusal(await room.bo.fill(form, rename="vesper"))
    await room.bo.fill(await room.bo.press(refused, "Join under another name"), rename="Young Vesper")
    await room.restart()
    sheet = (await room.table()).game.sheets[room.bo.id]
    assert (sheet.name, sheet.xp) == ("Young Vesper", 3)
    assert (await room.table(other)).game.sheets == {}


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(("choice", "names"), [("Rename", ["Rook"]), ("someone new", ["Rook", "Vesper"])])
async def test_an_unknown_name_is_kept_for_either_choice(room, choice, names, plain):
    if plain:
        await room.admin("table settings", plain=True)
    await create(room.ada, "Vesper")
    form = await room.ada.press(await room.ada("hunt join", name="Rook"), choice)
    assert form_fields(form)["name"]["value"] == "Rook"
    await room.ada.fill(form)
    assert [each.sheet.name for each in await room.client.engine.cast(room.guild.id, room.ada.id)] == names


async def test_someone_new_from_the_list_does_not_rename_a_veteran_whose_sheet_was_never_filled_in(room):
    await room.begin()
    await room.admin("hunt fail")
    await room.ada.fill(await room.ada.press(await room.ada("sheet list"), "New executioner"), name="Rook")
    cast = await room.client.engine.cast(room.guild.id, room.ada.id)
    assert {each.sheet.name: each.sheet.missions for each in cast} == {"Ada": 1, "Rook": 0}


async def test_a_hunt_finds_a_character_as_it_left_whatever_it_did_meanwhile(room, other):
    ada = room.ada

    async def condition(channel):
        sheet = (await room.table(channel)).game.sheets[ada.id]
        return sheet.now.injuries, sheet.now.stress, sheet.bursts, sheet.kit, len(sheet.now.hooks)

    await room.begin()
    await room.cy("hunt start", type="toad", channel=other)
    await ada("injury")
    await ada("stress", amount=4)
    await ada("burst")
    await ada("kit", points=2)
    await ada("hook add", name="Debt")
    await ada("sheet bring", in_channel=room.channel, channel=other)
    assert await condition(other) == (0, 0, 3, 5, 0)
    await ada("stress", amount=1, channel=other)
    await ada("sheet set", field="max_stress", value=4, channel=other)
    await ada("sheet bring", in_channel=other)
    assert await condition(room.channel) == (1, 2, 2, 3, 1)  # stress stops one short of 4 - 1
    await ada("sheet bring", in_channel=room.channel, channel=other)
    assert await condition(other) == (0, 1, 3, 5, 0)
    await room.admin("hunt fail")
    await room.admin("hunt start", type="idol")
    await ada("sheet bring", in_channel=other)
    assert await condition(room.channel) == (0, 0, 3, 5, 0)


async def test_a_spent_use_stays_spent_after_a_visit_to_another_hunt(room, other):
    await room.begin()
    await room.cy("hunt start", type="toad", channel=other)
    await write(room, "abilities", {"name": "Knack", "uses": 1, "effects": [{"xp": 1}]}, who=room.ada)
    assert not is_refusal(await room.ada("use", name="Knack"))
    await room.ada("sheet bring", in_channel=room.channel, channel=other)
    await room.ada("sheet bring", in_channel=other)
    assert is_refusal(await room.ada("use", name="Knack"))


async def test_an_importer_is_told_who_stays_at_another_table_and_where_the_files_sheet_is(room, other):
    await room.begin()
    await room.ada("sheet set", field="xp", value=1)
    file = await file_of(await room.admin("table export"))
    await room.ada("sheet set", field="xp", value=3)
    told = text(await room.admin("table import", file=file, channel=other))
    assert f"**Ada** plays in <#{room.channel.id}> now, and so is not at this table" in told
    assert f"differs from the one that <@{room.ada.id}> has" in told
    assert "not taken up" in text(await room.ada("restore"))
    assert (await room.table()).game.sheets[room.ada.id].xp == 3


@pytest.mark.parametrize("choice", ["defy fate", "resist"])
async def test_an_old_sheets_choice_is_not_made_for_the_players_next_executioner(room, choice):
    async def face_the_choice(name):
        await create(room.ada, name)
        for _ in range(4):  # three injuries bring them to the brink
            hit = await room.admin("injury", who=room.ada)
        if choice == "resist":
            await room.ada.press(hit, "defy fate")

    await room.begin()
    await face_the_choice("Vesper")
    old_sheet = await room.ada("sheet show")
    await room.admin("hunt remove", user=room.ada)
    await face_the_choice("Wren")
    assert "another executioner than Wren" in text(await room.ada.press(old_sheet, f"Vesper: {choice}"))
