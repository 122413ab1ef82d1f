"""What players can do about a foe's reaction: counter it, negate its threat, or share its severe attack."""

from rules.context import Context
from rules.events.fights import Countered, CounterWaived, ReactionAwaited, SevereHelped
from rules.features.fights.reacting import waiting_reaction
from rules.features.fights.threats import end_threat, has_nobody_left, pending_threat, threat_warning
from rules.features.rolls.rolling import Roll
from rules.intents import Action, AdminAction, SheetAction, check_range, refuse_unused
from rules.mechanics.anomaly import find_trauma, slash_anomaly, tag_length
from rules.mechanics.harm import check_not_dying
from rules.mechanics.reactions import counter_traumas, find_reaction, offer, within_reach
from rules.mechanics.roll_terms import Attempt
from rules.mechanics.scenes import offer_round_end
from rules.mechanics.severe_attacks import land_severe, pending_severe, roll_stamp, severe_warning
from rules.mechanics.stamps import check_stamp
from rules.refusal import Refusal
from rules.state.scene import Reaction, RollRecord
from rules.state.table import Table


class Counter(Action):
    """Spend a discovered trauma to soften an anomaly's open reaction, and slash its tag."""

    players_choice = True

    trauma: int | None = None
    protect: int | None = None
    roll: str | None = None
    who: int | None = None
    decline: bool = False

    def is_live(self, table: Table) -> bool:
        """Whether the reaction is still waiting, and this trauma can counter it."""
        usable = counter_traumas(table.hunt, waiting_reaction(table, self.roll))
        return bool(usable) and self.trauma in (None, *usable)

    def apply(self, context: Context) -> None:
        if self.decline:
            refuse_unused("`decline` makes no counter.", trauma=self.trauma, protect=self.protect)
            WaiveCounter(roll=self.roll, who=self.who).apply(context)
            return
        hunt = context.hunt
        sheet = context.fighter(check_not_dying(context.executioner(self.who)).owner)
        reaction = _reaction_to_counter(context, self.roll, sheet.owner)
        number = self._trauma(context, reaction)
        anomaly, index = find_trauma(hunt, number)
        rollers = [roller.id for roller in reaction.rollers]
        usual = rollers[0] if rollers and sheet.owner not in rollers else sheet.owner
        protected = within_reach(context, reaction, usual if self.protect is None else self.protect)

        die = context.d3()
        anomaly.traumas[index] = "used"
        reaction.foes, reaction.protected, reaction.reduction = [anomaly.key], protected.owner, die
        slashes = max(0, min(die, tag_length(context, anomaly) - 1 - anomaly.slashes))  # never fills the tag
        context.emit(
            Countered(
                who=sheet.who,
                reaction=reaction.number,
                trauma=number,
                die=die,
                protected=protected.who,
                slashes=slashes,
            )
        )
        slash_anomaly(context, anomaly, slashes)
        context.emit(ReactionAwaited(offer=offer(context.game, hunt, reaction), admin=context.desk.admin))

    def _trauma(self, context: Context, reaction: Reaction) -> int:
        """Return the number of the trauma to counter with: the one given, or else the only usable one."""
        usable = counter_traumas(context.hunt, reaction)
        if self.trauma is None:
            if not usable:
                raise Refusal(
                    "A counter needs a trauma that is discovered and unused, and there is none. Find one!"
                )
            if len(usable) > 1:
                raise Refusal("Traumas {numbers} are ready. Say which one with `trauma`.", numbers=usable)
            return usable[0]
        if self.trauma in usable:
            return self.trauma
        anomaly, index = find_trauma(context.hunt, self.trauma)
        reasons = {"hidden": "is not discovered yet", "used": "has been used, and each works once"}
        reason = reasons.get(anomaly.traumas[index], "belongs to the anomaly that is not reacting")
        advice = "Ready now: {numbers}." if usable else "Find another trauma to counter again."
        raise Refusal(f"Trauma {{number}} {reason}. {advice}", number=self.trauma, numbers=usable)


class WaiveCounter(Action):
    """Decline to counter a reaction, so that an Admin who plays by post need not wait."""

    roll: str | None = None
    who: int | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the reaction can still be countered, and that chance has not been waived."""
        reaction = waiting_reaction(table, self.roll)
        return bool(counter_traumas(table.hunt, reaction)) and not reaction.waived

    def apply(self, context: Context) -> None:
        sheet = context.executioner(self.who)
        reaction = _reaction_to_counter(context, self.roll, sheet.owner)
        if reaction.waived:
            raise Refusal("The Admin knows already that no counter is coming.")
        if reaction.rollers and not (reaction.is_aimed_at(sheet.owner) or context.by_admin):
            raise Refusal(
                "That is for {name} to say. You can still `/counter`.", name=reaction.rollers[0].name
            )
        reaction.waived = True
        context.emit(CounterWaived(who=sheet.who, reaction=reaction.number))
        context.emit(
            ReactionAwaited(offer=offer(context.game, context.hunt, reaction), admin=context.desk.admin)
        )


def _reaction_to_counter(context: Context, typed: str | None, caller: int) -> Reaction:
    """Return the open reaction that a counter is for: the one named, else the caller's own, else the oldest.

    Those that can be countered come first.
    """
    hunt = context.hunt
    waiting = [reaction for reaction in context.fight.reactions if reaction.is_open]
    if typed is not None:
        reaction = find_reaction(waiting, typed, context.game.sheets.values())
    elif waiting:
        reaction = min(
            waiting,
            key=lambda each: (not counter_traumas(hunt, each), all(who.id != caller for who in each.rollers)),
        )
    else:
        raise Refusal("No reaction is open. Counter after a risk die falls, before the Admin answers it.")
    if reaction.countered:
        raise Refusal("That reaction has been countered already, and each takes one counter.")
    if not any(hunt.anomaly(key) for key in reaction.foes):
        raise Refusal("That reaction is not the anomaly's, and nothing else can be countered.")
    return reaction


class Negate(Roll):
    """A roll to stop a threat. It costs no action and slashes nothing."""

    negates = True

    reaction: str | None = None

    def apply(self, context: Context) -> None:
        pending_threat(context.fight, self.reaction)
        context.fighter(context.executioner(self.who).owner)
        if self.in_secret:
            raise Refusal("Whether a threat lands is no secret. Roll in the open.")
        super().apply(context)

    def _resolve(self, context: Context, record: RollRecord, attempt: Attempt) -> None:
        """End the threat, which lands only if this roll failed."""
        reaction, threat = pending_threat(context.fight, self.reaction)
        end_threat(context, reaction, threat, lands=not record.successes)


class LandThreat(AdminAction):
    reaction: str | None = None
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the threat is still pending."""
        return bool(pending_threat(table.hunt.current_fight(), self.reaction))

    def apply(self, context: Context) -> None:
        reaction, threat = pending_threat(context.fight, self.reaction)
        if not has_nobody_left(threat):
            warning = threat_warning(context.game, reaction, threat)
            check_stamp(self.stamp, warning.stamp, warning)
        end_threat(context, reaction, threat, lands=True)
        offer_round_end(context)


class HelpTarget(SheetAction):
    """Step in against a severe attack, or step back."""

    players_choice = True

    reaction: str | None = None
    helping: bool = True
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the severe attack is still pending and, for stepping back, this ally is helping."""
        _, severe = pending_severe(table.hunt.current_fight(), self.reaction)
        return self.helping or self.who in severe.helpers

    def apply(self, context: Context) -> None:
        reaction, severe = pending_severe(context.fight, self.reaction)
        sheet = context.fighter((self.acting(context) if self.helping else self.executioner(context)).owner)
        if sheet.owner == severe.target:
            raise Refusal("{name} is the target. Only allies can step in.", name=sheet.name)
        if self.helping == (sheet.owner in severe.helpers):
            raise Refusal("{name} has chosen that already.", name=sheet.name)
        warning = severe_warning(context.game, context.hunt, reaction, severe)
        check_stamp(self.stamp, warning.stamp, warning)
        (severe.helpers.append if self.helping else severe.helpers.remove)(sheet.owner)
        context.emit(SevereHelped(who=sheet.who, helping=self.helping, reaction=reaction.id))


class RollSevere(AdminAction):
    """Roll an announced severe attack, with a die fewer for each condition that is met."""

    reaction: str | None = None
    met: str = ""  # the numbers of the conditions that are met
    count: int | None = None  # in place of `met`: how many are, as picked on the card that announced it
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the severe attack is still waiting to be rolled."""
        return bool(pending_severe(table.hunt.current_fight(), self.reaction))

    def apply(self, context: Context) -> None:
        reaction, severe = pending_severe(context.fight, self.reaction)
        if set(self.met) - set("01234, "):
            raise Refusal("List the conditions that are met by their numbers, 1 to 4, like `1 4`.")
        warning = severe_warning(context.game, context.hunt, reaction, severe)
        met = [text for number, text in enumerate(warning.conditions, 1) if str(number) in self.met]
        if self.count is None:
            check_stamp(self.stamp, roll_stamp(warning, severe), warning)
        else:  # that card was drawn before anyone stepped in, and has the numbers for all who could
            check_stamp(self.stamp, warning.stamp, warning)
            check_range("count", self.count, len(met), len(warning.conditions))
        land_severe(context, reaction, severe, self.count or len(met), met)
        offer_round_end(context)
