"""Fills the templates from the IDL, the table and the call numbers."""

from pathlib import Path

import jinja2

from .call_numbers import read_call_numbers
from .calls import find_calls
from .families import find_families, iid_literal
from .forwarders import forwarded_methods
from .idl import Idl
from .table import Table
from .walks import Walks, enumerator

TEMPLATES = Path(__file__).parent / "templates"
BANNER = "// Generated from d3d12.idl by generator/templates/{}. Do not edit.\n"


def environment_for(templates: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(idl: Idl, table: Table, numbers_path: Path) -> dict[str, str]:
    """The text of each generated file, by its name."""
    families = find_families(idl, table)
    walks = Walks(idl, table)
    calls = find_calls(families, walks)
    numbers = read_call_numbers(numbers_path, ["View", *(call.id for call in calls)])
    forwarded = {family.name: forwarded_methods(family, walks) for family in families}
    payloads = {
        enum: {
            enumerator(idl, enum, f"TYPE_{suffix}"): type_
            for type_, suffixes in types.items()
            for suffix in suffixes.split()
        }
        for enum, types in table.payloads.items()
    }
    for name in [*table.packed, *(name for types in table.payloads.values() for name in types)]:
        walks.reach(name)

    environment = environment_for(TEMPLATES)
    environment.filters["iid"] = iid_literal
    context = {
        "idl": idl,
        "table": table,
        "families": families,
        "calls": sorted(calls, key=lambda call: numbers[call.id]),
        "numbers": numbers,
        "forwarded": forwarded,
        "payloads": payloads,
        "structs": list(walks.structs.values()),
        "holders": [name for name in walks.structs if walks.holds_objects(name)],
    }
    return {
        name.removesuffix(".j2"): BANNER.format(name)
        + environment.get_template(name).render(context)
        for name in environment.list_templates(extensions=["j2"])
    }


def write_changed(files: dict[str, str], folder: Path) -> None:
    """Leaves a file alone if its text is the same, so that nothing is compiled again."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            path.write_bytes(text.encode())
