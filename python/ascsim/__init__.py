"""A cycle-approximate simulator of the Ascend NPU's vector core."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ascsim import ops as ops
    from ascsim._arguments import Workspace as Workspace
    from ascsim._arguments import workspace as workspace
    from ascsim._chip import Chip as Chip
    from ascsim._chip import ChipValue as ChipValue
    from ascsim._device.calibrate import Calibration as Calibration
    from ascsim._device.calibrate import calibrate as calibrate
    from ascsim._device.compare import compare as compare
    from ascsim._device.comparison import Comparison as Comparison
    from ascsim._device.export import export as export
    from ascsim._device.suite import export_calibration as export_calibration
    from ascsim._device.times import TimeComparison as TimeComparison
    from ascsim._device.values import Mismatch as Mismatch
    from ascsim._device.values import ValueComparison as ValueComparison
    from ascsim._plots.roofline import plot_roofline as plot_roofline
    from ascsim._plots.sweeps import plot_heatmap as plot_heatmap
    from ascsim._plots.sweeps import plot_sweep as plot_sweep
    from ascsim._profiles.read import read_profile as read_profile
    from ascsim._profiles.record import ProfileRecord as ProfileRecord
    from ascsim._profiles.write import write_profile as write_profile
    from ascsim._program import Program as Program
    from ascsim._program import compile as compile
    from ascsim._report import CoreTiming as CoreTiming
    from ascsim._report import Dump as Dump
    from ascsim._report import Finding as Finding
    from ascsim._report import KernelError as KernelError
    from ascsim._report import Note as Note
    from ascsim._report import Report as Report
    from ascsim._report import Traffic as Traffic
    from ascsim._report import UbBuffer as UbBuffer
    from ascsim._structs import Struct as Struct
    from ascsim._structs import StructType as StructType
    from ascsim._studies.sensitivity import sensitivity as sensitivity
    from ascsim._studies.sweep import sweep as sweep
    from ascsim._studies.tune import Tuning as Tuning
    from ascsim._studies.tune import tune as tune
    from ascsim._toolchain.errors import CompileError as CompileError
    from ascsim._trace import trace as trace
    from ascsim._watch import WatchHistory as WatchHistory
    from ascsim._watch import WatchOperand as WatchOperand
    from ascsim._watch import WatchStep as WatchStep

    __version__: str

# Each public name and its module, which is imported on first use so that commands start quickly.
# A name that is also its module's is that module.
_HOMES = {
    "Calibration": "_device.calibrate",
    "Chip": "_chip",
    "ChipValue": "_chip",
    "Comparison": "_device.comparison",
    "CompileError": "_toolchain.errors",
    "CoreTiming": "_report",
    "Dump": "_report",
    "Finding": "_report",
    "KernelError": "_report",
    "Mismatch": "_device.values",
    "Note": "_report",
    "ProfileRecord": "_profiles.record",
    "Program": "_program",
    "Report": "_report",
    "Struct": "_structs",
    "StructType": "_structs",
    "TimeComparison": "_device.times",
    "Traffic": "_report",
    "Tuning": "_studies.tune",
    "UbBuffer": "_report",
    "ValueComparison": "_device.values",
    "WatchHistory": "_watch",
    "WatchOperand": "_watch",
    "WatchStep": "_watch",
    "Workspace": "_arguments",
    "calibrate": "_device.calibrate",
    "compare": "_device.compare",
    "compile": "_program",
    "export": "_device.export",
    "export_calibration": "_device.suite",
    "ops": "ops",
    "plot_heatmap": "_plots.sweeps",
    "plot_roofline": "_plots.roofline",
    "plot_sweep": "_plots.sweeps",
    "read_profile": "_profiles.read",
    "sensitivity": "_studies.sensitivity",
    "sweep": "_studies.sweep",
    "trace": "_trace",
    "tune": "_studies.tune",
    "workspace": "_arguments",
    "write_profile": "_profiles.write",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module 'ascsim' has no attribute '{name}'")
        module = import_module(f"ascsim.{_HOMES[name]}")
        return globals().setdefault(name, module if name == _HOMES[name] else getattr(module, name))

    def __dir__() -> list[str]:
        return __all__
