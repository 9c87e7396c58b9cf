"""Baseline's settings."""

import re

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.gold.analyses import Gold
from morfcore.methods.weighing import CostSettings
from morfcore.models.model import Model
from morfcore.settings import setting


class BaselineSettings(CostSettings):
    """The search, the rules for cuts, and what the corpus weight is tuned for."""

    search: str = setting(
        "fast",
        str,
        "plain is the report's Algorithm 1; deep takes longer and finds a shorter code; viterbi"
        " only decodes again and again; online takes one token at a time",
        choices=("plain", "fast", "deep", "viterbi", "online"),
    )
    seed: int = setting(0, int, "the seed of the random order of words")
    finish: float | None = setting(
        None,
        float,
        "stop when an epoch saves fewer bits a word type (default: 0.05 if fast, else 0.005)",
        above=0,
        below=1,
    )
    max_epochs: int | None = setting(None, int, "stop after this many epochs", above=0)
    force_cuts: str = setting(
        "", str, "letters that are always morphs of their own, such as -", metavar="LETTERS"
    )
    forbid_cuts: str | None = setting(
        None,
        str,
        "a regular expression for the two letters around a cut that must not be made",
        metavar="PATTERN",
    )
    random_cuts: float | None = setting(
        None, float, "start with each cut made with this probability", above=0, below=1
    )
    smoothing: float | None = setting(
        None,
        float,
        "let Viterbi search, in training and after, propose new morphs",
        above=0,
        below=1e6,
    )
    annotation_weight: float | None = setting(
        None,
        float,
        "how many words an annotated one weighs (default: together as much as all words)",
        above=0,
        below=1e9,
    )
    tune_on: Path | Gold | None = setting(
        None, object, "tune alpha until precision equals recall on this gold file"
    )
    morph_length: float | None = setting(
        None, float, "tune alpha for this mean morph length", above=0, below=1000
    )
    start_from: Path | Model | None = setting(
        None, object, "a model or a segmentation to continue on the new words"
    )

    def check(self) -> None:
        """Refuse settings that exclude each other, and a malformed pattern."""
        super().check()
        if self.tune_on is not None and self.morph_length:
            raise MorfcoreError("tune_on and morph_length exclude each other")
        if self.search == "online" and (self.start_from is not None or self.random_cuts):
            raise MorfcoreError("the online search takes neither start_from nor random_cuts")
        try:
            re.compile(self.forbid_cuts or "")
        except re.error as fault:
            raise MorfcoreError(f"forbid_cuts is no regular expression: {fault}") from None
