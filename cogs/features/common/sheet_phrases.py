"""An executioner in words: one line for the board, and the whole sheet."""

from cogs.cards import Card
from cogs.features.common.trait_phrases import trait_terms
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Markup, Voice, count
from rules import limits
from rules.catalogue.describing import own_text, summary
from rules.dice import SKILLS
from rules.documents.character import BOND_KINDS, GROUP_OF, Character
from rules.mechanics.characters import marks_of
from rules.mechanics.debrief import advance_cost
from rules.state.bonds import ability_name
from rules.state.sheet import HOOK_LENGTH, MAX_PATHOS, Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.in_force import falls_on, lasting_effects
from rules.traits.index import holder_of
from rules.traits.uses import remembered_by

LISTS = {
    "agenda_items": "Agenda items",
    "bold_items": "Bold items",
    "defiances": "Defiances",
    "powers": "Powers",
    "abilities": "Abilities",
    "gear": "Kit list",
    "marks": "Strain marks",
}


def status(sheet: Sheet) -> str:
    """Return the words that follow an executioner's name if they are dead, dying, away or the like."""
    states = {
        "dead": sheet.life == "dead",
        "an Imago": sheet.life == "imago",
        "dying": sheet.now.dying,
        "overflowing": sheet.overflowing,
        "has a choice to make": sheet.now.vitriol,
        "on the brink": sheet.on_brink and sheet.life == "alive" and not sheet.now.dying,
        "away": sheet.presence == "away",
        "out of the hunt": sheet.presence == "left",
        "not in this squad": sheet.presence == "waiting",
    }
    found = ", ".join(state for state, holds in states.items() if holds)
    return f" ({found})" if found else ""


def condition_line(card: Card, sheet: Sheet) -> None:
    """Add an executioner's one-line summary, as the board shows it."""
    now = sheet.now
    parts = [card.voice.say("**{name}**", name=sheet.name) + status(sheet)]
    if sheet.life == "alive":
        parts += [f"Stress {now.stress}/{sheet.stress_cap}", f"Bursts {sheet.bursts}/{sheet.max_bursts}"]
        marked = (
            ("Injuries", now.injuries, sheet.max_injuries),
            ("Strain", sheet.strain, sheet.strain_cap),
            ("Pathos", sheet.pathos, MAX_PATHOS),
        )
        parts += [f"{card.voice.own(name)} {value}/{most}" for name, value, most in marked if value]
        parts += _hooks(card.voice, sheet)
        parts += [card.voice.say("*{name}*", name=name) for name in now.afflictions]
    card.lines.append(" · ".join(parts))


def sheet_lines(card: Card, game: Game, sheet: Sheet) -> None:
    """Write a whole sheet on a card. It has few fields with several lines each, since a phone stacks inline ones."""
    card.head("{name}{status}", name=sheet.name, status=Markup(status(sheet)))
    card.portrait(sheet.character.portrait, sheet.name)
    card.lines.append(f"CAT {sheet.cat} · Missions {sheet.missions}")
    with card.field("Condition", inline=True):
        _gauge_lines(card, sheet)
    with card.field("Resources", inline=True):
        _resource_lines(card, sheet)
    with card.field("Right now"):
        _passing_lines(card, game, sheet)
    with card.field("Skills"):
        _skill_lines(card, sheet)
    with card.field("Agenda"):
        _agenda_lines(card, sheet.character)
    traits = holder_of(game, sheet).traits
    for name in ("defiances", "powers", "abilities", "marks", "gear"):
        with card.field(LISTS[name]):
            if name == "marks" and (marks := len(marks_of(sheet))) < len(sheet.held("marks")):
                card.line(
                    "{marks}, with their abilities:" if marks > 1 else "{marks}, with its abilities:",
                    marks=count(marks, "mark"),
                )
            _trait_lines(
                card, game, sheet.cat, [held for held in traits if GROUP_OF.get(held.trait.kind) == name]
            )
    with card.field("Bonds"):
        _bond_lines(card, game, sheet, traits)
    with card.field("Notes"):
        card.quote(sheet.character.notes)


def _agenda_lines(card: Card, words: Character) -> None:
    if words.agenda:
        card.line("{agenda}", agenda=words.agenda)
    for template, items in (("• {item}", words.agenda_items), ("• **Bold:** {item}", words.bold_items)):
        for item in items:
            card.line(template, item=item)


def _trait_lines(card: Card, game: Game, cat: int, traits: list[HeldTrait]) -> None:
    """Add a line for each trait, with its text if that is short. Gear that everyone has is left to `/kit`."""
    for held in traits:
        trait = held.trait
        if trait.kind == "gear" and trait.entry and trait.entry.granted and not trait.text:
            continue
        terms = trait_terms(game, held)
        text = own_text(trait, cat)
        text = text if len(text) <= limits.LINE and "\n" not in text else ""
        cut_from_text = held.name.endswith("…") and text.startswith(held.name[:-1])
        template = "• {text}" if cut_from_text else "• {name}" + ": {text}" * bool(text)
        card.line(template + f" · *{terms}*" * bool(terms), name=held.name, text=text)


def _bond_lines(card: Card, game: Game, sheet: Sheet, traits: list[HeldTrait]) -> None:
    """Add each bond's level, and what its abilities are for, since their names say nothing."""
    by_name = {held.name: held for held in traits if held.trait.kind in BOND_KINDS}
    for bond in sheet.bonds:
        when = f" · for {'this' if game.running else 'the next'} hunt" * bond.pledged
        card.line(f"**{{bond}}**{when}", bond=bond.name)
        given = [bond.virtue] * bond.pledged + [
            ability_name(bond.virtue, each) for each in range(bond.level + 1)
        ]
        for held in filter(None, map(by_name.get, given)):
            gist = trait_phrase(summary(held.trait, sheet.cat))
            terms = trait_terms(game, held) if held.trait.kind == "bond" else ""
            card.line(
                "• {name}" + ": {gist}" * bool(gist) + f" · *{terms}*" * bool(terms),
                name=held.name,
                gist=gist,
            )


def _gauge_lines(card: Card, sheet: Sheet) -> None:
    """Add a sheet's stress, injuries, bursts and strain to a card, each with a bar."""
    for name, value, most in (
        ("Stress", sheet.now.stress, sheet.stress_cap),
        ("Injuries", sheet.now.injuries, sheet.max_injuries),
        ("Bursts", sheet.bursts, sheet.max_bursts),
        ("Strain", sheet.strain, sheet.strain_cap),
    ):
        card.lines.append(
            f"**{card.voice.own(name)} {value}/{most}**{card.voice.bar(min(value, most), most)}"
        )


def _resource_lines(card: Card, sheet: Sheet) -> None:
    """Add a sheet's kit, pathos, XP and scrip to a card, and any weapon CAT or scars."""
    card.lines += [
        f"Kit {sheet.kit}/{sheet.max_kit}",
        f"Pathos {sheet.pathos}/{MAX_PATHOS}",
        f"XP {sheet.xp}/{advance_cost(sheet)} · Scrip {sheet.scrip}",
    ]
    earned = {"Weapon CAT": sheet.weapon, "Scars": sheet.scars}
    if shown := [f"{name} {value}" for name, value in earned.items() if value]:
        card.lines.append(" · ".join(shown))


def _passing_lines(card: Card, game: Game, sheet: Sheet) -> None:
    """Add what is on a sheet only for now: hooks, afflictions, effects, drawn kit and waiting help."""
    for label, items in (
        ("Hooks", _hooks(card.voice, sheet)),
        ("Afflictions", sheet.now.afflictions),
        ("In force", _in_force(game, sheet)),
        ("Kept", _kept(game, sheet)),
        ("Drawn from kit", sheet.now.kit_drawn),
        ("+1 die waiting from", [ally.name for ally in sheet.now.assists]),
    ):
        if items:
            card.line(f"**{label}:** {{items}}", items=items)


def _in_force(game: Game, sheet: Sheet) -> list[str]:
    """Name the traits that have been set off for this executioner and still last, apart from a foe's secret ones."""
    found = [each for each in lasting_effects(game) if falls_on(game, each, sheet)]
    return list(dict.fromkeys(each.clause.held.name for each in found if not each.secret))


def _kept(game: Game, sheet: Sheet) -> list[str]:
    """Return the results that this executioner's traits keep, and whom they have picked."""
    traits = holder_of(game, sheet).traits if sheet.now.traits else []
    marks = [each.words for each in sheet.now.passing_marks]
    return [f"{words} ({held.name})" for held in traits for words in remembered_by(game, held)] + marks


def _skill_lines(card: Card, sheet: Sheet) -> None:
    """Add the skills, with a line for each rating and the best first."""
    for rating in sorted(set(sheet.skills.values()), reverse=True):
        rated = [f"{skill.title()} {rating}" for skill in SKILLS if sheet.skills[skill] == rating]
        card.lines.append(", ".join(rated))
    card.line("Mental {mental}", mental=sheet.mental)


def _hooks(voice: Voice, sheet: Sheet) -> list[Markup]:
    """Return each of a sheet's hooks in words, with its slashes."""
    template = f"🪝 {{name}} {{slashes}}/{HOOK_LENGTH}"
    return [voice.say(template, name=hook.name, slashes=hook.slashes) for hook in sheet.now.hooks]
