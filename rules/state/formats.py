"""The stored form of the models: JSON with a version.

To change a model in a way that old JSON does not fit, add a step to `UPGRADES`. The one chain serves
the current state, undo snapshots, the log and table files.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from rules.refusal import Refusal

T = TypeVar("T")

# UPGRADES[n] takes plain data of format n + 1, with the type that is wanted, and returns format n + 2.
UPGRADES: list[Callable[[Any, Any], Any]] = []
FORMAT = len(UPGRADES) + 1

encode = msgspec.json.Encoder().encode


def decode(raw: bytes | msgspec.Raw, shape: type[T], version: int = FORMAT) -> T:
    if version == FORMAT:
        return msgspec.json.decode(raw, type=shape)
    if not 1 <= version < FORMAT:
        raise Refusal(
            "That was saved in format {version}, and this bot reads up to {known}. Upgrade the bot.",
            version=version,
            known=FORMAT,
        )
    data = msgspec.json.decode(raw)
    for upgrade in UPGRADES[version - 1 :]:
        data = upgrade(data, shape)
    return msgspec.convert(data, shape, str_keys=True)
