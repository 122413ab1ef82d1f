"""Reads clicks, menu picks and submitted forms back into intents, and has them answered."""

from contextlib import suppress
from typing import Any, cast

import discord

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.controls.ids import MENU, SHOW, Address, read_address, read_form, read_intent, screen_behind
from cogs.messages.api import FAILURES, Interaction
from cogs.messages.objects import rows_of, view_of
from rules.engine import Place, place_of_control
from rules.intents import Intent
from rules.refusal import Refusal, Stale


class Router:
    """Passes every click, menu pick and submitted form to the responder, as the intent that its id holds."""

    def __init__(self, responder: Responder) -> None:
        self._responder = responder

    async def route(self, interaction: Interaction) -> None:
        """Answer a pressed button, a menu choice or a submitted form, by what its custom id says."""
        custom_id = cast(dict[str, Any], interaction.data)["custom_id"]
        address = read_address(custom_id)
        if address.call == SHOW:
            await _show_to_the_table(interaction, custom_id)
        else:
            await self._responder.answer(
                interaction, lambda exchange: self._read(exchange, address), address.home
            )

    async def _read(self, exchange: Exchange, address: Address) -> Intent:
        """Return the intent that a control or form stands for, and point the request at its table."""
        call = exchange.data["values"][0] if address.call.startswith(MENU) else address.call
        submitted = exchange.data.get("components", [])
        try:
            intent = read_intent(call, read_form(submitted))
        except Refusal:
            if screen := screen_behind(call, submitted):  # the form is offered again, at its own table
                await self._go_to_table(exchange, address, screen)
            raise
        await self._go_to_table(exchange, address, intent)
        return intent

    async def _go_to_table(self, exchange: Exchange, address: Address, intent: Intent) -> None:
        """Point the request at the control's table. From a DM, the person must still be in its server."""
        request = exchange.request
        place = await place_of_control(exchange.engine, request, address.table, intent)
        if request.place.guild is None and place != request.place:
            await self._check_still_in_server(place, request.actor.id)
        exchange.request = request._replace(place=place)

    async def _check_still_in_server(self, place: Place, admin: int) -> None:
        """Refuse a click in a DM if the Admin, or the bot, has since left the table's server."""
        try:
            if await self._responder.delivery.channels.is_member(place.guild, admin):
                return
        except FAILURES as failure:
            raise Refusal(
                "Discord did not confirm that you are in that server, so nothing was done. "
                "Try again, or use the command in <#{table}>.",
                table=place.channel,
            ) from failure
        self._responder.delivery.admin_has_left(place.channel, admin)
        raise Stale("You or the bot are no longer in that table's server, so its controls do not work here.")


async def _show_to_the_table(interaction: Interaction, clicked: str) -> None:
    """Repeat a private message in public, with copies of its files, since a private message's own expire."""
    if (source := interaction.message) is None:
        return
    rows = [
        [each for each in row if each.custom_id != clicked] if isinstance(row, list) else row
        for row in rows_of(source)
    ]
    view = view_of(list(filter(None, rows))) or discord.utils.MISSING
    with suppress(*FAILURES):
        if not source.attachments:
            await interaction.response.send_message(source.content or None, embeds=source.embeds, view=view)
            return
        await interaction.response.defer(thinking=True)
        content = source.content
        try:
            files = [await attachment.to_file() for attachment in source.attachments]
        except FAILURES:
            files, content = [], f"{content}\n⚠️ Its picture or file could not be fetched from Discord."
        await interaction.edit_original_response(
            content=content, embeds=source.embeds, view=view, attachments=files
        )
