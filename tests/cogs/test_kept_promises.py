"""Random play, pressing buttons on cards old and new: each does what it says, or is refused in private."""

import collections
import random
import re

import pytest
from msgspec.structs import replace

from cogs.cards import RED
from cogs.controls.ids import read_address
from cogs.features.board import ShowBoard
from cogs.features.common.screens import Panel, ShowSheet
from cogs.features.sheets.learning import ShowFirstPicks, ShowTraits
from rules.features import condition, tags
from rules.features.anomaly import MarkTrauma
from rules.features.fights import defences, reacting
from rules.features.fights.defences import Counter, Negate
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Defend, EndRound, Flee, SplitParty, SwitchComplication
from rules.features.hunts import FailHunt, StartHunt
from rules.features.joining import Join, Switch
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.editing import EditSheet
from rules.features.tables.settings import ChangeSettings
from rules.features.tables.undo import Undo
from rules.mechanics import hits
from rules.mechanics.hits import land
from tests.support import table_promises  # noqa: F401 (it adds to these)
from tests.support.button_promises import BUTTONS, FORMS, Press
from tests.support.dice import FakeDice
from tests.support.direct_table import EVERYONE, direct_table
from tests.support.engine_table import ADMIN
from tests.support.random_play import DEPUTY, PLAYERS, random_move
from tests.support.rules_table import STRANGER

STEPS = 350
SEEDS = range(16)
TYPED = [
    *(Roll, Negate, React, Counter, condition.Stress, NextScene),
    *(Defend, Flee, SplitParty, SwitchComplication, EndRound),
    *(tags.AddOpponent, tags.RemoveOpponent, MarkTrauma, Undo),
]
PEOPLE = {each.id: each for each in (ADMIN, DEPUTY, STRANGER, *PLAYERS)}
PLAYERS_PRESS = re.compile("Counter.*|No counter|Step in to help|Roll|Negate")
ROLL_FORMS = ("Roll", "Negate the threat")


def is_a_desk_page(card):
    """A sheet, the builder and the like, which a fight's cards can lead to. The Admin's panel is of the fight."""
    return any(read_address(data["custom_id"]).home not in ("", "a") for _, data in card.controls())


def small_print(card, data):
    options = [each for row in card.payload["rows"] for each in row["components"][0].get("options", ())]
    return next((each.get("description") for each in options if [each["value"]] == data["values"]), None)


def has_notice_on_sheet(replies):
    """As on the panel, the reason goes above what is drawn afresh."""
    return any(
        re.search(r"\nCAT \d · Missions", each.payload["embed"].get("description", "")) for each in replies
    )


class Fight:
    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.cards, self.forms = [], []
        self.kept, self.refused = collections.Counter(), collections.Counter()
        self.pressed = collections.Counter()
        self.steps = {}  # the game at each step of the undo history

    async def play(self):
        rng = self.rng
        for _ in range(STEPS):
            table = await self.table.table()
            if not (table.game.running and table.hunt.scene.fight):
                await self.begin(table.game.running)
            elif self.forms and rng.random() < 0.3:
                await self.submit(self.forms.pop(-1 if rng.random() < 0.7 else 0))
            elif self.cards and rng.random() < 0.6:
                await self.press(*self.pick_control())
            elif rng.random() < 0.1:
                await self.do(ADMIN, Panel())
            else:
                await self.do(*random_move(rng, table, kinds=TYPED))

    async def begin(self, hunt):
        rng = self.rng
        if hunt is None:
            await self.do(ADMIN, StartHunt(type=rng.choice(["ogre", "hound", "centipede"]), cat=6))
            await self.do(ADMIN, ChangeSettings(pace=rng.choice(["live", "post"])))
            for player in PLAYERS:
                await self.do(player, Join())
        else:
            await self.do(ADMIN, Rest())
        await self.do(ADMIN, MarkTrauma(number=rng.randint(1, 3), state="discovered"))
        await self.do(ADMIN, NextScene(kind=rng.choice(["conflict", "execution"])))
        await self.do(ADMIN, React(kind="complication", effect="damage", new=True))

    async def do(self, actor, intent):
        await self.note_step()
        self.keep(await self.table.do(actor, intent))

    async def note_step(self):
        table = await self.table.table()
        self.steps[table.step] = table.game
        return table

    def is_for_pressing(self, card, labels):
        return not (card.in_dm or "Recap" in labels or is_a_desk_page(card))

    def keep(self, seen):
        for each in seen:
            labels = [label for label, _ in each.controls()]
            if each.kind == "form" and any(re.fullmatch(title, each.payload["title"]) for title in FORMS):
                self.forms.append(each)
            elif labels and each.text().startswith("Restore\n"):
                continue  # the list of writing to take back, which has tests of its own
            elif labels and each.text() and self.is_for_pressing(each, labels):
                read = {(label, small_print(each, data)) for label, data in each.controls()}
                assert len(read) == len(labels) or " to " in labels[0], f"two read alike: {labels}"
                self.cards.append(each)

    def pick_control(self):
        """From the latest cards or from old ones, and the less pressed the likelier."""
        cards = self.cards[-self.rng.choice([1, 1, 2, 4, 8, 40]) :]
        controls = [(card, *each) for card in cards for each in card.controls()]
        [control] = self.rng.choices(
            controls, [1 / (1 + self.pressed[label[:8]]) for _, label, _ in controls]
        )
        self.pressed[control[1][:8]] += 1
        return control

    async def press(self, card, label, data):
        pressers = PLAYERS if PLAYERS_PRESS.fullmatch(label) else [ADMIN] * 30 + list(PLAYERS)
        actor = PEOPLE.get(card.viewer) or self.rng.choice(pressers)
        control_id = f"{data['custom_id']} {data['values']}"
        if "TickBox:" in control_id:  # a drifter's trait, whose promises `test_announced_effects.py` checks
            await self.note_step()
            self.keep(await self.table.click(actor, card, data))
            return
        await self.judge(
            BUTTONS, label, actor, self.table.click(actor, card, data), control_id, card.text(), {}
        )

    async def submit(self, form):
        title, given = form.payload["title"], {}

        def answer(field):
            shape, name, *_ = field["custom_id"].split(":")
            value = self.fill_in(name, field, as_it_comes=title in ROLL_FORMS and name != "skill")
            shown.extend(
                each.get("description", "")
                for each in field.get("options", ())
                if name == "skill" and each["value"] in value
            )
            given.setdefault(shape if shape == "ticks" else name, value)
            return value

        shown = [field.get("placeholder") or "" for field in form.fields()]
        shown += [each.get("content", "") for each in form.payload["components"]]
        filled = {field["custom_id"]: answer(field) for field in form.fields()}
        actor = PEOPLE[form.viewer]
        submitted = self.table.submit(actor, form, lambda field: filled[field["custom_id"]])
        await self.judge(FORMS, title, actor, submitted, form.payload["custom_id"], "\n".join(shown), given)

    def fill_in(self, name, field, *, as_it_comes):
        rng = self.rng
        if "options" not in field:
            return (
                str(rng.randint(1, 7))
                if name == "amount" and rng.random() < 0.25
                else field.get("value") or ""
            )
        values = [option["value"] for option in field["options"]]
        as_shown = [option["value"] for option in field["options"] if option.get("default")]
        if (as_shown and rng.random() < 0.6) or as_it_comes:
            return as_shown
        least = int(field["required"] or name == "split")
        return sorted(rng.sample(values, rng.randint(least, field["max_values"])), key=values.index)

    async def judge(self, promises, label, actor, acting, control_id, words, given):
        table = await self.note_step()
        before, earlier = table.game, self.steps.get(table.step - 1)
        later = self.steps.get(table.step + 1)
        seen = await acting
        after = (await self.table.table()).game
        self.keep(seen)
        found = [(check, match) for each, check in promises.items() if (match := re.fullmatch(each, label))]
        replies = [each for each in seen if each.kind == "message" and not each.in_dm]
        own = [each for each in replies if each.viewer == actor.id]
        red = any(each.payload["embed"].get("color") == RED for each in own)
        if red or (after == before and (has_notice_on_sheet(own) or await self.has_notice_on_panel(own))):
            assert after == before, f"{label} was refused, and changed the table"
            assert all(each.viewer is not EVERYONE for each in replies), f"{label} was refused in public"
            self.refused.update(check.__name__ for check, _ in found)
        elif found:
            [(check, match)] = found
            check(
                Press(actor, before, after, control_id, words, given, earlier, later, replies),
                *match.groups(),
            )
            self.kept[check.__name__] += 1
        else:
            assert after == before, f"{label} changes the table, and nothing here says how it should"

    async def has_notice_on_panel(self, replies):
        """An old panel is not refused in red: it is drawn afresh, with the reason on it."""
        if redrawn := [each.text() for each in replies if "Admin panel" in each.text()]:
            return redrawn[0] not in [
                each.text() for each in await self.table.do(ADMIN, Panel()) if each.kind == "message"
            ]
        return False


class Evening(Fight):
    """Mostly out of a fight, from the board, the sheets and the panel, while players change their executioners."""

    async def play(self):
        rng = self.rng
        await self.do(ADMIN, StartHunt(type="ogre"))
        for player in PLAYERS[:2]:
            for name in (f"{player.name}Twin", player.name):
                await self.do(player, Join(name=name, fresh=True))
                await self.do(player, EditSheet(notes="No longer blank"))
        for _ in range(STEPS):
            if not (await self.table.table()).game.running and rng.random() < 0.3:
                await self.do(ADMIN, StartHunt(type="ogre"))
            elif self.forms and rng.random() < 0.5:
                await self.submit(self.forms.pop(rng.randrange(len(self.forms))))
            elif rng.random() < 0.6:
                await self.press(*self.pick_control())
            else:
                await self.do(*self.typed(rng.choice(PLAYERS[:2])))

    def typed(self, player):
        rng = self.rng
        return rng.choice(
            [
                *[(player, ShowSheet())] * 3,
                *[(ADMIN, Panel())] * 2,
                (ADMIN, ShowSheet(who=player.id)),
                (player, ShowBoard()),
                (player, Switch(name=player.name + rng.choice(["", "Twin"]))),
                (player, condition.AddHook(name="Debt")),
                (player, condition.AddAffliction(name="Fever")),
            ]
        )

    async def press(self, card, label, data):
        """Some options say what they do in their small print, or in the title of their menu."""
        kind = (data["values"][0] or "").partition(":")[0]
        if small_print(card, data) == "An example, ready to play":
            return  # its prepared parts have tests of their own
        if kind == "Use":
            label = f"Use {label}: {small_print(card, data)}"
        elif kind == "Switch":
            label = f"Play {label} here"
        elif kind == "AddToSquad":
            label = f"Add {label} to the squad"
        await super().press(card, label, data)

    def is_for_pressing(self, card, labels):
        homes = {read_address(data["custom_id"]).home for _, data in card.controls()}
        is_a_list_of_traits = "Picking one spends" in card.text()  # which has tests of its own
        return not (card.in_dm or is_a_list_of_traits) and homes <= {"", "a", "s"}

    def fill_in(self, name, field, *, as_it_comes):
        if name == "name":
            return self.rng.choice(["Cough", "Grudge"])
        if name == "amount":
            return str(self.rng.randint(1, 3))
        return super().fill_in(name, field, as_it_comes=as_it_comes)


async def play(seeds, kind=Fight):
    kept, refused = collections.Counter(), collections.Counter()
    for seed in seeds:
        rng = random.Random(seed)
        async with direct_table(FakeDice.seeded(rng)) as table:
            fight = kind(table, rng)
            await fight.play()
        kept, refused = kept + fight.kept, refused + fight.refused
    return kept, refused


async def test_every_press_does_what_it_says_or_is_refused_in_private():
    kept, refused = await play(SEEDS)
    with_numbers = {"_attack", "_land_it", "_attack_form", "_severe_form", "_step", "_recover", "_roll_form"}
    assert with_numbers <= kept.keys()
    assert {"_attack", "_land_it", "_step", "_end_fight"} <= refused.keys()


async def test_so_does_every_press_on_the_board_a_sheet_and_the_panel():
    kept, refused = await play(range(6), Evening)
    assert {"_join", "_undo", "_use", "_one_stress", "_clear", "_hunt_fails", "_debrief_form"} <= kept.keys()
    assert {"_join", "_undo", "_use", "_one_stress", "_clear"} <= refused.keys()


async def test_a_control_that_forgets_whose_sheet_it_was_on_is_caught(monkeypatch):
    monkeypatch.setattr("cogs.features.sheets.showing.character_stamp", lambda _: None)
    with pytest.raises(AssertionError, match="was promised"):
        await play(range(200), Evening)  # it stops at the first broken promise


def forget_what_a_button_showed(monkeypatch):
    for module in (reacting, defences):
        monkeypatch.setattr(module, "check_stamp", lambda *_: None)


def deal_more_than_is_forecast(monkeypatch):
    monkeypatch.setattr(reacting, "land", lambda context, hit: land(context, replace(hit, base=hit.base + 1)))


def give_each_the_whole_of_a_split(monkeypatch):
    monkeypatch.setattr(hits, "_divide", lambda whole, shares: [whole] * len(shares))


@pytest.mark.parametrize(
    "plant", [forget_what_a_button_showed, deal_more_than_is_forecast, give_each_the_whole_of_a_split]
)
async def test_a_planted_fault_is_caught(monkeypatch, plant):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match="was promised"):
        await play(range(40))  # it stops at the first broken promise


@pytest.mark.parametrize(
    ("page", "label"),
    [(ShowTraits(), "Forget Fling"), (ShowFirstPicks(), "Take back power"), (ShowFirstPicks(), "Beast")],
)
async def test_a_page_of_one_executioners_traits_does_not_change_the_next_one(page, label):
    async with direct_table(FakeDice.showing(4)) as table:
        cards = []
        for name in ("First", "Second"):
            for intent in (Join(name=name, fresh=True), EditSheet(powers="Fling")):
                await table.do(PLAYERS[0], intent)
            cards += await table.do(PLAYERS[0], page)
        before = await table.table()
        [data] = [data for words, data in cards[0].controls() if words.startswith(label)]
        [refused] = await table.click(PLAYERS[0], cards[0], data)
        assert "meant for another executioner" in refused.text()
        assert await table.table() == before


async def test_the_name_of_someone_who_was_left_out_does_not_pay_their_players_next_executioner():
    async with direct_table(FakeDice.showing(4)) as table:
        await table.do(PLAYERS[0], Join(name="First"))
        for _ in range(2):
            await table.do(ADMIN, StartHunt(type="ogre"))
            ended = await table.do(ADMIN, FailHunt())
        [(card, data)] = [
            (card, data) for card in ended for label, data in card.controls() if label == "First"
        ]
        await table.do(PLAYERS[0], Join(name="Second", fresh=True))
        refused = await table.click(ADMIN, card, data)
        assert any("plays Second now" in each.text() for each in refused if each.kind == "message")
        assert (await table.table()).game.sheets[PLAYERS[0].id].missions == 0
