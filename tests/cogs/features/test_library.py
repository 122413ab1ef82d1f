"""A table's own traits: loading and writing them, who may read them, and where they go."""

import tomllib

import pytest

from tests.support.discord_table import everything, file_of, form_fields, is_private, is_refusal, labels, text

LIBRARY = b"""
[[powers]]
name = "Glass Needle"
text = "A splinter of thought."
notes = "Hush note"
cost = { strain = 2 }

[[powers]]
name = "saber"
text = "Our words for it."

[[abilities]]
name = "Deep Pockets"
effects = [{ max_kit = 2 }]

[[afflictions]]
name = "Hush Fever"
text = "You shiver."
notes = "Hush cure"

[[domains]]
name = "Hush Garden"
text = "Hush petals"
"""


async def load(room, data=LIBRARY, **options):
    return await room.admin("library load", file=("library.toml", data), **options)


async def exported(room, **options):
    _, data = await file_of(await room.admin("library export", **options))
    return tomllib.loads(data.decode())


async def test_a_learnt_trait_plays_as_the_library_has_it_and_follows_a_change(room):
    await room.begin()
    loaded = await load(room)
    assert is_private(loaded)
    assert "5 new, 0 replaced" in text(loaded)
    await room.ada("sheet learn", name="glass needle")
    used = text(await room.ada("use", name="Glass Needle"))
    assert "A splinter of thought." in used
    assert "Strain 2/10" in used
    await room.admin.fill(await room.admin("library edit", name="Glass Needle"), terms="1 strain")
    assert "Strain 3/10" in text(await room.ada("use", name="Glass Needle"))


async def test_a_catalogue_name_takes_the_words_and_keeps_the_keys_left_out(room):
    await room.begin()
    await load(room)
    page = text(await room.ada("lookup", name="Sabre"))
    assert "Our words for it." in page
    assert "Costs 1 burst, paid only on a success" in page


async def test_a_standing_number_follows_the_library(room):
    await room.begin()
    await load(room)
    await room.ada("sheet learn", name="Deep Pockets")
    assert "Kit 7/7" in text(await room.ada("sheet show"))
    await room.admin("library remove", name="Deep Pockets")
    assert "Kit 5/5" in text(await room.ada("sheet show"))


async def test_it_is_loaded_before_any_hunt_and_outlasts_a_restart_and_an_undo(room):
    await load(room)
    await room.restart()
    assert "A splinter" in text(await room.ada("lookup", name="Glass Needle"))
    await room.begin()
    await room.ada("stress", amount=2)
    await load(room, b'abilities = ["Late Arrival"]')
    await room.admin.press(await room.admin("undo"), "Undo that action")
    assert "Stress 0/6" in text(await room.ada("sheet show"))
    assert [each["name"] for each in (await exported(room))["abilities"]] == ["Deep Pockets", "Late Arrival"]


async def test_an_export_holds_what_was_loaded(room):
    await load(room)
    written = await exported(room)
    assert written["powers"] == tomllib.loads(LIBRARY.decode())["powers"]
    _, data = await file_of(await room.admin("library export"))
    assert "has all of that already" in text(await load(room, data))


async def test_restoring_brings_back_one_trait_and_keeps_later_ones(room):
    await load(room)
    assert "is changed in" in text(await load(room, b'powers = ["Glass Needle: Other words."]'))
    await load(room, b'gear = ["Lantern"]')
    await room.admin.press(await room.admin("restore"), "Glass Needle")
    written = await exported(room)
    assert written["powers"][0]["text"] == "A splinter of thought."
    assert written["gear"] == [{"name": "Lantern"}]


async def test_players_can_neither_change_it_nor_read_its_secrets(room):
    ada = room.ada
    await room.begin()
    await load(room)
    for refused in (
        await ada("library load", file=("library.toml", LIBRARY)),
        await ada("library export"),
        await ada("library show"),
        await ada("library edit"),
        await ada("library remove", name="Glass Needle"),
    ):
        assert is_refusal(refused)
    for command in ("lookup", "sheet learn", "library edit", "library remove"):
        for typed in ("", "hush", "Hush Gardn"):
            assert "Hush" not in str(await ada.suggestions(command, "name", typed))
    for command in ("lookup", "sheet learn"):
        for typed in ("Glass Needle", "garden", "fever"):
            assert "Hush" not in everything(await ada(command, name=typed))
    assert "Hush note" in text(await room.admin("lookup", name="Glass Needle"))
    assert "Hush petals" in text(await room.admin("lookup", name="Hush Garden"))
    await room.admin("affliction add", name="Hush Fever", who=room.bo)
    page = text(await ada("lookup", name="Hush Fever"))
    assert "You shiver." in page
    assert "Hush cure" not in page


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'[[powers]]\nname = "Odd"\neffects = [{ dise = 1 }]', ["powers[Odd].effects[1]", "“dice”"]),
        (b'[[powers]]\nname = "Odd"\neffects = [{ dice = 99 }]', ["effects[1].dice", "99"]),
        (b'powers = ["Sabre", "Saber"]', ["count as the same name"]),
        (b"powers = []", ["holds no trait"]),
        (b'name = "Ada"\nxp = 2', ["a sheet file"]),
        (
            f"powers = {[f'P{n}' for n in range(1000)]}\ngear = {[f'G{n}' for n in range(201)]}".encode(),
            ["1200"],
        ),
    ],
    ids=["unknown key", "too many dice", "two spellings", "empty", "a sheet", "too many"],
)
async def test_a_mistake_is_refused_with_its_place_and_nothing_changes(room, data, said):
    refused = await load(room, data)
    assert is_refusal(refused)
    assert [words for words in said if words not in text(refused).replace("\\", "")] == [], text(refused)
    assert "is empty" in text(await room.admin("library show"))


async def test_a_form_writes_a_trait_and_renames_it(room):
    admin = room.admin
    await admin.fill(
        await admin.press(await admin("library show"), "Write a trait"),
        kind="ability",
        name="Night Nurse",
        terms="1 stress, 2 uses",
        effects="stress -1d3, on ally",
    )
    form = await admin("library edit", name="Night Nurse")
    assert form_fields(form)["terms"]["value"] == "Costs 1 stress. Works twice a hunt."
    await admin.fill(form, name="Day Nurse")
    [trait] = (await exported(room))["abilities"]
    assert (trait["name"], trait["cost"], trait["uses"]) == ("Day Nurse", {"stress": 1}, 2)
    assert trait["effects"] == [{"stress": "-1d3", "on": "ally"}]
    assert is_refusal(await admin.fill(await admin("library edit"), kind="ability", name="day nurse"))


async def test_it_stays_at_its_table_and_goes_with_a_move_or_a_table_file(room):
    other, third = map(room.guild.create_text_channel, ("other", "third"))
    await room.begin()
    await load(room)
    await load(room, b'gear = ["Lantern"]', channel=other)
    assert "Glass Needle" not in labels(await room.admin("lookup", name="Glass", channel=other))
    assert "powers" not in await exported(room, channel=other)
    before = await exported(room)
    await room.admin("table import", file=await file_of(await room.admin("table export")), channel=third)
    assert await exported(room, channel=third) == before
    await room.admin("table move", in_channel=room.channel, channel=other)
    await room.restart()
    assert await exported(room, channel=other) == before | {"gear": [{"name": "Lantern"}]}
    assert not any((await room.table()).game.library.traits())


@pytest.mark.parametrize(("command", "button"), [("table erase", "Erase it"), ("forget-me", "Forget me")])
async def test_erasure_takes_every_version(room, command, button):
    def stored():
        return b"".join(path.read_bytes() for path in room.database.parent.iterdir())

    await room.begin()
    await load(room)
    await room.admin("library remove", name="Hush Garden")
    assert b"Hush" in stored()
    await room.admin.press(await room.admin(command), button)
    assert b"Hush" not in stored()
    assert "A splinter" not in text(await room.ada("lookup", name="Glass Needle"))
