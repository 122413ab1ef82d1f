"""Text as a real Markdown parser reads it."""

import re

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("gfm-like")  # with tables, strikethrough, HTML and bare links
_PARSER.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # Discord needs a scheme
_INVISIBLE = re.compile("[\u200b\u2068\u2069]")
PLAIN = {"paragraph_open", "paragraph_close", "text", "softbreak", "hardbreak"}

# Markdown, what Discord adds to it, mentions, emoji with joiners, and right-to-left scripts.
MARKUP = "**b** _i_ ~~s~~ ||x|| `c` [a](http://b.c) <b> \\ &amp; # {0} "
MENTIONS = "@everyone <@9000000000000000001> <@&1> <#1> <t:0> :smile: discord.gg/x "
SCRIPTS = "👩‍👩‍👧🔥 שלום مرحبا 漢字 "
BLOCKS = "a\n# h\n> q\n- l\n1. n\n-# s\n```\n\n    in\n===\n>>> r\n| a |\n|-|\n"


def _tokens(markdown):
    return [token for block in _PARSER.parse(markdown) for token in block.children or [block]]


def constructs(markdown):
    """The kinds of markup in it."""
    return {token.type for token in _tokens(markdown)} - PLAIN


def shown(markdown):
    """What a reader sees, without the spacing, which renderers and page breaks are free to change."""
    return squeezed("".join(token.content for token in _tokens(markdown)))


def squeezed(text):
    return "".join(_INVISIBLE.sub("", text).split())
