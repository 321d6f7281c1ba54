"""Where points run: in local processes, or on the user's executor."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    wait,
)

import loky
from loky.process_executor import TerminatedWorkerError

from ascsim._launch import remote_sources
from ascsim._launch.remote_sources import SourceArchive, SourceRequest
from ascsim._studies.job import evaluate
from ascsim._studies.outcome import Outcome, with_type_name

Task = tuple[int, bytes]  # a number, and a pickled point
_Answer = Future[Outcome | SourceRequest]

_BYTES_IN_FLIGHT = 1 << 30  # each task for an executor holds the packed job
_MOST_TASKS_IN_FLIGHT = 2048
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_packed_job = b""  # in a local worker


def _start_worker(packed: bytes, client: int) -> None:
    global _packed_job
    _packed_job = packed
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the client, which ends us

    def follow_client() -> None:
        while os.getppid() == client:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow_client, daemon=True).start()


def _evaluate_locally(point: bytes) -> Outcome | SourceRequest:
    return evaluate(_packed_job, point)


def _loss(error: BaseException) -> Outcome:
    if isinstance(error, TerminatedWorkerError):
        status = str(error).partition("{")[2].partition("}")[0]
        return Outcome(error="the worker died" + (f": {status}" if status else ""), transient=True)
    return Outcome(error=f"the worker failed: {with_type_name(error)}", transient=True)


class LocalWorkers:
    """Fresh processes, never forks, and none imports the user's script again.

    Each has a pool of its own, so that a process that dies fails its own point and no other.
    """

    def __init__(self, packed: bytes, count: int | None) -> None:
        self._packed = packed
        self.count = count or loky.cpu_count()
        self._idle: list[loky.ProcessPoolExecutor] = []
        self._busy: dict[_Answer, tuple[int, loky.ProcessPoolExecutor]] = {}

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[int, Outcome]]:
        """In the order in which they end."""
        waiting = deque(tasks)
        while waiting or self._busy:
            while waiting and len(self._busy) < self.count:
                self._submit(*waiting.popleft())
            for future in wait(self._busy, return_when=FIRST_COMPLETED).done:
                number, pool = self._busy.pop(future)
                self._idle.append(pool)
                try:
                    outcome = future.result()
                except Exception as error:
                    outcome = _loss(error)
                assert isinstance(outcome, Outcome)
                yield number, outcome

    def _submit(self, number: int, point: bytes) -> None:
        if not self._idle:
            start = {"initializer": _start_worker, "initargs": (self._packed, os.getpid())}
            environment = {n: v for n, v in _ONE_THREAD.items() if n not in os.environ}
            self._idle.append(loky.ProcessPoolExecutor(1, env=environment, **start))
        try:
            future = self._idle[-1].submit(_evaluate_locally, point)
        except BrokenExecutor:
            self._idle.pop().shutdown(kill_workers=True)
            self._submit(number, point)
        else:
            self._busy[future] = number, self._idle.pop()

    def close(self) -> None:
        for pool in [pool for _, pool in self._busy.values()] + self._idle:
            pool.shutdown(kill_workers=True)
        self._busy, self._idle = {}, []


class ExecutorWorkers:
    """The user's executor, which stays open. If it breaks, local workers finish the study."""

    def __init__(self, packed: bytes, executor: Executor, count: int | None) -> None:
        self._packed, self._executor = packed, executor
        self._local = LocalWorkers(packed, count)
        self.count = self._local.count
        fitting = min(_BYTES_IN_FLIGHT // len(packed), _MOST_TASKS_IN_FLIGHT)
        self._window = count or max(self.count, fitting)
        self._archives: dict[SourceRequest, SourceArchive | None] = {}
        self._busy: dict[_Answer, Task] = {}
        self._broken = False

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[int, Outcome]]:
        waiting = deque(tasks)
        while self._busy or (waiting and not self._broken):
            while waiting and not self._broken and len(self._busy) < self._window:
                self._submit(waiting)
            for future in wait(self._busy, return_when=FIRST_COMPLETED).done:
                task = self._busy.pop(future)
                if (outcome := self._outcome(future)) is None:
                    waiting.appendleft(task)
                else:
                    yield task[0], outcome
        yield from self._local.run(waiting)

    def _submit(self, waiting: deque[Task]) -> None:
        arguments = self._packed, waiting[0][1], dict(self._archives)
        try:
            future = self._executor.submit(evaluate, *arguments)
        except BrokenExecutor:
            self._give_up()
        else:
            self._busy[future] = waiting.popleft()

    def _outcome(self, future: _Answer) -> Outcome | None:
        """None if the task must run again."""
        try:
            answer = future.result()
        except BrokenExecutor:
            self._give_up()
            return None
        except Exception as error:
            return _loss(error)
        if isinstance(answer, Outcome):
            return answer
        if answer not in self._archives:
            self._archives[answer] = remote_sources.pack(answer)
        return None

    def _give_up(self) -> None:
        if not self._broken:
            message = "the executor broke, as when a worker dies; local processes run the rest"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        self._broken = True

    def close(self) -> None:
        for future in self._busy:
            future.cancel()
        self._busy = {}
        self._local.close()
