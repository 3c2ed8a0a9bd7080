"""Steps through the scene `stepped` of either API, under `frameproof run`."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

from product import FRAMEPROOF, RUNTIME_FLAGS, WINDOWS, execute, own_copy, query
from vulkan_runs import SCENES, VALIDATION, complaints


class Ran(NamedTuple):
    """What one step left. The last two are the program's own queries around its right draw."""

    word: int
    left: int = 7
    right: int = 9
    samples: int = 16
    invocations: int = 16


def until(condition, describe):
    """The limit only keeps a failure from waiting for ever."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.02)


class Direct3d:
    PLAIN = Ran(5 + 100 + 7 + 100)
    SHADER = "shader.hlsl"
    # Of each compute shader in one step: calls, those that lavapipe can count, and their threads.
    DISPATCHES = ((2, 1, 4), (2, 2, 8))
    variables = None

    @staticmethod
    def command(folder):
        return [*RUNTIME_FLAGS, "--", own_copy(WINDOWS / "scenes.exe", folder / "bin"), "stepped"]

    @classmethod
    def write_painter(cls, folder, value):
        (folder / cls.SHADER).write_text(
            "cbuffer Arguments : register(b0) { uint value; };\n"
            f"uint4 main() : SV_Target {{ return {value}; }}\n"
        )


class Vulkan:
    PLAIN = Ran(5 * 3 + 7)
    SHADER = "shader.spv"
    DISPATCHES = ((2, 2, 32),)
    variables = VALIDATION

    @staticmethod
    def command(folder):
        return ["--", SCENES, "stepped", folder / "claims.json"]

    @classmethod
    def write_painter(cls, folder, value):
        (folder / "shader.frag").write_text(
            "#version 450\nlayout(push_constant) uniform Arguments { uint value; };\n"
            f"layout(location = 0) out uint colour;\nvoid main() {{ colour = {value}; }}\n"
        )
        execute("glslang", "-V", folder / "shader.frag", "-o", folder / "new.spv")
        (folder / "new.spv").replace(folder / cls.SHADER)


class Stepped:
    """With `rules`, those are in the file at the start."""

    def __init__(self, api, folder, *flags, rules=None):
        self.api, self.folder = api, folder
        self.rules, self.log, self.output = folder / "game.rules", folder / "notes.txt", ""
        if rules is not None:
            self.rules.write_text(rules)
            flags = [*flags, "--rules", self.rules.name]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, [FRAMEPROOF, "run", *flags, *api.command(folder)])),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=folder,
                env=os.environ | (api.variables or {}),
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.kill()
        elif self.process.returncode is None:
            self.process.stdin.close()
            # Wine's own programs may keep the pipe open.
            self.read_up_to('{"finished"')
            assert self.process.wait(120) == 0, self.notes
            if self.api.variables:
                assert not complaints(self.output + self.process.stdout.read()), self.output
        self.process.stdout.close()
        self.process.stdin.close()

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def notes(self):
        return self.log.read_text()

    def read_up_to(self, start):
        while not (line := self.process.stdout.readline()).startswith(start):
            assert line, self.output + self.notes
            self.output += line
        return line

    def step(self, letter="s"):
        print(letter, file=self.process.stdin, flush=True)
        return Ran(*map(int, self.read_up_to("ran ").split()[1:]))

    def hears(self, words, times=1):
        until(lambda: self.notes.count(words) >= times, lambda: self.notes)

    def after(self, change, answer="frameproof: read "):
        """Makes a change to the files, and waits for the program to answer it."""
        self.hears("frameproof: read ")
        before = self.notes.count(answer)
        change()
        self.hears(answer, before + 1)

    def edit(self, rules, **options):
        new = self.folder / "new.rules"
        new.write_bytes(rules if isinstance(rules, bytes) else rules.encode())
        self.after(lambda: new.replace(self.rules), **options)


def hashes_of(api, folder):
    """As a capture has them: of the pixel shader, and of the first compute shader."""
    with Stepped(api, folder, "-o", "plain.frame") as program:
        assert program.step("c") == api.PLAIN
    rows = query(
        folder / "plain.frame",
        "SELECT stage, shader FROM draws JOIN pipeline_shaders USING (pipeline) ORDER BY -event",
    )
    return dict(rows)
