"""Measures by which tokenizers are compared: how compact their ids are, and where they cut."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from morfcore.errors import MorfcoreError
from morfcore.io.files import Block, Path, whole_lines, without_byte_order_mark
from morfcore.io.inputs import Use, open_file
from morfcore.io.settings import SourceSettings
from morfcore.io.summary import warn_of_skipped

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.codec import Codec


class Compactness(NamedTuple):
    """Totals over a text. A word is a run of characters between white space."""

    bytes: int
    words: int
    tokens: int
    unknown: int  # those of the tokens that stand for characters which the tokenizer lacks

    @property
    def bytes_per_token(self) -> float:
        """Higher is more compact."""
        return self.bytes / max(self.tokens, 1)

    @property
    def tokens_per_word(self) -> float:
        """Lower is more compact."""
        return self.tokens / max(self.words, 1)


def measure(
    codecs: "Sequence[Codec]", paths: Iterable[Path], settings: SourceSettings
) -> list[Compactness | MorfcoreError]:
    """Encode each line of some files, without its line end and without the template.

    SentencePiece drops line ends, and a tokenizer with a prefix space has never seen one, so only
    lines put all on an equal footing. The result of one that refuses a line is that fault.
    """
    size, words, tokens, unknown = 0, 0, [0] * len(codecs), [0] * len(codecs)
    faults: dict[int, MorfcoreError] = {}
    for block in _blocks(paths, settings):
        lines = block.text.splitlines()
        texts = [line.decode("utf-8", "surrogatepass") for line in lines]
        size += sum(map(len, lines))
        words += sum(len(text.split()) for text in texts)
        for number, codec in enumerate(codecs):
            try:
                ids, _ = codec.encoders.encode_many(texts, codec.no_template, 1)
            except MorfcoreError as fault:
                faults.setdefault(number, fault)
                continue
            tokens[number] += len(ids)
            unknown[number] += codec.pipeline.count_unknown(ids)
    return [
        faults.get(number) or Compactness(size, words, tokens[number], unknown[number])
        for number in range(len(codecs))
    ]


def cut_words(codec: "Codec", words: Iterable[str]) -> dict[str, list[str]]:
    """How each word is cut after a space, for `evaluate`. Cuts inside a character do not count."""
    spellings = codec.pipeline.spellings()
    first = b"".join(spellings[id] for id in codec.encode("a", False).tolist())
    space = "" if first.startswith(b" ") else " "  # Some tokenizers put one before each text.
    cuts = {}
    for word in words:
        pieces = [spellings[id] for id in codec.encode(space + word, False).tolist()]
        spelled = b"".join(pieces).removesuffix(b" ")  # Some mark where a word ends.
        start = int(spelled.startswith(b" "))  # SentencePiece may have dropped the space
        ends = {_letters(spelled[start:end]) for end in accumulate(map(len, pieces))}
        if _letters(spelled[start:]) != len(word):  # normalized, or unknown
            ends = set()
        cuts[word] = [word[at:end] for at, end in pairwise(sorted({0, *ends, len(word)}))]
    return cuts


def _blocks(paths: Iterable[Path], settings: SourceSettings) -> Iterator[Block]:
    for path in paths:
        file = open_file(path, settings, Use.TEXT)
        yield from whole_lines(without_byte_order_mark(file.read().blocks), file.name)
        warn_of_skipped(file.name, file.skipped)


def _letters(text: bytes) -> int:
    return len(text.decode("utf-8", "ignore"))
