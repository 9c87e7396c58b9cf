"""Command-line options, made from the settings' own declarations."""

import argparse
import os
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NoReturn

from morfcore.errors import MorfcoreError
from morfcore.files import STANDARD_STREAM
from morfcore.settings import Settings
from morfcore.words.settings import ReadSettings

METAVARS = {int: "N", float: "X", object: "FILE"}
WORD_FILES = "word lists, running text, or wordfreq:LANGUAGE; .gz, .bz2 and .xz too"


class Parser(argparse.ArgumentParser):
    """Parses one command's arguments, with options and files in any order."""

    def __init__(self, prog: str, arguments: Sequence[str], **how: Any) -> None:
        super().__init__(prog, **{"allow_abbrev": False, **how})
        self.arguments, self.context = arguments, ""

    def add_choice(self, flag: str, choices: Collection[str], default: str) -> str:
        """Add an option on which other options depend, and return its value."""
        help = f"{', '.join(choices)} (default: {default}); with --help, lists its own options"
        scout = Parser(self.prog, self.arguments, add_help=False)
        for parser in (self, scout):
            action = parser.add_argument(
                flag, choices=choices, default=default, metavar="NAME", help=help
            )
        chosen: str = getattr(scout.parse_known_args(self.arguments)[0], action.dest)
        self.context = f" with {flag} {chosen}"
        return chosen

    def parse(self) -> argparse.Namespace:
        parsed, others = self.parse_known_intermixed_args(self.arguments)
        if others:
            self.error(f"{others[0]} is not accepted{self.context}")
        return parsed

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def add_settings(
    parser: argparse.ArgumentParser, groups: Iterable[type[Settings]], only: Iterable[str] = ()
) -> None:
    """Options that the user leaves out stay out, so that the settings' defaults apply."""
    declared = {name: one for group in groups for name, one in group.declared.items()}
    for name in only or declared:
        rule, default = declared[name], declared[name].default
        how: dict[str, Any] = {"action": "store_true"}
        if rule.kind is not bool:
            metavar = "|".join(rule.choices) or METAVARS.get(rule.kind, "TEXT")
            how = {"type": str if rule.kind is object else rule.kind, "metavar": metavar}
        shown = "" if default in (None, "") or rule.kind is bool else f" (default: {default})"
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=rule.help + shown, **how)


def given(arguments: argparse.Namespace, groups: Iterable[type[Settings]]) -> dict[str, Any]:
    names = {name for group in groups for name in group.declared}
    return {name: value for name, value in vars(arguments).items() if name in names}


def refuse_overwriting(inputs: Iterable[str | None], *outputs: str | None) -> None:
    taken = {os.path.realpath(path) for path in inputs if path and path != STANDARD_STREAM}
    for path in filter(None, outputs):
        target = path if path == STANDARD_STREAM else os.path.realpath(path)
        if target in taken and target != os.devnull:
            raise MorfcoreError(f"{path}: this command already reads or writes that file")
        taken.add(target)


def add_files(parser: argparse.ArgumentParser, help: str, threads: bool = True) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=[STANDARD_STREAM],
        metavar="FILE",
        help=f"{help} (default: standard input)",
    )
    if threads:
        parser.add_argument(
            "--threads", type=int, metavar="N", help="default: the cores, at most 8"
        )


def add_output(parser: argparse.ArgumentParser) -> None:
    help = "default: standard output"
    parser.add_argument("-o", "--output", default=STANDARD_STREAM, metavar="FILE", help=help)


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress or summary")


def encoding_of(arguments: argparse.Namespace) -> str:
    return ReadSettings.pick(vars(arguments)).encoding
