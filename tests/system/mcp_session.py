"""A client of `frameproof mcp` that sends exactly what a test gives it."""

import json
import subprocess
from contextlib import contextmanager

from product import FRAMEPROOF


def request(id, method, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def joined(whole, part, way):
    """Adds a page, which starts at the JSON pointer whose steps are `way`."""
    if isinstance(whole, str):
        return whole + part
    if isinstance(whole, dict):
        first = way[0].replace("~1", "/").replace("~0", "~")
        begun = {first: joined(whole[first], part[first], way[1:])} if first in whole else {}
        return whole | part | begun
    if int(way[0]) == len(whole):
        return whole + part
    assert int(way[0]) == len(whole) - 1
    return [*whole[:-1], joined(whole[-1], part[0], way[1:]), *part[1:]]


class Session:
    def __init__(self, process):
        self.process = process

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline().decode("ascii"))

    def exchange(self, message):
        self.send(message)
        return self.receive()

    def result(self, tool, /, **arguments):
        return self.exchange(request(1, "tools/call", name=tool, arguments=arguments))["result"]

    def page(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result["isError"], result
        assert len(result["content"][0]["text"]) < 25_000
        return json.loads(result["content"][0]["text"])

    def ask(self, tool, /, **arguments):
        """All of its pages, put together."""
        first = self.page(tool, **arguments)
        whole = first["untrusted_data"]
        for number in range(2, first["pages"] + 1):
            page = self.page(tool, **arguments, page=number)
            whole = joined(whole, page["untrusted_data"], page["starts_at"].split("/")[1:])
        return whole

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result["isError"], result
        return json.loads(result["content"][0]["text"])["untrusted_data"]["error"]


@contextmanager
def served(*words, version="2025-11-25", command=(FRAMEPROOF,), **options):
    words = [*map(str, command), "mcp", *map(str, words)]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
    ) as server:
        try:
            session = Session(server)
            if version:
                reply = session.exchange(request(0, "initialize", protocolVersion=version))
                assert reply["result"]["protocolVersion"] == version
                session.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
            yield session
            server.stdin.close()
            assert server.stdout.read() == b""
            assert server.wait(60) == 0
        finally:
            server.kill()
