"""Raising tension and pressure, and spending the tension moves that a full tag gives the Admin."""

from typing import NamedTuple

from rules import limits
from rules.context import Context
from rules.data import MOVES
from rules.documents.plan import PreparedClock, Ticks
from rules.events.scenes import MoveMade, MoveSpent, SceneBegan, TagShown
from rules.intents import Action, AdminAction, check_change, check_current, check_range, refuse_unused
from rules.mechanics.anomaly import afflictions_of
from rules.mechanics.hooks import afflict, affliction_meant, gain_hook, has_affliction
from rules.mechanics.opponents import Size, bring_in, find_preset, preset_tag, usual_minions
from rules.mechanics.prepared_parts import describe, tag_from
from rules.mechanics.pressure_targets import targets_due
from rules.mechanics.reactions import announce_open, draw_reaction
from rules.mechanics.scenes import begin_fight, next_scene
from rules.mechanics.tags import add_tag, set_out, slash_tag
from rules.mechanics.tension import lower_pressure, lower_tension, raise_pressure, raise_tension
from rules.names import fold, is_name_hash, pick, tidy_name, tidy_text
from rules.refusal import Refusal, Stale
from rules.state.hunt import PRESSURE_LENGTH, TENSION_LENGTH, Hunt, Tag
from rules.triggers.foes import find_move_of_foe, play_move
from rules.triggers.instant_changes import random_affliction
from rules.views import public_tags

MOST_AT_ONCE = TENSION_LENGTH * (PRESSURE_LENGTH + 1)

CLOCK_LENGTH = 4
# Beside `say`, which goes with any move.
_OPTIONS = {
    "minions": {"name", "size"},
    "ambush": {"strike", "who"},
    "afflict": {"who", "name", "hook", "listed", "consequence"},
    "domain": {"who", "name", "tick"},
    "clock": {"name", "length", "ticks", "hidden"},
}


class Tension(Action):
    """Move tension by `change` or, without one, pass to the next scene. A player is only shown the tags."""

    interlude = True

    change: int | None = None
    scene: str | None = None

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        if not context.by_admin:
            refuse_unused(
                "Only the Admin moves tension. Alone, `/tension` shows the tags.", change=self.change
            )
            for tag in public_tags(hunt, context.settings):
                context.confirm(
                    TagShown(
                        kind=tag.kind, name=tag.name, slashes=tag.slashes, length=tag.length, ticks=tag.ticks
                    )
                )
            return
        check_current(self.scene, hunt.scene.id, "a scene")
        if self.change is None and hunt.scene.fight is None:
            next_scene(context, "ordinary", "", count=True)
            hunt.scene.untouched = True
            return
        change = check_change("change", 1 if self.change is None else self.change, MOST_AT_ONCE)
        for _ in range(change):
            raise_tension(context)
        if change < 0:
            if hunt.tension == 0:
                raise Refusal("Tension is empty. To take back a fill, use `/undo` or `/pressure change:-1`.")
            lower_tension(context, -change)


class Pressure(AdminAction):
    interlude = True

    change: int = 1

    def apply(self, context: Context) -> None:
        """Raise or lower the hunt's pressure."""
        hunt = context.hunt
        for _ in range(check_change("change", self.change, MOST_AT_ONCE)):
            raise_pressure(context)
        if self.change < 0:
            if hunt.pressure == 0:
                raise Refusal("Pressure is at 0 already.")
            lower_pressure(context, -self.change)


class ChosenMove(NamedTuple):
    key: str  # of a standard move, or "" for one of the Admin's own
    name: str
    notes: str
    description: str = ""  # for the players


def choose_move(hunt: Hunt, typed: str) -> ChosenMove:
    """Return the tension move that `typed` names.

    A key always means a standard move, and a shared name means the Admin's own.
    """
    standard = {key: ChosenMove(key, move.name, move.hint) for key, move in MOVES.items()}
    if typed in standard:
        return standard[typed]
    known = {move.name: move for move in standard.values()}
    known |= {
        move.name: ChosenMove("", move.name, move.notes, move.description) for move in hunt.plan.moves()
    }
    return pick(MOVES[fold(typed)].name if fold(typed) in MOVES else typed, known.items(), "tension move")


def find_move(hunt: Hunt, key: str | None) -> str:
    """Return the id of the unspent tension move that a control was made for, or else of the oldest."""
    if key is not None and key not in hunt.moves:
        raise Stale("That tension move has been spent. `/move` shows any that are left.")
    if not hunt.moves:
        raise Refusal("You have no tension move to spend. You get one each time tension fills.")
    return key or hunt.moves[0]


class SpendMove(AdminAction):
    secret = True
    interlude = True

    move: str
    id: str | None = None
    say: str = ""
    name: str = ""  # of the minions, the affliction, the domain or the clock
    who: int | None = None
    size: Size | None = None
    length: int | None = None
    ticks: Ticks | None = None
    hidden: bool = False
    hook: bool = False
    strike: bool = False
    listed: str = ""  # the affliction that a form's menu gives, in place of `name`
    consequence: str = ""
    tick: str = ""  # the domain's boxes
    asked: bool = False  # a form has shown them, so those that are not ticked do not hold

    def apply(self, context: Context) -> None:
        """Spend one of the Admin's tension moves, and carry out the move that they chose."""
        hunt = context.hunt
        hunt.moves.remove(find_move(hunt, self.id))
        key, name, notes, description = choose_move(hunt, self.move)
        unused = sorted(set().union(*_OPTIONS.values()) - _OPTIONS.get(key, set()))
        refuse_unused("That does not go with this move.", **{each: getattr(self, each) for each in unused})
        describe(context, description)
        context.narrate(self.say)
        if context.public:
            context.lead_with(MoveMade())
        set_up = {
            "minions": self._minions,
            "ambush": self._ambush,
            "afflict": self._afflict,
            "clock": self._clock,
            "domain": self._domain,
        }
        if key in set_up:
            set_up[key](context)
        context.confirm(MoveSpent(name=name, notes=notes, left=len(hunt.moves), unseen=not context.public))
        if self.id:  # the answer to a menu takes the place of its card, which asked these too
            context.receipts += targets_due(hunt)

    def _minions(self, context: Context) -> None:
        """Bring in the named opponent, or else the anomaly's usual minions."""
        preset = find_preset(context.hunt, self.name) if self.name else usual_minions(context.hunt)
        bring_in(context, preset_tag(context, preset, self.size, None))

    def _ambush(self, context: Context) -> None:
        """Turn the current scene into a fight with the anomaly, which may strike first."""
        hunt = context.hunt
        scene = hunt.scene
        if scene.fight:
            raise Refusal("This scene is a fight already. `/reaction new:True` strikes unprovoked.")
        if not self.strike:
            refuse_unused("Nobody is struck without `strike`.", who=self.who)
        scene.kind, scene.untouched, scene.id = "conflict", False, context.new_id()
        context.lead_with(SceneBegan(number=scene.number, kind="conflict", name=scene.name, changed=True))
        begin_fight(context, hunt.anomalies)
        context.reach("scene", same_scene=True)
        if self.strike:
            context.then(lambda: announce_open(context, draw_reaction(context, self.who)))

    def _afflict(self, context: Context) -> None:
        """Give an executioner a named or random affliction, or a hook."""
        if self.who is None:
            raise Refusal("Say who is afflicted with `who`. Leave out `name` to roll for the affliction.")
        if self.name and self.listed:
            raise Refusal("Pick an affliction from the list, or name one of your own, but not both.")
        sheet, hunt = context.ally(self.who), context.hunt
        name = self.name and tidy_name(self.name)
        if self.listed:
            known = {each: each for profile in hunt.plan.anomalies for each in afflictions_of(profile)}
            name = pick(self.listed, known.items(), "affliction")
        if self.hook or self.consequence:
            if not name:
                raise Refusal("Give the hook a `name`.")
            gain_hook(context, sheet, name, tidy_text(self.consequence))
            return
        if self.name:
            name = affliction_meant(context, self.name)
        elif not name:
            unbeaten = [anomaly for anomaly in hunt.anomalies if not anomaly.ending]
            name = random_affliction(context, (hunt.fighting() or unbeaten or hunt.anomalies)[0])
            if has_affliction(sheet, name):
                template = "The die gave {affliction}, which {name} has already. Roll again, or pick one."
                raise Refusal(template, affliction=name, name=sheet.name)
        afflict(context, sheet, name)

    def _domain(self, context: Context) -> None:
        """Use the anomaly's named domain as this tension move."""
        if not self.name:
            refuse_unused("With no domain in `name`, this move is only your words.", who=self.who)
            return
        move = find_move_of_foe(context.game, self.name, "move")
        if not move.falls_on_someone("move"):
            refuse_unused("That domain falls on no one executioner.", who=self.who)
        settled = move.ticks("move", self.tick if self.tick or self.asked else None)
        play_move(context, move.key, "move", [] if self.who is None else [context.ally(self.who)], settled)

    def _clock(self, context: Context) -> None:
        """Slash the named clock if it is ticking, and otherwise set it out."""
        if not self.name:
            raise Refusal("Give the clock a `name`: a new one, or one that is ticking already.")
        for tag in context.hunt.tags:
            if tag.ticks and not tag.done and fold(tag.name) == fold(self.name):
                ticking = "That clock is ticking already, so this move only slashes it."
                refuse_unused(ticking, length=self.length, ticks=self.ticks, hidden=self.hidden)
                slash_tag(context, tag, 1)
                return
        if self.length is None and (clock := self._prepared_clock(context.hunt)):
            tag = tag_from(context, clock)
            tag.ticks, tag.hidden = self.ticks or tag.ticks, self.hidden or tag.hidden
            set_out(context, tag, clock)
            return
        length = check_range(
            "length", CLOCK_LENGTH if self.length is None else self.length, 1, limits.TAG_LENGTH
        )
        name, ticks = tidy_name(self.name), self.ticks or "scene"
        add_tag(context, Tag(id=context.new_id(), name=name, length=length, hidden=self.hidden, ticks=ticks))

    def _prepared_clock(self, hunt: Hunt) -> PreparedClock | None:
        """Return the hunt's prepared clock that this move names, or None."""
        named = [(clock.name, clock) for clock in hunt.plan.clocks]
        if is_name_hash(self.name):
            return pick(self.name, named, "prepared clock")
        return next((clock for name, clock in named if fold(name) == fold(self.name)), None)
