"""Writes interlinear text back, with analyses for the words that lack one."""

from functools import cache

from morfcore.io import interlinear
from morfcore.io.files import whole_text
from morfcore.io.inputs import Input
from morfcore.models.base import BaseModel
from morfcore.segmenting.analyses import Analyser
from morfcore.segmenting.settings import AnalysisSettings


def filled(file: Input, model: BaseModel, settings: AnalysisSettings) -> str:
    """The analyses are morphemes if the model knows any, as the file's own analyses would be."""
    settings = settings.replace(
        canonical="morphemes" in model.abilities and settings.threshold is None,
        tags="label" in model.abilities,
    )
    text, analyse = whole_text(file.blocks()), cache(Analyser(model, settings).word)
    return interlinear.module_of(file).fill(text, file.name, file.settings.tiers(), analyse)
