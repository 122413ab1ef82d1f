"""`/lookup`: finds a trait, a rule or anything in the hunt by its name.

Each function marked `@findable` adds things to find, and shows a player only what is known.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice, tee
from weakref import WeakKeyDictionary

from discord import app_commands
from discord.app_commands import Transform
from msgspec import Struct

from cogs.cards import Card
from cogs.commands import FeatureCog, Pairs, Searched
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.controls.forms import ModalForm
from cogs.features.common import fields
from cogs.features.common.options import name_in_label
from cogs.features.common.phrases import (
    FACTS,
    LEAD_ICONS,
    for_the_players,
    offer_steps,
    part_details,
    part_line,
    part_steps,
    part_terms,
)
from cogs.features.common.screens import Help, LookUp
from cogs.features.common.trait_phrases import members_of, trait_lines, trait_terms, with_gist
from cogs.features.help import help_names, help_page_named
from cogs.features.leads.case_file import lead_card
from cogs.features.leads.clues import clue_lines
from cogs.features.library import LibraryForm
from cogs.features.reference_pages import FIXED_RANGES, foe_trait_fields, hook_page, opponent_page, scale_page
from cogs.features.sheets.learning import TraitForm, using
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.help_pages import topics
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Voice
from rules import limits
from rules.catalogue import Resolved, is_open
from rules.catalogue.describing import hooks_of
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import KnownTrait, check_not_a_key, known_traits, trait_key
from rules.data import PRESETS
from rules.documents.character import GROUP_OF, PUBLIC_KINDS, SHEET_KINDS
from rules.documents.clues import Clue
from rules.documents.library import LIST_OF
from rules.documents.plan import Entry, Lead, Plan, PreparedOpponent, RandomTable, trauma_number
from rules.documents.scale import MEASURES
from rules.features.leads import ShareLead, clues_of
from rules.features.sheets.learning import LearnTrait
from rules.mechanics.plans import find_plan
from rules.mechanics.prepared_parts import playable_parts
from rules.names import name_hash
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.index import Holder, Holdings, affliction_named, holder_of, index_of
from rules.traits.rolling import working_cat
from rules.traits.uses import remembered_by
from rules.views import anomaly_view

SHORTEST_PHRASE = 3  # that is looked for inside texts
_HOME_MADE: WeakKeyDictionary[Holdings, list[HeldTrait]] = WeakKeyDictionary()


def _suggest_any_name(viewer: Viewer, typed: str) -> Pairs:
    for each in find_by_name(viewer, name_in_label(typed)):
        label = f"{each.name} · {each.what}"
        yield each.key, with_gist(viewer.voice, label, each.trait) if each.trait else label


Anything = Transform[str, Searched(_suggest_any_name, named=True)]


class LookupCommands(FeatureCog, name="Looking things up"):
    @app_commands.command()
    async def lookup(self, interaction: Interaction, name: Anything) -> None:
        """Look up a trait or a rule, in private: its words, and what the bot does with it.

        Args:
            name: A power, an ability, a mark, gear, an agenda, a defiance, a hook, CAT or a rule
        """
        await self.answer(interaction, LookUp(name=name))


class Findable(Struct):
    """Something that `/lookup` can find by name, with the function that draws its page."""

    key: str  # a name's hash or an id. Of two with the same key, only the first is offered
    name: str
    what: str  # such as "power, Ardence", as the table reads it
    draw: Callable[[], Card]
    texts: tuple[str, ...] = ()  # searched after every name has been
    trait: Resolved | None = None  # for its gist


Finder = Callable[[Viewer], Iterable[Findable]]

_SOURCES: list[Finder] = []


def findable(source: Finder) -> Finder:
    """Register a function that gives things for `/lookup` to find.

    They come before the library, the catalogue and the rules. It runs for every key that is typed.
    """
    _SOURCES.append(source)
    return source


def find_by_name(viewer: Viewer, typed: str) -> list[Findable]:
    """Return what `typed` may name, the best first or, failing all, what is spelt most like it."""
    known, key = known_traits(viewer.table.game.library), spelling(typed)
    at_table, again = tee(each for source in _SOURCES for each in source(viewer))
    if typed.startswith("~"):
        return [each for each in chain(at_table, _references(viewer)) if each.key == typed] or list(
            _from_lists(viewer, known.named(typed))
        )
    named = (each for each in at_table if each.key == typed or key in spelling(each.name))
    settings = viewer.table.desk.settings
    offered = (each for each in known.search(typed) if is_open(each.entry, settings))
    listed = _from_lists(viewer, chain(known.named(typed), offered))
    references = (each for each in _references(viewer) if key in spelling(each.name))
    found = _first_of_each(chain(named, listed, references, _rules(viewer, key), _mentioning(again, typed)))
    return found or _first_of_each(
        _from_lists(viewer, (each for each in known.near(typed) if is_open(each.entry, settings)))
    )


def _mentioning(among: Iterable[Findable], typed: str) -> Iterator[Findable]:
    """Yield the entries whose text contains the typed phrase, unless the phrase is too short."""
    if len(words := typed.strip().casefold()) >= SHORTEST_PHRASE:
        yield from (each for each in among if each.texts and words in "\n".join(each.texts).casefold())


def _has_subheading(found: Findable, typed: str) -> bool:
    """Whether something's texts have `typed` as a subheading, which is a line with nothing else on it."""
    line = re.compile(rf"^(?:the )?{re.escape(typed.strip())}s?:?$", re.IGNORECASE | re.MULTILINE)
    return any(map(line.search, found.texts))


def _first_of_each(found: Iterable[Findable]) -> list[Findable]:
    """Return the results without repeats, as many as a menu holds."""
    seen: dict[str, Findable] = {}
    return list(islice((each for each in found if seen.setdefault(each.key, each) is each), MOST_OPTIONS))


@draws
def _look_up(viewer: Viewer, screen: LookUp) -> Card | ModalForm:
    """Show the trait or rule that a typed name means, or those that it could mean. With no name, ask for one."""
    if not screen.name:
        hint = "A power, an ability, gear, a hook or a rule. Only you see the answer."
        return ModalForm("Look it up", LookUp, {}, [fields.short("name", "What?", hint=hint, required=True)])
    typed, found = screen.name, find_by_name(viewer, screen.name)
    exact = [each for each in found if each.key == typed or spelling(each.name) == spelling(typed)]
    is_a_rule = help_names(viewer.interaction.client.tree).named(typed)
    if exact or (found and not is_a_rule):
        best = (exact or [each for each in found if _has_subheading(each, typed)] or found)[0]
        card, screen.name = best.draw(), best.key  # a page's buttons must not hold what was typed
        if not exact:
            how = "mentions it" if any(_mentioning([best], typed)) else "is the nearest"
            card.hint(f"Nothing is called “{{typed}}”. This {how}.", typed=typed[: limits.NAME])
        found.remove(best)
    else:
        check_not_a_key(typed)
        card = help_page_named(viewer, asked := Help(topic=typed))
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
    """Yield the viewer's own traits and, for the Admin, those that players have written for themselves."""
    game, voice = viewer.table.game, viewer.voice
    if own := game.sheets.get(viewer.actor.id):
        for held in holder_of(game, own).traits:
            trait = held.trait
            draw = partial(_trait_page, viewer, trait, held)
            yield Findable(
                trait_key(trait.kind, trait.name),
                trait.name,
                voice.own(f"your {trait.kind}"),
                draw,
                trait=trait,
            )
    for sheet in game.sheets.values() if viewer.by_admin else ():
        for held in _home_made(game, sheet) if sheet is not own else ():
            what = voice.label(f"{{name}}'s {held.trait.kind}", name=sheet.name)
            yield Findable(
                held.key, held.name, what, partial(_trait_page, viewer, held.trait), trait=held.trait
            )


def _home_made(game: Game, sheet: Sheet) -> list[HeldTrait]:
    """Return the traits on a sheet whose words differ from the catalogue's and the library's."""
    holdings = holder_of(game, sheet).holdings
    if holdings not in _HOME_MADE:
        known = known_traits(game.library)
        own = (held for held in holdings.traits if held.trait.kind in GROUP_OF)
        _HOME_MADE[holdings] = [held for held in own if not known.says_the_same(held.trait)]
    return _HOME_MADE[holdings]


@findable
def _of_the_foes(viewer: Viewer) -> Iterator[Findable]:
    """Yield the hunt's domains and afflictions. A player gets only those that are revealed, or that someone has."""
    game = viewer.table.game
    for holder in index_of(game).foes:
        for held in holder.traits if holder.foe else ():
            if viewer.by_admin or not holder.hides(held):
                draw = partial(_domain_page, viewer, holder, held)
                yield Findable(
                    trait_key("domain", held.name), held.name, "domain in this hunt", draw, trait=held.trait
                )
    names = [name for sheet in game.sheets.values() for name in sheet.now.afflictions]
    if viewer.by_admin and game.hunt:
        names += [each.name for profile in game.hunt.plan.anomalies for each in profile.afflictions]
    for name in dict.fromkeys(names):
        draw = partial(_affliction_page, viewer, name)
        yield Findable(trait_key("affliction", name), name, "affliction in this hunt", draw)


def _from_lists(viewer: Viewer, found: Iterable[KnownTrait]) -> Iterator[Findable]:
    """Yield catalogue and library traits as search results, leaving out secret kinds for a player."""
    by_admin, own, known = viewer.by_admin, viewer.voice.own, known_traits(viewer.table.game.library)
    for each in found:
        if by_admin or each.kind in PUBLIC_KINDS:
            yield Findable(
                each.key,
                each.name,
                own(each.what),
                partial(_listed_page, viewer, each),
                trait=known.resolved(each),
            )


def _references(viewer: Viewer) -> Iterator[Findable]:
    """Yield the CAT table and its columns, the hooks of traits, and for the Admin the ready-made opponents."""
    for measure in (None, *MEASURES):
        name = measure.title() if measure else "CAT"
        yield Findable(
            name_hash(f"scale/{name}"), name, "table of scale", partial(scale_page, viewer, measure)
        )
    for name in (f"{each.title()} range" for each in FIXED_RANGES):
        yield Findable(name_hash(f"scale/{name}"), name, "fixed range", partial(scale_page, viewer, "range"))
    game, hooks = viewer.table.game, dict[str, dict[str, Resolved]]()
    own = game.sheets.get(viewer.actor.id)
    held = [each.trait for each in holder_of(game, own).traits] if own else []
    listed = [
        pair for pair in known_traits(game.library).hooks if viewer.by_admin or pair[1].kind in PUBLIC_KINDS
    ]
    for hook, trait in (*listed, *((hook, each) for each in held for hook in hooks_of(each))):
        hooks.setdefault(hook, {})[trait.name] = trait
    for hook, traits in hooks.items():
        yield Findable(
            name_hash(f"hook/{hook}"), hook, "hook", partial(hook_page, viewer, hook, [*traits.values()])
        )
    for preset in PRESETS.values() if viewer.by_admin else ():
        if preset.source and not viewer.table.desk.settings.supplements:
            continue
        draw = partial(opponent_page, viewer, preset)
        yield Findable(name_hash(f"preset/{preset.name}"), preset.name, "ready-made opponent", draw)


def _rules(viewer: Viewer, spelt: str) -> Iterator[Findable]:
    """Yield as search results the help topics whose titles contain the typed spelling."""
    for key, title, spelling_of_title in _rule_titles(viewer.voice):
        if spelt in spelling_of_title:
            yield Findable(key, title, "rule", partial(help_page_named, viewer, Help(topic=key)))


@cache
def _rule_titles(voice: Voice) -> list[tuple[str, str, str]]:
    """Return each help topic's key, its title and the title's spelling for matching."""
    titles = {key: voice.own(topic.title) for key, topic in topics().items()}
    return [(key, title, spelling(title)) for key, title in titles.items()]


def _affliction_page(viewer: Viewer, name: str) -> Card:
    """Draw the page of an affliction, as the viewer or else another executioner has it."""
    game = viewer.table.game
    victims = [sheet for sheet in game.sheets.values() if name in sheet.now.afflictions]
    victim = min(victims, key=lambda sheet: sheet.owner != viewer.actor.id, default=None)
    return _trait_page(viewer, affliction_named(game, name, victim))


def _listed_page(viewer: Viewer, known: KnownTrait) -> Card:
    """Draw the page of a catalogue or library trait, with buttons to take it or reword it where allowed."""
    game = viewer.table.game
    card = _trait_page(viewer, known_traits(game.library).resolved(known))
    sheet = game.sheets.get(viewer.actor.id)
    if (
        sheet
        and sheet.life == "alive"
        and known.kind in SHEET_KINDS
        and is_open(known.entry, viewer.table.desk.settings)
    ):
        if known.kind == "virtue":
            card.button("Bond with it", LearnTrait(name=known.key))
        elif known.kind in GROUP_OF:
            card.button("Add to my sheet, free", LearnTrait(name=known.key))
        elif known.kind == "agenda" and spelling(known.name) != spelling(
            sheet.character.agenda.partition(":")[0]
        ):
            card.button("Make it my agenda", LearnTrait(name=known.key))
    if viewer.by_admin and known.kind in LIST_OF:
        card.button("Reword it for the table", LibraryForm(old=known.key))
    return card


def _domain_page(viewer: Viewer, foe: Holder, held: HeldTrait) -> Card:
    """Draw a foe's trait. Only the Admin reads it at the foe's CAT, and with what it remembers."""
    card = _trait_page(viewer, held.trait, cat=foe.cat if viewer.by_admin else None)
    if viewer.by_admin:
        _memory_lines(card, viewer.table.game, held)
    return card


def _memory_lines(card: Card, game: Game, held: HeldTrait) -> None:
    """Add a line with what a trait has remembered in play, if anything."""
    if memories := remembered_by(game, held):
        card.line("**It remembers:** {memories}", memories=list(map(trait_phrase, memories)))


def _trait_page(
    viewer: Viewer, trait: Resolved, held: HeldTrait | None = None, cat: int | None = None
) -> Card:
    """Draw a trait's page. With `held`, it is on the viewer's own sheet, and has buttons to use and reword it."""
    game = viewer.table.game
    secret = viewer.by_admin and (trait.notes or trait.kind not in PUBLIC_KINDS)
    card = viewer.secret_card() if secret else viewer.card()
    if (sheet := game.sheets.get(viewer.actor.id)) and trait.kind != "domain":
        cat = working_cat(game, sheet, trait)
    settings = viewer.table.desk.settings
    offered = [
        each for each in members_of(trait) if is_open(each, settings) or not is_open(trait.entry, settings)
    ]
    trait_lines(card, trait, cat, offered, with_notes=viewer.by_admin)
    if held:
        _memory_lines(card, game, held)
    if held and game.running and trait.uses:
        card.hint(f"For you: {trait_terms(game, held)}.")
    if held and game.running and held.usable:
        card.button("Use it", using(game, holder_of(game, game.sheets[held.player or 0]), held), Style.MAIN)
    if held and trait.kind in GROUP_OF:
        card.button("Reword it", TraitForm(old=trait_key(trait.kind, trait.name)))
    members = [
        card.option("{name}", LookUp(name=trait_key(entry.kind, entry.name)), name=entry.name)
        for entry in offered
    ]
    members += [
        card.option("The hook {name}", LookUp(name=name_hash(f"hook/{hook}")), name=hook)
        for hook in (hooks_of(trait) if held or (trait.kind in PUBLIC_KINDS and trait.entry) else ())
    ]
    card.menu("Look one up…", members)
    return card


@findable
def _in_the_hunt(viewer: Viewer) -> Iterator[Findable]:
    """Yield what the viewer may look up in the hunt: all of it for the Admin, else what is known, and clues."""
    hunt = viewer.table.game.hunt
    if viewer.by_admin:
        with suppress(Refusal):  # there is no hunt, or there are several that could be meant
            yield from _written(viewer, *find_plan(viewer.table, None, or_last=True))
    elif hunt:
        yield from _known(viewer, hunt)
    for clue in clues_of(viewer.table, hunt.id) if hunt else ():
        what = viewer.voice.label("{by}'s clue", by=clue.by)
        yield Findable(
            name_hash(f"clue/{clue.id}"), clue.name, what, partial(_clue_page, viewer, clue), (clue.text,)
        )


def _written(viewer: Viewer, key: str | None, plan: Plan) -> Iterator[Findable]:
    """Yield everything written in a hunt, secrets included, as search results for the Admin."""
    own = viewer.voice.own
    for lead in plan.leads:
        draw = partial(lead_card, viewer, key, plan, lead)
        yield Findable(
            _lead_key(lead), lead.name, f"lead, a {lead.kind}", draw, (lead.description, lead.notes)
        )
    hunt = None if key else viewer.table.hunt
    for part in (*playable_parts(plan), *plan.moves()):
        draw = partial(_part_page, viewer, hunt, part)
        yield Findable(
            name_hash(f"{type(part).__name__}/{part.id}"),
            part.name,
            own(part_terms(part)),
            draw,
            _texts(part),
        )
    for place, (name, what, told, notes) in enumerate(_passages(viewer, plan)):
        if told or notes:
            draw = partial(_passage_page, viewer, name, told, notes)
            yield Findable(name_hash(f"passage/{place}"), name, what, draw, (told, notes))


def _passages(viewer: Viewer, plan: Plan) -> Iterator[tuple[str, str, str, str]]:
    """Yield a plan's texts that belong to no part: a name, what it is, the players' words and the Admin's."""
    own, here = viewer.voice.own, "in this hunt"
    yield "Incident", here, plan.incident, plan.incident_notes
    yield own("Palace"), here, plan.palace_description, plan.palace
    yield "Notes", here, "", plan.notes
    for position, profile in enumerate(plan.anomalies):
        yield profile.name or profile.type_name, own("the anomaly"), profile.description, profile.notes
        yield own("Host"), profile.name or here, profile.host_description, profile.host
        for index, trauma in enumerate(profile.traumas):
            name = own(f"Trauma {trauma_number(position, index)}")
            yield name, profile.question(index), trauma.description, trauma.answer
    for level in plan.pressure_levels:
        yield own(f"Pressure {level.level}"), here, level.description, level.notes
    for section in plan.sections:
        yield section.heading, "your notes", "", section.notes


def _texts(part: Entry) -> tuple[str, ...]:
    """Return all the texts of a prepared part that a search looks through."""
    texts = [part.description, part.notes]
    if isinstance(part, RandomTable):
        texts += [row.text for row in part.rows]
    elif isinstance(part, PreparedOpponent):
        texts += [text for each in part.reactions for text in (each.name, each.description, each.notes)]
    return tuple(texts)


def _known(viewer: Viewer, hunt: Hunt) -> Iterator[Findable]:
    """Yield the leads and facts that this player has been told, as search results."""
    own = viewer.voice.own
    for lead in (
        *(each for each in hunt.plan.leads if each.id in hunt.found),
        *hunt.confided_to(viewer.actor.id),
    ):
        draw = partial(_known_lead_page, viewer, hunt, lead)
        yield Findable(_lead_key(lead), lead.name, f"lead, a {lead.kind}", draw, (lead.description,))
    told = [("Incident", hunt.plan.incident)]
    for view in (anomaly_view(hunt, anomaly) for anomaly in hunt.anomalies):
        told += [(own(f"Trauma {each.number}"), each.answer) for each in view.traumas]
        told += [
            (own(f"{label} {view.letter}".strip()), view.revealed.get(what, ""))
            for what, label in FACTS.items()
        ]
    for name, text in told:
        if text:
            draw = partial(_told_page, viewer, name, text)
            yield Findable(name_hash(f"told/{name}"), name, "in this hunt", draw, (text,))


def _lead_key(lead: Lead) -> str:
    """Return the key that identifies a lead among search results."""
    return name_hash(f"lead/{lead.name}")


def _part_page(viewer: Viewer, hunt: Hunt | None, part: Entry) -> Card:
    """Draw the Admin's page for a prepared part, such as an opponent, with ways to bring it into play."""
    card = viewer.secret_card()
    part_line(card, part)
    part_details(card, part)
    if isinstance(part, PreparedOpponent):
        foe_trait_fields(viewer, card, part)
        card.portrait(part.portrait, part.name)
    if hunt:
        offer_steps(card, list(part_steps(card, hunt, [part])))
    return card


def _passage_page(viewer: Viewer, name: str, told: str, notes: str) -> Card:
    """Draw the Admin's page for a passage of the hunt: the players' text, then the notes."""
    card = viewer.secret_card()
    card.head("{name}", name=name)
    for_the_players(card, told)
    card.line("{notes}", notes=notes)
    return card


def _told_page(viewer: Viewer, name: str, text: str) -> Card:
    """Draw a page that quotes something that the players have been told."""
    card = viewer.card()
    card.head("{name}", name=name)
    card.quote(text)
    return card


def _known_lead_page(viewer: Viewer, hunt: Hunt, lead: Lead) -> Card:
    card = viewer.card()
    card.head("{icon}{name}", icon=LEAD_ICONS[lead.kind], name=lead.name)
    card.quote(lead.description)
    if lead.id in hunt.found:
        card.portrait(lead.portrait, lead.name)
        clue_lines(card, (clue for clue in clues_of(viewer.table, hunt.id) if clue.lead == lead.id))
    else:
        card.hint("Only some of you know of it.")
        card.button("Share it with the table", ShareLead(name=name_hash(lead.name)))
    return card


def _clue_page(viewer: Viewer, clue: Clue) -> Card:
    card = viewer.card()
    clue_lines(card, [clue])
    return card
