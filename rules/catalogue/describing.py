"""A trait in plain words: what the bot does with it, and what it leaves to the table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from rules import limits
from rules.catalogue.entries import EVERYONE, SOURCES, CatalogueEntry, find
from rules.catalogue.resolving import Resolved
from rules.documents.effect import CHANGES, HARM_WORDS, Effect, Lasts, Situation, Thresholds, When
from rules.documents.scale import Measure, Scale, worked_out
from rules.documents.trait import Cost, Trait
from rules.names import excerpt, fold

# `{}` is whose moment it is.
_MOMENTS: dict[When, str] = {
    "use": "on use",
    "move": "as a tension move",
    "threat": "as a threat",
    "complication": "as a complication",
    "reaction": "as a reaction",
    "always": "always",
    "roll": "after {} roll",
    "risk 1": "on {} risk die of 1",
    "risk 6": "on {} risk die of 6",
    "attack": "when the anomaly's reaction deals stress",
    "injury": "on {} injury",
    "death": "at {} death",
    "affliction": "on {} new affliction",
    "hook": "on {} new hook",
    "hook full": "when {} hook fills",
    "strain": "when {} strain rises",
    "overflow": "on {} strain overflow",
    "kit spent": "when {} kit is spent",
    "defend": "when {} defence of an ally begins",
    "survived": "once {} strain is halved after a hunt",
    "gain": "when it is gained",
    "pressure": "when pressure rises",
    "rest": "at a rest",
    "scene": "when a scene begins",
    "round": "when a round ends",
    "trauma": "when a trauma is discovered",
    "slashed": "when the anomaly is slashed",
    "tag full": "when the execution tag fills",
    "session end": "when a session ends",
    "hunt start": "when a hunt starts",
    "hunt end": "when a hunt ends",
}
SITUATIONS: dict[Situation, str] = {
    "success": "after a success",
    "failure": "after a failure",
    "hard": "on a hard roll",
    "risky": "on a risky roll",
    "plain": "on a roll that is neither hard nor risky",
    "mundane": "on a mundane roll against an anomaly",
    "no dice": "on a pool of 0",
    "teamwork": "in teamwork",
    "setup": "on a setup",
    "together": "with teamwork or a setup",
    "alone": "without teamwork or a setup",
    "against anomaly": "against the anomaly",
    "conflict": "in a fight",
    "no conflict": "outside a fight",
    "after conflict": "after a fight",
    "by stress": "if stress caused it",
    "executed": "after an execution",
    "not executed": "if the anomaly was not executed",
}
_DURATIONS: dict[Lasts, str] = {
    "round": "for the round",
    "scene": "for the scene",
    "rest": "until a rest",
    "session": "for the session",
    "hunt": "for the hunt",
    "pressure": "until pressure rises",
    "next roll": "on the next roll",
    "next harm": "on the next hit",
    "complication": "while the complication stands",
    "forever": "for good",
}
_WHOSE = {"self": "your", "ally": "an ally's", "anyone": "anyone's", "picked": "the chosen one's"}
_TARGETS = {
    "ally": "for an ally",
    "anyone": "for you or an ally",
    "all": "for everyone",
    "allies": "for each ally",
    "roller": "for whoever rolls",
    "picked": "for the chosen one",
    "traces": "for its traces",
}
_REPEATS = {
    "six": "for each 6",
    "executioner": "thrown for each executioner",
    "time": "and that much more each time this hunt",
    "kept": "for each result kept",
}
_COUNTED = {
    "strain_left": "strain left before the cap",
    "fallen": "dead allies",
    "taken": "targets taken",
    "kept": "results kept",
}
_MEASURES: dict[Measure, str] = {"size": "up to the size of {}", "speed": "as fast as {}"}
_ORIGINS = {
    "power": "A power of {}.",
    "ability": "An ability of the {} agenda.",
    "mark": "A strain mark: {}.",
}


class Sentence(NamedTuple):
    """One sentence about a trait. The template is ours and the arguments may be a user's, so they stay apart."""

    template: str
    arguments: dict[str, str]

    def __str__(self) -> str:
        return self.template.format_map(self.arguments)


class Description(NamedTuple):
    """A trait in sentences: where it comes from, what the bot does with it, and what is left to the table."""

    facts: list[Sentence]  # where it comes from, and its price
    does: list[Sentence]
    leaves: list[Sentence]


def describe(trait: Resolved) -> Description:
    """Put a trait into sentences. They repeat each `ask`, so a domain's are as secret as the domain."""
    does = [Sentence(line, {}) for line in describe_terms(trait)]
    if trait.roll and trait.skip_roll:
        does.append(Sentence("Makes no roll if “{box}”.", {"box": trait.skip_roll}))
    if trait.free_if:
        does.append(Sentence("Costs no burst if “{box}”.", {"box": trait.free_if}))
    of_domain = trait.kind == "domain"
    does += _sentences([each for each in trait.effects if not each.remind], of_domain=of_domain)
    leaves = _sentences([each for each in trait.effects if each.remind], of_domain=of_domain)
    for name, change in trait.entry.alterations.items() if trait.entry else ():
        does += _alteration(name, change)
    if not does:
        does.append(Sentence("Changes no number.", {}))
    source = "Its text says the rest." if trait.text else "The rest is up to the table."
    leaves.append(Sentence("The Admin rules on the rest." if trait.entry and not trait.text else source, {}))
    return Description(
        [Sentence(line, {}) for line in _facts(trait.entry)] if trait.entry else [], does, leaves
    )


def describe_effect(effect: Effect, *, of_domain: bool) -> Sentence:
    return _sentences([effect], of_domain=of_domain)[0]


def _alteration(name: str, change: Trait) -> Iterator[Sentence]:
    """Yield what an entry such as a quirk does to the power or defiance of this name."""
    lead = f"{name}: " if find("power", name) else f"Each {name} power: "
    if change.cost is not None:
        yield Sentence(f"{lead}Costs {_listed(_price(change.cost), 'and') or 'nothing'}.", {})
    if change.free_if:
        yield Sentence(lead + "Costs no burst if “{box}”.", {"box": change.free_if})
    for template, arguments in _sentences(change.effects or [], of_domain=False):
        yield Sentence(lead + template, arguments)


def summary(trait: Resolved, cat: int | None) -> str:
    """Return what a trait is for in one line: its gist, or else the start of its text. It may be a user's words."""
    return trait.gist or excerpt(" ".join(own_text(trait, cat).split()), limits.LINE)


def own_text(trait: Resolved, cat: int | None) -> str:
    """Return the text that a table or a player has given a trait, for a reader at this CAT."""
    return worked_out(trait.text, cat)


def describe_scale(scale: Scale, cat: int | None) -> str:
    """Put a scale into words, such as "Range: short · up to the size of a vehicle · until a rest".

    With no CAT, its sums stay as they are written. It may hold a user's words.
    """
    parts = [
        _MEASURES[measure].format(words)
        if measure in _MEASURES and words[:3].upper() != "CAT"
        else f"{measure}: {words}"
        for measure, words in scale.measures(cat)
    ]
    lasts = next((words for until, words in _DURATIONS.items() if until == scale.lasts.lower()), scale.lasts)
    words = " · ".join(filter(None, (*parts, scale.counted(cat), lasts)))
    return words[:1].upper() + words[1:]


def hooks_of(trait: Resolved) -> list[str]:
    """Return the names of the hooks that a trait gives, or answers when they fill."""
    names = (name for each in trait.effects for name in (each.changes.get("hook"), each.full_hook))
    return list(dict.fromkeys(filter(None, names)))


def describe_full_hook(trait: Resolved, hook: str) -> list[Sentence]:
    """Put into sentences what a trait does when one of its own hooks fills."""
    by_faces: dict[tuple[int, ...], list[Effect]] = {}
    for each in trait.effects:
        if "hook full" in each.when and fold(each.full_hook) in ("", fold(hook)):
            bare = each.model_copy(update={"when": ("use",), "full_hook": "", "die": ()})
            by_faces.setdefault(each.die, []).append(bare)
    sentences = _sentences(by_faces.pop((), []), of_domain=False)
    sentences += [Sentence("The bot rolls a d6.", {})] * bool(by_faces)
    for faces, effects in by_faces.items():
        said = _sentences(effects, of_domain=False)
        sentences += [Sentence(f"On {_faces(faces)}: {template}", words) for template, words in said]
    return sentences


def describe_changes(changes: Mapping[str, Any], until: Lasts | None = None) -> Sentence:
    """Put some changes into a phrase, such as "+1D and +1 slash on the next roll"."""
    words = _listed((CHANGES[key].describe(value) for key, value in changes.items() if key in CHANGES), "and")
    names = {key: _as_words(value) for key, value in changes.items() if f"{{{key}}}" in words}
    return Sentence(_lasting(words, until) if until else words, names)


def _as_words(value: Any) -> str:
    """Return a change's value as text, with commas between the items of a list."""
    return value if isinstance(value, str) else ", ".join(value)


def _lasting(words: str, until: Lasts) -> str:
    """Add a duration, such as "for the scene", to the phrase for a change."""
    if until == "next harm" and words.endswith("from a hit"):
        return words.replace("from a hit", "from the next hit")
    if until == "next roll" and words.startswith("the roll is") and " and " not in words:
        return words.replace("the roll is", "the next roll is")
    return (
        f"{words if until == 'next roll' else words.replace('the roll is', 'rolls are')} {_DURATIONS[until]}"
    )


def _facts(entry: CatalogueEntry) -> Iterator[str]:
    """Yield sentences on where a catalogue entry comes from, and what it costs to buy."""
    if entry.group == EVERYONE:
        yield "Every executioner has it."
    elif entry.kind == "bond" or entry.level:
        what = (
            "An ability of a bond"
            if entry.kind == "bond"
            else "A high defiance, a power that comes of a bond"
        )
        yield f"{what} with {entry.group} at level {entry.level}."
    elif entry.kind == "virtue":
        yield "A virtue. Bond with it for a hunt, and survive to deepen the bond. Using it ignores its stricture."
    elif entry.quirk:
        yield (
            f"A quirk of {entry.group}: a power that is free to take"
            + ", one to a defiance" * (entry.quirk == "only")
            + "."
        )
    elif entry.kind in _ORIGINS and entry.group != "location":
        yield _ORIGINS[entry.kind].format(entry.group) + " It comes free with that." * entry.granted
    elif entry.kind in ("domain", "affliction"):
        yield f"It belongs to the {entry.group.title()}."
    if entry.advances_to_leave:
        yield f"Leaving it takes {entry.advances_to_leave} advances."
    if entry.replaces:
        whose = f", for those with {entry.with_quirk}" if entry.with_quirk else ""
        yield f"It takes the place of {entry.replaces}{whose}."
    if entry.brings:
        yield f"{entry.brings} comes free with it."
    if entry.face:
        yield f"A d6 picks it on a {entry.face}."
    if entry.price:
        yield f"Bought for {entry.price} scrip{f', from CAT {entry.min_cat}' if entry.min_cat else ''}."
    if entry.item:
        yield f"Its item: {entry.item}."
    if entry.bold_item:
        yield f"Its bold item: {entry.bold_item}."
    yield f"From {SOURCES[entry.source]}."


def describe_terms(trait: Resolved) -> Iterator[str]:
    """Yield a sentence each for a trait's cost, its uses and its roll. It is all our own text."""
    """Yield sentences on a trait's cost, its limit on uses and its roll."""
    if price := _listed(_price(trait.cost), "and"):
        yield f"Costs {price}{', paid only on a success' * trait.only_on_success}."
    if trait.uses and trait.consumed and trait.per == "hunt":
        yield f"Has {_count(trait.uses, 'use')}."
    elif trait.uses:
        times = {1: "once", 2: "twice"}.get(trait.uses, f"{trait.uses} times")
        yield f"Works {times} {'between rests' if trait.per == 'rest' else f'a {trait.per}'}."
    if trait.uses and trait.consumed:
        yield "Once used up, it leaves the sheet as the hunt ends."
    if trait.unique:
        yield "Only one executioner has it at a time."
    if trait.roll:
        yield f"Rolls {trait.roll.title()}."


def _price(cost: Cost) -> Iterator[str]:
    """Yield a phrase for each part of a cost, such as "1 burst"."""
    if cost.all_bursts:
        yield f"all your bursts ({cost.bursts or 1} at least, and never strain)"
    elif cost.up_to:
        yield f"{cost.bursts} to {cost.up_to} bursts"
    elif cost.bursts:
        yield f"{cost.bursts} burst{'s' * (cost.bursts != 1)}"
    for number in ("strain", "stress", "kit", "scrip"):
        if amount := getattr(cost, number):
            yield f"{amount} {number}" + (
                f" ({HARM_WORDS[cost.harm]})" if cost.harm and number == "stress" else ""
            )


class _Quoted:
    """Gives each of a user's phrases in a trait a placeholder of its own, so that equal phrases read as equal."""

    def __init__(self) -> None:
        self.arguments: dict[str, str] = {}

    def __call__(self, words: str) -> str:
        """Return the placeholder that stands for these words in a template."""
        key = next(
            (key for key, known in self.arguments.items() if known == words), f"p{len(self.arguments)}"
        )
        self.arguments[key] = words
        return f"{{{key}}}"

    def sentence(self, template: str) -> Sentence:
        """Make a template into a capitalised sentence, with the user's phrases that it uses."""
        used = {key: words for key, words in self.arguments.items() if f"{{{key}}}" in template}
        return Sentence(template[0].upper() + template[1:] + ".", used)


def _sentences(effects: list[Effect], *, of_domain: bool) -> list[Sentence]:
    """Describe effects in sentences. Those with the same conditions share one, and so do boxes that do the same."""
    quoted = _Quoted()
    by_box: dict[tuple[str, str, str], list[Effect]] = {}
    for effect in effects:
        by_box.setdefault((_lead(effect, quoted, of_domain=of_domain), effect.choice, effect.ask), []).append(
            effect
        )
    by_outcome: dict[tuple[str, str, str, bool], list[str]] = {}
    for (lead, choice, ask), alike in by_box.items():
        asks = by_outcome.setdefault(
            (lead, choice, _outcomes(alike, quoted, of_domain=of_domain), bool(ask)), []
        )
        asks += [f"“{quoted(ask)}”"] if ask else []
    sentences = []
    for (lead, choice, outcome, _), asks in by_outcome.items():
        chosen = f"if you choose “{quoted(choice)}”" if choice else ""
        held = (
            f"for each of {_listed(asks, 'and')} that holds"
            if len(asks) > 1
            else "".join(f"if {each}" for each in asks)
        )
        conditions = ", ".join(filter(None, (lead, chosen, held)))
        sentences.append(quoted.sentence(f"{conditions}: {outcome}" if conditions else outcome))
    return sentences


def _lead(effect: Effect, quoted: _Quoted, *, of_domain: bool) -> str:
    """Return the phrase that says when an effect applies. It leaves out "on use", unless the trait is a foe's."""
    whose = _WHOSE["anyone" if of_domain and effect.by != "picked" else effect.by]
    moments = _listed((_MOMENTS[when].format(whose) for when in effect.when), "or")
    if effect.full_hook:
        moments = moments.replace("hook fills", f"{quoted(effect.full_hook)} hook fills")
    conditions = [*_conditions(effect), *([f"while it keeps “{quoted(effect.kept)}”"] if effect.kept else [])]
    conditions += [f"with a power of “{quoted(effect.defiance)}”"] if effect.defiance else []
    unsaid = bool(conditions or effect.ask) and moments == "always"
    unsaid |= moments == "on use" and not (of_domain or effect.skill)
    return ", ".join(conditions if unsaid else [moments, *conditions])


def _outcomes(effects: list[Effect], quoted: _Quoted, *, of_domain: bool) -> str:
    """Return one phrase for what several effects do, with those that depend on a d6 as a table."""
    targets = [_target(each, of_domain=of_domain) for each in effects]
    shared = targets[0] if len(set(targets)) == 1 else ""
    certain, by_face = list[str](), dict[tuple[int, ...], list[str]]()
    for effect, target in zip(effects, targets, strict=True):
        outcome = ", ".join(filter(None, (_outcome(effect, quoted), "" if shared else target)))
        (by_face.setdefault(effect.die, []) if effect.die else certain).append(outcome)
    table = "; ".join(f"on {_faces(faces)}, {_listed(rows, 'and')}" for faces, rows in by_face.items())
    parts = [
        *certain,
        *([f"roll a d6{f' {shared}' * (not certain and bool(shared))}: {table}"] if table else []),
    ]
    return "; ".join(parts) + (f", {shared}" if shared and certain else "")


def _faces(faces: tuple[int, ...]) -> str:
    """Put a die's faces into words, such as "1 to 3" or "1 or 6"."""
    is_a_run = len(faces) > 2 and sorted(faces) == [*range(min(faces), max(faces) + 1)]
    return f"{min(faces)} to {max(faces)}" if is_a_run else _listed(map(str, faces), "or")


def _outcome(effect: Effect, quoted: _Quoted) -> str:
    """Return the phrase for what one effect does, and for how long."""
    if effect.offer:
        return "its use is offered"
    now, held = list[str](), list[str]()
    for key, value in effect.changes.items():
        kind, phrase = CHANGES[key], CHANGES[key].describe(value, effect)
        if f"{{{key}}}" in phrase:
            phrase = phrase.replace(f"{{{key}}}", quoted(_as_words(value)))
        (held if kind.occasion or kind.leaves_something else now).append(phrase)
    if effect.lasts and held:
        held = [_lasting(_listed(held, "and"), effect.lasts)]
    said = f"“{quoted(effect.remind)}”" if isinstance(effect.remind, str) and effect.remind else ""
    rolls = _count(effect.charges, "roll") if effect.charges else ""
    charges = rolls and f"on {rolls} and one more for each success if its use is rolled"
    parts = (
        said,
        _listed(now + held, "and"),
        _REPEATS.get(effect.each or ""),
        charges,
        "until hits have used it up" * effect.shield,
    )
    again = " (a second use adds to it)" if effect.repeat == "stack" else ""
    return (", ".join(filter(None, parts)) or "the bot only names it") + again


def _count(number: int, noun: str) -> str:
    """Return a number with its noun, in the plural where needed."""
    return f"{number} {noun}{'s' * (number != 1)}"


def _target(effect: Effect, *, of_domain: bool) -> str:
    """Return the phrase for whom an effect falls on, or "" if that goes without saying."""
    if not effect.changes:
        return ""
    if (effect.on, effect.lasts) == ("all", "next roll"):
        return "whoever makes it"
    if of_domain and effect.on == "ally":
        return "for another executioner"
    if of_domain and effect.on in ("self", "anyone") and any(CHANGES[key].personal for key in effect.changes):
        return "" if "always" in effect.when else "for one executioner"
    return _TARGETS.get(effect.on, "")


def _conditions(effect: Effect) -> Iterator[str]:
    """Yield a phrase for each of an effect's conditions."""
    if effect.skill:
        yield skill_words(effect.skill)
    yield from (SITUATIONS[situation] for situation in effect.only)
    yield from _thresholds(effect.at_least or Thresholds(), effect.below or Thresholds())
    if effect.again:
        yield f"{_which_use(effect)} {'since a rest' if effect.again == 'rest' else f'this {effect.again}'}"
    if effect.risk < 6:
        yield f"on a risk die of {effect.risk}{' or less' * (effect.risk > 1)}"


def _which_use(effect: Effect) -> str:
    """Return the uses that an effect with `again` is for, counting this one."""
    earlier, limit = (bound.uses if bound else 0 for bound in (effect.at_least, effect.below))
    if not (earlier or limit):
        return "if it has been used"
    first = max(earlier, 1) + 1
    return f"on use {first}" + (" or later" if not limit else f" to {limit}" * (limit > first))


def skill_words(skills: Iterable[str]) -> str:
    """Put a list of skills into words, such as "on Force or Covert"."""
    return "on " + _listed(map(str.title, skills), "or")


def _thresholds(at_least: Thresholds, below: Thresholds) -> Iterator[str]:
    """Yield a phrase for each number that has a bound."""
    for (key, least), (_, limit) in zip(at_least, below, strict=True):
        if key == "uses":  # `_which_use` says those
            continue
        number = _COUNTED.get(key, key)
        if least and limit:
            yield f"with {number} at {least}" + f" to {limit - 1}" * (limit - 1 != least)
        elif least or limit:
            yield f"with {number} at {least} or more" if least else f"with {number} below {limit}"


def _listed(phrases: Iterable[str], last_word: str) -> str:
    """Join phrases with commas, and `last_word` before the last."""
    *first, last = [*phrases] or [""]
    return f"{', '.join(first)} {last_word} {last}" if first else last
