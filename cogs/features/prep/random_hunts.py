"""The Admin's page for a rolled hunt, with its controls for rolling a part again, and the cards that follow a roll."""

from functools import partial

from cogs.cards import Card, tells
from cogs.controls.buttons import PlanScreen, Style
from cogs.features.common.screens import ShowPlan
from cogs.screens import Viewer, draws
from cogs.text.voice import count
from rules.documents.gaps import gaps_in
from rules.documents.plan import Plan, Profile
from rules.events.random_hunts import AfflictionsListed, HuntPart, PartsRolled, RollAsked
from rules.events.tables import SafetyTouched
from rules.features.hunts import StartHunt
from rules.features.prep.random_hunts import RollPart, parts_to_roll_again
from rules.names import excerpt
from rules.refusal import Term

BRIEF = 700  # characters of each text, which is all of a rolled one

# Each part's name, and what rolling it again does.
_PARTS: dict[HuntPart, tuple[str, str]] = {
    "hunt": ("the whole hunt", "Any type, at the same CAT"),
    "story": ("the story", "Another host, incident, answers and palace, with their leads"),
    "setting": ("the setting", "The same story in another town"),
    "leads": ("the leads", "Other trails to the same facts"),
    "domains": ("the domains", "Three of its type's"),
    "name": ("the name", "The anomaly's"),
    "form": ("the form", "Another that suits the story"),
    "clock": ("the clock", "Something else that runs out"),
}


class ShowRolling(PlanScreen):
    """Shows the Admin a hunt in brief, to start it or to roll its parts again."""


@draws
def _show_rolling(viewer: Viewer, screen: ShowRolling) -> Card:
    key, plan = viewer.plan(screen)
    position, which = int(screen.which == "B" and len(plan.anomalies) > 1), screen.which
    card = viewer.secret_card("x")
    card.head("🎲 {title}", title=plan.label)
    _in_brief(card, plan, plan.anomalies[position])
    if key:
        card.button("Start this hunt", StartHunt(prepared=key), Style.GOOD)
    card.button("Read and edit it", ShowPlan(prepared=key, which=which))
    if gaps_in(plan):
        card.button("Roll what it lacks", RollPart(part="lacking", prepared=key), Style.MAIN)
    options = [
        card.option(name.capitalize(), RollPart(part=part, again=True, prepared=key, which=which), does)
        for part in parts_to_roll_again(viewer.table, plan, position)
        for name, does in [_PARTS[part]]
    ]
    card.menu(f"{rolling_label(plan)}…", options)
    if viewer.table.desk.safety:
        card.hint(
            "Rolls leave out what the safety list names, going by its words. Read the hunt with the list in mind."
        )
    return card


def rolling_label(plan: Plan) -> str:
    """Return the label of the controls that roll a part of a hunt. It says "again" only if something was rolled."""
    return "Roll a part again" if plan.rolled.case or plan.rolled.stamps else "Roll a part at random"


def _in_brief(card: Card, plan: Plan, profile: Profile) -> None:
    """Add what an Admin needs in order to decide on a hunt: its anomaly, its story and where it opens."""
    card.line(
        "**{name}** · {type} · {form} · CAT {cat}",
        name=profile.name or Term("No name yet"),
        type=profile.type_name,
        form=profile.form.title(),
        cat=profile.cat,
    )
    if profile.domains:
        card.line("**Domains:** {names}", names=[domain.name for domain in profile.domains])
    incident, truth = plan.incident.split("\n\n")[:2], plan.notes.split("\n\n")[0] or profile.host
    for label, texts in (("Incident", incident), ("Behind it", [truth])):
        if any(texts):
            card.line(f"**{label}**")
            card.quote("\n".join(excerpt(each, BRIEF) for each in texts))
    if openings := [lead.name for lead in plan.leads if lead.opening][:3]:
        card.line("**{leads},** opening with: {names}", leads=count(len(plan.leads), "lead"), names=openings)
    if plan.clocks:
        card.line("**Clock:** {name}", name=plan.clocks[0].name)


@tells
def _parts_rolled(card: Card, event: PartsRolled) -> None:
    card.line(
        "🎲 Rolled: {parts}. `/restore` takes it back.", parts=[Term(_PARTS[part][0]) for part in event.parts]
    )
    if event.kept:
        card.line("📌 Kept as you wrote it, so check that it still fits: {parts}.", parts=event.kept)
    if event.openings:
        card.line(
            "No lead is posted yet. Read these, and reveal them to begin: {names}.", names=event.openings
        )


@tells
def _roll_asked(card: Card, event: RollAsked) -> None:
    """Ask whether a roll may replace the Admin's own writing, listing it."""
    card.line(
        "Rolling {part} again would replace what you wrote: {own}.",
        part=Term(_PARTS[event.part][0]),
        own=event.own,
    )
    card.hint("Nothing has changed yet.")
    card.home = "x"
    roll = partial(RollPart, part=event.part, prepared=event.plan, which=event.which)
    if event.is_all_their_own:
        card.button("Keep mine", ShowRolling(prepared=event.plan, which=event.which), Style.MAIN)
        card.button("Replace mine", roll(agreed=event.checksum), Style.DANGER)
    else:
        card.button("Keep mine, and roll the rest", roll(keep=True), Style.MAIN)
        card.button("Replace mine too", roll(agreed=event.checksum), Style.DANGER)


@tells
def _afflictions_listed(card: Card, event: AfflictionsListed) -> None:
    card.line(
        "⚠️ Pass over these afflictions of its type, which may touch the safety list: {names}.",
        names=event.names,
    )


@tells
def _safety_touched(card: Card, event: SafetyTouched) -> None:
    touches = "⚠️ **{title}** was rolled at random, and seems to touch the safety list: {topics}."
    card.line(touches, title=event.title, topics=event.topics)
    if not event.waiting:
        card.line("Read it with that in mind, and change or leave out what you must.")
        card.button("Hidden sheet", ShowPlan())
        return
    card.line("It has not started, and nothing is posted.")
    card.button("Read it or roll again", ShowRolling(prepared=event.waiting), Style.MAIN)
    card.button(
        "Start it anyway", StartHunt(prepared=event.waiting, cat=event.cat, anyway=True), Style.DANGER
    )
