"""The settings of segmenting and joining. Stored pickles reach them through `morfcore.text`."""

from collections.abc import Callable

from morfcore.errors import MorfcoreError
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.segmenting.styles import ALIASES, JSON_LINES, LEIPZIG, STYLES, TABLE
from morfcore.settings import Settings, setting

SPACE = r"\s\ufeff"  # the characters between tokens, for use in a regular expression's class


class StyleSettings(Settings):
    """How segmented text is written; joining it takes the same settings."""

    style: str = setting(
        "@@",
        str,
        "how morphs are marked",
        choices=(*STYLES, LEIPZIG, TABLE, JSON_LINES),
        aliases=ALIASES,
    )
    utterance_ids: bool = setting(False, bool, "pass the first token of each line through")

    def block_breaks(self) -> bytes:
        """The bytes after which the text may be cut into blocks.

        The defaults treat each word alone, so that even a huge line can be taken in parts.
        """
        defaults = type(self)()
        if self.record() == defaults.record():
            return b"\n "
        return b"\n"


class SegmentSettings(StyleSettings):
    """How text is cut, and what is written beside its morphs."""

    tags: bool = setting(False, bool, "write talo/STM, if the model labels its morphs")
    threshold: float | None = setting(
        None,
        float,
        "with bayes or crf, cut where a boundary is more probable than this",
        above=0,
        below=1,
    )
    smoothing: float | None = setting(
        None, float, "let a lexicon model propose new morphs", above=-1e-9, below=1e6
    )
    sample: float | None = setting(
        None, float, "draw cuts by their probability to this power; try 0.2", above=0, below=1e6
    )
    seed: int | None = setting(
        None, int, "the seed of the draws (default: 0 in segment; anew each time in a Tokenizer)"
    )
    nbest: int | None = setting(None, int, "in jsonl, add each word's N best cuts", above=0)
    probabilities: bool = setting(False, bool, "in jsonl, add the probability of each cut")
    canonical = False  # only `AnalysisSettings` can change it

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        if (self.nbest or self.probabilities) and self.style != JSON_LINES:
            raise MorfcoreError("nbest and probabilities need the style jsonl")
        if self.seed and not self.sample:
            raise MorfcoreError("seed applies only together with sample")

    def adapt(self, model: BaseModel) -> BaseModel:
        """The model as these settings want it. What it cannot do is refused now."""
        if self.threshold is not None:
            model = model.with_threshold(self.threshold)
        if self.smoothing is not None:
            model = model.with_smoothing(self.smoothing)
        if self.canonical:
            model.require("morphemes")
        if self.tags:
            model.require("label")
        # Each ability is tried once, so that a refusal comes before any output.
        self.segmenter(model)
        for describe in self.word_fields(model).values():
            describe("a")
        return model

    def word_fields(self, model: BaseModel) -> dict[bytes, Callable[[str], object]]:
        """The functions whose results JSON Lines adds for each word, by their keys."""
        fields: dict[bytes, Callable[[str], object]] = {}
        if self.nbest:
            fields[b"nbest"] = model.ranker(self.nbest)
        if self.probabilities:
            fields[b"probabilities"] = model.boundary_probabilities
        if self.canonical and self.style == JSON_LINES:
            fields[b"morphemes"] = model.restorer.morphemes
        return fields

    def segmenter(self, model: BaseModel) -> Segmenter:
        """The model's own segmenter; or with `sample`, a new one that draws its cuts."""
        if self.sample:
            return model.sampler(self.sample, self.seed or 0)
        return model.segmenter


class AnalysisSettings(SegmentSettings):
    """The settings of `segment`, whose output need not join to the text again."""

    canonical: bool = setting(False, bool, "with crf, write morphemes: funny@@ est for funniest")

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        if self.canonical and self.threshold is not None:
            raise MorfcoreError("threshold applies to cuts, and not together with canonical")
