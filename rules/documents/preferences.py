"""How a table likes to play: its settings and its safety list."""

from typing import Literal

from pydantic import Field

from rules import limits
from rules.documents.base import Document, OptionalId, Part
from rules.limits import Line

Vocabulary = Literal["handbook", "book"]
Pace = Literal["live", "post"]
Handling = Literal["leave_out", "off_screen"]


class TableSettings(Part):
    vocabulary: Vocabulary = "handbook"
    execution_base: Literal[6, 7, 8] = 8
    tension_fills: Literal["third", "fourth"] = "third"
    out_of_control: Literal["past_six", "at_six"] = "past_six"
    overflow: Literal["at_cap", "over_cap"] = "at_cap"
    pace: Pace = "live"
    plain: bool = False
    supplements: bool = True


class Preferences(Document):
    kind = "preferences"

    id: OptionalId = "preferences"  # a table has one
    settings: TableSettings = TableSettings()
    safety: dict[Line, Handling] = Field(default_factory=dict, max_length=limits.SAFETY_TOPICS)

    @property
    def label(self) -> str:
        return "This table"

    def add_topics(self, topics: dict[str, Handling]) -> None:
        """Add topics to the safety list, where the stricter handling wins.

        The list is sorted, so that its order says nothing of who added what.
        """
        strict = {topic: how for topic, how in self.safety.items() if how == "leave_out"}
        self.safety = dict(sorted((self.safety | topics | strict).items()))


DEFAULT_PREFERENCES = Preferences()
