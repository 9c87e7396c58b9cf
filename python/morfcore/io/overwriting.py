"""Keeping a command from writing over what it reads."""

import os
from collections.abc import Iterable
from contextlib import suppress

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM, Path
from morfcore.io.sources import Files, find_files


def refuse_overwriting(inputs: Iterable[str | Files | None], *outputs: str | None) -> None:
    """Refuse an output that is another output or an input: by name, in a folder or redirected."""
    given = [one if isinstance(one, Files) else [one] for one in filter(None, inputs)]
    paths = [path for several in given for path in several]
    taken: set[str] = set()
    for output in filter(None, outputs):
        target = output if output == STANDARD_STREAM else os.path.realpath(output)
        if (target in taken and target != os.devnull) or _is_among(output, paths):
            raise MorfcoreError(f"{output}: this command already reads or writes that file")
        taken.add(target)


def _is_among(output: str, inputs: Iterable[Path]) -> bool:
    if output == STANDARD_STREAM or not os.path.isfile(output):
        return False
    written = os.stat(output)
    for path in (file for one in inputs for file in find_files(one).files):
        with suppress(OSError):  # the reader reports an input that is missing
            if os.path.samestat(os.stat(0 if path == STANDARD_STREAM else path), written):
                return True
    return False
