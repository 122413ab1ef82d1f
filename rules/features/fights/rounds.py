"""The course of a fight: ending a round, defending, fleeing, splitting the party and switching a complication."""

from rules.context import Context
from rules.events.fights import Defended, LeftFight, PartySplit, RoundBegan
from rules.intents import AdminAction, SheetAction, check_current
from rules.mechanics.hits import Hit, defend_as_usual, land
from rules.mechanics.modifiers import EndingRound, modifiers_for
from rules.mechanics.roster import named_sheets, withdraw
from rules.mechanics.scenes import offer_round_end, spend_action
from rules.mechanics.tags import report_complication, tick_clocks
from rules.names import name_hash, pick_one
from rules.refusal import Refusal
from rules.state.table import Table


class EndRound(AdminAction):
    round: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the fight is still in the round that this button ends."""
        return self.round == table.hunt.current_fight().round_id

    def apply(self, context: Context) -> None:
        fight = context.fight
        check_current(self.round, fight.round_id, "a round")
        still_open = [reaction.number for reaction in fight.reactions]
        fighters, next_round = context.fighters(), context.new_id()
        named = [sheet.who for sheet in fighters]
        context.emit(
            RoundBegan(number=fight.round + 1, fighters=named, still_open=still_open, round=next_round)
        )
        for sheet in fighters:
            if tolls := modifiers_for(context.game, EndingRound(sheet=sheet)):
                land(context, Hit(sheet=sheet, base=0, dealt=tolls))
        tick_clocks(context, "round")
        fight.round_id, fight.round, fight.acted = next_round, fight.round + 1, []
        fight.threatened = fight.trace_reacted = False
        context.reach("round")


class Defend(SheetAction):
    players_choice = True

    ally: int

    def apply(self, context: Context) -> None:
        """Spend an executioner's action on defending an ally against their next stress."""
        sheet = context.fighter(self.acting(context).owner)
        ally = context.fighter(self.ally)
        if ally is sheet:
            raise Refusal("You can only defend someone else. Pick an ally.")
        if ally.owner in context.fight.defenders:
            raise Refusal("{name} is defended already, and defence does not stack.", name=ally.name)
        context.fight.defenders[ally.owner] = sheet.owner
        defend_as_usual(context.game, ally)  # whatever was chosen for a defence that was broken off
        context.emit(Defended(who=sheet.who, ally=ally.who))
        context.reach("defend", sheet, ally=ally.character.id)
        spend_action(context, [sheet])


class Flee(SheetAction):
    players_choice = True

    def apply(self, context: Context) -> None:
        sheet = context.fighter(self.acting(context).owner)
        if any(each.severe and each.severe.target == sheet.owner for each in context.fight.reactions):
            raise Refusal("A severe attack is about to hit {name}. Flee once it has landed.", name=sheet.name)
        context.fight.leave(sheet.owner)
        aimed = [each.number for each in context.fight.reactions if each.is_aimed_at(sheet.owner)]
        context.emit(LeftFight(who=sheet.who, fled=True, still_aimed=aimed))
        offer_round_end(context)


class SplitParty(AdminAction):
    """Say which executioners are in the fight. The rest are outside it."""

    fighters: str = ""  # empty: everyone

    def apply(self, context: Context) -> None:
        fight = context.fight
        everyone = [sheet for sheet in context.game.sheets.values() if sheet.in_hunt]
        inside = named_sheets(context, self.fighters) if self.fighters else everyone
        outside = [sheet for sheet in everyone if sheet not in inside]
        if {sheet.owner for sheet in outside} == set(fight.outside):
            raise Refusal("Those are the fighters already. Name everyone who is in, like `Ada, Bo`.")
        fight.outside = [sheet.owner for sheet in outside]
        for owner in fight.outside:
            withdraw(context, owner)
        context.emit(
            PartySplit(
                inside=[sheet.who for sheet in context.fighters()], outside=[sheet.who for sheet in outside]
            )
        )
        offer_round_end(context)


class SwitchComplication(AdminAction):
    """Turn a complication on or off, or limit it to some executioners."""

    name: str | None = None
    active: bool | None = None  # with neither this nor `only`, it flips
    only: str | None = None  # names, or "all"

    def is_live(self, table: Table) -> bool:
        """Whether the complication is unfinished, and not switched this way already."""
        return any(
            self.name == name_hash(tag.name) and tag.complication.active != self.active
            for tag in table.hunt.tags
            if tag.complication and not tag.done
        )

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        tags = [(tag.name, tag) for tag in hunt.tags if tag.complication and not tag.done]
        tag = pick_one(self.name, tags, "complication", unavailable=(each.name for each in hunt.tags))
        details = tag.complication
        assert details is not None
        before = details.active, details.only
        if self.only is not None:
            everyone = self.only.strip().casefold() in ("all", "everyone")
            details.only = [] if everyone else [sheet.owner for sheet in named_sheets(context, self.only)]
        active = self.active
        if active is None:
            active = details.active if self.only is not None else not details.active
        if active and (other := hunt.complication(details.effect)) and other is not tag:
            raise Refusal("“{name}” has that effect now, and effects do not stack.", name=other.name)
        details.active = active
        if before == (details.active, details.only):
            raise Refusal("“{name}” stands so already.", name=tag.name)
        report_complication(context, tag, details)
