"""The source of docs/reference/options.md, from the parsers that `--help` describes."""

import re
from collections.abc import Iterator

from morfcore.cli import commands
from morfcore.cli.help import ARGUMENTS, Rows, groups, usage
from morfcore.cli.options import SHARED_GROUPS, Parser

HEADER = """<!-- Written by .ci/generate.py from the declarations; do not edit. -->

# Commands and options

`morfcore COMMAND --help` prints the same, with examples. Options and files may come in any order,
and a FILE of `-` is standard input or output."""
MORFESSOR = """`morfcore morfessor`, `morfessor-train`, `morfessor-segment` and `morfessor-evaluate`
take the flags of Morfessor 2.0's scripts, which `--help` lists. `morfcore -data FILE` takes those
of Morfessor 1.0, which `morfcore -help` lists."""


def prose(text: str) -> str:
    """Help as Markdown: flags become code, and no sign is taken for markup."""
    escaped = re.sub(r"[\\`*_<>\[\]|]", r"\\\g<0>", text.strip())
    return re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", escaped)


def table(heading: str, rows: Rows) -> str:
    """Terms and their meanings."""
    lines = [f"| {heading} | meaning |", "|---|---|"]
    for term, meaning in rows.items():
        code = term.replace("|", r"\|")
        lines.append(f"| `{code}` | {prose(meaning)} |")
    return "\n".join(lines)


def link(title: str) -> str:
    """A link to a heading of this page."""
    return f"[{title}](#{title.replace(' ', '-')})"


def options(found: dict[str, Rows], shared: dict[str, Rows]) -> Iterator[str]:
    """A table for each group. Of the shared groups, only which options apply."""
    for title, rows in found.items():
        if title not in shared:
            yield table("argument" if title == ARGUMENTS else title, rows)
            continue
        if own := {term: text for term, text in rows.items() if term not in shared[title]}:
            yield table(title, own)
        taken = [f"`{term.split()[0]}`" for term in shared[title] if term in rows]
        lacking = [f"`{term.split()[0]}`" for term in shared[title] if term not in rows]
        if not lacking:
            yield f"It takes all options of {link(title)}."
        elif len(lacking) < len(taken):
            yield f"It takes all options of {link(title)} but {', '.join(lacking)}."
        else:
            yield f"Of {link(title)}, it takes {', '.join(taken)}."


def by_choice(name: str, parser: Parser, shared: dict[str, Rows]) -> Iterator[str]:
    """What all methods or formats of a command take, and then each one's own options."""
    flag, default, purposes = parser.choice
    each = {value: groups(commands.load(name, [flag, value])[1]) for value in purposes}

    def all_take(title: str, term: str) -> bool:
        return all(term in found.get(title, ()) for found in each.values())

    def part(value: str, of_all: bool) -> dict[str, Rows]:
        parts = {
            title: {term: text for term, text in rows.items() if all_take(title, term) == of_all}
            for title, rows in each[value].items()
        }
        return {title: rows for title, rows in parts.items() if rows}

    yield from options(part(default, of_all=True), shared)
    for value, purpose in purposes.items():
        yield f"### {name} {flag} {value}"
        yield prose(f"{purpose[0].upper()}{purpose[1:]}.")
        own: dict[str, Rows] = {"option": {}}
        for title, rows in part(value, of_all=False).items():
            if title in shared:
                own[title] = rows
            else:
                own["option"] = {**own["option"], **rows}
        yield from options({title: rows for title, rows in own.items() if rows}, shared)


def source() -> str:
    """The whole page."""
    of_count = groups(commands.load("count", [])[1])  # which takes every shared option
    shared = {title: of_count[title] for title in SHARED_GROUPS}
    jobs = [
        f"- {job.title()}: {', '.join(map(link, names))}" for job, names in commands.JOBS.items()
    ]
    blocks = [HEADER, "\n".join(jobs)]
    for name in commands.COMMANDS:
        command, parser = commands.load(name, [])
        blocks += [f"## {name}", f"```text\n{usage(parser)}\n```", prose(command.ABOUT)]
        blocks += (
            by_choice(name, parser, shared) if parser.choice else options(groups(parser), shared)
        )
    blocks += ["## morfessor", MORFESSOR]
    for title, rows in shared.items():
        blocks += [f"## {title.capitalize()}", table("option", rows)]
    return "\n\n".join(blocks) + "\n"
