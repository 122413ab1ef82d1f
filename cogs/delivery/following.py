"""What an outcome leaves for delivery to do."""

from typing import NamedTuple

from cogs.cards.card import Card
from cogs.cards.events import public_card
from cogs.delivery import posted
from cogs.delivery.channels import Channels, Sent
from cogs.delivery.mailbox import Mailbox
from cogs.delivery.record import CardKind, Record
from cogs.messages.mentions import name_mentions
from rules.engine import Outcome, Request
from rules.events.base import Rewound
from rules.events.reveals import reveals_anything


class Answered(NamedTuple):
    """How a request was answered."""

    request: Request
    channel: int  # where its public part went
    posted: list[Sent]
    prompts_seen: bool
    card: Card | None = None  # its public part

    @property
    def pauses(self) -> bool:
        return self.card is not None and self.card.interrupts


def note_outcome(channels: Channels, box: Mailbox, outcome: Outcome, answer: Answered) -> None:
    """The changes wait in the box, since the record may have to be read first."""
    table, actor = outcome.table, answer.request.actor.id
    step, admins, prompts = table.step, table.desk.admins, outcome.prompts
    told = (*outcome.public, *outcome.receipts)
    rewound = next((each for each in told if isinstance(each, Rewound)), None)
    kind: CardKind = "pause" if answer.pauses else "reveal" if reveals_anything(told) else ""
    request = 0 if answer.pauses else rewound.request if rewound and rewound.redo else answer.request.id
    drawn = answer.card if answer.card and (answer.card.topics or answer.card.later_buttons) else None
    cards = [channels.keep_token(sent) for sent in answer.posted if sent.rows or kind or drawn]
    seen_by = actor if answer.prompts_seen else None

    def change(record: Record) -> None:
        record.paused |= kind == "pause"
        if rewound:
            posted.rewind(record, rewound.request, step, redo=rewound.redo)
        for sent in cards:
            posted.remember(record, sent, request, step, kind)
        if drawn and (public := [sent for sent in cards if sent.channel == answer.channel]):
            last = next((sent for sent in reversed(public) if sent.rows), public[0])
            posted.remember_result(record, last, drawn, table.id, whole=len(public) == 1)
        if prompts:
            record.add_prompt(request, prompts, admins, seen_by)

    box.changes.append(change)
    box.prompted |= bool(prompts)
    if actor in admins and not answer.pauses:
        box.acted.add(actor)
    if answer.channel != table.id and (news := [event for event in outcome.public if event.announced]):
        card = public_card(news, table.desk.settings)
        card.line("<@{actor}> did this from a thread.", actor=actor)
        name_mentions(card, {actor: answer.request.actor.name})
        box.announcements.append(card)


def note_departure(channels: Channels, box: Mailbox, outcome: Outcome, request: Request) -> None:
    """For a table that a command given at another one has changed, so that no reply tells it."""
    unanswered = Answered(request, outcome.table.id, posted=[], prompts_seen=False)
    note_outcome(channels, box, outcome, unanswered)
    if outcome.public:
        box.announcements.append(public_card(outcome.public, outcome.table.desk.settings))
