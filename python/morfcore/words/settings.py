"""How words are read."""

from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.settings import Settings, setting


class ReadSettings(Settings):
    encoding: str = setting("utf-8", str, "the encoding of text files")
    format: str = setting(
        "auto",
        str,
        "read the input as a word list or as running text",
        choices=("auto", "list", "text"),
    )
    lowercase: bool = setting(
        False, bool, "fold case (I is i, in Turkish too); a model then does so when it segments"
    )
    min_count: int = setting(1, int, "leave out words that occur less often", above=0, below=2**63)
    utterance_ids: bool = setting(False, bool, "the input is text, with an id first on each line")
    letter_separator: str = setting("", str, "parts letters of several characters: _ in k_a_tt_i")
    scheduler: str | None = setting(None, str, "the address of a Dask cluster to spread files over")

    def check(self) -> None:
        super().check()
        if self.utterance_ids and self.format == "list":
            raise MorfcoreError("utterance_ids applies only to text")
        if any(map(str.isspace, self.letter_separator)):
            raise MorfcoreError("letter_separator cannot be white space, which parts words")

    def folding(self) -> Folding:
        return Folding(lowercase=self.lowercase)


class PlainReadSettings(ReadSettings):
    """For what shows words to people, where a letter is always a character."""

    left_out = ("letter_separator",)
