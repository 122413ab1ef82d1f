"""A roll's form shows its terms, and may stay open while they change."""

from typing import get_args

from msgspec.structs import replace

from rules.effects.calls import calls_to
from rules.effects.roll_terms import Attempt, Terms, roll_terms, standing_by_target
from rules.effects.stamps import stamp_of
from rules.effects.targets import main_foes
from rules.refusal import Stale, Term
from rules.state.hunt import Hunt
from rules.state.sheet import Rollable, Sheet
from rules.state.table import Game
from rules.traits.rolling import in_force_for_roll


def terms_by_skill(game: Game, attempt: Attempt) -> dict[Rollable, Terms]:
    """Skills that no rule or trait singles out differ only in their ratings, and so share their terms."""
    sheet = attempt.team[0]
    actives = in_force_for_roll(game, sheet, attempt.using)
    singled_out = {"mental", *(skill for active in actives for skill in active.clause.effect.skill)}
    found, alike = {}, dict[tuple[str, int], Terms]()
    for skill in get_args(Rollable):
        kind = skill if skill in singled_out else "", (rating := sheet.rating(skill))
        if kind not in alike:
            alike[kind] = roll_terms(game, replace(attempt, skill=skill, rating=rating))
        found[skill] = alike[kind]
    return found


def terms_stamp(game: Game, sheet: Sheet, *, meets_calls: bool) -> str | None:
    """Of all that bears on a roll without being chosen, apart from an ally's gift of a die."""
    if (hunt := game.running) is None:
        return None
    by_skill = terms_by_skill(game, Attempt(team=[sheet]))
    return stamp_of(
        [sheet.rating(skill) for skill in by_skill],
        [
            [each.shown() for each in terms.taken if each.source.kind != "assist"]
            for terms in by_skill.values()
        ],
        [_against_any_target(game, hunt, by_skill[skill]) for skill in ("force", "mental")],
        bool(main_foes(hunt, hunt.in_fight(sheet.owner))),  # with any, the form has asked which
        [call.id for call in calls_to(hunt, [sheet]) if meets_calls],
    )


def _against_any_target(game: Game, hunt: Hunt, terms: Terms) -> list[str]:
    """Without which target has which, so that one foe's fall does not stop a roll against another."""
    return sorted({stamp_of(changes) for changes in standing_by_target(game, terms, hunt).values()})


def terms_changed(hunt: Hunt, now: Terms) -> Stale:
    attempt = now.attempt
    words = [Term("hard" if now.hard else "not hard"), Term("risky" if now.risky else "not risky")]
    return Stale(
        "This roll's terms changed while its form was open, so nothing was rolled. It would now be {terms}"
        + (", against {target}" if attempt.target else "")
        + (", in answer to the Admin's call." if attempt.call else "."),
        terms=words,
        target=hunt.tag_name(attempt.target),
    )
