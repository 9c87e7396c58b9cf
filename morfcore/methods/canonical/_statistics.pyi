from morfcore.core._strings import Strings

WHOLE: int
ENDING: int
BEGINNING: int
ANYTHING: int
KNOWN_ONLY: int
LONGEST_RESTORED: int

class Statistics:
    def __init__(
        self, examples: Strings, words: Strings, sources: Strings, targets: Strings
    ) -> None: ...
