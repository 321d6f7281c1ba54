"""Which chip a build or a launch is for."""

from ascsim._chip import Chip, ChipLike


def chip_for_build(given: ChipLike | None) -> Chip:
    return Chip() if given is None else Chip(given)


def chip_for_launch(given: ChipLike | None, built_for: Chip, what: str) -> Chip:
    """`what` names the code that was built."""
    chip = built_for if given is None else Chip(given)
    if chip.arch != built_for.arch:
        raise ValueError(
            f"{what} was compiled for {built_for.arch}, but {chip} is {chip.arch}; compile it for "
            "that chip"
        )
    return chip
