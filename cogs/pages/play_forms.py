"""Forms for rolls, and for the Admin's moves between them."""

from typing import get_args

from cogs.cards.events.rolls import GAINS
from cogs.cards.phrases import FACTS, MEANS, TICKS
from cogs.controls import Form, Pick, Text, Tick, Ticks
from cogs.pages import fields
from cogs.pages.registry import Look, draws
from cogs.pages.sheet_forms import sheet_form
from cogs.screens import (
    AnswerForm,
    CallForm,
    ConsequenceForm,
    FactForm,
    MoveForm,
    NegateForm,
    OpponentForm,
    RollForm,
    SceneForm,
    SummonForm,
    TagForm,
)
from rules import limits
from rules.actions.anomaly import PostAnswer, RevealFact, discovered_trauma
from rules.actions.calls import CallForRoll, find_call
from rules.actions.hunts import Summon
from rules.actions.moves import SpendMove, find_move
from rules.actions.rolls import Negate, Roll, check_can_roll
from rules.actions.scenes import NextScene
from rules.actions.tags import AddOpponent, AddTag
from rules.data import MOVES
from rules.dice import MAX_ADVANTAGE
from rules.effects.anomaly import which_anomaly
from rules.effects.threats import pending_threat
from rules.events.rolls import Edge
from rules.state.sheet import SKILLS, Sheet

Input = Text | Pick | Ticks


@draws
def _roll_form(look: Look, screen: RollForm) -> Form:
    hunt = look.table.game.running
    roller = None if look.by_admin else look.actor.id
    call = find_call(look.table.hunt, screen.call, roller) if screen.call else None
    sheet = check_can_roll(look.sheet(call.who if call else None))
    inputs: list[Input] = [_skill(look, sheet)]
    in_fight = hunt is not None and hunt.in_fight(sheet.owner)
    if hunt and not (call and call.target is not None):
        aim = _aim(look, in_fight)
        inputs += [aim] if len(aim.options) > 1 else []
    terms = [] if call else _terms(in_fight)
    inputs += [Ticks("Terms and advantages", terms + _advantages(look, sheet)), _bonus(look)]
    inputs += [] if call else [Text(name="note", label="What do you do?", most=limits.LINE)]
    return Form("Roll", Roll, {"call": call.id, "who": sheet.owner} if call else {}, inputs)


@draws
def _negate_form(look: Look, screen: NegateForm) -> Form:
    reaction, _ = pending_threat(look.table.hunt.current_fight(), screen.reaction)
    sheet = check_can_roll(look.sheet(None))
    inputs: list[Input] = [_skill(look, sheet), Ticks("Advantages", _advantages(look, sheet)), _bonus(look)]
    return Form("Negate the threat", Negate, {"reaction": reaction.id}, inputs)


def _terms(in_fight: bool) -> list[Tick]:
    """In a fight the rules can make a roll hard, so an empty box cannot mean that it is not."""
    easy = [Tick("Not hard, even where the rules would make it so", "hard", "false")] if in_fight else []
    return [Tick("Hard", "hard"), *easy, Tick("Risky", "risky", on=in_fight)]


def _skill(look: Look, sheet: Sheet) -> Pick:
    options: dict[str, str] = {skill: f"{skill.title()} {sheet.skills[skill]}" for skill in SKILLS}
    options["mental"] = look.voice.label("Mental {rating}", rating=sheet.mental)
    return Pick(name="skill", label="Skill", options=options, required=True)


def _aim(look: Look, in_fight: bool) -> Pick:
    fighting = look.table.hunt.fighting() if in_fight else []
    aim = fields.target(look, in_fight, fighting[0].key if len(fighting) == 1 else None)
    aim.required = len(fighting) > 1
    return aim


def _bonus(look: Look) -> Pick:
    return fields.choose(
        look, "bonus", "Other bonus dice", {str(n): f"+{n}" for n in range(1, MAX_ADVANTAGE + 1)}
    )


def _advantages(look: Look, sheet: Sheet) -> list[Tick]:
    hunt = look.table.game.running
    if hunt is None:
        return []
    ticks = [Tick(f"Spend a mental burst ({sheet.bursts} left)", "pay", "burst")] if sheet.bursts else []
    ticks.append(Tick("Gain 1d3 strain in place of a burst", "pay", "strain"))
    if sheet.pathos and not (sheet.agony_used or hunt.scene.agony_used):
        ticks.append(Tick(f"Extreme Agony: burn {sheet.pathos} pathos for as many dice", "agony"))
    if hunt.setups:
        ticks += [Tick(f"Use the setup: {GAINS[edge]}", "edge", edge) for edge in get_args(Edge)]
    return [tick._replace(label=look.voice.own(tick.label)) for tick in ticks]


@draws
def _call_form(look: Look, screen: CallForm) -> Form:
    in_fight = look.table.hunt.scene.fight is not None
    who = fields.executioners("who", "Who rolls? Leave it empty for anyone", fields.in_hunt(look))
    terms = Ticks("Terms", _terms(in_fight))
    note = Text(name="note", label="For what?", most=limits.LINE)
    return Form("Call for a roll", CallForRoll, {}, [who, terms, _aim(look, in_fight), note])


@draws
def _scene_form(look: Look, screen: SceneForm) -> Form:
    scene = look.table.hunt.scene
    kinds = {"ordinary": "Ordinary", "conflict": "Conflict", "execution": "Execution, inside the palace"}
    ticks = [
        Tick(
            "The scene that ends raises tension", "count", on=scene.kind == "ordinary" and not scene.untouched
        ),
        Tick(look.voice.own("If it is a conflict, the anomaly is in it"), "anomaly", on=True),
    ]
    inputs: list[Input] = [
        fields.choose(look, "kind", "Kind", kinds, "ordinary"),
        fields.short("name", "Name"),
        Ticks("Details", ticks),
    ]
    return Form("The next scene", NextScene, {"scene": scene.id}, inputs)


@draws
def _summon_form(look: Look, screen: SummonForm) -> Form:
    means = fields.choose(
        look, "means", "They have", {key: text.capitalize() for key, text in MEANS.items()}, "host"
    )
    return Form("Summon the anomaly", Summon, {"scene": look.table.hunt.scene.id}, [means])


@draws
def _tag_form(look: Look, screen: TagForm) -> Form:
    length = fields.number("length", "Length", 4, hint="Simple 1-2, medium 3-5, complex 6-8.", required=True)
    name = fields.short("name", "Name", required=True)
    return Form("A tag or a clock", AddTag, {}, [name, length, _ticks(look, None), _hidden()])


def _ticks(look: Look, chosen: str | None) -> Pick:
    options = {key: when.capitalize() for key, when in TICKS.items()}
    return fields.choose(look, "ticks", "As a clock, it is slashed", options, chosen)


def _hidden() -> Ticks:
    return Ticks("Who sees it?", [Tick("Hide it from the players", "hidden")])


@draws
def _opponent_form(look: Look, screen: OpponentForm) -> Form:
    name = fields.short("name", "Name", hint="Needed only for an opponent of your own.")
    inputs: list[Input] = [
        fields.preset(look, "preset"),
        name,
        fields.size(look),
        fields.number("cat", "CAT"),
    ]
    return Form("An opponent", AddOpponent, {}, [*inputs, fields.words("description")])


@draws
def _consequence_form(look: Look, screen: ConsequenceForm) -> Form:
    return sheet_form(look, look.sheet(screen.who), screen.part)


@draws
def _move_form(look: Look, screen: MoveForm) -> Form:
    hunt = look.table.hunt
    move = find_move(hunt, screen.id)
    inputs: list[Input] = []
    match screen.move:
        case "minions":
            inputs = [fields.preset(look, "name"), fields.size(look)]
        case "ambush":
            first = Ticks("Surprise", [Tick(look.voice.own("The anomaly strikes first"), "strike")])
            inputs = [first, fields.executioners("who", "At whom?", fields.in_hunt(look))]
        case "afflict":
            who = fields.executioners("who", "Who?", fields.in_hunt(look))
            who.required = True
            written = ", ".join(each.name for profile in hunt.plan.anomalies for each in profile.afflictions)
            name = fields.short("name", "With what?", required=True)
            name.example = written
            inputs = [who, name, Ticks("Kind", [Tick("It is a hook, not an affliction", "hook")])]
        case "clock":
            name = fields.short(
                "name", "Name", hint="A ticking clock's name advances that one.", required=True
            )
            inputs = [name, fields.number("length", "Length", 4), _ticks(look, "scene"), _hidden()]
    title = MOVES[screen.move].name if screen.move in MOVES else "Your own tension move"
    return Form(title, SpendMove, {"move": screen.move, "id": move}, [*inputs, fields.words()])


@draws
def _answer_form(look: Look, screen: AnswerForm) -> Form:
    hunt = look.table.hunt
    anomaly, index = discovered_trauma(hunt, screen.number)
    preview = _preview(hunt.profile(anomaly).traumas[index].answer)
    return Form(f"The answer to trauma {screen.number}", PostAnswer, {"number": screen.number}, [preview])


@draws
def _fact_form(look: Look, screen: FactForm) -> Form:
    hunt = look.table.hunt
    anomaly = which_anomaly(hunt, screen.which)
    profile = hunt.profile(anomaly)
    written = {
        "name": profile.name,
        "cat": str(hunt.cat(anomaly)),
        "form": profile.form.title(),
        "host": profile.host,
        "palace": hunt.plan.palace,
        "domains": ", ".join(domain.name for domain in profile.domains),
    }
    fixed: dict[str, object] = {"what": screen.what, "which": anomaly.key}
    return Form(f"Reveal: {FACTS[screen.what]}", RevealFact, fixed, [_preview(written[screen.what])])


def _preview(text: str) -> Text:
    hint = "This is posted as it stands. Cut whatever they should not know yet."
    return Text(
        name="text",
        label="What the players learn",
        most=limits.TEXT,
        value=text,
        long=True,
        hint=hint,
        required=True,
    )
