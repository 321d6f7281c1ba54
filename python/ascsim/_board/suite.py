"""The calibration suite: which launches of benchmarks.asc tell of which parameters."""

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

# In the order of fitting: a group's launches depend on its own keys and on earlier ones.
GROUPS = {
    "launch": ["launch.overhead_ns", "launch.core_interval_ns", "launch.block_ns"],
    "flags": ["core.flag_cycles"],
    "queues": ["scalar.queue_cycles"],
    "sync_all": ["core.cross_core_ns"],
    "depth": ["scalar.ub_read_cycles", "core.queue_depth"],
    "sort32": ["op.sort32.latency_cycles", "op.sort32.interval_cycles"],
    "latency": ["l2.read_latency_ns", "l2.write_latency_ns", "gm.latency_ns"],
    "read": ["mte2.issue_cycles", "mte2.requests", "mte2.bytes_per_cycle"],
    "write": ["mte3.issue_cycles", "mte3.bytes_per_cycle"],
    "bandwidth": ["gm.efficiency", "gm.unaligned_efficiency"],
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
    yield from (one("depth", "depth", calls, 700) for calls in (0, 4, 24, 32, 40, 48, 64, 96))
    yield from (one("sort32", "sort32", 800 // n, n) for n in (1, 4, 32))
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
