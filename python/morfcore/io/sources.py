"""Where words come from, and the files in a folder."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from morfcore.io import formats
from morfcore.io.files import STANDARD_STREAM, Path, display_name
from morfcore.io.inputs import Use, open_file
from morfcore.io.settings import SourceSettings
from morfcore.io.summary import warn_of_skipped

Source: TypeAlias = Path | Mapping[str, int] | Iterable[Any]

# What lies beside the data in a repository, a saved dataset or a Spark job's output.
NOT_DATA = (
    r"\..*|(README|LICEN[CS]E)(\.\w+)?|_SUCCESS|_(common_)?metadata|__MACOSX"
    r"|(?i:thumbs\.db|desktop\.ini)|(dataset_infos?|dataset_dict|state)\.json"
)
DATASET_STATE = "state.json"  # in it, Hugging Face's `save_to_disk` lists the dataset's files


class Files(list[Path]):
    """Names that are files for certain, where a list of strings might also be words."""


class WithOptions(NamedTuple):
    """A source with settings of its own, for a function that takes only a source."""

    source: Source
    options: Mapping[str, Any]


class FileGroup(NamedTuple):
    """A file or a folder that the user named."""

    name: str
    files: list[Path]
    is_folder: bool
    skipped: Counter[str]  # the files in the folder that hold no data, as a cause with its number

    def plain_format(self, settings: SourceSettings, use: Use) -> formats.Format:
        """How its plain files are read. Those of a folder are lists only if all of them are."""
        if not self.is_folder or settings.format != "auto" or settings.utterance_ids:
            return formats.PLAIN
        from morfcore.io.plain import are_all_lists

        named = (
            path for path in self.files if formats.suffix_of(str(path)) not in formats.BY_SUFFIX
        )
        opened = (open_file(path, settings, use) for path in named)
        plain = (file for file in opened if file.format is formats.PLAIN)
        return formats.PLAIN if are_all_lists(plain) else formats.FORMATS["text"]


def find_files(path: Path) -> FileGroup:
    """A file itself; or the data files in a folder and below it, in order of name."""
    if path == STANDARD_STREAM or not os.path.isdir(path):
        return FileGroup(display_name(path), [path], False, Counter())
    found: list[Path] = []
    passed_over: list[str] = []
    seen: set[str] = set()
    is_not_data = re.compile(NOT_DATA).fullmatch

    def visit(folder: str) -> None:
        if os.path.realpath(folder) in seen:  # links may lead in a circle
            return
        seen.add(os.path.realpath(folder))
        entries = {entry.name: entry for entry in os.scandir(folder)}
        listed = _dataset_files(folder) if DATASET_STATE in entries else None
        for name in sorted(entries):
            entry = entries[name]
            if is_not_data(name) or (listed is not None and name not in listed):
                if not name.startswith(".morfcore-"):  # the output that is being written
                    passed_over.append(name)
            elif entry.is_dir():
                visit(entry.path)
            else:
                found.append(entry.path)

    visit(os.fspath(path))
    causes = (f"hidden and descriptive files such as {passed_over[0]!r}" for _ in passed_over)
    return FileGroup(display_name(path), found, True, Counter(causes))


def data_files(paths: Iterable[Path]) -> list[Path]:
    """The files, and those in any folder, with a warning of what is passed over."""
    files: list[Path] = []
    for group in map(find_files, paths):
        warn_of_skipped(group.name, group.skipped)
        files += group.files
    return files


def _dataset_files(folder: str) -> set[str] | None:
    """The files of a saved dataset, beside which `map` leaves caches; None for another folder."""
    import json

    try:
        with open(os.path.join(folder, DATASET_STATE), "rb") as state:
            return {entry["filename"] for entry in json.load(state)["_data_files"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
