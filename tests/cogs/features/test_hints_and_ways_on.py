"""What the bot itself suggests works: a form's own example, and the way on for a player whose executioner is gone."""

import pytest

from tests.support.discord_table import form_fields, is_refusal, labels, text


def examples_in(form, *names):
    return {name: form_fields(form)[name]["placeholder"] for name in names}


@pytest.mark.parametrize("ticks", [["bonus=2"], ["bonus=1", "risky=true"]])
async def test_the_roll_form_takes_its_own_example(room, ticks):
    await room.begin()
    form = await room.ada.press(room.board(), "Roll")
    rolled = await room.ada.fill(form, skill="force", ticks=ticks, **examples_in(form, "rolled"))
    assert "**2 successes**" in text(rolled)


async def test_the_trait_form_takes_its_own_examples(room):
    await room.begin()
    form = await room.ada("sheet trait")
    names = [name for name, field in form_fields(form).items() if field.get("placeholder")]
    assert len(names) == 2
    written = await room.ada.fill(form, name="Needle", **examples_in(form, *names))
    assert not is_refusal(written), text(written)
    assert "Needle" in text(await room.ada("sheet show"))


@pytest.fixture
async def dead(room):
    await room.begin()
    for _ in range(4):
        await room.ada("injury")
    await room.ada("defy", die=True, sure=True)
    return room.ada


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("roll", {"skill": "force"}),
        ("roll", {}),
        ("rest", {}),
        ("stress", {"amount": 1}),
        ("burst", {}),
        ("defy", {}),
    ],
)
async def test_a_dead_executioners_player_is_told_so_and_offered_a_new_one(dead, command, options):
    refused = await dead(command, **options)
    assert is_refusal(refused)
    assert "Ada is dead" in text(refused)
    assert len(labels(refused)) == len({label.removesuffix(" (2)") for label in labels(refused)})
    assert (await dead.press(refused, "New executioner")).modal


async def test_their_bare_dice_are_thrown_and_say_why_they_change_nothing(dead):
    rolled = await dead("roll", 4, dice=1)
    assert "Ada is gone, so that roll changed nothing" in text(rolled)
    assert labels(rolled) == ["New executioner"]
