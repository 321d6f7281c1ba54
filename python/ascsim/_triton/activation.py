"""Puts the simulator in the place of Triton-Ascend's device and back end."""

import os
import sys
from functools import cache
from importlib import util
from importlib.machinery import ModuleSpec

import triton
import triton.compiler
import triton.language.extra.ascend.libdevice
import triton.testing

from ascsim._triton import benchmarks
from ascsim._triton.driver import SimulatedDriver
from ascsim._triton.kernel import SimulatedKernel, launcher_for
from ascsim._triton.pickling import make_kernels_picklable


def _add_later_module_names() -> None:
    """Triton-Ascend 3.2.1 moved its extensions, and published kernels import them from there."""
    language = triton.language
    libdevice = language.extra.ascend.libdevice
    package = util.module_from_spec(ModuleSpec("triton.language.extra.cann", None, is_package=True))
    extension = util.module_from_spec(ModuleSpec(f"{package.__name__}.extension", None))
    for module in (libdevice, language):
        vars(extension).update({n: v for n, v in vars(module).items() if not n.startswith("_")})
    vars(package).update(extension=extension, libdevice=libdevice)
    language.extra.cann = package
    sys.modules[package.__name__] = package
    sys.modules[extension.__name__] = extension
    sys.modules[f"{package.__name__}.libdevice"] = libdevice


@cache
def take_over_triton() -> None:
    os.environ["TRITON_DISABLE_LINE_INFO"] = "0"
    triton.runtime.driver.set_active(SimulatedDriver(benchmarks.do_bench))
    triton.testing.do_bench = benchmarks.do_bench
    triton.testing.do_bench_npu = benchmarks.do_bench_npu
    triton.compile = triton.compiler.compile = SimulatedKernel
    triton.KernelInterface.__getitem__ = launcher_for
    make_kernels_picklable()
    _add_later_module_names()
