"""Morfessor 2.0's pickles. The classes that they name become inert records; others are refused."""

import io
import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.models.base import BaseModel
from morfcore.models.kinds import unpack_model
from morfcore.models.unigram.model import Decoding
from morfcore.models.unigram.morfessor2 import Morfessor2Model, TrainingState
from morfcore.orthography.alphabet import Alphabet

UPDATERS = (
    "FixedCorpusWeight",
    "AnnotationCorpusWeight",
    "MorphLengthCorpusWeight",
    "NumMorphCorpusWeight",
)
RECORDS = (
    "BaselineModel",
    "LexiconEncoding",
    "CorpusEncoding",
    "AnnotatedCorpusEncoding",
    *UPDATERS,
)
# What pickle.dump writes for our own models: a call with the bytes of a model file.
OWN_LOADERS = (
    ("morfcore.models.model", "from_bytes"),
    ("morfcore.models.loading", "from_bytes"),
    ("morfcore.morfessor.baseline", "from_bytes"),
)
FLAGS = {re.IGNORECASE: "i", re.ASCII: "a", re.DOTALL: "s", re.MULTILINE: "m", re.VERBOSE: "x"}


def pattern_text(pattern: str, flags: int) -> str:
    """A regular expression with its flags written into it."""
    letters = "".join(letter for flag, letter in FLAGS.items() if flags & flag)
    return f"(?{letters}){pattern}" if letters else pattern


def _node_fields(_class: type, *fields: Any) -> Any:
    """A tree node as a plain tuple: its count as a word, its whole count, and its cuts.

    Some protocols pass the fields one by one, and others as one tuple.
    """
    return fields[0] if len(fields) == 1 else fields


class _Unpickler(pickle.Unpickler):
    """Gives harmless stand-ins for the few names that a model's pickle holds."""

    def find_class(self, module: str, name: str) -> Any:
        # Made anew for each file, because a pickle can also set attributes on what it names.
        if module == "morfessor.baseline" and name in RECORDS:
            return type(name, (), {})
        if (module, name) == ("morfessor.baseline", "ConstrNode"):
            members = {"__slots__": (), "__new__": _node_fields, "__setstate__": lambda *_: None}
            return type(name, (tuple,), members)
        if module.startswith("flatcat."):
            raise MorfcoreError(
                "this is a pickle of FlatCat, of which only archives open;"
                " `flatcat-train MODEL.pickled -m none -s MODEL.tar.gz` converts a full model"
            )
        if (module, name) in OWN_LOADERS:
            return lambda data: unpack_model(data)
        stand_ins: dict[tuple[str, str], Callable[..., Any]] = {
            ("collections", "Counter"): lambda counts=(): Counter(dict(counts)),
            ("re", "_compile"): lambda pattern, flags: pattern_text(pattern, flags),
        }
        if (module, name) not in stand_ins:
            raise MorfcoreError(
                f"the pickle names {module}.{name}, which no Morfessor 2.0 model does"
            )
        return stand_ins[module, name]


def read(data: bytes, name: str) -> Any:
    """A model if the pickle holds one, or else plain data."""
    try:
        found = _Unpickler(io.BytesIO(data), encoding="latin-1").load()
        return _convert(vars(found)) if type(found).__name__ == "BaselineModel" else found
    except MorfcoreError as fault:
        raise MorfcoreError(f"{name}: {fault}") from None
    except Exception as fault:  # a damaged pickle can fail in any way
        raise MorfcoreError(f"{name}: the pickle is damaged or cut short: {fault!r}") from None


class _Encoder:
    """Spells a pickle's words for the engine: one character for each atom."""

    def __init__(self, tuples: bool) -> None:
        self.alphabet = Alphabet()
        self.tuples = tuples  # whether the model's words are tuples of atoms

    def word(self, text: Sequence[str]) -> str:
        if isinstance(text, str) and not self.tuples:
            return text
        return self.alphabet.encode(text)

    def annotations(self, found: dict[Any, Any] | None) -> dict[str, list[list[str]]] | None:
        if not found:
            return found
        return {
            self.word(word): [list(map(self.word, morphs)) for morphs in analyses]
            for word, analyses in found.items()
        }


def _convert(model: dict[str, Any]) -> BaseModel:
    """A model from the attributes of Morfessor's `BaselineModel`."""
    nodes, corpus = model["_analyses"], model["_corpus_coding"]
    encoder = _Encoder(tuples=any(isinstance(text, tuple) for text in nodes))
    morphs = WordCounts(
        (encoder.word(text), count) for text, (_, count, cuts) in nodes.items() if not cuts
    )
    rows = None
    if not model.get("_segment_only"):
        rows = [
            (word_count, list(map(encoder.word, _leaves(nodes, text))))
            for text, (word_count, _, _) in nodes.items()
            if word_count > 0
        ]
    trainer = _trainer(model, encoder)
    decoding = Decoding(
        forbid_cuts=model.get("nosplit_re"),
        words=int(corpus.boundaries),
        weight=float(corpus.weight),
    )
    converted = Morfessor2Model.build(morphs, rows, decoding, trainer).with_atoms(encoder.alphabet)
    converted.cutter  # noqa: B018 (building it checks the numbers and the pattern)
    return converted


def _leaves(nodes: dict[Any, Any], word: Sequence[str]) -> Iterable[Sequence[str]]:
    """The morphs of a word's tree, from left to right."""
    stack = [word]
    while stack:
        text = stack.pop()
        cuts = nodes[text][2]
        if not cuts:
            yield text
            continue
        if isinstance(cuts, int):  # Morfessor keeps one cut as a number, and several as a tuple
            cuts = [cuts]
        spans = list(pairwise([0, *cuts, len(text)]))
        if any(start >= end for start, end in spans):
            raise ValueError("a cut lies outside its word")
        stack += [text[start:end] for start, end in reversed(spans)]


def _trainer(model: dict[str, Any], encoder: _Encoder) -> TrainingState:
    """What the model needs to train further."""
    forced = encoder.alphabet.encode(model.get("forcesplit_list") or ())
    trainer = TrainingState(forced, bool(model.get("_use_skips")), encoder.tuples)
    if updater := model.get("_corpus_weight_updater"):
        fields = dict(vars(updater))
        if "data" in fields:
            fields["data"] = encoder.annotations(fields["data"])
        trainer = trainer._replace(updater=(type(updater).__name__, fields))
    if annotated := model.get("_annot_coding"):
        trainer = trainer._replace(
            annotations=encoder.annotations(model["annotations"]),
            given_weight=None if annotated.do_update_weight else annotated.weight,
            annotation_weight=annotated.weight,
            annotated_uses={
                encoder.word(morph): uses for morph, uses in annotated.constructions.items() if uses
            },
        )
    return trainer
