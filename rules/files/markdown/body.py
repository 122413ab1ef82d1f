"""One chapter's blocks, sorted into settings, the players' text, the Admin's notes, pictures and rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, takewhile
from posixpath import basename, splitext
from typing import Any, NamedTuple
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from rules import limits
from rules.documents.plan import MOST_ROWS, Doubt, paragraphs
from rules.documents.read_aloud import ADMIN_ONLY, is_private_label, private_asides
from rules.events.uploads import RemarkKind
from rules.files.enclosures import PICTURE_NAME, WEB_ADDRESS, Enclosures
from rules.files.markdown.audience import known_heading_in, place_blocks
from rules.files.markdown.keywords import (
    KEYS,
    LINK_KEYS,
    PICTURE_KEYS,
    SAYS_HIDDEN,
    TYPE_NUMERAL,
    key_of,
    nearly_key,
    plain_properties,
    settings_on,
    split_setting,
    value_of,
    without_aside,
)
from rules.files.markdown.labels import table_pairs
from rules.files.markdown.outline import OPPONENTS, Chapter
from rules.files.markdown.prose import Image, MarkdownLink, ProseReader, drop_start, text_of
from rules.files.mistakes import Mistakes, Remarks, shorten
from rules.files.reading import parse
from rules.refusal import Refusal

_TRAITS = ("domain", "affliction", "trait")
_DRAFTED = ("host", "palace", "trauma")  # the form that reveals one starts from its notes
_LENGTH_IN_NAME = re.compile(r"[(\[](?:0/)?([1-9]|[12]\d|30)(?:[ -](?:slash(?:es)?|segments?|ticks?))?[)\]]$")
_PLAIN_SETTING = re.compile(r"\d{1,2}(?: ?/ ?\d{1,2}){0,3}|scene|round|action|pressure", re.IGNORECASE)

_FACES = r"[*_]{0,2}(?P<first>\d{1,5})(?: ?(?:\\?[-–—−‑/]|to) ?(?P<last>\d{1,5})|(?P<upward>\\?\+))?"
_NUMBERED = re.compile(
    rf" *(?:\\[-*] |\| *)?{_FACES}[*_]{{0,2}} *(?:\\?[:.)](?!\d)|\||[-–—] )(?:[*_]{{1,2}}(?= ))?"
)
_CELL_BORDER = re.compile(r"(?<![|\\])\|(?!\|)")
_DICE = (6, 8, 10, 12, 20, 100)


class Held(NamedTuple):
    """A quote that went into the notes, though its writer may have meant it for the players."""

    text: str
    doubt: Doubt
    after: str  # the players' text above it


class WrittenRow(NamedTuple):
    faces: range | None  # None: it has no number
    text: str


@dataclass
class Body:
    """What one chapter says, sorted into settings, the players' text, the Admin's notes, pictures and rows."""

    chapter: Chapter
    remarks: Remarks
    mistakes: Mistakes
    settings: dict[str, Any] = field(default_factory=dict)
    links: dict[str, list[MarkdownLink]] = field(default_factory=dict)  # by the setting that they are in
    portrait: str = ""
    handouts: list[dict[str, str]] = field(default_factory=list)
    rows: list[WrittenRow] = field(default_factory=list)
    description: str = ""
    notes: str = ""
    held: list[Held] = field(default_factory=list)
    _doubt: Doubt | None = None  # about the blocks that are being read
    _pictures: dict[str, list[Image]] = field(default_factory=dict)

    def read(self, enclosures: Enclosures, *, public: bool, pictured: bool) -> None:
        """Sort the chapter's blocks into this body's fields.

        Quotes go to the players only in a `public` chapter, and only a `pictured` one gets a portrait.
        """
        chapter, prose = self.chapter, self.chapter.prose
        placed = [each for each in place_blocks(chapter) if not self._take_mechanics(each.block)]
        told: list[str] = []
        own_notes = ""
        for (aloud, doubt), group in groupby(placed, lambda each: (each.is_read_aloud, each.doubt)):
            self._doubt = doubt
            blocks, pictures = [each.block for each in group], len(prose.images)
            if aloud and public:
                told.append(prose.blocks(blocks))
                prose.quotes.clear()
                continue
            self._point_out_headings(blocks)
            if text := self._notes(blocks):
                if doubt == "wrapped" and any(each.type != "blockquote" for each in blocks):
                    text = self._marked(text)
                own_notes += (chapter.source.gap_before(blocks[0]) if own_notes else "") + text
            self._hold_quotes(self._doubt or ("guessed" if aloud else "wrapped"), told)
            if self._doubt:
                prose.hide_pictures(pictures)
        own_pictures = len(prose.images)
        own_notes = paragraphs(chapter.beside_name, own_notes)
        notes = [own_notes, prose.blocks(chapter.subsections), self._marked(paragraphs(*prose.asides))]
        self._hold_quotes("below a heading", told)
        notes += self._sort_pictures(enclosures, prose.images[:own_pictures] if pictured else [])
        self.description, self.notes = paragraphs(*told), paragraphs(*notes)
        self.held = self.held if public or chapter.is_section else []
        self._take_properties()
        self._take_set_apart()
        self._check_unread_settings()

    def _marked(self, hidden: str) -> str:
        """Label text that the writer hid, so that no form offers it for posting."""
        # A section may yet be sorted into one of those.
        is_drafted = self.chapter.kind in _DRAFTED or self.chapter.is_section
        return f"{ADMIN_ONLY}\n{hidden}" if hidden and is_drafted else hidden

    def _hold_quotes(self, doubt: Doubt, told: list[str]) -> None:
        """Record the quotes just read as held back from the players, for this reason."""
        quotes = self.chapter.prose.quotes
        self.held += [Held(text, doubt, told[-1] if told else "") for text in quotes if text.strip()]
        quotes.clear()

    def _point_out_headings(self, blocks: list[SyntaxTreeNode]) -> None:
        """Add a remark for each of these blocks that starts with what was probably meant as a heading."""
        for block in blocks if self._doubt == "below a heading" else ():
            first = self.chapter.source.lines_of(block)[0]
            if (
                block.type != "blockquote"
                and re.search(r"#|\*\*$", first)
                and (text := known_heading_in(first))
            ):
                self.remarks.add("nearly a heading", f"{shorten(text)} (on a line that starts with ##?)")

    def _take_properties(self) -> None:
        """Fill in settings from the properties of the part's own page."""
        chapter, self._doubt = self.chapter, None
        if chapter.kind and not chapter.level:
            for line in plain_properties(chapter.source.front_matter):
                if key_of(split_setting(line)[0], chapter.kind) not in (None, *self.settings):
                    self._take_setting(line)

    def _take_set_apart(self) -> None:
        """Fill in the numbers of an opponent, a clock or a task from a table or a held-back quote, which stays."""
        chapter = self.chapter
        if chapter.kind not in (*OPPONENTS, "clock", "task"):
            return
        tables = (table_pairs(chapter.source.lines_of(block)) for block in chapter.blocks)
        texts = [
            *(f"{key}: {value}" for pairs in tables for key, value in pairs),
            *(each.text for each in self.held),
        ]
        lines = "\n".join(texts).split("\n")
        for line in chain.from_iterable(settings_on(each, chapter.kind) for each in lines):
            typed, value = split_setting(line)
            key = key_of(typed, chapter.kind)
            if key not in (None, *self.settings) and _PLAIN_SETTING.fullmatch(value):
                self._take_setting(line)

    def _check_unread_settings(self) -> None:
        """Look in the text for a setting whose default would do harm in silence."""
        kind = self.chapter.kind
        text = "\n".join((self.chapter.name, self.description, self.notes))
        if kind in ("clock", "task") and "hidden" not in self.settings and SAYS_HIDDEN.search(text):
            self.settings["hidden"] = True
            self.remarks.add("taken as hidden", shorten(self.chapter.text))
        if kind in ("clock", "task") and (length := _LENGTH_IN_NAME.search(self.chapter.name)):
            self.settings.setdefault("length", length[1])

    def _notes(self, blocks: list[SyntaxTreeNode]) -> str:
        """Return these blocks as the Admin's notes, after taking out their settings or a table's rows."""
        heading = self.chapter.heading
        levels = heading and heading.kind == "pressure" and not heading.name and heading.number is None
        if not levels and self.chapter.kind != "table":
            return self.chapter.prose.blocks(blocks, self._take_settings)
        rows = Rows(self.chapter.prose, bullets=not levels)
        rest = rows.take_from(blocks)
        self.rows += [row for row in rows.found if row.text]
        if rows.asides:
            self.remarks.add("private aside", f"the rows of {shorten(self.chapter.text)}")
        return paragraphs(rest, "\n".join(rows.asides))

    def _take_mechanics(self, block: SyntaxTreeNode) -> bool:
        """Read a trait's fenced TOML block into the settings, and return whether the block was one."""
        if self.chapter.kind not in _TRAITS or block.type != "fence" or block.info.strip().lower() != "toml":
            return False
        try:
            self.settings |= parse(block.content)
        except Refusal as refusal:
            self.mistakes.add(self.chapter.place, refusal.template, **refusal.arguments)
        return True

    def _take_settings(self, line: str) -> bool:
        """Read each setting on a line, and say whether that leaves nothing of it."""
        kind = self.chapter.kind
        taken = [self._take_setting(each) for each in settings_on(line, kind)] if kind else [False]
        return all(taken)

    def _take_setting(self, line: str) -> bool:
        """Read one `Key: value` into the settings, and return whether that leaves nothing to keep as notes."""
        kind, prose = self.chapter.kind, self.chapter.prose
        typed, value = split_setting(line)
        if not typed or kind not in KEYS:
            return False
        key = key_of(typed, kind)
        if key is None:
            if guess := nearly_key(typed, kind):
                self._remark("nearly a key", f"{typed} ({guess}?)")
            return False
        if key in LINK_KEYS + PICTURE_KEYS:
            return self._take_references(key, value)
        value = TYPE_NUMERAL.sub("", value)
        core = without_aside(key, value)
        found = value_of(key, prose.apart().inline(core))
        misplaced = key == "opening" and (
            self.chapter.commented or self._doubt in ("wrapped", "below a heading")
        )
        if (
            found is None
            or misplaced
            or (key in self.settings and key != "gives" and self.settings[key] != found)
        ):
            self._remark("no setting", f"{typed}: {value}")
            return False
        self.settings[key] = self.settings.get(key, []) + found if isinstance(found, list) else found
        return core == value and "<!--" not in value

    def _take_references(self, key: str, value: str) -> bool:
        """Read a setting that lists links or pictures, and return whether it held nothing else."""
        line = self.chapter.prose.apart()
        text = line.inline(value)
        if key in PICTURE_KEYS:
            self._pictures.setdefault(key, []).extend(line.images)
            return bool(line.images) and not (text.strip(" ,") or line.links or line.asides)
        links = line.links or [MarkdownLink(name.strip()) for name in text.split(",") if name.strip()]
        self.links.setdefault(key, []).extend(links)
        return bool(line.links) and not re.sub(r"\[\[[^\[\]|]*\]\]|\band\b", "", value).strip(" ,.")

    def _sort_pictures(self, enclosures: Enclosures, candidates: list[Image]) -> list[str]:
        """Choose the chapter's portrait and make its other pictures handouts.

        Return the captions and addresses that must go into the notes.
        """
        handouts = self._pictures.get("handouts", [])
        images = list(dict.fromkeys([*self._pictures.get("portrait", []), *self.chapter.prose.images]))
        candidates = self._pictures.get("portrait") or candidates
        portrait = next((each for each in candidates if not each.secret and each not in handouts), None)
        if candidates and portrait is None and candidates[0].secret:
            self.remarks.add("held picture", shorten(self.chapter.text))
        page, words = self.chapter.source.path, []
        for image in [*(each for each in images if each not in handouts), *handouts]:
            caption = "" if PICTURE_NAME.search(image.caption) else image.caption
            if image == portrait and not self.portrait:
                self.portrait = image.address
            else:
                stem = splitext(basename(unquote(image.address)))[0].removesuffix(".inside")
                name = (" ".join(caption.split()) or stem.strip() or "Picture")[: limits.NAME].strip()
                self.handouts.append({"picture": image.address, "name": name})
                caption = "" if name == caption and enclosures.find(image.address, page) else caption
            words.append(f"{caption} {image.address if WEB_ADDRESS.match(image.address) else ''}".strip())
        return words

    def _remark(self, kind: RemarkKind, item: str) -> None:
        """Tell the file's owner about an item in this chapter."""
        self.remarks.add(kind, f"{shorten(item)} in {shorten(self.chapter.text)}")


class Rows:
    """Collects the rows of a random table, or of pressure levels, from lists and numbered lines."""

    def __init__(self, prose: ProseReader, *, bullets: bool) -> None:
        self.found: list[WrittenRow] = []
        self.asides: list[str] = []  # what was taken out of the rows, as the Admin's
        self._prose = prose
        self._bullets = bullets
        self._private_columns: set[int] = set()

    def take_from(self, blocks: Sequence[SyntaxTreeNode]) -> str:
        """Gather the rows, and return the rest as text."""
        rest = []
        for block in blocks:
            if block.type == "ordered_list":
                start = int(block.children[0].info)
                for face, item in enumerate(block.children, start):
                    self._add_item(range(face, face + 1), item)
            elif block.type == "bullet_list" and self._bullets:
                for item in block.children:
                    self._take_bullet(item)
            else:
                rest.append(self._prose.blocks([block], self._take_line))
        if len(self.found) > MOST_ROWS:
            problem = "The list that starts “{start}” has more than {limit} rows, which is the limit."
            raise Refusal(problem, start=shorten(self.found[0].text), limit=MOST_ROWS)
        return "\n\n".join(filter(None, rest))

    def _take_bullet(self, item: SyntaxTreeNode) -> None:
        """Add a list's item as a row, with the die's faces if it starts with them."""
        number = _NUMBERED.match(text_of(item.children[0])) if item.children else None
        if number:
            drop_start(item.children[0], number.end())
        self._add_item(_faces(number) if number else None, item)

    def _take_line(self, line: str) -> bool:
        """Add a line as a row if it starts with a die's faces, and return whether it did."""
        if number := _NUMBERED.match(line):
            cells = _CELL_BORDER.split(line[number.end() :].strip().removesuffix("|"))
            private = [
                self._prose.inline(cell.strip())
                for at, cell in enumerate(cells)
                if at in self._private_columns
            ]
            written = "|".join(cell for at, cell in enumerate(cells) if at not in self._private_columns)
            self._add(_faces(number), self._prose.inline(written.strip()), written, private)
        elif line.lstrip().startswith("|"):
            heads = _CELL_BORDER.split(line.strip().strip("|"))[1:]  # the first is the die's
            self._private_columns = {
                at
                for at, head in enumerate(heads)
                if at and (is_private_label(head) or "note" in head.lower())
            }
        return bool(number)

    def _add_item(self, faces: range | None, item: SyntaxTreeNode) -> None:
        """Add a list item as the random table's row for these die faces. Whatever is nested in it is the Admin's."""
        own = list(takewhile(lambda each: not self._bullets or each.type == "paragraph", item.children))
        own = own or item.children
        written = "\n".join(text_of(each) for block in own for each in block.walk())
        self._add(faces, self._prose.blocks(own), written, [self._prose.blocks(item.children[len(own) :])])

    def _add(self, faces: range | None, text: str, written: str, private: list[str]) -> None:
        """Keep a row without its `private` texts, and without what its `written` Markdown sets apart for the Admin."""
        asides = [each.removeprefix("- ") for each in private if each]
        if self._bullets:  # a level of pressure is all the Admin's
            text, cut = self._prose.without(text, private_asides(written))
            asides += cut
        self.found.append(WrittenRow(faces, text))
        if asides:
            self.asides.append(f"For “{shorten(text)}”: {' '.join(asides)}")


def _faces(number: re.Match[str]) -> range:
    """Return the range of faces that a row's number means.

    Zeros are a die's highest face, so `51-00` ends at 100, and `4+` ends with the smallest die that fits.
    """
    first, written = int(number["first"]), number["last"] or number["first"]
    last = int(written) or (10 ** len(written) if first or written == "00" == number["first"] else 0)
    if number["upward"]:
        last = next((die for die in _DICE if die >= first), first)
    first = first if first or number["last"] else last
    return range(min(first, last), max(first, last) + 1)
