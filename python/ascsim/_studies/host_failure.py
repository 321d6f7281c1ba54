"""Tells a failure of the machine from a point's own result. Only a result may be stored.

To take a result for a failure costs only another run, so a doubt is settled that way.
"""

import builtins
import errno
import os
import re

HOST_ERRORS = (OSError, MemoryError, ImportError)

_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM, errno.EMFILE, errno.EAGAIN)
_SHORTAGE = re.compile("|".join([*map(os.strerror, _SHORTAGES), "bad_alloc", "out of memory"]))
_ERROR_IN_SOURCE = re.compile(r":\d+: error:")


def shortage_in(text: str) -> str | None:
    """The first line that tells of a lack of memory, disk space, files or processes."""
    return next((line for line in text.splitlines() if _SHORTAGE.search(line)), None)


def is_host_failure(message: str) -> bool:
    """`message` is a point's error, which starts with the exception's type if there was one."""
    name = message.partition(":")[0]
    if name == "CompileError" and not _ERROR_IN_SOURCE.search(message):
        return True  # The compiler or a header is missing, or the compiler died.
    kind = getattr(builtins, name, None)
    return (isinstance(kind, type) and issubclass(kind, HOST_ERRORS)) or bool(shortage_in(message))
