"""The pictures that come with a hunt: beside it in a zip, or inside it as `data:` addresses."""

import binascii
import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2s
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple
from urllib.parse import unquote

from rules import limits
from rules.events.uploads import RemarkKind
from rules.files.archive import picture_at
from rules.files.mistakes import Remarks, fold_key, shorten
from rules.refusal import Refusal
from rules.store import SPOILER

PICTURE_NAME = re.compile(r"\.(?:png|jpe?g|jfif|gif|webp|avif|bmp|tiff?|heic|svg)$", re.IGNORECASE)
WEB_ADDRESS = re.compile(r"(?:https?:)?//", re.IGNORECASE)

_STEP = 256 * 1024  # scanned at once, so that a worker thread soon lets the event loop run
_DATA_ADDRESS = re.compile(rb"data:image/[\w.+-]{1,30};base64,")
_BASE64 = re.compile(rb"[A-Za-z0-9+/]*+")
_LONGEST_START = 50


class Enclosed(NamedTuple):
    name: str
    data: bytes


class Enclosures:
    """The picture files that came with an uploaded hunt, and which of them its text uses."""

    def __init__(self, remarks: Remarks) -> None:
        self.used: dict[str, Enclosed] = {}  # by the id that the plan has for it
        self._remarks = remarks
        self._files: dict[str, bytes] = {}
        self._paths: dict[str, list[str]] = {}  # by file name, as `_as_uploaded` spells it
        self._page_folders: set[str] = set()
        self._ids: dict[str, str] = {}

    def add(self, path: str, data: bytes) -> None:
        """Keep a file that came with a hunt, by its path, refusing too many."""
        if len(self._files) >= 5 * limits.HUNT_PICTURES:
            raise _too_many()
        self._files[path] = data
        self._paths.setdefault(_as_uploaded(path), []).append(path)

    def add_pages(self, paths: Iterable[str]) -> None:
        """Note the folders that the hunt's pages are in, so that a picture is matched to its own page."""
        self._page_folders.update(dirname(_comparable(path)) for path in paths)

    def take_from(self, document: bytes) -> bytes:
        """Collect the pictures that a document embeds as `data:` addresses, and return it with file names instead."""
        kept, taken, at = [], 0, 0
        while at < len(document):
            start = _DATA_ADDRESS.search(document, at, at + _STEP + _LONGEST_START)
            if start is None:
                at += _STEP
                continue
            name = f"image{len(self._files) + 1}.inside.png"
            data, at = _decode(document, start.end())
            self.add(name, data)
            kept += [document[taken : start.start()], name.encode()]
            taken = at
        return b"".join([*kept, document[taken:]])

    def find(self, address: str, page: str) -> str | None:
        """Return the path of the file that an address on a page means, or None.

        It is the file beside that page, or else the only one that fits.
        """
        folder = dirname(_comparable(page))
        for written in () if WEB_ADDRESS.match(address) else (address, unquote(address)):
            wanted = _comparable(written)
            known = {path: _comparable(path) for path in self._paths.get(_as_uploaded(written), ())}
            ending = "/" + wanted.lstrip("./")
            free = [path for path in known if not self._is_another_pages(known[path], folder)]
            for found in (
                [path for path in known if known[path] == normpath(join(folder, wanted))],
                [path for path in known if "/" in wanted and f"/{known[path]}".endswith(ending)],
                [path for path in free if basename(known[path]) == basename(wanted)],
                [path for path in free if fold_key(basename(path)) == fold_key(basename(wanted))],
                [path for path in free if "/" not in path and path.isascii()],
            ):
                if len({self._files[path] for path in found}) == 1:
                    return found[0]
        return None

    def _is_another_pages(self, path: str, folder: str) -> bool:
        """Whether a file stands beside a page in another branch of the zip, and only shares a name."""
        beside, own = f"{dirname(path)}/".lstrip("/"), f"{folder}/".lstrip("/")
        return dirname(path) in self._page_folders and not (beside.startswith(own) or own.startswith(beside))

    def id_of(self, address: str, page: str) -> str:
        """Return the id of the picture at an address, and mark it as used.

        A missing one gives "" and a remark, but one that an export left to another part keeps its id.
        """
        path = self.find(address, page)
        if path is None and (exported := picture_at(address)):
            return exported
        if path is None:
            kind: RemarkKind = "web picture" if WEB_ADDRESS.match(address) else "missing picture"
            self._remarks.add(kind, shorten(unquote(address)))
            return ""
        if path not in self._ids:
            hidden = b"spoiler" * basename(path).startswith(SPOILER)  # so it is not taken for an open copy
            self._ids[path] = blake2s(self._files[path], digest_size=10, person=hidden).hexdigest()
            self.used.setdefault(self._ids[path], Enclosed(shorten(basename(path)), self._files[path]))
        if len(self.used) > limits.HUNT_PICTURES:
            raise _too_many()
        return self._ids[path]

    def unused(self) -> dict[str, bytes]:
        """Return the picture files that the hunt's text never refers to, by path."""
        return {path: data for path, data in self._files.items() if path not in self._ids}


def _comparable(path: str) -> str:
    """Return a path without what differs between systems: slashes, case, and how accents and spaces are encoded."""
    return normpath(unicodedata.normalize("NFKC", path[: limits.TEXT].replace("\\", "/")).casefold())


def _as_uploaded(path: str) -> str:
    """Reduce a file's name to the letters and digits that survive Discord's renaming of uploads."""
    return re.sub(r"[^a-z0-9]", "", fold_key(basename(path.replace("\\", "/")).removeprefix(SPOILER)))


def _decode(document: bytes, at: int) -> tuple[bytes, int]:
    """Decode the base64 that starts at `at`, and return its bytes and where it ends."""
    pieces = []
    while (run := _BASE64.match(document, at, at + _STEP)) and run[0]:
        letters = run[0][: -1 if len(run[0]) % 4 == 1 else None]  # a lone last letter is less than a byte
        pieces.append(binascii.a2b_base64(letters + b"=="))
        at = run.end()
    return b"".join(pieces), at + document[at : at + 2].count(b"=")


def _too_many() -> Refusal:
    """Build the refusal for a hunt with too many pictures."""
    return Refusal("A hunt can have {limit} pictures, and that file has more.", limit=limits.HUNT_PICTURES)
