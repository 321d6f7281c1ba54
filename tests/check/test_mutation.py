"""Takes each flag out of the ops in turn. The checker must then find a race.

The flag's wait stays in the kernel but orders nothing, so no mutant needs compiling. Queues' flags
count too. Automatic sync is off, so that it does not stand in for a flag of the scalar pipe.
"""

from pathlib import Path

import numpy as np
import pytest
from ascsim import _core, ops
from ascsim._launch.options import native_options

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.standard_normal((6, 512), np.float32)
LONG_ROWS = RANDOM.standard_normal((2, 4096), np.float32)
INDEX = RANDOM.integers(0, len(ROWS), 9000, np.int32)

# Each op's runs together reach all its flags, and reuse every buffer.
RUNS = {
    "index_select": [lambda **how: ops.index_select(ROWS[:, :8], 0, INDEX, tile=512, **how)],
    "exp_sub": [
        lambda **how: ops.exp_sub(ROWS, ROWS[::-1], ROWS > 0, tile=512, **how),
        lambda **how: ops.exp_sub(ROWS, ROWS[:, 0], tile=512, **how),
        lambda **how: ops.softmax(ROWS, tile=512, **how),
        lambda **how: ops.softmax(ROWS.astype(np.float16), tile=512, **how),
        lambda **how: ops.softmax(ROWS, tile=256, **how),
    ],
    "sort": [
        lambda **how: ops.sort(ROWS, algorithm="merge", tile=512, **how),
        lambda **how: ops.sort(LONG_ROWS, algorithm="merge", tile=512, **how),
        lambda **how: ops.topk(LONG_ROWS, 8, algorithm="merge", tile=512, **how),
        lambda **how: ops.sort(ROWS, algorithm="bitonic", tile=512, **how),
        lambda **how: ops.topk(ROWS, 1, algorithm="reduce", tile=512, **how),
    ],
}

# A flag that others imply goes here, by file and kind, with the reason. There is none so far.
REDUNDANT = {}

WAITS = ("WaitFlag", "DeQue", "AllocTensor", "CrossCoreWaitFlag", "SyncAll")


def run_without(nth, run, chip, monkeypatch):
    """The places that race when the nth wait is disregarded, and all the waits."""
    mutation = _core.SyncMutation(nth)

    def mutated(keywords):
        options = native_options(keywords)
        mutation.apply(options)
        return options

    with monkeypatch.context() as patch:
        patch.setattr("ascsim._launch.session.native_options", mutated)
        result = run(chip=chip, blocks=1, auto_sync=False, timing=False, raise_on_error=False)
    races = [finding for finding in result.report.findings if finding.kind == "race"]
    return {(r.file, r.line, r.notes[0].file, r.notes[0].line) for r in races}, mutation.places


@pytest.mark.parametrize("chip", ["A2", pytest.param("950", marks=pytest.mark.slow)])
@pytest.mark.parametrize("op", RUNS)
def test_every_flag_is_needed(op, chip, monkeypatch):
    flags, needed = set(), set()
    for run in RUNS[op]:
        assert run(chip=chip, blocks=1, timing=False).report.findings == []
        # An op may leave the barriers between its vector instructions to the compiler.
        unmutated, places = run_without(10**6, run, chip, monkeypatch)
        for nth, place in enumerate(places):
            if not place[2].startswith(WAITS) or place in needed:
                continue
            flags.add(place)
            if run_without(nth, run, chip, monkeypatch)[0] - unmutated:
                needed.add(place)
    assert len(needed) >= 2
    unexplained = [
        (file, line, kind)
        for file, line, kind in flags - needed
        if (Path(file).name, kind) not in REDUNDANT
    ]
    assert unexplained == []
