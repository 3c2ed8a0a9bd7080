"""The command line of the Vulkan generator."""

import argparse
import sys
from pathlib import Path

from ..errors import GeneratorError
from ..render import write_changed
from .registry import read_registry
from .render import render
from .table import read_table

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator.vulkan")
    parser.add_argument("registry", type=Path, help="the path of vk.xml")
    parser.add_argument("grammar", type=Path, help="the path of spirv.core.grammar.json")
    parser.add_argument("output", type=Path, help="the folder to write into")
    arguments = parser.parse_args()
    try:
        table = read_table(HERE / "vulkan.toml", HERE / "call_numbers.txt")
        files = render(read_registry(arguments.registry), table, arguments.grammar)
        write_changed(files, arguments.output)
    except (GeneratorError, OSError) as error:
        sys.exit(f"generator: {error}")


if __name__ == "__main__":
    main()
