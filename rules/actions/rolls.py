"""The action roll."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rules import limits
from rules.actions.base import Action, check_range
from rules.dice import (
    EMPTY_POOL_DICE,
    MAX_RATING,
    MOST_DICE_THROWN,
    Dice,
    count_sixes,
    count_successes,
    read_own_dice,
)
from rules.effects.calls import called_target, close_call, find_call, fitting_call, remind_of_call
from rules.effects.harm import check_not_dying
from rules.effects.roll_costs import pay_for
from rules.effects.roll_record import record_roll
from rules.effects.roll_stamp import terms_changed, terms_stamp
from rules.effects.roll_terms import (
    Attempt,
    Terms,
    roll_terms,
    weapon_matters,
)
from rules.effects.rolls import earn_slashes, follow_risk, give_pathos_for_failure, slashes_for
from rules.effects.roster import named_sheets
from rules.effects.rounds import offer_round_end, spend_action
from rules.effects.strain import Payment
from rules.effects.targets import NO_TARGET, find_target, implied_target, slash_target, targets
from rules.events.base import Public
from rules.events.rolls import (
    BargainGain,
    Edge,
    JoinOffered,
    NothingSlashed,
    RiskRolled,
    Rolled,
    RolledInSecret,
    SetupChanged,
)
from rules.events.sheets import Seated
from rules.events.traits import TraitUsed
from rules.names import fold, tidy_line
from rules.refusal import NotJoined, Refusal
from rules.state.base import Who
from rules.state.hunt import Hunt, Setup
from rules.state.modifier import limit, total
from rules.state.scene import Call, RollRecord
from rules.state.sheet import Rollable, Sheet
from rules.state.table import Game, Table
from rules.state.traits import TraitUse
from rules.traits.boxes import TraitBox, read_ticks, roll_boxes
from rules.traits.clauses import HeldTrait
from rules.triggers.costs import costs_bursts
from rules.triggers.rolled import (
    check_worth_using,
    follow_dice,
    spend_on_roll,
    still_to_offer,
    throw_for_traits,
)
from rules.triggers.using import begin_use
from rules.turn import Actor, Turn, check_alive

# The options that spend or leave something on the table.
TABLE_OPTIONS = ("pay", "agony", "teamwork", "setup", "edge", "bargain", "hook", "call")


def check_can_roll(sheet: Sheet) -> Sheet:
    return check_not_dying(check_alive(sheet))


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
    in_secret: bool = False
    tick: str = ""  # traits' boxes
    shown: str | None = None  # the stamp of the terms that its form showed

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public] | None:
        if self.in_secret or self.shown or not self._is_only_dice(table.game, actor):
            return None
        rolled, risk = self._throw_only_dice(table, actor, dice)
        events: list[Public] = [rolled, risk] if risk else [rolled]
        if table.game.running and actor.id not in table.desk.admins:
            events.append(JoinOffered())
        return events

    def apply(self, turn: Turn) -> None:
        if self.shown:
            self._check_as_shown(turn)
        if self.in_secret:
            self._roll_in_secret(turn)
            return
        hunt, team = turn.hunt, self._team(turn)
        sheet = team[0]
        if sheet.presence == "away" and sheet.owner == turn.actor.id:
            sheet.presence = "present"
            turn.emit(Seated(who=sheet.who, how="back"))
        terms = self.terms(turn.game, team)
        price = pay_for(turn, terms, self.hook)
        uses = self._use_traits(turn, terms)
        throw_for_traits(turn, terms)
        rolled, risk = self._throw(turn, turn.game, sheet.who, terms)
        rolled.id = turn.new_id()
        rolled.elsewhere = hunt.scene.fight is not None and not hunt.in_fight(sheet.owner)
        turn.public[:0] = [*(used for _, used in uses), rolled]

        record = record_roll(turn, rolled, terms, price)
        record.uses, record.declined = (
            [use for use, _ in uses],
            self._declined(turn.game, sheet, terms.attempt.ticked),
        )
        spend_on_roll(turn, terms)
        if not rolled.successes:
            give_pathos_for_failure(turn, record)
        self._resolve(turn, record, terms.attempt)
        if terms.attempt.call:
            close_call(hunt, terms.attempt.call, team)
        elif not self.negates:
            remind_of_call(turn, team)
        offered = still_to_offer(terms, record)
        turn.reach("roll", *team, roll=record.id, ticked=record.ticked, offered=offered)
        turn.then(
            partial(self._follow, turn, terms, record, risk)
        )  # a trait may change the reaction's numbers

    def _follow(self, turn: Turn, terms: Terms, record: RollRecord, risk: RiskRolled | None) -> None:
        team = terms.attempt.team
        if risk:
            turn.emit(risk)
            follow_risk(turn, record, risk.die)
        follow_dice(turn, terms, record)
        if self.negates:
            offer_round_end(turn)
        else:
            spend_action(turn, team)

    def terms(self, game: Game, team: list[Sheet]) -> Terms:
        """What this roll would be if `team` made it now. Asking changes nothing."""
        if bool(self.bargain) != bool(self.hook):
            raise Refusal("A bargain needs both `bargain`, for what you gain, and `hook`, for what it costs.")
        risky = True if self.risky is None and self._own_dice()[1] is not None else self.risky
        call, target = self._aim(game.running, team, risky) if game.running and team else (None, "")
        boxes = self._ticked(game, team[0]) if team and game.running else []
        if self.tick and not boxes:
            raise Refusal("Traits work during a hunt, for those who have joined it. Leave out `tick`.")
        using = list(dict.fromkeys(box.held for box in boxes if box.uses))
        if using and self.in_secret:
            raise Refusal("A use shows on the sheet, so it cannot be secret. Roll in the open.")
        # On a Mental roll `pay` powers it, and so it does wherever strain stands in for a trait's burst.
        pays_for_use = any(map(costs_bursts, using)) and (self.pay == "strain" or self.skill == "mental")
        skill = self.skill
        attempt = Attempt(
            team=team,
            skill=self.skill,
            target=target,
            call=call,
            bonus=self.bonus,
            hard=self.hard,
            risky=risky,
            weapon=self.weapon,
            edge=self.edge,
            bargain=self.bargain,
            pay=None if pays_for_use else self.pay,
            agony=self.agony,
            in_secret=self.in_secret,
            rating=max(each.rating(skill) for each in team)
            if self.dice is None and skill and team
            else self.dice,
            setup=self.setup,
            ticked=[box.key for box in boxes],
            using=using,
        )
        return roll_terms(game, attempt)

    def stamp_for(self, game: Game, sheet: Sheet) -> str | None:
        return terms_stamp(game, sheet, meets_calls=not (self.call or self.negates))

    def _check_as_shown(self, turn: Turn) -> None:
        team = self._team(turn)
        before = turn.table.game  # as the form saw it: rolling may have joined the hunt
        if self.shown != self.stamp_for(before, before.sheets[team[0].owner]):
            raise terms_changed(turn.hunt, self.terms(turn.game, team))

    def _ticked(self, game: Game, sheet: Sheet, extra: tuple[TraitBox, ...] = ()) -> list[TraitBox]:
        return read_ticks(self.tick, [*extra, *roll_boxes(game, sheet)]) if self.tick else []

    def _use_of(self, game: Game, held: HeldTrait) -> TraitUse:
        return TraitUse(trait=held.ref, payment=self.pay or "burst")

    def _declined(self, game: Game, sheet: Sheet, ticked: Sequence[str]) -> list[str]:
        """Return the boxes that a form has shown and that were left empty, which the card does not ask again."""
        return []

    def _use_traits(self, turn: Turn, terms: Terms) -> list[tuple[TraitUse, TraitUsed]]:
        attempt, uses = terms.attempt, []
        bargained = attempt.bargain == "burst" and attempt.skill == "mental"
        for held in attempt.using:
            use = self._use_of(turn.game, held)
            if bargained and costs_bursts(held):
                use.bargained, bargained = True, False
            use.defiance, use.cat = attempt.defiance, total(terms.taken, "cat") * (held.trait.kind == "power")
            if not use.allowed:
                check_worth_using(terms, held)
            uses.append((use, begin_use(turn, attempt.team[0], held, use, rolls=True)))
        return uses

    def _is_only_dice(self, game: Game, actor: Actor) -> bool:
        """Outside a hunt, or by someone who has not joined it, unless it asks for what only a hunt has."""
        sheet = game.sheets.get(actor.id)
        if self.negates or (game.running and sheet and sheet.may_act) or self.who not in (None, actor.id):
            return False
        return not self._table_options() and (self.target is None or fold(self.target) == NO_TARGET)

    def _table_options(self) -> list[str]:
        return [option for option in TABLE_OPTIONS if getattr(self, option)]

    def _throw_only_dice(self, table: Table, actor: Actor, dice: Dice) -> tuple[Rolled, RiskRolled | None]:
        sheet = table.game.sheets.get(actor.id)
        team = [sheet] if sheet and sheet.may_act else []
        if not team and self.skill and self.dice is None and not self.rolled:
            unread = "You have no sheet here to read that skill from. Add `dice`"
            if actor.id in table.desk.admins:
                raise Refusal(f"{unread}, or roll for a player with `who`.")
            raise NotJoined(f"{unread}, or use `/hunt join`.") if table.guild else Refusal(f"{unread}.")
        who = team[0].who if team else Who(id=actor.id, name=actor.name)
        return self._throw(dice, table.game, who, self.terms(table.game, team))

    def _roll_in_secret(self, turn: Turn) -> None:
        turn.unseen = True
        if turn.desk.admin is None:
            raise Refusal("This table has no Admin to share a secret with. Use `/dice secret:True`.")
        if options := self._table_options():
            raise Refusal(
                f"A secret roll changes nothing that the table could see, so it cannot use `{options[0]}`. "
                "Leave that out, or roll in the open."
            )
        if self._is_only_dice(turn.game, turn.actor):
            rolled, risk = self._throw_only_dice(turn.table, turn.actor, turn)
            event = RolledInSecret(roll=rolled, risk=risk)
        else:
            team = self._team(turn)
            terms = self.terms(turn.game, team)
            rolled, risk = self._throw(turn, turn.game, team[0].who, terms)
            target = turn.hunt.tag_name(terms.attempt.target)
            sixes = count_sixes(rolled.faces, rolled.pool)
            slashes = slashes_for(rolled.successes, sixes, rolled.changes)[0] if target else 0
            event = RolledInSecret(roll=rolled, risk=risk, target=target, slashes=slashes)
        turn.confirm(event)
        if not turn.by_admin:
            turn.prompt(event)

    def _team(self, turn: Turn) -> list[Sheet]:
        sheet = turn.executioner(self.who)
        mates = named_sheets(turn, self.teamwork) if self.teamwork else []
        team = [sheet, *(mate for mate in mates if mate is not sheet)]
        if mates and len(team) == 1:
            raise Refusal("`teamwork` names only {name}. Name those who roll with them.", name=sheet.name)
        for member in team:
            check_can_roll(member)
            if turn.hunt.in_fight(member.owner) != turn.hunt.in_fight(sheet.owner):
                raise Refusal(
                    "{name} is with the other half of the party, and cannot help.", name=member.name
                )
        return team

    def _aim(self, hunt: Hunt, team: list[Sheet], risky: bool | None) -> tuple[Call | None, str]:
        """The call that this roll answers, and its target's key."""
        roller = team[0].owner
        stated = None if self.target is None else find_target(hunt, self.target, hunt.in_fight(roller))
        if self.negates or self.setup:
            if stated:
                raise Refusal("That kind of roll slashes nothing. Leave out `target`.")
            stated = ""
        if self.call is not None:
            call: Call | None = find_call(hunt, self.call, roller)
        elif hunt.scene.calls and not (self.negates or self.in_secret):
            call = fitting_call(hunt, team, stated, self.hard, risky)
        else:
            call = None
        called = called_target(hunt, call, roller) if call else None
        if called is None:
            return call, implied_target(hunt, hunt.in_fight(roller)) if stated is None else stated
        if stated not in (None, called):
            raise Refusal("That call is for a roll against another target. Use `/roll` to make this one.")
        return call, called

    def _own_dice(self) -> tuple[list[int], int | None]:
        faces, risk = read_own_dice(self.rolled) if self.rolled else ([], None)
        if self.risk is None:
            return faces, risk
        if risk is not None:
            raise Refusal("The risk die is in both `rolled` and `risk`. Give it once.")
        return faces, check_range("risk", self.risk, 1, 6)

    def _rating(self, terms: Terms, faces: list[int]) -> tuple[int, Who | None]:
        """The pool before its changes, and in a team whose skill that is."""
        team = terms.attempt.team
        if self.dice is not None:
            return check_range("dice", self.dice, 0, MAX_RATING), None
        if (skill := self.skill) and team:
            best = max(team, key=lambda sheet: sheet.rating(skill))
            return best.rating(skill), best.who if len(team) > 1 else None
        if faces and terms.pool(len(faces)) == min(len(faces), MOST_DICE_THROWN):
            return check_range("rolled", len(faces), 1, MOST_DICE_THROWN), None
        raise Refusal("Say what to roll: a `skill`, or a number of `dice`.")

    def _throw(self, dice: Dice, game: Game, who: Who, terms: Terms) -> tuple[Rolled, RiskRolled | None]:
        attempt = terms.attempt
        own, own_risk = self._own_dice()
        if own_risk and not terms.risky:
            raise Refusal("This roll is not risky, so it has no risk die. Leave out `risk`.")
        rating, rating_of = self._rating(terms, own)
        pool = terms.pool(rating)
        count = pool or EMPTY_POOL_DICE
        if own and len(own) != count:
            raise Refusal(
                f"This roll takes {{count}} {'die' if count == 1 else 'dice'}, and you gave {{given}}. "
                "A risk die goes last: `6 4 risk 2`.",
                count=count,
                given=len(own),
            )
        note = tidy_line(self.note) if self.note else ""
        faces, hard = own or [dice.d6() for _ in range(count)], terms.hard
        rolled = Rolled(
            roller=who,
            team=[mate.who for mate in attempt.team[1:]],
            purpose="negate" if self.negates else "setup" if self.setup else "action",
            note=note or (attempt.call.note if attempt.call else ""),
            called=attempt.call is not None,
            skill=self.skill,
            rating=rating,
            rating_of=rating_of,
            changes=terms.changes,
            unused=terms.unused,
            idle_weapon=self.weapon is not None and not weapon_matters(game, attempt),
            idle_traits=terms.idle_traits,
            pool=pool,
            hard=hard,
            faces=faces,
            by_hand=bool(own),
            successes=count_successes(faces, pool, hard),
        )
        return rolled, _throw_risk(dice, terms, own_risk) if terms.risky else None

    def _resolve(self, turn: Turn, record: RollRecord, attempt: Attempt) -> None:
        hunt, roller = turn.hunt, record.rollers[0]
        if record.target:
            record.slashes = earn_slashes(turn, record)
            record.landed = slash_target(turn, record.target, record.slashes)
        elif not record.successes:
            return
        elif self.setup:
            hunt.setups = [*hunt.setups[1 - limits.SETUPS :], Setup(record.id, roller, record.keeps_risk)]
            turn.emit(SetupChanged(by=roller, how="ready"))
        elif attempt.call and attempt.call.target:
            turn.emit(NothingSlashed(why="target_gone"))
        elif open_tags := targets(hunt, record.in_fight):
            turn.emit(NothingSlashed(why="no_target", open_tags=list(open_tags)))


def _throw_risk(dice: Dice, terms: Terms, own: int | None) -> RiskRolled:
    risk = RiskRolled(die=own or limit(terms.taken, "risk_die") or dice.d6(), by_hand=bool(own))
    if total(terms.taken, "worse_risk"):
        risk.die, risk.dropped = sorted((risk.die, dice.d6()))
    return risk
