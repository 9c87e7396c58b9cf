"""Segments one block of running text, line for line."""

from collections.abc import Callable

from morfcore.io.files import Block
from morfcore.models.base import BaseModel
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.settings import SegmentSettings
from morfcore.segmenting.styles import JSON_LINES, STYLES


def renderer(model: BaseModel, settings: SegmentSettings) -> Callable[[Block], bytes]:
    """A function that segments blocks of text in the settings' style, for one thread."""
    if settings.style == JSON_LINES:
        from morfcore.segmenting._json_lines import JsonLines

        segmenter, fields = settings.segmenter(model), settings.word_fields(model)
        objects = JsonLines(segmenter, settings.utterance_ids, settings.tags, fields)
        return lambda block: objects.render(block.text, block.line)
    if settings.canonical or settings.style not in STYLES:
        from morfcore.segmenting.analyses import analysis_renderer

        return analysis_renderer(model, settings)
    style = STYLES[settings.style]
    marked = MarkedText(settings.segmenter(model), style, settings.utterance_ids, settings.tags)
    return lambda block: marked.render(block.text, block.line)
