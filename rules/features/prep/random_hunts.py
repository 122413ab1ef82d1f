"""Rolling a whole hunt, rolling one of its parts again, and rolling what the Admin's own hunt lacks."""

from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from rapidfuzz import fuzz

from rules import limits
from rules.catalogue.entries import group
from rules.context import Context
from rules.data import TYPES
from rules.data.stories import Case, case_keys, read_case, read_setting, setting_keys
from rules.dice import pick_at_random, shuffled
from rules.documents.gaps import GapKind, gaps_in
from rules.documents.plan import AnomalyForm, Plan, Profile, type_key
from rules.events.prep import Editing
from rules.events.random_hunts import AfflictionsListed, HuntPart, PartsRolled, RollAsked
from rules.intents import Action, PlanAction
from rules.mechanics.anomaly import position_of, type_domains
from rules.mechanics.plans import (
    changing_plan,
    check_cat,
    check_title_free,
    edit_plan,
    find_plan,
    prepare_plan,
    warn_of_gaps,
)
from rules.mechanics.random_hunts import generic_parts
from rules.mechanics.random_hunts.from_case import build_hunt, roll_domains, settings_for, words_of
from rules.mechanics.random_hunts.rolled_parts import (
    FIELDS,
    Replacing,
    own_writing,
    put_in,
    reword,
    swap_clock,
)
from rules.mechanics.random_hunts.safety_list import SafetyList
from rules.names import fold, name_hash, tidy_line
from rules.refusal import Refusal, Term
from rules.state.table import Game, Table

PART_FOR_GAP: dict[GapKind, HuntPart] = {
    "incident": "story",
    "host": "story",
    "answers": "story",
    "palace": "story",
    "name": "name",
    "domains": "domains",
    "leads": "leads",
    "opening": "leads",
    "trails": "leads",
    "clock": "clock",
}

_OF_THE_HUNT = ("lacking", "hunt", "setting", "leads", "clock")  # and not of one anomaly
_TRIES = 10  # for a web of leads that differs from the last
_SAME_FACT = 65  # per cent alike
_STORY = ("incident", "palace", ".host", ".traumas")
_WHOLE = tuple(FIELDS)
# What a case words with the setting's names.
_LOCAL = (
    *_STORY,
    "notes",
    "leads",
    "clocks",
    "tables",
    "pressure_levels",
    "sections",
    ".notes",
    ".moves",
    ".traces",
    ".targets",
)
_REPLACES: dict[HuntPart, Sequence[str]] = {
    "hunt": _WHOLE,
    "story": _WHOLE,
    "setting": _LOCAL,
    "leads": ["leads"],
    "domains": [".domains"],
    "name": [".name"],
    "clock": ["clocks"],
}


def squad_cat(game: Game) -> int:
    """Return the CAT that suits a table: its executioners' average, rounded down, or 1 if it has none."""
    cats = [sheet.cat for sheet in game.squad() or game.sheets.values() if sheet.life == "alive"]
    return sum(cats) // len(cats) if cats else 1


def case_of(plan: Plan) -> Case | None:
    """Return the case that a plan was rolled from, or None if it was not, or has another type or host by now."""
    key, profile = plan.rolled.case, plan.anomalies[0]
    if (
        profile.type not in TYPES
        or key not in case_keys(profile.type)
        or plan.rolled.setting not in setting_keys()
    ):
        return None
    case = read_case(key)
    return case if generic_parts.host_name(case.host) == generic_parts.host_name(profile.host) else None


def _lacking_parts(plan: Plan, position: int, known: frozenset[str]) -> list[HuntPart]:
    """Return the parts that would fill a plan's gaps, for one of its anomalies, in the order to roll them.

    The last anomaly answers for the leads, since they quote both.
    """
    gaps = (gap for gap in gaps_in(plan, known) if gap.position in (None, position))
    parts = dict.fromkeys(PART_FOR_GAP[gap.kind] for gap in gaps)
    return [part for part in parts if part != "leads" or position == len(plan.anomalies) - 1]


def _known_leads(context: Context, plan: Plan) -> frozenset[str]:
    """Return the ids of the plan's leads that the players have found, if it is being played."""
    hunt = context.game.running
    return frozenset(hunt.found if hunt and hunt.plan.id == plan.id else ())


def _tells_a_story(plan: Plan) -> bool:
    """Whether a plan has any writing that a case could contradict. A title, a name or a domain is none."""
    profile = plan.anomalies[0]
    texts = [field for field in FIELDS if field not in ("title", ".name", ".domains", "clocks")]
    return bool(profile.host or plan.leads or any(own_writing(plan, 0, texts)))


def _has_the_facts_of(plan: Plan, case: Case) -> bool:
    """Whether a plan's palace and answers are a case's, perhaps touched up or added to."""
    written = (plan.palace, *(trauma.answer for trauma in plan.anomalies[0].traumas))
    pairs = zip((case.palace, *case.answers), written, strict=True)
    return all(fuzz.ratio(was, now[: len(was)]) >= _SAME_FACT for was, now in pairs)


def _has_begun(table: Table, plan: Plan) -> bool:
    return plan.id not in table.prepared()


def parts_to_roll_again(table: Table, plan: Plan, position: int) -> list[HuntPart]:
    """Return the parts of a plan that can be rolled again. A hunt that has begun has none."""
    case = None if position else case_of(plan)
    possible: dict[HuntPart, object] = {
        "hunt": len(plan.anomalies) == 1,
        "story": position or plan.anomalies[0].type in TYPES,
        "setting": case,
        "leads": True,
        "domains": True,
        "name": True,
        "form": case is None or len(case.forms) > 1,
        "clock": True,
    }
    return [] if _has_begun(table, plan) else [part for part, can in possible.items() if can]


class RollHunt(Action):
    """Prepare a whole hunt at random, from a case that the table has not played and its safety list allows."""

    role = "host"
    secret = True
    own_table = True

    type: str | None = None
    cat: int | None = None
    title: str = ""

    def apply(self, context: Context) -> None:
        context.become_admin()  # first, since a thread's new table takes its channel's safety list
        title = tidy_line(self.title, limits.NAME)
        check_title_free(context.table, title)
        cat = squad_cat(context.game) if self.cat is None else check_cat(self.cat)
        plan = Plan(anomalies=[Profile(type=type_key(self.type or "ogre"), cat=cat)], title=title)
        roller = _Roller(context, plan, 0, "blanks")
        roller.new_case([plan.anomalies[0].type] if self.type else list(TYPES))
        reword(plan, context.settings.vocabulary)
        prepare_plan(context, plan)
        roller.warn_of_afflictions()


class RollPart(PlanAction):
    """Roll a part that a hunt lacks or, with `again`, one that it has.

    If that would replace the Admin's own writing, they are asked first.
    """

    part: HuntPart
    which: str | None = None
    again: bool = False
    keep: bool = False  # like `again`, and the Admin's own writing stays
    agreed: str = ""  # like `again`, and that writing goes, if it still has this checksum

    def apply(self, context: Context) -> None:
        _, plan = find_plan(context.table, self.prepared)
        again = self.again or self.keep or bool(self.agreed) or self.part in ("hunt", "setting", "form")
        position = 0 if self.part in _OF_THE_HUNT else position_of(plan, self.which)
        if again and _has_begun(context.table, plan):
            raise Refusal(
                "That hunt has begun, so its parts are not rolled again. `/anomaly edit` changes them."
            )
        if plan.untyped() is not None:
            raise Refusal(
                "What is rolled depends on the anomaly's type. Choose that first, with `/anomaly edit`."
            )
        fields = _REPLACES.get(self.part, ()) if again else ()
        if position and self.part == "story" and again:
            fields = [".host", ".traumas"]
        own = dict(own_writing(plan, position, fields))
        agreed = self.agreed == (checksum := name_hash(" ".join(own.values())))
        if own and not (self.keep or agreed):
            context.confirm(
                RollAsked(plan=plan.id, part=self.part, which=self.which, own=list(own), checksum=checksum)
            )
            return
        replacing: Replacing = "all" if agreed else "rolled" if again else "blanks"
        edited, _ = edit_plan(context, self.prepared)
        # As the cases are written, so that a new piece can be told from an old one.
        reword(edited, "handbook")
        with changing_plan(context, reveal_openings=False):  # the Admin has yet to read them
            rolled = list(self._roll(context, edited, position, replacing))
            reword(edited, context.settings.vocabulary)
        if not rolled:
            raise Refusal(
                "Nothing was rolled: the hunt has that already, or it is something that only you can write."
                if replacing == "blanks"
                else "Nothing was rolled: there is no other that suits this hunt, beside what you are keeping."
            )
        if edited.label != plan.label:  # the old title would only confuse
            context.receipts[:] = [each for each in context.receipts if not isinstance(each, Editing)]
        is_running = _has_begun(context.table, plan)
        openings = [
            lead.name for lead in edited.leads if is_running and lead.opening and not plan.lead(lead.id)
        ]
        context.confirm(
            PartsRolled(
                parts=list(dict.fromkeys(rolled)), kept=[] if agreed else list(own), openings=openings
            )
        )
        warn_of_gaps(context, edited)

    def _roll(self, context: Context, plan: Plan, position: int, replacing: Replacing) -> Iterator[HuntPart]:
        """Roll this action's part, or all that are lacking, and yield the name of each that has changed."""
        everything, known = self.part == "lacking", _known_leads(context, plan)
        for at in range(len(plan.anomalies)) if everything else [position]:
            for part in _lacking_parts(plan, at, known) if everything else [self.part]:
                if everything and part not in _lacking_parts(plan, at, known):  # a case has brought it along
                    continue
                before = plan.model_dump(exclude={"rolled"})
                _Roller(context, plan, at, replacing).roll(part)
                if plan.model_dump(exclude={"rolled"}) != before:
                    yield part


def _cases_met(table: Table, besides: Plan) -> set[str]:
    """Return the keys and the folded titles of the hunts that a table has played, is playing or has prepared."""
    hunt = table.game.running
    plans = [besides, *table.each_prepared(), *([hunt.plan] if hunt else [])]
    met = {name for plan in plans for name in (plan.rolled.case, fold(plan.label))}
    return met | {name for past in table.game.past for name in (past.case, fold(past.title))}


class _Roller:
    """Rolls parts into a plan, for its anomaly at `position`."""

    def __init__(self, context: Context, plan: Plan, position: int, replacing: Replacing) -> None:
        self._context, self._plan, self._position, self._replacing = context, plan, position, replacing
        self._profile = plan.anomalies[position]
        self._safety = SafetyList(context.desk.safety)
        self._case = None if position else case_of(plan)

    def roll(self, part: HuntPart) -> None:
        ways: dict[HuntPart, Callable[[], None]] = {
            "hunt": lambda: self.new_case(list(TYPES)),
            "story": self._story,
            "setting": self._setting,
            "leads": self._leads,
            "domains": self._domains,
            "name": self._name,
            "form": self._form,
            "clock": self._clock,
        }
        ways[part]()

    def _put(self, field: str, value: object) -> None:
        """Put one rolled field into the plan."""
        rolled = self._plan.model_copy(
            update={"anomalies": [each.model_copy() for each in self._plan.anomalies]}
        )
        setattr(rolled.anomalies[self._position] if field[0] == "." else rolled, field.lstrip("."), value)
        put_in(self._plan, rolled, self._position, [field], self._replacing)

    def _build(self, case: Case, form: AnomalyForm | None) -> Plan:
        """Return a fresh plan of a case, in this plan's setting."""
        setting = read_setting(self._plan.rolled.setting)
        return build_hunt(self._context, self._profile.type, case, setting, self._safety, form)

    def _rebuild(self, case: Case) -> Plan:
        """Return a fresh plan of this plan's own case, with any clock that was rolled in place of the case's."""
        built = self._build(case, self._profile.form)
        generic = {each.name for each in generic_parts.clocks_for(self._profile)}
        for clock in [each for each in self._plan.clocks if each.name in generic][:1]:
            swap_clock(built, built.clocks[0], clock)
            built.clocks = [clock]
        return built

    def new_case(self, types: list[str], form: AnomalyForm | None = None, setting: str = "") -> None:
        """Write a case of one of these types into the plan, with this `form` and `setting` if it allows them."""
        if not set(types) <= TYPES.keys():
            problem = "There are no cases for a type of your own. Choose from: {types}."
            raise Refusal(problem, types=[Term(key.title()) for key in TYPES])
        met, played = _cases_met(self._context.table, self._plan), 0
        keys = shuffled(self._context, [key for each in types for key in case_keys(each)])
        for key in sorted(keys, key=lambda key: form is not None and form not in read_case(key).forms):
            case = read_case(key)
            if key in met or fold(case.title) in met:
                played += 1
            elif not self._safety.rules_out(words_of(case, but=["domains", "topics"]), case.topics):
                suited = settings_for(self._context, case, self._safety)
                if found := next(iter(sorted(suited, key=setting.__ne__)) if setting else suited, None):
                    self._plan.rolled.case, self._plan.rolled.setting = key, found
                    self._profile.type = key.partition("/")[0]
                    rolled = self._build(case, form)
                    self._profile.form = rolled.anomalies[0].form
                    put_in(self._plan, rolled, 0, _WHOLE, self._replacing)
                    return
        in_all = self._safety.topics.intersection(*(read_case(key).topics for key in keys))
        raise _no_case_left(types, played, len(keys) - played, sorted(in_all))

    def _story(self) -> None:
        """Roll a case if there is nothing that it could contradict, and otherwise only what is blank."""
        plan, profile, again = self._plan, self._profile, self._replacing != "blanks"
        is_blank = profile.type in TYPES and len(plan.anomalies) == 1 and not _tells_a_story(plan)
        if is_blank or (again and not self._position):
            self.new_case([profile.type], None if again else profile.form, plan.rolled.setting)
            self.warn_of_afflictions()
            return
        rolled = plan.model_copy(deep=True)
        if again:
            rolled.anomalies[self._position] = Profile(type=profile.type)
        if self._case:
            rolled = self._build(self._case, profile.form)
        else:
            generic_parts.roll_story(self._context, rolled, self._position, self._safety)
        put_in(plan, rolled, self._position, _STORY, self._replacing)

    def _setting(self) -> None:
        if self._case is None:
            raise Refusal("Only a rolled story can be moved to another setting, and this one is your own.")
        origin = self._plan.rolled
        others = (
            key for key in settings_for(self._context, self._case, self._safety) if key != origin.setting
        )
        if other := next(others, None):
            origin.setting = other
            put_in(self._plan, self._rebuild(self._case), 0, _LOCAL, self._replacing)

    def _leads(self) -> None:
        """Roll the case's leads if they still tell this story, and generic ones for any fact that is left."""
        plan = self._plan
        if self._case and _has_the_facts_of(plan, self._case):
            tries = (self._rebuild(self._case).leads for _ in range(_TRIES))
            self._put("leads", next((leads for leads in tries if leads != plan.leads), plan.leads))
            if not plan.unreachable_facts():
                return
        else:
            self._put("leads", [])
        leads = generic_parts.roll_leads(self._context, plan, self._safety, _known_leads(self._context, plan))
        if len(plan.leads) + len(leads) > limits.LEADS:
            raise Refusal(
                "That would pass the limit of {limit} leads. Remove some first.", limit=limits.LEADS
            )
        put_in(plan, plan.model_copy(update={"leads": leads}), 0, ["leads"], "blanks")

    def _domains(self) -> None:
        others = type_domains(self._profile)
        suited = self._case.domains if self._case else dict.fromkeys(others, "")
        domains = roll_domains(self._context, self._profile.type, self._safety, suited, others)
        self._put(
            ".domains", [each for each in domains if self._replacing != "blanks" or each.name in others]
        )

    def _name(self) -> None:
        names = [*(self._case.names if self._case else ()), *generic_parts.parts_for(self._profile).names]
        taken = {each.name for each in self._plan.anomalies}
        for name in generic_parts.allowed(self._context, sorted(set(names) - taken), self._safety)[:1]:
            self._put(".name", name)

    def _form(self) -> None:
        forms: Sequence[AnomalyForm] = list(self._case.forms) if self._case else get_args(AnomalyForm)
        if others := [form for form in forms if form != self._profile.form]:
            self._profile.form = pick_at_random(self._context, others)
            if self._case:
                self._put(".notes", self._build(self._case, self._profile.form).anomalies[0].notes)

    def _clock(self) -> None:
        clocks = generic_parts.roll_clocks(self._context, self._profile, self._safety)
        own = self._build(self._case, None).clocks if self._case else []
        had = {clock.id: clock for clock in self._plan.clocks}
        for clock in [each for each in (*own, *clocks) if each.id not in had][:1]:
            self._put("clocks", [clock])
            for gone in [each for each in had.values() if each not in self._plan.clocks]:
                swap_clock(self._plan, gone, clock)

    def warn_of_afflictions(self) -> None:
        """Tell the Admin which of the type's own afflictions touch the safety list, since play offers them all."""
        afflictions = group("affliction", self._profile.type)
        if names := [
            each.name for each in afflictions if self._safety.rules_out(f"{each.name}. {each.keys['gist']}")
        ]:
            self._context.confirm(AfflictionsListed(names=names))


def _no_case_left(types: list[str], played: int, ruled_out: int, in_all: Sequence[str]) -> Refusal:
    """Return the refusal that says why no case can be rolled, and what to do instead.

    `in_all` are the listed topics that every case has. Those come with the type, so a host of one's own is no cure.
    """
    kind = Term(f"{types[0].title()} case" if len(types) == 1 else "case")
    if in_all:
        return Refusal(
            "Every {kind} touches the safety list, since this comes with the type: {topics}. Try another type.",
            kind=kind,
            topics=in_all,
        )
    causes = {"played or prepared here: {played}": played, "touching the safety list: {ruled_out}": ruled_out}
    counts = "; ".join(cause for cause, count in causes.items() if count)
    advice = "Try another type, or write" if len(types) == 1 else "Write"
    return Refusal(
        f"No {{kind}} is left to roll ({counts}). {advice} a host of your own with `/hunt prep`, and roll the rest.",
        kind=kind,
        played=played,
        ruled_out=ruled_out,
    )
