"""Cards that later actions write into, so that an answer updates the card that asked.

Such a card is stored as one `CardPart` for each action that wrote on it, and is drawn from those that are not undone.
"""

from cogs.cards.card import INK, Card, CardSection
from cogs.delivery.record import CardPart, PostedCard, Record
from cogs.messages.layout import lay_out
from cogs.messages.message import Message
from rules.state.table import Table


def part_of(card: Card, request: int) -> CardPart:
    upload = card.upload and card.upload._replace(data=b"")  # an edit only names the file that it keeps
    # `str`, since a line may be of a subclass that cannot be stored.
    sections = [
        CardSection(key, [*map(str, lines)], [*map(str, hints)]) for key, lines, hints in card.sections()
    ]
    return CardPart(
        request=request,
        topics=card.topics,
        title=str(card.title),
        colour=card.colour,
        sections=sections,
        fields=card.fields,
        content=card.content,
        pings=card.pings,
        upload=upload,
        thumbnail=card.thumbnail,
        as_text=card.as_text,
    )


def may_join_another(card: Card) -> bool:
    """Whether an edit can carry all of this card. An edit notifies nobody, and brings no picture."""
    return not (card.pings or card.upload or card.thumbnail or card.portraits)


def card_about(record: Record, topic: str) -> int | None:
    """The newest message that tells this topic and is not undone."""
    for message, card in reversed(record.cards.items()):
        if not card.withdrawn and any(topic in part.topics and not part.undone for part in card.parts):
            return message
    return None


def words_of(posted: PostedCard, table: Table) -> list[Message]:
    """The card as it should read now, without its controls."""
    first, *later = posted.parts
    card = Card(table.desk.settings, first.colour)
    card.title, card.content, card.pings, card.as_text = (
        first.title,
        first.content,
        first.pings,
        first.as_text,
    )
    card.upload, card.thumbnail, card.fields = first.upload, first.thumbnail, first.fields[:]
    sections = first.sections
    for part in later:
        if not part.undone:
            heading = [CardSection("", [f"**{part.title}**"], [])] if part.title else []
            sections = _joined(sections, heading + part.sections)
            card.colour = card.colour if part.colour == INK else part.colour
            card.fields += part.fields
    card.lines = [line for section in sections for line in section.lines]
    if posted.withdrawn:
        card.colour = INK
        card.line("↩️ **This was undone.**")
    else:
        card.hints = [hint for section in sections for hint in section.hints]
    return lay_out(card, table.id)


def _joined(earlier: list[CardSection], later: list[CardSection]) -> list[CardSection]:
    """A later section takes the place of the earlier ones that have its key. The others go at the end."""
    keys = {section.key for section in later if section.key}
    joined = []
    for section in earlier:
        if section.key in keys:
            joined += [each for each in later if each.key == section.key]
            later = [each for each in later if each.key != section.key]
        else:
            joined.append(section)
    return joined + later
