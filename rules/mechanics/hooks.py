"""Hooks and afflictions."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from rules import limits
from rules.catalogue import describe
from rules.catalogue.describing import own_text
from rules.catalogue.entries import entries
from rules.context import Context
from rules.events.prep import AfflictionExplained, ConsequenceKept, NotesDue
from rules.events.sheets import Cleared, Gained, HookChanged, HookDue
from rules.mechanics.numbers import gain_pathos
from rules.mechanics.rest_dice import drop_mended
from rules.mechanics.stamps import character_stamp
from rules.names import excerpt, fold, is_name_hash, is_whole_name, name_hash, pick, tidy_name
from rules.refusal import NearMiss, Refusal
from rules.state.sheet import HOOK_LENGTH, Hook, Sheet
from rules.state.table import Game
from rules.traits.index import affliction_named

_ALIKE = 80  # per cent


def slash_hook(context: Context, sheet: Sheet, hook: Hook, change: int = 1) -> None:
    """Add or erase slashes on a hook. Filling it gives pathos, and tells the Admin that its consequence is due."""
    before = hook.slashes
    hook.slashes = max(0, min(HOOK_LENGTH, before + change))
    drop_mended(sheet)
    context.emit(HookChanged(who=sheet.who, name=hook.name, before=before, after=hook.slashes))
    if hook.due and before < hook.slashes:
        context.prompt(
            HookDue(
                who=sheet.who,
                name=hook.name,
                consequence=consequence_of(context.game, sheet, hook),
                whose=character_stamp(sheet),
            )
        )
        gain_pathos(context, sheet)
        context.reach("hook full", sheet, hook=hook.name)


def slash_hooks(context: Context, sheets: Iterable[Sheet], spare: Collection[str] = ()) -> list[str]:
    """Slash every hook that has room, except those in `spare`. Returns their keys."""
    slashed = []
    for sheet in sheets:
        for hook in sheet.now.hooks:
            key = hook_key(sheet, hook)
            if not hook.due and key not in spare:
                slash_hook(context, sheet, hook)
                slashed.append(key)
    return slashed


def hook_key(sheet: Sheet, hook: Hook) -> str:
    """Return a key that identifies a hook across the table.

    Imported sheets number their hooks alike, so an id alone would not.
    """
    return f"{sheet.owner}/{hook.id}"


def hook_named(sheet: Sheet, name: str) -> Hook | None:
    return next((hook for hook in sheet.now.hooks if fold(hook.name) == fold(name)), None)


def consequence_of(game: Game, sheet: Sheet, hook: Hook) -> str:
    """Return what happens when a hook fills: the text written for it, or else that of the affliction with its name."""
    if game.hunt and (written := game.hunt.consequences.get(_consequence_key(sheet, hook))):
        return written
    namesake = affliction_named(game, hook.name)
    return excerpt(namesake.notes or namesake.text)


def keep_consequence(context: Context, sheet: Sheet, hook: Hook, text: str, *, slashed: bool = True) -> None:
    """Store the Admin's secret text for what happens when a hook fills."""
    hunt = context.hunt
    held = {_consequence_key(each, own) for each in context.game.sheets.values() for own in each.now.hooks}
    hunt.consequences = {key: kept for key, kept in hunt.consequences.items() if key in held}
    hunt.consequences[_consequence_key(sheet, hook)] = text
    context.confirm(ConsequenceKept(who=sheet.who, hook=hook.name, consequence=text, slashed=slashed))


def _consequence_key(sheet: Sheet, hook: Hook) -> str:
    """Return the key under which the hunt stores a hook's consequence."""
    return f"{sheet.character.id}/{hook.id}"


def gain_hook(context: Context, sheet: Sheet, name: str, consequence: str = "") -> list[str]:
    """Give a sheet a new, empty hook, or slash the one that it has by that name.

    Return a slashed hook's key in a list, which is empty for a new one.
    """
    if hook := hook_named(sheet, name):
        if consequence:
            keep_consequence(context, sheet, hook, consequence)
        slash_hook(context, sheet, hook)
        return [hook_key(sheet, hook)]
    limits.check_room(sheet.now.hooks, limits.HOOKS, "hooks on a sheet")
    sheet.now.hooks.append(Hook(context.new_id(), name))
    context.emit(HookChanged(who=sheet.who, name=name, before=None, after=0))
    if consequence:
        keep_consequence(context, sheet, sheet.now.hooks[-1], consequence)
    context.reach("hook", sheet)
    return []


def clear_hook(context: Context, sheet: Sheet, hook: Hook) -> None:
    sheet.now.hooks.remove(hook)
    drop_mended(sheet)
    context.emit(Cleared(who=sheet.who, what="hook", name=hook.name))


def affliction_meant(context: Context, typed: str) -> str:
    """Return the name of the affliction that someone has typed.

    A slip for a known one is refused, and a name in quotes is their own.
    """
    name, game = tidy_name(typed), context.game
    if len(name) > 2 and name[0] in '"“' and name[-1] in '"”':
        return tidy_name(name[1:-1])
    profiles = game.hunt.plan.anomalies if game.hunt else []
    lists = [*(profile.afflictions for profile in profiles), game.library.afflictions]
    written = [each.name for listed in lists for each in listed]
    own = [each.name for sheet in game.sheets.values() for each in sheet.character.afflictions]
    shipped = [entry.name for entry in entries("affliction")]
    if any(fold(name) == fold(each) for each in (*written, *own, *shipped)):
        return name
    offered = {each: each for each in (*(written if context.by_admin else ()), *shipped)}
    if is_name_hash(name) or any(is_whole_name(name, each) for each in offered):
        return pick(name, offered.items(), "affliction")
    if near := process.extract(name, list(offered), scorer=fuzz.ratio, processor=fold, score_cutoff=_ALIKE):
        raise NearMiss(
            "No affliction is called “{typed}”. The nearest: {names}. For one of your own, put its name in quotes.",
            name,
            {name_hash(each): each for each, _, _ in near},
        )
    return name


def afflict(context: Context, sheet: Sheet, name: str) -> None:
    """Give a sheet an affliction, with the pathos that it earns, and explain it.

    One that is unique is refused while someone else has it.
    """
    if other := _sole_holder(context.game, name, besides=sheet):
        template = "Only one executioner has {affliction} at a time, and {name} has it."
        raise Refusal(template, affliction=name, name=other.name)
    _list_affliction(sheet, name)
    sheet.hurt = True
    for harm in sheet.now.harms:  # no amendment of an earlier hit takes this back
        harm.hurt_before = True
    context.emit(Gained(who=sheet.who, what="affliction", name=name))
    gain_pathos(context, sheet)
    _explain_affliction(context, sheet, name)
    context.reach("affliction", sheet)


def _explain_affliction(context: Context, sheet: Sheet, name: str) -> None:
    """Tell the table what an affliction does, and the Admin its notes, once in an action."""
    trait = affliction_named(context.game, name, sheet)
    later = [
        effect for effect in trait.effects if effect.when != ("gain",)
    ]  # the rest is on this card already
    does = describe(replace(trait, effects=later)).does if any(not each.remind for each in later) else []
    explained = AfflictionExplained(
        text=own_text(trait, sheet.cat) or trait.gist,
        effects=[each.template.format_map(each.arguments) for each in does],
    )
    if (explained.text or does) and explained not in context.public:
        context.emit(explained)
    if trait.notes and (notes := NotesDue(name=trait.name, notes=trait.notes)) not in context.prompts:
        context.prompt(notes)


def _sole_holder(game: Game, name: str, *, besides: Sheet) -> Sheet | None:
    """Return who else in the hunt has this affliction, if it is one that only one executioner has at a time."""
    others = (each for each in game.sheets.values() if each is not besides and each.in_hunt)
    holder = next((each for each in others if has_affliction(each, name)), None)
    return holder if holder and affliction_named(game, name, besides).unique else None


def clear_taken_over(context: Context, sheet: Sheet) -> None:
    """Rid an executioner who returns of each unique affliction that another has been given meanwhile."""
    for name in list(sheet.now.afflictions):
        if _sole_holder(context.game, name, besides=sheet):
            clear_affliction(context, sheet, name)


def clear_affliction(context: Context, sheet: Sheet, name: str) -> None:
    sheet.now.afflictions.remove(name)
    context.emit(Cleared(who=sheet.who, what="affliction", name=name))


def impose(context: Context, sheet: Sheet, condition: str) -> None:
    """Put a condition on a sheet. It is listed with the afflictions, but earns no pathos or XP."""
    _list_affliction(sheet, condition)
    context.emit(Gained(who=sheet.who, what="condition", name=condition))


def has_affliction(sheet: Sheet, name: str) -> bool:
    return fold(name) in map(fold, sheet.now.afflictions)


def _list_affliction(sheet: Sheet, name: str) -> None:
    """Add a name to a sheet's afflictions, unless it is there already."""
    if not has_affliction(sheet, name):
        limits.check_room(sheet.now.afflictions, limits.ENTRIES, "afflictions on a sheet")
        sheet.now.afflictions.append(name)
