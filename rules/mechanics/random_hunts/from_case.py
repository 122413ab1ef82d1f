"""Making a whole hunt of one case and one setting.

The case's own leads reach every fact, and so do its tips, which the setting's people and places carry. That
gives each fact two trails with no lead in common.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import to_builtins

from rules.catalogue.entries import group
from rules.data import PRESETS, TYPES
from rules.data.stories import (
    Case,
    CaseLead,
    Informant,
    Local,
    Setting,
    Tip,
    Written,
    read_setting,
    setting_keys,
)
from rules.dice import Dice, pick_at_random, shuffled
from rules.documents.base import id_from_name
from rules.documents.plan import (
    DOMAINS,
    AnomalyForm,
    Entry,
    Lead,
    Plan,
    PreparedClock,
    PressureLevel,
    Profile,
    RandomTable,
    Row,
    Section,
    Trace,
    Trauma,
    paragraphs,
)
from rules.documents.trait import Trait
from rules.mechanics.random_hunts.safety_list import SafetyList

WORSE_AT = (2, 4)  # the levels of pressure that a case describes

_SLOT = re.compile(r"\{(?P<slot>\w+)}|\[\[(?P<link>[^]|]+)(?:\|(?P<shown>[^]]+))?]]")
_SENTENCE_START = re.compile(r'(?:^|[.!?]"? |\n)"?$|[:,] "$')
_NAME = re.compile(r"\b(?!Mrs|Old|Big)[A-Z]\w{2,}")
_PRONOUNS = {"he": {"he": "he", "him": "him", "his": "his"}, "she": {"he": "she", "him": "her", "his": "her"}}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def fill_slots(text: str, slots: Mapping[str, str]) -> str:
    """Put words in a text's `{slots}` and `[[links]]`, with a capital where one starts a sentence."""

    def words(found: re.Match[str]) -> str:
        filled = slots[found["slot"].lower()] if found["slot"] else found["shown"] or found["link"]
        before = text[max(found.start() - 3, 0) : found.start()]
        return capitalised(filled) if _SENTENCE_START.search(before) else filled

    return _SLOT.sub(words, text)


def words_of(part: Written, *, but: Iterable[str] = ()) -> str:
    """Return all the text of a case, a setting or a part of one, without the fields that `but` names."""

    def texts(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield _SLOT.sub(r"\g<link>", value)
        elif isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                yield from texts(each)

    return "\n".join(texts({key: value for key, value in to_builtins(part).items() if key not in but}))


def settings_for(dice: Dice, case: Case, safety: SafetyList) -> Iterator[str]:
    """Yield the keys of the settings that suit a case and the safety list, in a random order.

    A setting does not suit if one of its people shares a name with someone in the case.
    """
    in_case = set(_NAME.findall(words_of(case)))
    for key in shuffled(dice, setting_keys()):
        setting = read_setting(key)
        people = [*setting.people.values(), *(each for each in setting.troubles if each.kind == "person")]
        names = {name for person in people for name in _NAME.findall(person.name)[-2:]}
        suits = set(case.needs) <= set(setting.features) and names.isdisjoint(in_case)
        if suits and not safety.rules_out(words_of(setting, but=("troubles", "sights")), setting.topics):
            yield key


def roll_domains(
    dice: Dice, type: str, safety: SafetyList, suited: Mapping[str, str], next_best: Iterable[str] = ()
) -> list[Trait]:
    """Return a type's domains in a random order, without those that touch the safety list.

    The `suited` ones come first, each with its notes, and the `next_best` after them.
    """
    offered = group("domain", type) or [each for key in TYPES for each in group("domain", key)]
    names = [
        each.name
        for each in offered
        if not safety.rules_out(f"{each.name}. {each.keys['gist']} {suited.get(each.name, '')}")
    ]
    ranks = [set(suited), set(next_best)]
    ordered = sorted(shuffled(dice, names), key=lambda name: [name not in rank for rank in ranks])
    return [Trait(name=name, notes=suited.get(name, "")) for name in ordered]


def build_hunt(
    dice: Dice, type: str, case: Case, setting: Setting, safety: SafetyList, form: AnomalyForm | None = None
) -> Plan:
    """Return the plan of a case in a setting, at CAT 1. Its anomaly has the given `form` if the case allows that."""
    return _Builder(dice, case, setting, safety).plan(type, form)


class _Builder:
    def __init__(self, dice: Dice, case: Case, setting: Setting, safety: SafetyList) -> None:
        self._dice, self._case, self._setting, self._safety = dice, case, setting, safety
        self._sources: dict[str, Informant] = dict([*setting.people.items(), *setting.places.items()])
        self._slots = dict[str, str](setting.landmarks.items())
        self._slots |= {role: source.name for role, source in self._sources.items()}

    def _say(self, *texts: str) -> str:
        """Return texts as paragraphs, with their slots filled from the setting."""
        return paragraphs(*(fill_slots(text, self._slots) for text in texts))

    def plan(self, type: str, form: AnomalyForm | None) -> Plan:
        case, setting, say = self._case, self._setting, self._say
        clock = PreparedClock(
            name=say(case.clock.name),
            notes=say(case.clock.notes),
            length=case.clock.length,
            ticks=case.clock.ticks,
            hidden=True,  # its name may give the story away
        )
        sights = [Row(text=sight) for sight in setting.sights if not self._safety.rules_out(sight)]
        tables = [RandomTable(name=say("Around {town}"), rows=sights)] if sights else []
        return Plan(
            title=case.title,
            incident=say(setting.description, case.incident),
            notes=say(case.truth, setting.notes),
            anomalies=[self._anomaly(type, form)],
            palace=say(case.palace),
            leads=self._leads(clock, tables),
            clocks=[clock],
            tables=tables,
            pressure_levels=[
                PressureLevel(level=level, description=say(text))
                for level, text in zip(WORSE_AT, case.worse, strict=True)
            ],
            sections=[self._rest_of_town()],
        )

    def _anomaly(self, type: str, wanted: AnomalyForm | None) -> Profile:
        case, dice, say = self._case, self._dice, self._say
        forms: list[AnomalyForm] = list(case.forms)
        form = wanted if wanted and wanted in forms else pick_at_random(dice, forms)
        return Profile(
            type=type,
            form=form,
            name=pick_at_random(dice, case.names),
            notes=say(f"{case.anomaly} {case.forms[form]}"),
            host=say(case.host),
            traumas=[Trauma(answer=say(answer)) for answer in case.answers],
            domains=roll_domains(dice, type, self._safety, case.domains)[:DOMAINS],
            moves=[Entry(name=case.move.name, notes=say(case.move.notes))],
            targets=[Entry(name=say(each.name), notes=say(each.notes)) for each in case.targets],
            traces=[self._traces(type)],
        )

    def _traces(self, type: str) -> Trace:
        """Return the case's traces, with the numbers of their type's own."""
        written, preset = self._case.traces, PRESETS[TYPES[type].trace]
        return Trace(
            name=written.name,
            description=self._say(written.description),
            notes=self._say(written.notes),
            kind=preset.kind,
            sizes=list(preset.lengths),
        )

    def _leads(self, clock: PreparedClock, tables: list[RandomTable]) -> list[Lead]:
        """Return the web of leads, the opening ones first. The clock and the tables wait at opening ones."""
        own = [
            Lead(
                name=each.name,
                kind=each.kind,
                opening=each.opening,
                gives=list(each.gives),
                description=self._say(each.description),
                notes=self._say(each.notes),
            )
            for each in self._case.leads
        ]
        local = list(self._local_leads())
        leads = sorted([*own, *local], key=lambda lead: not lead.opening)
        written: list[CaseLead | Tip] = [*self._case.leads, *self._case.tips]
        for lead, source in zip([*own, *local], written, strict=True):
            named = self._named_in(source.notes)
            lead.leads_to = [each.id for each in leads if each.id in named and each is not lead]
            lead.opponents = [key for key in [id_from_name(self._case.traces.name)] if key in named]
        for place, tip in enumerate(self._case.tips[1:], 1):
            if tip.pointer:
                _point(pick_at_random(self._dice, local[:place][-2:]), local[place], self._say(tip.pointer))
        leads[0].clocks = [clock.id]
        local[0].tables = [table.id for table in tables]
        return [*leads, *self._trouble([lead for lead in leads if lead.opening])]

    def _local_leads(self) -> Iterator[Lead]:
        """Yield a lead for each of the setting's people and places that the case has a tip for."""
        for place, tip in enumerate(self._case.tips):
            source = self._sources[tip.source]
            pronouns = _PRONOUNS[source.pronoun] if isinstance(source, Local) else {}
            yield Lead(
                name=capitalised(source.name),
                kind="person" if pronouns else "place",
                opening=place == 0,
                gives=list(tip.gives),
                description=source.description,
                notes=paragraphs(source.notes, fill_slots(tip.notes, self._slots | pronouns)),
            )

    def _named_in(self, notes: str) -> set[str]:
        """Return the ids of all that some notes name by a slot or a link."""
        names = (
            found["link"] or self._slots.get(found["slot"].lower(), "") for found in _SLOT.finditer(notes)
        )
        return set(map(id_from_name, names))

    def _trouble(self, openings: list[Lead]) -> Iterator[Lead]:
        """Yield one of the setting's own troubles, if the safety list allows any, met at an opening lead."""
        allowed = [
            each for each in self._setting.troubles if not self._safety.rules_out(words_of(each), each.topics)
        ]
        for trouble in shuffled(self._dice, allowed)[:1]:
            lead = Lead(
                name=capitalised(trouble.name),
                kind=trouble.kind,
                description=trouble.description,
                notes=trouble.notes,
            )
            _point(pick_at_random(self._dice, openings), lead, trouble.pointer)
            yield lead

    def _rest_of_town(self) -> Section:
        """Return notes on the setting's people and places that have no part in this case."""
        used = {tip.source for tip in self._case.tips}
        others = (source for role, source in self._sources.items() if role not in used)
        return Section(
            heading=self._say("Elsewhere in {town}"),
            notes=paragraphs(
                *(f"{capitalised(each.name)}. {each.description} {each.notes}" for each in others)
            ),
        )


def _point(lead: Lead, target: Lead, pointer: str) -> None:
    """Lay a trail from one lead to another, with a sentence that explains it."""
    lead.leads_to.append(target.id)
    lead.notes = paragraphs(lead.notes, pointer)
