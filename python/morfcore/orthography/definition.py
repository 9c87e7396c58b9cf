"""The settings that say what a word is."""

from collections.abc import Sequence
from typing import Any
from unicodedata import is_normalized

from morfcore.errors import MorfcoreError
from morfcore.orthography._binding import Binding
from morfcore.orthography._orthography import RESPELLINGS, Orthography
from morfcore.settings import Settings, setting

# Morfessor's own idea of a word: any string, exactly as it is given.
AS_GIVEN = Orthography(compose=False, keep_case=True, whole_tokens=True, binding=Binding.NOTHING)
COMPOSED = Orthography(keep_case=True)
LOWER_CASE = Orthography()
NEVER_CUT = {
    Binding.NOTHING: "",
    Binding.MARKS: "before an accent or a like mark",
    Binding.CLUSTERS: "inside a grapheme cluster",
}


class WordSettings(Settings):
    """What a word and a letter are."""

    keep_case: bool = setting(
        False, bool, "a capital is another letter, as in Buckwalter's Arabic; do not fold case"
    )
    lowercase: bool = setting(
        False, bool, "lower-case also where case is kept by default: in counts and in token ids"
    )
    letters: str | None = setting(
        None,
        str,
        "the signs that are letters, such as an apostrophe (default: as the words show)",
        metavar="SIGNS",
    )
    protect: Sequence[str] = setting(
        (),
        tuple,
        "further tokens or regular expressions that pass whole, as <unk> and [noise] do",
        metavar="TOKEN",
    )
    keep_marks: bool = setting(
        False, bool, "never cut a grapheme cluster, such as a consonant with its vowel sign"
    )
    min_count: int = setting(1, int, "leave out words that occur less often", above=0, below=2**63)
    letter_separator: str = setting("", str, "parts letters of several characters: _ in k_a_tt_i")

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        for name in ("letter_separator", "letters"):
            if any(map(str.isspace, getattr(self, name) or "")):
                raise MorfcoreError(f"{name} cannot hold white space, which parts words")
        if self.keep_case and self.lowercase:
            raise MorfcoreError("keep_case and lowercase exclude each other")
        for entry in self.protect:
            if not isinstance(entry, str) or entry.split() != [entry]:
                raise MorfcoreError(f"protect takes tokens without white space, not {entry!r}")
        try:
            self.orthography()
        except ValueError as fault:
            raise MorfcoreError(f"protect: {fault}") from None

    def orthography(self) -> Orthography:
        """The orthography as far as the settings decide it. The words show the rest."""
        # Phone sets tell sounds apart by case.
        keep_case = self.keep_case or (bool(self.letter_separator) and not self.lowercase)
        return Orthography(
            keep_case=keep_case,
            lowercase=self.lowercase,
            letters=self.letters or "",
            whole_tokens=bool(self.letter_separator),
            protect=self.protect,
            binding=Binding.CLUSTERS if self.keep_marks else Binding.MARKS,
        )


def settings_of(orthography: Orthography) -> dict[str, Any]:
    """The settings under which further words are read in the same way."""
    return {
        "keep_case": orthography.keep_case,
        "lowercase": orthography.lowercase,
        "letters": orthography.letters,
        "protect": orthography.protect,
        "keep_marks": orthography.binding == Binding.CLUSTERS,
    }


def _marks_read(marks: str) -> str:
    """The marks that stand alone are named by code point, since some are invisible."""
    alone = [f"U+{ord(mark):04X}" for mark in marks if is_normalized("NFD", mark)]
    return f"ignored, except {' '.join(alone)}" if alone else "ignored"


def in_plain_words(orthography: Orthography) -> dict[str, str]:
    """What a user would want to know of a definition. What does not apply is empty."""
    respellings = [f"{letter} as {RESPELLINGS[letter]}" for letter in orthography.respelled]
    signs = "all" if orthography.whole_tokens else " ".join(orthography.letters)
    return {
        "case": "kept" if orthography.keep_case else "ignored",
        "reads": ", ".join(respellings),
        "signs that are letters": signs,
        "optional marks": "" if orthography.marks is None else _marks_read(orthography.marks),
        "numbers": "kept whole" if orthography.whole_numbers else "",
        "protected": " ".join(orthography.protect),
        "never cuts": NEVER_CUT[orthography.binding],
    }
