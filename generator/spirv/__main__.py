"""The command line that writes SPIR-V's tables."""

import argparse
import sys
from pathlib import Path

from .tables import render


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator.spirv")
    parser.add_argument("grammars", type=Path, help="the folder of spirv.core.grammar.json")
    parser.add_argument("output", type=Path, help="the file to write")
    arguments = parser.parse_args()
    try:
        text = render(arguments.grammars)
        arguments.output.parent.mkdir(parents=True, exist_ok=True)
        arguments.output.write_text(text, encoding="utf-8")
    except OSError as error:
        sys.exit(f"generator.spirv: {error}")
    except KeyError as error:
        sys.exit(f"generator.spirv: the grammar has changed at {error}; see tables.py")


if __name__ == "__main__":
    main()
