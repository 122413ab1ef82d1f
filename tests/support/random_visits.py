"""Random use of a `DirectTable`: commands, screens, autocomplete, and controls and forms from earlier cards."""

from collections import deque
from typing import Literal, get_args, get_origin

import msgspec

from cogs.controls.ids import MENU, read_address
from cogs.features.sheets.advances import NAMED_PURCHASES
from cogs.screens import PAGES
from cogs.text.help_pages import topics
from rules.catalogue.libraries import trait_key
from rules.data import MOVES
from rules.features.scenes import NextScene
from rules.names import name_hash
from rules.triggers.foes import USED_AS, open_moves
from tests.support.direct_table import EVERYONE
from tests.support.discord_limits import FILE_UPLOAD
from tests.support.engine_table import ADMIN
from tests.support.random_play import DEPUTY, PLAYERS
from tests.support.rules_table import STRANGER

PEOPLE = (*PLAYERS, STRANGER, ADMIN, DEPUTY)
SCREENS = sorted(PAGES, key=lambda kind: kind.__name__)


def random_screen(rng, table, kind=None):
    """Its fields name things that exist, hidden or not, as a lucky guess might."""
    kind = kind or rng.choice(SCREENS)
    chosen = {
        field.name: rng.choice(_values(table, field) or ["1"])
        for field in msgspec.structs.fields(kind)
        if field.required or rng.random() < 0.5
    }
    return kind(**chosen)


def _values(table, field):
    if field.name == "buy":
        return list(NAMED_PURCHASES)
    if get_origin(field.type) is Literal:
        return get_args(field.type)
    if field.type is bool:
        return [False, True]
    game, hunt = table.game, table.game.hunt
    plan = hunt.plan if hunt else None
    reactions = hunt.scene.fight.reactions if hunt and hunt.scene.fight else []
    sheets = game.sheets.values()
    match field.name:
        case "who":
            return [*game.sheets, STRANGER.id]
        case "asked":
            return [None, NextScene(kind="conflict", name="The stairs", fighters="Ada")]
        case "prepared":
            return list(table.plan_labels())
        case "hunt":
            return [each.id for each in (*game.past, hunt) if each]
        case "name":
            hidden = [each.name for profile in (plan.anomalies if plan else ()) for each in profile.domains]
            known = [(kind, trait.name) for kind, trait in game.library.traits()]
            keys = [trait_key(*each) for each in (*known, *(("domain", name) for name in hidden))]
            leads = [name_hash(each.name) for each in plan.leads[:3]] if plan else []
            return ["Fury", "Beast", "pathos", "e", "Public", "Xyz", *keys, *leads]
        case "picture":
            return plan and sorted(plan.picture_ids())
        case "topic":
            return list(topics())
        case "which" | "foe":
            return ["A", "B"]
        case "roll" | "reaction":
            return hunt and [each.id for each in (*reactions, *hunt.scene.rolls[-2:])]
        case "call":
            return hunt and [each.id for each in hunt.scene.calls]
        case "id":
            return hunt and hunt.moves
        case "move":
            return list(MOVES)
        case "old":
            first = plan and plan.anomalies[0]
            return plan and [
                name_hash(each.name) for each in (*plan.leads[:3], *first.domains, *first.traces[:2])
            ]
        case "table":
            return plan and [name_hash(each.name) for each in plan.tables]
        case "lead":
            return plan and [name_hash(each.name) for each in plan.leads[:3]]
        case "using":
            return hunt and [move.key for how in USED_AS.values() for move in open_moves(game, how)]
        case "harm":
            return [harm.id for sheet in sheets for harm in sheet.now.harms]
        case "session":
            return [debrief.id for sheet in sheets for debrief in sheet.debriefs]
    return [1, 2, 3, 6] if field.type is int else None


def kind_of(data):
    """The name of the intent that a control carries."""
    call = read_address(data["custom_id"]).call
    return (data["values"][0] if call.startswith(MENU) else call).partition(":")[0]


class Scrollback:
    """The cards and forms that people still have before them. Most clicks go to the latest."""

    def __init__(self, rng, people=PEOPLE):
        self.rng, self.people = rng, people
        self.cards, self.forms = deque(maxlen=300), deque(maxlen=20)

    def keep(self, seen):
        self.cards += [each for each in seen if each.kind == "message" and each.payload["rows"]]
        self.forms += [each for each in seen if each.kind == "form"]

    def control(self):
        """Someone, a card, and what their click on it sends."""
        card = self._recent(self.cards)
        return self._user_of(card), card, self.rng.choice(card.controls())[1]

    def form(self):
        form = self._recent(self.forms)
        return self._user_of(form), form

    def answers(self, text):
        """Fills a form with `text`. It never posts a preview as it stands, or makes a lead an opening one."""
        seed = self.rng.random()

        def answer(field):
            rng = type(self.rng)(f"{seed}{field['custom_id']}")
            if field["type"] == FILE_UPLOAD:  # these tables have nowhere to fetch a file from
                return ""
            if "options" not in field:
                digits = field["max_length"] <= 4
                typed = str(rng.randint(0, 5)) if digits else f"{text} {rng.choice('abc')}"
                return typed[: field["max_length"]] if field["required"] or rng.random() < 0.6 else ""
            values = [option["value"] for option in field["options"] if "opening" not in option["value"]]
            most = min(len(values), max(field["min_values"], min(2, field["max_values"])))
            return rng.sample(values, rng.randint(field["min_values"], most))

        return answer

    def _recent(self, items):
        return items[-1 - min(len(items) - 1, int(self.rng.expovariate(self.rng.choice((0.5, 0.5, 0.02)))))]

    def _user_of(self, seen):
        """Now and then it is someone else, since every click has to be authorised by itself."""
        if seen.viewer is EVERYONE or self.rng.random() < 0.15:
            return self.rng.choice(self.people)
        return next(person for person in self.people if person.id == seen.viewer)
