"""The order of threads excuses only what an atomic's result can reach, and only with evidence."""

import json

import pytest
from product import RUNTIME_FLAGS, WINDOWS, capture, frameproof, on_faulty_runtime
from written_frame import change_words

from samples import COMPATIBILITY, copy_of

EXACT_VALUE = 0x1BADCAFE
ORDER_WORD = 0x0DDE0000


@pytest.fixture(scope="module", params=["dxbc", "dxil", "format-1"])
def logged(request, tmp_path_factory):
    if request.param == "format-1":
        return COMPATIBILITY / "format-1/log_by_tickets.frame"
    file = tmp_path_factory.mktemp("orders") / "log.frame"
    dxil = int(request.param == "dxil")
    done = capture(file, [], WINDOWS / "scenes.exe", "log_by_tickets", dxil, code=None)
    if reason := json.loads(done.stdout).get("skip"):
        pytest.skip(reason)
    assert done.returncode == 0, done.stderr
    return file


def verdicts(file, *flags, code, run=None):
    """By resource. `verify`, `compare` and a corpus run must agree."""
    run = run or (lambda *words, **options: frameproof(*words, *RUNTIME_FLAGS, **options))
    verified = json.loads(run("verify", file, "--json", *flags, code=code).stdout)
    found = {each["resource_name"]: each["verdict"] for each in verified["checkpoints"]}
    compared = json.loads(run("compare", file, "--json", *flags, code=code).stdout)["checkpoints"]
    assert {each["resource_name"]: each["comparisons"][0]["verdict"] for each in compared} == found
    run("verify", file, "--timeout", 200, *flags, code=code)
    return found


def test_the_same_records_in_another_order_pass(logged, tmp_path):
    file = copy_of(logged, tmp_path)
    change_words(file, [ORDER_WORD], [ORDER_WORD | 2])
    assert verdicts(file, code=0) == {"tickets": "identical", "entries": "order_dependent"}
    frameproof("verify", file, "--strict", *RUNTIME_FLAGS, code=1)


def test_other_records_are_unexplained(logged, tmp_path):
    file = copy_of(logged, tmp_path)
    change_words(file, [ORDER_WORD], [ORDER_WORD | 0x100])
    assert verdicts(file, code=3) == {"tickets": "identical", "entries": "unexplained"}
    frameproof("verify", file, "--strict", *RUNTIME_FLAGS, code=1)


def test_an_atomic_excuses_no_other_output_of_its_shader(logged, tmp_path):
    file = copy_of(logged, tmp_path)
    change_words(file, [EXACT_VALUE], [5])
    assert verdicts(file, code=1) == {"tickets": "differs", "entries": "identical"}


def test_an_atomic_excuses_no_target_of_its_pass(tmp_path):
    file = tmp_path / "pass.frame"
    capture(file, [], WINDOWS / "scenes.exe", "pass_with_a_log")
    change_words(file, [EXACT_VALUE], [5])
    assert verdicts(file, code=1)["colour"] == "differs"


def drop_dispatches(*words, **options):
    return on_faulty_runtime("drop:Dispatch", *words, **options)


# The faulty runtime is Wine's, which takes no DXIL.
@pytest.mark.parametrize("logged", ["dxbc", "format-1"], indirect=True)
def test_a_dispatch_that_never_ran_differs(logged):
    assert set(verdicts(logged, code=1, run=drop_dispatches).values()) == {"differs"}


def test_records_that_were_there_before_are_no_evidence(tmp_path):
    file = tmp_path / "again.frame"
    capture(file, [], WINDOWS / "scenes.exe", "log_by_tickets", 2)
    assert verdicts(file, code=1, run=drop_dispatches)["entries"] == "differs"
