"""Many interactions at the same moment."""

import asyncio

import pytest

from tests.support.loopback.table import Table, text

CLICKS = 50

# A step is who acts, the command, and its options. With None for the options, it is a click on that label.
FIGHT = [("admin", "trauma reveal", {"number": 1}), ("admin", "scene", {"kind": "execution"})]
OPEN_REACTION = [*FIGHT, ("ada", "roll", {"dice": 1, "rolled": "1", "risk": 1})]
AT_MERCY = [*FIGHT, ("ada", "roll", {"dice": 9, "rolled": "6 6 6 6 6 6 6 6 6", "risk": 6})]
PANEL = [("admin", "anomaly panel", {})]
SHEET = [("ada", "sheet show", {})]
HURT = [("ada", "stress", {"amount": 4})]
HOOKED = [("ada", "hook add", {"name": "Debt"})]
DYING = [("ada", "injury", {})] * 3 + [("ada", "stress", {"amount": 1})]
OVERFLOWING = [("ada", "strain", {"amount": 10}), ("admin", "scene", {})]
SEVERE = [*OPEN_REACTION, ("admin", "reaction", {"kind": "severe"})]
COMPLICATED = [
    *OPEN_REACTION,
    ("admin", "reaction", {"kind": "complication", "effect": "hard", "name": "Fog"}),
]
FAILED = [("admin", "hunt fail", {})]

# The steps that lead to a control, who uses it, and its label.
CONTROLS = {
    "join": ([("stranger", "roll", {"dice": 1})], "stranger", "Join"),
    "start a hunt": ([*FAILED, *PANEL], "admin", "A new Toad"),
    "begin": ([*FAILED, ("admin", "hunt start", {"type": "idol"}), *PANEL], "admin", "Begin the hunt"),
    "a scene passes": (PANEL, "admin", "A scene passes"),
    "tension move": ([("admin", "tension", {"change": 6}), ("admin", "move", {})], "admin", "Ambush"),
    "discover a trauma": (PANEL, "admin", "Trauma 2 is discovered"),
    "reveal a lead": ([("admin", "lead add", {"name": "Mill"}), ("admin", "lead list", {})], "admin", "Mill"),
    "rest": (PANEL, "admin", "Rest"),
    "agree to rest": ([("ada", "rest", {})], "bo", "Agree to rest"),
    "refuse to rest": ([("ada", "rest", {})], "bo", "Not now"),
    "recover": ([*HURT, ("admin", "rest", {})], "ada", "Both to stress"),
    "summon": ([("ada", "summon", {"means": "host"})], "admin", "Summon it"),
    "counter": (OPEN_REACTION, "bo", "Counter"),
    "no counter": ([("admin", "table settings", {"pace": "post"}), *OPEN_REACTION], "ada", "No counter"),
    "attack": (OPEN_REACTION, "admin", "Attack"),
    "dismiss": (OPEN_REACTION, "admin", "Dismiss"),
    "land a threat": ([*OPEN_REACTION, ("admin", "reaction", {"kind": "threat"})], "admin", "Land it"),
    "help": (SEVERE, "bo", "Step in to help"),
    "step back": ([*SEVERE, ("bo", "severe help", {})], "bo", "Step back"),
    "switch a complication": ([*COMPLICATED, *PANEL], "admin", "Switch off"),
    "unprovoked reaction": ([*FIGHT, *PANEL], "admin", "Roll an unprovoked reaction"),
    "traces react": (
        [*FIGHT, ("admin", "opponent add", {"name": "Moth", "trace": True}), *PANEL],
        "admin",
        "Traces react",
    ),
    "end the round": ([*FIGHT, *PANEL], "admin", "End the round"),
    "end the fight": (
        [("admin", "scene", {"kind": "conflict"}), ("admin", "anomaly slash", {"change": 4})],
        "admin",
        "End the fight",
    ),
    "execute": (AT_MERCY, "admin", "Execute"),
    "spare": ([*AT_MERCY, ("admin", "trauma unveil", {"number": 1}), *PANEL], "admin", "Spare"),
    "fail": (PANEL, "admin", "The hunt fails"),
    "end the session": (PANEL, "admin", "End the session"),
    "stress": (SHEET, "ada", "+1 stress"),
    "heal": ([*HURT, *SHEET], "ada", "−1 stress"),
    "burst": (SHEET, "ada", "Mark a burst as spent"),
    "strain": (SHEET, "ada", "Gain 1d3 strain for a burst"),
    "slash a hook": ([*HOOKED, *SHEET], "ada", "Slash Debt"),
    "clear a hook": ([*HOOKED, *SHEET], "ada", "Clear Debt"),
    "clear an affliction": ([("ada", "affliction add", {"name": "Limp"}), *SHEET], "ada", "Clear Limp"),
    "defy fate": (DYING, "ada", "defy fate"),
    "accept death": ([*DYING, ("ada", "accept death", None)], "ada", "'s death"),
    "recover a body": (
        [*DYING, ("ada", "defy", {"die": True, "sure": True}), *FAILED],
        "admin",
        "was recovered",
    ),
    "resist overflow": (OVERFLOWING, "ada", "resist"),
    "give up": ([*OVERFLOWING, ("ada", "give up", None)], "ada", "Give up"),
    "spare, once told": ([*AT_MERCY, ("admin", "spare", {})], "admin", "It was told"),
    "choose a cost": (
        [
            *FAILED,
            ("admin", "hunt start", {"type": "centipede"}),
            ("ada", "hunt join", {}),
            ("bo", "hunt join", {}),
            *SEVERE,
            ("admin", "severe roll", {"met": "0"}),
        ],
        "ada",
        "an injury and 3 scars",
    ),
    "discard": (
        [("admin", "hunt prep", {"type": "toad"}), ("admin", "Discard", None)],
        "admin",
        "Discard it",
    ),
    "advance": ([("ada", "sheet set", {"field": "xp", "value": 20}), ("ada", "advance", {})], "ada", "Force"),
    "setting": ([("admin", "table settings", {})], "admin", "post"),
    "undo": ([*HURT, *HURT, *PANEL], "admin", "Undo"),
}
# The same, with what is filled in: each click opens a form, and all the forms are submitted at once.
FORMS = {
    "called roll": ([("admin", "call", {})], "ada", "Roll", {"skill": "force"}),
    "next scene": (PANEL, "admin", "Next scene", {}),
    "negate": (
        [*OPEN_REACTION, ("admin", "reaction", {"kind": "threat"})],
        "bo",
        "Negate",
        {"skill": "force"},
    ),
    "severe attack": (SEVERE, "admin", "Roll it", {}),
    "debrief": (FAILED, "ada", "Answer the XP questions", {}),
}


async def lead_up(stage, steps, who):
    """The table, the user who is to click, and what the last step showed."""
    table, shown = await stage.hunting(), []
    stage.dice.otherwise = lambda: 1  # the worst that a severe attack can do
    people = {"admin": table.admin, "ada": table.players[0], "bo": table.players[1], "stranger": 4242}
    for actor, command, options in steps:
        before = {message["id"] for message in table.messages()}
        if options is None:
            [exchange] = await at_once(stage, [table.click(people[actor], shown, command)])
        else:
            exchange = await stage.use(table, people[actor], command, **options)
        shown = exchange.replies + [each for each in table.messages() if each["id"] not in before]
    return table, people[who], shown


async def at_once(stage, payloads):
    exchanges = await asyncio.gather(*map(stage.discord.ask, list(payloads)))
    await stage.settle()
    return exchanges


@pytest.mark.parametrize("kind", CONTROLS)
async def test_fifty_simultaneous_clicks_apply_once(stage, kind):
    steps, who, label = CONTROLS[kind]
    table, user, shown = await lead_up(stage, steps, who)
    before = await stage.logged(table)
    clicks = await at_once(stage, (table.click(user, shown, label) for _ in range(CLICKS)))
    if clicks[0].form:
        clicks = await at_once(stage, (table.submission(user, click) for click in clicks))
    assert await stage.logged(table) - before == 1, {text(*click.replies) for click in clicks}
    assert sum(bool(click.public) for click in clicks) <= 1


@pytest.mark.parametrize("kind", FORMS)
async def test_fifty_forms_from_one_button_apply_once(stage, kind):
    steps, who, label, answers = FORMS[kind]
    table, user, shown = await lead_up(stage, steps, who)
    before = await stage.logged(table)
    opened = await at_once(stage, (table.click(user, shown, label) for _ in range(CLICKS)))
    submitted = await at_once(stage, (table.submission(user, form, **answers) for form in opened))
    assert await stage.logged(table) - before == 1, {text(*each.replies) for each in submitted}


@pytest.mark.parametrize(
    ("command", "label", "news"),
    [("table erase", "Erase it for good", "erased"), ("hunt board", "Pause", "Do we go on")],
)
async def test_fifty_clicks_that_leave_no_log_are_announced_once(stage, command, label, news):
    table, admin, shown = await lead_up(stage, [("admin", command, {})], "admin")
    await at_once(stage, (table.click(admin, shown, label) for _ in range(CLICKS)))
    assert sum(news in text(message) for message in table.messages()) == 1


async def test_fifty_clicks_carry_a_campaign_over_once(stage):
    old, new = await stage.hunting(), Table(stage.discord)
    await stage.use(old, old.admin, "hunt fail")
    offer = await stage.use(new, old.admin, "table move")
    clicks = await at_once(stage, (new.click(old.admin, offer.replies, "Carry over") for _ in range(CLICKS)))
    assert sum(not message["pinned"] for message in new.messages()) == 1, {
        text(*each.replies) for each in clicks
    }
    assert len((await stage.client.engine.table(new.id)).game.sheets) == 2


async def test_simultaneous_rolls_all_count(stage):
    table = await stage.hunting(players=5)
    await stage.use(table, table.admin, "tag add", name="Wall", length=30)
    rolls = await at_once(
        stage, (table.command(player, "roll", dice=1, target="Wall") for player in table.players * 5)
    )
    assert all(sum(f"Wall {count}/30" in text(*roll.public) for roll in rolls) == 1 for count in range(1, 26))
    assert "Wall 25/30" in table.board()


async def test_a_redelivered_interaction_counts_once_even_after_a_restart(empty_stage):
    stage = empty_stage
    async with stage.running():
        table = await stage.hunting()
        pressure = table.command(table.admin, "pressure")
        [exchange, *_] = await at_once(stage, [pressure] * 5)
        shown = len(table.messages())
    async with stage.running():
        await stage.discord.send(pressure)
        await stage.use(table, table.players[0], "stress", amount=1)  # queues behind it
    assert stage.discord.made(f"POST /interactions/{exchange.id}/*")[-1].status == 400
    assert "Pressure 1/6" in table.board()
    assert len(table.messages()) == shown + 1
