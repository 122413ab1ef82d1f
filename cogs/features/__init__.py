"""What people see and use, by subject. A subject's commands, screens, forms and card lines sit together.

Importing this package imports every module in it, which registers their `@draws` and `@tells` functions.
"""

import pkgutil
from importlib import import_module

from cogs.commands import FeatureCog
from cogs.features.anomaly import AnomalyCommands
from cogs.features.condition import ConditionCommands
from cogs.features.fate import FateCommands
from cogs.features.fights.defences import DefenceCommands
from cogs.features.fights.reacting import ReactionCommands
from cogs.features.fights.rounds import RoundCommands
from cogs.features.help import HelpCommands
from cogs.features.hunts import HuntCommands
from cogs.features.leads.clues import ClueCommands
from cogs.features.leads.lead_commands import LeadCommands
from cogs.features.library import LibraryCommands
from cogs.features.lookup import LookupCommands
from cogs.features.pictures import PictureCommands
from cogs.features.prep.prepared_parts import RandomTableCommands
from cogs.features.rest import RestCommands
from cogs.features.rolls.amending import AmendCommands
from cogs.features.rolls.rolling import RollCommands
from cogs.features.scenes import SceneCommands
from cogs.features.sheets.advances import AdvanceCommands
from cogs.features.sheets.sessions import SessionCommands
from cogs.features.sheets.showing import SheetCommands
from cogs.features.tables.safety import SafetyCommands
from cogs.features.tables.settings import TableCommands
from cogs.features.tables.undo import UndoCommands
from cogs.features.tags import TagCommands
from cogs.features.tension import TensionCommands
from cogs.features.trait_use import TraitCommands

# In the order of docs/commands.md.
COGS: tuple[type[FeatureCog], ...] = (
    RollCommands,
    AmendCommands,
    TraitCommands,
    HuntCommands,
    SceneCommands,
    TensionCommands,
    RestCommands,
    ReactionCommands,
    DefenceCommands,
    RoundCommands,
    AnomalyCommands,
    TagCommands,
    RandomTableCommands,
    ConditionCommands,
    FateCommands,
    SheetCommands,
    AdvanceCommands,
    SessionCommands,
    LeadCommands,
    ClueCommands,
    PictureCommands,
    LibraryCommands,
    LookupCommands,
    HelpCommands,
    SafetyCommands,
    UndoCommands,
    TableCommands,
)

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
