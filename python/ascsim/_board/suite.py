"""The calibration suite: which launches of benchmarks.asc tell of which parameters."""

import itertools
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from ascsim._board.build_files import write_run_settings
from ascsim._board.bundle import Buffer, Bundle, files_of
from ascsim._board.folder import new_folder
from ascsim._chip import Chip, ChipLike
from ascsim._launch.program import compile
from ascsim._support.basics import StrPath

SOURCE = "benchmarks.asc"
_BYTES_PER_CORE = 512 * 1024
_REPEATS = 5


def _op_keys(opcode: str) -> list[str]:
    return [f"op.{opcode}.latency_cycles", f"op.{opcode}.interval_cycles"]


# In the order of fitting: a group's launches depend on its own keys and on earlier ones.
GROUPS = {
    "launch": [
        "launch.overhead_ns",
        "launch.core_interval_ns",
        "launch.block_interval_ns",
        "launch.block_ns",
    ],
    "flags": ["core.flag_cycles"],
    "queues": ["scalar.queue_cycles"],
    "sync_all": ["core.cross_core_ns"],
    "arithmetic": [
        "scalar.multiply_cycles",
        "scalar.divide_cycles",
        "scalar.float_cycles",
        "scalar.float_divide_cycles",
    ],
    "blocks": ["launch.overhead_ns", "launch.block_ns"],
    "branches": ["scalar.mispredict_cycles"],
    "depth": ["scalar.ub_read_cycles", "core.queue_depth"],
    "barriers": ["core.barrier_cycles"],
    "sort32": _op_keys("sort32"),
    "merge": _op_keys("merge_sort"),
    "gather_mask": ["op.gather_pattern.interval_cycles", "op.gather_mask.interval_cycles"],
    "reductions": [*_op_keys("sum_vector"), *_op_keys("max_vector"), *_op_keys("sum_block")],
    "latency": ["l2.read_latency_ns", "l2.write_latency_ns", "gm.latency_ns"],
    "data_cache": ["scalar.cache_cycles", "scalar.store_miss_ns", "gm.scalar_latency_ns"],
    "short_bursts": ["l2.short_read_ns", "l2.line_write_ns"],
    "read": ["mte2.issue_cycles", "mte2.requests", "mte2.bytes_per_cycle"],
    "write": ["mte3.issue_cycles", "mte3.bytes_per_cycle"],
    "bandwidth": ["gm.efficiency", "gm.unaligned_efficiency"],
    "to_l1": [
        # The benchmarks cannot tell `cube_mte2.requests` from this rate on the 950.
        "cube_mte2.bytes_per_cycle",
        "cube_mte2.nd2nz_cycles",
        "cube_mte2.nd2nz_bytes_per_cycle",
        "cube_mte2.unaligned_bytes_per_cycle",
    ],
    "load_data": ["mte1.latency_cycles", "mte1.l0a_bytes_per_cycle", "mte1.l0b_bytes_per_cycle"],
    "mmad": ["mac.latency_cycles", "mac.k_per_cycle_16bit"],
    "fixpipe": ["fixpipe.gm_bytes_per_cycle"],
}


@dataclass(frozen=True)
class Benchmark:
    group: str
    kernel: str
    blocks: int
    arguments: tuple[int, ...]


def _benchmarks(cores: int) -> Iterator[Benchmark]:
    def one(group: str, kernel: str, *arguments: int, blocks: int = 1) -> Benchmark:
        return Benchmark(group, f"bench_{kernel}", blocks, (*arguments, 0, 0, 0)[:3])

    for blocks in (1, 2, 4, 8, 16, cores, 4 * cores, 16 * cores):
        yield one("launch", "empty", blocks=blocks)
    yield from (one("flags", "flags", rounds) for rounds in (1000, 2000))
    yield from (one("queues", "queue", rounds) for rounds in (200, 400))
    yield from (one("sync_all", "sync_all", 100, blocks=blocks) for blocks in (2, 4))
    yield from (one("arithmetic", "scalar", 1000, kind, 1) for kind in range(4))
    # Blocks must last a while, or the rate of handing them out hides the cost of their start.
    yield one("blocks", "empty")
    for waves, rounds in itertools.product((8, 16), (3 * cores, 4 * cores)):
        yield one("blocks", "scalar", rounds, 2, 1, blocks=waves * cores)
    yield from (one("branches", "branches", 5000, bits) for bits in (0, 1 << 30, 1 << 31))
    yield from (one("depth", "depth", calls, 700) for calls in (0, 4, 24, 32, 40, 48, 64, 96))
    yield from (one("sort32", "sort32", 800 // n, n) for n in (1, 4, 32))
    yield from (one("barriers", "barriers", calls) for calls in (500, 1000))
    yield from (one("merge", "merge", 4096 // length, length) for length in (8, 32, 512))
    for by_tensor, repeats in itertools.product((0, 1), (32, 128)):
        yield one("gather_mask", "gather_mask", 50, repeats, by_tensor)
    for kind, repeats in itertools.product(range(3), (1, 8, 128)):
        yield one("reductions", "reduce", 400 if repeats < 128 else 100, repeats, kind)
    for accesses, step, stores in ((5000, 0, 0), (200, 512, 0), (400, 512, 1)):
        yield one("data_cache", "cache", accesses, step, stores)
    for kernel, gap in itertools.product(("read", "write"), (0, 16)):
        yield one("short_bursts", kernel, 16, gap, 1000 * 10 + 64)
    for step, to_ub in ((0, 1), (512, 1), (0, 0)):
        yield one("latency", "latency", 200, step, to_ub)
    # Burst bytes, gap bytes, copies, bursts in each.
    shapes = [(128, 0, 1000, 1), (32, 0, 1000, 1), (2048, 0, 200, 1), (32768, 0, 16, 1)]
    shapes += [(128, 384, 15, 64), (512, 512, 15, 32), (100, 28, 30, 64)]
    for kernel in ("read", "write"):
        for size, gap, copies, bursts in shapes:
            yield one(kernel, kernel, size, gap, 1000 * copies + bursts)
    for size, copies, bursts in ((32768, 100, 1), (8192, 200, 2), (128, 100, 64)):
        yield one("read", "reread", size, 0, 1000 * copies + bursts)
    for blocks, size in ((cores // 4, 16384), (cores // 2, 16384), (cores, 16384), (cores, 2046)):
        copies = _BYTES_PER_CORE // size // 2
        yield one("bandwidth", "read", size, 0, 1000 * copies + 2, blocks=max(blocks, 1))
    yield from (one("to_l1", "to_l1", 40, rows, 0) for rows in (64, 256))
    for copies, rows, columns in (
        (400, 4, 512),
        (20, 768, 64),
        (20, 600, 64),
        (20, 128, 2048),
        (40, 64, 511),
    ):
        yield one("to_l1", "to_l1", copies, rows, columns)
    for fractals, to_l0b in itertools.product((1, 64), (0, 1)):
        yield one("load_data", "load_data", 1000 if fractals == 1 else 200, fractals, to_l0b)
    yield from (one("mmad", "mmad", 400, *shape) for shape in ((16, 1), (128, 1), (128, 0)))
    yield from (one("fixpipe", "fixpipe", 1024 // n, n) for n in (32, 128))


def export_calibration(folder: StrPath, chip: ChipLike = "910B1") -> Path:
    """Writes a new folder of micro-benchmarks. Run its run.sh on a board, then `calibrate` it."""
    device = Chip(chip)
    compiled = compile(Path(__file__).with_name(SOURCE), device)._compiled
    benchmarks = list(_benchmarks(device.core_count))
    launches = [
        f"{one.kernel}<<<{one.blocks}, nullptr, cross_check_stream>>>"
        f"(cross_check_gm[0], {', '.join(map(str, one.arguments))});"
        for one in benchmarks
    ]
    data = Buffer("data", device.core_count * _BYTES_PER_CORE)
    code = "\n  ".join([*launches, "return nullptr;"])
    bundle = Bundle(compiled.source, files_of(compiled), device, code, [data])
    listed = [asdict(one) for one in benchmarks]
    with new_folder(folder, bundle, benchmarks=listed, data_bytes=data.size) as draft:
        write_run_settings(draft.path, device, len(benchmarks), _REPEATS)
    return Path(folder)
