"""`ascsim demo`"""

import typer


def demo() -> None:
    """Run the three ops on A2, A3 and 950, verify them against NumPy and print their times."""
    from ascsim._cli.demo_runs import run_demo

    raise typer.Exit(0 if run_demo() else 1)
