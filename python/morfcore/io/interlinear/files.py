"""Reads an interlinear file of any format.

Each format is a module of its name with `read` and `fill`, which is imported when it is needed.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from morfcore.io.files import numbered_blocks, whole_text, with_plain_newlines
from morfcore.io.inputs import Contents, Input
from morfcore.io.settings import Tiers

if TYPE_CHECKING:
    from morfcore.io.interlinear.tokens import Filler, Sentence


class InterlinearFormat(Protocol):
    """The module of one format. `text` is a whole file, and `name` is for messages."""

    def read(self, text: str, name: str, tiers: Tiers, guesses: bool) -> "Iterator[Sentence]":
        """The sentences. What is marked as a program's guess counts only with `guesses`."""

    def fill(self, text: str, name: str, tiers: Tiers, filler: "Filler") -> str:
        """The file with the analyses and glosses that it lacks."""


def module_of(file: Input) -> InterlinearFormat:
    """What reads and fills an interlinear file."""
    return cast(InterlinearFormat, import_module(f"{__package__}.{file.format.name}"))


def parse(file: Input, tiers: Tiers, guesses: bool = False) -> "list[Sentence]":
    """The sentences of an interlinear file."""
    text = whole_text(with_plain_newlines(file.blocks()))
    return list(module_of(file).read(text, file.name, tiers, guesses))


def read_sentences(file: Input) -> Contents:
    """The text of an interlinear file, a sentence a line."""
    return text_of(file, parse(file, Tiers(file.settings.text_tier), guesses=True))


def text_of(file: Input, sentences: "list[Sentence]") -> Contents:
    """The same, given the sentences."""
    text = "".join(f"{' '.join(sentence.text.split())}\n" for sentence in sentences)
    return Contents(file.format.description, numbered_blocks([text.encode()]))
