"""A box that could be ticked now."""

from msgspec import Struct

from rules.events.traits import SCOPE_WORDS, Scope
from rules.names import handle
from rules.state.sheet import Sheet
from rules.state.traits import Question
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.holders import Holder


class OpenBox(Struct):
    question: Question
    holder: Holder
    held: HeldTrait
    box: str  # the trait's own key, where there is only someone to pick
    label: str
    effects: list[Clause]
    pick: Sheet | None = None
    choice: bool = False
    scope: Scope = ""

    @property
    def key(self) -> str:
        return handle(f"{self.question.id}/{self.box}/{self.pick.owner if self.pick else ''}{self.scope}")

    @property
    def name(self) -> str:
        hidden = self.holder.hides(self.held) and not self.question.secret
        words = ": ".join(filter(None, ("" if hidden else self.held.name, self.label)))
        aside = ", ".join(filter(None, (SCOPE_WORDS[self.scope], self.pick.name if self.pick else "")))
        return f"{words} ({aside})" if aside else words
