from collections.abc import Iterable
from enum import IntEnum

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings

class Pattern(IntEnum):
    WORDS = 0
    WORDS_SINGLE_DIGITS = 1
    O200K = 2
    TEKKEN = 3
    GPT2 = 4
    METASPACE = 5
    BLANKS = 6
    LLAMA3 = 7
    QWEN = 8
    SMOLLM = 9
    JOINED_WORDS = 10
    JOINED_SINGLE_DIGITS = 11
    JOINED_O200K = 12
    JOINED_TEKKEN = 13

def split_units(text: str, pattern: Pattern) -> list[str]: ...
def count_units(
    counts: WordCounts, pattern: Pattern, texts: Iterable[bytes], times: int = 1
) -> None: ...
def find_words(units: Strings) -> tuple[Strings, bytearray]: ...
