"""Printing results."""

from collections.abc import Iterable

from morfcore.io.files import STANDARD_STREAM
from morfcore.io.writing import text_output


def print_lines(lines: Iterable[str]) -> None:
    """Print results, in UTF-8 whatever the locale."""
    with text_output(STANDARD_STREAM) as write:
        write("".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))
