"""The anomaly in play: its traumas, its tag and what the Admin reveals of it."""

from typing import Literal

from rules import limits
from rules.context import Context
from rules.events.hunts import AnswerPosted, AnswerReady, FactRevealed, TraumaChanged
from rules.intents import AdminAction, check_change
from rules.mechanics.anomaly import find_trauma, slash_anomaly, which_anomaly
from rules.mechanics.prepared_parts import describe, portrait_of
from rules.names import excerpt, tidy_text
from rules.refusal import Refusal, Term
from rules.state.hunt import Anomaly, Hunt, Revealable


class MarkTrauma(AdminAction):
    """Mark a trauma as discovered, as told to the anomaly ("unveiled"), or as hidden again."""

    number: int
    state: Literal["hidden", "discovered", "unveiled"]

    def apply(self, context: Context) -> None:
        find = discovered_trauma if self.state == "unveiled" else find_trauma
        anomaly, index = find(context.hunt, self.number)
        profile = context.hunt.profile(anomaly)
        before = anomaly.traumas[index]
        if before == self.state or (self.state != "hidden" and before in ("unveiled", "used")):
            raise Refusal("Trauma {number} is {state} already.", number=self.number, state=Term(before))
        anomaly.traumas[index] = self.state
        context.emit(TraumaChanged(number=self.number, question=profile.question(index), state=self.state))
        if self.state == "discovered":
            context.reach("trauma", foe=anomaly.key)
            trauma = profile.traumas[index]
            context.confirm(AnswerReady(number=self.number, answer=trauma.answer or trauma.description))
        elif self.state == "hidden":
            anomaly.revealed.pop(str(self.number), None)


class PostAnswer(AdminAction):
    """Post a discovered trauma's answer to the table."""

    number: int
    text: str = ""

    def apply(self, context: Context) -> None:
        anomaly, index = discovered_trauma(context.hunt, self.number)
        profile = context.hunt.profile(anomaly)
        text = _record_revealed(
            anomaly.revealed, str(self.number), self.text, profile.traumas[index].description
        )
        context.emit(AnswerPosted(number=self.number, question=profile.question(index), answer=text))


class RevealFact(AdminAction):
    what: Revealable
    which: str | None = None
    text: str = ""
    description: str | None = None  # what is posted with its name. None: the one that is written

    def apply(self, context: Context) -> None:
        """Tell the table a fact about the anomaly, and record it as revealed."""
        anomaly = which_anomaly(context.hunt, self.which)
        profile = context.hunt.profile(anomaly)
        for_players = {"host": profile.host_description, "palace": context.hunt.plan.palace_description}
        text = _record_revealed(anomaly.revealed, self.what, self.text, for_players.get(self.what, ""))
        context.emit(FactRevealed(letter=context.hunt.letter(anomaly), what=self.what, text=text))
        if self.what == "name":
            context.public += portrait_of(profile)
            typed = excerpt(profile.description) if self.description is None else tidy_text(self.description)
            describe(context, _expand_excerpt(typed, profile.description))


class SlashAnomaly(AdminAction):
    change: int
    which: str | None = None

    def apply(self, context: Context) -> None:
        anomaly = which_anomaly(context.hunt, self.which)
        slash_anomaly(context, anomaly, check_change("change", self.change, limits.TAG_LENGTH))


def discovered_trauma(hunt: Hunt, number: int) -> tuple[Anomaly, int]:
    """Return the anomaly and the index of the trauma with this number, refusing one that is still hidden."""
    anomaly, index = find_trauma(hunt, number)
    if anomaly.traumas[index] == "hidden":
        raise Refusal("Trauma {number} is not discovered yet. Use `/trauma reveal` first.", number=number)
    return anomaly, index


def _record_revealed(revealed: dict[str, str], key: str, typed: str, for_players: str) -> str:
    """Record a text as revealed under `key`, and return what to post.

    One that is empty or posted already is refused.
    """
    text = tidy_text(typed)
    if not text:
        raise Refusal("There is nothing to post. Write what the players learn.")
    if revealed.get(key) == text:
        raise Refusal("That has been posted already. The board and `/hunt recap` keep it.")
    revealed[key] = text
    return _expand_excerpt(text, for_players)


def _expand_excerpt(typed: str, for_players: str) -> str:
    """Return the whole of a prepared text if `typed` is just the excerpt that a form showed, and otherwise `typed`."""
    return for_players if typed == excerpt(for_players) else typed
