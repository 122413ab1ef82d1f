"""Two tables in mid-fight, built through an engine: one with everything at its limit, and a usual one.

Each function wants an empty channel, works with any dice, and returns the table. `text(label, length)`
writes every text. It has to keep within `length`, and to give different labels different texts.
"""

from itertools import count

from rules import limits
from rules.context import Actor
from rules.documents.base import id_from_name
from rules.documents.character import Character
from rules.documents.plan import DOMAINS, TRAUMAS, Entry, Lead, Plan, Profile, Trace, Trauma
from rules.documents.preferences import Preferences
from rules.documents.table_documents import StoredDocument, TableDocuments
from rules.documents.trait import Trait
from rules.engine import Procedure, Request, perform
from rules.features.anomaly import MarkTrauma, PostAnswer, RevealFact
from rules.features.condition import AddHook, Stress
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tables.moving import ImportTable
from rules.features.tags import AddOpponent, AddTag
from rules.features.tension import Tension
from rules.files.hunt_file import examples
from rules.files.table_file import TableFile
from rules.limits import MAX_CAT
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt, Setup
from rules.state.scene import Scene
from rules.state.sheet import MAX_MAXIMUM, MAX_PATHOS, Condition, Debrief, Hook, Sheet
from rules.state.table import Desk, Game, PastHunt

# Ids of 19 digits, the longest that Discord can issue.
ADMIN = Actor(9_000_000_000_000_000_000, "Admin")
PLAYERS = tuple(Actor(ADMIN.id + n, f"Player {n}") for n in range(1, limits.EXECUTIONERS + 1))
USUAL_PLAYERS = PLAYERS[:5]
FIRST_REQUEST = 8_000_000_000_000_000_000

SHEET_LISTS = ("agenda_items", "bold_items", "defiances", "powers", "abilities", "gear", "marks")
_A_HIT = {"dice": 1, "rolled": "4"}


def padded(filler):
    """A `text` that follows each label with `filler`, up to the very limit."""
    return lambda label, length: (f"{label} {filler * length}")[: length - 1] + "."


plain_text = padded("and so on ")


async def fill_usual_table(engine, place):
    """Five executioners fight an example's anomaly. One reaction is open, and can be countered."""
    do = _player_at(engine, place)
    key = next(key for key, plan in examples().items() if len(plan.anomalies) == 1)
    await do(ADMIN, StartHunt(prepared=key))
    for player in USUAL_PLAYERS:
        await do(player, Join())
    for intent in (
        NextScene(),
        Tension(3),
        MarkTrauma(1, "discovered"),
        AddTag("The last train", 6, "scene"),
    ):
        await do(ADMIN, intent)
    await do(USUAL_PLAYERS[1], AddHook("Followed"))
    await do(USUAL_PLAYERS[2], Stress(2))
    await do(ADMIN, NextScene("execution"))
    await do(ADMIN, AddOpponent("security"))
    await do(USUAL_PLAYERS[0], Roll(**_A_HIT, risk=4))
    return await engine.table_at(place)


async def fill_crowded_table(engine, place, text=plain_text, *, prepared=limits.PREPARED_HUNTS):
    """Two anomalies, and every list and text as long as it may be. All but one lead and one tag are public."""
    do = _player_at(engine, place)
    await do(ADMIN, ImportTable(file=_file(text, prepared)))
    await do(ADMIN, Tension(3))
    await do(ADMIN, NextScene("execution", text("Scene", limits.NAME)))
    for number in range(1, TRAUMAS * len(ANOMALY_KEYS) + 1):
        await do(ADMIN, MarkTrauma(number, "discovered"))
        await do(ADMIN, PostAnswer(number, text(f"Posted {number}", limits.TEXT)))
    for which in ANOMALY_KEYS:
        for what in ("name", "cat", "form", "host", "palace", "domains"):
            await do(ADMIN, RevealFact(what, which, text(f"Revealed {what} {which}", limits.TEXT)))
    await do(ADMIN, AddTag(text("Hidden", limits.NAME), limits.TAG_LENGTH, "round", hidden=True))
    for n in range(1, limits.TAGS):
        name = text(f"Tag {n}", limits.NAME)
        details = {
            part: text(f"Foe {n} {part}", limits.TEXT) for part in ("description", "facts", "reactions")
        }
        special = text(f"Foe {n} special", limits.LINE)
        foe = AddOpponent(name=name, length=limits.TAG_LENGTH, special=special, **details)
        await do(ADMIN, foe if n % 2 else AddTag(name, limits.TAG_LENGTH))
    everyone = " ".join(f"<@{player.id}>" for player in PLAYERS[1:])
    for n in range(limits.OPEN_REACTIONS):
        note = text(f"Roll {n}", limits.LINE)
        await do(PLAYERS[0], Roll(**_A_HIT, risk=4, target="none", teamwork=everyone, note=note))
    for player in PLAYERS:
        await do(ADMIN, CallForRoll(player.id, target="none", note=text(f"Call {player.name}", limits.LINE)))
    return await engine.table_at(place)


def full_plan(text=plain_text, label="Hunt"):
    names = [text(f"{label} lead {n}", limits.NAME) for n in range(limits.LEADS)]
    plan = Plan(
        anomalies=[_profile(text, f"{label} {key}") for key in ANOMALY_KEYS],
        title=text(label, limits.NAME),
        **{part: text(f"{label} {part}", limits.TEXT) for part in ("incident", "palace", "notes")},
    )
    plan.leads = [
        Lead(
            name=name,
            opening=n < limits.LEADS - 1,
            description=text(f"{label} about {n}", limits.LINE),
            notes=text(f"{label} lead notes {n}", limits.TEXT),
            gives=plan.critical_facts(),
            leads_to=[id_from_name(names[(n + step) % limits.LEADS]) for step in range(1, limits.LINKS + 1)],
        )
        for n, name in enumerate(names)
    ]
    return plan


def _profile(text, label):
    def entries(what, many, shape=Entry):
        return [
            shape(
                name=text(f"{label} {what} {n}", limits.NAME),
                notes=text(f"{label} on {what} {n}", limits.TEXT),
            )
            for n in range(many)
        ]

    return Profile(
        type=text(f"{label} type", limits.NAME),
        cat=MAX_CAT,
        name=text(f"{label} name", limits.NAME),
        traumas=[
            Trauma(
                question=text(f"{label} question {n}", limits.LINE),
                answer=text(f"{label} answer {n}", limits.TEXT),
            )
            for n in range(TRAUMAS)
        ],
        domains=entries("domain", DOMAINS, Trait),
        afflictions=entries("affliction", limits.ENTRIES, Trait),
        moves=entries("move", limits.ENTRIES),
        targets=entries("target", limits.ENTRIES),
        traces=[
            Trace(name=each.name, length=limits.TAG_LENGTH, notes=each.notes)
            for each in entries("trace", limits.ENTRIES)
        ],
        **{p: text(f"{label} {p}", limits.TEXT) for p in ("host", "notes", "pressure", "out_of_control")},
    )


def _file(text, prepared):
    ids, game = _ids(1), _game(text)
    safety = {text(f"Topic {n:02}", limits.LINE): "leave_out" for n in range(limits.SAFETY_TOPICS)}
    documents = [game.hunt.plan, *(full_plan(text, f"Prepared {n}") for n in range(prepared))]
    documents += [sheet.character for sheet in game.sheets.values()]
    for document in documents:
        document.id = next(ids)
    stored = TableDocuments({document.id: StoredDocument.of(document) for document in documents})
    return TableFile(desk=Desk(preferences=Preferences(safety=safety)), game=game, documents=stored, log=[])


def _game(text):
    ids = _ids(2)
    sheets = {player.id: _sheet(text, f"P{n}", player.id, ids) for n, player in enumerate(PLAYERS, 1)}
    plan = full_plan(text)
    hunt = Hunt(
        next(ids),
        plan,
        [Anomaly(key) for key in ANOMALY_KEYS],
        Scene(next(ids)),
        setups=[Setup(next(ids), sheet.who) for sheet in list(sheets.values())[: limits.SETUPS]],
        found={lead.id: [] for lead in plan.leads if lead.opening},
    )
    past = [
        PastHunt(next(ids), "Ogre", "executed", text(f"Past {n}", limits.NAME))
        for n in range(limits.PAST_HUNTS)
    ]
    return Game(sheets, hunt, past)


def _sheet(text, label, owner, ids):
    def several(what, length, many=limits.ENTRIES):
        return [text(f"{label} {what} {n}", length) for n in range(many)]

    return Sheet(
        owner=owner,
        character=Character(
            name=text(label, limits.NAME),
            agenda=text(f"{label} agenda", limits.LINE),
            notes=text(f"{label} notes", limits.TEXT),
            **{what: several(what, limits.LINE) for what in SHEET_LISTS},
        ),
        cat=MAX_CAT,
        strain=1,
        base_strain_cap=50,
        pathos=MAX_PATHOS,
        debriefs=[Debrief(next(ids)) for _ in range(limits.UNANSWERED_DEBRIEFS)],
        now=Condition(
            stress=10,
            injuries=1,
            bursts_spent=10,
            kit_drawn=several("drawn", limits.LINE),
            hooks=[Hook(next(ids), name, 1) for name in several("hook", limits.NAME, limits.HOOKS)],
            afflictions=several("affliction", limits.NAME),
        ),
        **dict.fromkeys(("missions", "xp", "scrip", "scars"), limits.NUMBER),
        **dict.fromkeys(("max_stress", "max_injuries", "max_bursts", "max_kit"), MAX_MAXIMUM),
    )


def _ids(series):
    """As long as those that the engine makes."""
    return (f"{n:x}01" for n in count(FIRST_REQUEST - series * 10**6))


def _player_at(engine, place):
    requests = count(FIRST_REQUEST)

    async def do(actor, intent):
        request = Request(next(requests), place, actor)
        await (
            perform(engine, request, intent)
            if isinstance(intent, Procedure)
            else engine.play(request, intent)
        )

    return do
