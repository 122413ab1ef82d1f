"""Gathers what a hunt's chapters state about its anomalies outside the usual lines of settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode

from rules.documents.read_aloud import doubt_about
from rules.files.markdown.audience import PUBLIC_CALLOUT
from rules.files.markdown.keywords import key_of, settings_on, split_setting
from rules.files.markdown.labels import SETTINGS, Stated, stated_in, stated_in_heading, stated_in_properties
from rules.files.markdown.outline import Chapter
from rules.files.mistakes import shorten

MOST_LABELLED = 25  # texts, such as a host's, for one anomaly

_PROFILE = re.compile(r"\b(?:overview|summary|glance|basics|profile|dossier|details|stats)\b", re.IGNORECASE)
_AT_MARGIN = re.compile(r"\*\*|__|[^\W\d]")


@dataclass
class Facts:
    """What notes state about one anomaly."""

    known: set[str]  # the facts that it has, with those that its own chapter will give
    settings: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # where each setting stood
    texts: list[Stated] = field(default_factory=list)  # its host, its palace and so on, as plain text

    def take(self, stated: Stated, chapter: Chapter | None) -> None:
        """Keep a fact from a chapter, or from a page's properties, unless it is known already."""
        if stated.fact not in SETTINGS and len(self.texts) < MOST_LABELLED:
            text = chapter.prose.apart().inline(stated.value) if chapter else stated.value
            self.texts.append(stated._replace(value=text))
        elif stated.fact in SETTINGS and stated.fact not in self.known:
            self.settings[stated.fact], self.sources[stated.fact] = stated.value, _where(chapter)
        else:
            return
        self.known.add(stated.fact)
        if chapter:
            chapter.source.used.update(stated.lines)


def gather_facts(
    anomaly: Chapter | None, chapters: list[Chapter], front_matter: str, *, first: bool
) -> Facts:
    """Return what is stated about an anomaly: under its own heading, if it has one, and then further afield.

    Only the `first` anomaly has what belongs to no other. A line that says nothing else is marked as used.
    """
    facts = Facts(written_settings(anomaly) if anomaly else set())
    is_typed = "type" in facts.known  # as in a file that was written for the bot
    own = [each for each in chapters if each is anomaly or (first and _guessed_kind(each) == "anomaly")]
    top = [each for each in chapters if first and (each.kind == "title" or not each.text)]
    for chapter in (*own, *top):
        for stated in _stated_by(chapter):
            facts.take(stated, chapter)
    for stated in stated_in_properties((anomaly.source.front_matter if anomaly else "") or front_matter):
        if stated.fact in SETTINGS or (first and stated.fact not in facts.known):
            facts.take(stated, None)
    for chapter in chapters:
        owner = chapter.inside("anomaly")
        is_loose = chapter.is_section or (not is_typed and chapter.kind in ("host", "palace"))
        if is_loose and chapter not in own and (owner is anomaly or (first and not owner)):
            _take_from_section(facts, chapter, is_near=owner is anomaly or not chapter.is_section)
    return facts


def _take_from_section(facts: Facts, section: Chapter, *, is_near: bool) -> None:
    """Keep those facts in a section that can only be the anomaly's.

    A section `is_near` if it stands under the anomaly's heading, or the notes have no such heading.
    """
    found, kind = list(_stated_by(section)), _guessed_kind(section) or section.kind
    has_type = "type" not in facts.known and any(each.fact == "type" for each in found)
    is_profile = kind is None and (has_type or (is_near and bool(_PROFILE.search(section.text))))
    is_of_anomaly = kind in (None, "incident", "host", "palace", "trauma")  # an opponent has a CAT of its own
    for stated in found:
        if stated.fact in SETTINGS:
            is_wanted = is_of_anomaly and (stated.fact == "type" or (is_near and stated.fact != "name"))
        else:  # a label at the margin starts something new, even in a list of other things
            at_margin = bool(stated.lines and _AT_MARGIN.match(section.source.line(stated.lines.start)))
            is_lead = section.meaning and not (is_of_anomaly or section.meaning.many)
            is_plain = at_margin or (kind is None and stated.fact in ("host", "palace"))
            is_wanted = is_near and is_plain and stated.fact != kind and not is_lead
        if is_profile or is_wanted:
            facts.take(stated, section)


def written_settings(anomaly: Chapter) -> set[str]:
    """Return the settings that an anomaly's chapter gives in the usual way, on lines of their own or in its heading."""
    lines = (line for block in anomaly.blocks for line in anomaly.source.lines_of(block))
    keys = {
        key_of(split_setting(each)[0], "anomaly") for line in lines for each in settings_on(line, "anomaly")
    }
    return {key for key in keys if key} | ({"name"} if anomaly.heading and anomaly.heading.name else set())


def _guessed_kind(chapter: Chapter) -> str | None:
    return chapter.meaning.kind if chapter.meaning else None


def _stated_by(chapter: Chapter) -> Iterator[Stated]:
    source = chapter.source
    for block in (*chapter.blocks, *chapter.subsections):
        numbers = source.numbered_lines(block)
        lines = list(map(source.line, numbers))
        if block.type not in ("heading", "code_block") and not _is_read_aloud(block, lines):
            yield from stated_in(lines, numbers.start)
    yield from stated_in_heading(chapter.text)


def _is_read_aloud(block: SyntaxTreeNode, lines: list[str]) -> bool:
    if block.type != "blockquote":
        return False
    text = "\n".join(line.lstrip("> ") for line in lines)
    return text.startswith(PUBLIC_CALLOUT) or not doubt_about(text)


def _where(chapter: Chapter | None) -> str:
    if chapter is None:
        return "the properties"
    return f"“{shorten(chapter.text)}”" if chapter.text and chapter.kind != "title" else "the top"
