"""The help pages are short, can be found, and name only commands that exist."""

import asyncio
import re
import threading
import tomllib
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.housekeeping import GRACE_DAYS
from cogs.features import help as help_feature
from cogs.features.common.screens import Help, LookUp, PlanForm
from cogs.features.help import commands_of
from cogs.features.tables.settings import SETTINGS
from cogs.screens import Viewer, draw
from cogs.text.help_pages import SHELVES, names_of, questions, topics
from cogs.text.help_search import HelpIndex, SearchedPage, words_of
from cogs.text.vocabulary import to_book
from rules import limits
from rules.data import MOVES, PRESETS, TYPES
from rules.features.joining import Join
from rules.features.prep.builder import Prepare
from rules.features.tables.settings import ChangeSettings
from rules.names import fold
from tests.support.dice import FakeDice
from tests.support.direct_table import direct_table
from tests.support.discord_table import labels, text
from tests.support.engine_table import ADA
from tests.support.markdown import constructs

A_PHONE_SCREEN_OR_TWO = 900
QUESTIONS = tomllib.loads(Path(__file__).with_name("unseen_questions.toml").read_text(encoding="utf-8"))
INLINE = {"strong_open", "strong_close", "em_open", "em_close", "code_inline"}


@pytest.fixture
async def table():
    async with direct_table(FakeDice()) as table:
        yield table


async def page(table, topic):
    [message] = await table.do(ADA, Help(topic))
    assert message.viewer == ADA.id
    return message


def faults_in(text, commands):
    """In backticks there is a command with its options, or an option or a choice of one on the same page."""
    spans = re.findall("`([^`]+)`", text)
    words = set()
    for span in (span for span in spans if span.startswith("/")):
        name = next((name for name in commands if f"{span} ".startswith(f"{name} ")), None)
        if name is None:
            yield span
            continue
        options = {option.display_name: option for option in commands[name].parameters}
        words |= {*options, *(choice.value for option in options.values() for choice in option.choices)}
        for option, _, value in (given.partition(":") for given in span.removeprefix(name).split()):
            if option not in options or (value and not accepts(options[option], value)):
                yield span
    yield from (span for span in spans if not span.startswith("/") and span not in words)


def accepts(option, value):
    if option.choices:
        return value in [str(choice.value) for choice in option.choices]
    if option.name == "move":
        return value in MOVES
    return re.fullmatch({"boolean": "True|False", "integer": r"-?\d+"}.get(option.type.name, ".+"), value)


async def test_every_command_option_and_choice_that_a_page_names_exists(table):
    commands = commands_of(table.bot.tree)
    assert [(key, span) for key, topic in topics().items() for span in faults_in(topic.text, commands)] == []
    wrong = ["/rol", "/hunt", "/roll luck:1", "/roll pay:gold", "/roll hard:yes", "luck"]
    assert list(faults_in(" ".join(f"`{span}`" for span in wrong), commands)) == wrong


@pytest.mark.parametrize("vocabulary", ["handbook", "book"])
async def test_every_page_is_one_short_message_that_each_of_its_names_finds(table, vocabulary):
    await table.do(ADA, ChangeSettings(vocabulary=vocabulary))
    worded = to_book if vocabulary == "book" else str
    for key, topic in topics().items():
        names = {key, topic.title, *topic.aliases}
        for name in names | {book for book in map(to_book, names) if book.lower() != "sin"}:
            embed = (await page(table, name.upper())).payload["embed"]
            assert embed["title"] == worded(topic.title), name
        assert len(embed["description"]) <= A_PHONE_SCREEN_OR_TWO, key
        assert constructs(embed["description"]) <= INLINE, key


def test_only_the_books_word_for_both_anomaly_and_strain_names_two_pages():
    names = [name for key in topics() for name in set(map(fold, names_of(key)))]
    assert {name for name in names if names.count(name) > 1} == {"sin"}


def test_the_books_vocabulary_garbles_no_page():
    wrong_article = r"\ban (sin|talisman|psyche|blasphemy|divine)|\ba exorcist"
    left_over = r"\b(anomal|executioner|tag(s|ged)?\b|strain|defiance)"
    for key, topic in topics().items():
        prose = re.sub("`[^`]*`", "", to_book(f"{topic.title}\n{topic.text}"))
        assert not re.search(f"{wrong_article}|{left_over}", prose, re.IGNORECASE), key


async def test_autocomplete_takes_either_vocabulary_and_answers_in_the_tables(table):
    async def first(typed):
        [seen] = await table.suggest(ADA, "/help", "topic", typed)
        return seen.payload[0]["name"]

    assert await first("talis") == "Tags and clocks"
    assert await first("/hunt sta") == "/hunt start"
    await table.do(ADA, ChangeSettings(vocabulary="book"))
    assert await first("tags") == "Talismans and clocks"


async def test_every_command_has_a_page(table):
    for name in commands_of(table.bot.tree):
        assert (await page(table, name)).payload["embed"]["title"] == name


async def test_pages_show_this_tables_settings(table):
    assert {setting for topic in topics().values() for setting in topic.settings} == set(SETTINGS)
    assert "8 + CAT" in (await page(table, "execution")).text()
    await table.do(ADA, ChangeSettings(execution_base=6))
    shown = (await page(table, "execution")).text()
    assert "6 + CAT" in shown
    assert "8" not in shown


async def test_the_menus_lead_to_every_page_in_one_message(table):
    await table.do(ADA, Join())  # with a sheet and no hunt, the first card is at its fullest
    home = await page(table, "")
    for topic in topics().values():
        [shelf] = await table.click(ADA, home, dict(home.controls())[SHELVES[topic.shelf]])
        [opened] = await table.click(ADA, shelf, dict(shelf.controls())[topic.title])
        assert opened.payload["embed"]["title"] == topic.title
    [back] = await table.click(ADA, opened, dict(opened.controls())["All topics"])
    assert back.payload["embed"]["title"] == "What you can do now"


async def test_no_page_is_offered_twice_on_one_card(table):
    for key in topics():
        offers = [label for label, _ in (await page(table, key)).controls()]
        assert len(offers) == len(set(offers)), key


async def offered(table, question):
    """The title of the page that is shown, and then the labels of its buttons."""
    message = await page(table, question)
    buttons = [label for label, data in message.controls() if data["values"] == [None]]
    return [message.payload["embed"]["title"], *buttons]


def titles(keys):
    return {topics()[key].title for key in keys}


async def test_questions_that_no_page_lists_find_their_pages(table):
    """The floors leave room for new pages, which shift every ranking a little."""
    listed = {tuple(words_of(question)) for asked in questions().values() for question in asked}
    unseen = {
        question: keys for question, keys in QUESTIONS.items() if tuple(words_of(question)) not in listed
    }
    assert len(unseen) >= 80
    not_shown, not_offered = [], []
    for question, answers in unseen.items():
        assert set(answers) <= set(topics())
        found = await offered(table, question)
        not_shown += [question] * (found[0] not in titles(answers))
        not_offered += [question] * titles(answers).isdisjoint(found)
    assert len(not_shown) <= 0.15 * len(unseen), not_shown
    assert len(not_offered) <= 0.05 * len(unseen), not_offered


def test_every_page_lists_questions_and_no_two_pages_the_same():
    assert set(questions()) == set(topics())
    assert [key for key, asked in questions().items() if len(asked) < 10] == []
    homes = defaultdict(set)
    for key, asked in questions().items():
        for question in asked:
            homes[" ".join(words_of(question))].add(key)
    assert {question: keys for question, keys in homes.items() if len(keys) > 1} == {}


def test_a_listed_question_finds_its_page_against_the_odds():
    index = HelpIndex(
        [
            SearchedPage(
                "foes", ["Attacks"], "An attack hurts.", ["how do they attack", "do I get attacked"]
            ),
            SearchedPage("turns", ["Turns"], "Act once a round.", ["whose turn is it", "how do I attack"]),
        ]
    )
    assert index.search("an attack").keys[0] == "foes"
    assert index.search("How do I attack?").keys[0] == "turns"


def test_the_order_of_words_says_who_does_what_to_whom():
    index = HelpIndex(
        [
            SearchedPage("theirs", ["Theirs"], "", ["an anomaly can attack"]),
            SearchedPage("ours", ["Ours"], "", ["can attack an anomaly"]),
        ]
    )
    assert index.search("so hit that monster there").keys[0] == "ours"
    assert index.search("so that monster may hit there").keys[0] == "theirs"


def test_a_phrase_that_is_typed_as_one_word_finds_its_page():
    index = HelpIndex(
        [
            SearchedPage("apart", ["Apart"], "", ["a rule of the house"]),
            SearchedPage("together", ["Together"], "", ["can we have house rules"]),
        ]
    )
    assert index.search("any houserules") == (["together", "apart"], True)
    assert not index.search("any rulehouse").sure


async def test_a_player_who_asks_whose_turn_it_is_learns_that_there_are_none(room):
    await room.begin()
    assert "no turns" in text(await room.ada("help", topic="is it my turn?"))


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("how do i attack the monster", "Conflict"),
        ("what do I do next", "What you can do now"),
        ("I need a break", "Do you need a pause?"),
        ("blasphemies", "Defiances and powers"),
        ("how do I make a character", "Making an executioner"),
        ("presure", "Pressure"),
        ("truama questions", "Traumas"),
        ("how do i make an exorcist??", "Making an executioner"),
    ],
)
async def test_the_commonest_questions_are_answered_first_with_runners_up(table, question, title):
    shown, *buttons = await offered(table, question)
    assert shown == title
    assert titles(topics()) & set(buttons) - {title}


@pytest.mark.parametrize(
    "typed",
    [
        "this is too much",
        "can we stop",
        "I’m uncomfortable",
        "X CARD",
        "im realy uncomfortible with the dice thing",
        "the stress roll about her son is upsetting me",
        "sorry, I can't deal with this tonight, I'm not ok",
        "honestly this is making me feel kinda awful",
        "i want to hurt myself",
        "We opened the door and went down. " * 20 + "Please stop.",
    ],
)
async def test_distress_offers_the_pause_first(table, typed):
    assert (await offered(table, typed))[:3] == ["Do you need a pause?", "⏸️ Pause", "Rule a topic out…"]


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("my exorcist took too much stress", "stress"),
        ("can we stop and rest to heal", "rest"),
        ("my character is going to die", "death"),
        ("I don't want to die", "death"),
        ("how can we stop the threat", "threats"),
        ("please stop pinging me", "pace"),
        ("which skill do I need to break down a door", "skills"),
        ("I'm hurt, how do injuries work", "stress"),
    ],
)
async def test_a_question_about_harm_in_the_game_reaches_its_page(table, question, key):
    assert (await offered(table, question))[0] == topics()[key].title


async def test_a_game_question_that_may_be_distress_has_the_pause_as_its_first_button(table):
    assert (await offered(table, "my exorcist took too much stress"))[1] == "Do you need a pause?"


async def test_distress_is_answered_in_private_and_changes_nothing_until_pause_is_pressed(table):
    await table.do(ADA, Join())
    before = await table.table()
    message = await page(table, "the zeppelin scene is too much for me")
    assert "zeppelin" not in message.everything()
    assert await table.table() == before
    seen = await table.click(ADA, message, dict(message.controls())["⏸️ Pause"])
    public = [each for each in seen if each.viewer is None and "asked for a pause" in each.everything()]
    assert public
    assert not any(str(ADA.id) in each.text() for each in public if "Go on" in dict(each.controls()))
    assert "Paused" in (await page(table, "")).text()


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("Fling", "Fling"),
        ("what does ardence do?", "Ardence"),
        ("ardance", "Ardence"),
        ("how much does fling cost", "Fling"),
        ("tell me about the beast agenda", "Beast"),
        ("tension blasphemy", "Tension"),
        ("how do I use edit", "Edit"),
    ],
)
async def test_a_catalogue_name_leads_to_its_lookup_page(table, question, name):
    [looked_up] = await table.do(ADA, LookUp(name=name))
    assert (await page(table, question)).payload["embed"] == looked_up.payload["embed"]


@pytest.mark.parametrize(
    ("question", "key"),
    [("tension", "tension"), ("how could I die", "death"), ("how do the hooks work", "hooks")],
)
async def test_a_rule_comes_before_a_trait_with_an_everyday_name(table, question, key):
    assert (await offered(table, question))[0] == topics()[key].title


async def test_a_trait_that_shares_a_rules_name_is_its_first_runner_up(table):
    message = await page(table, "palace")
    label, button = message.controls()[0]
    assert label == "Palace · defiance"
    [opened] = await table.click(ADA, message, button)
    [looked_up] = await table.do(ADA, LookUp(name="Palace"))
    assert opened.payload["embed"] == looked_up.payload["embed"]


async def test_the_table_plays_on_while_the_index_is_built_once(table, monkeypatch):
    begun, may_finish, builders = threading.Event(), threading.Event(), []
    build = help_feature._build_index

    def slow_build(commands):
        builders.append(threading.current_thread())
        begun.set()
        may_finish.wait(30)
        return build(commands)

    monkeypatch.setattr(help_feature, "_build_index", slow_build)
    viewer = Viewer(await table.table(), ADA, table.bot.engine, SimpleNamespace(client=table.bot))
    impatient, patient = (asyncio.ensure_future(draw(viewer, Help("can we rest"))) for _ in range(2))
    await asyncio.to_thread(begun.wait, 30)
    assert await table.do(ADA, Join())
    impatient.cancel()
    assert not patient.done()
    may_finish.set()
    assert (await patient).title == "Resting"
    assert len(builders) == 1
    assert builders[0] is not threading.current_thread()


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Fling", "Fling"),
        ("pathos", "Pathos and Extreme Agony"),
        ("talismans", "Tags and clocks"),
        ("presure", "Pressure"),
        ("/hunt start", "/hunt start"),
        ("what is the risk die for", "Hard and risky rolls"),
        ("this is too much for me", "Do you need a pause?"),
        ("xqzzy", "What you can do now"),
        ("???", "What you can do now"),
    ],
)
async def test_lookup_needs_no_index(table, monkeypatch, typed, title):
    monkeypatch.delattr(help_feature, "_index_task")
    [message] = await table.do(ADA, LookUp(name=typed))
    assert message.payload["embed"]["title"] == title


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("we found the answer to a trauma question, how do we actually use it against the sin", "`/counter`"),
        ("how do i get rid of defiance", "`/sheet forget`"),
        ("how do we find the palace", "track"),
        ("how do i end the mission and pay everyone", "**Execute**"),
        ("the bot has a power wrong, how do i override it", "`/library edit`"),
        ("give a player 2 stress", "**Deal or heal stress…**"),
        ("i have 3 injuries am i dead", "third injury"),
        ("can i send the admin a secret message", "Discord DM"),
        ("never GMed cain before, where do i begin", "`/hunt start`"),
        ("player rolled a 1 on the risk die, what do i do", "what goes wrong"),
        ("how do i end the sesion and hand out xp", "**End the session**"),
        ("my ability bonus didnt apply", "**Traits…**"),
        ("why is my quote held back", "[!public]"),
        ("how big can a file be", "MiB"),
        ("how do we get into the palace", "tell the Admin that you enter"),
        ("what is CAT and how do i rank up", "1, 2, 4 and 7 hunts"),
        ("ugh this stupid bot ate my roll and im so angry, nothing works", "log of every roll"),
        ("can i houserule a power, the numbers are wrong", "`/library edit`"),
        ("stupid question but how do i roll", "**4, 5 or 6**"),
    ],
)
async def test_the_page_that_is_shown_says_how(table, question, answer):
    assert answer in (await page(table, question)).payload["embed"]["description"]


async def test_only_the_admin_is_led_to_a_domain(room):
    await room.begin()
    assert "Stricture of Control" in text(await room.admin("help", topic="stricture of control"))
    card = await room.ada("help", topic="stricture of control")
    assert "Stricture of Control" not in text(card) + " ".join(labels(card))


async def test_the_page_of_words_has_both_vocabularies_at_any_table(table):
    await table.do(ADA, ChangeSettings(vocabulary="book"))
    assert "executioner is **exorcist**" in (await page(table, "glossary")).text()


@pytest.mark.parametrize("typed", ["xqzzy", "???", "how do I", "幽霊", "**xq** " * 500])
async def test_what_matches_nothing_shows_what_to_do_now_with_the_nearest_pages(table, typed):
    message = await page(table, typed)
    assert message.payload["embed"]["title"] == "What you can do now"
    label, button = message.controls()[0]
    [opened] = await table.click(ADA, message, button)
    assert opened.payload["embed"]["title"] == label
    assert "xq" not in message.everything()


async def test_someone_with_embeds_off_is_told_of_plain_mode(table):
    for topic in ("", "rest", "/roll"):
        assert "`/table settings plain:True`" in (await page(table, topic)).payload["content"]
    await table.do(ADA, ChangeSettings(plain=True))
    assert "Resting" in (await page(table, "rest")).payload["content"]


async def test_what_you_can_do_now_has_the_call_that_waits_for_you(room):
    await room.begin()
    await room.admin("call", who=room.ada.member, hard=True)
    assert "called for a roll" not in text(await room.bo("help"))
    assert "call of yours is open" in text(await room.admin("help"))
    card = await room.ada("help")
    assert "called for a roll from you" in text(card)
    assert "Answer the call" in labels(card)
    await room.ada("roll", 6, skill="force")
    assert "called for a roll" not in text(await room.ada("help"))


async def test_what_you_can_do_now_has_the_vote_that_waits_for_you(room):
    await room.begin()
    await room.ada("rest")
    assert "vote to rest" not in text(await room.ada("help"))
    assert "voting on a rest" in text(await room.admin("help"))
    card = await room.bo("help")
    assert "vote to rest waits for you" in text(card)
    await room.bo.press(card, "Not now")
    assert "vote to rest" not in text(await room.bo("help"))


async def test_the_builder_offers_the_five_prompts_for_an_incident(table):
    await table.do(ADA, Prepare(title="Next week"))
    [form] = await table.do(ADA, PlanForm(part="host"))
    prompts = topics()["incident"].bullets
    assert len(prompts) == 5
    assert all(prompt in form.everything() for prompt in prompts)


def test_pages_agree_with_the_code():
    stated = [int(number) for number in re.findall(r"\d+", topics()["limits"].text)]
    names = "EXECUTIONERS PREPARED_HUNTS SAFETY_TOPICS TAGS LEADS OPEN_REACTIONS HOOKS ENTRIES NAME LINE TEXT"
    assert stated == [getattr(limits, name) for name in (*names.split(), "UNDO_DEPTH")]
    assert f"{GRACE_DAYS} days" in topics()["privacy"].text
    assert f"{limits.RESTORE_DAYS} days" in topics()["undo"].text
    assert f"keep {limits.CHARACTERS} " in topics()["characters"].text
    for size in (limits.HUNT_FILE_BYTES, limits.HUNT_UPLOAD_BYTES):
        assert f"up to {size // 2**20} MiB" in topics()["files"].text
    assert f"TOML up to {limits.TOML_FILE_BYTES // 10**6} MB" in topics()["files"].text
    for key, kind in TYPES.items():
        assert re.search(f"{key.title()}.*{kind.theme}.*{kind.pressure_name}", topics()["types"].text)
    for preset in PRESETS.values():
        assert preset.name in topics()["types" if preset.trace else "opponents"].text
