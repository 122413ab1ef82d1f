"""The forms in which a player answers what traits ask: before a use, after a card, and once and for all."""

from cogs.cards.trait_card import trait_gist
from cogs.cards.trait_phrases import box_name, box_option_words, changes_words, trait_terms
from cogs.controls.buttons import MOST_OPTIONS
from cogs.controls.forms import Dropdown, Input, ModalForm, TextBox
from cogs.controls.trait_screens import CardBoxesForm, HabitsForm, UseForm
from cogs.pages import fields
from cogs.pages.registry import Viewer, draws
from cogs.text.voice import count
from rules import limits
from rules.actions.traits import AnswerCard, SetHabits, Use, habit_boxes, use_choices
from rules.effects.targets import likely_target, main_foes
from rules.names import excerpt
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.state.traits import Habit, TraitUse
from rules.traits.clauses import Clause
from rules.triggers.costs import check_usable, costs_bursts
from rules.triggers.open_boxes import boxes_open_to
from rules.turn import check_alive

_PLACES = 5  # on a form
_LONGEST_GIST = 600
_HABITS: dict[Habit, tuple[str, str]] = {
    "always": ("Always holds for me", "It then counts on every roll, with nothing to tick."),
    "never": ("Never ask me about", "Cards stop pointing it out. It can still be ticked."),
}


@draws
def _use_form(viewer: Viewer, screen: UseForm) -> ModalForm:
    table, game = viewer.table, viewer.table.game
    holder, held = Use(name=screen.name, who=screen.who).find(game, table.desk, viewer.actor)
    sheet = holder.sheet and viewer.sheet(holder.sheet.owner)
    if sheet:  # before they fill anything in
        check_usable(game, sheet, held, TraitUse(trait=held.ref, payment="strain"))
    choices, inputs = use_choices(game, holder, held), list[Input]()
    fixed: dict[str, object] = {"name": held.key, "who": screen.who, "asked": True, "ally": screen.ally}
    if choices.people and screen.ally is None:
        whom = fields.executioners(
            "ally", "Whom is it for?", choices.people, [choices.likely.owner] if choices.likely else []
        )
        whom.required = choices.needs_someone
        inputs.append(whom)
    if choices.boxes:
        inputs.append(fields.trait_boxes(viewer, choices.boxes))
    if choices.bursts:
        options = {str(each): count(each, "burst") for each in choices.bursts}
        inputs.append(fields.choose(viewer, "bursts", "How many bursts?", options, str(choices.bursts[0])))
    if sheet and choices.pays:
        inputs.append(_payment(viewer, sheet, screen.pay))
    if sheet and held.trait.roll:
        in_fight = table.hunt.in_fight(sheet.owner)
        target = fields.target(viewer, in_fight, likely_target(table.hunt, in_fight))
        target.required = len(main_foes(table.hunt, in_fight)) > 1
        inputs += [target] * (len(target.options) > 1)
    inputs.append(TextBox(name="note", label="What do you do?", most=limits.LINE))
    terms, gist = trait_terms(game, held), excerpt(trait_gist(viewer.voice, held.trait), _LONGEST_GIST)
    about = viewer.voice.say(
        "**{name}**" + f" · {terms}" * bool(terms) + "\n{gist}", name=held.name, gist=gist
    )
    return ModalForm("Use a trait", Use, fixed, inputs[:_PLACES], about if len(inputs) < _PLACES else "")


def _payment(viewer: Viewer, sheet: Sheet, chosen: str | None = None) -> Dropdown:
    left = sheet.bursts_to_spend
    options = {"burst": f"A mental burst ({left} left)"} if left else {}
    options["strain"] = f"1d3 strain (you have {sheet.strain}/{sheet.strain_cap})"
    usual = chosen if chosen in options else next(iter(options))
    menu = fields.choose(viewer, "pay", "Pay for it with", options, usual)
    menu.edits = usual == "burst"  # on a roll, a burst that is asked for would also buy a die
    return menu


@draws
def _answer_form(viewer: Viewer, screen: CardBoxesForm) -> ModalForm:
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
            inputs.append(_payment(viewer, sheet))
        standing = {each.habit: each for box in own if not box.uses for each in box.effects if each.habit}
        inputs += [_habit_menu(viewer, habit, standing) for habit in _HABITS if standing]
    return ModalForm("Traits", AnswerCard, {"topic": screen.topic}, inputs)


@draws
def _habits_form(viewer: Viewer, screen: HabitsForm) -> ModalForm:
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
