"""Runs a program under `frameproof capture`."""

import json
from collections.abc import Sequence
from pathlib import Path

from frameproof._capture import Capture
from frameproof._engine import FINE, INCOMPLETE, BadInput, StrPath, flags, run


def capture(
    program: Sequence[StrPath],
    output: StrPath,
    *,
    frame: int | None = None,
    options: Sequence[str] = (),
    executable: StrPath = "frameproof",
) -> Capture:
    """Captures that frame and ends the program. With no frame, the program or `options` choose.

    It gives the file that this run wrote, never an older one of that name.
    """
    if isinstance(program, str) or isinstance(options, str):
        raise BadInput('program and options are lists of words, as ["game.exe", "--windowed"]')
    chosen = flags(output=Path(output).absolute(), frame=frame, quit=frame is not None, json=True)
    outcome = run(executable, ["capture", *chosen, *options, "--", *program])
    # The program's own output comes first.
    start = outcome.output.rfind('{\n  "captures"')
    if outcome.code not in (FINE, INCOMPLETE) or start < 0:
        raise outcome.error()
    files = json.JSONDecoder().raw_decode(outcome.output, start)[0]["captures"]
    if len(files) > 1:
        names = ", ".join(each["file"] for each in files)
        raise BadInput(f"the program was captured more than once; open one of {names}")
    # Gaps stay with the file, where the assertions see them. Any other shortfall would be lost.
    if not files or (outcome.code == INCOMPLETE and not files[0]["gaps"]):
        raise outcome.error()
    return Capture(files[0]["file"], executable=executable)
