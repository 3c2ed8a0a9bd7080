"""Runs test suites that others wrote with and without the tool, and verifies their captures."""
