"""A campaign comes to a table, from another channel or from a file."""

import asyncio
import re

from msgspec.structs import replace

from rules import limits
from rules.context import CastMember, Context, Draft
from rules.documents.clues import Notebook
from rules.documents.library import EMPTY_LIBRARY
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.engine import Engine, Outcome, Procedure, Request
from rules.events.prep import FiledSheetKept
from rules.events.sheets import StayedAway
from rules.events.tables import CoadminChanged, TableArrived
from rules.features.joining import may_change, member_of, namesake
from rules.features.sheets.importing import is_as_filed
from rules.files.table_file import TableFile
from rules.mechanics.characters import adopt_library
from rules.mechanics.roster import (
    arrive,
    bring_forward,
    inherit_payments,
    keep_for_player,
    offer_last_squad,
    put_away,
    seat,
    unseat,
)
from rules.persistence import check_quotas, prepare
from rules.refusal import Refusal
from rules.state.base import decode, encode
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game
from rules.triggers.maximums import fit_numbers_to_traits

_RESERVED_IDS = {EMPTY_LIBRARY.id, DEFAULT_PREFERENCES.id}
_USER_ID = re.compile(rb'"(?:id|to|user|admin|by|owner)":(\d{15,19})\b')


class MoveHere(Procedure):
    """Bring a campaign from another channel of the server, which is left empty."""

    role = "host"
    own_table = True

    source: int

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        guild = request.place.guild
        if self.source == table_id:
            raise Refusal("That is this channel. Use `/table move` in the new channel, and name the old one.")
        source = await engine.table(self.source)
        if not source.stored or source.guild != guild:
            raise Refusal(
                "There is no table in <#{channel}>. Name a channel where you have played.",
                channel=self.source,
            )
        async with engine.cast_lock(guild), engine.writing(self.source), engine.writing(table_id):
            old, new = await engine.load(self.source, guild), await engine.load(table_id, guild)
            if request.actor.id != old.table.desk.admin:
                raise Refusal("Only the Admin of <#{source}> can move its campaign.", source=self.source)
            leaving, arriving = engine.begin(old, request, self), engine.begin(new, request, self)
            _merge(leaving, arriving)
            fit_numbers_to_traits(arriving)
            arriving.lead_with(TableArrived(source=self.source, sheets=len(leaving.game.sheets)))
            leaving.desk, leaving.game = Desk(moved_to=table_id), Game()
            leaving.clears_undo = arriving.clears_undo = True
            departure, arrival = prepare(old, leaving, logged=False)[0], prepare(new, arriving)[0]
            await check_quotas(engine.store, arrival, moved_from=self.source)
            await engine.store.move(departure, arrival)
        return Outcome(await engine.table(table_id), arriving.public, changed=True)


class ImportTable(Procedure):
    role = "host"
    secret = True
    own_table = True

    file: TableFile

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        guild = request.place.guild
        async with engine.cast_lock(guild):
            # Before this table is locked, since each character's numbers are read from where it sits.
            casts = {owner: await engine.cast(guild or 0, owner) for owner in self.file.game.sheets}
            return await self._import(engine, request, table_id, casts)

    async def _import(
        self, engine: Engine, request: Request, table_id: int, casts: dict[int, list[CastMember]]
    ) -> Outcome:
        """Fill an empty table from the file, seat its characters, and commit it with its log."""
        async with engine.writing(table_id):
            loaded = await engine.load(table_id, request.place.guild)
            context = engine.begin(loaded, request, self)
            if context.game.hunt or loaded.table.plan_labels():
                raise Refusal(
                    "This channel has a campaign. Import into a new one, or `/table erase` this first."
                )
            waiting, context.game = (
                context.game.sheets,
                decode(encode(self.file.game), Game, self.file.documents),
            )
            self._write_documents(context)
            filed = {sheet.character.id for sheet in context.game.sheets.values()}
            taken = await engine.store.documents_among(request.place.guild or 0, filed) | _RESERVED_IDS
            for sheet in list(context.game.sheets.values()):
                _admit(context, sheet, waiting.pop(sheet.owner, None), casts[sheet.owner], taken)
                await asyncio.sleep(0)  # comparing twenty full sheets in one go would hold up other tables
            for sheet in context.game.sheets.values():
                inherit_payments(context.game, sheet, casts[sheet.owner])
            context.lead_with(TableArrived(source=None, sheets=len(context.game.sheets)))
            for sheet in waiting.values():
                seat(context, sheet)
            fit_numbers_to_traits(context)
            context.clears_undo = True
            change, after = prepare(loaded, context)
            change = change._replace(members=encode(after.table.members() | self._people_named()))
            await check_quotas(engine.store, change)
            if not await engine.store.take_in(change, self.file.log):
                return Outcome(loaded.table, repeated=True)
            return Outcome(after.table, context.public, receipts=context.receipts, changed=True)

    def _people_named(self) -> set[int]:
        """Return the id of everyone whom the file names, seated here or not, so that `/forget-me` finds them."""
        texts = (
            encode(self.file.game),
            *(text for each in self.file.log for text in (each.public, each.private)),
        )
        return {
            int(found) for text in texts for found in _USER_ID.findall(text)
        } | self.file.game.sheets.keys()

    def _write_documents(self, context: Context) -> None:
        """Write the file's plans, clues, preferences and library to this table.

        Plans and clues get new ids, since the table that they came from may still exist.
        """
        documents, game = self.file.documents, context.game
        plans = {
            key: context.write(documents.get(Plan, key).model_copy(), by_play=True)
            for key, _ in documents.labels(Plan)
        }
        for past in game.past:
            past.plan = plans[past.plan].id if past.plan in plans else None
        if game.hunt:
            game.hunt.plan = plans[game.hunt.plan.id]
        for key, _ in documents.labels(Notebook):
            context.write(documents.get(Notebook, key).model_copy(), by_play=True)
        context.become_admin()
        _adopt_preferences(context, self.file.desk.preferences)
        adopt_library(context, self.file.game.library)


def _admit(
    context: Context, filed: Sheet, here: Sheet | None, cast: list[CastMember], taken_ids: set[str]
) -> None:
    """Seat one of a file's characters. If its player has it already, by id or by name, it is never rolled back."""
    if here:
        cast = [each._replace(sheet=here) if each.table == context.table.id else each for each in cast]
    same = member_of(cast, filed.character.id)
    if same is None and filed.life == "alive":
        same = namesake(cast, filed.name, context.table.id)
    if same and same.sheet.blank and same.table != context.table.id:
        same = None
    if same and not same.sheet.blank:
        _offer_if_different(context, filed, same.sheet)
    if same and (same.table not in (None, context.table.id) or not may_change(context, same)):
        context.confirm(StayedAway(who=same.sheet.who, table=same.table))
        filed.character = same.sheet.character  # by which the hunt knows it, if it comes after all
        unseat(context, filed.owner)
        if here:
            seat(context, here)
        return
    if here and not (same and same.sheet is here):
        keep_for_player(context, here)
    if same is None and filed.character.id not in taken_ids:
        # It keeps its id, under which the hunt has its spent uses, lasting effects and hooks' consequences.
        context.drafts[filed.character.id] = Draft(filed.character, None, by_play=True)
    elif same is None or same.sheet.blank:
        filed.character = context.write(
            filed.character.model_copy(), same and same.sheet.character, by_play=True
        )
    elif _same_numbers(same.sheet, filed):
        kept = same.sheet
        context.game.sheets[filed.owner] = replace(
            filed, character=kept.character, gained=kept.gained, given_up=kept.given_up, paid=kept.paid
        )
    else:
        context.game.sheets[filed.owner] = same.sheet
        arrive(context.game, same.sheet)


def _offer_if_different(context: Context, filed: Sheet, live: Sheet) -> None:
    """Offer a player the table file's version of their character, if it differs from the one that they have."""
    words = filed.character.model_copy(update={"name": live.name})  # by which an upload finds its character
    offered = replace(filed.between_tables(), character=words, presence="present")
    if filed.life == live.life == "alive" and not is_as_filed(live, offered):
        context.offer(words, offered)
        context.confirm(FiledSheetKept(who=live.who))


def _same_numbers(live: Sheet, filed: Sheet) -> bool:
    """Whether two sheets have the same lasting numbers, whichever traits they hold."""
    return live.same_career(replace(filed, gained=live.gained, given_up=live.given_up))


def _adopt_preferences(context: Context, theirs: Preferences) -> None:
    """Take an arriving campaign's settings, and join its safety list to this table's."""
    preferences = context.edit(context.desk.preferences, by_play=True)
    preferences.settings = theirs.settings
    preferences.add_topics(theirs.safety)


def _merge(leaving: Context, arriving: Context) -> None:
    """Move one table's sheets, hunts, Admins, preferences and library into another, refusing where the two clash."""
    old, new = leaving.game, arriving.game
    if old.running and new.running:
        raise Refusal("A hunt is running in both channels. End one of them first, or `/undo` its start.")
    if len(leaving.table.prepared() | arriving.table.prepared()) > limits.PREPARED_HUNTS:
        raise Refusal(
            "Together the two channels have more than {limit} prepared hunts. Discard some first.",
            limit=limits.PREPARED_HUNTS,
        )
    joined = {sheet.owner for sheet in new.squad()}
    for sheet in old.sheets.values():
        if rival := new.sheets.get(sheet.owner):
            if rival.life == "alive" and not rival.unfinished:
                raise Refusal(
                    "<@{owner}> has a sheet in both channels. `/sheet retire` one first.", owner=sheet.owner
                )
            put_away(arriving, rival)
    if new.running:
        for sheet in old.sheets.values():
            bring_forward(arriving, sheet, None if sheet.owner in joined else old.hunt)
    elif old.running:
        last, new.hunt = new.hunt, old.hunt
        for sheet in new.sheets.values():
            bring_forward(arriving, sheet, last)
    else:
        new.hunt = old.hunt or new.hunt
    for sheet in old.sheets.values():
        seat(arriving, sheet)
    if new.running and not old.running:
        offer_last_squad(arriving)
    new.past = [*new.past, *old.past][-limits.PAST_HUNTS :]
    new.session = new.session or old.session
    _merge_admins(leaving.desk, arriving)
    _adopt_preferences(arriving, leaving.desk.preferences)
    adopt_library(arriving, old.library)


def _merge_admins(old: Desk, arriving: Context) -> None:
    """Make the mover the merged table's Admin, keeping only the co-Admins who would see no new table's secrets."""
    desk, mover = arriving.edit_desk(), arriving.actor.id
    if desk.admin not in (None, mover):
        raise Refusal("Only this table's Admin, <@{admin}>, can move a campaign here.", admin=desk.admin)
    kept = [each for each in old.coadmins if desk.admin is None or each in desk.coadmins]
    for user in dict.fromkeys((*old.coadmins, *desk.coadmins)):
        if user not in kept:
            arriving.emit(CoadminChanged(user=user, by=mover, removed=True))
    desk.admin, desk.coadmins, desk.moved_to = mover, kept, None
