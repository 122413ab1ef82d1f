"""Using a trait, and ticking a box that a trait has left on a card."""

from msgspec.structs import replace

from rules.actions.base import Action, check_range, refuse_unused
from rules.actions.rolls import Roll
from rules.dice import Dice
from rules.documents.amount import as_sum
from rules.effects.harm import check_not_dying
from rules.names import pick
from rules.refusal import Refusal, Stale
from rules.state.sheet import Sheet
from rules.state.table import Game, Table
from rules.state.traits import TraitUse
from rules.traits.answering import boxes_open_to, tick
from rules.traits.boxes import TraitBox, read_ticks, use_boxes
from rules.traits.clauses import HeldTrait
from rules.traits.costs import costs_bursts
from rules.traits.foes import use_foe_trait
from rules.traits.holders import Holder, holder_of, holders
from rules.traits.open_box import OpenBox
from rules.traits.questions import open_boxes
from rules.traits.take_backs import likely_ally, take_back_stamp
from rules.traits.using import use_without_roll
from rules.turn import Actor, Turn

_OF_A_ROLL = (
    "hard", "risky", "target", "agony", "teamwork", "setup", "edge", "bargain", "hook", "weapon", "risk", "call",
)  # fmt: skip


class Use(Roll, kw_only=True):
    """It is a roll if the trait rolls, or if a skill or dice are given."""

    name: str  # or a trait's key, which also says whose it is
    ally: int | None = None
    bursts: int | None = None  # where the trait leaves that open
    allow: bool = False
    stamp: str | None = None  # of what a button was drawn to take back

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> None:
        return None

    def is_live(self, table: Table) -> bool:
        game = table.game
        return self.stamp is None or any(
            self._is_current(game, held, holder.sheet)
            for holder in holders(game)
            if holder.sheet and (held := holder.holdings.by_key.get(self.name))
        )

    def apply(self, turn: Turn) -> None:
        holder, held = self._find(turn)
        if self.allow and not turn.by_admin:
            raise Refusal("Only the Admin can `allow` a use.")
        if not held.usable or (holder.foe and held.effects and not held.at("use")):
            raise Refusal(_why_not_by_use(held), trait=held.name)
        if self.in_secret:
            raise Refusal("A use shows on the sheet, so it cannot be secret.")
        if holder.sheet is None:
            self._use_for_foe(turn, holder, held)
            return
        sheet = turn.executioner(holder.sheet.owner)
        if self.stamp and not self._is_current(turn.game, held, sheet):
            raise Stale(
                "What that button was for has changed since, so nothing was done. `/use` still works."
            )
        self._check_options(turn, sheet, held)
        chosen = replace(self, name=held.key, who=sheet.owner)
        skip = held.box(held.trait.skip_roll) if held.trait.skip_roll else ""
        asks_to_roll = bool(self.skill or self.dice is not None or self.rolled)
        boxes = chosen._ticked(turn.game, sheet) if asks_to_roll or held.trait.roll else self._own_ticks(held)
        ticked = [box.key for box in boxes]
        if asks_to_roll or (held.trait.roll and skip not in ticked):
            if skip in ticked:
                raise Refusal("“{box}” spares the roll. Leave it out, or the roll.", box=held.trait.skip_roll)
            Roll.apply(replace(chosen, skill=self.skill or held.trait.roll), turn)
            return
        self._refuse_options("That trait makes no roll unless you give a `skill` or `dice`.")
        if not costs_bursts(held):
            refuse_unused("That trait costs no burst.", pay=self.pay)
        if not any("avert" in each.changes for each in held.at("use")):
            check_not_dying(sheet)
        use = chosen._use_of(turn.game, held)
        use_without_roll(
            turn, sheet, held, use, ticked, allowed=self.allow, skipped=skip in ticked, note=self.note
        )

    def _find(self, turn: Turn) -> tuple[Holder, HeldTrait]:
        """A player is told of no foe's trait, not even that a name is one."""
        game = turn.game
        turn.hunt  # noqa: B018 (refuses when no hunt is running)
        known = [holder for holder in holders(game) if holder.sheet or turn.by_admin]
        for holder in known:
            held = holder.holdings.by_key.get(self.name)
            if held and (self.who is None or (holder.sheet and holder.sheet.owner == self.who)):
                return holder, held
        among = [holder for holder in known if holder.foe and self.who is None]
        if not (among and turn.actor.id not in game.sheets):
            among.append(holder_of(game, turn.executioner(self.who)))
        named = [(holder, held) for holder in among for held in holder.traits]
        usable = {held.name for _, held in named if held.usable}
        named = [pair for pair in named if pair[1].usable or pair[1].name not in usable]
        advice = "`/sheet learn` adds one." if among[-1].sheet else "For a player's, add `who`."
        keyed = next((pair for pair in named if pair[1].key == self.name), None)
        return keyed or pick(self.name, [(pair[1].name, pair) for pair in named], "trait", advice)

    def _use_for_foe(self, turn: Turn, holder: Holder, held: HeldTrait) -> None:
        turn.discreet = True
        self._refuse_options(
            "A foe's trait makes no roll, and costs nothing.", "skill", "dice", "rolled", "pay", "bursts"
        )
        if self.ally is not None and not any(each.personal for each in held.at("use")):
            refuse_unused("That trait falls on no executioner.", ally=self.ally)
        victims = [] if self.ally is None else [turn.ally(self.ally)]
        ticked = [box.key for box in self._own_ticks(held)]
        turn.narrate(self.note)
        use_foe_trait(turn, holder, held, "use", victims=victims, ticked=ticked, allowed=self.allow)

    def _check_options(self, turn: Turn, sheet: Sheet, held: HeldTrait) -> None:
        cost, on = held.trait.cost, {each.effect.on for each in held.at("use")}
        if self.ally is not None:
            if not on & {"ally", "anyone"}:
                refuse_unused("That trait has no ally to pick.", ally=self.ally)
            if turn.ally(self.ally) is sheet and "anyone" not in on:
                raise Refusal("{trait} is for someone else. Pick an ally.", trait=held.name)
            if not turn.ally(self.ally).present:
                raise Refusal("{name} is away. Pick someone who is here.", name=turn.ally(self.ally).name)
        if self.bursts is not None:
            if not cost.up_to:
                refuse_unused("That trait's cost is fixed.", bursts=self.bursts)
            check_range("bursts", self.bursts, min(cost.up_to, as_sum(cost.bursts).flat), cost.up_to)

    def _refuse_options(self, why: str, *others: str) -> None:
        """Those of a roll, and these."""
        given = {name: getattr(self, name) for name in (*_OF_A_ROLL, *others)}
        refuse_unused(why, bonus=self.bonus or None, **given)

    def _is_current(self, game: Game, held: HeldTrait, user: Sheet) -> bool:
        sheet = user if self.ally is None else game.sheets.get(self.ally)
        return sheet is not None and self.stamp == take_back_stamp(game, held, sheet)

    def _own_ticks(self, held: HeldTrait) -> list[TraitBox]:
        return read_ticks(self.tick, use_boxes(held)) if self.tick else []

    def _ticked(self, game: Game, sheet: Sheet, extra: tuple[TraitBox, ...] = ()) -> list[TraitBox]:
        held = holder_of(game, sheet).holdings.by_key[self.name]
        itself = TraitBox(held.key, held, "", [], uses=True)
        return [itself, *super()._ticked(game, sheet, tuple(use_boxes(held)))]

    def _use_of(self, game: Game, held: HeldTrait) -> TraitUse:
        use = super()._use_of(game, held)
        if held.key == self.name:
            # A button that names no ally is for its holder.
            ally = game.sheets[self.ally] if self.ally else None if self.stamp else likely_ally(game, held)
            for_an_ally = all(each.effect.on != "anyone" for each in held.at("use"))
            if ally and not (for_an_ally and ally.owner == self.who):
                use.ally = ally.character.id
            use.bursts = self.bursts
        return use

    def _is_allowed(self) -> bool:
        return self.allow


class DrawGear(Use):
    """Gear from the sheet's list, at its own cost."""

    def _find(self, turn: Turn) -> tuple[Holder, HeldTrait]:
        holder = holder_of(turn.game, turn.executioner(self.who))
        gear = [(held.name, held) for held in holder.traits if held.trait.kind == "gear"]
        return holder, pick(self.name, gear, "gear", "For anything else, give its `points`.")


def _why_not_by_use(held: HeldTrait) -> str:
    ways = [how for how in ("move", "threat", "complication", "reaction") if held.at(how)]
    return (
        "{trait} works by itself. `/lookup` says when."
        if not ways
        else "{trait} is for `/move` or `/reaction`."
    )


class TickBox(Action):
    box: str  # its key, or its label
    question: str | None = None  # how its id ends, which narrows the search: the key is of the whole id

    def is_live(self, table: Table) -> bool:
        return self._is_open(table.game, secret_too=True)

    def _is_open(self, game: Game, *, secret_too: bool) -> bool:
        known = (each for each in game.traits.questions if secret_too or not each.secret)
        asked = (each for each in known if each.id.endswith(self.question or ""))
        return any(box.key == self.box for each in asked for box in open_boxes(game, each))

    def apply(self, turn: Turn) -> None:
        boxes = boxes_open_to(turn.game, turn.actor.id, turn.by_admin, self.question)
        box = next((box for box in boxes if box.key == self.box), None)
        if box is None and self.question:
            if self._is_open(turn.table.game, secret_too=False):  # a guess at a foe's box must learn nothing
                raise Refusal("That box is for another executioner, or for the Admin.")
            raise Stale("That box has been ticked, or its moment has passed.")
        box = box or self._typed(boxes)
        turn.discreet = box.question.secret
        tick(turn, box)

    def _typed(self, boxes: list[OpenBox]) -> OpenBox:
        if not boxes:
            raise Refusal(
                "No card has a box waiting for you. Traits leave them after a roll, a hit or a rest."
            )
        newest = {box.name: box for box in reversed(boxes)}
        by_label = [(box.name.removeprefix(f"{box.held.name}: "), box) for box in newest.values()]
        return pick(self.box, [*newest.items(), *by_label], "box")
