"""Screens about traits: looking one up, choosing one, writing one, and the table's library."""

from cogs.controls.screens import NamedPurchase, Screen, SheetScreen
from rules.documents.trait import Kind
from rules.effects.strain import Payment
from rules.state.table import Table


class LookUp(Screen):
    name: str  # or a key


class ShowLibrary(Screen):
    role = "host"


class ExportLibrary(Screen):
    role = "host"


class LibraryForm(Screen):
    role = "host"

    old: str | None = None


class TraitForm(SheetScreen):
    old: str | None = None
    kind: Kind | None = None


class ShowTraits(SheetScreen):
    pass


class ShowFirstPicks(SheetScreen):
    pass


class ShowKit(SheetScreen):
    pass


class ShowOffers(SheetScreen):
    buy: NamedPurchase


class UseForm(Screen):
    """Asks all that a use needs, before anything is paid."""

    name: str  # the trait's key
    who: int | None = None
    ally: int | None = None
    pay: Payment | None = None


class CardBoxesForm(Screen):
    """Shows whoever opens it all of one card's boxes that are theirs."""

    topic: str

    def is_live(self, table: Table) -> bool:
        return any(each.topic == self.topic for each in table.game.traits.questions)


class HabitsForm(SheetScreen):
    pass
