"""Traits on a sheet: the first picks, learning, writing, using and forgetting them."""

import tomllib

import pytest

from cogs.text.voice import without_gist
from rules.catalogue import entries
from tests.support.discord_table import (
    choices,
    controls_of,
    file_of,
    form_fields,
    is_private,
    is_refusal,
    labels,
    messages_of,
    text,
)
from tests.support.trait_play import write

NEW = {"best": ["force", "covert"], "worst": ["authority", "connection", "interfacing"]}


async def filed(person):
    return tomllib.loads((await file_of(await person("sheet export")))[1].decode())


async def pick(person, card, *choices):
    for choice in choices:
        card = await person.press(card, choice)
    return card


async def test_a_form_and_five_picks_make_a_legal_executioner(room):
    ada = room.ada
    card = await ada.fill(await ada("sheet create"), name="Vesper", **NEW)
    assert {"Beast · Get into a fight / Hold back", "Ardence"} <= {*labels(card)}
    assert not {"Departed", "Doomed", "Fury"} & {label.partition(" · ")[0] for label in labels(card)}
    card = await pick(ada, card, "Beast", "Red Muscle", "Ardence")
    assert labels(card)[:6] == ["Fury", "Void", "Hell", "Sabre", "Storm", "Write my own…"]
    card = await pick(ada, card, "Fury", "Storm")
    assert "Vesper is ready" in text(card)
    assert "Void" not in labels(card)
    sheet = await filed(ada)
    assert (sheet["agenda"], sheet["agenda_items"], sheet["bold_items"]) == (
        "Beast",
        ["Get into a fight"],
        ["Hold back"],
    )
    assert (sheet["abilities"], sheet["defiances"]) == (["Red Muscle"], ["Ardence"])
    assert (sheet["powers"], sheet["xp"]) == (["Fury", "Storm"], 0)
    shown = text(await ada.press(card, "The sheet"))
    assert "Blast" in shown
    assert "Inner Furnace" in shown


async def test_two_forms_make_a_whole_executioner(room):
    ada = room.ada
    card = await ada.fill(await ada("sheet create"), name="Vesper", agenda="Beast", defiance="Ardence", **NEW)
    form, again = [await ada.press(card, "Pick the ability and powers") for _ in range(2)]
    ability, powers = choices(form, "name"), choices(form, "more")
    assert list(powers) == ["Fury", "Void", "Hell", "Sabre", "Storm"]
    picks = {"name": ability["Red Muscle"], "more": [powers["Fury"], powers["Storm"]]}
    assert "Vesper is ready" in text(await ada.fill(form, **picks))
    assert "already" in text(await ada.fill(again, **picks))
    sheet = await filed(ada)
    assert (sheet["agenda"], sheet["abilities"]) == ("Beast", ["Red Muscle"])
    assert (sheet["defiances"], sheet["powers"]) == (["Ardence"], ["Fury", "Storm"])


async def test_each_pick_can_be_taken_back(room):
    ada = room.ada
    card = await ada.fill(await ada("sheet create"), name="Vesper", **NEW)
    await pick(ada, card, "Beast", "Red Muscle", "Take back ability", "Take back agenda", "Loner")
    sheet = await filed(ada)
    assert (sheet["agenda"], sheet["abilities"], sheet["bold_items"]) == ("Loner", [], ["Let the mask slip"])


async def test_typed_names_are_taken_from_the_catalogue_or_as_they_are(room):
    ada = room.ada
    await ada.fill(
        await ada("sheet create", existing=True), name="Vesper", agenda="survivor", defiance="Static"
    )
    card = await ada.press(await ada("sheet show"), "Pick an agenda")
    assert labels(card).count("Write my own…") == 1  # a Survivor picks no ability, and Static has no list
    card = await ada.fill(await ada.press(card, "Write my own"), name="White Noise")
    assert "Powers 1/2" in text(card)
    assert "Stress 0/7" in text(await ada("sheet show"))


async def test_learning_is_free_and_takes_the_catalogues_spelling(room):
    ada = room.ada
    await room.begin()
    assert "Sabre · power, Ardence" in map(
        without_gist, await ada.suggestions("sheet learn", "name", "saber")
    )
    assert is_private(await ada("sheet learn", name="saber"))
    assert (await filed(ada))["powers"] == ["Sabre"]
    for name in ("Sabre", "Blast"):
        assert "already" in text(await ada("sheet learn", name=name))
    assert "The nearest: Fury" in text(await ada("sheet learn", name="Furry"))
    await ada("sheet learn", name="Furry", kind="ability")
    assert (await filed(ada))["abilities"] == ["Furry"]
    assert is_refusal(await room.bo("sheet learn", name="Fury", who=ada))


async def test_a_second_defiance_lowers_the_cap_in_public(room):
    await room.begin()
    await room.ada("sheet learn", name="Gate")
    await room.ada("sheet learn", name="Flux")
    assert "9** (was 10)" in text(room.posted()[-1])


async def test_a_forgotten_trait_can_be_restored_even_if_it_was_bought(room):
    ada = room.ada
    await room.begin()
    await ada("sheet set", field="xp", value=4)
    await ada("advance", buy="power", name="Fury")
    await ada("sheet forget", name="fur")
    assert (await filed(ada))["powers"] == []
    await ada.press(await ada("restore"), "Fury")
    assert (await filed(ada))["powers"] == ["Fury"]
    assert "comes free" in text(await ada("sheet forget", name="Blast"))


async def test_a_form_writes_a_trait_that_then_works(room):
    ada, words = room.ada, "Calm." * 400
    await room.begin()
    await room.bo("stress", amount=4)
    await ada.fill(
        await ada("sheet trait"),
        kind="ability",
        name="Night Nurse",
        text=words,
        terms="1 stress, 2 uses, per scene",
        effects="stress -1d3, on ally\nmax kit 1, when always",
    )
    assert len((await filed(ada))["abilities"][0]["text"]) == 2000
    used = text(await ada("use", 6, name="Night Nurse", ally=room.bo))
    assert "Stress 1/6** (was 4)" in used
    sheet = text(await ada("sheet show"))
    assert "1/2 left this scene" in sheet
    assert "Kit 6/6" in sheet


async def test_rewording_overrides_only_the_boxes_that_change(room):
    ada = room.ada
    await room.begin()
    await ada("sheet learn", name="Fury")
    form = await ada("sheet trait", name="Fury")
    assert form_fields(form)["terms"]["value"] == "Costs 1 burst, paid only on a success. Rolls Mental."
    await ada.fill(form, text="My own words.")
    assert (await filed(ada))["powers"] == [{"name": "Fury", "text": "My own words."}]
    await ada.fill(await ada("sheet trait", name="Fury"), name="Wrath")
    [wrath] = (await filed(ada))["powers"]
    assert (wrath["roll"], wrath["only_on_success"], len(wrath["effects"])) == ("mental", True, 3)
    await ada("sheet learn", name="Fury")
    assert [each["name"] for each in (await filed(ada))["powers"]] == ["Wrath", "Fury"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"effects": "dice 1\ndise 1"}, ["Effect 2", "“dice”"]),
        ({"effects": "dice 99"}, ["Effect 1, dice", "99"]),
        ({"effects": "stress 1000d6"}, ["Effect 1, stress", "1000d6"]),
        ({"effects": "dice 1, when rets"}, ["Effect 1, when", "“rest”"]),
        ({"effects": "dice 1, dice 2"}, ["given twice"]),
        ({"terms": "roll forse"}, ["roll", "“force”"]),
        ({"terms": "2 strian"}, ["“strain”"]),
    ],
)
async def test_a_mistake_is_refused_with_its_place_and_the_form_is_kept(room, typed, said):
    ada = room.ada
    await room.begin()
    refused = await ada.fill(await ada("sheet trait"), name="Odd", **typed)
    assert is_refusal(refused)
    assert [words for words in said if words not in text(refused).replace("\\", "")] == [], text(refused)
    assert (await filed(ada))["powers"] == []
    again = form_fields(await ada.press(refused, "Edit and try again"))
    assert {name: again[name]["value"] for name in typed} == typed


async def test_the_sheets_menu_asks_a_traits_choices_in_one_form(room):
    ada = room.ada
    await room.begin()
    for name in ("Storm", "Insects!!!"):
        await ada("sheet learn", name=name)
    sheet = await ada("sheet show")
    assert "1/1 left until a rest" in text(sheet)
    assert "Insects!!!" not in labels(sheet)  # it works by itself
    sheet = await ada.fill(await ada.press(sheet, "Storm"))
    assert "Storm" in text(room.posted()[-1])
    assert "0/1 left until a rest" in text(sheet)
    assert "Bursts 2/3" in text(await ada.fill(await ada.press(sheet, "Blast"), 4))


async def test_all_that_a_veteran_can_have_is_one_message(room):
    ada = room.ada
    await room.begin()
    most = {"defiance": 3, "power": 6, "ability": 5, "mark": 20, "gear": 54}
    boxes = ("defiances", "powers", "abilities", "marks", "gear")
    core = {kind: [entry.name for entry in entries(kind) if not entry.is_supplement] for kind in most}
    lists = ["\n".join(core[kind][-count:]) for kind, count in most.items()]
    await ada.fill(await ada("sheet edit", part="powers"), **dict(zip(boxes, lists, strict=True)))
    sheet = await ada("sheet show")
    assert len(messages_of(sheet)) == 1
    assert "Next page" not in labels(sheet)
    assert [control.get("placeholder") for _, control in controls_of(sheet)].count("Use…") == 2


async def test_kit_is_a_menu_with_costs(room):
    ada = room.ada
    await room.begin()
    kit = await ada("kit")
    assert "Service Weapons · 2 kit" in text(kit)
    kit = await ada.press(kit, "Service Weapons")
    assert "Kit 3/5" in text(kit)
    assert "Kit 2/5" in text(await ada("kit", item="matchbook"))
    assert "give its `points`" in text(await ada("kit", item="Blast"))
    assert "Kit 0/5" in text(await ada("kit", item="Rope", points=2))


async def test_the_sheet_names_what_is_in_force_for_it_and_no_secret_domain(room):
    ada, bo = room.ada, room.bo
    await room.begin()
    await write(room, "domains", {"name": "Hush", "effects": [{"dice": -1, "on": "all", "lasts": "scene"}]})
    await room.admin("use", name="Hush")
    await ada.fill(await ada("sheet trait"), name="Pep Talk", effects="dice 1, on ally, lasts next roll")
    await ada("use", name="Pep Talk", ally=bo)
    assert "In force" not in text(await ada("sheet show"))
    assert "**In force:** Pep Talk\n" in text(await bo("sheet show"))
    await bo("roll", 4, skill="force")
    assert "In force" not in text(await bo("sheet show"))
