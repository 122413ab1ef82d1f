"""Looking up a trait or a rule."""

from rules.catalogue.libraries import trait_key
from tests.support.discord_table import everything, is_private, labels, text
from tests.support.trait_play import write


async def test_a_trait_is_shown_in_private_with_no_hunt_and_no_sheet(room):
    page = await room.ada("lookup", name="fury")
    assert is_private(page)
    for words in (
        "Fury",
        "Ardence",
        "Costs 1 burst, paid only on a success",
        "Rolls Mental",
        "Set off an explosion",
    ):
        assert words in text(page)


async def test_a_defiance_lists_its_powers_and_leads_to_each(room):
    page = await room.ada("lookup", name="Ardence")
    assert "Inner Furnace (comes free)" in text(page)
    assert "once between rests" in text(await room.ada.press(page, "Storm"))


async def test_a_rule_is_found_by_its_name_or_by_a_question(room):
    assert "Agony" in text(await room.ada("lookup", name="pathos"))
    assert "Rest" in text(await room.ada("lookup", name="how does resting work"))
    both = await room.ada("lookup", name="Tension")
    assert "Iron Soul" in text(both)
    assert any("Tension" in label for label in labels(both))


async def test_a_misspelling_says_that_it_gives_the_nearest(room):
    page = text(await room.ada("lookup", name="Inner Furnice"))
    assert page.startswith("Inner Furnace")
    assert "This is the nearest" in page


async def test_ones_own_words_come_first_and_no_other_player_reads_them(room):
    ada = room.ada
    await room.begin()
    await ada.fill(await ada("sheet trait", name="Blast"), text="A slammed door.")
    assert (await ada.suggestions("lookup", "name", "bla"))[0] == "Blast · your power ▸ A slammed door."
    page = await ada("lookup", name="Blast · your power")
    assert "A slammed door." in text(page)
    assert "slammed" not in text(await room.bo("lookup", name="Blast"))
    assert "slammed" in text(await room.admin("lookup", name="Blast · Ada's power"))
    await ada.fill(await ada.press(page, "Use it"), 4)
    assert "Bursts 2/3" in text(room.posted()[-1])


async def test_a_domain_is_the_admins_alone_until_it_is_revealed(room):
    ada = room.ada
    await room.begin()
    await write(room, "domains", {"name": "Hush", "text": "Sound dies.", "notes": "Bells break it."})
    assert "Bells break it." in text(await room.admin("lookup", name="Hush"))
    assert "Hush" not in str(await ada.suggestions("lookup", "name", "hus"))
    assert not [label for label in await ada.suggestions("lookup", "name", "ogre") if "domain" in label]
    for typed in ("Hush", "hus", trait_key("domain", "Hush")):
        assert "Sound dies" not in everything(await ada("lookup", name=typed))
    await room.admin.fill(await room.admin("anomaly reveal", what="domains"))
    page = text(await ada("lookup", name="Hush"))
    assert "Sound dies." in page
    assert "Bells" not in page


async def test_a_range_that_does_not_grow_with_cat_is_found_by_its_word(room):
    for typed in ("short", "long range", "adjacent"):
        assert "adjacent, short, long, extreme" in text(await room.ada("lookup", name=typed))


async def test_a_drifter_that_has_been_brought_in_still_says_what_its_traits_do(room):
    await room.begin()
    await room.admin("opponent add", preset="Hairy Man")
    assert "Tell them that they are stalked" in text(await room.admin("lookup", name="Hairy Man"))
    assert "stalked" not in everything(await room.ada("lookup", name="Hairy Man"))
