"""Hooks and afflictions."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from rules import limits
from rules.catalogue import describe
from rules.effects.mending import drop_mended
from rules.effects.numbers import gain_pathos
from rules.effects.stamps import character_stamp
from rules.events.parts import AfflictionExplained, ConsequenceKept, NotesDue
from rules.events.sheets import Cleared, Gained, HookChanged, HookDue
from rules.names import excerpt, fold
from rules.refusal import Refusal
from rules.state.sheet import HOOK_LENGTH, Hook, Sheet
from rules.state.table import Game
from rules.traits.index import affliction_named
from rules.turn import Turn


def slash_hook(turn: Turn, sheet: Sheet, hook: Hook, change: int = 1) -> None:
    before = hook.slashes
    hook.slashes = max(0, min(HOOK_LENGTH, before + change))
    drop_mended(sheet)
    turn.emit(HookChanged(who=sheet.who, name=hook.name, before=before, after=hook.slashes))
    if hook.due and before < hook.slashes:
        turn.prompt(
            HookDue(
                who=sheet.who,
                name=hook.name,
                consequence=consequence_of(turn.game, sheet, hook),
                whose=character_stamp(sheet),
            )
        )
        gain_pathos(turn, sheet)
        turn.reach("hook full", sheet, hook=hook.name)


def slash_hooks(turn: Turn, sheets: Iterable[Sheet], spare: Collection[str] = ()) -> list[str]:
    """Slash every hook that has room, except those in `spare`. Returns their keys."""
    slashed = []
    for sheet in sheets:
        for hook in sheet.now.hooks:
            key = hook_key(sheet, hook)
            if not hook.due and key not in spare:
                slash_hook(turn, sheet, hook)
                slashed.append(key)
    return slashed


def hook_key(sheet: Sheet, hook: Hook) -> str:
    """Imported sheets number their hooks alike, so an id alone does not tell hooks apart."""
    return f"{sheet.owner}/{hook.id}"


def hook_named(sheet: Sheet, name: str) -> Hook | None:
    return next((hook for hook in sheet.now.hooks if fold(hook.name) == fold(name)), None)


def consequence_of(game: Game, sheet: Sheet, hook: Hook) -> str:
    """What was written for it, or else for the hunt's affliction of that name."""
    if game.hunt and (written := game.hunt.consequences.get(_consequence_key(sheet, hook))):
        return written
    namesake = affliction_named(game, hook.name)
    return excerpt(namesake.notes or namesake.text)


def keep_consequence(turn: Turn, sheet: Sheet, hook: Hook, text: str, *, slashed: bool = True) -> None:
    hunt = turn.hunt
    held = {_consequence_key(each, own) for each in turn.game.sheets.values() for own in each.now.hooks}
    hunt.consequences = {key: kept for key, kept in hunt.consequences.items() if key in held}
    hunt.consequences[_consequence_key(sheet, hook)] = text
    turn.confirm(ConsequenceKept(who=sheet.who, hook=hook.name, consequence=text, slashed=slashed))


def _consequence_key(sheet: Sheet, hook: Hook) -> str:
    return f"{sheet.character.id}/{hook.id}"


def gain_hook(turn: Turn, sheet: Sheet, name: str, consequence: str = "") -> list[str]:
    """A new hook starts empty; gaining it again slashes it. Returns the key of a hook so slashed."""
    if hook := hook_named(sheet, name):
        if consequence:
            keep_consequence(turn, sheet, hook, consequence)
        slash_hook(turn, sheet, hook)
        return [hook_key(sheet, hook)]
    limits.check_room(sheet.now.hooks, limits.HOOKS, "hooks on a sheet")
    sheet.now.hooks.append(Hook(turn.new_id(), name))
    turn.emit(HookChanged(who=sheet.who, name=name, before=None, after=0))
    if consequence:
        keep_consequence(turn, sheet, sheet.now.hooks[-1], consequence)
    turn.reach("hook", sheet)
    return []


def afflict(turn: Turn, sheet: Sheet, name: str) -> None:
    if affliction_named(turn.game, name, sheet).unique:
        for other in turn.game.sheets.values():
            if other is not sheet and other.in_hunt and has_affliction(other, name):
                template = "Only one executioner has {affliction} at a time, and {name} has it."
                raise Refusal(template, affliction=name, name=other.name)
    _list_affliction(sheet, name)
    sheet.hurt = True
    for harm in sheet.now.harms:  # no amendment of an earlier hit takes this back
        harm.hurt_before = True
    turn.emit(Gained(who=sheet.who, what="affliction", name=name))
    gain_pathos(turn, sheet)
    _explain_affliction(turn, sheet, name)
    turn.reach("affliction", sheet)


def _explain_affliction(turn: Turn, sheet: Sheet, name: str) -> None:
    trait = affliction_named(turn.game, name, sheet)
    later = [
        effect for effect in trait.effects if effect.when != ("gain",)
    ]  # the rest is on this card already
    does = describe(replace(trait, effects=later)).does if any(not each.remind for each in later) else []
    explained = AfflictionExplained(
        text=trait.text, effects=[each.template.format_map(each.arguments) for each in does]
    )
    if (trait.text or does) and explained not in turn.public:
        turn.emit(explained)
    if trait.notes and (notes := NotesDue(name=trait.name, notes=trait.notes)) not in turn.prompts:
        turn.prompt(notes)


def clear_affliction(turn: Turn, sheet: Sheet, name: str) -> None:
    sheet.now.afflictions.remove(name)
    turn.emit(Cleared(who=sheet.who, what="affliction", name=name))


def impose(turn: Turn, sheet: Sheet, condition: str) -> None:
    """A condition is listed with the afflictions, but earns no pathos or XP."""
    _list_affliction(sheet, condition)
    turn.emit(Gained(who=sheet.who, what="condition", name=condition))


def has_affliction(sheet: Sheet, name: str) -> bool:
    return fold(name) in map(fold, sheet.now.afflictions)


def _list_affliction(sheet: Sheet, name: str) -> None:
    if not has_affliction(sheet, name):
        limits.check_room(sheet.now.afflictions, limits.ENTRIES, "afflictions on a sheet")
        sheet.now.afflictions.append(name)
