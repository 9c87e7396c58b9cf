"""Spreading files over a Dask cluster. Its workers must see them under the same paths."""

import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM, Path
from morfcore.io.frequencies import is_wordfreq

Result = TypeVar("Result")

PATIENCE = 20  # seconds, for the scheduler, and for a worker after the last has left
START_PATIENCE = 60  # seconds, for the first worker
LEAST_PENDING = 16  # tasks; a cluster that adapts starts workers only for those that wait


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
                if future.status == "error":  # the task's own, such as a network disk's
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
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as fault:
        raise MorfcoreError(f"{address}: cannot reach a Dask scheduler: {fault}") from None
    with client:
        watch = Watch(client, address)
        # A task, and not scattered data, so that it too can be made again.
        common = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        pending: deque[Any] = deque()
        try:
            for number, path in enumerate(paths):
                place = path if is_wordfreq(path) else os.path.abspath(path)
                pending.append(client.submit(work, common, place, number, pure=False))
                # Results wait in the workers' memory, so only a few tasks run ahead.
                if len(pending) > max(LEAST_PENDING, 2 * watch.threads):
                    yield watch.result(pending.popleft())
            while pending:
                yield watch.result(pending.popleft())
        except (distributed.KilledWorker, distributed.CancelledError, ImportError) as fault:
            cause = str(fault).splitlines()[0] if str(fault) else type(fault).__name__
            raise MorfcoreError(f"{address}: the cluster failed: {cause}") from None
