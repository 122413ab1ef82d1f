"""The screens on which the Admin reads and writes a hunt."""

from typing import Literal

from cogs.controls.screens import AdminScreen, Screen
from rules.actions.prep import Group
from rules.documents.plan import LeadKind
from rules.files.hunt_file import HuntFormat


class PlanScreen(AdminScreen, kw_only=True):
    prepared: str | None = None
    which: str | None = None


class ShowPrepared(Screen):
    role = "host"
    own_table = True


class PrepareForm(Screen):
    role = "host"
    own_table = True


class ShowPlan(PlanScreen):
    pass


class PlanForm(PlanScreen):
    part: Literal["nature", "host", "palace", "character", "pressure", "second"]


class TraumaForm(PlanScreen):
    number: int


class ShowEntries(PlanScreen):
    group: Group


class EntryForm(PlanScreen):
    group: Group
    old: str | None = None


class ConfirmDiscard(PlanScreen):
    pass


class ExportHunt(PlanScreen):
    format: HuntFormat = "markdown"
    part: int = 1


class ShowLoaded(PlanScreen):
    """What was understood of a file, and what was held back."""

    start: int = 0  # how many held-back quotes to skip


class ShowPublicText(PlanScreen):
    """Every word of a hunt that the players may come to read."""


class ShowSection(PlanScreen):
    """Notes under a heading of the Admin's own."""

    number: int


class LeadForm(PlanScreen):
    old: str | None = None
    kind: LeadKind = "person"  # of a new one
