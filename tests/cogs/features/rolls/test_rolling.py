"""Rolls and calls as the table meets them: forms, cards and secrets."""

import json
import re

import pytest

from tests.support.discord_table import choices, form_fields, is_refusal, labels, text


def options(opened, name):
    return {each["label"]: each for each in form_fields(opened)[name]["options"]}


def preselected(opened):
    return [label for label, each in options(opened, "target").items() if each["default"]]


@pytest.fixture
async def door(room):
    await room.begin()
    await room.admin("scene")
    await room.admin("tag add", name="Door", length=8)
    return room


async def test_the_boards_form_offers_the_only_task_and_leaves_the_choice(door):
    await door.admin("tag add", name="Flood", length=4, ticks="scene")
    await door.admin("tag add", name="Trap", length=4, hidden=True)
    form = await door.ada.press(door.board(), "Roll")
    assert preselected(form) == []
    assert list(choices(form, "target")) == ["Door", "Nothing"]
    target = choices(form, "target")["Door"]
    assert "Door 1/8" in text(await door.ada.fill(form, 4, skill="force", target=target))


@pytest.mark.parametrize(("target", "hinted"), [({}, True), ({"target": "none"}, False)])
async def test_amend_is_suggested_only_to_a_roller_who_did_not_choose_to_have_no_target(door, target, hinted):
    form = await door.ada.press(door.board(), "Roll")
    from_the_form = text(await door.ada.fill(form, 4, skill="force", **target))
    from_the_command = text(await door.ada("roll", 4, skill="force", **target))
    for card in (from_the_form, from_the_command):
        assert "Nothing was slashed" in card
        assert ("press Amend" in card) == hinted


async def test_with_two_tasks_the_card_says_that_nothing_was_slashed(door):
    await door.admin("tag add", name="Mud", length=4)
    form = await door.ada.press(door.board(), "Roll")
    assert preselected(form) == []
    assert "Nothing was slashed: this roll had no target. Open: Door, Mud." in text(
        await door.ada.fill(form, 4, skill="force")
    )


@pytest.mark.parametrize("from_the_board", [False, True])
async def test_a_called_rolls_form_shows_its_terms_and_takes_physical_dice(door, from_the_board):
    called = await door.admin("call", hard=True, risky=True, target="Door", note="Shoulder it")
    form = await door.ada.press(door.board() if from_the_board else called, "Roll")
    shown = json.dumps(form.modal)
    assert "hard, risky, against Door" in shown
    assert "Shoulder it" in shown
    rolled = text(await door.ada.fill(form, skill="force", ticks=["bonus=1"], rolled="6 5 risk 4"))
    for expected in ("Door 1/8", "Hard: the Admin's call", "Risk die **4**", "Entered by hand"):
        assert expected.replace("*", "") in rolled.replace("*", "")


async def test_a_negating_rolls_form_takes_physical_dice(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    threat = await room.admin("reaction", 4, kind="threat", target=room.ada, new=True)
    form = await room.bo.press(threat, "Negate")
    assert "risky" in options(form, "skill")["Force 1"]["description"]
    assert "negated" in text(await room.bo.fill(form, skill="force", rolled="5 risk 6"))


async def test_a_roll_against_another_tag_offers_the_call(door):
    await door.admin("tag add", name="Mud", length=4)
    await door.admin("call", who=door.ada, target="Door")
    rolled = await door.ada("roll", 4, dice=1, target="Mud")
    assert "still open: against Door" in text(rolled).replace("*", "")
    assert "Door 1/8" in text(
        await door.ada.fill(await door.ada.press(rolled, "Answer the call"), 4, skill="force")
    )


@pytest.mark.parametrize("by_button", [False, True])
async def test_a_call_to_everyone_is_answered_once_each_until_it_is_withdrawn(door, by_button):
    called = await door.admin("call", everyone=True, target="Door")
    await door.ada.fill(await door.ada.press(called, "Roll"), 4, skill="force")
    assert is_refusal(await door.ada.press(called, "Roll"))
    assert is_refusal(await door.bo.press(called, "Withdraw"))
    assert is_refusal(await door.admin("call", withdraw="all", hard=True))
    done = await (door.admin.press(called, "Withdraw") if by_button else door.admin("call", withdraw="Bo"))
    assert "The call to Bo is withdrawn" in text(done)
    assert is_refusal(await door.bo.press(called, "Roll"))


@pytest.mark.parametrize(("skill", "dice", "slashes"), [("force", (6, 6), 1), ("mental", (4, 4), 1)])
async def test_the_form_and_the_card_name_the_same_changes(room, skill, dice, slashes):
    await room.begin()
    await room.admin("scene", kind="execution")
    await room.admin("reaction", 4, kind="complication", effect="armor", name="Shell", new=True)
    await room.bo("assist", ally=room.ada)
    form = await room.ada.press(room.board(), "Roll")
    preview = options(form, "skill")[f"{skill.title()} 1"]["description"]
    assert preview.startswith("2 dice · +1 die (Bo)")
    assert options(form, "target")["Execution"]["description"] == "hard unless Mental · 1 slash less (Shell)"
    rolled = text(await room.ada.fill(form, *dice, 4, skill=skill))
    assert ("mundane" in preview) == ("Hard: mundane" in rolled) == (skill == "force")
    for expected in ("+ 1 from Bo", "1 slash less: Shell", f"Execution {slashes}/9"):
        assert expected in rolled


async def test_the_card_names_what_a_setup_took_away_and_what_was_not_spent(door):
    await door.bo("roll", 6, dice=1, setup=True)
    rolled = text(
        await door.ada("roll", 4, dice=1, hard=True, edge="not_hard", bargain="not_risky", hook="Debt")
    )
    assert "Not hard: Bo's setup" in rolled
    assert "not spent: not risky (bargain)" in rolled


@pytest.mark.parametrize("by_form", [False, True])
async def test_a_tag_is_renamed_and_resized(door, by_form):
    if by_form:
        form = await door.admin.press(await door.admin.press(door.board(), "Admin"), "Rename or resize")
        await door.admin.fill(form, rename="Gate", length=3)
    else:
        await door.admin("tag edit", name="door", rename="Gate", length=3)
    assert "Gate 0/3" in text(door.board())


class TestSecretRolls:
    @pytest.mark.parametrize("by_form", [False, True])
    async def test_only_the_roller_and_the_admin_see_one(self, door, by_form):
        admin, ada = door.admin, door.ada
        await ada("hook add", name="Debt")
        await door.bo("assist", ally=ada)
        await admin("call", who=door.bo)
        before, posted = (await door.table()).game, len(door.posted())
        if by_form:
            form = await ada.press(door.board(), "Roll")
            rolled = await ada.fill(
                form, 2, 1, skill="covert", note="Xyzzy", ticks=["in_secret=true", "risky=true"]
            )
        else:
            rolled = await ada(
                "roll", 2, 1, skill="covert", note="Xyzzy", target="Door", risky=True, secret=True
            )
        assert re.search("Xyzzy.*no success.*much worse.*secret roll", text(rolled), re.S)
        assert "Amend" not in labels(rolled)
        assert "Xyzzy" in text(door.admin.dms())
        assert ((await door.table()).game, len(door.posted())) == (before, posted)
        for seen in (await door.bo("hunt recap"), await admin("hunt recap", share=True), await admin("undo")):
            assert not re.search("Xyzzy|Covert|1 roll", text(seen))
        entries = await door.client.engine.store.entries((await door.table()).id, before.hunt.id)
        assert not [entry for entry in entries if b"Rolled" in entry.public]

    async def test_it_says_what_it_would_have_slashed(self, door):
        posted = len(door.posted())
        rolled = await door.admin("roll", 6, 4, dice=2, target="Door", who=door.ada, secret=True)
        assert text(rolled).count("would put 2 slashes on Door") == 1
        assert (len(door.posted()), (await door.table()).hunt.tags[0].slashes) == (posted, 0)

    async def test_the_admin_needs_no_sheet(self, door):
        posted = len(door.posted())
        assert "1 success" in text(await door.admin("roll", 6, dice=1, secret=True))
        assert len(door.posted()) == posted

    @pytest.mark.parametrize("shows", [{"pay": "burst"}, {"setup": True}, {"teamwork": "Bo"}])
    async def test_what_would_show_on_the_board_is_refused(self, door, shows):
        assert f"`{next(iter(shows))}`" in text(await door.ada("roll", dice=1, secret=True, **shows))

    async def test_a_channel_with_no_admin_is_pointed_to_plain_dice(self, room):
        assert "/dice" in text(await room.ada("roll", dice=1, secret=True))
        assert not (await room.table()).stored


async def test_a_face_beyond_the_pool_is_the_risk_die_of_a_risky_roll(room):
    await room.begin()
    form = await room.ada.press(room.board(), "Roll")
    by_form = await room.ada.fill(form, skill="force", ticks=["risky=true"], rolled="6 2")
    by_command = await room.ada("roll", dice=2, risky=True, rolled="6 4 2")
    assert "**1 success**" in text(by_form)
    assert "**2 successes**" in text(by_command)
    assert all("Risk die **2**" in text(each) for each in (by_form, by_command))
    assert "It has no risk die" in text(await room.ada("roll", dice=2, rolled="6 4 2"))
    assert "you gave 3" in text(await room.ada("roll", dice=2, rolled="6 4 2", risk=3))
    example = text(await room.ada("roll", dice=3, risky=True, rolled="6")).split("`")[1]
    assert "Risk die" in text(await room.ada("roll", dice=3, risky=True, rolled=example))


async def test_forms_that_are_left_as_they_open_slash_no_task(room):
    await room.begin()
    await room.admin("tag add", name="Search the mudflats", length=4)
    calling = await room.admin.press(await room.admin("anomaly panel"), "Call a roll")
    await room.admin.fill(calling, note="Climb the sluice")
    for card in (room.posted()[-1], room.board()):
        await room.ada.fill(await room.ada.press(card, "Roll"), 6, skill="force")
    assert "Search the mudflats 0/4" in text(room.board())
