"""A hunt with its pictures: in a zip, inside the document, or attached."""

from base64 import b64encode
from unicodedata import normalize
from zipfile import ZIP_BZIP2

import pytest

from rules.files.hunt_file import read_hunt_file
from rules.refusal import Refusal
from tests.support.cold_harbour import COLD_HARBOUR, edited, zip_of

QUAY = bytes(range(256)) * 3000
DATA = f"data:image/png;base64,{b64encode(QUAY).decode()}"
NOTION_ID = "0123456789abcdef" * 2


def pictured(markdown):
    return edited("![](quay.jpg)", markdown)


UPLOADS = {
    "zipped": zip_of({"hunt.md": COLD_HARBOUR, "quay.jpg": QUAY}),
    "an Obsidian vault, zipped on a Mac": zip_of(
        {
            "Vault/Cold Harbour.md": pictured("![[Pasted image 1.png]]"),
            "Vault/attachments/Pasted image 1.png": QUAY,
            "Vault/.obsidian/app.json": "{}",
            "__MACOSX/Vault/._Cold Harbour.md": b"\0",
        }
    ),
    "Notion's zip in a zip": zip_of(
        {
            "Export-Part-1.zip": zip_of(
                {
                    f"Cold Harbour {NOTION_ID}.md": pictured("![image.png](Cold%20Harbour/image.png)"),
                    "Cold Harbour/image.png": QUAY,
                }
            )
        }
    ),
    "zipped on Windows": zip_of(
        {"Hunt\\hunt.md": pictured("![](Art/Quay.JPG)"), "Hunt\\art\\quay.jpg": QUAY}
    ),
    "Google Docs": (pictured("![][image1]") + f"\n[image1]: <{DATA}>\n").encode(),
    "a data address in place": pictured(f"![]({DATA})").encode(),
    "HTML": pictured(f'<img src="{DATA}" width=300>').encode(),
    "TOML": zip_of(
        {
            "hunt.toml": '[[anomalies]]\ntype = "lord"\n[[leads]]\nname = "The quay"\nportrait = "quay.jpg"',
            "quay.jpg": QUAY,
        }
    ),
}


@pytest.mark.parametrize("upload", UPLOADS.values(), ids=UPLOADS)
def test_a_portrait_arrives_whole(upload):
    plan, pictures, remarks = read_hunt_file(upload)
    assert pictures[plan.leads[0].portrait].data == QUAY
    assert (len(pictures), plan.all_handouts(), plan.sections, remarks) == (1, [], [], [])


def test_the_first_picture_is_the_portrait_and_the_others_are_handouts():
    text = pictured("> [!secret]\n> ![](body.png)\n\n![](quay.jpg)\n\n![The torn page](a/log.png)")
    members = {"body.png": "body", "quay.jpg": "quay", "a/log.png": "right", "b/log.png": "wrong"}
    plan, pictures, _ = read_hunt_file(text.encode(), {"pictures.zip": zip_of(members)})
    quay = plan.leads[0]
    assert pictures[quay.portrait].data == b"quay"
    assert [(each.name, pictures[each.picture].data) for each in quay.handouts] == [
        ("body", b"body"),
        ("The torn page", b"right"),
    ]


def test_whatever_is_left_out_is_named_and_no_handout_becomes_the_portrait_in_its_place():
    text = pictured("![](https://example.invalid/quay.jpg) ![](lost.png) ![](log.png)")
    upload = zip_of({"hunt.md": text, "quay.jpg": "a", "log.png": "b", "theme.mp3": "c"})
    plan, _, remarks = read_hunt_file(upload)
    assert {each.kind: each.items for each in remarks} == {
        "other file": ["theme.mp3"],
        "web picture": ["https://example.invalid/quay.jpg"],
        "missing picture": ["lost.png"],
        "unused picture": ["quay.jpg"],
    }
    assert (plan.leads[0].portrait, [each.name for each in plan.leads[0].handouts]) == ("", ["log"])


def test_an_older_zip_sent_for_its_pictures_does_not_replace_the_text():
    newer = edited("# Cold Harbour", "# Colder Harbour").encode()
    plan, pictures, [remark] = read_hunt_file(newer, {"hunt.zip": UPLOADS["zipped"]})
    assert (plan.title, len(pictures), remark.items) == ("Colder Harbour", 1, ["hunt.md"])


@pytest.mark.parametrize(
    ("folder", "properties", "is_public"),
    [
        *((folder, "age: 50", False) for folder in ("GM only/", "Secrets/People/", "People/Spoilers/")),
        *(("", each, False) for each in ("secret: true", "gm_only: yes", "tags: [npc, secret]", "tags:\n  - secret")),
        *(("People/", each, True) for each in ("secret: false", "secret: he drinks", "tags: [secret-society]")),
    ],
)  # fmt: skip
def test_a_page_is_the_admins_if_its_folder_or_its_properties_say_so(folder, properties, is_public):
    page = f"---\n{properties}\n---\n> Drunk by noon."
    upload = zip_of({"GM notes/hunt.md": pictured(""), f"GM notes/{folder}Person - The pilot.md": page})
    plan = read_hunt_file(upload).plan
    assert plan.leads[-1].description == ("Drunk by noon." if is_public else "")
    assert [quote.words for quote, _ in plan.held_quotes()] == ([] if is_public else ["Drunk by noon."])


def test_a_quote_marked_as_public_is_public_on_a_page_of_the_admins():
    page = "> [!public]\n> Drunk by noon."
    plan = read_hunt_file(zip_of({"hunt.md": pictured(""), "Secrets/Person - The pilot.md": page})).plan
    assert plan.leads[-1].description == "Drunk by noon."


def test_the_other_pages_of_a_zip_join_the_hunt():
    upload = zip_of(
        {
            "hunt.md": pictured("Ask [[The pilot]]."),
            "people/Person - The pilot.md": "> Drunk by noon.",
            "Weather.md": "> Sleet.",
        }
    )
    plan = read_hunt_file(upload).plan
    assert [(lead.name, lead.description) for lead in plan.links_of(plan.leads[0])["leads_to"]] == [
        ("The pilot", "Drunk by noon."),
        ("The widow", ""),
    ]
    assert [(each.heading, each.notes) for each in plan.sections] == [("Weather", "Sleet.")]


def portraits(upload, attached=None):
    plan, pictures, _ = read_hunt_file(upload, attached)
    return {lead.name: pictures[lead.portrait].data for lead in plan.leads if lead.portrait}


PAGES = {
    "hunt.md": "# Cold Harbour\n## Anomaly\nType: Lord",
    "Sin/Person - Host.md": "![](image.png)",
    "Sin/image.png": "host",
    "Quay/Place - Quay.md": "![](image.png)",
}


def test_a_picture_is_looked_for_beside_its_page_and_never_borrowed_from_another():
    assert portraits(zip_of(PAGES | {"Quay/image.png": "quay"})) == {"Host": b"host", "Quay": b"quay"}
    assert portraits(zip_of(PAGES)) == {"Host": b"host"}


def test_of_two_pictures_with_one_name_neither_is_guessed():
    upload = zip_of({"hunt.md": COLD_HARBOUR, "a/quay.jpg": "a", "b/quay.jpg": "b"})
    assert portraits(upload) == {}
    assert "missing picture" in [each.kind for each in read_hunt_file(upload).remarks]


@pytest.mark.parametrize(
    ("written", "uploaded"),
    [
        ("quay (1).png", "quay_1.png"),
        ("Zoë's [old] quay.png", "Zoes_old_quay.png"),
        ("quay%20(1).png", "quay_1.png"),
    ],
)
def test_a_picture_is_found_under_the_name_that_discord_gave_it(written, uploaded):
    assert portraits(pictured(f"![]({written})").encode(), {uploaded: b"quay"}) == {"The quay": b"quay"}


@pytest.mark.parametrize(("encoding", "form", "space"), [("utf-8", "NFD", "\u202f"), ("cp437", "NFC", " ")])
def test_names_in_a_zip_that_does_not_state_their_encoding(encoding, form, space):
    shot = f"Screenshot at 9.41.00{space}AM.png"
    members = {"hunt.md": PAGES["hunt.md"], "Person - Zoë.md": f"![[{shot}]]", shot: "shot"}
    names = [normalize(form, name).encode(encoding) for name in members]
    stand_ins = [str(number) * len(name) for number, name in enumerate(names, 7)]
    upload = zip_of(dict(zip(stand_ins, members.values(), strict=True)))
    for stand_in, name in zip(stand_ins, names, strict=True):
        upload = upload.replace(stand_in.encode(), name)
    assert portraits(upload) == {"Zoë": b"shot"}


def test_a_callouts_icon_is_no_picture():
    icon = '<aside>\n<img src="icon.png" alt="icon.png" width="40px" /> Mind the tide.\n\n</aside>\n\n'
    upload = zip_of({"hunt.md": pictured(icon + "![](quay.jpg)"), "icon.png": "icon", "quay.jpg": "quay"})
    assert (portraits(upload), read_hunt_file(upload).plan.all_handouts()) == ({"The quay": b"quay"}, [])


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("Person - Widow.md", "# Widow"),
        ("Person - Widow.md", "# The widow"),
        ("Person - Widow.md", "# Person: Widow"),
        ("Widow.md", "# Person: Widow"),
        (f"Person Widow {NOTION_ID}.md", "# Person: Widow"),
    ],
)
def test_a_pages_headings_belong_to_what_it_describes(path, title):
    page = f"{title}\n> In black.\n\n## Trauma: Why?\nHer son.\n\n# Incident\n> She did it."
    plan = read_hunt_file(zip_of({"hunt.md": PAGES["hunt.md"], path: page})).plan
    [widow] = plan.leads
    assert (widow.name, widow.kind, widow.description) == ("Widow", "person", "In black.")
    assert (plan.incident, plan.anomalies[0].traumas[0].question, plan.sections) == ("", "", [])
    assert [(quote.part, quote.words) for quote in plan.held_back] == [("Widow", "She did it.")]


@pytest.mark.parametrize("start", ["# Ann\n", "She is 40.\n", ""])
def test_another_page_adds_nothing_to_the_briefing(start):
    plan = read_hunt_file(
        zip_of({"hunt.md": PAGES["hunt.md"], "Ann.md": f"{start}## Incident\n> She did it."})
    ).plan
    assert plan.incident == ""
    assert "She did it." in plan.model_dump_json(exclude={"held_back"})


def test_the_anomaly_may_have_a_page_of_its_own():
    pages = {
        "Sin/Anomaly - It.md": "# It\nType: Toad\n## Host\nAnn.",
        "Harbour.md": "# Harbour\n## Incident\n> Fog.",
    }
    plan = read_hunt_file(zip_of(pages)).plan
    [it] = plan.anomalies
    assert (plan.title, plan.incident, it.name, it.type, it.host) == ("Harbour", "Fog.", "It", "toad", "Ann.")


def test_a_large_export_keeps_each_page_as_a_section():
    pages = {f"Page {n} {NOTION_ID}.md": f"# Page {n}\n## Looks\nGrey.\n\n![]({n}.png)" for n in range(278)}
    pictures = {f"{n}.png": str(n) for n in range(278)}
    plan, _, [remark, *_] = read_hunt_file(zip_of({"hunt.md": PAGES["hunt.md"]} | pages | pictures))
    assert [each.heading for each in plan.sections] == [f"Page {n}" for n in range(278)]
    assert (len(plan.handouts), remark.kind, len(remark.items) + remark.more) == (
        25,
        "too many pictures",
        253,
    )


def understating(data, size):
    """A zip of one member, which claims to be 10 bytes long."""
    return data.replace(size.to_bytes(4, "little"), (10).to_bytes(4, "little"))


BOMB = zip_of({"hunt.md": bytes(9_000_000)})
REFUSED = {
    "climbing": (zip_of({"hunt.md": COLD_HARBOUR, "a/../../quay.jpg": "x"}), "points outside"),
    "climbing on Windows": (zip_of({"..\\hunt.md": COLD_HARBOUR}), "points outside"),
    "absolute": (zip_of({"/hunt.md": COLD_HARBOUR}), "points outside"),
    "a bomb": (BOMB, "would unpack to 9 MB"),
    "a bomb in a zip": (zip_of({"inner.zip": BOMB}), "would unpack to 9 MB"),
    "a bomb that understates its size": (understating(BOMB, 9_000_000), "damaged"),
    "zips all the way down": (zip_of({"a.zip": zip_of({"b.zip": BOMB})}), "no Markdown or TOML"),
    "many files": (zip_of({f"{number}.md": "" for number in range(1001)}), "more than 1000 files"),
    "another method": (zip_of({"hunt.md": COLD_HARBOUR}, ZIP_BZIP2), "Deflate"),
    "cut short": (UPLOADS["zipped"][:-30], "damaged"),
    "two hunts": (zip_of({"a.md": COLD_HARBOUR, "b.md": COLD_HARBOUR}), "several hunts: a.md, b.md"),
    "many sections": (zip_of({"a.md": COLD_HARBOUR + "\n## Mine\n" * 1001}), "1000 sections.*Leave out"),
    "only pictures": (zip_of({"quay.jpg": "x"}), "no Markdown or TOML"),
}


@pytest.mark.parametrize(("upload", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_bad_zip_is_refused_with_its_cause(upload, reason):
    with pytest.raises(Refusal, match=reason):
        read_hunt_file(upload)
