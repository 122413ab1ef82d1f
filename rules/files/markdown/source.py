"""Markdown as editors save it, to a syntax tree, with a bound on the work that a file can cause."""

import html
import re
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from rules import limits
from rules.files.markdown.keywords import read_heading
from rules.files.mistakes import Remarks, shorten
from rules.refusal import Refusal

MOST_LINES = 20_000
MOST_MARKS = 100_000
MOST_DEPTH = 60

COMMENT_MARK = re.compile(r"<!--(\d{1,9})-->")  # stands for a comment, by its number
SECRET_CALLOUT = re.compile(
    r"\[!(?:[^\]\n]{0,30}\][+-]? *)?(?:secret|gm|dm|admin|spoiler|private|hidden)s?\b", re.IGNORECASE
)

_MARK = re.compile(r"[][*_`<>&\\!#%]|(?<![^ \n])(?:[-+]|\d{1,9}[.)])(?= )")
_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n((?:[\w\"'][^\n]{0,100}?:.*\n)(?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
# Google Docs puts a backslash before any of their characters.
_PERCENTS = r"\\?%\\?%"
_COMMENT = re.compile(
    rf"{_PERCENTS}(?P<text>[^\n]*?){_PERCENTS}|\\?<\\?!\\?-\\?-(?P<html>.*?)(?:\\?-\\?-\\?>|(?P<unclosed>\Z))",
    re.DOTALL,
)
_LONG_COMMENT = re.compile(rf"{_PERCENTS}(?P<text>.*?){_PERCENTS}", re.DOTALL)
_NOTION_ICON = re.compile(r'(?<=<aside>)\s{0,9}<img [^<>]{0,999}width="40px" ?/?>')
_COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}m")  # in text that was copied from a terminal
# Pandoc, which is how a Word file becomes Markdown, adds these.
_PICTURE_SIZE = re.compile(r'(?<=\))\{width="[\d.]{1,25}in"\sheight="[\d.]{1,25}in"\}')
_STYLED = re.compile(r"(?<!\\)\[([^\[\]]{1,1000})\]\{\.(?:underline|mark|smallcaps)\}")
_FORUM_LIST = re.compile(
    r"^\[list(?:=\w)?]\s{0,9}(?=\[\*])((?:[^\[]++|\[(?!/?list)){1,999}+)\[/list]",
    re.IGNORECASE | re.MULTILINE,
)
# Obsidian's own, which it does not show.
_HIGHLIGHT = re.compile(r"(?<![\w=\\])==(?=\S)([^=\n]{1,1000}+)(?<=\S)==")
_BLOCK_ID = re.compile(r" \^[a-z0-9]{6}$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,31};")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)")
_QUOTE = re.compile(r"[ \t]*>")
_BOLD_LINE = re.compile(r"\*\*([^*]+)\*\* *")
_INLINE_MARK = re.compile(r"[\n\\`*_\[<&\0]")
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,1000})\]\]")
_REPAIRS = [
    (re.compile(pattern), repair)
    for pattern, repair in (
        (r"^[\u200b-\u200f\u2060\ufeff]+(?=#)", ""),  # or the quote below would join the part above
        (r"^[\u00a0\u202f\u3000]+|(?<=[#>*-])[\u00a0\u202f\u3000]", " "),
        # Google Docs escapes the Markdown that was typed into it.
        (r"^( {0,3})([*_]{0,3})\\> ?", r"\1> \2"),
        (r"^(>[> ]*+)[*_]{0,3}\\?\[\\?!([\w -]{1,30})\\?\](?:[*_]{1,3}(?!\S))?", r"\1[!\2]"),
        (r"^(?:\\#){1,6}(?= )", lambda marks: marks[0].replace("\\", "")),
        (r"(?:\\(!))?\\\[\\\[([^\[\]\n]{1,1000})\\\]\\\]", r"\1[[\2]]"),
        (r"^(#{2,6})(?=[^\s#])", r"\1 "),
        (r"^( {0,3})(\[\^)", r"\1\\\2"),  # a footnote is no address to link to
        (
            r"(!\[[^\[\]]{0,200}\]\()((?:[^()<>\"]|\([^()<>\"]{0,99}\)){1,300}\.\w{3,4})\)",
            r"\1<\2>)",
        ),  # a file name may have spaces
    )
]

# HTML, then Homebrewery, Reddit, Discord, forums, Pandoc, templates and comments.
_WRAPPER_MARK = re.compile(
    r"(?P<heading>^ {0,3}#{1,6} )"
    r"|<(?P<slash>/?)(?P<tag>[a-z][\w-]{0,30}+)(?P<attributes>[^<>]{0,500}+)(?:>|$)"
    r"|\{\{|}}|>!(?!\[)|!<(?![a-z/])|\|\||\[(?P<end>/?)(?P<code>[a-z]{2,20})(?:=[^\[\]]{0,99})?](?![(\]])"
    r"|^[> ]*+:{3,}+ *+(?P<name>\S?)|\{% ?(?P<ends>end)?|<![-–—]|[-–—]>|%%",
    re.IGNORECASE,
)
_CLOSES = {"}}": "{{", "!<": ">!", "->": "<!", "–>": "<!", "—>": "<!"}
_TOGGLES = ("||", "%%")
_ONLY_STYLE = ("b", "i", "u", "em", "strong", "mark", "p", "center", "figure", "div", "br", "img")
_HIDING = re.compile(r"\b(?:class|style|hidden|id|data-\w+)\b", re.IGNORECASE)
_TABLE_ROW = re.compile(r"(?<!\|)\|(?!\|)")
_COMMENTS = ("%%", "<!")
# One of these that is never closed runs to the end of the document.
_LASTING = (*_COMMENTS, "details", "aside", "div", "section", "secret", "spoiler", "hidden", "gm")


def _wiki_link(state: StateInline, silent: bool) -> bool:
    """Parse a `[[wiki link]]` at the current position, as an inline rule of markdown-it."""
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.markup, token.content = match.groups()
    state.pos = match.end()
    return True


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802
        """Return a link's address unchanged, where markdown-it would percent-encode it."""
        return url  # addresses are only shown, or looked for in the upload


# Pipe tables stay lines of text, since the table rule drops a row's extra cells.
_BLOCKS = _Parser("commonmark", {"html": False, "maxNesting": MOST_DEPTH + 3, "inline_definitions": True})
_BLOCKS.disable("inline")
_INLINE = _Parser("commonmark")
_INLINE.inline.ruler.before("link", "wiki_link", _wiki_link)


class MarkdownSource:
    """One Markdown document, repaired and parsed into blocks.

    Their text is parsed on demand, once a reader has taken out the lines that it knows.
    """

    def __init__(self, path: str, text: str, remarks: Remarks) -> None:
        self.path = path
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        text = _STYLED.sub(r"\1", _PICTURE_SIZE.sub("", _COLOUR_CODE.sub("", _NOTION_ICON.sub("", text))))
        text = _FORUM_LIST.sub(_as_bullets, text)
        front = _FRONT_MATTER.match(text)
        self.front_matter = front[1] if front else ""
        self._comments: list[str] = []
        text = _COMMENT.sub(self._set_aside, text[front.end() :] if front else text)
        if len(re.findall(_PERCENTS, text)) % 2 == 0:  # or else nobody knows which marks belong together
            text = _LONG_COMMENT.sub(self._set_aside, text)
        self._lines: list[str] = []
        self._fenced: set[int] = set()
        self._run_on: set[int] = set()  # the lines that stood right below a quote
        self._bold: set[int] = set()  # the lines in bold that have become a lead's heading
        self._levels: dict[int, int] = {}  # of the headings that had no `#`, by their lines
        self._guessed: set[int] = set()
        self.used: set[int] = set()  # the lines that a reader has taken, and that are left out of any text
        self._add_repaired(text.split("\n"), remarks)
        self._wrapped, self._unclosed_comment = find_wrapped(
            ["" if at in self._fenced else COMMENT_MARK.sub("", line) for at, line in enumerate(self._lines)]
        )
        if self._unclosed_comment is not None:
            remarks.add("unclosed comment", shorten(self._lines[self._unclosed_comment]))
        self._parse()

    def _parse(self) -> None:
        self._env: dict[str, Any] = {}
        tokens = _BLOCKS.parse("\n".join(self._lines), self._env)
        if any(token.level > MOST_DEPTH for token in tokens):
            raise Refusal("That file nests its lists or quotes far too deeply.")
        self.blocks = SyntaxTreeNode(tokens).children

    def add_headings(self, titles: Mapping[int, tuple[int, str]]) -> None:
        """Make headings of these lines, each given by its number with a level and the heading's words."""
        self._levels |= {at: level for at, (level, _) in titles.items()}
        self._guessed |= titles.keys()
        self.rewrite({at: f"# {words}" for at, (_, words) in titles.items()})

    def rewrite(self, lines: Mapping[int, str]) -> None:
        """Replace these lines, given by their numbers, and parse the document again."""
        for at, line in lines.items():
            self._lines[at] = line
        if lines:
            self._parse()

    def is_guessed(self, heading: SyntaxTreeNode) -> bool:
        """Whether a heading was made of a line that only looked like one."""
        return _span(heading)[0] in self._guessed

    def is_bold_line(self, heading: SyntaxTreeNode) -> bool:
        return _span(heading)[0] in self._bold

    def level_of(self, heading: SyntaxTreeNode) -> int:
        return self._levels.get(_span(heading)[0]) or int(heading.tag[1])

    def set_level(self, heading: SyntaxTreeNode, level: int) -> None:
        self._levels[_span(heading)[0]] = level

    def numbered_lines(self, block: SyntaxTreeNode) -> range:
        """Return the numbers of a block's lines."""
        return range(*_span(block))

    def line(self, number: int) -> str:
        """Return the line with this number, or "" if there is none."""
        return self._lines[number] if 0 <= number < len(self._lines) else ""

    def inline(self, text: str) -> list[Token]:
        """Parse a paragraph's Markdown into inline tokens, refusing one that is far too long."""
        if len(text) > 2 * limits.PROSE:
            problem = "The paragraph that starts “{start}” is too long: a section takes {limit} characters."
            raise Refusal(problem, start=shorten(text), limit=limits.PROSE)
        text = _HIGHLIGHT.sub(r"\1", _BLOCK_ID.sub("", text))
        # Most items of a list have no mark, and parsing them would be most of the work.
        if not _INLINE_MARK.search(text):
            return [Token("text", "", 0, content=text)]
        return _INLINE.parseInline(text, self._env)[0].children or []

    def gap_before(self, block: SyntaxTreeNode) -> str:
        """Return what separates a block from the one above in the source: one line break, or two."""
        above = self._lines[block.map[0] - 1] if block.map and block.map[0] else ""
        return "\n" if above.strip(" \t>") else "\n\n"

    def lines_of(self, block: SyntaxTreeNode) -> list[str]:
        """Return a block's lines as they were written, without the empty ones."""
        return [line for line in self._lines[slice(*_span(block))] if line.strip()] or [""]

    def is_wrapped(self, block: SyntaxTreeNode) -> bool:
        """Whether any of a block lies inside a wrapper that could hide it, such as `<details>` or a spoiler."""
        return any(self._wrapped[slice(*_span(block))])

    def unwrapped_lines(self, block: SyntaxTreeNode) -> list[str]:
        """Return a block's lines that lie outside every wrapper that could hide them."""
        return [self._lines[at] for at in range(*_span(block)) if not self._wrapped[at]]

    def is_in_unclosed_comment(self, block: SyntaxTreeNode) -> bool:
        return self._unclosed_comment is not None and _span(block)[0] >= self._unclosed_comment

    def runs_on_from_quote(self, block: SyntaxTreeNode) -> bool:
        """Whether a block stood directly below a quote, with no empty line between them."""
        return _span(block)[0] in self._run_on

    def is_followed_closely(self, block: SyntaxTreeNode) -> bool:
        """Whether text follows a block with no empty line between them."""
        return any(map(str.strip, self._lines[_span(block)[1] : _span(block)[1] + 1]))

    def comment(self, mark: str) -> str:
        """Return the text of the comment that a `COMMENT_MARK` stands for."""
        number = int(mark.strip("<!->"))
        return self._comments[number] if number < len(self._comments) else ""

    def _set_aside(self, comment: re.Match[str]) -> str:
        """Store a comment's text, and return a mark to put in its place.

        Nothing in the comment can then be read as a heading or a quote.
        """
        found = comment.groupdict()
        if found.get("unclosed") is not None:
            return comment[0]
        text = COMMENT_MARK.sub(
            lambda inner: self.comment(inner[0]), found["text"] or found.get("html") or ""
        )
        self._comments.append(text.strip())
        # What follows its last line must not join a quote on its first.
        splits = "\n" in text and comment.string[comment.end() : comment.end() + 3].partition("\n")[0].strip()
        return f"<!--{len(self._comments) - 1}-->" + ("\n" if splits else "")

    def _add_repaired(self, lines: list[str], remarks: Remarks) -> None:
        """Store the document's lines with editors' quirks repaired, and each quote cut off from the line below it."""
        fence, quoting = "", False
        written, lines = lines, [line if len(line) > limits.PROSE else _repair(line) for line in lines]
        for number, line in enumerate(lines):
            mark = _FENCE.match(line)
            if fence:
                fence = "" if mark and mark[1].startswith(fence) else fence
                self._fenced.add(len(self._lines))
                self._lines.append(line)
                continue
            if quoting and line.strip() and not (_QUOTE.match(line) or mark) and _closed_below(lines, number):
                line = "> " + line
            quoted = bool(_QUOTE.match(line))
            # By the standard, a line just below a quote belongs to it. That would show a note to the players.
            if quoting and line.strip() and (not quoted or SECRET_CALLOUT.match(line.lstrip("> "))):
                self._lines.append("")
                self._run_on.add(len(self._lines))
                if line[0].isalnum():
                    remarks.add("unmarked line", shorten(line))
            fence, quoting = mark[1] if mark else "", quoted
            if line.startswith("## **") and "#" not in written[number]:
                self._bold.add(len(self._lines))
            self._lines.append(line)


def unescape(markdown: str) -> str:
    """Return Markdown text without its backslash escapes and character references."""
    return _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), markdown)


def _span(block: SyntaxTreeNode) -> tuple[int, int]:
    """Return the number of a block's first line, and of the line after its last."""
    return block.map or (0, 0)


def check_complexity(texts: Collection[str]) -> None:
    """Refuse documents with so many lines or Markdown marks that parsing them would be slow."""
    if sum(max(text.count("\n"), text.count("\r")) for text in texts) > MOST_LINES:
        raise Refusal("That file has more than {limit} lines, which is the limit.", limit=MOST_LINES)
    # A piece at a time, since no other thread runs during a search.
    pieces = ((text, at, at + limits.PROSE) for text in texts for at in range(0, len(text), limits.PROSE))
    marks = (mark for piece in pieces for mark in _MARK.finditer(*piece))
    if next(islice(marks, MOST_MARKS, None), None):
        raise Refusal("That file has more than {limit} Markdown marks, which is the limit.", limit=MOST_MARKS)


def _as_bullets(forum_list: re.Match[str]) -> str:
    """Rewrite a forum's `[list]` as a list in Markdown."""
    items = forum_list[1].replace("[/*]", "").split("[*]")[1:]
    return "".join("- " + item.strip().replace("\n", "\n  ") + "\n" for item in items)


def _repair(line: str) -> str:
    """Rewrite a line that an editor has mangled, or a lead's heading typed in bold, as standard Markdown."""
    for pattern, repair in _REPAIRS:
        line = pattern.sub(repair, line)
    bold = _BOLD_LINE.fullmatch(line)
    heading = read_heading(bold[1]) if bold else None
    # Otherwise the quote below it would be read out with the part above.
    return f"## {line}" if heading and heading.name and heading.kind in ("person", "place", "thing") else line


def _closed_below(lines: list[str], number: int) -> bool:
    """Whether a line is still inside a Notion quote, which marks only its first line and ends with a bare `> `."""
    below = [*lines[number : number + 30], ""]
    end = next(at for at, line in enumerate(below) if not line.strip() or line.startswith((">", "#")))
    return below[end : end + 2] == ["> ", ""]


class Wrapped(NamedTuple):
    lines: list[bool]
    unclosed_comment: int | None  # the line on which the first starts


def find_wrapped(lines: Sequence[str]) -> Wrapped:
    """Work out which lines lie inside a wrapper that could hide them, such as an HTML tag, a spoiler or a comment."""
    opened: dict[str, list[int]] = {}
    spans, headings = [], []
    for number, line in enumerate(lines):
        for kind, opens in _marks(line):
            starts = opened.setdefault(kind, [])
            if kind == "#":
                headings.append(number)
            elif starts and (not opens or kind in _TOGGLES):
                spans.append((starts.pop(), number))
            elif opens:
                starts.append(number)
    headings.append(len(lines))
    for kind, starts in opened.items():
        if starts and kind in _LASTING:
            spans.append((starts[0], len(lines) - 1))
        elif not kind[0].isalpha():  # `<I know>` and `[sic]` are words, and have no end
            spans += [(start, headings[bisect(headings, start)] - 1) for start in starts]
    changes = [0] * (len(lines) + 1)
    for first, last in spans:
        changes[first] += 1
        changes[last + 1] -= 1
    unclosed = min((start for kind in _COMMENTS for start in opened.get(kind, ())), default=None)
    return Wrapped([depth > 0 for depth in accumulate(changes)], unclosed)


def _marks(line: str) -> Iterator[tuple[str, bool]]:
    """Yield the kind of each wrapper mark or heading on a line, and whether it opens a wrapper."""
    line = line.replace("\\", "").replace("&lt;", "<").replace("&gt;", ">")
    in_table = bool(_TABLE_ROW.search(line))
    for mark in _WRAPPER_MARK.finditer(line):
        if mark["heading"]:
            yield "#", False
        elif tag := (mark["tag"] or "").lower():
            plain = re.fullmatch(r"h\d", tag) or (
                tag in _ONLY_STYLE and not _HIDING.search(mark["attributes"])
            )
            if mark["slash"] or not plain or (tag == "div" and "align" not in mark["attributes"]):
                yield tag, not mark["slash"]
        elif mark["code"]:
            yield f"code {mark['code'].lower()}", not mark["end"]
        elif mark["name"] is not None:
            yield ":::", bool(mark["name"])
        elif not (in_table and mark[0] == "||"):
            yield _CLOSES.get(mark[0], mark[0][:2]), mark[0] not in _CLOSES and not mark["ends"]
