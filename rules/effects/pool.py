"""Building a roll's pool, and paying for it."""

from rules.dice import MAX_ADVANTAGE
from rules.effects.hooks import gain_hook
from rules.effects.numbers import change_number
from rules.effects.strain import Payment, pay
from rules.events.rolls import BargainGain, BargainStruck, Edge, SetupChanged, Source, SourceKind
from rules.names import tidy_name
from rules.refusal import Refusal
from rules.state.base import Who
from rules.state.sheet import Rollable, Sheet
from rules.turn import Turn


class Pool:
    """Advantage dice are taken cheapest first, and whatever does not fit under the cap is not paid for."""

    def __init__(self, turn: Turn, sheet: Sheet, sources: list[Source]) -> None:
        self.turn = turn
        self.sheet = sheet
        self.sources = sources
        self.capped = False
        self.hooks_slashed: list[str] = []
        self._room = MAX_ADVANTAGE

    def gather(
        self,
        skill: Rollable | None,
        bonus: int,
        edge: Edge | None,
        bargain: BargainGain | None,
        hook: str,
        payment: Payment | None,
        agony: bool,
    ) -> None:
        if not 0 <= bonus <= MAX_ADVANTAGE:
            raise Refusal("`bonus` runs from 0 to {most}.", most=MAX_ADVANTAGE)
        if bonus:
            self._add("bonus", dice=bonus)
        assists = self.sheet.now.assists
        while assists and self._add("ally", assists[0]):
            del assists[0]
        if edge:
            self._use_setup(edge)
        if bargain or hook:
            self._strike_bargain(bargain, hook, powers=skill == "mental")
        if payment and (skill == "mental" or self._add(payment)):
            pay(self.turn, self.sheet, payment)
        if agony:
            self._burn_pathos()

    def _add(self, kind: SourceKind, giver: Who | None = None, dice: int = 1) -> bool:
        if dice > self._room:
            self.capped = True
            return False
        self._room -= dice
        self.sources.append(Source(kind, dice, giver.name, giver.id) if giver else Source(kind, dice))
        return True

    def _use_setup(self, edge: Edge) -> None:
        setups = self.turn.hunt.setups
        if not setups:
            raise Refusal("No setup is waiting. Someone has to succeed with `/roll setup:True` first.")
        if edge != "die" or self._add("setup", setups[0].by):
            self.turn.emit(SetupChanged(setups.pop(0).by, edge))

    def _strike_bargain(self, gain: BargainGain | None, hook: str, *, powers: bool) -> None:
        if gain is None or not hook:
            raise Refusal("A bargain needs both `bargain`, for what you gain, and `hook`, for what it costs.")
        gives_die = gain == "die" or (gain == "burst" and not powers)
        if not gives_die or self._add("bargain"):
            self.turn.emit(BargainStruck(self.sheet.who, gain))
            self.hooks_slashed = gain_hook(self.turn, self.sheet, tidy_name(hook))

    def _burn_pathos(self) -> None:
        sheet, scene = self.sheet, self.turn.hunt.scene
        if sheet.agony_used:
            raise Refusal(
                "{name} has used Extreme Agony this session. Roll without `agony`.", name=sheet.name
            )
        if scene.agony_used:
            raise Refusal("Someone has used Extreme Agony in this scene. Roll without `agony`.")
        if not sheet.pathos:
            raise Refusal("{name} has no pathos to burn. Roll without `agony`.", name=sheet.name)
        sheet.agony_used = scene.agony_used = True
        self.sources.append(Source("agony", sheet.pathos))
        change_number(self.turn, sheet, "pathos", -sheet.pathos)
