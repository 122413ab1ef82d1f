"""Traits as the table meets them: `/use`, its cards, the boxes and the reroll buttons."""

import json
import tomllib

import pytest

from cogs.text.voice import without_gist
from tests.support.discord_table import (
    choices,
    everything,
    file_of,
    form_fields,
    is_private,
    is_refusal,
    labels,
    text,
)
from tests.support.trait_play import answer, write


def plain(seen):
    return text(seen).replace("*", "")


@pytest.fixture
async def door(room):
    await room.begin()
    await room.admin("tag add", name="Door", length=8)
    return room


async def test_a_power_is_one_command_and_one_card(door):
    await write(door, "powers", "Sabre: A line of our own.", who=door.ada)
    used = await door.ada("use", 6, name="sab", target="Door", tick="Overload it")
    assert not used.followups
    for expected in (
        "Ada uses Sabre",
        "A line of our own.",
        "1 slash more: Sabre",
        "Door 2/8",
        "Bursts 2/3",
        "Stress 2/6",
    ):
        assert expected in plain(used)


async def test_suggestions_give_the_cost_and_the_uses_left(door):
    await write(door, "powers", "Fortress", "Fury", who=door.ada)
    await write(door, "abilities", "Painkiller", who=door.ada)
    await door.ada("use", name="Fortress · 1 burst · 1/1 left this scene")
    offered = [*map(without_gist, await door.ada.suggestions("use", "name"))]
    assert offered[:2] == ["Fortress · 1 burst · 0/1 left this scene", "Fury · 1 burst · Mental"]
    assert not any("Painkiller" in label for label in offered)
    both = await door.ada.suggestions("use", "tick", "Fury: Anger decides + any", name="Fury")
    assert both == ["Fury: Anger decides + Fury: Anything may burn"]
    assert "1 from Fury + 1 from Fury" in plain(await door.ada("use", 4, 4, 4, name="Fury", tick=both[0]))


async def test_with_no_burst_left_strain_is_one_click_away(door):
    await door.ada("sheet set", field="bursts", value=0)
    refused = await door.ada("use", name="Blast")
    assert is_refusal(refused)
    await door.ada.press(refused, "Pay with strain", 4, 5)
    assert "Strain 2/10" in plain(door.posted()[-1])


async def test_a_typed_roll_applies_what_is_certain_and_its_card_offers_the_rest(door):
    await write(door, "marks", "Brutal Arms", who=door.ada)
    await write(door, "abilities", "Silent Strike", "Brain Burst", who=door.ada)
    rolled = await door.ada("roll", 4, 1, skill="force", target="Door")
    assert "1 Force + 1 from Brutal Arms" in plain(rolled)
    ticked = await answer(door.ada, rolled, "Force, on someone unaware", dice=[5])
    assert "Door 2/8" in plain(ticked)
    assert is_refusal(await door.bo.press(rolled, "Traits…"))
    again = await answer(door.ada, rolled, "Use Brain Burst", dice=[6])
    assert "Door 3/8" in plain(again)
    assert "takes 1 nonlethal stress" in plain(again)
    await door.admin("undo")
    assert (await door.table()).hunt.tags[0].slashes == 2


async def test_a_box_has_a_command_twin(door):
    await write(door, "defiances", "Vector", who=door.ada)
    await door.admin("stress", amount=3, who=door.ada)
    assert await door.bo.suggestions("tick", "box") == []
    [box] = await door.ada.suggestions("tick", "box")
    assert is_private(await door.ada("tick", box=box))
    assert "Stress 2/6" in plain(door.posted()[-1])


@pytest.mark.parametrize("called", [False, True])
async def test_the_roll_form_offers_only_what_could_apply(door, called):
    assert "tick" not in form_fields(await door.ada.press(door.board(), "Roll"))
    await write(door, "abilities", "Silent Strike", "Red Muscle", "Painkiller", who=door.ada)
    if called:
        await door.admin("call", hard=True)
    form = await door.ada.press(door.board(), "Roll")
    offered = choices(form, "tick")
    assert list(offered) == [
        "Silent Strike: Force, on someone unaware",
        "Red Muscle: It is violent or forceful",
    ]
    assert ("call is hard" in json.dumps(form.modal)) == called
    picked = {"skill": "force", "tick": list(offered.values()), "target": choices(form, "target")["Door"]}
    rolled = plain(await door.ada.fill(form, 6, 6, 6, **picked))
    assert "Door 3/8" in rolled
    assert "Stress 2/6" in rolled


async def test_one_rest_die_and_three_are_spent_from_their_cards(door):
    await write(door, "abilities", "Healer", who=door.ada)
    await door.ada("stress", amount=5)
    rested = await door.admin("rest", 1, 1, 1, 1, 6)
    spent = await door.ada.fill(
        await door.ada.press(await door.ada("sheet show"), "rest dice"), first="stress", second="stress"
    )
    assert "Healer" in plain(rested)
    assert is_private(spent)
    assert "Stress 0/6" in plain(await door.ada.press(door.posted()[-1], "3 to stress"))


async def test_a_domain_works_without_its_words_reaching_a_player(room):
    effects = [{"slashes_taken": -1}, {"hard": True, "when": "always", "ask": "Xyzzy dark"}, {"stress": 2}]
    await room.begin()
    await write(room, "domains", {"name": "Xyzzy", "text": "Xyzzy text", "effects": effects})
    await room.admin("scene", kind="conflict")
    rolled = await room.ada("roll", 6, 6, 4, dice=3, risky=False)
    assert "1 slash is turned aside" in plain(rolled)
    await room.admin.press(room.admin.dms(), "Xyzzy dark")
    used = await room.admin("use", name="Xyzzy", ally=room.bo)
    assert is_private(used)
    assert "Xyzzy text" in text(used)
    assert await room.admin.suggestions("use", "name") == ["Xyzzy ▸ Xyzzy text"]
    assert "Xyzzy" not in str(await room.ada.suggestions("use", "name"))
    seen = everything([*room.posted(), room.board()])
    assert "Execution 1/9" in seen.replace("*", "")
    assert "Stress 2/6" in seen
    assert "Xyzzy" not in seen + json.dumps((await room.ada.press(room.board(), "Roll")).modal)


async def test_a_traits_words_stay_text(door):
    effects = [{"remind": "@everyone **{x}**"}, {"xp": 1, "ask": "{y} <@1>"}, {"hook": "{z}", "ask": "Hook"}]
    await write(door, "abilities", {"name": "{a} `b`", "effects": effects}, who=door.ada)
    used = await door.ada("use", name="{a}")
    assert r"\@everyone \*\*{x}\*\*" in text(used)
    assert any("{y} <@1>" in label for label in labels(used))
    assert "{z}" in text(await door.ada.press(used, "Hook"))


async def test_two_hidden_changes_that_cancel_out_are_not_told(room):
    await room.begin()
    await write(room, "domains", "That Awful Flesh")
    await room.admin("scene", kind="conflict")
    await room.admin("use", name="That Awful Flesh")
    rolled = plain(await room.ada("roll", 6, dice=1, risky=False))
    assert "Execution 1/9" in rolled
    assert "slash" not in rolled


async def test_a_domain_that_only_lengthens_its_tag_does_so_at_once(room):
    await room.begin()
    effects = [{"heal": 1, "ask": "It has fed"}, {"length": 2, "lasts": "hunt", "ask": "It has killed"}]
    await write(room, "domains", {"name": "Fattening", "effects": effects})
    await room.admin("scene", kind="conflict")
    await room.admin("use", name="Fattening", tick="It has killed")
    assert "Execution 0/11" in plain(room.posted()[-1])
    assert "Fattening" not in everything(room.posted())


async def test_a_cost_that_is_left_open_says_what_was_paid(door):
    await write(door, "powers", "Storm", "Stop", who=door.ada)
    assert "Bursts paid: 0 of up to 4" in plain(await door.ada("use", name="Storm"))
    chosen = plain(await door.ada("use", name="Stop", bursts=2))
    assert "Bursts 1/3" in chosen
    assert "up to" not in chosen


async def test_maximums_that_cancel_out_name_their_traits(door):
    await write(door, "gear", "Private Room", "Adrenal Pill", who=door.ada)
    await door.ada("stress", amount=2)
    used = plain(await door.ada("use", 1, 1, name="Adrenal Pill"))
    assert "from Private Room, Adrenal Pill cancel out" in used
    assert "Max stress 6 (was 7)" in used


async def test_the_catalogues_boxes_follow_the_vocabulary_and_a_players_own_stay(door):
    own = {"name": "Mine", "effects": [{"dice": 1, "when": "always", "ask": "Under strain"}]}
    await write(door, "abilities", "Quickening", own, who=door.ada)
    await door.admin("table settings", vocabulary="book")
    asks = ["The action cost 2 sin or more", "Under strain"]
    form = await door.ada.press(door.board(), "Roll")
    for offered in (
        choices(form, "tick"),
        await door.ada.suggestions("roll", "tick"),
        choices(await door.ada.press(await door.ada("roll", 4, skill="force"), "Traits…"), "boxes"),
        await door.ada.suggestions("tick", "box"),
    ):
        assert all(any(ask in label for label in offered) for ask in asks), offered


@pytest.mark.parametrize(
    ("numbers", "kit"),
    [("", 6), ("max_kit = 6", 6), ("max_kit = 5", 5), ("max_kit = 6\n[from_traits]", 7)],
)
async def test_a_maximum_in_a_file_is_a_total_unless_the_file_says_what_traits_add(room, numbers, kit):
    await room.begin(room.bo)
    await room.ada(
        "sheet import", file=("ada.toml", f'name = "Ada"\ndefiances = ["Gate"]\n{numbers}'.encode())
    )
    assert f"Kit {kit}/{kit}" in text(await room.ada("sheet show"))


async def test_a_trait_that_is_written_into_an_exported_sheet_adds_to_its_maximum(door):
    name, data = await file_of(await door.ada("sheet export"))
    edited = data.replace(b"defiances = []", b'defiances = ["Gate"]')
    await door.ada("sheet import", file=(name, edited))
    assert "Kit 6/6" in text(await door.ada("sheet show"))


async def test_gear_that_is_used_up_works_for_the_hunt_and_is_then_gone(door):
    await write(door, "gear", "Ambrosia", "Green Herb", who=door.ada)
    assert "It is used up" in text(await door.ada("use", name="Ambrosia"))
    sheet = plain(await door.ada("sheet show"))
    assert all(line in sheet for line in ("Bursts 4/4", "Ambrosia · 1 kit · used up", "Herb · 1 kit · 1 use"))
    assert "Ambrosia is used up" in plain(await door.admin("hunt fail"))
    sheet = plain(await door.ada("sheet show"))
    assert "• Ambrosia" not in sheet
    assert "• Green Herb" in sheet
    assert "Bursts 3/3" in sheet
    await door.admin("undo")
    assert "Ambrosia · 1 kit · used up" in plain(await door.ada("sheet show"))
    await door.admin("redo")
    await door.ada("scrip", amount=5)
    await door.ada("advance", buy="gear", name="Ambrosia")
    assert "Ambrosia · 1 kit · 1 use" in plain(await door.ada("sheet show"))


async def test_a_sheet_file_writes_its_own_afflictions(room):
    await room.begin(room.bo)
    own = 'name = "Damp"\ntext = "Wet through."\neffects = [{ dice = -1, when = "always" }]'
    file = f'name = "Ada"\n[[afflictions]]\n{own}\n[[afflictions]]\nname = "Cursed: left hand"'
    await room.ada("sheet import", file=("ada.toml", file.encode()))
    assert "Damp, Cursed: left hand" in text(await room.ada("sheet show"))
    assert "- 1 from Damp" in text(await room.ada("roll", 4, 4, skill="force"))
    assert "Wet through." in text(await room.ada("lookup", name="Damp"))
    _, exported = await file_of(await room.ada("sheet export"))
    assert tomllib.loads(exported.decode())["afflictions"] == tomllib.loads(file)["afflictions"]
    await room.bo("affliction add", name="Damp")
    assert "Damp" not in text(await room.bo("roll", 4, skill="force"))


@pytest.mark.parametrize(
    ("told", "known"),
    [
        ("fog of war", ["Fog of War"]),
        ("It splashes in the fog.", ["Fog"]),
        ("Fog of War, Ash, Fog", ["Fog", "Fog of War", "Ash"]),
    ],
)
async def test_a_domain_is_revealed_by_its_whole_name_alone(room, told, known):
    await room.begin()
    names = ("Fog", "Fog of War", "Ash")
    await write(room, "domains", *({"name": name, "text": f"Text of {name}."} for name in names))
    await room.admin.fill(await room.admin("anomaly reveal", what="domains"), text=told)
    assert [
        name for name in names if f"Text of {name}." in text(await room.ada("lookup", name=name))
    ] == known


async def test_a_box_that_falls_on_the_only_ally_names_them(door):
    await write(
        door,
        "abilities",
        {"name": "Shove", "effects": [{"stress": 2, "on": "ally", "ask": "Near"}]},
        who=door.ada,
    )
    assert labels(await door.ada("use", name="Shove")) == ["Near · Bo · Shove · take 2 stress"]


async def test_a_ticked_box_tells_each_change_once(door):
    await write(door, "abilities", "Rule of Nature", who=door.ada)
    rolled = await door.ada("roll", 6, 6, skill="force", bonus=1, target="Door")
    ticked = plain(await door.ada.press(rolled, "It is violent"))
    assert ticked.count("1 slash more") == 1
    assert "2 successes\n" in ticked
    assert "Door 3/8" in ticked


async def test_painkiller_says_what_it_does(door):
    learnt = await door.ada("sheet learn", name="Painkiller")
    assert "with Painkiller, maximum stress ignores 1 injury" in plain(learnt)


async def test_a_use_tells_each_number_once_and_keeps_the_players_words_apart(room):
    await room.begin()
    for name in ("Colony", "Font of Power"):
        await room.ada("sheet learn", name=name)
    colony = text(await room.ada("use", 6, 4, name="Colony", ally=room.bo, pay="strain", note="Hold still"))
    assert colony.count("**Strain") == 1
    assert "**Strain 5/10** (was 0)" in colony
    assert "\n\n> Hold still" in colony
    font = text(await room.ada("use", 6, name="Font of Power"))
    assert font.endswith("Ada: the next 3 bursts are free")


def library_with(effects):
    return "library.toml", f'[[abilities]]\nname = "Sneak"\neffects = [{effects}]'.encode()


@pytest.fixture
async def sneaking(room):
    """Ada's roll, whose card has a button for a condition of hers."""
    await room.begin()
    await room.admin("library load", file=library_with('{ dice = 1, ask = "Dark", when = "always" }'))
    await room.ada("sheet learn", name="Sneak")
    card = (await room.ada("roll", 2, skill="force")).response
    return lambda: next(each for each in room.posted() if each.id == card.id)


async def test_a_button_goes_and_comes_back_with_its_trait(room, sneaking):
    await room.restart()
    await room.ada("sheet forget", name="Sneak")
    assert "Sneak…" not in labels(sneaking())
    await room.ada("sheet learn", name="Sneak")
    await answer(room.ada, sneaking(), "Dark", dice=(6,))
    assert "1 success" in text(sneaking())


async def test_a_button_goes_with_its_executioner(room, sneaking):
    await room.ada("hunt leave")
    assert "Sneak…" not in labels(sneaking())


@pytest.mark.parametrize(
    ("effects", "stays"), [("{ max_kit = 1 }", False), ('{ dice = 2, ask = "Dark", when = "always" }', True)]
)
async def test_an_edit_keeps_a_traits_button_only_if_it_asks_the_same(room, sneaking, effects, stays):
    await room.admin("library load", file=library_with(effects))
    assert ("Sneak…" in labels(sneaking())) == stays


async def test_someone_who_leaves_is_no_longer_offered_as_a_pick(room):
    await room.begin(room.ada, room.bo, room.cy)
    await room.ada("sheet learn", name="Fascination")
    await room.cy("hunt leave")
    assert [label.split(" · ")[1] for label in labels(room.posted()[-2])] == ["Bo"]


async def test_restoring_a_forgotten_trait_is_not_gaining_it_again(room):
    await room.begin()
    await room.admin("library load", file=library_with('{ xp = 1, when = "gain" }, { max_kit = 1 }'))
    await room.ada("sheet learn", name="Sneak")
    await room.ada("sheet forget", name="Sneak")
    await room.ada.press(await room.ada("restore"), "Sneak")
    sheet = (await room.table()).game.sheets[room.ada.id]
    assert (sheet.xp, sheet.max_kit) == (1, 5 + 1)


async def test_restore_quotes_no_bare_number_from_an_edited_effect(room, sneaking):
    await room.admin("library load", file=library_with('{ dice = 2, ask = "Dark", when = "always" }'))
    listed = text(await room.admin("restore"))
    assert "Sneak" in listed
    assert "Was:" not in listed
