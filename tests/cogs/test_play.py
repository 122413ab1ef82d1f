"""Rolls, scenes and undo, as a table plays them."""

from tests.support.discord_table import is_private, is_refusal, labels, text


async def test_dice_roll_with_no_set_up_in_a_channel_and_in_a_dm(room):
    assert "2 successes" in text(await room.ada("roll", 6, 4, 3, dice=3))
    assert "1 success" in text(await room.ada("roll", 6, 5, 2, dice=2, hard=True, risky=True))
    assert "no success" in text(await room.ada("roll", 6, 3, dice=0))
    room.dice.load(5, 1)
    assert "1 success" in text(await room.ada.member.user.slash("roll", dice=2))
    assert not (await room.table()).stored


async def test_a_roll_by_someone_unjoined_changes_nothing_and_offers_to_join(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    before = await room.table()
    rolled = await room.cy("roll", 6, 6, dice=2)
    assert await room.table() == before
    await room.cy.press(rolled, "Join")
    assert "Execution 2/9" in text(await room.cy("roll", 6, 6, 6, dice=2))


async def test_physical_dice_are_marked_and_count_as_usual(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    assert is_refusal(await room.ada("roll", dice=2, rolled="6 4 1 3"))
    assert is_refusal(await room.ada("roll", rolled="6 7"))
    rolled = await room.ada("roll", rolled="6 4 1", risk=2)
    assert "by hand" in text(rolled)
    assert "Execution 2/9" in text(rolled)
    assert "Attack: 3 stress" in labels(rolled)


async def test_a_roll_shows_where_each_die_came_from_and_caps_advantage_at_three(room):
    ada, bo = room.ada, room.bo
    await room.begin()
    await bo("assist", ally=ada)
    await bo("roll", 4, skill="covert", setup=True)
    rolled = await ada("roll", 4, 4, 4, 1, skill="force", bonus=1, edge="die", pay="burst")
    for source in ("1 Force", "1 bonus", "1 from Bo", "1 from Bo's setup"):
        assert source in text(rolled)
    assert "Bursts 3/3" in text(await ada("sheet show"))
    assert "Bursts 2/3" in text(await bo("sheet show"))


async def test_teamwork_takes_the_best_skill_and_shares_a_miss(room):
    await room.begin()
    await room.bo("sheet set", field="force", value=3)
    rolled = await room.ada("roll", 1, 2, 3, skill="force", teamwork="bo")
    assert text(rolled).count("Pathos 1/3") == 2


async def test_strain_a_bargain_and_agony_pay_for_dice(room):
    ada = room.ada
    await room.begin()
    assert "Strain 3/10" in text(await ada("roll", 5, 1, skill="mental", pay="strain"))  # the d3 comes first
    assert "Debt 0/3" in text(await ada("roll", 1, 1, skill="force", bargain="die", hook="Debt"))
    form = await ada.press(room.board(), "Roll")
    burned = await ada.fill(form, 4, 4, 4, skill="force", ticks=["agony=true"])  # two misses gave 2 pathos
    assert "3 successes" in text(burned)
    assert "Pathos 0/3" in text(burned)


async def test_a_risky_roll_outside_a_fight_offers_the_admin_consequences(room):
    admin = room.admin
    await room.begin()
    rolled = await room.ada("roll", 4, 2, dice=1, risky=True)
    assert is_refusal(await room.ada.press(rolled, "Stress"))
    assert "Stress 2/6" in text(await admin.fill(await admin.press(rolled, "Stress"), amount=2))
    assert "Watched 0/3" in text(await admin.fill(await admin.press(rolled, "Hook"), name="Watched"))
    assert "Alarm 0/4" in text(await admin.fill(await admin.press(rolled, "Tag"), name="Alarm"))


async def test_a_task_resolves_when_its_tag_is_full(room):
    await room.begin()
    await room.admin("tag add", name="Vault door", length=3)
    assert "Vault door 2/3" in text(await room.ada("roll", 4, 5, dice=2, target="vault"))
    assert "Vault door 1/3" in text(await room.admin("tag slash", name="vault", change=-1))
    assert "Vault door 3/3" in text(await room.ada("roll", 4, 5, 6, dice=3, target="vault"))
    assert "Vault" not in text(room.board())


async def test_a_scene_straight_after_tension_only_renames_it_and_a_player_only_sees_the_tags(room):
    await room.begin()
    await room.admin("tension")
    await room.admin("scene", name="The docks")
    shown = await room.ada("tension")
    assert is_private(shown)
    assert "Tension 1/3" in text(shown)
    assert "Scene 2" in text(room.board())
    assert "The docks" in text(room.board())


async def test_a_full_hook_is_due_and_the_admin_clears_it_from_the_panel(room):
    await room.begin()
    await room.ada("hook add", name="Debt")
    await room.ada("hook add", name="debt")
    await room.ada("roll", 4, 1, dice=1, risky=True)
    assert "Debt 3/3" in text(await room.admin("tension", change=2))
    await room.admin.press(await room.admin("anomaly panel"), "Clear Debt")
    assert "Debt" not in text(room.board())


async def test_someone_away_is_skipped_and_still_paid(room):
    await room.begin()
    await room.bo("hook add", name="Debt")
    await room.admin("hunt away", who=room.bo)
    await room.admin("tension", change=3)
    assert "Debt 0/3" in text(room.board())
    await room.admin("scene", kind="execution")
    assert "Yet to act:** Ada\n" in text(room.board())
    await room.admin("anomaly slash", change=10)
    await room.admin("execute")
    assert "Scrip 5" in text(await room.bo("sheet show"))


async def test_undo_takes_back_a_hunts_end_and_redo_keeps_the_dice(room):
    admin = room.admin
    await room.begin()
    await admin("scene", kind="execution")
    await room.ada("roll", *[4] * 9, 2, dice=9)
    await admin("execute")
    assert not is_private(await admin("undo"))
    assert "Scrip 0" in text(await room.ada("sheet show"))
    await admin.press(await admin("anomaly panel"), "Undo")
    assert "Execution 0/9" in text(room.board())
    await admin("redo")
    assert "Execution 9/9" in text(room.board())
    await room.bo("stress", amount=1)
    assert is_refusal(await admin("redo"))


async def test_a_private_action_is_undone_in_private(room):
    await room.begin()
    await room.admin("tag add", name="The fire", length=3, hidden=True)
    assert is_private(await room.admin("undo"))
    assert "The fire" not in text(await room.admin("anomaly sheet"))


async def test_the_admin_edits_the_hidden_sheet_and_runs_the_table_from_the_dm(room):
    admin = room.admin
    await room.begin()
    sheet = admin.dms()[0]
    await admin.fill(await admin.press(sheet, "Trauma 2"), in_dm=True, answer="Her dog")
    assert "Her dog" in text(admin.dms()[0])
    await admin.press(await admin.press(admin.dms()[0], "Admin panel"), "A scene passes")
    assert "Tension 1/3" in text(room.posted()[-1])


async def test_an_answer_and_a_fact_are_posted_only_as_the_admin_edits_them(room):
    admin = room.admin
    await room.begin(type="ogre", name="Gloam")
    await admin("trauma set", number=1, answer="The fire, which he set")
    assert is_refusal(await admin("trauma post", number=1))
    revealed = await admin("trauma reveal", number=1)
    await admin.fill(await admin.press(revealed, "Post the answer"), text="The fire")
    await admin.fill(await admin("anomaly reveal", what="name"))
    public = text([*room.posted(), room.board()])
    assert "The fire" in public
    assert "Gloam" in public
    assert "he set" not in public


async def test_odds_are_exact(room):
    assert "12.5%** (1/8)" in text(await room.ada("odds", dice=3))
    assert "(125/216)" in text(await room.ada("odds", dice=3, hard=True))
    assert "25.0%** (1/4)" in text(await room.ada("odds", dice=0))


async def test_plain_dice(room):
    assert "total 9" in text(await room.ada("dice", 4, 5, count=2))
    assert "**3**" in text(await room.ada("dice", 5, die="d3"))
    secret = await room.ada("dice", 6, die="fate", secret=True)
    assert "best" in text(secret)
    assert is_private(secret)


async def test_help_says_what_this_person_can_do_next(room):
    await room.admin.press(await room.admin("help"), "A new Toad")
    assert "**Join** gets you in" in text(await room.ada("help"))
    await room.ada.press(await room.ada("help"), "Join")
    assert "**Begin the hunt** ends the briefing" in text(await room.admin("help"))
    await room.admin("scene", kind="conflict")
    assert "/counter" in text(await room.ada("help"))
    assert "`bargain`" in text(await room.ada("help", topic="/roll"))
    assert labels(await room.ada("help", topic="zzz"))
