"""A document as a list of chapters, each a known heading with the blocks below it, and the links between them."""

import re
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode

from rules.documents.plan import Doubt
from rules.documents.read_aloud import has_private_aside, name_asides, names_the_admin
from rules.files.markdown.keywords import (
    AFTER_QUESTION,
    PUBLIC_NAME,
    Heading,
    HeadingKind,
    bare_slug,
    is_asked,
    nearly,
    page_name,
    read_heading,
    same_name,
    slug,
)
from rules.files.markdown.meanings import guess_meaning, meaning_in_list
from rules.files.markdown.prose import MarkdownLink, ProseReader, text_of
from rules.files.markdown.sorting import Meaning
from rules.files.markdown.source import MarkdownSource
from rules.files.mistakes import Remarks, closest, fold_key, shorten

LEADS: tuple[HeadingKind, ...] = ("person", "place", "thing", "lead")
OPPONENTS: tuple[HeadingKind, ...] = ("opponent", "trace")

# Under a lead or an opponent, "Host" or "Pressure" is a heading in its notes.
_ONE_TO_A_HUNT = ("incident", "palace", "host", "trauma", "pressure", "out of control")
_NAMES_ARE_NOTES = ("incident", "palace", "host", "notes", "pressure", "out of control")
_SECRETS = re.compile(r"\W*(?:the )?(?:secrets?|hidden|private|truth|what really happened)\W*", re.IGNORECASE)
_ANCHOR = re.compile(r" \{#[^{}]*\}$")  # Google Docs adds one to a heading that is linked to
_KIND = re.compile(r"^.*?(?:[:：–—]| \\?- )")
_PAGE_TYPE = re.compile(r"^(?:type|kind): *[\"']?(\w+)", re.MULTILINE | re.IGNORECASE)
_PRIVATE_PROPERTY = re.compile(
    r"^(?:secret|private|spoiler|(?:gm|dm|admin)[-_ ]?only): *[\"']?(?:true|yes)\b"
    r"|^(?:tags:(?:.*[\[,])?| *-) *[\"']?#?(?:secret|private|spoiler|(?:gm|dm|admin)[-_]?only)s?[\"']? *(?:[,\]]|$)",
    re.MULTILINE | re.IGNORECASE,
)
_TAB = re.compile(r"Tab \d+")  # and starts each tab with a heading


@dataclass(eq=False)
class Chapter:
    """A heading of a hunt's document, with the blocks below it."""

    text: str  # of its heading
    heading: Heading | None  # None: the bot does not know it
    source: MarkdownSource
    prose: ProseReader
    level: int
    above: list["Chapter"]  # the known chapters that it is inside, outermost first
    meaning: Meaning | None = None  # a guess at what an unknown heading means
    doubt: Doubt | None = None  # why none of its quotes is plainly for the players
    beside_name: str = ""  # what its heading says to the Admin alone
    commented: bool = False  # it stands after a comment that is never closed
    blocks: list[SyntaxTreeNode] = field(default_factory=list)
    subsections: list[SyntaxTreeNode] = field(default_factory=list)  # from its first unknown heading on

    @property
    def kind(self) -> HeadingKind | None:
        return self.heading.kind if self.heading else None

    @property
    def name(self) -> str:
        return (self.heading and self.heading.name) or self.text

    @property
    def is_section(self) -> bool:
        """Whether it has a heading that is not surely one of a hunt's, and so is the Admin's to sort."""
        return bool(self.text) and self.heading is None

    @property
    def names(self) -> tuple[str, ...]:
        """Each way in which a link may name the chapter."""
        with_asides = read_heading(self.text)
        return self.name, self.text, with_asides.name if with_asides else ""

    @property
    def place(self) -> str:
        """The chapter's heading in quotes, by which a mistake is located."""
        return f"“{shorten(self.text)}”"

    def inside(self, *kinds: HeadingKind) -> "Chapter | None":
        """Return the nearest chapter of these kinds that this one is inside, or None."""
        return next((chapter for chapter in reversed(self.above) if chapter.kind in kinds), None)


def outline(source: MarkdownSource, remarks: Remarks, *, main: bool, strict: bool = True) -> list[Chapter]:
    """Cut a document into chapters, the first of which has what comes before any heading.

    A zip's page other than the `main` one is about one thing, which is then its first chapter. Unless it is
    `strict`, every heading is only guessed at.
    """
    current, blocks = Chapter("", None, source, ProseReader(source), 0, []), source.blocks
    if not main:
        blocks = _name_page(current)
        _keep_name_public(current, current.text)
        if not strict:
            current.heading, current.beside_name = None, ""
        current.meaning = None if current.heading else _meaning_of_page(current)
    is_about = not main and bool(current.heading or not (blocks and read_heading(_first_heading(source))))
    chapters, above = [current], [current] if is_about else []
    guessed = [current] if current.meaning else []  # as `above`, of the chapters whose meaning is a guess
    # The level of the heading, such as "GM only", that the next ones stand under.
    private_level = 0 if current.doubt else None
    subsections = False
    for block in blocks:
        prose = ProseReader(source)
        text = _heading_text(block, prose)
        if text:
            level = source.level_of(block)
            above, guessed = ([each for each in outer if each.level < level] for outer in (above, guessed))
            is_sure = strict and not source.is_guessed(block) and not _lists_traumas(text, block)
            heading = _meaning(text, above) if is_sure else None
            commented = source.is_in_unclosed_comment(block)
            parent = max([*above, *guessed], key=lambda each: each.level, default=None)
            meaning = None if heading else _guess(text, above, parent)
            if heading is None and main and level == 1 and len(chapters) == 1 and not commented:
                if _TAB.fullmatch(text):
                    continue
                if not (meaning and (meaning.kind == "anomaly" or not strict) and meaning.words):
                    heading, meaning = Heading("title", text, None), None
            elif heading is None and is_about and not chapters[0].heading and read_heading(text):
                remarks.add("heading in a page", f"{shorten(text)} in {shorten(chapters[0].text)}")
            elif not (heading or meaning) and is_sure and (guess := nearly(text)):
                remarks.add("nearly a heading", f"{shorten(text)} ({guess}?)")
            if private_level is None or level <= private_level:
                private_level = level if _is_private(text, heading) else None
            subsections = bool(
                not (heading or meaning) and parent and not (parent.meaning and parent.meaning.many)
            )
            if not subsections:
                current = Chapter(text, heading, source, prose, level, above, meaning, commented=commented)
                _keep_name_public(current, text_of(block))
                if private_level is not None:
                    current.doubt = "Admin's section"
                elif not main and not is_about and current.kind == "incident":
                    current.doubt = "other page"
                chapters.append(current)
                if heading and heading.kind not in ("title", "notes"):
                    above = [*above, current]
                guessed = [*guessed, current] if meaning else guessed
                continue
            assert parent
            current = parent
        (current.subsections if subsections else current.blocks).append(block)
    first = chapters[0]
    return chapters if main or first.heading or first.blocks or first.subsections else chapters[1:]


def _guess(text: str, above: list[Chapter], parent: Chapter | None) -> Meaning | None:
    """Return what an unknown heading probably means, or None. One in a part's own notes means nothing."""
    if parent and parent.meaning and parent.meaning.many:
        return meaning_in_list(text, parent.meaning)
    kinds = [each.meaning.kind if each.meaning else each.kind for each in (*above, parent) if each]
    return guess_meaning(text) if all(kind in ("anomaly", "incident") for kind in kinds) else None


def _meaning_of_page(page: Chapter) -> Meaning | None:
    """Return what a page probably is, by its name, by a folder such as "NPCs", or by a `type` in its properties."""
    folder = guess_meaning(page.source.path.rpartition("/")[0].rpartition("/")[2])
    typed = _PAGE_TYPE.search(page.source.front_matter)
    listed = folder if folder and folder.many else typed and guess_meaning(f"{typed[1]}s")
    return guess_meaning(page.text) or (Meaning(listed.kind, False, page.text) if listed else None)


def _lists_traumas(text: str, heading: SyntaxTreeNode) -> bool:
    """Whether a bare heading "Trauma" has a list of questions under it, and so stands for all three."""
    below = heading.next_sibling
    if read_heading(text) != Heading("trauma", "", None) or below is None or not below.type.endswith("_list"):
        return False
    return sum("?" in text_of(item.children[0]) for item in below.children if item.children) > 1


def _name_page(page: Chapter) -> list[SyntaxTreeNode]:
    """Name a page's chapter after its file, and return its blocks without a title that repeats the name."""
    name, title, blocks = page_name(page.source.path), _first_heading(page.source), page.source.blocks
    page.text, page.heading = name, read_heading(name)
    titled = read_heading(title)
    names = (name, page.name)
    if title and any(
        same_name(each, other) for each in (title, titled and titled.name) if each for other in names
    ):
        page.text, page.heading = (name, page.heading) if page.heading and not titled else (title, titled)
        blocks = blocks[1:]
    if page.kind == "title":
        page.heading = None
    if _is_private(page.text, page.heading):
        page.doubt = "Admin's section"
    return blocks


def is_private_page(page: MarkdownSource, folders: set[str]) -> bool:
    """Whether a zip's page is marked as the Admin's, by its properties or by one of these folders of its own."""
    return bool(_PRIVATE_PROPERTY.search(page.front_matter)) or any(
        _is_private(each, None) for each in folders
    )


def _keep_name_public(chapter: Chapter, written: str) -> None:
    """Move what a heading says to the Admin out of the name that players will read, and into the notes."""
    heading = chapter.heading
    if heading is None or heading.kind in _NAMES_ARE_NOTES:
        return
    is_public, written = written.endswith(PUBLIC_NAME), written.removesuffix(PUBLIC_NAME)
    named = _KIND.sub("", written, count=1) if chapter.text != heading.name else written
    is_whole = is_public and not has_private_aside(named)
    keeps_dashes = heading.kind == "title" or (heading.kind == "trauma" and is_asked(heading.name))
    pieces = [] if is_whole else name_asides(named, dashes=not keeps_dashes, colons=heading.kind == "trauma")
    if heading.kind == "trauma":
        pieces = AFTER_QUESTION.findall(written) + pieces
    name, asides = chapter.prose.without(heading.name, pieces)
    if asides:
        chapter.heading, chapter.beside_name = heading._replace(name=name), " ".join(asides).lstrip("-–—, ")


def _first_heading(source: MarkdownSource) -> str:
    """Return the text of the heading that a document starts with, or "" if it starts otherwise."""
    return _heading_text(source.blocks[0], ProseReader(source)) if source.blocks else ""


def _is_private(text: str, heading: Heading | None) -> bool:
    """Whether a heading says that what follows is for the Admin alone, as "Secrets" or "GM only" does."""
    if heading and heading.kind == "title":
        return False
    aside = heading.name if heading and heading.kind in ("incident", "palace", "host") else text
    return names_the_admin(text) or bool(_SECRETS.fullmatch(aside))


def _heading_text(block: SyntaxTreeNode, prose: ProseReader) -> str:
    if block.type != "heading":
        return ""
    text = " ".join(prose.inline(_ANCHOR.sub("", text_of(block)).removesuffix(PUBLIC_NAME)).split())
    # Dashes right below a line are far more often a divider than an underline.
    return "" if block.markup == "-" and not read_heading(text) else text


def _meaning(text: str, above: list[Chapter]) -> Heading | None:
    """Return what a heading means inside these chapters, or None if it is only a heading in their notes."""
    heading = read_heading(text)
    if heading is None:
        return None
    kinds = {chapter.kind for chapter in above}
    if heading.kind in ("notes", "title") and above:
        return None
    in_own_notes = not kinds.isdisjoint((*LEADS, *OPPONENTS, None))  # None is a page about something else
    return None if heading.kind in _ONE_TO_A_HUNT and in_own_notes else heading


class Targets:
    """An index of chapters by name, for finding what a link points to."""

    def __init__(self, chapters: list[Chapter]) -> None:
        # From the strictest spelling to the loosest.
        self._indexes = [(spell, dict[str, list[Chapter]]()) for spell in (fold_key, slug, bare_slug)]
        self._names = {fold_key(chapter.name): chapter.name for chapter in chapters}
        for chapter in chapters:
            for spell, index in self._indexes:
                for spelling in set(map(spell, chapter.names)) - {""}:
                    index.setdefault(spelling, []).append(chapter)

    def find(self, link: MarkdownLink) -> list[Chapter]:
        """Return the chapters that a link points to, by the strictest spelling that matches any."""
        page, _, fragment = link.target.rpartition("#")
        for typed in (link.target, fragment, page_name(page or fragment), link.text):
            for spell, index in self._indexes:
                if found := index.get(spell(typed)):
                    named = [chapter for chapter in found if spell(chapter.name) == spell(typed)]
                    return named or found
        return []

    def describe_dead(self, link: MarkdownLink) -> str:
        """Return the name in a link that matches nothing, with the nearest chapter's as a guess."""
        typed = link.text or link.target
        guess = closest(typed, self._names, 70)
        return shorten(typed) + (f" ({shorten(guess)}?)" if guess else "")
