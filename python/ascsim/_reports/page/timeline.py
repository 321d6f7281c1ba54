"""The timeline's controls and data. timeline.js draws it."""

import base64
import json
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from numpy.typing import NDArray

from ascsim._reports.line_profile import Profile
from ascsim._reports.page.markup import note, section, tag
from ascsim._reports.page.places import SourceIndex
from ascsim._support.pipes import PIPE_COLOURS, core_name


def _packed(array: NDArray[Any]) -> str:
    return base64.b64encode(array.tobytes()).decode()


def _data(profile: Profile, task_us: float, places: SourceIndex) -> dict[str, object]:
    sample, cores = profile.sample_cores(), profile.tracks_by_core()
    rows = {row for track in profile.timeline() for row in track.calls.tolist() if row >= 0}
    names = defaultdict(list)
    for file, line, call, pipe, *_ in profile.calls:
        names[file, line, pipe].append(call)
    lines = {}
    for row in sorted(rows):
        file, line, _, pipe, *_ = profile.calls[row]
        lines[row] = {
            "calls": ", ".join(dict.fromkeys(names[file, line, pipe])),
            "place": f"{places.short_name(file)}:{line}",
            "anchor": places.anchor(file, line),
        }
    return {
        "taskUs": task_us,
        "launchStarts": profile.launch_starts_us,
        "launchKernels": profile.launch_kernels,
        "lines": lines,
        "cores": [
            {
                "name": core_name(*core),
                "sampled": core in sample,
                "tracks": [
                    {
                        "pipe": track.pipe,
                        "colour": PIPE_COLOURS[track.pipe],
                        "resolutionUs": track.resolution_us,
                        "spans": _packed(track.spans),
                        "lines": _packed(track.calls),
                    }
                    for track in tracks
                ],
            }
            for core, tracks in cores.items()
        ],
    }


def timeline_section(
    profile: Profile, task_us: float | None, places: SourceIndex
) -> Element | None:
    if not profile.spans or not task_us:
        return None
    buttons = {"zoom-in": "Zoom in", "zoom-out": "Zoom out", "left": "←", "right": "→"}
    controls = tag(
        "div.controls",
        tag("select", id="timeline-cores", aria_label="Cores"),
        (tag("button", text, id=f"timeline-{name}") for name, text in buttons.items()),
        tag("button", "Whole run", id="timeline-reset"),
        (
            tag("span.legend", tag("span.swatch", style=f"background:{colour}"), pipe)
            for pipe, colour in PIPE_COLOURS.items()
            if any(pipe in pipes for _, _, pipes in profile.core_kinds())
        ),
        tag("output", id="timeline-range"),
    )
    data = json.dumps(_data(profile, task_us, places), separators=(",", ":"))
    canvas = tag("canvas", "When each pipe was busy", id="timeline-canvas", data_timeline=data)
    return section(
        "timeline",
        "Timeline",
        note(
            "Colour is work, and white is waiting. Drag across a stretch to zoom in, or hold Ctrl "
            "and turn the wheel. On core 0, a click on a bar goes to its line."
        ),
        tag("noscript", note("The timeline needs JavaScript.")),
        controls,
        tag("div.chart", canvas, tag("div", id="timeline-tip", hidden="")),
        tag("p.note", id="timeline-resolution"),
    )
