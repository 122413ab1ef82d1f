"""An edit costs about its own size, and what a table or a player may store has a limit."""

import random

import pytest

from rules import limits
from rules.documents.character import Character
from rules.documents.plan import Lead, Plan, Profile
from rules.documents.table_documents import StoredDocument
from rules.features.joining import Join, Retire, Switch
from rules.features.prep.builder import Discard, EditPlan, Prepare
from rules.features.sheets.editing import EditSheet, SetNumber
from rules.features.tables.erasing import EraseCharacter, EraseTable, ForgetMe
from rules.features.tables.moving import MoveHere
from rules.features.tables.undo import Restore, Undo, restorable
from rules.refusal import Refusal, Stale
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, THERE, hosting
from tests.support.loopback.table import text


def plan_of(size, title="Long"):
    words = random.Random(size).choices(("tide", "bell", "quay", "salt", "rope"), k=size // 5)
    leads = [Lead(name=f"Lead {n}", notes=" ".join(words[n::40])) for n in range(40)]
    return Plan(title=title, anomalies=[Profile(type="ogre", host="Host 0")], leads=leads)


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        yield host


async def edit(host, times, size=20_000):
    await host.do(ADMIN, Prepare(plan=plan_of(size)))
    for number in range(1, times + 1):
        await host.do(ADMIN, EditPlan(prepared="Long", host=f"Host {number}"))


async def prepared(host, at=HERE):
    return {plan.title: plan for plan in (await host.table(at)).prepared().values()}


async def host_name(host):
    return (await prepared(host))["Long"].anomalies[0].host


async def edits(host):
    return await restorable(host.engine, await host.table(), ADMIN.id)


async def test_twenty_tiny_edits_to_a_2_mb_hunt_keep_two_copies_and_the_first_can_be_restored(host):
    await edit(host, 20, size=2_000_000)
    [(stored,)] = await host.database.run("SELECT sum(length(body)) FROM versions")
    whole = len(StoredDocument.of(plan_of(2_000_000)).body)
    assert stored < 2 * whole + 20 * 1000
    await host.restart()
    assert host.database.path.stat().st_size < 3.2 * whole  # a third copy's pages are free, for the next edit
    await host.do(ADMIN, Restore(edit=(await edits(host))[-1].id))
    restored = (await prepared(host))["Long"]
    assert restored == plan_of(2_000_000).model_copy(update={"id": restored.id})


async def test_each_edit_restores_its_own_words_after_a_move(host):
    await edit(host, 6)
    await host.do(ADMIN, MoveHere(source=HERE.channel), THERE)
    listed = await restorable(host.engine, await host.table(THERE), ADMIN.id)
    for number, each in enumerate(reversed(listed)):
        await host.do(ADMIN, Restore(edit=each.id), THERE)
        assert (await prepared(host, THERE))["Long"].anomalies[0].host == f"Host {number}"
    assert len(listed) == 6


@pytest.mark.parametrize("damage", ["zeroblob(length(body))", "CAST(replace(body, 'tide', 'tidy') AS BLOB)"])
async def test_a_damaged_hunt_falls_back_one_edit_and_keeps_its_history(host, damage):
    await edit(host, 5)
    first = (await edits(host))[-1]
    await host.database.run(
        f"UPDATE versions SET body = {damage} WHERE kind = 'plan' AND standing = 'latest'"
    )
    await host.restart()
    assert await host_name(host) == "Host 4"
    for number in (6, 7, 8):
        await host.do(ADMIN, EditPlan(prepared="Long", host=f"Host {number}"))
    await host.do(ADMIN, Restore(edit=first.id))
    assert await host_name(host) == "Host 0"


async def test_a_damaged_delta_restores_nothing_wrong_and_later_edits_stay_restorable(host):
    await edit(host, 6)
    latest, *_, third, _, first = await edits(host)
    await host.database.run("UPDATE versions SET body = zeroblob(length(body)) WHERE id = ?", (third.id,))
    with pytest.raises(Stale):
        await host.do(ADMIN, Restore(edit=first.id))
    await host.do(ADMIN, Restore(edit=latest.id))
    assert await host_name(host) == "Host 5"


@pytest.mark.parametrize("erasure", [EraseTable(), ForgetMe()], ids=["table", "person"])
async def test_an_erasure_takes_the_deltas_too(host, erasure):
    await edit(host, 4)
    deltas = [body for (body,) in await host.database.run("SELECT body FROM versions WHERE base")]
    await host.do(ADMIN, erasure)
    assert len(deltas) == 3
    assert not any(each in host.on_disk() for each in deltas)


@pytest.mark.parametrize(("limit", "value"), [("RESTORE_EDITS", 4), ("HISTORY_BYTES", 26_000)])
async def test_history_past_its_limit_loses_its_oldest_edits(host, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    await edit(host, 30)
    listed = await edits(host)
    assert 4 <= len(listed) < 20
    await host.do(ADMIN, Restore(edit=listed[-1].id))
    assert await host_name(host) == f"Host {30 - len(listed)}"


async def test_uploads_that_are_never_confirmed_count_as_history(host, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_BYTES", 100_000)
    for size in range(20_000, 20_100, 5):
        await host.do(ADMIN, Prepare(plan=plan_of(size)))
    assert await host.database.run("SELECT count(*) FROM versions WHERE standing = 'offered'") == [(4,)]


async def test_a_full_table_refuses_more_writing_until_a_hunt_is_discarded(host, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_WRITING_BYTES", 50_000)
    for title in ("First", "Second"):
        await host.do(ADMIN, Prepare(plan=plan_of(20_000, title)))
    with pytest.raises(Refusal, match="/hunt discard"):
        await host.do(ADMIN, Prepare(plan=plan_of(20_000, "Third")))
    await host.do(ADMIN, Prepare(plan=plan_of(20_000, "Elsewhere")), THERE)
    with pytest.raises(Refusal, match="/hunt discard"):
        await host.do(ADMIN, MoveHere(source=THERE.channel))
    monkeypatch.setattr(limits, "TABLE_WRITING_BYTES", 10)
    await host.do(ADMIN, EditPlan(prepared="First", host="H"))  # over the limit, it may still shrink
    await host.do(ADMIN, Discard(prepared="Second"))
    monkeypatch.setattr(limits, "TABLE_WRITING_BYTES", 50_000)
    await host.do(ADMIN, Prepare(plan=plan_of(20_000, "Third")))
    assert list(await prepared(host)) == ["First", "Third"]


async def make_characters(host, *names):
    await host.begin_hunt()
    for name in names:
        await host.do(ADA, Join(name=name, fresh=True))
        await host.do(ADA, EditSheet(notes=f"Notes of {name}"))


async def names(host):
    return sorted(each.sheet.name for each in await host.engine.cast(HERE.guild, ADA.id))


async def test_a_player_over_the_limit_keeps_and_plays_every_character_but_gets_no_more(host, monkeypatch):
    await make_characters(host, "Ann", "Bea", "Cat")
    monkeypatch.setattr(limits, "CHARACTERS", 2)
    with pytest.raises(Refusal, match="has 3 executioners in this server, and a player may keep 2"):
        await host.do(ADA, Join(name="Dot", fresh=True))
    await host.do(ADA, Switch(name="Ann"))
    await host.do(ADA, EditSheet(notes="Longer notes than before"))
    assert await names(host) == ["Ann", "Bea", "Cat"]
    await host.do(BO, Join())
    await host.begin_hunt(ADA, at=ABROAD)


async def test_a_players_characters_share_one_limit_on_their_words(host, monkeypatch):
    await make_characters(host, "Ann", "Bea")
    monkeypatch.setattr(limits, "PLAYER_WRITING_BYTES", 1500)
    await host.do(ADA, EditSheet(notes="x" * 1000))
    await host.do(ADA, Switch(name="Ann"))
    with pytest.raises(Refusal, match="executioners in this server to"):
        await host.do(ADA, EditSheet(notes="x" * 1000))
    await host.do(BO, Join())
    await host.do(BO, EditSheet(notes="x" * 1000))


async def test_suggestions_have_todays_numbers_and_parse_no_character(host, monkeypatch):
    await make_characters(host, "Ann", "Zoë")
    await host.do(ADA, Retire())
    await host.do(ADA, Join(name='Bea "B"', fresh=True))
    assert [each.sheet.name for each in await host.engine.cast_names(HERE.guild, ADA.id)] == ["Zoë", "Ann"]
    await host.do(ADA, SetNumber("cat", 3))
    await host.restart()
    monkeypatch.setattr(Character, "model_validate_json", None)
    listed = await host.engine.cast_names(HERE.guild, ADA.id)
    assert [(each.sheet.name, each.sheet.cat, each.table, each.retired) for each in listed] == [
        ('Bea "B"', 3, HERE.channel, False),
        ("Zoë", 1, None, True),
        ("Ann", 1, None, False),
    ]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("DOCUMENT_BYTES", 20_000, "MB of text"), ("DOCUMENT_ENTRIES", 100, "entries")],
)
async def test_a_hunt_past_its_own_limit_is_refused_and_one_that_is_over_it_may_shrink(
    host, monkeypatch, limit, value, cause
):
    await edit(host, 0)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refusal, match=cause):
        await host.do(ADMIN, EditPlan(prepared="Long", host="A longer name"))
    with pytest.raises(Refusal, match=cause):
        await host.do(ADMIN, Prepare(plan=plan_of(20_005)))
    await host.do(ADMIN, EditPlan(prepared="Long", host="H"))


async def test_nobody_erases_a_seated_character_or_another_players(host):
    await make_characters(host, "Ann", "Bea")
    bea, ann = (each.sheet.character.id for each in await host.engine.cast(HERE.guild, ADA.id))
    for actor, character in ((ADA, bea), (ADMIN, ann), (BO, ann)):
        with pytest.raises(Stale):
            await host.do(actor, EraseCharacter(character=character))
    assert await names(host) == ["Ann", "Bea"]


async def test_an_erased_character_leaves_the_disk_and_undo_does_not_bring_it_back(host):
    await make_characters(host, "Ann", "Bea")
    ann = (await host.engine.cast(HERE.guild, ADA.id))[-1].sheet.character.id
    await host.do(ADA, EraseCharacter(character=ann))
    assert b"Notes of Ann" not in host.on_disk()
    await host.do(ADMIN, Undo(play=True))
    assert await names(host) == ["Bea"]
    assert ADA.id not in (await host.table()).game.sheets


async def test_a_player_at_the_limit_makes_room_from_their_list(stage, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 2)
    table = await stage.hunting(players=0)
    ada = table.admin + 1

    async def click(exchange, label):
        done = await stage.discord.ask(table.click(ada, exchange.replies, label))
        await stage.settle()
        return done

    for name in ("Ann", "Bea"):
        assert "Erase" not in text(*(await stage.use(table, ada, "sheet list")).replies)
        await stage.use(table, ada, "hunt join", name=name)
        await stage.use(table, ada, "stress", amount=1)
        await stage.use(table, ada, "sheet retire")
    refused = await stage.use(table, ada, "hunt join", name="Cat")
    assert "erase one from" in text(*refused.replies)
    listed = await stage.use(table, ada, "sheet list")
    del listed.replies[0]["components"][0]  # the menu that plays one has the same names
    asked = await click(listed, "Ann")
    done = await click(asked, "Erase them for good")
    assert "Erase Ann?" in text(*asked.replies)
    assert not asked.public + done.public
    assert "joins the hunt" in text(*(await stage.use(table, ada, "hunt join", name="Cat")).replies)
