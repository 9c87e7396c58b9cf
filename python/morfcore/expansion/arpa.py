"""Writing an n-gram model in the ARPA back-off format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import log10
from typing import NamedTuple, TypeAlias

from morfcore.core._strings import Strings
from morfcore.expansion._ngram import LOG_ZERO, NGram
from morfcore.io.files import Path
from morfcore.io.writing import text_output
from morfcore.models.base import batches

# The n-grams of one length, each with the log10 of its probability and of its back-off weight.
Order: TypeAlias = dict[str, tuple[float, float]]

SENTENCE_START, SENTENCE_END, UNKNOWN = "<s>", "</s>", "<unk>"
LINES_PER_BLOCK = 1 << 14


class Section(NamedTuple):
    """The n-grams of one length, which are spelled only as they are written."""

    size: int
    lines: Callable[[bool], Iterable[bytes]]  # in blocks; with back-off weights, or without


def write_arpa(model: NGram, path: Path) -> None:
    """Save a model."""
    _write(sections_of(model), path, "utf-8")


def write_orders(orders: Sequence[Order], path: Path, encoding: str = "utf-8") -> None:
    """Save n-grams, the unigrams first."""
    _write([Section(len(order), partial(_lines, order)) for order in orders], path, encoding)


def sections_of(model: NGram) -> list[Section]:
    """The interpolated probabilities, with γ to back off, are equivalent to the model."""
    names = Strings([*(symbol or SENTENCE_END for symbol in model.symbols), SENTENCE_START])
    sections = (
        Section(model.count(length), partial(model.arpa_lines, length, names))
        for length in range(1, model.order + 1)
    )
    return [section for section in sections if section.size]


def arpa_blocks(sections: Sequence[Section]) -> Iterator[bytes]:
    """The file, a part at a time."""
    if len(sections) == 1:
        sections = [*sections, *_dummy_bigram(sections[0])]
    yield b"\\data\\\n"
    for length, section in enumerate(sections, 1):
        yield b"ngram %d=%d\n" % (length, section.size)
    for length, section in enumerate(sections, 1):
        yield b"\n\\%d-grams:\n" % length
        yield from section.lines(length < len(sections))
    yield b"\n\\end\\\n"


def line_blocks(lines: Iterable[str]) -> Iterator[bytes]:
    """Lines with their line feeds, many at a time, in UTF-8."""
    for batch in batches(lines, LINES_PER_BLOCK):
        yield "\n".join([*batch, ""]).encode("utf-8", "surrogatepass")


def arpa_log(probability: float) -> float:
    """The logarithm as the format has it."""
    return log10(probability) if probability > 0 else LOG_ZERO


def _write(sections: Sequence[Section], path: Path, encoding: str) -> None:
    with text_output(path, encoding) as write:
        for block in arpa_blocks(sections):
            write(block)


def _lines(order: Order, backs_off: bool) -> Iterator[bytes]:
    return line_blocks(
        f"{value:.7f}\t{text}" + (f"\t{backoff:.7f}" if backoff and backs_off else "")
        for text, (value, backoff) in order.items()
    )


def _dummy_bigram(unigrams: Section) -> list[Section]:
    """KenLM refuses a model without bigrams. This one changes no probability."""
    start, end = SENTENCE_START.encode(), SENTENCE_END.encode()
    rows = (line.split(b"\t") for block in unigrams.lines(False) for line in block.splitlines())
    values = {row[1]: row[0] for row in rows if row[-1] in (start, end)}
    if start not in values or end not in values:
        return []
    return [Section(1, lambda _: [b"%s\t%s %s\n" % (values[end], start, end)])]
