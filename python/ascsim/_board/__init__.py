"""Cross-checking against a real device: export, compare and calibrate."""
