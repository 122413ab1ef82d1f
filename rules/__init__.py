"""The game's rules, with no Discord, SQL, clock or randomness."""

# Each kind of change adds its key to the trait language when it is defined, so they come before any trait is read.
from rules.traits import standing_changes
from rules.triggers import instant_changes

__all__ = ["instant_changes", "standing_changes"]
