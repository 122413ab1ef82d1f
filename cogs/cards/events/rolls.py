"""Dice on the table."""

from cogs.cards.card import GREEN, RED, Card
from cogs.cards.events.registry import tells
from cogs.cards.phrases import dice_text, names
from cogs.cards.roll_phrases import (
    GAINS,
    call_terms,
    called_words,
    change_words,
    pool_words,
    source_words,
    switch_notes,
    unused_notes,
)
from cogs.controls.buttons import Button, Style
from cogs.controls.screens import AmendRollForm, ConsequenceForm, RollForm, TagForm
from cogs.text.voice import Markup, count
from rules.actions.calls import WithdrawCall
from rules.actions.roster import Join
from rules.events import rolls
from rules.refusal import Term

RISK = ("much worse", "worse", "worse", "as expected", "as expected", "better")
FATE = ("poorest", "poor", "poor", "good", "good", "best")
_NOTHING_SLASHED = {
    "no_target": "Nothing was slashed: this roll had no target. Open: {tags}.",
    "target_gone": "Nothing was slashed: the tag that the call named is finished or out of reach.",
    "stopped": "Nothing was slashed.",
}
_NOTED = ("cat", "risk_die", "setup_keeps_risk")
_VERBS = {"action": "rolls", "setup": "sets up with", "negate": "tries to negate with"}
MOST_TAGS_NAMED = 3
RISK_LINE = "⚠️ Risk die"


def roll_result(faces: list[int], pool: int, hard: bool, successes: int) -> str:
    outcome = f"{successes} successes" if successes > 1 else "1 success" if successes else "no success"
    return f"{dice_text(faces, pool, hard)} → **{outcome}**"


@tells
def _rolled(card: Card, event: rolls.Rolled) -> None:
    voice = card.voice
    what = event.skill.title() if event.skill else count(event.pool, "die", "dice")
    card.head(f"{{who}} {_VERBS[event.purpose]} {what}", who=event.roller.name)
    card.colour = GREEN if event.successes else RED
    card.quote(event.note)
    with card.section(f"dice {event.id}"):
        card.lines.append(
            voice.own("🎲 ") + roll_result(event.faces, event.pool, event.hard, event.successes)
        )
    notes = []
    if event.rating is not None and (event.skill or event.rating != event.pool):
        base = f"{event.rating} {what if event.skill else 'base'}" + (" ({who})" if event.rating_of else "")
        notes.append(f"Dice: {pool_words(voice.say, voice.say(base, who=event.rating_of), event.changes)}.")
    if event.called:
        notes.append("Answers the Admin's call.")
    if event.team:
        notes.append(voice.say("Teamwork with {team}.", team=names(event.team)))
    if event.pool == 0:
        notes.append("With no dice, two are rolled and the lower one counts.")
    if event.changes or event.hard:
        notes += switch_notes(voice, event.changes, event.hard)
    notes += [f"{change_words(voice.say, each)}." for each in event.changes if each.quantity in _NOTED]
    if event.unused:
        notes += unused_notes(voice, event.unused)
    if event.idle_weapon:
        notes.append("The weapon makes no difference to this roll.")
    if event.idle_traits:
        notes.append(
            voice.say("A box that was ticked has no bearing on this roll: {names}.", names=event.idle_traits)
        )
    if event.elsewhere:
        notes.append("Out of the fight, so this is an ordinary roll.")
    if event.by_hand:
        notes.append("Entered by hand.")
    if notes:
        card.lines.append(f"*{' '.join(notes)}*")
    if event.id:
        card.topics.append(event.id)
        card.controls.append(Button("Amend", AmendRollForm(roll=event.id), spare=3))


@tells
def _risk_rolled(card: Card, event: rolls.RiskRolled) -> None:
    dropped = f" ~~{event.dropped}~~" if event.dropped else ""
    card.line(
        f"{RISK_LINE} **{event.die}**{dropped}: {RISK[event.die - 1]}{' (entered by hand)' * event.by_hand}"
    )


@tells
def _rolled_in_secret(card: Card, event: rolls.RolledInSecret) -> None:
    colour = card.colour
    _rolled(card, event.roll)
    card.colour = colour
    if event.risk:
        _risk_rolled(card, event.risk)
    if event.target:
        slashes = count(event.slashes, "slash", "slashes")
        card.line("In the open it would put {slashes} on {target}.", slashes=slashes, target=event.target)
    card.line("**A secret roll.** It changed nothing at the table: what follows is the Admin's to decide.")


@tells
def _missed(card: Card, event: rolls.Missed) -> None:
    card.about(event.who, "{who} misses")


@tells
def _consequence_offered(card: Card, event: rolls.ConsequenceOffered) -> None:
    card.hint("The Admin may set a consequence. Nobody has to wait for it.")
    card.button("Stress…", ConsequenceForm(who=event.who.id, part="stress", roll=event.roll))
    card.button("Hook…", ConsequenceForm(who=event.who.id, part="hook", roll=event.roll))
    card.button("Tag…", TagForm(roll=event.roll))


@tells
def _join_offered(card: Card, event: rolls.JoinOffered) -> None:
    card.hint("You have not joined this hunt, so that roll changed nothing.")
    card.button("Join", Join(), Style.GOOD)


@tells
def _cost_paid(card: Card, event: rolls.CostPaid) -> None:
    card.about(event.who, "{who} pays with strain (d3: **{die}**)", die=event.strain)


@tells
def _bargain_struck(card: Card, event: rolls.BargainStruck) -> None:
    card.line("{who} bargains for {gain}.", who=event.who, gain=GAINS[event.gain])


@tells
def _setup_changed(card: Card, event: rolls.SetupChanged) -> None:
    if event.how == "ready":
        card.line("{who}'s setup is ready.", who=event.by)
        card.hint("One later roll takes it with `edge`: +1 die, not hard or not risky.")
    elif event.how == "withdrawn":
        card.line("{who}'s setup is gone.", who=event.by)
    else:
        card.line("{who}'s setup is used: {gain}.", who=event.by, gain=GAINS[event.how])


@tells
def _assisted(card: Card, event: rolls.Assisted) -> None:
    card.about(event.who, "{who} gives {ally} +1 die on their next roll", ally=event.ally)


@tells
def _slashes_changed(card: Card, event: rolls.SlashesChanged) -> None:
    """Add the reasons to the roll's own small print, if that is the line above."""
    say, notes = card.voice.say, []
    hidden = [each for each in event.changes if each.source is None and each.quantity == "slashes"]
    for change in (each for each in event.changes if each not in hidden):
        how = "at most" if change.quantity == "max_slashes" else "more" if change.by > 0 else "less"
        slashes = count(abs(change.by), "slash", "slashes")
        notes.append(say(f"{slashes} {how}: {{source}}.", source=source_words(say, change)))
    if by := sum(each.by for each in hidden):  # as one number, which does not tell how many secrets there are
        turned = f"{'is' if by == -1 else 'are'} turned aside" if by < 0 else "more: something hidden"
        notes.append(say(f"{count(abs(by), 'slash', 'slashes')} {turned}."))
    if notes and card.lines and card.lines[-1].startswith("*Dice: "):
        notes.insert(0, Markup(card.lines.pop()[1:-1]))
    if notes:
        card.lines.append(f"*{' '.join(notes)}*")


@tells
def _nothing_slashed(card: Card, event: rolls.NothingSlashed) -> None:
    card.line(
        _NOTHING_SLASHED[event.why],
        tags=event.open_tags[:MOST_TAGS_NAMED] + [Term("…")] * (len(event.open_tags) > MOST_TAGS_NAMED),
    )
    if event.why == "no_target":
        card.hint("If it was against one of them, the Admin can press Amend.")


@tells
def _roll_amended(card: Card, event: rolls.RollAmended) -> None:
    card.head("{who}'s roll is amended", who=event.roller)
    result = Markup(roll_result(event.faces, event.pool, event.hard, event.successes))
    card.line("🎲 {result} (was {before})", result=result, before=event.successes_before)
    terms = f"Now {'' if event.hard else 'not '}hard and {'' if event.risky else 'not '}risky, "
    card.line(terms + ("against {target}." if event.target else "with no target."), target=event.target)
    hardness = [change for change in event.changes if change.quantity == "hard"]
    if notes := switch_notes(card.voice, hardness, event.hard):
        card.lines.append(f"*{' '.join(notes)}*")


@tells
def _roll_called(card: Card, event: rolls.RollCalled) -> None:
    whom = Term("everyone") if event.everyone else called_words(event)
    card.head("The Admin calls for a roll from {who}", who=whom)
    card.quote(event.note)
    card.line("The roll is **{terms}**.", terms=call_terms(card.voice.say, event))
    if event.everyone:
        card.line("One roll each: {who}.", who=event.awaited)
    if event.replaced:
        card.line("It replaces the earlier call to {who}.", who=event.replaced)
    card.button("🎲 Roll", RollForm(call=event.id), Style.MAIN)
    card.button("Withdraw", WithdrawCall(call=event.id))
    card.ping(*(who.id for who in event.awaited))


@tells
def _call_withdrawn(card: Card, event: rolls.CallWithdrawn) -> None:
    terms = call_terms(card.voice.say, event.call)
    card.line("The call to {who} is withdrawn ({terms}).", who=called_words(event.call), terms=terms)


@tells
def _call_still_open(card: Card, event: rolls.CallStillOpen) -> None:
    terms = call_terms(card.voice.say, event.call)
    template = "This did not answer the Admin's call to {who}, which is still open: **{terms}**."
    card.line(template, who=called_words(event.call), terms=terms)
    card.button("🎲 Answer the call", RollForm(call=event.call.id), Style.MAIN)


@tells
def _gap_hinted(card: Card, event: rolls.GapHinted) -> None:
    if event.gap > 0:
        advice = "usually impossible" if event.far else "hard, risky or both"
    else:
        advice = "no roll is needed" if event.far else "an ordinary roll"
    side = "above" if event.gap > 0 else "below"
    card.line(
        f"{{target}} is {{gap}} CAT {side} {{who}}: {advice}.",
        target=event.target,
        gap=abs(event.gap),
        who=event.who,
    )


@tells
def _dice_thrown(card: Card, event: rolls.DiceThrown) -> None:
    faces = event.faces
    if event.die == "fate":
        card.head("{who} rolls for fate", who=event.roller)
        for face in faces:
            card.line(f"🎲 **{face}**: {FATE[face - 1]}")
        return
    card.head("{who} rolls {count}{die}", who=event.roller, count=len(faces), die=event.die)
    shown = Markup("  ".join(f"**{face}**" for face in faces))
    card.line("🎲 {faces} → total {total}" if len(faces) > 1 else "🎲 {faces}", faces=shown, total=sum(faces))
