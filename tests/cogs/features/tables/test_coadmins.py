"""Several Admins at a table, and one Admin at several tables."""

from io import BytesIO

import pytest
from PIL import Image

from rules import limits
from tests.support.discord_table import everything, file_of, is_private, is_refusal, labels, text

SECRET = "Old Mother Hob"


@pytest.fixture
async def deputy(room):
    deputy = room.add("Deputy")
    await room.begin(type="ogre", name=SECRET)
    assert f"Deputy (<@{deputy.id}>) a co-Admin" in text(await room.admin("hunt coadmin", user=deputy))
    return deputy


async def test_a_coadmin_sees_the_secrets_and_runs_the_table(room, deputy):
    assert SECRET in text(deputy.dms())
    assert SECRET in text(await deputy("anomaly sheet"))
    assert "Stress 2/6" in text(await deputy("stress", amount=2, who=room.ada))
    assert "Undone" in text(await deputy("undo"))
    assert SECRET not in everything(room.posted())


async def test_a_prompt_goes_to_all_and_the_first_answer_settles_it(room, deputy):
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)  # a risk die of 1 fills tension
    mine, theirs = room.admin.dms()[-1], deputy.dms()[-1]
    assert "You have a tension move" in text(theirs)
    await deputy.fill(await deputy.press(theirs, "advance a clock"), in_dm=True, name="Tide")
    assert (await room.table()).hunt.moves == []
    assert "Ambush" not in labels(
        [each for each in (*room.admin.dms(), *deputy.dms()) if each.id in (mine.id, theirs.id)]
    )


async def test_at_a_table_that_plays_by_post_every_admin_is_pinged(room, deputy):
    await room.admin("table settings", pace="post")
    asked = (await room.ada("summon", means="host")).response.content
    assert f"<@{room.admin.id}>" in asked
    assert f"<@{deputy.id}>" in asked


async def test_removal_ends_access_at_once(room, deputy):
    await deputy("anomaly edit", name=SECRET + " II")
    panel = await deputy("anomaly panel")
    form = await deputy.press(panel, "Next scene")
    await room.admin("tension", change=3)
    prompt = deputy.dms()[-1]
    assert "no longer a co-Admin" in text(await room.admin("hunt coadmin", user=deputy, remove=True))
    before = await room.table()
    for result in (
        await deputy.press(panel, "Hidden sheet"),
        await deputy.fill(form),
        await deputy.press(prompt, "advance a clock"),
        await deputy("anomaly sheet"),
        await deputy("undo"),
    ):
        assert is_refusal(result)
        assert SECRET not in everything(result)
    assert SECRET not in everything([*deputy.dms(), await deputy("restore"), await deputy("hunt recap")])
    assert await room.table() == before
    sent = len(deputy.dms())
    await room.admin("tension", change=3)
    assert len(deputy.dms()) == sent


async def test_a_coadmin_cannot_take_the_table_but_can_step_down(room, deputy):
    other = room.guild.create_text_channel("other")
    for result in (
        await deputy("hunt admin", user=deputy),
        await deputy("hunt coadmin", user=room.ada),
        await deputy("hunt coadmin", user=room.admin, remove=True),
        await deputy("table erase"),
        await deputy("table move", in_channel=room.channel, channel=other),
        await room.ada("hunt coadmin", user=room.ada),
        await room.ada("hunt coadmin", user=deputy, remove=True),
        await room.admin("hunt coadmin", user=deputy),
    ):
        assert is_refusal(result)
    await deputy("hunt coadmin", user=deputy, remove=True)
    assert (await room.table()).desk.admins == [room.admin.id]


async def test_coadmins_are_limited(room, deputy):
    for number in range(limits.COADMINS - 1):
        await room.admin("hunt coadmin", user=room.add(f"Deputy {number}"))
    assert is_refusal(await room.admin("hunt coadmin", user=room.cy))


async def test_undo_neither_removes_a_coadmin_nor_brings_one_back(room, deputy):
    await room.admin("undo")
    assert (await room.table()).desk.coadmins == [deputy.id]
    await room.admin("hunt coadmin", user=deputy, remove=True)
    await room.admin("undo")
    assert (await room.table()).desk.coadmins == []


@pytest.mark.parametrize("who", ["the Admin", "the co-Admin"])
async def test_one_admin_is_forgotten_and_the_other_plays_on(room, deputy, who):
    going, staying = (room.admin, deputy) if who == "the Admin" else (deputy, room.admin)
    await going("tension")
    await going.press(await going("forget-me"), "Forget me")
    await room.restart()
    assert (await room.table()).desk.admins == [staying.id]
    assert SECRET in text(await staying("anomaly sheet"))
    assert "Tension 2/3" in text(await staying("tension"))
    assert SECRET not in text(going.dms())
    assert str(going.id).encode() not in (await file_of(await staying("table export")))[1]


async def test_coadmins_move_with_the_table_unless_that_would_show_them_another(room, deputy):
    empty, prepared = room.guild.create_text_channel("empty"), room.guild.create_text_channel("prepared")
    await room.admin("table move", in_channel=room.channel, channel=empty)
    assert (await room.table(empty)).desk.coadmins == [deputy.id]
    await room.admin("hunt prep", title="For the deputy to play", channel=prepared)
    await room.admin("table move", in_channel=empty, channel=prepared)
    assert (await room.table(prepared)).desk.coadmins == []
    assert f"<@{deputy.id}> is no longer a co-Admin" in text(room.posted(prepared))


async def test_a_table_file_makes_nobody_a_coadmin(room, deputy):
    other = room.guild.create_text_channel("other")
    await room.cy("table import", file=await file_of(await deputy("table export")), channel=other)
    assert (await room.table(other)).desk.admins == [room.cy.id]


# Prepared hunts


@pytest.fixture
async def study(room):
    """Another table, at which the Admin has prepared a hunt."""
    study = room.guild.create_text_channel("study")
    await room.admin("hunt prep", type="toad", title="The Long Table", channel=study)
    await room.admin("anomaly edit", name=SECRET, channel=study)
    return study


async def test_a_prepared_hunt_is_on_offer_at_its_admins_other_tables(room, study):
    assert "The Long Table (from #study)" in await room.admin.suggestions("hunt start", "prepared")
    started = await room.admin.press(await room.admin("hunt start"), "The Long Table")
    assert is_private(started)
    assert "Briefing: The Long Table" in text(room.posted())
    assert SECRET in text(await room.admin("anomaly sheet"))
    await room.admin("anomaly edit", name="Someone else")
    assert SECRET in text(await room.admin("anomaly sheet", channel=study))
    assert len((await room.table(study)).prepared()) == 1


async def test_nobody_else_is_offered_it(room, study):
    [key] = (await room.table(study)).prepared()
    await room.admin("hunt prep", type="idol", title="Shared")
    await room.admin("hunt coadmin", user=room.bo)
    await room.bo("hunt join", channel=study)
    assert not [each for each in await room.bo.suggestions("hunt start", "prepared") if "Long" in each]
    for guess in (key, "The Long"):
        refused = await room.bo("hunt start", prepared=guess)
        assert is_refusal(refused)
        assert "Long Table" not in everything(refused)


async def test_it_is_not_on_offer_in_another_server(room, study):
    [key] = (await room.table(study)).prepared()
    abroad = room.env.create_guild("Another server")
    channel, member = abroad.create_text_channel("hunt"), abroad.add_member(room.admin.member.user)
    assert is_refusal(await member.slash(channel, "hunt start", prepared=key))
    assert "Long Table" not in everything(await member.slash(channel, "hunt start"))


async def test_a_library_is_on_offer_to_those_who_run_its_table_and_nobody_else(room, study):
    await room.admin(
        "library load", file=("library.toml", b'[[domains]]\nname = "Hush Garden"'), channel=study
    )
    welcome = await room.admin("hunt start", type="ogre")
    await room.admin("hunt coadmin", user=room.bo)
    assert "From #study" not in labels(await room.bo("library show"))
    assert is_refusal(await room.bo("library load", in_channel=study))
    assert "Hush" not in text(await room.bo("library show"))
    await room.admin.press(welcome, "From #study")
    shown = await room.admin("library show")
    assert "Hush Garden" in text(shown)
    assert "From #study" not in labels(shown)
    await room.admin("library remove", name="Hush Garden")
    assert "Hush Garden" in text(await room.admin("library show", channel=study))
    assert "added to the library" in text(await room.admin("library load", in_channel=study))
    assert "Hush" not in everything(room.posted())


async def test_a_copied_hunt_keeps_its_pictures_when_its_first_table_is_erased(room, study):
    picture = BytesIO()
    Image.new("RGB", (40, 40), "red").save(picture, "PNG")
    file = ("hunt.md", b"# Red\n## Anomaly\n- Type: Toad\n\n## Handouts\n\n![A door](door.png)\n")
    await room.admin("hunt load", file=file, pictures=("door.png", picture.getvalue()), channel=study)
    await room.admin("hunt start", prepared="Red")
    await room.admin.press(await room.admin("table erase", channel=study), "Erase")
    ids = (await room.table()).hunt.plan.picture_ids()
    assert len(await room.client.engine.store.pictures.read(ids, room.guild.id, room.channel.id)) == 1
