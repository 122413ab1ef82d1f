"""The action roll, from paying its costs to recording its result, and plain dice that change nothing."""

from collections.abc import Sequence
from functools import partial
from operator import methodcaller
from typing import ClassVar, Literal

from rules import limits
from rules.context import Actor, Context, check_alive
from rules.dice import (
    EMPTY_POOL_DICE,
    MAX_RATING,
    MOST_DICE_THROWN,
    Dice,
    Rollable,
    count_sixes,
    count_successes,
    halve,
    read_own_dice,
)
from rules.events.base import Public
from rules.events.rolls import (
    BargainGain,
    BargainStruck,
    DiceThrown,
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
from rules.intents import Action, check_range
from rules.mechanics.calls import called_target, close_call, find_call, fitting_call, remind_of_call
from rules.mechanics.harm import check_not_dying
from rules.mechanics.hooks import gain_hook
from rules.mechanics.numbers import change_number
from rules.mechanics.reactions import foes_facing
from rules.mechanics.roll_results import earn_slashes, follow_risk, give_pathos_for_failure, slashes_for
from rules.mechanics.roll_terms import (
    Attempt,
    Terms,
    for_the_record,
    roll_terms,
    standing_by_target,
    terms_changed,
    terms_stamp,
    weapon_matters,
)
from rules.mechanics.roster import named_sheets
from rules.mechanics.scenes import offer_round_end, spend_action
from rules.mechanics.strain import Payment, pay
from rules.mechanics.targets import NO_TARGET, find_target, implied_target, slash_target, targets
from rules.names import fold, tidy_line, tidy_name
from rules.refusal import NotJoined, Refusal
from rules.state.base import Who
from rules.state.hunt import Hunt, Setup
from rules.state.modifier import limit, total
from rules.state.scene import Call, RollRecord
from rules.state.sheet import Sheet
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

# The options that spend or leave something on the table.
TABLE_OPTIONS = ("pay", "agony", "teamwork", "setup", "edge", "bargain", "hook", "call")


def check_can_roll(sheet: Sheet) -> Sheet:
    return check_not_dying(check_alive(sheet))


class Roll(Action):
    """Make an action roll: pay for it, throw the dice, and apply the result."""

    players_choice = True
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
        """Make the roll and return its events if it is only dice and cannot change the table, or else None."""
        if self.in_secret or self.shown or not self._is_only_dice(table.game, actor):
            return None
        rolled, risk = self._throw_only_dice(table, actor, dice)
        events: list[Public] = [rolled, risk] if risk else [rolled]
        if table.game.running and actor.id not in table.desk.admins:
            sheet = table.game.sheets.get(actor.id)
            events.append(JoinOffered(fallen=sheet.who if sheet and sheet.life != "alive" else None))
        return events

    def apply(self, context: Context) -> None:
        if self.shown:
            self._check_as_shown(context)
        if self.in_secret:
            self._roll_in_secret(context)
            return
        hunt, team = context.hunt, self._team(context)
        sheet = team[0]
        if sheet.presence == "away" and sheet.owner == context.actor.id:
            sheet.presence = "present"
            context.emit(Seated(who=sheet.who, how="back"))
        terms = self.terms(context.game, team)
        price = pay_for(context, terms, self.hook)
        uses = self._use_traits(context, terms)
        throw_for_traits(context, terms)
        rolled, risk = self._throw(context, context.game, sheet.who, terms)
        rolled.id = context.new_id()
        rolled.elsewhere = hunt.scene.fight is not None and not hunt.in_fight(sheet.owner)
        context.lead_with(rolled)

        record = record_roll(context, rolled, terms, price)
        if uses:
            context.public[:0] = [used for _, used in uses]
            record.uses = [use for use, _ in uses]
            record.declined = self._declined(context.game, sheet, terms.attempt.ticked)
        spend_on_roll(context, terms)
        if not rolled.successes:
            give_pathos_for_failure(context, record)
        self._resolve(context, record, terms.attempt)
        if terms.attempt.call:
            close_call(hunt, terms.attempt.call, team)
        elif not self.negates:
            remind_of_call(context, team)
        offered = still_to_offer(terms, record)
        context.reach("roll", *team, roll=record.id, ticked=record.ticked, offered=offered)
        # A trait may change the reaction's numbers.
        context.then(partial(self._follow, context, terms, record, risk))

    def _follow(self, context: Context, terms: Terms, record: RollRecord, risk: RiskRolled | None) -> None:
        """Finish a roll once traits have answered it: apply its risk die and late effects, and count the action."""
        team = terms.attempt.team
        if risk:
            context.emit(risk)
            follow_risk(context, record, risk.die)
        follow_dice(context, terms, record)
        if self.negates:
            offer_round_end(context)
        else:
            spend_action(context, team)

    def terms(self, game: Game, team: list[Sheet]) -> Terms:
        """Return the terms that this roll would have if `team` made it now, without changing anything."""
        if bool(self.bargain) != bool(self.hook):
            raise Refusal("A bargain needs both `bargain`, for what you gain, and `hook`, for what it costs.")
        risky = True if self.risky is None and self._own_dice()[1] is not None else self.risky
        attempt = Attempt(
            team=team,
            skill=self.skill,
            bonus=self.bonus,
            hard=self.hard,
            risky=risky,
            weapon=self.weapon,
            edge=self.edge,
            bargain=self.bargain,
            pay=self.pay,
            agony=self.agony,
            in_secret=self.in_secret,
            rating=self.dice,
            setup=self.setup,
        )
        if self.dice is None and self.skill and team:
            attempt.rating = _best_at(self.skill, team).rating(self.skill)
        if team and (hunt := game.running):
            attempt.call, attempt.target = self._aim(hunt, team, risky)
            if boxes := self._ticked(game, team[0]):
                self._bring(attempt, boxes)
        if self.tick and not attempt.ticked:
            raise Refusal("Traits work during a hunt, for those who have joined it. Leave out `tick`.")
        return roll_terms(game, attempt)

    def _bring(self, attempt: Attempt, boxes: list[TraitBox]) -> None:
        """Add the ticked boxes to an attempt, with the traits that they use."""
        attempt.ticked = [box.key for box in boxes]
        attempt.using = list({box.held: None for box in boxes if box.uses})
        if attempt.using and self.in_secret:
            raise Refusal("A use shows on the sheet, so it cannot be secret. Roll in the open.")
        # On a Mental roll `pay` powers it, and so it does wherever strain stands in for a trait's burst.
        if (self.pay == "strain" or self.skill == "mental") and any(map(costs_bursts, attempt.using)):
            attempt.pay = None

    def stamp_for(self, game: Game, sheet: Sheet, *, gifts: bool = True) -> str | None:
        """Return the checksum of a sheet's roll terms that this roll's form carries, to detect a change."""
        return terms_stamp(game, sheet, meets_calls=not (self.call or self.negates), gifts=gifts)

    def _check_as_shown(self, context: Context) -> None:
        """Refuse a roll from a form if its terms have changed since the form was opened."""
        team = self._team(context)
        before = context.table.game  # as the form saw it: rolling may have joined the hunt
        sheet = before.sheets[team[0].owner]
        # A die that an ally has given since is welcome. One that the form promised has to be there still.
        if all(self.shown != self.stamp_for(before, sheet, gifts=gifts) for gifts in (True, False)):
            raise terms_changed(context.hunt, self.terms(context.game, team))

    def _ticked(self, game: Game, sheet: Sheet, extra: tuple[TraitBox, ...] = ()) -> list[TraitBox]:
        """Return the boxes that `tick` names, among the sheet's own and the `extra` ones."""
        return read_ticks(self.tick, [*extra, *roll_boxes(game, sheet)]) if self.tick else []

    def _use_of(self, game: Game, held: HeldTrait) -> TraitUse:
        """Return how this roll uses a trait, such as how it is paid for."""
        return TraitUse(trait=held.ref, payment=self.pay or "burst")

    def _declined(self, game: Game, sheet: Sheet, ticked: Sequence[str]) -> list[str]:
        """Return the boxes that a form has shown and that were left empty, which the card does not ask again."""
        return []

    def _use_traits(self, context: Context, terms: Terms) -> list[tuple[TraitUse, TraitUsed]]:
        """Pay for each trait that is used with this roll, and return the uses with their events."""
        attempt, uses = terms.attempt, []
        bargained = attempt.bargain == "burst" and attempt.skill == "mental"
        for held in attempt.using:
            use = self._use_of(context.game, held)
            if bargained and costs_bursts(held):
                use.bargained, bargained = True, False
            use.defiance, use.cat = attempt.defiance, total(terms.taken, "cat") * (held.trait.kind == "power")
            if not use.allowed:
                check_worth_using(terms, held)
            uses.append((use, begin_use(context, attempt.team[0], held, use, rolls=True)))
        return uses

    def _is_only_dice(self, game: Game, actor: Actor) -> bool:
        """Whether this roll only throws dice and changes nothing, because the roller is in no running hunt.

        One that asks for what only a hunt has is never only dice.
        """
        sheet = game.sheets.get(actor.id)
        if self.negates or (game.running and sheet and sheet.may_act) or self.who not in (None, actor.id):
            return False
        return not self._table_options() and (self.target is None or fold(self.target) == NO_TARGET)

    def _table_options(self) -> list[str]:
        """Return the names of the given options that spend or leave something on the table."""
        return [option for option in TABLE_OPTIONS if getattr(self, option)]

    def _throw_only_dice(self, table: Table, actor: Actor, dice: Dice) -> tuple[Rolled, RiskRolled | None]:
        """Throw a roll that changes nothing, and return its event and its risk die's."""
        sheet = table.game.sheets.get(actor.id)
        team = [sheet] if sheet and sheet.may_act else []
        needs_a_sheet = not team and self.dice is None and not self.rolled
        if needs_a_sheet and sheet and check_alive(sheet).presence == "left":
            raise NotJoined("{name} has left this hunt, and can return with `/hunt join`.", name=sheet.name)
        if needs_a_sheet and self.skill:
            unread = "You have no sheet here to read that skill from. Add `dice`"
            if actor.id in table.desk.admins:
                raise Refusal(f"{unread}, or roll for a player with `who`.")
            raise NotJoined(f"{unread}, or use `/hunt join`.") if table.guild else Refusal(f"{unread}.")
        who = team[0].who if team else Who(id=actor.id, name=actor.name)
        return self._throw(dice, table.game, who, self.terms(table.game, team))

    def _roll_in_secret(self, context: Context) -> None:
        context.unseen = True
        if context.desk.admin is None:
            raise Refusal("This table has no Admin to share a secret with. Use `/dice secret:True`.")
        if options := self._table_options():
            raise Refusal(
                f"A secret roll changes nothing that the table could see, so it cannot use `{options[0]}`. "
                "Leave that out, or roll in the open."
            )
        if self._is_only_dice(context.game, context.actor):
            rolled, risk = self._throw_only_dice(context.table, context.actor, context)
            event = RolledInSecret(roll=rolled, risk=risk)
        else:
            team = self._team(context)
            terms = self.terms(context.game, team)
            rolled, risk = self._throw(context, context.game, team[0].who, terms)
            target = context.hunt.tag_name(terms.attempt.target)
            sixes = count_sixes(rolled.faces, rolled.pool)
            slashes = slashes_for(rolled.successes, sixes, rolled.changes)[0] if target else 0
            event = RolledInSecret(roll=rolled, risk=risk, target=target, slashes=slashes)
        context.confirm(event)
        if not context.by_admin:
            context.prompt(event)

    def _team(self, context: Context) -> list[Sheet]:
        """Return the roller and their teammates, refusing any who cannot take part."""
        sheet = context.executioner(self.who)
        mates = named_sheets(context, self.teamwork) if self.teamwork else []
        team = [sheet, *(mate for mate in mates if mate is not sheet)]
        if mates and len(team) == 1:
            raise Refusal("`teamwork` names only {name}. Name those who roll with them.", name=sheet.name)
        for member in team:
            check_can_roll(member)
            if context.hunt.in_fight(member.owner) != context.hunt.in_fight(sheet.owner):
                raise Refusal(
                    "{name} is with the other half of the party, and cannot help.", name=member.name
                )
        return team

    def _aim(self, hunt: Hunt, team: list[Sheet], risky: bool | None) -> tuple[Call | None, str]:
        """Return the call that this roll answers, if any, and its target's key."""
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
        """Return the faces and the risk die that the player typed from physical dice."""
        faces, risk = read_own_dice(self.rolled) if self.rolled else ([], None)
        if self.risk is None:
            return faces, risk
        if risk is not None:
            raise Refusal("The risk die is in both `rolled` and `risk`. Give it once.")
        return faces, check_range("risk", self.risk, 1, 6)

    def _rating(self, terms: Terms, faces: list[int]) -> tuple[int, Who | None]:
        """Return the pool's size before modifiers and, for a team, whose skill gives it."""
        team = terms.attempt.team
        if self.dice is not None:
            return check_range("dice", self.dice, 0, MAX_RATING), None
        if self.skill and team:
            best = _best_at(self.skill, team)
            return best.rating(self.skill), best.who if len(team) > 1 else None
        if faces and terms.pool(len(faces)) == min(len(faces), MOST_DICE_THROWN):
            return check_range("rolled", len(faces), 1, MOST_DICE_THROWN), None
        raise Refusal("Say what to roll: a `skill`, or a number of `dice`.")

    def _throw(self, dice: Dice, game: Game, who: Who, terms: Terms) -> tuple[Rolled, RiskRolled | None]:
        """Throw the action dice and any risk die, or take those that were typed, and return their events."""
        attempt = terms.attempt
        own, own_risk = self._own_dice()
        risky = terms.risky
        if own_risk and not risky:
            raise Refusal("This roll is not risky, so it has no risk die. Leave out `risk`.")
        rating, rating_of = self._rating(terms, own)
        pool = terms.pool(rating)
        count = pool or EMPTY_POOL_DICE
        if own and risky and not own_risk and len(own) == count + 1:
            *own, own_risk = own
        if own and len(own) != count:
            example = " ".join("641352"[place % 6] for place in range(count + risky))
            raise Refusal(
                f"This roll takes {{count}} {'die' if count == 1 else 'dice'}, and you gave {{given}}. "
                + (f"Its risk die may follow, like `{example}`." if risky else "It has no risk die."),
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
        return rolled, _throw_risk(dice, terms, own_risk) if risky else None

    def _resolve(self, context: Context, record: RollRecord, attempt: Attempt) -> None:
        """Apply a roll's result: slash its target, ready its setup, or say why nothing was slashed."""
        hunt, roller = context.hunt, record.rollers[0]
        if record.target:
            record.slashes = earn_slashes(context, record)
            record.landed = slash_target(context, record.target, record.slashes)
        elif not record.successes:
            return
        elif self.setup:
            hunt.setups = [*hunt.setups[1 - limits.SETUPS :], Setup(record.id, roller, record.keeps_risk)]
            context.emit(SetupChanged(by=roller, how="ready"))
        elif attempt.call and attempt.call.target:
            context.emit(NothingSlashed(why="target_gone"))
        elif open_tags := targets(hunt, record.in_fight):
            on_purpose = self.target is not None
            context.emit(NothingSlashed(why="no_target", open_tags=list(open_tags), on_purpose=on_purpose))


def _best_at(skill: Rollable, team: list[Sheet]) -> Sheet:
    """Return the member of a team with the highest rating in a skill, or the first of those."""
    return max(team, key=methodcaller("rating", skill))


def _throw_risk(dice: Dice, terms: Terms, own: int | None) -> RiskRolled:
    """Return the risk die's event: the player's `own` face, a trait's, or a fresh throw, with any worse second die."""
    risk = RiskRolled(die=own or limit(terms.taken, "risk_die") or dice.d6(), by_hand=bool(own))
    if total(terms.taken, "worse_risk"):
        risk.die, risk.dropped = sorted((risk.die, dice.d6()))
    return risk


def pay_for(context: Context, terms: Terms, hook: str) -> list[str]:
    """Pay for a roll's assists, setup, bargain, burst and Agony.

    Return the key of a hook that the bargain slashed, in a list.
    """
    hunt, attempt = context.hunt, terms.attempt
    sheet = attempt.team[0]
    slashed = []
    for modifier in terms.taken:
        match modifier.source.kind:
            case "assist":
                del sheet.now.assists[0]
            case "setup" if attempt.edge:
                context.emit(SetupChanged(by=hunt.setups.pop(0).by, how=attempt.edge))
            case "bargain" if attempt.bargain:
                context.emit(BargainStruck(who=sheet.who, gain=attempt.bargain))
                slashed = gain_hook(context, sheet, tidy_name(hook))
            case "burst" | "strain" as payment:
                pay(context, sheet, payment)
            case "agony":
                sheet.agony_used = hunt.scene.agony_used = True
                change_number(context, sheet, "pathos", -modifier.by)
    return slashed


def record_roll(context: Context, rolled: Rolled, terms: Terms, price: list[str]) -> RollRecord:
    """Store a roll in the scene so that it can be amended, and return its record."""
    hunt, attempt = context.hunt, terms.attempt
    rating = max(0, (rolled.rating or 0) + total(terms.taken, "rating"))
    record = RollRecord(
        id=rolled.id,
        rollers=[rolled.roller, *rolled.team],
        faces=rolled.faces,
        pool=rolled.pool,
        purpose=rolled.purpose,
        in_fight=hunt.in_fight(rolled.roller.id),
        target=attempt.target,
        standing=standing_by_target(context.game, terms, hunt),
        chosen=for_the_record(terms.chosen),
        price=price,
        skill=rolled.skill,
        situations=sorted(terms.facts.situations),
        rating=rating,
        advantage=terms.advantage,
        most_dice=limit(terms.taken, "max_dice"),
        spare_dice=rating + terms.extra_dice - rolled.pool,
        keeps_risk=bool(total(terms.taken, "setup_keeps_risk")),
        ticked=list(attempt.ticked),
    )
    if record.in_fight:  # noted before it slashes: the roll that ends a foe still draws its reaction
        record.foes, record.opposed = foes_facing(hunt), hunt.opposed()
    hunt.scene.rolls = [*hunt.scene.rolls[1 - limits.AMENDABLE_ROLLS :], record]
    return record


class ThrowDice(Action):
    die: Literal["d6", "d3", "fate"] = "d6"
    count: int = 1

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public]:
        """Throw the dice and return the event, which never changes the table."""
        faces = [dice.d6() for _ in range(check_range("count", self.count, 1, MOST_DICE_THROWN))]
        shown = list(map(halve, faces)) if self.die == "d3" else faces
        return [DiceThrown(roller=Who(id=actor.id, name=actor.name), die=self.die, faces=shown)]
