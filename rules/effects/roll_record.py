"""What a scene remembers of a roll, so that it can be answered and amended."""

from rules import limits
from rules.effects.reactions import foes_facing
from rules.effects.roll_terms import Terms, for_the_record, standing_by_target
from rules.events.rolls import (
    Rolled,
)
from rules.state.modifier import limit, total
from rules.state.scene import RollRecord
from rules.turn import Turn


def record_roll(turn: Turn, rolled: Rolled, terms: Terms, price: list[str]) -> RollRecord:
    hunt, attempt = turn.hunt, terms.attempt
    rating = max(0, (rolled.rating or 0) + total(terms.taken, "rating"))
    record = RollRecord(
        id=rolled.id,
        rollers=[rolled.roller, *rolled.team],
        faces=rolled.faces,
        pool=rolled.pool,
        purpose=rolled.purpose,
        in_fight=hunt.in_fight(rolled.roller.id),
        target=attempt.target,
        standing=standing_by_target(turn.game, terms, hunt),
        chosen=for_the_record(terms.chosen),
        price=price,
        skill=rolled.skill,
        situations=sorted(terms.facts.situations),
        rating=rating,
        advantage=terms.advantage,
        most_dice=limit(terms.taken, "max_dice"),
        spare_dice=rating + terms.extra_dice - rolled.pool,
        keeps_risk=bool(total(terms.taken, "setup_keeps_risk")),
        ticked=list(attempt.ticked),
    )
    if record.in_fight:  # noted before it slashes: the roll that ends a foe still draws its reaction
        record.foes, record.opposed = foes_facing(hunt), hunt.opposed()
    hunt.scene.rolls = [*hunt.scene.rolls[1 - limits.AMENDABLE_ROLLS :], record]
    return record
