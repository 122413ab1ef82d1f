"""Who is at the table, and how people name each other."""

import re
from collections.abc import Iterable

from rules import limits
from rules.documents.base import id_from_name
from rules.events.conflict import ReactionWithdrawn
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.turn import CastMember, Turn

_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+(?=<@)|(?<=>)(?=<@)")
_MENTION = re.compile(r"<@!?(\d{1,20})>|(\d{15,20})")
_SHARE = re.compile(r"(.+?)\s*[\s:=>](\d{1,3})")


def check_name_free(game: Game, name: str, owner: int) -> None:
    if name_taken(game, name, owner):
        raise Refusal(
            "Another player's executioner here is called {name}. Use another name, or ask them to change "
            "theirs with `/sheet edit`.",
            name=name,
        )


def check_new_name(turn: Turn, sheet: Sheet, name: str) -> None:
    """Refuse a name that another of this player's living characters has. The action must ask for `turn.cast`."""
    for member in turn.cast:
        other = member.sheet
        is_rival = other.character.id != sheet.character.id and other.life == "alive" and is_listed(member)
        if is_rival and fold(other.name) == fold(name):
            if other.owner == turn.actor.id:
                raise Refusal(
                    "You have another executioner called {name}. Pick another name.", name=other.name
                )
            raise Refusal(
                "<@{owner}> has an executioner called {name} who is not at this table, and so is not yours to "
                "change. Use another name, or ask them to bring {name} with `/sheet switch`.",
                owner=other.owner,
                name=other.name,
            )


def is_listed(member: CastMember) -> bool:
    """Whether a character counts as one of its player's. A blank sheet that was put away does not."""
    return member.table is not None or not member.sheet.blank


def name_taken(game: Game, name: str, owner: int) -> bool:
    others = (sheet for sheet in game.sheets.values() if sheet.owner != owner and sheet.life == "alive")
    return any(fold(sheet.name) == fold(name) for sheet in others)


def check_squad_size(game: Game) -> None:
    if len(game.sheets) > limits.EXECUTIONERS and len(game.squad()) > limits.EXECUTIONERS:
        raise Refusal(
            "The limit is {limit} executioners in a squad. One has to `/hunt leave` first.",
            limit=limits.EXECUTIONERS,
        )


def seat(turn: Turn, sheet: Sheet) -> None:
    """Put a sheet on the roster, where its player has none."""
    sheets = turn.game.sheets
    if len(sheets) >= limits.SEATS and (idle := [each for each in sheets.values() if not each.in_hunt]):
        put_away(turn, min(idle, key=lambda each: each.may_act))
    limits.check_room(sheets, limits.SEATS, "executioners at a table")
    if sheet.life == "alive":
        check_name_free(turn.game, sheet.name, sheet.owner)
    arrive(turn.game, sheet)
    inherit_payments(turn.game, sheet, turn.cast)
    turn.game.sheets[sheet.owner] = sheet


def inherit_payments(game: Game, sheet: Sheet, cast: Iterable[CastMember]) -> None:
    """Mark an arriving sheet as paid for whatever here has paid another of its player's characters.

    A character can leave with pay that is then undone, and the table would otherwise pay that player again.
    """
    hunt = game.hunt
    to_come = {game.session}
    if hunt:
        to_come.update(each.id for each in hunt.fallen if not (hunt.ending and each.recovered))
        to_come.update(() if hunt.ending else (hunt.id, closing_session(hunt)))
    for member in cast:
        for source in member.sheet.paid:
            if source in to_come and member.sheet.owner == sheet.owner:
                sheet.first_payment(source)


def closing_session(hunt: Hunt) -> str:
    """The id of the session that ends with a hunt, if none was open. It is the same however often that is undone."""
    return id_from_name(f"end of {hunt.id}")


def put_away(turn: Turn, sheet: Sheet, *, retired: bool = False) -> Sheet:
    """Take a character off the roster. It stays its player's, with all its words and numbers."""
    unseat(turn, sheet.owner)
    return keep_for_player(turn, sheet, retired=retired)


def keep_for_player(turn: Turn, sheet: Sheet, *, retired: bool = False) -> Sheet:
    """Record as put away a character that the roster no longer has."""
    kept, hunt = sheet.between_tables(), turn.game.hunt
    kept.last_table, kept.last_hunt = turn.table.id, hunt.id if hunt else None
    turn.put_away[sheet.character.id] = CastMember(kept, None, retired, turn.request_id)
    return kept


def unseat(turn: Turn, who: int) -> None:
    """Take a sheet off the roster, and every mention of its player out of the hunt."""
    drop_from_records(turn, who)
    gone = turn.game.sheets.pop(who, None)
    for sheet in turn.game.sheets.values():
        sheet.now.assists = [ally for ally in sheet.now.assists if ally.id != who]
    if hunt := turn.game.hunt:
        hunt.setups = [setup for setup in hunt.setups if setup.by.id != who]
        if gone and who in hunt.survivors:
            hunt.moved_on.append(gone.character.id)
        hunt.survivors = [survivor for survivor in hunt.survivors if survivor != who]
        for tag in hunt.tags:
            if tag.complication and who in tag.complication.only:
                tag.complication.only.remove(who)
                tag.complication.active &= bool(tag.complication.only)


def arrive(game: Game, sheet: Sheet) -> None:
    if hunt := game.running:
        sheet.enter(hunt.id)


def withdraw(turn: Turn, who: int) -> None:
    """Take someone out of whatever in the fight would otherwise hit them or wait for them."""
    hunt = turn.game.running
    if hunt is None or hunt.scene.fight is None:
        return
    fight = hunt.scene.fight
    fight.defenders = {ally: by for ally, by in fight.defenders.items() if who not in (ally, by)}
    for reaction in list(fight.reactions):
        if reaction.threat and who in reaction.threat.targets:
            reaction.threat.targets.remove(who)
        if reaction.severe and who in reaction.severe.helpers:
            reaction.severe.helpers.remove(who)
        if reaction.severe and reaction.severe.target == who:
            fight.reactions.remove(reaction)
            turn.emit(ReactionWithdrawn(number=reaction.number))
            call_off_severe(hunt, reaction)


def call_off_severe(hunt: Hunt, reaction: Reaction) -> None:
    """A severe attack that was announced and never rolled is not spent."""
    for anomaly in hunt.anomalies:
        if reaction.severe and anomaly.key in reaction.foes:
            anomaly.severe_used = False


def drop_from_records(turn: Turn, who: int) -> None:
    """For someone who is no longer in the hunt: what they rolled can no longer fall on them."""
    withdraw(turn, who)
    hunt = turn.game.hunt
    if hunt is None:
        return
    scene = hunt.scene
    scene.calls = [call for call in scene.calls if call.who != who]
    scene.rolls = [roll for roll in scene.rolls if all(roller.id != who for roller in roll.rollers)]
    scene.rest_votes = [voter for voter in scene.rest_votes if voter != who]
    if scene.fight:
        scene.fight.acted = [each for each in scene.fight.acted if each != who]
        scene.fight.outside = [each for each in scene.fight.outside if each != who]
        for reaction in scene.fight.reactions:
            reaction.rollers = [roller for roller in reaction.rollers if roller.id != who]
            if reaction.protected == who:
                reaction.protected, reaction.reduction = 0, 0


def named_sheet(turn: Turn, typed: str) -> Sheet:
    """An executioner in the hunt, by a mention of their player or by their own name."""
    if mention := _MENTION.fullmatch(typed):
        return turn.ally(int(mention[1] or mention[2]))
    sheets = [(sheet.name, sheet) for sheet in turn.game.sheets.values() if sheet.may_act]
    gone = [sheet.name for sheet in turn.game.sheets.values() if not sheet.may_act]
    gone += [each.who.name for each in turn.hunt.fallen]
    return turn.ally(pick(typed.removeprefix("@"), sheets, "executioner", unavailable=gone).owner)


def named_sheets(turn: Turn, typed: str) -> list[Sheet]:
    return [sheet for sheet, _ in named_shares(turn, typed)]


def named_shares(turn: Turn, typed: str) -> list[tuple[Sheet, int | None]]:
    """Read `Ada 2, Bo`: executioners, each with a number or without."""
    names = {sheet.name for sheet in turn.game.sheets.values()}
    shares: dict[int, tuple[Sheet, int | None]] = {}
    for part in [typed] if typed in names else filter(None, _SEPARATOR.split(typed.strip())):
        share = None if part in names else _SHARE.fullmatch(part.replace(">", "> ").strip())
        sheet = named_sheet(turn, share[1] if share else part)
        if sheet.owner in shares:
            raise Refusal("{name} is listed twice. Name each executioner once.", name=sheet.name)
        shares[sheet.owner] = sheet, int(share[2]) if share else None
    if not shares:
        raise Refusal("Name at least one executioner.")
    return list(shares.values())
