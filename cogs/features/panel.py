"""The Admin's controls for play: what waits for them, the secrets in brief, and the next moves."""

from cogs.cards import Card
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.features.anomaly import AnswerForm, FactForm, mercy_buttons
from cogs.features.board import scene_lines, waiting_lines
from cogs.features.common.phrases import FACTS, names, part_steps, tag_text, target_lines
from cogs.features.common.screens import Panel, ShowLeads, ShowParts, ShowPlan
from cogs.features.corrections import ShowCorrections
from cogs.features.fights.defences import SevereForm
from cogs.features.fights.reaction_pages import ShowReaction
from cogs.features.fights.rounds import PartyForm
from cogs.features.hunts import hunt_chooser
from cogs.features.picture_pages import ShowPictures
from cogs.features.prep.hidden_sheet import hidden_tag_lines, name_line, state_line
from cogs.features.pressure_targets import pressure_name, target_option
from cogs.features.rolls.roll_forms import CallForm
from cogs.features.scenes import SceneForm, SummonForm
from cogs.features.sheets.learning import using
from cogs.features.tags import EditTagForm, OpponentForm, TagForm
from cogs.features.tension import ShowMoves
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import count, shorten
from rules.features.anomaly import MarkTrauma
from rules.features.condition import ClearHook
from rules.features.fights.defences import LandThreat
from rules.features.fights.reacting import DrawReaction, TraceReacts
from rules.features.fights.rounds import EndRound, SwitchComplication
from rules.features.hunts import FailHunt, awaiting_fate
from rules.features.joining import SameSquad
from rules.features.rest import Rest
from rules.features.scenes import EndFight, NextScene
from rules.features.sheets.sessions import EndSession
from rules.features.tables.undo import Undo
from rules.features.tension import Tension
from rules.features.trait_use import TickBox
from rules.intents import still_live
from rules.mechanics.hooks import consequence_of
from rules.mechanics.prepared_parts import playable_parts
from rules.mechanics.pressure_targets import standing_of, targets_due
from rules.mechanics.stamps import character_stamp
from rules.mechanics.tags import fight_is_won
from rules.mechanics.tension import pressure_effect
from rules.names import name_hash
from rules.refusal import Term
from rules.state.hunt import Hunt
from rules.traits.index import sheets_by_key
from rules.triggers.foes import usable_by_foes
from rules.triggers.open_boxes import boxes_open_to
from rules.views import board_view

BRIEF = 120


@draws
def _panel(viewer: Viewer, screen: Panel) -> Card:
    """Draw the Admin's private panel: the state of the hunt, its secrets in brief, and what to do next."""
    table, view = viewer.table, board_view(viewer.table)
    card = viewer.secret_card("a")
    card.head("Admin panel")
    hunt = table.game.running
    if hunt is None or view.hunt is None:
        card.line("No hunt is running.")
        hunt_chooser(card, table, None)
        card.button("Undo", Undo(seen=table.revision))
        card.button("Correct…", ShowCorrections())
        return card
    scene_lines(card, view.hunt)
    card.lines.append(
        " · ".join(tag_text(card.voice, t.kind, t.name, t.slashes, t.length) for t in view.hunt.tags[:2])
    )
    _secrets_in_brief(card, hunt)
    waiting_lines(card, view, view.hunt)
    card.menu("Waiting for you", _waiting(viewer, card, hunt)[:MOST_OPTIONS])
    _next_steps(viewer, card, hunt)
    card.menu("Prepared…", _prepared(viewer, card, hunt))
    card.menu("More…", _more(card, hunt)[:MOST_OPTIONS])
    card.button("Hidden sheet", ShowPlan())
    card.button("Leads", ShowLeads())
    card.button("Undo", Undo(seen=table.revision))
    card.button("Correct…", ShowCorrections())
    card.button("Refresh", Panel())
    return card


def _secrets_in_brief(card: Card, hunt: Hunt) -> None:
    """Add a short form of the hunt's secrets: each anomaly's host and traumas, and the hidden tags."""
    for anomaly in hunt.anomalies:
        profile = hunt.profile(anomaly)
        card.gap()
        name_line(card, hunt.plan, anomaly.index, hunt)
        state_line(card, hunt, anomaly)
        if profile.host:
            card.line("**Host:** {host}", host=shorten(profile.host, BRIEF))
        for index, trauma in enumerate(profile.traumas):
            template = f"**Trauma {anomaly.trauma_number(index)}** *({anomaly.traumas[index]})* {{answer}}"
            card.line(template, answer=shorten(trauma.answer, BRIEF))
        if hunt.pressure:
            effect = catalogued(shorten(pressure_effect(hunt, profile), BRIEF))
            card.line("**{name}:** {effect}", name=Term(profile.archetype.pressure_name), effect=effect)
        target_lines(card, standing_of(hunt, anomaly))
        if profile.domains:
            card.line("**Domains:** {names}", names=[domain.name for domain in profile.domains])
    if (level := hunt.plan.at_pressure(hunt.pressure)) and level.notes:
        card.line("**At pressure {level}:** {notes}", level=level.level, notes=shorten(level.notes, BRIEF))
    hidden_tag_lines(card, hunt)


def _waiting(viewer: Viewer, card: Card, hunt: Hunt) -> list[Option]:
    """Add lines for what awaits the Admin, such as tension moves and full hooks, and return their options."""
    options = []
    if waiting := viewer.table.game.waiting():
        last_time = [sheet.name for sheet in waiting]
        card.line("From the last squad, not in this one: {who}", who=last_time)
        options.append(
            card.option("Same squad as last time", SameSquad(hunt=hunt.id), "{who}", who=last_time)
        )
    if hunt.moves:
        card.line("🔥 You have {moves} to spend.", moves=count(len(hunt.moves), "tension move"))
        options.append(card.option("Spend a tension move", ShowMoves()))
    for standing in (due.standing for due in targets_due(hunt)):
        card.line("**{name}:** a rise of pressure waits for your answer.", name=pressure_name(standing))
        options.append(target_option(card, standing))
    for reaction in hunt.scene.fight.reactions if hunt.scene.fight else ():
        if reaction.threat:
            options.append(card.option(f"Land threat #{reaction.number}", LandThreat(reaction=reaction.id)))
        elif reaction.severe:
            options.append(
                card.option(f"Roll severe attack #{reaction.number}", SevereForm(reaction=reaction.id))
            )
        else:
            label = f"Answer reaction #{reaction.number}: die {reaction.die}"
            options.append(
                card.option(label, ShowReaction(roll=reaction.id), "{who}", who=names(reaction.rollers))
            )
    for sheet in viewer.table.game.present():
        for hook in sheet.now.hooks:
            if hook.due:
                card.line("🪝 {who}'s hook **{name}** is due.", who=sheet.name, name=hook.name)
                card.quote(consequence_of(viewer.table.game, sheet, hook))
                clear = ClearHook(name=name_hash(hook.name), who=sheet.owner, whose=character_stamp(sheet))
                options.append(
                    card.option("Clear {name}", clear, "{who}'s hook", name=hook.name, who=sheet.name)
                )
    return options + _secret_boxes(viewer, card)


def _secret_boxes(viewer: Viewer, card: Card) -> list[Option]:
    """List the boxes that foes' traits ask the Admin about, and return the options that tick them."""
    game = viewer.table.game
    boxes = [box for box in boxes_open_to(game, viewer.actor.id, by_admin=True) if box.question.secret]
    boxes = [box for box in boxes if not box.scope or box.scope == "drop" or box.pick is None]
    if boxes:
        card.line(
            "☑️ Yours to tick, if they hold: {traits}", traits=[*dict.fromkeys(box.held.name for box in boxes)]
        )
    newest: dict[str, Option] = {}
    for box in boxes:
        who = [sheet.name for sheet in sheets_by_key(game, box.question.moment.about)]
        tick = TickBox(box=box.key, question=box.question.id)
        option = card.option("{name}" + " ({who})" * bool(who), tick, name=box.name, who=who)
        newest.setdefault(option.label, option)
    return list(newest.values())


def _next_steps(viewer: Viewer, card: Card, hunt: Hunt) -> None:
    """Add the buttons for the Admin's likely next steps, such as ending the round or the scene."""
    scene, fight = hunt.scene, hunt.scene.fight
    if beaten := awaiting_fate(hunt.anomalies):
        for anomaly in beaten:
            mercy_buttons(card, hunt.id, hunt.letter(anomaly))
    elif fight_is_won(hunt):
        card.button("End the fight", EndFight(scene=scene.id), Style.MAIN)
    elif fight:
        card.button("End the round", EndRound(round=fight.round_id), Style.MAIN)
        if still_live(react := TraceReacts(round=fight.round_id), viewer.table):
            card.button("Traces react", react)
    elif scene.kind == "briefing":
        card.button("Begin the hunt", NextScene(scene=scene.id), Style.MAIN)
    else:
        card.button("A scene passes", Tension(scene=scene.id), Style.MAIN)
        card.button("Rest", Rest(seen=viewer.table.revision))
    card.button("Next scene…", SceneForm())
    if len(beaten) < 2:
        card.button("Call a roll…", CallForm())


def _prepared(viewer: Viewer, card: Card, hunt: Hunt) -> list[Option]:
    """Return the options that use a foe's trait or a prepared part. The last leads to any that do not fit."""
    parts = playable_parts(hunt.plan)
    options = [
        card.option(
            "Use: {name}", using(viewer.table.game, holder, held), "a domain or a foe's trait", name=held.name
        )
        for holder, held in usable_by_foes(viewer.table.game, "use")
    ]
    options = [*options, *part_steps(card, hunt, parts)][: MOST_OPTIONS - 1]
    if parts or hunt.plan.pressure_levels:
        options.append(card.option("Read them all", ShowParts()))
    return options


def _more(card: Card, hunt: Hunt) -> list[Option]:
    """Return the panel's menu options for rarer steps, such as marking a trauma or revealing a fact."""
    options = []
    for anomaly in hunt.anomalies:
        for index, state in enumerate(anomaly.traumas):
            number = anomaly.trauma_number(index)
            question = catalogued(hunt.profile(anomaly).question(index))
            if state == "hidden":
                label, intent = (
                    f"Trauma {number} is discovered",
                    MarkTrauma(number=number, state="discovered"),
                )
                options.append(card.option(label, intent, "{question}", question=question))
            elif str(number) not in anomaly.revealed:
                options.append(card.option(f"Post the answer to trauma {number}", AnswerForm(number=number)))
    options += [
        card.option("Add a tag or a clock", TagForm()),
        card.option("Add an opponent", OpponentForm()),
    ]
    if hunt.plan.picture_ids():
        options.append(card.option("Hand out a picture", ShowPictures()))
    if hunt.tags:
        options.append(card.option("Rename or resize a tag", EditTagForm()))
    if hunt.scene.kind != "execution":
        options.append(card.option("Summon the anomaly in its palace", SummonForm()))
    if fight := hunt.scene.fight:
        if hunt.opposed():
            options.append(
                card.option("Roll an unprovoked reaction", DrawReaction(drawn=fight.reactions_drawn))
            )
        options.append(card.option("Choose who is in the fight", PartyForm()))
    for tag in hunt.tags:
        if tag.complication and not tag.done:
            active = not tag.complication.active
            label = "Switch on {name}" if active else "Switch off {name}"
            options.append(
                card.option(label, SwitchComplication(name=name_hash(tag.name), active=active), name=tag.name)
            )
    options += [
        card.option("End the session", EndSession()),
        card.option("The hunt fails", FailHunt(hunt=hunt.id)),
    ]
    return options + [
        card.option(
            f"Reveal: {FACTS[what]} {hunt.letter(anomaly)}".strip(), FactForm(what=what, which=anomaly.key)
        )
        for what in ("name", "host", "palace", "domains")
        for anomaly in hunt.anomalies
        if what != "domains" or hunt.profile(anomaly).domains
    ]
