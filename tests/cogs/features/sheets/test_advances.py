"""Spending XP and scrip, and strain marks."""

import pytest

from cogs.text.voice import without_gist
from tests.support.discord_table import is_private, is_refusal, labels, text


@pytest.fixture
async def ada(room):
    await room.begin()
    for name in ("Beast", "Red Muscle", "Ardence", "Fury", "Storm"):
        await room.ada("sheet learn", name=name)
    await room.ada("sheet set", field="xp", value=20)
    return room.ada


async def held(room, group):
    return [trait.name for trait in (await room.table()).game.sheets[room.ada.id].held(group)]


async def overflow(room, *dice):
    await room.ada("strain", amount=10)
    await room.admin("scene")
    return await room.ada("overflow", *dice)


async def test_only_the_unheld_powers_of_ones_own_defiances_are_offered(room, ada):
    offered = await ada.press(await ada("advance"), "A new power")
    assert labels(offered) == ["Void", "Hell", "Sabre", "Something else", "Back"]
    suggested = await ada.suggestions("advance", "name", buy="power")
    assert [*map(without_gist, suggested)] == ["Void", "Hell", "Sabre"]
    assert "XP 16/4" in text(await ada.press(offered, "Void"))
    assert await held(room, "powers") == ["Fury", "Storm", "Void"]
    await room.admin("undo")
    assert await held(room, "powers") == ["Fury", "Storm"]


async def test_the_rules_refuse_a_typed_name_and_a_name_of_ones_own_passes(room, ada):
    for buy, name, why in (
        ("power", "Inner Furnace", "comes free"),
        ("power", "fury", "already"),
    ):
        assert why in text(await ada("advance", buy=buy, name=name))
    assert "XP 16" in text(await ada("advance", buy="power", name="Cold Read"))


async def test_a_name_from_another_list_is_bought_and_the_table_is_told_whose_it_is(room, ada):
    bought = await ada("advance", buy="power", name="Horde Spirit")
    assert not is_private(bought)
    assert "XP 16" in text(bought)
    assert "belongs to Bind" in text(bought)
    assert "belongs to Demon" in text(await ada("advance", buy="ability", name="Heartless"))
    assert "belongs to" not in text(await ada("advance", buy="power", name="Void"))


async def test_a_new_defiance_opens_its_powers_and_has_its_price(room, ada):
    await ada.press(await ada("advance", buy="defiance"), "Bind")
    assert "9** (was 10)" in text(room.posted()[-1])
    offers = await ada.press(room.posted()[-1], "Pick its power")
    assert "for no XP" in text(offers)
    await ada.press(offers, "Penumbra")
    assert "XP 11" in text(await ada("advance", buy="power", name="Horde Spirit"))


async def test_a_quirk_is_offered_beside_the_advances_and_costs_nothing(room, ada):
    assert "costs nothing" in text(await ada("advance", buy="power", name="Void Furnace"))
    await ada.press(await ada("advance"), "Void Furnace")
    sheet = text(await ada("sheet show"))
    assert ("Void Furnace" in sheet, "Inner Furnace" in sheet, "XP 20" in sheet) == (True, False, True)


async def test_the_sheets_form_takes_one_quirk_for_a_defiance(room, ada):
    form = await ada("sheet edit", part="powers")
    refused = await ada.fill(form, defiances="Vector", powers="Axis\nRail")
    assert "takes one quirk" in text(refused)
    await ada.fill(await ada("sheet edit", part="powers"), defiances="Vector", powers="Fling\nrail")
    assert "Brake" not in text(await ada("sheet show"))


async def test_supplements_come_after_the_core_book_unless_they_are_off(room, ada):
    offered = [*map(without_gist, await ada.suggestions("sheet learn", "name", "Ba"))]
    assert offered.index("Bar · power, Palace") < offered.index("Bang · power, Tongue")
    assert "From Games for Freaks 3." in text(await ada("lookup", name="Bang"))
    await room.admin("table settings", supplements=False)
    for command in ("sheet learn", "lookup"):
        assert not any("Tongue" in each for each in await ada.suggestions(command, "name", "Ba"))
    assert not any(
        "Track" in each or "Furnace" in each for each in labels(await ada("advance", buy="defiance"))
    )


async def test_what_comes_free_is_not_among_the_five_powers(room, ada):
    await ada.fill(await ada("sheet trait", name="Blast"), text="Listed for its words.")
    for name in ("Void", "Hell", "Sabre"):
        assert not is_refusal(await ada("advance", buy="power", name=name))
    assert "five powers" in text(await ada("advance", buy="power", name="Cold Read"))


async def test_gear_costs_its_price_in_scrip_and_may_need_a_cat(room, ada):
    await ada("scrip", amount=4)
    shop = await ada.press(await ada("kit"), "Buy gear")
    assert not [label for label in labels(shop) if label.startswith(("Suit", "Driver Kit"))]
    assert "from CAT 2" in text(await ada("advance", buy="gear", name="Suit"))
    assert "costs 6 scrip" in text(await ada("advance", buy="gear", name="Driver Kit"))
    assert "no price" in text(await ada("advance", buy="gear", name="Yacht"))
    sheet = text(await ada.press(shop, "Improved Meal Plan · 4 scrip"))
    assert "XP 20/4 · Scrip 0" in sheet
    assert "Kit 6/6" in sheet


async def test_scrip_is_earned_and_spent_with_its_reason_and_never_overdrawn(room):
    ada = room.ada
    await ada("hunt join")
    earned = await ada("scrip", amount=5, reason="Sold a *story*")
    assert not is_private(earned)
    assert "earns 5 scrip\n> Sold a \\*story\\*" in text(earned)
    assert "Scrip 3** (was 5)" in text(await ada("scrip", amount=-2))
    assert "has 3 scrip, and cannot spend 4" in text(await ada("scrip", amount=-4))


async def test_a_mark_rolls_its_ability_and_counts_once_against_resisting(room, ada):
    assert "Laden Back" in text(await overflow(room, 2, 3, 3))
    assert "Kit 6/6" in text(await ada("sheet show"))
    second = text(await overflow(room, 5, 1, 2))
    assert "**5** + 1 for marks" in second
    assert "2 marks, with their abilities" in text(await ada("sheet show"))
    assert await held(room, "marks") == ["Back or chest", "Laden Back", "Eyes", "Piercing Eyes"]


@pytest.mark.parametrize("listed", [["Eyes", "Watchful Eyes"], ["Watchful Eyes"]])
async def test_the_same_place_again_is_one_more_mark(room, ada, listed):
    for name in listed:
        await ada("sheet learn", name=name)
    assert "gains a strain mark: **Eyes**" in text(await overflow(room, 2, 1, 6))
    assert sorted(await held(room, "marks")) == ["Eyes", "Eyes", "Hawk Eyes", "Watchful Eyes"]
    assert labels(await ada.press(await ada("advance"), "Evolve")) == ["Eyes", "Back"]
    assert "**5** + 2 for marks = **7**" in text(await overflow(room, 5))


async def test_a_six_lets_its_player_place_the_mark_once(room, ada):
    card = await overflow(room, 2, 6)
    assert "Jaw" in labels(await ada("sheet show"))
    assert is_refusal(await room.bo.press(card, "Jaw"))
    assert "Silver Jaw" in text(await ada.press(card, "Jaw", 2))
    assert is_refusal(await ada("overflow", mark="Eyes"))
    assert await held(room, "marks") == ["Jaw", "Silver Jaw"]


async def test_an_advance_evolves_a_mark_even_if_only_its_ability_is_listed(room, ada):
    await ada("sheet learn", name="Night Eyes")
    await ada("sheet learn", name="Horns", kind="mark")
    offered = await ada.press(await ada("advance"), "Evolve")
    assert labels(offered) == ["Horns", "Eyes", "Back"]
    await ada.press(offered, "Eyes", 3)
    await ada("advance", buy="evolve", name="Horns")
    assert await held(room, "marks") == ["Night Eyes", "Feeling Eyes", "Horns (evolved)"]
    assert "+ 2 for marks" in text(await overflow(room, 1, 2, 1))


async def test_a_homebrew_defiance_brings_one_power_of_its_own(room, ada):
    assert "**XP 16**" in text(await ada("advance", buy="power", name="Cold Read"))
    bought = await ada("advance", buy="defiance", name="Static: it hums")  # XP 12, and an advance is now 5
    await ada("advance", buy="power", name="Void")  # Ardence's, so it is paid for
    form = await ada.press(await ada.press(bought, "Pick its power"), "Something else")
    await ada.fill(form, name="White Noise")
    assert "XP 7/5" in text(await ada("sheet show"))
    assert await held(room, "powers") == ["Fury", "Storm", "Cold Read", "Void", "White Noise"]


async def test_a_library_defiance_offers_its_powers_and_only_the_first_is_free(room, ada):
    library = '[[defiances]]\nname = "Static"\n' + "".join(
        f'[[powers]]\nname = "{name}"\ngroup = "Static"\n' for name in ("White Noise", "Dead Air")
    )
    await room.admin("library load", file=("library.toml", library.encode()))
    offered = await ada.press(await ada("advance", buy="defiance", name="Static"), "Pick its power")
    assert labels(offered) == ["White Noise", "Dead Air", "Something else", "Back"]
    await ada.press(offered, "White Noise")
    assert "XP 16/5" in text(await ada("sheet show"))
    assert "**XP 11**" in text(await ada("advance", buy="power", name="Dead Air"))


async def test_no_route_leaves_survivor_for_less_than_two_advances(room, ada):
    await ada("sheet learn", name="Survivor")
    await room.admin("hunt fail")
    await ada("sheet set", field="xp", value=7)
    for refused in (
        await ada("sheet learn", name="Guardian"),
        await ada("sheet forget", name="Survivor"),
        await ada.fill(await ada("sheet edit"), agenda="Guardian"),
        await ada.fill(await ada("sheet edit"), agenda=""),
    ):
        assert "Leaving Survivor takes 8 XP" in text(refused)
    await ada("sheet set", field="xp", value=9)
    assert "**XP 1**" in text(await ada("sheet learn", name="Guardian"))
    await room.admin("undo")
    sheet = (await room.table()).game.sheets[ada.id]
    assert (sheet.character.agenda, sheet.xp) == ("Survivor", 9)


async def test_survivor_is_corrected_for_nothing_on_a_new_sheet_or_by_the_admin(room, ada):
    await ada("sheet learn", name="Survivor")
    assert "no longer has" in text(await ada("sheet forget", name="Survivor"))
    await ada("sheet learn", name="Survivor")
    await room.admin("hunt fail")
    await room.admin.fill(await room.admin("sheet edit", who=ada), agenda="Guardian")
    sheet = (await room.table()).game.sheets[ada.id]
    assert (sheet.character.agenda, sheet.xp) == ("Guardian", 20)
