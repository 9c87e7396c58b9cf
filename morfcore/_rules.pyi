from re import Pattern

class CutRules:
    def __init__(
        self,
        forced: str = "",
        pattern: str | Pattern[str] | None = None,
        keep_marks: bool = False,
    ) -> None: ...
    @property
    def forced(self) -> str: ...
    @property
    def pattern(self) -> str | Pattern[str] | None: ...
    @property
    def keep_marks(self) -> bool: ...
    @property
    def forbids(self) -> bool: ...
