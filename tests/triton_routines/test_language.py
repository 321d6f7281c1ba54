"""Triton's language, from Python through the vendor's compiler to the simulated instructions."""

import ascsim
import pytest
from ml_dtypes import bfloat16
from numpy import float16, float32, int8, int16, int32, int64


def case(chip, check, *arguments, slow=True):
    words = (getattr(one, "__name__", str(one)) for one in (chip, check, *arguments))
    marks = [pytest.mark.slow] * slow
    return pytest.param(chip, check, arguments, id="-".join(words), marks=marks)


@pytest.mark.parametrize(
    ("chip", "check", "arguments"),
    [
        case("910B1", "tiles", float32, 12, 100),
        case("910B1", "integers", int64, 100),
        case("910B1", "orders", float32, 128),
        case("910B1", "extremes", float32, 12, 80),
        case("910B1", "rearrange", float16, 32),
        case("910B1", "atomics", 5, 64),
        case("950", "softmax", bfloat16, 300, slow=False),
        case("950", "floats", bfloat16, 256),
        case("950", "waves", 200),
        case("950", "integers", int16, 40),
        case("950", "integers", int64, 100),
        case("950", "casts", int8, 200),
        case("950", "tiles", int32, 5, 7),
        case("950", "scans", float32, 12, 80),
        case("950", "extremes", float16, 12, 80),
        case("950", "rearrange", float16, 32),
        case("950", "atomics", 5, 64),
    ],
)
def test_a_kernel_agrees_with_numpy(language, chip, check, arguments):
    with ascsim.Session(chip) as session:
        getattr(language, f"check_{check}")(*arguments)
    assert not session.report.findings
