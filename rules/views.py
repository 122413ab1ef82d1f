"""What players may see of a table, as types that have no room for a secret."""

from msgspec import Struct
from msgspec.structs import replace

from rules.documents.plan import TRAUMAS, LeadKind, Ticks
from rules.documents.preferences import TableSettings
from rules.state.base import Who
from rules.state.hunt import (
    PRESSURE_LENGTH,
    TENSION_LENGTH,
    Anomaly,
    Complication,
    Ending,
    Hunt,
    TagKind,
    TraumaState,
)
from rules.state.scene import Call, Fight, Scene, SceneKind
from rules.state.sheet import Sheet
from rules.state.table import Table


class TagView(Struct):
    kind: TagKind
    name: str
    slashes: int
    length: int
    ticks: Ticks | None = None
    complication: Complication | None = None


class TraumaView(Struct):
    number: int
    question: str
    state: TraumaState
    answer: str  # as the Admin posted it


class AnomalyView(Struct):
    letter: str
    type: str
    status: str  # "", "retreated", "at_mercy", "executed" or "spared"
    traumas: list[TraumaView]
    revealed: dict[str, str]


class LeadView(Struct):
    name: str
    kind: LeadKind
    description: str
    through: list[str]
    opening: bool


class HuntView(Struct):
    id: str
    title: str
    incident: str
    ending: Ending | None
    scene: str
    scene_number: int
    scene_kind: SceneKind
    scene_name: str
    out_of_control: bool
    tags: list[TagView]
    anomalies: list[AnomalyView]
    fight: Fight | None
    calls: list[Call]
    setups: list[Who]
    rest_vote: str | None
    rest_votes: list[int]
    leads_known: int


class BoardView(Struct):
    admin: int | None
    settings: TableSettings
    hunt: HuntView | None
    sheets: list[Sheet]


def public_tags(hunt: Hunt, settings: TableSettings) -> list[TagView]:
    """Return the tags that players can see: tension, pressure, fought anomalies and all other open, unhidden ones."""
    tags = [
        TagView("tension", "Tension", hunt.tension, TENSION_LENGTH),
        TagView("pressure", "Pressure", hunt.pressure, PRESSURE_LENGTH),
    ]
    for anomaly in hunt.anomalies:
        if anomaly.fought:
            length = hunt.execution_length(anomaly, settings.execution_base)
            tags.append(
                TagView("execution", hunt.execution_name(anomaly), min(anomaly.slashes, length), length)
            )
    return tags + [
        TagView(tag.kind, tag.name, tag.slashes, tag.length, tag.ticks, tag.complication)
        for tag in hunt.tags
        if not (tag.hidden or tag.done)
    ]


def without_public_slashes(hunt: Hunt) -> Hunt:
    """Return a copy of a hunt without the numbers that change at every roll, for the Admin's DM.

    The board shows those anyway.
    """
    return replace(
        hunt,
        scene=Scene(id=hunt.id),
        tension=0,
        setups=[],
        anomalies=[
            replace(each, slashes=each.slashes * (not each.fought), taken=0) for each in hunt.anomalies
        ],
        tags=[
            replace(tag, slashes=tag.slashes * tag.hidden) for tag in hunt.tags if tag.hidden or tag.opponent
        ],
    )


def known_leads(hunt: Hunt) -> list[LeadView]:
    """Return the leads that the table has found, as players see them.

    One that was removed from the plan is left out.
    """
    leads = {lead.id: lead for lead in hunt.plan.leads if lead.id in hunt.found}
    return [
        LeadView(
            name=lead.name,
            kind=lead.kind,
            description=lead.description,
            through=[leads[source].name for source in sources if source in leads],
            opening=lead.opening and not sources,
        )
        for key, sources in hunt.found.items()
        if (lead := leads.get(key))
    ]


def confided_leads(hunt: Hunt, user: int) -> list[LeadView]:
    """Return the leads that were given to this player privately, for their eyes only."""
    return [
        LeadView(name=lead.name, kind=lead.kind, description=lead.description, through=[], opening=False)
        for lead in hunt.confided_to(user)
    ]


def board_view(table: Table) -> BoardView:
    """Return what the public board may show of a table, without its secrets."""
    hunt, settings = table.game.hunt, table.desk.settings
    sheets = [sheet for sheet in table.game.sheets.values() if sheet.presence in ("present", "away")]
    return BoardView(table.desk.admin, settings, _hunt_view(hunt, settings) if hunt else None, sheets)


def _hunt_view(hunt: Hunt, settings: TableSettings) -> HuntView:
    """Return what the players may see of a hunt."""
    scene = hunt.scene
    return HuntView(
        id=hunt.id,
        title=hunt.plan.title,
        incident=hunt.plan.incident,
        ending=hunt.ending,
        scene=scene.id,
        scene_number=scene.number,
        scene_kind=scene.kind,
        scene_name=scene.name,
        out_of_control=hunt.out_of_control,
        tags=public_tags(hunt, settings),
        anomalies=[anomaly_view(hunt, anomaly) for anomaly in hunt.anomalies],
        fight=scene.fight,
        calls=scene.calls,
        setups=[setup.by for setup in hunt.setups],
        rest_vote=scene.rest_vote,
        rest_votes=scene.rest_votes,
        leads_known=sum(lead.id in hunt.found for lead in hunt.plan.leads),
    )


def anomaly_view(hunt: Hunt, anomaly: Anomaly) -> AnomalyView:
    """Return what the players may see of an anomaly: its type, status, traumas and revealed facts."""
    profile = hunt.profile(anomaly)
    numbers = [anomaly.trauma_number(index) for index in range(TRAUMAS)]
    traumas = [
        TraumaView(
            number, profile.question(index), anomaly.traumas[index], anomaly.revealed.get(str(number), "")
        )
        for index, number in enumerate(numbers)
    ]
    status = anomaly.ending or ("at_mercy" if anomaly.at_mercy else "retreated" if anomaly.trapped else "")
    facts = {what: text for what, text in anomaly.revealed.items() if not what.isdigit()}
    return AnomalyView(hunt.letter(anomaly), profile.type_name, status, traumas, facts)
