"""The tokens of a model's morphs, as both exports and `Tokenizer.encode` number them."""

import math
import warnings
from array import array
from collections.abc import Mapping

from morfcore._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.models.model import Model
from morfcore.models.unigram import UnigramModel

SPECIALS = ("<unk>", "<s>", "</s>", "<pad>")
BYTES = tuple(f"<0x{byte:02X}>" for byte in range(256))
SPACE = "▁"
FIRST_BYTE, SPACE_ID = len(SPECIALS), len(SPECIALS) + len(BYTES)
NO_TOKEN = -1
LAST_RESORT = -100.0  # a score below any morph's


def as_unigram(model: Model) -> UnigramModel:
    if isinstance(model, UnigramModel) and model.decoding.needs_only_counts():
        return model
    if model.letter_separator:
        raise MorfcoreError("a model with a letter separator cannot be a tokenizer")
    notice = "a tokenizer knows only morph counts, so its cuts will differ from this model's own"
    warnings.warn(notice, MorfcoreWarning, stacklevel=3)
    morphs = WordCounts((morph, max(1, round(count))) for morph, count in model.lexicon().items())
    return UnigramModel.from_counts(morphs, model.folding, model.details | {"decoding": {}})


class Vocabulary:
    """Each morph is a token, and so is its twin with a space in front.

    Twins score alike, so a word is cut as the model cuts it, and its boundary costs no token. A
    `size` leaves out the twins of the morphs that `starts` counts least.
    """

    def __init__(
        self, model: UnigramModel, size: int | None = None, starts: Mapping[str, int] | None = None
    ) -> None:
        lexicon = model.lexicon()
        whole = math.log(
            sum(lexicon.values()) + model.decoding.words * model.decoding.as_morfessor2
        )
        reserved = {*SPECIALS, *BYTES}
        morphs = [m for m in lexicon if m not in reserved and SPACE not in m and " " not in m]
        morphs.sort(key=lexicon.__getitem__, reverse=True)
        twins, least = morphs, SPACE_ID + 1 + len(morphs)
        if size is not None:
            if not least <= size <= least + len(morphs):
                sizes = f"from {least:,} to {least + len(morphs):,}"
                raise MorfcoreError(f"size must be {sizes} for this model's {len(morphs):,} morphs")
            ranking = lexicon if starts is None else starts
            twins = sorted(morphs, key=lambda morph: -ranking.get(morph, 0))[: size - least]
        self.pieces = [*SPECIALS, *BYTES, SPACE, *morphs, *(SPACE + morph for morph in twins)]
        # Where twins are missing a lone space must be free, and a twin must win the tie with it.
        space, edge = (LAST_RESORT, 0.0) if len(twins) == len(morphs) else (0.0, 0.001)
        self.scores = [0.0] * len(SPECIALS) + [LAST_RESORT] * len(BYTES) + [space]
        self.scores += [math.log(lexicon[morph]) - whole for morph in morphs]
        self.scores += [math.log(lexicon[morph]) - whole + edge for morph in twins]
        inner = {morph: id for id, morph in enumerate(morphs, SPACE_ID + 1)}
        initial = {morph: id for id, morph in enumerate(twins, least)}
        self.inner = array("i", [inner.get(morph, NO_TOKEN) for morph in lexicon])
        self.initial = array("i", [initial.get(morph, NO_TOKEN) for morph in lexicon])

    def spellings(self) -> list[bytes]:
        """What each token stands for."""
        morphs = (piece.replace(SPACE, " ") for piece in self.pieces[SPACE_ID:])
        singles = [bytes([byte]) for byte in range(len(BYTES))]
        return (
            [b""] * len(SPECIALS) + singles + [m.encode("utf-8", "surrogatepass") for m in morphs]
        )
