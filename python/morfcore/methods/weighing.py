"""How much each word weighs in training, and the cost terms that follow from the weighed words."""

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.methods._costs import Cost, Morfessor2Cost, ReportCost
from morfcore.orthography.limits import count_letters
from morfcore.settings import Settings, setting

VOCABULARY_MARGIN = 1.04  # the search aims this far above a wanted size, and pruning does the rest


class WeighingSettings(Settings):
    """How much the corpus weighs against the lexicon."""

    counts: str = setting(
        "types",
        str,
        "count each word once, as log2(n + 1), as int(ln n) + 1, or all its n times",
        choices=("types", "log", "ln", "tokens"),
    )
    alpha: float = setting(
        1.0, float, "the corpus weight; higher gives more and longer morphs", above=0, below=1e6
    )


class CostSettings(WeighingSettings):
    """Which code length is minimised (section 3 of the Morfessor 1.0 report)."""

    cost: str = setting(
        "report",
        str,
        "the code length of Morfessor 1.0's report, or of 2.0",
        choices=("report", "morfessor2"),
    )
    gamma_length: float | None = setting(
        None, float, "use a gamma prior with this commonest morph length", above=0, below=1000
    )
    gamma_scale: float | None = setting(
        None, float, "how flat that prior is (default: 1)", above=0.001, below=1000
    )
    zipf_hapax: float | None = setting(
        None, float, "use a Zipfian prior with this share of morphs seen once", above=0, below=1
    )

    def check(self) -> None:
        """Refuse priors that would have no effect."""
        super().check()
        if self.gamma_scale is not None and self.gamma_length is None:
            raise MorfcoreError("gamma_scale applies only together with gamma_length")
        if self.cost != "report" and (self.gamma_length or self.zipf_hapax):
            raise MorfcoreError("gamma_length and zipf_hapax apply only to the cost 'report'")


def weigh_in_place(words: WordCounts, counts: str) -> None:
    """Overwrite the counts as the setting `counts` asks. Only the owner of the words may."""
    if counts == "types":
        words.flatten_counts()
    elif counts != "tokens":
        words.dampen_counts(natural=counts == "ln")


def weighed_copy(words: WordCounts, counts: str) -> WordCounts:
    """A weighed copy of the words, for a caller who still needs them as they are."""
    copy = WordCounts()
    copy.merge(words)
    weigh_in_place(copy, counts)
    return copy


def mean_count(words: WordCounts) -> float:
    """The mean count of a word. Counts n times as large need an nth of the corpus weight."""
    return words.total / len(words)


def checked_letter_counts(words: WordCounts) -> tuple[dict[str, float], int]:
    """Refuse a corpus that is too large. Returns its letter counts and its word tokens."""
    return count_letters(words, LONGEST_WORD)


def empty_cost(settings: CostSettings, letters: dict[str, float], tokens: int) -> Cost:
    """The chosen cost, with no morphs yet, for a corpus of these letters and word tokens."""
    if settings.cost == "morfessor2":
        return Morfessor2Cost()
    gamma = None
    if settings.gamma_length:
        gamma = (settings.gamma_length, settings.gamma_scale or 1.0)
    return ReportCost(letters, tokens, gamma, settings.zipf_hapax)
