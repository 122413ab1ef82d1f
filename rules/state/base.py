"""The base model of play, its bounded numbers and ids, and its stored form: JSON, with documents as their ids.

A change that old JSON does not fit needs a new format, with its upgrade in `rules.upgrades`.
"""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from rules import limits
from rules.documents.base import Document
from rules.documents.table_documents import NO_DOCUMENTS, TableDocuments
from rules.limits import Name

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0, le=limits.NUMBER)]
Face = Annotated[int, Meta(ge=1, le=6)]
Id = Annotated[str, Meta(pattern=r"^[0-9a-z]{1,20}$")]
UserId = Annotated[int, Meta(ge=0, le=2**63 - 1)]

FORMAT = 3
_encode_play = msgspec.json.Encoder(enc_hook=lambda part: getattr(part, "id", None)).encode


class Model(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base class of everything that play stores.

    Defaults are left out when a model is stored, so they are part of the format.

    Models form trees, never cycles, so the garbage collector need not watch them.
    """


class Who(Model):
    """An executioner, as events and records name one."""

    id: UserId
    name: Name

    def __str__(self) -> str:
        return self.name


def _reference(value: Any) -> str:
    """Encode a document as its id, which is how stored play refers to one."""
    if isinstance(value, Document):
        return value.id
    raise NotImplementedError(type(value))


encode = msgspec.json.Encoder(enc_hook=_reference).encode


def fingerprint(documents: TableDocuments, *play: object) -> int:
    """Return a hash of these parts of play and of every document, so that what has not changed is not drawn again."""
    return hash((documents.digest, _encode_play(play)))


def decode(raw: bytes | msgspec.Raw, shape: type[T], documents: TableDocuments = NO_DOCUMENTS) -> T:
    """Read stored play. Its documents are the table's own, not copies: `Context.edit` copies one to change it."""
    return msgspec.json.decode(raw, type=shape, dec_hook=documents.get)
