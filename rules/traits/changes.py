"""The changes that happen once. Each refuses before it has changed anything, or not at all."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.catalogue import roll_on
from rules.documents.effect import HarmKind
from rules.effects.anomaly import mend_anomaly
from rules.effects.attacks import dealt_by
from rules.effects.harm import avert_harm, erase_injuries, heal_stress, take_injury
from rules.effects.hits import Hit, land
from rules.effects.hooks import afflict, clear_affliction, gain_hook, has_affliction, slash_hook
from rules.effects.numbers import change_number
from rules.effects.opponents import prepared_id
from rules.effects.rejudging import reroll
from rules.effects.rest_dice import add_rest_die, reroll_rest_dice
from rules.effects.tags import add_tag, free_name, remove_tag, slash_tag
from rules.events.sheets import Gained
from rules.events.traits import FreeBurstChanged
from rules.names import fold
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Hunt, Opponent, Tag
from rules.state.scene import Reaction
from rules.state.sheet import MAX_MAXIMUM, Sheet
from rules.state.traits import Moment
from rules.traits.clauses import Clause
from rules.traits.holders import Holder
from rules.traits.targets import record_for
from rules.turn import Turn


class Firing(Struct):
    """An effect that has been set off, with its amounts rolled."""

    turn: Turn
    holder: Holder
    clause: Clause
    moment: Moment
    amounts: dict[str, int]
    reaction: Reaction | None = None  # that a foe's trait is used as
    harms: list[str] = []  # the ids of the hits that it has dealt


def change_sheet(firing: Firing, key: str, sheet: Sheet) -> None:
    if key in _ON_A_SHEET:
        _ON_A_SHEET[key](firing, sheet)
    else:
        change_number(firing.turn, sheet, key, firing.amounts[key])


def hit_of(sheet: Sheet, amount: int, harm: HarmKind | None) -> Hit:
    return Hit(
        sheet=sheet,
        base=amount,
        nonlethal=harm == "nonlethal",
        irreducible=harm == "irreducible",
        fatal=harm == "fatal",
    )


def random_affliction(turn: Turn, anomaly: Anomaly) -> str:
    """A d6 on the anomaly's own list, or else on its type's."""
    profile = turn.hunt.profile(anomaly)
    if not (profile.afflictions or roll_on("affliction", profile.type, 1)):
        raise Refusal("The anomaly has no afflictions to roll for. The Admin names one.")
    face = turn.d6()
    if profile.afflictions:
        return profile.afflictions[(face - 1) % len(profile.afflictions)].name
    entry = roll_on("affliction", profile.type, face)
    assert entry is not None
    return entry.name


def _stress(firing: Firing, sheet: Sheet) -> None:
    turn, amount, reaction = firing.turn, firing.amounts["stress"], firing.reaction
    if amount > 0:
        hit = hit_of(sheet, amount, firing.clause.effect.harm)
        dealt = dealt_by(turn.game, reaction, [sheet]) if reaction else ()
        hit = replace(hit, dealt=dealt, reaction=reaction, from_within=firing.holder.sheet is sheet)
        firing.harms.append(land(turn, hit).id)
    elif amount and sheet.now.stress:
        heal_stress(turn, sheet, -amount)


def _injuries(firing: Firing, sheet: Sheet) -> None:
    amount = firing.amounts["injuries"]
    for _ in range(min(amount, sheet.max_injuries + 1)):
        take_injury(firing.turn, sheet)
    if amount < 0:
        erase_injuries(firing.turn, sheet, -amount)


def _reroll(firing: Firing, sheet: Sheet) -> None:
    turn, how = firing.turn, firing.clause.effect.reroll
    if how == "rest dice":
        reroll_rest_dice(turn, sheet)
    elif record := record_for(turn.game, firing.clause, firing.moment, sheet):
        reroll(turn, record, how if isinstance(how, str) else "all")
    else:
        raise Refusal("{name} has made no roll in this scene.", name=sheet.name)


def _clear(firing: Firing, sheet: Sheet) -> None:
    turn, now = firing.turn, sheet.now
    match firing.clause.effect.clear:
        case "stress" if now.stress:
            heal_stress(turn, sheet, now.stress)
        case "hooks":
            for hook in now.hooks:
                if hook.slashes and not hook.due:
                    slash_hook(turn, sheet, hook, -1)
        case "itself":
            for name in [name for name in now.afflictions if fold(name) == fold(firing.clause.held.name)]:
                clear_affliction(turn, sheet, name)
        case "affliction" if len(now.afflictions) > 1:
            turn.reach("cure", sheet, offered=[firing.clause.ref])
        case "affliction" if now.afflictions:
            clear_affliction(turn, sheet, now.afflictions[0])
        case "affliction":
            raise Refusal("{name} has no affliction to end.", name=sheet.name)


def _free_burst(firing: Firing, sheet: Sheet) -> None:
    sheet.now.free_bursts = min(MAX_MAXIMUM, sheet.now.free_bursts + 1)
    firing.turn.emit(FreeBurstChanged(who=sheet.who, gained=True))


def _affliction(firing: Firing, sheet: Sheet) -> None:
    turn, name = firing.turn, firing.clause.changes["affliction"]
    if name == "random":
        name = random_affliction(turn, _anomalies(turn.hunt, firing)[0])
    if has_affliction(sheet, name):
        raise Refusal("{name} has {affliction} already.", name=sheet.name, affliction=name)
    afflict(turn, sheet, name)


def _bold_item(firing: Firing, sheet: Sheet) -> None:
    item, items = firing.clause.changes["bold_item"], sheet.character.bold_items
    if fold(item) not in map(fold, items):
        limits.check_room(items, limits.ENTRIES, "bold items on a sheet")
        firing.turn.edit(sheet.character, by_play=True).bold_items.append(item)
        firing.turn.emit(Gained(who=sheet.who, what="bold_item", name=item))


def _set_out(firing: Firing, key: str) -> None:
    turn, name = firing.turn, firing.clause.changes[key]
    hunt = turn.hunt
    limits.check_room(
        [tag for tag in hunt.tags if not (tag.hidden or tag.done)], limits.TAGS, "tags in a hunt"
    )
    details = None
    if key == "tag":
        for old in [tag for tag in hunt.tags if fold(tag.name) == fold(name)]:
            if old.kind == "task" and not old.hidden:
                remove_tag(turn, old)
    else:
        trace = isinstance(firing.holder.foe, Anomaly)
        details = Opponent(
            kind="anomaly" if trace else "human", trace=trace, prepared=prepared_id(hunt, name)
        )
    length = max(1, min(limits.TAG_LENGTH, firing.amounts["tag_length"]))
    add_tag(turn, Tag(id=turn.new_id(), name=free_name(hunt, name), length=length, opponent=details))


def _heal(firing: Firing, key: str) -> None:
    turn, foe, amount = firing.turn, firing.holder.foe, firing.amounts[key]
    hunt = turn.hunt
    if isinstance(foe, Tag):
        if foe.slashes and amount:
            slash_tag(turn, foe, -amount)
    else:
        mend_anomaly(turn, _anomalies(hunt, firing)[0], amount)


def _anomalies(hunt: Hunt, firing: Firing) -> list[Anomaly]:
    """The likeliest first."""
    meant = hunt.anomaly(firing.holder.key) or hunt.anomaly(firing.moment.foe)
    return [meant] if meant else hunt.fighting() or hunt.anomalies


_ON_A_SHEET: dict[str, Callable[[Firing, Sheet], object]] = {
    "avert": lambda firing, sheet: avert_harm(firing.turn, sheet),
    "reroll": _reroll,
    "stress": _stress,
    "injuries": _injuries,
    "recover": lambda firing, sheet: add_rest_die(firing.turn, sheet, firing.amounts["recover"]),
    "clear": _clear,
    "free_burst": _free_burst,
    "hook": lambda firing, sheet: gain_hook(firing.turn, sheet, firing.clause.changes["hook"]),
    "affliction": _affliction,
    "bold_item": _bold_item,
}
ON_THE_SCENE: dict[str, Callable[[Firing, str], None]] = {
    "tag": _set_out,
    "opponent": _set_out,
    "heal": _heal,
}
