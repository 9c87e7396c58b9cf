"""Successor and predecessor variety (Harris 1955)."""

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.methods.affixes.building import model_of_tables, variety_table
from morfcore.methods.affixes.sides import build_sides
from morfcore.methods.job import Job, Trained
from morfcore.settings import Settings, setting


class HarrisSettings(Settings):
    """When variety calls for a cut."""

    rule: str = setting(
        "peak",
        str,
        "cut where variety reaches its cutoff and has a peak or plateau, wherever it reaches its "
        "cutoff, or where successor variety does so and rises",
        choices=("peak", "cutoff", "rise"),
    )
    successors: int = setting(2, int, "the cutoff of successor variety", above=1, below=1e9)
    predecessors: int = setting(2, int, "the cutoff of predecessor variety", above=1, below=1e9)
    agree: str = setting(
        "either", str, "which directions must call for a cut", choices=("either", "both")
    )
    min_edge: int = setting(
        3, int, "the letters to read in a direction before it may cut", above=0, below=100
    )

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        reads_backward = self.agree == "both" or self.predecessors != HarrisSettings.predecessors
        if self.rule == "rise" and reads_backward:
            raise MorfcoreError("the rule rise reads forward, and takes no agree or predecessors")


SETTINGS = HarrisSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: HarrisSettings, job: Job) -> Trained:
    """Record the variety after each word's beginnings and before its endings."""
    tables = [variety_table(side.stems) for side in build_sides(words, job)]
    cutting = {"by": "variety", **settings.record()}
    return model_of_tables("harris", words, settings, job, tables, cutting)
