"""Keeping a command from writing over what it reads."""

import os
from collections.abc import Iterable

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.sources import Files, files_in


def refuse_overwriting(inputs: Iterable[str | Files | None], *outputs: str | None) -> None:
    """Refuse an output that is another output or an input: by name, in a folder or redirected."""
    taken: set[str] = set()
    reads_stream = False
    for one in filter(None, inputs):
        for path in one if isinstance(one, Files) else [one]:
            if path == STANDARD_STREAM:
                reads_stream = True
            else:
                taken.update(map(os.path.realpath, files_in(path)[0]))
    for path in filter(None, outputs):
        target = path if path == STANDARD_STREAM else os.path.realpath(path)
        if (target in taken and target != os.devnull) or (reads_stream and _is_stdin(path)):
            raise MorfcoreError(f"{path}: this command already reads or writes that file")
        taken.add(target)


def _is_stdin(path: str) -> bool:
    try:
        return os.path.isfile(path) and os.path.samestat(os.fstat(0), os.stat(path))
    except OSError:  # standard input is closed
        return False
