"""Traits at work."""

from cogs.cards.card import GREEN, RED, Card
from cogs.cards.events.registry import tells
from cogs.cards.events.rolls import roll_result
from cogs.cards.phrases import names, number_name
from cogs.cards.roll_phrases import change_words
from cogs.cards.trait_phrases import changes_words, cost_words, uses_words
from cogs.controls.buttons import Option
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Markup, count
from rules.actions.traits import TickBox, Use
from rules.events import traits
from rules.refusal import Term
from rules.state.base import Who

USE_A_TRAIT = "Use a trait"
QUESTION_DIGITS = 6  # a veteran's card is mostly ids, and is sent again when it loses a button


@tells
def _trait_used(card: Card, event: traits.TraitUsed) -> None:
    card.head("{who} uses {name}", who=event.who.name if event.who else Term("The foe"), name=event.name)
    card.quote(event.text)
    card.quote(event.note)
    notes = [f"Uses: {uses_words(event.uses)}."] if event.uses else []
    if event.used_up:
        notes = ["It is used up, and leaves the sheet when the hunt ends."]
    if event.up_to:
        notes.append(f"Bursts paid: {event.bursts} of up to {event.up_to}. `/burst` pays one more.")
    notes += ["No roll: {box}."] * bool(event.skipped) + ["The Admin allows it."] * event.allowed
    if notes:
        card.line(f"*{' '.join(notes)}*", box=event.skipped)


@tells
def _trait_used_in_secret(card: Card, event: traits.TraitUsedInSecret) -> None:
    _trait_used(card, event.use)
    card.quote(event.notes)


@tells
def _cost_settled(card: Card, event: traits.CostSettled) -> None:
    if event.due or event.returned:
        card.about(
            event.who,
            "{who} pays for {name}" if event.due else "{who} gets back what {name} cost",
            name=event.name,
        )
    else:
        card.line("{name} costs nothing on a failure.", name=event.name)


@tells
def _free_burst_changed(card: Card, event: traits.FreeBurstChanged) -> None:
    card.tally(event.who, card.voice.own("the next burst is free" if event.gained else "that burst is free"))


@tells
def _trait_fired(card: Card, event: traits.TraitFired) -> None:
    say = card.voice.say
    template = (
        "✨ **{name}**" + " ({who})" * bool(event.who) if event.name else "✨ Something hidden is at work"
    )
    parts = [say(template, name=event.name, who=event.who or "")]
    if event.ticked:
        parts.append(say("{box}", box=trait_phrase(event.ticked)))
    if event.gates:
        parts.append(say("d6: {faces}" + ", so nothing happens" * event.missed, faces=_bold(event.gates)))
    if event.faces:
        parts.append(say("rolls {faces}", faces=_bold(event.faces)))
    for lasting in event.lasting:
        words = "{what}" + ", for {on}" * bool(lasting.on) + ", if “{ask}”" * bool(lasting.ask)
        what = changes_words(say, [lasting.changes], lasting.until)
        parts.append(say(words, what=what, on=names(lasting.on), ask=trait_phrase(lasting.ask)))
    parts += [
        say("{words}", words=trait_phrase(words)) if words else say("remember it now")
        for words in event.reminders
    ]
    if event.left_to_table:
        parts.append(say("left to the table: {what}", what=changes_words(say, event.left_to_table)))
    parts += [say("not applied: {why}", why=why) for why in event.failures]
    if event.uses:
        parts.append(Markup(uses_words(event.uses)))
    card.lines.append(" · ".join(parts))


@tells
def _trait_fired_in_secret(card: Card, event: traits.TraitFiredInSecret) -> None:
    _trait_fired(card, event.fired)


@tells
def _standing_changed(card: Card, event: traits.StandingChanged) -> None:
    number = Term(number_name(event.number).lower())
    if not (event.now or event.sources):
        card.about(event.who, "No trait changes {who}'s {number} any more", number=number)
    elif not event.now:
        template = "✨ {who}: the changes to {number} from {sources} cancel out"
        card.about(event.who, template, number=number, sources=event.sources)
        return
    change = f"{event.now:+} {{number}} from {{sources}}"
    if event.number == "light_injuries":
        change = f"with {{sources}}, maximum stress ignores {count(event.now, 'injury', 'injuries')}"
    card.about(
        event.who, f"✨ {{who}}: {change}", number=number, sources=event.sources or Term("something hidden")
    )


def box_option(card: Card, question: str, box: traits.Box) -> Option:
    label = card.voice.label
    asked, pick = label("{words}", words=trait_phrase(box.label)), box.pick.name if box.pick else ""
    does = [box.trait * bool(asked), "by a d6: " * box.by_die + changes_words(label, box.changes)]
    if box.scope:
        words = f"{_scope_words(box)}: {asked or box.trait}"
    elif box.cost is not None and box.holder:
        words = label("{who}: {name}", who=box.holder, name=box.trait)
        words = " · ".join(filter(None, (f"{words} for {pick}" if pick else words, asked)))
        does[0] = label(cost_words(*box.cost.items()))
    else:
        words = " · ".join(filter(None, (asked or box.trait, pick)))
    return Option(
        words, TickBox(box=box.key, question=question[-QUESTION_DIGITS:]), " · ".join(filter(None, does))
    )


def _scope_words(box: traits.Box) -> str:
    return traits.SCOPE_WORDS[box.scope].capitalize() + (f", {box.pick.name}" if box.pick else "")


@tells
def _traits_asked(card: Card, event: traits.TraitsAsked) -> None:
    options, first = [box_option(card, event.question, box) for box in event.boxes], event.boxes[0]
    named = list(dict.fromkeys(box.trait for box in event.boxes if box.trait))
    if first.scope:
        card.line("☑️ Set what holds for the rest of the scene: {traits}.", traits=named)
        card.hint("You are not asked again in this scene. React…, your panel and `/tick` have these too.")
        card.menu("For the rest of the scene", options)
    elif first.cost is not None and first.holder:
        _name_as_usable(card, first.holder, first.trait)
        _offer(card, USE_A_TRAIT, options)
    else:
        holders = {box.holder.id: box.holder for box in event.boxes if box.holder}
        whom = names(event.about or list(holders.values()))
        task = "Tick what holds" if any(box.label for box in event.boxes) else "Pick whom it is for"
        card.line(f"☑️ {task}" + " ({who})" * bool(whom) + ": {traits}." * bool(named), who=whom, traits=named)
        _offer(card, task, options)


@tells
def _scene_box_set(card: Card, event: traits.SceneBoxSet) -> None:
    box = event.box
    card.line(
        "✅ {scope}: {words} ({name}).",
        scope=_scope_words(box),
        words=trait_phrase(box.label),
        name=box.trait,
    )


@tells
def _diverted(card: Card, event: traits.Diverted) -> None:
    card.line("🛡️ **{who} takes {ally}'s place** ({name}).", who=event.who, ally=event.ally, name=event.name)


@tells
def _traits_asked_in_secret(card: Card, event: traits.TraitsAskedInSecret) -> None:
    _traits_asked(card, event.asked)


@tells
def _uses_offered(card: Card, event: traits.UsesOffered) -> None:
    label = card.voice.label
    options = [
        Option(
            label(
                "{who}: {name}" + " for {ally}" * bool(offer.ally),
                who=offer.who,
                name=offer.name,
                ally=offer.ally or "",
            ),
            Use(name=offer.key, ally=offer.ally.id if offer.ally else None, stamp=offer.stamp),
            str(changes_words(label, [offer.changes])),
        )
        for offer in event.offers
    ]
    for offer in event.offers:
        _name_as_usable(card, offer.who, offer.name)
    _offer(card, USE_A_TRAIT, options)


@tells
def _roll_changed(card: Card, event: traits.RollChanged) -> None:
    card.colour = GREEN if event.successes else RED
    result = Markup(roll_result(event.faces, event.pool, event.hard, event.successes))
    template = "🎲 {who}: {result}" + " (was {before})" * (event.successes != event.successes_before)
    card.line(template, who=event.roller, result=result, before=event.successes_before)
    # Slashes get lines of their own, when the roll has earned any.
    if told := [each for each in event.changes if each.quantity != "slashes" or not event.successes]:
        card.line("*Now with {changes}.*", changes=[change_words(card.voice.say, each) for each in told])


@tells
def _bought_from_other_list(card: Card, event: traits.BoughtFromOtherList) -> None:
    words = "It belongs to {group}, which {who} does not have. If the Admin does not allow that, `/undo` takes it back."
    card.line(words, who=event.who, group=event.group)


@tells
def _trait_discarded(card: Card, event: traits.TraitDiscarded) -> None:
    card.tally(event.who, card.voice.say("{name} is used up", name=event.name))


def _offer(card: Card, task: str, options: list[Option]) -> None:
    card.trait_choices.setdefault(task, []).extend(options)


def _name_as_usable(card: Card, who: Who, trait: str) -> None:
    card.usable_traits[card.voice.label("{who}'s {trait}", who=who, trait=trait)] = None


def _bold(faces: list[int]) -> Markup:
    return Markup(" ".join(f"**{face}**" for face in faces))
