"""Answering a reaction, and correcting what has happened in a fight."""

from typing import get_args

from cogs.cards.card import Card
from cogs.cards.events.conflict import answer_buttons
from cogs.cards.events.traits import box_option
from cogs.cards.foe_phrases import move_lines
from cogs.cards.harm_phrases import forecast_lines, stress_range
from cogs.cards.phrases import EFFECTS, THREATS, harm_words, names
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.controls.screens import AmendHarmForm, AmendRollForm, PartyForm, ReactForm, SevereForm, ShowReaction
from cogs.pages import fields
from cogs.pages.registry import Viewer, draws
from cogs.text.vocabulary import catalogued
from rules.actions.amend import AmendHarm, find_harm
from rules.actions.conflict import RollSevere, SplitParty
from rules.actions.reactions import React, check_offer, reaction_as_taken
from rules.effects.attacks import aimed_at, hits_on_each, reacting, stress_on_a_tag, threat_harm, threat_hits
from rules.effects.hits import Hit, forecast, forecast_dealt
from rules.effects.parts import opponent_written_as
from rules.effects.reactions import offer
from rules.effects.severe import attack_of, pending_severe, roll_stamp, severe_warning
from rules.effects.tags import ticks_to_fire
from rules.events.conflict import Offer
from rules.names import excerpt, handle
from rules.refusal import Term
from rules.state.hunt import Hunt, Tag
from rules.state.scene import Answer, ClockLength, Reaction, ReactionKind
from rules.state.sheet import Sheet
from rules.triggers.foe_moves import USED_AS, FoeMove, find_move_of_foe, open_moves
from rules.triggers.open_boxes import boxes_open_to

RECALLED_NOTES = 1500
MOST_TAGS_TO_STRIKE = 2  # the command's `tag` has the rest


@draws
def _show_reaction(viewer: Viewer, screen: ShowReaction) -> Card:
    """Offers only what is legal now, with its numbers for this die."""
    game, hunt, foe = viewer.table.game, viewer.table.hunt, screen.foe
    reaction = reaction_as_taken(viewer.table, screen.roll, foe)
    legal = offer(game, hunt, reaction)

    def form(kind: ReactionKind) -> ReactForm:
        return ReactForm(kind=kind, roll=legal.id, foe=foe, stamp=legal.stamp if kind == "threat" else None)

    card = viewer.secret_card()
    card.head("Reaction #{number}: die {die}", number=legal.number, die=legal.die)
    reactor = (
        legal.foe
        or (hunt.tag_name(foe) if foe else "")
        or Term("the anomaly" if hunt.fighting() else "the opposition")
    )
    card.line(
        "For {foe}" + (", against {who}." if legal.rollers else "."), foe=reactor, who=names(legal.rollers)
    )
    if legal.traumas:
        card.hint("The players can still counter it.")
    answer_buttons(card, legal, foe)
    card.button("Attack with changes", form("attack"))
    for tag in hunt.set_out_by_traits()[:MOST_TAGS_TO_STRIKE]:
        strike = React(kind="attack", roll=legal.id, foe=foe, tag=handle(tag.name))
        card.button(f"Attack {{name}}: {stress_on_a_tag(game, reaction)}", strike, name=tag.name)
    card.new_row()
    if legal.complication:
        length = reaction.held_as("complication").amount or legal.complication
        card.button(f"Complication (tag of {length})", form("complication"))
    if legal.threat:
        card.button("Threat{harm}", form("threat"), harm=_threat_size(viewer, reaction))
    if legal.severe:
        card.button("Severe attack", form("severe"), Style.DANGER if legal.die == 1 else Style.QUIET)
        card.hint("Its severe attack comes once a hunt, and suits a die of 1.")
    card.button(f"Other reaction ({legal.strength})", form("other"))
    card.new_row()
    card.button("Dismiss", React(kind="dismiss", roll=legal.id))
    if any(record.id == legal.id for record in hunt.scene.rolls):
        card.button("Amend the roll", AmendRollForm(roll=legal.id))
    others = [
        card.option("{name}", ShowReaction(roll=legal.id, foe=key), name=name)
        for key, name in legal.others.items()
    ]
    _offer_boxes(viewer, card, reaction)
    _offer_own_moves(viewer, card, reaction, legal)
    _recall_notes(card, hunt, reaction)
    card.menu("Let someone else react", others)
    return card


def _offer_boxes(viewer: Viewer, card: Card, reaction: Reaction) -> None:
    """What the foes' traits ask of the roll that drew it, and of its roller for the scene."""
    game, leader = viewer.table.game, [roller.id for roller in reaction.rollers[:1]]
    boxes = [
        box
        for box in boxes_open_to(game, viewer.actor.id, by_admin=True)
        if box.question.secret and (box.scope or box.question.moment.roll == reaction.id)
        if box.pick is None or box.pick.owner in leader or not box.scope
    ]
    if boxes:
        card.line(
            "☑️ Yours to tick, if they hold: {traits}", traits=[*dict.fromkeys(box.held.name for box in boxes)]
        )
    boxes.sort(key=lambda box: bool(box.scope))
    options = [box_option(card, box.question.id, box.shown(game)) for box in boxes]
    card.menu("Tick what holds", options[:MOST_OPTIONS])


def _recall_notes(card: Card, hunt: Hunt, reaction: Reaction) -> None:
    """A hunt that was not written for the bot has an opponent's reactions in its notes."""
    foe = reacting(hunt, reaction)
    if isinstance(foe, Tag) and (written := opponent_written_as(hunt.plan, foe)):
        card.quote(excerpt(written.notes, RECALLED_NOTES))
        if len(written.notes) > RECALLED_NOTES:
            card.hint("`/lookup` has the rest of your notes on it.")


def _offer_own_moves(viewer: Viewer, card: Card, reaction: Reaction, legal: Offer) -> None:
    """The domains, traits and written reactions that this die allows."""
    game = viewer.table.game
    barred = {"threat": not legal.threat, "complication": not legal.complication}
    moves = [
        (move, kind)
        for kind, how in USED_AS.items()
        if not barred.get(kind)
        for move in open_moves(game, how, reaction)
        if move.foe in reaction.foes[:1]  # another foe's come with "Let someone else react"
    ]
    with card.field("Its own, on this die"):
        move_lines(card, game, [(move, USED_AS[kind]) for move, kind in moves])
    options = [
        card.option(
            f"{{name}}, as a {USED_AS[kind]}",
            ReactForm(kind=kind, roll=legal.id, using=move.key),
            name=move.name,
        )
        for move, kind in moves
    ]
    card.menu("Use one of its own", options[:MOST_OPTIONS])


def _threat_size(viewer: Viewer, reaction: Reaction) -> Term:
    """Stress depends on whom it falls on, so a die that is aimed at nobody shows none."""
    game, amount = viewer.table.game, reaction.held_as("threat").amount
    if threat_harm(reaction, amount) == "injury":
        return Term(f" ({harm_words('injury')})")
    hits = [forecast(game, hit) for hit in threat_hits(game, reaction, aimed_at(game, reaction), amount)]
    return Term(f" ({stress_range(hits)})" if hits else "")


@draws
def _react_form(viewer: Viewer, screen: ReactForm) -> ModalForm:
    game, hunt = viewer.table.game, viewer.table.hunt
    reaction = reaction_as_taken(viewer.table, screen.roll, screen.foe)
    legal, held = offer(game, hunt, reaction), reaction.held_as(screen.kind)
    check_offer(viewer.table, screen.stamp, legal)
    fixed: dict[str, object] = {"kind": screen.kind, "roll": legal.id, "foe": screen.foe}
    reachable = [
        sheet
        for sheet in fields.in_hunt(viewer)
        if hunt.in_fight(sheet.owner) or reaction.is_aimed_at(sheet.owner)
    ]
    if screen.using and screen.kind in USED_AS:
        move = find_move_of_foe(game, screen.using, USED_AS[screen.kind], reaction)
        return _own_move_form(viewer, screen.kind, move, reachable, legal)
    inputs: list[Input]
    match screen.kind:
        case "attack":
            fixed["stamp"] = legal.stamp
            victims = _victims("Whom? Several split the stress", reachable, legal)
            victims.required, victims.edits = True, False
            each = Checkboxes("Unless", [Checkbox("Each of them takes all of it", "each")])
            amount = _stress(viewer, "Stress", held, hits_on_each(game, reaction, reachable, legal.attack))
            shares = fields.short("split", "Or uneven shares", hint="Names and numbers, such as: Ada 2, Bo 1")
            shares.edits = True
            inputs = [victims, amount, shares, each] if len(reachable) > 1 else [victims, amount]
        case "complication":
            inputs = _complication_inputs(viewer, legal, held)
        case "threat":
            fixed["stamp"] = legal.stamp
            outcomes = {key: text.capitalize() for key, text in THREATS.items()}
            inputs = [
                fields.choose(viewer, "outcome", "If nobody stops it", outcomes, held.outcome),
                _victims("Whom? Each suffers all of it", reachable, legal),
                _stress(viewer, "Stress, if it is harm", held, threat_hits(game, reaction, reachable, None)),
                _holding(fields.short("name", "Name, if it is an affliction"), held.name),
            ]
        case "severe":
            victim = fields.executioners("target", "Target", reachable, [who.id for who in legal.rollers])
            victim.required = True
            inputs = [victim]
        case _:
            fixed["each"] = True
            amount = _holding(fields.number("amount", "Stress, if it deals any"), held.amount)
            inputs = [amount, _victims("To whom? Each takes all of it", reachable, legal)]
    words = _holding(fields.words(), held.say)
    return ModalForm(f"Reaction #{legal.number}: {screen.kind}", React, fixed, [*inputs, words])


def _own_move_form(
    viewer: Viewer, kind: ReactionKind, move: FoeMove, reachable: list[Sheet], legal: Offer
) -> ModalForm:
    how, held = USED_AS[kind], Answer(kind=kind)
    fixed: dict[str, object] = {"kind": kind, "roll": legal.id, "using": move.key}
    victims, has_numbers = _victims("Whom does it fall on?", reachable, legal), move.changes_numbers(how)
    inputs: list[Input] = [victims]
    if kind == "complication":
        effect, name, length, _ = _complication_inputs(viewer, legal, held)
        assert isinstance(effect, Dropdown)
        effect.required, effect.label = False, "A usual effect, besides its own"
        name.hint = "The players see this."
        inputs = [victims if move.falls_on_someone(how) else effect, name, length]
    elif kind == "threat":
        outcomes = {key: text.capitalize() for key, text in THREATS.items() if key != "affliction"}
        if has_numbers:
            outcomes["change"] = "Only its own effects"
        usual = "change" if has_numbers else "harm"
        inputs.insert(0, fields.choose(viewer, "outcome", "If nobody stops it", outcomes, usual))
    elif not has_numbers:
        fixed["each"] = True
        inputs.append(fields.number("amount", "Stress for each, if it deals any"))
    if boxes := move.boxes(how):
        inputs.append(fields.trait_boxes(viewer, boxes))
        fixed["asked"] = True
    title, about = f"Reaction #{legal.number}: its own {how}", fields.about(viewer, move, how)
    return ModalForm(title, React, fixed, [*inputs, fields.words_for(move)], about if len(inputs) < 4 else "")


def _complication_inputs(viewer: Viewer, legal: Offer, held: Answer) -> list[Input]:
    hunt = viewer.table.hunt
    free = {key: text.capitalize() for key, text in EFFECTS.items() if not hunt.complication(key)}
    effect = fields.choose(viewer, "effect", "Effect", free, held.effect if held.effect in free else None)
    effect.required = True
    clocks = {
        str(length): f"A clock of {length}: it worsens after {ticks_to_fire(length)} rounds"
        for length in get_args(ClockLength)
        if length
    }
    return [
        effect,
        _holding(fields.short("name", "Name"), held.name),
        fields.number("amount", "Tag length", held.amount or legal.complication, required=True),
        fields.choose(viewer, "clock", "Clock", clocks, str(held.clock) if held.clock else None),
    ]


def _victims(label: str, reachable: list[Sheet], legal: Offer) -> Dropdown:
    victims = fields.executioners("split", label, reachable, [who.id for who in legal.rollers], several=True)
    victims.edits = True
    return victims


def _stress(viewer: Viewer, label: str, held: Answer, usual: list[Hit]) -> TextBox:
    """Left empty, the rules work it out for whoever is picked, and the box shows how."""
    hint = "Before any counter or defence. Leave it empty for what the rules say."
    box = fields.number("amount", label, hint=hint if held.amount is None else "")
    lines = forecast_lines(viewer.voice.label, [forecast_dealt(hit) for hit in usual])
    box.example = "; ".join(lines) or harm_words("injury").capitalize()
    return _holding(box, held.amount)


def _holding(box: TextBox, held: str | int | None) -> TextBox:
    """What has waited with the reaction comes filled in. An emptied box would bring it back, so it is needed."""
    if held not in (None, ""):
        box.value, box.required = str(held), True
    return box


@draws
def _severe_form(viewer: Viewer, screen: SevereForm) -> ModalForm:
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


@draws
def _party_form(viewer: Viewer, screen: PartyForm) -> ModalForm:
    hunt, sheets = viewer.table.hunt, fields.in_hunt(viewer)
    inside = [sheet.owner for sheet in sheets if sheet.owner not in hunt.current_fight().outside]
    fighters = fields.executioners("fighters", "Who is in the fight?", sheets, inside, several=True)
    fighters.required = True
    return ModalForm("Split the party", SplitParty, {}, [fighters])


@draws
def _amend_harm_form(viewer: Viewer, screen: AmendHarmForm) -> ModalForm:
    harm = find_harm(viewer.sheet(screen.who), screen.harm)
    label = "Injuries: 0 takes it back" if harm.kind == "injury" else "The stress that it should have been"
    amount = fields.number("amount", label, harm.amount, required=True)
    return ModalForm("Amend the harm", AmendHarm, {"who": screen.who, "harm": harm.id}, [amount])
