"""What people write outlives undo, imports, erasures by others and the next hunt."""

import discord
import pytest

from tests.support.discord_table import file_of, is_private, is_refusal, open_thread, text

NEW = {"best": ["force", "covert"], "worst": ["authority", "connection", "interfacing"]}
HUNT = """title = "Lamps"
[[anomalies]]
type = "toad"
host = "{host}"
[[leads]]
name = "Pier"
opening = true
leads_to = ["Diary"]
[[leads]]
name = "Diary"
notes = "Under the bed"
"""


def hunt_file(host="Edwin"):
    return "hunt.toml", HUNT.format(host=host).encode()


def sheet_file(name, **keys):
    return "sheet.toml", "\n".join(
        f"{key} = {value!r}" for key, value in {"name": name, **keys}.items()
    ).encode()


async def write_notes(person, notes):
    return await person.fill(await person("sheet edit"), notes=notes)


async def sheet_of(room, person, channel=None):
    return (await room.table(channel)).game.sheets[person.id]


class TestUndo:
    async def test_it_leaves_a_backstory_alone(self, room):
        await room.begin()
        await room.admin("tension")
        await write_notes(room.ada, "Born at sea")
        await room.admin("undo")
        await room.admin("undo")
        await room.admin("scene")
        assert "Born at sea" in text(await room.ada("sheet show"))

    async def test_a_character_whose_joining_is_undone_is_put_away_with_its_words(self, room):
        await room.admin("hunt start", type="ogre")
        await room.ada("hunt join")
        await write_notes(room.ada, "Born at sea")
        await room.admin("undo")
        assert not (await room.table()).game.sheets
        await room.ada("hunt join")
        assert "Born at sea" in text(await room.ada("sheet show"))

    @pytest.mark.parametrize(
        ("label", "answer", "running"), [("Restore: take", "", False), ("Undo that", "Tpyo", True)]
    )
    async def test_after_writing_it_asks_which_is_meant(self, room, label, answer, running):
        admin = room.admin
        await room.begin()
        await admin("hunt fail")
        await admin("hunt load", file=hunt_file())
        await admin("trauma set", number=1, answer="Tpyo")
        before, asked = await room.table(), await admin("undo")
        assert is_private(asked)
        assert await room.table() == before
        await admin.press(asked, label)
        table = await room.table()
        [plan] = table.prepared().values()
        assert (plan.anomalies[0].traumas[0].answer, bool(table.game.running)) == (answer, running)

    async def test_it_takes_back_a_purchase_and_its_price(self, room):
        await room.begin()
        await room.ada("sheet set", field="xp", value=4)
        await room.ada("advance", buy="power", name="Ember")
        await room.admin("undo")
        sheet = await sheet_of(room, room.ada)
        assert (sheet.xp, sheet.held("powers")) == (4, [])

    async def test_it_takes_down_the_execution_tag_of_a_first_fight(self, room):
        await room.begin()
        await room.admin("scene", kind="conflict")
        assert "Execution 0/9" in text(room.posted())
        await room.admin("undo")
        assert "0/9" not in text(room.posted())

    async def test_an_old_panels_undo_does_not_take_someone_elses_action(self, room):
        await room.begin()
        await room.admin("tension")
        panel = await room.admin("anomaly panel")
        await room.admin("undo")
        await room.ada("stress", amount=2)
        await room.admin.press(panel, "Undo")
        assert (await sheet_of(room, room.ada)).now.stress == 2


class TestRestore:
    async def test_a_player_brings_back_their_words_and_can_take_that_back(self, room):
        ada = room.ada
        await room.begin()
        await write_notes(ada, "Born at sea")
        await write_notes(ada, "Oops")
        await ada.fill(await ada("sheet edit"), agenda="Doomed")
        listed = await ada("restore")
        assert is_private(listed)
        assert all(part in text(listed) for part in ("Ada: notes", "Born at sea", "just now"))
        await ada.press(listed, "Ada: notes")
        words = (await sheet_of(room, ada)).character
        assert (words.notes, words.agenda) == ("Born at sea", "Doomed")
        await ada.press(await ada("restore"), "Ada: notes")
        assert (await sheet_of(room, ada)).character.notes == "Oops"

    async def test_nobody_sees_what_another_has_replaced(self, room):
        await room.begin()
        await write_notes(room.ada, "Born at sea")
        await write_notes(room.ada, "Oops")
        await room.admin("trauma set", number=1, answer="The fire")
        await room.admin("trauma set", number=1, answer="The flood")
        assert "nothing" in text(await room.bo("restore"))
        assert "The fire" not in text(await room.ada("restore"))
        old_list = await room.admin("restore")
        assert ("The fire" in text(old_list), "Born at sea" in text(old_list)) == (True, False)
        await room.admin("hunt admin", user=room.bo)
        await room.admin.press(old_list, "trauma 1")
        assert (await room.table()).hunt.plan.anomalies[0].traumas[0].answer == "The flood"
        assert "The fire" not in text(await room.admin("restore"))

    async def test_a_removed_lead_comes_back_known_and_linked(self, room):
        admin = room.admin
        await admin("hunt start", file=hunt_file())
        await admin("lead reveal", name="Diary")
        await admin("lead remove", name="Diary")
        assert "Diary" not in text(await room.ada("lead list"))
        await admin.press(await admin("restore"), "Diary")
        assert "**Diary** · through Pier" in text(await room.ada("lead list"))

    async def test_a_setting_is_restored_and_the_table_is_told(self, room):
        await room.begin()
        await room.admin("table settings", execution_base=6)
        await room.admin.press(await room.admin("undo"), "Restore")
        assert (await room.table()).desk.settings.execution_base == 8
        assert "**An execution tag is 8 + CAT + pressure**" in text(room.posted()[-1])


class TestSheets:
    async def test_another_characters_file_asks_and_puts_the_old_one_away(self, room):
        ada = room.ada
        await room.begin()
        await ada("sheet set", field="scrip", value=7)
        asked = await ada("sheet import", file=sheet_file("Eve"))
        assert is_private(asked)
        assert (await sheet_of(room, ada)).name == "Ada"
        await ada.press(asked, "Import Eve")
        assert (await sheet_of(room, ada)).name == "Eve"
        await ada.press(await ada("restore"), "Ada")
        sheet = await sheet_of(room, ada)
        assert (sheet.name, sheet.scrip) == ("Ada", 7)

    async def test_a_replaced_character_comes_back_with_its_numbers(self, room):
        ada = room.ada
        await room.begin()
        await ada("sheet set", field="scrip", value=7)
        await write_notes(ada, "Born at sea")
        await ada.press(await ada("sheet import", file=sheet_file("ada", scrip=1)), "Import")
        assert (await sheet_of(room, ada)).scrip == 1
        await ada.press(await ada("restore"), "ada")
        sheet = await sheet_of(room, ada)
        assert (sheet.name, sheet.scrip, sheet.character.notes) == ("Ada", 7, "Born at sea")

    async def test_filling_in_a_sheet_keeps_what_was_bought(self, room):
        ada = room.ada
        await room.begin()
        await ada("sheet set", field="xp", value=4)
        await ada("advance", buy="skill", skill="force")
        await ada.fill(await ada.press(await ada("sheet show"), "Fill in my sheet"), name="Vesper", **NEW)
        sheet = await sheet_of(room, ada)
        assert (sheet.skills["force"], sheet.skills["covert"], sheet.skill_advances) == (2 + 1, 2, 1)

    @pytest.mark.parametrize("abroad", [False, True])
    async def test_xp_that_is_owed_outlives_retiring_and_importing(self, room, abroad):
        await room.begin()
        await room.admin("session end")
        file = await file_of(await room.ada("sheet retire"))
        player = room.cy if abroad else room.ada
        await player("sheet import", file=file)
        assert "XP 2" in text(await player("debrief", agenda=True))
        assert is_refusal(await player("debrief", agenda=True))

    async def test_editing_a_list_keeps_the_text_that_its_form_does_not_show(self, room):
        ada, long = room.ada, "It burns. " * 50
        name, data = sheet_file("Eve")
        await ada(
            "sheet import", file=(name, data + f'\n[[powers]]\nname = "Ember"\ntext = "{long}"'.encode())
        )
        await ada.fill(await ada("sheet edit", part="powers"), powers="Hum: a low note\nEmber")
        powers = (await sheet_of(room, ada)).held("powers")
        assert [(each.name, each.text) for each in powers] == [("Hum", "a low note"), ("Ember", long.strip())]

    async def test_two_players_cannot_take_one_name(self, room):
        await room.begin()
        assert is_refusal(await room.cy("hunt join", name="ada"))
        assert is_refusal(await room.bo.fill(await room.bo("sheet edit"), name="ADA"))
        await room.add("Ada")("hunt join")
        assert [sheet.name for sheet in (await room.table()).game.sheets.values()] == ["Ada", "Bo", "Ada 2"]


class TestHunts:
    async def test_a_played_hunt_can_be_read_exported_and_started_afresh(self, room):
        admin = room.admin
        await admin("hunt start", file=hunt_file())
        await admin("lead reveal", name="Diary")
        await admin("hunt fail")
        await admin("hunt start", type="ogre")
        assert "Diary" in text(await admin("lead list", prepared="Lamps"))
        assert await file_of(await admin("lead map", prepared="Lamps"))
        assert b"Under the bed" in (await file_of(await admin("hunt export", prepared="Lamps")))[1]
        await admin("hunt fail")
        await admin("hunt start", prepared="Lamps")
        known = text(await room.ada("lead list"))
        assert ("Pier" in known, "Diary" in known) == (True, False)

    async def test_a_forgotten_player_leaves_the_admins_past_hunts(self, room):
        await room.admin("hunt start", file=hunt_file())
        await room.ada("hunt join")
        await room.admin("hunt fail")
        await room.ada.press(await room.ada("forget-me"), "Forget me")
        recap = (await file_of(await room.admin("hunt recap")))[1].decode()
        assert ("Edwin" in recap, "fail" in recap, "Ada" in recap) == (True, True, False)

    async def test_a_corrected_file_replaces_its_hunt_after_asking(self, room):
        admin = room.admin
        await admin("hunt load", file=hunt_file("Edwn"))
        asked = await admin("hunt load", file=hunt_file("Edwin"))
        assert "Edwn" in text(await admin("anomaly sheet"))
        await admin.press(asked, "Replace")
        await admin("hunt start")
        table = await room.table()
        assert (table.hunt.plan.anomalies[0].host, list(table.plan_labels().values())) == ("Edwin", ["Lamps"])

    async def test_a_running_hunt_is_replaced_with_what_the_players_know(self, room):
        admin = room.admin
        await admin("hunt start", type="toad")
        await admin.fill(await admin.press(await admin("anomaly sheet"), "Title, incident"), title="Lamps")
        await admin("lead add", name="Diary")
        await admin("lead reveal", name="Diary")
        await admin.press(await admin("hunt load", file=hunt_file()), "Replace")
        known = text(await room.ada("lead list"))
        assert ("Diary" in known, "Pier" in known) == (True, True)

    async def test_an_edit_names_its_hunt_and_says_how_to_reach_the_other(self, room):
        await room.begin()
        await room.admin("hunt prep", title="Next week")
        said = text(await room.admin("lead add", name="Mill"))
        assert "**Ogre**, the running hunt" in said
        assert "`prepared`" in said
        assert "**Next week**" in text(await room.admin("lead add", name="Mill", prepared="next"))

    async def test_an_opening_lead_that_is_added_in_play_reaches_the_players(self, room):
        await room.begin()
        await room.admin("lead add", name="Mill", opening=True)
        assert "Mill" in text(room.posted()[-1])

    async def test_a_lead_with_two_known_sources_is_found_through_both(self, room):
        admin = room.admin
        await admin("hunt start", file=hunt_file())
        await admin("lead add", name="Mill", opening=True)
        await admin("lead link", source="Mill", to="Diary")
        await admin("lead reveal", name="Diary")
        assert "**Diary** · through Pier, Mill" in text(await room.ada("lead list"))
        await admin("table settings", plain=True)
        assert text(await room.ada("lead map")).count("→ Diary") == 2


class TestTables:
    async def test_a_table_is_imported_where_a_player_has_joined_since_its_erasure(self, room):
        admin = room.admin
        await room.begin()
        await write_notes(room.ada, "Born at sea")
        file = await file_of(await admin("table export"))
        old_question = await admin("table erase")
        await admin.press(await admin("table erase"), "Erase it")
        await room.ada("hunt join")
        await room.cy("hunt join")
        await admin("table import", file=file)
        assert is_refusal(await admin.press(old_question, "Erase it"))
        table = await room.table()
        assert table.game.running
        assert {sheet.name for sheet in table.game.sheets.values()} == {"Ada", "Bo", "Cy"}
        cast = await room.client.engine.cast(table.guild, room.ada.id)
        assert [each.sheet.character.notes for each in cast] == ["Born at sea"]

    async def test_the_channel_is_told_who_takes_over_from_a_forgotten_admin(self, room):
        await room.begin()
        await room.admin("hunt coadmin", user=room.cy)
        await room.admin.press(await room.admin("forget-me"), "Forget me")
        assert f"<@{room.cy.id}> has taken over as the Admin" in text(room.posted()[-1])

    async def test_a_private_threads_safety_list_stays_in_it(self, room):
        await room.ada("safety limit", topic="Drowning")
        made = await room.client.get_channel(room.channel.id).create_thread(
            name="ours", type=discord.ChannelType.private_thread
        )
        for person in (room.admin, room.ada):
            await made.add_user(discord.Object(person.id))
        await room.env.settle()
        thread = next(each for each in room.channel.threads if each.id == made.id)
        await room.ada("safety limit", topic="Spiders", channel=thread)
        await room.admin("hunt start", type="ogre", channel=thread)
        assert list((await room.table(thread)).desk.safety) == ["Drowning", "Spiders"]
        assert "Spiders" not in text(await room.bo("safety show"))

    async def test_preparing_in_the_thread_where_a_hunt_is_played_leaves_it_there(self, room):
        await room.begin()
        thread = await open_thread(room)
        await room.ada("stress", amount=1, channel=thread)
        assert is_refusal(await room.bo("hunt prep", title="Mine", channel=thread))
        await room.admin("hunt prep", title="Next week", channel=thread)
        assert "Stress 2/6" in text(await room.ada("stress", amount=1, channel=thread))


async def test_the_restore_list_speaks_in_words_and_not_in_keys(room):
    await room.begin()
    await room.admin("safety limit", topic="spiders")
    await room.admin("safety lift", topic="spiders")
    await room.admin("anomaly edit", cat=3)
    listed = text(await room.admin("restore"))
    assert "**This table: safety topic “spiders”** · changed just now\n> Was: leave out" in listed
    assert "the anomaly's CAT** · changed just now\n> Was: 1" in listed


async def test_taking_back_an_addition_is_not_called_bringing_it_back(room):
    await room.begin()
    await room.admin("lead add", name="The mill")
    done = await room.admin.press(await room.admin("undo"), "take that writing out")
    assert "Took out the new writing in **Ogre: lead “The mill”**" in text(done)
    assert not (await room.table()).hunt.plan.leads


async def test_a_line_typed_twice_is_stored_as_two_traits(room):
    await room.begin()
    await room.ada.fill(await room.ada("sheet edit", part="powers"), gear="Flare\nFlare")
    table = await room.table()
    words = table.game.sheets[room.ada.id].character
    assert all(trait.id.encode() in table.documents.stored[words.id].body for trait in words.gear)
    assert len({trait.id for trait in words.gear}) == 2
