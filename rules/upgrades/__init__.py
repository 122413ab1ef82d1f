"""What released versions stored, turned into the current format. The database and table files share it."""

from typing import Any

Data = dict[str, Any]
