"""Working out which boxes a question still has. This is done when someone looks, and never to judge a button."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.events.traits import SCOPE_WORDS, Box, Scope
from rules.names import name_hash
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import facts_of, find_hit, find_record, fits_dice
from rules.traits.in_force import InForce, falls_on, in_force, left_by, still_in_force
from rules.traits.index import FrozenIndex, Holder, index_of, sheets_by_key
from rules.traits.recipients import is_set_off, is_theirs, pickable, reached_by, targets_of
from rules.traits.rolling import bearing_on
from rules.traits.uses import is_worn_out, uses_left
from rules.triggers.costs import can_use
from rules.triggers.instant_changes import instant_change


class OpenBox(Struct):
    """One answer that a question can be given: a condition, a choice, a person or a use."""

    question: Question
    holder: Holder
    held: HeldTrait
    box: str  # the trait's own key, where there is no condition or choice to name
    label: str
    effects: list[Clause]
    pick: Sheet | None = None
    choice: bool = False
    scope: Scope = ""
    uses: bool = False  # ticking it uses the trait, and pays for it

    @property
    def key(self) -> str:
        """The short checksum by which a button names this box."""
        return name_hash(f"{self.question.id}/{self.box}/{self.pick.owner if self.pick else ''}{self.scope}")

    @property
    def name(self) -> str:
        """The box's label as people see it, without the name of a trait that is secret."""
        hidden = self.holder.hides(self.held) and not self.question.secret
        words = ": ".join(filter(None, ("" if hidden else self.held.name, self.label)))
        aside = ", ".join(filter(None, (SCOPE_WORDS[self.scope], self.pick.name if self.pick else "")))
        return f"{words} ({aside})" if aside else words

    def is_for(self, game: Game, player: int) -> bool:
        """Whether a player may tick it: its trait is theirs, or so is the roll, hit or rest that it would change."""
        moment = self.question.moment
        theirs = not self.uses and all(each.ref in moment.offered for each in self.effects)
        sheets = [self.holder.sheet, *(sheets_by_key(game, moment.about) if theirs else ())]
        return not self.question.secret and any(sheet and sheet.owner == player for sheet in sheets)

    def shown(self, game: Game) -> Box:
        """Return this box as an event shows it, without the name of a trait that is secret."""
        cost = self.held.trait.cost
        return Box(
            key=self.key,
            trait=self.held.name if self.question.secret or not self.holder.hides(self.held) else "",
            label=self.label,
            changes=[each.changes for each in self.effects if each.changes],
            holder=self.holder.who,
            pick=whom.who if (whom := self.pick or self._only_ally(game)) else None,
            choice=self.choice,
            by_die=bool(self.effects) and all(each.effect.die for each in self.effects),
            scope=self.scope,
            cost={key: getattr(cost, key) for key in sorted(cost.model_fields_set)} if self.uses else None,
        )

    def _only_ally(self, game: Game) -> Sheet | None:
        """Return the one ally whom this box's effects would fall on, if there is nobody else to pick."""
        if self.scope or self.question.moment.name == "option":
            return None
        effects = [each for each in self.effects if not each.again]
        if {each.effect.on for each in effects} != {"ally"}:
            return None
        sheets = reached_by(game, self.holder, effects[0], moment_for(self.question, self.held))
        return sheets[0] if sheets else None


def boxes_open_to(game: Game, actor: int, by_admin: bool, topic: str | None = None) -> list[OpenBox]:
    """Return the boxes that someone may tick, the newest first: on one card, or on any."""
    asked = [each for each in reversed(game.traits.questions) if topic in (None, each.topic)]
    boxes = [box for each in asked if by_admin or not each.secret for box in open_boxes(game, each)]
    return boxes if by_admin else [box for box in boxes if box.is_for(game, actor)]


def open_boxes(game: Game, question: Question) -> list[OpenBox]:
    """Return the boxes that can still be ticked on a question."""
    if question.moment.name == "option":
        return list(_options(game, question))
    if question.moment.name == "scene boxes":
        return list(scene_boxes(game, question, game.present()))
    with FrozenIndex(game):
        boxes = conditions(game, question, question.moment.offered, question.waiting)
        return [*boxes, *uses_on_offer(game, question)]


def moment_for(question: Question, held: HeldTrait) -> Moment:
    """Return a question's moment, with any ally who was picked for this trait."""
    picked = question.picked.get(held.ref)
    return replace(question.moment, ally=picked) if picked else question.moment


def is_asked_of_each(clause: Clause) -> bool:
    """Whether an effect on everyone has its box ticked for one executioner at a time."""
    on_all = clause.effect.on in ("all", "allies") and clause.personal
    return on_all and bool(clause.ask) and not (clause.choice or clause.standing)


def conditions(game: Game, question: Question, offered: list[str], waiting: list[str]) -> list[OpenBox]:
    """Return the next box that each of these effects needs, once for each executioner whom it can be ticked for."""
    index, moment = index_of(game), question.moment
    hit = find_hit(game, moment)
    if (moment.roll and not find_record(game, moment.roll)) or (moment.harm and not hit):
        offered = []
    boxes: dict[str, OpenBox] = {}
    picks_for: dict[str, list[Sheet | None]] = {}
    for position, ref in enumerate((*offered, *waiting)):
        if (known := index.effect(ref)) is None:
            continue
        holder, clause = known
        held = clause.held
        if is_worn_out(game, held) and held.ref not in question.counted:
            continue
        if moment.harm and clause.softens_a_hit and not (hit and hit[1].amount):
            continue
        if position >= len(offered):
            needed, picks = clause.boxes_to_fire, _picks(game, holder, clause, moment_for(question, held))
        elif actives := still_in_force(game, holder, clause):
            needed, picks = (
                actives[-1].boxes,
                _resting(game, actives[-1]) if moment.name == "rest" else [None],
            )
        else:
            continue
        box = next((box for box in needed if box not in moment.ticked), held.key)
        if done := question.answered_for.get(box):
            picks = [pick for pick in picks if pick and pick.character.id not in done]
        if not picks:
            continue
        label = {clause.choice: clause.effect.choice, clause.ask: clause.effect.ask}.get(box, "")
        found = boxes.setdefault(
            box, OpenBox(question, holder, held, box, label, [], choice=box == clause.choice)
        )
        found.effects += [] if clause in found.effects else [clause]
        if picks_for.get(box, [None]) == [None]:
            picks_for[box] = picks
    return [replace(box, pick=pick) if pick else box for key, box in boxes.items() for pick in picks_for[key]]


def _picks(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet | None]:
    """Return whom an effect's box can be ticked for. None stands for a box that names nobody."""
    sheets = reached_by(game, holder, clause, moment)
    if sheets is None:
        return [*pickable(game, holder, clause, moment)]
    if is_asked_of_each(clause) and clause.effect.on == "allies":
        return sheets
    if is_asked_of_each(clause) and len(sheets) > 1:
        return [None, *sheets]
    return [None] if sheets else []


def _resting(game: Game, active: InForce) -> list[Sheet | None]:
    """Return the executioners with unspent rest dice whom this effect falls on."""
    return [sheet for sheet in game.present() if sheet.now.rest and falls_on(game, active, sheet)]


def _options(game: Game, question: Question) -> Iterator[OpenBox]:
    """Yield a box for each option of a change that waits for a pick, such as which affliction to end."""
    for holder, clause in filter(None, map(index_of(game).effect, question.moment.offered)):
        for sheet in sheets_by_key(game, question.moment.about):
            for key in clause.instant:
                for name in instant_change(key).options(game, sheet, clause):
                    yield OpenBox(question, holder, clause.held, name_hash(name), name, [clause], choice=True)


def uses_on_offer(game: Game, question: Question) -> Iterator[OpenBox]:
    """Yield a box for each trait that a player could use in answer to the question's moment."""
    for holder, held, subjects in usable_in_answer(game, question):
        for subject in subjects:
            yield from _boxes_of_use(
                game, question, holder, held, None if subject is holder.sheet else subject
            )


def usable_in_answer(game: Game, question: Question) -> Iterator[tuple[Holder, HeldTrait, list[Sheet]]]:
    """Yield each trait that could be used in answer to the question's moment, with those whom it could be for."""
    if not (question.offers and game.running):
        return
    index, moment = index_of(game), question.moment
    undoable = _with_something_to_take_back(game, moment)
    for held, effects in index.on_offer(moment.name):
        holder = index.holders[held.holder]
        sheet = holder.sheet
        if sheet is None or not sheet.present or held.ref in question.used:
            continue
        if sheet.now.dying and not (holder.key in moment.about and moment.name in ("hit", "death")):
            continue
        if (subjects := _subjects(game, holder, effects, moment, undoable)) and can_use(game, sheet, held):
            yield holder, held, subjects


def _subjects(
    game: Game, holder: Holder, effects: list[Clause], moment: Moment, undoable: list[Sheet]
) -> list[Sheet]:
    """Return those for whom a trait's effects could answer a moment. Its holder stands for "nobody else"."""
    user, hunt = holder.sheet, game.hunt
    if user is None or hunt is None:
        return []
    for clause in effects:
        if clause.undoes:
            sheets = undoable
        else:
            sheets = sheets_by_key(game, moment.about) or [user]
            if hunt.in_fight(user.owner) != hunt.in_fight(sheets[0].owner):
                continue
        if not sheets:
            continue
        if clause.effect.offer:
            fits = is_theirs(game, holder, clause, moment) and is_set_off(game, holder, clause, moment, user)
            sheets = sheets if fits else []
        elif clause.effect.on == "picked":
            sheets = [
                each
                for each in sheets
                if targets_of(game, holder, clause, replace(moment, ally=each.character.id))
            ]
        else:
            sheets = [each for each in sheets if clause.effect.on != ("ally" if each is user else "self")]
        if clause.undoes:
            sheets = [each for each in sheets if is_set_off(game, holder, clause, moment, each)]
        if sheets:
            return sheets if moment.name == "rest" else sheets[:1]
    return []


def _with_something_to_take_back(game: Game, moment: Moment) -> list[Sheet]:
    """Return the executioners whose roll, rest dice, injury or death at this moment a trait could still undo."""
    if moment.name == "rest":
        return [sheet for sheet in game.present() if sheet.now.rest]
    sheets = sheets_by_key(game, moment.about)
    if moment.name == "roll":
        record = find_record(game, moment.roll)
        return sheets if record and record.purpose != "negate" and _could_go_better(record) else []
    if moment.name == "death":
        return [sheet for sheet in sheets if sheet.now.dying]
    return [sheet for sheet in sheets if sheet.now.harms and sheet.now.injuries and not sheet.now.dying]


def _could_go_better(record: RollRecord) -> bool:
    """Whether a roll is worth making again: some die missed, or the dice set off harm."""
    hurts = any(each.harm and each.amount > 0 for each in record.applied)
    return not record.given_up and (hurts or record.successes < max(1, record.pool))


def late_changes(game: Game, holder: Holder, held: HeldTrait, moment: Moment) -> list[str]:
    """Return the effects by which a trait, used after a roll's dice, would change that roll."""
    record = find_record(game, moment.roll)
    if record is None or record.purpose == "negate":
        return []
    own = holder.key == moment.about[0]
    return [
        each.ref
        for each in held.effects
        if each.changes_one_roll and own != (each.effect.on == "ally") and fits_dice(each, record)
        if bearing_on(game, InForce(holder, each), facts_of(game, record))
    ]


def _boxes_of_use(
    game: Game, question: Question, holder: Holder, held: HeldTrait, ally: Sheet | None
) -> Iterator[OpenBox]:
    """Yield the boxes that offer one trait's use in answer to a question, for its holder or for `ally`."""
    trial = replace(question, picked={held.ref: ally.character.id} if ally else {})
    late = late_changes(game, holder, held, question.moment)
    effects = [each for each in held.at("use") if each.changes and not each.again] or held.at("use")
    boxes = conditions(game, trial, late, [each.ref for each in effects if each.ref not in late])
    needs_a_choice = any(box.choice for box in boxes)
    for box in boxes:
        if box.label or not needs_a_choice:
            yield replace(box, question=question, pick=box.pick or ally, uses=True)


def scene_conditions(game: Game, question: Question) -> list[OpenBox]:
    """Return a box for each condition that foes' traits put on rolls, and for each weakness of a foe within reach."""
    index, hunt = index_of(game), game.running
    asking = [
        (each.holder, each.clause) for each in in_force(game, "roll", "") if each.holder.foe and each.boxes
    ]
    for holder in index.foes:
        for held, effects in () if holder.beaten else holder.holdings.by_moment.get("roll", ()):
            if not is_worn_out(game, held):
                asking += [(holder, each) for each in effects if each.ask and not each.choice]
    boxes: dict[str, OpenBox] = {}
    for holder, clause in asking:
        box = OpenBox(question, holder, clause.held, clause.ask, clause.effect.ask, [])
        effects = boxes.setdefault(box.box, box).effects
        effects += [] if clause in effects else [clause]
    for holder in index.foes:
        if hunt and (holder.foe in hunt.fighting() or holder.foe in hunt.tags):
            for clause in holder.holdings.weaknesses:
                held = clause.held
                if not left_by(game, clause) and uses_left(game, held) != 0:
                    box = OpenBox(question, holder, held, held.key, _weakness_words(held), [], scope="hold")
                    boxes.setdefault(box.box, box).effects.append(clause)
    return list(boxes.values())


def _weakness_words(held: HeldTrait) -> str:
    """Return the reminder that describes a foe's weakness, or "" if the trait has none."""
    reminders = (each.effect.remind for each in held.at("use"))
    return next((words for words in reminders if words and isinstance(words, str)), "")


def scene_boxes(game: Game, question: Question, people: Sequence[Sheet] = ()) -> Iterator[OpenBox]:
    """Yield each way in which the Admin can settle a foe's condition for the rest of the scene.

    It can be settled for everyone, or for one of these `people`.
    """
    for box in scene_conditions(game, question):
        if box.scope:
            yield box
        elif box.box in question.moment.ticked:
            yield replace(box, scope="drop")
        else:
            yield replace(box, scope="hold")
            held_for = question.answered_for.get(box.box, [])
            for sheet in people if len(people) > 1 or held_for else ():
                yield replace(box, scope="drop" if sheet.character.id in held_for else "hold", pick=sheet)
            yield replace(box, scope="quiet" if box.box in question.on_every_roll else "repeat")
