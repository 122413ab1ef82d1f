"""Gathers what a hunt's chapters state about its anomalies outside the usual lines of settings."""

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


@dataclass
class Facts:
    """What notes state about one anomaly."""

    settings: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # where each setting stood
    texts: list[Stated] = field(default_factory=list)  # its host, its palace and so on, as plain text


def gather_facts(
    anomaly: Chapter | None, chapters: list[Chapter], front_matter: str, *, first: bool
) -> Facts:
    """Return what is stated about an anomaly: under its own heading, if it has one, and then further afield.

    Only the `first` anomaly has what belongs to no other. A line that says nothing else is marked as used.
    """
    facts, had = Facts(), written_settings(anomaly) if anomaly else set()
    own = [
        each
        for each in chapters
        if each is anomaly or (each.meaning and each.meaning.kind == "anomaly" and first)
    ]
    top = [each for each in chapters if first and (each.kind == "title" or not each.text)]
    others = [
        each
        for each in chapters
        if each.is_section and each not in own and not _is_another_part(each)
        if each.inside("anomaly") is anomaly or (first and not each.inside("anomaly"))
    ]

    def take(stated: Stated, chapter: Chapter | None, where: str) -> None:
        if stated.fact not in SETTINGS and len(facts.texts) < MOST_LABELLED:
            text = chapter.prose.apart().inline(stated.value) if chapter else stated.value
            facts.texts.append(stated._replace(value=text))
        elif stated.fact in SETTINGS and stated.fact not in (*had, *facts.settings):
            facts.settings[stated.fact], facts.sources[stated.fact] = stated.value, where
        else:
            return
        if chapter:
            chapter.source.used.update(stated.lines)

    for chapter in (*own, *top):
        for stated in _stated_by(chapter):
            take(stated, chapter, _where(chapter))
    for stated in stated_in_properties((anomaly.source.front_matter if anomaly else "") or front_matter):
        if stated.fact in SETTINGS or (first and stated.fact not in {each.fact for each in facts.texts}):
            take(stated, None, "the properties")
    for chapter in others:
        found = list(_stated_by(chapter))
        is_profile = "type" not in (*had, *facts.settings) and any(each.fact == "type" for each in found)
        is_near = anomaly is None or chapter.inside("anomaly")
        for stated in found:
            is_plain = stated.fact in ("cat", "form") or (
                stated.fact in ("host", "palace") and not chapter.meaning
            )
            if (is_profile and not chapter.meaning) or stated.fact == "type" or (is_near and is_plain):
                take(stated, chapter, _where(chapter))
    return facts


def written_settings(anomaly: Chapter) -> set[str]:
    """Return the settings that an anomaly's chapter gives in the usual way, on lines of their own or in its heading."""
    lines = (line for block in anomaly.blocks for line in anomaly.source.lines_of(block))
    keys = {
        key_of(split_setting(each)[0], "anomaly") for line in lines for each in settings_on(line, "anomaly")
    }
    return {key for key in keys if key} | ({"name"} if anomaly.heading and anomaly.heading.name else set())


def _is_another_part(chapter: Chapter) -> bool:
    """Whether a chapter seems to be about something with a type or a CAT of its own, such as an opponent."""
    return bool(chapter.meaning and chapter.meaning.kind not in ("incident", "host", "palace", "trauma"))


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


def _where(chapter: Chapter) -> str:
    return f"“{shorten(chapter.text)}”" if chapter.text and chapter.kind != "title" else "the top"
