"""Turns Ascend C into host code: preprocess, rewrite, compile, cache.

It uses only the standard library and nothing else of ascsim, so that ascsim-cc starts quickly and
a C++ installation can carry a copy.
"""
