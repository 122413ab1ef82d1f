"""Tension moves. Five of them set something up in the hunt; the rest are the Admin's to narrate."""

from typing import NamedTuple

from rules import limits
from rules.actions.base import AdminAction, check_range, refuse_unused
from rules.data import MOVES
from rules.documents.plan import PreparedClock, Ticks
from rules.effects.hooks import afflict, gain_hook, has_affliction
from rules.effects.offered_traits import afflictions_of
from rules.effects.opponents import Size, bring_in, find_preset, preset_tag, usual_minions
from rules.effects.parts import describe, tag_from
from rules.effects.reactions import announce_open, draw_reaction
from rules.effects.scenes import begin_fight
from rules.effects.tags import add_tag, set_out, slash_tag
from rules.events.hunt import SceneBegan
from rules.events.tension import MoveSpent
from rules.names import fold, is_handle, pick, tidy_name, tidy_text
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt, Tag
from rules.triggers.foe_moves import find_move_of_foe, play_move
from rules.triggers.instant_changes import random_affliction
from rules.turn import Turn

CLOCK_LENGTH = 4
# Beside `say`, which goes with any move.
_OPTIONS = {
    "minions": {"name", "size"},
    "ambush": {"strike", "who"},
    "afflict": {"who", "name", "hook", "listed", "consequence"},
    "domain": {"who", "name", "tick"},
    "clock": {"name", "length", "ticks", "hidden"},
}


class ChosenMove(NamedTuple):
    key: str  # of a standard move, or "" for one of the Admin's own
    name: str
    notes: str
    description: str = ""  # for the players


def choose_move(hunt: Hunt, typed: str) -> ChosenMove:
    """A key always means the standard move. Of two with one name, the name means the Admin's own."""
    standard = {key: ChosenMove(key, move.name, move.hint) for key, move in MOVES.items()}
    if typed in standard:
        return standard[typed]
    known = {move.name: move for move in standard.values()}
    known |= {
        move.name: ChosenMove("", move.name, move.notes, move.description) for move in hunt.plan.moves()
    }
    return pick(MOVES[fold(typed)].name if fold(typed) in MOVES else typed, known.items(), "tension move")


def find_move(hunt: Hunt, key: str | None) -> str:
    """The unspent tension move that a control was made for, or else the oldest."""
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

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        hunt.moves.remove(find_move(hunt, self.id))
        key, name, notes, description = choose_move(hunt, self.move)
        unused = sorted(set().union(*_OPTIONS.values()) - _OPTIONS.get(key, set()))
        refuse_unused("That does not go with this move.", **{each: getattr(self, each) for each in unused})
        describe(turn, description)
        turn.narrate(self.say)
        set_up = {
            "minions": self._minions,
            "ambush": self._ambush,
            "afflict": self._afflict,
            "clock": self._clock,
            "domain": self._domain,
        }
        if key in set_up:
            set_up[key](turn)
        turn.confirm(MoveSpent(name=name, notes=notes, left=len(hunt.moves), unseen=not turn.public))

    def _minions(self, turn: Turn) -> None:
        preset = find_preset(turn.hunt, self.name) if self.name else usual_minions(turn.hunt)
        bring_in(turn, preset_tag(turn, preset, self.size, None))

    def _ambush(self, turn: Turn) -> None:
        hunt = turn.hunt
        scene = hunt.scene
        if scene.fight:
            raise Refusal("This scene is a fight already. `/reaction new:True` strikes unprovoked.")
        if not self.strike:
            refuse_unused("Nobody is struck without `strike`.", who=self.who)
        scene.kind, scene.untouched, scene.id = "conflict", False, turn.new_id()
        turn.lead_with(SceneBegan(number=scene.number, kind="conflict", name=scene.name, changed=True))
        begin_fight(turn, hunt.anomalies)
        turn.reach("scene", same_scene=True)
        if self.strike:
            turn.then(lambda: announce_open(turn, draw_reaction(turn, self.who)))

    def _afflict(self, turn: Turn) -> None:
        if self.who is None:
            raise Refusal("Say who is afflicted with `who`. Leave out `name` to roll for the affliction.")
        if self.name and self.listed:
            raise Refusal("Pick an affliction from the list, or name one of your own, but not both.")
        sheet, hunt = turn.ally(self.who), turn.hunt
        name = self.name and tidy_name(self.name)
        if self.listed:
            known = {each: each for profile in hunt.plan.anomalies for each in afflictions_of(profile)}
            name = pick(self.listed, known.items(), "affliction")
        if self.hook or self.consequence:
            if not name:
                raise Refusal("Give the hook a `name`.")
            gain_hook(turn, sheet, name, tidy_text(self.consequence))
            return
        if not name:
            unbeaten = [anomaly for anomaly in hunt.anomalies if not anomaly.ending]
            name = random_affliction(turn, (hunt.fighting() or unbeaten or hunt.anomalies)[0])
            if has_affliction(sheet, name):
                template = "The die gave {affliction}, which {name} has already. Roll again, or pick one."
                raise Refusal(template, affliction=name, name=sheet.name)
        afflict(turn, sheet, name)

    def _domain(self, turn: Turn) -> None:
        if not self.name:
            refuse_unused("With no domain in `name`, this move is only your words.", who=self.who)
            return
        move = find_move_of_foe(turn.game, self.name, "move")
        if not move.falls_on_someone("move"):
            refuse_unused("That domain falls on no one executioner.", who=self.who)
        settled = move.ticks("move", self.tick if self.tick or self.asked else None)
        play_move(turn, move.key, "move", [] if self.who is None else [turn.ally(self.who)], settled)

    def _clock(self, turn: Turn) -> None:
        if not self.name:
            raise Refusal("Give the clock a `name`: a new one, or one that is ticking already.")
        for tag in turn.hunt.tags:
            if tag.ticks and not tag.done and fold(tag.name) == fold(self.name):
                ticking = "That clock is ticking already, so this move only slashes it."
                refuse_unused(ticking, length=self.length, ticks=self.ticks, hidden=self.hidden)
                slash_tag(turn, tag, 1)
                return
        if self.length is None and (clock := self._prepared_clock(turn.hunt)):
            tag = tag_from(turn, clock)
            tag.ticks, tag.hidden = self.ticks or tag.ticks, self.hidden or tag.hidden
            set_out(turn, tag, clock)
            return
        length = check_range(
            "length", CLOCK_LENGTH if self.length is None else self.length, 1, limits.TAG_LENGTH
        )
        name, ticks = tidy_name(self.name), self.ticks or "scene"
        add_tag(turn, Tag(id=turn.new_id(), name=name, length=length, hidden=self.hidden, ticks=ticks))

    def _prepared_clock(self, hunt: Hunt) -> PreparedClock | None:
        named = [(clock.name, clock) for clock in hunt.plan.clocks]
        if is_handle(self.name):
            return pick(self.name, named, "prepared clock")
        return next((clock for name, clock in named if fold(name) == fold(self.name)), None)
