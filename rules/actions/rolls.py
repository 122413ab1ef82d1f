"""The action roll, and dice that are only dice."""

from typing import ClassVar, Literal

from rules import limits
from rules.actions.base import Action, check_range
from rules.actions.calls import find_call
from rules.dice import EMPTY_POOL_DICE, MAX_ADVANTAGE, MAX_RATING, Dice, count_successes, halve, read_faces
from rules.effects.pool import Pool
from rules.effects.reactions import foes_facing
from rules.effects.rolls import (
    console,
    default_target,
    find_target,
    follow_risk,
    slash_target,
    slashes_earned,
    successes,
    targets,
)
from rules.effects.roster import named_sheets
from rules.effects.rounds import offer_round_end, spend_action
from rules.effects.strain import Payment
from rules.effects.threats import end_threat, pending_threat
from rules.events.base import Public
from rules.events.rolls import (
    ArmorHeld,
    BargainGain,
    DiceThrown,
    Edge,
    HardReason,
    JoinOffered,
    RiskRolled,
    Rolled,
    SetupChanged,
    Source,
)
from rules.events.sheets import Seated
from rules.names import tidy_line
from rules.refusal import NotJoined, Refusal
from rules.state.base import Who
from rules.state.hunt import Setup
from rules.state.scene import Call, RollRecord
from rules.state.sheet import Rollable, Sheet
from rules.state.table import Table
from rules.turn import Actor, Turn, check_alive

MOST_DICE_THROWN = 20


def check_can_roll(sheet: Sheet) -> Sheet:
    if check_alive(sheet).now.dying:
        raise Refusal("{name} is dying. Settle that first, with `/defy`.", name=sheet.name)
    return sheet


class Roll(Action):
    negates: ClassVar[bool] = False

    skill: Rollable | None = None
    dice: int | None = None
    bonus: int = 0
    hard: bool | None = None
    risky: bool | None = None
    target: str | None = None
    note: str = ""
    who: int | None = None
    pay: Payment | None = None
    agony: bool = False
    teamwork: str = ""
    setup: bool = False
    edge: Edge | None = None  # what to take from an ally's setup
    bargain: BargainGain | None = None
    hook: str = ""  # the price of the bargain
    weapon: bool | None = None
    rolled: str = ""
    risk: int | None = None
    call: str | None = None

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public] | None:
        """Outside a hunt, or by someone who has not joined it, a roll is only dice."""
        hunting = table.game.running is not None
        sheet = table.game.sheets.get(actor.id)
        if sheet and not sheet.in_hunt:
            sheet = None
        if (hunting and sheet) or self.negates or self._needs_hunt() or self.who not in (None, actor.id):
            return None
        if sheet is None and self.skill and self.dice is None and not self.rolled:
            unread = "You have no sheet here to read that skill from. Add `dice`"
            if actor.id == table.desk.admin:
                raise Refusal(f"{unread}, or roll for a player with `who`.")
            raise NotJoined(f"{unread}, or use `/hunt join`.") if table.guild else Refusal(f"{unread}.")
        sources = self._base([sheet] if sheet else [])
        if self.bonus:
            sources.append(Source("bonus", check_range("bonus", self.bonus, 0, MAX_ADVANTAGE)))
        who = sheet.who if sheet else Who(actor.id, actor.name)
        events: list[Public] = [self._throw(dice, who, sources, bool(self.hard))]
        if self.risky or self.risk:
            events.append(self._risk_die(dice))
        if hunting and actor.id != table.desk.admin:
            events.append(JoinOffered())
        return events

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        team = self._team(turn)
        sheet = team[0]
        in_fight = hunt.in_fight(sheet.owner)
        call = self._answered_call(turn, sheet)
        target = self._target(turn, call, in_fight)
        pool = Pool(turn, sheet, self._base(team))
        pool.gather(self.skill, self.bonus, self.edge, self.bargain, self.hook, self.pay, self.agony)
        hard, reason = self._hardness(turn, team, call, target)
        hard = hard and "not_hard" not in (self.edge, self.bargain)
        risky = next(
            term for term in (call.risky, self.risky, in_fight or bool(self.risk)) if term is not None
        )
        risky = risky and "not_risky" not in (self.edge, self.bargain)
        if self.risk and not risky:
            raise Refusal("This roll is not risky, so it has no risk die. Leave out `risk`.")

        rolled = self._throw(turn, sheet.who, pool.sources, hard)
        rolled.id, rolled.capped, rolled.hard_reason = turn.new_id(), pool.capped, reason if hard else ""
        rolled.purpose = "negate" if self.negates else "setup" if self.setup else "action"
        rolled.team = [mate.who for mate in team[1:]]
        rolled.note = rolled.note or call.note
        rolled.elsewhere = hunt.scene.fight is not None and not in_fight
        turn.lead_with(rolled)
        risk = self._risk_die(turn) if risky else None

        record = RollRecord(rolled.id, [mate.who for mate in team], rolled.faces, rolled.pool, rolled.purpose)
        record.in_fight, record.hard, record.target = in_fight, hard, target
        record.bargained, record.price = self.bargain == "slash", pool.hooks_slashed
        if in_fight:  # noted first: the roll that ends a foe still draws its reaction
            record.foes, record.opposed = foes_facing(hunt), hunt.opposed()
        hunt.scene.rolls = [*hunt.scene.rolls[1 - limits.AMENDABLE_ROLLS :], record]
        if not rolled.successes:
            console(turn, record)
        self._resolve(turn, record)
        if risk:
            turn.emit(risk)
            follow_risk(turn, record, risk.die)
        if self.negates:
            offer_round_end(turn)
        else:
            spend_action(turn, team)

    def _needs_hunt(self) -> bool:
        return bool(
            self.pay or self.agony or self.teamwork or self.setup or self.edge or self.bargain or self.call
        )

    def _team(self, turn: Turn) -> list[Sheet]:
        sheet = turn.executioner(self.who)
        mates = named_sheets(turn, self.teamwork) if self.teamwork else []
        team = [sheet, *(mate for mate in mates if mate is not sheet)]
        for member in team:
            check_can_roll(member)
            if turn.hunt.in_fight(member.owner) != turn.hunt.in_fight(sheet.owner):
                raise Refusal(
                    "{name} is with the other half of the party, and cannot help.", name=member.name
                )
        if sheet.presence == "away" and sheet.owner == turn.actor.id:
            sheet.presence = "present"
            turn.emit(Seated(sheet.who, "back"))
        return team

    def _answered_call(self, turn: Turn, sheet: Sheet) -> Call:
        """The Admin's call that this roll answers, or else one with no terms."""
        calls = turn.hunt.scene.calls
        on_own_terms = (self.hard, self.risky, self.target) != (None, None, None)
        if self.call is not None:
            call = find_call(turn.hunt, self.call, sheet.owner)
            calls.remove(call)
            return call
        for call in () if self.negates else calls:
            if call.who == sheet.owner or (call.who is None and not on_own_terms):
                calls.remove(call)
                return call
        return _NO_CALL

    def _target(self, turn: Turn, call: Call, in_fight: bool) -> str:
        hunt = turn.hunt
        if self.negates or self.setup:
            if self.target is not None and find_target(hunt, self.target, in_fight):
                raise Refusal("That kind of roll slashes nothing. Leave out `target`.")
            return ""
        if call.target is not None:
            return call.target if call.target in targets(hunt, in_fight).values() else ""
        return (
            default_target(hunt, in_fight)
            if self.target is None
            else find_target(hunt, self.target, in_fight)
        )

    def _base(self, team: list[Sheet]) -> list[Source]:
        if self.dice is not None:
            return [Source("dice", check_range("dice", self.dice, 0, MAX_RATING))]
        if (skill := self.skill) and team:
            best = max(team, key=lambda sheet: sheet.rating(skill))
            return [Source("skill", best.rating(skill), best.name if len(team) > 1 else "")]
        if self.rolled and not (self.bonus or self._needs_hunt() or (team and team[0].now.assists)):
            return [Source("dice", check_range("rolled", len(read_faces(self.rolled)), 1, MOST_DICE_THROWN))]
        raise Refusal("Say what to roll: a `skill`, or a number of `dice`.")

    def _hardness(self, turn: Turn, team: list[Sheet], call: Call, target: str) -> tuple[bool, HardReason]:
        hunt, owner = turn.hunt, team[0].owner
        for said in (call.hard, self.hard):
            if said is not None:
                return said, ""
        complication = hunt.complication("hard", owner) if hunt.in_fight(owner) else None
        if complication and complication.id != target:
            return True, "complication"
        armed = any(sheet.weapon for sheet in team) if self.weapon is None else self.weapon
        return self.skill not in (None, "mental") and not armed and hunt.anomaly(
            target
        ) is not None, "mundane"

    def _throw(self, dice: Dice, who: Who, sources: list[Source], hard: bool) -> Rolled:
        pool = sum([source.dice for source in sources])
        count = pool or EMPTY_POOL_DICE
        note = tidy_line(self.note) if self.note else ""
        faces = read_faces(self.rolled) if self.rolled else [dice.d6() for _ in range(count)]
        if len(faces) != count:
            raise Refusal(
                "This roll takes {count} dice, and `rolled` has {given}. The risk die goes in `risk`.",
                count=count,
                given=len(faces),
            )
        hits = count_successes(faces, pool, hard)
        return Rolled(who, faces, pool, hits, sources, self.skill, hard, "", note, bool(self.rolled))

    def _risk_die(self, dice: Dice) -> RiskRolled:
        if self.risk is None:
            return RiskRolled(dice.d6())
        return RiskRolled(check_range("risk", self.risk, 1, 6), by_hand=True)

    def _resolve(self, turn: Turn, record: RollRecord) -> None:
        hunt, roller = turn.hunt, record.rollers[0]
        if self.setup and successes(record):
            hunt.setups = [*hunt.setups[1 - limits.SETUPS :], Setup(record.id, roller)]
            turn.emit(SetupChanged(roller, "ready"))
        armor = hunt.complication("armor", roller.id)
        record.armored = armor is not None
        if record.target:
            if armor and successes(record) and hunt.anomaly(record.target):
                turn.emit(ArmorHeld(armor.name))
            record.slashes = slashes_earned(hunt, record)
            record.landed = slash_target(turn, record.target, record.slashes)


_NO_CALL = Call("0")


class Negate(Roll):
    """A roll to stop a threat. It costs no action and slashes nothing."""

    negates = True

    reaction: str | None = None

    def apply(self, turn: Turn) -> None:
        pending_threat(turn.fight, self.reaction)
        turn.fighter(turn.executioner(self.who).owner)
        super().apply(turn)

    def _resolve(self, turn: Turn, record: RollRecord) -> None:
        reaction, threat = pending_threat(turn.fight, self.reaction)
        end_threat(turn, reaction, threat, lands=not successes(record))


class ThrowDice(Action):
    die: Literal["d6", "d3", "fate"] = "d6"
    count: int = 1

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public]:
        faces = [dice.d6() for _ in range(check_range("count", self.count, 1, MOST_DICE_THROWN))]
        shown = list(map(halve, faces)) if self.die == "d3" else faces
        return [DiceThrown(Who(actor.id, actor.name), self.die, shown)]
