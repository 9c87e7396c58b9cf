"""Spreading files over a Dask cluster. Its workers must see them under the same paths."""

import logging
import operator
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM, Path, is_wordfreq

Result = TypeVar("Result")

PATIENCE = 20  # seconds, for the scheduler, and for a worker after the last has left
START_PATIENCE = 60  # seconds, for the first worker
LEAST_PENDING = 16  # tasks; a cluster that adapts starts workers only for those that wait
CLIENT_LOGS = ("client", "batched", "comm", "core")  # log tracebacks of what they also raise


class Watch:
    """Waits for results for as long as the cluster has workers, or may soon get some."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.threads = 0
        self.deadline = time.monotonic() + START_PATIENCE

    def result(self, future: Any) -> Any:
        """The result of a task, or its exception."""
        while True:
            self.threads = sum(self.client.nthreads().values())
            if self.threads:
                self.deadline = time.monotonic() + PATIENCE
            elif time.monotonic() > self.deadline:
                raise MorfcoreError(f"{self.address}: the cluster has no workers")
            try:
                return future.result(timeout=1)
            except TimeoutError:
                if future.status == "error":
                    raise


def map_files(
    address: str, work: Callable[[Any, Path, int], Result], shared: object, paths: Sequence[Path]
) -> Iterator[Result]:
    """Yield work(shared, path, its number) in order. Dask repeats what a dead worker lost."""
    if STANDARD_STREAM in paths:
        raise MorfcoreError("a cluster cannot read standard input; name files")
    try:
        import distributed
    except ImportError:
        raise MorfcoreError(
            'a scheduler needs the dask extra: pip install "dask[distributed]"'
        ) from None
    with _logs_silenced():
        try:
            client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as fault:
            raise MorfcoreError(f"{address}: cannot reach a Dask scheduler: {fault}") from None
        with client:
            # As bytes, so that the scheduler needs no morfcore.
            task = distributed.protocol.pickle.dumps(partial(_attempt, work, shared))
            for result in _results(Watch(client, address), task, paths):
                if isinstance(result, Exception):
                    raise result
                yield result


def _results(watch: Watch, task: bytes, paths: Sequence[Path]) -> Iterator[Any]:
    pending: deque[Any] = deque()
    submit = partial(watch.client.submit, pure=False)
    try:
        work = submit(pickle.loads, task)  # not scattered data, so that it too can be made again
        for number, path in enumerate(paths):
            place = path if is_wordfreq(path) else os.path.abspath(path)
            pending.append(submit(operator.call, work, place, number))
            # Results wait in the workers' memory, so only a few tasks run ahead.
            if len(pending) > max(LEAST_PENDING, 2 * watch.threads):
                yield watch.result(pending.popleft())
        while pending:
            yield watch.result(pending.popleft())
    except MorfcoreError:
        raise
    except Exception as fault:  # Dask's have no common class
        raise MorfcoreError(f"{watch.address}: {_cause(fault, watch.client)}") from None


def _attempt(work: Callable[..., Result], *arguments: object) -> Result | Exception:
    """Return the work's own failure, so that whatever is raised is the cluster's."""
    try:
        return work(*arguments)
    except Exception as fault:
        return fault


def _cause(fault: Exception, client: Any) -> str:
    if isinstance(fault, OSError) or client.status != "running":
        return "the connection to the scheduler was lost"
    if isinstance(fault, ImportError):
        return f"the workers need this version of morfcore: {fault}"
    first_line = str(fault).partition("\n")[0]
    return f"the cluster failed: {first_line or type(fault).__name__}"


@contextmanager
def _logs_silenced() -> Iterator[None]:
    with ExitStack() as restore:
        for name in CLIENT_LOGS:
            logger = logging.getLogger(f"distributed.{name}")
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
