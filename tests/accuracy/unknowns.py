"""The quantities that the fit sets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unknown:
    """One physical quantity, which several keys may share."""

    keys: str  # separated by spaces
    part: str  # of the chip; a row that does not depend on a part is spared its simulations
    start: float  # what the value would be without the rows
    least: float
    most: float
    published: bool = False  # `start` is documented or measured, and not a guess
    whole: bool = False


def _latencies(*opcodes: str) -> str:
    return " ".join(f"op.{opcode}.latency_cycles" for opcode in opcodes)


UNKNOWNS = {
    "dav-2201": (
        Unknown(_latencies("exp", "ln", "sqrt"), "vector", 30, 10, 50, published=True),
        Unknown(_latencies("sum_vector", "max_vector", "min_vector"), "vector", 40, 10, 200),
        Unknown("launch.core_interval_ns", "launch", 30, 5, 200, published=True),
        Unknown("launch.block_ns", "launch", 650, 50, 2000),
        Unknown("launch.first_ns", "first launch", 9000, 100, 100000),
        Unknown("scalar.queue_cycles", "scalar", 15, 1, 100),
        Unknown("scalar.setup_cycles", "launch", 40, 1, 200),
        Unknown("scalar.mispredict_cycles", "scalar", 12, 1, 60),
        Unknown("scalar.copy_cycles", "scalar", 4, 1, 20),
        Unknown("scalar.ub_read_cycles", "scalar", 15, 1, 50),
        Unknown("scalar.ub_write_cycles", "scalar", 4, 1, 50),
        Unknown("mte2.issue_cycles", "copies", 20.6, 1, 100, published=True),
        Unknown("mte2.requests", "copies", 48, 16, 256, whole=True),
        Unknown("l2.core_gb_s", "copies", 169, 50, 500, published=True),
        Unknown("l2.short_read_ns", "lines", 30, 1, 500),
        Unknown("l2.line_write_ns", "lines", 30, 1, 500),
        Unknown("gm.shared_line_ns", "lines", 200, 1, 2000),
        Unknown("gm.efficiency", "gm", 0.8, 0.5, 1),
        Unknown("gm.write_cost", "gm", 1.5, 1, 4),
        Unknown("gm.unaligned_efficiency", "gm", 0.7, 0.3, 1, published=True),
        Unknown("gm.latency_ns", "gm latency", 200, 50, 500),
        Unknown("gm.load_latency_ns", "gm latency", 100, 5, 1000),
    ),
    "dav-3510": (
        Unknown("vf.launch_cycles", "vector", 30, 1, 100),
        Unknown("vf.loop_cycles", "vector", 8, 1, 30),
        Unknown("op.barrier_all.latency_cycles", "vector", 16, 1, 60, whole=True),
        Unknown("op.load_prime.interval_cycles op.store_flush.interval_cycles", "vector", 4, 1, 20),
        Unknown("launch.cold_ns", "launch", 1000, 100, 10000),
        Unknown("scalar.queue_cycles", "scalar", 20, 1, 100),
        Unknown("scalar.ub_read_cycles", "scalar", 13, 1, 50),
        Unknown("scalar.float_divide_cycles", "scalar", 20, 1, 100),
        Unknown("scalar.cache_cycles", "data cache", 3, 1, 50),
        Unknown("scalar.store_miss_ns", "data cache", 30, 1, 500),
        Unknown("gm.scalar_latency_ns", "data cache", 169, 20, 500, published=True),
        Unknown("mte2.issue_cycles", "copies", 39, 1, 100, published=True),
        Unknown("mte2.requests", "copies", 72, 16, 256, whole=True),
        Unknown("gm.efficiency", "gm", 0.95, 0.5, 1),
        Unknown("gm.write_cost", "gm", 1.5, 1, 4),
        Unknown("gm.latency_ns", "gm latency", 250, 50, 500),
        Unknown("gm.load_latency_ns", "gm latency", 100, 5, 1000),
    ),
    "dav-2201-cube": (
        Unknown("cube_mte2.requests", "reads", 64, 16, 512, whole=True),
        Unknown("cube_mte2.nd2nz_cycles", "reads", 30, 1, 300),
        Unknown("cube_mte2.nd2nz_bytes_per_cycle", "reads", 110, 30, 164),
        Unknown("cube_mte2.unaligned_bytes_per_cycle", "unaligned", 32, 4, 164),
        Unknown("fixpipe.gm_bytes_per_cycle", "fixpipe", 86, 30, 256, published=True),
    ),
    "dav-3510-cube": (
        Unknown("cube_mte2.requests", "reads", 128, 16, 1024, whole=True),
        Unknown("cube_mte2.nd2nz_cycles", "reads", 30, 1, 300),
        Unknown("cube_mte2.nd2nz_bytes_per_cycle", "reads", 100, 30, 100, published=True),
        Unknown("fixpipe.gm_bytes_per_cycle", "fixpipe", 100, 30, 256, published=True),
    ),
}
