"""The Admin spends a risk die on a foe's reaction, and each kind of reaction is carried out."""

from msgspec.structs import replace

from rules import limits
from rules.context import Context
from rules.data import ClockLength, ComplicationEffect, ThreatOutcome
from rules.documents.effect import CHANGES
from rules.events.fights import CounterPossible, HeldAnswerDropped, Offer, Reacted, ReactionAwaited
from rules.features.fights.threats import PERSONAL, threat_warning
from rules.intents import AdminAction, check_current, check_range, refuse_unused
from rules.mechanics.hits import aimed_at, attack_hits, land, reacting, stress_on_a_tag
from rules.mechanics.hooks import affliction_meant
from rules.mechanics.reactions import (
    COMPLICATION_LENGTH,
    COMPLICATIONS_PER_SCENE,
    STRENGTH,
    announce_open,
    answer_from_idea,
    counter_traumas,
    draw_reaction,
    find_foe,
    find_reaction,
    foes_facing,
    offer,
    within_reach,
)
from rules.mechanics.roster import call_off_severe, named_shares
from rules.mechanics.scenes import offer_round_end
from rules.mechanics.severe_attacks import begin_severe, check_severe_ready
from rules.mechanics.stamps import check_stamp
from rules.mechanics.tags import add_tag, find_tag, free_name, report_complication, slash_tag
from rules.names import tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Complication, Tag
from rules.state.scene import Answer, Reaction, ReactionKind, Threat
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.triggers.foes import USED_AS, FoeMove, announce, find_move_of_foe, foe_moment, play_move, source_of

# Beside `roll`, `foe`, `say` and `new`, which go with any kind.
_OPTIONS: dict[ReactionKind, set[str]] = {
    "attack": {"target", "split", "each", "amount", "tag"},
    "complication": {"target", "split", "amount", "effect", "name", "clock", "using", "tick"},
    "threat": {"target", "split", "each", "amount", "outcome", "name", "using", "tick"},
    "severe": {"target"},
    "other": {"target", "split", "each", "amount", "using", "tick"},
    "dismiss": set(),
}

COMPLICATION_NAMES = {
    "hard": "Hindrance",
    "stress": "Hazard",
    "armor": "Armor",
    "damage": "Frenzy",
    "terrain": "Shifted ground",
}
SECRET_COMPLICATION = "Uncanny effect"  # a tag's name is public, and a domain's may not be


def waiting_reaction(table: Table, key: str | None) -> Reaction:
    """Return the open reaction that a button was drawn for, or with no `key` the oldest. Refuse if it is answered."""
    waiting = [each for each in table.hunt.current_fight().reactions if each.is_open]
    if key is None and not waiting:
        raise Refusal("No reaction is open. A risky roll opens one.")
    return waiting[0] if key is None else find_reaction(waiting, key)


def reaction_as_taken(table: Table, key: str | None, foe: str | None) -> Reaction:
    """Return the open reaction with this key or, given a `foe`, a copy of it in which that foe reacts."""
    reaction = waiting_reaction(table, key)
    if not foe:
        return reaction
    chosen = find_foe(table.hunt, reaction.foes, foe)
    return replace(reaction, foes=[chosen, *(other for other in reaction.foes if other != chosen)])


def check_offer(table: Table, stamp: str | None, current: Offer) -> None:
    """Refuse a reaction's button if the figures that it showed have changed, and show the current ones."""
    check_stamp(stamp, current.stamp, ReactionAwaited(offer=current, admin=table.desk.admin))


class React(AdminAction):
    """Answer a risk die with a foe's reaction, such as an attack, a complication or a threat."""

    kind: ReactionKind
    roll: str | None = None
    target: int | None = None
    split: str = ""
    amount: int | None = None
    effect: ComplicationEffect | None = None
    outcome: ThreatOutcome | None = None
    name: str = ""  # of the complication, or of the affliction that is threatened
    clock: ClockLength = 0
    foe: str | None = None
    say: str = ""
    new: bool = False
    each: bool = False  # those in `split` each take all of it
    using: str = ""  # one of the foe's own traits or written reactions
    tick: str = ""  # that trait's boxes
    asked: bool = False  # a form has shown them, so those that are not ticked do not hold
    tag: str = ""  # a wall or the like that a trait has set out, which an attack is aimed at
    idea: str = ""  # the name hash of one of its type's ideas, which fills in the other options
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the reaction is still waiting, unchanged since this button was drawn."""
        reaction = waiting_reaction(table, self.roll)
        return self.stamp is None or reaction.stamp in ("", self.stamp)

    def apply(self, context: Context) -> None:
        reaction = self._reaction(context)
        if self.stamp:
            before = context.table
            as_drawn = reaction_as_taken(before, self.roll, self.foe)
            check_offer(before, self.stamp, offer(before.game, before.hunt, as_drawn))
        named = self._named(context, reaction)
        start = reaction.held_as(self.kind)
        if self.idea:
            start = answer_from_idea(context.hunt, reaction, self.kind, self.idea)
        answer = self._answer(start, [share for _, share in named])
        if self.name.strip() and answer.outcome == "affliction":
            answer.name = affliction_meant(context, self.name)
        if self.using and self.kind in USED_AS:
            move = find_move_of_foe(context.game, self.using, USED_AS[self.kind], reaction)
            self._answer_with(context, reaction, answer, move)
        elif self.tick:
            raise Refusal("`tick` is for the boxes of one of the foe's own traits. Name it in `using`.")
        if self.tag and self.kind == "attack":
            refuse_unused("An attack on a tag falls on no executioner.", target=self.target, split=self.split)
            walls, advice = context.hunt.set_out_by_traits(), "A power such as Fortress sets one out."
            answer.tag = find_tag(context.hunt, self.tag, walls, "tag from a trait", advice).id
        self._refuse_unused(answer)
        victims = [sheet for sheet, _ in named] or aimed_at(context.game, reaction)
        check_legal(context, reaction, answer, victims)
        if self.new and counter_traumas(context.hunt, reaction):
            reaction.held, reaction.rollers = answer, [sheet.who for sheet in victims]
            announce_open(context, reaction)
            context.confirm(CounterPossible(reaction=reaction.number))
            return
        if reaction.held and (reaction.held.kind != self.kind or self.idea):
            context.confirm(HeldAnswerDropped(kind=reaction.held.kind, say=reaction.held.say))
        reaction.held = None
        carry_out(context, reaction, answer, victims)
        offer_round_end(context)

    def _reaction(self, context: Context) -> Reaction:
        """Return the reaction to answer: a freshly rolled one, the one named, or else the oldest."""
        hunt, fight = context.hunt, context.fight
        if self.new:
            if self.roll is not None:
                raise Refusal("`new` rolls a die of its own. Leave out either `new` or `roll`.")
            foe = find_foe(hunt, foes_facing(hunt), self.foe) if self.foe else None
            fight.trace_reacted |= any(tag.id == foe for tag in hunt.traces())
            return draw_reaction(context, self.target, foe)
        waiting = [reaction for reaction in fight.reactions if reaction.is_open]
        if self.kind == "dismiss":  # a threat or a severe attack can be called off too
            waiting += [reaction for reaction in fight.reactions if not reaction.is_open]
        if self.roll is None and not waiting:
            raise Refusal("No reaction is open. A risky roll opens one, or add `new:True` to roll your own.")
        reaction = (
            waiting[0]
            if self.roll is None
            else find_reaction(waiting, self.roll, context.game.sheets.values())
        )
        if self.foe:
            reaction.foes = [find_foe(hunt, reaction.foes, self.foe)]
        return reaction

    def _named(self, context: Context, reaction: Reaction) -> list[tuple[Sheet, int | None]]:
        """Return the executioners that `target` and `split` name, each with their share of the stress or None."""
        shares = named_shares(context, self.split) if self.split else []
        if self.target is not None and all(sheet.owner != self.target for sheet, _ in shares):
            shares.insert(0, (context.ally(self.target), None))
        return [(within_reach(context, reaction, sheet.owner), share) for sheet, share in shares]

    def _answer(self, held: Answer, shares: list[int | None]) -> Answer:
        """Build the Admin's answer from this action's options, with those of the `held` answer filling the gaps."""
        if self.amount is not None:
            check_range("amount", self.amount, int(self.kind == "complication"), limits.TAG_LENGTH)
        divisible = self.kind in ("attack", "other") and not self.each
        return Answer(
            kind=self.kind,
            shares=shares or held.shares,
            split=divisible and (shares not in ([], [None]) if shares else held.split),
            amount=held.amount if self.amount is None else self.amount,
            effect=self.effect or held.effect,
            outcome=self.outcome or held.outcome,
            name=tidy_line(self.name, limits.NAME) or held.name,
            clock=self.clock or held.clock,
            say=tidy_text(self.say) or held.say,
            using=held.using,
            ticks=held.ticks,
            tag="" if shares else held.tag,
        )

    def _answer_with(self, context: Context, reaction: Reaction, answer: Answer, move: FoeMove) -> None:
        """Make an answer use one of the foe's own moves.

        A move with effects of its own gets no standard ones, unless the Admin asks for them.
        """
        context.discreet, reaction.foes, answer.using = True, [move.foe], move.key
        answer.ticks = move.ticks(USED_AS[self.kind], self.tick if self.tick or self.asked else None)
        if self.kind == "complication":
            answer.effect = answer.effect or "terrain"
            answer.name = answer.name or ("" if move.is_secret else free_name(context.hunt, move.name))
        elif (
            self.kind == "threat"
            and not self.outcome
            and self.amount is None
            and move.changes_numbers("threat")
        ):
            answer.outcome = "change"

    def _refuse_unused(self, answer: Answer) -> None:
        """Refuse options that do not go with this kind of reaction."""
        unused = set().union(*_OPTIONS.values()) - _OPTIONS[self.kind]
        given = {name: getattr(self, name) for name in sorted(unused)}
        if not self.clock:
            given.pop("clock", None)
        refuse_unused(f"That does not go with `kind:{self.kind}`.", **given)
        if self.kind == "threat":
            refuse_unused(
                f"That does not go with `outcome:{answer.outcome}`.",
                amount=None if answer.outcome == "harm" else self.amount,
                name=None if answer.outcome == "affliction" else self.name,
                **(
                    {}
                    if answer.outcome in PERSONAL or answer.using
                    else {"target": self.target, "split": self.split}
                ),
            )
        deals_stress = self.kind == "attack" or answer.amount is not None
        if any(share is not None for share in answer.shares) and not (answer.split and deals_stress):
            raise Refusal("No stress is being shared out here. List the names in `split` without numbers.")


class DrawReaction(AdminAction):
    """Roll an unprovoked reaction die, and leave it open."""

    drawn: int | None = None  # how many this fight had had when the button was drawn

    def apply(self, context: Context) -> None:
        if self.drawn not in (None, context.fight.reactions_drawn):
            raise Stale("Another reaction has been rolled since. Pick it again if you want one more.")
        announce_open(context, draw_reaction(context, None))


class TraceReacts(AdminAction):
    """Roll the free reaction that traces get once in each round, while an anomaly fights beside them."""

    round: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether it is still the same round, and there are traces whose free reaction is unused."""
        fight = table.hunt.current_fight()
        return self.round == fight.round_id and bool(table.hunt.traces()) and not fight.trace_reacted

    def apply(self, context: Context) -> None:
        fight = context.fight
        check_current(self.round, fight.round_id, "a round")
        traces = context.hunt.traces()
        if not traces:
            raise Refusal("No trace is fighting beside an anomaly. `/opponent add` brings some in.")
        if fight.trace_reacted:
            raise Refusal("The traces have had their free reaction this round. `/round` begins the next.")
        fight.trace_reacted = True
        reaction = draw_reaction(context, None)
        reaction.foes = [tag.id for tag in traces]
        announce_open(context, reaction, free=True)


def check_legal(context: Context, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    """Refuse an answer that the rules do not allow now. One that is to be held is checked at once too."""
    hunt, fight = context.hunt, context.fight
    match answer.kind:
        case "complication":
            if fight.complications_added >= COMPLICATIONS_PER_SCENE:
                raise Refusal("This fight has had its three complications. Pick another kind of reaction.")
            if answer.effect is None:
                raise Refusal(
                    "Give the complication an `effect`: `hard`, `stress`, `armor`, `damage` or `terrain`."
                )
            if answer.using and any(each.left_by == answer.using and not each.done for each in hunt.tags):
                raise Refusal(
                    "That complication is in force already, and effects do not stack. Pick another."
                )
            if not _only_its_own_effects(answer) and (active := hunt.complication(answer.effect)):
                raise Refusal(
                    "“{name}” has that effect now, and effects do not stack. Pick another.", name=active.name
                )
        case "threat":
            if fight.threatened:
                raise Refusal(
                    "There has been a threat this round. Pick another reaction, or end the `/round`."
                )
            if answer.outcome == "affliction" and not answer.name:
                raise Refusal("Give the affliction that is threatened a `name`.")
        case "severe":
            check_severe_ready(hunt, reaction)
    if _deals_stress(answer) and victims and not answer.tag:
        attack_hits(context.game, reaction, victims, answer)  # refuses shares that do not add up


def carry_out(context: Context, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    """Announce the Admin's answer to a reaction, and apply it to its victims."""
    hunt = context.hunt
    if needs_victims(answer) and not answer.tag and not victims:
        raise Refusal("That reaction has no roller to fall on. Give it a `target`.")
    foe = reacting(hunt, reaction)
    # A threat or a severe attack stays this foe's, whoever leaves the fight before it lands.
    reaction.foes = [foe.key if isinstance(foe, Anomaly) else foe.id] if foe else []
    narrated_at = victims if answer.kind == "other" and answer.shares else []
    context.emit(
        Reacted(
            kind=answer.kind,
            number=reaction.number,
            die=reaction.die,
            foe=foe.name if isinstance(foe, Tag) else "",
            letter=hunt.letter(foe) if isinstance(foe, Anomaly) else "",
            anomaly=isinstance(foe, Anomaly),
            strength=STRENGTH[reaction.die - 1],
            against=[sheet.who for sheet in narrated_at],
        )
    )
    context.narrate(answer.say)
    if answer.kind not in ("threat", "severe"):
        context.fight.reactions.remove(reaction)
    if answer.tag:
        _strike_tag(context, reaction, answer)
    elif _deals_stress(answer):
        _attack(context, reaction, answer, victims)
    if answer.kind == "other" and answer.using:
        play_move(context, answer.using, "reaction", victims, answer.ticks, reaction)
    elif answer.kind == "complication":
        tag = _complicate(context, reaction, answer, victims)
        if answer.using:
            play_move(context, answer.using, "complication", victims, answer.ticks, reaction, tag.id)
    elif answer.kind == "threat":
        _threaten(context, reaction, answer, victims if answer.outcome in PERSONAL or answer.using else [])
    elif answer.kind == "severe":
        begin_severe(context, reaction, victims[0])
    elif answer.kind == "dismiss":
        call_off_severe(hunt, reaction)


def _only_its_own_effects(answer: Answer) -> bool:
    """Whether a complication does only what the foe's own trait says, with no standard effect."""
    return bool(answer.using) and answer.effect == "terrain"


def needs_victims(answer: Answer) -> bool:
    """Whether the Admin's answer to a reaction has to fall on particular executioners."""
    personal = answer.kind == "threat" and answer.outcome in PERSONAL
    return personal or answer.kind == "severe" or _deals_stress(answer)


def _deals_stress(answer: Answer) -> bool:
    return answer.kind == "attack" or (answer.kind == "other" and bool(answer.amount))


def _attack(context: Context, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    """Deal a reaction's stress to its victims."""
    hits, whole = attack_hits(context.game, reaction, victims, answer)
    if whole:
        context.emit(whole)
    for hit in hits:
        land(context, hit)


def _strike_tag(context: Context, reaction: Reaction, answer: Answer) -> None:
    """Aim an attack at something that a trait has set out, which takes its stress as slashes."""
    tag = context.hunt.tag(answer.tag)
    if tag is None or tag.done:
        raise Refusal("What that attack was aimed at is gone. Pick another target.")
    slash_tag(
        context, tag, stress_on_a_tag(context.game, reaction) if answer.amount is None else answer.amount
    )


def _complicate(context: Context, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> Tag:
    """Put a reaction's complication in play, with any clock that worsens it, and return its tag."""
    assert answer.effect is not None
    hunt = context.hunt
    context.fight.complications_added += 1
    own = _only_its_own_effects(answer)
    usual = SECRET_COMPLICATION if own else COMPLICATION_NAMES[answer.effect]
    name = tidy_name(answer.name) if answer.name else free_name(hunt, usual)
    does, limited = [], bool(answer.shares)
    if answer.using and isinstance(source := source_of(context.game, answer.using), tuple):
        moment = foe_moment(source[0], "complication", victims, answer.ticks.ticked, reaction)
        does = [each for each in announce(context.game, *source, moment, answer.ticks.declined) if each.until]
        personal = [each for each in does if any(CHANGES[key].personal for key in each.changes)]
        if personal and own:  # those who are named are the victims of what is not for everyone
            limited = not any(each.everyone for each in personal) or (
                limited and all(each.everyone for each in personal)
            )
    only = [sheet.owner for sheet in victims if limited]
    details = Complication(effect=answer.effect, only=only, stacks=own, does=does)
    length = answer.amount or COMPLICATION_LENGTH[reaction.die - 1]
    tag = add_tag(
        context,
        Tag(id=context.new_id(), name=name, length=length, complication=details, left_by=answer.using),
    )
    report_complication(context, tag, details, victims)
    if answer.clock:
        name = free_name(hunt, f"{name[: limits.NAME - 12]} worsens")
        add_tag(
            context, Tag(id=context.new_id(), name=name, length=answer.clock, ticks="round", worsens=tag.id)
        )
    return tag


def _threaten(context: Context, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    """Announce a reaction as a threat, which waits to be negated or to land."""
    context.fight.threatened = True
    targets = [sheet.owner for sheet in victims]
    reaction.threat = Threat(
        targets,
        answer.outcome,
        amount=answer.amount,
        name=answer.name,
        using=answer.using,
        ticks=answer.ticks,
    )
    context.emit(threat_warning(context.game, reaction, reaction.threat))
