"""The pinned board. It is drawn from a `BoardView`, which has no room for a secret."""

from collections import Counter
from functools import cache

from cogs.cards import INK, RED, Card
from cogs.controls.buttons import Button, Menu, Screen, Style
from cogs.features.board_menus import Stage, admin_options, player_options
from cogs.features.common.phrases import FACTS, SCENES, TICKS, names, tag_text, the_anomaly
from cogs.features.common.screens import Help, Panel, ShowLeads, ShowSheet
from cogs.features.common.sheet_phrases import condition_line
from cogs.features.common.trait_phrases import complication_words
from cogs.features.rolls.roll_forms import RollForm
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import one_line, timestamp, voice_of
from rules.context import request_behind
from rules.documents.preferences import TableSettings, Vocabulary
from rules.features.joining import Join
from rules.features.tables.settings import Pause
from rules.mechanics.scenes import yet_to_act, yet_to_agree
from rules.refusal import Term
from rules.state.scene import Fight
from rules.views import AnomalyView, BoardView, HuntView, TagView, board_view

ONLY_ON_A_BOARD = Pause()  # a pinned message with this button is a board

_STATUS = {
    "": "",
    "retreated": " · in its palace",
    "at_mercy": " · at your mercy",
    "executed": " · executed",
    "spared": " · spared",
}
_TRAUMA_STATES = {
    "hidden": "*(hidden)*",
    "discovered": "**(discovered)**",
    "unveiled": "**(told)**",
    "used": "*(used)*",
}
_ENDINGS = {
    "executed": "The anomaly was executed.",
    "spared": "The anomaly was spared.",
    "failed": "It failed.",
}


class ShowBoard(Screen):
    shows_pause = True

    bring_down: bool = False


@draws
def _show_board(viewer: Viewer, screen: ShowBoard) -> Card:
    """Draw the board: privately, or as a new public post if the screen asks to bring it down."""
    if viewer.table.game.hunt is None:
        viewer.table.hunt  # noqa: B018 (refuses)
    card = board_card(board_view(viewer.table))
    card.public = screen.bring_down
    return card


def board_card(view: BoardView, pictured: bool = False) -> Card:
    """Draw the board.

    If it is `pictured`, the picture shows the tags' slashes, so the text gives only their numbers.
    """
    hunt = view.hunt
    card = Card(view.settings, RED if hunt and hunt.fight else INK)
    card.page_of = ShowBoard()
    card.head("{title}", title=(hunt and hunt.title) or Term("The hunt"))
    if hunt is None:
        card.line("No hunt is running. `/hunt start` begins one.")
    elif hunt.ending:
        card.line(f"**The hunt is over.** {_ENDINGS[hunt.ending]}")
    else:
        scene_lines(card, hunt)
        if hunt.out_of_control:
            card.line("🚨 **Out of control**")
        waiting_lines(card, view, hunt)
        with card.field("Tags"):
            for tag in hunt.tags:
                _tag_line(card, view, tag, pictured=pictured)
    with card.field("Executioners"):
        for sheet in view.sheets:
            condition_line(card, sheet)
        if not view.sheets:
            card.line("Nobody has joined yet.")
    for anomaly in hunt.anomalies if hunt else ():
        heading = "{it}: {type}" + _STATUS[anomaly.status]
        with card.field(heading, it=the_anomaly(anomaly.letter), type=anomaly.type):
            _anomaly_lines(card, anomaly)
    has_leads = bool(hunt and hunt.leads_known)
    card.controls += _controls(view.settings.vocabulary, view.settings.plain, Stage.of(hunt), has_leads)
    return card


def scene_lines(card: Card, hunt: HuntView) -> None:
    """Add the scene's name and, in a fight, its round."""
    scene = "Briefing" if hunt.scene_kind == "briefing" else f"Scene {hunt.scene_number}"
    card.line("**{scene}: {name}**" if hunt.scene_name else "**{scene}**", scene=scene, name=hunt.scene_name)
    if hunt.fight:
        card.line("⚔️ {kind} · Round {round}", kind=SCENES[hunt.scene_kind], round=hunt.fight.round)


def waiting_lines(card: Card, view: BoardView, hunt: HuntView) -> None:
    """Add what the table waits for: who has yet to act, open reactions, calls, setups and a vote."""
    if hunt.fight or hunt.calls or hunt.setups or hunt.rest_vote:
        card.gap()
    named = {sheet.owner: sheet.name for sheet in view.sheets}
    if hunt.fight:
        _fight_lines(card, view, hunt.fight, named)
    if hunt.calls:
        called = Counter(named.get(call.who or 0) or Term("anyone") for call in hunt.calls)
        times = [card.voice.say("{who}" + f" ×{n}" * (n > 1), who=who) for who, n in called.items()]
        card.line("**Called to roll:** {who}" + _since(view, hunt.calls[0].id), who=times)
    if hunt.setups:
        card.line("**Setups ready:** {who}", who=names(hunt.setups))
    if hunt.rest_vote:
        awaited = [sheet.name for sheet in yet_to_agree(view.sheets, hunt.rest_votes)]
        card.line("**Asked to rest:** {who}" + _since(view, hunt.rest_vote), who=awaited or Term("nobody"))


def _fight_lines(card: Card, view: BoardView, fight: Fight, named: dict[int, str]) -> None:
    """Add the fight's state to the board: who is yet to act, who is elsewhere, and the open reactions."""
    waiting = [sheet.name for sheet in yet_to_act(view.sheets, fight)]
    card.line(
        "**Yet to act:** {who}" + (_since(view, fight.round_id) if waiting else ""),
        who=waiting or Term("nobody"),
    )
    if outside := [sheet.name for sheet in view.sheets if sheet.in_hunt and sheet.owner in fight.outside]:
        card.line("**Elsewhere:** {who}", who=outside)
    for ally, defender in fight.defenders.items():
        card.line("🛡️ {defender} defends {ally}", defender=named[defender], ally=named[ally])
    for reaction in fight.reactions:
        what = "Threat" if reaction.threat else "Severe attack" if reaction.severe else "Reaction"
        template = f"⚠️ {what} #{reaction.number} is open: die {reaction.die}"
        template += (", {who}" if reaction.rollers else "") + (", countered" if reaction.countered else "")
        card.line(template + _since(view, reaction.id), who=names(reaction.rollers))


def _since(view: BoardView, key: str) -> str:
    """Say when the thing with this id began to wait, at a table that plays by post."""
    request = request_behind(key) if view.settings.pace == "post" else None
    return f" · {timestamp(request)}" if request else ""


def _tag_line(card: Card, view: BoardView, tag: TagView, *, pictured: bool) -> None:
    """Add a tag's line to the board, with when a clock ticks or what a complication does."""
    voice = voice_of(view.settings.vocabulary, True) if pictured else card.voice  # a plain one draws no bars
    text = tag_text(voice, tag.kind, tag.name, tag.slashes, tag.length)
    if tag.ticks:
        card.line("{tag} · {when}", tag=text, when=TICKS[tag.ticks])
    elif details := tag.complication:
        only = [sheet.name for sheet in view.sheets if sheet.owner in details.only]
        does = complication_words(card.voice.say, details.effect, details.does, only, "")
        card.line("{tag} · {does}" + ("" if details.active else " (off)"), tag=text, does=does)
    else:
        card.lines.append(text)


def _anomaly_lines(card: Card, anomaly: AnomalyView) -> None:
    """Add what the players know of an anomaly: its revealed facts and its traumas."""
    for what, label in FACTS.items():
        if text := anomaly.revealed.get(what):
            card.line("{what}: {text}", what=label, text=one_line(text))
    for trauma in anomaly.traumas:
        template = f"**{trauma.number}.** {{question}} {_TRAUMA_STATES[trauma.state]}"
        card.line(template, question=catalogued(trauma.question))
        card.quote(trauma.answer)
    if not card.lines:
        card.line("Nothing more is known.")


@cache
def _controls(
    vocabulary: Vocabulary, plain: bool, stage: Stage, has_leads: bool
) -> list[Button | Menu | None]:
    """Return the board's buttons and its two menus. Every board at the same stage shares them."""
    card = Card(TableSettings(vocabulary=vocabulary, plain=plain))
    card.button("🎲 Roll", RollForm(), Style.MAIN)
    card.button("My sheet", ShowSheet())
    card.button("⏸️ Pause", ONLY_ON_A_BOARD)
    card.new_row()
    card.button("Join", Join())
    if has_leads:
        card.button("Leads", ShowLeads())
    card.button("Admin", Panel())
    card.button("Help", Help())
    bring_down = card.option("Bring the board down", ShowBoard(bring_down=True), "To the end of the channel")
    card.menu("More for players…", [*player_options(card, stage), bring_down])
    card.menu("More for the Admin…", list(admin_options(card, stage)))
    return card.controls
