"""`/tension`, `/pressure` and `/move`: the commands, the screens of tension moves, and their cards."""

from discord import app_commands
from discord.app_commands import Transform
from msgspec.structs import asdict

from cogs.cards import RED, Card, tells
from cogs.commands import FeatureCog, Listed, Names, Pairs, Person, Suggested, for_admin
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.options import LengthOption, TextOption
from cogs.features.common.phrases import level_lines, part_terms, target_lines
from cogs.features.common.trait_phrases import move_gist, move_lines, trait_gist
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued, trait_phrase
from cogs.text.voice import count, one_line
from rules.data import MOVES
from rules.documents.plan import Ticks
from rules.events.scenes import (
    ControlChanged,
    MoveGained,
    MoveLost,
    MoveMade,
    MoveSpent,
    PressureFelt,
    TensionFilled,
)
from rules.features.tension import CLOCK_LENGTH, Pressure, SpendMove, Tension, choose_move, find_move
from rules.intents import refuse_unused
from rules.mechanics.anomaly import afflictions_of
from rules.mechanics.opponents import Size, offered_presets
from rules.mechanics.prepared_parts import is_set_out
from rules.mechanics.pressure_targets import standing_of
from rules.mechanics.tension import pressure_effect
from rules.names import excerpt, name_hash
from rules.refusal import Term
from rules.state.table import Table
from rules.traits.index import affliction_named
from rules.triggers.foes import find_move_of_foe, open_moves


@for_admin
def _suggest_move_subjects(viewer: Viewer) -> Names:
    """Suggest what `name` can be for the tension move that has been chosen."""
    hunt, typed = viewer.table.hunt, viewer.interaction.namespace.move
    names: list[str] = []
    match next((key for key, move in MOVES.items() if typed in (key, move.name)), None):
        case "minions":
            names = [preset.name for preset in offered_presets(hunt, viewer.table.desk.settings)]
        case "afflict":
            names = [name for profile in hunt.plan.anomalies for name in afflictions_of(profile)]
        case "domain":
            names = [move.name for move in open_moves(viewer.table.game, "move")]
        case "clock":
            names = [tag.name for tag in hunt.tags if tag.ticks and not tag.done]
            names += [clock.name for clock in hunt.plan.clocks]
    return names


@for_admin
def _suggest_moves(viewer: Viewer) -> Pairs:
    """Suggest tension moves: the hunt's own, then the standard ones."""
    own = ((move.name, move.name) for move in viewer.table.hunt.plan.moves())
    return [*own, *((key, move.name) for key, move in MOVES.items())]


MoveName = Transform[str, Suggested(_suggest_moves)]
MoveSubject = Transform[str, Listed(_suggest_move_subjects)]


class TensionCommands(FeatureCog, name="Tension and pressure"):
    @app_commands.command()
    @app_commands.guild_only()
    async def tension(self, interaction: Interaction, change: int | None = None) -> None:
        """Admin: a scene has passed, so tension rises. For a player it shows the tags.

        Args:
            change: Only move the tag, by this much. Negative corrects
        """
        await self.answer(interaction, Tension(change=change))

    @app_commands.command()
    @app_commands.guild_only()
    async def pressure(self, interaction: Interaction, change: int = 1) -> None:
        """Admin: raise pressure, with all that follows.

        Args:
            change: By how much. Negative is a plain correction
        """
        await self.answer(interaction, Pressure(change=change))

    @app_commands.command()
    @app_commands.guild_only()
    async def move(
        self,
        interaction: Interaction,
        move: MoveName | None = None,
        say: TextOption = "",
        name: MoveSubject = "",
        who: Person | None = None,
        size: Size | None = None,
        length: LengthOption | None = None,
        ticks: Ticks | None = None,
        hidden: bool = False,
        hook: bool = False,
        strike: bool = False,
        consequence: TextOption = "",
    ) -> None:
        """Admin: spend a tension move. Alone, it lists them.

        Args:
            move: Which move
            say: Your words, posted to the table
            name: The minions, the domain, the clock, or the affliction, which a die picks unless you say
            who: Who is afflicted, struck first, or the domain's victim
            size: How many minions
            length: The clock's length, 4 unless you say
            ticks: When the clock is slashed, each scene unless you say
            hidden: Hide the clock from the players
            hook: Afflict with a hook, not an affliction
            strike: The ambush strikes first
            consequence: Makes it a hook, and is what you are told when that fills
        """
        spend = SpendMove(
            move=move or "",
            say=say,
            name=name,
            who=who,
            size=size,
            length=length,
            ticks=ticks,
            hidden=hidden,
            hook=hook,
            strike=strike,
            consequence=consequence,
        )
        if move is None:
            refuse_unused("Say which `move`.", **asdict(spend))
        await self.answer(interaction, spend if move else ShowMoves())


class ShowMoves(AdminScreen):
    def is_live(self, table: Table) -> bool:
        """Whether the Admin still has a tension move to spend."""
        return bool(find_move(table.hunt, None))


@draws
def _show_moves(viewer: Viewer, screen: ShowMoves) -> Card:
    """Show the Admin how many tension moves they have, with menus to spend one."""
    game, hunt = viewer.table.game, viewer.table.hunt
    move = find_move(hunt, None)
    card = viewer.secret_card()
    card.head("You have {moves}", moves=count(len(hunt.moves), "tension move"))
    for anomaly in hunt.anomalies:
        profile = hunt.profile(anomaly)
        card.line("**Pressure: {name}**", name=Term(profile.archetype.pressure_name))
        card.quote(catalogued(pressure_effect(hunt, profile)))
        target_lines(card, standing_of(hunt, anomaly))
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
            SpendMove(move="clock", id=move, name=name_hash(clock.name)),
            part_terms(clock),
            name=clock.name,
        )
        for clock in hunt.plan.clocks
        if not is_set_out(hunt, clock)
    ]
    card.menu("Or one that is prepared", ready[:MOST_OPTIONS])
    return card


class MoveForm(AdminScreen):
    move: str
    id: str | None = None
    name: str | None = None  # a domain's key
    hook: bool = False

    def is_live(self, table: Table) -> bool:
        """Whether this tension move is still unspent."""
        return bool(find_move(table.hunt, self.id))


@draws
def _move_form(viewer: Viewer, screen: MoveForm) -> ModalForm:
    """Draw the form in which the Admin gives the details of a tension move."""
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
    """Return the form inputs that one of the standard tension moves needs."""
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
    """Return the inputs that pick one of the hunt's afflictions, or name another."""
    game, profiles = viewer.table.game, viewer.table.hunt.plan.anomalies
    names = [*dict.fromkeys(name for profile in profiles for name in afflictions_of(profile))][:MOST_OPTIONS]
    if not names:
        return [fields.short("name", "With what?", required=True)]
    gists = {}
    for name in names:
        trait = affliction_named(game, name)
        notes = "" if trait.text else one_line(excerpt(trait.notes))
        gists[name_hash(name)] = notes or trait_gist(viewer.voice, trait)
    listed = Dropdown(
        name="listed",
        label="With what?",
        hint="Leave this and the next empty, and a die picks one.",
        options={name_hash(name): name for name in names},
        descriptions=gists,
    )
    return [listed, fields.short("name", "Or with one of your own")]


def _domain_inputs(viewer: Viewer) -> list[Input]:
    """Return the inputs that pick a domain to use as a tension move and, if need be, its victim."""
    moves = open_moves(viewer.table.game, "move")[:MOST_OPTIONS]
    if not moves:
        return []
    which = Dropdown(
        name="name",
        label="Which domain?",
        hint="These can be a tension move now. With none, the move is only your words.",
        options={move.key: move.name for move in moves},
        descriptions={
            move.key: move_gist(viewer.voice, move, "move")
            or one_line(excerpt(move.notes))
            or viewer.voice.label("{gist}", gist=trait_phrase(move.gist))
            for move in moves
        },
        chosen=[moves[0].key] if len(moves) == 1 else [],
    )
    return [which, _victim(viewer)] if any(move.falls_on_someone("move") for move in moves) else [which]


def _domain_form(viewer: Viewer, key: str, fixed: dict[str, object]) -> ModalForm:
    """Build the form for using one chosen domain as a tension move."""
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
    """Return the menu that picks the executioner whom a domain falls on."""
    return fields.executioners("who", "On whom, if it falls on one?", fields.in_hunt(viewer))


def move_menu(card: Card, move_id: str, custom: list[str]) -> None:
    """Add the menu of tension moves, with the hunt's own."""
    options = [
        card.option(move.name, MoveForm(move=key, id=move_id), move.hint) for key, move in MOVES.items()
    ]
    hook = MoveForm(move="afflict", id=move_id, hook=True)
    options.insert(
        [*MOVES].index("afflict") + 1,
        card.option("Afflict with a hook", hook, "You hear of it when it fills."),
    )
    own = {name: Option(name, MoveForm(move=name_hash(name), id=move_id), "Your own move") for name in custom}
    card.menu("Pick a tension move", [*own.values(), *options])


@tells
def _tension_filled(card: Card, event: TensionFilled) -> None:
    card.colour = RED
    card.line("🔥 **Tension fills**, and the Admin gains a tension move.")
    card.button("Tension move…", ShowMoves())
    card.ping(event.admin)


@tells
def _move_gained(card: Card, event: MoveGained) -> None:
    with card.waiting(MoveForm(move="", id=event.id), "This tension move is no longer yours to spend."):
        card.line("**You have a tension move.** Pick it now, or later from your panel.")
    move_menu(card, event.id, event.custom)


@tells
def _move_made(card: Card, event: MoveMade) -> None:
    card.head("🔥 The Admin makes a tension move")
    card.colour = RED


@tells
def _move_spent(card: Card, event: MoveSpent) -> None:
    card.line("Tension move: **{name}**. You have {left} left.", name=catalogued(event.name), left=event.left)
    card.quote(catalogued(event.notes))
    if event.unseen:
        card.line("Nothing was posted to the table, so tell them what happens.")
    if event.left:
        card.button("Spend another", ShowMoves())


@tells
def _move_lost(card: Card, event: MoveLost) -> None:
    """Tell the Admin that a new tension move replaced their oldest, since no more can be kept."""
    card.line("No more than {kept} can be kept, so it takes the place of your oldest.", kept=event.kept)


@tells
def _pressure_felt(card: Card, event: PressureFelt) -> None:
    """Show what the anomaly's rising pressure does."""
    card.line("**Pressure rises: {name}**", name=Term(event.name))
    card.quote(catalogued(event.effect))


@tells
def _control_changed(card: Card, event: ControlChanged) -> None:
    """Say that the hunt has gone out of control, or is back under it."""
    if event.lost:
        card.colour = RED
        card.line("🚨 **The hunt is out of control.** The anomaly gains 1 CAT.")
    else:
        card.line("The hunt is no longer out of control, and the anomaly loses that CAT.")
