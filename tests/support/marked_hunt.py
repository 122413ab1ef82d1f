"""A hunt with a marker in every hidden text, and the search for those markers."""

import re

from rules.documents.plan import (
    Entry,
    Handout,
    Lead,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedReaction,
    PreparedTask,
    PressureLevel,
    Profile,
    RandomTable,
    Row,
    Trace,
    Trauma,
)
from rules.documents.trait import Trait
from tests.support.marked_pictures import marked_picture, pictures_named_in

MARKER = "Xyzzy"


class Leak(AssertionError):
    pass


def markers(seen):
    """A picture's id counts as the picture."""
    texts = [each.everything() for each in seen]
    texts += [data.decode() for text in texts for data in pictures_named_in(text).values()]
    return {found for text in texts for found in re.findall(rf"(?i){MARKER}\w*", text)}


def marked_trait(hidden, name):
    """It can be used in every way, and asks and reminds by itself too."""
    ways = ["use", "move", "threat", "complication", "reaction"]
    effects = [
        {"strain": 1, "when": ways, "ask": hidden(f"{name}UseAsk")},
        {"hard": True, "when": "always", "ask": hidden(f"{name}RollAsk")},
        {"stress_dealt": 1, "when": "always", "ask": hidden(f"{name}HitAsk")},
        {"stress": 1, "when": "risk 6", "choice": hidden(f"{name}Choice")},
        {"remind": hidden(f"{name}Reminder"), "when": "pressure"},
    ]
    return Trait(name=hidden(name), text=hidden(f"{name}Text"), notes=hidden(f"{name}Notes"), effects=effects)


def marked_parts(shown, hidden):
    def words(name):
        return {"name": shown(name), "description": shown(f"{name}Seen"), "notes": hidden(f"{name}Notes")}

    reaction = PreparedReaction(**words("Reaction") | {"name": hidden("Reaction")}, die=4)
    return {
        "opponents": [
            PreparedOpponent(**words("Foe"), reactions=[reaction], traits=[marked_trait(hidden, "Knack")])
        ],
        "clocks": [PreparedClock(**words("Timer"), length=1)],
        "tasks": [PreparedTask(**words("Chore"), length=1)],
        "tables": [
            RandomTable(name=hidden("Table"), notes=hidden("TableNotes"), rows=[Row(text=hidden("Row"))])
        ],
        "pressure_levels": [PressureLevel(level=1, description=shown("Level"), notes=hidden("LevelNotes"))],
    }


def marked_plan(shown=lambda field: f"Public {field}", hidden=lambda field: MARKER + field):
    """Each text has a marker of its own. `shown` is for those that the players get in the end."""
    profile = Profile(
        type="ogre",
        name=hidden("Name"),
        host=hidden("Host"),
        notes=hidden("Character"),
        traumas=[Trauma(question=shown(f"Question{n}"), answer=hidden(f"Answer{n}")) for n in (1, 2, 3)],
        domains=[marked_trait(hidden, "Domain")],
        afflictions=[
            Trait(name=shown("Affliction"), text=shown("AfflictionText"), notes=hidden("AfflictionNotes"))
        ],
        moves=[Entry(name=hidden("Move"), notes=hidden("MoveNotes"))],
        traces=[Trace(name=shown("Trace"), length=3, notes=hidden("TraceNotes"))],
        pressure=hidden("Pressure"),
        targets=[Entry(name=hidden("Target"), notes=hidden("TargetNotes"))],
        out_of_control=hidden("OutOfControl"),
    )
    unseen = Lead(
        name=hidden("Lead"),
        kind="person",
        description=hidden("Description"),
        notes=hidden("UnseenNotes"),
        gives=["host"],
    )
    later = Lead(
        name=shown("Later"), description=shown("Found"), notes=hidden("LaterNotes"), leads_to=[unseen.id]
    )
    opening = Lead(
        name=shown("Opening"),
        kind="place",
        opening=True,
        description=shown("Seen"),
        notes=hidden("LeadNotes"),
        gives=["palace"],
        leads_to=[unseen.id, later.id],
    )
    for part, name in (
        (profile, "Anomaly"),
        (profile.traces[0], "Trace"),
        (later, "Later"),
        (opening, "Opening"),
    ):
        part.portrait = marked_picture(shown(f"{name}Portrait"))
    unseen.portrait = marked_picture(hidden("UnseenPortrait"))
    opening.handouts = [Handout(name=hidden("HandoutName"), picture=marked_picture(hidden("Handout")))]
    parts = marked_parts(shown, hidden)
    for field in ("opponents", "clocks", "tasks", "tables"):
        setattr(opening, field, [each.id for each in parts[field]])
    return Plan(
        anomalies=[profile],
        title=shown("Title"),
        incident=shown("Incident"),
        palace=hidden("Palace"),
        notes=hidden("Notes"),
        leads=[unseen, opening, later],
        **parts,
    )
