"""What the speed benchmarks share: their timers, and the printing of their tables."""

import os
import sys
import time

import numpy as np


def seconds(job, clock=time.perf_counter):
    start = clock()
    job()
    return clock() - start


def best_seconds(*jobs, rounds=5, clock=time.perf_counter):
    """The least time of each. They take turns, so that all meet the same machine."""
    return np.min([[seconds(job, clock) for job in jobs] for _ in range(rounds + 1)], axis=0)


def on_one_cpu(job):
    def pinned():
        cpus = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cpus)})
        job()
        os.sched_setaffinity(0, cpus)

    return pinned


def print_rows(rows):
    """Measures and prints the rows that have the command line's words in their name."""
    for name, measure in rows.items():
        if " ".join(sys.argv[1:]) in name:
            print(f"| {name} | {measure()} |", flush=True)
