"""Every control that a table can reach is pressed, and every form is submitted."""

import inspect
import json
import re
from collections import deque
from contextlib import suppress
from itertools import count, cycle

import pytest

from cogs.controls.ids import MENU, read_address
from cogs.features import COGS
from cogs.features.fate import asking_first
from rules.context import Actor
from rules.engine import Place, Request, perform
from rules.features.tables.undo import Restore
from rules.refusal import Refusal
from tests.support.discord_table import controls_of, form_fields, labels, text
from tests.support.pictured_hunt import picture

HANDBOOK_WORDS = re.compile(
    r"\b(anomal(y|ies)|executioners?|tags?|strain|mental(?! health)|defiances?|extreme agony)\b", re.I
)
EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u25b0\u25b1\U0001f000-\U0001faff]")

# What a control does that no command builds by that name, and the command that does the same.
TWINS = {
    "AdvanceForm": "advance",
    "AmendHarmForm": "amend",
    "AssistForm": "assist",
    "CallForm": "call",
    "ConfideForm": "lead reveal",
    "ConsequenceForm": "stress",
    "Discard": "hunt discard",
    "DefendForm": "defend",
    "DrawReaction": "reaction",
    "EditTagForm": "tag edit",
    "EntryForm": "anomaly entry",
    "HandoutForm": "handout add",
    "HarmForm": "stress",
    "JoinForm": "hunt join",
    "LearnForm": "sheet learn",
    "LimitTopicForm": "safety limit",
    "LinksForm": "lead link",
    "MoveForm": "move",
    "OpeningForm": "lead edit",
    "PartForm": "anomaly entry",
    "PictureForm": "handout add",
    "AddPicture": "handout add",
    "PickTraitForm": "use",
    "PrepareForm": "hunt prep",
    "ShowLoaded": "hunt load",
    "ShowPublicText": "hunt load",
    "SortNotes": "hunt load",
    "ReactForm": "reaction",
    "RestForm": "recover",
    "RollForm": "roll",
    "SceneForm": "scene",
    "ShowFirstPicks": "sheet learn",
    "ShowLead": "lookup",
    "ShowPart": "anomaly entry",
    "ShowParts": "lookup",
    "ShowReaction": "reaction",
    "ShowTraits": "sheet trait",
    "SlashTagForm": "tag slash",
    "StartForm": "hunt start",
    "SummonForm": "summon",
    "TagForm": "tag add",
    "TrailsForm": "lead edit",
    "TraumaForm": "trauma set",
}
ONLY_BUTTONS = {"ShowDowntime", "BeginRecreation", "ChangeAgenda", "PledgeBond"}  # the debrief offers these
# One click, which is no step of play.
WRITING = ("LearnTrait", "ForgetTrait", "EditPart", "LinkLeads", "EditEntry", "RollPart", "RollHunt")
ONLY_BUTTONS |= {"ChooseNextHunt", "ShowCorrections"}  # these only gather other controls
ONLY_BUTTONS |= {"ShowTargets", "TargetForm", "TargetsForm", "TakeTarget"}
ONLY_BUTTONS |= {"RollPart", "ShowRolling"}
ONLY_BUTTONS |= {"SortSection", "LeadsFromNotesForm"}
NOT_FOLLOWED = ("Pause", "Undo", "ShowRestorable", *WRITING)  # what they offer changes as the crawl goes on
REQUESTS = count(1)
COMMANDS = "".join(map(inspect.getsource, (*COGS, asking_first)))


async def briefing(room):
    await room.admin("hunt start", prepared="Low Water")
    await room.ada("hunt join")


async def investigation(room):
    """With a tension move, rest dice, a full hook, XP, a setup, a call and a risky roll."""
    admin, ada = room.admin, room.ada
    await room.begin()
    await ada("sheet set", field="xp", value=4)
    await ada("stress", amount=2)
    await ada("hook add", name="Debt")
    await ada("hook slash", change=2)
    await ada("affliction add", name="Cough")
    await admin("tension", change=3)
    await admin("session end")
    await admin("rest")
    await admin("lead add", name="The mill", opening=True)
    await admin("trauma reveal", number=1)
    await room.bo("roll", dice=1, setup=True, risky=True)
    await admin("call", who=ada)


async def fight(room):
    """Two anomalies and their traces, with a complication, a threat, a severe attack and an open reaction."""
    admin, ada = room.admin, room.ada
    await room.begin()
    await admin("anomaly add", type="toad")
    await admin("scene", kind="execution")
    await admin("opponent add", preset="Stumblers")
    await admin("reaction", kind="complication", effect="stress", clock=2, new=True)
    await admin("reaction", kind="threat", target=ada, new=True)
    await admin("reaction", kind="severe", target=room.bo, new=True)
    await admin("trauma reveal", number=1)
    await ada("roll", dice=1, target="Execution A")


async def mercy(room):
    await room.begin()
    await room.admin("scene", kind="execution")
    await room.admin("trauma reveal", number=1)
    await room.admin("anomaly slash", change=9)
    await room.ada("stress", amount=7)


async def aftermath(room):
    await room.begin()
    await room.bo("stress", amount=7)
    await room.bo("defy", die=True, sure=True)
    await room.ada("strain", amount=10)
    await room.admin("hunt fail")
    await room.admin("hunt prep", type="idol", title="Next week")


def calls_in(seen):
    """Each control's label, and what it asks for."""
    for _, control in controls_of(seen):
        call = read_address(control["custom_id"]).call
        for each in control.get("options", [control]):
            yield each["label"], each["value"] if call.startswith(MENU) else call


def needed_answers(opened):
    """The least that Discord lets through. Of two menus that need several picks, each takes its own end."""
    answers = {}
    for name, field in form_fields(opened).items():
        values = [option["value"] for option in field.get("options", ())]
        if not field["required"] or field.get("value") or any(o["default"] for o in field.get("options", ())):
            continue
        if values:
            answers[name] = (values[::-1] if name == "worst" else values)[: field["min_values"]]
        elif name == "file":
            answers[name] = picture("red")
        else:
            answers[name] = "1" if field["max_length"] < 10 else "Lantern"
    return answers


def words_of(result):
    """All that is read in a reply or a form, without the names of commands and options."""
    read = re.findall(
        r'"(?:title|label|description|placeholder)": "([^"]*)"',
        json.dumps([result.modal, [control for _, control in controls_of(result)]], ensure_ascii=False),
    )
    return re.sub("`[^`]*`", "", "\n".join([text(result), *read]))


async def put_back(room, start):
    admin, store = room.admin, room.client.engine.store
    edits = {user: await store.last_edit(start.id, user.id) for user in (room.ada, admin)}
    if moved := (await room.table()).step - start.step:
        undone = await admin("undo" if moved > 0 else "redo")
        if "Undo that action" in labels(undone):
            await admin.press(undone, "Undo that action")
    now = await room.table()
    for user in (room.ada, admin) if now.documents != start.documents else ():  # undo leaves writing alone
        edit = edits[user]
        if (
            edit
            and edit.request > start.last_request
            and now.documents.stored.get(edit.document) != start.documents.stored.get(edit.document)
        ):
            asker = Request(next(REQUESTS), Place(now.id, now.guild), Actor(user.id, ""))
            with suppress(Refusal):
                await perform(room.client.engine, asker, Restore(edit=edit.id))


async def crawl(room):
    """Yields each route with what it asked for and the reply. The table is put back after each."""
    admin, ada = room.admin, room.ada
    start = await room.table()
    cards = room.posted()[-6:]

    async def now(message):
        """Once its action has been undone and redone, the Redone card has its buttons."""
        history = room.channel.history()
        card = next(each for each in history if each.id == message.id)
        redone = [each for each in history if "Redone" in text(each) and each.components]
        return card if card.components or not redone else redone[-1]

    roots = [
        (admin, lambda: admin("anomaly panel")),
        (admin, lambda: admin("anomaly sheet")),
        (ada, lambda: ada("sheet show")),
        (ada, lambda: now(room.board())),
        *((person, lambda card=card: now(card)) for card in cards for person in (ada, admin)),
    ]
    queue, seen = deque(), set()

    def offer(person, root, route, card):
        for label, call in calls_in(card):
            key = person.id, re.sub(r"(topic|prepared)=[^,]*", r"\1", call)
            if key not in seen:
                seen.add(key)
                queue.append((person, root, [*route, label], call.partition(":")[0]))

    for person, root in roots:
        offer(person, root, [], await root())
    while queue:
        person, root, route, kind = queue.popleft()
        result = await root()
        for label in route:
            result = await person.press(result, label)
        yield route, kind, result
        if result.modal:
            yield [*route, "submit"], kind, await person.fill(result, **needed_answers(result))
        elif (await room.table()).step == start.step and kind not in NOT_FOLLOWED:
            offer(person, root, route, result)
        await put_back(room, start)


@pytest.mark.parametrize("state", [briefing, investigation, fight, mercy, aftermath])
async def test_every_control_answers_in_the_tables_own_words_and_has_a_command(room, state):
    room.dice.otherwise = cycle([4, 5, 2]).__next__
    foreign = state is not briefing  # the example's text is its author's, and is never reworded
    await room.admin("table settings", vocabulary="book" if foreign else "handbook", plain=foreign)
    await state(room)
    commands = {command.qualified_name for command in room.client.tree.walk_commands()}
    kinds, faults = set(), []
    async for route, kind, result in crawl(room):
        kinds.add(kind)
        words = words_of(result)
        assert result.modal or text(result), route
        assert "went wrong" not in words, route
        assert "another version" not in words, route
        lists_edits = kind == "ShowRestorable"  # by the names that they were stored under
        if foreign and not lists_edits and (stray := HANDBOOK_WORDS.search(words) or EMOJI.search(words)):
            faults.append((route, words[max(0, stray.start() - 30) : stray.end() + 30]))
    assert not faults, "\n".join(map(str, faults))
    assert {"Panel", "ShowSheet", "PlanForm", "Undo", "Pause"} <= kinds
    kinds -= ONLY_BUTTONS
    assert not {kind for kind in kinds if f"{kind}(" not in COMMANDS and TWINS.get(kind) not in commands}
