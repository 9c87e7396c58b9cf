"""The settings that the category methods share."""

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.methods.weighing import WeighingSettings
from morfcore.models.model import Model
from morfcore.settings import Settings, setting


class CategorySettings(Settings):
    """The settings that the three category methods share."""

    perplexity_threshold: float | None = setting(
        None,
        float,
        "about how many different neighbours make an affix; higher gives fewer cuts "
        "(default: from the words)",
        above=0.01,
        below=1e9,
    )
    length_threshold: float = setting(
        3.0, float, "about how many letters make a stem", above=0, below=100
    )
    start_from: Path | Model | None = setting(
        None, object, "a model or a segmentation whose cuts to start from (default: Baseline's)"
    )
    keep_nonmorphemes: bool = setting(False, bool, "leave the tag ZZZ in the results")
    seed: int | None = setting(None, int, "the seed of the Baseline at the start (default: 0)")

    def check(self) -> None:
        """Refuse a seed that would have no effect."""
        super().check()
        if self.start_from is not None and self.seed is not None:
            raise MorfcoreError("seed applies only without start_from: nothing else is random")


class CodeLengthSettings(WeighingSettings, CategorySettings):
    """The settings of the methods that minimise a code length."""

    alpha: float = setting(
        0.7, float, "the corpus weight; higher gives more and longer morphs", above=0, below=1e6
    )
