"""Rolls and hits in words: each change with its source, and what a hit would come to."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from cogs.text.voice import Markup, Voice, count
from rules.events.fights import Forecast
from rules.events.rolls import RollCalled, Unused
from rules.mechanics.harm import KILLING_BLOW
from rules.refusal import Term
from rules.state.modifier import Change, Quantity, SourceKind, is_on

# `Voice.say` for a card, or `Voice.label` where Discord shows no markup.
Fill = Callable[..., str]

GAINS = {
    "die": Term("+1 die"),
    "not_hard": Term("not hard"),
    "not_risky": Term("not risky"),
    "burst": Term("a free mental burst"),
    "slash": Term("one more slash"),
}
# A source with a name of its own, such as a complication, goes by that.
_SOURCES: dict[SourceKind, str] = {
    "complication": "a complication",
    "counter": "the counter",
    "defence": "defending",
    "assist": "an ally",
    "agony": "Extreme Agony",
    "mundane": "mundane force against an anomaly",
    "fight": "the fight",
    "roller": "the roller's word",
    "call": "the Admin's call",
    "amendment": "the Admin's word",
}
_HELPERS: dict[SourceKind, str] = {"assist": "{who}", "setup": "{who}'s setup", "defence": "{who}'s defence"}
_UNUSED = {
    "capped": "Advantage stops at 3 dice, so this was not spent: {changes}.",
    "needless": "This would have changed nothing, so it was not spent: {changes}.",
    "overruled": "The Admin's call overrules this: {changes}.",
}
_OTHER_CHANGES = {
    "rating": "{by:+} to the skill",
    "max_dice": "a pool of {by} at most",
    "max_slashes": "slashes capped at {by}",
    "worse_risk": "the lower of two risk dice",
    "risk_die": "a risk die of {by}",
    "cat": "{by:+} CAT",
    "setup_keeps_risk": "a setup that cannot remove risk",
    "waive": "No stricture",
    "rest_dice": "{by:+} to the number of dice",
    "rest_bonus": "{by:+} on each die",
}
_GO_WITHOUT_SAYING = ("roller", "fight")


def source_words(fill: Fill, change: Change) -> Markup:
    """Name where a change to a roll or a hit came from, unless that is hidden."""
    source = change.source
    if source is None:
        return Markup(fill("something hidden"))
    if source.name:
        return Markup(fill("{name}", name=source.name))
    if source.who:
        return Markup(fill(_HELPERS.get(source.kind, "{who}"), who=source.who))
    return Markup(fill(_SOURCES.get(source.kind, source.kind)))


def change_words(fill: Fill, change: Change) -> Markup:
    """Put one change to a roll or a hit into words, with its source."""
    if change.quantity == "dice":
        what = (
            f"{'+' if change.by > 0 else '-'}{count(abs(change.by), 'die', 'dice')}"
            if change.by
            else "a power"
        )
    elif change.quantity == "slashes":
        what = (
            f"{count(abs(change.by), 'slash', 'slashes')} {'more' if change.by > 0 else 'less'}"
            + " for each 6" * change.each_six
        )
    elif change.quantity in _OTHER_CHANGES:
        what = _OTHER_CHANGES[change.quantity].format(by=change.by)
    else:
        what = f"{'' if change.by > 0 else 'not '}{change.quantity}"
    return Markup(fill(what + " ({source})", source=source_words(fill, change)))


def pool_words(fill: Fill, base: str, changes: list[Change]) -> str:
    """Show how a dice pool adds up, such as `2 Force + 1 from Bo + 1 burst`."""
    for change in changes:
        if change.quantity in ("dice", "rating") and change.by:
            named = change.source is None or change.source.name or change.source.who
            base += f" {'+' if change.by > 0 else '-'} {abs(change.by)} {'from ' if named else ''}"
            base += source_words(fill, change)
    for change in changes:
        if change.quantity == "max_dice":
            base += f", and {change_words(fill, change)}"
    return base


def deciding(changes: list[Change], switch: Quantity) -> list[Change]:
    """Return the changes that settled whether a roll is hard, or risky. Empty if nothing would have made it so."""
    on, given = is_on(changes, switch), [change for change in changes if change.quantity == switch]
    last = list(takewhile(lambda change: (change.by > 0) == on, reversed(given)))[::-1]
    return last if on or len(last) < len(given) else []


def switch_notes(voice: Voice, changes: list[Change], hard: bool) -> list[str]:
    """Return the small print on why a roll was or was not hard, and risky."""
    notes = []
    for switch in ("hard", "risky"):
        why = [
            source_words(voice.say, change)
            for change in deciding(changes, switch)
            if not (change.source and change.source.kind in _GO_WITHOUT_SAYING)
        ]
        if why:
            state = switch.title() if is_on(changes, switch) else f"Not {switch}"
            notes.append(voice.fill(state + ": {why}.", {"why": why}))
        if switch == "hard" and hard:
            notes.append("Only a 6 succeeds." if why else "Hard: only a 6 succeeds.")
    worse = [change for change in changes if change.quantity == "worse_risk" and is_on(changes, "risky")]
    return notes + [
        voice.say("Two risk dice: {why}.", why=source_words(voice.say, each)) for each in worse[:1]
    ]


def unused_notes(voice: Voice, unused: list[Unused]) -> list[str]:
    """Return the small print on the changes that a roll could not use, and why."""
    return [
        voice.say(template, changes=[change_words(voice.say, each.change) for each in found])
        for why, template in _UNUSED.items()
        if (found := [each for each in unused if each.why == why])
    ]


def preview_words(voice: Voice, changes: list[Change], *quantities: Quantity) -> list[str]:
    """Describe for a form the changes that a roll would have, in the order of `quantities`."""
    return [
        change_words(voice.label, change)
        for quantity in quantities
        for change in (
            deciding(changes, quantity)[:1]
            if quantity in ("hard", "risky")
            else [each for each in changes if each.quantity == quantity]
        )
    ]


def called_words(call: RollCalled) -> object:
    """Name whom a call for a roll is to."""
    return call.who or (call.awaited if call.everyone else Term("anyone"))


def call_terms(fill: Fill, call: RollCalled) -> Markup:
    """Put the terms of a call for a roll into words, such as `hard, against the door`."""
    stated = {"hard": call.hard, "risky": call.risky}
    terms = [f"{'' if on else 'not '}{term}" for term, on in stated.items() if on is not None]
    if call.target:
        terms.append(fill("against {target}", target=call.target))
    return Markup(", ".join(terms) or "on the usual terms")


def stress_range(hits: Sequence[Forecast]) -> Term:
    """Put the stress of some hits into a label: `3 stress`, `1 to 2 stress` or `3 stress each`."""
    least, most = min(hit.least for hit in hits), max(hit.most for hit in hits)
    amount = most if least == most else f"{least} to {most}"
    return Term(f"{amount} stress" + " each" * (len(hits) > 1))


def workings(fill: Fill, amount: int, changes: Sequence[Change], *, thrown: bool = True) -> Markup:
    """Show how a hit's stress adds up, as ` (3, +1 Frenzy, -2 the counter)`.

    `thrown` says that its dice have fallen.
    """
    base = amount - sum(change.by for change in changes)
    parts = [str(base)] * bool(base)
    for change in changes:
        is_a_share = change.quantity == "stress" and change.by != amount
        parts.append(f"{change.by} " * is_a_share + _change(fill, change, thrown))
    return Markup(f" ({', '.join(parts)})" if changes else "")


def forecast_lines(fill: Fill, hits: Sequence[Forecast]) -> list[Markup]:
    """Return a line for each different hit that would land, such as `4 stress for Ada (3, +1 Frenzy)`."""
    alike: dict[tuple[Term, Markup], list[Forecast]] = {}
    for hit in hits:
        key = stress_range([hit]), workings(fill, hit.most, hit.changes, thrown=False)
        alike.setdefault(key, []).append(hit)
    lines = []
    for (_, why), group in alike.items():
        warning = f", and {KILLING_BLOW} at once kills" if group[0].most >= KILLING_BLOW else ""
        who = [hit.who.name for hit in group]
        lines.append(
            Markup(fill("{stress} for {who}{why}" + warning, stress=stress_range(group), who=who, why=why))
        )
    return lines


def _change(fill: Fill, change: Change, thrown: bool) -> str:
    """Put one modifier into words, with its size and its source."""
    source = source_words(fill, change)
    if change.quantity == "stress":
        return f"from {source}"
    if change.quantity == "drop_excess":
        return f"nothing carries over: {source}"
    if change.die and not thrown:
        return f"{'less' if change.by < 0 else 'plus'} {source}"
    size = f"-{-change.by}" if change.by < 0 else f"+{change.by}"
    return f"{size} {source}" + (f" on a {change.die}" if change.die else "")
