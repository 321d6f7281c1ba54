"""Chooses a budget's worth of a large space's points, with Optuna."""

import itertools
import random
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING

from ascsim._studies.space import Space
from ascsim._studies.study import Study

try:
    import optuna
except ImportError as error:
    raise ImportError(
        "a budget smaller than the space needs Optuna: pip install 'ascsim[tune]'"
    ) from error

if TYPE_CHECKING:
    from optuna.distributions import BaseDistribution

Places = tuple[int, ...]  # of a point's values, in the space's lists

_SUGGESTIONS_BEFORE_CHANCE = 3
_DRAWS_BEFORE_A_SCAN = 1000
_LEAST_ROUNDS = 8  # each learns from the ones before it


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


class _Search:
    """Never offers a point twice, nor one that the space's `where` excludes."""

    def __init__(self, space: Space, budget: int, seed: int) -> None:
        self._space = space
        self._random = random.Random(seed)
        self._seen: set[Places] = set()
        # Optuna picks a position in `_orders`, in which numbers ascend.
        self._orders: list[list[int]] = []
        self._distributions: dict[str, BaseDistribution] = {}
        for name, values in space.values.items():
            order = list(range(len(values)))
            if all(isinstance(value, Real) for value in values):
                self._distributions[name] = optuna.distributions.IntDistribution(0, order[-1])
                order.sort(key=values.__getitem__)
            else:
                self._distributions[name] = optuna.distributions.CategoricalDistribution(order)
            self._orders.append(order)
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=min(10, budget // 3 + 1))
        self._study = optuna.create_study(sampler=sampler)

    def next(self) -> Places | None:
        """None once the space is used up."""
        sizes = [len(order) for order in self._orders]
        suggestions = (self._suggest() for _ in range(_SUGGESTIONS_BEFORE_CHANCE))
        draws = (tuple(map(self._random.randrange, sizes)) for _ in range(_DRAWS_BEFORE_A_SCAN))
        scan = itertools.product(*map(range, sizes))
        for places in itertools.chain(self._or_neighbour(suggestions), draws, scan):
            if places not in self._seen and self._space.allows(self._space.point(places)):
                self._seen.add(places)
                return places
        return None

    def tell(self, places: Places, task_us: float) -> None:
        positions = [order.index(at) for order, at in zip(self._orders, places, strict=True)]
        params = dict(zip(self._space.names, positions, strict=True))
        self._study.add_trial(
            optuna.trial.create_trial(
                params=params, distributions=self._distributions, value=task_us
            )
        )

    def _suggest(self) -> list[int]:
        trial = self._study.ask(self._distributions)
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)  # only `tell` teaches it
        return [trial.params[name] for name in self._space.names]

    def _or_neighbour(self, suggestions: Iterator[list[int]]) -> Iterator[Places]:
        """On a grid, Optuna often suggests a good point again; its neighbours are the next best."""
        for positions in suggestions:
            steps = [(axis, step) for axis in range(len(positions)) for step in (-1, 1)]
            for axis, step in [(0, 0), *self._random.sample(steps, len(steps))]:
                moved = [at + step * (other == axis) for other, at in enumerate(positions)]
                if 0 <= moved[axis] < len(self._orders[axis]):
                    yield tuple(order[at] for order, at in zip(self._orders, moved, strict=True))


def search(study: Study, space: Space, budget: int, seed: int) -> None:
    """The points depend on the seed and on the number of workers, not on their speed."""
    end = len(study.rows) + budget
    batch = max(1, min(study.workers.count, budget // _LEAST_ROUNDS))
    with _quiet():
        chooser = _Search(space, budget, seed)
        while left := end - len(study.rows):
            chosen = list(itertools.islice(iter(chooser.next, None), min(batch, left)))
            if not chosen:
                return
            outcomes = study.run([space.point(places) for places in chosen])
            for places, outcome in zip(chosen, outcomes, strict=True):
                chooser.tell(places, outcome.task_us)
