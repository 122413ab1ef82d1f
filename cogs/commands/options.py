"""The kinds of option that commands share."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from inspect import iscoroutinefunction
from itertools import islice
from typing import Any, Literal

import discord
from discord.app_commands import Choice, Range, Transform, Transformer

from cogs.answers.caller import actor_of, place_of
from cogs.commands import suggestions
from cogs.commands.suggestions import Names, Pairs
from cogs.controls.buttons import MOST_OPTIONS
from cogs.messages.api import Interaction
from cogs.messages.layout import OPTION_TEXT
from cogs.pages import Viewer
from cogs.pages.guide import search
from cogs.text.escaping import fit
from rules import limits
from rules.dice import MAX_ADVANTAGE, MAX_RATING
from rules.documents.plan import MAX_ANOMALIES, TRAUMAS
from rules.limits import MAX_CAT
from rules.names import fold, is_handle
from rules.refusal import Refusal
from rules.store import StoreFailed

SUGGESTION_SECONDS = 2
LABEL_SECONDS = 0.5  # comes out of the time to acknowledge the command
_NOTHING_TO_OFFER = (Refusal, TimeoutError, StoreFailed)


class _Person(Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: Interaction, value: discord.User, /) -> int:
        if value.bot:
            raise Refusal("<@{user}> is a bot. Name a person.", user=value.id)
        return value.id


class _Channel(Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    async def transform(self, interaction: Interaction, value: discord.abc.Snowflake, /) -> int:
        return value.id


class Suggested(Transformer):
    """Free text with autocomplete. Discord runs no checks for that, so each source minds who is asking."""

    def __init__(self, source: Callable[[Viewer], Pairs | Awaitable[Pairs]]) -> None:
        self._source, self._waits = source, iscoroutinefunction(source)

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        """A client may send a suggestion's label in place of its value, as when a command is pasted."""
        if is_handle(value):
            return value
        try:
            offered = list(await self._offer(interaction, value.removesuffix("…"), LABEL_SECONDS))
        except _NOTHING_TO_OFFER:
            return value
        meant = {key for key, label in offered if fit(label, OPTION_TEXT) == value}
        if len(meant) > 1 and value not in meant:
            raise Refusal(
                "Several suggestions read “{label}”. Pick the one that you mean from the list.", label=value
            )
        return meant.pop() if len(meant) == 1 else value

    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[str | int | float]]:
        try:
            found = await self._offer(interaction, str(value), SUGGESTION_SECONDS)
            return [
                Choice(name=fit(label, OPTION_TEXT), value=key) for key, label in islice(found, MOST_OPTIONS)
            ]
        except _NOTHING_TO_OFFER:
            return []

    async def _offer(self, interaction: Interaction, typed: str, patience: float) -> Pairs:
        engine, place = interaction.client.engine, place_of(interaction)
        table = engine.at_hand(place)
        async with asyncio.timeout(patience) if table is None or self._waits else nullcontext():
            viewer = Viewer(table or await engine.table_at(place), actor_of(interaction), engine, interaction)
            return await self.matching(viewer, typed)

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        key, pairs = fold(typed), self._source(viewer)
        return (
            pair for pair in (await pairs if isinstance(pairs, Awaitable) else pairs) if key in fold(pair[1])
        )


class Listed(Suggested):
    """Each suggestion is its own value, so what is sent needs no reading back."""

    def __init__(self, names: Callable[[Viewer], Names]) -> None:
        super().__init__(lambda viewer: ((name, name) for name in dict.fromkeys(names(viewer))))

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return value


class Searched(Suggested):
    """Its source does the matching itself."""

    def __init__(self, source: Callable[[Viewer, str], Pairs]) -> None:
        self._search, self._waits = source, False

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        return self._search(viewer, typed)


def _help_topics(viewer: Viewer, typed: str) -> Pairs:
    return search(viewer.interaction.client.tree, viewer.voice, typed).items()


class _Boxes(Suggested):
    """Several in one option: after a `+`, each suggestion repeats those before it."""

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        before, plus, last = typed.rpartition("+")
        start = f"{before.strip()} + " if plus else ""
        found = await super().matching(viewer, last)
        return ((start + key, start + label) for key, label in found if len(start + key) <= OPTION_TEXT)


Person = Transform[int, _Person]
Channel = Transform[int, _Channel]

NameOption = Range[str, 1, limits.NAME]
LineOption = Range[str, 1, limits.LINE]
TextOption = Range[str, 1, limits.TEXT]
RatingOption = Range[int, 0, MAX_RATING]
BonusOption = Range[int, 0, MAX_ADVANTAGE]
FaceOption = Range[int, 1, 6]
CatOption = Range[int, 0, MAX_CAT]
LengthOption = Range[int, 1, limits.TAG_LENGTH]
TraumaNumber = Range[int, 1, TRAUMAS * MAX_ANOMALIES]
TypeOption = Literal["ogre", "idol", "hound", "centipede", "toad", "lord"]
Which = Literal["a", "b"]

Target = Transform[str, Listed(suggestions.targets)]
TraitName = Transform[str, Suggested(suggestions.usable_traits)]
RollBoxes = Transform[str, _Boxes(suggestions.roll_boxes)]
UseBoxes = Transform[str, _Boxes(suggestions.use_boxes)]
OpenBoxName = Transform[str, Suggested(suggestions.open_boxes)]
OpenCall = Transform[str, Suggested(suggestions.open_calls)]
OpenReaction = Transform[str, Suggested(suggestions.open_reactions)]
RecentRoll = Transform[str, Suggested(suggestions.recent_rolls)]
Foe = Transform[str, Listed(suggestions.foes)]
AnyTag = Transform[str, Listed(suggestions.tags)]
HiddenTag = Transform[str, Listed(suggestions.hidden_tags)]
OpponentName = Transform[str, Listed(suggestions.opponents)]
ComplicationName = Transform[str, Listed(suggestions.complications)]
PresetName = Transform[str, Listed(suggestions.presets)]
MoveName = Transform[str, Suggested(suggestions.moves)]
RestUse = Transform[str, Listed(suggestions.rest_uses)]
HookName = Transform[str, Listed(suggestions.hooks)]
AfflictionName = Transform[str, Listed(suggestions.afflictions)]
WrittenAffliction = Transform[str, Listed(suggestions.written_afflictions)]
NumberName = Transform[str, Suggested(suggestions.numbers)]
FallenName = Transform[str, Listed(suggestions.fallen)]
Prepared = Transform[str, Suggested(suggestions.prepared)]
Startable = Transform[str, Suggested(suggestions.startable)]
PastHuntName = Transform[str, Suggested(suggestions.past_hunts)]
LeadName = Transform[str, Listed(suggestions.leads)]
UnknownLead = Transform[str, Listed(suggestions.unknown_leads)]
PictureName = Transform[str, Suggested(suggestions.pictures)]
PortraitSubject = Transform[str, Suggested(suggestions.portrait_subjects)]
SafetyTopic = Transform[str, Suggested(suggestions.safety_topics)]
HelpTopic = Transform[str, Searched(_help_topics)]
OwnExecutioner = Transform[str, Suggested(suggestions.own_executioners)]
OwnLead = Transform[str, Listed(suggestions.own_leads)]
