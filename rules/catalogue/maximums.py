"""What a character's traits add to its maximums, for numbers that were written down elsewhere."""

from collections.abc import Iterable
from typing import TypeVar

from rules.catalogue.entries import granted
from rules.catalogue.resolving import NO_LIBRARY, index_library, resolve
from rules.documents.amount import LARGEST
from rules.documents.character import GROUP_OF, Character
from rules.documents.trait import Trait

Key = TypeVar("Key", bound=str)


def added_to(character: Character, keys: Iterable[Key]) -> dict[Key, int]:
    """Add up what a character's traits always give to these maximums. One that nothing changes is left out."""
    library = index_library(character.from_library.traits()) if character.from_library else NO_LIBRARY
    listed = [
        resolve(trait, kind, library) for kind, group in GROUP_OF.items() for trait in character.traits(group)
    ]
    gifts = granted([trait.name for trait in character.defiances], character.agenda.partition(":")[0])
    unlisted = [entry for entry in gifts if all(trait.entry is not entry for trait in listed)]
    effects = [
        effect
        for trait in (*listed, *(resolve(Trait(name=entry.name), entry.kind, library) for entry in unlisted))
        for effect in trait.effects
        if "always" in effect.when
        and effect.on != "ally"
        and not (effect.remind or effect.only or effect.at_least or effect.below)
    ]
    totals = {
        key: sum(amount for effect in effects if isinstance(amount := effect.changes.get(key), int))
        for key in keys
    }
    return {key: max(-LARGEST, min(LARGEST, total)) for key, total in totals.items() if total}
