"""Glosses the morphemes of a sentence, each with one of the glosses that it had in training."""

import re
import struct
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, islice, zip_longest
from random import Random
from typing import Self
from zlib import crc32

from morfcore.core._strings import Strings
from morfcore.io.interlinear.tokens import Sentence, Token
from morfcore.methods.canonical._descent import Descent, narrowed, widened
from morfcore.methods.glossing._chain import MOST_CANDIDATES, MOST_CUES, Chain
from morfcore.methods.job import Job
from morfcore.models.container import pack_numbers, pack_strings, unpack_numbers, unpack_strings
from morfcore.orthography.definition import COMPOSED

EPOCHS, RATE = 3, 0.06
LEAST_BITS, MOST_BITS, SPARE_BITS = 10, 20, 5  # 2^5 weights for each ambiguous item, within these
SENTENCES_PER_STEP = 512
CACHED_WORDS = 1 << 16
STEM_LETTERS = 4  # so many first letters stand for a word of a translation, in any language
LETTERS = re.compile(r"[^\W\d_]+")
ITEM = struct.Struct("iIIiii")  # as `Item` in the kernel
NOT_GIVEN = -1


class Glosser:
    """`forms` and `glosses` list the candidates, those of one morpheme together."""

    def __init__(
        self,
        forms: Strings,
        glosses: Strings,
        counts: "array[int]",
        weights: "array[float]",
        language: str,
    ) -> None:
        self.language = language  # of the glosses, if the annotations name it
        # The first candidate stands for any morpheme that was never glossed.
        self._forms, self._glosses, self._weights = forms, ["", *glosses], weights
        self._candidates = {pair: at for at, pair in enumerate(zip(forms, glosses, strict=True), 1)}
        sizes = Counter(["", *forms])
        self._numbers = {form: number for number, form in enumerate(sizes)}
        starts = array("i", accumulate(sizes.values(), initial=0))
        labels = array("I", [field for gloss in self._glosses for field in _label(gloss)])
        self._chain = Chain(starts, labels, counts, weights)
        self._items = lru_cache(CACHED_WORDS)(self._pack)

    @classmethod
    def learn(cls, sentences: Sequence[Sentence], job: Job) -> dict[str, bytes]:
        """The sections of a glosser, from sentences that may lack some analyses and glosses."""
        seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for token, count in Counter(token for one in sentences for token in one.tokens).items():
            for morpheme, gloss in zip(token.morphemes, token.glosses, strict=False):
                if morpheme and gloss:
                    seen[fold(morpheme)][COMPOSED.fold(gloss)] += count
        candidates = []
        for form, counts in sorted(seen.items()):
            candidates += [(form, gloss) for gloss, _ in counts.most_common(MOST_CANDIDATES)]
        ambiguous = sum(counts.total() for counts in seen.values() if len(counts) > 1)
        bits = min(max(ambiguous.bit_length() + SPARE_BITS, LEAST_BITS), MOST_BITS)
        descent, (forms, glosses) = Descent(bits, RATE), map(Strings, zip(*candidates, strict=True))
        learner = cls(forms, glosses, array("i"), descent.weights, sentences[0].gloss_language)
        learner._fit(sentences, descent, job)
        return learner._sections()

    def _fit(self, sentences: Sequence[Sentence], descent: Descent, job: Job) -> None:
        examples = [
            (b"".join(map(self._items, one.tokens)), _stems(one.translation)) for one in sentences
        ]
        self._chain.prepare(descent, examples)
        random = Random(0)
        for _ in range(EPOCHS):
            examples.sort(key=lambda _: random.random())  # `shuffle` may differ between Pythons
            for start, stop in job.spans("learning glosses", len(examples), SENTENCES_PER_STEP):
                for example in examples[start:stop]:
                    self._chain.learn(descent, *example)

    @classmethod
    def from_sections(cls, sections: Mapping[str, bytes]) -> Self:
        """From the sections that `learn` gave."""
        stored = unpack_numbers(sections["weights"], "h")
        return cls(
            unpack_strings(sections, "forms."),
            unpack_strings(sections, "glosses."),
            unpack_numbers(sections["counts"], "i"),
            widened(stored),
            sections["language"].decode(),
        )

    def _sections(self) -> dict[str, bytes]:
        return {
            **pack_strings(self._forms, "forms."),
            **pack_strings(Strings(self._glosses[1:]), "glosses."),
            "counts": pack_numbers(self._chain.packed_counts()),
            "weights": pack_numbers(narrowed(self._weights)),
            "language": self.language.encode(),
        }

    def gloss(self, tokens: Sequence[Token], translation: str) -> list[tuple[str, ...]]:
        """The glosses of each token: those that it has, and "" for an unknown morpheme."""
        items = list(map(self._items, tokens))
        chosen = self._chain.choose(b"".join(items), _stems(translation))
        glosses, found = map(self._glosses.__getitem__, chosen), []
        for token, packed in zip(tokens, items, strict=True):
            own = tuple(islice(glosses, len(packed) // ITEM.size))
            if token.glosses:
                own = tuple(old or new for old, new in zip(token.glosses, own, strict=True))
            found.append(own)
        return found

    def _pack(self, token: Token) -> bytes:
        """An `Item` for each morpheme. A word without an analysis is one, which only is context."""
        forms = [fold(form) for form in token.morphemes or [token.word]]
        word, items = _hash(" ".join(forms)), []
        for at, (form, gloss) in enumerate(zip_longest(forms, token.glosses, fillvalue="")):
            given = self._candidates.get((form, gloss and COMPOSED.fold(gloss)), NOT_GIVEN)
            number, after = self._numbers.get(form, 0), len(forms) - at - 1
            items.append(ITEM.pack(number, _hash(form), word, at, after, given))
        return b"".join(items)


def fold(form: str) -> str:
    """The spelling under which a form is known, whatever its case and its composition."""
    return COMPOSED.fold(form).lower()


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


@lru_cache(CACHED_WORDS)
def _stem(word: str) -> int:
    return _hash(word[:STEM_LETTERS])


def _stems(translation: str) -> bytes:
    """A hash of each different stem in a translation."""
    return array("I", dict.fromkeys(map(_stem, LETTERS.findall(fold(translation))))).tobytes()


def _label(gloss: str) -> list[int]:
    """A `Label` of the kernel. Its cues are its words, but not abbreviations such as `PL`."""
    words = [word for word in LETTERS.findall(gloss) if not word.isupper() or len(word) == 1]
    cues = [_stem(fold(word)) for word in words] + [0] * MOST_CUES
    return [_hash(gloss), *cues[:MOST_CUES]]
