"""Telling the user how a source was read, and what was skipped."""

import warnings
from collections import Counter
from typing import NamedTuple

from morfcore.errors import MorfcoreWarning

MOST_NAMED = 5  # kinds of file, or causes


class Summary(NamedTuple):
    """How the files of one source were read."""

    skipped: Counter[str]  # what was left out, by cause
    descriptions: Counter[str]  # the number of files that were read in each way

    def add(self, other: "Summary") -> None:
        """Include the files of another summary."""
        self.descriptions.update(other.descriptions)
        self.skipped.update(other.skipped)

    def describe(self, is_folder: bool) -> str:
        """In one line for the user. A warning gives the causes."""
        if is_folder:
            text = f"read as a folder with {_listing(self.descriptions) or 'no files'}"
        else:
            text = f"read as {next(iter(self.descriptions))}"
        return f"{text}; {self.skipped.total():,} skipped" if self.skipped.total() else text


def warn_of_skipped(name: str, skipped: Counter[str]) -> None:
    """Warn, if anything was skipped."""
    if skipped.total():
        warnings.warn(f"{name}: skipped {_listing(+skipped)}", MorfcoreWarning, stacklevel=2)


def _listing(counts: Counter[str]) -> str:
    named = counts.most_common(MOST_NAMED)
    if len(counts) > MOST_NAMED:
        named.append(("others", counts.total() - sum(count for _, count in named)))
    return "; ".join(f"{label} ({count:,})" for label, count in named)
