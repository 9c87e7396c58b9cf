"""The half of `Tokenizer` that gives ids."""

from dataclasses import replace
from typing import TYPE_CHECKING

from morfcore.core.locks import cached_property, delaying_forks
from morfcore.models.base import BaseModel
from morfcore.segmenting.settings import SegmentSettings
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.runtime.pipeline import Pipeline
from morfcore.tokenizer.trainers.morphs import from_model
from morfcore.tokenizer.trainers.settings import VocabularySettings
from morfcore.tokenizer.types.native import NativePipeline

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.codec import Codec

STORED = "the stored tokenizer"


class Tokens:
    """The tokens of some files or, without files, of a model. They are built at their first use."""

    def __init__(
        self, settings: SegmentSettings, model: BaseModel | None, files: folder.Contents
    ) -> None:
        self._settings, self.model, self.files = settings, model, files
        self.as_first_release = False  # as in `Pipeline`, since the files cannot say so

    def set_pipeline(self, pipeline: NativePipeline) -> None:
        """Take tokens that the model alone would not give, and keep them as files for pickles."""
        self.pipeline, self.as_first_release = pipeline, pipeline.as_first_release
        self.files = folder.files_of(pipeline, folder.usual_roles(pipeline.added), {})

    @cached_property
    def pipeline(self) -> Pipeline:
        """All that decides the ids."""
        if self.model is not None and not self.files:
            return from_model(self.model, VocabularySettings())
        return replace(folder.parse(self.files, STORED), as_first_release=self.as_first_release)

    @cached_property
    def role_ids(self) -> dict[str, int]:
        """The id of the token that has each role, such as "eos"."""
        with folder.reading(STORED, "a tokenizer with its config"):
            roles = folder.roles_of(self.files, self.pipeline.added)
        return {
            role: self.codec.ids[token] for role, token in roles.items() if token in self.codec.ids
        }

    @cached_property
    def codec(self) -> "Codec":
        """What encodes and decodes."""
        with delaying_forks:  # NumPy is slow to import, and a child could not finish importing it.
            from morfcore.tokenizer.runtime.codec import Codec
            from morfcore.tokenizer.runtime.encoders import Sampling

        power, seed = self._settings.sample, self._settings.seed or 0
        return Codec(self.pipeline, Sampling(power, seed) if power else None)
