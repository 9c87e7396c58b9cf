"""What the modules of this face share."""

from collections.abc import Sequence

MIRRORED_VERSION = "2.0.6"

Compound = Sequence[str]  # a string, or a tuple of atoms

show_progress_bar = True  # scripts switch it off; this API never draws one
