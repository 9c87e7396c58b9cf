"""Command-line options, made from the settings' own declarations."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.settings import ColumnSetting, ReadSettings, SourceSettings
from morfcore.io.sources import Files
from morfcore.orthography.definition import WordSettings
from morfcore.settings import Setting, Settings

USAGE_ERROR = 2  # the exit status, as in argparse
METAVARS = {int: "N", float: "X", object: "FILE"}
LONGEST_METAVAR = 40  # longer choices are listed in the help
TYPO_SIMILARITY = 0.9  # an unknown option this similar to a known one is taken for a typo
# The titles of groups of options.
COMMON = "common options"
READING = "reading files"
SHARED_GROUPS: dict[str, type[Settings]] = {READING: SourceSettings, "what a word is": WordSettings}
# The help for the arguments that several commands have.
MODEL_FILE = "a model from train, or one of Morfessor's"
TEXT_FILES = "text, JSON Lines, Parquet, CSV or folders; .gz, .bz2, .xz and .zst too"
WORD_FILES = (
    "word lists, text, JSON Lines, Parquet, CSV, folders or wordfreq:LANGUAGE;"
    " .gz, .bz2, .xz and .zst too"
)


class Once(argparse.Action):
    """An option that takes one file or column, and refuses a second."""

    def __call__(
        self, parser: argparse.ArgumentParser, parsed: argparse.Namespace, value: Any, *_: Any
    ) -> None:
        if getattr(parsed, self.dest, None) not in (None, value):
            parser.error(f"{self.option_strings[-1]} can be given only once")
        setattr(parsed, self.dest, value)


class FileNames(argparse.Action):
    """Several files. On Windows it expands `*` and `?`, which the shells there leave alone."""

    def __call__(
        self, parser: argparse.ArgumentParser, parsed: argparse.Namespace, names: Any, *_: Any
    ) -> None:
        if sys.platform == "win32":
            names = [path for name in names for path in expand_wildcards(name)]
        setattr(parsed, self.dest, names)


def expand_wildcards(name: str) -> list[str]:
    """The files that a name stands for, in order. As on Windows, brackets are plain letters."""
    # The ? that starts a long path is no wildcard.
    if not {"*", "?"} & set(os.path.splitdrive(name)[1]):
        return [name]
    from glob import glob

    if found := glob(name.replace("[", "[[]")):
        return sorted(found)
    raise MorfcoreError(f"{name}: no file has such a name")


class MoreFiles(argparse.Action):
    """An option that names a further source of words each time."""

    def __call__(
        self, parser: argparse.ArgumentParser, parsed: argparse.Namespace, value: Any, *_: Any
    ) -> None:
        earlier = getattr(parsed, self.dest, None) or ()
        setattr(parsed, self.dest, Files([*earlier, value]))


class MoreValues(argparse.Action):
    """An option that takes every value up to the next option, even one meant as an input file."""

    def __call__(
        self, parser: argparse.ArgumentParser, parsed: argparse.Namespace, values: Any, *_: Any
    ) -> None:
        flag = self.option_strings[-1]
        for path in filter(os.path.exists, values[1:]):
            notice = f"{path} is taken as a value of {flag}; to read it, name it before {flag}"
            warnings.warn(notice, MorfcoreWarning, stacklevel=1)
        setattr(parsed, self.dest, [*getattr(parsed, self.dest, ()), *values])


class Choice(NamedTuple):
    """An option on which other options depend, such as --method."""

    flag: str
    value: str
    purposes: Mapping[str, str]  # what each value is for


class Parser(argparse.ArgumentParser):
    """Parses one command's arguments, with options and files in any order."""

    def __init__(self, prog: str, arguments: Sequence[str], **keywords: Any) -> None:
        # Finding the terminal's width imports much, so it waits until help is asked for.
        keywords.setdefault("formatter_class", partial(argparse.HelpFormatter, width=80))
        keywords.setdefault("allow_abbrev", False)
        super().__init__(prog, **keywords)
        self.arguments = arguments
        self.actions = self._actions
        self.choice: Choice | None = None
        self.titles: dict[str, str] = {}  # the group of each option that is not a common one

    def group(self, title: str, names: Iterable[str]) -> None:
        """Show the options of these names, spelt as settings, under a title in the help."""
        self.titles.update(dict.fromkeys(names, title))

    def format_help(self) -> str:
        """The help, as wide as the terminal."""
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def add_choice(self, flag: str, purposes: Mapping[str, str], default: str | None = None) -> str:
        """Add an option on which other options depend, and return its value at once.

        With no default it is required. If it is then missing, the first choice is returned, so
        that --help has options to list.
        """
        help = "one of those below" + (f" (default: {default})" if default else "")
        keywords: dict[str, Any] = {"choices": purposes, "default": default, "metavar": "NAME"}
        action = self.add_argument(flag, required=not default, help=help, **keywords)
        # The other options are not declared yet, so a parser of this one alone looks ahead.
        lookahead = Parser(self.prog, self.arguments, add_help=False)
        lookahead.add_argument(flag, **keywords)
        parsed, _ = lookahead.parse_known_args(self.arguments)
        self.choice = Choice(flag, getattr(parsed, action.dest) or next(iter(purposes)), purposes)
        return self.choice.value

    def group_by_choice(self, *groups: type[Settings]) -> None:
        """Show these settings as the chosen method's or format's own."""
        assert self.choice
        self.group(f"options of {self.choice.flag} {self.choice.value}", _declared_in(groups))

    def parse(self) -> argparse.Namespace:
        """Parse the arguments, and refuse any that is not declared."""
        parsed, unknown = self.parse_known_intermixed_args(self.arguments)
        if unknown:
            self.error(self._refusal(unknown[0]))
        return parsed

    def _refusal(self, argument: str) -> str:
        from difflib import get_close_matches

        flags = [flag for action in self.actions for flag in action.option_strings]
        # Other programs, such as SentencePiece, spell their flags with underscores.
        spelling = argument.partition("=")[0].replace("_", "-")
        if near := get_close_matches(spelling, flags, n=1, cutoff=TYPO_SIMILARITY):
            return f"{argument} is not accepted; did you mean {near[0]}?"
        if self.choice and argument.startswith("--"):  # no short flag depends on the choice
            return f"{argument} is not accepted with {self.choice.flag} {self.choice.value}"
        return f"{argument} is not accepted"

    def error(self, message: str) -> NoReturn:
        """Exit with one line, where argparse would print the whole usage."""
        self.exit(USAGE_ERROR, f"{self.prog}: {message} (see {self.prog} --help)\n")


def add_settings(
    parser: Parser, groups: Iterable[type[Settings]], only: Iterable[str] = ()
) -> None:
    """Add an option for each setting of the groups, or for those named in `only`.

    Options that the user leaves out stay out of the result, so that the settings' defaults apply.
    """
    declared = _declared_in(groups)
    for name in only or declared:
        setting = declared[name]
        syntax = _syntax_of(name, setting)
        help = setting.describe(with_choices="|" not in syntax.get("metavar", ""))
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=help, **syntax)
        for title, shared in SHARED_GROUPS.items():
            if shared.declared.get(name) is setting:
                parser.group(title, [name])


def _declared_in(groups: Iterable[type[Settings]]) -> dict[str, Setting]:
    return {name: setting for group in groups for name, setting in group.declared.items()}


def _syntax_of(name: str, setting: Setting) -> dict[str, Any]:
    """The keywords of `add_argument` that say what values a setting's option takes."""
    if setting.kind is bool:
        return {"action": "store_true"}
    syntax: dict[str, Any] = {
        "metavar": setting.metavar or _metavar_of(name, setting),
        "type": setting.kind if setting.kind in (int, float) else str,
    }
    if setting.kind is tuple:
        syntax.update(nargs="+", action=MoreValues)
    elif setting.kind is object:  # a file
        syntax.update(action=MoreFiles if name == "words" else Once)
    elif isinstance(setting, ColumnSetting):
        syntax.update(metavar="NAME|N", action=Once)
    return syntax


def _metavar_of(name: str, setting: Setting) -> str:
    if 0 < len(choices := "|".join(setting.choices)) <= LONGEST_METAVAR:
        return choices
    # Text is called by the last word of its name: --unk-token TOKEN, --special-tokens TOKEN...
    return METAVARS.get(setting.kind) or name.rpartition("_")[2].removesuffix("s").upper()


def given_settings(
    arguments: argparse.Namespace, groups: Iterable[type[Settings]]
) -> dict[str, Any]:
    """The settings of the groups that the user gave, by name."""
    declared = _declared_in(groups)
    return {name: value for name, value in vars(arguments).items() if name in declared}


def named_files(arguments: argparse.Namespace, groups: Sequence[type[Settings]]) -> dict[str, Any]:
    """Those of the given settings that name files: for each, its path or its `Files`."""
    declared = _declared_in(groups)
    options = given_settings(arguments, groups)
    return {name: path for name, path in options.items() if declared[name].kind is object}


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The given options for reading `--words`, except the encoding, which all files share."""
    options = given_settings(arguments, [SourceSettings])
    options.pop("encoding", None)
    return options


def add_files(parser: argparse.ArgumentParser, help: str, threads: bool = True) -> None:
    """Add the input files, and unless told otherwise --threads."""
    parser.add_argument(
        "files",
        nargs="*",
        action=FileNames,
        default=[STANDARD_STREAM],
        metavar="FILE",
        help=f"{help} (default: standard input)",
    )
    if threads:
        help = "how many threads to use (default: the cores, at most 8)"
        parser.add_argument("--threads", type=int, metavar="N", help=help)


def add_output(parser: argparse.ArgumentParser, what: str = "the file") -> None:
    """Add -o, which defaults to standard output."""
    help = f"{what} to write (default: standard output)"
    parser.add_argument("-o", "--output", default=STANDARD_STREAM, metavar="FILE", help=help)


def add_quiet(parser: argparse.ArgumentParser) -> None:
    """Add -q."""
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress or summary")


def encoding_of(arguments: argparse.Namespace) -> str:
    """The value of --encoding, checked; or its default."""
    return ReadSettings.pick(vars(arguments)).encoding
