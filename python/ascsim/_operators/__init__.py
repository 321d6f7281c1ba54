"""Registered operators: an op_host and an op_kernel folder, run through their own host code."""
