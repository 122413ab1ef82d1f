"""Builds a plan from a hunt's Markdown, and then sorts the sections whose meaning was guessed."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial

from rules import limits
from rules.dice import SKILLS
from rules.documents.base import id_from_name
from rules.documents.plan import MOST_SECTIONS, HeldQuote, Plan, Section, paragraphs
from rules.documents.read_aloud import is_private_label
from rules.files.enclosures import Enclosures
from rules.files.hunt_table import build_plan
from rules.files.markdown.giveaways import hold_back_giveaways
from rules.files.markdown.keywords import bare_slug, page_name, slug
from rules.files.markdown.lists import split_name
from rules.files.markdown.meanings import without_numbering
from rules.files.markdown.name_kinds import kind_by_name
from rules.files.markdown.reader import DeadLink, MarkdownHunt, read_markdown
from rules.files.markdown.sorting import (
    Meaning,
    SectionKind,
    based_on,
    count_in_words,
    lay_trails,
    sort_section,
)
from rules.files.mistakes import Mistakes, Remarks, shorten
from rules.files.reading import ACCEPTED_SHEETS
from rules.names import excerpt, tidy_line, tidy_text
from rules.refusal import Refusal

MOST_HELD = 2000  # quotes that are offered. Any more are only notes
DEAD_LINKS = "Links that lead nowhere"

_FEWEST_WORDS = 5
_SOURCES_NAMED = 3
_LEADS_NAMED = 12
_SKILL_SCORE = re.compile(rf"\b({'|'.join(SKILLS)})\b[ *_:|=\t]{{1,9}}[0-4●•○]", re.IGNORECASE)
_TITLE_LINE = re.compile(
    r"(?:- )?(?:title|hunt|(?:hunt|mission|scenario) (?:name|title))(?::| -|\t)\s*(.+)\n*", re.IGNORECASE
)
_SAYS_WHAT_IS = re.compile(
    r"\b(?:(?:the|its) (host|palace) is|is (?:the|its) (host|palace)\b(?!['’]| of))", re.I
)
_tidy = partial(tidy_text, limit=limits.HUNT_FILE_BYTES)


def plan_from_markdown(texts: Mapping[str, str], enclosures: Enclosures, remarks: Remarks) -> Plan:
    """Read a hunt's Markdown pages, given by path, into a plan.

    Notes with no heading for an anomaly were not written for the bot, so a mistake in them is no reason to refuse
    them: they are read again, with each heading taken as a guess.
    """
    read = read_markdown(texts, enclosures, remarks, mistakes := Mistakes(), strict=True)
    try:
        plan = build_plan(read.table, str, mistakes)
    except Refusal:
        if read.has_anomaly or not read.took_headings:
            raise
        read = read_markdown(texts, enclosures, remarks, mistakes := Mistakes(), strict=False)
        plan = build_plan(read.table, str, mistakes)
    quotes = (
        HeldQuote.of(tidy_line(name), _tidy(each.text), each.doubt, _tidy(each.after[-limits.NAME :]))
        for name, each in read.held
    )
    plan.held_back = list({quote.id: quote for quote in quotes if quote.words}.values())[:MOST_HELD]
    _sort_sections(plan, read.meanings, remarks)
    _settle_dead_links(plan, read.dead_links, remarks)
    if not read.has_anomaly:
        _check_is_a_hunt(plan, texts)
        _sort_sections(plan, {} if plan.leads else _named_leads(plan), remarks)
        _take_from_sentences(plan, remarks)
        _take_labelled_title(plan)
        _keep_title_harmless(plan, remarks)
        _name_domains(plan, remarks)
    hold_back_giveaways(plan, texts.values())
    _point_out_defaults(read, remarks)
    return plan


def _sort_sections(plan: Plan, meanings: dict[int, Meaning], remarks: Remarks) -> None:
    """Sort each section that has a meaning, and say what was taken from where."""
    had, emptied = {lead.id for lead in plan.leads}, set()
    made = Counter[SectionKind]()
    sources: dict[SectionKind, dict[str, None]] = {}
    names: dict[SectionKind, list[str]] = {}  # of leads, which players will come to read
    for at, meaning in meanings.items():
        section = plan.sections[at]
        meaning = meaning._replace(words=tidy_line(meaning.words or "", limits.PROSE))
        leads = len(plan.leads)
        if became := sort_section(plan, section, meaning):
            names.setdefault(meaning.kind, []).extend(lead.name for lead in plan.leads[leads:])
            made[meaning.kind] += became
            sources.setdefault(meaning.kind, {})[f"“{shorten(section.heading)}”"] = None
        if not section.notes and (not meaning.words or (became and not meaning.many)):
            emptied.add(at)
    plan.sections = [section for at, section in enumerate(plan.sections) if at not in emptied]
    lay_trails(plan, {lead.id for lead in plan.leads} - had)
    for kind, headings in sources.items():
        called = f": {_first_of(names[kind], _LEADS_NAMED)}" if names[kind] else ""
        remarks.add(
            "taken",
            f"{count_in_words(kind, made[kind])}, from {_first_of([*headings], _SOURCES_NAMED)}{called}",
        )


def _first_of(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most} more" * (len(items) > most)


def _named_leads(plan: Plan) -> dict[int, Meaning]:
    """Return a meaning for each section that is headed by the name of a person or a place, by its position."""
    meanings = {}
    for at, section in enumerate(plan.sections):
        heading = without_numbering(section.heading)
        if section.notes and (kind := kind_by_name(split_name(heading, is_heading=True)[0], section.notes)):
            meanings[at] = Meaning(kind, words=heading)
    return meanings


def _take_from_sentences(plan: Plan, remarks: Remarks) -> None:
    """Copy a sentence such as "The host is Ann Lee" to a host or a palace that the notes give nowhere else."""
    if plan.untyped() is not None:  # in another game's notes, those words mean something else
        return
    for sentence in re.split(r"\n|(?<=[a-z]{3}[.!?]) ", plan.notes[: limits.FORM_TEXT]):
        if found := _SAYS_WHAT_IS.search(sentence):
            field = (found[1] or found[2]).lower()
            part = plan.anomalies[0] if field == "host" else plan
            if not getattr(part, field):
                setattr(part, field, sentence)
                remarks.add("taken", f"the {field}, from “{shorten(sentence)}”")


def _take_labelled_title(plan: Plan) -> None:
    """Make a title of a first line such as `Title: Curfew`, without its asides."""
    if not plan.title and (line := _TITLE_LINE.match(plan.notes)):
        title = split_name(line[1], is_heading=True)[0]
        plan.title, plan.notes = tidy_line(title), plan.notes[line.end() if title == line[1] else 0 :]


def _settle_dead_links(plan: Plan, links: list[DeadLink], remarks: Remarks) -> None:
    """Point out each link that names no part. A target that the text does not show is kept in a section."""
    names, unshown, told = {bare_slug(passage.name) for passage in plan.passages()}, [], set()
    for link, described in links:
        if bare_slug(page_name(link.target)) not in names:
            if (page := link.target.partition("#")[0] or link.target) not in told:
                remarks.add("dead link", described)
            told.add(page)
            if link.aliased:
                unshown.append(link.target)
    if unshown and len(plan.sections) < MOST_SECTIONS:
        notes = excerpt(_tidy("\n".join(dict.fromkeys(unshown))), limits.PROSE)
        plan.sections.append(Section(heading=DEAD_LINKS, notes=notes))


def _check_is_a_hunt(plan: Plan, texts: Mapping[str, str]) -> None:
    """Refuse notes that are only a few words, or that are an executioner's sheet."""
    if plan.untyped() is None:
        return
    if sum(len(text.split(maxsplit=_FEWEST_WORDS)) for text in texts.values()) < _FEWEST_WORDS:
        raise Refusal(
            "That file has no anomaly, and hardly any notes. `/hunt template` gives a hunt to fill in."
        )
    scored = {
        found.lower() for text in texts.values() for found in _SKILL_SCORE.findall(text[: limits.PROSE])
    }
    if len(scored) > len(SKILLS) // 2 and not plan.leads:
        raise Refusal(f"That is an executioner's sheet, which is for `/sheet import`. {ACCEPTED_SHEETS}")


def _keep_title_harmless(plan: Plan, remarks: Remarks) -> None:
    """Move a title to the notes if it names the anomaly or its host, or is a file's name: players read titles."""
    profile, title = plan.anomalies[0], plan.title
    secrets = [bare_slug(name) for name in (profile.name, split_name(profile.host)[0])]
    if (
        "_" in title
        or is_private_label(title)
        or any(len(each) > 2 and each in slug(title) for each in secrets)
    ):
        plan.title = ""
        if "_" in title and not profile.name:
            profile.name = title.replace("_", " ").strip()
        if profile.name != title:
            plan.notes = paragraphs(title, plan.notes)[: limits.PROSE]
        remarks.add("private aside", f"the title “{title}”")


def _name_domains(plan: Plan, remarks: Remarks) -> None:
    """Give each domain that is said to be based on one in the catalogue that one's name, and so its numbers."""
    domains = plan.anomalies[0].domains
    for domain in domains:
        if (name := based_on(domain)) and all(each.name != name for each in domains):
            remarks.add("taken", f"the domain {name}, from “{domain.name}”")
            domain.name, domain.notes = name, f"{domain.name}\n{domain.notes}"[: limits.PROSE]
            domain.id = id_from_name(name)


def _point_out_defaults(read: MarkdownHunt, remarks: Remarks) -> None:
    for anomaly in read.table["anomalies"]:
        if "cat" not in anomaly:
            remarks.add("default", "CAT 1")
        if "form" not in anomaly and not read.has_anomaly:
            remarks.add("default", "the severed form")
