"""Runs a kernel at many points: sweeps, tuning and sensitivity."""
