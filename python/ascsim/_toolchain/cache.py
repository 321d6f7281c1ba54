"""A store of build results, named by a digest of everything that went into them.

An entry is a folder. Its result is made under another name and renamed, so a killed process leaves
nothing that looks finished. Whoever uses an entry holds a shared lock on the folder, and eviction
needs an exclusive one. The kernel releases the locks of a process that dies.
"""

import fcntl
import hashlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .errors import naming_full_disk

_FORMAT = "v1"
_SEAL = "seal"
_DEFAULT_LIMIT_MB = 1024
_LEAST_CHARGE = 512 << 10  # bytes; it bounds the number of entries, and so the time to scan them


def digest(*parts: object) -> str:
    """Of values whose repr() is stable."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _base_folder() -> Path:
    if chosen := os.environ.get("ASCSIM_CACHE_DIR"):
        return Path(chosen).absolute()
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascsim"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_uid == os.geteuid() and os.access(folder, os.W_OK):
            return folder.absolute()
    return _private(Path(tempfile.gettempdir()) / f"ascsim-{os.geteuid()}")


def _private(folder: Path) -> Path:
    """What the cache holds gets loaded and run, so nobody else may be able to change it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or folder.is_symlink():
        raise PermissionError(
            f"the compile cache {folder} is not your own folder; set ASCSIM_CACHE_DIR to one"
        )
    if status.st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def _limit_bytes() -> int:
    text = os.environ.get("ASCSIM_CACHE_MB") or str(_DEFAULT_LIMIT_MB)
    if not text.isdecimal():
        raise ValueError(f"ASCSIM_CACHE_MB must be a whole number of MiB, not '{text}'")
    return int(text) << 20


@contextmanager
def _locked(path: Path, operation: int, flags: int = os.O_RDONLY) -> Iterator[int]:
    descriptor = os.open(path, flags, 0o600)
    try:
        fcntl.flock(descriptor, operation)
        yield descriptor
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a child forked meanwhile shares the lock
        os.close(descriptor)


def _bytes_in(folder: str | Path) -> int:
    with os.scandir(folder) as parts:
        return sum(
            _bytes_in(part.path)
            if part.is_dir(follow_symlinks=False)
            else part.stat(follow_symlinks=False).st_size
            for part in parts
        )


@lru_cache(maxsize=1 << 14)
def _size(entry: Path, changed_ns: int) -> int:
    """Every build looks at all entries, and few of them have changed since the last one."""
    return max(_bytes_in(entry) if entry.is_dir() else 0, _LEAST_CHARGE)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _seal(result: Path) -> bytes:
    files = [file for file in sorted(result.iterdir()) if file.name != _SEAL]
    return digest([(file.name, file.stat().st_size, _checksum(file)) for file in files]).encode()


def _remove(path: Path) -> None:
    """Damage may have left a file where a folder was."""
    with suppress(OSError):
        path.unlink()
    shutil.rmtree(path, ignore_errors=True)


def intact_result(entry: Path) -> Path | None:
    """Of an entry that is held. A crash of the machine or a clean-up tool may have damaged it."""
    result = entry / "result"
    with suppress(OSError):
        if (result / _SEAL).read_bytes() == _seal(result):
            return result
    return None


class Cache:
    def __init__(self) -> None:
        self.folder = _private(_base_folder() / _FORMAT)
        self._limit = _limit_bytes()

    @contextmanager
    def hold(self, key: str) -> Iterator[Path]:
        """The entry's folder, made if need be. It is not evicted while it is held."""
        entry = self.folder / key
        while True:
            if entry.is_file():
                _remove(entry)
            with suppress(FileExistsError):  # with exist_ok, an eviction could still raise this
                entry.mkdir()
            held = False
            try:
                with _locked(entry, fcntl.LOCK_SH) as descriptor:
                    held = os.path.samestat(os.fstat(descriptor), entry.stat())
                    if held:
                        os.utime(descriptor)
                        yield entry
                        return
            except FileNotFoundError:  # evicted since it was made
                if held:
                    raise

    @contextmanager
    def result(self, key: str, build: Callable[[Path], None]) -> Iterator[Path]:
        """The folder that `build` filled, now or earlier. Of several processes, one builds."""
        with self.hold(key) as entry:
            result = entry / "result"
            if not intact_result(entry):
                with _locked(entry / "lock", fcntl.LOCK_EX, os.O_RDWR | os.O_CREAT):
                    if not intact_result(entry):
                        self._build(result, build)
                self._evict()
            yield result

    @staticmethod
    def _build(result: Path, build: Callable[[Path], None]) -> None:
        for abandoned in [result, *result.parent.glob("draft*")]:
            _remove(abandoned)
        draft = Path(tempfile.mkdtemp(prefix="draft", dir=result.parent))
        try:
            with naming_full_disk(result.parent.parent):
                build(draft)
                (draft / _SEAL).write_bytes(_seal(draft))
            draft.rename(result)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _evict(self) -> None:
        """Removes the least recently used entries beyond the limit, but none that is held."""
        entries = []
        for entry in self.folder.iterdir():
            with suppress(OSError):
                changed_ns = entry.stat().st_mtime_ns
                entries.append((changed_ns, _size(entry, changed_ns), entry))
        excess = sum(size for _, size, _ in entries) - self._limit
        for _, size, entry in sorted(entries):
            if excess <= 0:
                return
            with suppress(OSError), _locked(entry, fcntl.LOCK_EX | fcntl.LOCK_NB) as descriptor:
                if os.path.samestat(os.fstat(descriptor), entry.stat()):
                    # Renamed first, so that being killed here leaves no half of a result.
                    shutil.rmtree(entry.rename(self.folder / f"evicted-{os.urandom(8).hex()}"))
                    excess -= size
