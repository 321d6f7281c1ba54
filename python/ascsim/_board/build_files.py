"""The sources and build files of an exported folder."""

import os
import re
from pathlib import Path

from ascsim._board.bundle import Bundle
from ascsim._chip import Chip
from ascsim._toolchain import installation
from ascsim._toolchain.frontend import EARLY_MACRO
from ascsim._toolchain.target import DEFAULT_CHIPS

_TEMPLATES = Path(__file__).with_name("templates")
_OPERATOR_MACROS = re.compile(rb"GET_TILING_DATA|TILING_KEY_IS|GetUserWorkspace")
_HOST_TILING_HEADER = "register/tilingdata_base.h"

_LAUNCH = """\
// The exported kernel, and its launch.
{early_defines}#include <cstdint>
#include <cstring>

#include "kernel_operator.h"
{operator_macros}
{defines}#define main cross_check_unused_main
#include "{source}"
#undef main

template <typename cross_check_T>
static cross_check_T cross_check_value(const char* cross_check_bytes) {{
  cross_check_T cross_check_result;
  std::memcpy(static_cast<void*>(&cross_check_result), cross_check_bytes, sizeof(cross_check_T));
  return cross_check_result;
}}

extern "C" const char* cross_check_launch(void* cross_check_stream,
                                          uint8_t* const* cross_check_gm) {{
  {launch_code}
}}

extern "C" int cross_check_is_simulated() {{
#ifdef __ASCSIM__
  return 1;
#else
  return 0;
#endif
}}
"""


def sku_of(chip: Chip) -> str:
    """The built-in SKU that a chip is, or was derived from; failing that, one of its kind."""
    names = [name for name in Chip.names() if chip.name.startswith(name)]
    return max(names, key=len, default=Chip(DEFAULT_CHIPS[chip.arch]).name)


def _defines(bundle: Bundle, *, early: bool) -> str:
    """Those that configure the toolkit's headers precede them; a name like T must follow them."""
    return "".join(
        f"#undef {name.partition('(')[0]}\n#define {name} {value}\n"
        for name, value in bundle.source.defines
        if bool(EARLY_MACRO.match(name)) == early
    )


def write_build_files(bundle: Bundle, folder: Path) -> list[str]:
    """Returns the folders to search for headers, relative to `folder`."""
    used_dirs = [
        include
        for include in (Path(os.path.normpath(path)) for path in bundle.source.include_dirs)
        if any(file.is_relative_to(include) for file in bundle.files)
    ]
    root = Path(os.path.commonpath([*(file.parent for file in bundle.files), *used_dirs]))
    includes = [str("src" / include.relative_to(root)) for include in used_dirs]
    files = {"src" / file.relative_to(root): text for file, text in bundle.files.items()}
    templates = ["main.asc", "CMakeLists.txt", "run.sh"]

    operator_macros = ""
    if any(_OPERATOR_MACROS.search(text) for text in bundle.files.values()):
        templates.append("operator_macros.h")
        operator_macros = (
            '#include "operator_macros.h"\n'
            f"#undef TILING_KEY_VAR\n#define TILING_KEY_VAR {bundle.tiling_key}ULL\n"
        )
    if any(_HOST_TILING_HEADER.encode() in text for text in bundle.files.values()):
        # The toolkit's own makes a class that only the host can use.
        plain = installation.include_root() / "sim" / "ascendc" / _HOST_TILING_HEADER
        files[Path("include", _HOST_TILING_HEADER)] = plain.read_bytes()
        includes.append("include")

    target = bundle.source.target
    switches = {
        "--cce-auto-sync=off": target.auto_sync,
        "--cce-simd-vf-fusion=false": target.vf_fusion,
    }
    options = " ".join(flag for flag, is_on in switches.items() if not is_on)
    generated = {
        "launch.asc": _LAUNCH.format(
            early_defines=_defines(bundle, early=True),
            operator_macros=operator_macros,
            defines=_defines(bundle, early=False),
            source="src" / Path(os.path.normpath(bundle.source.path)).relative_to(root),
            launch_code=bundle.launch_code,
        ),
        "buffers.inc": "".join(
            f'{{"{one.name}", {one.size}, {one.data is not None:d}, {one.is_output:d}}},\n'
            for one in bundle.buffers
        ),
        "settings.cmake": "".join(
            f'list(APPEND KERNEL_INCLUDES "${{CMAKE_CURRENT_LIST_DIR}}/{_cmake_text(include)}")\n'
            for include in includes
        )
        + f"set(KERNEL_OPTIONS {options})\n",
    }
    files |= {Path(name): (_TEMPLATES / name).read_bytes() for name in templates}
    files |= {Path(name): os.fsencode(text) for name, text in generated.items()}
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    (folder / "run.sh").chmod(0o755)
    return includes


def write_run_settings(folder: Path, chip: Chip, launches: int, repeats: int) -> None:
    (folder / "settings.sh").write_text(
        f"ARCHITECTURE={chip.arch}\nEXPORTED_SOC=Ascend{sku_of(chip)}\n"
        f"LAUNCHES={launches}\nDEFAULT_REPEATS={repeats}\n"
    )


def _cmake_text(text: str) -> str:
    return re.sub(r'([\\"$])', r"\\\1", text)
