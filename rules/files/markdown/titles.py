"""Finds the lines that serve as headings in an Admin's own notes, such as those in bold or in capitals."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from textwrap import dedent

from markdown_it.tree import SyntaxTreeNode

from rules import limits
from rules.documents.read_aloud import ends_sentence
from rules.files.markdown.keywords import is_setting, read_heading
from rules.files.markdown.meanings import GENERAL_HEADING, guess_meaning
from rules.files.markdown.prose import text_of
from rules.files.markdown.source import MarkdownSource

MOST_TITLES = 300  # in one document. Any more stay text

# How a line is set apart as a title, from the most prominent way to the least.
_STYLES = [
    re.compile(pattern)
    for pattern in (
        r"\+ ++(.+)",  # Wikidot, in which a list starts with a star
        r"(?:\+{2,6}|={2,6}) ++(.+?)[ =]*",
        r"(?:\*\*|__|\[b])?([^a-z*]*[A-Z]{3}[^a-z*]*?)(?:\*\*|__|\[/b])?",
        # Bold. A run of underscores must match in one way only, or a line to sign on takes exponential time.
        r"(?:\d{1,2}[.)] )?\W{0,3}?((?:(?:\*\*[^*]+\*\*|__[^*]+__(?! ?__)) ?)+(?:\([^()]*\))?:?"
        r"|(?i:\[b].+\[/b]|<[hb]\d?>[^<>]+</[hb]\d?>):?)",
        r"([^\Wa-z][^:]*):",
        r"([^\Wa-z].*)",
    )
]
WIKIDOT = 0
PLAIN = len(_STYLES) - 1
BOLD = PLAIN - 2
_TEXT_BLOCKS = ("paragraph", "bullet_list", "ordered_list")
_BULLET = re.compile(r" *[-+*•] +\w")
_STATISTIC = re.compile(r"%|^(?!DAY|ACT|NPC)[A-Z]{2,3}\W*\d")  # such as "STR 12"
_TITLE_WORDS = 9
_PLAIN_TITLE_WORDS = 5
_NO_TITLE = re.compile(r"^[-*•] |^[>|#]|^_{4}|<!--|&#|!\[|]\(|```|^\d{1,3}[.)] (?![*_A-Z]{2})|\? +\w|[a-z]\t")


def title_on(line: str) -> tuple[int, str] | None:
    """Return the style and the words of a line that is set apart like a title, or None."""
    text = line.strip().replace("\\", "")
    if len(text) > 2 * limits.NAME or line.startswith(("  ", "\t")) or _NO_TITLE.search(text):
        return None
    for style, pattern in enumerate(_STYLES):
        if found := pattern.fullmatch(text):
            words = " ".join(re.sub(r"\*\*|__|(?i:\[/?b]|</?[hb]\d?>)", "", found[1]).split()).rstrip(": ")
            most = _PLAIN_TITLE_WORDS if style == PLAIN and not guess_meaning(words) else _TITLE_WORDS
            is_title = len(words.split()) <= most and any(map(str.isalpha, words)) and not is_setting(words)
            is_label = _STATISTIC.search(words) or (style == PLAIN and re.search(r"^\D*:|[,;]$", words))
            return (style, words) if is_title and not is_label else None
    return None


def mark_titles(source: MarkdownSource) -> None:
    """Turn the lines of a document that serve as headings into headings, unless they are in a part's own notes."""
    has_anomaly = any(each.type == "heading" and _kind_of(each) == "anomaly" for each in source.blocks)
    if not has_anomaly:
        source.rewrite(_wiki_list_items(source))
    headings = [each for each in source.blocks if each.type == "heading" and not source.is_bold_line(each)]
    has_headings = len(headings) > 1 or any(each.tag != "h1" for each in headings)
    if not has_headings:
        source.rewrite(_lists_in_lists(source))
    titles, above = _Titles(has_headings), list[SyntaxTreeNode]()
    levels: dict[int, tuple[int, str]] = {}
    for block in source.blocks:
        lines = source.numbered_lines(block)
        is_free = all(_kind_of(each) in (None, "anomaly", "incident", "title") for each in above)
        if block.type != "heading":
            for at in lines if is_free and block.type in _TEXT_BLOCKS and len(levels) < MOST_TITLES else ():
                if title := titles.read(
                    source.line(at - 1), source.line(at), [*map(source.line, (at + 1, at + 2))]
                ):
                    levels[at] = title
        elif source.is_bold_line(block) and not has_headings:
            source.set_level(block, _level(BOLD))
        else:
            text = text_of(block)
            above = [*(each for each in above if each.tag < block.tag), block]
            titles.heading(text)
            if block.markup == "-" and len(lines) == 2 and not _kind_of(block) and title_on(text):
                levels |= {lines[0]: (2, text)} if not has_anomaly or guess_meaning(text) else {}
    source.add_headings(dict(islice(levels.items(), MOST_TITLES)))


def _wiki_list_items(source: MarkdownSource) -> dict[int, str]:
    """Return, as bullets by their numbers, the lines with a `#` that are a wiki's list: three or more in a row."""
    numbers = [source.numbered_lines(each).start for each in source.blocks if each.markup == "#"]
    runs = ([at for _, at in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0]))
    return {at: source.line(at).replace("#", "-", 1) for run in runs if len(run) > 2 for at in run}


def _lists_in_lists(source: MarkdownSource) -> dict[int, str]:
    """Return, by their numbers, lines in which each bullet such as `- NPCs` is a title over its own bullets.

    Those go to the end of their list, or its other bullets would fall under them.
    """
    rewritten: dict[int, str] = {}
    for block in source.blocks:
        if block.type != "bullet_list" or source.is_wrapped(block):
            continue
        plain, titled = list[str](), list[str]()
        for item in block.children:
            first, *below = map(source.line, source.numbered_lines(item))
            words = first.lstrip(" -+*").rstrip(" *:")
            meaning = (
                guess_meaning(words) if [each.type[-4:] for each in item.children[1:]] == ["list"] else None
            )
            if meaning and meaning.many and not meaning.words:
                titled += [f"**{words}**", *dedent("\n".join(below)).split("\n")]
            else:
                plain += [first, *below]
        rewritten |= zip(source.numbered_lines(block), [*plain, *titled], strict=False) if titled else ()
    return rewritten


def is_guessable(line: str) -> bool:
    """Whether a line of an anomaly's or an incident's notes would be taken for a heading."""
    title = title_on(line)
    return bool(title and guess_meaning(title[1]))


def _kind_of(heading: SyntaxTreeNode) -> str | None:
    known = read_heading(text_of(heading).replace("*", ""))
    return known.kind if known else None


def _level(style: int) -> int:
    """Return the level of a title in this style: below every real heading, with room for one between two styles."""
    return 7 + 2 * style


class _Titles:
    """Decides, in reading order, which lines are titles."""

    def __init__(self, has_headings: bool) -> None:
        self._has_headings = has_headings
        self._is_first = True
        self._open = 0  # the level of the last heading or title that meant something, while it lasts
        self._lists = False  # it is one such as "NPCs", and titles of its own style may be its entries

    def heading(self, text: str) -> None:
        """Take note of a real heading."""
        meaning = guess_meaning(text.replace("*", ""))
        self._is_first, self._open, self._lists = False, int(bool(meaning and meaning.many)), False

    def read(self, above: str, line: str, below: Sequence[str]) -> tuple[int, str] | None:
        """Return a line's level and words if it is a title. `below` has the next few lines."""
        if not line.strip():
            return None
        is_first, self._is_first = self._is_first, False
        style, words = title_on(line) or (PLAIN, "")
        meaning = None if ends_sentence(words) else guess_meaning(words)
        if style == WIKIDOT and (self._has_headings or any(map(_BULLET.match, (above, below[0])))):
            return None
        if meaning:
            self._open, self._lists = _level(style), meaning.many and meaning.kind != "trauma"
            return self._open, words
        if words and is_first and not self._has_headings and _is_title_of_all(line):
            return 1, words
        if not words or ends_sentence(words) or (style == PLAIN and not self._stands_alone(above, below)):
            self._lists = self._lists and not line.lstrip().startswith(("- ", "* ", "|"))
            return None
        if self._lists and _level(style) == self._open and not GENERAL_HEADING.search(words):
            return self._open + 1, words
        if self._has_headings and not self._open:
            return None
        self._lists = self._lists and _level(style) > self._open
        return _level(style), words

    def _stands_alone(self, above: str, below: Sequence[str]) -> bool:
        """Whether a few plain words are placed as a title is: after an empty line, and before prose or a list."""
        following = next(filter(str.strip, below), "").strip()
        leads_on = ends_sentence(following) or len(following) > limits.NAME or bool(_BULLET.match(following))
        return leads_on and not (above.strip() or self._has_headings)


def _is_title_of_all(first_line: str) -> bool:
    """Whether a document's first line, which is set apart like a title, names the whole and not a part."""
    return not (first_line.rstrip(" *").endswith((".", ":")) or GENERAL_HEADING.search(first_line))
