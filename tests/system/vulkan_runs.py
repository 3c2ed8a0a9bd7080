"""What the tests of Vulkan programs share: the validation layer, and captures of scenes."""

import json
import re
from collections import defaultdict

import pytest
from product import BUILD, checkpoint_bytes, frameproof, query

SCENES = BUILD / "linux/bin/vulkan_scenes"
# The rectangles that the scenes draw to, as left, top, width and height.
WHOLE, LEFT, TOP, MIDDLE = (0, 0, 16, 16), (0, 0, 8, 16), (0, 0, 16, 4), (4, 2, 8, 10)

# With no log file, the messages of every instance and process go to standard output.
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
    "VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC": "true",
    # Or else a program that has a callback of its own, as GTK does, gets them alone.
    "VK_KHRONOS_VALIDATION_DEBUG_ACTION": "VK_DBG_LAYER_ACTION_LOG_MSG",
    "VK_KHRONOS_VALIDATION_REPORT_FLAGS": "error,warn,info",
}
# The layer's note that it is there, which shows that silence means something.
GREETING = "WARNING-CreateInstance-status-message"


def complaints(output):
    """The ids of the errors and warnings in the output of a run with VALIDATION."""
    assert GREETING in output, "the validation layer was not loaded"
    return set(re.findall(r"Validation (?:Error|Warning): \[ (\S+) \]", output))


def statements(done):
    """The scene's lines of JSON. The others are the validation layer's."""
    said = defaultdict(list)
    for line in done.stdout.splitlines():
        if line.startswith('{"'):
            ((key, value),) = json.loads(line).items()
            said[key].append(value)
    if said["skip"]:
        pytest.skip(said["skip"][0])
    return said


def scene_file(folder, name, *arguments, flags=()):
    """A capture of the scene, which is made once for each folder."""
    file = folder / "-".join([name, *arguments, "scene.frame"])
    if not file.exists():
        claims = file.with_suffix(".json")
        frameproof("capture", "-o", file, *flags, "--", SCENES, name, claims, *arguments)
    return file


def validated(command, *words, **options):
    """Runs a command that replays, to which the validation layer must have nothing to say."""
    done = frameproof(command, *words, added=VALIDATION, **options)
    assert not complaints(done.stdout + done.stderr), done.stdout + done.stderr
    return done


def draws_of(file):
    return [event for (event,) in query(file, "SELECT event FROM draws ORDER BY event")]


def last_words(file, resource, plane=0):
    """The words of the last checkpoint that the resource of that name has."""
    ((last,),) = query(
        file,
        "SELECT max(c.id) FROM checkpoints c JOIN resources r ON r.id = resource"
        " WHERE name = ? AND ifnull(plane, 0) = ? AND kind != 'input'",
        resource,
        plane,
    )
    return list(memoryview(checkpoint_bytes(file, last)).cast("I"))


def painted(background, *strokes):
    """The 256 words of a target, after each pair of a rectangle and a value."""
    words = [background] * 256 if isinstance(background, int) else list(background)
    for (left, top, width, height), value in strokes:
        for y in range(top, top + height):
            words[y * 16 + left : y * 16 + left + width] = [value] * width
    return words
