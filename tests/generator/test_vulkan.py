"""The Vulkan generator shows a program only what is handled, and keeps call numbers fixed."""

import dataclasses
import hashlib
from pathlib import Path

import pytest

from generator.errors import GeneratorError
from generator.vulkan.registry import read_registry
from generator.vulkan.render import render
from generator.vulkan.scope import find_scope, holds
from generator.vulkan.table import read_table

HERE = Path(__file__).parents[2] / "generator/vulkan"
GRAMMAR = Path("/usr/include/spirv/unified1/spirv.core.grammar.json")
TABLE = read_table(HERE / "vulkan.toml", HERE / "call_numbers.txt")


@pytest.fixture(scope="module")
def registry():
    return read_registry(Path("/usr/share/vulkan/registry/vk.xml"))


def test_what_changes_work_is_hidden_and_so_is_what_rests_on_it(registry):
    shown = set(find_scope(registry, TABLE).extensions)
    assert {"VK_KHR_push_descriptor", "VK_EXT_shader_atomic_float", "VK_KHR_swapchain"} <= shown
    assert not {"VK_KHR_acceleration_structure", "VK_KHR_ray_query", "VK_NV_glsl_shader"} & shown


def test_a_new_extensions_calls_must_be_numbered(registry):
    table = dataclasses.replace(TABLE, extensions=TABLE.extensions | {"VK_EXT_shader_object"})
    with pytest.raises(GeneratorError, match="append these lines(.|\n)*CmdBindShadersEXT"):
        render(registry, table, GRAMMAR)


def test_conditions_are_read_from_left_to_right():
    assert holds("(a+b),c", "c".__eq__) and not holds("a,b+c", "a".__eq__)


def test_saved_files_keep_their_call_numbers():
    digest = hashlib.sha256(" ".join(TABLE.calls[:143]).encode()).hexdigest()
    assert digest.startswith("c2c1d7cb10db526d")
