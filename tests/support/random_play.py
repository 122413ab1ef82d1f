"""Plausible random play: actions of every kind, mostly legal, weighted so that hunts run deep.

Text that the Admin never reveals contains `secret`, and all other text contains `public`.
"""

from typing import get_args

from rules.catalogue import entries
from rules.context import Actor
from rules.data import MOVES, PRESETS, TYPES
from rules.dice import SKILLS
from rules.documents.character import SHEET_KINDS, Character
from rules.documents.library import Library
from rules.documents.plan import (
    Entry,
    Lead,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedReaction,
    PreparedTask,
    PressureLevel,
    Profile,
    RandomTable,
    Row,
    Section,
    Trace,
    Trauma,
)
from rules.documents.trait import Trait
from rules.events.random_hunts import HuntPart
from rules.features import anomaly, condition, downtime, fate, hunts, library, tags, trait_use
from rules.features.fights.defences import Counter, HelpTarget, LandThreat, Negate, RollSevere, WaiveCounter
from rules.features.fights.reacting import DrawReaction, React, TraceReacts
from rules.features.fights.rounds import Defend, EndRound, Flee, SplitParty, SwitchComplication
from rules.features.joining import AddToSquad, GoAway, Join, Leave, RemovePlayer, Retire, SameSquad, Switch
from rules.features.leads import (
    AddClue,
    ConfideLead,
    EditClue,
    LinkLeads,
    PlaceFacts,
    RemoveLead,
    RevealLead,
    ShareLead,
    WriteLead,
    own_clues,
)
from rules.features.pictures import (
    AddHandout,
    EditHandout,
    RemoveHandout,
    SendHandout,
    SetOwnPortrait,
    SetPortrait,
)
from rules.features.prep.builder import AddAnomaly, Discard, EditEntry, EditPlan, PostRow, Prepare, SetTrauma
from rules.features.prep.parts import EditPart, PrepareOpponent
from rules.features.prep.random_hunts import RollHunt, RollPart
from rules.features.prep.sorting import MakeLeads, SortSection, section_stamp, unsorted
from rules.features.pressure_targets import SetTargets, TakeTarget
from rules.features.rest import Recover, Rest
from rules.features.rolls import amending, calling
from rules.features.rolls.rolling import Roll, ThrowDice
from rules.features.scenes import EndFight, NextScene
from rules.features.sheets import advances, editing, learning, sessions
from rules.features.sheets.importing import ImportSheet
from rules.features.tables.settings import (
    AppointAdmin,
    ChangeSettings,
    LiftLimit,
    LimitTopic,
    Pause,
    SetCoadmin,
)
from rules.features.tables.undo import Undo
from rules.features.tension import Pressure, SpendMove, Tension
from rules.mechanics.characters import FREE_CHOICE, locations, unplaced_mark
from rules.mechanics.numbers import NUMBERS
from rules.mechanics.opponents import SIZES
from rules.mechanics.prepared_parts import pictures_of, written_tags
from rules.mechanics.reactions import counter_traumas
from rules.mechanics.tags import fight_is_won, fight_stamp
from rules.state.sheet import Sheet
from rules.traits.boxes import roll_boxes, use_boxes
from rules.traits.index import holders
from rules.triggers.foes import USED_AS, open_moves
from rules.triggers.open_boxes import boxes_open_to
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.marked_pictures import marked_picture
from tests.support.rules_table import CY, DI, STRANGER

PLAYERS = (ADA, BO, CY, DI)
DEPUTY = Actor(700_000_000_000_000_005, "Deputy", manages_server=True)  # the only other Admin there ever is
WRONG_ACTOR = 0.04

TICKS = ("pressure", "scene", "action", "round")
EFFECTS = ("hard", "stress", "armor", "damage", "terrain")
MEANS = ("host", "treasure", "piece")
FACTS = ("host", "palace", "answer1", "answer2", "answer3")

KINDS = {}  # for each kind of intent: who usually does it, its weight and its options


def random_move(rng, table, *, secret="Secret", public="Public", kinds=None):
    """An actor, and what they try next. `kinds` limits it to some of the keys of `KINDS`."""
    view = _View(rng, table, secret, public)
    kinds = list(kinds or KINDS)
    weights = [max(0.01, KINDS[kind][1](view)) for kind in kinds]
    [kind] = rng.choices(kinds, weights)
    by, _, options = KINDS[kind]
    actor = view.actor = by(view)
    chosen = {name: value for name, value in options(view).items() if value is not None}
    if rng.random() < WRONG_ACTOR and view.hunt:  # only in a hunt, so that no player takes the Admin's chair
        actor = rng.choice([view.admin, *PLAYERS, STRANGER])
        if actor == view.admin and kind in (Join, editing.CreateSheet):
            actor = STRANGER
        if actor != view.admin and secret in repr(chosen):
            actor = view.admin  # a refusal may quote what was typed, and only the Admin knows that text
    return actor, kind(**chosen)


class _View:
    """The table as the makers below need it, and their ways of choosing."""

    def __init__(self, rng, table, secret, public):
        self.rng, self.table, self._secret, self._public = rng, table, secret, public
        self.actor = self.admin = DEPUTY if table.desk.admin == DEPUTY.id else ADMIN
        self.sheets = list(table.game.sheets.values())
        self.active = [sheet for sheet in self.sheets if sheet.in_hunt]
        hunt = self.hunt = table.game.running
        self.scene = hunt.scene if hunt else None
        self.fight = hunt.scene.fight if hunt else None
        self.tags = hunt.tags if hunt else []
        self.anomalies = hunt.anomalies if hunt else []
        self.leads = hunt.plan.leads if hunt else []
        self.reactions = self.fight.reactions if self.fight else []
        self.open = [reaction for reaction in self.reactions if reaction.is_open]
        self.traumas = [state for each in self.anomalies for state in each.traumas]

    def one(self, *choices):
        return self.rng.choice(choices)

    def among(self, choices, otherwise=None):
        choices = list(choices)
        return self.rng.choice(choices) if choices else otherwise

    def maybe(self, chance, *choices):
        return self.among(choices) if self.rng.random() < chance else None

    def number(self, low, high):
        return self.rng.randint(low, high)

    def secret(self):
        return f"{self._secret} {self.one(*'abcdefgh')}"

    def public(self):
        return f"{self._public} {self.one(*'abcdefgh')}"

    def is_secret(self, text):
        return self._secret in text

    def may_show(self, named):
        return [each.name for each in named if not self.is_secret(each.name)]

    def player(self, wanted=lambda sheet: sheet.in_hunt):
        return self.among(
            (player for player in (*PLAYERS, STRANGER) if (sheet := self.sheet(player)) and wanted(sheet)),
            self.one(*PLAYERS),
        )

    def sheet(self, player=None):
        return self.table.game.sheets.get((player or self.actor).id)

    def anyone(self, wanted):
        return any(sheet.life == "alive" and wanted(sheet) for sheet in self.sheets)

    def someone(self):
        return self.player().id

    def several(self):
        chosen = self.rng.sample(self.active, min(len(self.active), self.number(1, 3)))
        return ", ".join(self.one(sheet.name, f"<@{sheet.owner}>") for sheet in chosen)

    def which(self):
        return self.one("A", "B") if len(self.anomalies) > 1 else self.maybe(0.05, "B")

    def trauma(self, *states):
        wanted = [number for number, state in enumerate(self.traumas, 1) if state in states]
        return self.maybe(0.9, *wanted) or self.number(1, 7)

    def target(self):
        fighting = [self.hunt.execution_name(each) for each in self.hunt.fighting()] if self.hunt else []
        if fighting and self.rng.random() < 0.75:
            return self.among(fighting) if len(fighting) > 1 else None
        tags = self.maybe(0.1, self.tags) or [
            tag for tag in self.tags if not (tag.done or tag.ticks or tag.hidden)
        ]
        return self.maybe(0.7, "none", *self.may_show(tags))

    def reaction(self):
        return self.maybe(0.5, *(self.one(each.id, str(each.number)) for each in self.reactions))

    def prepared(self):
        return self.maybe(0.3, *self.table.prepared())

    def tag(self, wanted=lambda tag: True):
        return self.among((tag.name for tag in self.tags if wanted(tag)), self.public())

    def lead(self):
        return self.among((lead.name for lead in self.leads), self.public())

    def hook(self):
        return self.among(hook.name for hook in self.sheet().now.hooks) if self.sheet() else None

    def rest_use(self):
        return self.maybe(0.4, self.hook()) or self.one("stress", "bursts")

    def domain(self):
        effects = [
            {"slashes_taken": -1, "ask": self.secret()},
            {"strain": 1, "when": "risk 6"},
            {"remind": self.secret(), "when": "pressure"},
            {"stress": 1, "choice": self.secret()},
            {"strain": 1, "when": ["move", "threat", "reaction"], "ask": self.one("", self.secret())},
            {
                "hard": True,
                "when": "complication",
                "lasts": "complication",
                "on": "all",
                "ask": self.secret(),
            },
        ]
        return Trait(
            name=self.secret(), text=self.secret(), notes=self.secret(), effects=self.maybe(0.6, effects)
        )

    def held(self):
        """A trait of the actor's, or for the Admin a foe's."""
        found = [
            held
            for holder in holders(self.table.game)
            if (holder.sheet.owner == self.actor.id if holder.sheet else self.actor == self.admin)
            for held in holder.traits
        ]
        return self.maybe(0.8, *(held for held in found if held.effects)) or self.among(found)

    def profile(self):
        return Profile(
            type=self.one(*TYPES, self.public()),
            cat=self.number(0, 3),
            name=self.secret(),
            host=self.secret(),
            host_description=self.secret(),
            notes=self.secret(),
            traumas=[Trauma(question=self.one("", self.public()), answer=self.secret()) for _ in range(3)],
            domains=[self.domain()],
            afflictions=[Trait(name=self.public(), text=self.public(), notes=self.secret())],
            moves=[Entry(name=self.secret(), description=self.public(), notes=self.secret())],
            traces=[Trace(name=self.public(), length=3, notes=self.secret())],
            pressure=self.secret(),
            out_of_control=self.secret(),
            targets=[Entry(name=self.secret(), description=self.public(), notes=self.secret())],
        )

    def words(self):
        """Of a part that comes into play."""
        return {"name": self.public(), "description": self.public(), "notes": self.secret()}

    def opponent(self):
        reaction = PreparedReaction(**self.words() | {"name": self.secret()}, die=self.one(3, 6))
        return PreparedOpponent(
            **self.words(), stress=[3, 2, 1], reactions=[reaction], traits=[self.domain()]
        )

    def foe_move(self, how):
        return self.among(move.name for move in open_moves(self.table.game, how))

    def plan(self):
        unseen = Lead(name=self.secret(), description=self.secret(), notes=self.secret(), gives=["palace"])
        unseen.portrait = marked_picture(self.secret())
        opening = Lead(
            portrait=marked_picture(self.public()),
            name=self.public(),
            kind="place",
            opening=True,
            description=self.public(),
            notes=self.secret(),
            gives=["host"],
            leads_to=[unseen.id],
        )
        profiles = [self.profile() for _ in range(self.one(1, 1, 2))]
        return Plan(
            anomalies=profiles,
            incident_notes=self.secret(),
            palace_description=self.secret(),
            sections=[Section(heading=each, notes=self.secret()) for each in (self.secret(), self.public())],
            title=self.public(),
            incident=self.public(),
            palace=self.secret(),
            notes=self.secret(),
            leads=[opening, unseen],
            opponents=[self.opponent()],
            clocks=[PreparedClock(**self.words(), length=2)],
            tasks=[PreparedTask(**self.words(), length=1, hidden=self.one(True, False))],
            tables=[
                RandomTable(name=words(), rows=[Row(text=words())]) for words in (self.secret, self.public)
            ],
            pressure_levels=[PressureLevel(level=1, description=self.public(), notes=self.secret())],
        )

    def corrected_plan(self):
        """Now and then it has the title of one that the table has."""
        plan, known = self.plan(), [*self.table.prepared().values(), *([self.hunt.plan] if self.hunt else [])]
        plan.title = self.maybe(0.4, *(each.title for each in known)) or plan.title
        return plan


def _kind(kind, by, weight, options=lambda v: {}):
    """A plain number for `weight` holds during a hunt."""
    KINDS[kind] = by, weight if callable(weight) else lambda v: weight * bool(v.hunt), options


def _admin(v):
    return v.admin


def _player(v):
    return v.player()


def _either(v):
    return v.one(v.admin, v.player())


def _for_player(kind, weight, options=lambda v: {}, wanted=None):
    """Done by a player whose sheet is `wanted`, or now and then by the Admin for them."""

    def by(v):
        v.subject = v.player(wanted) if wanted else v.player()
        return v.maybe(0.15, v.admin) or v.subject

    def chosen(v):
        who, v.actor = v.subject.id if v.actor == v.admin else None, v.subject
        return {**options(v), "who": who}

    _kind(kind, by, (lambda v: weight * v.anyone(wanted)) if wanted else weight, chosen)


def _in_fight(weight):
    return lambda v: weight * bool(v.fight)


def _threatened(weight):
    return lambda v: weight * any(reaction.threat for reaction in v.reactions)


def _under_severe(weight):
    return lambda v: weight * any(reaction.severe for reaction in v.reactions)


def _can_counter(weight):
    return lambda v: weight * any(counter_traumas(v.hunt, reaction) for reaction in v.open)


def _roll(v):
    options = v.one({"skill": v.one(*SKILLS, "mental")}, {"dice": v.number(0, 5)})
    if "dice" in options and v.maybe(0.15, True):
        options["rolled"] = " ".join(str(v.number(1, 6)) for _ in range(options["dice"] or 2))
    if gain := v.maybe(0.08, "die", "not_hard", "not_risky", "burst", "slash"):
        options |= {"bargain": gain, "hook": v.public()}
    return options | {
        "bonus": v.maybe(0.2, 1, 2, 3),
        "hard": v.maybe(0.2, True, False),
        "risky": v.maybe(0.3, True, True, False),
        "risk": v.maybe(0.05, 1, 6),
        "note": v.maybe(0.1, v.public()),
        "pay": v.maybe(0.12, "burst", "strain"),
        "agony": v.maybe(0.05, True),
        "teamwork": v.maybe(0.1, v.several()),
        "edge": v.maybe(0.4, "die", "not_hard", "not_risky") if v.hunt and v.hunt.setups else None,
        "weapon": v.maybe(0.1, True, False),
    }


def _action_roll(v):
    call = v.maybe(0.5, *(call.id for call in v.scene.calls)) if v.scene else None
    box = v.maybe(0.3, *roll_boxes(v.table.game, v.sheet())) if v.sheet() and v.sheet().in_hunt else None
    secrecy = {"in_secret": v.maybe(0.05, True), "tick": box and box.key}
    return _roll(v) | secrecy | (v.maybe(0.08, {"setup": True}) or {"target": v.target(), "call": call})


def _from_the_catalogue(v):
    def some(kind):
        return "\n".join(entry.name for entry in v.rng.sample(entries(kind), 4))

    return {
        "powers": some("power"),
        "abilities": f"{some('ability')}\nCantrip",
        "marks": some("mark"),
        "gear": some("gear"),
    }


def _typed_trait(v, words, kind, old):
    boxes = {"text": words, "terms": v.one("", "free", "1 stress, 2 uses, per scene"), "effects": "dice 1"}
    return boxes | v.one({"kind": kind, "name": words}, {"old": old})


def _library(v):
    return {
        "library": Library(
            powers=[Trait(name=v.one("Blast", v.public()), text=v.public(), notes=v.secret())],
            afflictions=[Trait(name=v.secret(), text=v.secret())],
            domains=[Trait(name=v.secret(), text=v.secret())],
        )
    }


def _use(v):
    held = v.held()
    if held is None:
        return {"name": v.public()}
    box = v.maybe(0.4, *use_boxes(held))
    options = v.maybe(0.2, _roll(v)) or {"ally": v.maybe(0.2, v.someone()), "pay": v.maybe(0.2, "strain")}
    return options | {"name": held.key, "tick": box and box.key}


def _some_habits(v):
    known = [
        key for sheet in v.table.game.sheets.values() for key in trait_use.habit_boxes(v.table.game, sheet)
    ]
    return [v.among(known, "~0") for _ in range(v.number(0, 2))]


def _answers(v):
    game = v.table.game
    topic = v.among((each.topic for each in game.traits.questions if each.topic), "0")
    keys = [box.key for box in boxes_open_to(game, v.actor.id, v.actor.id in v.table.desk.admins, topic)]
    boxes = [v.among(keys, "~0") for _ in range(v.number(1, 3))]
    return {"topic": topic, "boxes": boxes, "pay": v.one("burst", "strain"), "always": _some_habits(v)}


def _tick(v):
    box = v.among(boxes_open_to(v.table.game, v.actor.id, v.actor == v.admin))
    return {"box": box.key, "question": v.maybe(0.5, box.question.id)} if box else {"box": v.public()}


def _reaction(v):
    kind = v.one(*["attack"] * 3, *["complication", "threat", "severe"] * 2, "other", "dismiss")
    new = v.maybe(0.05 if v.open else 0.9, True)
    outcome = v.maybe(0.5, "separation", "affliction", "collateral", "change") if kind == "threat" else None
    aimed = kind != "dismiss" and outcome not in ("collateral", "change")
    sized = kind not in ("severe", "dismiss") and outcome is None
    complicates = kind == "complication"
    return {
        "kind": kind,
        "new": new,
        "roll": None if new else v.reaction(),
        "target": v.maybe(0.9 if new else 0.3, v.someone()) if aimed else None,
        "split": v.maybe(0.12, v.several()) if aimed and kind != "severe" else None,
        "each": v.maybe(0.1, True) if kind == "attack" else None,
        "amount": v.maybe(0.12 if sized else 0.01, 0, 1, 4, 7),
        "effect": v.one(*EFFECTS) if complicates else None,
        "outcome": outcome,
        "name": v.maybe(0.8, v.public()) if complicates or outcome == "affliction" else None,
        "clock": v.maybe(0.3, 2, 4) if complicates else None,
        "foe": v.maybe(0.1, "A", "B", v.tag(lambda tag: tag.opponent)),
        "say": v.maybe(0.2, v.public()),
        "using": v.maybe(0.3, v.foe_move(USED_AS[kind])) if kind in USED_AS else None,
    }


def _start(v):
    return v.one(
        {"plan": v.corrected_plan()},
        {"plan": v.plan()},
        {"type": v.one(*TYPES), "cat": v.number(0, 7), "name": v.secret()},
        {"prepared": v.among(v.table.prepared())},
    )


def _next_scene(v):
    kind = v.one("ordinary", "conflict", "conflict", "execution")
    return {
        "kind": kind,
        "name": v.maybe(0.3, v.public()),
        "count": v.maybe(0.2, True, False),
        "anomaly": v.maybe(0.1, False) if kind == "conflict" else None,
        "stamp": v.maybe(0.8, fight_stamp(v.hunt)) if v.hunt else None,
        "fighters": v.maybe(0.02 if kind == "ordinary" else 0.15, v.several()),
    }


def _move(v):
    move = v.one(*MOVES, *["minions", "ambush", "afflict", "clock", "domain"] * 2, v.secret())
    flag = v.one(True, False)
    options = {
        "minions": {"size": v.maybe(0.5, *SIZES)},
        "ambush": {"strike": flag, "who": v.someone() if flag else None},
        "afflict": {
            "who": v.someone(),
            "name": v.maybe(0.7, v.public()),
            "consequence": v.secret() if flag else None,
        },
        "domain": {"who": v.maybe(0.5, v.someone()), "name": v.foe_move("move")},
        "clock": {"name": v.public(), "ticks": v.maybe(0.8, *TICKS), "hidden": flag},
    }
    return {"move": move, "say": v.maybe(0.3, v.public()), **options.get(move, {})}


def _new_tag(v):
    if prepared := v.hunt and v.maybe(0.3, *written_tags(v.hunt.plan)):
        return {"name": prepared.name}
    hidden = v.maybe(0.4, True)
    name = v.one(v.secret(), v.public()) if hidden else v.public()
    return {"name": name, "length": v.number(1, 6), "ticks": v.maybe(0.5, *TICKS), "hidden": hidden}


def _opponent(v):
    prepared = [each.name for each in v.hunt.plan.opponents] * len(PRESETS) if v.hunt else []
    return v.one(
        {"preset": v.one(*PRESETS, *prepared)}, {"name": v.public(), "trace": v.one(True, False)}
    ) | {
        "size": v.maybe(0.5, *SIZES),
        "cat": v.maybe(0.3, 1, 4, 6),
        "description": v.maybe(0.5, v.public()),
        **{field: v.secret() for field in ("facts", "reactions", "special")},
    }


def _amendment(v):
    return v.one(
        {"hard": v.one(True, False)}, {"risky": v.one(True, False)}, {"target": v.target() or "Execution"}
    ) | {"roll": v.maybe(0.7, *(roll.id for roll in v.scene.rolls)) if v.scene else None}


def _harm_amendment(v):
    sheet = v.sheet(v.player(lambda sheet: sheet.now.harms))
    harm = v.maybe(0.6, *(harm.id for harm in sheet.now.harms)) if sheet else None
    return {"who": sheet.owner if sheet else STRANGER.id, "amount": v.one(0, 0, 1, 3, 6), "harm": harm}


def _plan_edit(v):
    hidden = v.one("palace", "hunt_notes", "name", "host", "notes", "pressure", "out_of_control")
    return v.one(
        {hidden: v.secret()},
        {v.one("title", "incident"): v.public()},
        {"cat": v.number(0, 8), "form": "fused"},
        {"type": v.one(*TYPES)},
    ) | {"which": v.which(), "prepared": v.prepared()}


def _entry(v):
    group = v.one("domains", "afflictions", "moves", "traces")
    text = v.public if group in ("traces", "afflictions") else v.secret
    return {
        "group": group,
        "which": v.which(),
        "old": v.maybe(0.3, text()[:-2]),
        "name": v.one(text(), text(), ""),
        "notes": v.secret(),
        "length": v.maybe(0.3, 2, 5),
        "picks": v.maybe(0.4, "random") if group == "domains" else None,
    }


def _part(v):
    group = v.one("opponents", "clocks", "tasks", "tables", "pressure_levels", "sections")
    return {
        "group": group,
        "name": v.secret() if group == "sections" else v.public(),
        "notes": v.secret(),
        "length": v.one("3", "2/4", "many"),
        "level": v.number(1, 6),
        "rows": v.public(),
    }


def _sorting(v):
    sections = [section for _, section in unsorted(v.hunt.plan)] if v.hunt else []
    kind = v.one("host", "palace", "incident", "trauma", "pressure")
    return {"seen": v.among(map(section_stamp, sections), "~0"), "kind": kind, "many": v.one(True, False)}


def _leads_from_notes(v):
    """A heading becomes a lead's name, so it is one that players may see."""
    sections = v.hunt.plan.sections if v.hunt else []
    stamps = [section_stamp(each) for each in sections if not v.is_secret(each.heading)]
    return {v.one("people", "places", "things"): [v.among(stamps, "~0")]}


def _lead(v):
    return {
        "name": v.public(),
        "old": v.maybe(0.3, *v.may_show(v.leads)),
        "found_at": v.maybe(0.5, v.lead()),
        "gives": v.rng.sample(FACTS, v.number(0, 2)),
        "description": v.public(),
        "notes": v.secret(),
    }


def _setting(v):
    return v.one(
        {"execution_base": v.one(6, 7, 8)},
        {"tension_fills": v.one("third", "fourth")},
        {"out_of_control": v.one("past_six", "at_six")},
        {"overflow": v.one("at_cap", "over_cap")},
        {"vocabulary": v.one("handbook", "book")},
        {"pace": v.one("live", "post"), "plain": v.one(True, False)},
    )


def _new_sheet(v):
    skills = v.rng.sample(SKILLS, 5)
    return {"name": v.actor.name, "agenda": v.public(), "defiance": v.public()} | v.one(
        {"best": skills[:2], "worst": skills[2:]}, {"skills": "force 3, covert 0", "numbers": "xp 9, scrip 7"}
    )


def _absentee(v):
    return v.among(
        (player for player in PLAYERS if not (v.sheet(player) and v.sheet(player).present)), v.one(*PLAYERS)
    )


# The course of a hunt
_kind(hunts.StartHunt, _admin, lambda v: 0.1 if v.hunt else 25, _start)
_kind(hunts.Summon, _either, 0.8, lambda v: {"means": v.one(*MEANS)})
_kind(
    hunts.DecideFate,
    _either,
    lambda v: 12 if any(each.at_mercy and not each.ending for each in v.anomalies) else 0.2,
    lambda v: {
        "ending": v.one("executed", "spared"),
        "which": v.maybe(0.5, v.which()),
        "told": v.one(True, False),
    },
)
_kind(hunts.FailHunt, _admin, 0.15)
_kind(
    NextScene,
    _admin,
    lambda v: (1 if v.fight and v.hunt.opposed() else 5) * bool(v.hunt),
    _next_scene,
)
_kind(
    Tension,
    lambda v: v.maybe(0.1, v.player()) or v.admin,
    lambda v: (1 if v.fight else 6) * bool(v.hunt),
    lambda v: {"change": v.maybe(0.3, -1, 1, 2, 4)},
)
_kind(Pressure, _admin, 1, lambda v: {"change": v.one(1, 1, 3, -1, -2)})
_kind(
    TakeTarget,
    _admin,
    lambda v: 2 * bool(v.hunt and v.hunt.pressure),
    lambda v: {"which": v.which(), "name": v.maybe(0.8, v.secret()) or "", "fate": v.maybe(0.2, "survived")},
)
_kind(SetTargets, _admin, 0.3, lambda v: {"which": v.which(), v.one("marked", "taken"): v.secret()})
_kind(SpendMove, _admin, lambda v: 5 * bool(v.hunt and v.hunt.moves), _move)
_kind(
    Rest,
    lambda v: v.maybe(0.2, v.admin) or v.player(),
    lambda v: 0.1 if v.fight or not v.hunt else 30 if v.scene.rest_vote else 4,
    lambda v: {"agree": v.maybe(0.25, False) if v.scene and v.scene.rest_vote else None},
)
_for_player(
    Recover, 5, lambda v: {"first": v.rest_use(), "second": v.rest_use()}, lambda sheet: sheet.now.rest
)

# Rolls
_kind(
    Roll,
    lambda v: v.maybe(0.15, v.admin, v.admin, STRANGER, _absentee(v)) or v.player(),
    lambda v: 22 if v.hunt else 1,
    lambda v: _action_roll(v) | {"who": v.maybe(0.9, v.someone()) if v.actor == v.admin else None},
)
_kind(
    ThrowDice,
    lambda v: v.one(v.admin, v.player(), STRANGER),
    0.4,
    lambda v: {"die": v.one("d6", "d3", "fate"), "count": v.number(1, 4)},
)
_kind(
    calling.CallForRoll,
    _admin,
    1.5,
    lambda v: {
        "who": v.maybe(0.7, v.someone()),
        "hard": v.maybe(0.5, True, False),
        "risky": v.maybe(0.5, True, False),
        "target": v.target(),
        "note": v.public(),
        "everyone": v.maybe(0.15, True),
    },
)
_kind(
    calling.WithdrawCall,
    _admin,
    lambda v: 2 * bool(v.scene and v.scene.calls),
    lambda v: {"call": v.one("all", "anyone", *(call.id for call in (v.scene.calls if v.scene else ())))},
)
_kind(amending.AmendRoll, _admin, lambda v: 4 * bool(v.scene and v.scene.rolls), _amendment)
_kind(amending.AmendHarm, _admin, lambda v: 2 * v.anyone(lambda sheet: sheet.now.harms), _harm_amendment)

# Fights
_kind(React, _admin, lambda v: (2 + 12 * len(v.open)) * bool(v.fight), _reaction)
_kind(DrawReaction, _admin, lambda v: int(bool(v.fight)))
_kind(TraceReacts, _admin, lambda v: 3 * bool(v.hunt and v.hunt.traces()))
_for_player(
    Counter,
    _can_counter(14),
    lambda v: {
        "trauma": v.trauma("discovered", "unveiled"),
        "protect": v.maybe(0.3, v.someone()),
        "roll": v.reaction(),
    },
)
_kind(WaiveCounter, _player, _can_counter(3), lambda v: {"roll": v.reaction()})
_for_player(Negate, _threatened(14), _roll)
_kind(LandThreat, _admin, _threatened(8))
_for_player(HelpTarget, _under_severe(14), lambda v: {"helping": v.maybe(0.2, False)})
_kind(RollSevere, _admin, _under_severe(14), lambda v: {"met": v.one("", "", "1", "2 4", "1 2 3 4")})
_for_player(
    fate.ChooseCost,
    40,
    lambda v: {"cost": v.one("death", "overflow", "injury")},
    lambda sheet: sheet.now.vitriol,
)
_kind(EndFight, _admin, lambda v: 3 * bool(v.hunt and fight_is_won(v.hunt)))
_kind(EndRound, _admin, _in_fight(3))
_for_player(Defend, _in_fight(2), lambda v: {"ally": v.someone()})
_for_player(Flee, _in_fight(0.4))
_kind(SplitParty, _admin, _in_fight(0.8), lambda v: {"fighters": v.one("", v.several())})
_kind(
    SwitchComplication,
    _admin,
    lambda v: 2 * any(tag.complication for tag in v.tags),
    lambda v: {"name": v.tag(lambda tag: tag.complication), "only": v.maybe(0.4, "all", v.several())},
)

# Tags and opponents
_kind(tags.AddTag, _admin, 1.5, _new_tag)
_kind(tags.SlashTag, _admin, lambda v: bool(v.tags), lambda v: {"name": v.tag(), "change": v.one(1, 3, -1)})
_kind(
    tags.EditTag,
    _admin,
    lambda v: 0.5 * bool(v.tags),
    lambda v: {"name": v.tag(), "length": v.number(1, 6), "rename": v.maybe(0.3, v.public())},
)
_kind(tags.RemoveTag, _admin, lambda v: 0.15 * len(v.tags), lambda v: {"name": v.tag()})
_kind(
    tags.RevealTag,
    _admin,
    lambda v: any(tag.hidden for tag in v.tags),
    lambda v: {"name": v.among(v.may_show(tag for tag in v.tags if tag.hidden), v.public())},
)
_kind(tags.AddOpponent, _admin, 1, _opponent)
_kind(
    tags.RemoveOpponent,
    _admin,
    lambda v: 0.6 * any(tag.opponent for tag in v.tags),
    lambda v: {"name": v.tag(lambda tag: tag.opponent)},
)

# The anomaly
_kind(
    anomaly.MarkTrauma,
    _admin,
    3,
    lambda v: v.one(
        *[{"number": v.trauma("hidden"), "state": "discovered"}] * 3,
        {"number": v.trauma("discovered"), "state": "unveiled"},
        {"number": v.trauma("used"), "state": "hidden"},
    ),
)
_kind(anomaly.PostAnswer, _admin, 0.5, lambda v: {"number": v.trauma("discovered"), "text": v.public()})
_kind(
    anomaly.RevealFact,
    _admin,
    0.4,
    lambda v: {"what": v.one("name", "host", "palace"), "which": v.which(), "text": v.public()},
)
_kind(anomaly.SlashAnomaly, _admin, 1.2, lambda v: {"change": v.one(1, 3, 6, -1), "which": v.which()})

# Executioners
_for_player(
    condition.Stress, 2, lambda v: {"amount": v.one(1, 2, 4, 6, 7, -2), "nonlethal": v.maybe(0.2, True)}
)
_for_player(condition.Injure, 0.5)
_for_player(condition.Burst, 0.6, lambda v: {"payment": v.one("burst", "strain")})
_for_player(condition.Assist, 0.8, lambda v: {"ally": v.someone(), "payment": v.one("burst", "strain")})
_for_player(condition.Strain, 1, lambda v: {"amount": v.one(2, 5, 9, -1)})
_for_player(condition.DrawKit, 0.4, lambda v: {"points": v.number(-1, 3), "item": v.maybe(0.6, v.public())})
_for_player(condition.AddHook, 1, lambda v: {"name": v.public()})
_for_player(
    condition.SlashHook,
    0.6,
    lambda v: {"name": v.hook(), "change": v.one(1, 2, -1)},
    lambda sheet: sheet.now.hooks,
)
_for_player(condition.ClearHook, 0.5, lambda v: {"name": v.hook()}, lambda sheet: sheet.now.hooks)
_for_player(condition.AddAffliction, 0.5, lambda v: {"name": v.public()})
_for_player(condition.ClearAffliction, 0.6, wanted=lambda sheet: sheet.now.afflictions)
_for_player(fate.Defy, 15, lambda v: {"die": v.one(True, False)}, lambda sheet: sheet.now.dying)
_for_player(
    fate.SettleOverflow, 10, lambda v: {"choice": v.maybe(0.2, "give_up")}, lambda sheet: sheet.overflowing
)
_kind(sessions.EndSession, _admin, 0.4)
_for_player(
    sessions.AnswerDebrief,
    6,
    lambda v: {"agenda": v.one(True, False), "bold": v.one(True, False), "hurt": v.maybe(0.2, True, False)},
    lambda sheet: sheet.debriefs,
)
_kind(
    sessions.RecoverRemains,
    _admin,
    lambda v: 2 * any(not each.recovered for each in v.table.game.hunt.fallen) if v.table.game.hunt else 0,
    lambda v: {"id": v.among(each.id for each in v.table.game.hunt.fallen) if v.table.game.hunt else None},
)
_for_player(
    advances.Advance,
    2,
    lambda v: (
        {
            "buy": v.one("skill", "ability", "power", "defiance", "evolve", "scrip", "weapon", "gear"),
            "skill": v.one(*SKILLS),
            "name": v.maybe(0.8, v.public(), "Fury", "Bind", "Cell Phone", "Eyes"),
        }
        | v.one({}, {}, {"buy": "ability", "name": v.one(*entries("ability")).name})
    ),
    lambda sheet: sheet.xp >= 4,
)

_for_player(
    advances.ChangeScrip, 0.3, lambda v: {"amount": v.number(-3, 5), "reason": v.maybe(0.7, v.public())}
)
_for_player(fate.PlaceMark, 3, lambda v: {"location": v.one(*locations())}, unplaced_mark)
_for_player(trait_use.DrawGear, 0.3, lambda v: {"name": v.one("Service Weapons", v.public())})


# Between hunts
def _after_a_hunt(weight):
    return lambda v: weight * bool(v.table.game.hunt and not v.table.game.running)


def _one_of(kind):
    return lambda v: {"name": v.one(*entries(kind)).name}


_for_player(downtime.PledgeBond, 0.5, _one_of("virtue"))
_kind(downtime.ChangeAgenda, _player, _after_a_hunt(4), _one_of("agenda"))
_kind(downtime.BeginRecreation, _either, _after_a_hunt(6), _one_of("recreation"))
_kind(downtime.SplitOff, _player, _after_a_hunt(4), _one_of("recreation"))
_kind(downtime.ImproveRecreation, _player, _after_a_hunt(8), lambda v: {"name": "Kitchen"})

# Writing traits
_for_player(
    learning.LearnTrait,
    0.6,
    lambda v: {
        "name": v.one(v.public(), FREE_CHOICE, v.one(*entries(v.one(*SHEET_KINDS))).name),
        "kind": v.maybe(0.5, "mark"),
    },
)
_for_player(learning.WriteTrait, 0.4, lambda v: _typed_trait(v, v.public(), "ability", "Blast"))
_for_player(learning.ForgetTrait, 0.3, lambda v: {"name": held.name if (held := v.held()) else v.public()})
_kind(library.CopyLibrary, _admin, 0.05, lambda v: {"source": v.table.id + 1})
_kind(library.LoadLibrary, _admin, 0.2, _library)
_kind(library.WriteLibraryTrait, _admin, 0.2, lambda v: _typed_trait(v, v.secret(), "domain", None))
_kind(
    library.RemoveLibraryTrait,
    _admin,
    0.2,
    lambda v: {"name": v.among((trait.name for _, trait in v.table.game.library.traits()), v.public())},
)

# The roster
_kind(
    Join,
    _absentee,
    lambda v: 3 * (len(PLAYERS) - len(v.table.game.present())) ** 2,
    lambda v: {"name": v.maybe(0.1, v.public())},
)
_kind(editing.CreateSheet, lambda v: v.player(lambda sheet: sheet.unfinished), 0.8, _new_sheet)
_for_player(editing.SetNumber, 1, lambda v: {"field": v.one(*NUMBERS), "value": v.number(0, 6)})
_for_player(
    editing.EditSheet,
    0.8,
    lambda v: v.one({v.one("name", "agenda", "notes", *editing.LISTS): v.public()}, _from_the_catalogue(v)),
)
_kind(trait_use.Use, lambda v: v.maybe(0.15, v.admin) or v.player(), 5, _use)
_kind(trait_use.TickBox, _either, lambda v: 5 * bool(v.table.game.traits.questions), _tick)
_kind(trait_use.AnswerCard, _either, lambda v: 2 * bool(v.table.game.traits.questions), _answers)
_for_player(trait_use.SetHabits, 0.2, lambda v: {v.one("always", "never"): _some_habits(v)})
_for_player(
    ImportSheet,
    0.3,
    lambda v: {"imported": Sheet(owner=0, character=Character(name=v.actor.name), cat=2, xp=5)},
)
_kind(
    Switch,
    lambda v: v.one(_absentee(v), _player(v)),
    1.5,
    lambda v: {"name": v.one(v.actor.name, "Public", None)},
)
_kind(SameSquad, _admin, lambda v: 0.1 + 5 * bool(v.hunt and v.table.game.waiting()))
_kind(
    AddToSquad,
    _admin,
    lambda v: 0.2 + 3 * bool(v.table.game.waiting()),
    lambda v: {"user": v.player(lambda sheet: not sheet.in_hunt).id},
)
_for_player(GoAway, 0.5)
_for_player(Leave, 0.25)
_for_player(Retire, 0.2)
_kind(RemovePlayer, _admin, 0.2, lambda v: {"user": v.someone()})
_kind(
    AppointAdmin,
    lambda v: v.one(v.admin, DEPUTY),
    0.15,
    lambda v: {"user": ADMIN.id if v.admin == DEPUTY else DEPUTY.id},
)
_kind(
    SetCoadmin,
    _admin,
    0.3,
    lambda v: {"user": ADMIN.id if v.admin == DEPUTY else DEPUTY.id, "remove": bool(v.table.desk.coadmins)},
)

# The desk
_kind(
    Prepare,
    _admin,
    lambda v: 0.4 if v.hunt else 2,
    lambda v: v.one({"plan": v.corrected_plan()}, {"type": v.one(*TYPES), "title": v.public()}),
)
_kind(
    Discard,
    _admin,
    lambda v: 0.15 * len(v.table.prepared()),
    lambda v: {"prepared": v.among(v.table.prepared(), v.public())},
)
_kind(RollHunt, _admin, lambda v: 0.05 if v.hunt else 0.5, lambda v: {"type": v.maybe(0.5, v.one(*TYPES))})
_kind(
    RollPart,
    _admin,
    lambda v: 0.1 + 0.1 * len(v.table.prepared()),
    lambda v: {
        "part": v.one(*get_args(HuntPart)),
        "prepared": v.one(None, *v.table.prepared()),
        "keep": v.one(True, False),
    },
)
_kind(EditPlan, _admin, 0.7, _plan_edit)
_kind(
    SetTrauma,
    _admin,
    0.4,
    lambda v: {"number": v.number(1, 4), "answer": v.secret(), "question": v.maybe(0.5, v.public())},
)
_kind(EditEntry, _admin, 0.5, _entry)
_kind(EditPart, _admin, 0.4, _part)
_kind(SortSection, _admin, 0.4, _sorting)
_kind(MakeLeads, _admin, 0.3, _leads_from_notes)
_kind(
    PrepareOpponent, _admin, 0.2, lambda v: {"name": v.public(), "facts": v.secret(), "special": v.secret()}
)
_kind(PlaceFacts, _admin, 0.2, lambda v: {"host": v.lead(), "answer2": v.maybe(0.5, v.lead())})
_kind(AddAnomaly, _admin, 0.25, lambda v: {"type": v.one(*TYPES), "name": v.secret()})
_kind(WriteLead, _admin, 0.8, _lead)
_kind(LinkLeads, _admin, 0.4, lambda v: {"source": v.lead(), "to": v.lead(), "remove": v.maybe(0.3, True)})
_kind(RemoveLead, _admin, 0.2, lambda v: {"name": v.lead()})
_kind(RevealLead, _admin, 0.6, lambda v: {"name": v.among(v.may_show(v.leads), v.public())})
_kind(
    ConfideLead,
    _admin,
    0.6,
    lambda v: {"name": v.among(v.may_show(v.leads), v.public()), "to": v.several()},
)
_kind(ShareLead, _player, lambda v: 0.1 + bool(v.hunt and v.hunt.confided))
_kind(
    SendHandout,
    _admin,
    0.5,
    lambda v: {
        "picture": marked_picture(v.public()),
        "keep_as": v.maybe(0.7, v.secret()),
        "to": v.maybe(0.5, v.someone()),
        "caption": v.maybe(0.5, v.public()),
    },
)
_kind(
    PostRow,
    _admin,
    0.3,
    lambda v: {
        "table": v.among(v.may_show(v.hunt.plan.tables if v.hunt else ()), v.public()),
        "face": v.number(1, 2),
    },
)
_kind(AddHandout, _admin, 0.3, lambda v: {"picture": marked_picture(v.secret()), "name": v.secret()})
_kind(
    EditHandout,
    _admin,
    0.2,
    lambda v: {
        "picture": v.among((each.id for each in pictures_of(v.hunt.plan)) if v.hunt else (), v.public()),
        "name": v.secret(),
        "of": v.maybe(0.5, v.lead()),
    },
)
_kind(
    RemoveHandout,
    _admin,
    0.2,
    lambda v: {
        "picture": v.among((each.id for each in pictures_of(v.hunt.plan)) if v.hunt else (), v.public())
    },
)
_kind(
    SetPortrait,
    _admin,
    0.3,
    lambda v: {
        "of": v.among(["The anomaly", *v.may_show(v.leads), *v.may_show(v.tags)]),
        "picture": v.maybe(0.8, marked_picture(v.public())),
    },
)
_for_player(SetOwnPortrait, 0.3, lambda v: {"picture": v.maybe(0.8, marked_picture(v.public()))})
_kind(AddClue, _either, 0.6, lambda v: {"text": v.public(), "lead": v.maybe(0.3, *v.may_show(v.leads))})
_kind(
    EditClue,
    lambda v: v.player(lambda sheet: own_clues(v.table, sheet.owner)),
    lambda v: 0.4 * bool(v.table.notebooks()),
    lambda v: {
        "name": v.among(clue.id for _, clue in own_clues(v.table, v.actor.id)),
        **v.one({"text": v.public()}, {"remove": True}),
    },
)
_kind(ChangeSettings, _admin, 0.6, _setting)
_kind(Pause, _player, 0.2)
_kind(
    LimitTopic,
    _player,
    0.25,
    lambda v: {"topic": v.public(), "handling": v.one("leave_out", "off_screen")},
)
_kind(
    LiftLimit,
    _admin,
    lambda v: 0.3 * bool(v.table.desk.safety),
    lambda v: {"topic": v.among(v.table.desk.safety, v.public())},
)
_kind(Undo, _admin, 1.5, lambda v: {"redo": v.maybe(0.3, True)})

ACTIONS = tuple(kind for kind in KINDS if kind is not Undo)  # those that `Engine.play` takes
