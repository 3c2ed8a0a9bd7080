"""Runs `frameproof check`."""

import json

from product import frameproof


def check(file, *flags, code=0):
    return json.loads(frameproof("check", file, "--json", *flags, code=code).stdout)
