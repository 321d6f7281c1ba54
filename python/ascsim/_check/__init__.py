"""Finds all that would stop a kernel file, without running it."""
