from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

def unite(first: Strings, second: Strings) -> tuple[Strings, NDArray[Any], NDArray[Any]]: ...
