"""How words are read."""

from numbers import Integral
from typing import Any, NamedTuple

from morfcore.errors import MorfcoreError
from morfcore.io.formats import CHOICES
from morfcore.orthography.definition import WordSettings
from morfcore.settings import Setting, Settings, setting

TIER_NAMES = ("text_tier", "morpheme_tier", "gloss_tier", "translation_tier")


class Tiers(NamedTuple):
    """The tiers of interlinear text that the user named; None for the usual ones."""

    text: str | None = None
    morphemes: str | None = None
    glosses: str | None = None
    translation: str | None = None


USUAL_TIERS = Tiers()


class ColumnSetting(Setting):
    """A column's name, or its number from 1. Both are kept as text, as a command gives them."""

    def check(self, name: str, value: Any) -> Any:
        """The name or the number, as a string."""
        if isinstance(value, Integral):
            value = str(value)
        return super().check(name, value)


def _column(help: str) -> Any:
    return ColumnSetting(None, str, help)


class SourceSettings(Settings):
    """Where the words are in a source, whatever a word is."""

    encoding: str = setting("utf-8", str, "the encoding of text files")
    encoding_errors: str = setting(
        "strict",
        str,
        "refuse bytes that are not text in that encoding, or replace them with U+FFFD",
        choices=("strict", "replace"),
    )
    format: str = setting(
        "auto",
        str,
        "what the input is, whatever its name and its contents",
        choices=("auto", *CHOICES),
    )
    column: str | None = _column("the column or field of words or text, by name or number from 1")
    count_column: str | None = _column("the column or field of counts")
    text_tier: str | None = setting(None, str, "in interlinear text, the tier of the words")
    morpheme_tier: str | None = setting(None, str, "the tier of their morphemes")
    gloss_tier: str | None = setting(None, str, "the tier of the morphemes' glosses")
    translation_tier: str | None = setting(None, str, "the tier of the free translation")
    utterance_ids: bool = setting(False, bool, "the input is text, with an id first on each line")
    scheduler: str | None = setting(
        None, str, "a Dask cluster to spread files over", metavar="ADDRESS"
    )

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        has_counts = self.count_column is not None
        if self.utterance_ids and (has_counts or self.format in ("list", "lexicon")):
            raise MorfcoreError("utterance_ids applies only to text")
        if self.format == "text" and has_counts:
            raise MorfcoreError("count_column does not apply to the format text")
        if self.format == "lexicon" and self.names_columns():
            raise MorfcoreError("a lexicon has no columns to choose: its words come first")

    def tiers(self) -> Tiers:
        """Those that the user named."""
        return Tiers(self.text_tier, self.morpheme_tier, self.gloss_tier, self.translation_tier)

    def names_columns(self) -> bool:
        """Whether the user chose a column, of either kind."""
        return self.column is not None or self.count_column is not None


class ReadSettings(WordSettings, SourceSettings):
    """Where the words are, and what a word is."""


class PlainReadSettings(ReadSettings):
    """For what shows words to people, where a letter is always a character."""

    left_out = ("letter_separator",)
