"""The Admin's private page for an open reaction, and the forms that give an answer's details."""

from typing import get_args

from cogs.cards import Card
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option, Style
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.phrases import EFFECTS, THREATS, harm_words, names, says_reaction, the_anomaly
from cogs.features.common.roll_phrases import forecast_lines, stress_range
from cogs.features.common.screens import AmendRollForm
from cogs.features.common.trait_phrases import move_lines
from cogs.features.trait_boxes import box_option
from cogs.screens import Viewer, draws
from rules.data import ClockLength, ReactionIdea
from rules.events.fights import (
    Offer,
)
from rules.features.fights.reacting import (
    React,
    check_offer,
    needs_victims,
    reaction_as_taken,
    waiting_reaction,
)
from rules.mechanics.hits import (
    Hit,
    aimed_at,
    forecast,
    forecast_dealt,
    hits_on_each,
    reacting,
    stress_on_a_tag,
    threat_harm,
    threat_hits,
)
from rules.mechanics.prepared_parts import opponent_written_as
from rules.mechanics.reactions import answer_from_idea, offer, open_ideas
from rules.mechanics.tags import ticks_to_fire
from rules.names import excerpt, name_hash
from rules.refusal import Term
from rules.state.hunt import Hunt, Tag
from rules.state.scene import Answer, Reaction, ReactionKind
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.triggers.foes import USED_AS, FoeMove, find_move_of_foe, open_moves
from rules.triggers.open_boxes import boxes_open_to

RECALLED_NOTES = 1500
MOST_TAGS_TO_STRIKE = 2  # the command's `tag` has the rest
HELD_ANSWERS = {
    "attack": "attack",
    "complication": "complication",
    "threat": "threat",
    "severe": "severe attack",
    "other": "reaction",
    "dismiss": "dismissal",
}


class ReactForm(AdminScreen):
    kind: ReactionKind
    roll: str | None = None  # None: the oldest open reaction
    foe: str | None = None
    stamp: str | None = None
    using: str | None = None  # the key of something that the foe has of its own
    idea: str | None = None  # the name hash of one of its type's ideas, which fills the form in


class ShowReaction(AdminScreen):
    roll: str
    foe: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the reaction is still waiting for an answer."""
        return bool(waiting_reaction(table, self.roll))


@draws
def _show_reaction(viewer: Viewer, screen: ShowReaction) -> Card:
    """Show the Admin an open reaction, with only the answers that are legal now and their numbers for this die."""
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
        strike = React(kind="attack", roll=legal.id, foe=foe, tag=name_hash(tag.name))
        card.button(f"Attack {{name}}: {stress_on_a_tag(game, reaction)}", strike, name=tag.name)
    if legal.complication:
        length = reaction.held_as("complication").amount or legal.complication
        card.button(f"Complication (tag of {length})", form("complication"))
    if legal.threat:
        card.button("Threat{harm}", form("threat"), harm=_threat_size(viewer, reaction))
    ideas = _Ideas(viewer, card, reaction, legal, foe)
    if legal.severe:
        ideas.severe_button()
        card.hint("Its severe attack comes once a hunt, and suits a die of 1.")
    card.button(f"Other reaction ({legal.strength})", form("other"))
    card.button("Dismiss", React(kind="dismiss", roll=legal.id))
    if any(record.id == legal.id for record in hunt.scene.rolls):
        card.button("Amend the roll", AmendRollForm(roll=legal.id))
    others = [
        card.option(
            "{name}",
            ShowReaction(roll=legal.id, foe=key),
            name=the_anomaly(hunt.letter(anomaly)) if (anomaly := hunt.anomaly(key)) else name,
        )
        for key, name in legal.others.items()
    ]
    card.menu("Play an idea at once", ideas.to_play()[:MOST_OPTIONS])
    own, to_change = _own_moves(viewer, card, reaction, legal), ideas.to_change()
    with_own = "Its own, or change an idea…" if to_change else "Use one of its own"
    card.menu(with_own if own else "Change an idea first…", [*own, *to_change][:MOST_OPTIONS])
    _offer_boxes(viewer, card, reaction)
    _recall_notes(card, hunt, reaction)
    card.menu("Let someone else react", others)
    return card


class _Ideas:
    """The controls that offer the Admin the ideas of the reacting anomaly's type."""

    def __init__(self, viewer: Viewer, card: Card, reaction: Reaction, legal: Offer, foe: str | None) -> None:
        self._viewer, self._card, self._reaction, self._legal, self._foe = viewer, card, reaction, legal, foe
        self._ideas = open_ideas(viewer.table.hunt, reaction, legal)
        self._severe = next((idea for idea in self._ideas if idea.kind == "severe"), None)
        self._aimed_at = aimed_at(viewer.table.game, reaction)

    def severe_button(self) -> None:
        """Add the button that announces the severe attack on whoever rolled, or else asks for its target."""
        style = Style.DANGER if self._legal.die == 1 else Style.QUIET
        if self._severe and self._aimed_at:
            self._card.button(
                "Severe attack on {name}", self._play(self._severe), style, name=self._aimed_at[0].name
            )
        else:
            self._card.button(
                "Severe attack", ReactForm(kind="severe", roll=self._legal.id, foe=self._foe), style
            )

    def to_play(self) -> list[Option]:
        """Return the options that carry out an idea in one pick, and aim the severe attack at someone else."""
        options = [
            self._option("{kind}: {name} · {does}", self._play(idea), idea)
            for idea in self._ideas
            if idea is not self._severe
            and (self._aimed_at or not needs_victims(Answer(kind=idea.kind, outcome=idea.outcome)))
        ]
        if severe := self._severe:
            options += [
                self._option(
                    "Severe attack on {who}", self._play(severe, sheet.owner), severe, who=sheet.name
                )
                for sheet in _reachable(self._viewer, self._reaction)
                if sheet not in self._aimed_at[:1]
            ]
        return options

    def to_change(self) -> list[Option]:
        """Return the options that open a reaction's form, filled in with an idea."""
        roll, foe = self._legal.id, self._foe
        return [
            self._option(
                "Change “{name}”…",
                ReactForm(kind=idea.kind, roll=roll, foe=foe, idea=name_hash(idea.name)),
                idea,
            )
            for idea in self._ideas
        ]

    def _play(self, idea: ReactionIdea, target: int | None = None) -> React:
        stamp = self._legal.stamp if idea.kind in ("attack", "threat") else None
        key = name_hash(idea.name)
        return React(kind=idea.kind, roll=self._legal.id, foe=self._foe, target=target, idea=key, stamp=stamp)

    def _option(self, label: str, intent: React | ReactForm, idea: ReactionIdea, who: str = "") -> Option:
        """Return a menu's option for an idea, with the words that it posts below its label."""
        words = {"kind": idea.kind.title(), "name": idea.name, "does": self._does(idea), "who": who}
        return self._card.option(label, intent, "{say}", say=idea.say, **words)

    def _does(self, idea: ReactionIdea) -> Term:
        """Say in a few words what an idea does on this die."""
        if idea.effect:
            return Term(EFFECTS[idea.effect] + f", on a clock of {idea.clock}" * bool(idea.clock))
        if idea.kind == "attack":
            return stress_range(self._legal.hits) if self._legal.hits else Term("")
        if idea.outcome == "harm":
            return Term(_threat_size(self._viewer, self._reaction).strip(" ()"))
        return Term(f"the affliction {idea.affliction}") if idea.affliction else THREATS[idea.outcome]


def _offer_boxes(viewer: Viewer, card: Card, reaction: Reaction) -> None:
    """Offer the boxes that foes' traits ask about the roll behind a reaction, and about its roller for the scene."""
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
    """Quote the reacting opponent's notes, where a hunt that was not written for the bot keeps its reactions."""
    foe = reacting(hunt, reaction)
    if isinstance(foe, Tag) and (written := opponent_written_as(hunt.plan, foe)):
        card.quote(excerpt(written.notes, RECALLED_NOTES))
        if len(written.notes) > RECALLED_NOTES:
            card.hint("`/lookup` has the rest of your notes on it.")


def _own_moves(viewer: Viewer, card: Card, reaction: Reaction, legal: Offer) -> list[Option]:
    """List the foe's domains, traits and written reactions that this die allows, and return their options."""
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
    return [
        card.option(
            "{name}" if kind == "other" and says_reaction(move.name) else f"{{name}}, as a {USED_AS[kind]}",
            ReactForm(kind=kind, roll=legal.id, using=move.key),
            name=move.name,
        )
        for move, kind in moves
    ]


def _threat_size(viewer: Viewer, reaction: Reaction) -> Term:
    """Return the harm of a threat for its button's label. A die that is aimed at nobody shows no stress."""
    game, amount = viewer.table.game, reaction.held_as("threat").amount
    if threat_harm(reaction, amount) == "injury":
        return Term(f" ({harm_words('injury')})")
    hits = [forecast(game, hit) for hit in threat_hits(game, reaction, aimed_at(game, reaction), amount)]
    return Term(f" ({stress_range(hits)})" if hits else "")


@draws
def _react_form(viewer: Viewer, screen: ReactForm) -> ModalForm:
    """Draw the form in which the Admin gives the details of a foe's reaction."""
    game, hunt = viewer.table.game, viewer.table.hunt
    reaction = reaction_as_taken(viewer.table, screen.roll, screen.foe)
    legal, held = offer(game, hunt, reaction), reaction.held_as(screen.kind)
    check_offer(viewer.table, screen.stamp, legal)
    fixed: dict[str, object] = {"kind": screen.kind, "roll": legal.id, "foe": screen.foe}
    reachable = _reachable(viewer, reaction)
    if screen.idea:
        held = answer_from_idea(hunt, reaction, screen.kind, screen.idea)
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
                _prefilled(fields.short("name", "Name, if it is an affliction"), held.name),
            ]
        case "severe":
            victim = fields.executioners("target", "Target", reachable, [who.id for who in legal.rollers])
            victim.required = True
            inputs = [victim]
        case _:
            fixed["each"] = True
            amount = _prefilled(fields.number("amount", "Stress, if it deals any"), held.amount)
            inputs = [amount, _victims("To whom? Each takes all of it", reachable, legal)]
    inputs.append(_prefilled(fields.words(), held.say))
    for box in inputs:
        if screen.idea and isinstance(box, TextBox) and box.name in ("name", "say"):
            box.required = False  # unlike a waiting answer, an idea does not come back into an emptied box
    return ModalForm(f"Reaction #{legal.number}: {screen.kind}", React, fixed, inputs)


def _reachable(viewer: Viewer, reaction: Reaction) -> list[Sheet]:
    """Return the executioners whom a reaction can fall on."""
    in_fight = viewer.table.hunt.in_fight
    return [
        each for each in fields.in_hunt(viewer) if in_fight(each.owner) or reaction.is_aimed_at(each.owner)
    ]


def _own_move_form(
    viewer: Viewer, kind: ReactionKind, move: FoeMove, reachable: list[Sheet], legal: Offer
) -> ModalForm:
    """Build the form for a reaction that uses one of the foe's own moves."""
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
    """Return the inputs that set up a complication: its effect, name, length and clock."""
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
        _prefilled(fields.short("name", "Name"), held.name),
        fields.number("amount", "Tag length", held.amount or legal.complication, required=True),
        fields.choose(viewer, "clock", "Clock", clocks, str(held.clock) if held.clock else None),
    ]


def _victims(label: str, reachable: list[Sheet], legal: Offer) -> Dropdown:
    """Return the menu of executioners whom a reaction falls on, with those who rolled preselected."""
    victims = fields.executioners("split", label, reachable, [who.id for who in legal.rollers], several=True)
    victims.edits = True
    return victims


def _stress(viewer: Viewer, label: str, held: Answer, usual: list[Hit]) -> TextBox:
    """Return the box for a reaction's stress. Left empty, the rules work it out, and its placeholder shows how."""
    hint = "Before any counter or defence. Leave it empty for what the rules say."
    box = fields.number("amount", label, hint=hint if held.amount is None else "")
    lines = forecast_lines(viewer.voice.label, [forecast_dealt(hit) for hit in usual])
    box.example = "; ".join(lines) or harm_words("injury").capitalize()
    return _prefilled(box, held.amount)


def _prefilled(box: TextBox, held: str | int | None) -> TextBox:
    """Fill a box with the answer that has waited with the reaction.

    It is then required, since an empty one would bring that back.
    """
    if held not in (None, ""):
        box.value, box.required = str(held), True
    return box


def answer_buttons(card: Card, offer: Offer, foe: str | None = None) -> None:
    """Add the buttons that answer a reaction without a form, and the workings of an attack that traits change."""
    if offer.held not in (None, "attack", "dismiss"):
        go_ahead = React(kind=offer.held, roll=offer.id, foe=foe)
        card.button(f"Go ahead with the {HELD_ANSWERS[offer.held]}", go_ahead, Style.DANGER)
    if offer.hits:
        attack = React(kind="attack", roll=offer.id, foe=foe, stamp=offer.stamp)
        card.button("Attack: {stress}", attack, Style.DANGER, stress=stress_range(offer.hits))
    if any(hit.changes or hit.most != offer.hits[0].most for hit in offer.hits):
        for line in forecast_lines(card.voice.say, offer.hits):
            card.line("An attack would be {hit}.", hit=line)
