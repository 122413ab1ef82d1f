"""Nothing hidden reaches anyone but the Admin. Every message on the way is also held to Discord's limits."""

import os
import random
import re
from collections import Counter
from itertools import count

import pytest

from cogs.controls.buttons import AdminScreen
from cogs.features import hunts, picture_pages
from cogs.features.board import ShowBoard
from cogs.features.common.screens import LookUp, ShowLeads, ShowMap, ShowPlan
from cogs.features.leads import case_file
from cogs.features.picture_pages import ShowPicture
from cogs.features.recap import ShowRecap
from cogs.screens import Viewer
from rules.context import Context
from rules.documents.plan import (
    Plan,
)
from rules.features.anomaly import MarkTrauma, SlashAnomaly
from rules.features.condition import AddHook
from rules.features.fights.reacting import React
from rules.features.hunts import FailHunt, StartHunt, Summon
from rules.features.joining import Join
from rules.features.leads import ConfideLead, RevealLead, ShareLead, WriteLead
from rules.features.pictures import SendHandout
from rules.features.prep.builder import AddAnomaly, EditPlan, Prepare
from rules.features.prep.random_hunts import RollHunt, RollPart
from rules.features.prep.sorting import MakeLeads, SortSection
from rules.features.rolls.amending import AmendRoll
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tables.settings import AppointAdmin, LimitTopic, Pause, SetCoadmin
from rules.features.tables.undo import Undo
from rules.features.tags import AddOpponent, AddTag, RemoveTag, SlashTag
from rules.features.tension import Pressure, SpendMove, Tension
from rules.mechanics.prepared_parts import KnownPicture
from rules.traits.boxes import use_boxes
from rules.traits.index import Holder, holders
from rules.triggers.open_boxes import boxes_open_to
from rules.views import LeadView
from tests.support.dice import FakeDice
from tests.support.direct_table import EVERYONE, FIRST_REQUEST, direct_table
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.marked_hunt import MARKER, Leak, marked_plan, markers
from tests.support.marked_pictures import marked_picture
from tests.support.random_play import ACTIONS, DEPUTY, PLAYERS, random_move
from tests.support.random_visits import PEOPLE, SCREENS, Scrollback, kind_of, random_screen
from tests.support.rules_table import STRANGER

SOAK = os.environ.get("CAIN_SOAK") == "1"
FOR_ADA = MARKER + "ForAda"  # in a lead that is revealed to her alone, and that she keeps to herself
CAMPAIGN_STEPS = 1000
# The Admin's own choice to publish a secret, and what would leave the table without its Admin.
NOT_FOR_THE_ADMIN = {
    "RevealLead",
    "ConfideLead",
    "RevealTag",
    "SendHandout",
    "PostRow",
    "EraseTable",
    "ForgetMe",
}


def seeded(seed=0):
    return FakeDice.seeded(random.Random(seed))


def check_for_leaks(seen, *admins, told=()):
    for each in seen:
        allowed = {FOR_ADA} if each.viewer in told else set()
        if each.viewer not in admins and (found := markers([each]) - allowed):
            raise Leak(f"{found} reached {each.viewer or 'everyone'}: {each.everything()[:2000]}")


async def begin(table, plan):
    seen = await table.do(ADMIN, StartHunt(plan=plan))
    for player in (ADA, BO):
        seen += await table.do(player, Join())
    return seen


async def play_campaign(seed, steps, tally):
    rng = random.Random(seed)
    scrollback = Scrollback(rng)
    async with direct_table(FakeDice.seeded(rng)) as table:
        table.dms_closed, table.embeds_forbidden = seed % 3 == 1, seed % 5 == 2
        seen = await begin(table, marked_plan())
        if seed % 2:
            seen += await table.do(ADMIN, SetCoadmin(user=DEPUTY.id))
        for _ in range(steps):
            state = await table.table()
            check_table(seen, state)
            tally["private leads shown to Ada"] += FOR_ADA in markers(
                each for each in seen if each.viewer == ADA.id
            )
            tally["secrets shown to a co-Admin"] += bool(
                markers(each for each in seen if each.viewer in state.desk.coadmins)
            )
            tally["secrets shown to the Admin"] += bool(markers(seen))
            tally["things seen by others"] += sum(each.viewer not in state.desk.admins for each in seen)
            scrollback.keep(seen)
            what, seen = await random_step(rng, table, state, scrollback)
            tally[what] += 1
        check_table(seen, await table.table())


def check_table(seen, state):
    hunt = state.game.hunt
    has_it = hunt and any(lead.name == FOR_ADA for lead in hunt.confided_to(ADA.id))
    check_for_leaks(seen, *state.desk.admins, told=[ADA.id] if has_it else [])


async def confide_in_ada(rng, table, admin):
    seen = await table.do(admin, WriteLead(name=FOR_ADA, description=FOR_ADA, notes=MARKER + "NotForAda"))
    seen += await table.do(admin, ConfideLead(name=FOR_ADA, to=f"<@{ADA.id}>"))
    return seen + await table.do(ADA, rng.choice([ShowLeads(), ShowMap(), ShowMap(share=True)]))


async def random_step(rng, table, state, scrollback):
    admin = rng.choice([person for person in PEOPLE if person.id in state.desk.admins])
    someone = rng.choice([admin, rng.choice(PEOPLE), rng.choice(PEOPLE)])
    chance = rng.random()
    if chance < 0.02:
        return "private reveals", await confide_in_ada(rng, table, admin)
    if chance < 0.15:
        return "screens", await table.do(someone, random_screen(rng, state))
    if chance < 0.25:
        others = {"who": rng.choice([None, *PLAYERS]), "prepared": rng.choice([None, *state.plan_labels()])}
        typed, seen = rng.choice(["", "", "x"]), []
        for option in rng.sample(table.suggesting, 8):
            seen += await table.suggest(someone, *option, typed, **others)
        return "autocompletes", seen
    if chance < 0.45:
        actor, card, data = scrollback.control()
        actor = admin if card.viewer is EVERYONE and rng.random() < 0.3 else actor
        publishes = kind_of(data) in NOT_FOR_THE_ADMIN and actor in (ADMIN, DEPUTY)
        if not (publishes or (actor, kind_of(data)) == (ADA, "ShareLead")):
            return "clicks", await table.click(actor, card, data)
    elif chance < 0.52 and scrollback.forms:
        actor, form = scrollback.form()
        if not (publishes_a_lead(form) or kind_of(form.payload) in NOT_FOR_THE_ADMIN):
            return "forms", await table.submit(actor, form, scrollback.answers("Public"))
    actor, action = random_move(rng, state, secret=MARKER)
    if actor.id == state.desk.admin and rng.random() < 0.8:
        actor = admin  # who may be a co-Admin
    elif actor == ADA and isinstance(action, ShareLead):
        actor = BO
    return "commands", await table.do(actor, action)


def publishes_a_lead(form):
    """One that is made an opening lead is posted. So is one that is given a public name, when that is revealed."""
    fixed = form.payload["custom_id"]
    return kind_of(form.payload) == "WriteLead" and ("old=" in fixed or "opening=true" in fixed)


@pytest.mark.soak
async def test_random_play_leaks_nothing(capsys):
    tally = Counter()
    campaigns = 120 if SOAK else 3
    for seed in range(campaigns):
        await play_campaign(seed, CAMPAIGN_STEPS, tally)
    if SOAK:
        with capsys.disabled():
            print(f"\n{campaigns * CAMPAIGN_STEPS} random actions and no leak: {dict(sorted(tally.items()))}")
    kinds = ("commands", "screens", "clicks", "forms", "autocompletes", "secrets shown to the Admin")
    assert min(tally[kind] for kind in kinds) > 30 * campaigns
    assert min(tally["private leads shown to Ada"], tally["secrets shown to a co-Admin"]) > campaigns


async def play_campaigns(count):
    """The same ones that must leak nothing."""
    for seed in range(count):
        await play_campaign(seed, CAMPAIGN_STEPS, Counter())


def every_lead(hunt):
    return [LeadView(lead.name, lead.kind, "", [], False) for lead in hunt.plan.leads]


@pytest.mark.parametrize(
    ("target", "name", "fault"),
    [
        pytest.param(AdminScreen, "role", "anyone", id="a screen"),
        pytest.param(Holder, "hides", lambda holder, held: False, id="a domain's name, text and asks"),
        pytest.param(AddOpponent, "secret", False, id="the options behind a public reply"),
        pytest.param(Viewer, "by_admin", True, id="whoever looks is taken for the Admin"),
        pytest.param(hunts, "hunts", lambda game: {"1": game.hunt.plan.palace or "-"}, id="autocomplete"),
        pytest.param(
            case_file,
            "confided_leads",
            lambda hunt, user: [
                view
                for lead, view in zip(hunt.plan.leads, every_lead(hunt), strict=True)
                if lead.id in hunt.confided
            ],
            id="a lead that is another player's",
        ),
        pytest.param(ConfideLead, "secret", False, id="the name behind a private reveal"),
        pytest.param(case_file, "known_leads", every_lead, id="the list and the map of leads"),
    ],
)
async def test_random_play_finds_a_planted_leak(monkeypatch, target, name, fault):
    monkeypatch.setattr(target, name, fault)
    with pytest.raises(Leak):
        await play_campaigns(3)


async def look_at_everything(table, actor):
    rng, state, seen = random.Random(0), await table.table(), []
    for kind in SCREENS:
        for _ in range(4):
            seen += await table.do(actor, random_screen(rng, state, kind))
    for option in table.suggesting:
        for prepared in (None, *state.plan_labels()):
            seen += await table.suggest(actor, *option, prepared=prepared)
    return seen


async def test_every_hidden_field_reaches_the_admin_and_nobody_else():
    """Unlike random play, this marks what is only hidden for now: traces, later leads and prepared hunts."""
    plan = marked_plan()
    plan.anomalies[0].traces[0].name = MARKER + "Trace"
    plan.anomalies[0].afflictions[0].name = MARKER + "Affliction"
    plan.clocks[0].name, plan.clocks[0].description = MARKER + "Timer", MARKER + "TimerSeen"
    plan.leads[2].description = MARKER + "Found"
    plan.leads[2].portrait = marked_picture(MARKER + "LaterPortrait")
    plan.anomalies[0].traces[0].portrait = marked_picture(MARKER + "TracePortrait")
    unplayed = marked_plan(*[lambda field: f"{MARKER}Prepared{field}"] * 2)
    details = {field: MARKER + field for field in ("facts", "reactions", "special")}
    actions = [
        Prepare(plan=unplayed),
        AddTag(MARKER + "Task", 3, hidden=True),
        AddTag(MARKER + "Clock", 9, "pressure", hidden=True),
        SlashTag(MARKER + "Task"),
        Undo(),
        Undo(redo=True),
        Tension(3),
        SpendMove("clock", name=MARKER + "Clock"),
        Tension(3),
        SpendMove(MARKER + "Move"),
        Undo(),
        SpendMove(move="domain", name=MARKER + "Domain", who=ADA.id),
        AddHook(name="Debt", consequence=MARKER + "Consequence", who=ADA.id),
        MarkTrauma(1, "discovered"),
        NextScene("conflict"),
        AddOpponent(name="Guard", **details),
        AddOpponent(preset="Public Foe"),
        CallForRoll(ADA.id, target=MARKER + "Task"),
        Roll("force", target=MARKER + "Task", who=ADA.id),
        Roll("force", who=ADA.id),
        AmendRoll(target=MARKER + "Task"),
        React("attack", foe=MARKER + "Task"),
        RevealLead("Public Later", through=MARKER + "Lead"),
    ]
    async with direct_table(seeded()) as table:
        seen = await begin(table, plan)
        for action in actions:
            seen += await table.do(ADMIN, action)
        for action in (Roll("force", target="nothing like it"), Roll("force", target="x"), Roll("force")):
            seen += await table.do(ADA, action)
        for actor in (ADA, STRANGER, DEPUTY, ADMIN):
            seen += await look_at_everything(table, actor)
        for actor in (ADA, ADMIN):
            for name in ("Domain", "Knack"):  # which are parts of their marked names
                seen += await table.do(actor, LookUp(name=name))
        for action in (Pressure(7), Undo(), FailHunt(), ShowRecap(share=True), ShowMap(share=True)):
            seen += await table.do(ADMIN, action)
        seen += await look_at_everything(table, ADA)
    check_for_leaks(seen, ADMIN.id)
    assert markers(seen) >= set(re.findall(rf"{MARKER}\w*", repr((plan, actions))))


async def test_a_picture_for_one_player_reaches_nobody_else():
    gift = SendHandout(
        picture=marked_picture(MARKER + "Gift"), keep_as="Gift", to=ADA.id, caption=MARKER + "Words"
    )
    async with direct_table(seeded()) as table:
        seen = await begin(table, marked_plan(hidden=lambda field: f"Hidden {field}"))
        for intent in (gift, Undo(), Undo(redo=True), ShowRecap(share=True)):
            seen += await table.do(ADMIN, intent)
        for actor in (ADA, BO, STRANGER):
            seen += await look_at_everything(table, actor)
            seen += await table.do(actor, ShowPicture(picture=gift.picture))
    check_for_leaks(seen, ADMIN.id, ADA.id)
    assert markers([each for each in seen if each.viewer == ADA.id]) == {MARKER + "Gift", MARKER + "Words"}


async def test_that_finds_a_picture_that_is_given_for_its_id_alone(monkeypatch):
    monkeypatch.setattr(picture_pages, "known_picture", lambda hunt, user, key: KnownPicture(key))
    with pytest.raises(Leak):
        await test_a_picture_for_one_player_reaches_nobody_else()


async def test_a_former_admin_learns_nothing_from_old_controls():
    async with direct_table(seeded()) as table:
        old = await begin(table, marked_plan())
        for intent in (Tension(3), ShowPlan(), ShowLeads()):
            old += await table.do(ADMIN, intent)
        clicks = [(card, data) for card in old if card.viewer == ADMIN.id for _, data in card.controls()]
        forms = [
            each
            for card, data in clicks
            if kind_of(data).endswith("Form")
            for each in await table.click(ADMIN, card, data)
            if each.kind == "form"
        ]
        assert markers(forms)
        assert {card.in_dm for card, _ in clicks} == {True, False}
        await table.do(DEPUTY, AppointAdmin(DEPUTY.id))
        before, answers = await table.table(), Scrollback(random.Random(0)).answers("Public")
        for card, data in clicks:
            check_for_leaks(await table.click(ADMIN, card, data), DEPUTY.id)
        for form in forms:
            check_for_leaks(await table.submit(ADMIN, form, answers), DEPUTY.id)
        assert await table.table() == before


@pytest.mark.parametrize("action", [Pause(), LimitTopic("Spiders", "leave_out")])
async def test_nobody_else_learns_who_used_a_safety_tool(action):
    async with direct_table(seeded()) as table:
        await begin(table, marked_plan())
        others = [each for each in await table.do(STRANGER, action) if each.viewer != STRANGER.id]
    assert others
    assert not [each for each in others if re.search(f"{STRANGER.id}|{STRANGER.name}", each.everything())]


# Two hunts that differ only in what is hidden

OUTSIDERS = (*PLAYERS, STRANGER)
MAY_SHOW_THE_EXECUTION_TAG = (NextScene, Summon, SpendMove, SlashAnomaly, SlashTag, AddAnomaly, EditPlan)


def for_players(seen):
    return [each for each in seen if each.viewer != ADMIN.id]


def with_other_secrets(intent, keys):
    def swap(text):
        return keys.get(text) or text.replace(MARKER, f"Another {MARKER}")

    def other(value):
        if isinstance(value, Plan):
            return Plan.model_validate_json(swap(value.model_dump_json()))
        return swap(value) if isinstance(value, str) else value

    return type(intent)(**{name: other(getattr(intent, name)) for name in intent.__struct_fields__})


def keys_of_secrets(game):
    """Those of foes' traits and their boxes, which are made from their words."""
    held = [each for holder in holders(game) if holder.foe for each in holder.traits]
    boxes = [
        *(box for each in held for box in use_boxes(each)),
        *boxes_open_to(game, ADMIN.id, by_admin=True),
    ]
    return [each.key for each in (*held, *boxes)]


LINKED_MESSAGE = re.compile(r"(discord\.com/channels/\d+/\d+/)(\d+)")


class Twins:
    """The second table has other secrets, and its Admin does more in private."""

    def __init__(self, one, other):
        self.one, self.other = one, other
        self._linked = {one: {}, other: {}}
        self._private_requests = count(FIRST_REQUEST + 10**9)

    async def same(self, act):
        seen, other = for_players(await act(self.one)), for_players(await act(self.other))
        if self._numbering_cards(self.one, seen) != self._numbering_cards(self.other, other):
            raise Leak(f"{seen}\ndiffers from\n{other}")
        return seen

    def _numbering_cards(self, table, seen):
        """The tables' messages have different ids, so number the linked cards in the order of their first links."""
        linked = self._linked[table]
        return LINKED_MESSAGE.sub(
            lambda link: f"{link[1]}{linked.setdefault(link[2], len(linked))}", repr(seen)
        )

    async def do(self, actor, intent):
        own = [keys_of_secrets((await table.table()).game) for table in (self.one, self.other)]
        keys = dict(zip(*own, strict=True)) if actor == ADMIN else {}
        other = with_other_secrets(intent, keys)  # first, since drawing a screen can change it
        return await self.same(lambda table: table.do(actor, intent if table is self.one else other))

    async def in_private(self, intent):
        assert for_players(await self.other.do(ADMIN, intent, next(self._private_requests))) == []

    async def set_cats(self, change):
        """Only while the execution tag is blank, and has never been shown."""
        hunt, other = (await self.one.table()).game.running, (await self.other.table()).game.running
        for anomaly in hunt.anomalies if hunt else ():
            cat = (hunt.profile(anomaly).cat + change) % 8
            if not (anomaly.fought or anomaly.slashes) and other.profile(anomaly).cat != cat:
                await self.in_private(EditPlan(cat=cat, which=anomaly.key))


def private_action(rng, state):
    """Its names are few, so that the second table reaches no limit that the first does not."""
    name = f"Extra {rng.choice('abc')}"
    return rng.choice(
        [
            AddTag(name, rng.randint(1, 3), rng.choice([None, "action", "scene", "pressure", "round"]), True),
            SlashTag(name),
            RemoveTag(name),
            WriteLead(f"Extra {rng.random():.1f}", found_at="Public Opening", gives=["host"]),
            EditPlan(name=name, host=name, palace=name, form="bound", which="A"),
            *([Prepare("toad", title=name)] if not state.prepared() else []),
        ]
    )


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(20 if SOAK else 2))
async def test_hunts_that_differ_only_in_secrets_look_the_same(seed):
    await play_twins(seed, 1000 if SOAK else 400)


async def test_the_comparison_finds_an_id_that_counts_hidden_actions(monkeypatch):
    new_id = Context.new_id
    monkeypatch.setattr(Context, "new_id", lambda context: f"{context.table.step}{new_id(context)[-8:]}")
    with pytest.raises(Leak):
        await play_twins(0, 400)


async def play_twins(seed, steps):
    rng = random.Random(seed)
    scrollback = Scrollback(rng, OUTSIDERS)
    # The Admin stays, and takes no turn that depends on what else lies on the desk. Nor one whose dice or
    # whose choice of notes depend on the secrets, since the twins could not both take it.
    left_out = AppointAdmin, SetCoadmin, Prepare, RollHunt, RollPart, SortSection, MakeLeads
    kinds = [kind for kind in ACTIONS if kind not in left_out]
    async with direct_table(seeded(seed)) as one, direct_table(seeded(seed)) as other:
        twins = Twins(one, other)
        scrollback.keep(await twins.do(ADMIN, StartHunt(plan=marked_plan())))
        for _ in range(steps):
            if rng.random() < 0.2:
                await twins.in_private(private_action(rng, await other.table()))
            await twins.set_cats(3)
            scrollback.keep(await twin_step(rng, twins, scrollback, kinds))


async def twin_step(rng, twins, scrollback, kinds):
    state, chance, outsider = await twins.one.table(), rng.random(), rng.choice(OUTSIDERS)
    if chance < 0.15:
        return await twins.do(outsider, random_screen(rng, state))
    if chance < 0.25:
        option = rng.choice(twins.one.suggesting)
        return await twins.same(lambda table: table.suggest(outsider, *option))
    if chance < 0.4:
        control = scrollback.control()
        return await twins.same(lambda table: table.click(*control))
    if chance < 0.45 and scrollback.forms:
        form, answers = scrollback.form(), scrollback.answers("Public")
        return await twins.same(lambda table: table.submit(*form, answers))
    if chance < 0.48:
        return await twins.do(outsider, Roll("force", target=f"Extra {rng.choice('abc')}"))  # a lucky guess
    actor, action = random_move(rng, state, secret=MARKER, kinds=kinds)
    if action == StartHunt():
        action = StartHunt("hound")
    if isinstance(action, MAY_SHOW_THE_EXECUTION_TAG) and actor == ADMIN:
        await twins.set_cats(0)
    return await twins.do(actor, action)


async def test_the_pictures_are_the_same_and_a_fight_shows_only_the_execution_tag():
    async with (
        direct_table(seeded(), real_pictures=True) as one,
        direct_table(seeded(), real_pictures=True) as other,
    ):
        twins = Twins(one, other)
        seen = await twins.same(
            lambda table: table.do(ADMIN, StartHunt(cat=1 if table is one else 4, plan=marked_plan()))
        )
        await twins.in_private(SlashAnomaly(2))
        await twins.in_private(SlashAnomaly(-2))
        await twins.in_private(AddTag("Extra", 4, "scene", hidden=True))
        await twins.in_private(WriteLead("Extra", found_at="Public Opening"))
        for step in (
            (ADA, Join()),
            (ADMIN, Tension()),
            (ADMIN, RevealLead("Public Later")),
            (ADA, ShowMap()),
        ):
            seen += await twins.do(*step)
        pictures = {name for each in seen for name, data in each.files if data.startswith(b"\x89PNG")}
        assert pictures == {"tags.png", "map.png"}

        told = []
        for table in (one, other):
            fight = await table.do(ADMIN, NextScene("conflict"))
            for intent in (Roll("force", rolled="6", risk=4), ShowBoard(), ShowRecap()):
                fight += await table.do(ADA, intent)
            told.append(repr([each.payload for each in for_players(fight)]))
    assert told[0] != told[1]
    assert len({re.sub(r"Execution \d+(/| of )\d+|[▰▱]", "", text) for text in told}) == 1
