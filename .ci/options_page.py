"""The source of docs/reference/options.md, from the parsers that `--help` describes."""

import re
from collections.abc import Iterator

from morfcore.cli.commands import table as commands
from morfcore.cli.help import ARGUMENTS, Definitions, groups, usage
from morfcore.cli.options import SHARED_GROUPS, Choice

HEADER = """<!-- Written by .ci/generate.py from the declarations; do not edit. -->

# Commands and options

`morfcore COMMAND --help` prints the same, with examples. Options and files may come in any order,
and a FILE of `-` is standard input or output."""
MORFESSOR = """`morfcore morfessor`, `morfessor-train`, `morfessor-segment` and `morfessor-evaluate`
take the flags of Morfessor 2.0's scripts, which `--help` lists. `morfcore -data FILE` takes those
of Morfessor 1.0, which `morfcore -help` lists."""


def prose(text: str) -> str:
    """Help as Markdown: flags become code, and no sign is taken for markup."""
    escaped = re.sub(r"[\\`*_\[\]|]", r"\\\g<0>", text.strip()).replace("<", "&lt;")
    return re.sub(r"--(method \w+|[a-z][a-z-]*)", r"`\g<0>`", escaped)


def table(heading: str, rows: Definitions) -> str:
    """Terms and their meanings."""
    lines = [f"| {heading} | meaning |", "|---|---|"]
    for term, meaning in rows.items():
        code = term.replace("|", "`, `")  # GitHub and the site read a bar in code differently
        lines.append(f"| `{code}` | {prose(meaning)} |")
    return "\n".join(lines)


def link(title: str) -> str:
    """A link to a heading of this page."""
    return f"[{title}](#{title.replace(' ', '-')})"


def options(found: dict[str, Definitions], shared: dict[str, Definitions]) -> Iterator[str]:
    """A table for each group. Of the shared groups, a sentence on which options apply."""
    taken = []
    for title, rows in found.items():
        known = shared.get(title, {})
        if own := {term: text for term, text in rows.items() if term not in known}:
            yield table("argument" if title == ARGUMENTS else title, own)
        if flags := [f"`{term.split()[0]}`" for term in known if term in rows]:
            which = "all options" if len(flags) == len(known) else ", ".join(flags)
            taken.append(f"{which} of {link(title)}")
    if taken:
        yield f"It also takes {'; and '.join(taken)}."


def by_choice(name: str, choice: Choice, shared: dict[str, Definitions]) -> Iterator[str]:
    """What all methods or formats of a command take, and then each one's own options."""
    each = {
        value: groups(commands.load(name, [choice.flag, value])[1]) for value in choice.purposes
    }
    common = {
        title: {
            term: text
            for term, text in rows.items()
            if all(term in found.get(title, ()) for found in each.values())
        }
        for title, rows in each[choice.value].items()
    }
    yield from options(common, shared)
    for value, purpose in choice.purposes.items():
        yield f"### {name} {choice.flag} {value}"
        yield prose(f"{purpose[0].upper()}{purpose[1:]}.")
        own: dict[str, str] = {}
        more_shared = {}
        for title, rows in each[value].items():
            if title not in shared:
                own |= {
                    term: text for term, text in rows.items() if term not in common.get(title, ())
                }
            elif rows != common[title]:
                more_shared[title] = rows
        yield from options({"option": own, **more_shared}, shared)


def source() -> str:
    """The whole page."""
    of_count = groups(commands.load("count", [])[1])  # which takes every shared option
    shared = {title: of_count[title] for title in SHARED_GROUPS}
    jobs = [
        f"- {group.title()}: {', '.join(map(link, names))}"
        for group, names in commands.GROUPS.items()
    ]
    blocks = [HEADER, "\n".join(jobs)]
    for name in commands.COMMANDS:
        command, parser = commands.load(name, [])
        blocks += [f"## {name}", f"```text\n{usage(parser)}\n```", prose(command.ABOUT)]
        blocks += (
            by_choice(name, parser.choice, shared)
            if parser.choice
            else options(groups(parser), shared)
        )
    blocks += ["## morfessor", MORFESSOR]
    for title, rows in shared.items():
        blocks += [f"## {title.capitalize()}", table("option", rows)]
    return "\n\n".join(blocks) + "\n"
