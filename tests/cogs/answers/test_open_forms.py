"""A form may stay open while the table moves on. It does what it showed, or nothing."""

import pytest

from tests.cogs.answers.test_refused_forms import AGAIN, entered
from tests.support.discord_table import choices, is_refusal, labels, text


async def roll_form(room):
    return await room.ada.press(room.board(), "Roll")


async def hinder(room):
    await room.admin("reaction", 3, kind="complication", effect="hard", name="Fog", new=True)


async def test_a_fight_that_begins_meanwhile_is_not_rolled_into(room):
    await room.begin()
    form = await roll_form(room)
    await room.admin("scene", kind="conflict")
    await room.restart()
    refused = await room.ada.fill(form, skill="force", note="I knock", ticks=["bonus=1"])
    assert is_refusal(refused)
    assert "It would now be hard, risky, against Execution." in text(refused)

    again = await room.ada.press(refused, AGAIN)
    assert entered(again)["note"] == "I knock"
    assert set(entered(again)["ticks"]) == {"bonus=1", "risky=true"}
    await room.ada.fill(again, 6, 1, 3)
    assert "Risk die **3**" in text(room.posted()[-1])


@pytest.mark.parametrize("change", ["a complication", "a call", "a skill", "the hunt ends"])
async def test_nothing_is_rolled_on_terms_that_the_form_did_not_show(room, change):
    await room.begin()
    await room.admin("scene", kind="conflict")
    form = await roll_form(room)
    match change:
        case "a complication":
            await hinder(room)
        case "a call":
            await room.admin("call", who=room.ada, risky=False)
        case "a skill":
            await room.admin("sheet set", who=room.ada, field="force", value=0)
        case _:
            await room.admin("hunt fail")
    before = await room.table()
    assert is_refusal(await room.ada.fill(form, skill="force"))
    assert await room.table() == before


@pytest.mark.parametrize("button", ["Roll", "Negate"])
async def test_that_goes_for_a_called_roll_and_a_negation(room, button):
    await room.begin()
    await room.admin("scene", kind="conflict")
    if button == "Roll":
        card = await room.admin("call", who=room.ada)
    else:
        card = await room.admin("reaction", 3, kind="threat", target=room.bo, new=True)
    form = await room.ada.press(card, button)
    await hinder(room)
    assert "It would now be hard, risky" in text(await room.ada.fill(form, skill="covert"))


async def test_what_others_do_meanwhile_does_not_get_in_the_way(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    form = await roll_form(room)
    await room.admin("call", who=room.bo, hard=True)
    await room.bo("roll", 6, 3, skill="force")
    await room.admin("reaction", kind="attack", target=room.ada)
    await room.admin("tag add", name="Door", length=4)
    await room.bo("assist", ally=room.ada)
    assert "2 successes" in text(await room.ada.fill(form, 6, 6, 3, skill="force"))


async def test_an_attack_whose_numbers_changed_opens_again_with_its_words(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    choices = await room.admin.press(await room.ada("roll", 6, 2, skill="force"), "React")
    form = await room.admin.press(choices, "Attack with changes")
    await room.admin("reaction", 3, kind="complication", effect="damage", name="Knives", new=True)
    refused = await room.admin.fill(form, say="It lunges")
    assert "4 stress" in text(refused)
    await room.admin.fill(await room.admin.press(refused, AGAIN))
    landed = text(room.posted()[-1])
    assert "It lunges" in landed
    assert "takes 4 stress" in landed


async def test_an_attack_button_goes_when_a_roll_clears_the_complication_that_it_counted(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    await room.admin("reaction", 6, kind="complication", effect="damage", name="Knives", new=True)  # length 2
    drawn = await room.ada("roll", 1, 2, dice=1)
    assert "Attack: 4 stress" in labels(drawn)  # 3 for the die, and 1 for the knives
    await room.bo("roll", 6, 6, dice=2, target="Knives", risky=False)
    assert "Attack: 4 stress" not in labels(drawn)


async def test_words_for_one_executioner_do_not_land_on_the_next(room):
    await room.begin()
    form = await room.ada("sheet edit")
    await room.ada("sheet import", file=("sheet.toml", b'name = "Vera"'))
    refused = await room.ada.fill(form, notes="Ada's past")
    assert is_refusal(refused)
    assert "Ada's past" in text(refused)
    assert "past" not in text(await room.ada("sheet show"))


@pytest.mark.parametrize("command", ["anomaly edit", "lead add"])
async def test_words_for_one_hunt_do_not_land_in_the_next(room, command):
    await room.begin(type="ogre")
    form = await room.admin(command)
    await room.admin("hunt fail")
    await room.admin("hunt start", type="toad")
    assert "In **Ogre**" in text(await room.admin.fill(form, name="Silt"))
    assert "Silt" not in (await room.table()).hunt.plan.model_dump_json()


async def test_one_foes_fall_does_not_stop_a_roll_against_another(room):
    await room.begin()
    await room.admin("scene", kind="conflict", anomaly=False)
    for name in ("Thug", "Brute"):
        await room.admin("opponent add", name=name, length=4, kind="anomaly")
    form = await roll_form(room)
    await room.admin("tag slash", name="Thug", change=4)
    rolled = await room.ada.fill(form, 6, 4, skill="force", target=choices(form, "target")["Brute"])
    assert "Brute 1/4" in text(rolled)
