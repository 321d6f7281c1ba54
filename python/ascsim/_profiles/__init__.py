"""The vendor profiler's files."""
