"""A quick part of `./dev conformance`."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from product import RUNTIME, RUNTIME_FLAGS, execute

pytestmark = pytest.mark.usefixtures("usual_heaps")

EXPECTED = {
    "test_draw_indexed_instanced": "verified",
    "test_cs_uav_store": "verified",
    "test_execute_indirect": "verified",
    "test_create_heap": "compared nothing",
    "test_swapchain_backbuffer_index": "verified",
}
if not RUNTIME:  # vkd3d-proton fails it bare in most runs, but not in all.
    EXPECTED["test_object_interface"] = "compared nothing"


@pytest.mark.parametrize("more", [[], ["--runtime", "cpu"]], ids=["driver", "cpu"])
def test_a_few_outside_tests_keep_their_outcome_and_verify(tmp_path, more):
    junit = tmp_path / "results.xml"
    done = execute(
        *(sys.executable, "-m", "conformance", "--junit", junit, *RUNTIME_FLAGS, *more),
        *("--api", "d3d12"),
        *("--only", f"^({'|'.join(EXPECTED)})$"),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "scripts")},
    )
    cases = ElementTree.parse(junit).iter("testcase")
    assert {case.get("name"): case.findtext("system-out") for case in cases} == EXPECTED
    assert "vkd3d/d3d12" in done.stdout


def test_the_layer_lies_beneath_both_translations(tmp_path):
    junit = tmp_path / "results.xml"
    execute(
        *(sys.executable, "-m", "conformance", "--junit", junit, "--api", "vulkan"),
        *("--only", "^(test_cs_uav_store|test_draw_uav_only)$"),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "scripts")},
    )
    cases = list(ElementTree.parse(junit).iter("testcase"))
    assert {case.findtext("system-out") for case in cases} == {"verified"}
    assert len({case.get("classname") for case in cases}) == 2
