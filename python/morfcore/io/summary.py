"""Telling the user how a source was read, and what was skipped."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from morfcore.errors import MorfcoreWarning

MOST_NAMED = 5  # kinds of file, or causes


class Summary(NamedTuple):
    """How a source was read."""

    kind: str
    skipped: Counter[str]  # by cause

    def describe(self) -> str:
        """In one line for the user. A warning gives the causes."""
        if self.skipped.total():
            return f"read as {self.kind}; {self.skipped.total():,} skipped"
        return f"read as {self.kind}"


def of_folder(summaries: Sequence[Summary], passed: Sequence[str]) -> Summary:
    """One summary for a folder's files, and for the names in it that were passed over."""
    skipped = Counter[str]()
    for summary in summaries:
        skipped.update(summary.skipped)
    if passed:
        skipped[f"hidden and descriptive files such as {passed[0]!r}"] = len(passed)
    kinds = Counter(summary.kind for summary in summaries)
    return Summary(f"a folder with {_listing(kinds) or 'no files'}", +skipped)


def warn_of_skipped(name: str, skipped: Counter[str]) -> None:
    """Warn, if anything was skipped."""
    if skipped.total():
        warnings.warn(f"{name}: skipped {_listing(+skipped)}", MorfcoreWarning, stacklevel=2)


def _listing(counts: Counter[str]) -> str:
    named = counts.most_common(MOST_NAMED)
    if len(counts) > MOST_NAMED:
        named.append(("others", counts.total() - sum(count for _, count in named)))
    return "; ".join(f"{label} ({count:,})" for label, count in named)
