"""Numbers the lines that a tokenizer samples. Each number gives other draws."""

import os
import sys

from morfcore.core.locks import delaying_forks
from morfcore.core.seeds import fresh_seed


class LineNumbers:
    """Counts on from call to call. Without a seed, each copy and worker starts somewhere else."""

    def __init__(self, has_seed: bool, is_copy: bool, first: int = 1) -> None:
        self._has_seed, self._next = has_seed, first
        # The process that `_next` belongs to. A worker may be one of many alike.
        self._process = None if is_copy or _is_worker() else os.getpid()

    def take(self, lines: int) -> int:
        """Take numbers for some lines, and return the first."""
        with delaying_forks:
            if not self._has_seed and self._process != os.getpid():
                self._next, self._process = fresh_seed() // 2, os.getpid()
            self._next += lines
            return self._next - lines


def _is_worker() -> bool:
    multiprocessing = sys.modules.get("multiprocessing")
    return multiprocessing is not None and multiprocessing.parent_process() is not None
