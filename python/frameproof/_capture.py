"""The questions that a capture answers. The engine finds and decodes every value."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from frameproof._engine import BadInput, Outcome, StrPath, Unknown, flags, run
from frameproof._rows import (
    Checkpoint,
    Draw,
    Event,
    Finding,
    Gap,
    Pass,
    Report,
    Resource,
    Row,
    SomeRow,
    as_numbers,
    as_objects,
    as_row,
)


def _require_known(answer: dict[str, Any], what: str) -> None:
    """An answer with no `source` is that of a checkpoint."""
    if answer.get("source") == "unknown":
        missing = answer["missing"]
        reason = answer.get("reason") or (missing[-1]["reason"] if missing else "no copy holds it")
        raise Unknown(f"{what} is unknown: {reason}")
    _require_confirmed(answer, what)


def _require_confirmed(answer: dict[str, Any], what: str) -> None:
    replay = answer.get("replay")
    if replay and replay["agrees"] is None:
        raise Unknown(f"{what} was redone, and no live checkpoint can confirm it")
    if replay and not replay["agrees"]:
        raise Unknown(f"{what} was redone, and departs from checkpoint {replay['checkpoint']}")


class Capture:
    """A .frame file.

    With the runtime "none", every value is one that the program's own run had. "cpu", or a
    driver, redoes the work for those that the file lacks.

    A resource is an id or a name. It is read as `event` found it, as `after` left it, or else as
    the capture left it.
    """

    def __init__(
        self, path: StrPath, *, runtime: StrPath = "none", executable: StrPath = "frameproof"
    ) -> None:
        self.path = Path(path).absolute()
        self.runtime = runtime
        self.executable = executable
        self._last_event()  # It refuses what is no capture.

    def __repr__(self) -> str:
        return f"Capture({str(self.path)!r})"

    def ask(self, command: str, *words: object) -> Any:
        """What `frameproof COMMAND FILE WORDS --json` prints, also if it is unknown or differs."""
        return as_objects(run(self.executable, self._words(command, words)).answer())

    def info(self) -> Row:
        return as_row(Row, self._run("info").answer())

    def sql(self, query: str) -> list[Row]:
        return self._rows(Row, "sql", query)

    def gaps(self) -> list[Gap]:
        return self._rows(Gap, "sql", "SELECT * FROM gaps")

    def events(self, call: str | None = None) -> list[Event]:
        return self._rows(Event, "events", call=call)

    def passes(self) -> list[Pass]:
        found = self._rows(Pass, "passes")
        for each in found:
            each.checkpoints = [as_row(Checkpoint, vars(row)) for row in each.checkpoints]
        return found

    def draws(self, marker: str | None = None) -> list[Draw]:
        return self._rows(Draw, "draws", marker=marker)

    def resources(self, name: str | None = None) -> list[Resource]:
        return self._rows(Resource, "resources", name=name)

    def checkpoints(self, kind: str | None = None) -> list[Checkpoint]:
        return self._rows(Checkpoint, "checkpoints", kind=kind)

    def find(self, text: str) -> list[Row]:
        return self._rows(Row, "find", text)

    def check(self, *, run: bool = False) -> Report:
        """With `run`, the shaders are run on the CPU too."""
        report = as_row(Report, self._run("check", run=run, limit=2**32).answer())
        report.findings = [as_row(Finding, vars(row)) for row in report.findings]
        return report

    def draw(self, event: int) -> Draw:
        """With its bindings and its state."""
        return as_row(Draw, self._run("draw", event, runtime=self.runtime).answer())

    def constants(self, event: int, stage: str) -> dict[str, Any]:
        """The named constants of a stage such as "ps", by "block.name". None is unknown."""
        found = {}
        for binding in self._run("draw", event, runtime=self.runtime).answer()["bindings"]:
            if binding["stage"] != stage.lower() or not binding.get("values"):
                continue
            _require_confirmed(binding, f"the block {binding['name']!r}")
            for each in binding["values"]:
                name = ".".join(filter(None, (binding["name"], each["name"])))
                if name in found:
                    raise BadInput(f"several constants are named {name!r}; draw() has them all")
                found[name] = as_numbers(each["value"])
        return found

    def image(
        self,
        resource: int | str | None = None,
        *,
        event: int | None = None,
        after: int | None = None,
        mip: int = 0,
        slice: int = 0,
        plane: int = 0,
        sample: int = 0,
        format: str | None = None,
    ) -> NDArray[Any]:
        """The values that a shader would load, by [y, x, channel], or for a volume [z, y, x, c].

        With no resource, it is the image that was last presented.
        """
        place = self._texture_at(resource, event, after)
        if mip or slice or plane:
            texture = as_row(Resource, self._run("resource", place["resource"]).answer())
            if not (0 <= mip < texture.mips and 0 <= slice < texture.slices):
                raise BadInput(
                    f"resource {texture.id} has no mip {mip} of slice {slice}: its mips run to"
                    f" {texture.mips - 1}, and its slices to {texture.slices - 1}"
                )
            place["subresource"] = mip + texture.mips * (slice + texture.slices * plane)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "image.npy")
            answer = self._run(
                "export", output=file, sample=sample, format=format, **place
            ).answer()
            _require_known(answer, "that image")
            if format is None and (formats := answer["files"][0].get("viewed_as")):
                raise Unknown(f"that image is viewed as {', '.join(formats)}; choose with format=")
            values: NDArray[Any] = np.load(file)
            return values

    def pixel(
        self,
        resource: int | str | None,
        x: int,
        y: int,
        *,
        event: int | None = None,
        after: int | None = None,
        mip: int = 0,
        slice: int = 0,
        plane: int = 0,
        sample: int = 0,
        format: str | None = None,
    ) -> NDArray[Any]:
        """One texel's channels, as image() has them. Integers have 64 bits."""
        place = self._texture_at(resource, event, after)
        place |= {"mip": mip, "slice": slice, "plane": plane, "sample": sample, "format": format}
        answer = self._run("pixel", x, y, **place).answer()
        _require_known(answer, "that texel")
        (step,) = answer["history"]
        if step["value"] is None or (answer["format_note"] and format is None):
            raise Unknown(answer["format_note"] or f"the format {step['format']} is not decoded")
        is_integer = all(isinstance(each, int) for each in step["value"])
        return np.array(as_numbers(step["value"]), np.int64 if is_integer else np.float32)

    def buffer(
        self,
        resource: int | str | Checkpoint,
        dtype: DTypeLike = np.uint8,
        *,
        event: int | None = None,
        after: int | None = None,
    ) -> NDArray[Any]:
        """All of a buffer, or the part that a checkpoint holds, as an array of `dtype`."""
        place = self._buffer_at(resource, event, after)
        # Export would give a texture's bytes too, and this refuses one.
        self._run("buffer", layout="uint16_t half_word", count=1, **place).answer()
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "buffer.raw")
            _require_known(self._run("export", output=file, **place).answer(), "that buffer")
            size, stride = file.stat().st_size, np.dtype(dtype).itemsize
            if stride == 0 or size % stride:
                raise BadInput(f"its {size} bytes are no whole number of elements of {stride}")
            return np.fromfile(file, dtype)

    def buffer_rows(
        self,
        resource: int | str | Checkpoint,
        layout: str | None = None,
        *,
        event: int | None = None,
        after: int | None = None,
        offset: int | None = None,
        first: int = 0,
        count: int | None = None,
    ) -> list[Row]:
        """Rows by the reflection of a shader that binds it, or by HLSL members. None is unknown."""
        place = self._buffer_at(resource, event, after) | {"layout": layout, "offset": offset}
        rows: list[Row] = []
        wanted = 1
        while count is None or len(rows) < count:
            page = self._run("buffer", first=first + len(rows), count=wanted, **place).answer()
            _require_confirmed(page, "that buffer")
            names = [column["name"] for column in page["columns"]]
            for row in page["rows"]:
                rows.append(as_row(Row, dict(zip(names, as_numbers(row["values"]), strict=True))))
            total: int = page["total_rows"] - first
            count = total if count is None else min(count, total)
            # The command gives at most 100,000 rows and 8 million numbers, of 2 bytes or more.
            wanted = min(count - len(rows), 100_000, max(8_000_000 // page["stride"], 1))
        return rows

    def _words(self, command: str, words: Sequence[object]) -> list[str]:
        return [command, str(self.path), "--json", *map(str, words)]

    def _run(self, command: str, /, *positional: object, **named: object) -> Outcome:
        words = [*flags(**named), *(["--", *positional] if positional else [])]
        return run(self.executable, self._words(command, words))

    def _rows(
        self, row: type[SomeRow], command: str, /, *positional: object, **named: object
    ) -> list[SomeRow]:
        return [as_row(row, each) for each in self._run(command, *positional, **named).answer()]

    def _last_event(self) -> int:
        rows = self.sql("SELECT id FROM events ORDER BY id DESC LIMIT 1")
        return int(rows[0].id) if rows else 0

    def _at(self, resource: int | str, event: int | None, after: int | None) -> dict[str, object]:
        if event is None and after is None:
            after = self._last_event()
        return {"resource": resource, "event": event, "after": after, "runtime": self.runtime}

    def _buffer_at(
        self, resource: int | str | Checkpoint, event: int | None, after: int | None
    ) -> dict[str, object]:
        if not isinstance(resource, Checkpoint):
            return self._at(resource, event, after)
        if event is not None or after is not None:
            raise BadInput("a checkpoint has its own moment; leave out event and after")
        return {"checkpoint": resource.id}

    def _texture_at(
        self, resource: int | str | None, event: int | None, after: int | None
    ) -> dict[str, object]:
        if resource is not None:
            return self._at(resource, event, after)
        # An earlier Present's image must not stand for one that the capture left out.
        presented = self.sql(
            "SELECT DISTINCT resource, event FROM checkpoints WHERE kind = 'present' AND event ="
            " (SELECT id FROM events WHERE call LIKE '%Present%' ORDER BY id DESC LIMIT 1)"
        )
        if len(presented) != 1:
            raise Unknown(
                f"the capture holds {len(presented)} images of its last Present; name a resource"
            )
        if event is None and after is None:
            event = presented[0].event
        return self._at(presented[0].resource, event, after)
