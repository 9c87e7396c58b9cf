"""The source of python/morfcore/keywords.py, from the settings' declarations."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from morfcore.expansion import table as expansion_table
from morfcore.expansion.reading import TextSettings
from morfcore.expansion.recognisers import RecogniserSettings
from morfcore.exporting import targets as exporting
from morfcore.io.settings import PlainReadSettings, ReadSettings, SourceSettings
from morfcore.methods.table import METHODS, find_method
from morfcore.methods.training import AnnotationSettings, ImpliedSettings, TrainSettings
from morfcore.morphology.affixes import AffixListing
from morfcore.morphology.listings import AFFIX_METHODS, PARADIGM_METHODS, listing_method
from morfcore.morphology.paradigms import ParadigmListing
from morfcore.morphology.suggestions import SuggestSettings
from morfcore.segmenting.settings import SegmentSettings
from morfcore.settings import Setting, Settings
from morfcore.tokenizer.corpora import EncodeSettings
from morfcore.tokenizer.trainers.settings import TokenizerSettings, VocabularySettings

HEADER = '''"""The keywords of the API, for `help`, editors and type checkers.

Written by .ci/generate.py from the settings' declarations; do not edit. The declarations
themselves lie with the methods, which are too slow to import for a docstring.
"""

# fmt: off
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
Fields = dict[str, str]  # the type of each keyword of a TypedDict


class Keywords(NamedTuple):
    """The settings of one function."""

    common: Sequence[type[Settings]]
    by_choice: Mapping[str, type[Settings]] = {}  # those of each method or format
    parameters: Sequence[str] = ()  # settings that the function's signature names itself


def searches(methods: tuple[str, ...]) -> dict[str, type[Settings]]:
    """The settings of each method that lists affixes or paradigms."""
    return {name: listing_method(name, methods).SearchSettings for name in methods}


def functions() -> dict[str, Keywords]:
    """The settings of each function, by the name of its TypedDict less "Keywords"."""
    return {
        "Train": Keywords(
            [TrainSettings, AnnotationSettings, ReadSettings],
            {name: find_method(name).SETTINGS for name in METHODS} | {"the rest": ImpliedSettings},
        ),
        "Count": Keywords([ReadSettings]),
        "Words": Keywords([SourceSettings], parameters=["encoding"]),
        "Export": Keywords(
            [SourceSettings],
            {name: row.settings for name, row in exporting.TARGETS.items()},
            ["encoding"],
        ),
        "Encode": Keywords([EncodeSettings]),
        "Tokenizer": Keywords([SegmentSettings, VocabularySettings, SourceSettings]),
        "TrainTokenizer": Keywords([TokenizerSettings, SourceSettings]),
        "Paradigms": Keywords([ParadigmListing, PlainReadSettings], searches(PARADIGM_METHODS)),
        "Affixes": Keywords([AffixListing, PlainReadSettings], searches(AFFIX_METHODS)),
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


def fields_of(keywords: Keywords) -> Fields:
    """A keyword that several methods declare takes the values of them all."""
    types: dict[str, list[str]] = {}
    for name, setting, _ in declarations(keywords):
        types.setdefault(name, []).extend(types_of(name, setting))
    fields = {}
    for name, found in types.items():
        distinct = sorted(dict.fromkeys(found), key=lambda one: one == "None")
        if choices := [one for one in distinct if one.startswith('"')]:
            others = [one for one in distinct if one not in choices]
            distinct = [f"Literal[{', '.join(choices)}]", *others]
        fields[name] = " | ".join(distinct)
    return fields


def typed_dicts(table: Mapping[str, Keywords]) -> Iterator[str]:
    """The source of each TypedDict, which inherits from the largest ones that it contains."""
    classes = {title: fields_of(keywords) for title, keywords in table.items()}
    # These four belong to no function, and are only there to be inherited.
    classes["Input"] = {
        name: kind
        for name, kind in classes["Count"].items()
        if all(name in fields for fields in classes.values())
    }
    classes["Source"] = fields_of(Keywords([SourceSettings]))
    classes["PlainRead"] = fields_of(Keywords([PlainReadSettings]))
    classes["Search"] = fields_of(Keywords([], searches(PARADIGM_METHODS)))

    defined: list[str] = []
    for title in sorted(classes, key=lambda title: len(classes[title])):
        own, bases = dict(classes[title]), []
        for base in reversed(defined):
            if classes[base].items() <= classes[title].items() and own.keys() & classes[base]:
                bases.append(f"{base}Keywords")
                own = {name: kind for name, kind in own.items() if name not in classes[base]}
        defined.append(title)
        head = f"    class {title}Keywords({', '.join(bases) or 'TypedDict'}, total=False):"
        yield "\n".join([head, *(wrap(f"{name}: {kind}") for name, kind in own.items())])


def wrap(text: str) -> str:
    """A field or a docstring's entry, as indented lines."""
    return textwrap.fill(text, 96, initial_indent=" " * 8, subsequent_indent=" " * 12)


def entries_of(keywords: Keywords) -> list[str]:
    """The entries of a docstring's section "Keyword Args"."""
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
    entries = []
    for (name, text), choices in owners.items():
        scope = "" if "" in choices else f" [{', '.join(choices)}]"
        entries.append(wrap(f"{name}{scope}: {text}"))
    return entries


def descriptions(table: Mapping[str, Keywords]) -> str:
    """The source of DESCRIPTIONS. A passage that several functions share becomes a constant."""
    entries = {title: entries_of(keywords) for title, keywords in table.items()}

    def titles_with(entry: str) -> list[str]:
        return [title for title in entries if entry in entries[title]]

    passages = {
        title: ["\n".join(run) for _, run in groupby(entries[title], titles_with)]
        for title in entries
    }
    uses = Counter(passage for found in passages.values() for passage in found)
    shared = [text for text, count in uses.items() if count > 1 and text.count("\n") > 1]
    names = {text: f"_SHARED_{number}" for number, text in enumerate(shared, 1)}
    constants = "".join(f'{name} = """\\\n{text}"""\n' for text, name in names.items())
    items = ""
    for title, found in passages.items():
        body = "\n".join(f"{{{names[text]}}}" if text in names else text for text in found)
        prefix = "f" if names.keys() & found else ""
        items += f'    "{title}": {prefix}"""\n{body}""",\n'
    return f"{constants}\nDESCRIPTIONS = {{\n{items}}}\n"


def source() -> str:
    """The whole module."""
    table = functions()
    return "\n".join([HEADER, "\n\n".join(typed_dicts(table)), "\n", descriptions(table)])
