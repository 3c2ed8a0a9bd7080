"""Fixtures that several files of tests share."""

import os

import pytest
from planted_runs import planted

__all__ = ["planted", "usual_heaps"]


@pytest.fixture(scope="module")
def usual_heaps():
    """Takes back `./dev test`'s quicker descriptor heaps, which Wine reads at another time."""
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("VKD3D_CONFIG") == "virtual_heaps":
            patch.delenv("VKD3D_CONFIG")
        yield
