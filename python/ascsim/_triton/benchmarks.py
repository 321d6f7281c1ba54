"""Triton's benchmark functions, which here give the predicted time of one call."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import cast

from ascsim._launch.options import LaunchKeywords
from ascsim._launch.shared_device import Session
from ascsim._reports.open_session import open_session
from ascsim._reports.trace import NO_FILES, open_files
from ascsim._triton.driver import current_chip


def predicted_us(function: Callable[[], object]) -> float:
    """Of its launches, on a device of their own. The open Session and trace do not see them."""
    outer = open_session()
    options = {**(outer.options if outer else {}), "timing": True, "profile": False}
    tracing = open_files.set(NO_FILES)
    try:
        with Session(current_chip(), **cast(LaunchKeywords, options)) as session:
            function()
    finally:
        open_files.reset(tracing)
        if outer:
            outer.native.set_files(*open_files.get())
    if not session.reports:
        warnings.warn(
            "the benchmarked function launched no kernel, so its time is NaN; PyTorch's own "
            "operators run on the host and are not timed",
            RuntimeWarning,
            stacklevel=3,
        )
        return math.nan
    return session.report.task_us or math.inf


def do_bench(
    fn: Callable[[], object],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: object = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> float | list[float]:
    """In milliseconds. A prediction does not vary, so every statistic is the same."""
    time_ms = predicted_us(fn) / 1e3
    if quantiles is not None and len(quantiles) > 1:
        return [time_ms] * len(quantiles)
    return [time_ms] if return_mode == "all" and quantiles is None else time_ms


def do_bench_npu(fn: Callable[[], object], *args: object, **kwargs: object) -> float:
    """In microseconds."""
    return predicted_us(fn)
