"""The generator refuses an API that its table does not cover, and keeps call numbers fixed."""

import copy
import dataclasses
import hashlib
import os
from pathlib import Path

import pytest

from generator.call_numbers import read_call_numbers
from generator.errors import GeneratorError
from generator.idl import parse
from generator.render import render, write_changed
from generator.table import read_table

GENERATOR = Path(__file__).parents[2] / "generator"
NUMBERS = GENERATOR / "call_numbers.txt"
IDL_DIR = Path(os.environ.get("DIRECTX_IDL_DIR", "/usr/include/directx"))

NEWER_LIST = """
[uuid(00000000-0000-0000-0000-000000000001)]
interface ID3D12GraphicsCommandList99 : ID3D12GraphicsCommandList10 {{
    void Teleport({});
}}
"""


@pytest.fixture(scope="module")
def installed():
    return parse(IDL_DIR / "d3d12.idl")


@pytest.fixture
def table():
    return read_table(GENERATOR / "d3d12.toml")


@pytest.fixture
def with_new_method(installed, tmp_path):
    def extend(parameters):
        path = tmp_path / "newer.idl"
        path.write_text(NEWER_LIST.format(parameters))
        idl = copy.deepcopy(installed)
        idl.interfaces.update(parse(path).interfaces)
        return idl

    return extend


def classify(table, method, how):
    rule = table.families["GraphicsCommandList"]
    listed = {how: f"{getattr(rule, how)} {method}"}
    table.families["GraphicsCommandList"] = dataclasses.replace(rule, **listed)


def test_an_unclassified_method_fails(with_new_method, table):
    with pytest.raises(GeneratorError, match="List99::Teleport is not classified"):
        render(with_new_method(""), table, NUMBERS)


@pytest.mark.parametrize(
    ("method", "message"), [("Close", "classified twice"), ("Teleport", "which the IDL lacks")]
)
def test_a_wrong_classification_fails(installed, table, method, message):
    classify(table, method, "passed")
    with pytest.raises(GeneratorError, match=message):
        render(installed, table, NUMBERS)


def test_a_new_call_needs_only_a_class_and_the_next_number(with_new_method, table, tmp_path):
    idl = with_new_method("ID3D12Resource* pWhat")
    classify(table, "Teleport", "encoded")
    with pytest.raises(GeneratorError, match=r"Append:\n\d+ ListTeleport") as refusal:
        render(idl, table, NUMBERS)

    line = str(refusal.value).splitlines()[-1]
    numbers = tmp_path / "numbers.txt"
    numbers.write_text(NUMBERS.read_text() + line)
    files = render(idl, table, numbers)
    assert f"ListTeleport = {line.split()[0]}," in files["calls.h"]
    assert "Teleport(unwrapped(pWhat))" in files["forwarders.h"]


def test_a_pointer_of_unknown_length_fails(with_new_method, table):
    classify(table, "Teleport", "encoded")
    with pytest.raises(GeneratorError, match="Teleport.pData is a const void"):
        render(with_new_method("const void* pData"), table, NUMBERS)


def test_a_union_without_a_selector_fails(installed, table):
    del table.unions["D3D12_RESOURCE_BARRIER"]
    with pytest.raises(GeneratorError, match="D3D12_RESOURCE_BARRIER has a union"):
        render(installed, table, NUMBERS)


def test_the_published_call_numbers_have_not_changed():
    lines = [line for line in NUMBERS.read_text().splitlines() if not line.startswith("#")]
    digest = hashlib.sha256("\n".join(lines[:124]).encode()).hexdigest()
    assert digest[:16] == "137cab3a243af400", "captures hold these numbers: only append"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 View\n2 B\n1 A\n", "only add lines at the end"),
        ("0 View\n1 A\n2 A\n", "only add lines at the end"),
        ("0 View\n1 A\n2 B\n3 Gone\n", "Gone can be in captures"),
    ],
)
def test_reordered_or_retired_numbers_fail(tmp_path, text, message):
    path = tmp_path / "numbers.txt"
    path.write_text(text)
    with pytest.raises(GeneratorError, match=message):
        read_call_numbers(path, ["View", "A", "B"])


def test_only_changed_files_are_written(tmp_path):
    write_changed({"same.h": "a", "other.h": "a"}, tmp_path)
    os.utime(tmp_path / "same.h", (0, 0))
    write_changed({"same.h": "a", "other.h": "b"}, tmp_path)
    assert (tmp_path / "same.h").stat().st_mtime == 0
    assert (tmp_path / "other.h").read_text() == "b"
