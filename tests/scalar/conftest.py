import pytest
from ascsim._toolchain.host_compiler import find_compiler


@pytest.fixture(scope="session")
def needs_clang():
    if not find_compiler().is_clang:
        pytest.skip("needs clang")


@pytest.fixture(scope="session")
def line_of():
    """line_of(path, "mark") is the number of the line that ends in the comment `// mark`."""

    def find(path, mark):
        lines = enumerate(path.read_text().splitlines(), 1)
        [number] = [number for number, text in lines if text.endswith(f"// {mark}")]
        return number

    return find
