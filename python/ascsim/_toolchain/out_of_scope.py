"""Rewords the compiler's errors about parts of the toolkit that ascsim leaves out."""

import re
from typing import NamedTuple

NOT_MODELLED = "ascsim does not model"


class Feature(NamedTuple):
    name: str
    headers: str  # a pattern for the start of what an #include names
    identifiers: str  # a pattern for a whole name


_FEATURES = (
    Feature(
        "SIMT code",
        r"(.*/)?(simt_api/|\w*simt\w*\.h)",
        r"Simt|threadIdx|LAUNCH_BOUND|asc_(call_vf|syncthreads|threadfence\w*)",
    ),
    Feature("the C API", r"(.*/)?c_api/", r"asc_\w+"),
    Feature("the Tensor API", r"(.*/)?tensor_api/", r"Te|MakeMemPtr|MakeTensor"),
    Feature("the CATLASS library", r"(catlass|tla|act)/", r"Catlass|tla|CATLASS_\w+"),
    Feature("the PTO library", r"pto/|pto-inst", r"pto"),
    Feature(
        "communication between chips",
        r"(.*/)?(hccl|(acl)?shmem)[\w/]*\.h",
        r"Hccl\w*|GetHcclContext|Mc2\w+Tiling|(acl)?shmem\w*",
    ),
    Feature("convolution", r"(lib|adv_api|tiling)/conv", r"Conv3[dD]\w*|ConvType"),
    Feature(
        "the insides and extensions of the Matmul API",
        r"(lib|adv_api|impl)/(matrix|matmul)/",
        r"CubeResGroupHandle|CreateCubeResGroup|KfcWorkspace|MatmulTypeWithScale|SparseMatmulType",
    ),
    Feature("AI CPU kernels", r"aicpu_api\.h", r"__aicpu__"),
    Feature(
        "the vendor's CPU mode",
        r"(.*/)?(tikicpulib|cpu_debug_launch|stub_def|stub_fun)\.h",
        r"ICPU_\w+|GmAlloc|GmFree|SetKernelMode",
    ),
)

# In the words of clang, then of g++.
_MISSING_HEADER = re.compile(
    r"fatal error: (?:'(.+)' file not found.*|(.+): No such file or directory)"
)
_UNKNOWN_NAME = re.compile(
    r"error: (?:(?:use of undeclared identifier|unknown type name|no \w+ named) '(\w+)'"
    r"|\W(?:\w+::)*(\w+)\W (?:(?:was not|has not been) declared|is not a|does not name)).*"
)


def missing_headers(diagnostics: str) -> list[str]:
    """The names of the headers that a build did not find, whether reworded or not."""
    plain = [match[1] or match[2] for match in _MISSING_HEADER.finditer(diagnostics)]
    return plain + re.findall(rf"error: {NOT_MODELLED} .* \(#include (.+)\)$", diagnostics, re.M)


def _header_error(header: str) -> str | None:
    """What to say of a missing header, if it is one of those left out."""
    for feature in _FEATURES:
        if re.match(feature.headers, header):
            return f"{NOT_MODELLED} {feature.name} (#include {header})"
    return None


def reworded(diagnostics: str) -> str:
    def of_header(match: re.Match[str]) -> str:
        error = _header_error(match[1] or match[2])
        return f"error: {error}" if error else match[0]

    def of_name(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        for feature in _FEATURES:
            if re.fullmatch(feature.identifiers, name):
                return f"error: {NOT_MODELLED} {feature.name} ({name})"
        return match[0]

    return _UNKNOWN_NAME.sub(of_name, _MISSING_HEADER.sub(of_header, diagnostics))
