"""The paths at which a change, a removal or a new file could change what a source compiles to."""

import json
import os
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from . import installation
from .sources import included_names, read_files

SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
# The second form is a macro that __has_include may be given.
_PROBED = re.compile(rb'(?:__has_include\w*\s*\(|#\s*define\s+\w+\s)\s*["<]([\w./+-]+)[">]')


def _status(path: str) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except (OSError, ValueError):
        return None


def _paths(folders: Iterable[str], names: set[str]) -> set[str]:
    return {str(Path(folder, name)) for folder in folders for name in names}


def _header_names(files: Sequence[str], folders: Iterable[str]) -> tuple[set[str], set[str]]:
    """The names by which headers may have been included, and those that were only looked for."""
    contents = [content for content in read_files(files).values() if content]
    included = {name for content in contents for name in included_names(content)}
    # An #include may give its name through a macro.
    included |= {
        file.removeprefix(folder + os.sep)
        for folder in folders
        for file in files[1:]
        if file.startswith(folder + os.sep)
    }
    if not any(b"__has_include" in content for content in contents):
        return included, set()
    return included, {os.fsdecode(name) for text in contents for name in _PROBED.findall(text)}


@dataclass(frozen=True)
class Dependencies:
    """Either list may name files that do not exist."""

    by_content: list[str]  # in the user's folders; the source comes first
    by_stamp: list[str]  # in the system's folders, known by size and time

    @staticmethod
    def find(
        files: Sequence[str], system_files: Iterable[str], include_dirs: Iterable[Path]
    ) -> "Dependencies":
        """From the source and the headers that the preprocessor read."""
        folders = {*map(str, include_dirs), *(str(Path(file).parent) for file in files)}
        included, probed = _header_names(files, folders)
        paths = {rival for rival in _paths(folders, included) if _status(rival) is None}
        paths |= _paths(folders, probed)

        variables = os.pathsep.join(os.environ.get(name, "") for name in SEARCH_VARIABLES)
        system_folders = [*filter(None, variables.split(os.pathsep)), *_SYSTEM_FOLDERS]
        stamped = _paths(system_folders, included | probed)
        ours = str(installation.include_root())  # its headers are in every key already
        stamped |= {file for file in system_files if not file.startswith(ours)}
        return Dependencies([*files, *sorted(paths - set(files))], sorted(stamped - set(files)))

    @staticmethod
    def load(file: Path) -> "Dependencies | None":
        """None if the file is missing or damaged."""
        try:
            lists = json.loads(file.read_bytes())
            paths = [*lists["by_content"], *lists["by_stamp"]]
            is_sound = all(isinstance(path, str) and "\0" not in path for path in paths)
            return Dependencies(**lists) if is_sound else None
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self)))

    def stamps(self) -> list[tuple[str, int, int]]:
        found = ((path, _status(path)) for path in self.by_stamp)
        return [(path, status.st_size, status.st_ctime_ns) for path, status in found if status]

    def changed_since(self, start_ns: int) -> bool:
        found = filter(None, map(_status, [*self.by_content, *self.by_stamp]))
        return any(start_ns <= status.st_ctime_ns <= time.time_ns() for status in found)
