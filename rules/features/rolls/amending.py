"""Correcting a roll or a hit, while keeping whatever has happened since."""

from rules import limits
from rules.context import Context
from rules.events.rolls import RollAmended
from rules.intents import AdminAction, check_range
from rules.mechanics.harm import amend_harm
from rules.mechanics.reactions import announce_open, foes_answering
from rules.mechanics.roll_results import flip_outcome, move_slashes, set_risky, untouched_reaction
from rules.mechanics.roster import named_sheet
from rules.mechanics.targets import find_target
from rules.refusal import Refusal
from rules.state.modifier import Change, Source, is_on
from rules.state.scene import RollRecord, Scene
from rules.state.sheet import Harm, Sheet


class AmendRoll(AdminAction):
    roll: str | None = None
    who: int | None = None
    hard: bool | None = None
    risky: bool | None = None
    target: str | None = None

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        record = self._record(context, hunt.scene)
        terms = is_on(record.changes, "hard"), record.risk is not None, record.target
        hits, old_target = record.successes, record.target
        risky = terms[1] if self.risky is None else self.risky
        if self.target is not None and self.target not in (old_target, hunt.tag_name(old_target)):
            record.target = find_target(hunt, self.target, record.in_fight)
        if record.target and record.purpose != "action":
            raise Refusal("That kind of roll slashes nothing, so it has no target.")
        if self.hard is not None:
            record.chosen = [change for change in record.chosen if change.quantity != "hard"]
            ruling = Change(quantity="hard", by=1 if self.hard else -1, source=Source(kind="amendment"))
            record.chosen.append(ruling)
        hard = is_on(record.changes, "hard")
        if terms == (hard, risky, record.target):
            raise Refusal("That roll stands so already. Change its `hard`, `risky` or `target`.")
        now = record.successes
        context.emit(
            RollAmended(
                roller=record.rollers[0],
                faces=record.faces,
                pool=record.pool,
                hard=hard,
                successes=now,
                successes_before=hits,
                risky=risky,
                target=hunt.tag_name(record.target),
                changes=record.changes,
                roll=record.id,
            )
        )
        if bool(hits) != bool(now):
            _check_may_flip(context, record)
            flip_outcome(context, record)
        move_slashes(context, record, old_target)
        if risky != (record.risk is not None):
            set_risky(context, record, risky=risky)
        elif record.target != old_target and (reaction := untouched_reaction(context, record)):
            reaction.foes = foes_answering(hunt, record.foes, record.target)
            announce_open(context, reaction)

    def _record(self, context: Context, scene: Scene) -> RollRecord:
        """Return the roll to amend: the one named by id or by its roller, or else the latest."""
        if self.roll is None or self.roll[:1].isdigit() or any(each.id == self.roll for each in scene.rolls):
            record = find_roll(scene, self.roll, self.who)
        else:
            record = find_roll(scene, None, named_sheet(context, self.roll).owner)
        if self.who not in (None, *(roller.id for roller in record.rollers)):
            raise Refusal("That roll is not one of <@{who}>'s. Give `roll` or `who`, not both.", who=self.who)
        return record


class AmendHarm(AdminAction):
    who: int
    amount: int
    harm: str | None = None

    def apply(self, context: Context) -> None:
        sheet = context.executioner(self.who)
        harm = find_harm(sheet, self.harm)
        check_range("amount", self.amount, 0, 1 if harm.kind == "injury" else limits.NUMBER)
        if harm.amount == self.amount:
            raise Refusal("That hit stands at {amount} already.", amount=self.amount)
        amend_harm(context, sheet, harm, self.amount)


def find_roll(scene: Scene, key: str | None, who: int | None) -> RollRecord:
    """Return the scene's roll with this id or, with no id, the latest by `who` or by anyone.

    It refuses if there is none.
    """
    for record in reversed(scene.rolls):
        if record.id == key if key else who in (None, *(roller.id for roller in record.rollers)):
            return record
    raise Refusal(
        "That is not among this scene's last {count} rolls, which are all that can be amended. "
        "Use `/undo`, or correct the numbers with `/tag slash` and `/sheet set`.",
        count=limits.AMENDABLE_ROLLS,
    )


def find_harm(sheet: Sheet, key: str | None) -> Harm:
    """Return the sheet's amendable hit with this id, or else its latest. It refuses if there is none."""
    for harm in reversed(sheet.now.harms):
        if harm.kind != "healing" and key in (None, harm.id):
            return harm
    raise Refusal(
        "That is not among the recent hits on {name} that can be amended. Use `/sheet set` or `/undo`.",
        name=sheet.name,
    )


def _check_may_flip(context: Context, record: RollRecord) -> None:
    """Refuse to turn a roll's outcome if it settled a threat, or if the pathos that it gave has been spent."""
    if record.purpose == "negate":
        raise Refusal("That would change whether the threat landed. Use `/undo`, or amend the harm itself.")
    if record.successes and not all(context.game.sheets[owner].pathos for owner in record.pathos):
        raise Refusal("The pathos from that miss has been spent since. Use `/undo` or `/tag slash`.")
