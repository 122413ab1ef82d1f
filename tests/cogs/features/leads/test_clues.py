"""The players' own clues: writing, which stays its writer's."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.discord_table import choices, file_of, form_fields, is_refusal, labels, text


@pytest.fixture
async def noted(room):
    await room.begin(prepared="low-water")
    await room.ada("clue add", text="Bootprints, size 11", lead="mudflats")
    await room.bo("clue add", text="Ask about the flask")


async def case_file(room):
    return text(await room.bo("lead list"))


def stored(room):
    with closing(sqlite3.connect(room.database)) as database:
        rows = database.execute(
            "SELECT body || excerpt FROM versions UNION ALL SELECT public || private FROM log"
        )
        return repr(rows.fetchall())


async def test_they_show_in_the_list_the_recap_and_lookup(room, noted):
    assert "Bootprints" in text(room.posted()[-2])
    listed = await case_file(room)
    assert (
        listed.index("mudflats") < listed.index("Bootprints") < listed.index("Okafor") < listed.index("flask")
    )
    recap = await room.bo("hunt recap")
    assert "Bootprints" in text(recap)
    assert (await file_of(recap))[1].count(b"Bootprints") == 1
    assert "Bootprints" in text(await room.admin("lead list"))
    assert "Bootprints" in text(await room.admin("lookup", name="The mudflats"))
    assert "Bootprints" in text(await room.bo("lookup", name="size 11"))


async def test_one_is_added_from_the_list_about_a_known_lead_only(room, noted):
    form = await room.ada.press(await room.ada("lead list"), "Add a clue")
    assert len(choices(form, "lead")) == 3
    assert "She is tired" in text(
        await room.ada.fill(form, text="She is tired", lead=choices(form, "lead")["Nurse Okafor"])
    )
    refused = await room.ada("clue add", text="A guess", lead="Tilly")
    assert is_refusal(refused)
    assert "Marsh" not in text(refused)
    assert is_refusal(await room.di("clue add", text="I am only watching"))


async def test_undo_leaves_them_alone(room, noted):
    await room.admin("lead reveal", name="Tilly")
    await room.ada("clue add", text="She lies", lead="Tilly")
    await room.admin("undo")
    listed = await case_file(room)
    assert "She lies" in listed
    assert "Tilly" not in listed


async def test_its_writer_alone_edits_removes_and_restores_one(room, noted):
    assert is_refusal(await room.bo("clue remove", name="Bootprints"))
    await room.ada.fill(await room.ada("clue edit"), text="Bootprints, size 12")
    await room.ada("clue remove")
    assert b"Bootprints" not in (await file_of(await room.bo("hunt recap")))[1]
    for other in (room.admin, room.bo):
        assert not labels(await other("restore"))
    await room.ada.press(await room.ada("restore"), "your clues")
    assert "size 12" in await case_file(room)


async def test_they_go_with_their_writer_in_every_version(room, noted):
    await room.ada.fill(await room.ada("clue edit"), text="Bootprints, size 12")
    await room.ada.press(await room.ada("forget-me"), "Forget")
    assert "Bootprints" not in stored(room) + await case_file(room)
    assert "Ask about the flask" in await case_file(room)


async def test_they_outlast_an_admin_who_is_forgotten(room, noted):
    await room.admin.press(await room.admin("forget-me"), "Forget")
    assert "Bootprints" in repr((await room.ada("clue edit")).modal)


async def test_they_travel_with_the_table(room, noted):
    exported = await file_of(await room.admin("table export"))
    moved, imported = (room.guild.create_text_channel(name) for name in ("moved", "imported"))
    await room.admin("table move", channel=moved, in_channel=room.channel)
    await room.admin("table import", channel=imported, file=exported)
    for channel in (moved, imported):
        assert "Bootprints" in text(await room.bo("lead list", channel=channel))
    await room.ada.press(await room.ada("forget-me", channel=moved), "Forget")
    assert "Bootprints" not in stored(room)


async def quoting(room, message):
    return await room.bo.member.context_menu(room.channel, "Add as clue", message)


async def test_a_messages_menu_starts_a_clue_from_its_words_which_stay_text(room):
    await room.begin()
    said = await room.admin.member.send(room.channel, f"**Mud** on <@{room.ada.id}>'s boots, @everyone")
    added = await room.bo.fill(await quoting(room, said))
    assert "**Bo** adds a clue" in text(added)
    assert r"Mud on \@Ada's boots" in text(added)
    assert not added.response.content
    assert "Mud" in await case_file(room)


async def test_a_cards_words_come_without_its_markup_and_a_long_message_says_that_it_is_cut(room):
    await room.begin()
    await room.ada("clue add", text="A 5* knot_work")
    form = await quoting(room, room.posted()[-1])
    assert form_fields(form)["text"]["value"] == "📝 Ada adds a clue:\nA 5* knot_work"
    form = await quoting(room, await room.ada.member.send(room.channel, "mud " * 400))
    assert "the end is cut" in str(form.modal)
    assert "mud…" in text(await room.bo.fill(form))


@pytest.mark.parametrize(
    ("typed", "copied"),
    [
        ("The host is ||the\npriest||, I think", "The host is (spoiler), I think"),
        ("# Seen\n> ***wet*** _boots_ and `keys`", "Seen\nwet boots and keys"),
        (
            "<:skull:123456789012345678> [map](https://example.org/a_b_c)",
            ":skull: map (https://example.org/a_b_c)",
        ),
        ("2*3*4, a_b_c, 5 * 6 * 7 and \\*this\\*", "2*3*4, a_b_c, 5 * 6 * 7 and *this*"),
        ("~~the nurse~~ the priest", "~~the nurse~~ the priest"),
    ],
)
async def test_a_message_is_copied_as_it_reads_and_a_spoiler_stays_hidden(room, typed, copied):
    await room.begin()
    form = await quoting(room, await room.ada.member.send(room.channel, typed))
    assert form_fields(form)["text"]["value"] == copied
    assert ("Spoilers are left out" in str(form.modal)) == ("||" in typed)


async def test_a_cards_fields_are_copied_too_and_an_onlooker_is_refused_before_the_form(room):
    await room.begin()
    assert "Tension 0/3" in form_fields(await quoting(room, room.board()))["text"]["value"]
    refused = await room.di.member.context_menu(room.channel, "Add as clue", room.board())
    assert not refused.modal
    assert "no sheet" in text(refused)
