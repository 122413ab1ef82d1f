"""Ids that this version did not write."""

import pytest

from cogs.controls.ids import read_address, read_intent
from rules.refusal import Stale


@pytest.mark.parametrize(
    "custom_id",
    ["", "vote-yes", "zz::Join:", "1f::Retired:", "1f::EraseTable:old_step=3", "1f::Stress:amount=lots"],
)
def test_a_control_from_another_version_is_explained(custom_id):
    address = read_address(custom_id)
    with pytest.raises(Stale, match="another version"):
        read_intent(address.call, {})
