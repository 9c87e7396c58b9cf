"""The table of the kinds of model, and opening a model file of any of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.models import container
from morfcore.orthography._binding import Binding
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import implied_orthography

if TYPE_CHECKING:
    from morfcore.models.base import BaseModel

# By the name that a file holds. Each is imported only when a file needs it.
KINDS = {
    "unigram": "morfcore.models.unigram.model:UnigramModel",
    "morfessor2": "morfcore.models.unigram.morfessor2:Morfessor2Model",
    "separated": "morfcore.models.separated:SeparatedModel",
    "edges": "morfcore.methods.affixes.model:AffixModel",
    "categories": "morfcore.methods.categories.model:CategoryModel",
    "tagger": "morfcore.methods.tagging.model:TaggerModel",
    "annotated": "morfcore.methods.canonical.model:CanonicalModel",
}
# What a forged header or section can cause.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def unpack_model(data: bytes, name: str = "the model") -> "BaseModel":
    """The model in the bytes of a model file. `name` is for messages."""
    try:
        header, sections = container.unpack(data)
        kind = _import_kind(header["kind"])
        if header["version"] == 1:
            model = _from_format_1(kind, header, sections)
        else:
            model = kind.from_sections(sections, Orthography(**header["text"]), header["details"])
            model.spellings = container.unpack_strings(sections, "spelled_")
        if header["version"] < 3:
            model.infer_marks()
        model.info()  # a malformed header should fail here, and not at some later use
    except MorfcoreError as fault:
        raise MorfcoreError(f"{name}: {fault}") from None
    except MALFORMED as fault:
        raise MorfcoreError(f"{name}: the model file is malformed: {fault}") from None
    return model


def _import_kind(name: str) -> "type[BaseModel]":
    if name not in KINDS:
        raise MorfcoreError(f"a model of kind {name!r} needs a newer morfcore")
    module, class_name = KINDS[name].split(":")
    kind: type[BaseModel] = getattr(import_module(module), class_name)
    return kind


def _from_format_1(
    kind: "type[BaseModel]", header: dict[str, Any], sections: dict[str, bytes]
) -> "BaseModel":
    """Format 1 holds little of the orthography, so the lexicon must show the rest."""
    details = header["details"] | {"capital_tokens": False}  # its tokenizers keep their ids
    keep_marks = details.get("decoding", {}).pop("keep_marks", False)
    stored = Orthography(
        **header["text"],
        whole_tokens=header["kind"] == "separated",
        binding=Binding.CLUSTERS if keep_marks else Binding.MARKS,
    )
    model = kind.from_sections(sections, stored, details)
    morphs = WordCounts((morph, 1) for morph in model.lexicon())
    model.orthography = implied_orthography(morphs, stored)
    return model
