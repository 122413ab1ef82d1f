"""Who each block of a chapter is for. Only a plain quote directly under its heading is for the players."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from rules.documents.plan import Doubt
from rules.documents.read_aloud import (
    bare_lines,
    doubt_about,
    ends_sentence,
    is_marked,
    is_styled_heading,
    is_title_in_quote,
    marks_text_above,
)
from rules.files.markdown.keywords import is_setting, read_heading
from rules.files.markdown.outline import Chapter
from rules.files.markdown.source import COMMENT_MARK, SECRET_CALLOUT, MarkdownSource

PUBLIC_CALLOUT = "[!public]"  # the writer's word that a quote is for the players, whatever is in it

_READ_ALOUD_CALLOUT = re.compile(
    r"\A\[!(?:quote|cite|read[ -]?(?:aloud|out)?|players?)\]\+?+(?!\\?-)", re.IGNORECASE
)
_QUOTE_MARK = re.compile(r"^ *> ?")
_PICTURE = re.compile(r"!\[|<img ")
_HEADING_MARK = re.compile(r"^[> ]*+#++(?: |$)|<h\d|<summary|^[-=*_ ]{3,}$", re.IGNORECASE)
# These introduce a part's own text, and so start nothing new.
_CUE = re.compile(
    r"(?:description|appearance|portrait|picture|settings|stats|boxed text|read[ -]?(?:aloud|out)(?: text)?"
    r"|(?:when .{0,60}, )?read(?: this| the following)?(?: aloud| out)?(?: to the players)?|for the players):?",
    re.IGNORECASE,
)
_NUMBERED_PART = re.compile(r"(?:scene|act|part|chapter|room|area) (?:\d+|[IVX]+)\b", re.IGNORECASE)
_TITLE_WORDS = 5
_MAY_SHOW = re.compile(r"[<>#]|!\[|\*\*$")  # a quote, a picture or a heading, at the least


class Placed(NamedTuple):
    """A block of Markdown, with the reason why it may not reach the players, if there is one."""

    block: SyntaxTreeNode
    doubt: Doubt | None  # why nothing in it may reach the players

    @property
    def is_read_aloud(self) -> bool:
        return self.block.type == "blockquote" and self.doubt is None


def place_blocks(chapter: Chapter) -> Iterator[Placed]:
    """Yield each block above a chapter's first subheading, with any doubt that it is for the players."""
    source = chapter.source
    context = _Context(source, chapter.doubt)
    # Most notes end in plain prose, which is the Admin's whatever stands above it, and is slow to judge.
    judged = len(chapter.blocks)
    while judged and not any(
        _MAY_SHOW.search(line) or is_setting(line) for line in source.lines_of(chapter.blocks[judged - 1])
    ):
        judged -= 1
    for block in chapter.blocks[:judged]:
        yield Placed(block, context.read(block))
    for block in chapter.blocks[judged:]:
        yield Placed(block, "wrapped" if source.is_wrapped(block) else None)


@dataclass
class _Context:
    """What the blocks so far in a chapter mean for the next one."""

    source: MarkdownSource
    lasting: Doubt | None  # holds for the rest of the chapter
    goes_on: bool = False  # a quote here would continue something that is the Admin's
    last_line: str = ""

    def read(self, block: SyntaxTreeNode) -> Doubt | None:
        """Return why the next block may not be for the players, or None, and remember it for the blocks after."""
        lines = self.source.lines_of(block)
        doubt: Doubt | None
        if self.source.is_wrapped(block):
            if (
                block.type != "blockquote"
                and self._heading_in(block, self.source.unwrapped_lines(block)) is not None
            ):
                self.lasting = self.lasting or "below a heading"
            doubt, self.goes_on = "wrapped", block.type == "blockquote"
        elif block.type == "blockquote":
            quote = [_QUOTE_MARK.sub("", line) for line in lines]
            doubt = self._read_quote(quote)
            if quote[0].strip().lower() == PUBLIC_CALLOUT:
                doubt = None if doubt == "Admin's section" else doubt
            elif _is_marked_from_below(self.source, block):
                doubt = doubt or "marked"
        else:
            doubt = self._read_notes(block, lines)
        self.last_line = lines[-1]
        return doubt

    def _read_quote(self, lines: list[str]) -> Doubt | None:
        """Return why a quote may not be for the players, or None, and remember it for the blocks after."""
        doubt = self.lasting or _doubt_about_quote("\n".join(lines).strip())
        doubt = doubt or ("continues" if self.goes_on else None)
        is_title = len(lines) == 1 and is_title_in_quote(_bare(lines[0])[0])
        self.goes_on = doubt is not None or is_title
        if doubt and any(lines) and _leaves_a_heading(lines):
            self.lasting = self.lasting or "below a heading"
        return doubt

    def _read_notes(self, block: SyntaxTreeNode, lines: list[str]) -> Doubt | None:
        """Return the doubt about the pictures and settings in a block that is no quote.

        Its words are the Admin's anyway.
        """
        doubt = self.lasting
        if self.source.runs_on_from_quote(block):
            doubt, self.goes_on = doubt or ("continues" if self.goes_on else None), True
        elif any(_bare("".join(lines))):
            self.goes_on = not _is_data(lines[-1]) and any(map(is_marked, _bare(lines[-1])))
        self.goes_on |= _ends_in_comment(self.source, block)
        if (heading := self._heading_in(block, lines)) is not None:
            self.lasting = self.lasting or "below a heading"
            if not any(_PICTURE.search(line) or is_setting(line) for line in lines[: heading + 1]):
                doubt = doubt or self.lasting
        return doubt or ("marked" if any(map(_is_marked_picture, lines)) else None)

    def _heading_in(self, block: SyntaxTreeNode, lines: list[str]) -> int | None:
        """Return the index of a block's first line that looks like a heading, or None."""
        if block.type == "hr" and not self.last_line:  # it underlines the chapter's own heading
            return None
        in_list = block.type == "bullet_list" or len(lines) > 1
        for place, (above, line) in enumerate(pairwise([self.last_line, *lines])):
            if _starts_something(self.source, above, line, in_list=in_list):
                return place
        return None


def known_heading_in(line: str) -> str:
    """Return a line's words if they would be a known heading when written as one, and otherwise ""."""
    words = " ".join(bare_lines(line)).replace("*", "").strip("#: ")
    return words if read_heading(words) and not is_setting(line) else ""


def _doubt_about_quote(text: str) -> Doubt | None:
    """Return why a quote may not be for the players, judging by its callout and its words, or None."""
    first, _, _ = text.partition("\n")
    if SECRET_CALLOUT.match(text):
        return "marked"
    if first.strip().lower() == PUBLIC_CALLOUT:
        return None
    if callout := _READ_ALOUD_CALLOUT.match(first):
        title = first[callout.end() :].strip()
        if title and not (ends_sentence(title) or _CUE.fullmatch(title)):
            return "label"
        text = text[callout.end() if ends_sentence(title) else len(first) :]
    text = COMMENT_MARK.sub("", text)
    return doubt_about(text) or ("label" if any(map(is_setting, text.split("\n"))) else None)


def _is_marked_from_below(source: MarkdownSource, quote: SyntaxTreeNode) -> bool:
    """Whether the paragraph after a quote says that the quote is for the Admin."""
    below = quote.next_sibling
    if below is None or below.type != "paragraph":
        return False
    first, *others = source.lines_of(below)
    is_last = not others and (below.next_sibling is None or below.next_sibling.type == "heading")
    return marks_text_above(_bare(first)[0], is_last=is_last)


def _leaves_a_heading(quote: list[str]) -> bool:
    """Whether a quote has a heading in it, or is only a label such as `[!secret]` for what follows."""
    lines = [line for line in _bare("\n".join(quote)) if line]
    has_heading = any(line.lstrip("> ").startswith("#") for line in lines)
    return has_heading or (len(quote) == 1 and not ends_sentence("".join(lines)))


def _ends_in_comment(source: MarkdownSource, block: SyntaxTreeNode) -> bool:
    """Whether a block's last line is a comment that may be a label for what follows."""
    last = source.lines_of(block)[-1].strip()
    if not COMMENT_MARK.fullmatch(last):
        return False
    return source.is_followed_closely(block) or not ends_sentence(source.comment(last))


def _bare(markdown: str) -> list[str]:
    """Split Markdown into lines as they read, without comments."""
    return bare_lines(COMMENT_MARK.sub("", markdown))


def _is_data(line: str) -> bool:
    """Whether a line is a setting or a table's row."""
    return is_setting(line) or bool(re.match(r" *\|[^|]", line))


def _is_marked_picture(line: str) -> bool:
    """Whether a line has a picture that is labelled as a secret or a spoiler."""
    if not _PICTURE.search(line):
        return False
    words = re.sub(r"\([^()]*\)|[!\[\]<>=]", " ", COMMENT_MARK.sub("", line)) + " "
    return "spoiler" in line.lower() or any(map(is_marked, bare_lines(words.replace("img ", ""))))


def _starts_something(source: MarkdownSource, above: str, line: str, *, in_list: bool) -> bool:
    """Whether a line of notes looks like a heading, or like a label for all that follows."""
    if _is_data(line):
        return False
    if COMMENT_MARK.fullmatch(line.strip()):  # such as `<!-- GM only -->`
        comment = " ".join(bare_lines(source.comment(line.strip())))
        return is_marked(comment) and not ends_sentence(comment) and len(comment.split()) <= _TITLE_WORDS
    may_be_title = not (_PICTURE.search(above + line) or (in_list and re.match(r" *[-*+\d]", line)))
    return any(_is_title(each, may_be_title) for each in _bare(line) if each)


def _is_title(line: str, unstyled_too: bool) -> bool:
    """Whether a bare line looks like a title for what follows.

    `unstyled_too` also counts a few plain words, and is false where those are more likely a list's item or a
    caption.
    """
    words = line.replace("*", "").strip()
    if _CUE.fullmatch(words):
        return False
    if _HEADING_MARK.search(line) or is_styled_heading(line) or known_heading_in(line):
        return True
    if words.endswith(":") or _NUMBERED_PART.match(words) or re.fullmatch(r"\*\*[^*]+\*\*", line):
        return True
    short = len(words.split()) <= _TITLE_WORDS
    if ends_sentence(words):
        return short and is_marked(line) and ":" not in words
    return is_marked(line) or (unstyled_too and (words.isupper() or (short and ":" not in words)))
