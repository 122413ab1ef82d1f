"""A hunt as a file: Markdown or TOML, alone or in a zip with its pictures."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from posixpath import basename
from typing import Literal, NamedTuple

from rules import limits
from rules.documents.base import id_from_name
from rules.documents.plan import Plan
from rules.documents.trait import Kind, Trait
from rules.events.uploads import Remark
from rules.files.archive import unzip
from rules.files.enclosures import PICTURE_NAME, Enclosed, Enclosures
from rules.files.hunt_table import build_plan, plan_table
from rules.files.markdown.sorting import catalogue_name
from rules.files.mistakes import Mistakes, Remarks, shorten
from rules.files.reading import check_size, other_format, read_text, read_toml
from rules.files.writing import write_toml
from rules.refusal import Refusal

HuntFormat = Literal["markdown", "toml"]
ENDINGS: dict[HuntFormat, str] = {"markdown": "md", "toml": "toml"}

_HERE = Path(__file__).parent
_TOML_COMMENT = "A hunt for CAIN. It holds the Admin's secrets: players, stop reading here."
_DOCUMENT_NAME = re.compile(r"\.(?:md|markdown|toml|txt)$", re.IGNORECASE)
_TEMPLATE = re.compile(r"(?:^|/)_?templates?/[^/]*\.md$", re.IGNORECASE)
# A key before any prose, or the heading that every TOML hunt has.
_TOML_START = re.compile(r"(?:\s*+(?:#|\[)[^\n]*+)*+\s*+[\"']?\w[\w .\"'-]{0,40}+[^\S\r\n]?=")
_TOML_HEADING = re.compile(r"^ *\[\[? *(?:anomal(?:ies|y)|sins?) *]", re.IGNORECASE | re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"^[\\#]{2,12}\W{0,9}(?:anomaly|sin)\b", re.IGNORECASE | re.MULTILINE)


class HuntFile(NamedTuple):
    plan: Plan
    pictures: dict[str, Enclosed]  # by the plan's id for each, which lasts only until they are stored
    remarks: list[Remark]


def read_hunt_file(data: bytes, attached: Mapping[str, bytes] | None = None) -> HuntFile:
    """Read an uploaded hunt, in Markdown or TOML and perhaps zipped, into a plan with its pictures and remarks.

    `attached` has pictures, or zips of them, that were sent beside it.
    """
    check_size(len(data), limits.HUNT_UPLOAD_BYTES)
    remarks = Remarks()
    enclosures = Enclosures(remarks)
    documents = {}
    members = _members("hunt.md", data)
    for name, file in (attached or {}).items():
        for path, member in _members(name, file).items():
            if _DOCUMENT_NAME.search(path):  # as in an export, sent for its pictures beside a newer text
                remarks.add("second document", shorten(basename(path)))
            else:
                members[path] = member
    for path, member in members.items():
        if _TEMPLATE.search(path) and re.search(rb"\{\{(?:title|date|time)|<%", member):
            remarks.add("template", shorten(basename(path)))
        elif _DOCUMENT_NAME.search(path):
            documents[path] = enclosures.take_from(member)
        elif PICTURE_NAME.search(path):
            enclosures.add(path, member)
        else:
            remarks.add("other file", shorten(basename(path)))
    texts = _texts(documents)
    enclosures.add_pages(texts)
    if toml := [
        path for path, text in texts.items() if _is_toml(text) and (len(texts) == 1 or ".toml" in path)
    ]:
        for path in texts.keys() - toml[:1]:
            remarks.add("second document", shorten(basename(path)))
        plan = build_plan(
            read_toml(texts[toml[0]], "hunt"), partial(enclosures.id_of, page=toml[0]), Mistakes()
        )
    else:
        # On first use, since an idle bot is 2 MB smaller without it.
        from rules.files.markdown.guesses import plan_from_markdown

        plan = plan_from_markdown(texts, enclosures, remarks)
    _mend_slips(plan, remarks)
    for path in enclosures.unused():
        remarks.add("unused picture", shorten(basename(path)))
    return HuntFile(plan, enclosures.used, remarks.listed())


def read_hunt(data: bytes) -> Plan:
    """Read a hunt's file into a plan alone, dropping any pictures and remarks."""
    return read_hunt_file(data).plan


def write_hunt(plan: Plan, format: HuntFormat = "markdown", paths: Mapping[str, str] | None = None) -> str:
    """Return a plan as the text of a file that loads again, in TOML if it is past the limits of Markdown.

    `paths` has each picture's address, by its id. A picture that has none is left out.
    """
    if format == "markdown":
        from rules.files.markdown.writer import write_markdown

        with suppress(Refusal):
            text = write_markdown(plan, paths or {})
            read_hunt(text.encode())
            return text
    return write_toml(plan_table(plan, paths or {}), _TOML_COMMENT)


def format_of(exported: str) -> HuntFormat:
    """Return the format in which `write_hunt` has written this text."""
    return "toml" if exported.startswith(f"# {_TOML_COMMENT}") else "markdown"


def template(format: HuntFormat) -> str:
    """Return a blank hunt file to fill in, which loads as it is."""
    return (_HERE / f"hunt_template.{ENDINGS[format]}").read_text(encoding="utf-8")


@cache
def examples() -> dict[str, Plan]:
    """Return the hunts that come with the bot, by file stem. They are shared, so copy one before changing it."""
    installed = _HERE / "examples"
    folder = installed if installed.is_dir() else _HERE.parents[1] / "examples"
    paths = sorted(path for ending in ENDINGS.values() for path in folder.glob(f"*.{ending}"))
    return {path.stem: read_hunt(path.read_bytes()) for path in paths}


def _mend_slips(plan: Plan, remarks: Remarks) -> None:
    """Correct each domain or affliction that has no rules of its own, and is spelt nearly as one in the catalogue."""
    for profile in plan.anomalies:
        written: dict[Kind, list[Trait]] = {"domain": profile.domains, "affliction": profile.afflictions}
        for kind, traits in written.items():
            for trait in traits:
                if (name := catalogue_name(kind, trait)) and all(each.name != name for each in traits):
                    remarks.add("respelt", f"{trait.name} as {name}")
                    trait.name, trait.id = name, id_from_name(name)


def _members(name: str, data: bytes) -> dict[str, bytes]:
    """Return the files in an upload by path: a zip's members, or else the upload itself under `name`."""
    if other_format(data) != "a zip":
        return {name: data}
    members = unzip(data)
    if [path[-4:].lower() for path in members] == [".zip"]:  # Notion zips its zip
        members = unzip(*members.values())
    if "word/document.xml" in members:
        raise Refusal("That is a word processor's file. Export it as Markdown.")
    return members


def _texts(documents: Mapping[str, bytes]) -> dict[str, str]:
    """Decode a hunt's documents into text, refusing if there are none, or they are empty or too large."""
    if not documents:
        raise Refusal("That zip holds no Markdown or TOML file. Export the hunt as Markdown, and zip that.")
    is_toml = len(documents) == 1 and _TOML_START.match(
        next(iter(documents.values()))[:1000].decode("utf-8-sig", "ignore")
    )
    limit = limits.TOML_FILE_BYTES if is_toml else limits.HUNT_FILE_BYTES
    check_size(sum(map(len, documents.values())), limit, "That file's text")
    texts = {path: read_text(data, "hunt", limit) for path, data in documents.items()}
    if not any(text.strip() for text in texts.values()):
        raise Refusal("That file is empty: it holds no hunt.")
    return texts


def _is_toml(text: str) -> bool:
    if _MARKDOWN_HEADING.search(text):  # which may be a comment in TOML
        return bool(_TOML_START.match(text) and _TOML_HEADING.search(text))
    return bool(_TOML_START.match(text) or _TOML_HEADING.search(text))
