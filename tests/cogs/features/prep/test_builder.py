"""Preparing a hunt in the builder, and as a file."""

from tests.support.discord_table import choices, file_of, form_fields, is_private, is_refusal, labels, text


async def test_three_forms_lead_from_nothing_to_a_briefing(room):
    admin = room.admin
    form = await admin.press(await admin("hunt prep"), "Toad")
    card = await admin.fill(
        form, form="bound", cat=3, title="Last Ferry", incident="An empty boat docks.", name="Charon"
    )
    form = await admin.press(card, "Write the story")
    answers = {"answer1": "A licence", "answer2": "His brother", "answer3": "The house"}
    card = await admin.fill(form, host="The ferryman", palace="The bilge", **answers)
    assert "It still lacks: **domains, leads, a clock**" in text(card)
    form = await admin.press(card, "Write domains")
    card = await admin.fill(form, name="Undertow", picks=list(choices(form, "picks").values())[1:3])
    assert "It still lacks: **leads, a clock**" in text(card)
    card = await admin.fill(await admin.press(card, "Trauma 2"), question="Who got the route?")
    assert is_private(card)
    assert not room.posted()

    await admin.press(card, "Start this hunt")
    briefing = text(room.posted())
    for public in ("Last Ferry", "An empty boat docks.", "Toad", "Who got the route?"):
        assert public in briefing
    for secret in ("Charon", "CAT 3", "Bound", "The ferryman", "His brother", "The bilge", "Undertow"):
        assert secret in text(admin.dms())
        assert secret not in briefing


async def test_entries_are_added_changed_and_removed_in_forms(room):
    admin = room.admin
    card = await admin.press(await admin("hunt prep", homebrew="Moth"), "Traces")
    card = await admin.fill(await admin.press(card, "Add one"), name="Larvae", length=3)
    card = await admin.fill(await admin.press(card, "Edit…"), notes="They eat light.")
    assert "trace, tag 3" in text(card)
    assert "They eat light." in text(card)
    card = await admin.press(card, "Remove it")
    assert "There are none yet." in text(card)


async def test_the_admins_own_moves_and_traces_are_used_in_play(room):
    admin = room.admin
    await room.begin()
    await admin("anomaly entry", kind="traces", name="Larvae", length=3)
    await admin("anomaly entry", kind="moves", name="Blackout, again")
    await admin("anomaly entry", kind="moves", old="black", notes="Every lamp dies.")
    await admin("tension", change=6)
    spent = await admin.fill(await admin.press(await admin("move"), "Blackout"))
    assert "Every lamp dies." in text(spent)
    await admin("move", move="minions")
    assert "Larvae 0/3" in text(room.board())
    await admin("anomaly entry", kind="moves", name="black", remove=True)
    assert "Blackout" not in text(await admin("anomaly entry", kind="moves"))


async def test_a_hunt_is_prepared_while_another_runs(room):
    admin = room.admin
    await room.begin(type="ogre", name="Gloam")
    await admin("hunt prep", type="lord", title="Next week")
    await admin("anomaly edit", name="Regent", prepared="next")
    await admin("anomaly add", type="idol", prepared="next")
    card = await admin.press(await admin("hunt prep"), "Next week")
    card = await admin.press(card, "Edit anomaly B")
    card = await admin.fill(await admin.press(card, "Trauma 5"), answer="Stage fright")
    assert "Trauma 6" in labels(card)
    assert "Regent" not in text(await admin("anomaly sheet"))
    await admin("hunt fail")
    await admin("hunt start")
    assert "Stage fright" in text(await admin("anomaly sheet"))


async def test_the_edit_form_resizes_the_tag_in_mid_fight(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    await room.admin.fill(await room.admin("anomaly edit"), cat=4)
    assert "Execution 0/12" in text(room.board())


async def test_the_second_anomalys_form_is_reached_by_command(room):
    await room.begin()
    await room.admin("anomaly add", type="idol", name="Echo")
    form = await room.admin("anomaly edit", which="b")
    assert form_fields(form)["name"]["value"] == "Echo"
    domains = await room.admin("anomaly entry", kind="domains", which="b")
    assert "Trauma 4" in labels(await room.admin.press(domains, "Back"))


async def test_the_template_loads_and_an_export_loads_back_the_same(room):
    admin = room.admin
    assert not is_refusal(await admin("hunt load", file=await file_of(await admin("hunt template"))))
    await admin("hunt start", prepared="the night")
    exported = await file_of(await admin("hunt export"))
    other = room.guild.create_text_channel("other")
    assert is_private(await room.cy("hunt start", file=exported, channel=other))
    assert (await room.table(other)).hunt.plan.model_dump(exclude={"id"}) == (
        await room.table()
    ).hunt.plan.model_dump(exclude={"id", "listed"}) | {"listed": True}


async def test_a_mistake_in_a_hunt_file_is_reported_with_a_suggestion(room):
    result = await room.admin("hunt load", file=("hunt.toml", b'[[anomalies]]\ntype = "ogre"\nform = "fusd"'))
    assert is_refusal(result)
    assert "“fused”" in text(result)
    assert not (await room.table()).stored


async def test_discarding_asks_first_and_can_be_restored(room):
    admin = room.admin
    await admin("hunt prep", title="Draft")
    asked = await admin("hunt discard", prepared="draft")
    assert (await room.table()).prepared()
    await admin.press(asked, "Discard it")
    assert not (await room.table()).prepared()
    await admin.press(await admin("restore"), "Draft")
    assert [plan.title for plan in (await room.table()).prepared().values()] == ["Draft"]


async def test_starting_with_nothing_chosen_offers_a_menu(room):
    await room.admin.press(await room.admin("hunt start", cat=3), "A new Lord")
    assert "CAT 3" in text(await room.admin("anomaly sheet"))


async def test_a_long_sheet_turns_its_pages_when_it_was_named_by_title(room):
    admin, title = room.admin, "Rain, rust and " + "ruin " * 8 + "too"
    await admin("hunt prep", title=title)
    await admin("anomaly edit", **dict.fromkeys(("host", "palace", "notes"), "word " * 199))
    await admin("anomaly edit", incident="word " * 198 + "Finally")
    await admin("hunt prep", title="Rain")
    first = await admin("anomaly sheet", prepared=title)
    assert "Finally" in text(await admin.press(first, "Next page"))
