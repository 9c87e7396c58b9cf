"""Adding new words to a word n-gram model in the ARPA format, so that it still sums to one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import isnan, log10
from typing import TypeAlias

from morfcore.errors import MorfcoreError, line_error
from morfcore.expansion._ngram import LOG_ZERO
from morfcore.expansion.arpa import SENTENCE_START, UNKNOWN, Order, arpa_log
from morfcore.io.files import Path, display_name, read_lines

Model: TypeAlias = list[Order]  # the unigrams first

DECLARATION = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
SECTION = re.compile(r"\\(\d+)-grams:")
FIELD = re.compile(r"[^ \t]+")  # other white space may be part of a word


def read_arpa(path: Path, encoding: str) -> Model:
    """The n-grams of a file, which must have as many as it declares."""
    name, lines = display_name(path), read_lines(path, encoding)
    if not any(line.strip() == "\\data\\" for _, line in lines):
        raise MorfcoreError(f"{name}: this is no ARPA file, as it has no line \\data\\")
    declared: list[int] = []
    model: Model = []
    for number, padded in lines:
        line = padded.strip(" \t")
        if line == "\\end\\":
            break
        if not model and (found := DECLARATION.fullmatch(line)):
            declared.append(int(found[2]))
        elif (found := SECTION.fullmatch(line)) and int(found[1]) == len(model) + 1:
            model.append({})
        else:
            try:
                _add_ngram(model, line)
            except ValueError:
                fault = f"expected an n-gram of order {len(model) or 1}, found {line[:40]!r}"
                raise line_error(name, number, fault) from None
    sizes = list(map(len, model))
    if sizes != declared or not any(sizes[:1]):
        raise MorfcoreError(f"{name}: declares {declared} n-grams by order, but holds {sizes}")
    return model


def _add_ngram(model: Model, line: str) -> None:
    probability, *rest = FIELD.findall(line)
    words, backoffs = rest[: len(model)], rest[len(model) :]
    values = float(probability), float(backoffs[0]) if backoffs else 0.0
    is_in_range = values[0] <= 0 and values[1] < -LOG_ZERO and not any(map(isnan, values))
    if not model or len(words) < len(model) or len(backoffs) > 1 or not is_in_range:
        raise ValueError(line)
    model[-1][" ".join(words)] = max(values[0], LOG_ZERO), max(values[1], LOG_ZERO)


def with_words(model: Model, words: Mapping[str, float], share: float) -> Model:
    """The model with new unigrams, whose probabilities in `words` add up to one.

    As in Kaldi's arpa2G.sh, they get `share` of the unigram mass, but none more than the rarest
    old word has. Then the old unigrams shrink to make room, and the back-off weights follow.
    """
    old_words = (
        value
        for word, (value, _) in model[0].items()
        if value > LOG_ZERO and word not in (SENTENCE_START, UNKNOWN)
    )
    ceiling = 10 ** min(old_words, default=0.0)
    added = {word: min(share * probability, ceiling) for word, probability in words.items()}
    shrinking = log10(1 - sum(added.values()))
    unigrams = {
        word: (value + shrinking if LOG_ZERO < value < 0 else value, backoff)
        for word, (value, backoff) in model[0].items()
    }
    unigrams |= {word: (arpa_log(probability), 0.0) for word, probability in added.items()}
    extended = [unigrams, *map(dict, model[1:])]
    for length in range(1, len(model)):
        for history, change in list(_backoff_changes(model, extended, length)):
            value, backoff = extended[length - 1][history]
            extended[length - 1][history] = value, max(backoff + change, LOG_ZERO)
    return extended


def _backoff_changes(old: Model, new: Model, length: int) -> Iterator[tuple[str, float]]:
    """What keeps the mass that each history of this length leaves to the words it has not seen.

    That mass is its back-off weight × (1 - Σ P(w | the shorter history)), over the words w that it
    has seen (Katz 1987).
    """
    old_sums: defaultdict[str, float] = defaultdict(float)
    new_sums: defaultdict[str, float] = defaultdict(float)
    for ngram in old[length]:
        history, shorter = ngram.rpartition(" ")[0], ngram.partition(" ")[2]
        old_sums[history] += 10 ** _log_probability(old, shorter)
        new_sums[history] += 10 ** _log_probability(new, shorter)
    for history, total in old_sums.items():
        if total != new_sums[history] < 1 and history in old[length - 1]:
            yield history, arpa_log(1 - total) - arpa_log(1 - new_sums[history])


def _log_probability(model: Model, ngram: str) -> float:
    """Of an n-gram's last word after the others, with backing off."""
    length = ngram.count(" ")
    if found := model[length].get(ngram):
        return found[0]
    if not length:
        return LOG_ZERO
    _, backoff = model[length - 1].get(ngram.rpartition(" ")[0], (0.0, 0.0))
    return backoff + _log_probability(model, ngram.partition(" ")[2])
