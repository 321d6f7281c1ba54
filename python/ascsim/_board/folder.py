"""An exported folder: writing it, reading it back, and running it on the simulator."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import cast, get_args

from ascsim._board.build_files import write_build_files
from ascsim._board.bundle import COMPARED_TYPES, Bundle, Output, Rule
from ascsim._chip import Chip
from ascsim._launch.environment import program_environment
from ascsim._launch.source import describe_source
from ascsim._profiles.launches import Launch, read_report_file
from ascsim._support.basics import StrPath
from ascsim._support.files import draft_folder
from ascsim._support.json import Json, read_versioned
from ascsim._toolchain.executable import executable

FORMAT = 1
MANIFEST = "export.json"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not (path / MANIFEST).is_file():
            raise ValueError(f"{path} is not an exported folder: it has no {MANIFEST}")
        self.manifest = read_versioned(path / MANIFEST, FORMAT)
        self.outputs = [_output_from(fields) for fields in self.manifest["outputs"].elements()]
        self._includes = [path / one.text() for one in self.manifest["include_dirs"].elements()]
        self._auto_sync = self.manifest["auto_sync"].flag()
        self._vf_fusion = "vf_fusion" not in self.manifest or self.manifest["vf_fusion"].flag()
        self.chip = Chip(path / "chip.toml")

    def simulate(self, chip: Chip, results: Path) -> list[Launch]:
        """Runs the folder's own program once, with L2 cleared before each launch.

        `results` gets the outputs and report.json. An output that equals its input is left out.
        """
        results.mkdir(exist_ok=True)
        chip.save(results / "chip.toml")
        sources = [
            describe_source(
                self.path / name,
                chip,
                None,
                self._includes,
                self._auto_sync,
                vf_fusion=self._vf_fusion,
            )
            for name in ("launch.asc", "main.asc")
        ]
        environment = program_environment(
            results / "chip.toml", inherit=False, json=results / "report.json", l2="cleared"
        )
        with executable(sources) as program:
            done = subprocess.run(
                [program, "0", "1", self.path / "inputs", results],
                env=environment,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
        if not (results / "board.txt").exists():
            messages = os.fsdecode(done.stderr).replace(f"{self.path}/", "").rstrip()
            raise ValueError(f"the launch does not run to its end on {chip}:\n{messages}")
        for name in ("board.txt", "chip.toml"):
            (results / name).unlink()
        for output in results.glob("*.bin"):
            given = self.path / "inputs" / output.name
            if given.exists() and given.read_bytes() == output.read_bytes():
                output.unlink()
        return read_report_file(results / "report.json")[1]


def _output_from(fields: Json) -> Output:
    if not COMPARED_TYPES.fullmatch(dtype := fields["dtype"].text()):
        fields["dtype"].refuse('a type such as "float32"')
    return Output(
        fields["name"].text(),
        fields["buffer"].text(),
        fields["offset"].whole(),
        dtype,
        [extent.whole() for extent in fields["shape"].elements()],
        cast(Rule, fields["rule"].text(get_args(Rule))),
        None if fields["keys"].value is None else _output_from(fields["keys"]),
    )


@contextmanager
def new_folder(path: StrPath, bundle: Bundle, **manifest: object) -> Iterator[Folder]:
    """The folder gets its name only if the context ends well."""
    target = Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{path} exists and is not an empty folder; choose another name")
    with draft_folder(target) as draft:
        (draft / "inputs").mkdir()
        for buffer in bundle.buffers:
            if buffer.data is not None:
                (draft / "inputs" / f"{buffer.name}.bin").write_bytes(buffer.data)
        bundle.chip.save(draft / "chip.toml")
        described = {
            "format": FORMAT,
            "defines": dict(bundle.source.defines),
            "tiling_key": bundle.tiling_key,
            "auto_sync": bundle.source.target.auto_sync,
            "vf_fusion": bundle.source.target.vf_fusion,
            "include_dirs": write_build_files(bundle, draft),
            "outputs": [asdict(output) for output in bundle.outputs],
        }
        (draft / MANIFEST).write_text(json.dumps(described | manifest, indent=1) + "\n")
        yield Folder(draft)
        # Findings name files where they were when they ran.
        for report in draft.glob("simulated/report.json"):
            report.write_bytes(report.read_bytes().replace(os.fsencode(draft) + b"/", b""))
