"""Compiling a kernel from Python, converting its arguments and launching it."""
