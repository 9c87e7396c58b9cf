"""The source of python/morfcore/keywords.py, from the settings' declarations."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from morfcore.expansion import table as expansion_table
from morfcore.expansion.reading import TextSettings
from morfcore.expansion.recognisers import RecogniserSettings
from morfcore.exporting import targets as exporting
from morfcore.io.settings import PlainReadSettings, ReadSettings, SourceSettings
from morfcore.methods.table import METHODS, find_method
from morfcore.methods.training import AnnotationSettings, PlainSettings, TrainSettings
from morfcore.morphology import listings as morphology
from morfcore.morphology.suggestions import SuggestSettings
from morfcore.segmenting.settings import SegmentSettings
from morfcore.settings import Setting, Settings
from morfcore.tokenizer.corpora import EncodeSettings
from morfcore.tokenizer.trainers.settings import TokenizerSettings, VocabularySettings

HEADER = '''"""The keywords of the API, for `help`, editors and type checkers.

Written by .ci/generate.py from the settings' declarations; do not edit. The declarations
themselves lie with the methods, which are too slow to import for a docstring.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal, TypedDict

    from morfcore.io.files import Path
    from morfcore.io.gold.analyses import Gold
    from morfcore.io.sources import Source
    from morfcore.models.model import Model
'''
# Of the settings that name a file, or take its contents.
OBJECT_TYPES = {
    "annotations": "Path | Gold",
    "tune_on": "Path | Gold",
    "model": "Path | Model",
    "start_from": "Path | Model",
    "morphs": "Path | Model",
    "words": "Source",
}


class Keywords(NamedTuple):
    """The settings of one function."""

    common: Sequence[type[Settings]]
    by_choice: Mapping[str, type[Settings]] = {}  # those of each method or format
    parameters: Sequence[str] = ()  # settings that the function's signature names itself


def functions() -> dict[str, Keywords]:
    """By the name of their TypedDict, less "Keywords"."""

    def searches(methods: tuple[str, ...]) -> dict[str, type[Settings]]:
        return {name: morphology.listing_method(name, methods).SearchSettings for name in methods}

    return {
        "Train": Keywords(
            [TrainSettings, AnnotationSettings, ReadSettings],
            {name: find_method(name).SETTINGS for name in METHODS} | {"the rest": PlainSettings},
        ),
        "Count": Keywords([ReadSettings]),
        "Words": Keywords([SourceSettings], parameters=["encoding"]),
        "Export": Keywords([SourceSettings], exporting.FORMATS, ["encoding"]),
        "Encode": Keywords([EncodeSettings]),
        "Tokenizer": Keywords([SegmentSettings, VocabularySettings, SourceSettings]),
        "TrainTokenizer": Keywords([TokenizerSettings, SourceSettings]),
        "Paradigms": Keywords(
            [morphology.ParadigmListing, PlainReadSettings], searches(morphology.PARADIGM_METHODS)
        ),
        "Affixes": Keywords(
            [morphology.AffixListing, PlainReadSettings], searches(morphology.AFFIX_METHODS)
        ),
        "Suggest": Keywords([SuggestSettings, PlainReadSettings]),
        "Expand": Keywords(
            [TextSettings, RecogniserSettings],
            {name: expansion_table.find_method(name).SETTINGS for name in expansion_table.METHODS},
            ["size"],
        ),
        "OovRates": Keywords([TextSettings]),
    }


def declarations(keywords: Keywords) -> Iterator[tuple[str, Setting, str]]:
    """Each setting, and the method or format that has it; an empty name stands for all."""
    groups = [("", group) for group in keywords.common] + list(keywords.by_choice.items())
    for choice, group in groups:
        for name, setting in group.declared.items():
            if name not in keywords.parameters:
                yield name, setting, choice


def types_of(name: str, setting: Setting) -> list[str]:
    """The types that a setting takes."""
    if setting.kind is object:
        types = OBJECT_TYPES.get(name, "Path").split(" | ")
    elif setting.kind is tuple:
        types = ["Sequence[float]" if name == "weights" else "Sequence[str]"]
    elif setting.choices:
        types = [f'"{choice}"' for choice in [*setting.choices, *setting.aliases]]
    elif name.endswith("column"):
        types = ["str", "int"]
    else:
        types = [setting.kind.__name__]
    return [*types, "None"] if setting.default is None else types


def literal(choices: Sequence[str]) -> str:
    """The type of some quoted strings, laid out as the formatter wants it."""
    if len(", ".join(choices)) < 70:
        return f"Literal[{', '.join(choices)}]"
    return "Literal[\n" + "".join(f"            {one},\n" for one in choices) + "        ]"


def typed_dict(title: str, keywords: Keywords) -> str:
    """The source of a TypedDict."""
    types: dict[str, list[str]] = {}
    for name, setting, _ in declarations(keywords):
        types.setdefault(name, []).extend(types_of(name, setting))
    lines = [f"    class {title}Keywords(TypedDict, total=False):"]
    for name, found in types.items():
        distinct = sorted(dict.fromkeys(found), key=lambda one: one == "None")
        if choices := [one for one in distinct if one.startswith('"')]:
            distinct = [literal(choices), *(one for one in distinct if one not in choices)]
        lines.append(f"        {name}: {' | '.join(distinct)}")
    return "\n".join(lines)


def description(keywords: Keywords) -> str:
    """The section of a docstring."""
    owners: dict[tuple[str, str], list[str]] = {}
    as_for_count = []
    for name, setting, choice in declarations(keywords):
        if ReadSettings not in keywords.common and ReadSettings.declared.get(name) is setting:
            as_for_count.append(name)
            continue
        text = setting.describe(with_choices=True)
        owners.setdefault((name, re.sub(r"--([\w-]+)", r"`\1`", text)), []).append(choice)
    if as_for_count:
        owners[", ".join(as_for_count), "as for `count`"] = [""]
    lines = ["    Keyword Args:"]
    for (name, text), choices in owners.items():
        scope = "" if "" in choices else f" [{', '.join(choices)}]"
        entry = f"{name}{scope}: {text}"
        lines += textwrap.wrap(entry, 96, initial_indent=" " * 8, subsequent_indent=" " * 12)
    return "\n".join(lines)


def source() -> str:
    """The whole module."""
    table = functions()
    classes = "\n\n".join(typed_dict(*item) for item in table.items())
    texts = "".join(
        f'    "{title}": """\n{description(one)}\n""",\n' for title, one in table.items()
    )
    return f"{HEADER}\n{classes}\n\n\nDESCRIPTIONS = {{\n{texts}}}\n"
