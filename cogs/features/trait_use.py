"""`/use` and `/tick`: the commands, the forms that answer what traits ask, and the cards that show them at work."""

from typing import Any

from discord import app_commands
from discord.app_commands import Transform

from cogs.answers.exchange import Exchange
from cogs.cards import GREEN, LONGEST_LABEL, MOST_OF_A_GROUP, RED, Card, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested
from cogs.controls.buttons import MOST_OPTIONS, Button, Option, Screen
from cogs.controls.forms import MOST_INPUTS, Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.options import SuggestedBoxes, box_pairs, named_player, sheet_meant
from cogs.features.common.phrases import names, number_name
from cogs.features.common.roll_phrases import change_words
from cogs.features.common.screens import HabitsForm, UseForm
from cogs.features.common.trait_phrases import (
    box_name,
    box_option_words,
    changes_words,
    scope_words,
    trait_gist,
    trait_label,
    trait_terms,
    uses_words,
    with_gist,
)
from cogs.features.rolls.rolling import roll_result, with_roll_options
from cogs.features.sheets.learning import use_option
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import is_catalogued, trait_phrase
from cogs.text.voice import Markup, count, without_gist
from rules import limits
from rules.catalogue.describing import describe_scale, own_text, skill_words
from rules.context import check_alive
from rules.dice import Rollable
from rules.events import traits
from rules.features.trait_use import AnswerCard, SetHabits, TickBox, Use, habit_boxes, use_choices
from rules.intents import Intent
from rules.mechanics.strain import Payment
from rules.mechanics.targets import likely_target, main_foes
from rules.names import excerpt, fold
from rules.refusal import Refusal, Term
from rules.state.table import Table
from rules.state.traits import Habit, TraitUse
from rules.traits import boxes
from rules.traits.clauses import Clause
from rules.traits.index import Holder, holder_of, holders
from rules.traits.rolling import working_cat
from rules.triggers.costs import check_usable, costs_bursts
from rules.triggers.open_boxes import boxes_open_to

_LONGEST_GIST = 600
_HABITS: dict[Habit, tuple[str, str]] = {
    "always": ("Always holds for me", "It then counts on every roll, with nothing to tick."),
    "never": ("Never ask me about", "Cards stop pointing it out. It can still be ticked."),
}

_FREE_BURSTS = {
    True: ("the next burst is free", "the next {times} bursts are free"),
    False: ("that burst is free", "{times} bursts are free"),
}

ALL_TRAITS = "Traits…"
QUESTION_DIGITS = 6  # a veteran's card is mostly ids, and is sent again when it loses a button


def _holders(viewer: Viewer) -> list[Holder]:
    """Return whose traits a command means.

    An Admin who names nobody means the foes', and those of any sheet of theirs.
    """
    game, who = viewer.table.game, named_player(viewer)
    foes = [holder for holder in holders(game) if holder.foe] if viewer.by_admin and who is None else []
    return (
        foes if foes and viewer.actor.id not in game.sheets else [holder_of(game, sheet_meant(viewer)), *foes]
    )


def _suggest_usable_traits(viewer: Viewer) -> Pairs:
    for holder in _holders(viewer):
        for held in holder.traits:
            if held.usable and (holder.sheet or held.at("use") or not held.effects):
                label = trait_label(viewer.voice.label, viewer.table.game, held)
                yield held.key, with_gist(viewer.voice, label, held.trait)


def _suggest_use_boxes(viewer: Viewer) -> Pairs:
    """Suggest the boxes of the trait that `/use` names, and then those for any roll."""
    game, typed = viewer.table.game, viewer.interaction.namespace.name or ""
    name = fold(without_gist(typed).partition(" · ")[0])
    found: list[boxes.TraitBox] = []
    for holder in _holders(viewer):
        named = [
            held for held in holder.traits if held.key == typed or (name and fold(held.name).startswith(name))
        ]
        found += [box for held in named for box in boxes.use_boxes(held)]
        if holder.sheet:
            found += [
                box for box in boxes.roll_boxes(game, holder.sheet) if box.held not in named or not box.uses
            ]
    return box_pairs(viewer, found)


TraitName = Transform[str, Suggested(_suggest_usable_traits)]
UseBoxes = Transform[str, SuggestedBoxes(_suggest_use_boxes)]


def _suggest_open_boxes(viewer: Viewer) -> Pairs:
    """Suggest the trait boxes that this person can tick now, the newest of each name."""
    found = boxes_open_to(viewer.table.game, viewer.actor.id, viewer.by_admin)
    newest = {box.name: box.key for box in reversed(found)}
    return box_pairs(viewer, (box for box in found if newest[box.name] == box.key))


OpenBoxName = Transform[str, Suggested(_suggest_open_boxes)]


class TraitCommands(FeatureCog, name="Traits"):
    @app_commands.command()
    @app_commands.guild_only()
    @with_roll_options()
    async def use(
        self,
        interaction: Interaction,
        /,
        name: TraitName,
        tick: UseBoxes = "",
        ally: Person | None = None,
        pay: Payment | None = None,
        bursts: app_commands.Range[int, 0, 10] | None = None,
        skill: Rollable | None = None,
        *,
        who: Person | None = None,
        allow: bool = False,
        **options: Any,
    ) -> None:
        """Use a power, an ability, a mark or gear. It pays, rolls if it rolls, and applies its effects.

        Args:
            name: Which trait. The Admin can name a domain
            tick: The boxes that hold, with + between them. The card offers the rest
            ally: Whom it falls on, if it needs someone picked
            pay: What pays for its burst
            bursts: How many to pay, if it leaves that to you
            skill: Use it with a roll of this skill
            who: Admin: use this player's
            allow: Admin: let it through with no uses left, or nothing to pay with
        """
        use = Use(
            name=name,
            tick=tick,
            ally=ally,
            pay=pay,
            bursts=bursts,
            skill=skill,
            who=who,
            allow=allow,
            **options,
        )

        async def use_or_ask(exchange: Exchange) -> Intent:
            table = await exchange.engine.table_for(exchange.request, use)
            held = use.needs_a_form(table, exchange.request.actor)
            return UseForm(name=held.key, who=who, ally=ally, pay=pay) if held else use

        await self.answer(interaction, use_or_ask)

    @app_commands.command()
    @app_commands.guild_only()
    async def tick(self, interaction: Interaction, box: OpenBoxName) -> None:
        """Tick a box that a trait has left on a card, after a roll, a hit, a rest or a use.

        Args:
            box: Which one
        """
        await self.answer(interaction, TickBox(box=box))


@draws
def _use_form(viewer: Viewer, screen: UseForm) -> ModalForm:
    """Draw the form that asks for the choices needed to use a trait."""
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
        inputs.append(fields.payment(viewer, sheet, screen.pay))
    if sheet and held.trait.roll:
        in_fight = table.hunt.in_fight(sheet.owner)
        target = fields.target(viewer, in_fight, likely_target(table.hunt, in_fight))
        target.required = len(main_foes(table.hunt, in_fight)) > 1
        inputs += [target] * (len(target.options) > 1)
    inputs.append(TextBox(name="note", label="What do you do?", most=limits.LINE))
    terms, cat = trait_terms(game, held), working_cat(game, sheet, held.trait.kind) if sheet else holder.cat
    gist = excerpt(own_text(held.trait, cat) or trait_gist(viewer.voice, held.trait), _LONGEST_GIST)
    scale = describe_scale(held.trait.scale, cat)
    template = "**{name}**" + f" · {terms}" * bool(terms) + "\n{gist}" + "\n*{scale}*" * bool(scale)
    about = viewer.voice.say(template, name=held.name, gist=gist, scale=scale)
    return ModalForm(
        "Use a trait", Use, fixed, inputs[:MOST_INPUTS], about if len(inputs) < MOST_INPUTS else ""
    )


class PickTraitForm(Screen):
    """The form that picks one of a player's traits and uses it, all in one step."""

    gear: bool = False  # it lists their gear, and otherwise all the rest


@draws
def _pick_trait_form(viewer: Viewer, screen: PickTraitForm) -> ModalForm:
    """Ask which trait to use, and whatever any of those listed could need. Its card then offers the trait's boxes."""
    game, hunt, sheet = viewer.table.game, viewer.table.hunt, check_alive(viewer.sheet(None))
    holder = holder_of(game, sheet)
    usable = [held for held in holder.traits if held.usable and (held.trait.kind == "gear") == screen.gear]
    if not usable:
        raise Refusal("{name} has nothing of that kind to use. `/sheet learn` adds a trait.", name=sheet.name)
    options = {held.key: use_option(viewer.card(), game, holder, held) for held in usable[:MOST_OPTIONS]}
    which = Dropdown(
        name="name",
        label=f"What? Kit {sheet.kit}/{sheet.max_kit}" if screen.gear else "Which one?",
        hint="The Use… menu on your sheet has the rest." * (len(usable) > MOST_OPTIONS),
        options={key: option.label for key, option in options.items()},
        descriptions={key: option.description for key, option in options.items()},
        required=True,
    )
    inputs: list[Input] = [which]
    choices = [use_choices(game, holder, held) for held in usable[:MOST_OPTIONS]]
    target = fields.target(viewer, hunt.in_fight(sheet.owner), None)
    if len(target.options) > 1 and any(held.trait.roll for held in usable):
        target.label = "If it rolls, against which tag?"
        target.hint = "Left empty in a fight, it is the anomaly or the only foe."
        inputs.append(target)
    if people := [each for choice in choices for each in choice.people]:
        inputs.append(fields.executioners("ally", "If it is for someone, whom?", people))
    if any(choice.pays for choice in choices):
        strain = Checkbox(viewer.voice.own("Gain 1d3 strain in place of the burst"), "pay", "strain")
        inputs.append(Checkboxes(f"If it costs a burst ({sheet.bursts_to_spend} left)", [strain]))
    inputs.append(TextBox(name="note", label="What do you do?", most=limits.LINE))
    return ModalForm(
        "Draw gear" if screen.gear else "Use a power or an ability", Use, {"who": sheet.owner}, inputs
    )


class CardBoxesForm(Screen):
    """Shows whoever opens it all of one card's boxes that are theirs."""

    topic: str

    def is_live(self, table: Table) -> bool:
        """Whether the card still has a trait's question to answer."""
        return any(each.topic == self.topic for each in table.game.traits.questions)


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


@tells
def _trait_used(card: Card, event: traits.TraitUsed) -> None:
    """Name a use. Only the one that a card is about says what it is for, so that a busy card stays short."""
    leads = not (card.title or card.lines or card.continues)
    card.head("{who} uses {name}", who=event.who.name if event.who else Term("The foe"), name=event.name)
    card.user_in_title = event.who if leads else card.user_in_title
    card.quote(trait_phrase(event.text) if leads or not is_catalogued(event.text) else "")
    if event.scale:
        scale = card.voice.say("*{scale}*", scale=event.scale)
        card.lines.append(f"{card.lines.pop()} {scale}" if leads and event.text else scale)
    if event.note and card.lines and card.lines[-1].startswith(">"):
        card.gap()  # or the player's words would read as part of the trait's
    card.quote(event.note)
    notes = [f"Uses: {uses_words(event.uses)}."] if event.uses else []
    if event.used_up:
        notes = ["It is used up, and leaves the sheet when the hunt ends."]
    if event.cat is not None:
        notes.append(f"At CAT {event.cat}.")
    if event.up_to:
        notes.append(f"Bursts paid: {event.bursts} of up to {event.up_to}. Your sheet marks more as spent.")
    notes += ["No roll: {box}."] * bool(event.skipped) + ["The Admin allows it."] * event.allowed
    if notes:
        card.line(f"*{' '.join(notes)}*", box=event.skipped)


@tells
def _trait_used_in_secret(card: Card, event: traits.TraitUsedInSecret) -> None:
    _trait_used(card, event.use)
    card.quote(event.notes)


@tells
def _cost_settled(card: Card, event: traits.CostSettled) -> None:
    """Say that a trait's cost is paid, given back or waived, now that its roll is known."""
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
    one, many = _FREE_BURSTS[event.gained]
    times = card.tallied(event.who, one, 0) + 1
    card.tally(event.who, card.voice.say(many if times > 1 else one, times=times), about=one, keep=times)


@tells
def _trait_fired(card: Card, event: traits.TraitFired) -> None:
    """Add a line that names a trait which took effect, with any dice that it rolled."""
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
        words = "{what}" + f", {skill_words(lasting.skill)}" * bool(lasting.skill)
        words += ", for {on}" * (lasting.on not in ([], [event.who])) + ", if “{ask}”" * bool(lasting.ask)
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
    named_last = next((line for line in reversed(card.lines) if line.startswith("✨")), "")
    if len(parts) > 1 or named_last.partition(" · ")[0] != parts[0]:
        card.lines.append(" · ".join(parts))


@tells
def _trait_fired_in_secret(card: Card, event: traits.TraitFiredInSecret) -> None:
    _trait_fired(card, event.fired)


@tells
def _standing_changed(card: Card, event: traits.StandingChanged) -> None:
    """Say how much an executioner's traits now change one of their numbers, such as a maximum."""
    number = Term(number_name(event.number).lower())
    if not event.now:
        template = "No trait changes {who}'s {number} any more"
        if event.sources:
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
def _diverted(card: Card, event: traits.Diverted) -> None:
    """Say that an executioner takes harm in an ally's place."""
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
    """Point out that a purchase belongs to a defiance or an agenda that the executioner does not have."""
    words = "It belongs to {group}, which {who} does not have. The Admin can allow that, or **Undo** it."
    card.line(words, who=event.who, group=event.group)


@tells
def _trait_discarded(card: Card, event: traits.TraitDiscarded) -> None:
    card.tally(event.who, card.voice.say("{name} is used up", name=event.name))


def _bold(faces: list[int]) -> Markup:
    """Return dice faces in bold, with spaces between them."""
    return Markup(" ".join(f"**{face}**" for face in faces))
