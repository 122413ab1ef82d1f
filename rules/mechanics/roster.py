"""Who sits at the table and who is in the hunt's squad, and how people name each other."""

import re
from collections.abc import Iterable

from rules import limits
from rules.context import CastMember, Context
from rules.documents.base import id_from_name
from rules.events.fights import ReactionWithdrawn
from rules.events.hunts import SquadOpened
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game

_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+(?=<@)|(?<=>)(?=<@)")
_MENTION = re.compile(r"<@!?(\d{1,20})>|(\d{15,20})")
_SHARE = re.compile(r"(.+?)\s*[\s:=>](\d{1,3})")


def check_name_free(game: Game, name: str, owner: int) -> None:
    """Refuse a name that another player's living executioner has at this table."""
    if name_taken(game, name, owner):
        raise Refusal(
            "Another player's executioner here is called {name}. Use another name, or ask them to change "
            "theirs with `/sheet edit`.",
            name=name,
        )


def check_new_name(context: Context, sheet: Sheet, name: str) -> None:
    """Refuse a name that another of this player's living characters has. The action must ask for `context.cast`."""
    for member in context.cast:
        other = member.sheet
        is_rival = other.character.id != sheet.character.id and other.life == "alive" and is_listed(member)
        if is_rival and fold(other.name) == fold(name):
            if other.owner == context.actor.id:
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
    """Whether another player's living executioner at this table has this name."""
    others = (sheet for sheet in game.sheets.values() if sheet.owner != owner and sheet.life == "alive")
    return any(fold(sheet.name) == fold(name) for sheet in others)


def check_squad_size(game: Game) -> None:
    if len(game.sheets) > limits.EXECUTIONERS and len(game.squad()) > limits.EXECUTIONERS:
        raise Refusal(
            "The limit is {limit} executioners in a squad. One has to `/hunt leave` first.",
            limit=limits.EXECUTIONERS,
        )


def seat(context: Context, sheet: Sheet) -> None:
    """Add a sheet to the table's roster, for a player who has none there.

    If the roster is full, a character outside the hunt is put away.
    """
    sheets = context.game.sheets
    if len(sheets) >= limits.SEATS and (idle := [each for each in sheets.values() if not each.in_hunt]):
        put_away(context, min(idle, key=lambda each: each.may_act))
    limits.check_room(sheets, limits.SEATS, "executioners at a table")
    if sheet.life == "alive":
        check_name_free(context.game, sheet.name, sheet.owner)
    arrive(context.game, sheet)
    inherit_payments(context.game, sheet, context.cast)
    context.game.sheets[sheet.owner] = sheet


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
    """Return the id for the session that ends with a hunt, when none was open.

    It stays the same however often that ending is undone.
    """
    return id_from_name(f"end of {hunt.id}")


def put_away(context: Context, sheet: Sheet, *, retired: bool = False) -> Sheet:
    """Take a character off the roster. It stays its player's, with all its words and numbers."""
    unseat(context, sheet.owner)
    return keep_for_player(context, sheet, retired=retired)


def keep_for_player(context: Context, sheet: Sheet, *, retired: bool = False) -> Sheet:
    """Record as put away a character that has left the roster, and return the sheet as it is kept."""
    kept, hunt = sheet.between_tables(), context.game.hunt
    kept.last_table, kept.last_hunt = context.table.id, hunt.id if hunt else None
    context.put_away[sheet.character.id] = CastMember(kept, None, retired, context.request_id)
    return kept


def unseat(context: Context, who: int) -> None:
    """Take a sheet off the roster, and every mention of its player out of the hunt."""
    drop_from_records(context, who)
    gone = context.game.sheets.pop(who, None)
    for sheet in context.game.sheets.values():
        sheet.now.assists = [ally for ally in sheet.now.assists if ally.id != who]
    if hunt := context.game.hunt:
        hunt.setups = [setup for setup in hunt.setups if setup.by.id != who]
        if gone and who in hunt.survivors:
            hunt.moved_on.append(gone.character.id)
        hunt.survivors = [survivor for survivor in hunt.survivors if survivor != who]
        for tag in hunt.tags:
            if tag.complication and who in tag.complication.only:
                tag.complication.only.remove(who)
                tag.complication.active &= bool(tag.complication.only)


def arrive(game: Game, sheet: Sheet) -> None:
    """Give a sheet its condition for the running hunt, if there is one."""
    if hunt := game.running:
        sheet.enter(hunt.id)


def withdraw(context: Context, who: int) -> None:
    """Take someone out of whatever in the fight would otherwise hit them or wait for them."""
    hunt = context.game.running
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
            context.emit(ReactionWithdrawn(number=reaction.number))
            call_off_severe(hunt, reaction)


def call_off_severe(hunt: Hunt, reaction: Reaction) -> None:
    """Give an anomaly its severe attack back, if this reaction announced it and it was never rolled."""
    for anomaly in hunt.anomalies:
        if reaction.severe and anomaly.key in reaction.foes:
            anomaly.severe_used = False


def drop_from_records(context: Context, who: int) -> None:
    """Remove a player who has left the hunt from the scene's calls, rolls, votes and reactions."""
    withdraw(context, who)
    hunt = context.game.hunt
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


def named_sheet(context: Context, typed: str) -> Sheet:
    """Return the executioner in the hunt that `typed` names, by a mention of their player or by their own name."""
    if mention := _MENTION.fullmatch(typed):
        return context.ally(int(mention[1] or mention[2]))
    sheets = [(sheet.name, sheet) for sheet in context.game.sheets.values() if sheet.may_act]
    gone = [sheet.name for sheet in context.game.sheets.values() if not sheet.may_act]
    gone += [each.who.name for each in context.hunt.fallen]
    return context.ally(pick(typed.removeprefix("@"), sheets, "executioner", unavailable=gone).owner)


def named_sheets(context: Context, typed: str) -> list[Sheet]:
    """Return the executioners that a typed list such as `Ada, Bo` names."""
    return [sheet for sheet, _ in named_shares(context, typed)]


def named_shares(context: Context, typed: str) -> list[tuple[Sheet, int | None]]:
    """Read a list such as `Ada 2, Bo` into executioners, each with their number or None."""
    names = {sheet.name for sheet in context.game.sheets.values()}
    shares: dict[int, tuple[Sheet, int | None]] = {}
    for part in [typed] if typed in names else filter(None, _SEPARATOR.split(typed.strip())):
        share = None if part in names else _SHARE.fullmatch(part.replace(">", "> ").strip())
        sheet = named_sheet(context, share[1] if share else part)
        if sheet.owner in shares:
            raise Refusal("{name} is listed twice. Name each executioner once.", name=sheet.name)
        shares[sheet.owner] = sheet, int(share[2]) if share else None
    if not shares:
        raise Refusal("Name at least one executioner.")
    return list(shares.values())


def open_squad(context: Context, last: Hunt | None) -> None:
    """Set up a new hunt's squad from those who have joined since the `last` hunt.

    That hunt's squad waits to be asked, and everyone else is put away.
    """
    game = context.game
    for sheet in list(game.sheets.values()):
        if sheet.in_hunt:
            bring_forward(context, sheet, last)
        else:
            put_away(context, sheet)
    offer_last_squad(context)


def offer_last_squad(context: Context) -> None:
    """Show who has joined the new hunt, and invite those of the last squad who have not."""
    game = context.game
    if waiting := game.waiting():
        joined, last_time = ([sheet.who for sheet in sheets] for sheets in (game.squad(), waiting))
        context.emit(SquadOpened(hunt=context.hunt.id, joined=joined, last_time=last_time))


def bring_forward(context: Context, sheet: Sheet, last: Hunt | None) -> None:
    """Carry a sheet into the running hunt. One that played in the `last` hunt waits until its player joins."""
    if last and sheet.hunt == last.id and sheet.in_hunt:
        sheet.presence = "waiting"
    arrive(context.game, sheet)
