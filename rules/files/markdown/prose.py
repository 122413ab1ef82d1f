"""Markdown to the plain text that a plan holds. Links, pictures and comments are gathered on the way."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from rules.files.enclosures import PICTURE_NAME
from rules.files.markdown.source import COMMENT_MARK, SECRET_CALLOUT, MarkdownSource, unescape

TABLE_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[-|: \t]++")

_CALLOUT = re.compile(r"\[![\w |-]{1,30}\][+-]?[ \t]*")
_INSIDE = re.compile(r"#|[^:]*\.md(?:#|$)|https://(?:www\.)?notion\.so/|https://docs\.google\.com/.*#heading")
# `<I know who did it>` is valid HTML too, so a tag's attributes must have values.
_TAG = re.compile(r"""</?(\w+)(?:\s+(?:open|hidden|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s>]+)))*+\s*/?>""")
_STYLE_TAGS = {
    "aside",
    "b",
    "center",
    "details",
    "div",
    "em",
    "i",
    "mark",
    "p",
    "span",
    "strong",
    "summary",
    "u",
}
_ATTRIBUTE = re.compile(r"""\b(src|alt)=(?:"([^"]*)"|'([^']*)')""")


class MarkdownLink(NamedTuple):
    target: str
    text: str = ""  # tried if the target names nothing
    aliased: bool = False  # other words stand in the text for its name


class Image(NamedTuple):
    address: str
    caption: str = ""
    secret: bool = False


class ProseReader:
    """Turns one section's Markdown into plain text, gathering its links, pictures, comments and quotes."""

    def __init__(self, source: MarkdownSource) -> None:
        self.links: list[MarkdownLink] = []
        self.images: list[Image] = []
        self.asides: list[str] = []  # comments and secret callouts, which are the Admin's wherever they stand
        self.quotes: list[str] = []  # the text of each outermost one
        self._source = source
        self._margin = ""  # of a list inside a list

    def blocks(self, blocks: Sequence[SyntaxTreeNode], take: Callable[[str], bool] | None = None) -> str:
        """Return these blocks as plain text.

        `take` is shown each line of a paragraph or list item, and returns True to leave it out.
        """
        texts = ((block, self._block(block, take)) for block in blocks)
        return "".join(self._source.gap_before(block) + text for block, text in texts if text.strip()).lstrip(
            "\n"
        )

    def apart(self) -> "ProseReader":
        """Return a fresh reader of the same document, to read a line without adding to what this one has gathered."""
        return ProseReader(self._source)

    def inline(self, text: str) -> str:
        """Return a piece of inline Markdown as plain text, gathering its links and pictures."""
        return "".join(self._spans(self._source.inline(text))).strip(" \n")

    def without(self, text: str, asides: list[str]) -> tuple[str, list[str]]:
        """Cut pieces of Markdown out of the text that was read from it, unless they are all of it. Returns both."""
        rest, cut = text, []
        for read in (self.apart().inline(each) for each in asides):
            if read and read in rest:
                rest = re.sub(rf"(?:\n *-)? ?{re.escape(read)}", "", rest, count=1)
                cut.append(read)
        return (rest.strip(), cut) if any(map(str.isalnum, rest)) else (text, [])

    def _block(self, block: SyntaxTreeNode, take: Callable[[str], bool] | None) -> str:
        """Return one block as plain text, without the lines that `take` uses up."""
        match block.type:
            case "paragraph" | "heading":
                lines = text_of(block).split("\n")
                first = self._source.numbered_lines(block).stop - len(lines)
                kept = [
                    line
                    for at, line in enumerate(lines, first)
                    if not (at in self._source.used or TABLE_RULE.fullmatch(line) or (take and take(line)))
                ]
                return self.inline("\n".join(kept))
            case "bullet_list" | "ordered_list":
                return self.blocks(block.children, take)
            case "list_item":
                return self._item(block, take)
            case "blockquote":
                return self._quote(block)
            case "fence" | "code_block":
                indented = take if block.type == "code_block" else None
                kept = [line for line in block.content.split("\n") if not (indented and indented(line))]
                return COMMENT_MARK.sub(self._comment, "\n".join([block.info, *kept])).strip("\n")
            case "definition" if not PICTURE_NAME.search(block.meta["url"]):
                return f"{block.meta['label']}: {block.meta['url']} {block.meta['title']}".strip()
        return ""

    def _item(self, item: SyntaxTreeNode, take: Callable[[str], bool] | None) -> str:
        """Return a list's item as plain text, with its marker and anything nested in it."""
        outer, marker = self._margin, f"{item.info}{item.markup} " if item.info else "- "
        first, rest = item.children[:1], item.children[1:]
        text = self.blocks(first, take)
        self._margin += " " * len(marker) if text else ""
        below = self.blocks(rest, None if text and not text.endswith(":") else take)
        self._margin = outer
        if not text:
            return below
        return outer + marker + text + (self._source.gap_before(rest[0]) + below if below else "")

    def _quote(self, quote: SyntaxTreeNode) -> str:
        """Return a quote as plain text and record it. A secret callout goes to the asides instead, and gives ""."""
        opening = text_of(quote.children[0]) if quote.children else ""
        if callout := _CALLOUT.match(opening):
            drop_start(quote.children[0], callout.end())
        pictures, quotes = len(self.images), len(self.quotes)
        text = self.blocks(quote.children)
        del self.quotes[quotes:]
        if not SECRET_CALLOUT.match(opening):
            self.quotes.append(text)
            return text
        self.hide_pictures(pictures)
        self.asides.append(text)
        return ""

    def hide_pictures(self, first: int) -> None:
        """Mark the pictures gathered from index `first` on as secret, so that none becomes a portrait."""
        self.images[first:] = [image._replace(secret=True) for image in self.images[first:]]

    def _spans(self, tokens: Sequence[Token]) -> Iterator[str]:
        """Yield the plain text of inline tokens, gathering their links and pictures."""
        remaining = iter(tokens)
        for token in remaining:
            match token.type:
                case "text" | "text_special" | "code_inline":
                    yield (
                        COMMENT_MARK.sub(self._comment, token.content)
                        if token.tag == "code"
                        else token.content
                    )
                case "softbreak" | "hardbreak":
                    yield "\n"
                case "image":
                    words = ["".join(self._spans(token.children or [])), str(token.attrs.get("title", ""))]
                    self.images.append(Image(str(token.attrs["src"]), " ".join(words).strip()))
                case "wiki_link":
                    yield self._wiki_link(token)
                case "html_inline":
                    yield self._tag(token.content)
                case "link_open":
                    yield self._link(
                        token, list(takewhile(lambda each: each.type != "link_close", remaining))
                    )

    def _link(self, opening: Token, inside: list[Token]) -> str:
        """Return a Markdown link as text. One within the hunt is recorded, and one to the web keeps its address."""
        address, text = str(opening.attrs["href"]), "".join(self._spans(inside))
        title = f" ({opening.attrs['title']})" if "title" in opening.attrs else ""
        if _INSIDE.match(address):
            self.links.append(MarkdownLink(unquote(address), text))
            return text + title
        return (f"{text} ({address})" if text and not address.endswith(text) else text) + title

    def _wiki_link(self, token: Token) -> str:
        """Record a `[[wiki link]]` or an embedded picture, and return the text that stands for it."""
        target, _, alias = token.content.replace("\\|", "|").partition("|")
        target, alias = unescape(target.strip()), unescape(alias.strip())
        if token.markup and PICTURE_NAME.search(target):
            self.images.append(Image(target, "" if re.fullmatch(r"[\dx]+", alias) else alias))  # or its size
            return ""
        self.links.append(MarkdownLink(target, aliased=bool(alias)))
        return alias or target.removeprefix("#")

    def _tag(self, html: str) -> str:
        """Return the text that stands for an inline HTML tag, recording any picture or comment in it."""
        name = tag[1].lower() if (tag := _TAG.match(html)) else ""
        if name == "img" and "src=" in html:
            found = {key: unescape(double or single) for key, double, single in _ATTRIBUTE.findall(html)}
            self.images.append(Image(found.get("src", ""), found.get("alt", "")))
            return ""
        return "\n" if name == "br" else "" if name in _STYLE_TAGS else COMMENT_MARK.sub(self._comment, html)

    def _comment(self, mark: re.Match[str]) -> str:
        """Move a comment's text to the asides, and return "" to put in its place."""
        self.asides.append(self._source.comment(mark[0]))
        return ""


def text_of(block: SyntaxTreeNode) -> str:
    """Return the Markdown in a paragraph or a heading, or "" for any other block."""
    return block.children[0].content if block.type in ("paragraph", "heading") else ""


def drop_start(paragraph: SyntaxTreeNode, length: int) -> None:
    """Remove the first `length` characters of a paragraph, in place."""
    [inline] = paragraph.children[0].to_tokens()
    inline.content = inline.content[length:].lstrip(" \n")
