"""The boxes that traits leave on cards: their buttons, the forms that answer them, and standing answers."""

from cogs.cards import LONGEST_LABEL, MOST_OF_A_GROUP, Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Button, Option, Screen
from cogs.controls.forms import Dropdown, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.phrases import names
from cogs.features.common.screens import HabitsForm
from cogs.features.common.trait_phrases import (
    box_name,
    box_option_words,
    changes_words,
    scope_words,
)
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import trait_phrase
from rules.context import check_alive
from rules.events import traits
from rules.features.trait_use import AnswerCard, SetHabits, TickBox, habit_boxes
from rules.refusal import Refusal, Stale, Term
from rules.state.table import Table
from rules.state.traits import Habit
from rules.traits.clauses import Clause
from rules.triggers.costs import costs_bursts
from rules.triggers.open_boxes import boxes_open_to

_HABITS: dict[Habit, tuple[str, str]] = {
    "always": ("Always holds for me", "It then counts on every roll, with nothing to tick."),
    "never": ("Never ask me about", "Cards stop pointing it out. It can still be ticked."),
}
ALL_TRAITS = "Traits…"
QUESTION_DIGITS = 6  # a veteran's card is mostly ids, and is sent again when it loses a button


class CardBoxesForm(Screen):
    """Shows whoever opens it all of one card's boxes that are theirs."""

    topic: str

    def is_live(self, table: Table) -> bool:
        """Whether the card still has a trait's question with a box to tick."""
        idle = [each.idle for each in table.game.traits.questions if each.topic == self.topic]
        if not idle:
            raise Stale("That card has no question left.")
        return not all(idle)


@draws
def _card_boxes_form(viewer: Viewer, screen: CardBoxesForm) -> ModalForm:
    """Draw the form in which someone answers the trait questions that a card has for them."""
    game, label = viewer.table.game, viewer.voice.label
    boxes = boxes_open_to(game, viewer.actor.id, viewer.by_admin, screen.topic)
    if not boxes:
        raise Refusal("Nothing on that card is yours to answer now. `/use` makes any use of a trait.")
    boxes = sorted(boxes, key=lambda box: box.uses)[:MOST_OPTIONS]
    words = {box.key: box_option_words(viewer.voice, box.shown(game), mine=viewer.actor.id) for box in boxes}
    inputs: list[Input] = [
        Dropdown(
            name="boxes",
            label="What holds, and what do you use?" if any(box.uses for box in boxes) else "What holds?",
            hint=label("Pick all that apply. The card is then updated."),
            options={key: name for key, (name, _) in words.items()},
            descriptions={key: does for key, (_, does) in words.items() if does},
            most=len(boxes),
            gives="list",
        )
    ]
    if sheet := game.sheets.get(viewer.actor.id):
        own = [box for box in boxes if box.holder.sheet is sheet]
        if any(box.uses and costs_bursts(box.held) for box in own):
            inputs.append(fields.payment(viewer, sheet))
        standing = {each.habit: each for box in own if not box.uses for each in box.effects if each.habit}
        inputs += [_habit_menu(viewer, habit, standing) for habit in _HABITS if standing]
    return ModalForm("Traits", AnswerCard, {"topic": screen.topic}, inputs)


@draws
def _habits_form(viewer: Viewer, screen: HabitsForm) -> ModalForm:
    """Draw the form that sets which of a sheet's trait conditions always hold, or are never asked."""
    sheet = check_alive(viewer.sheet(screen.who))
    standing = dict([*habit_boxes(viewer.table.game, sheet).items()][:MOST_OPTIONS])
    if not standing:
        raise Refusal("None of {name}'s traits has a standing condition.", name=sheet.name)
    inputs = list[Input]()
    for habit in _HABITS:
        menu = _habit_menu(viewer, habit, standing)
        menu.chosen, menu.edits = [key for key in standing if sheet.habits.get(key) == habit], True
        inputs.append(menu)
    return ModalForm("Standing conditions", SetHabits, {"who": sheet.owner}, inputs)


def _habit_menu(viewer: Viewer, habit: Habit, standing: dict[str, Clause]) -> Dropdown:
    """Return the menu that picks the trait conditions to give one standing answer: always or never."""
    label = viewer.voice.label
    return Dropdown(
        name=habit,
        label=_HABITS[habit][0],
        hint=_HABITS[habit][1],
        options={
            key: box_name(label, f"{each.held.name}: {each.effect.ask}", each.effect.ask)
            for key, each in standing.items()
        },
        descriptions={key: changes_words(label, [each.changes]) for key, each in standing.items()},
        most=len(standing),
        gives="list",
    )


def box_option(card: Card, question: str, box: traits.Box) -> Option:
    """Return the menu option that ticks one of a trait's boxes."""
    words, does = box_option_words(card.voice, box)
    return Option(words, TickBox(box=box.key, question=question[-QUESTION_DIGITS:]), does)


@tells
def _continued(card: Card, event: traits.Continued) -> None:
    """Mark the card as an update to the earlier card on the same topic."""
    card.continues = event.topic


@tells
def _traits_asked(card: Card, event: traits.TraitsAsked) -> None:
    """Give a button to each box that one press can answer, and one for the form that has the rest."""
    if not event.topic:
        _list_boxes(card, event)
        return
    card.topics += [event.topic] * (event.topic not in card.topics)
    picks = (
        (box.holder, box.trait) for box in event.boxes if box.pick and box.cost is None and not box.label
    )
    for holder, trait in {(holder.id, trait): (holder, trait) for holder, trait in picks if holder}.values():
        card.line("☑️ {who} picks someone for **{trait}**.", who=holder, trait=trait)
    in_form = [box for box in event.boxes if not _is_one_press(box, event.boxes)]
    pressed = [box for box in event.boxes if box not in in_form]
    form = _form_button(card, event.topic, {*event.behind, *(box.trait for box in event.boxes)})
    for box in pressed:
        option = box_option(card, event.question, box)
        label = _on_one_line(option)
        card.controls.append(
            Button(label if len(label) <= LONGEST_LABEL else option.label, option.intent, group=form)
        )
    if (event.behind or in_form) and form not in card.controls:
        card.controls.append(form)


def _on_one_line(option: Option) -> str:
    """Return an option's label and description as the label of a button."""
    return " · ".join(filter(None, (option.label, option.description)))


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
    any_box = TickBox(box="", question=event.question[-QUESTION_DIGITS:])
    closed = "☑️ This question is closed" + ": {traits}" * bool(named) + "."
    if event.boxes[0].scope:
        with card.waiting(any_box, closed, traits=named):
            card.line("☑️ Set what holds for the rest of the scene: {traits}.", traits=named)
            card.hint("You are not asked again in this scene. React… and your panel have these too.")
        card.menu("For the rest of the scene", options)
        return
    whom = names(event.about)
    for option in options if whom else ():  # one message can hold the same question about two people
        option.label += card.voice.label(" ({who})", who=whom)
    task = "Tick what holds" if any(box.label for box in event.boxes) else "Pick whom it is for"
    with card.waiting(any_box, closed, traits=named):
        card.line(f"☑️ {task}" + " ({who})" * bool(whom) + ": {traits}." * bool(named), who=whom, traits=named)
    labels = [_on_one_line(each) for each in options]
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
    """Confirm which trait conditions always hold for an executioner, and which are never asked."""
    for words, named in (("Always holds for {who}", event.always), ("Never asked of {who}", event.never)):
        card.line(words + ": {named}.", who=event.who, named=named or Term("nothing"))
    card.hint("Your sheet's Change… menu has these.")


@tells
def _scene_box_set(card: Card, event: traits.SceneBoxSet) -> None:
    """Confirm how the Admin has settled a foe's condition for the rest of the scene."""
    box = event.box
    card.line(
        "✅ {scope}: {words} ({name}).",
        scope=scope_words(box),
        words=trait_phrase(box.label),
        name=box.trait,
    )


@tells
def _traits_asked_in_secret(card: Card, event: traits.TraitsAskedInSecret) -> None:
    _traits_asked(card, event.asked)
