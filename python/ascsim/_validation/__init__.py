"""Compares the model with published device measurements."""
