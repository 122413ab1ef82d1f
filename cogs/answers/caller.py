"""Who sent an interaction, and from where, in the rules' terms."""

from typing import Any, cast

import discord

from cogs.messages.api import Interaction
from rules.engine import Place
from rules.turn import Actor


def actor_of(interaction: Interaction) -> Actor:
    user = interaction.user
    return Actor(user.id, user.display_name, interaction.permissions.manage_guild)


def people_in(interaction: Interaction) -> dict[int, str]:
    """The names of the caller and of whoever a command's options name."""
    resolved = cast(dict[str, Any], interaction.data).get("resolved", {})
    nicknames = {key: member.get("nick") for key, member in resolved.get("members", {}).items()}
    named = {
        int(key): nicknames.get(key) or user.get("global_name") or user["username"]
        for key, user in resolved.get("users", {}).items()
    }
    return named | {interaction.user.id: interaction.user.display_name}


def place_of(interaction: Interaction) -> Place:
    channel = interaction.channel
    parent, private = None, False
    if isinstance(channel, discord.Thread) and not isinstance(channel.parent, discord.ForumChannel):
        parent, private = channel.parent_id, channel.is_private()
    return Place(interaction.channel_id or 0, interaction.guild_id, parent, private)
