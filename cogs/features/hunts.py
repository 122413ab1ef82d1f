"""`/hunt`, `/summon`, `/execute` and `/spare`: the commands, and the cards that begin and end a hunt.

Discord needs all of a group's subcommands in one cog, so those that join, prepare and recap a hunt are here too.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Transform

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.cards import GREEN, RED, Card, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested, command_group
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.features.board import ShowBoard
from cogs.features.common.files import read_hunt_upload
from cogs.features.common.options import CatOption, NameOption, Prepared, TypeOption, Which, _suggest_prepared
from cogs.features.common.phrases import MEANS, the_anomaly
from cogs.features.common.screens import ConfirmDiscard, ExportHunt, ShowPlan, StartForm
from cogs.features.joining import OwnExecutioner, join_buttons
from cogs.features.prep.builder import ShowPrepared
from cogs.features.prep.hunt_files import ExportTemplate
from cogs.features.recap import ShowRecap, hunts
from cogs.features.sheets.sessions import ChooseNextHunt
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from rules.data import TYPES
from rules.events.hunts import (
    AllFallen,
    AnomalyKnown,
    EndingAsked,
    HuntBegan,
    HuntEnded,
    Means,
    SummonAsked,
    Summoned,
)
from rules.features.hunts import DecideFate, FailHunt, StartHunt, Summon
from rules.features.joining import AddToSquad, GoAway, Join, Leave, RemovePlayer, SameSquad
from rules.features.prep.builder import Prepare
from rules.features.prep.random_hunts import RollHunt
from rules.features.scenes import NextScene
from rules.features.tables.settings import AppointAdmin, SetCoadmin
from rules.files.hunt_file import HuntFormat, examples
from rules.intents import refuse_unused
from rules.refusal import Stale, Term
from rules.state.table import Table

_ENDINGS = {
    "executed": ("The anomaly is executed", "Each survivor earns {scrip} scrip."),
    "spared": ("The anomaly is spared", "CAIN records a failure, and each survivor earns {scrip} scrip."),
    "failed": ("The hunt has failed", "Each survivor loses {scrip} scrip, if they have any."),
}
_AFTERMATHS = {
    "executed": "CAIN counts a success. A host who lives through it is taken into its custody.",
    "spared": "It sinks back into its host, who may slowly mend. CAIN finds nothing left to destroy.",
    "failed": "CAIN levels the area from orbit, hides the cost, and disciplines whoever got out.",
}


async def _suggest_startable(viewer: Viewer) -> Pairs:
    """Suggest hunts to start: those prepared here or at the Admin's other tables, then the examples."""
    table, channel = viewer.table, viewer.interaction.channel_id or 0
    plays_here = channel in (table.id, *table.desk.threads)  # a new thread starts a table of its own
    offered = [*_suggest_prepared(viewer)] if plays_here else []
    besides = table.id if plays_here else channel
    for other in await viewer.engine.tables_run_by(viewer.actor.id, table.guild, besides=besides):
        name = getattr(viewer.interaction.client.get_channel(other.id), "name", None)
        source = f"#{name}" if name else "another table"
        offered += [(key, f"{plan.label} (from {source})") for key, plan in other.prepared().items()]
    return [*offered, *((key, f"{plan.label} (example)") for key, plan in examples().items())]


Startable = Transform[str, Suggested(_suggest_startable)]


def _suggest_past_hunts(viewer: Viewer) -> Pairs:
    return hunts(viewer.table.game).items()


PastHuntName = Transform[str, Suggested(_suggest_past_hunts)]


class HuntCommands(FeatureCog, name="Hunts"):
    hunt = command_group("hunt", "Prepare, start, join and end a hunt")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        responder.wrappers[ShowBoard] = _showing_the_board

    @hunt.command()
    async def start(
        self,
        interaction: Interaction,
        type: TypeOption | None = None,
        cat: CatOption | None = None,
        name: NameOption = "",
        prepared: Startable | None = None,
        file: discord.Attachment | None = None,
        pictures: discord.Attachment | None = None,
    ) -> None:
        """Start a hunt, and become this table's Admin. Only you see these options.

        Args:
            type: The anomaly's type
            cat: Its category, 1 unless you say. A prepared hunt runs at this, and stays as written
            name: Its name, which stays hidden
            prepared: A hunt that you have prepared at any of your tables or played here, or an example
            file: A hunt in Markdown or TOML, or a zip of it with its pictures
            pictures: A picture that the file names, or a zip of them
        """
        start = StartHunt(type=type, cat=cat, name=name, prepared=prepared)
        if file is None:
            refuse_unused("Pictures go with a `file`.", pictures=pictures)
            await self.answer(interaction, start)
        else:
            await self.answer(interaction, partial(read_hunt_upload, start, file, pictures))

    @hunt.command()
    async def join(self, interaction: Interaction, name: OwnExecutioner = "") -> None:
        """Join the hunt with the executioner that you last played. You get a sheet if you have none.

        Args:
            name: One of your executioners, or a new one's name
        """
        await self.answer(interaction, Join(name=name))

    @hunt.command()
    async def squad(self, interaction: Interaction, add: Person | None = None) -> None:
        """Admin: take the same squad as last time, or add one player.

        Args:
            add: Just this player. After the hunt, they are paid as the others were
        """
        await self.answer(interaction, AddToSquad(user=add) if add else SameSquad())

    @hunt.command()
    async def away(self, interaction: Interaction, who: Person | None = None) -> None:
        """Be skipped by votes, rounds and group effects. You keep your sheet and your pay.

        Args:
            who: Admin: the player who is away
        """
        await self.answer(interaction, GoAway(who=who))

    @hunt.command()
    async def leave(self, interaction: Interaction) -> None:
        """Leave the hunt, and its pay. Your sheet is kept."""
        await self.answer(interaction, Leave())

    @hunt.command()
    async def board(self, interaction: Interaction) -> None:
        """Bring the board to the bottom of the channel."""
        await self.answer(interaction, ShowBoard(bring_down=True))

    @hunt.command()
    async def recap(
        self, interaction: Interaction, hunt: PastHuntName | None = None, share: bool = False
    ) -> None:
        """Read the hunt so far, scene by scene, with the whole log as a file.

        Args:
            hunt: A past hunt
            share: Post the players' version for everyone
        """
        await self.answer(interaction, ShowRecap(hunt=hunt, share=share))

    @hunt.command()
    async def fail(self, interaction: Interaction) -> None:
        """Admin: end the hunt in failure, and debrief."""
        await self.answer(interaction, FailHunt())

    @hunt.command()
    async def admin(self, interaction: Interaction, user: Person) -> None:
        """Admin, or a member with Manage Server: hand the table and its secrets to someone else.

        Args:
            user: The new Admin
        """
        await self.answer(interaction, AppointAdmin(user=user))

    @hunt.command()
    async def coadmin(self, interaction: Interaction, user: Person, remove: bool = False) -> None:
        """Admin: let someone see the secrets and run the table with you.

        Args:
            user: The co-Admin
            remove: End their access. A co-Admin may also step down
        """
        await self.answer(interaction, SetCoadmin(user=user, remove=remove))

    @hunt.command()
    async def remove(self, interaction: Interaction, user: Person) -> None:
        """Admin: take a player off the roster. You get their sheet as a file.

        Args:
            user: The player
        """
        await self.answer(interaction, RemovePlayer(user=user))

    @hunt.command()
    async def prep(
        self,
        interaction: Interaction,
        type: TypeOption | None = None,
        cat: CatOption | None = None,
        title: NameOption = "",
        homebrew: NameOption = "",
        prepared: Prepared | None = None,
        random: bool = False,
    ) -> None:
        """Admin: build a hunt in private, step by step or at random. Alone, it opens the builder.

        Args:
            type: The anomaly's type
            cat: Its category
            title: The hunt's title, which the players will see
            homebrew: The name of a type of your own
            prepared: Go on with this one
            random: Roll a whole hunt, ready to start
        """
        if homebrew:
            refuse_unused("`homebrew` is a type of your own.", type=type)
        if random:
            refuse_unused(
                "`random` rolls a new hunt, of one of the six types.", homebrew=homebrew, prepared=prepared
            )
            await self.answer(interaction, RollHunt(type=type, cat=cat, title=title))
        elif prepared:
            why = "`prepared` opens a hunt as it is, and `/anomaly edit` changes one."
            refuse_unused(why, type=type, cat=cat, title=title, homebrew=homebrew)
            await self.answer(interaction, ShowPlan(prepared=prepared))
        elif type or homebrew or title or cat is not None:
            await self.answer(
                interaction, Prepare(type=type or "ogre", homebrew=homebrew, cat=cat, title=title)
            )
        else:
            await self.answer(interaction, ShowPrepared())

    @hunt.command()
    async def load(
        self, interaction: Interaction, file: discord.Attachment, pictures: discord.Attachment | None = None
    ) -> None:
        """Admin: prepare a hunt from a file. Nothing shows until you start it.

        Args:
            file: A hunt in Markdown or TOML, or a zip of it with its pictures
            pictures: A picture that the file names, or a zip of them
        """
        await self.answer(interaction, partial(read_hunt_upload, Prepare(), file, pictures))

    @hunt.command()
    async def discard(self, interaction: Interaction, prepared: Prepared) -> None:
        """Admin: throw a prepared hunt away. You are asked first.

        Args:
            prepared: Which one
        """
        await self.answer(interaction, ConfirmDiscard(prepared=prepared))

    @hunt.command()
    async def template(self, interaction: Interaction, format: HuntFormat = "markdown") -> None:
        """Get a hunt file to fill in.

        Args:
            format: Markdown, unless you say
        """
        await self.answer(interaction, ExportTemplate(format=format))

    @hunt.command()
    async def export(
        self, interaction: Interaction, prepared: Prepared | None = None, format: HuntFormat = "markdown"
    ) -> None:
        """Admin: get a hunt as a file, secrets and all.

        Args:
            prepared: A prepared or played hunt, in place of the running one
            format: Markdown, unless you say
        """
        await self.answer(interaction, ExportHunt(prepared=prepared, format=format))

    @app_commands.command()
    @app_commands.guild_only()
    async def summon(self, interaction: Interaction, means: Means) -> None:
        """Summon the anomaly inside its palace, for the execution scene. A player asks the Admin.

        Args:
            means: What you have: the host in person, what they hold dear, or part of their body
        """
        await self.answer(interaction, Summon(means=means))

    @app_commands.command()
    @app_commands.guild_only()
    async def execute(self, interaction: Interaction, which: Which | None = None) -> None:
        """Execute an anomaly that is at your mercy. A player asks the Admin.

        Args:
            which: One of two anomalies
        """
        await self.answer(interaction, DecideFate(ending="executed", which=which))

    @app_commands.command()
    @app_commands.guild_only()
    async def spare(self, interaction: Interaction, which: Which | None = None) -> None:
        """Spare an anomaly that is at your mercy. A player asks the Admin.

        Args:
            which: One of two anomalies
        """
        await self.answer(interaction, DecideFate(ending="spared", which=which))


@asynccontextmanager
async def _showing_the_board(exchange: Exchange) -> AsyncIterator[None]:
    """Make a board that is posted in the table's own channel the pinned one."""
    table = await exchange.engine.table_for(exchange.request, ShowBoard())
    yield
    if (posted := exchange.reply.posted) and posted[-1].channel == table.id:
        exchange.delivery.adopt_board(table.id, posted[-1].id)


def hunt_chooser(card: Card, table: Table, cat: int | None, elsewhere: Mapping[str, str] = {}) -> None:
    """Add the menus that start a hunt. They name the prepared hunts, so show them only to someone who may host."""
    options = [
        card.option("{title}", StartHunt(prepared=key, cat=cat), source, title=plan.label)
        for plans, source in (
            (table.prepared(), "Prepared by you"),
            (examples(), "An example, ready to play"),
        )
        for key, plan in plans.items()
    ]
    options += [
        card.option(
            f"A new {key.title()}",
            StartHunt(type=key, cat=cat),
            f"Born of {kind.theme}. Fill it in as you go.",
        )
        for key, kind in TYPES.items()
    ]
    card.menu("Start a hunt", options)
    copies = [
        card.option("{title}", StartHunt(prepared=key, cat=cat), title=title)
        for key, title in elsewhere.items()
    ]
    card.menu("Start one from your other tables", copies[:MOST_OPTIONS])
    card.button("Roll a random hunt", RollHunt(cat=cat), Style.MAIN)
    card.button("Prepare one first…", ShowPrepared())
    card.button("Start one at another CAT…", StartForm())


@draws
def _choose_next_hunt(viewer: Viewer, screen: ChooseNextHunt) -> Card:
    """Offer the Admin the hunts that can be started, once the last one is over."""
    if viewer.table.game.running:
        raise Stale("The next hunt has begun. The board shows where things stand.")
    card = viewer.secret_card()
    card.head("The next hunt")
    card.line("Picking one posts its briefing. Players can still answer their XP questions afterwards.")
    hunt_chooser(card, viewer.table, None)
    return card


@tells
def _hunt_began(card: Card, event: HuntBegan) -> None:
    card.head("Briefing: {title}" if event.title else "Briefing", title=event.title)
    card.colour = RED
    card.quote(event.incident)
    card.calls_the_table = True
    join_buttons(card)
    card.button("Begin the hunt", NextScene(scene=event.scene), Style.MAIN)


@tells
def _anomaly_known(card: Card, event: AnomalyKnown) -> None:
    """Show what the briefing tells of an anomaly: its type, its theme and its trauma questions."""
    card.head("{it}: {type}", it=the_anomaly(event.letter), type=event.type)
    if event.theme:
        card.line("It is born of {theme}.", theme=Term(event.theme))
    for number, question in enumerate(event.questions, event.first_number):
        card.line("**{number}.** {question}", number=number, question=catalogued(question))
    card.gap()


@tells
def _summoned(card: Card, event: Summoned) -> None:
    card.line("The Nail of Abel summons the anomaly, through {means}.", means=MEANS[event.means])


@tells
def _summon_asked(card: Card, event: SummonAsked) -> None:
    card.head("{who} would summon the anomaly", who=event.who)
    summoning, means = Summon(means=event.means, scene=event.scene), MEANS[event.means]
    with card.waiting(summoning, "They had {means}. **This no longer waits for the Admin.**", means=means):
        card.line("They have {means}. The Admin says whether it works.", means=means)
    card.button("Summon it", summoning, Style.DANGER)
    card.ping(event.admin)


@tells
def _ending_asked(card: Card, event: EndingAsked) -> None:
    """Say that a player asks to execute or spare the anomaly, with the Admin's button to agree."""
    verb, style = ("Spare", Style.GOOD) if event.ending == "spared" else ("Execute", Style.DANGER)
    card.head(f"{{who}} asks to {verb.lower()} the anomaly", who=event.who)
    deciding = DecideFate(ending=event.ending, which=event.which, hunt=event.hunt)
    with card.waiting(deciding, "**This no longer waits for the Admin.**"):
        card.line("The Admin has the last word.")
    card.button(f"{verb} it", deciding, style)
    card.ping(event.admin)


@tells
def _all_fallen(card: Card, event: AllFallen) -> None:
    with card.waiting(FailHunt(hunt=event.hunt), "**No executioner was left.** That hunt is over."):
        card.line("**No executioner is left.** New ones can join, or the Admin can end the hunt.")
    card.button("The hunt fails", FailHunt(hunt=event.hunt), Style.DANGER)


@tells
def _hunt_ended(card: Card, event: HuntEnded) -> None:
    heading, pay = _ENDINGS[event.ending]
    card.head(heading)
    card.colour = RED if event.ending == "failed" else GREEN
    card.line(_AFTERMATHS[event.ending])
    card.line(pay, scrip=abs(event.scrip))
