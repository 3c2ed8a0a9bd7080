"""The rows about answers that redo a part of the frame."""

import json
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from .figures import Failed, Figure, time_ratio
from .process import Word, started
from .runtime import built
from .workbench import CALLS_ONLY, Workbench

IMAGES = 15
LOOPS = 40
LONG_PASSES = {
    "in a frame of seven": {**CALLS_ONLY, "draws": 14000, "passes": 7, "lists": 7},
    "alone in its frame": {**CALLS_ONLY, "draws": 2000, "passes": 1, "lists": 1},
}

# Each draw but the last of its pass, whose image is a live one, with its target.
REDONE_DRAWS = """SELECT d.event, d.pass, resource FROM draws d JOIN passes p ON p.id = d.pass
    JOIN checkpoints c ON c.pass = p.id AND format = 'R8G8B8A8_UNORM' WHERE d.event < last_event"""


def rows_of(file: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


def runtime_flags(bench: Workbench) -> list[Word]:
    return bench.runtime.flags or ["--runtime", "system"]


def require_agreement(answer: dict[str, Any]) -> None:
    """`answer` is about an image, or is a pixel's history."""
    replays = [each["replay"] for each in answer.get("draws", [answer]) if each["replay"]]
    if not replays or not all(each["agrees"] for each in replays):
        raise Failed(f"the answer was not redone and confirmed: {replays}")


@contextmanager
def viewer(bench: Workbench, file: Path) -> Iterator[Callable[..., float]]:
    """Gives the seconds that the page waits for a route's answer, which must be a redone one."""
    program = built(bench.build, "linux/bin/frameproof")
    with started([program, "view", file, "--no-open", *runtime_flags(bench)]) as server:
        address = server.read_line()
        opener = build_opener(ProxyHandler({}))

        def seconds(route: str, **parameters: int) -> float:
            url = f"{address.replace('/?', f'/api/{route}?')}&redo=1&{urlencode(parameters)}"
            start = time.perf_counter()
            with opener.open(url) as reply:
                body = reply.read()
                elapsed = time.perf_counter() - start
                require_agreement(json.loads(reply.headers["Frameproof-Image"] or body))
            return elapsed

        yield seconds


def any_image(bench: Workbench) -> Iterator[Figure]:
    file, flags = bench.usual_file, runtime_flags(bench)
    draws = rows_of(file, REDONE_DRAWS)
    chance = random.Random(1)
    lone_pass = bench.new_file("pass.frame")
    bench.frameproof("cut", file, "--pass", str(chance.choice(draws)[1]), "-o", lone_pass, *flags)

    def replay_seconds(loops: int) -> float:
        return bench.frameproof("replay", lone_pass, "--loop", str(loops), *flags).seconds

    anywhere, nearby = [], []
    with viewer(bench, file) as seconds:

        def median_seconds(chosen: list[Any]) -> float:
            return median(seconds("image", after=each[0], resource=each[2]) for each in chosen)

        median_seconds(draws[:1])
        for _ in range(bench.rounds):
            baseline = (replay_seconds(1 + LOOPS) - replay_seconds(1)) / LOOPS
            scattered = chance.sample(draws, IMAGES)
            anywhere.append((median_seconds(scattered), baseline))
            kin = [draw for draw in draws if draw[1] == scattered[-1][1]]
            nearby.append((median_seconds(chance.sample(kin, IMAGES)), baseline))
    yield time_ratio("a draw of any pass", anywhere, 2)
    yield time_ratio("another draw of that pass", nearby, 2)


def history_figures(bench: Workbench, frame: str, file: Path) -> Iterator[Figure]:
    flags = runtime_flags(bench)
    target = rows_of(file, REDONE_DRAWS)[0][2]
    ((side,),) = rows_of(file, f"SELECT width FROM resources WHERE id = {target}")
    words: list[Word] = ["pixel", file, "--draws", "--json", "--resource", str(target)]
    middle = side // 2
    cold, warm = [], []
    with viewer(bench, file) as seconds:
        seconds("pixel", draws=1, resource=target, x=middle, y=middle)
        for turn in range(1, bench.rounds + 1):
            baseline = bench.frameproof("verify", file, *flags).seconds
            followed = bench.frameproof(*words, str(middle), str(middle), *flags)
            require_agreement(json.loads(followed.output))
            cold.append((followed.seconds, baseline))
            another = (middle + 5 * turn) % side
            warm.append((seconds("pixel", draws=1, resource=target, x=another, y=middle), baseline))
    yield time_ratio(f"{frame}, worker warm", warm, 1)
    yield time_ratio(f"{frame}, from a cold start", cold, 1)


def history(bench: Workbench) -> Iterator[Figure]:
    for frame, settings in LONG_PASSES.items():
        yield from history_figures(bench, frame, bench.sealed(bench.capture(settings).spool))
