"""Zip files, read in memory and within bounds, and the exports that bundle a document with its pictures."""

import re
import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rules import limits
from rules.files.mistakes import shorten
from rules.files.reading import other_format
from rules.refusal import Refusal
from rules.store import Pictures, file_name_of

MOST_MEMBERS = 1000
MOST_SWELLING = 20  # pictures hardly shrink in a zip, and prose shrinks to a third

_STEP = 1024 * 1024  # scanned at once, so that a worker thread soon lets the event loop run
_MEMBER_MARK = b"PK\x01\x02"
_CLIMBING = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_CLUTTER = re.compile(r"(?:^|/)(?:\.|__MACOSX/|Thumbs\.db$)|/$")

_PICTURE_PATH = re.compile(r"pictures/(?:SPOILER_(?=s))?([0-9a-fs][0-9a-f]{19})\.webp")
_PICTURE_FIRST = re.compile(rb"PK\x03\x04.{26}" + _PICTURE_PATH.pattern.encode(), re.DOTALL)
_ZIP_OVERHEAD = 200  # for each member


def unzip(data: bytes, *, most: int = MOST_MEMBERS) -> dict[str, bytes]:
    """Return each member by its path, without folders and hidden files."""
    if sum(data.count(_MEMBER_MARK, at, at + _STEP) for at in range(0, len(data), _STEP)) > most:
        raise Refusal("That zip holds more than {limit} files. Zip only those to load.", limit=most)
    try:
        with _opened(data) as archive:
            members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
            _check(members, len(data))
            return {
                path: _unpack(archive, member)
                for path, member in members.items()
                if not _CLUTTER.search(path.removeprefix("./"))
            }
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Refusal("That zip is damaged. Zip the files again.") from None


def zipped(members: Mapping[str, bytes]) -> bytes:
    """Return the bytes of a zip that holds these files, by path."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, data in members.items():
            archive.writestr(ZipInfo(path), data)
    return buffer.getvalue()


def _opened(data: bytes) -> ZipFile:
    """Open a zip, reading its names as UTF-8 if they can be.

    A Mac writes UTF-8 without saying so, and Windows the format's own code page.
    """
    try:
        return ZipFile(BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(BytesIO(data))


def _check(members: Mapping[str, ZipInfo], size: int) -> None:
    """Refuse a zip that points outside itself, has a password or an odd compression, or would unpack too large."""
    for path, member in members.items():
        if _CLIMBING.search(path):
            raise Refusal("“{path}” points outside that zip. Zip the files' own folder.", path=shorten(path))
        if member.flag_bits & 1:
            raise Refusal("That zip has a password. Zip the files without one.")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refusal("That zip is packed in an unusual way. Zip it again with the method Deflate.")
    room = min(max(MOST_SWELLING * size, 2 * limits.HUNT_FILE_BYTES), 2 * limits.HUNT_UPLOAD_BYTES)
    if (unpacked := sum(member.file_size for member in members.values())) > room:
        problem = "That zip would unpack to {size} MB, and the limit for one of its size is {limit} MB."
        raise Refusal(problem, size=-(-unpacked // _STEP), limit=room // _STEP)


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    """Read one file from a zip, no further than the size that it declares."""
    with archive.open(member) as file:
        return file.read(member.file_size)  # without a size, one that lies about its own is inflated whole


class Bundle(NamedTuple):
    document: bytes | None  # None: it is one of the further parts
    pictures: dict[str, bytes]  # by path, and not checked yet


def path_of(picture: str) -> str:
    """Return the path of a picture inside an export's zip."""
    return f"pictures/{file_name_of(picture)}"


def picture_at(path: str) -> str | None:
    """Return the picture's id in a path that an export wrote, or None for any other path."""
    found = _PICTURE_PATH.fullmatch(path)
    return found[1] if found else None


def share_out(document_size: int, sizes: Mapping[str, int]) -> list[list[str]]:
    """Divide pictures among the parts of an export so that each can be uploaded, and return each part's ids.

    The first part has the document too.
    """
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
    """Zip documents together with their pictures."""
    return zipped({**documents, **{path_of(picture): data for picture, data in pictures.items()}})


def is_further_part(data: bytes) -> bool:
    """Whether a file is a later part of an export: a zip that holds only its pictures."""
    return bool(_PICTURE_FIRST.match(data)) and all(map(picture_at, unzip(data)))


def unbundle(data: bytes, ending: str) -> Bundle:
    """Split an upload into its document, which is the member with this ending, and its pictures.

    A file that is no zip is the document itself.
    """
    if other_format(data) != "a zip":
        return Bundle(data, {})
    members = unzip(data)
    documents = [members.pop(path) for path in list(members) if path.lower().endswith(ending)]
    if len(documents) > 1 or not (documents or is_further_part(data)):
        raise Refusal(f"That is a zip, and it has to hold exactly one `{ending}` file, as an export does.")
    return Bundle(documents[0] if documents else None, members)
