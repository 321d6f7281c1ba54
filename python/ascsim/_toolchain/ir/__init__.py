"""Reads and edits LLVM IR as text, so that any clang from 14 on serves, with none of its libraries.

passes.py gives the order of the steps. A pattern for a whole module starts with a line break rather
than with `^`, since Python finds a literal many times faster.
"""
