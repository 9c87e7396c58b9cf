"""Writes interlinear text back, with analyses for the words that lack one."""

from functools import cache

from morfcore.io.interlinear import Format, Tiers
from morfcore.models.base import BaseModel
from morfcore.text import AnalysisSettings
from morfcore.text.analyses import Analyser


def filled(
    kind: Format, text: str, name: str, tiers: Tiers, model: BaseModel, settings: AnalysisSettings
) -> str:
    """The analyses are morphemes if the model knows any, as the file's own analyses would be."""
    settings = settings.replace(
        canonical="morphemes" in model.abilities and settings.threshold is None,
        tags="label" in model.abilities,
    )
    return kind.fill(text, name, tiers, cache(Analyser(model, settings).word))
