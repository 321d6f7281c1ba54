"""The outcome of `ascsim.compare`, as text and as a picture."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ascsim._board.times import TimeComparison
from ascsim._board.values import ValueComparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIMULATED = 'The "device" results came from the simulator, so they say nothing of a real chip.'


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A comparison of simulated and measured results. str() gives the tables."""

    __module__ = "ascsim"

    chip: str  # that was simulated
    simulated: bool  # whether the "device" was ascsim too
    values: list[ValueComparison]
    times: list[TimeComparison]
    notes: list[str]
    failures: list[str]  # one for each threshold that is exceeded

    @property
    def passed(self) -> bool:
        return not self.failures

    def __str__(self) -> str:
        lines = [SIMULATED] * self.simulated + self.notes
        if self.values:
            lines += [
                "",
                "Values",
                *(line for value in self.values for line in _value_lines(value)),
            ]
        if self.times:
            lines += ["", f"Time in us, on {self.chip}", *_time_lines(self.times)]
        return "\n".join(
            [*lines, "", *([f"FAILED: {text}" for text in self.failures] or ["passed"])]
        )

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draws the predicted times beside the measured times, with a dot for each measurement."""
        from ascsim._plots.axes import axes_or_new

        if not self.times:
            raise ValueError("there are no times to plot")
        axes = axes_or_new(ax, *plot_size(self))
        rows = range(len(self.times))
        axes.barh(
            [y - 0.2 for y in rows], [t.predicted_us for t in self.times], 0.4, label="predicted"
        )
        axes.barh(
            [y + 0.2 for y in rows], [t.measured_us for t in self.times], 0.4, label="measured"
        )
        for y, time in enumerate(self.times):
            axes.plot(time.samples_us, [y + 0.2] * len(time.samples_us), "k.", markersize=4)
        axes.set_yticks(rows, [f"{t.kernel}: {t.quantity}" for t in self.times], parse_math=False)
        axes.invert_yaxis()
        axes.set_xlabel("microseconds")
        axes.set_title(self.chip + ' (the "device" was the simulator)' * self.simulated)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return axes


def plot_size(comparison: Comparison) -> tuple[float, float]:
    """In inches."""
    return 8, 1.2 + 0.45 * len(comparison.times)


def _value_lines(value: ValueComparison) -> list[str]:
    verdict = (
        f"{value.mismatches:,} of {value.count:,} differ"
        if value.mismatches
        else f"all {value.count:,} agree"
    )
    worst = f"; the worst is {value.worst_ulp:,} ULP off" if value.worst_ulp else ""
    return [
        f"  {value.name}: {verdict} ({value.rule}){worst}",
        *(
            f"    {value.name}{list(m.position)}: simulated {m.simulated!r}, device {m.device!r}"
            for m in value.first_mismatches
        ),
    ]


def _time_lines(times: list[TimeComparison]) -> list[str]:
    width = max(len(time.kernel) for time in times)
    names = max(6, *(len(time.quantity) for time in times))
    lines = [
        f"  {'':{width}}  {'':{names}} {'predicted':>10} {'measured':>10} {'error':>8}  spread"
    ]
    for time in times:
        error = "" if time.error_percent is None else f"{time.error_percent:+z.1f}%"
        title = time.kernel if time.quantity in ("task", "events") else ""
        samples = time.samples_us
        spread = f"{min(samples):.2f} to {max(samples):.2f} in {len(samples)} runs"
        lines.append(
            f"  {title:{width}}  {time.quantity:{names}} "
            f"{time.predicted_us:10.2f} {time.measured_us:10.2f} {error:>8}  "
            f"{spread if len(samples) > 1 else 'one run'}"
        )
    return lines
