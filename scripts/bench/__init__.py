"""Measures what Frameproof costs. docs/performance.md gives the method."""
