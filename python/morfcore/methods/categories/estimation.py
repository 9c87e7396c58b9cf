"""What estimating a category HMM starts from, be it in training or from a tagged file."""

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.methods.categories._corpus import TaggedCorpus
from morfcore.methods.categories._lexicon import Lexicon
from morfcore.orthography._binding import Binding
from morfcore.orthography.limits import count_letters

COUNT_BITS = 52  # kernels count in doubles, so words and annotations each get 2^52 letters


def default_parameters(
    threshold: float, length_threshold: float = 3.0, **others: float
) -> dict[str, float]:
    """`Lexicon.parameters` as the reference programs derive them from a perplexity threshold.

    `others` override them.
    """
    prefix_threshold = others.get("prefix_threshold", threshold)
    return {
        "suffix_threshold": threshold,
        "suffix_slope": 10 / threshold,
        "prefix_threshold": prefix_threshold,
        "prefix_slope": 10 / prefix_threshold,
        "length_threshold": length_threshold,
        "length_slope": 2.0,
        "shortest_neighbour": 4,
        "by_tokens": False,
    } | others


def new_corpus(
    words: WordCounts,
    hierarchical: bool = False,
    alpha: float = 1.0,
    binding: Binding = Binding.NOTHING,
) -> TaggedCorpus:
    """The words, not yet cut, with an empty lexicon that spells by their letters."""
    letters, tokens = count_letters(words, LONGEST_WORD, COUNT_BITS)
    return TaggedCorpus(words, Lexicon(letters, tokens, hierarchical, alpha, binding))
