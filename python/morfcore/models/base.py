"""What every kind of model has. Users see one only through `Model`."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.core.seeds import fresh_seed
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.writing import write_atomically
from morfcore.models import container
from morfcore.models._segmenter import Segmenter, track
from morfcore.models._tokens import TokenSegmenter
from morfcore.models.kinds import unpack_model
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import with_lexicon_marks

if TYPE_CHECKING:
    from morfcore.methods.canonical.restoring import TokenRestorer
    from morfcore.methods.glossing.glosser import Glosser
    from morfcore.models.unigram._ranking import Ranker

WORDS_PER_TASK = 4096
LATTICE_METHODS = "baseline, emprune or online-mdl"
LABELLING_METHODS = "bayes, crf, catmap or flatcat"
# What not all models can do: by the member of `Model`, its description and the methods that can.
ABILITIES = {
    "label": ("label its morphs", LABELLING_METHODS),
    "stems": ("label its morphs", LABELLING_METHODS),
    "morphemes": ("restore morphemes", "crf"),
    "gloss": ("gloss", "crf, on annotations that have glosses"),
    "tree": ("give trees", "catmap"),
    "boundary_probabilities": ("give probabilities", f"bayes, crf, {LATTICE_METHODS}"),
    "nbest": ("rank cuts", LATTICE_METHODS),
    "log_probability": ("score words", LATTICE_METHODS),
    "sample": ("sample cuts", LATTICE_METHODS),
    "with_smoothing": ("be smoothed", LATTICE_METHODS),
    "with_threshold": ("take a threshold", "bayes or crf"),
}


class Tree(NamedTuple):
    """A morph with the parts that it consists of.

    Attributes:
        morph: Its text.
        category: PRE, STM, SUF, or ZZZ for what is no morpheme.
        parts: Two trees, or none.
    """

    morph: str
    category: str
    parts: tuple["Tree", ...]  # were all of it quoted, compiling it would slow each start


class BaseModel(ABC):
    """A subclass gives a cutter, a lexicon, the sections of its file, and any further abilities.

    `details` holds the method, the settings and the course of training, as JSON can hold them.
    Nothing changes a model once it has been given to a user.
    """

    kind: ClassVar[str]  # names the subclass in a model file
    further_abilities: ClassVar[Collection[str]] = ()  # of `ABILITIES`, beside labels
    letter_separator = ""

    def __init__(self, orthography: Orthography, details: Mapping[str, Any]) -> None:
        self.orthography = orthography
        self.spellings = Strings()  # morphs as the training text wrote them, where that differs
        self.details = dict(details)

    @property
    @abstractmethod
    def cutter(self) -> Segmenter:
        """The method's own kernel, which cuts folded words."""

    @cached_property
    def segmenter(self) -> Segmenter:
        """The kernel that cuts text as people write it."""
        return TokenSegmenter(self.cutter, self.orthography)

    @abstractmethod
    def lexicon(self) -> Mapping[str, float]:
        """Each morph with its count."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of morphs."""

    @abstractmethod
    def sections(self) -> dict[str, bytes]:
        """What a model file holds beside its header."""

    @classmethod
    @abstractmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """The inverse of `sections`. It must refuse whatever the kernels cannot take."""

    def infer_marks(self) -> None:
        """Let the lexicon show which optional marks the training words had, if that is not known.

        It is part of opening a model, and comes before any use.
        """
        if self.orthography.marks is None:
            self.orthography = with_lexicon_marks(self.orthography, self.lexicon())

    def segment(self, word: str) -> list[str]:
        """The morphs of a word. They always join to the word as it was given."""
        return self.segmenter.segment(word)

    def segment_batch(self, words: Iterable[str], threads: int | None = None) -> list[list[str]]:
        """The morphs of each word."""
        if isinstance(words, str):
            raise TypeError("segment_batch takes many words; for one, call segment")
        threads = thread_count(threads)
        listed = words if isinstance(words, list) else list(words)
        if len(listed) <= WORDS_PER_TASK:
            return self.segmenter.segment_batch(listed)
        results: list[list[str]] = []
        workers = [partial(self.segmenter.segment_batch, tracked=False)] * threads
        stream(batches(listed, WORDS_PER_TASK), workers, results.extend)
        track(results)
        return results

    def label(self, word: str) -> list[tuple[str, str]]:
        """The morphs of a word, each with its category: PRE, STM or SUF."""
        if not self.cutter.labels:
            raise self.unsupported_error("label")
        return self.segmenter.label(word)

    @cached_property
    def restorer(self) -> "TokenRestorer":
        """The restorer, which finds the morphemes of a token."""
        raise self.unsupported_error("morphemes")

    def annotated_words(self) -> Collection[str]:
        """The folded words whose annotations the model learned from, if it keeps them."""
        return ()

    @cached_property
    def glosser(self) -> "Glosser":
        """The glosser, which chooses the glosses of a sentence's morphemes."""
        raise self.unsupported_error("gloss")

    def gloss(self, sentence: str, translation: str) -> list[list[tuple[str, str | None]]]:
        """For each word of a sentence, its morphemes with their glosses."""
        raise self.unsupported_error("gloss")

    def labelled_lexicon(self) -> Mapping[tuple[str, str], float]:
        """The count of each morph in each category, if the model keeps that."""
        return {}

    def tree(self, word: str) -> list[Tree]:
        """The morphs of a word, each with the parts that it consists of."""
        raise self.unsupported_error("tree")

    def boundary_probabilities(self, word: str) -> list[float]:
        """The probability of a cut after each letter but the last."""
        raise self.unsupported_error("boundary_probabilities")

    def probabilities_in(self, words: Strings, threads: int = 1) -> "array[float]":
        """The same for many words at once: an item for each byte, and 1 for a word's last."""
        import numpy as np  # it would slow each start

        by_letter = array("f")
        for word in filter(None, words):
            by_letter.extend([*self.boundary_probabilities(word), 1])
        starts_letter = np.frombuffer(words.pack()[0], np.uint8) & 0xC0 != 0x80
        found = array("f", [0]) * words.text_bytes
        np.asarray(found)[np.roll(starts_letter, -1)] = by_letter
        return found

    def nbest(self, word: str, n: int = 10) -> list[tuple[list[str], float]]:
        """The most probable cuts of a word, each with its log probability."""
        return self.ranker(n)(word)

    def ranker(self, n: int) -> "Ranker":
        """A ranker that gives one thread the `nbest` of many words."""
        raise self.unsupported_error("nbest")

    def log_probability(self, word: str) -> float:
        """The log probability of a word, summed over all its cuts into known morphs."""
        raise self.unsupported_error("log_probability")

    def sample(
        self, word: str, n: int = 1, power: float = 1.0, seed: int | None = None
    ) -> list[list[str]]:
        """Cuts drawn in proportion to their probability to the power `power`.

        Without a seed, each call draws anew.
        """
        if n < 1:
            raise MorfcoreError(f"n must be from 1 up, not {n}")
        return self.sampler(power, fresh_seed() if seed is None else seed).segment_batch([word] * n)

    def sampler(self, power: float, seed: int) -> Segmenter:
        """A segmenter that draws its cuts, for one thread."""
        raise self.unsupported_error("sample")

    def with_smoothing(self, smoothing: float) -> "BaseModel":
        """A model that also proposes new morphs, as Morfessor 2.0 does."""
        raise self.unsupported_error("with_smoothing")

    def with_threshold(self, threshold: float) -> "BaseModel":
        """A model that cuts where the probability of a boundary passes `threshold`."""
        raise self.unsupported_error("with_threshold")

    def training_words(self) -> Iterable[tuple[int, Sequence[str]]]:
        """Counts and cuts that add up to the lexicon: its own morphs, unless words are kept."""
        return ((max(1, round(count)), [morph]) for morph, count in self.lexicon().items())

    @property
    def method(self) -> str:
        """The name of the method that trained it."""
        return str(self.details["method"])

    @property
    def abilities(self) -> frozenset[str]:
        """The keys of `ABILITIES` that this model supports."""
        labelling = ("label", "stems") if self.cutter.labels else ()
        return frozenset([*self.further_abilities, *labelling])

    def require(self, ability: str) -> None:
        """Refuse to go on without one of `ABILITIES`."""
        if ability not in self.abilities:
            raise self.unsupported_error(ability)

    def unsupported_error(self, ability: str) -> MorfcoreError:
        """The refusal of one of `ABILITIES`, which names the methods that have it."""
        description, methods = ABILITIES[ability]
        if self.letter_separator:
            return MorfcoreError(f"a model with a letter separator cannot {description}")
        fault = f"a model of the method {self.method} cannot {description}"
        if ability == "gloss":
            fault = "this model has learned no glosses"
        if self.details.get("settings", {}).get("vocab_size") and self.kind == "unigram":
            fault = f"a model that was pruned to a vocab_size cannot {description}"
        return MorfcoreError(f"{fault}; train one with the method {methods}")

    def info(self) -> dict[str, Any]:
        """The method, the lexicon's size, the settings and the course of training."""
        summary = {"method": self.details["method"], "morphs": len(self)}
        text = self.orthography.record() | {"binding": self.orthography.binding.name.lower()}
        return summary | {"text": text} | deepcopy(self.details)

    def to_bytes(self) -> bytes:
        """The model file."""
        header = {"kind": self.kind, "text": self.orthography.record(), "details": self.details}
        spellings = container.pack_strings(self.spellings, "spelled_")
        return container.pack(header, self.sections() | spellings)

    def save(self, path: Path) -> None:
        """Write the model file atomically."""
        with write_atomically(path) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return unpack_model, (self.to_bytes(),)


def batches(items: Iterable[str], size: int) -> Iterator[list[str]]:
    """The items in lists of this size; the last may be shorter."""
    source = iter(items)
    return iter(lambda: list(islice(source, size)), [])
