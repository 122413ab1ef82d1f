"""Stand-ins for pictures, whose bytes are words that a test can search for."""

import re

from rules.store import picture_id

_MADE = {}


def marked_picture(words):
    """Returns its id."""
    data = words.encode()
    _MADE[picture_id(data)] = data
    return picture_id(data)


def pictures_named_in(text):
    return {key: _MADE[key] for key in re.findall(r"\b[0-9a-f]{20}\b", text) if key in _MADE}
