"""What run.sh brought back from a board."""

import math
from dataclasses import dataclass
from pathlib import Path

from ascsim._board.build_files import sku_of
from ascsim._board.folder import MANIFEST, Folder
from ascsim._chip import Chip, ChipLike
from ascsim._profiles.read import read_profile
from ascsim._profiles.record import ProfileRecord
from ascsim._toolchain.target import canonical_name

_FACTS = "board.txt"


@dataclass(frozen=True)
class Measurements:
    chip: Chip  # to simulate: the board's SKU at the board's clock
    simulated: bool
    event_us: list[float]
    records: list[ProfileRecord]  # empty without a profile


def open_results(path: Path) -> tuple[Folder, Path | None]:
    """`path` is an exported folder, whose latest results count, or one of its results."""
    place = path.resolve()
    if place.name == "results" and (place.parent / MANIFEST).is_file():
        place = place.parent
    if (place / _FACTS).is_file() and (place.parent.parent / MANIFEST).is_file():
        return Folder(place.parent.parent), place
    runs = [run for run in place.glob("results/[!.]*") if (run / _FACTS).is_file()]
    return Folder(place), max(runs, key=lambda run: (len(run.name), run.name), default=None)


def clocks_differ(board_mhz: float, simulated_mhz: float) -> bool:
    """By more than the rounding in a profile's figures."""
    return abs(board_mhz / simulated_mhz - 1) > 0.002


def _read_facts(file: Path) -> dict[str, str]:
    lines = (line.partition("=") for line in file.read_text("utf-8-sig", "replace").splitlines())
    facts = {key.strip().lower(): value.strip() for key, _, value in lines}
    if facts.get("format") != "1":
        raise ValueError(f"{file} lacks 'format = 1': it is damaged, or from a later ascsim")
    return facts


def _board_chip(soc: str, exported: Chip, notes: list[str]) -> Chip:
    if canonical_name(soc) in map(str.lower, Chip.names()):
        return exported if Chip(soc).name == sku_of(exported) else Chip(soc)
    if sku_of(exported) not in soc:
        notes.append(
            f"The board calls itself '{soc}', which is no known SKU, so {exported} is kept."
        )
    return exported


def measurements_for(
    folder: Folder,
    results: Path | None,
    profile: Path | None,
    chip: ChipLike | None,
    notes: list[str],
) -> Measurements:
    """`profile` and `chip` stand in for the board's own."""
    if results is None and profile is None:
        raise ValueError(f"{folder.path} has no results yet; run its run.sh on a board")
    facts = _read_facts(results / _FACTS) if results else {}
    if results and profile is None and any(results.glob("profile/**/*.csv")):
        profile = results / "profile"
    records = [] if profile is None else read_profile(profile)
    try:
        event_us = [float(time) for time in facts.get("event_us", "").split()]
        rated_mhz = float(facts.get("clock_mhz") or 0)
        if wrong := [number for number in (*event_us, rated_mhz) if not 0 <= number < math.inf]:
            raise ValueError(f"{wrong[0]} is neither a time nor a clock")
    except ValueError as error:
        raise ValueError(f"{results}/{_FACTS} is damaged: {error}") from None
    clock = next((record.clock_mhz for record in records if record.clock_mhz), rated_mhz)

    device = folder.chip if chip is None else Chip(chip)
    if results:
        at = f"{clock:g} MHz" if clock else "an unknown clock"
        notes.append(
            f"{results}: {facts.get('soc')} at {at}, CANN {facts.get('cann_version') or 'unknown'}."
        )
        if chip is None:
            device = _board_chip(facts.get("soc", ""), folder.chip, notes)
    if device.arch != folder.chip.arch:
        raise ValueError(f"{device} is not a {folder.chip.arch}, for which the folder was exported")
    if clock and clocks_differ(clock, device.clock_mhz):
        device = device.replace({"core.clock_mhz": clock})
    simulated = facts.get("simulated") == "1" or any(record.simulated for record in records)
    return Measurements(device, simulated, event_us, records)
