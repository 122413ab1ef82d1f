"""Users' text, made to show as it was typed. The library's escaper misses links, lists and mentions."""

import re
from functools import lru_cache

_MARKUP = re.compile(
    r"[\\*_~|`\[\]<>#@]"
    r"|:(?=\S)"  # links and emoji codes
    r"|&(?=#?\w+;)"  # entities, in a Markdown file
    r"|(?<=discord)\.",  # invites are linked without a scheme
    re.IGNORECASE,
)
_LIST_MARKER = re.compile(r"^(\s*(?:\d+(?=[.)]))?)([-+=]|(?<=\d)[.)])", re.MULTILINE)
_INDENT = re.compile(r"^(?=[ \t])", re.MULTILINE)
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    text = _LIST_MARKER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    if _RIGHT_TO_LEFT.search(text):
        # Isolated, or the digits beside a name would be drawn on its other side.
        return "\n".join(f"\u2068{line}\u2069" for line in text.split("\n"))
    return _INDENT.sub("\u200b", text) if "\n" in text else text  # an indented line would be a block of code


def one_line(text: str) -> str:
    return " ".join(text.split())


def fit(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shorten(text: str, limit: int) -> str:
    return fit(one_line(text), limit)
