"""`/lookup`: anything that has a name. A function marked `@findable` adds things, and minds who is asking."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, tee
from weakref import WeakKeyDictionary

from msgspec import Struct

from cogs.cards.card import Card
from cogs.cards.trait_card import members_of, trait_lines
from cogs.cards.trait_phrases import trait_terms
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.controls.screens import Help
from cogs.controls.trait_screens import LibraryForm, LookUp, TraitForm
from cogs.pages.guide import help_index, help_page
from cogs.pages.registry import Viewer, draws
from cogs.pages.sheet_traits import using
from cogs.text.topics import topics
from cogs.text.voice import Voice
from rules import limits
from rules.actions.learning import LearnTrait
from rules.catalogue import Resolved
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import KnownTrait, check_not_a_key, known_traits, trait_key
from rules.documents.character import GROUP_OF, SHEET_KINDS
from rules.documents.library import LIST_OF
from rules.effects.choices import agenda_of
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.index import Holdings, affliction_named, holder_of, index_of

SHORTEST_PHRASE = 3  # that is looked for inside texts


class Findable(Struct):
    key: str  # a handle or an id. Of two with the same key, only the first is offered
    name: str
    what: str  # such as "power, Ardence", as the table reads it
    draw: Callable[[], Card]
    texts: tuple[str, ...] = ()  # searched after every name has been


Finder = Callable[[Viewer], Iterable[Findable]]

_SOURCES: list[Finder] = []
_HOME_MADE: WeakKeyDictionary[Holdings, list[HeldTrait]] = WeakKeyDictionary()


def findable(source: Finder) -> Finder:
    """What it gives comes before the library, the catalogue and the rules. It runs for every key that is typed."""
    _SOURCES.append(source)
    return source


def find_by_name(viewer: Viewer, typed: str) -> list[Findable]:
    """The best first, or failing all, those that are spelt most like it."""
    known, key = known_traits(viewer.table.game.library), spelling(typed)
    at_table, again = tee(each for source in _SOURCES for each in source(viewer))
    if typed.startswith("~"):
        return [each for each in at_table if each.key == typed] or list(
            _from_lists(viewer, known.named(typed))
        )
    named = (each for each in at_table if each.key == typed or key in spelling(each.name))
    listed = _from_lists(viewer, known.search(typed))
    found = _first_of_each(chain(named, listed, _rules(viewer, key), _mentioning(again, typed)))
    return found or _first_of_each(_from_lists(viewer, known.near(typed)))


def _mentioning(among: Iterable[Findable], typed: str) -> Iterator[Findable]:
    if len(words := typed.strip().casefold()) >= SHORTEST_PHRASE:
        yield from (each for each in among if each.texts and words in "\n".join(each.texts).casefold())


def _has_subheading(found: Findable, typed: str) -> bool:
    """In notes, that is a line with nothing else on it."""
    line = re.compile(rf"^(?:the )?{re.escape(typed.strip())}s?:?$", re.IGNORECASE | re.MULTILINE)
    return any(map(line.search, found.texts))


def _first_of_each(found: Iterable[Findable]) -> list[Findable]:
    seen: dict[str, Findable] = {}
    return list(islice((each for each in found if seen.setdefault(each.key, each) is each), MOST_OPTIONS))


@draws
def _look_up(viewer: Viewer, screen: LookUp) -> Card:
    typed, found = screen.name, find_by_name(viewer, screen.name)
    exact = [each for each in found if each.key == typed or spelling(each.name) == spelling(typed)]
    is_a_rule = typed in topics() or help_index(viewer.interaction.client.tree).named(typed)
    if exact or (found and not is_a_rule):
        best = (exact or [each for each in found if _has_subheading(each, typed)] or found)[0]
        card, screen.name = best.draw(), best.key  # a page's buttons must not hold what was typed
        if not exact:
            how = "mentions it" if any(_mentioning([best], typed)) else "is the nearest"
            card.hint(f"Nothing is called “{{typed}}”. This {how}.", typed=typed[: limits.NAME])
        found.remove(best)
    else:
        check_not_a_key(typed)
        card = help_page(viewer, asked := Help(topic=typed))
        screen.name = asked.topic
    others = [
        card.option(
            "{name}",
            Help(topic=each.key) if each.key in topics() else LookUp(name=each.key),
            "{what}",
            name=each.name,
            what=each.what,
        )
        for each in found
    ]
    card.menu("Others like it…", others)
    return card


@findable
def _on_sheets(viewer: Viewer) -> Iterator[Findable]:
    """One's own, and for the Admin whatever a player has written for themselves."""
    game, voice = viewer.table.game, viewer.voice
    if own := game.sheets.get(viewer.actor.id):
        for held in holder_of(game, own).traits:
            trait = held.trait
            draw = partial(_trait_page, viewer, trait, held)
            yield Findable(
                trait_key(trait.kind, trait.name), trait.name, voice.own(f"your {trait.kind}"), draw
            )
    for sheet in game.sheets.values() if viewer.by_admin else ():
        for held in _home_made(game, sheet) if sheet is not own else ():
            what = voice.label(f"{{name}}'s {held.trait.kind}", name=sheet.name)
            yield Findable(held.key, held.name, what, partial(_trait_page, viewer, held.trait))


def _home_made(game: Game, sheet: Sheet) -> list[HeldTrait]:
    holdings = holder_of(game, sheet).holdings
    if holdings not in _HOME_MADE:
        known = known_traits(game.library)
        own = (held for held in holdings.traits if held.trait.kind in GROUP_OF)
        _HOME_MADE[holdings] = [held for held in own if not known.says_the_same(held.trait)]
    return _HOME_MADE[holdings]


@findable
def _in_the_hunt(viewer: Viewer) -> Iterator[Findable]:
    """For a player: the domains that are revealed, and the afflictions that someone has."""
    game = viewer.table.game
    for holder in index_of(game).foes:
        for held in holder.traits if holder.foe else ():
            if viewer.by_admin or not holder.hides(held):
                draw = partial(_trait_page, viewer, held.trait)
                yield Findable(trait_key("domain", held.name), held.name, "domain in this hunt", draw)
    names = [name for sheet in game.sheets.values() for name in sheet.now.afflictions]
    if viewer.by_admin and game.hunt:
        names += [each.name for profile in game.hunt.plan.anomalies for each in profile.afflictions]
    for name in dict.fromkeys(names):
        draw = partial(_affliction_page, viewer, name)
        yield Findable(trait_key("affliction", name), name, "affliction in this hunt", draw)


def _from_lists(viewer: Viewer, found: Iterable[KnownTrait]) -> Iterator[Findable]:
    by_admin, own = viewer.by_admin, viewer.voice.own
    for each in found:
        if by_admin or each.kind in SHEET_KINDS:
            yield Findable(each.key, each.name, own(each.what), partial(_listed_page, viewer, each))


def _rules(viewer: Viewer, spelt: str) -> Iterator[Findable]:
    for key, title, spelling_of_title in _rule_titles(viewer.voice):
        if spelt in spelling_of_title:
            yield Findable(key, title, "rule", partial(help_page, viewer, Help(topic=key)))


@cache
def _rule_titles(voice: Voice) -> list[tuple[str, str, str]]:
    titles = {key: voice.own(topic.title) for key, topic in topics().items()}
    return [(key, title, spelling(title)) for key, title in titles.items()]


def _affliction_page(viewer: Viewer, name: str) -> Card:
    game = viewer.table.game
    victims = [sheet for sheet in game.sheets.values() if name in sheet.now.afflictions]
    victim = min(victims, key=lambda sheet: sheet.owner != viewer.actor.id, default=None)
    return _trait_page(viewer, affliction_named(game, name, victim))


def _listed_page(viewer: Viewer, known: KnownTrait) -> Card:
    game = viewer.table.game
    card = _trait_page(viewer, known_traits(game.library).resolved(known))
    sheet = game.sheets.get(viewer.actor.id)
    if sheet and sheet.life == "alive" and known.kind in SHEET_KINDS:
        if known.kind != "agenda":
            card.button("Add to my sheet, free", LearnTrait(name=known.key))
        elif known.entry is not agenda_of(sheet):
            card.button("Make it my agenda", LearnTrait(name=known.key))
    if viewer.by_admin and known.kind in LIST_OF:
        card.button("Reword it for the table", LibraryForm(old=known.key))
    return card


def _trait_page(viewer: Viewer, trait: Resolved, held: HeldTrait | None = None) -> Card:
    """With `held`, it is on the viewer's own sheet."""
    game = viewer.table.game
    secret = viewer.by_admin and (trait.notes or trait.kind not in SHEET_KINDS)
    card = viewer.secret_card() if secret else viewer.card()
    trait_lines(card, trait, with_notes=viewer.by_admin)
    if held and game.running and trait.uses:
        card.hint(f"For you: {trait_terms(game, held)}.")
    if held and game.running and held.usable:
        card.button("Use it", using(game, index_of(game).seated[held.holder], held), Style.MAIN)
    if held and trait.kind in GROUP_OF:
        card.button("Reword it", TraitForm(old=trait_key(trait.kind, trait.name)))
    members = [
        card.option("{name}", LookUp(name=trait_key(entry.kind, entry.name)), name=entry.name)
        for entry in members_of(trait)
    ]
    card.menu("Look one up…", members)
    return card
