"""A report as a notebook shows it."""

from html import escape

_CELL = '<td style="text-align:left;padding:1px 8px">{}</td>'
_BAR = (
    '<div style="width:200px;background:#8883">'
    '<div style="width:{:.0f}%;height:10px;background:#0072b2"></div></div>'
)


def _pipe_row(pipe: str, busy_us: float, core_us: float) -> str:
    share = 100 * busy_us / core_us
    cells = (pipe, _BAR.format(share), f"{busy_us:.2f} µs", f"{share:.0f}% busy")
    return f"<tr>{''.join(map(_CELL.format, cells))}</tr>"


def summary_html(summary: str, explanation: str, pipes: list[tuple[str, float, float]]) -> str:
    html = f"<pre>{escape(summary)}</pre>"
    if rows := [_pipe_row(pipe, us, core_us) for pipe, us, core_us in pipes if core_us]:
        html += (
            f"<table>{''.join(rows)}</table><details><summary>Why it takes this long</summary>"
            f"<pre>{escape(explanation)}</pre></details>"
        )
    return f"<div>{html}</div>"
