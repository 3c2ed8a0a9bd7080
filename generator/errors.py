"""The generator's one exception."""


class GeneratorError(Exception):
    """The IDL, the table and the call numbers disagree. The message says what to change."""
