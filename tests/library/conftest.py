import pytest
from vector.conftest import run  # noqa: F401
from vector.rig import A2, A5

# A module is compiled once for each chip, which is most of its time. The quick run takes one chip.
QUICK_ON_950 = ("test_functions", "test_quantization", "test_rearranging")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name != "library" or "run" not in item.fixturenames:
            continue
        chip = getattr(item, "callspec", None) and item.callspec.params.get("chip")
        if chip and chip != (A5 if item.path.stem in QUICK_ON_950 else A2):
            item.add_marker(pytest.mark.slow)
