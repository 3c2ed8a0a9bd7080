"""What the tests of Vulkan programs share: the validation layer, and reading what it said."""

import re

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
