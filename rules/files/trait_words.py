"""A trait as cards and players say it, such as "1 burst, once a scene" or "+1 die on Force rolls", read as its keys."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any, get_args

from rules.dice import Rollable
from rules.documents.effect import CHANGES, LARGEST, Period, as_sum
from rules.limits import MAX_CAT

Pairs = list[tuple[str, Any]]
# What a phrase means: fixed keys, in which N is its amount, LESS is minus that and TEXT is its words; or a function.
Meaning = Mapping[str, Any] | Callable[[re.Match[str]], Mapping[str, Any]]

N, LESS, TEXT = object(), object(), object()

_NUMBERS = {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3, "all": LARGEST} | {
    word: number for number, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)
}
_TERM = r"(?:\d{0,3}d\d{1,3}|\d{1,3}|cat)"
_SKILL = rf"(?:{'|'.join(get_args(Rollable))}|psyche)"
_PARTS = {
    "N": rf"(?P<n>[+-]? ?{_TERM}(?: ?[+-] ?{_TERM}(?![a-z]| (?:di[ec]|slash))){{0,2}}|(?:{'|'.join(_NUMBERS)})\b)",
    "TEXT": r"[“\"]?(?P<text>.+?)[”\"]?",
    "END": r"(?= \(length| and (?:take|gain|erase|lose|regain|[+-]\d)|[.]?$)",  # of a name
    "THEN": r"(?=: | [+-]\d|(?: for the (?:round|scene|session|hunt))?[.]?$)",  # what follows a condition
    "SKILLS": rf"(?P<skills>{_SKILL}(?:(?: or | and | ?/ ?){_SKILL})*)",
    "PERIOD": rf"(?P<period>{'|'.join(get_args(Period))}|mission)",
    "WHOSE": r"(?:(?P<whose>your|an ally's|anyone's|the chosen one's|an?) )?",
    "GAIN": r"(?:(?:gain|get|add|take|roll)s? )?",
    "ERASE": r"(?:erase|heal|clear|remove|recover|lose)s? ",
    "MORE": r"(?:(?:more|extra|bonus|advantage) )?",
    "MAX": r"max(?:imum)?\.? ",
    "DICE": r" ?(?:d|dice|die)",
    "BURSTS": r"(?:mental |psyche )?bursts?",
    "STRAIN": r"(?:strain|sin)",
    "KIT": r"(?:kit points?|kit|kp)",
    "SLASHES": r"slash(?:es)?",
    "INJURIES": r"injur(?:y|ies)",
    "ROLLS": r"(?:(?:the|your) roll is|rolls are)",
}
_WHOSE = {"ally": "ally", "anyone": "anyone", "chosen": "picked"}
_BETWEEN = re.compile(r"(?:[\s:;.·()]|(?:and|then|you|also|to(?= (?:gain|get|add) ))\b)*", re.IGNORECASE)
_PLAIN = str.maketrans({"−": "-", "–": "-", "\u2019": "'", "\u00a0": " "})


class Phrases:
    """A table of phrases, tried in order. In its patterns, `<NAME>` stands for one of `_PARTS`."""

    def __init__(self, meanings: Mapping[str, Meaning], *, with_fixed_phrases: bool = False) -> None:
        self._own, self._with_fixed_phrases = meanings, with_fixed_phrases

    @cached_property
    def _meanings(self) -> Mapping[str, Meaning]:
        """What each known phrase means. The fixed phrases come longest first."""
        fixed = _fixed_phrases() if self._with_fixed_phrases else ()
        return {**dict(sorted(fixed, key=lambda phrase: -len(phrase[0]))), **self._own}

    def read(self, typed: str) -> Pairs | None:
        """Return the keys and values that some plain words mean, or None unless every word is understood."""
        words, pairs = " ".join(typed.translate(_PLAIN).split()), []
        at = _skip(words, 0)
        while at < len(words):
            found = next(self._starting_at(words, at), None)
            if found is None:
                return None
            match, meaning = found
            keys = meaning(match) if callable(meaning) else meaning
            try:
                pairs += [(key, _filled(value, match)) for key, value in keys.items()]
            except ValueError:  # such as "1d3+1d6", which validation explains
                return None
            at = _skip(words, match.end())
        return pairs

    def _starting_at(self, words: str, at: int) -> Iterator[tuple[re.Match[str], Meaning]]:
        """Yield each phrase that matches the words at this position, with its meaning."""
        for pattern, meaning in self._meanings.items():
            if match := _compiled(pattern).match(words, at):
                yield match, meaning


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a phrase's pattern, with each `<NAME>` expanded."""
    whole = re.sub("<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern)
    return re.compile(rf"(?:{whole})(?![\w'])", re.IGNORECASE)


def _skip(words: str, at: int) -> int:
    """Return the position after any punctuation and filler words, such as "and", that start at `at`."""
    between = _BETWEEN.match(words, at)
    return between.end() if between else at


def _filled(value: object, match: re.Match[str]) -> object:
    """Return a meaning's value, with the placeholders N, LESS and TEXT filled in from the match."""
    if value is TEXT:
        return match["text"]
    if value is not N and value is not LESS:
        return value
    amount = as_sum(_NUMBERS.get(match["n"].lower(), match["n"]))
    return str(amount.negated() if value is LESS and amount.sign > 0 else amount)


def _period(match: re.Match[str]) -> str:
    """Return the period that a phrase matched, reading "mission" as "hunt"."""
    return match["period"].lower().replace("mission", "hunt")


def _skills(match: re.Match[str]) -> dict[str, list[str]]:
    """Return an effect's `skill` key, from the skills that a phrase matched."""
    return {"skill": re.findall(_SKILL, match["skills"].lower())}


def _faces(match: re.Match[str]) -> dict[str, list[str]]:
    """Read matched die faces, such as "4 to 6" or "1 or 2", as an effect's `die` key."""
    first, is_a_run, last = match["faces"].lower().partition(" to ")
    return {"die": [*map(str, range(int(first), int(last) + 1))] if is_a_run else first.split(" or ")}


def _other_skills(match: re.Match[str]) -> dict[str, list[str]]:
    """Return an effect's `skill` key, with every skill but those that were matched."""
    left_out = re.findall(_SKILL, match["skills"].lower().replace("psyche", "mental"))
    return {"skill": [skill for skill in get_args(Rollable) if skill not in left_out]}


def _moment(name: str) -> Meaning:
    """Return the meaning of a phrase for this moment, which sets `when`, and `by` if it names someone else."""

    def keys(match: re.Match[str]) -> dict[str, Any]:
        whose = (match.groupdict().get("whose") or "").lower()
        by = next((by for word, by in _WHOSE.items() if word in whose), None)
        return {"when": [name], **({"by": by} if by else {})}

    return keys


def _box(match: re.Match[str]) -> dict[str, str]:
    """Return an effect's `ask` key, from the condition that a phrase matched."""
    return {"ask": match["text"][0].upper() + match["text"][1:]}


_HARMS: dict[str, Meaning] = {
    "non-?lethal (and|but) irreducible": {"harm": "nonlethal and irreducible"},
    "non-?lethal": {"harm": "nonlethal"},
    "irreducible": {"harm": "irreducible"},
    "an injury from it kills|fatal": {"harm": "fatal"},
}
_STRESS_OF_A_KIND = "<N> (?P<harm>nonlethal and irreducible|nonlethal|irreducible|fatal) stress"

TERMS = Phrases(
    {
        "costs no burst if <TEXT>[.]?$": {"free_if": TEXT},
        "free(?: to use)?|no cost|costs nothing|passive": {},
        "(?:it )?(?:costs?|spends?|pay|takes?|works|has)": {},
        r"<N> to (?P<most>\d\d?) <BURSTS>": lambda match: {"bursts": N, "up_to": match["most"]},
        "all (?:your )?<BURSTS>": {"all_bursts": True},
        "<N> at least": {"bursts": N},
        "never <STRAIN>": {},
        r"\d+/<N> left": {"uses": N},
        "<N> <BURSTS>(?: or (?:1d3 )?<STRAIN>)?": {"bursts": N},
        _STRESS_OF_A_KIND: lambda match: {"stress": N, "harm": match["harm"]},
        "<N> stress": {"stress": N},
        "<N> <STRAIN>": {"strain": N},
        "<N> <KIT>": {"kit": N},
        "<N> scrip": {"scrip": N},
        "(?:paid )?only (?:on|after) (?:a )?success": {"only_on_success": True},
        "once used up|it leaves the sheet as the hunt ends|consum(?:ed|able)|single[- ]use": {
            "consumed": True
        },
        "(?:an?|per|each|every|this|/) ?<PERIOD>": lambda match: {"per": _period(match)},
        "between rests|until a rest": {"per": "rest"},
        r"<N>(?: uses?| times?| ?[x×]|(?<=ce)|(?= ?/| per\b))": {"uses": N},
        "(?:makes )?no roll if <TEXT>(?: is ticked)?[.]?$": {"skip_roll": TEXT},
        "no roll": {"roll": "none"},
        "only one executioner has it at a time": {"unique": True},
        "rolls? (?P<skill>[a-z]+)": lambda match: {"roll": match["skill"]},
        "(?:an? )?<SKILLS>(?: roll)?": lambda match: {"roll": match["skills"]},
        **_HARMS,
    }
)


def _fixed_phrases() -> Iterator[tuple[str, Meaning]]:
    """Yield the words in which each kind of change describes itself, where they have no amount or name."""
    for key, kind in CHANGES.items():
        if isinstance(kind.words, dict):
            yield from ((re.escape(words), {key: value}) for value, words in kind.words.items())
        elif kind.takes is bool:
            yield from ((re.escape(part), {key: True}) for part in re.split(", (?:and )?", str(kind.words)))


_CHANGES: dict[str, Meaning] = {
    "<N> cat for a power": {"cat": N},
    "(?:a )?power works at cat 0": {"cat": str(-MAX_CAT)},
    "a risk die of <N>": {"risk_die": N},
    "is remembered as <TEXT><END>": {"remember": TEXT},
    "keep “(?P<text>.+?)”": {"keep": TEXT},
    "<GAIN><N><DICE> (?:at|on) a rest": {"rest_dice": N},
    "<N> (?:on|to) each rest die": {"rest_bonus": N},
    "<N> to spend like a rest die": {"recover": N},
    "<GAIN><N> (?:less|fewer) (?:dice|die)": {"dice": LESS},
    "lose <N><DICE>": {"dice": LESS},
    "<GAIN><N> ?<MORE><DICE>(?! of the)(?: (?:on|to) (?:the|a|your) roll)?": {"dice": N},
    r"dice (?P<n>[+-]?\d)": {"dice": N},
    "<N> to the skill": {"rating": N},
    r"(?P<n>[+-]\d)(?= (?:to )?<SKILLS>\.?$)": {"rating": N},
    "a pool of <N> at most": {"max_dice": N},
    "slashes capped at <N>": {"max_slashes": N},
    "it takes <N> <SLASHES> more": {"slashes_taken": N},
    "it takes <N> <SLASHES> less": {"slashes_taken": LESS},
    "it deals <N> more stress": {"stress_dealt": N},
    "it deals <N> less stress": {"stress_dealt": LESS},
    "its tag is <N> longer": {"length": N},
    "its tag is <N> shorter": {"length": LESS},
    "erase <N> from its execution tag": {"heal": N},
    "(?:deals? |<GAIN>)<N> <MORE><SLASHES>": {"slashes": N},
    "the next roll is (?P<not>not )?(?P<what>hard|risky)": lambda match: {
        match["what"].lower(): not match["not"],
        "lasts": "next roll",
    },
    "(?:<ROLLS> )?(?:not|never|no longer) (?P<what>hard|risky)": lambda match: {match["what"].lower(): False},
    "<ROLLS> (?P<what>hard|risky)": lambda match: {match["what"].lower(): True},
    "no stress from a hit": {"stress_taken": -LARGEST},
    "no stress from the next hit": {"stress_taken": -LARGEST, "lasts": "next harm"},
    "<N> stress for rolling": {"stress_per_roll": N},
    "<GAIN><N> (?P<way>more|less) stress(?: from (?:a|each|every) hit| from hits|(?P<next> from the next hit))?": (
        lambda match: (
            {"stress_taken": N if match["way"].lower() == "more" else LESS}
            | ({"lasts": "next harm"} if match["next"] else {})
        )
    ),
    "<GAIN><N> <MAX>stress": {"max_stress": N},
    "<GAIN><N> <MAX><INJURIES>": {"max_injuries": N},
    "<GAIN><N> <MAX><BURSTS>": {"max_bursts": N},
    "<GAIN><N> <MAX><KIT>": {"max_kit": N},
    "<GAIN><N> <STRAIN> cap": {"strain_cap": N},
    "an overflow takes <N> more from the <STRAIN> cap": {"overflow_loss": N},
    "an overflow takes <N> less from the <STRAIN> cap": {"overflow_loss": LESS},
    "maximum stress ignores <N> of the injuries": {"light_injuries": N},
    "re-?roll (?:one|1|a) die": {"reroll": "one die"},
    "re-?roll (?:the|a|your) (?:failed roll|failure|miss)": {"reroll": True, "only": ["failure"]},
    "re-?roll (?:the|a|your) (?:latest |last )?roll": {"reroll": True},
    "<ERASE>all stress": {"clear": "stress"},
    "(?:end |cure |<ERASE>)(?:one|an|1) affliction": {"clear": "affliction"},
    "(?:the|your) next burst is free": {"free_burst": True},
    "<ERASE><N> stress": {"stress": LESS},
    "<ERASE><N> <STRAIN>": {"strain": LESS},
    "<ERASE><N> <INJURIES>": {"injuries": LESS},
    "(?:lose|spend)s? <N> <BURSTS>": {"bursts": LESS},
    "(?:lose|spend)s? <N> <KIT>": {"kit": LESS},
    "(?:lose|spend)s? <N> scrip": {"scrip": LESS},
    "loses? <N> xp": {"xp": LESS},
    f"<GAIN>{_STRESS_OF_A_KIND}": lambda match: {"stress": N, "harm": match["harm"]},
    "<GAIN><N> stress": {"stress": N},
    "<GAIN><N> <STRAIN>": {"strain": N},
    "<GAIN><N> <INJURIES>(?! from it)": {"injuries": N},
    "(?:(?:regain|recover|restore)s? |<GAIN>)<N> <BURSTS>": {"bursts": N},
    "(?:(?:regain|recover|restore)s? |<GAIN>)<N> <KIT>": {"kit": N},
    "<GAIN><N> scrip": {"scrip": N},
    "<GAIN><N> xp": {"xp": N},
    "gain one of its afflictions at random": {"affliction": "random"},
    "resist overflows with two dice and may take <TEXT> for no strain cap": {"own_mark": TEXT},
    "gain the power <TEXT><END>": {"learn": TEXT},
    "gain the hook <TEXT><END>": {"hook": TEXT},
    "gain the affliction <TEXT><END>": {"affliction": TEXT},
    "gain the bold agenda item <TEXT><END>": {"bold_item": TEXT},
    r"set out the tag <TEXT><END>": {"tag": TEXT},
    r"bring in <TEXT><END>": {"opponent": TEXT},
    r"lengthen <TEXT><END>": {"lengthen": TEXT},
    r"(?<=\()(?:length|by) <N>": {"tag_length": N},
    r"(?<=\()up to <N> at once": {"keep_up_to": N},
    "its use is offered": {"offer": True},
    "the bot only names it": {"remind": True},
    "(?:^|(?<=: ))“(?P<text>.+)”": {"remind": TEXT},
}
_DURATIONS: dict[str, Meaning] = {
    "(?:for|until the end of) (?:the|this|a|one) (?:rest of the )?<PERIOD>": lambda match: {
        "lasts": _period(match)
    },
    "until (?:a|the next|you) rest": {"lasts": "rest"},
    "until pressure rises": {"lasts": "pressure"},
    "(?:on|to|for) (?:the|your|their) next roll": {"lasts": "next roll"},
    "(?:on|to|for) (?:the|your|their) next <SKILLS> roll": lambda match: (
        _skills(match) | {"lasts": "next roll"}
    ),
    "on the next hit": {"lasts": "next harm"},
    "while the complication stands": {"lasts": "complication"},
    "for good|permanently": {"lasts": "forever"},
}
_SITUATIONS = {
    "(?:after|on) (?:a )?success|if (?:you succeed|it succeeds)": "success",
    "(?:after|on) (?:a )?failure|if (?:you fail|it fails)": "failure",
    "on (?:a hard roll|hard rolls)": "hard",
    "on a roll that is neither hard nor risky": "plain",
    "on a mundane roll against an anomaly": "mundane",
    "on a pool of 0": "no dice",
    "with teamwork or a setup": "together",
    "without teamwork or a setup": "alone",
    "in teamwork": "teamwork",
    "on a setup": "setup",
    "against (?:the|an|a) (?:anomaly|sin)": "against anomaly",
    "(?:in|during) (?:a fight|fights|(?:a )?conflict|combat)": "conflict",
    "(?:outside|out of) (?:a fight|fights|(?:a )?conflict|combat)": "no conflict",
    "if stress caused it": "by stress",
    "after an execution": "executed",
}
_MOMENTS = {
    "on use|when (?:it is )?used": "use",
    "as a tension move": "move",
    "as a threat": "threat",
    "as a complication": "complication",
    "as a reaction": "reaction",
    "always|passive": "always",
    "on <WHOSE>risk die of 1": "risk 1",
    "on <WHOSE>risk die of 6": "risk 6",
    "after <WHOSE>roll": "roll",
    "when the anomaly's reaction deals stress": "attack",
    "on <WHOSE>injury": "injury",
    "when (?P<whose>you|an ally|anyone) (?:(?:are|is|gets?) injured|takes? an injury)": "injury",
    "at <WHOSE>death": "death",
    "on <WHOSE>new affliction": "affliction",
    "on <WHOSE>new hook": "hook",
    "when <WHOSE>hook fills": "hook full",
    "when <WHOSE><STRAIN> rises": "strain",
    "on <WHOSE><STRAIN> overflow": "overflow",
    "when <WHOSE>kit is spent": "kit spent",
    "when <WHOSE>defence of an ally begins": "defend",
    "when it is gained": "gain",
    "when pressure (?:rises|increases|goes up)": "pressure",
    "(?:at|on|after) (?:a|each|every) rest|when (?:you rest|resting)": "rest",
    "when a scene (?:begins|starts)|at the start of (?:a|each|every) scene": "scene",
    "when a round ends|at the end of (?:a|each|every) round": "round",
    "when a trauma is discovered": "trauma",
    "when the anomaly is slashed": "slashed",
    "when the execution tag fills": "tag full",
    "when (?:a|the) session ends|at the end of (?:a|the|each|every) session": "session end",
    "when (?:a|the) hunt (?:begins|starts)|at the start of (?:a|the|each|every) hunt": "hunt start",
    "when (?:a|the) hunt ends|at the end of (?:a|the|each|every) hunt": "hunt end",
}
_OTHER_QUALIFIERS: dict[str, Meaning] = {
    "(?:on|to|for) (?:all|any|every) rolls? (?:except|but) <SKILLS>": _other_skills,
    "(?:on|to|for) (?:all|any|every) rolls?": {},
    "(?:(?:on|to|for|with|when rolling|or) )?(?:(?:an?|your|all) )?<SKILLS>(?: rolls?)?": _skills,
    "(?:for|on|to) (?:you|yourself) or an ally": {"on": "anyone"},
    "(?:for|on|to|from) (?:an|one) ally|an ally(?= [a-z]+s )|(?:give|grant)s? an ally": {"on": "ally"},
    "(?:for|on|to|from) everyone|everyone(?= [a-z]+s )|(?:give|grant)s? everyone": {"on": "all"},
    "(?:for|on|to|from) (?:each|every) ally": {"on": "allies"},
    "for whoever rolls": {"on": "roller"},
    "whoever makes it": {"on": "all"},
    "on <N> rolls? and one more for each success(?: if its use is rolled)?": {"charges": N},
    "when your (?P<text>.+?) hook fills": {"when": ["hook full"], "full_hook": TEXT},
    "for its traces": {"on": "traces"},
    "(?:for (?:each|every)|per) (?:6|six)(?: rolled)?": {"each": "six"},
    "thrown for each executioner": {"each": "executioner"},
    "that much more each time this hunt": {"each": "time"},
    r"with (?P<what>[a-z]+) at (?P<bound>\d\d?) or more": lambda match: {
        "at_least": f"{match['what']} {match['bound']}"
    },
    r"with (?P<what>[a-z]+) at (?P<least>\d\d?)(?: to (?P<most>\d\d?))?": lambda match: {
        "at_least": f"{match['what']} {match['least']}",
        "below": f"{match['what']} {int(match['most'] or match['least']) + 1}",
    },
    r"with (?P<what>[a-z]+) below (?P<bound>\d\d?)": lambda match: {
        "below": f"{match['what']} {match['bound']}"
    },
    "on a risk die of <N> or less": {"risk": N},
    "roll a d6(?= for |:)": {},
    r"(?:if a d6 shows|(?<=: )on) (?P<faces>\d(?: to \d|(?: or \d)*))": _faces,
    "if it has been used (?:this|since a) <PERIOD>": lambda match: {"again": _period(match)},
    'if you choose [“"](?P<text>.+?)[”"]': {"choice": TEXT},
    'while it keeps [“"](?P<text>.+?)[”"]': {"kept": TEXT},
    'with a power of [“"](?P<text>.+?)[”"]': {"defiance": TEXT},
    "for the chosen one": {"on": "picked"},
    "a second use adds to it": {"repeat": "stack"},
    'if [“"](?P<text>.+?)[”"] is chosen': {"choice": TEXT},
    'if [“"](?P<text>.+?)[”"](?: is ticked)?': {"ask": TEXT},
    **_HARMS,
}
# Any other condition is a box to tick. After "when" it takes three words, so that a misspelt moment is refused.
_CONDITIONS: dict[str, Meaning] = {
    "(?:only )?(?:if |while |when(?:ever)? (?=(?:[^ /]+ ){2}[^ /]+(?![^:]*/)))(?P<text>.+?)<THEN>": _box,
    "(?P<text>against .+?)<THEN>": _box,
    "unless (?P<text>.+?)<THEN>": lambda match: {"ask": f"It is not true that {match['text']}"},
}

EFFECTS = Phrases(
    _CHANGES
    | _DURATIONS
    | {f"(?:only )?(?:{words})": {"only": [name]} for words, name in _SITUATIONS.items()}
    | {f"(?:or )?(?:{words})": _moment(name) for words, name in _MOMENTS.items()}
    | _OTHER_QUALIFIERS
    | _CONDITIONS,
    with_fixed_phrases=True,
)
