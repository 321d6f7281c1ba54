"""The user's functions, packed for other processes, and their run at one point."""

import pickle
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ascsim._launch.remote_sources import (
    SourceArchives,
    SourceNeeded,
    SourceRequest,
    received_archives,
)
from ascsim._launch.worker_setup import after_setups
from ascsim._reports.open_session import inside
from ascsim._reports.parts import used_bytes
from ascsim._reports.report import KernelError, Report
from ascsim._studies.host_failure import HOST_ERRORS
from ascsim._studies.outcome import Outcome, with_type_name

_registry_lock = threading.Lock()


class StudyJob(NamedTuple):
    run: Callable[..., object]
    check: Callable[[Any], object] | None = None
    keeps_report: bool = False


def _folder_of(module: ModuleType | None) -> Path | None:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return Path(file).parent if isinstance(file, str) and file.endswith(".py") else None


def _users_modules(functions: Iterable[object]) -> list[ModuleType]:
    """Those in the folders that the functions come from, unless these are installed libraries."""
    libraries = [
        *(sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()),
        str(Path(__file__).parent.parent),
    ]
    folders = set()
    for function in functions:
        while isinstance(function, partial):
            function = function.func
        name = getattr(function, "__module__", "")
        folder = _folder_of(sys.modules.get(name)) or (Path.cwd() if name == "__main__" else None)
        if folder and not any(folder.is_relative_to(library) for library in libraries):
            folders.add(folder)
    return [
        module
        for name, module in list(sys.modules.items())
        if _folder_of(module) in folders and name == module.__name__ != "__main__"
    ]


def pack(job: StudyJob, functions: Iterable[object] = ()) -> bytes:
    """Holds the arrays that the functions use, module-level ones too: each point gets a copy.

    `functions` are those of the user's that job.run wraps.
    """
    with _registry_lock, ExitStack() as stack:
        for module in _users_modules([job.run, job.check, *functions]):
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(after_setups(job)))
        except Exception:  # such as a module that holds a lock; workers can still import it
            stack.close()
        try:
            return bytes(cloudpickle.dumps(after_setups(job)))
        except Exception as error:
            raise TypeError(
                f"run, or a variable that it uses, cannot be sent to a worker: {error}"
            ) from error


def _split(result: object) -> tuple[Report, object]:
    """The report, and what `check` is given."""
    if isinstance(result, Report):
        return result, None
    if isinstance(report := getattr(result, "report", None), Report):
        return report, result
    if isinstance(result, tuple) and len(result) == 2 and not isinstance(result[0], tuple):
        return _split(result[0])[0], result[1]
    raise TypeError(
        f"run must return a report, an op's result or (report, outputs), not {result!r:.60}"
    )


def _objection(check: Callable[[Any], object], outputs: object) -> str | None:
    if outputs is None:
        raise TypeError("with check=, run must return (report, outputs) or an op's result")
    try:
        verdict = check(outputs)
    except AssertionError as error:
        return f"check rejected the values: {str(error).strip()}".removesuffix(": ")
    return None if verdict is None or np.all(np.asarray(verdict)) else "check rejected the values"


def _outcome(job: StudyJob, result: object) -> Outcome:
    if isinstance(result, Outcome):
        return result
    report, outputs = _split(result)
    if report.errors:
        raise KernelError(report)
    if report.task_us is None or report.cycles is None:
        raise ValueError("the launch was not timed")
    if job.check is not None and (objection := _objection(job.check, outputs)):
        return Outcome(error=objection)
    kept = report if job.keeps_report else None
    return Outcome.timed(
        report.task_us,
        report.cycles,
        report.pipe_us,
        report.cube_pipe_us,
        bottleneck=report.bottleneck,
        ub_used_bytes=used_bytes(report.ub_buffers) or None,
        report=kept,
    )


def evaluate(
    packed: bytes, point: bytes, archives: SourceArchives | None = None
) -> Outcome | SourceRequest:
    """Runs on a worker. With `archives`, it may answer with a request for another."""
    token = received_archives.set(archives)
    try:
        job = pickle.loads(packed)
        with inside(None):  # Each point has a device of its own, on whichever worker it runs.
            return _outcome(job, job.run(**pickle.loads(point)))
    except SourceNeeded as need:
        return need.request
    except KernelError as error:
        return Outcome.failed(with_type_name(error), (one.kind for one in error.report.errors))
    except (Exception, SystemExit) as error:
        return Outcome(error=with_type_name(error), transient=isinstance(error, HOST_ERRORS))
    finally:
        received_archives.reset(token)
