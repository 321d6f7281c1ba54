"""Which chip a build or a launch is for."""

from ascsim._chip import Chip, ChipLike
from ascsim._reports.open_session import open_session


def chip_for_build(given: ChipLike | None) -> Chip:
    """The given chip, or else the open Session's, or else the 910B1."""
    if given is not None:
        return Chip(given)
    session = open_session()
    return session.chip if session else Chip()


def chip_for_launch(given: ChipLike | None, built_for: Chip, what: str) -> Chip:
    """`what` names the code that was built."""
    chip = chip_for_build(given) if given is not None or open_session() else built_for
    if chip.arch != built_for.arch:
        raise ValueError(
            f"{what} was compiled for {built_for.arch}, but {chip} is {chip.arch}; compile it for "
            "that chip"
        )
    return chip
