"""The manual's sample hunt, and ways to send it."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

MANUAL = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
COLD_HARBOUR = re.findall(r"(?s)```markdown\n(.*?)```", MANUAL)[0]  # the first example is the hunt


def edited(old, new, text=COLD_HARBOUR):
    assert old in text
    return text.replace(old, new)


def zip_of(members, method=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for path, data in members.items():
            archive.writestr(path, data)
    return buffer.getvalue()
