"""Writes the tables and entry points of the Vulkan back end from vk.xml."""
