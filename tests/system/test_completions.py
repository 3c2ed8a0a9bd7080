"""What each shell offers for a line that is half typed."""

import shutil

import pytest
from product import execute, frameproof

# For each shell: how it runs a script, and the line that prints what it offers for {line}.
SHELLS = {
    "bash": (
        ["bash", "-c"],
        "COMP_WORDS=({line}) COMP_CWORD={last}; _frameproof; echo ${{COMPREPLY[@]}}",
    ),
    "fish": (["fish", "--no-config", "-c"], "complete -C '{line}'"),
    "powershell": (
        ["pwsh", "-NoProfile", "-Command"],
        "(TabExpansion2 '{line}' {length}).CompletionMatches.CompletionText",
    ),
}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("frameproof veri", ["verify"]),
        ("frameproof --ver", ["--version"]),
        ("frameproof capture --fra", ["--frame", "--frames"]),
        ("frameproof capture -- game.exe --fra", []),
        ("frameproof info ga", []),
        ("frameproof diff diff", []),
    ],
)
def test_a_shell_completes(tmp_path, shell, line, words):
    command, ask = SHELLS[shell]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    script = frameproof("completions", shell.upper()).stdout
    script += ask.format(line=line, last=line.count(" "), length=len(line))
    assert execute(*command, script, cwd=tmp_path).stdout.split() == words


def test_an_unknown_shell_is_refused():
    assert "use bash, zsh" in frameproof("completions", "csh", code=2).stderr
