"""Guesses what a heading in an Admin's own notes means, such as "Key NPCs" or "3. Palace"."""

import re

from rules import limits
from rules.files.markdown.sorting import LEAD_KINDS, Meaning, SectionKind

# For each kind, the words for one of it and for a list of them.
_WORDS: dict[SectionKind, tuple[str, str]] = {
    "incident": (
        "incident, hook, briefing, brief, premise, inciting event, call to action, what happened",
        "",
    ),
    "palace": ("palace, lair, palace location", ""),
    "anomaly": ("anomaly, sin, monster, creature, entity", ""),
    "host": ("host, host identity", ""),
    "trauma": ("trauma", "traumas, trauma questions, trauma answers"),
    "pressure": ("pressure", "countdown, escalation, pressure levels"),
    "person": (
        "person, npc, suspect, witness, bystander, contact",
        "people, persons, npcs, characters, cast, suspects, witnesses, bystanders, contacts, dramatis personae, "
        "victims, locals",
    ),
    "place": (
        "place, location, scene, room, area, site",
        "places, locations, scenes, rooms, areas, sites, points of interest, poi, pois",
    ),
    "thing": ("thing, lead, clue, item, handout", "things, leads, clues, evidence, items"),
    "opponent": ("opponent, enemy, adversary, foe", "opponents, enemies, adversaries, foes, opposition"),
    "trace": ("trace, minion", "traces, minions"),
    "domain": ("domain", "domains"),
    "affliction": ("affliction", "afflictions"),
    "move": ("move, tension move", "tension moves"),
    "clock": ("clock, timer", "clocks, timers"),
    "table": ("table, random table", ""),
}
_SPANISH_AND_PORTUGUESE: dict[SectionKind, tuple[str, str]] = {
    "incident": ("incidente, gancho", ""),
    "palace": ("palacio, palácio", ""),
    "anomaly": ("pecado, anomalía, anomalia", ""),
    "host": ("huésped, huesped, anfitrión, anfitrion, hospedeiro, hospedeira", ""),
    "person": (
        "pnj, pdm",
        "personajes, personagens, pnjs, pdms, sospechosos, suspeitos, testigos, testemunhas",
    ),
    "place": ("lugar, escena, cena", "lugares, locais, localizaciones, ubicaciones, escenas, cenas"),
    "thing": ("pista", "pistas"),
    "opponent": ("enemigo, inimigo", "enemigos, inimigos"),
    "domain": ("dominio, domínio", "dominios, domínios"),
}
_ONE, _MANY = (
    {
        word: kind
        for kind, words in (*_WORDS.items(), *_SPANISH_AND_PORTUGUESE.items())
        for word in words[many].split(", ")
        if word
    }
    for many in (0, 1)
)
_NEEDS_NO_NAME = ("incident", "palace", "anomaly", "host", "trauma", "pressure")
# Words that say nothing of their own in a heading.
_FILLERS = (
    "the a its their sins sin's three 3 key notable important main major minor other chosen specific inciting "
    "mission list stat stats block blocks profile details info name track mechanic overview el la los las o os"
)
_PURPOSE = re.compile(r" (?:of interest|of note|involved|to \w+(?: to| with)?)$")  # "People to talk to"
_NUMBERING = re.compile(
    r"\W{0,9}+(?:(?:(?:part|section|chapter|step) )?(?:\d{1,2}(?:\.\d{1,2})*+|(?-i:[IVX]{1,4}|[A-H])(?=[.):]))"
    r"(?:[.):]++ ?| [-–—] | )\W{0,9}+)?",
    re.IGNORECASE,
)
_PARTS = re.compile(
    r"(?P<kind>[^\W\d][\w'’ ]*?)(?P<number> ?#?\d{1,2}| (?-i:[IVX]{1,4}))? ?"
    r"(?:(?P<also>(?:&|and\b|/|,).*)|(?P<aside>[(\[].*)|(?:[:：–—]|(?<=\d)\.|(?<= )-)(?P<name>.*)|\W*)",
    re.IGNORECASE,
)
_NOT_LEADS = re.compile(r"\b(?:players?|pcs?|pregen\w*|generated|playable|no|magic|starting)\b")
# A heading with one of these names no part, even under one such as "NPCs".
GENERAL_HEADING = re.compile(
    r"\b(?:background|summary|overview|timeline|history|endings?|conclusion|resolution|aftermath|epilogue|credits"
    r"|rewards?|notes?|investigation|stats|appendix|secrets?|truth|twist|finale|climax|weather|music|contents|intro\w*|appearance|description)\b",
    re.IGNORECASE,
)


def guess_meaning(heading: str) -> Meaning | None:
    """Return what a heading such as "3. Palace (pocket dimension)" or "Key NPCs" probably means, or None."""
    text = without_numbering(heading)
    parts = _PARTS.fullmatch(text) if len(text) <= limits.LINE else None
    if parts is None:
        return None
    typed = parts["kind"].lower().replace("’", "'").split()
    fillers = _FILLERS.split()
    words = " ".join(word for word in typed if word not in fillers) or " ".join(typed[-1:])
    name = (parts["name"] or "").strip()
    besides = text if parts["also"] else name or parts["aside"] or ""
    if kind := _MANY.get(words) or (_MANY.get(f"{words}s") if len(typed) > 1 and "stat" in typed else None):
        others = {_MANY.get(word) for word in re.findall(r"\w+", (parts["also"] or "").lower())}
        is_mixed = kind in LEAD_KINDS and (words == "leads" or not others.isdisjoint(LEAD_KINDS))
        return Meaning(kind, True, besides, mixed=is_mixed)
    if (kind := _MANY.get(_PURPOSE.sub("", words))) in ("person", "place"):
        return Meaning(kind, True, besides)
    if len(typed) <= 3 and typed[-1] in _MANY and not _NOT_LEADS.search(words) and not name:
        return Meaning(_MANY[typed[-1]], True, text)
    words = words.removeprefix("sin ").removeprefix("anomaly ")
    kind = _ONE.get(words) or ("anomaly" if words in ("sin", "sins") else None)
    if kind is None or not (name or kind in _NEEDS_NO_NAME or (parts["number"] and not parts["also"])):
        return None
    return Meaning(kind, False, besides if name or kind in _NEEDS_NO_NAME else text)


def meaning_in_list(heading: str, listed: Meaning) -> Meaning | None:
    """Return what a heading means under one such as "NPCs": most often, one of them."""
    own = guess_meaning(heading)
    if own or GENERAL_HEADING.search(heading) or listed.kind == "pressure":
        return own
    return Meaning(listed.kind, False, without_numbering(heading), mixed=listed.mixed)


def without_numbering(heading: str) -> str:
    """Return a heading without a start such as "3." or "Part IV:"."""
    numbering = _NUMBERING.match(heading)
    start = numbering.end() if numbering else 0
    return heading[start - (heading[start - 1 : start] in ('"', "“")) :].strip()
