"""Resting as a table plays it: the vote, the menus and the form."""

import pytest

from tests.support.discord_table import choices, is_refusal, text


async def test_a_rest_begins_when_everyone_present_agrees_and_the_menus_spend_the_dice(room):
    ada, bo, cy = room.ada, room.bo, room.cy
    await room.begin(ada, bo, cy, room.di)
    await room.di("hunt leave")
    await ada("stress", amount=4)
    await ada("burst")
    await bo("stress", amount=5)
    vote = await ada("rest")
    vote = await bo.press(vote, "Agree")
    assert "Pressure 0/6" in text(room.board())
    rested = await cy.press(vote, "Agree", 5, 1, 3, 3, 1, 1)
    assert "Pressure 1/6" in text(rested)
    assert is_refusal(await bo.press(rested, "3 to stress, 1 to bursts"))
    spent = await ada.press(rested, "3 to stress, 1 to bursts")
    assert "Stress 1/6" in text(spent)
    assert "Bursts 3/3" in text(spent)
    assert "Stress 1/6" in text(await bo("recover", first="stress", second="STR"))
    assert is_refusal(await bo("recover", first="stress", second="stress"))


@pytest.mark.parametrize("by_button", [True, False])
async def test_one_player_can_call_a_rest_off(room, by_button):
    await room.begin()
    vote = await room.ada("rest")
    await (room.bo.press(vote, "Not now") if by_button else room.bo("rest", agree=False))
    assert is_refusal(await room.bo.press(vote, "Agree"))
    assert "Pressure 0/6" in text(room.board())


async def test_rest_dice_go_to_a_hook_through_the_form(room):
    ada = room.ada
    await room.begin(ada)
    await ada("stress", amount=3)
    await ada("burst")
    for name in ("Debt", "Debt", "Debt", "Oath", "Oath"):
        await ada("hook add", name=name)
    form = await ada.press(await room.admin("rest", 3, 1), "Spend my dice")
    uses = choices(form, "first")
    spent = await ada.fill(form, first=uses["Debt"], second=uses["Stress"])
    assert "Debt 0/3" in text(spent)
    assert "Stress 2/6" in text(spent)
