"""`/amend`: correcting a roll or a hit after its card is posted, and giving a roll its consequence."""

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import GREEN, RED, Card, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested
from cogs.controls.buttons import AdminScreen
from cogs.controls.forms import Checkbox, Checkboxes, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.options import Target
from cogs.features.common.roll_phrases import switch_notes
from cogs.features.common.screens import AmendRollForm, ConsequenceForm, check_roll_is_recent
from cogs.features.rolls.rolling import roll_result
from cogs.features.sheets.editing import sheet_form
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup
from rules.events import rolls, sheets
from rules.features.rolls.amending import AmendHarm, AmendRoll, find_harm, find_roll
from rules.intents import living_sheets
from rules.mechanics.targets import NO_TARGET
from rules.refusal import Refusal
from rules.state.modifier import is_on
from rules.state.table import Table


def _suggest_recent_rolls(viewer: Viewer) -> Pairs:
    return (
        (roll.id, f"{roll.rollers[0].name}: {' '.join(map(str, roll.faces))}")
        for roll in reversed(viewer.table.hunt.scene.rolls)
    )


RecentRoll = Transform[str, Suggested(_suggest_recent_rolls)]


class AmendCommands(FeatureCog, name="Corrections"):
    @app_commands.command()
    @app_commands.guild_only()
    async def amend(
        self,
        interaction: Interaction,
        roll: RecentRoll | None = None,
        hard: bool | None = None,
        risky: bool | None = None,
        target: Target | None = None,
        who: Person | None = None,
        harm: app_commands.Range[int, 0] | None = None,
    ) -> None:
        """Admin: correct a roll's terms and keep its dice, or correct a hit.

        Args:
            roll: Which roll. Leave it out for the latest
            hard: Whether it was hard
            risky: Whether it was risky
            target: The tag that it was against, or none
            who: Whose latest roll, or whose latest hit
            harm: The stress that their latest hit should have dealt. 0 takes an injury back
        """
        no_terms = (hard, risky, target) == (None, None, None)
        if harm is None:
            await self.answer(
                interaction,
                AmendRollForm(roll=roll, who=who)
                if no_terms
                else AmendRoll(roll=roll, who=who, hard=hard, risky=risky, target=target),
            )
        elif who is not None and no_terms and roll is None:
            await self.answer(interaction, AmendHarm(who=who, amount=harm))
        else:
            raise Refusal("`harm` goes with `who` alone. Amend a roll's terms in a command of their own.")


@draws
def _amend_roll_form(viewer: Viewer, screen: AmendRollForm) -> ModalForm:
    """Open the form that corrects a roll's terms, such as whether it was hard or risky."""
    record = find_roll(viewer.table.hunt.scene, screen.roll, screen.who)
    screen.roll = record.id
    boxes = [
        Checkbox("Hard", "hard", on=is_on(record.changes, "hard")),
        Checkbox("Risky", "risky", on=record.risk is not None),
    ]
    inputs: list[Input] = [Checkboxes(f"Its dice stay: {' '.join(map(str, record.faces))}", boxes)]
    if record.purpose == "action":
        target = fields.target(viewer, record.in_fight, record.target or NO_TARGET)
        target.edits, target.hint = (
            True,
            "Another tag can make it hard, or not. Change the box to rule on that.",
        )
        inputs.append(target)
    return ModalForm(title="Amend the roll", kind=AmendRoll, fixed={"roll": record.id}, fields=inputs)


class AmendHarmForm(AdminScreen):
    who: int
    harm: str

    def is_live(self, table: Table) -> bool:
        """Whether the harm is still on record, and so can be amended."""
        return any(find_harm(sheet, self.harm) for sheet in living_sheets(table, self.who))


@draws
def _amend_harm_form(viewer: Viewer, screen: AmendHarmForm) -> ModalForm:
    """Open the form that corrects how much stress or injury was taken."""
    harm = find_harm(viewer.sheet(screen.who), screen.harm)
    label = "Injuries: 0 takes it back" if harm.kind == "injury" else "The stress that it should have been"
    amount = fields.number("amount", label, harm.amount, required=True)
    return ModalForm("Amend the harm", AmendHarm, {"who": screen.who, "harm": harm.id}, [amount])


@draws
def _consequence_form(viewer: Viewer, screen: ConsequenceForm) -> ModalForm:
    """Draw the form in which the Admin gives stress or a hook as the consequence of a recent roll."""
    check_roll_is_recent(viewer, screen, "`/stress` or `/hook add`")
    return sheet_form(viewer, viewer.sheet(screen.who), screen.part)


@tells
def _roll_amended(card: Card, event: rolls.RollAmended) -> None:
    card.head("{who}'s roll is amended", who=event.roller)
    result = Markup(roll_result(event.faces, event.pool, event.hard, event.successes))
    was = " (was {before})" * (event.successes != event.successes_before)
    if event.hard:
        terms = f"Now hard {'and' if event.risky else 'but not'} risky, "
    else:
        terms = f"Now {'risky but not hard' if event.risky else 'neither hard nor risky'}, "
    card.continues, card.stands_alone, card.colour = event.roll, True, GREEN if event.successes else RED
    with card.section(f"dice {event.roll}"):
        card.line("🎲 {result}" + was, result=result, before=event.successes_before)
        card.line(terms + ("against {target}." if event.target else "with no target."), target=event.target)
    hardness = [change for change in event.changes if change.quantity == "hard"]
    if notes := switch_notes(card.voice, hardness, event.hard):
        card.lines.append(f"*{' '.join(notes)}*")


@tells
def _harm_amended(card: Card, event: sheets.HarmAmended) -> None:
    card.head(
        f"{{who}}'s {'healing' if event.healing else 'harm'} is amended from {{before}} to {{after}}",
        who=event.who,
        before=event.before,
        after=event.after,
    )
