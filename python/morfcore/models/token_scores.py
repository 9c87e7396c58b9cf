"""From what a model says of folded words to what holds for a token as the user wrote it."""

from collections.abc import Callable, Sequence

from morfcore.orthography._orthography import Orthography

Places = Sequence[int | None]  # as `Orthography.parse` gives them


def boundary_probabilities(
    token: str, orthography: Orthography, of_word: Callable[[str], list[float]]
) -> list[float]:
    """The probability of each cut in a token: 1 between two spans, and 0 where forbidden."""
    if orthography.is_folded_word(token):
        return of_word(token)
    found: list[float] = []
    for written, word, places in orthography.parse(token):
        own = [0.0] * (len(written) - 1)
        if word is not None and places is not None:
            for place, probability in zip(places[1:-1], of_word(word), strict=True):
                if place is not None:
                    own[place - 1] = probability
        found += [*own, 1.0]
    return found[:-1]


def log_probability(token: str, orthography: Orthography, of_word: Callable[[str], float]) -> float:
    """The sum of the log probabilities of a token's words."""
    return sum((of_word(word) for _, word, _ in orthography.parse(token) if word is not None), 0.0)
