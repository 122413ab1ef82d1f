"""The time between hunts and bonds, as an Admin and two players meet them."""

from tests.support.discord_table import is_private, is_refusal, labels, text


async def debrief(room):
    await room.begin()
    await room.ada("sheet learn", name="Beast")
    return await room.admin("hunt fail")


async def posts_of(room, doing):
    before = len(room.posted())
    await doing
    return room.posted()[before:]


async def test_each_choice_on_the_debrief_is_two_interactions_and_one_post(room):
    card = await debrief(room)
    for label, words in (
        ("Kitchen", "Recreation: Kitchen"),
        ("Torch", "**Bold:** Hold back (kept)"),
        ("Justice", "bonds with **Justice** for the next hunt"),
    ):
        screen = await room.ada.press(card, "Between hunts")
        assert is_private(screen)
        [post] = await posts_of(room, room.ada.press(screen, label))
        assert words in text(post)


async def test_splitting_off_and_an_extra_are_paid_for_and_a_late_free_pick_is_not_charged(room):
    card = await debrief(room)
    await room.bo("scrip", amount=2)
    late = await room.bo.press(card, "Between hunts")
    [scene] = await posts_of(room, room.admin.press(await room.admin.press(card, "Between hunts"), "Kitchen"))
    assert "chosen already" in text(await room.bo.press(late, "Gym"))
    assert await posts_of(room, room.bo.press(scene, "Fresh ingredients")) == []
    assert "pays for fresh ingredients" in text(room.posted()[-1])
    [own] = await posts_of(room, room.bo.press(await room.bo.press(scene, "Go somewhere else"), "Gym"))
    assert "Bo goes off: Gym" in text(own)
    assert (await room.table()).game.sheets[room.bo.id].scrip == 0


async def test_a_bond_is_on_the_sheet_deepens_on_the_debrief_and_is_offered_at_the_next_briefing(room):
    await room.begin()
    assert "Stricture" in text(await room.ada("sheet learn", name="Justice"))
    assert "**Justice 0** · for this hunt" in text(await room.ada("sheet show"))
    assert "deepens to **I**" in text(await room.admin("hunt fail"))
    assert "Law · *all bursts" in text(await room.ada("sheet show"))
    await room.admin("hunt start", type="ogre")
    await room.ada.press(await room.ada.press(room.posted(), "Bond with a virtue"), "Justice · at I")
    assert "**Justice I** · for this hunt" in text(await room.ada("sheet show"))
    assert not is_refusal(await room.ada("sheet forget", name="Justice"))


async def test_a_table_that_never_bonds_sees_only_the_debriefs_offer(room):
    await room.begin()
    seen = [await room.ada("sheet show"), await room.admin("session end"), *room.posted()]
    await room.admin("hunt fail")
    seen.append(await room.admin("hunt start", type="ogre"))
    said = (text(seen) + " ".join(labels(seen))).lower()
    assert [word for word in ("virtue", "bond", "between hunts") if word in said] == []


async def test_without_the_supplements_only_the_agenda_is_offered(room):
    card = await debrief(room)
    await room.admin("table settings", supplements=False)
    offered = labels(await room.ada.press(card, "Between hunts"))
    assert [name for name in ("Torch", "Justice", "Gym") if name in offered] == ["Torch"]


async def test_a_player_can_look_up_a_virtue_an_ability_and_an_activity(room):
    await room.begin()
    assert {"Bond with it", "Faith II", "Null"} <= {*labels(await room.ada("lookup", name="Faith"))}
    assert "1 less from the strain cap" in text(await room.ada("lookup", name="Faith 2"))
    gym = text(await room.ada("lookup", name="Gym"))
    assert ("Games for Freaks 4" in gym, "Between hunts" in gym, "Changes no number" in gym) == (
        True,
        True,
        False,
    )


async def test_a_stricture_is_a_button_on_a_roll_that_it_suits(room):
    await room.begin()
    await room.ada("sheet learn", name="Justice")
    assert not any("law" in label for label in labels(await room.ada("roll", 6, skill="negotiation")))
    await room.ada.press(await room.ada("roll", 6, skill="covert"), "It breaks the law", 1)
    assert "a pool of 0 at most" in text(room.posted()[-1])


async def bonds_of(room, channel=None):
    return [(bond.name, bond.pledged) for bond in (await room.table(channel)).game.sheets[room.ada.id].bonds]


async def test_bonds_and_a_librarys_own_virtue_go_to_another_table(room):
    await room.begin()
    library = b'[[virtues]]\nname = "Thrift"\n[[bonds]]\nname = "Thrift I"\neffects = [{ max_kit = 2 }]\n'
    await room.admin("library load", file=("library.toml", library))
    await room.ada("sheet learn", name="Thrift")
    await room.admin("hunt fail")
    other = room.guild.create_text_channel("other")
    await room.cy("hunt start", type="toad", channel=other)
    await room.ada("hunt join", channel=other)
    assert await bonds_of(room, other) == [("Thrift I", False)]
    assert "Kit 7/7" in text(await room.ada("sheet show", channel=other))


async def test_restoring_an_import_brings_bonds_back_with_what_they_have_gained_since(room):
    await room.begin()
    for name in ("Hope II", "Faith I"):
        await room.ada("sheet learn", name=name)
    file = b'name = "Ada"\nbonds = [{ virtue = "faith", pledged = true }, { virtue = "Justice", level = 1 }]'
    await room.ada.press(await room.ada("sheet import", file=("ada.toml", file)), "Import")
    await room.admin("hunt fail")
    assert await bonds_of(room) == [("Faith I", False), ("Justice I", False)]
    listed = await room.ada("restore")
    await room.ada.press(listed, labels(listed)[0])
    assert await bonds_of(room) == [("Hope II", False), ("Faith II", False)]
