"""Markdown documents to the keys and values that a TOML hunt has."""

import re
from collections.abc import Mapping
from itertools import chain, groupby, pairwise
from typing import NamedTuple, cast

from rules import limits
from rules.data import TYPES
from rules.documents.plan import (
    MAX_ANOMALIES,
    MOST_PREPARED,
    MOST_SECTIONS,
    PRESSURE_LEVELS,
    TRAUMAS,
    paragraphs,
)
from rules.documents.read_aloud import ends_sentence, is_private_label
from rules.files.enclosures import Enclosures
from rules.files.markdown.body import Body, Held
from rules.files.markdown.facts import Facts, gather_facts, written_settings
from rules.files.markdown.keywords import Heading, HeadingKind, read_heading
from rules.files.markdown.labels import stated_in, stated_in_properties
from rules.files.markdown.meanings import guess_meaning
from rules.files.markdown.outline import LEADS, OPPONENTS, Chapter, Targets, is_private_page, outline
from rules.files.markdown.prose import MarkdownLink
from rules.files.markdown.sorting import Meaning, SectionKind, split_names
from rules.files.markdown.source import COMMENT_MARK, MarkdownSource, check_complexity
from rules.files.markdown.titles import mark_titles
from rules.files.mistakes import Mistakes, Remarks, shorten
from rules.files.validation import FileContents, Headed
from rules.names import excerpt, fold
from rules.refusal import Refusal

MOST_HEADINGS = 5000  # more than the fullest hunt has parts

# The list that each kind of chapter joins.
_LISTS: dict[HeadingKind | None, str] = {
    **dict.fromkeys(LEADS, "leads"),
    "opponent": "opponents",
    "clock": "clocks",
    "task": "tasks",
    "table": "tables",
    "trace": "traces",
    "domain": "domains",
    "affliction": "afflictions",
    "move": "moves",
    "target": "targets",
    "reaction": "reactions",
    "trait": "traits",
}
_LINK_KEYS: dict[HeadingKind | None, str] = {
    **dict.fromkeys(LEADS, "leads_to"),
    **dict.fromkeys(OPPONENTS, "opponents"),
    "clock": "clocks",
    "task": "tasks",
    "table": "tables",
}
_PICTURED: tuple[HeadingKind, ...] = ("anomaly", *LEADS, *OPPONENTS)
_OF_THE_ANOMALY = ("trace", "domain", "affliction", "move", "target")
_PRIVATE = (None, "title", "notes", "out of control")
_FRONT_TITLE = re.compile(r"""^title: *["']?(.*?)["']? *$\n""", re.MULTILINE | re.IGNORECASE)


class DeadLink(NamedTuple):
    link: MarkdownLink
    described: str


class MarkdownHunt(NamedTuple):
    """What was read from a hunt's Markdown."""

    table: FileContents  # the keys and values of a hunt file
    held: list[tuple[str, Held]]  # each quote that was held back, with the name of its passage or section
    meanings: dict[int, Meaning]  # a guess at some of its sections, by their places
    dead_links: list[DeadLink]
    has_anomaly: bool  # under a heading of its own, as in a file that was written for the bot
    took_headings: bool  # as surely a hunt's. If it took none, a reading that is not strict gives the same


def read_markdown(
    documents: Mapping[str, str],
    enclosures: Enclosures,
    remarks: Remarks,
    mistakes: Mistakes,
    *,
    strict: bool,
) -> MarkdownHunt:
    """Read a hunt's Markdown pages, given by path. Unless it is `strict`, every heading is only guessed at."""
    check_complexity(documents.values())
    sources = [MarkdownSource(path, text, remarks) for path, text in documents.items()]
    for source in sources:
        mark_titles(source)
    main, with_anomaly = _main_pages(sources)
    chapters = outline(main, remarks, main=True, strict=strict)
    folders = {source: set(source.path.split("/")[:-1]) for source in sources}
    shared = set.intersection(*folders.values())  # a whole vault may be called "GM notes"
    for source in sources:
        if source is not main:
            page = outline(source, remarks, main=False, strict=strict)
            for chapter in page if is_private_page(source, folders[source] - shared) else ():
                chapter.doubt = "Admin's section"
            chapters += page
    took_headings = any(chapter.heading for chapter in chapters)
    for chapter in chapters:
        if chapter.kind == "anomaly" and chapter.source not in with_anomaly:
            chapter.heading = None
        if with_anomaly and chapter.meaning and chapter.meaning.kind == "anomaly":
            chapter.meaning = None
    if not with_anomaly:
        _doubt_late_title(chapters)
    if len(chapters) > MOST_HEADINGS:
        raise _too_many("headings", MOST_HEADINGS)
    _settle_asides(chapters, remarks)
    hunt = _Hunt(chapters, main.front_matter, enclosures, remarks, mistakes)
    if len(hunt.table.get("sections", ())) > MOST_SECTIONS:
        raise _too_many("sections and pages of your own notes", MOST_SECTIONS)
    return MarkdownHunt(
        hunt.table, hunt.held, hunt.meanings, hunt.dead_links, bool(with_anomaly), took_headings
    )


def _doubt_late_title(chapters: list[Chapter]) -> None:
    """Make a section of a title that comes after other text: it may only head a part, and players read titles."""
    top, *others = chapters
    lines = (COMMENT_MARK.sub("", line) for block in top.blocks for line in top.source.lines_of(block))
    if others and others[0].kind == "title" and any(map(ends_sentence, lines)):
        others[0].heading, others[0].beside_name = None, ""
        others[0].meaning = guess_meaning(others[0].text)


def _settle_asides(chapters: list[Chapter], remarks: Remarks) -> None:
    """Report each aside that has left a name. Those that tell parts apart go back, unless a secret can stay out."""
    namesakes: dict[object, list[Chapter]] = {}
    opponent = None
    for each in chapters:
        opponent = each if each.kind in OPPONENTS else opponent
        if each.kind in (*_LISTS, "anomaly"):
            owner = opponent if each.kind in ("reaction", "trait") else None
            key = _LINK_KEYS.get(each.kind, each.kind), owner, fold(each.name)
            namesakes.setdefault(key, []).append(each)
    needed = set[Chapter]()
    for alike in (each for each in namesakes.values() if len(each) > 1):
        bare = [each for each in alike if not each.beside_name]
        secret = [each for each in alike if is_private_label(each.beside_name)]
        needed |= set(alike) - set((bare or secret)[:1])
    for chapter in (each for each in chapters if each.beside_name):
        if chapter in needed:
            chapter.heading, chapter.beside_name = read_heading(chapter.text), ""
            remarks.add("aside in a name", shorten(chapter.name))
        else:
            remarks.add("private aside", f"{shorten(chapter.beside_name)} of {shorten(chapter.name)}")


def _too_many(what: str, limit: int) -> Refusal:
    return Refusal(
        f"That file has more than {{limit}} {what}, which is the limit. "
        "Leave out the pages that this hunt does not need, or join some.",
        limit=limit,
    )


def _main_pages(sources: list[MarkdownSource]) -> tuple[MarkdownSource, list[MarkdownSource]]:
    """Return the page that is the hunt itself, and the pages that describe its anomalies."""
    outlines = {source: outline(source, Remarks(), main=len(sources) == 1) for source in sources}
    anomalies = [each for chapters in outlines.values() for each in chapters if each.kind == "anomaly"]
    if not anomalies:
        pages = sorted(sources, key=lambda each: (each.path.count("/"), -len(each.blocks)))
        pages = [
            each for each in pages if not any(page.heading or page.meaning for page in outlines[each][:1])
        ]
        typed = filter(_states_a_type, pages if len(pages) > 1 else ())
        return next(chain(typed, pages), None) or MarkdownSource("", "", Remarks()), []
    anomalies = [each for each in anomalies if "type" in written_settings(each)] or anomalies
    described = list(dict.fromkeys(each.source for each in anomalies))
    hunts = list(dict.fromkeys(each.source for each in anomalies if each.level or len(sources) == 1))
    if len(hunts) > 1:
        names = [shorten(each.path) for each in hunts]
        raise Refusal("That zip holds several hunts: {names}. Load one at a time.", names=names)
    # An anomaly may have a page of its own, below the hunt's.
    with_incident = [
        source
        for source in sorted(sources, key=lambda each: each.path.count("/"))
        if not any(each.heading and not each.level for each in outlines[source])
        and any(each.kind == "incident" for each in outline(source, Remarks(), main=True))
    ]
    return next(iter([*hunts, *with_incident]), None) or MarkdownSource("", "", Remarks()), described


def _states_a_type(source: MarkdownSource) -> bool:
    lines = (source.lines_of(block) for block in source.blocks)
    stated = chain(stated_in_properties(source.front_matter), *map(stated_in, lines))
    return any(each.fact == "type" for each in stated)


class _Hunt:
    """Joins chapters into the keys and values of one hunt, in `table`."""

    def __init__(
        self,
        chapters: list[Chapter],
        front_matter: str,
        enclosures: Enclosures,
        remarks: Remarks,
        mistakes: Mistakes,
    ) -> None:
        self._enclosures, self._remarks, self._mistakes = enclosures, remarks, mistakes
        self.held: list[tuple[str, Held]] = []
        self._parts = {each: Headed(each.place) for each in chapters if each.kind in (*_LISTS, "anomaly")}
        self.meanings: dict[int, Meaning] = {}
        self.dead_links: list[DeadLink] = []
        anomalies = [chapter for chapter in self._parts if chapter.kind == "anomaly"]
        self._anomalies = [self._parts[each] for each in anomalies] or [Headed("The anomaly")]
        self._anomaly: FileContents = self._anomalies[0]  # these two are the latest so far
        self._opponent: FileContents | None = None
        self._levels: dict[int, FileContents] = {}
        self._targets = Targets([chapter for chapter in chapters if chapter.text])
        self.table: FileContents = {"anomalies": self._anomalies}
        for position, anomaly in enumerate(anomalies[:MAX_ANOMALIES] or [None]):
            self._add_facts(position, gather_facts(anomaly, chapters, front_matter, first=not position))
        for chapter in chapters:
            if not chapter.level:  # a page's reactions do not belong to another page's opponent
                self._opponent = None
            if chapter.kind in ("reaction", "trait") and self._opponent is None:
                remarks.add("no opponent", shorten(chapter.text))
                chapter.heading = None
            body = Body(chapter, remarks, mistakes)
            public = chapter.kind not in _PRIVATE and (
                chapter.kind != "pressure" or _level(chapter) is not None
            )
            body.read(enclosures, public=public, pictured=chapter.kind in _PICTURED)
            self._link(chapter, body)
            if chapter.text and not chapter.level:
                body.notes = paragraphs(body.notes, chapter.source.front_matter)
            self._add(chapter, body)
            self._add_handouts(chapter, body)
            self.held += [(_passage_name(chapter), each) for each in body.held]
        self.table["pressure_levels"] = list(self._levels.values())
        self._add_front_matter(front_matter)

    def _add_facts(self, position: int, facts: Facts) -> None:
        """Give an anomaly the settings that were stated for it, and make a section of each text, to be sorted."""
        self._anomalies[position] |= facts.settings
        for source, stated in groupby(facts.settings.items(), lambda each: facts.sources[each[0]]):
            named = (f"CAT {value}" if fact == "cat" else f"the {fact}" for fact, value in stated)
            self._remarks.add("taken", f"{', '.join(named)}, from {source}")
        for fact, label, text, _ in facts.texts:
            if fact == "domain" and "\n" not in text:
                text = "\n".join(f"- {name}" for name in split_names(text))
            is_list = fact == "domain" or label.lower() == "traumas"
            self._add_section(label, text, Meaning(cast(SectionKind, fact), is_list, "", position))

    def _add_front_matter(self, text: str) -> None:
        """Take the hunt's title from a document's front matter, and keep the rest as a section of notes."""
        title = _FRONT_TITLE.search(text)
        if title and self._fits_title(title[1]) and self.table.setdefault("title", title[1]) == title[1]:
            text = _FRONT_TITLE.sub("", text, count=1)
        if text.strip():
            self._add_section("Front matter", text)

    def _fits_title(self, title: str) -> bool:
        """Whether words are short enough for a title. If not, their owner is told."""
        if len(title) > limits.NAME:
            self._remarks.add("long title", shorten(title))
        return len(title) <= limits.NAME

    def _add(self, chapter: Chapter, body: Body) -> None:
        """Put a chapter's texts and settings into the part of the hunt that its heading names."""
        kind, name, _ = chapter.heading or (None, "", None)
        told, notes, named_notes = body.description, body.notes, paragraphs(name, body.notes)
        match kind:
            case "title" if "title" not in self.table and self._fits_title(name):
                self.table["title"] = name
                _append(self.table, notes=notes)
            case "notes" if name:
                self._add_section(name, notes)
            case "notes" | None if kind or not chapter.text:
                _append(self.table, notes=notes)
            case None | "title":
                position = next(at for at, each in enumerate(self._anomalies) if each is self._anomaly)
                self._add_section(
                    chapter.text, notes, chapter.meaning and chapter.meaning._replace(position=position)
                )
            case "incident":
                _append(self.table, incident=told, incident_notes=named_notes)
            case "palace":
                _append(self.table, palace_description=told, palace=named_notes)
            case "host":
                _append(self._anomaly, host_description=told, host=named_notes)
            case "out of control":
                _append(self._anomaly, out_of_control=named_notes)
            case "pressure":
                self._add_pressure(chapter, body)
            case "trauma":
                self._add_trauma(chapter, body)
            case _:
                self._add_part(chapter, body)

    def _add_section(self, heading: str, notes: str, meaning: Meaning | None = None) -> None:
        if meaning:
            self.meanings[len(self.table.get("sections", ()))] = meaning
        whole = heading if len(heading) > limits.LINE else ""
        section = Headed(
            f"“{shorten(heading)}”",
            heading=shorten(heading) if whole else heading,
            notes=paragraphs(whole, notes),
        )
        self.table.setdefault("sections", []).append(section)

    def _add_pressure(self, chapter: Chapter, body: Body) -> None:
        """Add a chapter on pressure to the hunt, as the anomaly's own effect or as notes for each level."""
        assert chapter.heading
        # One face more than there are levels is enough to have it refused.
        rows = [(row.faces[: PRESSURE_LEVELS + 1], row.text) for row in body.rows if row.faces]
        levels = [(face, "", text) for faces, text in rows for face in faces]
        name = "" if chapter.heading.name.isdecimal() else chapter.heading.name
        if (number := _level(chapter)) is None:
            _append(self._anomaly, pressure=paragraphs(name, body.notes))
        else:
            levels.append((number, body.description, paragraphs(name, body.notes)))
        for number, told, notes in levels:
            level = self._levels.setdefault(number, Headed(chapter.place, level=number))
            _append(level, description=told, notes=notes)

    def _add_trauma(self, chapter: Chapter, body: Body) -> None:
        assert chapter.heading
        traumas = self._anomaly.setdefault("traumas", [{} for _ in range(TRAUMAS)])
        free = [index for index, trauma in enumerate(traumas) if not trauma]
        if not free:
            self._mistakes.add(chapter.place, "An anomaly has three traumas, and this is a fourth.")
            return
        number = chapter.heading.number or self._number_of_question(chapter.heading.name)
        wanted = (number - 1) % TRAUMAS
        question = "" if chapter.commented else chapter.heading.name
        answer = body.notes if question else paragraphs(chapter.heading.name, body.notes)
        traumas[wanted if number and wanted in free else free[0]] = Headed(
            chapter.place, question=question, answer=answer, description=body.description
        )

    def _number_of_question(self, question: str) -> int:
        """Which of its type's own questions this is, from 1, or 0 for none."""
        archetype = TYPES.get(fold(self._anomaly.get("type", "")))
        questions = list(map(fold, archetype.questions)) if archetype else []
        return questions.index(fold(question)) + 1 if fold(question) in questions else 0

    def _add_part(self, chapter: Chapter, body: Body) -> None:
        """Add a chapter that is a named part, such as a lead or a domain, to the list that it belongs in."""
        assert chapter.heading
        kind, part = chapter.heading.kind, self._parts[chapter]
        part |= body.settings | {"name": chapter.heading.name or part.get("name", "")}
        told = "text" if kind in ("domain", "affliction", "trait") else "description"
        _append(part, notes=body.notes, **{told: body.description})
        if body.portrait:
            part["portrait"] = self._enclosures.id_of(body.portrait, chapter.source.path)
        if kind == "anomaly":
            self._anomaly = part
            return
        if kind in ("person", "place", "thing"):
            part["kind"] = kind
        elif kind in OPPONENTS:
            self._opponent = part
            if "/" in part.get("length", ""):
                part["sizes"] = part.pop("length")
        elif kind == "table":
            part["rows"] = self._rows(chapter, body)
        owner = self._opponent if kind in ("reaction", "trait") else None
        owner = owner or (self._anomaly if kind in _OF_THE_ANOMALY else self.table)
        owner.setdefault(_LISTS[kind], []).append(part)

    def _rows(self, chapter: Chapter, body: Body) -> list[FileContents]:
        """Return a random table's rows with their weights, remarking if their numbers have gaps."""
        if not body.rows:
            self._mistakes.add(chapter.place, "A table needs rows, such as `1. Shoes` or `- 2-3: A bell`.")
            return [{"text": "-"}]
        spans = [range(1, 1), *(row.faces for row in body.rows if row.faces)]
        if any(before.stop != after.start for before, after in pairwise(spans)):
            self._remarks.add("renumbered", shorten(chapter.text))
        return [{"text": row.text, "weight": len(row.faces or [0])} for row in body.rows]

    def _add_handouts(self, chapter: Chapter, body: Body) -> None:
        owner = chapter if chapter.kind in _PICTURED else chapter.inside(*_PICTURED)
        handouts = (self._parts[owner] if owner else self.table).setdefault("handouts", [])
        for handout in body.handouts:
            if len(handouts) == MOST_PREPARED:
                self._remarks.add("too many pictures", handout["name"])
            elif picture := self._enclosures.id_of(handout["picture"], chapter.source.path):
                handouts.append(handout | {"picture": picture})

    def _link(self, chapter: Chapter, body: Body) -> None:
        """Turn a chapter's links, and its place under a lead, into links between the hunt's parts."""
        if chapter.kind not in LEADS and (lead := chapter.inside(*LEADS)):
            self._tie(lead, chapter, "")
        written = [(key, link) for key, links in body.links.items() for link in links]
        listed = {link for _, link in written}
        for key, link in dict.fromkeys(
            [*written, *(("", link) for link in chapter.prose.links if link not in listed)]
        ):
            targets = self._targets.find(link)
            if not targets and len(self.dead_links) < MOST_HEADINGS:
                where = f" in {shorten(chapter.text)}" if chapter.text else ""
                self.dead_links.append(DeadLink(link, self._targets.describe_dead(link) + where))
            for target in targets:
                if key == "found_at":
                    self._tie(target, chapter, "leads_to")
                else:
                    self._tie(chapter, target, key)

    def _tie(self, lead: Chapter, target: Chapter, only: str) -> None:
        """Link a lead to another chapter's part. A link field in `only` limits it to targets of that kind."""
        key = _LINK_KEYS.get(target.kind)
        if key and only in ("", key) and lead.kind in LEADS and target is not lead:
            names = self._parts[lead].setdefault(key, [])
            if target.name not in names:
                names.append(target.name)


def _passage_name(chapter: Chapter) -> str:
    """Return the name that `Plan.passages` gives to this chapter's text."""
    kind, name, _ = chapter.heading or ("", "", None)
    if chapter.is_section:
        return excerpt(chapter.text, limits.NAME)
    if kind == "pressure":
        return f"Pressure {_level(chapter)}"
    return name if name and (kind in _LISTS or kind == "anomaly") else kind.title()


def _level(chapter: Chapter) -> int | None:
    """Return the level in a heading such as `Pressure 3` or `Pressure: 3`, or None."""
    _, name, number = chapter.heading or Heading("pressure", "", None)
    return int(name) if number is None and name.isdecimal() and len(name) < 3 else number


def _append(part: FileContents, **texts: str) -> None:
    """Add each text to the part's field of that name, as a further paragraph."""
    for key, text in texts.items():
        if text:
            part[key] = paragraphs(str(part.get(key, "")), text)
