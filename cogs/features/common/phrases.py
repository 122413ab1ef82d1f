"""Words that many cards share: scenes, facts, numbers, tags and dice, and a hunt's prepared parts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from cogs.cards import Card
from cogs.controls.buttons import Button, Option
from cogs.features.common.screens import RollTable
from cogs.text.voice import Markup, Voice, escape
from rules.data import ComplicationEffect, ThreatOutcome, type_called
from rules.dice import lowest_success
from rules.documents.plan import (
    Entry,
    Fact,
    LeadKind,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedTask,
    PressureLevel,
    RandomTable,
    Ticks,
    Trace,
)
from rules.documents.preferences import Handling
from rules.events.prep import OpponentBriefed
from rules.events.scenes import TargetStanding
from rules.features.tags import AddOpponent, AddTag
from rules.mechanics.modifiers import COMPLICATION_CHANGES
from rules.mechanics.opponents import SIZES, briefing_on
from rules.mechanics.prepared_parts import is_set_out
from rules.mechanics.reactions import ANY_DIE
from rules.names import name_hash
from rules.refusal import Term
from rules.state.base import Who
from rules.state.hunt import ANOMALY_KEYS, Hunt, Revealable, TagKind
from rules.state.scene import SceneKind, ThreatHarm

SCENES: dict[SceneKind, Term] = {
    "briefing": Term("Briefing"),
    "ordinary": Term("Scene"),
    "conflict": Term("Conflict"),
    "execution": Term("Execution scene"),
}
TICKS: dict[Ticks, Term] = {
    "pressure": Term("each rise of pressure"),
    "scene": Term("each scene"),
    "action": Term("each action"),
    "round": Term("each round"),
}
_SIZE = {effect: abs(by) for effect, (_, by) in COMPLICATION_CHANGES.items()}
EFFECTS: dict[ComplicationEffect, Term] = {
    "hard": Term("rolls are hard"),
    "stress": Term(f"{_SIZE['stress']} stress when a round ends"),
    "armor": Term(f"the anomaly takes {_SIZE['armor']} slash less"),
    "damage": Term(f"the anomaly deals {_SIZE['damage']} stress more"),
    "terrain": Term("the fight itself changes"),
}
THREATS: dict[ThreatOutcome, Term] = {
    "harm": Term("harm"),
    "separation": Term("being cut off from the fight"),
    "affliction": Term("an affliction"),
    "collateral": Term("collateral damage"),
    "change": Term("a change to the fight"),
}
FACTS: dict[Revealable, Term] = {
    "name": Term("Name"),
    "cat": Term("CAT"),
    "form": Term("Form"),
    "host": Term("Host"),
    "palace": Term("Palace"),
    "domains": Term("Domains"),
    "pressure": Term("Pressure"),
}
MEANS = {
    "host": Term("the host"),
    "treasure": Term("something or someone that the host treasures"),
    "piece": Term("a piece of the host"),
}
HANDLING: dict[Handling, Term] = {"leave_out": Term("Left out"), "off_screen": Term("Kept off-screen")}
LEAD_ICONS: dict[LeadKind, Term] = {"person": Term("👤 "), "place": Term("📍 "), "thing": Term("🔎 ")}
_NUMBER_NAMES = {"xp": "XP", "cat": "CAT", "weapon": "Weapon CAT", "max_strain": "Strain cap"}
_OWN_TAGS = ("tension", "pressure", "execution")

MOST_STEP_BUTTONS = 10  # two rows; more go in a menu


@cache
def number_name(number: str) -> Term:
    """Return the display name of one of a sheet's numbers."""
    return Term(_NUMBER_NAMES.get(number) or number.replace("_", " ").capitalize())


def fact_name(fact: Fact) -> Term:
    """Return the display name of a fact that a lead gives, such as "Answer 2"."""
    return Term(fact.replace("answer", "answer ").capitalize())


def the_anomaly(letter: str) -> Term:
    """Return "Anomaly A" or, given no letter, "The anomaly"."""
    return Term(f"Anomaly {letter}" if letter else "The anomaly")


def letter_at(plan: Plan, position: int) -> str | None:
    """Return the letter of one of a plan's anomalies, or None if it is the only one."""
    return ANOMALY_KEYS[position] if len(plan.anomalies) > 1 else None


def names(people: Sequence[Who]) -> list[str]:
    return [who.name for who in people]


def harm_words(harm: ThreatHarm) -> Term:
    """Return "an injury", or an amount such as "2 stress"."""
    return Term("an injury" if harm == "injury" else f"{harm} stress")


def tag_text(voice: Voice, kind: TagKind, name: str, slashes: int, length: int, was: str = "") -> Markup:
    """Return a tag as cards show it: its name, `slashes/length` and a bar."""
    shown = name if kind in _OWN_TAGS else escape(name)
    return Markup(f"**{shown} {slashes}/{length}**{was}{voice.bar(slashes, length)}")


def dice_text(faces: Sequence[int], pool: int, hard: bool) -> str:
    """Return a roll's faces with the successes in bold. Of an empty pool's two dice, the dropped one is struck out."""
    needed = lowest_success(hard)
    shown = [f"**{face}**" if face >= needed else str(face) for face in faces]
    if pool == 0:
        dropped = int(faces[1] >= faces[0])
        shown[dropped] = f"~~{faces[dropped]}~~"
    return "  ".join(shown)


def scene_heading(card: Card, number: int, kind: SceneKind, name: str) -> None:
    """Title a card with a scene's number and name and, for a fight, its kind."""
    what = "Briefing" if kind == "briefing" else f"Scene {number}"
    if kind in ("conflict", "execution"):
        what = f"⚔️ {what} · {SCENES[kind]}"
    card.head("{what}: {name}" if name else "{what}", what=Term(what), name=name)


def list_safety(card: Card, topics: dict[str, Handling]) -> None:
    """Add the table's safety topics to a card, grouped by how each is handled."""
    for handling, heading in HANDLING.items():
        if listed := [topic for topic, how in topics.items() if how == handling]:
            card.line("**{heading}**", heading=heading)
            for topic in listed:
                card.line("• {topic}", topic=topic)


def warn_unreachable(card: Card, facts: list[Fact]) -> None:
    """Add a warning that no trail of leads reaches these facts."""
    template = "⚠️ No trail from the opening leads reaches: **{facts}**."
    card.line(template, facts=[fact_name(fact) for fact in facts])


def for_the_players(card: Card, text: str) -> None:
    """Add, on an Admin's card, the text that is written for the players to hear."""
    if text:
        card.quote(card.voice.say("*For the players:* {text}", text=text))


def part_terms(part: Entry) -> Term:
    """Describe a prepared part in a few words of our own, such as `clock of 3, each scene`."""
    match part:
        case PreparedOpponent():
            kind = "trace" if isinstance(part, Trace) else "opponent"
            return Term(f"{kind}, tag {'/'.join(map(str, part.lengths))}")
        case PreparedClock():
            return Term(f"{'hidden ' * part.hidden}clock of {part.length}, {TICKS[part.ticks]}")
        case PreparedTask():
            return Term(f"{'hidden ' * part.hidden}task of {part.length}")
        case RandomTable():
            return Term(f"random table, d{part.faces}")
    return Term("tension move")


def part_line(card: Card, part: Entry) -> None:
    """Add a prepared part's name and its terms."""
    card.line("**{name}** · {terms}", name=part.name, terms=part_terms(part))


def part_details(card: Card, part: Entry) -> None:
    """Add all that is written of a prepared part, for the Admin."""
    for_the_players(card, part.description)
    if isinstance(part, PreparedOpponent):
        opponent_lines(card, briefing_on(part))
        return
    card.quote(part.notes)
    for faces, row in part.numbered() if isinstance(part, RandomTable) else ():
        numbers = f"{faces[0]}-{faces[-1]}" if len(faces) > 1 else str(faces[0])
        card.line("**{numbers}:** {text}", numbers=Markup(numbers), text=row.text)


def opponent_lines(card: Card, brief: OpponentBriefed) -> None:
    """Add an opponent's notes, attack and reactions, for the Admin."""
    card.quote(brief.notes)
    stress = Markup("/".join(map(str, brief.attack)))
    card.line("Attack: {stress} stress, on a risk die of 1, 2-3 and 4-6.", stress=stress)
    for reaction in brief.reactions:
        die = "" if reaction.die == ANY_DIE else ", on a 1" if reaction.die == 1 else ", on 1-{die}"
        template = f"**{{name}}**{die}" if says_reaction(reaction.name) else f"Reaction{die}: **{{name}}**"
        card.line(template, name=reaction.name, die=reaction.die)
        card.quote(reaction.notes)
    if brief.traits:
        card.line("Traits: {traits}.", traits=brief.traits)


def says_reaction(name: str) -> bool:
    """Whether a name, such as "Special reaction", says what it is, so that a label need not say so again."""
    return "reaction" in name.casefold().split()


def level_lines(card: Card, level: PressureLevel) -> None:
    """Add the players' text and the Admin's notes for one level of pressure."""
    for_the_players(card, level.description)
    card.quote(level.notes)


def part_steps(card: Card, hunt: Hunt, parts: Iterable[Entry], lead: str | None = None) -> Iterator[Option]:
    """Yield the options that bring these prepared parts into play."""
    for part in parts:
        name, terms = name_hash(part.name), part_terms(part)
        if isinstance(part, PreparedOpponent) and len(part.lengths) > 1:
            for size, length in zip(SIZES, part.lengths, strict=False):
                add = AddOpponent(preset=name, size=size)
                yield card.option(f"Bring in: {{name}} ({size})", add, f"tag {length}", name=part.name)
        elif isinstance(part, PreparedOpponent):
            yield card.option("Bring in: {name}", AddOpponent(preset=name), terms, name=part.name)
        elif isinstance(part, PreparedTask) and not is_set_out(hunt, part):
            yield card.option("Set out: {name}", AddTag(name=name_hash(part.id)), terms, name=part.name)
        elif isinstance(part, RandomTable):
            yield card.option("Roll: {name}", RollTable(table=name, lead=lead), terms, name=part.name)


def offer_steps(card: Card, steps: list[Option]) -> None:
    """Add next steps to a card as buttons or, if there are many, as a menu."""
    if len(steps) > MOST_STEP_BUTTONS:
        card.menu("Next steps…", steps)
    else:
        card.controls += [Button(step.label, step.intent) for step in steps]
        card.new_row()


def target_lines(card: Card, standing: TargetStanding) -> None:
    """Add the lines that say whom and what an anomaly's pressure has marked and taken."""
    rule = type_called(standing.type).targets
    marked = [
        card.voice.say("{name}" + " (survived an attack)" * (each.fate == "survived"), name=each.name)
        for each in standing.targets
        if each.fate != "taken"
    ]
    taken = [each.name for each in standing.targets if each.fate == "taken"]
    if rule.marks and standing.out_of_control:
        card.line("**Targets:** everyone" + ", and first {names}" * bool(marked), names=marked)
    elif marked:
        card.line("**Targets:** {names}", names=marked)
    if standing.out_of_control and rule.at_the_end:
        card.line(f"**{rule.taken}:** {rule.at_the_end}" + ", and first {names}" * bool(taken), names=taken)
    elif standing.share:
        among = ", including {names}" * bool(taken)
        card.line(f"**{rule.taken}:** {standing.share}% of the people{among}", names=taken)
    elif taken:
        card.line(f"**{rule.taken}:** {{names}}", names=taken)
