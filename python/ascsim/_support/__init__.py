"""Small helpers that know nothing of kernels or chips."""
