"""Letters of several characters, such as phonemes. The kernels see a stand-in for each."""

from collections.abc import Iterable

from morfcore.errors import MorfcoreError

# Unicode's two planes for private use. The first code point stands for every letter not yet met.
UNKNOWN = "\U000f0000"
MOST_LETTERS = 2 * 0x10000 - 1


class Alphabet:
    """A letter of one character stands for itself."""

    def __init__(self, letters: Iterable[str] = ()) -> None:
        self.stand_ins: dict[str, str] = {}
        self._letters: dict[str, str] = {}
        self.encode(letters)

    def encode(self, letters: Iterable[str], learn: bool = True) -> str:
        """A stand-in for each letter. A new one gets its own if `learn`, and else UNKNOWN."""
        return "".join(
            [self.stand_ins.get(x) or self._stand_in_for(x, learn) for x in letters if x]
        )

    def decode(self, text: str) -> tuple[str, ...]:
        """The letters that these stand-ins stand for."""
        return tuple([self._letters.get(stand_in, stand_in) for stand_in in text])

    def _stand_in_for(self, letter: str, learn: bool) -> str:
        if len(letter) == 1 and letter < UNKNOWN:
            return letter
        if not learn:
            return UNKNOWN
        if len(self.stand_ins) == MOST_LETTERS:
            raise MorfcoreError(
                f"the words pass the limit of {MOST_LETTERS:,} different long letters"
            )
        self.stand_ins[letter] = stand_in = chr(ord(UNKNOWN) + 1 + len(self.stand_ins))
        self._letters[stand_in] = letter
        return stand_in
