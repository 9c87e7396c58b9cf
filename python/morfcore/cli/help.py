"""Laying out `--help`. Only a run that asks for help imports this."""

import argparse
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from morfcore.cli.options import COMMON, SHARED_GROUPS, Parser

Definitions = Mapping[str, str]  # each term, with what it means

ARGUMENTS = "arguments"
CLOSING_OPTIONS = ("threads", "quiet")  # the options that close their group
NARROWEST, WIDEST = 60, 100  # the bounds on the text's width, in columns
LONGEST_TERM = 24  # a longer term has a line to itself


def usage(parser: Parser) -> str:
    """The command with what it cannot do without."""
    positional = [_term(action) for action in parser.actions if not action.option_strings]
    required = [
        f"{action.option_strings[0]} {_values(action)}"
        for action in parser.actions
        if action.option_strings and action.required
    ]
    return " ".join([parser.prog, *positional, *required, "[OPTIONS]"])


def groups(parser: Parser) -> dict[str, Definitions]:
    """The arguments by group: the common ones first, and those that many commands share last."""
    own = [title for title in parser.titles.values() if title not in SHARED_GROUPS]
    found: dict[str, dict[str, str]] = {t: {} for t in [ARGUMENTS, COMMON, *own, *SHARED_GROUPS]}
    for action in sorted(parser.actions, key=lambda action: action.dest in CLOSING_OPTIONS):
        title = parser.titles.get(action.dest, COMMON) if action.option_strings else ARGUMENTS
        found[title][_term(action)] = action.help or ""
    return {title: rows for title, rows in found.items() if rows}


def _term(action: argparse.Action) -> str:
    return f"{', '.join(action.option_strings)} {_values(action)}".strip()


def _values(action: argparse.Action) -> str:
    forms: dict[object, str] = {0: "", "*": "[{}...]", "+": "{}..."}
    return forms.get(action.nargs, "{}").format(action.metavar)


def command_help(parser: Parser, about: str, examples: str) -> Iterator[str]:
    """The lines of one command's help."""
    tables = list(groups(parser).items())
    if choice := parser.choice:
        after_common = [title for title, _ in tables].index(COMMON) + 1
        title = f"{choice.flag} NAME (with --help, shows that one's own options)"
        tables.insert(after_common, (title, choice.purposes))
    return lay_out(usage(parser), about, examples, tables)


def lay_out(
    usage: str, about: str, examples: str, tables: Iterable[tuple[str, Definitions]]
) -> Iterator[str]:
    """The lines of a help, as wide as the terminal. Examples are left as they are."""
    width = min(max(shutil.get_terminal_size().columns - 1, NARROWEST), WIDEST)
    yield from [f"usage: {usage}", "", *_wrap(about.strip(), width), "", "examples:"]
    yield textwrap.indent(examples.strip(), "  ")
    for title, rows in tables:
        yield from ["", f"{title}:"]
        term_width = max((len(term) for term in rows if len(term) <= LONGEST_TERM), default=0)
        margin = " " * (term_width + 4)
        for term, meaning in rows.items():
            lines = [margin + line for line in _wrap(meaning, width - len(margin))]
            if len(term) > term_width:
                yield f"  {term}"
            else:
                yield f"  {term:{term_width}}  {lines.pop(0).lstrip()}"
            yield from lines


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)  # a break would split --flags
