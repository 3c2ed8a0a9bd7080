"""The generator's command line."""

import argparse
import sys
from pathlib import Path

from .errors import GeneratorError
from .idl import parse
from .render import render, write_changed
from .table import read_table

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator")
    parser.add_argument("idl", type=Path, help="the path of d3d12.idl")
    parser.add_argument("output", type=Path, help="the folder to write into")
    arguments = parser.parse_args()
    try:
        table = read_table(HERE / "d3d12.toml")
        files = render(parse(arguments.idl), table, HERE / "call_numbers.txt")
        write_changed(files, arguments.output)
    except (GeneratorError, OSError) as error:
        sys.exit(f"generator: {error}")


if __name__ == "__main__":
    main()
