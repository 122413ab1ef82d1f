"""Loading, reading and exporting a hunt that was written as a document."""

import random
import re
from io import BytesIO

import pytest
from PIL import Image

from rules.files.hunt_file import template
from tests.support.cold_harbour import COLD_HARBOUR, edited, zip_of
from tests.support.discord_table import everything, file_of, form_fields, is_private, is_refusal, labels, text
from tests.support.secret_shapes import SECRET, SEEN, hidden_in

SECRETS = ("crews are alive", "Harbourmaster", "any length", "son's boat", "lighthouse", "widow", "Deckhands")
LONG = " ".join(f"word{number}" for number in range(900))  # more than a form holds


def picture(colour="teal"):
    file = BytesIO()
    Image.new("RGB", (60, 40), colour).save(file, "JPEG")
    return file.getvalue()


def upload(document=COLD_HARBOUR, **pictures):
    return "hunt.zip", zip_of({"hunt.md": document, "quay.jpg": picture()} | pictures)


async def every_page(person, card):
    """Their text, and the last one."""
    read = text(card)
    while "Next page" in labels(card):
        card = await person.press(card, "Next page")
        read += "\n" + text(card)
    return read, card


async def test_loading_shows_the_counts_and_exactly_the_briefing(room):
    loaded = await room.admin("hunt load", file=upload())
    assert is_private(loaded)
    counts = "1 anomaly, 1 trauma answer, 2 leads (1 opening), 1 trail, 1 domain, 1 opponent, 1 clock, 1 random table"
    assert f"{counts}, 1 portrait." in text(loaded)
    assert re.search("(?i)No trail .* reaches: .*palace.*2.*3", text(loaded))
    preview = text(loaded).partition("nothing else of it:")[2]

    await room.admin.press(loaded, "Start this hunt")
    briefing = text(room.posted()).partition("Content note")[0]
    assert "Wet rope and diesel" in briefing
    assert re.findall(r"\w+", preview) == re.findall(r"\w+", briefing)
    seen = everything([*room.posted(), room.board(), await room.ada("lead list")])
    assert [secret for secret in SECRETS if secret in seen] == []


@pytest.mark.parametrize("command", ["hunt load", "hunt start"])
async def test_what_needs_a_look_is_told_to_the_admin_alone(room, command):
    document = edited("[[The widow]]", "[[The window]] ![](log.png)") + "\n## Persn: The pilot\n"
    reply = await room.admin(command, file=upload(document, **{"log.png": b"%PDF-1.7"}))
    assert is_private(reply)
    for remark in ("lead nowhere: The window", "Persn: The pilot", "“log.png” is a PDF"):
        assert remark in text(reply)
        assert remark not in text(room.posted())
    assert "Players read a line" in text(await room.admin.press(reply, "How to write a hunt"))


async def test_pictures_can_be_attached_beside_the_file(room):
    loaded = await room.admin(
        "hunt load", file=("hunt.md", COLD_HARBOUR.encode()), pictures=("quay.jpg", picture())
    )
    assert "1 portrait" in text(loaded)
    assert is_refusal(await room.admin("hunt start", type="ogre", pictures=("quay.jpg", picture())))


async def test_a_corrected_document_is_summed_up_once_it_replaces_the_old(room):
    await room.admin("hunt load", file=upload())
    asked = await room.admin("hunt load", file=upload(COLD_HARBOUR + "\n## Thing: The bell\n"))
    assert "3 leads" in text(await room.admin.press(asked, "Replace it"))


async def test_the_template_comes_as_markdown_unless_toml_is_asked_for(room):
    card = await room.admin("hunt template")
    assert await file_of(card) == ("hunt.md", template("markdown").encode())
    for toml in (await room.admin.press(card, "TOML"), await room.admin("hunt template", format="toml")):
        assert await file_of(toml) == ("hunt.toml", template("toml").encode())


async def test_the_hidden_sheet_pages_through_long_texts_and_offers_the_admins_own_sections(room):
    await room.admin(
        "hunt load", file=upload(edited("Anything, at any length.", LONG) + "\n## Weather\nSleet.")
    )
    read, last = await every_page(room.admin, await room.admin("anomaly sheet"))
    assert re.findall(r"word\d+", read) == LONG.split()
    assert "The crews are alive" in read
    assert "Sleet." in text(await room.admin.press(last, "Weather"))


async def test_a_form_keeps_a_text_that_is_too_long_for_it_and_takes_4000_characters(room):
    await room.admin("hunt load", file=upload(edited("Anything, at any length.", LONG)))
    form = await room.admin.press(await room.admin("anomaly sheet"), "Title, incident and host")
    await room.admin.fill(form, incident="x" * 4000)
    [plan] = (await room.table()).prepared().values()
    assert (plan.incident, plan.anomalies[0].host) == ("x" * 4000, LONG)


@pytest.mark.parametrize(
    ("what", "old"), [("host", "Anything, at any length."), ("palace", "The lighthouse, upside down.")]
)
@pytest.mark.parametrize("quote", ["word1", LONG], ids=["short", "long"])
async def test_revealing_a_part_posts_its_whole_quote_and_not_its_notes(room, what, old, quote):
    await room.admin("hunt start", file=upload(edited(old, f"{old}\n\n> {quote}")))
    posted = await room.admin.fill(await room.admin("anomaly reveal", what=what))
    assert re.findall(r"word\d+", text(posted)) == quote.split()
    assert old not in text([*room.posted(), room.board()])


async def test_the_anomalys_quote_is_posted_with_its_name_and_a_traumas_is_its_answer(room):
    document = edited("### Host", "> Oilskins, and nobody in them.\n\n### Host")
    await room.admin(
        "hunt start", file=upload(edited("Her son's boat.", "She sank it.\n\n> A boat.", document))
    )
    assert "Oilskins" not in text(room.posted())
    assert "Oilskins" in text(await room.admin.fill(await room.admin("anomaly reveal", what="name")))
    form = await room.admin.press(await room.admin("trauma reveal", number=1), "Post the answer")
    assert form_fields(form)["text"]["value"] == "A boat."


async def test_a_trace_with_long_notes_enters_play_and_the_table_opens_again(room):
    await room.begin(file=upload(f"{COLD_HARBOUR}\n## Trace: Gulls\n{LONG}"))
    await room.admin("opponent add", preset="Gulls")
    await room.restart()
    assert [tag.name for tag in (await room.table()).hunt.tags] == ["Gulls"]


async def test_a_corrected_document_keeps_the_pictures_that_it_lacks_and_names_any_that_go(room):
    admin = room.admin
    await admin("hunt start", file=upload())
    for name, colour in (("The widow", "red"), ("Deckhands", "green"), ("The Harbourmaster", "blue")):
        await admin("portrait", of=name, file=("new.jpg", picture(colour)))
    await admin("handout add", name="Chart", file=("new.jpg", picture("white")))
    before = (await room.table()).hunt.plan
    asked = await admin("hunt load", file=upload(edited("Opponent: Deckhands", "Opponent: Divers")))
    lines = text(await admin.press(asked, "Replace it")).splitlines()
    after = (await room.table()).hunt.plan
    assert after.picture_ids() == before.picture_ids() - {before.opponents[0].portrait}
    assert (after.leads[1].portrait, after.handouts) == (before.leads[1].portrait, before.handouts)
    [kept], [gone] = ([line for line in lines if words in line] for words in ("Pictures kept", "no place"))
    assert all(name in kept for name in ("Chart", "The widow", "The Harbourmaster"))
    assert "Deckhands" in gone


DOUBTFUL = edited("> Wet rope and diesel.", "> Wet rope and diesel.\n\n> [!warning] The tide is wrong.")


async def test_starting_from_a_file_asks_first_if_anything_was_held_back(room):
    asked = await room.admin("hunt start", file=upload(DOUBTFUL), cat=4)
    assert (is_private(asked), room.posted(), (await room.table()).game.hunt) == (True, [], None)
    assert "The tide is wrong" in text(asked)
    await room.admin.press(asked, "Start this hunt")
    assert "Wet rope" in text(room.posted())
    assert "tide is wrong" not in everything([*room.posted(), room.board(), await room.ada("lead list")])
    hunt = (await room.table()).hunt
    assert (hunt.cat(hunt.anomalies[0]), hunt.plan.anomalies[0].cat) == (4, 2)


async def test_a_held_back_quote_is_made_public_with_a_click_and_stays_so_through_a_reload(room):
    loaded = await room.admin("hunt load", file=upload(DOUBTFUL))
    assert "Make #1 public" not in labels(await room.admin.press(loaded, "Make #1 public"))
    asked = await room.admin("hunt load", file=upload(DOUBTFUL + "\n## Thing: The bell\n"))
    await room.admin.press(await room.admin.press(asked, "Replace it"), "Start this hunt")
    assert "The tide is wrong" in text(room.posted())


async def test_each_of_many_held_back_quotes_has_its_button(room):
    leads = "".join(f"\n## Place: Room {n}\n> Smell: number {n}.\n" for n in range(1, 8))
    loaded = await room.admin("hunt load", file=upload(COLD_HARBOUR + leads))
    after = await room.admin.press(await room.admin.press(loaded, "Other held-back"), "Make #6 public")
    assert "number 7" in text(after)
    [plan] = (await room.table()).prepared().values()
    assert [lead.description for lead in plan.leads[2:]] == [""] * 5 + ["Smell: number 6.", ""]


async def test_the_admin_can_page_through_all_that_players_will_read(room):
    document = edited("upside down.", f"upside down.\n\n> {LONG}", DOUBTFUL)
    loaded = await room.admin("hunt load", file=upload(document))
    read, _ = await every_page(room.admin, await room.admin.press(loaded, "All that players will read"))
    assert re.findall(r"word\d+", read) == LONG.split()
    for public in (
        "Cold Harbour",
        "trawlers",
        "Wet rope",
        "The widow",
        "host lose",
        "Harbourmaster",
        "A bell",
    ):
        assert public in read
    for private in ("crews are alive", "any length", "son's boat", "lighthouse", "tide is wrong"):
        assert private not in read


async def test_the_anomalys_description_can_be_edited_and_cut_before_it_is_posted(room):
    await room.admin("hunt start", file=upload(edited("### Host", "> Oilskins. It is Ann.\n\n### Host")))
    form = await room.admin.press(await room.admin("anomaly sheet"), "Name and character")
    await room.admin.fill(form, description="Wet oilskins. It is Ann.")
    form = await room.admin("anomaly reveal", what="name")
    assert form_fields(form)["description"]["value"] == "Wet oilskins. It is Ann."
    await room.admin.fill(form, description="Wet oilskins.")
    assert "Wet oilskins." in text(room.posted())
    assert "Ann" not in everything([*room.posted(), room.board()])


async def test_starting_from_a_file_asks_before_it_replaces_a_prepared_hunt(room):
    await room.admin("hunt load", file=upload())
    asked = await room.admin("hunt start", file=upload(edited("upside down", "on its side")))
    assert (room.posted(), "the palace" in text(asked)) == ([], True)
    await room.admin.press(await room.admin.press(asked, "Replace it"), "Start this hunt")
    assert (await room.table()).hunt.plan.palace == "The lighthouse, on its side."


async def test_a_form_that_starts_from_the_notes_leaves_out_what_was_held_back(room):
    loaded = await room.admin(
        "hunt load", file=upload(edited("upside down.", "upside down.\n\n> Motive: Ann."))
    )
    await room.admin.press(loaded, "Start this hunt")
    form = await room.admin("anomaly reveal", what="palace")
    assert form_fields(form)["text"]["value"] == "The lighthouse, upside down."


@pytest.mark.parametrize("seed", range(12))
async def test_a_wrapped_secret_is_in_no_players_view_once_all_is_revealed(room, seed):
    document = hidden_in(COLD_HARBOUR, random.Random(seed))
    await room.admin.press(await room.admin("hunt load", file=upload(document)), "Start this hunt")
    await room.ada("hunt join")
    for what in ("name", "host", "palace"):
        form = await room.admin("anomaly reveal", what=what)
        if form_fields(form)["text"].get("value"):
            await room.admin.fill(form)
    views = [await room.ada(command) for command in ("lead list", "hunt recap")]
    seen = everything([*room.posted(), room.board(), *views, *room.ada.dms()])
    assert SEEN in seen, document
    assert SECRET not in seen, document


@pytest.mark.parametrize(
    "hidden",
    [
        " %%@%%",
        " <!-- @ -->",
        "\n\n> [!secret]\n> @",
        "\n\n<details>\n@\n</details>",
        "\n\nGM only: @",
        "\n\n||@||",
    ],
)
@pytest.mark.parametrize("exported", [False, True], ids=["as written", "after an export"])
async def test_a_reveal_form_starts_from_the_notes_without_what_they_hide(room, hidden, exported):
    hunt, drafts = (
        COLD_HARBOUR,
        ["Anything, at any length.", "The lighthouse, upside down.", "Her son's boat."],
    )
    for notes in drafts:
        hunt = edited(notes, notes + hidden.replace("@", SECRET), hunt)
    file = "hunt.md", hunt.encode()
    if exported:
        elsewhere = room.guild.create_text_channel("elsewhere")
        await room.admin("hunt load", file=file, channel=elsewhere)
        file = await file_of(await room.admin("hunt export", prepared="Cold Harbour", channel=elsewhere))
    await room.admin("hunt load", file=file)
    await room.begin(prepared="Cold Harbour")
    await room.admin("trauma reveal", number=1)
    forms = [await room.admin("anomaly reveal", what=what) for what in ("host", "palace")]
    forms.append(await room.admin("trauma post", number=1))
    assert [form_fields(form)["text"]["value"] for form in forms] == drafts
    assert SECRET in (await room.table()).hunt.plan.palace


async def test_the_hidden_sheet_shows_lists_and_tables_as_prose(room):
    notes = "- A pilot\n  - retired\n\n1. Drinks\n\n| Debt | Owed to |\n|-|-|\n| Rent | Ann |\n\n- [ ] Met"
    await room.admin("hunt load", file=upload(edited("Anything, at any length.", notes)))
    sheet = text(await room.admin("anomaly sheet"))
    for line in ("• A pilot", "◦ retired", "(1) Drinks", "Debt · Owed to", "Rent · Ann", "• ☐ Met"):
        assert line in sheet
    assert "\\" not in sheet
