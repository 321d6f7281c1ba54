"""A cycle-approximate simulator of the Ascend NPU."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ascsim import ops as ops
    from ascsim._board.calibrate import Calibration as Calibration
    from ascsim._board.calibrate import calibrate as calibrate
    from ascsim._board.compare import compare as compare
    from ascsim._board.comparison import Comparison as Comparison
    from ascsim._board.export import export as export
    from ascsim._board.suite import export_calibration as export_calibration
    from ascsim._board.times import TimeComparison as TimeComparison
    from ascsim._board.values import Mismatch as Mismatch
    from ascsim._board.values import ValueComparison as ValueComparison
    from ascsim._chip import Chip as Chip
    from ascsim._chip import ChipValue as ChipValue
    from ascsim._launch.arguments import Workspace as Workspace
    from ascsim._launch.arguments import workspace as workspace
    from ascsim._launch.program import Program as Program
    from ascsim._launch.program import compile as compile
    from ascsim._launch.shared_device import ScheduledLaunch as ScheduledLaunch
    from ascsim._launch.shared_device import Session as Session
    from ascsim._launch.structs import Struct as Struct
    from ascsim._launch.structs import StructType as StructType
    from ascsim._operators.operator import Operator as Operator
    from ascsim._operators.operator import OperatorResult as OperatorResult
    from ascsim._operators.operator import load_op as load_op
    from ascsim._operators.tiling import Tiling as Tiling
    from ascsim._plots.sweeps import plot_heatmap as plot_heatmap
    from ascsim._plots.sweeps import plot_sweep as plot_sweep
    from ascsim._profiles.read import read_profile as read_profile
    from ascsim._profiles.record import ProfileRecord as ProfileRecord
    from ascsim._profiles.write import write_profile as write_profile
    from ascsim._reports.advice import Advice as Advice
    from ascsim._reports.diff import ReportDiff as ReportDiff
    from ascsim._reports.diff import diff as diff
    from ascsim._reports.load import load_report as load_report
    from ascsim._reports.parts import CoreTiming as CoreTiming
    from ascsim._reports.parts import Dump as Dump
    from ascsim._reports.parts import Finding as Finding
    from ascsim._reports.parts import Note as Note
    from ascsim._reports.parts import Traffic as Traffic
    from ascsim._reports.parts import UbBuffer as UbBuffer
    from ascsim._reports.report import KernelError as KernelError
    from ascsim._reports.report import Report as Report
    from ascsim._reports.roofline import plot_roofline as plot_roofline
    from ascsim._reports.trace import trace as trace
    from ascsim._reports.trace import waves as waves
    from ascsim._reports.vector_functions import FunctionLine as FunctionLine
    from ascsim._reports.vector_functions import VectorFunction as VectorFunction
    from ascsim._reports.watch import WatchHistory as WatchHistory
    from ascsim._reports.watch import WatchOperand as WatchOperand
    from ascsim._reports.watch import WatchStep as WatchStep
    from ascsim._studies.sensitivity import sensitivity as sensitivity
    from ascsim._studies.sweep import sweep as sweep
    from ascsim._studies.tune import tune as tune
    from ascsim._studies.tuning import Tuning as Tuning
    from ascsim._studies.tuning import Tunings as Tunings
    from ascsim._toolchain.errors import CompileError as CompileError

    __version__: str

# Each public name and its module, which is imported on first use so that commands start quickly.
# A name that is also its module's is that module.
_HOMES = {
    "Advice": "_reports.advice",
    "Calibration": "_board.calibrate",
    "Chip": "_chip",
    "ChipValue": "_chip",
    "Comparison": "_board.comparison",
    "CompileError": "_toolchain.errors",
    "CoreTiming": "_reports.parts",
    "Dump": "_reports.parts",
    "Finding": "_reports.parts",
    "FunctionLine": "_reports.vector_functions",
    "KernelError": "_reports.report",
    "Mismatch": "_board.values",
    "Note": "_reports.parts",
    "Operator": "_operators.operator",
    "OperatorResult": "_operators.operator",
    "ProfileRecord": "_profiles.record",
    "Program": "_launch.program",
    "Report": "_reports.report",
    "ReportDiff": "_reports.diff",
    "ScheduledLaunch": "_launch.shared_device",
    "Session": "_launch.shared_device",
    "Struct": "_launch.structs",
    "StructType": "_launch.structs",
    "Tiling": "_operators.tiling",
    "TimeComparison": "_board.times",
    "Traffic": "_reports.parts",
    "Tuning": "_studies.tuning",
    "Tunings": "_studies.tuning",
    "UbBuffer": "_reports.parts",
    "ValueComparison": "_board.values",
    "VectorFunction": "_reports.vector_functions",
    "WatchHistory": "_reports.watch",
    "WatchOperand": "_reports.watch",
    "WatchStep": "_reports.watch",
    "Workspace": "_launch.arguments",
    "calibrate": "_board.calibrate",
    "compare": "_board.compare",
    "compile": "_launch.program",
    "diff": "_reports.diff",
    "export": "_board.export",
    "export_calibration": "_board.suite",
    "load_op": "_operators.operator",
    "load_report": "_reports.load",
    "ops": "ops",
    "plot_heatmap": "_plots.sweeps",
    "plot_roofline": "_reports.roofline",
    "plot_sweep": "_plots.sweeps",
    "read_profile": "_profiles.read",
    "sensitivity": "_studies.sensitivity",
    "sweep": "_studies.sweep",
    "trace": "_reports.trace",
    "tune": "_studies.tune",
    "waves": "_reports.trace",
    "workspace": "_launch.arguments",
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
