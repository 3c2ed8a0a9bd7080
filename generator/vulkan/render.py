"""Fills the templates from vk.xml and the table."""

from pathlib import Path

from ..render import environment_for
from .calls import device_commands, find_calls
from .facts import find_enablers, find_formats
from .registry import Registry
from .scope import find_scope
from .shapes import Shapes
from .table import Table

TEMPLATES = Path(__file__).parent / "templates"
BANNER = "// Generated from vk.xml by generator/vulkan/templates/{}. Do not edit.\n"


def version_literal(version: str) -> str:
    return f"VK_API_VERSION_{version.replace('.', '_')}" if version else "0"


def render(registry: Registry, table: Table, grammar: Path) -> dict[str, str]:
    """The text of each generated file, by its name."""
    scope = find_scope(registry, table)
    shapes = Shapes(registry, table, scope)
    calls = find_calls(registry, table, scope, shapes)
    for name in table.infos:
        shapes.add_struct(name)
    shapes.enums["VkResult"] = None
    numbers = {name: value for value, name in registry.constants["VkStructureType"].items()}
    tagged = [each for each in shapes.structs.values() if each.tag]

    environment = environment_for(TEMPLATES)
    environment.filters["version"] = version_literal
    context = {
        "registry": registry,
        "scope": scope,
        "calls": calls,
        "commands": device_commands(registry, scope),
        "structs": shapes.structs,
        "tagged": sorted(tagged, key=lambda each: numbers[each.tag]),
        "sized": sorted(
            (each for each in registry.structs.values() if each.tag and each.name in scope.sources),
            key=lambda each: numbers[each.tag],
        ),
        "dropped": sorted(numbers[registry.structs[name].tag] for name in table.dropped),
        "enums": {name: sorted(registry.constants.get(name, {}).items()) for name in shapes.enums},
        "formats": find_formats(registry),
        "enablers": find_enablers(registry, scope, grammar),
    }
    return {
        name.removesuffix(".j2"): BANNER.format(name)
        + environment.get_template(name).render(context)
        for name in environment.list_templates(extensions=["j2"])
    }
