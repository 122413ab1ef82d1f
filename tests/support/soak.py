"""Tests marked `soak` run briefly, and at full size when CAIN_SOAK=1."""

import os


def sized(quick, full):
    return full if os.environ.get("CAIN_SOAK") == "1" else quick
