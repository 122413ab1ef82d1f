"""The rest of a fight: rounds, defending, fleeing, complications, threats and severe attacks."""

from rules.actions.base import AdminAction, SheetAction, check_current
from rules.effects.diverting import defend_as_usual
from rules.effects.hits import Hit, land
from rules.effects.modifiers import EndingRound, modifiers_for
from rules.effects.roster import named_sheets, withdraw
from rules.effects.rounds import offer_round_end, spend_action
from rules.effects.severe import land_severe, pending_severe, roll_stamp, severe_warning
from rules.effects.stamps import check_stamp
from rules.effects.tags import report_complication, tick_clocks
from rules.events.conflict import Defended, LeftFight, PartySplit, RoundBegan, SevereHelped
from rules.names import handle, pick_one
from rules.refusal import Refusal
from rules.state.table import Table
from rules.triggers.threats import end_threat, has_nobody_left, pending_threat, threat_warning
from rules.turn import Turn


class EndRound(AdminAction):
    round: str | None = None

    def is_live(self, table: Table) -> bool:
        return self.round == table.hunt.current_fight().round_id

    def apply(self, turn: Turn) -> None:
        fight = turn.fight
        check_current(self.round, fight.round_id, "a round")
        still_open = [reaction.number for reaction in fight.reactions]
        fighters = turn.fighters()
        turn.emit(
            RoundBegan(
                number=fight.round + 1, fighters=[sheet.who for sheet in fighters], still_open=still_open
            )
        )
        for sheet in fighters:
            if tolls := modifiers_for(turn.game, EndingRound(sheet=sheet)):
                land(turn, Hit(sheet=sheet, base=0, dealt=tolls))
        tick_clocks(turn, "round")
        fight.round_id, fight.round, fight.acted = turn.new_id(), fight.round + 1, []
        fight.threatened = fight.trace_reacted = False
        turn.reach("round")


class Defend(SheetAction):
    ally: int

    def apply(self, turn: Turn) -> None:
        sheet = turn.fighter(self.acting(turn).owner)
        ally = turn.fighter(self.ally)
        if ally is sheet:
            raise Refusal("You can only defend someone else. Pick an ally.")
        if ally.owner in turn.fight.defenders:
            raise Refusal("{name} is defended already, and defence does not stack.", name=ally.name)
        turn.fight.defenders[ally.owner] = sheet.owner
        defend_as_usual(turn.game, ally)  # whatever was chosen for a defence that was broken off
        turn.emit(Defended(who=sheet.who, ally=ally.who))
        turn.reach("defend", sheet, ally=ally.character.id)
        spend_action(turn, [sheet])


class Flee(SheetAction):
    def apply(self, turn: Turn) -> None:
        sheet = turn.fighter(self.acting(turn).owner)
        if any(each.severe and each.severe.target == sheet.owner for each in turn.fight.reactions):
            raise Refusal("A severe attack is about to hit {name}. Flee once it has landed.", name=sheet.name)
        turn.fight.leave(sheet.owner)
        aimed = [each.number for each in turn.fight.reactions if each.is_aimed_at(sheet.owner)]
        turn.emit(LeftFight(who=sheet.who, fled=True, still_aimed=aimed))
        offer_round_end(turn)


class SplitParty(AdminAction):
    fighters: str = ""  # empty: everyone

    def apply(self, turn: Turn) -> None:
        fight = turn.fight
        everyone = [sheet for sheet in turn.game.sheets.values() if sheet.in_hunt]
        inside = named_sheets(turn, self.fighters) if self.fighters else everyone
        outside = [sheet for sheet in everyone if sheet not in inside]
        if {sheet.owner for sheet in outside} == set(fight.outside):
            raise Refusal("Those are the fighters already. Name everyone who is in, like `Ada, Bo`.")
        fight.outside = [sheet.owner for sheet in outside]
        for owner in fight.outside:
            withdraw(turn, owner)
        turn.emit(
            PartySplit(
                inside=[sheet.who for sheet in turn.fighters()], outside=[sheet.who for sheet in outside]
            )
        )
        offer_round_end(turn)


class SwitchComplication(AdminAction):
    name: str | None = None
    active: bool | None = None  # with neither this nor `only`, it flips
    only: str | None = None  # names, or "all"

    def is_live(self, table: Table) -> bool:
        return any(
            self.name == handle(tag.name) and tag.complication.active != self.active
            for tag in table.hunt.tags
            if tag.complication and not tag.done
        )

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        tags = [(tag.name, tag) for tag in hunt.tags if tag.complication and not tag.done]
        tag = pick_one(self.name, tags, "complication", unavailable=(each.name for each in hunt.tags))
        details = tag.complication
        assert details is not None
        before = details.active, details.only
        if self.only is not None:
            everyone = self.only.strip().casefold() in ("all", "everyone")
            details.only = [] if everyone else [sheet.owner for sheet in named_sheets(turn, self.only)]
        active = self.active
        if active is None:
            active = details.active if self.only is not None else not details.active
        if active and (other := hunt.complication(details.effect)) and other is not tag:
            raise Refusal("“{name}” has that effect now, and effects do not stack.", name=other.name)
        details.active = active
        if before == (details.active, details.only):
            raise Refusal("“{name}” stands so already.", name=tag.name)
        report_complication(turn, tag, details)


class LandThreat(AdminAction):
    reaction: str | None = None
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        return bool(pending_threat(table.hunt.current_fight(), self.reaction))

    def apply(self, turn: Turn) -> None:
        reaction, threat = pending_threat(turn.fight, self.reaction)
        if not has_nobody_left(threat):
            warning = threat_warning(turn.game, reaction, threat)
            check_stamp(self.stamp, warning.stamp, warning)
        end_threat(turn, reaction, threat, lands=True)
        offer_round_end(turn)


class HelpTarget(SheetAction):
    """Step in against a severe attack, or step back."""

    reaction: str | None = None
    helping: bool = True
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        _, severe = pending_severe(table.hunt.current_fight(), self.reaction)
        return self.helping or self.who in severe.helpers

    def apply(self, turn: Turn) -> None:
        reaction, severe = pending_severe(turn.fight, self.reaction)
        sheet = turn.fighter((self.acting(turn) if self.helping else self.executioner(turn)).owner)
        if sheet.owner == severe.target:
            raise Refusal("{name} is the target. Only allies can step in.", name=sheet.name)
        if self.helping == (sheet.owner in severe.helpers):
            raise Refusal("{name} has chosen that already.", name=sheet.name)
        warning = severe_warning(turn.game, turn.hunt, reaction, severe)
        check_stamp(self.stamp, warning.stamp, warning)
        (severe.helpers.append if self.helping else severe.helpers.remove)(sheet.owner)
        turn.emit(SevereHelped(who=sheet.who, helping=self.helping, reaction=reaction.id))


class RollSevere(AdminAction):
    reaction: str | None = None
    met: str = ""  # the numbers of the conditions that are met
    stamp: str | None = None

    def apply(self, turn: Turn) -> None:
        reaction, severe = pending_severe(turn.fight, self.reaction)
        if set(self.met) - set("01234, "):
            raise Refusal("List the conditions that are met by their numbers, 1 to 4, like `1 4`.")
        warning = severe_warning(turn.game, turn.hunt, reaction, severe)
        check_stamp(self.stamp, roll_stamp(warning, severe), warning)
        listed = enumerate(warning.conditions, 1)
        land_severe(turn, reaction, severe, [text for number, text in listed if str(number) in self.met])
        offer_round_end(turn)
