"""Turns SPIR-V's grammar into the tables of src/vulkan/shader/grammar.cpp."""
