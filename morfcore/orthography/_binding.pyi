from enum import IntEnum

class Binding(IntEnum):
    NOTHING = 0
    MARKS = 1
    CLUSTERS = 2

def is_bound_mark(letter: str) -> bool: ...
