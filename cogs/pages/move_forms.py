"""Choosing a tension move, and the form that spends it."""

from cogs.cards.card import Card
from cogs.cards.events.tension import move_menu
from cogs.cards.foe_phrases import move_gist, move_lines
from cogs.cards.part_phrases import level_lines, part_terms
from cogs.controls.buttons import MOST_OPTIONS
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm
from cogs.controls.screens import MoveForm, ShowMoves
from cogs.pages import fields
from cogs.pages.registry import Viewer, draws
from cogs.text.escaping import one_line
from cogs.text.vocabulary import catalogued
from cogs.text.voice import count
from rules.actions.moves import CLOCK_LENGTH, SpendMove, choose_move, find_move
from rules.catalogue import describe
from rules.effects.offered_traits import afflictions_of
from rules.effects.parts import is_set_out
from rules.effects.tension import pressure_effect
from rules.names import excerpt, handle
from rules.refusal import Term
from rules.traits.index import affliction_named
from rules.triggers.foe_moves import find_move_of_foe, open_moves


@draws
def _show_moves(viewer: Viewer, screen: ShowMoves) -> Card:
    game, hunt = viewer.table.game, viewer.table.hunt
    move = find_move(hunt, None)
    card = viewer.secret_card()
    card.head("You have {moves}", moves=count(len(hunt.moves), "tension move"))
    for anomaly in hunt.anomalies:
        profile = hunt.profile(anomaly)
        card.line("**Pressure: {name}**", name=Term(profile.archetype.pressure_name))
        card.quote(catalogued(pressure_effect(hunt, profile)))
    if level := hunt.plan.at_pressure(hunt.pressure):
        level_lines(card, level)
    domains = open_moves(game, "move")
    with card.field("Domains that can be a move now"):
        move_lines(card, game, [(each, "move") for each in domains])
    move_menu(card, move, [own.name for own in hunt.plan.moves()])
    ready = [
        card.option("Domain: {name}", MoveForm(move="domain", id=move, name=each.key), name=each.name)
        for each in domains
    ]
    ready += [
        card.option(
            "Start: {name}",
            SpendMove(move="clock", id=move, name=handle(clock.name)),
            part_terms(clock),
            name=clock.name,
        )
        for clock in hunt.plan.clocks
        if not is_set_out(hunt, clock)
    ]
    card.menu("Or one that is prepared", ready[:MOST_OPTIONS])
    return card


@draws
def _move_form(viewer: Viewer, screen: MoveForm) -> ModalForm:
    hunt = viewer.table.hunt
    move, chosen = find_move(hunt, screen.id), choose_move(hunt, screen.move)
    fixed: dict[str, object] = {"move": screen.move, "id": move}
    if screen.name and chosen.key == "domain":
        return _domain_form(viewer, screen.name, fixed)
    inputs = _inputs(viewer, chosen.key, hook=screen.hook)
    words = fields.words()
    if not (inputs or chosen.description):
        words.hint = "Posted to the table. Leave it empty, and nothing is: tell them aloud."
    form = ModalForm("Your own tension move", SpendMove, fixed, [*inputs, words])
    if chosen.key == "afflict" and screen.hook:
        form.title, fixed["hook"] = "Afflict with a hook", True
    elif chosen.key:
        form.title = chosen.name
    if not inputs:
        title, notes = map(catalogued if chosen.key else str, (chosen.name, excerpt(chosen.notes)))
        template = "**{name}**\n{notes}" + "\n*Posted first:* {description}" * bool(chosen.description)
        form.text = viewer.voice.say(
            template, name=title, notes=notes, description=excerpt(chosen.description, 500)
        )
        form.text = form.text.strip()
    return form


def _inputs(viewer: Viewer, move: str, *, hook: bool) -> list[Input]:
    match move:
        case "minions":
            return [fields.preset(viewer, "name"), fields.size(viewer)]
        case "ambush":
            first = Checkboxes(
                "Surprise", [Checkbox(viewer.voice.own("The anomaly strikes first"), "strike")]
            )
            return [first, fields.executioners("who", "If so, at whom?", fields.in_hunt(viewer))]
        case "afflict":
            who = fields.executioners("who", "Who?", fields.in_hunt(viewer))
            who.required = True
            if hook:
                return [who, fields.short("name", "The hook's name", required=True), fields.consequence()]
            return [who, *_affliction_inputs(viewer)]
        case "clock":
            hint = "A ticking clock's name advances that one, and a prepared clock's starts it."
            name = fields.short("name", "Name", hint=hint, required=True)
            name.example = ", ".join(clock.name for clock in viewer.table.hunt.plan.clocks)
            length, ticks = fields.number("length", "Length", CLOCK_LENGTH), fields.ticks(viewer, "scene")
            length.edits = ticks.edits = True  # as they come, they are no order to change a known clock
            return [name, length, ticks, fields.hidden()]
        case "domain":
            return _domain_inputs(viewer)
    return []


def _affliction_inputs(viewer: Viewer) -> list[Input]:
    game, profiles = viewer.table.game, viewer.table.hunt.plan.anomalies
    names = [*dict.fromkeys(name for profile in profiles for name in afflictions_of(profile))][:MOST_OPTIONS]
    if not names:
        return [fields.short("name", "With what?", required=True)]
    gists = {}
    for name in names:
        trait = affliction_named(game, name)
        does = (viewer.voice.label(each.template, **each.arguments) for each in describe(trait).does)
        gists[handle(name)] = one_line(trait.text or excerpt(trait.notes)) or " ".join(does)
    listed = Dropdown(
        name="listed",
        label="With what?",
        hint="Leave this and the next empty, and a die picks one.",
        options={handle(name): name for name in names},
        descriptions=gists,
    )
    return [listed, fields.short("name", "Or with one of your own")]


def _domain_inputs(viewer: Viewer) -> list[Input]:
    moves = open_moves(viewer.table.game, "move")[:MOST_OPTIONS]
    if not moves:
        return []
    which = Dropdown(
        name="name",
        label="Which domain?",
        hint="These can be a tension move now. With none, the move is only your words.",
        options={move.key: move.name for move in moves},
        descriptions={
            move.key: move_gist(viewer.voice, move, "move") or one_line(excerpt(move.notes)) for move in moves
        },
        chosen=[moves[0].key] if len(moves) == 1 else [],
    )
    return [which, _victim(viewer)] if any(move.falls_on_someone("move") for move in moves) else [which]


def _domain_form(viewer: Viewer, key: str, fixed: dict[str, object]) -> ModalForm:
    move = find_move_of_foe(viewer.table.game, key, "move")
    inputs: list[Input] = [_victim(viewer)] if move.falls_on_someone("move") else []
    if boxes := move.boxes("move"):
        inputs.append(fields.trait_boxes(viewer, boxes))
        fixed["asked"] = True
    inputs.append(fields.words_for(move))
    return ModalForm(
        "Use a domain", SpendMove, fixed | {"name": move.key}, inputs, fields.about(viewer, move, "move")
    )


def _victim(viewer: Viewer) -> Dropdown:
    return fields.executioners("who", "On whom, if it falls on one?", fields.in_hunt(viewer))
