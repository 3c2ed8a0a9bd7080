"""Writes Frameproof's description of Direct3D 12 from d3d12.idl. See docs/generator.md."""
