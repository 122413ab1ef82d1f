"""`/counter`, `/negate`, `/threat` and `/severe`: what players do about a reaction, with its forms and cards."""

from typing import Any, Literal

from discord import app_commands

from cogs.cards import GREEN, RED, Card, tells
from cogs.commands import FeatureCog, Person, command_group
from cogs.controls.buttons import AdminScreen, Style
from cogs.controls.forms import Dropdown, ModalForm
from cogs.features.common.options import NameOption, OpenReaction, TraumaNumber
from cogs.features.common.phrases import THREATS, harm_words, names
from cogs.features.common.roll_phrases import forecast_lines
from cogs.features.common.trait_phrases import effect_words
from cogs.features.fate import asking_first, vitriol_buttons
from cogs.features.rolls.roll_forms import NegateForm
from cogs.features.rolls.rolling import with_roll_options
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import Markup, count
from rules.events.fights import (
    Countered,
    CounterPossible,
    CounterWaived,
    SevereBegan,
    SevereChoiceDue,
    SevereHelped,
    SevereRolled,
    ThreatEnded,
    Threatened,
)
from rules.features.fate import ChooseCost
from rules.features.fights.defences import Counter, HelpTarget, LandThreat, Negate, RollSevere
from rules.mechanics.harm import KILLING_BLOW
from rules.mechanics.severe_attacks import SEVERE_DICE, attack_of, pending_severe, roll_stamp, severe_warning
from rules.refusal import Term
from rules.state.table import Table


class DefenceCommands(FeatureCog, name="Counters, threats and severe attacks"):
    threat = command_group("threat", "A threat that waits to be negated")
    severe = command_group("severe", "An anomaly's severe attack")

    @app_commands.command()
    @app_commands.guild_only()
    async def counter(
        self,
        interaction: Interaction,
        trauma: TraumaNumber | None = None,
        protect: Person | None = None,
        roll: OpenReaction | None = None,
        who: Person | None = None,
        decline: bool = False,
    ) -> None:
        """Turn a discovered trauma against the anomaly's open reaction.

        Args:
            trauma: Which trauma, when several are ready
            protect: Who takes less stress, if not the roller
            roll: Which reaction, if not your own or the oldest
            who: Admin: counter for this player
            decline: Tell the Admin that no counter is coming
        """
        await self.answer(
            interaction, Counter(trauma=trauma, protect=protect, roll=roll, who=who, decline=decline)
        )

    @app_commands.command()
    @app_commands.guild_only()
    @with_roll_options(
        ["skill", "dice", "bonus", "hard", "risky", "pay", "agony", "rolled", "risk", "tick", "who"]
    )
    async def negate(self, interaction: Interaction, /, **options: Any) -> None:
        """Roll to stop a threat. It costs no action, and one success does it."""
        negate = Negate(**options)
        await self.answer(interaction, NegateForm() if negate == Negate() else negate)

    @threat.command()
    async def land(self, interaction: Interaction) -> None:
        """Admin: nobody rolls to negate the threat, so it lands."""
        await self.answer(interaction, LandThreat())

    @severe.command()
    async def help(self, interaction: Interaction, helping: bool = True, who: Person | None = None) -> None:
        """Step in beside the target, and share the stress.

        Args:
            helping: False steps back
            who: Admin: answer for this player
        """
        await self.answer(interaction, HelpTarget(helping=helping, who=who))

    @severe.command(name="roll")
    async def roll_severe(self, interaction: Interaction, met: NameOption | None = None) -> None:
        """Admin: roll the severe attack. Alone, it lists the conditions to tick.

        Args:
            met: The numbers of the conditions that hold, like 1 4, or 0 for none
        """
        await self.answer(interaction, SevereForm() if met is None else RollSevere(met=met))

    @severe.command()
    async def choose(
        self,
        interaction: Interaction,
        cost: Literal["injury", "overflow", "death"],
        who: Person | None = None,
        sure: bool = False,
    ) -> None:
        """Choose what the worst of a Centipede's severe attack costs you.

        Args:
            cost: An injury and three scars, a strain overflow, or death
            who: Admin: choose for this player
            sure: Do not ask before choosing death
        """
        asked = asking_first(
            ChooseCost(cost=cost, who=who), "vitriol" if cost == "death" else None, sure=sure
        )
        await self.answer(interaction, asked)


class SevereForm(AdminScreen):
    reaction: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the severe attack is still waiting to be rolled."""
        return bool(pending_severe(table.hunt.current_fight(), self.reaction))


@draws
def _severe_form(viewer: Viewer, screen: SevereForm) -> ModalForm:
    """Draw the form in which the Admin says which conditions take dice off a severe attack, and rolls it."""
    hunt, voice = viewer.table.hunt, viewer.voice
    reaction, severe = pending_severe(hunt.current_fight(), screen.reaction)
    attack, warning = attack_of(hunt, reaction), severe_warning(viewer.table.game, hunt, reaction, severe)
    options = {
        str(n): voice.label("{text}", text=catalogued(text)) for n, text in enumerate(warning.conditions, 1)
    }
    hint = f"Each takes one die and 1 stress away. Helpers so far: {len(severe.helpers)}."
    met = Dropdown(name="met", label="Which of these hold?", hint=hint, options=options, most=len(options))
    met.chosen = [str(attack.helping)] if attack.helping and severe.helpers else []
    hits = [hit for hit in warning.hits if hit.who.id in (severe.target, *severe.helpers)]
    text = "\n".join(voice.say("Six dice are {hit}.", hit=line) for line in forecast_lines(voice.say, hits))
    fixed = {"reaction": reaction.id, "stamp": roll_stamp(warning, severe)}
    return ModalForm(attack.name, RollSevere, fixed, [met], text)


@tells
def _counter_possible(card: Card, event: CounterPossible) -> None:
    """Tell the Admin that their reaction is held back, because the players could still counter it."""
    card.line(
        "Reaction #{number} has not landed: the players could counter it. Your words and options wait with "
        "it. Go ahead from its card when they have had the chance.",
        number=event.reaction,
    )


@tells
def _countered(card: Card, event: Countered) -> None:
    card.head("{who} counters with trauma {trauma}", who=event.who.name, trauma=event.trauma)
    card.colour = GREEN
    card.line(
        "🎲 d3: **{die}**. {protected} takes {die} less stress from reaction #{number}, "
        "and the anomaly takes {slashes}.",
        die=event.die,
        protected=event.protected.name,
        number=event.reaction,
        slashes=count(event.slashes, "slash", "slashes"),
    )
    if event.slashes < event.die:
        card.hint("A counter never fills the execution tag.")


@tells
def _counter_waived(card: Card, event: CounterWaived) -> None:
    card.line("{who} will not counter reaction #{number}.", who=event.who, number=event.reaction)


@tells
def _threatened(card: Card, event: Threatened) -> None:
    """Announce a foe's threat and what it will do, with its buttons."""
    what = harm_words(event.harm) if event.outcome == "harm" else THREATS[event.outcome]
    plain = card.voice.say("{what}" + " for {who}" * bool(event.targets), what=what, who=names(event.targets))
    usual = forecast_lines(card.voice.say, event.hits) or [plain] * (
        event.outcome != "change" or not event.effects
    )
    own = [effect_words(card.voice.say, each, names(event.targets), timed=True) for each in event.effects]
    negating = NegateForm(reaction=event.reaction)
    with card.waiting(negating, "**This threat is over.** It was: {what}.", what=[*usual, *own]):
        for line in (*usual, *own):
            card.line("⚠️ Unless someone stops it: **{what}**.", what=line)
        if any(hit.changes or hit.most >= KILLING_BLOW for hit in event.own_hits):
            for line in forecast_lines(card.voice.say, event.own_hits):
                card.line("That would be {hit}.", hit=line)
        card.hint("Any one executioner may roll to negate it. That costs no action, and one success does it.")
    card.button("Negate", negating, Style.GOOD)
    card.button("Land it", LandThreat(reaction=event.reaction, stamp=event.stamp), Style.DANGER)
    card.ping(*[target.id for target in event.targets])


@tells
def _threat_ended(card: Card, event: ThreatEnded) -> None:
    if event.landed:
        card.colour = RED
        # These have lines of their own.
        what = "" if event.outcome in ("harm", "change") else THREATS[event.outcome]
        card.line("**The threat lands:** {what}." if what else "**The threat lands.**", what=what)
    elif event.nobody_left:
        card.line("**The threat comes to nothing:** nobody is left for it to fall on.")
    else:
        card.line("**The threat is negated.**")


@tells
def _severe_began(card: Card, event: SevereBegan) -> None:
    card.line("☠️ **Severe attack: {name}**, on {target}.", name=Term(event.name), target=event.target)
    with card.waiting(SevereForm(reaction=event.reaction), "**This attack is over.**"):
        card.line("It rolls six dice, less one for each of these that holds:")
        for number, condition in enumerate(event.conditions, 1):
            card.line("**{number}.** {condition}", number=number, condition=catalogued(condition))
        for template, hits in (
            ("Six dice are {hit}.", event.hits[:1]),
            ("Helping is {hit}.", event.hits[1:]),
        ):
            for line in forecast_lines(card.voice.say, hits):
                card.line(template, hit=line)
        card.hint("Each die that is taken away is 1 stress less, for the target and for every helper.")
    if event.allies:
        card.button("Step in to help", HelpTarget(reaction=event.reaction, stamp=event.stamp), Style.GOOD)
    card.button("Roll it…", SevereForm(reaction=event.reaction), Style.DANGER)
    rolls = [
        card.option(
            f"{_conditions_met(met)}: roll {SEVERE_DICE - met} dice",
            RollSevere(reaction=event.reaction, count=met, stamp=event.stamp),
        )
        for met in range(len(event.conditions) + 1)
    ]
    card.menu("Or roll at once: how many hold?", rolls)
    card.ping(event.target.id, *[ally.id for ally in event.allies])


def _conditions_met(met: int) -> str:
    """Say how many of a severe attack's conditions hold."""
    return f"{met} conditions hold" if met > 1 else f"{met or 'No'} condition holds"


@tells
def _severe_helped(card: Card, event: SevereHelped) -> None:
    """Say that an ally steps in to help against a severe attack, or steps back."""
    card.line("{who} steps in to help." if event.helping else "{who} steps back.", who=event.who)
    if event.helping:
        card.button("Step back", HelpTarget(reaction=event.reaction, helping=False, who=event.who.id))


@tells
def _severe_rolled(card: Card, event: SevereRolled) -> None:
    card.head("☠️ {name} lands", name=Term(event.name))
    card.colour = RED
    for condition in event.met:
        card.line("One die less: {condition}.", condition=catalogued(condition))
    if not event.met and (fewer := SEVERE_DICE - len(event.faces)):
        card.line(f"{_conditions_met(fewer)}, so it rolls {len(event.faces)} dice.")
    faces = Markup("  ".join("**1**" if face == 1 else str(face) for face in event.faces))
    template = "🎲 {faces} → **{ones}**: {effect}." if event.effect else "🎲 {faces} → **no 1s**."
    card.line(template, faces=faces, ones=count(event.faces.count(1), "one"), effect=Term(event.effect))


@tells
def _severe_choice_due(card: Card, event: SevereChoiceDue) -> None:
    """Ask the victim of a severe attack to choose what it costs them."""
    choosing = ChooseCost(cost="injury", who=event.who.id)
    with card.waiting(choosing, "What it costs {who} is settled.", who=event.who):
        card.line("**{who} has to choose** what it costs.", who=event.who)
    card.new_row()
    vitriol_buttons(card, event.who)
    card.ping(event.who.id)
