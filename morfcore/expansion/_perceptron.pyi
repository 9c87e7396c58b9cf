from array import array

import numpy as np
from numpy.typing import NDArray

class Perceptron:
    def __init__(self, inputs: int, seed: int) -> None: ...
    def learn(
        self,
        rows: NDArray[np.float32],
        labels: NDArray[np.float32],
        steps: int,
        rate: float,
        decay: float,
        seed: int,
    ) -> None: ...
    def score(self, rows: NDArray[np.float32]) -> array[float]: ...
