"""What a roll's form shows for each skill."""

from rules.mechanics.roll_terms import Attempt, terms_by_skill
from tests.support.engine_table import ADA
from tests.support.trait_play import knack


def test_skills_differ_by_their_ratings_their_traits_and_being_mental(palace):
    knack(palace, ADA, {"when": "always", "dice": 1, "skill": "covert"}, {"when": "always", "rating": 1})
    sheet = palace.sheet(ADA)
    sheet.skills["authority"] = 4
    by_skill = terms_by_skill(palace.table.game, Attempt(team=[sheet], target="A"))
    shown = {skill: (terms.pool(sheet.rating(skill)), terms.hard) for skill, terms in by_skill.items()}
    # Unarmed, every skill but Mental is hard against an anomaly. No skill goes above 4.
    usual = dict.fromkeys(sheet.skills, (2, True))
    assert shown == usual | {"covert": (3, True), "authority": (4, True), "mental": (2, False)}
