"""A table's settings. The crawl in test_forms checks the vocabulary and plain mode on every screen."""

from tests.support.discord_table import choices, labels, text


async def test_the_admin_changes_a_setting_from_its_menu_and_players_only_read(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    assert not labels(await room.ada("table settings"))
    card = await room.admin.press(await room.admin("table settings"), "7 + CAT")
    assert "execution_base:7" in text(card)
    assert "Execution 0/8" in text(room.board())
    assert "7 + CAT" in text(await room.ada("help", topic="execution"))


async def test_the_older_rulings_can_be_chosen(room):
    admin = room.admin
    await room.begin()
    await admin("table settings", tension_fills="fourth", out_of_control="at_six", overflow="over_cap")
    assert "Tension 3/3" in text(await admin("tension", change=3))
    assert "out of control" in text(await admin("pressure", change=6))
    await room.ada("strain", amount=10)
    assert not any("resist" in label for label in labels(await admin("scene")))


async def test_the_books_words_reach_cards_refusals_forms_and_help(room):
    ada = room.ada
    await room.begin()
    await room.admin("table settings", vocabulary="book")
    assert "Exorcists" in text(room.board())
    assert "Sin 2/10" in text(await ada("strain", amount=2))
    assert "talisman" in text(await ada("roll", dice=1, target="door"))
    assert "Psyche 1" in choices(await ada.press(room.board(), "Roll"), "skill")
    assert "Psyche" in text(await ada("roll", 4, skill="mental"))
    assert "talisman" in text(await ada("help", topic="talisman")).lower()
    assert "Sin" in text(await ada("help", topic="/spare"))
    assert "Sin" in await ada.suggestions("sheet set", "field", "sin")


async def test_the_books_words_never_alter_what_people_typed(room):
    admin, ada, typed = room.admin, room.ada, "Mental strain tag"
    await room.begin()
    await admin("table settings", vocabulary="book")
    await admin("trauma set", number=1, answer="x", question=typed)
    assert typed in text(room.board())
    assert typed in text(await ada("hunt join", name=typed))
    assert typed in text(await admin("tag add", name=typed, length=3))
    assert typed in choices(await ada.press(room.board(), "Roll"), "target")
    assert text(await ada("roll", 4, dice=1, note=typed, target=typed)).count(typed) == 3
    await ada("hook add", name=typed)
    assert f"Slash {typed}" in labels(await ada("sheet show"))
    assert "anomaly door" in text(await ada("roll", dice=1, target="anomaly door"))


async def test_plain_mode_drops_the_picture_and_our_emoji_but_not_a_players(room):
    await room.begin()
    assert room.board().attachments
    await room.admin("table settings", plain=True)
    assert not room.board().attachments
    rolled = text(await room.ada("roll", 4, dice=1, note="🔥 it"))
    assert "🔥" in rolled
    assert "🎲" not in rolled
