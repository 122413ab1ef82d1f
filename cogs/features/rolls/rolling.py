"""`/roll`, `/call`, `/dice` and `/odds`: the commands, and the cards that show the dice."""

from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from typing import Any, Literal, TypeVar

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import GREEN, RED, Card, private_card, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested
from cogs.controls.buttons import Button, Screen, Style
from cogs.features.common.options import (
    BonusOption,
    FaceOption,
    LineOption,
    NameOption,
    RatingOption,
    SuggestedBoxes,
    Target,
    box_pairs,
    sheet_meant,
)
from cogs.features.common.phrases import dice_text, names
from cogs.features.common.roll_phrases import (
    GAINS,
    call_terms,
    called_words,
    change_words,
    pool_words,
    source_words,
    switch_notes,
    unused_notes,
)
from cogs.features.common.screens import AmendRollForm, ConsequenceForm, CreateForm
from cogs.features.rolls.roll_forms import RollForm
from cogs.features.tags import TagForm
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup, count
from rules.dice import MOST_DICE_THROWN, Rollable, odds
from rules.events import rolls
from rules.events.rolls import BargainGain, Edge
from rules.features.joining import Join
from rules.features.rolls.calling import CallForRoll, WithdrawCall
from rules.features.rolls.rolling import Roll, ThrowDice
from rules.mechanics import calls
from rules.mechanics.strain import Payment
from rules.refusal import Refusal, Term
from rules.traits import boxes

Callback = TypeVar("Callback", bound=Callable[..., Any])

RISK = ("much worse", "worse", "worse", "as expected", "as expected", "better")
FATE = ("poorest", "poor", "poor", "good", "good", "best")
_NOTHING_SLASHED = {
    "no_target": "Nothing was slashed: this roll had no target. Open: {tags}.",
    "target_gone": "Nothing was slashed: the tag that the call named is finished or out of reach.",
    "stopped": "Nothing was slashed.",
}
_NOTED = ("cat", "risk_die", "setup_keeps_risk", "waive")
_VERBS = {"action": "rolls", "setup": "sets up with", "negate": "tries to negate with"}
MOST_TAGS_NAMED = 3
RISK_LINE = "⚠️ Risk die"


def _suggest_roll_boxes(viewer: Viewer) -> Pairs:
    """Suggest the boxes of the executioner's traits that can be ticked for a roll."""
    return box_pairs(viewer, boxes.roll_boxes(viewer.table.game, sheet_meant(viewer)))


RollBoxes = Transform[str, SuggestedBoxes(_suggest_roll_boxes)]


def _suggest_open_calls(viewer: Viewer) -> Pairs:
    label, found = viewer.voice.label, calls.open_calls(viewer.table.game)
    for call in found:
        template = "{who}: {terms}" + (" · {note}" if call.note else "")
        yield call.id, label(template, who=called_words(call), terms=call_terms(label, call), note=call.note)
    if len(found) > 1:
        yield "all", "all"


OpenCall = Transform[str, Suggested(_suggest_open_calls)]

ROLL_OPTIONS: dict[str, tuple[object, str]] = {
    "skill": (Rollable, "The skill to read from your sheet"),
    "dice": (RatingOption, "This many dice, in place of the skill's rating"),
    "bonus": (BonusOption, "Extra dice, from gear or the situation"),
    "hard": (bool, "Only a 6 succeeds"),
    "risky": (bool, "Add a risk die. In a fight, rolls start risky"),
    "target": (Target, "The tag to slash, or none. In a fight it is the anomaly, or the only foe"),
    "note": (LineOption, "What you are doing"),
    "pay": (Payment, "Powers a Mental roll, or adds a die to any other"),
    "agony": (bool, "Burn all your pathos, for a die each"),
    "teamwork": (str, "Who rolls with you, by name or mention. The best skill counts"),
    "setup": (bool, "This roll sets up a later one, and slashes nothing"),
    "edge": (Edge, "What you take from a setup that is waiting"),
    "bargain": (BargainGain, "What you gain by taking a hook, if the Admin agrees"),
    "hook": (NameOption, "The hook that the bargain costs"),
    "weapon": (bool, "Whether a weapon above CAT 0 is used. Your sheet's counts unless you say no"),
    "rolled": (NameOption, "The faces of your own dice, like 6 4 1"),
    "risk": (FaceOption, "The face of your own risk die"),
    "tick": (RollBoxes, "The boxes of your traits that hold for this roll, with + between them"),
    "who": (Person, "Admin: roll for this player"),
}


def with_roll_options(names: Iterable[str] = ROLL_OPTIONS) -> Callable[[Callback], Callback]:
    """Give a command these roll options, which it receives in its `**options`.

    Discord lists them between the command's positional and keyword-only parameters. One that the command
    declares itself keeps its own type and description.
    """

    def decorate(callback: Callback) -> Callback:
        declared, plain_roll = signature(callback), Roll()
        added = {name: ROLL_OPTIONS[name] for name in names if name not in declared.parameters}
        own = [each for each in declared.parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        shared = [
            Parameter(
                name, Parameter.POSITIONAL_OR_KEYWORD, default=getattr(plain_roll, name), annotation=kind
            )
            for name, (kind, _) in added.items()
        ]
        parameters = sorted([*own, *shared], key=lambda each: each.kind)
        vars(callback)["__signature__"] = declared.replace(parameters=parameters)
        return app_commands.describe(**{name: text for name, (_, text) in added.items()})(callback)

    return decorate


class RollCommands(FeatureCog, name="Dice"):
    @app_commands.command()
    @with_roll_options()
    async def roll(self, interaction: Interaction, /, *, secret: bool = False, **options: Any) -> None:
        """Make an action roll. Give a skill or a number of dice.

        Args:
            secret: Only you and the Admin see it, and it changes nothing
        """
        await self.answer(interaction, Roll(in_secret=secret, **options))

    @app_commands.command()
    @app_commands.guild_only()
    async def call(
        self,
        interaction: Interaction,
        who: Person | None = None,
        hard: bool | None = None,
        risky: bool | None = None,
        target: Target | None = None,
        note: LineOption = "",
        everyone: bool = False,
        withdraw: OpenCall | None = None,
    ) -> None:
        """Admin: ask for a roll on your terms. The player answers with a button.

        Args:
            who: Who rolls. Leave it out for anyone
            hard: Only a 6 succeeds
            risky: It has a risk die
            target: The tag that it slashes, or none
            note: What the roll is for
            everyone: Each executioner rolls once
            withdraw: Take this call back, in place of making one
        """
        call = CallForRoll(who=who, hard=hard, risky=risky, target=target, note=note, everyone=everyone)
        if withdraw is not None and call != CallForRoll():
            raise Refusal("`withdraw` goes alone. Make a new call in a command of its own.")
        await self.answer(interaction, call if withdraw is None else WithdrawCall(call=withdraw))

    @app_commands.command()
    async def dice(
        self,
        interaction: Interaction,
        die: Literal["d6", "d3", "fate"] = "d6",
        count: app_commands.Range[int, 1, MOST_DICE_THROWN] = 1,
        secret: bool = False,
    ) -> None:
        """Throw dice that change nothing.

        Args:
            die: Which kind
            count: How many
            secret: Only you see the result
        """
        throw = ThrowInSecret if secret else ThrowDice
        await self.answer(interaction, throw(die=die, count=count))

    @app_commands.command()
    async def odds(
        self, interaction: Interaction, dice: app_commands.Range[int, 0, MOST_DICE_THROWN], hard: bool = False
    ) -> None:
        """See the exact chances of a roll.

        Args:
            dice: The size of the pool
            hard: Only a 6 succeeds
        """
        await self.answer(interaction, ShowOdds(dice=dice, hard=hard))


class ShowOdds(Screen):
    dice: int
    hard: bool = False


@draws
def _show_odds(viewer: Viewer, screen: ShowOdds) -> Card:
    """Show the chance of each number of successes for a pool of dice."""
    chances = odds(screen.dice, screen.hard)
    card = viewer.card()
    card.head("Odds on {dice}" + (", hard" if screen.hard else ""), dice=count(screen.dice, "die", "dice"))
    card.lines.append(f"**No success: {float(chances[0]):.1%}** ({chances[0]})")
    for hits in range(1, len(chances)):
        chance = sum(chances[hits:])
        shown = f"{float(chance):.1%}" if chance >= 0.0005 else "under 0.1%"
        card.lines.append(f"**{hits} or more: {shown}** ({chance})")
    if screen.dice == 0:
        card.hint("With no dice you roll two, and the lower counts.")
    return card


class ThrowInSecret(Screen):
    die: Literal["d6", "d3", "fate"]
    count: int


@draws
def _throw_in_secret(viewer: Viewer, screen: ThrowInSecret) -> Card:
    """Throw plain dice, and show the result only to whoever threw them."""
    events = ThrowDice(die=screen.die, count=screen.count).without_change(
        viewer.table, viewer.actor, viewer.engine.dice
    )
    return private_card(events, viewer.table.desk.settings)


def roll_result(faces: list[int], pool: int, hard: bool, successes: int) -> str:
    """Return a roll's faces and its number of successes, as its card shows them."""
    outcome = f"{successes} successes" if successes > 1 else "1 success" if successes else "no success"
    return f"{dice_text(faces, pool, hard)} → **{outcome}**"


@tells
def _rolled(card: Card, event: rolls.Rolled) -> None:
    voice = card.voice
    what = event.skill.title() if event.skill else count(event.pool, "die", "dice")
    names_its_skill = event.skill and event.rating is not None  # in the line about its dice
    if not (card.user_in_title == event.roller and event.purpose == "action" and names_its_skill):
        card.head(f"{{who}} {_VERBS[event.purpose]} {what}", who=event.roller.name)
    card.colour = GREEN if event.successes else RED
    card.quote(event.note)
    with card.section(f"dice {event.id}"):
        card.lines.append(
            voice.own("🎲 ") + roll_result(event.faces, event.pool, event.hard, event.successes)
        )
    notes = []
    if event.rating is not None and (event.skill or event.rating != event.pool):
        base = f"{event.rating} {what if event.skill else 'base'}" + (" ({who})" if event.rating_of else "")
        notes.append(f"Dice: {pool_words(voice.say, voice.say(base, who=event.rating_of), event.changes)}.")
    if event.called:
        notes.append("Answers the Admin's call.")
    if event.team:
        notes.append(voice.say("Teamwork with {team}.", team=names(event.team)))
    if event.pool == 0:
        notes.append("With no dice, two are rolled and the lower one counts.")
    if event.changes or event.hard:
        notes += switch_notes(voice, event.changes, event.hard)
    notes += [f"{change_words(voice.say, each)}." for each in event.changes if each.quantity in _NOTED]
    if event.unused:
        notes += unused_notes(voice, event.unused)
    if event.idle_weapon:
        notes.append("The weapon makes no difference to this roll.")
    if event.idle_traits:
        notes.append(
            voice.say("A box that was ticked has no bearing on this roll: {names}.", names=event.idle_traits)
        )
    if event.elsewhere:
        notes.append("Out of the fight, so this is an ordinary roll.")
    if event.by_hand:
        notes.append("Entered by hand.")
    if notes:
        card.lines.append(f"*{' '.join(notes)}*")
    if event.id:
        card.topics.append(event.id)
        card.controls.append(Button("Amend", AmendRollForm(roll=event.id), spare=3))


@tells
def _risk_rolled(card: Card, event: rolls.RiskRolled) -> None:
    dropped = f" ~~{event.dropped}~~" if event.dropped else ""
    card.line(
        f"{RISK_LINE} **{event.die}**{dropped}: {RISK[event.die - 1]}{' (entered by hand)' * event.by_hand}"
    )


@tells
def _rolled_in_secret(card: Card, event: rolls.RolledInSecret) -> None:
    colour = card.colour
    _rolled(card, event.roll)
    card.colour = colour
    if event.risk:
        _risk_rolled(card, event.risk)
    if event.target:
        slashes = count(event.slashes, "slash", "slashes")
        card.line("In the open it would put {slashes} on {target}.", slashes=slashes, target=event.target)
    card.line("**A secret roll.** It changed nothing at the table: what follows is the Admin's to decide.")


@tells
def _missed(card: Card, event: rolls.Missed) -> None:
    """Say that an executioner's roll had no success, which is why they gain pathos."""
    card.about(event.who, "{who} misses")


@tells
def _consequence_offered(card: Card, event: rolls.ConsequenceOffered) -> None:
    stress = ConsequenceForm(who=event.who.id, part="stress", roll=event.roll)
    card.hint_while(stress, "The Admin may set a consequence. Nobody has to wait for it.")
    card.button("Stress…", stress)
    card.button("Hook…", ConsequenceForm(who=event.who.id, part="hook", roll=event.roll))
    card.button("Tag…", TagForm(roll=event.roll))


@tells
def _join_offered(card: Card, event: rolls.JoinOffered) -> None:
    """Tell someone outside the hunt that their roll changed nothing, with a button to join."""
    if event.fallen:
        card.hint("{who} is gone, so that roll changed nothing.", who=event.fallen.name)
        card.button("New executioner", CreateForm(), Style.MAIN)
    else:
        card.hint("You have not joined this hunt, so that roll changed nothing.")
        card.button("Join", Join(), Style.GOOD)


@tells
def _cost_paid(card: Card, event: rolls.CostPaid) -> None:
    """Say that an executioner paid with strain, and show the d3."""
    card.about(event.who, "{who} pays with strain (d3: **{die}**)", die=event.strain)


@tells
def _bargain_struck(card: Card, event: rolls.BargainStruck) -> None:
    card.line("{who} bargains for {gain}.", who=event.who, gain=GAINS[event.gain])


@tells
def _setup_changed(card: Card, event: rolls.SetupChanged) -> None:
    if event.how == "ready":
        card.line("{who}'s setup is ready.", who=event.by)
        card.hint("One later roll takes it with `edge`: +1 die, not hard or not risky.")
    elif event.how == "withdrawn":
        card.line("{who}'s setup is gone.", who=event.by)
    else:
        card.line("{who}'s setup is used: {gain}.", who=event.by, gain=GAINS[event.how])


@tells
def _assisted(card: Card, event: rolls.Assisted) -> None:
    card.about(event.who, "{who} gives {ally} +1 die on their next roll", ally=event.ally)


@tells
def _slashes_changed(card: Card, event: rolls.SlashesChanged) -> None:
    """Add the reasons to the roll's own small print, if that is the line above."""
    say, notes = card.voice.say, []
    hidden = [each for each in event.changes if each.source is None and each.quantity == "slashes"]
    for change in (each for each in event.changes if each not in hidden):
        how = "at most" if change.quantity == "max_slashes" else "more" if change.by > 0 else "less"
        slashes = count(abs(change.by), "slash", "slashes")
        notes.append(say(f"{slashes} {how}: {{source}}.", source=source_words(say, change)))
    if by := sum(each.by for each in hidden):  # as one number, which does not tell how many secrets there are
        turned = f"{'is' if by == -1 else 'are'} turned aside" if by < 0 else "more: something hidden"
        notes.append(say(f"{count(abs(by), 'slash', 'slashes')} {turned}."))
    if notes and card.lines and card.lines[-1].startswith("*Dice: "):
        notes.insert(0, Markup(card.lines.pop()[1:-1]))
    if notes:
        card.lines.append(f"*{' '.join(notes)}*")


@tells
def _nothing_slashed(card: Card, event: rolls.NothingSlashed) -> None:
    """Explain why a roll slashed no tag."""
    card.line(
        _NOTHING_SLASHED[event.why],
        tags=event.open_tags[:MOST_TAGS_NAMED] + [Term("…")] * (len(event.open_tags) > MOST_TAGS_NAMED),
    )
    offered = (each.intent for each in reversed(card.controls) if isinstance(each, Button))
    amending = next((each for each in offered if isinstance(each, AmendRollForm)), None)
    if amending and event.why == "no_target" and not event.on_purpose:
        card.hint_while(amending, "If it was against one of them, the Admin can press Amend.")


@tells
def _roll_called(card: Card, event: rolls.RollCalled) -> None:
    whom = Term("everyone") if event.everyone else called_words(event)
    card.head("The Admin calls for a roll from {who}", who=whom)
    card.quote(event.note)
    terms = call_terms(card.voice.say, event)
    closed = "**This call is closed.** It was {terms}."
    awaited = names(event.awaited) if event.everyone else []
    with card.waiting(WithdrawCall(call=event.id), closed, terms=terms, awaited=awaited):
        card.line("The roll is **{terms}**.", terms=terms)
        if event.everyone:
            card.line("Yet to roll, once each: {who}.", who=awaited)
    if event.replaced:
        card.line("It replaces the earlier call to {who}.", who=event.replaced)
    card.button("🎲 Roll", RollForm(call=event.id), Style.MAIN)
    card.button("Withdraw", WithdrawCall(call=event.id))
    card.ping(*(who.id for who in event.awaited))


@tells
def _call_withdrawn(card: Card, event: rolls.CallWithdrawn) -> None:
    terms = call_terms(card.voice.say, event.call)
    card.line("The call to {who} is withdrawn ({terms}).", who=called_words(event.call), terms=terms)
    card.settle(WithdrawCall(call=event.call.id), "**The Admin withdrew this call.**")


@tells
def _call_still_open(card: Card, event: rolls.CallStillOpen) -> None:
    terms = call_terms(card.voice.say, event.call)
    template = "This did not answer the Admin's call to {who}, which is still open: **{terms}**."
    answering, who = RollForm(call=event.call.id), called_words(event.call)
    with card.waiting(answering, "This did not answer the Admin's call to {who}, now closed.", who=who):
        card.line(template, who=who, terms=terms)
    card.button("🎲 Answer the call", answering, Style.MAIN)


@tells
def _gap_hinted(card: Card, event: rolls.GapHinted) -> None:
    """Advise the Admin how hard a roll should be, given the gap in CAT between target and roller."""
    if event.gap > 0:
        advice = "usually impossible" if event.far else "hard, risky or both"
    else:
        advice = "no roll is needed" if event.far else "an ordinary roll"
    side = "above" if event.gap > 0 else "below"
    card.line(
        f"{{target}} is {{gap}} CAT {side} {{who}}: {advice}.",
        target=event.target,
        gap=abs(event.gap),
        who=event.who,
    )


@tells
def _dice_thrown(card: Card, event: rolls.DiceThrown) -> None:
    faces = event.faces
    if event.die == "fate":
        card.head("{who} rolls for fate", who=event.roller)
        for face in faces:
            card.line(f"🎲 **{face}**: {FATE[face - 1]}")
        return
    card.head("{who} rolls {count}{die}", who=event.roller, count=len(faces), die=event.die)
    shown = Markup("  ".join(f"**{face}**" for face in faces))
    card.line("🎲 {faces} → total {total}" if len(faces) > 1 else "🎲 {faces}", faces=shown, total=sum(faces))
