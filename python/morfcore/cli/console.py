"""What the commands tell the user, on standard error."""

import sys
import time
from collections.abc import Iterable
from typing import Any, Self

from morfcore.cli import say
from morfcore.files import STANDARD_STREAM, text_output
from morfcore.observer import Observer

PATIENCE = 0.2  # seconds; work that ends sooner does not wait for a bar to load


def show(lines: Iterable[str]) -> None:
    """Print results, in UTF-8 whatever the locale."""
    with text_output(STANDARD_STREAM) as write:
        write("".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))


class Console(Observer):
    """Prints notes, and on a terminal shows a progress bar."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.started = time.perf_counter()
        self.shows_bar = not quiet and sys.stderr.isatty()
        self.bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def note(self, message: str) -> None:
        self._close_bar()
        if not self.quiet:
            say(message)

    def progress(self, stage: str, done: int, total: int) -> None:
        if not self.shows_bar or self.seconds() < PATIENCE:
            return
        if self.bar is None:
            from tqdm import tqdm

            self.bar = tqdm(desc=stage, total=total, unit="", unit_scale=True, leave=False)
        elif self.bar.desc != stage:
            self.bar.desc = stage
            self.bar.reset(total)
        self.bar.update(done - self.bar.n)

    def _close_bar(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None
