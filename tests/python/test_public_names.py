"""The names that later releases must keep. Adding one here is a promise."""

import ast
import dataclasses
import pickle
import typing
from pathlib import Path

import ascsim
import pytest
from ascsim import ops

FUNCTIONS = {
    ascsim: "diff load_report waves "
    "calibrate compare compile export export_calibration load_op ops plot_heatmap "
    "plot_roofline plot_sweep read_profile sensitivity sweep trace tune workspace write_profile",
    ops: "exp_sub index_select matmul softmax sort sort_stages topk",
}
MEMBERS = {
    ascsim: {
        "Advice": "cause change file gain_us kind line",
        "Calibration": "changes chip errors notes simulated",
        "Chip": "aliases arch clock_mhz core_count from_toml name names replace save to_toml "
        "cube_core_count ub_bytes values",
        "ChipValue": "evidence source unit value",
        "Comparison": "chip failures notes passed plot simulated times values",
        "CompileError": "",
        "CoreTiming": "blocks busy_cycles conflict_cycles cycles matrix_cycles",
        "Dump": "array block file line tag",
        "Finding": "block count file kind line message notes severity",
        "FunctionLine": "call chain_instructions cycles dependence_cycles file instructions line "
        "spills",
        "KernelError": "report",
        "Mismatch": "device position simulated",
        "Note": "file line message",
        "Operator": "chip name",
        "OperatorResult": "outputs report tiling",
        "ProfileRecord": "blocks clock_mhz core_us name op_type pipe_us simulated task_us "
        "cube_core_us cube_pipe_us vector_only",
        "Program": "chip kernels launch path struct warnings",
        "Report": "approximate_calls arch assumed_share blocks bottleneck chip clock_mhz core_us "
        "cube_core_us cube_cores cube_pipe_us cube_utilization "
        "advice chip_changes compiler not_covered vector_functions "
        "cores cycles dumps errors explain findings hbm_busy_us instructions kernel launches "
        "pipe_us plot_roofline plot_timeline profile stdout task_us task_us_range traffic "
        "ub_buffers ub_bytes save save_html watch",
        "ReportDiff": "fixed_findings new new_findings old regressions task_ratio",
        "ScheduledLaunch": "end_us kernel start_us stream",
        "Session": "chip report reports schedule",
        "Struct": "",
        "StructType": "offsets size",
        "Tiling": "blocks get items key keys values workspace_bytes",
        "TimeComparison": "error_percent kernel measured_us predicted_us quantity samples_us",
        "Traffic": "hbm_read_bytes hbm_written_bytes l2_hit_bytes read_bytes written_bytes",
        "Tuning": "params report runners_up table tolerance",
        "Tunings": "get items keys table values",
        "UbBuffer": "address bytes count file line name",
        "ValueComparison": "count first_mismatches mismatches name rule worst_ulp",
        "VectorFunction": "chain_cycles cycles dependence_cycles file line lines port_cycles runs "
        "spills",
        "WatchHistory": "complete steps",
        "WatchOperand": "buffer dtype indices role values",
        "WatchStep": "block call file line result sources",
        "Workspace": "size",
    },
    ops: {
        "Result": "output report",
        "SortResult": "algorithm indices report values",
        "SortStage": "cycles indices report size stride values",
    },
}
CLASSES = [(module, name) for module, classes in MEMBERS.items() for name in classes]


def public(names):
    return {name for name in names if not name.startswith("_")}


def types_in(annotation):
    yield annotation
    for argument in typing.get_args(annotation):
        yield from types_in(argument)


@pytest.mark.parametrize("module", [ascsim, ops])
def test_a_module_has_just_these_names(module):
    expected = {*FUNCTIONS[module].split(), *MEMBERS[module]}
    assert public(dir(module)) == set(module.__all__) == expected
    assert all(getattr(module, name) is not None for name in expected)


def test_type_checkers_see_the_same_names():
    statements = ast.walk(ast.parse(Path(ascsim.__file__).read_text()))
    exported = {node.asname for node in statements if isinstance(node, ast.alias) and node.asname}
    assert exported == set(ascsim.__all__)


@pytest.mark.parametrize(("module", "name"), CLASSES, ids=[name for _, name in CLASSES])
def test_a_class_has_just_these_members_and_shows_nothing_private(module, name):
    cls = getattr(module, name)
    members = public([*dir(cls), *cls.__annotations__]) - set(dir(Exception))
    assert members == set(MEMBERS[module][name].split())
    assert cls.__module__ == module.__name__
    assert pickle.loads(pickle.dumps(cls)) is cls
    for member in public(cls.__annotations__):
        for held in types_in(cls.__annotations__[member]):
            assert not getattr(held, "__module__", "").startswith(("ascsim._", "ascsim.ops._"))
    if dataclasses.is_dataclass(cls):
        assert all(field.kw_only for field in dataclasses.fields(cls))  # their order may change


def test_findings_can_be_kept_in_a_set(compile_text):
    program = compile_text("__global__ __aicore__ void wild(__gm__ int* x) { *x = 1; }")
    first, again = (program.launch("wild", None, raise_on_error=False) for _ in range(2))
    assert len({*first.findings, *again.findings}) == 1
