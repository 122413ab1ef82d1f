"""Traits at work."""

from cogs.cards.card import GREEN, RED, Card
from cogs.cards.crowding import LONGEST_LABEL, MOST_OF_A_GROUP
from cogs.cards.events.registry import tells
from cogs.cards.events.rolls import roll_result
from cogs.cards.phrases import names, number_name
from cogs.cards.roll_phrases import change_words
from cogs.cards.trait_phrases import box_option_words, changes_words, scope_words, uses_words
from cogs.controls.buttons import Button, Option
from cogs.controls.trait_screens import CardBoxesForm
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Markup, count
from rules.actions.traits import TickBox
from rules.events import traits
from rules.refusal import Term

ALL_TRAITS = "Traits…"
QUESTION_DIGITS = 6  # a veteran's card is mostly ids, and is sent again when it loses a button


@tells
def _trait_used(card: Card, event: traits.TraitUsed) -> None:
    card.head("{who} uses {name}", who=event.who.name if event.who else Term("The foe"), name=event.name)
    card.quote(event.text)
    card.quote(event.note)
    notes = [f"Uses: {uses_words(event.uses)}."] if event.uses else []
    if event.used_up:
        notes = ["It is used up, and leaves the sheet when the hunt ends."]
    if event.cat is not None:
        notes.append(f"At CAT {event.cat}.")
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
        words += (
            ", if the Admin says so" * (lasting.unsure and not lasting.ask)
            + ", after the next roll" * lasting.waits
        )
        words += f", on {count(lasting.charges or 0, 'roll')}" * (lasting.charges is not None)
        what = changes_words(say, [lasting.changes], None if lasting.charges is not None else lasting.until)
        parts.append(say(words, what=what, on=names(lasting.on), ask=trait_phrase(lasting.ask)))
    parts += [say("keeps **{words}**", words=trait_phrase(each.words)) for each in event.kept]
    parts += [
        say("{words}: {who}", words=trait_phrase(words), who=who) for words, who in event.remembered.items()
    ]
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
    words, does = box_option_words(card.voice, box)
    return Option(words, TickBox(box=box.key, question=question[-QUESTION_DIGITS:]), does)


@tells
def _continued(card: Card, event: traits.Continued) -> None:
    card.continues = event.topic


@tells
def _traits_asked(card: Card, event: traits.TraitsAsked) -> None:
    """Give a button to each box that one press can answer, and one for the form that has the rest."""
    if not event.topic:
        _list_boxes(card, event)
        return
    card.topics += [event.topic] * (event.topic not in card.topics)
    in_form = [box for box in event.boxes if not _is_one_press(box, event.boxes)]
    pressed = [box for box in event.boxes if box not in in_form]
    form = _form_button(card, event.topic, {*event.behind, *(box.trait for box in event.boxes)})
    for box in pressed:
        option = box_option(card, event.question, box)
        label = " · ".join(filter(None, (option.label, option.description)))
        card.controls.append(
            Button(label if len(label) <= LONGEST_LABEL else option.label, option.intent, group=form)
        )
    if (event.behind or in_form) and form not in card.controls:
        card.controls.append(form)


def _is_one_press(box: traits.Box, boxes: list[traits.Box]) -> bool:
    """Whether a box leaves nothing else to say: a use may have a burst to pay for, or conditions to pick among."""
    if box.cost is None:
        return True
    alone = not any(other.label for other in boxes if (other.holder, other.trait) == (box.holder, box.trait))
    return alone and not (box.cost.get("bursts") or box.cost.get("up_to"))


def _form_button(card: Card, topic: str, named: set[str]) -> Button:
    """Return the card's one button for its form, which bears a trait's name for as long as it is about only that."""
    label = card.voice.label("{name}…", name=min(named)) if len(named) == 1 and all(named) else ALL_TRAITS
    buttons = [each for each in card.controls if isinstance(each, Button)]
    for form in (*buttons, *(each.group for each in buttons)):
        if isinstance(form, Button) and isinstance(form.intent, CardBoxesForm):
            form.label = label if label == form.label else ALL_TRAITS
            return form
    return Button(label, CardBoxesForm(topic=topic))


def _list_boxes(card: Card, event: traits.TraitsAsked) -> None:
    """Put a foe's boxes to the Admin, on a card that nobody else sees."""
    options = [box_option(card, event.question, box) for box in event.boxes]
    named = list(dict.fromkeys(box.trait for box in event.boxes if box.trait))
    if event.boxes[0].scope:
        card.line("☑️ Set what holds for the rest of the scene: {traits}.", traits=named)
        card.hint("You are not asked again in this scene. React…, your panel and `/tick` have these too.")
        card.menu("For the rest of the scene", options)
        return
    whom = names(event.about)
    task = "Tick what holds" if any(box.label for box in event.boxes) else "Pick whom it is for"
    card.line(f"☑️ {task}" + " ({who})" * bool(whom) + ": {traits}." * bool(named), who=whom, traits=named)
    labels = [" · ".join(filter(None, (each.label, each.description))) for each in options]
    if (
        len(options) > MOST_OF_A_GROUP
        or max(map(len, labels)) > LONGEST_LABEL
        or len({*labels}) < len(labels)
    ):
        card.menu(task, options)
    else:
        card.controls += [Button(label, each.intent) for label, each in zip(labels, options, strict=True)]


@tells
def _habits_set(card: Card, event: traits.HabitsSet) -> None:
    for words, named in (("Always holds for {who}", event.always), ("Never asked of {who}", event.never)):
        card.line(words + ": {named}.", who=event.who, named=named or Term("nothing"))
    card.hint("Your sheet's Change… menu has these.")


@tells
def _scene_box_set(card: Card, event: traits.SceneBoxSet) -> None:
    box = event.box
    card.line(
        "✅ {scope}: {words} ({name}).",
        scope=scope_words(box),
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
def _roll_changed(card: Card, event: traits.RollChanged) -> None:
    card.colour = GREEN if event.successes else RED
    result = Markup(roll_result(event.faces, event.pool, event.hard, event.successes))
    template = "🎲 {who}: {result}" + " (was {before})" * (event.successes != event.successes_before)
    with card.section(f"dice {event.roll}"):
        if event.given_up:
            card.line("🎲 {who} gives the roll up. It counts for nothing.", who=event.roller)
        else:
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


def _bold(faces: list[int]) -> Markup:
    return Markup(" ".join(f"**{face}**" for face in faces))
