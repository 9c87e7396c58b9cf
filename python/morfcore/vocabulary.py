"""Stored pickles of format 1 name `Vocabulary` by this module, so it must stay."""


class Vocabulary:
    """What the first release's pickles of a `Tokenizer` hold its tokens in."""

    pieces: list[str]
    scores: list[float]
    special_tokens: tuple[str, ...]
    lowercase: bool
