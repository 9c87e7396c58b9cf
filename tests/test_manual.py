"""The manual's examples run, and give what the manual shows.

The blocks of a page run in order, in one folder.

- In a `console` block, the lines below a `$` are all that the command prints, in a POSIX shell.
  `...` stands for any text, and a duration for any other. `cat` of a missing file creates it.
- In a `python` block, a comment that is a Python value is that of the statement before it. `...`
  stands for the rest of a list, and a number may be rounded.
"""

import ast
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import ANY

import pytest

import morfcore
from morfcore.cli.commands.table import COMMANDS
from morfcore.methods.table import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHOWN_VALUE = re.compile(r'  # ([\[("\d].*|True|False)$', re.MULTILINE)
DURATION = re.compile(r"\bin \d+\.\d s$", re.MULTILINE)

# Files that a page may use without making them: public corpora, and the tutorial's models.
CORPORA = {
    "corpus.txt.gz": "text/eng-web.txt.gz",
    "finnish.txt.gz": "text/fin-news.txt.gz",
    "tsez.igt": "canonical/tsez.train.igt",
    "tsez-test.igt": "canonical/tsez.dev.igt",
}
MODELS = {"en.morf": "baseline", "bayes.morf": "bayes"}


def examples_of(page):
    """The language and the code of each block."""
    return EXAMPLE.findall(page.read_text("utf-8"))


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def english_model(method):
    return morfcore.train("wordfreq:en", method)


def shell(command):
    """What a command prints on both streams, and whether it succeeds."""
    alias = f'morfcore() {{ {shlex.quote(sys.executable)} -m morfcore "$@"; }}'
    done = subprocess.run(
        ["sh", "-c", f"{alias}\n{command}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "LC_COLLATE": "C"},
    )
    return done.stdout.decode(), done.returncode == 0


def check_console_block(code):
    for session in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        if (file := re.fullmatch(r"cat (\S+)", command)) and not os.path.exists(file[1]):
            Path(file[1]).write_text(shown, "utf-8")
        printed, has_succeeded = shell(command)
        expected = DURATION.sub("in ... s", shown)
        is_shown = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
        assert is_shown, f"{command}\nis shown with\n{shown}but prints\n{printed}"
        assert has_succeeded != bool(re.match("morfcore: (?!warning)", shown)), command


def check_python_block(code, names):
    lines = code.splitlines()
    compared = 0
    for statement in ast.parse(code).body:
        source = ast.unparse(statement)
        comment = SHOWN_VALUE.search(lines[statement.end_lineno - 1])
        if comment is None:
            exec(source, names)
            continue
        value, shown = eval(source, names), eval(comment[1], {"Tree": morfcore.Tree, "parts": ANY})
        assert agrees(shown, value), f"{source} is shown as {comment[1]}, but is {value!r:.300}"
        compared += 1
    assert compared == len(SHOWN_VALUE.findall(code)), "a value is shown inside a statement"


def agrees(shown, value):
    """Whether a value is what the manual shows, but for what that leaves out or rounds."""
    if isinstance(shown, float):
        decimals = len(str(shown).partition(".")[2])
        return round(value, decimals) == shown
    if not isinstance(shown, list | tuple):
        return shown == value
    if not isinstance(value, type(shown)):
        return False
    if shown and shown[-1] is Ellipsis:
        shown = shown[:-1]
        value = value[: len(shown)]
    return len(shown) == len(value) and all(map(agrees, shown, value))


def provide_files(page, request):
    code = "".join(code for _, code in examples_of(page))
    if "wordfreq:" in code or any(name in code for name in MODELS):
        pytest.importorskip("wordfreq", reason="the examples use wordfreq's English list")
    for name, corpus in CORPORA.items():
        if name in code:
            shutil.copyfile(request.getfixturevalue("data") / corpus, name)
    for name, method in MODELS.items():
        if name in code and f"-o {name}" not in code:
            english_model(method).save(name)


@pytest.mark.skipif(not shutil.which("sh"), reason="the examples need a POSIX shell")
@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=name_of)
def test_examples_give_what_is_shown(request, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    provide_files(page, request)
    names = {"morfcore": morfcore}
    for language, code in examples_of(page):
        if language == "console":
            check_console_block(code)
        elif "transformers" not in code or find_spec("transformers"):  # it pins older tokenizers
            check_python_block(code, names)


@pytest.mark.parametrize(
    "code", ["[1, 2]  # [1]", "[1, 2]  # [2, ...]", "0.26  # 0.2", "'ab'  # ['a', 'b']"]
)
def test_a_wrong_value_is_noticed(code):
    with pytest.raises(AssertionError, match="is shown as"):
        check_python_block(code, {})


@pytest.mark.skipif(not shutil.which("sh"), reason="the examples need a POSIX shell")
def test_a_wrong_output_is_noticed():
    with pytest.raises(AssertionError, match="is shown with"):
        check_console_block("$ echo talossa\ntalo\n")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_to_files_and_headings(page):
    for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), f"{link}#{anchor}"


def test_every_method_and_command_is_in_its_table():
    for page, names in (("methods.md", METHODS), ("commands.md", COMMANDS)):
        text = (ROOT / "docs/reference" / page).read_text("utf-8")
        assert [name for name in names if f"| `{name}` |" not in text] == []
