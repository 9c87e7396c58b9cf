"""How long jobs report, without printing."""


class Observer:
    """Hears how the work goes. This one keeps quiet."""

    def note(self, message: str) -> None:
        """Take a line for the user."""

    def progress(self, stage: str, done: int, total: int) -> None:
        """Take the state of a long stage."""
