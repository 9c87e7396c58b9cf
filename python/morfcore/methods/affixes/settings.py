"""The settings that the affix methods share for how their models cut."""

from morfcore.errors import MorfcoreError
from morfcore.methods.affixes._stripping import MODES
from morfcore.methods.affixes.sides import SideSettings
from morfcore.settings import setting

PRODUCTIVE = 20  # by default, unknown stems take the affixes of this many paradigms
STRIP_HELP = "strip one affix at each end, go on stripping, or make every cut at a known stem"
STRIPS = ("once", "repeat", "all")


class AffixCutting(SideSettings):
    """How a model cuts by a list of affixes."""

    mode: str = setting(
        "weaker",
        str,
        "cut if both stem and affix are known, or even if only the affix is",
        choices=("weaker", "weakest"),
    )
    strip: str = setting("all", str, STRIP_HELP, choices=STRIPS)


class ParadigmCutting(SideSettings):
    """How a model cuts by paradigms."""

    mode: str = setting(
        "weakest",
        str,
        "cut if stem and affix share a paradigm, if both are known, or even if only the affix is",
        choices=tuple(MODES),
    )
    strip: str = setting("repeat", str, STRIP_HELP, choices=STRIPS)
    productive: int | None = setting(
        None,
        int,
        f"unknown stems take the affixes of this many best paradigms (default: {PRODUCTIVE})",
        above=0,
        below=1e9,
    )

    def check(self) -> None:
        """Refuse `productive` where unknown stems are never cut."""
        super().check()
        if self.productive is not None and self.mode != "weakest":
            raise MorfcoreError("productive applies only in the mode weakest")
