"""A table's index of traits: who holds which, and which effects could answer each occasion.

`index_of` keeps it with the game, and builds it again when a sheet, the library or the foes have changed. Code
that looks up many things and changes nothing can have that checked once, with `FrozenIndex`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter, is_

from msgspec import Struct
from msgspec.structs import replace

from rules.catalogue import LibraryIndex, Resolved, index_library, resolve, resolve_held
from rules.catalogue.libraries import known_traits
from rules.documents.base import id_from_name
from rules.documents.character import GROUP_OF
from rules.documents.effect import Occasion
from rules.documents.trait import Trait
from rules.names import fold, named_in
from rules.state.base import Who
from rules.state.bonds import bond_traits, more_uses
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import Clause, HeldTrait

# All of a sheet that decides which traits it holds, and whether they are at work.
_SHEET_SOURCES = attrgetter(
    "character", "gained", "given_up", "bonds", "now.afflictions", "now.passing_marks", "life", "presence"
)

Answering = tuple[HeldTrait, list[Clause]]  # a trait, and those of its effects that concern one moment


class Holdings:
    """One holder's traits, with look-ups by key and by effect."""

    def __init__(self, traits: list[HeldTrait]) -> None:
        self.traits = traits
        self.effects = {each.ref: each for held in traits for each in held.effects}
        self.always = [each for each in self.effects.values() if each.always]
        self.by_moment: dict[str, list[Answering]] = {}
        self.on_offer: dict[str, list[Answering]] = {}
        # By occasion and then by state key: the traits that can leave a lasting change to it.
        self.lasting: dict[Occasion, dict[str, HeldTrait]] = {}
        for held in filter(attrgetter("effects"), traits):
            self._add(held)

    def _add(self, held: HeldTrait) -> None:
        """File one trait under the moments that it answers or can be offered at."""
        for moment in {moment for each in held.effects for moment in each.moments}:
            self.by_moment.setdefault(moment, []).append((held, held.at(moment)))
        for clause in held.effects:
            for occasion in clause.occasions if clause.standing and clause.moments != {"always"} else ():
                self.lasting.setdefault(occasion, {}).setdefault(held.state_key, held)
        # A trait that rolls is an action of its own, and an affliction is nobody's to choose.
        if held.player and not held.trait.roll and held.at("use"):
            chosen = held.trait.kind != "affliction"
            offering = (each for each in held.effects if chosen or each.effect.offer or each.undoes)
            for moment in {moment for each in offering for moment in each.offered_at}:
                offered = [each for each in held.effects if moment in each.offered_at]
                self.on_offer.setdefault(moment, []).append((held, offered))

    @cached_property
    def by_key(self) -> dict[str, HeldTrait]:
        return {held.key: held for held in reversed(self.traits)}

    @cached_property
    def by_state_key(self) -> dict[str, HeldTrait]:
        return {held.state_key: held for held in reversed(self.traits)}

    @cached_property
    def weaknesses(self) -> list[Clause]:
        """The effects by which the Admin can make this foe take more slashes."""
        return [each for each in self.effects.values() if each.is_weakness]

    @cached_property
    def fixed_numbers(self) -> dict[str, int] | None:
        """What these traits always add to their holder's maximums, or None if that varies with play."""
        added: dict[str, int] = {}
        for clause in self.always:
            if "number" not in clause.occasions:
                continue
            effect = clause.effect
            if effect.only or clause.bounds or effect.each or effect.kept or clause.wears_out:
                return None
            for key in clause.standing:
                if (amount := clause.sums.get(key)) is None or amount.dice or amount.cats:
                    return None
                added[key] = added.get(key, 0) + amount.flat
        return added


class Holder(Struct):
    """Someone who holds traits: an executioner, or else a foe, which is an anomaly or an opponent."""

    key: str  # a character's id, or a tag's key
    holdings: Holdings
    sheet: Sheet | None = None
    foe: Anomaly | Tag | None = None
    foe_cat: int = 0
    beaten: bool = False  # a foe that is dealt with, or whose hunt is over

    @property
    def cat(self) -> int:
        return self.sheet.cat if self.sheet else self.foe_cat

    @property
    def traits(self) -> list[HeldTrait]:
        return self.holdings.traits

    @property
    def who(self) -> Who | None:
        """The executioner who holds the traits, or None for a foe."""
        return self.sheet.who if self.sheet else None

    def hides(self, held: HeldTrait) -> bool:
        """Whether one of this holder's traits is secret from the players.

        A foe's is, until the Admin names it in revealing the domains.
        """
        if isinstance(self.foe, Anomaly):
            told = self.foe.revealed.get("domains")
            return not told or held.name not in named_in(told, tuple(each.name for each in self.traits))
        return self.sheet is None


class _Effects:
    """The part of the trait index that holds no reference to play, so that later actions can reuse it."""

    def __init__(self, game: Game, earlier: "_Effects | None") -> None:
        drafts, library = game.index_slot.drafts, library_of(game)
        # A document that is being written can change at any time, so no later action keeps what is read from one.
        self.from_drafts, self.sources = bool(drafts), _copied(_made_from(game)[0])
        self.sheets: dict[str, tuple[object, Holdings]] = {}  # without passing traits, and what from
        self.holdings: dict[str, Holdings] = {}
        for sheet in game.sheets.values():
            key = sheet.character.id
            sources = _copied([library, *_SHEET_SOURCES(sheet)[:4]])
            was, own = earlier.sheets.get(key, (None, None)) if earlier else (None, None)
            if own is None or key in drafts or was != sources:
                own = Holdings(_held(sheet, _listed(sheet, library)))
            self.sheets[key] = None if key in drafts else sources, own
            passing = _held(sheet, _passing(game, sheet, library))
            self.holdings[key] = Holdings(own.traits + passing) if passing else own
        for key, traits in _foes_traits(game.hunt) if game.hunt else ():
            resolved = (resolve(each, "domain", library) for each in traits)
            self.holdings[key] = Holdings([HeldTrait(key, None, trait) for trait in resolved])
        idle = {sheet.character.id for sheet in game.sheets.values() if not sheet.in_hunt}
        # Each executioner in the hunt: their key, their traits and their player.
        self.squad = [
            (key, self.holdings[key], player)
            for player, sheet in game.sheets.items()
            if (key := sheet.character.id) not in idle
        ]
        self.by_moment: dict[str, list[Answering]] = {}
        self.on_offer: dict[str, list[Answering]] = {}
        self.lasting: dict[Occasion, list[tuple[str, dict[str, HeldTrait]]]] = {}
        self.always: list[Clause] = []
        for key, holdings in self.holdings.items():
            if key not in idle:
                self._add(key, holdings)
        self.by_occasion: dict[tuple[Occasion, str | None], list[tuple[str, Clause]]] = {}

    def _add(self, key: str, holdings: Holdings) -> None:
        """Add one holder's look-ups to the table's."""
        self.always += holdings.always
        for occasion, by_state_key in holdings.lasting.items():
            self.lasting.setdefault(occasion, []).append((key, by_state_key))
        for joined, own in (self.by_moment, holdings.by_moment), (self.on_offer, holdings.on_offer):
            for moment, traits in own.items():
                joined.setdefault(moment, []).extend(traits)


class TraitIndex:
    """The traits at work at one table, looked up by what is happening."""

    def __init__(self, game: Game, effects: _Effects, bodies: list[object]) -> None:
        self.effects, self.bodies, sheets = effects, bodies, game.sheets
        self.holders = {key: Holder(key, own, sheets[player]) for key, own, player in effects.squad}
        self.foes = _foes(game.hunt, effects.holdings) if game.hunt else []
        for foe in self.foes:
            self.holders[foe.key] = foe

    def answering(self, moment: str) -> Sequence[Answering]:
        """Return the traits that have effects for this moment, even those of foes that are beaten."""
        return self.effects.by_moment.get(moment, ())

    def on_offer(self, moment: str) -> Sequence[Answering]:
        """Return the executioners' traits that could be used in answer to this moment."""
        return self.effects.on_offer.get(moment, ())

    def always(self, occasion: Occasion, about: str | None) -> list[tuple[str, Clause]]:
        """Return the effects that are always on for this occasion, each with its holder's key.

        `about` narrows them to those that could reach that executioner; "" keeps only foes' and shared ones.
        """
        known = self.effects.by_occasion
        if (occasion, about) not in known:
            known[occasion, about] = [
                (each.held.holder, each)
                for each in self.effects.always
                if occasion in each.occasions
                if each.beyond_holder or about in (None, each.held.holder) or not each.held.player
            ]
        return known[occasion, about]

    def effect(self, ref: str) -> tuple[Holder, Clause] | None:
        """Return the holder and effect that a reference names, or None if the holder has left or lost the trait."""
        holder = self.holders.get(ref.partition("/")[0])
        clause = holder.holdings.effects.get(ref) if holder else None
        return (holder, clause) if holder and clause else None

    def trait(self, ref: str) -> tuple[Holder, HeldTrait] | None:
        """Return the holder and trait that a reference names, or None if either has gone."""
        key, _, trait = ref.partition("/")
        holder = self.holders.get(key)
        held = holder.holdings.by_key.get(trait) if holder else None
        return (holder, held) if holder and held else None


def index_of(game: Game) -> TraitIndex:
    """Return a game's index of traits, which is built again only if something that it is made from has changed."""
    slot = game.index_slot
    index: TraitIndex | None = slot.index
    if index and slot.frozen:
        return index
    sources, bodies = _made_from(game)
    if index is None:
        index = slot.index = TraitIndex(game, _Effects(game, None), bodies)
    elif index.effects.sources != sources or (
        (slot.drafts or index.effects.from_drafts) and not slot.drafts_indexed
    ):
        index = slot.index = TraitIndex(game, _Effects(game, index.effects), bodies)
    elif len(bodies) != len(index.bodies) or not all(map(is_, bodies, index.bodies)):
        index = slot.index = TraitIndex(game, index.effects, bodies)
    return index


class FrozenIndex:
    """Gives a game's index to a `with` block that changes nobody's traits, so that it is checked only once."""

    __slots__ = ("_game", "_was_frozen")

    def __init__(self, game: Game) -> None:
        self._game = game

    def __enter__(self) -> TraitIndex:
        index, slot = index_of(self._game), self._game.index_slot
        self._was_frozen, slot.frozen = slot.frozen, True
        return index

    def __exit__(self, *_: object) -> None:
        self._game.index_slot.frozen = self._was_frozen


def index_drafts(game: Game) -> None:
    """Index the documents that an action has finished writing, so that this is not done at every look-up.

    That holds until `Context.edit` is called again, so call it only while nobody holds a draft to change.
    """
    if game.index_slot.drafts:
        index_of(game)
        game.index_slot.drafts_indexed = True


def hold_the_same(one: Game, other: Game) -> bool:
    """Whether two games have the same executioners, each present or not and with the same traits in both."""
    return _squad_sources(one) == _squad_sources(other)


def holders(game: Game) -> list[Holder]:
    """Return those whose traits are at work: the executioners in the hunt, and then its foes."""
    return [holder for holder in index_of(game).holders.values() if not holder.beaten]


def holder_of(game: Game, sheet: Sheet) -> Holder:
    """Return an executioner with their traits, whether or not they sit at this table."""
    key = sheet.character.id
    if game.sheets.get(sheet.owner) is sheet:
        index = index_of(game)
        return index.holders.get(key) or Holder(key, index.effects.holdings[key], sheet)
    library = library_of(game)
    traits = (*_listed(sheet, library), *_passing(game, sheet, library))
    return Holder(key, Holdings(_held(sheet, traits)), sheet)


def sheet_by_key(game: Game, key: str) -> Sheet | None:
    """Return the sheet with this character id, or None if it is not in the hunt."""
    for sheet in game.sheets.values() if key else ():
        if sheet.character.id == key and sheet.in_hunt:
            return sheet
    return None


def sheets_by_key(game: Game, keys: Iterable[str]) -> list[Sheet]:
    """Return the sheets in the hunt that have these character ids."""
    return [sheet for key in keys if (sheet := sheet_by_key(game, key))]


def library_of(game: Game) -> LibraryIndex:
    """Return the table's own traits, by kind and name."""
    library = game.library
    return (
        index_library(library.traits())
        if library.id in game.index_slot.drafts
        else known_traits(library).index
    )


def affliction_named(game: Game, name: str, sheet: Sheet | None = None) -> Resolved:
    """Return an affliction's definition from the hunt, or else its victim's sheet, the library or the catalogue."""
    profiles = game.hunt.plan.anomalies if game.hunt else []
    lists = [*(profile.afflictions for profile in profiles), sheet.character.afflictions if sheet else []]
    key, library = fold(name), library_of(game)
    written = (each for listed in lists for each in listed if fold(each.name) == key)
    return resolve(next(written, None) or Trait(name=name), "affliction", _known_to(sheet, library))


def _squad_sources(game: Game) -> list[object]:
    """Return the values that say which traits the executioners hold."""
    return [game.library, *map(_SHEET_SOURCES, game.sheets.values())]


def _made_from(game: Game) -> tuple[list[object], list[object]]:
    """Return all that the index is built from, to compare with later and see whether it is stale.

    The first list has the values that say who holds what. The second has the very sheets and foes that its
    holders point at, and how the foes stand.
    """
    bodies: list[object] = [*game.sheets.values()]
    sources = _squad_sources(game)
    if hunt := game.hunt:
        sources.append(hunt.plan)
        bodies += hunt.ending, hunt.out_of_control
        for anomaly in hunt.anomalies:
            bodies += anomaly, anomaly.ending
        for tag in hunt.tags:
            if tag.opponent and tag.opponent.prepared:
                sources += tag.id, tag.done, tag.opponent.prepared, tag.opponent.cat
                bodies.append(tag)
    return sources, bodies


def _copied(sources: list[object]) -> list[object]:
    """Return the index's sources with their lists copied, since play changes those in place."""

    def copied(part: object) -> object:
        return tuple(map(copied, part)) if type(part) is tuple else [*part] if type(part) is list else part

    return list(map(copied, sources))


def _foes_traits(hunt: Hunt) -> Iterator[tuple[str, list[Trait]]]:
    """Yield the key and the written traits of each anomaly and prepared opponent."""
    for anomaly in hunt.anomalies:
        if domains := hunt.profile(anomaly).domains:
            yield anomaly.key, domains
    for tag in hunt.tags:
        if tag.opponent and tag.opponent.prepared and not tag.done:
            prepared = (each for each in hunt.plan.all_opponents() if each.id == tag.opponent.prepared)
            yield tag.id, next((each.traits for each in prepared), [])


def _foes(hunt: Hunt, holdings: dict[str, Holdings]) -> list[Holder]:
    """Return a `Holder` for each anomaly and opponent that has traits."""
    over, foes = hunt.ending is not None, []
    for anomaly in hunt.anomalies:
        if own := holdings.get(anomaly.key):
            beaten = over or anomaly.ending is not None
            foes.append(Holder(anomaly.key, own, None, anomaly, hunt.cat(anomaly), beaten))
    return foes + [
        Holder(tag.id, holdings[tag.id], None, tag, tag.opponent.cat, over)
        for tag in hunt.tags
        if tag.opponent and tag.id in holdings
    ]


def _held(sheet: Sheet, traits: Iterable[Resolved]) -> list[HeldTrait]:
    """Return these traits as held by this sheet's executioner."""
    return [HeldTrait(sheet.character.id, sheet.owner, trait) for trait in traits]


def _known_to(sheet: Sheet | None, library: LibraryIndex) -> LibraryIndex:
    """Return the trait definitions for a sheet: the table's library, over those brought from other tables."""
    brought = sheet.character.from_library if sheet else None
    return {**index_library(brought.traits()), **library} if brought else library


def _listed(sheet: Sheet, library: LibraryIndex) -> Iterator[Resolved]:
    """Yield the traits on a sheet, and those that come with its defiances, its agenda and its bonds."""
    library = _known_to(sheet, library)
    listed = ((kind, trait) for kind, group in GROUP_OF.items() for trait in sheet.held(group))
    bonded = bond_traits(sheet.bonds, sheet.held("powers"))
    for trait in (
        *resolve_held(listed, sheet.character.agenda_name, library),
        *(resolve(Trait(name=name), kind, library) for kind, name in bonded),
    ):
        extra = more_uses(sheet.bonds, trait.entry) if trait.uses and trait.entry and trait.entry.level else 0
        yield replace(trait, uses=trait.uses + extra) if extra else trait


def _borrowed(game: Game, name: str, library: LibraryIndex) -> Resolved:
    """Resolve an ability as whoever lends it has it written."""
    for lender in game.sheets.values():
        for ability in lender.held("abilities"):
            if ability.name == name:
                return replace(resolve(ability, "ability", _known_to(lender, library)), id=id_from_name(name))
    return resolve(Trait(name=name), "ability", library)


def _passing(game: Game, sheet: Sheet, library: LibraryIndex) -> Iterator[Resolved]:
    """Yield the traits that a sheet has only for a time: passing marks and afflictions."""
    for mark in sheet.now.passing_marks:
        yield (
            _borrowed(game, mark.words, library)
            if mark.kind == "ability"
            else resolve(Trait(name=mark.words), "mark", library)
        )
    for name in sheet.now.afflictions:
        yield affliction_named(game, name, sheet)
