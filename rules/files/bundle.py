"""An export with pictures: a zip of its document and of them, and further zips for those that do not fit."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules import limits
from rules.files.archive import unzip, zipped
from rules.files.reading import other_format
from rules.pictures import Pictures, file_name_of
from rules.refusal import Refusal

_PICTURE_PATH = re.compile(r"pictures/([0-9a-f]{20})\.webp")
_PICTURE_FIRST = re.compile(rb"PK\x03\x04.{26}" + _PICTURE_PATH.pattern.encode(), re.DOTALL)
_ZIP_OVERHEAD = 200  # for each member


class Bundle(NamedTuple):
    document: bytes | None  # None: it is one of the further parts
    pictures: dict[str, bytes]  # by path, and not checked yet


def path_of(picture: str) -> str:
    return f"pictures/{file_name_of(picture)}"


def picture_at(path: str) -> str | None:
    """The id in a path that an export wrote."""
    found = _PICTURE_PATH.fullmatch(path)
    return found[1] if found else None


def share_out(document_size: int, sizes: Mapping[str, int]) -> list[list[str]]:
    """The ids of the pictures in each part. The first has the document too."""
    parts: list[list[str]] = [[]]
    room = limits.EXPORT_PART_BYTES - document_size
    for picture, size in sorted(sizes.items()):
        if size + _ZIP_OVERHEAD > room or len(parts[-1]) == limits.HUNT_PICTURES:
            parts.append([])
            room = limits.EXPORT_PART_BYTES
        parts[-1].append(picture)
        room -= size + _ZIP_OVERHEAD
    return parts


def bundle(documents: Mapping[str, bytes], pictures: Pictures) -> bytes:
    return zipped({**documents, **{path_of(picture): data for picture, data in pictures.items()}})


def is_further_part(data: bytes) -> bool:
    return bool(_PICTURE_FIRST.match(data)) and all(map(picture_at, unzip(data)))


def unbundle(data: bytes, ending: str) -> Bundle:
    """The document is the member with that ending, or the file itself if that is no zip."""
    if other_format(data) != "a zip":
        return Bundle(data, {})
    members = unzip(data)
    documents = [members.pop(path) for path in list(members) if path.lower().endswith(ending)]
    if len(documents) > 1 or not (documents or is_further_part(data)):
        raise Refusal(f"That is a zip, and it has to hold exactly one `{ending}` file, as an export does.")
    return Bundle(documents[0] if documents else None, members)
