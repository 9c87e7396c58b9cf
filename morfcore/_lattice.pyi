from array import array

from morfcore._folding import Folding
from morfcore._segmenter import Segmenter
from morfcore._strings import Strings

class Lattice(Segmenter):
    def __init__(self, morphs: Strings, counts: array[float], folding: Folding | None) -> None: ...
