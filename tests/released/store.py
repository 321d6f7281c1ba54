"""Writes the files of a release into a new folder: python store.py FOLDER.

Run it with the released package installed. The files are then kept byte for byte.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import ascsim
import interface
import numpy as np

PROGRAMS = Path(__file__).resolve().parent / "programs"
TOOLS = Path(sysconfig.get_path("scripts"))


def run_point(chip, columns, dtype, op, **_):
    return op(np.ones((2, columns), dtype), chip=chip)


def store_reports():
    """The compiler is given a relative path, so that findings name no folder of this machine."""
    build = [TOOLS / "ascsim-cc", "launches.asc", "--npu-arch=dav-2201", "-o", Path.cwd() / "run"]
    subprocess.run([*build, f"-fdebug-prefix-map={PROGRAMS}=."], cwd=PROGRAMS, check=True)
    subprocess.run(["./run"], env=os.environ | {"ASCSIM_JSON": "report.json"}, check=False)
    Path("run").unlink()
    ascsim.write_profile("report.json", ".").rename("profile")


def store_export(program, tiling):
    """The simulator stands in for the board, and its prediction for the board's profile."""
    x = np.arange(2048, dtype=np.float16)
    ascsim.export("export", program, "add<half>", x, x, np.zeros_like(x), tiling)
    toolkit = {"CMAKE_PREFIX_PATH": str(interface.installation()), "REPEATS": "2"}
    subprocess.run(["export/run.sh"], env=os.environ | toolkit, check=True)
    shutil.rmtree("export/build")
    ascsim.write_profile("export/simulated/report.json", "export/results/1/profile")


def main(folder):
    folder.mkdir()
    os.chdir(folder)
    for name in ("910B3", "950DT"):
        ascsim.Chip(name).save(f"{name}.toml")
    program = ascsim.compile(PROGRAMS / "add.asc")
    tiling = program.struct("Tiling")(per_block=2048)
    store_reports()
    store_export(program, tiling)
    space = interface.checkpoint_space(Path(), tiling)
    ascsim.sweep(run_point, space, checkpoint="checkpoint.jsonl", workers=1)
    Path("headers.txt").write_text("\n".join(interface.headers()) + "\n")
    for name, table in {"signatures": interface.signatures(), "flags": interface.flags()}.items():
        rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
        Path(f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
