"""The host's tilers, against the constraints that the vendor documents for a TCubeTiling."""

import json
from math import ceil
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest


class Request(NamedTuple):
    m: int
    n: int
    k: int
    element_bytes: int = 2
    transposed_a: int = 0
    transposed_b: int = 0
    has_bias: int = 0
    cores: int = 1
    splits_k: int = 0
    base_m: int = -1
    l1_bytes: int = -1


@pytest.fixture(scope="module")
def tile(cli):
    def run(requests, chip="910B1"):
        words = [" ".join(map(str, request)) for request in requests]
        done = cli("run", Path(__file__).with_name("tiler.asc"), "--chip", chip, "--", *words)
        assert done.returncode == 0, done.stderr
        lines = done.stdout.splitlines()
        return [
            json.loads(x, object_hook=lambda d: SimpleNamespace(**d)) for x in lines
        ], done.stderr

    return run


def random_request(rng):
    shape = np.exp(rng.uniform(0, 10, 3)).astype(int)
    switches = rng.integers(2, size=3)
    return Request(
        *shape,
        rng.choice([1, 2, 4]),
        *switches,
        cores=rng.choice([1, 7, 24, 48]),
        splits_k=rng.integers(2),
        l1_bytes=rng.choice([-1, 40_000]),
    )


@pytest.mark.parametrize(
    ("chip", "l0c_bytes", "bias_table_bytes"),
    [("910B1", 128 << 10, 1024), pytest.param("950", 256 << 10, 4096, marks=pytest.mark.slow)],
)
def test_every_tiling_is_valid(tile, chip, l0c_bytes, bias_table_bytes):
    rng = np.random.default_rng(0)
    requests = [random_request(rng) for _ in range(500)]
    for request, t in zip(requests, tile(requests, chip)[0], strict=True):
        size = request.element_bytes
        assert (t.M, t.N, t.Ka, t.Kb, t.isBias) == (*request[:3], request.k, request.has_bias)
        along = ceil(t.M / t.singleCoreM), ceil(t.N / t.singleCoreN), ceil(t.Ka / t.singleCoreK)
        assert t.usedCoreNum == np.prod(along) <= request.cores, request
        assert request.splits_k or t.singleCoreK == request.k
        assert t.baseM % 16 == t.baseN % 16 == t.baseK * size % 32 == 0
        assert max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * size <= 64 << 10
        assert t.baseM * t.baseN * 4 * t.dbL0C <= l0c_bytes
        assert t.isBias * t.baseN * 4 <= bias_table_bytes
        assert {t.depthA1 / (t.stepM * t.stepKa), t.depthB1 / (t.stepN * t.stepKb)} <= {1, 2}
        in_l1 = (
            t.baseM * t.depthA1 + t.baseN * t.depthB1
        ) * t.baseK * size + t.isBias * t.baseN * 4
        assert in_l1 <= (512 << 10 if request.l1_bytes < 0 else request.l1_bytes)


def test_a_large_product_gets_the_vendors_recommended_block(tile):
    (t,), _ = tile([Request(8192, 8192, 8192, cores=24)])
    assert (t.baseM, t.baseN, t.baseK, t.dbL0A, t.dbL0B) == (128, 256, 64, 2, 2)
    assert (t.usedCoreNum, t.depthA1, t.depthB1) == (24, 2 * t.stepKa, 2 * t.stepKb)


def test_what_cannot_be_tiled_says_why(tile):
    requests = [Request(12, 64, 64, base_m=32), Request(0, 1, 1), Request(64, 64, 64, l1_bytes=512)]
    tilings, messages = tile([*requests, Request(100, 64, 64, base_m=32)])
    assert tilings[:3] == [None] * 3
    assert tilings[3].baseM == 32
    for reason in ("larger than a core's share", "must be positive", "no base block fits"):
        assert reason in messages


def test_a_fixed_base_block_divides_each_share(tile):
    tilings, _ = tile([Request(1280, 64, 64, cores=cores, base_m=256) for cores in range(2, 8)])
    assert {t.singleCoreM % 256 for t in tilings} == {0}
