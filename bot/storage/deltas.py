"""Storing an old version of a document as its difference from the next, so that an edit costs about its own size.

A document's latest version stays whole. So does the one before it, for the table to fall back on if the latest is
damaged. Each earlier one is a Zstandard frame that has its successor, its `base`, as the prefix.
"""

import sys
from collections.abc import Iterable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Its parameter is the number of a whole version, whose predecessor becomes a delta. A damaged one is never a base.
SHRINK_PREDECESSOR = """UPDATE versions AS old
    SET base = next.number, body = delta(CAST(old.body AS BLOB), CAST(next.body AS BLOB))
    FROM versions AS next
    WHERE next.number = ? AND old.number = next.previous AND old.base IS NULL AND next.base IS NULL
        AND min(length(old.body), length(next.body)) > 100
        AND crc32(CAST(old.body AS BLOB)) = old.checksum AND crc32(CAST(next.body AS BLOB)) = next.checksum"""


def delta(body: bytes, base: bytes) -> bytes:
    """Compress a document's version as its difference from `base`."""
    options: dict[int, int] = {zstd.CompressionParameter.enable_long_distance_matching: True}
    return zstd.compress(body, options=options, zstd_dict=zstd.ZstdDict(base, is_raw=True).as_prefix)


def apply_deltas(body: bytes, deltas: Iterable[bytes]) -> bytes | None:
    """Rebuild an old version from a whole one and the deltas that lead back from it. None if one cannot be read."""
    try:
        for each in deltas:
            body = zstd.decompress(each, zstd_dict=zstd.ZstdDict(body, is_raw=True).as_prefix)
    except (zstd.ZstdError, ValueError):
        return None
    return body
