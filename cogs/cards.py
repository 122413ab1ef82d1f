"""A card is what one message shows: lines of text, and the controls under them.

Each kind of event has a function, marked `@tells`, that adds its lines and buttons to a card.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from cogs.controls.buttons import MOST_OPTIONS, Button, Home, Menu, Option, Screen, Style
from cogs.text.voice import escape, voice_of
from rules.documents.preferences import TableSettings
from rules.events.base import Event, Public
from rules.intents import Intent
from rules.names import excerpt
from rules.state.base import Who
from rules.store import file_name_of

E = TypeVar("E", bound=Event)

INK = 0x3B3B40
RED = 0xC8102E
GREEN = 0x3F8F5F
AMBER = 0xD9A441  # the Admin's eyes only
MOST_ALT_TEXT = 1024

ROOMY = 4  # controls
MOST_OF_A_GROUP = 2
LONGEST_LABEL = 60  # of a button that still reads on a phone


class Upload(NamedTuple):
    """A file that goes with a card: its bytes, or the id of a stored picture."""

    name: str
    data: bytes
    alt_text: str = ""  # a file that has one is a picture, and is shown inside the card
    picture: str = ""  # a stored picture's id. Its data is fetched when it is sent


def stored_picture(picture: str, alt_text: str) -> Upload:
    """Name a stored picture as an upload. Its bytes are fetched only when it is sent."""
    return Upload(file_name_of(picture), b"", excerpt(alt_text, MOST_ALT_TEXT), picture)


class EmbedField(NamedTuple):
    name: str
    value: str
    inline: bool = False

    @property
    def size(self) -> int:
        """How many characters the field counts towards an embed's limit."""
        return len(self.name) + len(self.value)


class CardSection(NamedTuple):
    """Some of a card's lines and hints. A later action replaces them by writing a section with the same key."""

    key: str
    lines: list[str]
    hints: list[str]


class Wait(NamedTuple):
    """Words on a card that hold only while an intent is live, and those that take their place afterwards."""

    intent: Intent
    words: str
    settled: str
    hints: Sequence[str] = ()  # that go when it is settled
    names: str = ""  # the part of `words` that lists who is awaited


class _Tally(NamedTuple):
    """The latest change that `Card.tally` wrote, kept so that another of the same kind can replace it."""

    about: str
    change: str
    kept: int


class Card:
    """What one message will say and offer, before it is fitted to Discord's limits.

    Its methods take one of our templates, with users' text only in the arguments.
    """

    # Most cards keep these as they are, so they are not set for each.
    title = ""
    content = ""  # what someone with embeds switched off reads instead
    thumbnail: Upload | None = None
    upload: Upload | None = None
    public = False  # for a screen: everyone may see it
    page_of: Screen | None = None  # for a public screen that shows one page, and not all of them
    replaces_source = False  # it takes the place of the public card that was clicked
    interrupts = False  # it stops or resumes play, so it must arrive even where the bot cannot post
    needed: Sequence[int] = ()  # whoever must act next. A card that needs nobody is posted silently
    calls_the_table = False  # it notifies, though it needs nobody in particular
    waits: Sequence[Wait] = ()
    outcomes: Sequence[tuple[Intent, str]] = ()  # how the waits of earlier cards have ended
    continues = ""  # a topic: this is written into that topic's card, if it is still there
    stands_alone = False  # it gets a post even so, and only its sections go into the card that it `continues`
    user_in_title: Who | None = None  # whose use of a trait the title names
    open_line: tuple[int, int] | None = None  # whose line is last, and its place
    _last_tally: _Tally | None = None

    def __init__(self, settings: TableSettings, colour: int = INK, home: Home = "") -> None:
        self.settings = settings
        self.voice = voice_of(settings.vocabulary, settings.plain)
        self.colour = colour
        self.home = home
        self.as_text = settings.plain  # no embed at all
        self.lines: list[str] = []
        self.fields: list[EmbedField] = []  # shown after all the lines
        self.hints: list[str] = []
        self.portraits: list[tuple[str, Upload]] = []  # with their names, in a message after the card
        self.controls: list[Button | Menu | None] = []  # None starts a new row
        self.later_buttons: list[Button] = []
        self.pings: list[int] = []
        self.topics: list[str] = []  # ids of what it tells, such as a roll, by which later actions find it
        self._keyed: list[tuple[str, slice, slice]] = []  # each section's key, lines and hints

    def head(self, template: str, /, **arguments: object) -> None:
        """Set the card's title or, if it has begun already, add a bold heading."""
        text = self.voice.fill(template, arguments)
        if self.title or self.lines:
            self.gap()
            self.lines.append(f"**{text}**")
        else:
            self.title = text

    @contextmanager
    def field(self, name: str, /, *, inline: bool = False, **arguments: object) -> Iterator[None]:
        """Make the lines written inside this block an embed field. With none, there is no field."""
        outside, self.lines, self.open_line = self.lines, [], None
        yield
        if value := "\n".join(self.lines).strip("\n"):
            self.fields.append(EmbedField(self.voice.fill(name, arguments), value, inline))
        self.lines, self.open_line = outside, None

    @contextmanager
    def section(self, key: str) -> Iterator[None]:
        """Give a key to the lines, hints and controls written inside it.

        On a card that `continues` another, they replace all that the other has under that key.
        """
        lines, hints, controls = len(self.lines), len(self.hints), [*self.controls, *self.later_buttons]
        self.open_line = None
        yield
        self.open_line = None
        self._keyed.append((key, slice(lines, len(self.lines)), slice(hints, len(self.hints))))
        for control in (*self.controls, *self.later_buttons):
            if control and control not in controls:
                control.key = key

    @contextmanager
    def waiting(self, intent: Intent, settled: str, /, **arguments: object) -> Iterator[None]:
        """Mark the lines and hints written inside it as true only while `intent` is live.

        The posted card then says `settled` in their place, however that came about. If the intent has an
        `awaited` method, the names in the argument `awaited` follow it meanwhile.
        """
        lines, hints = len(self.lines), len(self.hints)
        yield
        words, over = "\n".join(self.lines[lines:]), self.voice.fill(settled, arguments)
        names = self.voice.fill("{awaited}", arguments) if "awaited" in arguments else ""
        self.waits = [*self.waits, Wait(intent, words, over, self.hints[hints:], names)]

    def settle(self, intent: Intent, template: str, /, **arguments: object) -> None:
        """Give the earlier cards that were `waiting` for an intent the words that say how it ended."""
        self.outcomes = [*self.outcomes, (intent, self.voice.fill(template, arguments))]

    def sections(self) -> list[CardSection]:
        """Return all the card's lines and hints by section, with an empty key for those outside any."""
        sections, line, hint = [], 0, 0
        for key, lines, hints in self._keyed:
            sections.append(CardSection("", self.lines[line : lines.start], self.hints[hint : hints.start]))
            sections.append(CardSection(key, self.lines[lines], self.hints[hints]))
            line, hint = lines.stop, hints.stop
        sections.append(CardSection("", self.lines[line:], self.hints[hint:]))
        return [section for section in sections if any(section)]

    def gap(self) -> None:
        """Add an empty line, unless the card is empty or ends with one."""
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def line(self, template: str, /, **arguments: object) -> None:
        """Add a line of text, filling the template with the arguments."""
        self.lines.append(self.voice.fill(template, arguments))

    def hint(self, template: str, /, **arguments: object) -> None:
        """Add small print about what to do next. It goes in the footer, which shows no markup."""
        self.hints.append(self.voice.fill(template.replace("`", ""), arguments, str))

    def hint_while(self, intent: Intent, template: str) -> None:
        """Add a hint that leaves the posted card together with the control for `intent`."""
        with self.waiting(intent, ""):
            self.hint(template)

    def quote(self, text: str) -> None:
        """Add users' text as a block quote, if there is any."""
        if text:
            self.lines.append("> " + self.voice.say("{text}", text=text).replace("\n", "\n> "))

    def portrait(self, picture: str, name: str, *, captioned: bool = False) -> None:
        """Show a portrait beside the text or, if it is `captioned` or that place is taken, below it with its name."""
        if not picture or self.settings.plain or (self.thumbnail and self.thumbnail.picture == picture):
            return
        upload = stored_picture(picture, self.voice.label("Portrait: {name}", name=name))
        if captioned or self.thumbnail:
            self.portraits.append((self.voice.say("{name}", name=name), upload))
        else:
            self.thumbnail = upload

    def about(self, who: Who, template: str, /, **arguments: object) -> None:
        """Add a line about one executioner. Changes to their numbers that follow are added to the same line."""
        self.line(template, who=who.name, **arguments)
        self.open_line = who.id, len(self.lines)

    def tally(self, who: Who, change: str, *, about: str = "", keep: int = 0) -> None:
        """Add a change in an executioner's numbers to the line about them, or on a new line if the last is not.

        Two changes in a row with the same `about` become one: this replaces the other. `keep` is a number that
        the next such change can read with `tallied`, such as the value before the first of them.
        """
        last, self._last_tally = self._tally_about(who, about), _Tally(about, change, keep)
        if last:
            self.lines[-1] = self.lines[-1].removesuffix(last.change) + change
        elif self.open_line == (who.id, len(self.lines)):
            self.lines[-1] += f" · {change}"
        else:
            self.lines.append(f"{escape(who.name)}: {change}")
            self.open_line = who.id, len(self.lines)

    def tallied(self, who: Who, about: str, otherwise: int) -> int:
        """Return the number kept with the change that a tally `about` this would replace, if there is one."""
        last = self._tally_about(who, about)
        return last.kept if last else otherwise

    def _tally_about(self, who: Who, about: str) -> _Tally | None:
        """Return the change that ends the card, if it is this executioner's and about this."""
        last = self._last_tally
        is_same = last and about and last.about == about and self.open_line == (who.id, len(self.lines))
        return last if last and is_same and self.lines[-1].endswith(last.change) else None

    def button(self, label: str, intent: Intent, style: Style = Style.QUIET, /, **arguments: object) -> None:
        """Add a button that sends an intent. Its label is a template, filled with the arguments."""
        self.controls.append(Button(self.voice.fill(label, arguments, str), intent, style))

    def later_button(
        self, label: str, intent: Intent, style: Style = Style.QUIET, /, **arguments: object
    ) -> None:
        """Add a button that appears on the posted card once its intent becomes live, while another control still is."""
        self.later_buttons.append(Button(self.voice.fill(label, arguments, str), intent, style))

    def new_row(self) -> None:
        """Make the next button start a new row."""
        self.controls.append(None)

    def menu(self, placeholder: str, options: list[Option], /, **arguments: object) -> None:
        """Add a menu of these options, or several if one cannot hold them."""
        for start in range(0, len(options), MOST_OPTIONS):
            self.controls.append(
                Menu(self.voice.fill(placeholder, arguments, str), options[start : start + MOST_OPTIONS])
            )

    def option(self, label: str, intent: Intent, description: str = "", /, **arguments: object) -> Option:
        """Return a menu option in the table's vocabulary, without adding it to the card."""
        fill = self.voice.fill
        return Option(fill(label, arguments, str), intent, fill(description, arguments, str))

    def ping(self, *users: int | None) -> None:
        """Say who must act next, so that the card notifies. They are mentioned if the table plays by post."""
        self.needed = [*self.needed, *filter(None, users)]
        if self.settings.pace == "post":
            self.pings += [user for user in users if user is not None and user not in self.pings]


TELLERS: dict[type[Event], Callable[[Card, Any], None]] = {}


def tells(teller: Callable[[Card, E], None]) -> Callable[[Card, E], None]:
    """Register a function as the one that writes its type of `event` on a card."""
    TELLERS[teller.__annotations__["event"]] = teller
    return teller


def tell(card: Card, events: Iterable[Event]) -> Card:
    """Write each event on the card with its `@tells` function, and then tidy the card's controls."""
    for event in events:
        TELLERS[type(event)](card, event)
    tidy_controls(card)
    return card


def public_card(events: Iterable[Public], settings: TableSettings) -> Card:
    """Write events on a card for the whole table. It takes only public events, so that a leak is a type error."""
    card = tell(Card(settings), events)
    if not card.title and card.lines and card.lines[0].startswith(">"):
        card.title = "The Admin narrates"
    return card


def private_card(events: Iterable[Event], settings: TableSettings) -> Card:
    """Write events, secret or not, on a card for one person."""
    return tell(Card(settings, AMBER), events)


def tidy_controls(card: Card) -> None:
    """Fold and drop buttons as each allows, once all of an action's events have added theirs."""
    buttons = _buttons(card)
    groups = [each.group for each in buttons if each.group]
    if not groups and len(buttons) <= ROOMY:
        return
    groups = [each for place, each in enumerate(groups) if each not in groups[:place]]
    for group in groups:
        labels = [each.label for each in buttons if each.group == group]
        unclear = len(set(labels)) < len(labels) or max(map(len, labels)) > LONGEST_LABEL
        if isinstance(group, Button) and (unclear or len(labels) > MOST_OF_A_GROUP):
            _fold(card, group)
    if not any(each.opens_the_rest for each in buttons):
        return
    for spare in sorted((each for each in buttons if each.spare), key=lambda each: -each.spare):
        if _is_crowded(card):
            card.controls.remove(spare)
    for group in groups:
        if _is_crowded(card):
            _fold(card, group)


def _buttons(card: Card) -> list[Button]:
    return [each for each in card.controls if isinstance(each, Button)]


def _is_crowded(card: Card) -> bool:
    """Whether the card has more controls than fit comfortably."""
    return len(card.controls) - card.controls.count(None) > ROOMY


def _fold(card: Card, group: Button | str) -> None:
    """Put one control in the place of a group's buttons."""
    members = [each for each in _buttons(card) if each.group == group or each is group]
    if len(members) > isinstance(group, str):
        place = card.controls.index(members[0])
        options = [Option(each.label, each.intent) for each in members]
        card.controls = [each for each in card.controls if each not in members]
        card.controls.insert(place, Menu(group, options) if isinstance(group, str) else group)


def show_pause(card: Card) -> None:
    """Say at the top of a card that a safety pause has been asked for and not ended."""
    words = "⏸️ **Paused.** Someone has asked for a pause. Its card's buttons, or `/safety resume`, end it."
    card.lines.insert(0, card.voice.own(words))


def show_handout(card: Card, picture: str, caption: str = "") -> None:
    """Put a handout and its caption on a card. Even a plain-text card carries it, as a file."""
    card.quote(caption)
    card.upload = stored_picture(picture, caption or "A handout from the Admin")
