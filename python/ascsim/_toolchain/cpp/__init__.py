"""Reads preprocessed C++ by its tokens, and edits it in place."""
