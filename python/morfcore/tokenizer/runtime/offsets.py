"""Where tokens lie in a text as it was given, before it was normalized."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from morfcore.tokenizer.runtime._alignment import Aligner, Kind
from morfcore.tokenizer.runtime.encoders import Ids
from morfcore.tokenizer.runtime.pipeline import Normalizer, Pipeline, Span, any_of

# Normalization neither changes an ASCII letter nor joins it to what comes before.
MAY_CHANGE = re.compile(r"([\0-\x7f]?[^\0-\x7f]+)")
NO_TEXT = b"\xff"  # No UTF-8 holds this byte.


class Offsets:
    """Finds the offsets of the ids that the kernels gave."""

    def __init__(self, pipeline: Pipeline, allow_special: bool) -> None:
        added, self._normalizer = pipeline.sought(allow_special), pipeline.normalizer
        spellings, kinds = pipeline.spellings(), bytearray(len(pipeline.tokens))
        for id in added.values():
            kinds[id] = Kind.ADDED
        fallbacks = pipeline.fallback_ids()
        for id in fallbacks:
            kinds[id] = Kind.FALLBACK if len(fallbacks) > 1 else Kind.UNKNOWN
            if kinds[id] == Kind.UNKNOWN and id not in added.values():
                spellings[id] = NO_TEXT
        self._aligner = Aligner(spellings, bytes(kinds), pipeline.pattern)
        self._added = any_of(added)

    def __call__(self, text: str, ids: Ids) -> list[Span]:
        """Where each token starts and ends, in code points."""
        if self._normalizer == Normalizer():
            return self._aligner.spans(text, ids)
        parts: list[str] = []
        origins: list[int] = []  # for each letter of the parts, its offset in the text
        start = 0
        for number, part in enumerate(self._added.split(text)):
            if number % 2:
                parts.append(part)
                origins += range(start, start + len(part))
            elif part:
                normalized = self._normalizer.apply(part)
                parts.append(" " * self._normalizer.prefix_space + normalized)
                origins += [start] * self._normalizer.prefix_space
                if normalized == part or self._normalizer.keeps_length():
                    origins += range(start, start + len(part))
                else:
                    origins += _origins(part, start, self._normalizer)
            start += len(part)
        spans = self._aligner.spans("".join(parts), ids)
        return [(origins[first], origins[stop - 1] + 1) for first, stop in spans]


def _origins(text: str, start: int, normalizer: Normalizer) -> Iterator[int]:
    """For each letter of a text's normal form, the offset of the letter that it comes from."""
    for number, part in enumerate(MAY_CHANGE.split(text)):
        if number % 2 == 0 or normalizer.apply(part) == part:
            yield from range(start, start + len(part))
            start += len(part)
            continue
        for cluster in _clusters(part, normalizer):
            places = [
                at for at, letter in enumerate(cluster, start) for _ in normalizer.apply(letter)
            ]
            # A composed letter takes the place of its first part that no other letter has.
            lost = len(places) - len(normalizer.apply(cluster))
            first_lost = places.count(start)
            first_lost -= first_lost > 1
            del places[first_lost : first_lost + max(lost, 0)]
            yield from [start] * -lost + places
            start += len(cluster)


def _clusters(text: str, normalizer: Normalizer) -> Sequence[str]:
    """The shortest parts of a text that can be normalized one by one."""
    apply, clusters = normalizer.apply, [[text[0]]]
    for letter in text[1:]:
        alone = apply(letter)
        if not unicodedata.combining(alone[0]):
            last = "".join(clusters[-1])
            if apply(last + letter) == apply(last) + alone:
                clusters.append([])
        clusters[-1].append(letter)
    return list(map("".join, clusters))
