"""Command-line options, made from the settings' own declarations."""

import argparse
import os
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NoReturn

from morfcore.errors import MorfcoreError
from morfcore.files import STANDARD_STREAM
from morfcore.settings import Settings


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def add_settings(
    parser: argparse.ArgumentParser, groups: Iterable[type[Settings]], only: Iterable[str] = ()
) -> None:
    """Options that the user leaves out stay out, so that the settings' defaults apply."""
    declared = {field.name: field for group in groups for field in fields(group)}
    for name in only or declared:
        rule, default = declared[name].metadata["rule"], declared[name].default
        how: dict[str, Any] = {"action": "store_true"}
        if rule.kind is not bool:
            metavar = "|".join(rule.choices) or {int: "N", float: "X"}.get(rule.kind, "NAME")
            how = {"type": rule.kind, "choices": rule.choices or None, "metavar": metavar}
        shown = "" if default is None or rule.kind is bool else f" (default: {default})"
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=rule.help + shown, **how)


def given(arguments: argparse.Namespace, groups: Iterable[type[Settings]]) -> dict[str, Any]:
    names = {name for group in groups for name in group.names()}
    return {name: value for name, value in vars(arguments).items() if name in names}


def refuse_overwriting(inputs: Iterable[str], *outputs: str | None) -> None:
    taken = {os.path.realpath(path) for path in inputs if path != STANDARD_STREAM}
    for path in filter(None, outputs):
        target = path if path == STANDARD_STREAM else os.path.realpath(path)
        if target in taken and target != os.devnull:
            raise MorfcoreError(f"{path}: this command already reads or writes that file")
        taken.add(target)
