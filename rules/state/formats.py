"""The stored form of play: JSON, in which a document stands as its id.

A change that old JSON does not fit needs a new format, with its upgrade in `rules.upgrades`.
"""

from typing import Any, TypeVar

import msgspec

from rules.documents.base import Document
from rules.documents.shelf import EMPTY_SHELF, Shelf

T = TypeVar("T")

FORMAT = 3


def _reference(value: Any) -> str:
    if isinstance(value, Document):
        return value.id
    raise NotImplementedError(type(value))


encode = msgspec.json.Encoder(enc_hook=_reference).encode
_encode_play = msgspec.json.Encoder(enc_hook=lambda part: getattr(part, "id", None)).encode


def fingerprint(shelf: Shelf, *play: object) -> int:
    """Changes with that play, or with any of the shelf's documents, so that what has not changed is not drawn."""
    return hash((shelf.stamp, _encode_play(play)))


def decode(raw: bytes | msgspec.Raw, shape: type[T], shelf: Shelf = EMPTY_SHELF) -> T:
    """The documents are the shelf's own, not copies: `Turn.edit` copies one before a change."""
    return msgspec.json.decode(raw, type=shape, dec_hook=shelf.get)
