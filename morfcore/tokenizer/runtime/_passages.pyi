from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

class Passages:
    def __init__(
        self,
        added: Strings,
        added_ids: NDArray[Any],
        normalize: Callable[[str], str] | None,
        prefix_space: bool,
    ) -> None: ...
