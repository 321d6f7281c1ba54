"""The per-line profile as a DataFrame."""

import pandas as pd

from ascsim._reports.line_profile import CALL_FIELDS, Profile
from ascsim._reports.vector_functions import VectorFunction
from ascsim._support.pipes import CUBE_PIPES, PIPES


def line_table(profile: Profile, functions: list[VectorFunction], clock_mhz: float) -> pd.DataFrame:
    raw = pd.DataFrame(profile.calls, columns=list(CALL_FIELDS))
    mean_us = 1 / clock_mhz / raw["pipe"].map(profile.cores_of)
    used = set(raw["pipe"])
    pipes = [*PIPES, *(CUBE_PIPES.values() if used.difference(PIPES) else ())]
    pipes += ["cube_mte3"] * ("cube_mte3" in used)
    stalls = pd.DataFrame(raw["stalls"].tolist(), columns=profile.stall_names).drop(columns="none")
    figures = pd.DataFrame(
        {
            "instructions": raw["count"].where(~raw["issue"], 0),
            "critical_us": raw["critical"] / clock_mhz,
            **{f"{pipe}_us": raw["busy"].where(raw["pipe"] == pipe, 0) * mean_us for pipe in pipes},
            **{f"stall_{reason}_us": stalls[reason] * mean_us for reason in stalls},
            "conflict_us": raw["conflict"] * mean_us,
            "bytes": raw["bytes"],
            "l2_hit_bytes": raw["l2_hit_bytes"],
        }
    )
    place = [raw["file"], raw["line"]]
    table = figures.groupby(place).sum()
    table.insert(0, "calls", raw["call"].groupby(place).agg(lambda c: ", ".join(c.unique())))
    table["dependence_us"], table["spills"] = 0.0, 0
    for line in (line for function in functions for line in function.lines):
        stalled_us = line.dependence_cycles / clock_mhz / profile.cores_of("vector")
        table.loc[(line.file, line.line), ["dependence_us", "spills"]] += [stalled_us, line.spills]
    table = table.reset_index()

    # With these, critical_us adds up to the task's time.
    outside = pd.DataFrame(0, index=range(2), columns=table.columns).assign(
        file="",
        calls=["(launch)", "(core start)"],
        critical_us=[profile.launch_us, profile.core_start_us],
    )
    return pd.concat([outside, table], ignore_index=True)
