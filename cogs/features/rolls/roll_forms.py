"""The forms that make a roll, negate a threat and call for a roll. Their previews come from the roll's own rules."""

from typing import get_args

from msgspec.structs import replace

from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Screen
from cogs.controls.forms import MOST_INPUTS, Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.roll_phrases import GAINS, call_terms, preview_words
from cogs.features.common.trait_phrases import box_name, box_words
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup, count
from rules import limits
from rules.dice import MAX_ADVANTAGE
from rules.events.rolls import Edge
from rules.features.fights.defences import Negate
from rules.features.fights.threats import pending_threat
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll, check_can_roll
from rules.mechanics.calls import called_target, describe_call, find_call, fitting_call
from rules.mechanics.roll_terms import terms_by_skill, why_no_agony
from rules.mechanics.targets import NO_TARGET, likely_target, main_foes
from rules.state.scene import Call
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.traits.boxes import roll_boxes


class RollForm(Screen):
    call: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the call that this answers, if any, is still open."""
        return self.call is None or bool(find_call(table.hunt, self.call, None))


@draws
def _roll_form(viewer: Viewer, screen: RollForm) -> ModalForm:
    """Draw the form in which a player picks a roll's skill, target, terms and advantages."""
    if screen.call:
        return _called_roll_form(viewer, screen.call)
    sheet, hunt = check_can_roll(viewer.sheet(None)), viewer.table.game.running
    call = fitting_call(hunt, [sheet], None) if hunt else None
    roll, aim = _aimed(viewer, sheet, Roll(), call) if hunt else (Roll(), [])
    boxes = _term_boxes(viewer, sheet, roll, call) + _advantages(viewer, sheet)
    if viewer.table.desk.admin is not None:
        boxes.append(Checkbox("Secret: only you and the Admin see it", "in_secret"))
    # A form holds five things, and a waiting call brings a note of its own.
    inputs = [_skill(viewer, sheet, roll), *aim, Checkboxes("Terms and advantages", boxes)]
    inputs += [_own_dice()] if call else [_note(), _own_dice()]
    fixed = {"shown": roll.stamp_for(viewer.table.game, sheet)}
    form = ModalForm(title="Roll", kind=Roll, fixed=fixed, fields=inputs, text=_call_text(viewer, call))
    return _with_traits(viewer, sheet, form, call)


def _called_roll_form(viewer: Viewer, key: str) -> ModalForm:
    """Build the roll form that answers one of the Admin's calls."""
    hunt = viewer.table.hunt
    awaited = [each.who for each in hunt.scene.calls if each.id == key]
    for_another = viewer.by_admin and len(awaited) <= 1
    call = find_call(hunt, key, None if for_another else viewer.actor.id)
    sheet = check_can_roll(viewer.sheet(call.who))
    roll, aim = Roll(call=key), list[Input]()
    if call.target is None:
        roll, aim = _aimed(viewer, sheet, roll, call)
    inputs = [
        _skill(viewer, sheet, roll),
        *aim,
        Checkboxes("Advantages", _advantages(viewer, sheet)),
        _own_dice(),
    ]
    fixed = {"call": key, "who": sheet.owner, "shown": roll.stamp_for(viewer.table.game, sheet)}
    form = ModalForm(title="Roll", kind=Roll, fixed=fixed, fields=inputs, text=_call_text(viewer, call))
    return _with_traits(viewer, sheet, form, call)


class NegateForm(Screen):
    reaction: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the threat is still pending."""
        return bool(pending_threat(table.hunt.current_fight(), self.reaction))


@draws
def _negate_form(viewer: Viewer, screen: NegateForm) -> ModalForm:
    """Draw the form for a roll that tries to negate a foe's threat."""
    reaction, _ = pending_threat(viewer.table.hunt.current_fight(), screen.reaction)
    sheet, roll = check_can_roll(viewer.sheet(None)), Negate()
    boxes = _term_boxes(viewer, sheet, roll, None) + _advantages(viewer, sheet)
    inputs: list[Input] = [
        _skill(viewer, sheet, roll),
        Checkboxes("Terms and advantages", boxes),
        _note(),
        _own_dice(),
    ]
    fixed = {"reaction": reaction.id, "shown": roll.stamp_for(viewer.table.game, sheet)}
    form = ModalForm(title="Negate the threat", kind=Negate, fixed=fixed, fields=inputs)
    return _with_traits(viewer, sheet, form, None)


class CallForm(AdminScreen):
    pass


@draws
def _call_form(viewer: Viewer, screen: CallForm) -> ModalForm:
    """Draw the form in which the Admin calls for a roll, and sets who makes it and on what terms."""
    hunt = viewer.table.hunt
    in_fight = hunt.scene.fight is not None
    who = fields.executioners("who", "Who rolls? Leave it empty for anyone", fields.in_hunt(viewer))
    boxes = [
        *_hard_boxes(may_be_hard=in_fight or bool(hunt.opponents())),
        Checkbox("Risky", "risky", on=in_fight),
        Checkbox("Everyone rolls, once each", "everyone"),
    ]
    note = TextBox(name="note", label="For what?", most=limits.LINE)
    inputs: list[Input] = [who, Checkboxes("Terms", boxes), _target(viewer, in_fight, None), note]
    return ModalForm(title="Call for a roll", kind=CallForRoll, fixed={}, fields=inputs)


def _with_traits(viewer: Viewer, sheet: Sheet, form: ModalForm, call: Call | None) -> ModalForm:
    """Add a menu of the sheet's trait boxes to a roll's form.

    A full form makes room for it: a call's terms become the skill's hint, or else the note goes.
    """
    game, label = viewer.table.game, viewer.voice.label
    boxes = roll_boxes(game, sheet)
    shown = boxes[:MOST_OPTIONS]
    if not shown:
        return form
    if len(form.fields) + bool(form.text) == MOST_INPUTS:
        if call:
            terms = call_terms(label, describe_call(game, viewer.table.hunt, [call]))
            form.text, form.fields[0].hint = "", label("The Admin's call is {terms}.", terms=terms)
        else:
            form.fields.remove(_note())
    traits = Dropdown(
        name="tick",
        label="Your traits",
        hint="Pick each that holds, or that you use."
        if shown == boxes
        else "The command's tick has the rest.",
        options={box.key: box_name(label, box.name, box.label) for box in shown},
        descriptions={box.key: box_words(label, game, box) for box in shown},
        most=len(shown),
    )
    form.fields.insert(len(form.fields) - 1, traits)
    return form


def _call_text(viewer: Viewer, call: Call | None) -> Markup:
    """Return the words above a roll form that state the Admin's call, or nothing if there is no call."""
    if call is None:
        return Markup()
    voice, event = viewer.voice, describe_call(viewer.table.game, viewer.table.hunt, [call])
    template = "The Admin calls for a roll: **{terms}**." + ("\n> {note}" if call.note else "")
    return voice.say(template, terms=call_terms(voice.say, event), note=call.note)


def _skill(viewer: Viewer, sheet: Sheet, roll: Roll) -> Dropdown:
    """Return the roll form's menu of skills, each with the dice that it would roll."""
    voice, game = viewer.voice, viewer.table.game
    options, previews = dict[str, str](), dict[str, str]()
    for skill, terms in terms_by_skill(game, roll.terms(game, [sheet]).attempt).items():
        rating = sheet.rating(skill)
        pool = terms.pool(rating)
        dice = count(pool, "die", "dice") if pool else "2 dice, and the lower counts"
        options[skill] = voice.own(f"{skill.title()} {rating}")
        previews[skill] = " · ".join(
            [dice, *preview_words(voice, terms.changes, "rating", "dice", "max_dice", "hard", "risky")]
        )
    hint = "Each shows the roll before you change anything below."
    return Dropdown(
        name="skill", label="Skill", hint=hint, options=options, descriptions=previews, required=True
    )


def _aimed(viewer: Viewer, sheet: Sheet, roll: Roll, call: Call | None) -> tuple[Roll, list[Input]]:
    """Return the roll aimed at the preselected tag, and the menu of tags if there is any to pick."""
    hunt = viewer.table.hunt
    called = called_target(hunt, call, sheet.owner) if call else None
    menu = _target(viewer, hunt.in_fight(sheet.owner), called)
    previews = {key: _against(viewer, sheet, replace(roll, target=key)) for key in menu.options}
    menu.descriptions = {key: text for key, text in previews.items() if text}
    return replace(roll, target=next(iter(menu.chosen), NO_TARGET)), [menu] if len(menu.options) > 1 else []


def _target(viewer: Viewer, in_fight: bool, called: str | None) -> Dropdown:
    """Return the form's menu of targets, with the called or the likeliest one preselected."""
    hunt = viewer.table.hunt
    chosen = likely_target(hunt, in_fight) if called is None else called or NO_TARGET
    menu = fields.target(viewer, in_fight, chosen)
    menu.required = bool(chosen) or len(main_foes(hunt, in_fight)) > 1
    return menu


def _against(viewer: Viewer, sheet: Sheet, roll: Roll) -> str:
    """Say in brief how a roll would go against its target: whether it is hard, and any change to slashes."""
    terms = roll.terms(viewer.table.game, [sheet])
    words = preview_words(viewer.voice, terms.changes, "hard", "slashes", "max_slashes")
    if not terms.hard and replace(roll, skill="force").terms(viewer.table.game, [sheet]).hard:
        words.insert(0, viewer.voice.own("hard unless Mental"))
    return " · ".join(["answers the call"] * bool(terms.attempt.call) + words)


def _term_boxes(viewer: Viewer, sheet: Sheet, roll: Roll, call: Call | None) -> list[Checkbox]:
    """Return the checkboxes for hard and risky, apart from any that the Admin's call has set."""
    hunt = viewer.table.game.running
    may_be_hard = hunt is not None and (hunt.in_fight(sheet.owner) or bool(hunt.opponents()))
    boxes = _hard_boxes(may_be_hard=may_be_hard) if call is None or call.hard is None else []
    if call is None or call.risky is None:
        boxes.append(Checkbox("Risky", "risky", on=roll.terms(viewer.table.game, [sheet]).risky))
    return boxes


def _hard_boxes(*, may_be_hard: bool) -> list[Checkbox]:
    """Return the Hard checkbox and, where the rules could make a roll hard, one for Not hard."""
    easy = Checkbox("Not hard, even where the rules would make it so", "hard", "false")
    return [Checkbox("Hard", "hard"), *[easy] * may_be_hard]


def _advantages(viewer: Viewer, sheet: Sheet) -> list[Checkbox]:
    """Return the roll form's checkboxes for advantages, such as bonus dice, a burst or a setup."""
    boxes = [
        Checkbox(count(n, "bonus die", "bonus dice"), "bonus", str(n)) for n in range(1, MAX_ADVANTAGE + 1)
    ]
    if hunt := viewer.table.game.running:
        if left := sheet.bursts_to_spend:
            boxes.append(Checkbox(f"Spend a mental burst ({left} left)", "pay", "burst"))
        boxes.append(Checkbox("Gain 1d3 strain in place of a burst", "pay", "strain"))
        if not why_no_agony(hunt, sheet):
            boxes.append(Checkbox(f"Extreme Agony: burn {sheet.pathos} pathos for as many dice", "agony"))
        if hunt.setups:
            boxes += [Checkbox(f"Use the setup: {GAINS[edge]}", "edge", edge) for edge in get_args(Edge)]
    return [box._replace(label=viewer.voice.own(box.label)) for box in boxes]


def _note() -> TextBox:
    """Return the text box in which a player says what they do."""
    return TextBox(name="note", label="What do you do?", most=limits.LINE)


def _own_dice() -> TextBox:
    """Return the text box in which a player can enter dice that they rolled by hand."""
    hint = "Leave it empty, and the bot rolls. On a risky roll, a risk die goes last."
    return TextBox(name="rolled", label="Your own dice", most=limits.NAME, hint=hint, example="6 4 1")
