"""`/use` and `/tick`: the commands, the forms that use a trait, and the cards that show traits at work."""

from typing import Any

from discord import app_commands
from discord.app_commands import Transform

from cogs.answers.exchange import Exchange
from cogs.cards import GREEN, RED, Card, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested
from cogs.controls.buttons import MOST_OPTIONS, Screen
from cogs.controls.forms import MOST_INPUTS, Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.options import SuggestedBoxes, box_pairs, named_player, sheet_meant
from cogs.features.common.phrases import names, number_name
from cogs.features.common.roll_phrases import change_words
from cogs.features.common.screens import UseForm
from cogs.features.common.trait_phrases import (
    changes_words,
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
from rules.features.trait_use import TickBox, Use, use_choices
from rules.intents import Intent
from rules.mechanics.strain import Payment
from rules.mechanics.targets import likely_target, main_foes
from rules.names import excerpt, fold
from rules.refusal import Refusal, Term
from rules.state.traits import TraitUse
from rules.traits import boxes
from rules.traits.index import Holder, holder_of, holders
from rules.traits.rolling import working_cat
from rules.triggers.costs import check_usable
from rules.triggers.open_boxes import boxes_open_to

_LONGEST_GIST = 600

_FREE_BURSTS = {
    True: ("the next burst is free", "the next {times} bursts are free"),
    False: ("that burst is free", "{times} bursts are free"),
}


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
                label = with_gist(viewer.voice, label, held.trait)
                yield (
                    held.key,
                    f"{label} · {viewer.voice.own(held.trait.kind)}" if label == held.name else label,
                )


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


TraitName = Transform[str, Suggested(_suggest_usable_traits, named=True)]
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
    terms, cat = trait_terms(game, held), working_cat(game, sheet, held.trait) if sheet else holder.cat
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


@tells
def _diverted(card: Card, event: traits.Diverted) -> None:
    """Say that an executioner takes harm in an ally's place."""
    card.line("🛡️ **{who} takes {ally}'s place** ({name}).", who=event.who, ally=event.ally, name=event.name)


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
