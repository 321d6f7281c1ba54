"""`ascsim.load_op`"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from ascsim._chip import Chip, ChipLike
from ascsim._launch.chips import chip_for_build, chip_for_launch
from ascsim._launch.options import KernelKeywords
from ascsim._launch.session import DeviceCall
from ascsim._operators.call import BoundCall, bind
from ascsim._operators.launch import launch, outputs_of
from ascsim._operators.plan import Kernels, Overrides, Plan, make_plan
from ascsim._operators.project import BuildSettings, Project, settings_for
from ascsim._operators.tiling import Tiling
from ascsim._reports.report import Report
from ascsim._support.basics import StrPath

_CALL_KEYWORDS = ("outputs", "tiling", "blocks", "tiling_key", "chip")


def load_op(
    folder: StrPath,
    chip: ChipLike | None = None,
    *,
    name: str | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = True,
    vf_fusion: bool = True,
) -> "Operator":
    """Builds the host code of a registered operator, whose folder holds op_host and op_kernel.

    `name` chooses one of several operators in the folder. `defines` and `include_dirs` apply to
    both the host code and the kernel. The other arguments are those of `compile`. Raises
    CompileError if the source does not build.
    """
    switches = {"auto_sync": auto_sync, "vf_fusion": vf_fusion}
    built_for = chip_for_build(chip)
    return Operator(settings_for(folder, built_for, name, defines, include_dirs, **switches))


@dataclass(frozen=True, eq=False, kw_only=True)
class OperatorResult:
    """The result of calling an operator.

    A dynamic output is a list of arrays. An optional output that was left out is None.
    """

    __module__ = "ascsim"

    outputs: list[Any]
    report: Report
    tiling: Tiling | None  # None if every output is empty, so that nothing was launched


class Operator:
    """A registered operator, made by `load_op`. Each kernel is compiled on its first use."""

    __module__ = "ascsim"

    def __init__(self, settings: BuildSettings, /) -> None:
        self._project = Project(settings)
        self._kernels = Kernels(self._project)

    def __reduce__(self) -> tuple[object, ...]:
        return Operator, (self._project.settings,)

    def __repr__(self) -> str:
        prototype = self._project.prototype
        inputs = [tensor.name for tensor in prototype.inputs]
        taken = ", ".join([*inputs, *(f"{one.name}=" for one in prototype.attributes)])
        given = ", ".join(tensor.name for tensor in prototype.outputs)
        return f"<Operator {self.name}({taken}) -> ({given}) for {self.chip}>"

    @property
    def name(self) -> str:
        """The type that OP_ADD registers."""
        return self._project.prototype.name

    @property
    def chip(self) -> Chip:
        return self._project.chip

    def __call__(self, /, *inputs: object, **keywords: Any) -> OperatorResult:
        """Takes the inputs in order and the attributes by name, and runs the operator.

        `outputs` lists arrays to write into; others are inferred, and start as zeros. `tiling` is
        a dict of fields that, like `blocks` and `tiling_key`, overrides the tiling function's
        result. The other keywords are those of `Program.launch`. A host function that fails
        raises ValueError, with its log.
        """
        named, own, options = self._split_keywords(keywords)
        with DeviceCall(self._device(own), options) as device:
            call, plan = self._plan(inputs, named, own)
            if plan:
                launch(device, plan)
            report = device.finish(plan.compiled.built.inputs if plan else None)
        outputs = outputs_of(self._project.prototype, call, None if report.errors else plan)
        return OperatorResult(outputs=outputs, report=report, tiling=plan.tiling if plan else None)

    def _split_keywords(
        self, keywords: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any], KernelKeywords]:
        """The operator's own inputs and attributes, the keywords of a call, and of a launch."""
        prototype = self._project.prototype
        names = [one.name for one in prototype.inputs] + [a.name for a in prototype.attributes]
        rest = dict(keywords)
        named = {name: rest.pop(name) for name in names if name in rest}
        own = {name: rest.pop(name) for name in _CALL_KEYWORDS if name in rest}
        if unknown := [name for name in rest if name not in KernelKeywords.__annotations__]:
            attributes = ", ".join(one.name for one in prototype.attributes) or "none"
            raise TypeError(
                f"unexpected keyword argument '{unknown[0]}'; the attributes of {self.name} "
                f"are: {attributes}"
            )
        return named, own, cast(KernelKeywords, rest)

    def _device(self, own: Mapping[str, Any]) -> Chip:
        return chip_for_launch(own.get("chip"), self.chip, self.name)

    def _plan(
        self, inputs: Sequence[object], named: Mapping[str, object], own: Mapping[str, Any]
    ) -> tuple[BoundCall, Plan | None]:
        call = bind(self._project, inputs, named, own.get("outputs"))
        sizes = [array.size for group in call.outputs for array in group]
        if sizes and not any(sizes) and not self._project.prototype.launches_when_empty:
            return call, None
        overrides = Overrides(own.get("tiling"), own.get("blocks"), own.get("tiling_key"))
        return call, make_plan(self._kernels, call, overrides)
