"""Fights."""

from cogs.cards.card import GREEN, RED, Card
from cogs.cards.events.registry import tells
from cogs.cards.events.rolls import RISK_LINE
from cogs.cards.harm_phrases import forecast_lines, stress_range, workings
from cogs.cards.phrases import THREATS, harm_words, names, the_anomaly
from cogs.cards.trait_phrases import complication_words, effect_words
from cogs.controls.buttons import Button, Style
from cogs.controls.screens import ConfirmLoss, NegateForm, RollForm, SevereForm, ShowReaction
from cogs.text.vocabulary import catalogued
from cogs.text.voice import Markup, count
from rules.actions.conflict import EndRound, HelpTarget, LandThreat, SwitchComplication
from rules.actions.counter import Counter, WaiveCounter
from rules.actions.fate import VITRIOL_SCARS, ChooseCost
from rules.actions.reactions import React, TraceReacts
from rules.actions.scenes import EndFight
from rules.effects.harm import KILLING_BLOW
from rules.effects.hits import DEFENDER_HURT_UP_TO, DEFENDER_STRESS
from rules.effects.modifiers import DEFENCE_BY_DIE
from rules.events import conflict
from rules.names import handle
from rules.refusal import Term
from rules.state.base import Who

_REACTED = {
    "attack": "{foe} attacks",
    "complication": "{foe} complicates things",
    "threat": "{foe} threatens",
    "severe": "{foe} gathers itself",
    "other": "{foe} reacts",
    "dismiss": "No reaction comes",
}
_HELD = {
    "attack": "attack",
    "complication": "complication",
    "threat": "threat",
    "severe": "severe attack",
    "other": "reaction",
    "dismiss": "dismissal",
}


def answer_buttons(card: Card, offer: conflict.Offer, foe: str | None = None) -> None:
    """The answers that need no form, and the workings of an attack whose number is not the die's."""
    if offer.held not in (None, "attack", "dismiss"):
        go_ahead = React(kind=offer.held, roll=offer.id, foe=foe)
        card.button(f"Go ahead with the {_HELD[offer.held]}", go_ahead, Style.DANGER)
    if offer.hits:
        attack = React(kind="attack", roll=offer.id, foe=foe, stamp=offer.stamp)
        card.button("Attack: {stress}", attack, Style.DANGER, stress=stress_range(offer.hits))
    if any(hit.changes or hit.most != offer.hits[0].most for hit in offer.hits):
        for line in forecast_lines(card.voice.say, offer.hits):
            card.line("An attack would be {hit}.", hit=line)


def _reaction_buttons(card: Card, offer: conflict.Offer) -> None:
    earlier, card.controls = card.controls, []  # the next step comes first
    answer_buttons(card, offer)
    card.controls.append(Button("React…", ShowReaction(roll=offer.id), opens_the_rest=True))
    card.controls.append(Button("Dismiss", React(kind="dismiss", roll=offer.id), spare=1))
    card.controls += earlier


def vitriol_buttons(card: Card, who: Who, whose: str | None = None) -> None:
    label = f"{{who}}: an injury and {VITRIOL_SCARS} scars"
    card.button(label, ChooseCost(cost="injury", who=who.id, whose=whose), Style.MAIN, who=who.name)
    card.button("{who}: strain overflow", ChooseCost(cost="overflow", who=who.id, whose=whose), who=who.name)
    card.button("{who}: death…", ConfirmLoss(way="vitriol", who=who.id), Style.DANGER, who=who.name)


@tells
def _reaction_opened(card: Card, event: conflict.ReactionOpened) -> None:
    offer = event.offer
    if event.free:
        card.head("The traces take their free reaction")
    opened = card.voice.say(
        "Reaction #{number} is open" + " for {foe}" * bool(offer.foe), number=offer.number, foe=offer.foe
    )
    risk = [place for place, line in enumerate(card.lines) if line.startswith(RISK_LINE)]
    if risk and offer.rollers:
        card.lines[risk[-1]] += f". {opened}."
    else:
        card.lines.append(f"{opened} (die {offer.die}).")
    _reaction_buttons(card, offer)
    later, card.controls = card.controls, []  # the players' chance comes before the Admin's answer
    for trauma in offer.traumas:
        label = "Counter" if len(offer.traumas) == 1 else f"Counter with trauma {trauma}"
        card.controls.append(
            Button(label, Counter(trauma=trauma, roll=offer.id), Style.GOOD, group="Counter…")
        )
    for trauma in offer.could_counter:
        if trauma not in offer.traumas:
            card.later_button(
                f"Counter with trauma {trauma}", Counter(trauma=trauma, roll=offer.id), Style.GOOD
            )
    asked_first = offer.rollers if offer.traumas and card.settings.pace == "post" else []
    if asked_first:
        card.button("No counter", WaiveCounter(roll=offer.id))
        card.ping(*[roller.id for roller in asked_first])
    else:
        card.ping(event.admin)
    if len(card.controls) > 1:
        card.new_row()
    card.controls += later


@tells
def _counter_possible(card: Card, event: conflict.CounterPossible) -> None:
    card.line(
        "Reaction #{number} has not landed: the players could counter it. Your words and options wait with "
        "it. Go ahead from its card when they have had the chance.",
        number=event.reaction,
    )


@tells
def _held_answer_dropped(card: Card, event: conflict.HeldAnswerDropped) -> None:
    unsaid = " Its words were not posted:" if event.say else ""
    card.line(f"That took the place of the {_HELD[event.kind]} that you had waiting.{unsaid}")
    card.quote(event.say)


@tells
def _special_ready(card: Card, event: conflict.SpecialReady) -> None:
    card.line("That die lets **{name}** use their special reaction:", name=event.name)
    card.quote(event.special)


@tells
def _countered(card: Card, event: conflict.Countered) -> None:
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
def _counter_waived(card: Card, event: conflict.CounterWaived) -> None:
    card.line("{who} will not counter reaction #{number}.", who=event.who, number=event.reaction)


@tells
def _reaction_awaited(card: Card, event: conflict.ReactionAwaited) -> None:
    _reaction_buttons(card, event.offer)
    card.ping(event.admin)


@tells
def _reacted(card: Card, event: conflict.Reacted) -> None:
    foe = event.foe or (the_anomaly(event.letter) if event.anomaly else Term("The opposition"))
    card.head(_REACTED[event.kind], foe=foe)
    if event.kind != "dismiss":
        card.colour = RED
    if event.kind == "other":
        against = ", against {who}" if event.against else ""
        card.line(f"It is one of its {event.strength} reactions{against}.", who=names(event.against))
    card.hint("Reaction #{number}, on a die of {die}.", number=event.number, die=event.die)


@tells
def _reactions_lapsed(card: Card, event: conflict.ReactionsLapsed) -> None:
    card.line("{reactions} lapsed with the scene.", reactions=count(event.count, "open reaction"))


@tells
def _reaction_withdrawn(card: Card, event: conflict.ReactionWithdrawn) -> None:
    card.line("Reaction #{number} is withdrawn.", number=event.number)


@tells
def _stress_split(card: Card, event: conflict.StressSplit) -> None:
    why = workings(card.voice.say, event.amount, event.changes)
    card.line("It splits {amount} stress{why}.", amount=event.amount, why=why)


@tells
def _complication_set(card: Card, event: conflict.ComplicationSet) -> None:
    if event.active:
        does = complication_words(
            card.voice.say, event.effect, event.does, names(event.only), names(event.victims)
        )
        card.line(
            "While {name} holds" + (": " if event.does else ", ") + "{does}.", name=event.name, does=does
        )
        card.hint("Roll against its tag to end it.")
    else:
        card.line("{name} does not apply for now.", name=event.name)
    label = "Switch it off" if event.active else "Switch it on"
    card.button(label, SwitchComplication(name=handle(event.name), active=not event.active))


@tells
def _threatened(card: Card, event: conflict.Threatened) -> None:
    what = harm_words(event.harm) if event.outcome == "harm" else THREATS[event.outcome]
    plain = card.voice.say("{what}" + " for {who}" * bool(event.targets), what=what, who=names(event.targets))
    usual = forecast_lines(card.voice.say, event.hits) or [plain] * (
        event.outcome != "change" or not event.effects
    )
    own = [effect_words(card.voice.say, each, names(event.targets), timed=True) for each in event.effects]
    for line in (*usual, *own):
        card.line("⚠️ Unless someone stops it: **{what}**.", what=line)
    if any(hit.changes or hit.most >= KILLING_BLOW for hit in event.own_hits):
        for line in forecast_lines(card.voice.say, event.own_hits):
            card.line("That would be {hit}.", hit=line)
    card.hint("Any one executioner may roll to negate it. That costs no action, and one success does it.")
    card.button("Negate", NegateForm(reaction=event.reaction), Style.GOOD)
    card.button("Land it", LandThreat(reaction=event.reaction, stamp=event.stamp), Style.DANGER)
    card.ping(*[target.id for target in event.targets])


@tells
def _threat_ended(card: Card, event: conflict.ThreatEnded) -> None:
    if event.landed:
        card.colour = RED
        what = "" if event.outcome == "harm" else THREATS[event.outcome]  # harm has lines of its own
        card.line("**The threat lands:** {what}." if what else "**The threat lands.**", what=what)
    elif event.nobody_left:
        card.line("**The threat comes to nothing:** nobody is left for it to fall on.")
    else:
        card.line("**The threat is negated.**")


@tells
def _severe_began(card: Card, event: conflict.SevereBegan) -> None:
    card.line("☠️ **Severe attack: {name}**, on {target}.", name=Term(event.name), target=event.target)
    card.line("It rolls six dice, less one for each of these that holds:")
    for number, condition in enumerate(event.conditions, 1):
        card.line("**{number}.** {condition}", number=number, condition=catalogued(condition))
    for template, hits in (("Six dice are {hit}.", event.hits[:1]), ("Helping is {hit}.", event.hits[1:])):
        for line in forecast_lines(card.voice.say, hits):
            card.line(template, hit=line)
    card.hint("Each die that is taken away is 1 stress less, for the target and for every helper.")
    if event.allies:
        card.button("Step in to help", HelpTarget(reaction=event.reaction, stamp=event.stamp), Style.GOOD)
    card.button("Roll it…", SevereForm(reaction=event.reaction), Style.DANGER)
    card.ping(event.target.id, *[ally.id for ally in event.allies])


@tells
def _severe_helped(card: Card, event: conflict.SevereHelped) -> None:
    card.line("{who} steps in to help." if event.helping else "{who} steps back.", who=event.who)
    if event.helping:
        card.button("Step back", HelpTarget(reaction=event.reaction, helping=False, who=event.who.id))


@tells
def _severe_rolled(card: Card, event: conflict.SevereRolled) -> None:
    card.head("☠️ {name} lands", name=Term(event.name))
    card.colour = RED
    for condition in event.met:
        card.line("One die less: {condition}.", condition=catalogued(condition))
    faces = Markup("  ".join("**1**" if face == 1 else str(face) for face in event.faces))
    template = "🎲 {faces} → **{ones}**: {effect}." if event.effect else "🎲 {faces} → **no 1s**."
    card.line(template, faces=faces, ones=count(event.faces.count(1), "one"), effect=Term(event.effect))


@tells
def _severe_choice_due(card: Card, event: conflict.SevereChoiceDue) -> None:
    card.line("**{who} has to choose** what it costs.", who=event.who)
    card.new_row()
    vitriol_buttons(card, event.who)
    card.ping(event.who.id)


@tells
def _round_began(card: Card, event: conflict.RoundBegan) -> None:
    card.head("Round {number}", number=event.number)
    if event.fighters:
        card.line("To act, in any order: {fighters}.", fighters=names(event.fighters))
    if event.still_open:
        card.line(
            "⚠️ Still open from before: {reactions}.",
            reactions=[Markup(f"reaction #{n}") for n in event.still_open],
        )
    card.button("🎲 Roll", RollForm(), Style.MAIN)
    card.ping(*[who.id for who in event.fighters])


@tells
def _round_complete(card: Card, event: conflict.RoundComplete) -> None:
    card.hint("Everyone has acted this round.")
    if event.traces_may_react:
        card.controls.append(Button("Traces react", TraceReacts(round=event.round), Style.DANGER, spare=2))
    # An open reaction's card can do without these, since answering it offers them again.
    card.controls.append(Button("End the round", EndRound(round=event.round), Style.MAIN, spare=2))
    card.ping(event.admin)


@tells
def _no_foe_left(card: Card, event: conflict.NoFoeLeft) -> None:
    card.hint("No foe is left. Ending the fight lapses any reaction that is still open.")
    card.controls.insert(0, Button("End the fight", EndFight(scene=event.scene), Style.MAIN))
    card.ping(event.admin)


@tells
def _acted_twice(card: Card, event: conflict.ActedTwice) -> None:
    card.hint("{who} had already acted this round.", who=event.who.name)


@tells
def _defended(card: Card, event: conflict.Defended) -> None:
    card.line("🛡️ **{who} defends {ally}** against their next stress.", who=event.who, ally=event.ally)
    card.hint(
        "A d6 takes {usual} off it, or {best} on a 6. On 1 to {hurt}, {who} takes {price}.",
        usual=-DEFENCE_BY_DIE[0],
        best=-DEFENCE_BY_DIE[-1],
        hurt=DEFENDER_HURT_UP_TO,
        who=event.who.name,
        price=DEFENDER_STRESS,
    )


@tells
def _left_fight(card: Card, event: conflict.LeftFight) -> None:
    if event.still_aimed:
        aimed = [Markup(f"reaction #{number}") for number in event.still_aimed]
        card.line("{who} flees the fight, but cannot outrun {aimed}.", who=event.who, aimed=aimed)
    else:
        template = "{who} flees the fight, and is safe." if event.fled else "{who} is out of the fight."
        card.line(template, who=event.who)


@tells
def _party_split(card: Card, event: conflict.PartySplit) -> None:
    card.line("**In the fight:** {who}.", who=names(event.inside) or Term("nobody"))
    if event.outside:
        card.line("**Elsewhere:** {who}.", who=names(event.outside))
