"""`/anomaly` and `/trauma`: the commands, the forms that reveal the anomaly's secrets, and its cards."""

from typing import Literal

from discord.app_commands import Transform

from cogs.cards import GREEN, Card, tells
from cogs.commands import FeatureCog, Listed, Names, command_group, for_admin
from cogs.controls.buttons import AdminScreen, Style
from cogs.controls.forms import ModalForm, TextBox
from cogs.features.common.options import (
    CatOption,
    LengthOption,
    LineOption,
    NameOption,
    Prepared,
    TextOption,
    TraumaNumber,
    TypeOption,
    Which,
)
from cogs.features.common.phrases import FACTS, the_anomaly
from cogs.features.common.screens import Panel, PlanForm, ShowEntries, ShowPlan
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import Markup
from rules import limits
from rules.catalogue import group
from rules.documents.plan import AnomalyForm
from rules.documents.read_aloud import draft_from
from rules.events.hunts import (
    AnomalyChanged,
    AnomalyHealed,
    AnomalyLeftOut,
    AnswerPosted,
    AnswerReady,
    FactRevealed,
    MercyReached,
    TraumaChanged,
)
from rules.features.anomaly import MarkTrauma, PostAnswer, RevealFact, SlashAnomaly, discovered_trauma
from rules.features.hunts import DecideFate
from rules.features.prep.builder import AT_RANDOM, AddAnomaly, EditEntry, EditPlan, SetTrauma
from rules.features.prep.parts import AnomalyGroup
from rules.intents import refuse_unused
from rules.mechanics.anomaly import position_of, type_domains, which_anomaly
from rules.mechanics.debrief import SCRIP
from rules.mechanics.plans import find_plan
from rules.mechanics.pressure_targets import draft_for_players
from rules.names import excerpt
from rules.state.hunt import Revealable
from rules.state.table import Table

_ANOMALY_CHANGED = {
    "retreated": "**{it} retreats** to its palace, and stays there until pressure rises.",
    "returned": "{it} is back in the fight.",
    "freed": "{it} can leave its palace again.",
    "at_mercy": "**{it} is at your mercy.**",
    "fights_on": "{it} is no longer at your mercy, and fights on.",
    "executed": "**{it} is executed.**",
    "spared": "**{it} is spared.**",
}
_TRAUMA_CHANGED = {
    "discovered": "🗝️ Trauma {number} is discovered",
    "unveiled": "Trauma {number} is told to the anomaly",
    "hidden": "Trauma {number} is hidden again",
}


@for_admin
def _suggest_entries_of_the_type(viewer: Viewer) -> Names:
    """Suggest the catalogue's domains or afflictions for the anomaly's type."""
    given = viewer.interaction.namespace
    _, plan = find_plan(viewer.table, given.prepared)
    profile = plan.anomalies[position_of(plan, given.which)]
    names = {
        "domains": type_domains(profile),
        "afflictions": [entry.name for entry in group("affliction", profile.type)],
    }
    return names.get(given.kind, ())


EntryName = Transform[str, Listed(_suggest_entries_of_the_type)]


class AnomalyCommands(FeatureCog, name="The anomaly"):
    anomaly = command_group("anomaly", "The Admin's hidden sheet")
    trauma = command_group("trauma", "The anomaly's traumas")

    @anomaly.command()
    async def sheet(self, interaction: Interaction, prepared: Prepared | None = None) -> None:
        """Admin: see the hidden sheet.

        Args:
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(interaction, ShowPlan(prepared=prepared))

    @anomaly.command()
    async def panel(self, interaction: Interaction) -> None:
        """Admin: open your controls, with whatever is waiting for you."""
        await self.answer(interaction, Panel())

    @anomaly.command()
    async def edit(
        self,
        interaction: Interaction,
        name: NameOption | None = None,
        cat: CatOption | None = None,
        type: NameOption | None = None,
        form: AnomalyForm | None = None,
        host: TextOption | None = None,
        palace: TextOption | None = None,
        incident: TextOption | None = None,
        notes: TextOption | None = None,
        part: Literal["nature", "host", "palace", "character", "pressure"] | None = None,
        which: Which | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: change the hidden sheet. Alone, it opens a form.

        Args:
            name: The anomaly's name
            cat: Its category
            type: One of the six types, or one of your own
            form: Its form
            host: Its host
            palace: Its palace
            incident: The inciting incident, which the players know
            notes: Its character
            part: Which form to open
            which: One of two anomalies
            prepared: A prepared hunt, in place of the running one
        """
        edit = EditPlan(
            incident=incident, palace=palace, type=type, cat=cat, form=form, name=name, host=host, notes=notes
        )
        untouched = edit == EditPlan()
        edit.which, edit.prepared = which, prepared
        if untouched:
            await self.answer(interaction, PlanForm(part=part or "nature", prepared=prepared, which=which))
        else:
            refuse_unused("With values given, no form opens.", part=part)
            await self.answer(interaction, edit)

    @anomaly.command()
    async def entry(
        self,
        interaction: Interaction,
        kind: AnomalyGroup,
        name: EntryName | None = None,
        notes: TextOption | None = None,
        length: LengthOption | None = None,
        old: NameOption | None = None,
        remove: bool = False,
        text: TextOption | None = None,
        random: bool = False,
        which: Which | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: write a domain, affliction, tension move, trace or target. With only a kind, it lists them.

        Args:
            kind: Which list
            name: What it is called: one of the type's, or your own
            notes: What it does, in your own words
            length: A trace's tag
            old: The entry to change, in place of adding one
            remove: Take the entry that you name off the list
            text: What the players read
            random: Pick the type's domains at random, until it has three
            which: One of two anomalies
            prepared: A prepared hunt, in place of the running one
        """
        if name is None and old is None and not random:
            refuse_unused("Give the entry a `name`.", notes=notes, length=length, remove=remove, text=text)
            await self.answer(interaction, ShowEntries(group=kind, which=which, prepared=prepared))
            return
        if kind != "traces":
            refuse_unused("Only a trace has a tag.", length=length)
        if remove:
            refuse_unused(
                "`remove` takes the whole entry away.",
                name=old and name,
                notes=notes,
                length=length,
                text=text,
            )
            old, name = old or name, ""
        edit = EditEntry(
            group=kind,
            which=which,
            old=old,
            name=name,
            notes=notes,
            length=length,
            text=text,
            picks=AT_RANDOM if random else "",
            prepared=prepared,
        )
        await self.answer(interaction, edit)

    @anomaly.command()
    async def slash(self, interaction: Interaction, change: int, which: Which | None = None) -> None:
        """Admin: slash the execution tag, or correct it.

        Args:
            change: How many slashes. Negative takes some back
            which: One of two anomalies
        """
        await self.answer(interaction, SlashAnomaly(change=change, which=which))

    @anomaly.command()
    async def add(
        self,
        interaction: Interaction,
        type: TypeOption,
        cat: CatOption | None = None,
        name: NameOption = "",
        homebrew: NameOption = "",
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: add a second anomaly.

        Args:
            type: Its type
            cat: Its category, 1 unless you say
            name: Its name, which stays hidden
            homebrew: The name of a type of your own, in place of that one
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(
            interaction, AddAnomaly(type=type, homebrew=homebrew, cat=cat, name=name, prepared=prepared)
        )

    @anomaly.command(name="reveal")
    async def reveal_fact(
        self, interaction: Interaction, what: Revealable = "name", which: Which | None = None
    ) -> None:
        """Admin: tell the players something from the hidden sheet. You edit it first.

        Args:
            what: Which part
            which: One of two anomalies
        """
        await self.answer(interaction, FactForm(what=what, which=which))

    @trauma.command()
    async def reveal(self, interaction: Interaction, number: TraumaNumber) -> None:
        """Admin: the players have discovered a trauma, and can now counter with it.

        Args:
            number: 1 to 3, or 4 to 6 for a second anomaly
        """
        await self.answer(interaction, MarkTrauma(number=number, state="discovered"))

    @trauma.command()
    async def post(self, interaction: Interaction, number: TraumaNumber) -> None:
        """Admin: post a discovered trauma's answer. You edit it first.

        Args:
            number: Which trauma
        """
        await self.answer(interaction, AnswerForm(number=number))

    @trauma.command()
    async def unveil(self, interaction: Interaction, number: TraumaNumber) -> None:
        """Admin: a trauma has been told to the anomaly, so it can be spared.

        Args:
            number: Which trauma
        """
        await self.answer(interaction, MarkTrauma(number=number, state="unveiled"))

    @trauma.command()
    async def hide(self, interaction: Interaction, number: TraumaNumber) -> None:
        """Admin: mark a trauma as hidden and unused again.

        Args:
            number: Which trauma
        """
        await self.answer(interaction, MarkTrauma(number=number, state="hidden"))

    @trauma.command()
    async def set(
        self,
        interaction: Interaction,
        number: TraumaNumber,
        answer: TextOption,
        question: LineOption | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: write a trauma's answer, in secret.

        Args:
            number: Which trauma
            answer: What the players have to find out
            question: A question of your own, which they will see
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(
            interaction, SetTrauma(number=number, answer=answer, question=question, prepared=prepared)
        )


class AnswerForm(AdminScreen):
    number: int

    def is_live(self, table: Table) -> bool:
        """Whether the trauma has been discovered, so that its answer can be posted."""
        return bool(discovered_trauma(table.hunt, self.number))


@draws
def _answer_form(viewer: Viewer, screen: AnswerForm) -> ModalForm:
    """Draw the form in which the Admin checks a trauma's answer before posting it to the players."""
    hunt = viewer.table.hunt
    anomaly, index = discovered_trauma(hunt, screen.number)
    trauma = hunt.profile(anomaly).traumas[index]
    preview = _preview(trauma.description or draft_from(trauma.answer, hunt.plan))
    return ModalForm(
        f"The answer to trauma {screen.number}", PostAnswer, {"number": screen.number}, [preview]
    )


def _preview(text: str) -> TextBox:
    """Return the text box in which the Admin edits words that are about to be posted to the players."""
    hint = "This is posted as it stands. Cut whatever they should not know yet."
    if len(text) > limits.TEXT:
        hint = "This is its start. Left as it is, a text that you quoted for the players is posted whole."
    return TextBox(
        name="text",
        label="What the players learn",
        most=limits.TEXT,
        value=excerpt(text),
        long=True,
        hint=hint,
        required=True,
    )


class FactForm(AdminScreen):
    what: Revealable
    which: str | None = None


@draws
def _fact_form(viewer: Viewer, screen: FactForm) -> ModalForm:
    """Draw the form in which the Admin checks the words of a fact about the anomaly before revealing it."""
    hunt = viewer.table.hunt
    anomaly = which_anomaly(hunt, screen.which)
    profile = hunt.profile(anomaly)
    written = {
        "name": profile.name,
        "cat": str(hunt.cat(anomaly)),
        "form": profile.form.title(),
        "host": profile.host_description or draft_from(profile.host, hunt.plan),
        "palace": hunt.plan.palace_description or draft_from(hunt.plan.palace, hunt.plan),
        "domains": ", ".join(domain.name for domain in profile.domains),
        "pressure": draft_for_players(hunt, anomaly),
    }
    fixed: dict[str, object] = {"what": screen.what, "which": anomaly.key}
    boxes = [_preview(written[screen.what])]
    if screen.what == "name" and profile.description:
        with_it = _preview(profile.description)
        with_it.name, with_it.label, with_it.required = "description", "Posted with it", False
        boxes.append(with_it)
    return ModalForm(f"Reveal: {FACTS[screen.what]}", RevealFact, fixed, [*boxes])


@tells
def _anomaly_changed(card: Card, event: AnomalyChanged) -> None:
    card.line(_ANOMALY_CHANGED[event.how], it=the_anomaly(event.letter))


@tells
def _mercy_reached(card: Card, event: MercyReached) -> None:
    deciding = DecideFate(ending="executed", which=event.letter or None, hunt=event.hunt)
    it = the_anomaly(event.letter)
    with card.waiting(deciding, "**{it} was at your mercy.**", it=it):
        card.line(_ANOMALY_CHANGED["at_mercy"], it=it)
        card.hint(
            "Executing it pays {executed} scrip. Sparing it pays {spared}, "
            "and it has to have heard one of its traumas.",
            executed=SCRIP["executed"],
            spared=SCRIP["spared"],
        )
    mercy_buttons(card, event.hunt, event.letter)
    card.ping(event.admin)


def mercy_buttons(card: Card, hunt_id: str, letter: str) -> None:
    """Add the buttons that execute or spare an anomaly."""
    card.button(
        f"Execute {letter}".strip(),
        DecideFate(ending="executed", which=letter or None, hunt=hunt_id),
        Style.DANGER,
    )
    card.button(
        f"Spare {letter}".strip(), DecideFate(ending="spared", which=letter or None, hunt=hunt_id), Style.GOOD
    )


@tells
def _anomaly_healed(card: Card, event: AnomalyHealed) -> None:
    dice = Markup(" + ".join(f"**{die}**" for die in event.dice))
    card.line(
        "{it} heals ({count}d3: {dice}).", it=the_anomaly(event.letter), count=len(event.dice), dice=dice
    )


@tells
def _anomaly_left_out(card: Card, event: AnomalyLeftOut) -> None:
    """Say that an anomaly is not in this fight, and why."""
    why = "it is at their mercy" if event.at_mercy else "it stays in its palace until pressure rises"
    card.line(f"{{it}} is not in this fight: {why}.", it=the_anomaly(event.letter))


@tells
def _trauma_changed(card: Card, event: TraumaChanged) -> None:
    card.head(_TRAUMA_CHANGED[event.state], number=event.number)
    card.line("{question}", question=catalogued(event.question))
    if event.state == "discovered":
        card.colour = GREEN
        card.hint("Once, in a fight, it can `/counter` a reaction.")


@tells
def _answer_ready(card: Card, event: AnswerReady) -> None:
    """Show the Admin a trauma's written answer, with a button to post it."""
    if event.answer:
        card.line("Your answer to trauma {number} has not been posted:", number=event.number)
        card.quote(event.answer)
    else:
        card.line("Trauma {number} has no written answer. Tell it aloud, or write one.", number=event.number)
    card.button("Post the answer…", AnswerForm(number=event.number), Style.MAIN)


@tells
def _answer_posted(card: Card, event: AnswerPosted) -> None:
    card.line("🗝️ **Trauma {number}.** {question}", number=event.number, question=catalogued(event.question))
    card.quote(event.answer)


@tells
def _fact_revealed(card: Card, event: FactRevealed) -> None:
    card.head("{it}: {what} revealed", it=the_anomaly(event.letter), what=FACTS[event.what])
    card.quote(event.text)
