"""Like `button_promises`, for the controls of the board, a sheet and the Admin's panel."""

import re
from collections import Counter

from rules.state.base import encode
from tests.support.button_promises import button, form
from tests.support.engine_table import ADMIN


def on_the_card(press):
    """The executioner whose sheet it is, before and after. Nobody else may have changed."""
    name = re.match(r"(?:Advance |.* for )?(\w+)", press.words)[1]
    assert name in press.names(), f"it was promised for {name}, who is not at the table"
    before, after = press.sheets(name)
    assert others(press.before, before.owner) == others(press.after, before.owner)
    return before, after


def in_the_form(press, *, is_a_hit=False):
    control_id = f"who={press.given['who'][0]}" if "who" in press.given else press.control_id
    [owner] = [owner for owner in press.before.sheets if f"who={owner}" in control_id]
    before, after = others(press.before, owner), others(press.after, owner)
    if is_a_hit and press.fight and owner in press.fight.defenders:
        [defender] = press.names([press.fight.defenders[owner]])
        assert press.harms(defender, "stress") in ([], [1]), "a defender takes 1 stress at most"
        after[defender] = before[defender]
    assert before == after
    return press.before.sheets[owner], press.after.sheets[owner]


def others(game, owner):
    """Without pathos, which one executioner's fate can give the rest."""
    return {
        each.name: (each.now, each.strain, each.scrip, each.xp)
        for each in game.sheets.values()
        if each.owner != owner
    }


def hooks(sheet):
    return {hook.name: hook.slashes for hook in sheet.now.hooks}


@button("Join")
def _join(press):
    sheet, was = press.after.sheets[press.actor.id], press.before.sheets.get(press.actor.id)
    assert sheet.present, "a place in the squad was promised"
    assert sheet in press.after.squad()
    assert was is None or was.life != "alive" or was.character.id == sheet.character.id
    assert others(press.before, sheet.owner) == others(press.after, sheet.owner)


@button("My sheet")
def _my_sheet(press):
    [reply] = press.replies
    assert reply.viewer == press.actor.id
    assert reply.text().startswith(press.before.sheets[press.actor.id].name)
    assert press.after == press.before


@button("Undo(?: that action)?")
def _undo(press):
    if any("Your last step was writing" in each.text() for each in press.replies):
        assert press.after == press.before
    else:
        # As it is stored, since the words of a trait that was gained stay in its character.
        assert encode(press.after) == encode(press.earlier), "the step before was promised"


@button("Admin: redo it")
def _redo(press):
    assert encode(press.after) == encode(press.later), "the step that was undone was promised"


@button(r"([+−])1 stress")
def _one_stress(press, sign):
    before, after = on_the_card(press)
    assert f"Stress {before.now.stress}/" in press.words, "it was promised for other numbers"
    if sign == "−":
        assert after.now.stress == before.now.stress - 1
    elif not press.fight:  # where a defender or a complication may change it
        assert press.harms(before.name, "stress") == [1]


@button("Mark a burst as spent.*")
def _spend_a_burst(press):
    before, after = on_the_card(press)
    assert (after.bursts_to_spend, after.strain) == (before.bursts_to_spend - 1, before.strain)


@button("Pay with strain|Gain 1d3 strain for a burst.*")
def _pay_with_strain(press):
    before, after = on_the_card(press)
    assert 1 <= after.strain - before.strain <= 3
    assert after.bursts == before.bursts


@button("Add to my sheet, free")
def _learn(press):
    before, after = (game.sheets[press.actor.id] for game in (press.before, press.after))
    assert after.character != before.character
    assert (after.xp, after.scrip) == (before.xp, before.scrip)


@button("Use it")
def _use_it(press):
    """A trait with any choice opens its form first, so this press never pays a burst or strain for one."""
    before, after = (game.sheets[press.actor.id] for game in (press.before, press.after))
    assert after.bursts >= before.bursts


@button("Use .+: (.+)")
def _use(press, terms):
    before, after = on_the_card(press)
    cost = {unit: int(amount) for amount, unit in re.findall(r"(\d) (kit|burst)", terms)}
    assert (before.kit - after.kit, before.bursts - after.bursts) == (
        cost.get("kit", 0),
        cost.get("burst", 0),
    ), terms


@button("A new ([A-Z][a-z]+)")
def _new_hunt(press, kind):
    assert press.before.running is None
    assert press.after.running.plan.anomalies[0].type_name == kind


@button("Add (.+) to the squad")
def _left_out(press, name):
    assert name in press.names(), f"pay was promised for {name}"
    before, after = press.sheets(name)
    assert after.missions == before.missions + (after.payout is None)


@button(r"(\w+) (\d) → (\d)")
def _raise_skill(press, skill, was, now):
    before, after = on_the_card(press)
    assert (before.skills[skill.lower()], after.skills[skill.lower()]) == (int(was), int(now))
    assert before.xp - after.xp == 4


@button("3 scrip")
def _buy_scrip(press):
    before, after = on_the_card(press)
    assert (after.scrip - before.scrip, before.xp - after.xp) == (3, 4)


@button(r"Weapon CAT (\d)")
def _buy_weapon(press, cat):
    before, after = on_the_card(press)
    assert (after.weapon, before.scrip - after.scrip) == (int(cat), 3)


@button(r"(.+) · (\d+) scrip")
def _buy_gear(press, name, price):
    before, after = on_the_card(press)
    assert (after.held("gear")[-1].name, before.scrip - after.scrip) == (name, int(price))


@button("Slash (.+)(?<!…)")
def _slash_hook(press, name):
    before, after = on_the_card(press)
    assert hooks(after) == hooks(before) | {name: hooks(before)[name] + 1}


@button("Clear (.+)")
def _clear(press, name):
    [(before, after)] = [pair for pair in map(press.sheets, press.names()) if pair[0] != pair[1]]
    assert re.search(rf"\b{before.name}\b", press.words), (
        f"it was promised for someone other than {before.name}"
    )
    had, has = (Counter([*hooks(each), *each.now.afflictions]) for each in (before, after))
    assert had - has == {name: 1}


@button("Begin the hunt")
def _begin(press):
    assert (press.before.hunt.scene.kind, press.after.hunt.scene.kind) == ("briefing", "ordinary")


@button("A scene passes")
def _scene_passes(press):
    before, after = press.before.hunt, press.after.hunt
    assert after.tension == (before.tension + 1) % 3
    assert after.pressure == min(6, before.pressure + (before.tension == 2))


@button("Rest")
def _rest(press):
    assert press.after.hunt.pressure == min(6, press.before.hunt.pressure + 1)
    assert press.after.hunt.tension == press.before.hunt.tension


@button("End the session")
def _end_session(press):
    assert press.after.session is None
    for sheet in press.after.sheets.values():
        assert sheet.pathos == 0
        assert not sheet.in_hunt or press.before.session in [each.id for each in sheet.debriefs]


@button("The hunt fails")
def _hunt_fails(press):
    check_ending(press, "failed", -1)


@button("(Execute|Spare)(?: [AB]| it)?|It was told: spare it")
def _decide_fate(press, verb):
    if press.actor == ADMIN:
        check_ending(press, *(("executed", 5) if verb == "Execute" else ("spared", 3)))
    else:  # a player only asks the Admin
        assert (press.after.hunt.ending, press.after.sheets) == (None, press.before.sheets)


def check_ending(press, ending, scrip):
    assert (press.before.hunt.ending, press.after.hunt.ending) == (None, ending)
    for before, after in map(press.sheets, press.names()):
        paid = before.in_hunt and not (before.now.dying or before.now.vitriol)
        assert (after.scrip, after.missions) == (max(0, before.scrip + scrip * paid), before.missions + paid)


@form("Stress")
def _stress_form(press):
    (before, after), amount = in_the_form(press, is_a_hit=True), int(press.given["amount"])
    if not press.fight:
        assert press.harms(before.name, "nonlethal" if press.given["ticks"] else "stress") == [amount]
    assert not press.given["ticks"] or after.now.injuries == before.now.injuries


@form("(Strain|Scrip)")
def _amount_form(press, title):
    before, after = in_the_form(press)
    number = title.lower()
    assert getattr(after, number) - getattr(before, number) == int(press.given["amount"])


@form("Draw from kit")
def _kit_form(press):
    before, after = in_the_form(press)
    assert before.kit - after.kit == int(press.given["points"])


@form("A hook")
def _hook_form(press):
    (before, after), name = in_the_form(press), press.given["name"]
    assert hooks(after) == hooks(before) | {name: min(3, hooks(before).get(name, -1) + 1)}


@form("An affliction")
def _affliction_form(press):
    before, after = in_the_form(press)
    assert after.now.afflictions == [*before.now.afflictions, press.given["name"]]


@form("The XP questions")
def _debrief_form(press):
    before, after = in_the_form(press)
    assert after.xp - before.xp == 1 + len(press.given["ticks"])
    assert len(after.debriefs) == len(before.debriefs) - 1


@button("Redo")
def _redo(press):
    assert press.after != press.before


@button("(Raise|Lower) (tension|pressure)")
def _move_by_one(press, way, what):
    before, after = (getattr(game.hunt, what) for game in (press.before, press.after))
    raised = (before + 1) % 3 if what == "tension" else min(6, before + 1)
    assert after == (raised if way == "Raise" else before - 1)
    assert press.after.hunt.scene.id == press.before.hunt.scene.id


@button(r"(?:Hide trauma|Trauma) (\d) (again|was told to the anomaly)")
def _mark_trauma(press, number, how):
    assert press.after.hunt.anomalies[0].traumas[int(number) - 1] == (
        "hidden" if how == "again" else "unveiled"
    )


@button("(Remove|Show) (?!it to the table)(.+?)(?: to the players)?")
def _remove_or_show(press, verb, name):
    [tag] = [tag for tag in press.before.hunt.tags if tag.id in press.control_id]
    now = press.after.hunt.tag(tag.id)
    assert tag.name == name
    assert now is None if verb == "Remove" else not now.hidden


@button("Take an injury")
def _injury(press):
    before, _ = on_the_card(press)
    assert press.harms(before.name, "injury") == [1]


@button("Mark me as away")
def _away(press):
    assert press.after.sheets[press.actor.id].presence == "away"


@button("Flee the fight")
def _flee(press):
    assert press.actor.id in set(press.fight_after.outside) - set(press.fight.outside)


@form("Defend an ally")
def _defend_form(press):
    assert press.fight_after.defenders[int(press.given["ally"][0])] == press.actor.id


@form("Give an ally a die")
def _assist_form(press):
    before, after = (game.sheets[int(press.given["ally"][0])] for game in (press.before, press.after))
    assert [each.id for each in after.now.assists[len(before.now.assists) :]] == [press.actor.id]


@button("Eyes|Jaw|Back or chest|Arms or hands|Skin, hair or legs")
def _place_mark(press):
    [(before, after)] = [pair for pair in map(press.sheets, press.names()) if pair[0] != pair[1]]
    had, has = ([mark.name for mark in sheet.held("marks")] for sheet in (before, after))
    assert has.count("Free choice") == had.count("Free choice") - 1


@button("Play (.+) here")
def _switch(press, name):
    assert press.after.sheets[press.actor.id].name == name
