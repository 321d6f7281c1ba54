"""Compares the model with published device measurements."""

from ascsim._validation.record import typical_error

__all__ = ["typical_error"]
