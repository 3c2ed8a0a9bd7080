"""Twenty faults for `--judge` to find: rules on the sample, and wrong samplers for the engine.

As a script, it takes a capture of each, from any GPU, plants each fault in a replay on Wine's
runtime, and prints the judge's worst verdict.
"""

import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from product import frameproof, on_faulty_runtime, query

SHADERS = Path(__file__).resolve().parents[2] / "samples/particles/shaders"


def event_in(file, marker):
    """The first draw or dispatch in a marker of that name."""
    sql = "SELECT min(event) FROM draws JOIN markers m ON m.id = marker WHERE m.name = ?"
    return query(file, sql, marker)[0][0]


@dataclass(frozen=True)
class Rule:
    marker: str
    text: str

    def rule(self, file, _folder):
        return f"{self.text} event={event_in(file, self.marker)}"


@dataclass(frozen=True)
class Scaled:
    """A constant that is off by 1%."""

    marker: str
    name: str
    count: int | None = None  # Of its numbers, from the first on.

    def rule(self, file, _folder):
        event = event_in(file, self.marker)
        bindings = json.loads(frameproof("draw", file, event, "--json").stdout)["bindings"]
        constants = (each for binding in bindings for each in binding.get("values") or [])
        value = next(each["value"] for each in constants if each["name"] == self.name)
        numbers = [float(each) for each in re.findall(r"[-+\w.]+", json.dumps(value))]
        numbers[: self.count] = [1.01 * each for each in numbers[: self.count]]
        return f"set event={event} name={self.name} value={','.join(map(str, numbers))}"


@dataclass(frozen=True)
class Edited:
    """A pixel shader with one change."""

    marker: str
    source: str
    entry: str
    old: str
    new: str

    def rule(self, file, folder):
        for each in SHADERS.glob("*.hlsl*"):
            (folder / each.name).write_text(each.read_text())
        shader = folder / self.source
        assert shader.read_text().count(self.old) == 1
        shader.write_text(shader.read_text().replace(self.old, self.new))
        event = event_in(file, self.marker)
        return f'replace event={event} stage=ps entry={self.entry} file="{shader}"'


IN_THE_SAMPLE = {
    "drag": Scaled("Fountain", "drag"),
    "gravity": Scaled("Smoke", "gravity"),
    "time_step": Scaled("Bonfire", "time_step"),
    "shadow_matrix": Scaled("Shadows", "moon_view_projection", count=1),
    "moon": Scaled("Stones", "to_moon"),
    "light": Scaled("Ground", "light_colours"),
    "field_of_view": Scaled("Sky", "half_width"),
    "one_light_less": Rule("Ground", "set name=light_count value=1"),
    "flipped_depth_test": Rule("Shadows", "state depth_func=greater"),
    "wrong_faces": Rule("Stones", "state cull=front"),
    "no_depth_write": Rule("Ground", "state depth_write=off"),
    "no_blending": Rule("Grow", "state blend=off"),
    "no_blue": Rule("Shrink", "state write_mask=rga"),
    "lost_dispatch": Rule("Vortex", "skip"),
    "gamma": Edited("Tone map", "screen.hlsl", "tone_map_ps", "1 / 2.2", "1 / 2.222"),
    "bloom": Edited("Grow", "screen.hlsl", "grow_ps", "* 0.7", "* 0.707"),
    "flipped_comparison": Edited("Stones", "scene.hlsl", "stone_ps", "y > 0.7", "y <= 0.7"),
}
IN_THE_ENGINE = ["sampler:mip", "sampler:nearest", "sampler:compare"]


def judged_in_sample(name, file, folder):
    """The checkpoints that the fault's event can write."""
    rule = IN_THE_SAMPLE[name].rule(file, folder)
    done = frameproof("verify", file, "--judge", "--json", "--rule", rule, code=None)
    assert done.stdout, done.stderr
    return [each for each in json.loads(done.stdout)["checkpoints"] if each.get("edited")]


def judged_in_engine(fault, file):
    done = on_faulty_runtime(fault, "verify", file, "--judge", "--json", code=None)
    return json.loads(done.stdout)["checkpoints"]


def blamed_sides(checkpoints):
    return {each["judge"]["worst"]["side"] for each in checkpoints if each["verdict"] == "wrong"}


def show(name, checkpoints):
    verdicts = {each["verdict"] for each in checkpoints}
    worst = next(
        each for each in ("wrong", "undecided", "allowed", "identical") if each in verdicts
    )
    print(f"{name:20}", worst, *blamed_sides(checkpoints), flush=True)


if __name__ == "__main__":
    sample, engine = sys.argv[1:]
    for name in IN_THE_SAMPLE:
        with tempfile.TemporaryDirectory() as folder:
            show(name, judged_in_sample(name, sample, Path(folder)))
    for fault in IN_THE_ENGINE:
        show(fault, judged_in_engine(fault, engine))
