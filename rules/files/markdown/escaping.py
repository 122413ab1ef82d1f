"""Plain text to Markdown that reads back as the same text."""

import re

from rules.documents.read_aloud import has_private_aside, name_asides, private_asides
from rules.files.markdown.keywords import AFTER_QUESTION, ASIDE, PUBLIC_NAME, is_setting
from rules.files.markdown.labels import stated_in
from rules.files.markdown.prose import TABLE_RULE
from rules.files.markdown.titles import is_guessable

_PARAGRAPH_BREAK = re.compile(r"(?<=\S)\n\n(?=\S)")
_LINE_BREAK = re.compile(r"(?<=\S)\n(?=\S|(?:  ){1,5}- \S)")
_ITEM = re.compile(r"((?:  )*)(- |[1-9]\d{0,2}[.)] )(?=\S)")
_INLINE = re.compile(r"[*`\[]|(?<![^\W_])_|_(?![^\W_])")
_ESCAPES = re.compile(r"\\|&(?=#?\w+;)")
# A backslash would not do for these: the reader undoes the ones that Google Docs adds.
_BY_NUMBER = re.compile(
    r"<|(?<=[%{])%|(?<=\{)\{|(?<=\|)\||(?<=>)!|:(?=::)|\\\[(?=[!/])"
    r"|(?<=\\\[)\\\[|(?<=\))\{|(?<==)=|(?<= )\^|\n|[\u00a0\u202f\u3000]|^[\s>#\u200b-\u200f\u2060\ufeff]|\s$"
)
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?!\S)|(?<!\d)[-+=~])")
_FIRST_LETTER = re.compile(r"[^\W\d_]")
_ASIDE_START = re.compile(r"\\?[-–—,(\[~]|(?<!&)#|(?<=[:.!?=>/→]) | (?=(?i:a\.?k\.?a)|[🔒🔐])")
_ROW_START = re.compile(r"^(?:[\d|]|\\[-*_])")


def _numbered(match: re.Match[str]) -> str:
    """Replace a matched character with its numeric reference, such as `&#60;`."""
    return f"&#{ord(match[0][-1])};"


def line(text: str) -> str:
    """Escape text that stands within one line of Markdown."""
    return _BY_NUMBER.sub(_numbered, _INLINE.sub(r"\\\g<0>", _ESCAPES.sub(_numbered, text)))


def name(text: str) -> str:
    """Escape text for a heading, a link or a caption, where a backslash would not always be undone."""
    return re.sub(r"[][\\*_`<#|{]|&(?=#?\w+;)|(?<=%)%|(?<=>)!|(?<==)=|(?<= )\^", _numbered, text)


def heading_name(text: str, *, dashes: bool) -> str:
    """Write a name for a heading, so that no part of it is taken for an aside to the Admin.

    `dashes` says whether the reader takes what follows a dash for one.
    """
    written = name(text)
    if not name_asides(written, dashes=dashes):
        return _escape_questions(written)
    if has_private_aside(written):
        return _escape_questions(_ASIDE_START.sub(_numbered, written))
    return _escape_questions(written) + PUBLIC_NAME


def row(text: str) -> str:
    """Escape a random table's row, so that no part of it is taken for an aside to the Admin."""
    written = first_line(text)
    return _escape_questions(_ASIDE_START.sub(_numbered, written) if private_asides(written) else written)


def _escape_questions(markdown: str) -> str:
    """Escape the question marks that words follow, which would be taken for the question's answer."""
    return re.sub("[?？]", _numbered, markdown) if AFTER_QUESTION.search(markdown) else markdown


def setting(text: str) -> str:
    """Escape a setting's value, so that no part of it is read as an aside or as another setting."""
    written = name(text)
    return (
        re.sub("[ :：=]", _numbered, written)
        if ASIDE.search(written) or re.search(r"[:：=\d]", text)
        else written
    )


def prose(text: str, *, rows: bool = False, settings: bool = True) -> str:
    """Escape paragraphs of text, keeping their lists.

    With `rows`, lists and numbers are escaped too, so that they are not read as a table's rows. Without `settings`, a
    line such as `Type: Ogre` is left alone, for a place where none is read.
    """
    return "\n\n".join(_paragraph(each, rows, settings) for each in _PARAGRAPH_BREAK.split(text))


def unguessable(markdown: str) -> str:
    """Escape an anomaly's or an incident's notes further, so that no line is taken for a title or a label."""
    return "\n".join(
        _FIRST_LETTER.sub(_numbered, each, count=1) if is_guessable(each) or any(stated_in([each])) else each
        for each in markdown.split("\n")
    )


def first_line(text: str, settings: bool = True) -> str:
    """Escape text that starts a block, where it could be read as a list, a rule or a setting."""
    written = _BLOCK_START.sub(r"\1\\\2", line(text))
    if TABLE_RULE.fullmatch(written):
        return written.replace("|", "\\|")
    return _FIRST_LETTER.sub(_numbered, written, count=1) if settings and is_setting(written) else written


def _paragraph(text: str, rows: bool, settings: bool) -> str:
    """Escape one paragraph line by line, leaving its list markers unless `rows` is set."""
    lines, deepest = [], 0  # how far in the next bullet may stand
    for each in _LINE_BREAK.split(text):
        item = None if rows else _ITEM.match(each)
        if item and len(item[1]) <= deepest:
            deepest = len(item[1]) + 2 if item[2] == "- " else 0
            lines.append(item[0] + first_line(each[item.end() :], settings))
        else:
            deepest = 0
            written = first_line(each, settings)
            lines.append(_ROW_START.sub(_numbered, written) if rows else written)
    return "\n".join(lines)
