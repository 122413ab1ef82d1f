"""From an upload to a hunt whose pictures are fit to keep."""

from typing import NamedTuple

from cogs.pictures.uploads import StoredPicture, accept_picture
from rules.documents.plan import Plan
from rules.events.files import Remark
from rules.files.hunt_file import HuntFile
from rules.files.remarks import Remarks
from rules.refusal import Refusal


class UploadedHunt(NamedTuple):
    plan: Plan
    pictures: list[StoredPicture]
    remarks: list[Remark]


async def accept_hunt(file: HuntFile) -> UploadedHunt:
    """Make a hunt file's pictures fit to keep. One that is refused costs the hunt only that picture."""
    stored, remarks = {}, Remarks()
    for key, (name, picture) in file.pictures.items():
        try:
            stored[key] = await accept_picture(picture, name)
        except Refusal as refusal:
            remarks.add("bad picture", str(refusal))
            continue
        if stored[key].was_animated:
            remarks.add("animated picture", name)
    elsewhere = {key: key for key in file.plan.picture_ids() - file.pictures.keys()}
    file.plan.swap_pictures(elsewhere | {key: picture.id for key, picture in stored.items()})
    return UploadedHunt(file.plan, list(stored.values()), file.remarks + remarks.listed())
