"""What each button and form of a fight says that it does, read from its words as a person would read them.

Nothing here asks the rules: a promise is the label and the card, and the result is the table before and after.
"""

import re
from typing import NamedTuple

BUTTONS = {}  # a label's pattern, and the check of a press that was not refused
FORMS = {}  # the same, by a form's title

_HIT = re.compile(r"(\d+)(?: to (\d+))? stress(?: each)? for ((?:[A-Z]\w+(?:, (?=[A-Z]))?)+)")


class Press(NamedTuple):
    actor: object
    before: object  # the game
    after: object
    control_id: str
    words: str  # of the card, or of the form
    given: dict  # what a form was submitted with
    earlier: object  # the game as it was one step of play before
    later: object  # and as it was at the step that a redo would bring back
    replies: list

    @property
    def fight(self):
        return self.before.hunt.scene.fight

    @property
    def fight_after(self):
        return self.after.hunt.scene.fight

    @property
    def reaction(self):
        [reaction] = [each for each in self.fight.reactions if each.id in self.control_id]
        return reaction

    @property
    def reaction_after(self):
        return next((each for each in self.fight_after.reactions if each.id == self.reaction.id), None)

    def sheets(self, name):
        [owner] = [owner for owner, sheet in self.before.sheets.items() if sheet.name == name]
        return self.before.sheets[owner], self.after.sheets[owner]

    def harms(self, name, kind):
        before, after = self.sheets(name)
        old = {harm.id for harm in before.now.harms}
        return [harm.amount for harm in after.now.harms if harm.id not in old and harm.kind == kind]

    def names(self, owners=None):
        return [
            self.before.sheets[owner].name for owner in (self.before.sheets if owners is None else owners)
        ]

    def defends(self, name):
        return list(self.fight.defenders.values()).count(self.sheets(name)[0].owner)


def button(pattern):
    return lambda check: BUTTONS.setdefault(pattern, check)


def form(pattern):
    return lambda check: FORMS.setdefault(pattern, check)


def hits_in(words, lead=""):
    """`3 to 4 stress each for Ada, Bo`, on the lines that hold `lead`, as each name's least and most."""
    return {
        name: (int(least), int(most or least))
        for line in words.splitlines()
        if lead in line
        for least, most, names in _HIT.findall(line)
        for name in names.split(", ")
    }


def check_stress(press, promised, *, more_for=None):
    """Each takes one hit within their promise. Beyond that, a defender may take 1 for each ally."""
    for name in press.names():
        taken = press.harms(name, "stress")
        if name in promised:
            least, most = promised[name]
            kept = [amount for amount in taken if least <= amount <= most]
            assert kept, f"{name} was promised {least} to {most} stress, and took {taken}"
            taken.remove(max(kept))
        if name != more_for:
            assert taken == [1] * min(len(taken), press.defends(name)), f"{name} took {taken} unannounced"


def protected(press, name, dealt):
    """A form shows stress before any counter or defence. These come off it as the rules say."""
    owner = press.sheets(name)[0].owner
    left = max(0, dealt - (press.reaction.reduction if press.reaction.protected == owner else 0))
    return (max(0, left - 2), max(0, left - 1)) if owner in press.fight.defenders else (left, left)


@button(r"Attack: (\d+)(?: to (\d+))? stress( each)?")
def _attack(press, least, most, each):
    victims = [roller.name for roller in press.reaction.rollers]
    assert bool(each) == (len(victims) > 1)
    check_stress(press, dict.fromkeys(victims, (int(least), int(most or least))))
    if spelled_out := hits_in(press.words, "An attack would be"):
        check_stress(press, spelled_out)
    assert press.reaction_after is None


@button(r"Attack: [^·]+ · (\d+)(?: to (\d+))? stress( each)?")
def _attack_idea(press, least, most, each):
    _attack(press, least, most, each)


@button(r"Complication: (.+) · (.+?)(?:, on a clock of (\d))?")
def _complication_idea(press, name, does, clock):
    tag, *clocks = [tag for tag in press.after.hunt.tags if not press.before.hunt.tag(tag.id)]
    word = {"hard": "hard", "stress": "round ends", "armor": "less", "damage": "more", "terrain": "changes"}
    assert tag.name.startswith(name)
    assert does.endswith(word[tag.complication.effect])
    assert [str(each.length) for each in clocks] == [clock] * bool(clock)


@button("Threat: .+ · (.+)")
def _threat_idea(press, does):
    threat = press.reaction_after.threat
    words = {"harm": "stress|injury", "separation": "cut off", "affliction": f"affliction {threat.name}"}
    assert re.search(words.get(threat.outcome, threat.outcome), does)
    assert press.after.sheets == press.before.sheets


@button("Severe attack on (.+)")
def _severe_on(press, name):
    assert press.names([press.reaction_after.severe.target]) == [name]


@button(r"(?:No|\d) conditions? holds?: roll (\d) dice")
def _severe_by_count(press, dice):
    severe, fewer = press.reaction.severe, 6 - int(dice)
    shown = hits_in(press.words, "Six dice are") | hits_in(press.words, "Helping is")
    hit = press.names([severe.target, *severe.helpers])
    check_stress(
        press, {name: [max(0, each - fewer) for each in shown[name]] for name in hit}, more_for=hit[0]
    )


@button("Land it")
def _land_it(press):
    assert press.reaction_after is None
    if not press.reaction.threat.targets:
        assert press.after.sheets == press.before.sheets
        return
    check_stress(press, hits_in(press.words, "Unless someone stops it"))
    for what, names in re.findall(r"stops it: \*\*([a-z ]+) for (.+)\*\*", press.words):
        for name in names.split(", "):
            _, sheet = press.sheets(name)
            assert {
                "an injury": press.harms(name, "injury") == [1],
                "an affliction": press.reaction.threat.name in sheet.now.afflictions,
                "being cut off from the fight": sheet.owner in press.fight_after.outside,
            }[what]


@button("Dismiss")
def _dismiss(press):
    assert press.reaction_after is None
    assert press.after.sheets == press.before.sheets


@button("Go ahead with the (.+)")
def _go_ahead(press, what):
    if what == "complication":
        assert press.fight_after.complications_added == press.fight.complications_added + 1
    elif what == "reaction":
        assert press.reaction_after is None
    else:
        assert press.reaction_after.threat if what == "threat" else press.reaction_after.severe


@button(r"Counter(?: with trauma (\d))?")
def _counter(press, number):
    before, after = (
        [state for anomaly in game.hunt.anomalies for state in anomaly.traumas]
        for game in (press.before, press.after)
    )
    [used] = [n for n, states in enumerate(zip(before, after, strict=True), 1) if states[0] != states[1]]
    assert used == int(number or used)
    assert 1 <= press.reaction_after.reduction <= 3


@button("No counter")
def _no_counter(press):
    assert press.reaction_after.waived


@button("Step (in to help|back)")
def _step(press, way):
    before, after = (set(each.severe.helpers) for each in (press.reaction, press.reaction_after))
    if way == "back":
        assert len(before - after) == 1
        return
    assert after - before == {press.actor.id}
    [name] = press.names([press.actor.id])
    fury = press.before.hunt.complication("damage", press.actor.id) is not None
    if shown := hits_in(press.words, "Helping is").get(name):
        assert shown == protected(press, name, 6 + fury)


@button("Switch it (on|off)")
def _switch(press, state):
    [name] = re.findall(r"While (.+) holds|(.+) does not apply", press.words)
    [tag] = [tag for tag in press.after.hunt.tags if tag.name == "".join(name)]
    assert tag.complication.active == (state == "on")


@button("Switch (on|off) (.+)")
def _switch_by_name(press, state, name):
    [tag] = [tag for tag in press.after.hunt.tags if tag.name == name]
    assert tag.complication.active == (state == "on")


@button(r"Land threat #(\d+)")
def _land_by_number(press, number):
    assert (press.reaction.number, press.reaction_after) == (int(number), None)


@button(r"Trauma (\d) is discovered")
def _discover(press, number):
    assert press.after.hunt.anomalies[0].traumas[int(number) - 1] == "discovered"


@button("End the round")
def _end_round(press):
    assert press.fight_after.round == press.fight.round + 1
    hit = [
        sheet.name
        for sheet in press.before.present()
        if sheet.owner not in press.fight.outside and press.before.hunt.complication("stress", sheet.owner)
    ]
    defended = press.names(press.fight.defenders)
    check_stress(press, {name: (0, 0) if name in defended else (1, 1) for name in hit})


@button("Traces react|Roll an unprovoked reaction")
def _new_reaction(press):
    assert len(press.fight_after.reactions) == len(press.fight.reactions) + 1


@button("End the fight")
def _end_fight(press):
    hunt = press.before.hunt
    assert [*hunt.fighting(), *hunt.opponents()] == [], "its card says that no foe is left"
    assert press.fight_after is None


@button("(?:Admin: let )?(.+?):? defy fate")
def _defy(press, name):
    _, sheet = press.sheets(name)
    assert (sheet.now.dying, sheet.now.stress, sheet.overflowing) == (False, 0, True)


@button("(.+): Feeling Eyes · .+")
def _late_die(press, name):
    """A mark that resisting can give, which the roll's card then offers."""
    before, after = (game.hunt.scene.rolls for game in (press.before, press.after))
    [(old, new)] = [(old, new) for old, new in zip(before, after, strict=True) if old.pool != new.pool]
    assert (old.rollers[0].name, new.pool) == (name, old.pool + 1)


@button("(.+): resist")
def _resist(press, name):
    before, after = press.sheets(name)
    assert after.life == "imago" or len(after.held("marks")) > len(before.held("marks"))


@button("Accept (.+)'s death")
def _die(press, name):
    assert press.sheets(name)[1].life == "dead"


@button("Give up (.+)")
def _give_up(press, name):
    assert press.sheets(name)[1].life == "imago"


@button(r"(.+): an injury and (\d) scars")
def _scarred(press, name, scars):
    before, after = press.sheets(name)
    assert (press.harms(name, "injury"), after.scars - before.scars) == ([1], int(scars))


@button("(.+): strain overflow")
def _overflow(press, name):
    assert press.sheets(name)[1].overflowing


@button(r"(?:Both|(\d)) to ([^,]+)(?:, (\d) to (.+))?")
def _recover(press, first, use, second, other_use):
    [(before, after)] = [
        press.sheets(sheet.name)
        for sheet in press.before.sheets.values()
        if sheet.now.rest and sheet.now.rest.id in press.control_id
    ]
    dice = {use: int(first), other_use: int(second)} if first else {use: sum(before.now.rest.dice)}
    mended = {"stress": before.now.stress - after.now.stress, "bursts": after.bursts - before.bursts}
    left = {hook.id: hook.slashes for hook in after.now.hooks}
    mended |= {hook.name: hook.slashes - left[hook.id] for hook in before.now.hooks}
    assert dice.keys() <= mended.keys()
    for each, amount in mended.items():
        assert 1 <= amount <= dice[each] if each in dice else amount == 0


@button("Same squad as last time")
def _same_squad(press):
    last = {owner for owner, sheet in press.before.sheets.items() if sheet.presence == "waiting"}
    assert last
    assert all(press.after.sheets[owner].present for owner in last)


@button("Start the new fight")
def _new_fight(press):
    lapsed = [str(reaction.number) for reaction in press.fight.reactions]
    assert re.findall(r"#(\d+)", press.words) == lapsed
    assert press.fight_after.round_id != press.fight.round_id
    assert press.fight_after.reactions == []


@form(r"Reaction #\d+: attack")
def _attack_form(press):
    victims = press.names(map(int, press.given["split"]))
    typed, usual = press.given["amount"], hits_in(press.words)
    if not (typed or set(victims) <= set(usual)):
        return  # the hint was cut short
    dealt = {name: int(typed) if typed else usual[name][0] for name in victims}
    if not press.given.get("ticks"):  # "Several split the stress"
        whole, takers = max(dealt.values()), len(victims)
        dealt = {name: whole // takers + (place < whole % takers) for place, name in enumerate(victims)}
    check_stress(press, {name: protected(press, name, amount) for name, amount in dealt.items()})


@form(r"Reaction #\d+: other")
def _other_form(press):
    amount = int(press.given["amount"] or 0)
    victims = press.names(map(int, press.given["split"])) if amount else []
    check_stress(press, {name: protected(press, name, amount) for name in victims})


@form(r"Reaction #\d+: complication")
def _complication_form(press):
    old = {tag.id for tag in press.before.hunt.tags}
    tag, *clock = [tag for tag in press.after.hunt.tags if tag.id not in old]
    assert ([tag.complication.effect], tag.length) == (press.given["effect"], int(press.given["amount"]))
    assert [str(each.length) for each in clock] == press.given["clock"]


@form(r"Reaction #\d+: threat")
def _threat_form(press):
    threat = press.reaction_after.threat
    assert [threat.outcome] == press.given["outcome"]
    if threat.outcome == "harm":
        assert set(threat.targets) == set(map(int, press.given["split"]))
    assert press.after.sheets == press.before.sheets


@form(r"Reaction #\d+: severe")
def _severe_target_form(press):
    assert [str(press.reaction_after.severe.target)] == press.given["target"]


@form("Pulverize|Apoplexy|Vitriol")
def _severe_form(press):
    fewer = len(press.given["met"])
    promised = {
        name: (max(0, least - fewer), max(0, most - fewer))
        for name, (least, most) in hits_in(press.words).items()
    }
    severe = press.reaction.severe
    hit = set(press.names([severe.target, *severe.helpers]))
    assert set(promised) == hit, f"stress was promised to {set(promised)}, and fell on {hit}"
    check_stress(press, promised, more_for=press.names([severe.target])[0])  # its 1s can add more


@form("Roll|Negate the threat")
def _roll_form(press):
    """The words are those under the skill that was picked, such as `2 dice · hard (Fog) · risky (the fight)`."""
    if not press.before.running:  # the hunt ended while the form was open, so these are only dice
        assert press.after == press.before
        return
    roll = press.after.hunt.scene.rolls[-1]
    assert roll not in press.before.hunt.scene.rolls
    dice = int(re.search(r"^(\d+) di(?:e|ce)", press.words, re.MULTILINE)[1])
    assert len(roll.faces) == dice, f"{dice} dice were promised"
    assert (roll.risk is not None) == ("· risky" in press.words)
    if roll.target and not roll.chosen:
        lowest = 6 if "· hard" in press.words else 4
        counted = [min(roll.faces)] if "the lower counts" in press.words else roll.faces
        armor = press.before.hunt.anomaly(roll.target) and press.before.hunt.complication(
            "armor", press.actor.id
        )
        assert roll.slashes == max(0, sum(face >= lowest for face in counted) - bool(armor and roll.in_fight))


@form("Amend the harm")
def _amend_harm_form(press):
    [harm] = [
        harm
        for sheet in press.after.sheets.values()
        for harm in sheet.now.harms
        if harm.id in press.control_id
    ]
    assert harm.amount == int(press.given["amount"])


@form("Split the party")
def _party_form(press):
    inside = {sheet.owner for sheet in press.after.present()} - set(press.fight_after.outside)
    assert inside == set(map(int, press.given["fighters"]))


@button(r"Bring in: (.+?)(?: \(\w+\))?")
def _bring_in(press, name):
    [added] = [tag for tag in press.after.hunt.tags if not press.before.hunt.tag(tag.id)]
    assert added.opponent
    assert added.name.startswith(name)


@button("Nothing this time")
def _no_target(press):
    before, after = (game.hunt.anomalies[0] for game in (press.before, press.after))
    assert (after.targets, after.targets_due) == (before.targets, before.targets_due - 1)
