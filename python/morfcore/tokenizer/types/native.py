"""What a type must tell, if morfcore trains it and writes it as a tokenizer.json of its own."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer, Pipeline, Span

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids

Json: TypeAlias = dict[str, Any]


class NativePipeline(Pipeline):
    """A pipeline that the kernels run."""

    name: ClassVar[str]  # as `--type` gives it
    json_name: ClassVar[str]  # as tokenizer.json gives it
    # The patterns that files may have. Training takes the first, or the second for single digits.
    patterns: ClassVar[tuple[Pattern, ...]]
    marks_spaces: ClassVar[bool]  # whether the normalizer turns spaces into space signs
    refused_settings: ClassVar[tuple[str, ...]] = ()  # of training

    def aligner(self, allow_special: bool) -> "Callable[[str, Ids], list[Span]]":
        from morfcore.tokenizer.runtime.offsets import Offsets

        return Offsets(self, allow_special)

    @abstractmethod
    def model_json(self) -> Json:
        """The model in tokenizer.json."""

    @abstractmethod
    def with_model(self, model: Json) -> Self:
        """A copy with the model that `model_json` describes."""

    @staticmethod
    @abstractmethod
    def decoder_json(normalizer: Normalizer, added: Iterable[str]) -> Json:
        """The decoder in tokenizer.json."""

    @classmethod
    def accepts_decoder(cls, decoder: Json, normalizer: Normalizer, added: Iterable[str]) -> bool:
        """Whether a file's decoder gives the text that the kernels give."""
        return decoder == cls.decoder_json(normalizer, added)

    @classmethod
    def check_special_token(cls, token: str) -> None:
        """Refuse a special token that this type could not decode."""


def replace_step(old: str, new: str, kind: str = "String") -> Json:
    """The component of tokenizer.json that replaces a string or a regular expression."""
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


def byte_level_step(splits: bool, prefix: bool = False) -> Json:
    """The component of tokenizer.json that writes bytes as letters, or reads them back."""
    return {
        "type": "ByteLevel",
        "add_prefix_space": prefix,
        "trim_offsets": False,
        "use_regex": splits,
    }
