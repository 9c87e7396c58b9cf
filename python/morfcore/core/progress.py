"""How long jobs tell of their work, without printing."""

import sys
import time
from collections.abc import Callable
from typing import Any, Self, TypeAlias

# True for a bar on standard error; or a function of the stage, the work done and all its work.
Progress: TypeAlias = bool | Callable[[str, int, int], object]

BAR_DELAY = 0.2  # seconds; work that ends sooner does not wait for a bar to load


class Observer:
    """Hears how the work goes, within a `with` block. This one keeps quiet."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pause()

    def note(self, message: str) -> None:
        """Take a line for the user."""

    def progress(self, stage: str, done: int, total: int) -> None:
        """Take the state of a long stage. `total` is 0 if it is not known."""

    def pause(self) -> None:
        """Clear away whatever shows the progress."""


QUIET = Observer()


class ProgressBar(Observer):
    """Shows each stage as a bar on standard error."""

    def __init__(self) -> None:
        self._started = time.perf_counter()
        self._bar: Any = None

    def seconds(self) -> float:
        """The time since the work started."""
        return time.perf_counter() - self._started

    def progress(self, stage: str, done: int, total: int) -> None:
        """Move the bar, or start another."""
        if self.seconds() < BAR_DELAY:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=stage, total=total, unit="", unit_scale=True, leave=False, file=sys.stderr
            )
        elif self._bar.desc != stage:
            self._bar.desc = stage
            self._bar.reset(total)
        self._bar.update(done - self._bar.n)

    def pause(self) -> None:
        """Remove the bar."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None


class _Callback(Observer):
    def __init__(self, function: Callable[[str, int, int], object]) -> None:
        self._function = function

    def progress(self, stage: str, done: int, total: int) -> None:
        self._function(stage, done, total)


def observer_of(progress: Progress) -> Observer:
    """The observer that the API's `progress` asks for."""
    if callable(progress):
        return _Callback(progress)
    return ProgressBar() if progress else QUIET
