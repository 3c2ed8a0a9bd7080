"""Reads Frameproof's captures, by asking the `frameproof` command.

`frameproof.testing` has the assertions.
"""

from frameproof._capture import Capture
from frameproof._capturing import capture
from frameproof._engine import BadInput, Error, RuntimeFailed, Unknown
from frameproof._rows import Checkpoint, Draw, Event, Finding, Gap, Pass, Report, Resource, Row

open = Capture

__all__ = [
    "BadInput",
    "Capture",
    "Checkpoint",
    "Draw",
    "Error",
    "Event",
    "Finding",
    "Gap",
    "Pass",
    "Report",
    "Resource",
    "Row",
    "RuntimeFailed",
    "Unknown",
    "capture",
    "open",
]
