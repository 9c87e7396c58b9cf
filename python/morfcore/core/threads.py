"""Python threads over kernels that release the GIL. No worker outlives the call that starts it."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from operator import call
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread, local
from typing import Any, Self, TypeAlias, TypeVar

from morfcore.errors import MorfcoreError

Item = TypeVar("Item")
Result = TypeVar("Result")
Outcome: TypeAlias = "SimpleQueue[tuple[Any, BaseException | None]]"  # gets a result or a failure

MOST_THREADS_BY_DEFAULT = 8  # past this, the serial steps dominate and each thread costs memory
MOST_THREADS = 256
ITEMS_PER_WORKER = 2  # are read ahead, so that a worker finds its next one waiting
KEYBOARD_INTERVAL = 0.1  # seconds; on Windows, Ctrl-C does not interrupt a wait

_this_thread = local()  # a worker's has its `pool`


def thread_count(threads: int | None) -> int:
    """The number that the user asked for; by default, one for each core that we may use."""
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        cores = len(affinity(0)) if affinity else os.cpu_count() or 1
        return min(cores, MOST_THREADS_BY_DEFAULT)
    if threads not in range(1, MOST_THREADS + 1):
        raise MorfcoreError(f"threads must be from 1 to {MOST_THREADS}, not {threads!r}")
    return threads


def stream(
    items: Iterable[Item],
    workers: Sequence[Callable[[Item], Result]],
    deliver: Callable[[Result], object] = lambda _: None,
    *,
    from_pipe: bool = False,
) -> None:
    """Pass each item to one of the workers, each on its own thread; deliver results in order.

    The calling thread reads the items and delivers, and does the work too if there is only one
    worker or one item. Failures keep their place, so the first in the input is the one raised.

    With `from_pipe`, no result waits for the next item, since another thread reads. Nothing can
    end its wait for a silent pipe, so this is only for a command, whose process ends soon after.
    """
    failures: list[Exception] = []
    items = _until_failure(items, failures)
    if len(workers) > 1 and not from_pipe:
        first = list(islice(items, 2))
        items = chain(first, items)
        if len(first) < 2:
            workers = workers[:1]
    if len(workers) == 1:
        for item in items:
            stop_if_cancelled()
            deliver(workers[0](item))
    else:
        with Pool(workers) as pool:
            pool.stream(items, deliver, from_pipe)
    if failures:
        raise failures.pop()


def stop_if_cancelled() -> None:
    """Long work calls this now and then, so that its caller can leave soon after Ctrl-C."""
    pool = getattr(_this_thread, "pool", None)
    if pool and pool.is_closed:
        raise KeyboardInterrupt


class Pool:
    """A thread for each worker, within a `with` block. Leaving it drops the items that wait."""

    def __init__(self, workers: Sequence[Callable[[Any], object]]) -> None:
        self.is_closed = False
        self._workers = workers
        self._threads: list[Thread] = []
        self._tasks: SimpleQueue[tuple[Any, Outcome] | None] = SimpleQueue()

    def __enter__(self) -> Self:
        try:
            for worker in self._workers:
                self._threads.append(_start(self._serve, worker))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_closed = True
        for _ in self._workers:
            self._tasks.put(None)
        if any(isinstance(part, SystemExit) for part in exception):
            return  # a process that is ending need not wait for a long kernel
        for thread in self._threads:
            while thread.is_alive():
                thread.join(KEYBOARD_INTERVAL)

    def stream(
        self, items: Iterable[Any], deliver: Callable[[Any], object], from_pipe: bool = False
    ) -> None:
        """As the function `stream`, but the calling thread never does the work."""
        read_ahead = _read_ahead_on_thread if from_pipe else _read_ahead
        outcomes = read_ahead(map(self._submit, items), ITEMS_PER_WORKER * len(self._workers))
        with closing(outcomes):
            for outcome in outcomes:
                deliver(_result(outcome))

    def _submit(self, item: object) -> Outcome:
        outcome: Outcome = SimpleQueue()
        self._tasks.put((item, outcome))
        return outcome

    def _serve(self, work: Callable[[Any], object]) -> None:
        _this_thread.pool = self
        while (task := self._tasks.get()) and not self.is_closed:
            item, outcome = task
            try:
                outcome.put((work(item), None))
            except BaseException as failure:
                outcome.put((None, failure))


class Team(Pool):
    """Threads for many short rounds of work; a round costs a fraction of an executor's."""

    def __init__(self, size: int) -> None:
        super().__init__([call] * (size - 1))
        self.size = size  # the caller is one of them

    def run(self, work: Callable[[int, int], object], parts: int) -> None:
        """Call work(part, parts) for each part, on whichever thread is free."""
        stop_if_cancelled()
        outcomes = [self._submit(partial(work, part, parts)) for part in range(1, parts)]
        work(0, parts)
        with suppress(Empty):  # what no helper has taken yet
            while task := self._tasks.get_nowait():
                do_part, outcome = task
                outcome.put((do_part(), None))
        for outcome in outcomes:
            _result(outcome)


def _until_failure(items: Iterable[Item], failures: list[Exception]) -> Iterator[Item]:
    """Set a failure to read aside, since the items before it come first."""
    try:
        for item in items:  # noqa: UP028 (`yield from` would close the caller's file or cursor)
            yield item
    except Exception as failure:
        failures.append(failure)


def _read_ahead(outcomes: Iterator[Outcome], most: int) -> Generator[Outcome, None, None]:
    waiting = deque(islice(outcomes, most))
    while waiting:
        yield waiting.popleft()
        waiting.extend(islice(outcomes, 1))


def _read_ahead_on_thread(outcomes: Iterator[Outcome], most: int) -> Generator[Outcome, None, None]:
    waiting: SimpleQueue[Outcome | None] = SimpleQueue()
    room, is_wanted = Semaphore(most), True

    def read() -> None:
        try:
            while room.acquire() and is_wanted and (outcome := next(outcomes, None)):
                waiting.put(outcome)
        finally:
            waiting.put(None)

    reader = _start(read)
    try:
        while outcome := _take(waiting):
            yield outcome
            room.release()
        reader.join()
    finally:
        is_wanted = False
        room.release()


def _start(work: Callable[..., None], *arguments: object) -> Thread:
    thread = Thread(target=work, args=arguments, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise MorfcoreError("the system allows no more threads; ask for fewer") from None
    return thread


def _result(outcome: Outcome) -> Any:
    result, failure = _take(outcome)
    if failure is not None:
        raise failure
    return result


def _take(queue: "SimpleQueue[Item]") -> Item:
    while True:
        stop_if_cancelled()
        try:
            return queue.get(timeout=KEYBOARD_INTERVAL)
        except Empty:
            continue
