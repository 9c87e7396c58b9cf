from collections.abc import Sequence

from morfcore.methods.affixes._tables import Table
from morfcore.models._segmenter import Segmenter
from morfcore.orthography._binding import Binding

MODES: dict[str, int]

class Stripper(Segmenter):
    def __init__(
        self,
        tables: Sequence[Table],
        binding: Binding,
        *,
        mode: str,
        strip: str,
        min_stem: int,
        productive: int,
    ) -> None: ...

class VarietyCutter(Segmenter):
    def __init__(
        self,
        tables: Sequence[Table],
        binding: Binding,
        *,
        rule: str,
        agree: str,
        successors: int,
        predecessors: int,
        min_edge: int,
    ) -> None: ...
