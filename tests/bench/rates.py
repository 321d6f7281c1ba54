"""Measures the simulator's speed on small instructions, for docs/performance.md.

Checks and timing are on. Each time is the CPU time of the process, which counts all its threads.

usage: python tests/bench/rates.py [WORDS]   WORDS pick the rows that have them in their name
"""

import functools
import time
from pathlib import Path

import ascsim
import numpy as np
from measuring import best_seconds, print_rows

CORES = 48
MOST_BLOCKS = 65535
TILE = 64  # elements for each block, as in rates.asc

cpu_seconds = functools.partial(best_seconds, clock=time.process_time)


@functools.cache
def program(chip):
    return ascsim.compile(Path(__file__).with_name("rates.asc"), chip=chip)


def launch(chip, kernel, blocks, count=0):
    data = np.zeros(blocks * TILE, np.int32)
    return lambda: program(chip).launch(kernel, data, count, blocks=blocks)


def rate(small, large, count=None):
    """`large` has ten times the work of `small`. By default, its instructions are counted."""
    count = count or large().instructions
    small_s, large_s = cpu_seconds(small, large, rounds=3)
    return (
        f"{count / large_s / 1e6:.1f} million of {count:,} a second; "
        f"{large_s / small_s:.1f} times the time of a tenth"
    )


def sync_loop(chip, kernel, rounds):
    return rate(launch(chip, kernel, CORES, rounds // 10), launch(chip, kernel, CORES, rounds))


def many_blocks(chip, kernel):
    return rate(*(launch(chip, kernel, count) for count in (MOST_BLOCKS // 10, MOST_BLOCKS)))


def scalar_loop(chip, kernel, turns=2_000_000):
    return rate(launch(chip, kernel, 1, turns // 10), launch(chip, kernel, 1, turns), 2 * turns)


def set_up(chip):
    jobs = (launch(chip, "small_block", blocks) for blocks in (1, CORES))
    one, all_cores = 1e3 * cpu_seconds(*jobs, rounds=200)
    return f"{all_cores - one:.2f} ms beyond the {one:.2f} ms on one core"


MEASURES = {
    "Instructions: hardware SyncAll": lambda chip: sync_loop(chip, "hardware_sync", 4000),
    "Instructions: software SyncAll": lambda chip: sync_loop(chip, "software_sync", 400),
    "Instructions: 65,535 small blocks": lambda chip: many_blocks(chip, "small_block"),
    "Instructions: 65,535 blocks of four": lambda chip: many_blocks(chip, "tiny_block"),
    "Accesses to UB: GetValue and SetValue": lambda chip: scalar_loop(chip, "tensor_loop"),
    "Accesses to UB: a raw pointer": lambda chip: scalar_loop(chip, "pointer_loop"),
    "A launch on 48 cores": set_up,
}
ROWS = {
    f"{name}, on {chip}": functools.partial(measure, chip)
    for name, measure in MEASURES.items()
    for chip in ("A2", "950")
}

if __name__ == "__main__":
    print_rows(ROWS)
