"""`/library load` with Foundry's items and pasted text. Every text here is invented."""

from tests.cogs.features.test_library import exported, load
from tests.rules.importers.test_library_texts import as_bytes, item
from tests.support.discord_table import everything, is_private, labels, text

ITEMS = [
    item("Fortress", "<p>A pane of up to {<CAT> size 0} size.</p>", psycheBurstNoCost=True),
    item("Glass Needle", "It flies {<CAT> range 1}.", psycheBurstNoCost=True, keywords=["1/scene"]),
    item("Hotel for One", "Hush lobby.", "domain"),
    item("Martyr", "Suffer well.", "agenda"),
    item("Odd Thing", type="vehicle"),
]


async def load_text(room, content):
    return await room.admin("library load", file=("upload.txt", as_bytes(content)))


async def test_the_reply_counts_what_matched_and_names_the_rest(room):
    loaded = await load_text(room, ITEMS)
    assert is_private(loaded)
    for said in (
        "**2** matched the catalogue",
        "**2** did not",
        "Glass Needle",
        "Martyr",
        "Odd Thing (vehicle)",
    ):
        assert said in text(loaded)
    assert "has 4 traits from that file already" in text(await load_text(room, ITEMS))


async def test_a_text_is_worked_out_for_each_reader_and_the_catalogues_terms_stay(room):
    await room.begin()
    await load_text(room, ITEMS)
    await room.ada("sheet set", field="cat", value=3)
    for name in ("Fortress", "Glass Needle"):
        await room.ada("sheet learn", name=name)
    assert "A pane of up to CAT size (a vehicle)." in text(await room.ada("lookup", name="Fortress"))
    assert "A pane of up to CAT size (heavy furniture)." in text(await room.bo("lookup", name="Fortress"))
    assert "A pane of up to CAT size." in text(await room.admin("lookup", name="Fortress"))
    assert "A pane of up to CAT size (a vehicle)." in text(await room.ada("sheet show"))
    used = text(await room.ada("use", name="Fortress"))
    assert "CAT size (a vehicle)" in used
    assert "0/5" in used  # its tag is 2+CAT long
    assert "Bursts 2/3" in text(await room.ada("sheet show"))
    assert "0/1 left this scene" in text(await room.ada("use", name="Glass Needle"))
    assert "Bursts 2/3" in text(await room.ada("sheet show"))


async def test_a_domains_text_stays_the_admins_once_it_is_revealed(room):
    await load_text(room, ITEMS)
    hunt = b'[[anomalies]]\ntype = "toad"\ndomains = ["Hotel for One"]'
    await room.admin("hunt start", file=("hunt.toml", hunt))
    revealed = await room.admin.fill(await room.admin("anomaly reveal", what="domains"))
    page = await room.ada("lookup", name="Hotel for One")
    assert "Hotel for One" in text(page)
    assert "Hush" not in everything(revealed) + everything(page)
    assert "Hush lobby." in text(await room.admin("lookup", name="Hotel for One"))


async def test_a_homebrew_agenda_can_be_looked_up_and_taken(room):
    await room.begin()
    await load_text(room, ITEMS)
    page = await room.ada("lookup", name="Martyr")
    assert "Suffer well." in text(page)
    await room.ada.press(page, "Make it my agenda")
    assert "Martyr" in text(await room.ada("sheet show"))


OWN = b"""
[[powers]]
name = "Fling"
text = "Ours."
effects = [{ dice = 1 }]

[[powers]]
name = "Lift"
uses = 2
"""


async def test_the_tables_own_words_stay_until_the_admin_replaces_them_and_its_keys_stay_then(room):
    await load(room, OWN)
    asked = await load_text(room, "Fling\nTheirs.\n\nLift\nUp.")
    assert "Kept as you wrote them\nFling" in text(asked)
    assert [(each["text"], each.get("uses")) for each in (await exported(room))["powers"]] == [
        ("Ours.", None),
        ("Up.", 2),
    ]
    await load(room, b'gear = ["Lantern"]')
    await room.restart()
    assert "Fling" in text(await room.admin.press(asked, "Replace them"))
    written = await exported(room)
    assert written["powers"][0] == {"name": "Fling", "text": "Theirs.", "effects": [{"dice": 1}]}
    assert written["gear"] == [{"name": "Lantern"}]
    await room.admin.press(await room.admin("restore"), "Fling")
    assert (await exported(room))["powers"][0]["text"] == "Ours."


async def test_a_toml_file_names_what_it_replaces(room):
    await load_text(room, "Fling\nTheirs.")
    assert "Replaced\nFling" in text(await load(room, OWN))


async def test_hundreds_of_new_names_are_all_named_and_nothing_is_offered(room):
    loaded = await load_text(room, [item(f"Homemade Power {number}") for number in range(600)])
    assert "Homemade Power 599" in everything(loaded)
    assert labels(loaded) == []


async def powers_on_offer(player):
    await player("sheet set", field="xp", value=9)
    return labels(await player("advance", buy="power"))


async def test_a_power_under_a_defiance_is_offered_only_to_those_who_have_that(room):
    await room.begin()
    others = "".join(f"### Ash {number}\nIt burns.\n\n" for number in range(60))
    await load_text(
        room,
        f"## Power: Stray\nAnyone's.\n\n## Defiance: Cinder\nHot.\n\n{others}"
        "## Defiance: Gloom\nDark.\n\n### Drain\nIt saps.\n\n## Vector\n\n### Power: Skid\nIt slides.\n",
    )
    await room.ada("sheet learn", name="Gloom")
    await room.bo("sheet learn", name="Vector")
    assert await powers_on_offer(room.ada) == ["Drain", "Stray", "Something else", "Back"]
    offered = await powers_on_offer(room.bo)
    assert offered[-4:-2] == ["Skid", "Stray"]
    assert "Fling" in offered
    assert "Drain" in text(await room.bo("advance", buy="power", name="Drain"))


async def test_a_foundry_power_keeps_its_defiance_unless_the_table_has_no_such_thing(room):
    await room.begin()
    await load_text(
        room,
        [
            item("Skid", "It slides.", blasphemyType="Vector"),
            item("Stray", "Alone.", blasphemyType="Nowhere"),
        ],
    )
    await room.bo("sheet learn", name="Vector")
    assert await powers_on_offer(room.ada) == ["Stray", "Something else", "Back"]
    assert "Skid" in await powers_on_offer(room.bo)
