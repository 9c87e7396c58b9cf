"""Writing an n-gram model in the ARPA back-off format."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import TypeAlias

from morfcore.core.files import Path, text_output
from morfcore.expansion._ngram import NGram
from morfcore.models.base import batches

# The n-grams of one length, each with the log10 of its probability and of its back-off weight.
Order: TypeAlias = dict[str, tuple[float, float]]

SENTENCE_START, SENTENCE_END, UNKNOWN = "<s>", "</s>", "<unk>"
LOG_ZERO = -99  # the format's stand-in for log 0
LINES_PER_SECTION = 1 << 14


class ModelOrder:
    """An `Order` that is read from a model as it is written, and so takes no memory."""

    def __init__(self, model: NGram, length: int) -> None:
        self._model, self._length = model, length

    def __len__(self) -> int:
        return self._model.count(self._length)

    def items(self) -> Iterator[tuple[str, tuple[float, float]]]:
        """The interpolated probabilities, with γ to back off, are equivalent to the model."""
        names = [symbol or SENTENCE_END for symbol in self._model.symbols]
        for text, probability, backoff in self._model.entries(self._length, names, SENTENCE_START):
            yield text, (arpa_log(probability), arpa_log(backoff))


def write_arpa(model: NGram, path: Path) -> None:
    """Save a model."""
    write_orders(orders_of(model), path)


def orders_of(model: NGram) -> list[ModelOrder]:
    """A model's n-grams, of each length that it has."""
    return list(filter(None, (ModelOrder(model, length + 1) for length in range(model.order))))


def write_orders(orders: Sequence[Order | ModelOrder], path: Path, encoding: str = "utf-8") -> None:
    """Save n-grams, the unigrams first."""
    with text_output(path, encoding) as write:
        for section in arpa_sections(orders):
            write(f"{section}\n".encode("utf-8", "surrogatepass"))


def arpa_sections(orders: Sequence[Order | ModelOrder]) -> Iterator[str]:
    """The parts of the file, each without its last line feed."""
    unigrams = dict(orders[0].items()) if len(orders) == 1 else {}
    if SENTENCE_END in unigrams and SENTENCE_START in unigrams:
        # KenLM refuses a model without bigrams. This one changes no probability.
        orders = [unigrams, {f"{SENTENCE_START} {SENTENCE_END}": unigrams[SENTENCE_END]}]
    yield "\\data\\"
    yield from (f"ngram {length}={len(order)}" for length, order in enumerate(orders, 1))
    for length, order in enumerate(orders, 1):
        yield f"\n\\{length}-grams:"
        backs_off = length < len(orders)
        lines = (
            f"{value:.7f}\t{text}" + (f"\t{backoff:.7f}" if backoff and backs_off else "")
            for text, (value, backoff) in order.items()
        )
        yield from map("\n".join, batches(lines, LINES_PER_SECTION))
    yield "\n\\end\\"


def arpa_log(probability: float) -> float:
    """The logarithm as the format has it."""
    return log10(probability) if probability > 0 else LOG_ZERO
