"""Times the viewer's first page in Chromium, which is driven over its debugging pipe."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .figures import Failed
from .process import Process, started

# The tree has its rows, and the first image has come.
AWAIT_FIRST_PAGE = """new Promise((done, fail) => {
  setTimeout(() => fail(new Error("the first page did not come")), 300000);
  const parts = ["[role=treeitem]", "canvas[role=img]", "footer.status[aria-busy=false]"];
  setInterval(() => parts.every((part) => document.querySelector(part)) && done(), 5);
})"""


class Browser:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.unread = b""
        self.calls = 0

    def call(self, method: str, session: str = "", **parameters: object) -> Any:
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": parameters}
        if session:
            message["sessionId"] = session
        self.process.write(json.dumps(message).encode() + b"\0")
        while (answer := self.next_message()).get("id") != self.calls:
            pass
        if error := answer.get("error") or answer["result"].get("exceptionDetails"):
            raise Failed(f"Chromium's {method} failed: {error}")
        return answer["result"]

    def next_message(self) -> Any:
        while b"\0" not in self.unread:
            self.unread += self.process.read_some()
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def first_page_seconds(self, frameproof: Path, file: Path) -> float:
        """From the start of `frameproof view`, in a tab that is open already."""
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        session = self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        self.call("Runtime.evaluate", session, expression="0")
        start = time.perf_counter()
        with started([frameproof, "view", file, "--no-open"]) as server:
            self.call("Page.navigate", session, url=server.read_line())
            self.call("Runtime.evaluate", session, expression=AWAIT_FIRST_PAGE, awaitPromise=True)
            seconds = time.perf_counter() - start
            self.call("Target.closeTarget", targetId=tab)
        return seconds


@contextmanager
def open_browser(profile: Path) -> Iterator[Browser]:
    flags = [
        "--headless",
        "--no-sandbox",  # It has none as root, and opens only the viewer.
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1440,860",
        "--remote-debugging-pipe",
        f"--user-data-dir={profile}",
    ]
    # The pipe is the descriptors 3 and 4.
    shell = 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2'
    with started(["sh", "-c", shell, "sh", *flags]) as process:
        yield Browser(process)
