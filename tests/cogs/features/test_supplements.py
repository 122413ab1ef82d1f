"""The supplements as a table meets them: a quirk among the first picks, and their powers on cards and in forms."""

from tests.support.discord_table import choices, is_refusal, labels, text


async def test_a_quirk_is_one_of_the_first_picks_and_can_be_taken_back(room):
    ada = room.ada
    await room.begin()
    picks = await ada.press(await ada("sheet show"), "Pick")
    picks = await ada.press(await ada.press(picks, "Tension"), "Steel Soul")
    assert "**Quirk:** Steel Soul" in text(picks)
    assert "Powers 0/2" in text(picks)
    assert not {"Lead Soul", "Severance"} & {*labels(picks)}
    assert {"Lead Soul", "Severance"} <= {*labels(await ada.press(picks, "Take back quirk"))}


async def test_an_overflow_offers_a_mothers_mark(room):
    ada = room.ada
    await room.begin()
    await ada("sheet learn", name="Mother")
    await ada("strain", amount=10)
    resisted = text(await ada.press(await room.admin("scene"), "resist, for Mother's Mark", 6, 2))
    assert "the other die was 6" in resisted
    assert "Strain 0/10" in text(await ada("sheet show"))


async def test_a_uses_form_has_the_box_that_waives_its_burst(room):
    ada = room.ada
    await room.begin()
    await ada("sheet learn", name="Call")
    form = await ada.press(await ada("sheet show"), "Call")
    used = await ada.fill(form, tick=[choices(form, "tick")["Nobody picks up"]])
    assert not is_refusal(used)
    assert "Bursts 3/3" in text(await ada("sheet show"))


async def test_drifters_are_suggested_last_and_only_with_the_supplements(room):
    await room.begin()
    offered = list(await room.admin.suggestions("opponent add", "preset", ""))
    assert offered.index("Guards") < offered.index("Hairy Man")
    await room.admin("table settings", supplements=False)
    assert "Hairy Man" not in await room.admin.suggestions("opponent add", "preset", "")


async def test_a_defiances_page_lists_its_quirks_only_with_the_supplements(room):
    await room.begin()
    assert "Axis (a quirk)" in text(await room.ada("lookup", name="Vector"))
    assert "Games for Freaks 2" in text(await room.admin("lookup", name="Walker"))
    await room.admin("table settings", supplements=False)
    assert "Axis" not in text(await room.ada("lookup", name="Vector"))


async def test_the_word_says_which_use_does_what(room):
    await room.begin()
    page = text(await room.ada("lookup", name="The Word"))
    assert all(f"On use {which} since a rest" in page for which in ("2", "3", "4 or later"))


async def test_a_drifters_page_has_its_reminders(room):
    await room.begin()
    page = text(await room.admin("lookup", name="Spindley"))
    assert "2 more stress" in page
    assert "slash its tag once" in page
