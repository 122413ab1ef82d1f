"""Telling plain read-aloud text from text that its writer may have meant for the Admin.

People mark secrets in more ways than can be listed, so anything beyond sentences and dialogue is a doubt.
"""

import re
from html import unescape
from itertools import takewhile

from rules import limits
from rules.dice import SKILLS
from rules.documents.plan import Doubt, Plan, paragraphs

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = re.compile("[\\\\\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_ODD_SPACE = re.compile(r"[^\S\n]++")
_BOLD = re.compile(r"</?(?:b|strong|u|mark)>|[*_]{2,}+|==|\+\+", re.IGNORECASE)
_ITALIC = re.compile(r"</?(?:i|em)>|`|(?<![^\W_])_|_(?![^\W_])", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>|</?(?:p|center)>", re.IGNORECASE)
_RULE = re.compile(r"```|^(?:[*_] ?){3,}+$", re.MULTILINE)
_PICTURE = re.compile(
    r"!\[\[[^\[\]\n]{0,300}\.\w{3,4}(?:\|[^\[\]\n]{0,300})?]]"
    r"|!\[[^\[\]\n]{0,300}](?:\((?:<[^<>\n]{0,999}>|(?:[^()\n]|\([^()\n]{0,99}\)){0,999}+)\)|\[\w{0,99}])"
    r"|<img [^<>\n]{0,999}>"
)
_LINK = re.compile(
    r"(?<!!)\[\[(?:[^\[\]\n|]{0,300}\|)?([^\[\]\n]{1,300})]]|\[([^\[\]\n]{1,300})]\([^()\s]{0,999}\)"
)
_BULLET = re.compile(r"^(?: ?(?:[-+•]|\*(?= )|\d{1,3}[.)]) )++| +$|^ +", re.MULTILINE)

# Words that say whom a text is for, wherever they stand.
_AUDIENCE = re.compile(
    r"\b(?:GM|DM)s?\b|(?<![Tt]he )\bAdmin\b(?! [A-Za-z]*(?:block|building|office|wing))|[🔒🔐🤫🙈]"
    r"|(?i:\b(?:game ?master|dungeon master|spoilers?|(?:gm|dm|admin|keeper|referee)(?:'s|’s)?[ -]?(?:only|notes?|eyes)"
    r"|for (?:the )?(?:gm|dm|admin)|not for (?:the )?players|your eyes only|notes? to (?:my)?self"
    r"|(?:not|n['’]t|never) (?:be )?(?:read|show|tell) (?:this )?(?:aloud|out|(?:to )?(?:the )?players)"
    r"|(?:para el|solo) (?:m[áa]ster|dj|narrador)|(?:para o|nota do) (?:mestre|narrador)|spielleit\w+"
    r"|ma[îi]tre d[eu] jeu|для (?:мастера|ведущего))\b)"
)
_TABLE_TALK = re.compile(
    r"\bN?PCs?\b|\bDC ?\d|(?i:\b(?:the players|on a (?:success|failure)|successful \w+ (?:roll|check))\b"
    rf"|\broll (?:for )?(?:{'|'.join(SKILLS)})\b|\b(?:{'|'.join(SKILLS)}) (?:roll|check)\b"
    r"|\b(?:if|when|once|unknown to|unbeknownst to) the (?:exorcists|executioners|investigators)\b"
    r"|\b(?:unknown|unbeknownst) to the party\b|\bthe twist is\b"
    r"|(?:^|[.!?] )\**(?:keep this to yourself|do(?: not|n['’]t) (?:mention|reveal))\b"
    r"|(?:^|[.;,] |\bso )\W{0,3}(?:(?:role-?)?play (?:him|her|them)|remember(?:,| that) (?:he|she|they))\b"
    r"|\bthey (?:do|must)(?: not|n['’]t) (?:yet )?know\b[^.!?]{0,30}:)"
)
# Words that do so only in a label: a room can be hidden, and a letter private.
_PRIVATE_WORD = re.compile(
    r"\b(?:gm|dm|admin|keeper|referee|secret(?:s|ly)?|hidden|private|notes?|nb|ooc|todo|truth|really|actually"
    r"|twist|clues?|hints?|answers?|solution|password|host|trauma|palace|background|tactics|reminder"
    r"|motive|culprit|weakness|development)\b",
    re.IGNORECASE,
)
_MARK = re.compile(
    r"\[ ?!|<![-–—]|[-–—]->|%%|(?<![^\s>])>!|!<(?![a-z/])|^!|\|\||\{[{%>#]|[}%]}|^:::|/\*|(?<!\S)//|~~"
)
_TAG = re.compile(
    r"</\w|<\w[\w-]*+ [^<>\n]{0,200}=|<(?:details|summary|aside|div|span|secret|hidden|gm|h\d)\b", re.I
)
_FOOTNOTE = re.compile(r"\[\^|\^\[|[†‡¹]")
_ASIDE = re.compile(
    r"[\[\]{}【】※]|(?:^\W{0,3}|[.!?][\"”*]{0,3} \**)[(<].{0,999}[)>]\W{0,3}$"
    r"|(?<!\S)#[^\W\d]|^[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_BRACKETED = re.compile(r"[(<]([^()<>]{1,300})")
_LAYOUT = re.compile(
    r"^(?:#|>|\*{3} ?\w*$|[-=*_ ]{3,}$|\|)|\| ?:?-| \| |^\W{0,3}(?i:cat(?:egory)?) ?\d\W{0,3}$"
)
_BEFORE_COLON = re.compile(r"(?:^|(?<=[.!?;,(—–])|(?<=[.!?][\"”*]))([^.!?;,:(—–]{1,120}+):(?!//|(?<=\d:)\d)")
_STYLED_START = re.compile(r"^[^\w*\"“]{0,4}+(\*{1,3}+)([^*]{1,120}+)\*++(.{0,3})")
_DASHED_START = re.compile(r"^\W{0,4}+(\w++(?=\.)|\w[\w '’]{0,30}?(?= ?(?:[—–=→]|->|--)| - ))")
_SHOUTED_START = re.compile(r"^\W{0,4}+([A-Z]{2,}+(?: [A-Z]{2,}+){0,3})\b")
_CONDITION = re.compile(r"(?:if|once|unless|only|should|when|after|on an?)\b", re.IGNORECASE)
_NARRATION = re.compile(
    r"^(?:you|he|she|it|they|we|i|there)\b"
    r"|\b(?:says?|said|reads?|asks?|adds|calls|cries|shouts|whispers|mutters|replies"
    r"|speaks|screams|snaps|growls|hisses|sings|writes|written|shows|flashes)$",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"[^\Wa-z\d][\w'’-]*+(?: [\w'’-]++){0,2}")
_SPEECH = re.compile(r" ?[\"“‘'«„].{0,999}?[.!?…,—][\"”’'»“]")
_SPOKEN = re.compile(r'(?<=")(?<!\S")[^"]*+(?=")|(?<=“)[^“”]*+(?=”)')
_SEQUENCE = re.compile(r"(?:and |but )?(?:then|suddenly|finally)|(?:and|but|or) .*", re.IGNORECASE)
_POINTS_UP = re.compile(r"^\W{0,3}[\^↑⬆👆]|\b(?:the|quote|text) above\b", re.IGNORECASE)
_ONLY_A_MARK = re.compile(r"\W*+\w++[ -]only\W*+", re.IGNORECASE)
_LABEL_WORDS = 3

_INLINE_COMMENT = re.compile(r" ?(?:%%.{0,999}?%%|<!--.{0,999}?-->)", re.DOTALL)
# In the notes on a host, a palace or a trauma, these only name what is being revealed.
_SUBJECT = re.compile(r"\b(?:host|palace|trauma|answer)\b", re.IGNORECASE)
_SET_APART = re.compile(
    r"\|\|[^|\n]{1,300}\|\||~~[^~\n]{1,300}~~|(?<= )\\?#[^\W\d][\w/-]{2,60}"
    r"|(?P<bracketed>\\?\([^()\n]{1,300}\)|(?<![\[!])\\?\[[^\[\]\n]{1,300}](?![(\[\]]))"
)
_GIVES_AWAY = re.compile(
    r"\b(?:secret(?:s|ly)?|hidden|truth|really|actually|in fact|twist|host|culprit|killer|murderer|traitor"
    r"|liar|lying|red herring|disguised?|answer \d|trauma \d)\b",
    re.IGNORECASE,
)

_CLOCK_LENGTH = re.compile(r"\W+(?:0/)?\d{1,2}(?:[ -](?:slash(?:es)?|segments?|ticks?))?\W+")
_AFTER_NAME = re.compile(
    r"(?<=\S)(?: \\?-{1,3} | ?[–—] | ?—|[,:] | (?:\\?[-=]\\?>|\\?=|[/→]|(?i:a\.?k\.?a\.?)) | (?=[🔒🔐]))(.+)"
)
_LATER_CLAUSE = re.compile(r"(?:(?<=[.!?]) | ?[–—] ?| \\?-{1,3} )(?P<clause>(?:(?! \\?-)[^.!?–—\0])*+)")
_LABELLED = re.compile(r":|[A-Z]{2}|[🔒🔐]")
_VERDICT = re.compile(r"[\\(\[*_]{0,3}(?:true|false)(?! ?\w|-)", re.IGNORECASE)  # on a rumour
_NAME_OR_NUMBER = re.compile(r"(?<=\s)(?!I\b|Sin\b|Host\b|CAIN\b)[^\Wa-zß-ÿ]")

ADMIN_ONLY = "Admin only:"  # stands in notes for the marks, such as a comment's, that loading removes


def bare_lines(markdown: str) -> list[str]:
    """Split Markdown into lines as they read, without escapes, bullets, pictures or addresses.

    Bold and italics of any syntax become stars.
    """
    text = _INVISIBLE.sub("", unescape(unescape(markdown.replace("\\", "")))).translate(_FULL_WIDTH)
    text = _BREAK.sub("\n", _ODD_SPACE.sub(" ", _RULE.sub("\n---\n", text)))
    text = _LINK.sub(r"\1\2", _PICTURE.sub("", text))
    return _BULLET.sub("", _ITALIC.sub("*", _BOLD.sub("**", text))).split("\n")


def doubt_about(markdown: str) -> Doubt | None:
    """Return the reason why a quote may not be meant for the players, or None if it plainly is."""
    lines = bare_lines(markdown)
    for line in lines:
        if is_marked(line) or _TABLE_TALK.search(line):
            return "marked"
        if _FOOTNOTE.search(line) or _ASIDE.search(line) or private_asides(line):
            return "aside"
        if _LAYOUT.search(line) or is_styled_heading(line):
            return "layout"
        if _has_label(line):
            return "label"
    return "layout" if any(_heads_more_text(lines, at) for at in range(len(lines))) else None


def ends_sentence(line: str) -> bool:
    return line.rstrip("*\"”’') ").endswith((".", "!", "?", "…"))


def is_marked(line: str) -> bool:
    """Whether a bare line has an editor's mark for hidden text, or a label such as "Secret" or "GM only"."""
    words = line.replace("*", "")
    if _MARK.search(words) or _TAG.search(words) or _AUDIENCE.search(words):
        return True
    starts = [found[1] for start in (_DASHED_START, _SHOUTED_START) if (found := start.match(words))]
    starts += [words] if len(words.split()) <= 2 and not words.endswith((".", "!", "?", '"', "”")) else []
    styled = line.split("*")[1::2] + line.split("**")[1::2]
    return any(
        _PRIVATE_WORD.search(label)
        for label in (
            *(each for each in _labels(words) if not _NARRATION.search(each)),
            *(each for each in starts if len(each.split()) <= 2 and not each.startswith(("A ", "No "))),
            *(each for each in (*styled, *_BRACKETED.findall(words)) if len(each.split()) <= _LABEL_WORDS),
        )
    )


def private_asides(markdown: str) -> list[str]:
    """Return the pieces of a row or a quote that are for the Admin, such as `(the host)` or `GM: she lies`."""
    pieces = [
        found[0]
        for found in _SET_APART.finditer(markdown)
        if not found["bracketed"]
        or _VERDICT.match(found[0])
        or (markdown[found.start() - 1 : found.start()] != "]" and is_private_label(found[0].strip("\\()[]")))
    ]
    bare = _without_set_apart(markdown)
    for found in _LATER_CLAUSE.finditer(bare):
        clause = found["clause"]
        if _VERDICT.match(clause) or (_LABELLED.search(clause) and is_marked(bare_lines(clause)[0])):
            return [markdown[found.start() :].lstrip(), *pieces]
    return pieces


def _without_set_apart(markdown: str) -> str:
    """Return a name or a row with its brackets, spoilers and tags blanked out, each in its place."""
    return _SET_APART.sub(lambda found: "\0" * len(found[0]), markdown)


def name_asides(markdown: str, *, dashes: bool = True, colons: bool = True) -> list[str]:
    """Return the pieces of a name that may be for the Admin: any in brackets, and whatever follows a dash.

    A colon, an arrow, `=`, `/` and `aka` count as dashes. Only words that give something away count after a comma,
    without `colons` after a colon or `/`, and without `dashes` after any of these.
    """
    innocent = (",",) if colons else (",", ":", " /")
    pieces = [
        found[0]
        for found in _SET_APART.finditer(markdown[: limits.TEXT])
        if markdown[found.start() - 1 : found.start()] != "]" and not _CLOCK_LENGTH.fullmatch(found[0])
    ]
    bare = _without_set_apart(markdown[: 2 * limits.LINE])
    while tail := _AFTER_NAME.search(bare):
        words = _SUBJECT.sub("it", tail[1]) if tail[1].endswith("?") and not dashes else tail[1]
        if is_private_label(words) or (dashes and not tail[0].startswith(innocent)):
            return [markdown[tail.start() :], *pieces]
        bare = "\0" * tail.start(1) + tail[1]
    return pieces


def has_private_aside(name: str) -> bool:
    """Whether any aside in a name is marked as the Admin's, or has words that give something away."""
    return bool(private_asides(name)) or any(map(is_private_label, name_asides(name)))


def is_plain_question(question: str) -> bool:
    """Whether words are a question that players may read: one that names nobody, and has no aside."""
    if (
        not 0 < len(question) <= limits.LINE
        or name_asides(question)
        or is_marked(_SUBJECT.sub("it", question))
    ):
        return False
    is_styled = question.isupper() or question.istitle()
    return is_styled or not _NAME_OR_NUMBER.search(question)


def is_private_label(words: str) -> bool:
    """Whether a few words, such as an aside or the head of a column, say that something is for the Admin."""
    return any(pattern.search(words) for pattern in (_AUDIENCE, _TABLE_TALK, _GIVES_AWAY))


def draft_from(notes: str, plan: Plan) -> str:
    """Turn the Admin's notes into a draft of a post: up to any marked line, without comments or held-back quotes."""
    for quote in plan.held_back:
        notes = paragraphs(*notes.split(quote.words))
    lines = _INLINE_COMMENT.sub("", notes).split("\n")
    unmarked = takewhile(lambda line: not any(map(is_marked, bare_lines(_SUBJECT.sub("it", line)))), lines)
    return "\n".join(unmarked).strip()


def marks_text_above(line: str, *, is_last: bool) -> bool:
    """Whether a bare line says that the text above it is for the Admin, as `^ GM only` does.

    A bare `(GM only)` does so only if it `is_last`, with nothing below that it could be the label of.
    """
    return names_the_admin(line) and bool(
        _POINTS_UP.search(line) or (is_last and _ONLY_A_MARK.fullmatch(line))
    )


def names_the_admin(heading: str) -> bool:
    """Whether a heading says that what follows is for the Admin, as "Cellar (GM only)" does."""
    return bool(_AUDIENCE.search(heading))


def is_styled_heading(line: str) -> bool:
    """Whether a bare line is a heading made of bold text, on its own or run into its paragraph."""
    start = _STYLED_START.match(line)
    if start is None:
        return False
    stars, words, after = start.groups()
    if words.startswith(('"', "“")) or words.endswith(":") or after.startswith(":"):
        return False
    if not after.strip():
        return len(stars) > 1 and (len(words.split()) <= _LABEL_WORDS or words[-1] not in ".!?…")
    stops = words.endswith(".") or bool(re.match(r"\.| ?[—–-]| [A-Z]", after))
    return stops and len(words.split()) <= (2 * _LABEL_WORDS if len(stars) > 1 else 2)


def is_title_in_quote(line: str) -> bool:
    """Whether a bare line looks like a title: a few words that are neither a sentence nor the start of one."""
    return 0 < len(line.split()) <= 2 * _LABEL_WORDS and not ends_sentence(line) and line[-1] not in ",:—"


def _heads_more_text(lines: list[str], at: int) -> bool:
    """Whether a few words are set apart from the text below them: by capitals, a style or an empty line."""
    line, below = lines[at], lines[at + 1 : at + 3]
    if not (any(below) and is_title_in_quote(line)):
        return False
    alone = not below[0] and not (at and lines[at - 1])
    return alone or line.isupper() or line[0] == line[-1] == "*"


def _labels(words: str) -> list[str]:
    """Return the phrases in a line that stand before a colon."""
    return [found[1].strip() for found in _BEFORE_COLON.finditer(words)]


def _has_label(line: str) -> bool:
    """Whether a line has words before a colon that are neither a speaker nor part of a sentence."""
    words = _SPOKEN.sub(lambda speech: speech[0].replace(":", ","), line.replace("*", ""))
    styled = {each.strip(" :") for each in line.split("*")[1:-1]}
    for found in _BEFORE_COLON.finditer(words):
        label, quotes = re.sub(r"^\W+", "", found[1]).strip(), _SPEECH.match(words, found.end())
        if _CONDITION.match(label) or _CONDITION.match(words):
            is_prose = bool(quotes and _NARRATION.search(label) and re.match("When|After", words))
        else:
            is_speaker = quotes and (_SPEAKER.fullmatch(label) or label.endswith(")"))
            is_long = (
                len(label.split()) > _LABEL_WORDS and label not in styled and not label.startswith("What ")
            )
            is_prose = bool(is_speaker or is_long or _NARRATION.search(label) or _SEQUENCE.fullmatch(label))
        if not is_prose:
            return True
    return False


def hold_back_marked(plan: Plan) -> None:
    """Move each public text to the Admin's notes from its first marked line on, in a plan from an older bot."""
    for passage in plan.passages():
        lines = passage.public.split("\n")
        marked = (at for at, line in enumerate(lines) if any(map(is_marked, bare_lines(line))))
        if (first := next(marked, None)) is not None:
            plan.hold_back(passage, "\n".join(lines[first:]).strip(), "marked")
