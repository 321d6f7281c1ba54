from vector.conftest import run  # noqa: F401
