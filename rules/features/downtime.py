"""Between hunts: changing agenda, choosing a virtue to bond with, and recreation."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import asdict

from rules.catalogue import Resolved, entries, find, group, is_open
from rules.catalogue.entries import check_open_to_table
from rules.catalogue.libraries import KnownTrait, check_not_a_key, known_traits
from rules.context import Context
from rules.documents.character import Character
from rules.documents.edits import take_back
from rules.documents.library import Library
from rules.documents.preferences import TableSettings
from rules.documents.trait import Kind
from rules.events.downtime import AgendaChanged, AgendaWords, RecreationBegan, RecreationImproved
from rules.intents import Action, SheetAction, check_current
from rules.mechanics.bonds import pledge
from rules.mechanics.characters import agenda_of, chosen, marks_of, take_agenda
from rules.mechanics.debrief import advance_cost
from rules.mechanics.numbers import change_number
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt, Recreation
from rules.state.sheet import Sheet
from rules.state.table import Game, Table

RECREATION_PRICE = 1  # in scrip: for splitting off from the group, or for an activity's extra


class PledgeBond(SheetAction):
    """Bond with a virtue for the hunt that is starting, or for the next one."""

    interlude = True

    name: str  # or its key

    def apply(self, context: Context) -> None:
        pledge(context, self.living(context), _named(context, "virtue", self.name).name)


class ChangeAgenda(SheetAction):
    """Take another agenda. Bold items and abilities stay, and the old agenda's other items go."""

    interlude = True

    name: str  # or its key

    def apply(self, context: Context) -> None:
        sheet, new = self.living(context), _named(context, "agenda", self.name)
        if refusal := why_no_new_agenda(context.game, sheet) or _why_not_this(sheet, new):
            raise refusal
        old, before, price = agenda_of(sheet), _words_of(sheet.character), price_of_leaving(sheet)
        # Words that the player wrote are about to go, so `/restore` must list the change.
        own_words = {before.agenda, *sheet.character.agenda_items} - {
            "",
            *((old.name, old.item) if old else ()),
        }
        words = context.edit(sheet.character, by_play=not own_words)
        kept = [item for item in words.bold_items if item != sheet.unplayed_item]
        words.agenda_items, words.bold_items = [], list(kept)
        take_agenda(words, new.name)
        sheet.unplayed_item = next((item for item in words.bold_items if item not in kept), "")
        context.emit(
            AgendaChanged(
                who=sheet.who,
                character=words.id,
                before=before,
                after=_words_of(words),
                abilities=[each.name for each in chosen(sheet, "ability")],
                lost=_free_abilities(old.name) if old else [],
                gained=_free_abilities(new.name),
            )
        )
        change_number(context, sheet, "xp", -price)


def price_of_leaving(sheet: Sheet) -> int:
    """Return the XP that it takes to give up this sheet's agenda."""
    agenda = agenda_of(sheet)
    return agenda.advances_to_leave * advance_cost(sheet) if agenda else 0


@contextmanager
def keeping_a_priced_agenda(context: Context, sheet: Sheet) -> Iterator[None]:
    """Refuse an edit by hand that takes away an agenda which costs XP to leave.

    It stays a free correction for the Admin, and for an executioner who has yet to finish a hunt.
    """
    agenda, price = agenda_of(sheet), price_of_leaving(sheet)
    yield
    if agenda and price and agenda_of(sheet) is not agenda and sheet.missions and not context.by_admin:
        raise Refusal(
            "Leaving {agenda} takes {price} XP. Pick the new agenda under **Between hunts**, on your sheet. "
            "If {agenda} was a slip, the Admin can correct it.",
            agenda=agenda.name,
            price=price,
        )


def why_no_new_agenda(game: Game, sheet: Sheet) -> Refusal | None:
    if game.running and sheet.in_hunt:
        return Refusal("An agenda changes between hunts, and {name} is on one.", name=sheet.name)
    if sheet.xp < (price := price_of_leaving(sheet)):
        return Refusal(
            "Leaving {agenda} takes {price} XP, and {name} has {xp}.",
            agenda=sheet.character.agenda,
            price=price,
            name=sheet.name,
            xp=sheet.xp,
        )
    return None


def agendas_open_to(library: Library, sheet: Sheet, settings: TableSettings) -> list[KnownTrait]:
    known = known_traits(library)
    shipped = (known.named(each.name, ["agenda"])[0] for each in entries("agenda") if is_open(each, settings))
    return [each for each in (*shipped, *known.own("agenda")) if _why_not_this(sheet, each) is None]


def _why_not_this(sheet: Sheet, agenda: KnownTrait) -> Refusal | None:
    """Return the refusal that keeps an executioner from taking this agenda, or None if they may."""
    needs = agenda.entry.needs if agenda.entry else ""
    if agenda.name == sheet.character.agenda or (agenda.entry and agenda.entry is agenda_of(sheet)):
        problem = "{agenda} is {name}'s agenda already."
    elif needs == "death":
        problem = "{agenda} is only for the dead."
    elif needs == "mark" and not marks_of(sheet):
        problem = "{agenda} needs a strain mark, and {name} has none."
    else:
        return None
    return Refusal(problem, agenda=agenda.name, name=sheet.name)


def rewind_agenda(context: Context, change: AgendaChanged, *, redo: bool) -> None:
    """Make a character's words follow an undo or a redo of this change. Later writing stays."""
    sheet = context.game.sheets.get(change.who.id)
    if sheet is None or sheet.character.id != change.character:
        return
    current = sheet.character
    wanted, had = (change.after, change.before) if redo else (change.before, change.after)
    earlier, later = (current.model_copy(update=asdict(words)) for words in (wanted, had))
    context.write(take_back(earlier, later, current), current, by_play=True)


def _words_of(character: Character) -> AgendaWords:
    """Return a copy of a character's agenda, with its items and its bold items."""
    return AgendaWords(character.agenda, list(character.agenda_items), list(character.bold_items))


def _free_abilities(agenda: str) -> list[str]:
    """Return the names of the abilities that come free with an agenda."""
    return [each.name for each in group("ability", agenda) if each.granted]


class BeginRecreation(Action):
    """The whole group's activity, which is free. Anyone at the table can say what was agreed."""

    interlude = True

    name: str  # or its key
    hunt: str | None = None  # the one that it follows

    def apply(self, context: Context) -> None:
        hunt = finished_hunt(context.game, self.hunt)
        if not context.by_admin:
            context.sheet(None)
        if hunt.recreation:
            raise Stale("The group has chosen already: {activity}.", activity=hunt.recreation.activity)
        activity = _activity(context, self.name)
        hunt.recreation = Recreation(activity=activity.name)
        context.emit(_scene_of(hunt, activity))


class SplitOff(SheetAction):
    """Pay to spend the recreation at another activity than the group's."""

    interlude = True

    name: str  # or its key
    hunt: str | None = None

    def apply(self, context: Context) -> None:
        sheet, hunt = self.living(context), finished_hunt(context.game, self.hunt)
        recreation, activity = _recreation_after(hunt), _activity(context, self.name)
        if sheet.character.id in recreation.apart:
            raise Refusal("{name} has gone off already, and has one activity between hunts.", name=sheet.name)
        if activity.name == recreation.activity:
            raise Refusal("That is the group's activity, which is free.")
        recreation.apart[sheet.character.id] = activity.name
        context.emit(_scene_of(hunt, activity, sheet))
        _charge(context, sheet)


class ImproveRecreation(SheetAction):
    """Pay for an activity's extra, such as the kitchen's fresh ingredients."""

    interlude = True

    name: str  # or its key
    hunt: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether nobody has paid for this activity's extra yet."""
        recreation = _recreation_after(finished_hunt(table.game, self.hunt))
        named = known_traits(table.game.library).named(self.name, ["recreation"])
        return any(each.name not in recreation.improved for each in named)

    def apply(self, context: Context) -> None:
        sheet, hunt = self.living(context), finished_hunt(context.game, self.hunt)
        recreation, activity = _recreation_after(hunt), _activity(context, self.name)
        if activity.name != recreation.apart.get(sheet.character.id, recreation.activity):
            raise Refusal("{name} is at another activity.", name=sheet.name)
        if not (activity.entry and activity.entry.extra) or activity.name in recreation.improved:
            raise Stale("There is nothing more to buy for that.")
        recreation.improved.append(activity.name)
        context.emit(RecreationImproved(hunt=hunt.id, who=sheet.who, extra=activity.entry.extra))
        _charge(context, sheet)


def finished_hunt(game: Game, meant: str | None = None) -> Hunt:
    """Return the hunt that this downtime follows. `meant` is the one that a control was drawn after."""
    hunt = game.hunt
    if hunt is None or game.running:
        raise Stale("That is for the time between one hunt and the next.")
    check_current(meant, hunt.id, "a time between hunts")
    return hunt


def _recreation_after(hunt: Hunt) -> Recreation:
    """Return the recreation that the group chose after a hunt, refusing if there is none yet."""
    if hunt.recreation is None:
        raise Stale("The group has yet to choose its recreation.")
    return hunt.recreation


def _activity(context: Context, typed: str) -> Resolved:
    """Return the recreation activity with the typed name."""
    return known_traits(context.game.library).resolved(_named(context, "recreation", typed))


def _scene_of(hunt: Hunt, activity: Resolved, alone: Sheet | None = None) -> RecreationBegan:
    """Build the event that announces a recreation, for the group or for one executioner alone."""
    entry = find("recreation", activity.name)
    improved = activity.name in _recreation_after(hunt).improved
    return RecreationBegan(
        hunt=hunt.id,
        activity=activity.name,
        gist=activity.gist,
        text=activity.text,
        prompts=list(entry.prompts) if entry and not activity.text else [],
        extra=entry.extra if entry and not improved else "",
        alone=alone.who if alone else None,
    )


def _charge(context: Context, sheet: Sheet) -> None:
    """Take the price of a recreation from an executioner's scrip, refusing if they cannot pay."""
    if sheet.scrip < RECREATION_PRICE:
        raise Refusal(
            "That costs {price} scrip, and {name} has none.", price=RECREATION_PRICE, name=sheet.name
        )
    change_number(context, sheet, "scrip", -RECREATION_PRICE)


def _named(context: Context, kind: Kind, typed: str) -> KnownTrait:
    """Find a trait of one kind by its typed name, refusing one that is unknown or closed to this table."""
    found = known_traits(context.game.library).named(typed, [kind])
    if not found:
        check_not_a_key(typed)
        raise Refusal(f"No {kind} is called “{{typed}}”.", typed=typed)
    check_open_to_table(found[0].entry, context.settings)
    return found[0]
