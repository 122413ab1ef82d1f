"""A trait in plain words: what the bot does with it, and what it leaves to the table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from rules.catalogue.entries import EVERYONE, CatalogueEntry
from rules.catalogue.resolving import Resolved
from rules.documents.amount import LARGEST, as_sum
from rules.documents.effect import INSTANT_CHANGES, Effect, HarmKind, Lasts, Situation, Thresholds, When
from rules.documents.trait import Cost

# A pair is for a gain and a loss, and `{}` is the amount or the name.
_CHANGES: dict[str, str | tuple[str, str] | dict[object, str]] = {
    "dice": ("+{}D", "-{}D"),
    "rating": ("+{} to the skill", "-{} to the skill"),
    "max_dice": "a pool of {} at most",
    "slashes": ("+{} slash{es}", "-{} slash{es}"),
    "max_slashes": "slashes capped at {}",
    "hard": {True: "the roll is hard", False: "the roll is not hard"},
    "risky": {True: "the roll is risky", False: "the roll is not risky"},
    "worse_risk": "the lower of two risk dice counts",
    "stress_per_roll": "{} stress for rolling",
    "stress_taken": ("{} more stress from a hit", "{} less stress from a hit"),
    "max_stress": ("+{} maximum stress", "-{} maximum stress"),
    "max_injuries": ("+{} maximum injur{ies}", "-{} maximum injur{ies}"),
    "max_bursts": ("+{} maximum burst{s}", "-{} maximum burst{s}"),
    "max_kit": ("+{} maximum kit", "-{} maximum kit"),
    "strain_cap": ("+{} strain cap", "-{} strain cap"),
    "light_injuries": "maximum stress ignores {} of the injuries",
    "drop_excess": "stress beyond an injury is dropped",
    "divert": "the defender takes their place",
    "rest_dice": ("+{}D at a rest", "-{}D at a rest"),
    "rest_bonus": ("+{} on each rest die", "-{} on each rest die"),
    "length": ("its tag is {} longer", "its tag is {} shorter"),
    "slashes_taken": ("it takes {} slash{es} more", "it takes {} slash{es} less"),
    "stress_dealt": ("it deals {} more stress", "it deals {} less stress"),
    "avert": "the injury or death is taken back, with stress one below its maximum",
    "reroll": {
        True: "the latest roll is made again",
        "one die": "one die of the latest roll is rolled again",
        "extra die": "the latest roll gains a die",
        "rest dice": "the rest dice are rolled again",
    },
    "stress": ("take {} stress", "erase {} stress"),
    "strain": ("gain {} strain", "erase {} strain"),
    "bursts": ("regain {} burst{s}", "lose {} burst{s}"),
    "kit": ("regain {} kit", "lose {} kit"),
    "scrip": ("gain {} scrip", "lose {} scrip"),
    "xp": ("gain {} XP", "lose {} XP"),
    "injuries": ("take {} injur{ies}", "erase {} injur{ies}"),
    "recover": "{} to spend like a rest die",
    "clear": {
        "stress": "erase all stress",
        "affliction": "end one affliction",
        "hooks": "erase 1 slash from each hook",
        "itself": "it ends",
    },
    "free_burst": "the next burst is free",
    "hook": "gain the hook {}",
    "affliction": "gain the affliction {}",
    "bold_item": "gain the bold agenda item “{}”",
    "tag": "set out the tag {}",
    "opponent": "bring in {}",
    "heal": "erase {} from its execution tag",
}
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
_SITUATIONS: dict[Situation, str] = {
    "success": "after a success",
    "failure": "after a failure",
    "hard": "on a hard roll",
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
    "by stress": "if stress caused it",
    "executed": "after an execution",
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
_HARMS: dict[HarmKind, str] = {
    "nonlethal": "nonlethal",
    "irreducible": "irreducible",
    "fatal": "an injury from it kills",
}
_SINGULAR = {"s": "", "es": "", "ies": "y"}
_PLURAL = {ending: ending for ending in _SINGULAR}
_WHOSE = {"self": "your", "ally": "an ally's", "anyone": "anyone's"}
_TARGETS = {
    "ally": "for an ally",
    "anyone": "for you or an ally",
    "all": "for everyone",
    "roller": "for whoever rolls",
    "traces": "for its traces",
}
_REPEATS = {"six": "for each 6", "time": "times how often it has happened this hunt"}
_ORIGINS = {
    "power": "A power of {}.",
    "ability": "An ability of the {} agenda.",
    "mark": "A strain mark: {}.",
}


class Sentence(NamedTuple):
    """The template is our text and the arguments may be a user's, so they stay apart until they are shown."""

    template: str
    arguments: dict[str, str]

    def __str__(self) -> str:
        return self.template.format_map(self.arguments)


class Description(NamedTuple):
    facts: list[Sentence]  # where it comes from, and its price
    does: list[Sentence]
    leaves: list[Sentence]


def describe(trait: Resolved) -> Description:
    """It repeats each `ask`, so a domain's is as secret as the domain."""
    does = [Sentence(line, {}) for line in _terms(trait)]
    if trait.roll and trait.skip_roll:
        does.append(Sentence("Makes no roll if “{box}” is ticked.", {"box": trait.skip_roll}))
    leaves: list[Sentence] = []
    for effect in trait.effects:
        (leaves if effect.remind else does).append(_effect(effect, of_domain=trait.kind == "domain"))
    if not does:
        does.append(Sentence("Changes no number.", {}))
    source = "Its text says the rest." if trait.text or trait.notes else "The rest is up to the table."
    leaves.append(Sentence("The book has the rest." if trait.entry and not trait.text else source, {}))
    return Description(
        [Sentence(line, {}) for line in _facts(trait.entry)] if trait.entry else [], does, leaves
    )


def describe_changes(changes: Mapping[str, Any], until: Lasts | None = None) -> Sentence:
    """Such as "+1D and +1 slash on the next roll"."""
    words = _listed((_plain_change(key, value) for key, value in changes.items()), "and")
    names = {key: value for key, value in changes.items() if f"{{{key}}}" in words}
    return Sentence(_lasting(words, until) if until else words, names)


def _lasting(words: str, until: Lasts) -> str:
    if until == "next harm" and words.endswith("from a hit"):
        return words.replace("from a hit", "from the next hit")
    if until == "next roll" and words.startswith("the roll is") and " and " not in words:
        return words.replace("the roll is", "the next roll is")
    return (
        f"{words if until == 'next roll' else words.replace('the roll is', 'rolls are')} {_DURATIONS[until]}"
    )


def _facts(entry: CatalogueEntry) -> Iterator[str]:
    if entry.group == EVERYONE:
        yield "Every executioner has it."
    elif entry.kind in _ORIGINS and entry.group != "location":
        yield _ORIGINS[entry.kind].format(entry.group) + " It comes free with that." * entry.granted
    elif entry.kind in ("domain", "affliction"):
        yield f"It belongs to the {entry.group.title()}."
    if entry.face:
        yield f"A d6 picks it on a {entry.face}."
    if entry.price:
        yield f"Bought for {entry.price} scrip{f', from CAT {entry.min_cat}' if entry.min_cat else ''}."
    if entry.item:
        yield f"Its item: {entry.item}."
    if entry.bold_item:
        yield f"Its bold item: {entry.bold_item}."


def _terms(trait: Resolved) -> Iterator[str]:
    if price := _listed(_price(trait.cost), "and"):
        yield f"Costs {price}{', paid only on a success' * trait.only_on_success}."
    if trait.uses:
        times = {1: "once", 2: "twice"}.get(trait.uses, f"{trait.uses} times")
        yield f"Works {times} {'between rests' if trait.per == 'rest' else f'a {trait.per}'}."
    if trait.uses and trait.consumed:
        yield "Once used up, it leaves the sheet as the hunt ends."
    if trait.roll:
        yield f"Rolls {trait.roll.title()}."


def _price(cost: Cost) -> Iterator[str]:
    if cost.up_to:
        yield f"{cost.bursts} to {cost.up_to} bursts"
    elif cost.bursts:
        yield f"{cost.bursts} burst{'s' * (cost.bursts != 1)}"
    for number in ("strain", "stress", "kit", "scrip"):
        if amount := getattr(cost, number):
            yield f"{amount} {number}" + (
                f" ({_HARMS[cost.harm]})" if cost.harm and number == "stress" else ""
            )


def _effect(effect: Effect, *, of_domain: bool) -> Sentence:
    whose = _WHOSE["anyone" if of_domain else effect.by]
    moments = _listed((_MOMENTS[when].format(whose) for when in effect.when), "or")
    conditions = list(_conditions(effect))
    lead = ", ".join(conditions if conditions and moments == "always" else [moments, *conditions])
    lead = lead[0].upper() + lead[1:]
    outcome = "its use is offered" if effect.offer else _outcome(effect, of_domain=of_domain)
    if effect.remind:
        said = "“{remind}”" if isinstance(effect.remind, str) else ""
        outcome = ", ".join(filter(None, (said, outcome))) or "the bot only names it"
    template = f"{lead}: {outcome}."
    written = ((key, getattr(effect, key)) for key in effect.model_fields_set if f"{{{key}}}" in template)
    return Sentence(template, dict(written))


def _outcome(effect: Effect, *, of_domain: bool) -> str:
    changes = effect.changes
    if not changes:
        return ""
    now = [_change(effect, key, value) for key, value in changes.items() if key in INSTANT_CHANGES]
    held = [_change(effect, key, value) for key, value in changes.items() if key not in INSTANT_CHANGES]
    if effect.lasts:
        held = [_lasting(_listed(held, "and"), effect.lasts)]
    target = _TARGETS.get(effect.on)
    if (effect.on, effect.lasts) == ("all", "next roll"):
        target = "whoever makes it"
    elif (
        of_domain and effect.on == "self" and not changes.keys().isdisjoint(("stress", "affliction", "hook"))
    ):
        target = "for one executioner"
    return ", ".join(filter(None, (_listed(now + held, "and"), _REPEATS.get(effect.each or ""), target)))


def _change(effect: Effect, key: str, value: Any) -> str:
    phrase = _plain_change(key, value)
    if effect.harm and key in ("stress", "stress_per_roll"):
        return f"{phrase} ({_HARMS[effect.harm]})"
    return f"{phrase} (length {effect.tag_length})" if key in ("tag", "opponent") else phrase


def _plain_change(key: str, value: Any) -> str:
    words = _CHANGES[key]
    if isinstance(words, dict):
        return words[value]
    if isinstance(words, tuple):
        total = as_sum(value)
        size = str(total if total.sign > 0 else total.negated())
        endings = _SINGULAR if size == "1" else _PLURAL
        return words[total.sign < 0].format("all" if size == str(LARGEST) else size, **endings)
    if (key, value) == ("affliction", "random"):
        return "gain one of its afflictions at random"
    return words.format(f"{{{key}}}" if isinstance(value, str) else value)


def _conditions(effect: Effect) -> Iterator[str]:
    if effect.skill:
        yield "on " + _listed(map(str.title, effect.skill), "or")
    yield from (_SITUATIONS[situation] for situation in effect.only)
    yield from _thresholds(effect.at_least, "with {} at {} or more")
    yield from _thresholds(effect.below, "with {} below {}")
    if effect.again:
        yield f"if it has been used {'since a rest' if effect.again == 'rest' else f'this {effect.again}'}"
    if effect.risk < 6:
        yield f"on a risk die of {effect.risk}{' or less' * (effect.risk > 1)}"
    if effect.choice:
        yield "if “{choice}” is chosen"
    if effect.ask:
        yield "if “{ask}” is ticked"
    if effect.die:
        yield "if a d6 shows " + _listed(map(str, effect.die), "or")


def _thresholds(bounds: Thresholds | None, words: str) -> Iterator[str]:
    return (words.format(number, bound) for number, bound in bounds or () if bound)


def _listed(phrases: Iterable[str], last_word: str) -> str:
    *first, last = [*phrases] or [""]
    return f"{', '.join(first)} {last_word} {last}" if first else last
