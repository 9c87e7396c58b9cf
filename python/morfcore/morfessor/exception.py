"""Morfessor 2.0's exceptions."""

from morfcore.errors import MorfcoreError

MorfessorException = MorfcoreError  # as an alias, it also catches the engine's errors


class ArgumentException(MorfcoreError):
    """The command's options do not go together."""


class SegmentOnlyModelException(MorfcoreError):
    """A reduced model was asked for its training words."""

    def __init__(self) -> None:
        super().__init__("the model was reduced, and can only segment by Viterbi search")
