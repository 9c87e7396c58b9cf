"""Morfessor 2.0's exceptions."""

from morfcore.errors import MorfcoreError

MorfessorException = MorfcoreError  # it then catches the engine's and the readers' errors too


class ArgumentException(MorfcoreError):
    """The command's options do not go together."""


class SegmentOnlyModelException(MorfcoreError):
    """A reduced model was asked for its training words."""

    def __init__(self) -> None:
        super().__init__("the model was reduced, and can only segment by Viterbi search")
