"""Hunts from briefing to debrief, through slash commands and buttons."""

from tests.support.discord_table import labels, text


async def test_a_hunt_that_ends_in_sparing_survives_a_restart_in_mid_fight(room):
    admin, ada, bo = room.admin, room.ada, room.bo
    started = await admin("hunt start", type="ogre", cat=1, name="Gloam")
    assert started.response.ephemeral
    assert "Ogre" in text(room.posted()[0])
    assert "Gloam" in text(admin.dms())
    await ada("hunt join")
    await bo("hunt join")
    await admin("scene")

    assert "Tension 1/3" in text(await admin("tension"))
    assert "Tension 2/3" in text(await ada("roll", 5, 1, skill="investigation", risky=True))  # risk die 1
    filled = await admin("tension")
    assert "Tension 0/3" in text(filled.response)
    assert "Pressure 1/6" in text(filled.response)
    assert "Ambush" in labels(filled.followups)
    await admin("trauma reveal", number=1)

    # 8 + CAT 1 + pressure 1.
    assert "Execution 0/10" in text(await admin("scene", kind="execution"))
    rolled = await ada("roll", 6, 5, 4, 1, 2, dice=4)
    assert "Execution 3/10" in text(rolled)

    await room.restart()
    countered = await bo.press(rolled, "Counter", 4)  # a d3 of 2
    assert "Execution 5/10" in text(countered)
    struck = await admin.press(countered, "Attack")  # 3 stress on a risk die of 2, less the counter's 2
    assert "Stress 1/6" in text(struck.response)
    assert "no longer open" in text(await admin.press(countered, "Attack"))

    assert "at your mercy" in text(await bo("roll", 6, 6, 6, 6, 6, 6, 6, dice=6))
    assert "Execution 10/10" in text(room.board())
    asked = await ada("spare")
    spared = await admin.press(asked, "Spare it")
    assert text(spared).count("Scrip 3") == 2
    assert "Scrip 3" in text(await ada("sheet show"))
    assert "The hunt is over" in text(room.board())


async def test_executing_pays_five_scrip(room):
    await room.begin()
    await room.admin("scene", kind="execution")
    await room.ada("roll", *[4] * 9, 6, dice=9)  # 8 + CAT 1
    await room.admin("execute")
    for player in (room.ada, room.bo):
        assert "Scrip 5" in text(await player("sheet show"))


async def test_the_end_card_says_what_each_ending_means(room):
    await room.begin()
    assert "from orbit" in text(await room.admin("hunt fail"))
    for ending, meaning in (("execute", "custody"), ("spare", "back into its host")):
        await room.admin("hunt start", type="ogre")
        await room.admin("trauma reveal", number=1)
        await room.admin("trauma unveil", number=1)
        await room.admin("scene", kind="execution")
        await room.admin("anomaly slash", change=20)
        assert meaning in text(await room.admin(ending))


async def test_failing_costs_one_scrip_and_never_goes_below_none(room):
    await room.begin()
    await room.ada("sheet set", field="scrip", value=4)
    await room.admin("hunt fail")
    assert "Scrip 3" in text(await room.ada("sheet show"))
    assert "Scrip 0" in text(await room.bo("sheet show"))


async def test_two_channels_hunt_without_touching(room):
    other = room.guild.create_text_channel("other")
    await room.begin()
    await room.cy("hunt start", channel=other, type="lord", cat=3)
    await room.ada("hunt join", channel=other, name="Twin")
    await room.admin("tension", change=2)
    await room.ada("stress", channel=other, amount=4)
    assert "Only the Admin" in text(await room.admin("pressure", channel=other))

    here, there = text(room.board()), text(room.board(other))
    assert "Tension 2/3" in here
    assert "Stress 4/6" not in here
    assert "Tension 0/3" in there
    assert "**Twin** · Stress 4/6" in there


async def test_three_commands_lead_from_an_empty_channel_to_a_roll_in_an_example(room):
    await room.admin("hunt start", prepared="Low Water")
    await room.ada("hunt join")
    assert "1 success" in text(await room.ada("roll", 5, skill="investigation"))
