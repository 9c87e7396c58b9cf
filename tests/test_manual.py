"""The manual's examples run, and give what the manual shows.

The blocks of a page run in order, in one folder.

- In a `console` block, the lines below a `$` are all that the command prints, in a POSIX shell.
  `...` stands for any text, and a duration for any other. `cat` of a missing file creates it.
- In a `python` block, a comment that is a Python value is that of the statement before it. `...`
  stands for the rest of a list, and a number may be rounded.
- Where a corpus is absent, a stand-in takes its place. From the first block that names it, the
  page's examples must only run, and give the shown `True` or `False`.

With MORFCORE_REFRESH=1, outputs that have changed are written into the pages.
"""

import ast
import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from difflib import unified_diff
from functools import cache
from importlib.util import find_spec
from itertools import chain, repeat
from pathlib import Path

import pytest
from stand_ins import glossed_text, random_text
from support import DATA

import morfcore
from morfcore.cli.commands.table import COMMANDS
from morfcore.methods.table import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
NEEDS_SHELL = pytest.mark.skipif(os.name != "posix", reason="the examples need a POSIX system")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHOWN_VALUE = re.compile(r'  # ([\[("\d].*|True|False)$', re.MULTILINE)
DURATION = re.compile(r"\bin \d+\.\d s$", re.MULTILINE)
ERROR = re.compile(r"^(morfcore: (?!warning)|Traceback)", re.MULTILINE)

# Files that a page may use without making them: public corpora, each with what makes its
# stand-in, and the tutorial's models.
CORPORA = {
    "corpus.txt.gz": ("text/eng-web.txt.gz", lambda: random_text("en")),
    "finnish.txt.gz": ("text/fin-news.txt.gz", lambda: random_text("fi")),
    "tsez.igt": ("canonical/tsez.train.igt", lambda: glossed_text(100)),
    "tsez-test.igt": ("canonical/tsez.dev.igt", lambda: glossed_text(20)),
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


def rerun_console_block(code, is_exact=True):
    """The block as it should stand. Unless `is_exact`, its outputs are taken to be right."""
    sessions = []
    for session in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        if (file := re.fullmatch(r"cat (\S+)", command)) and not os.path.exists(file[1]):
            Path(file[1]).write_text(shown, "utf-8")
        printed, has_succeeded = shell(command)
        should_fail = bool(ERROR.search(shown))
        assert has_succeeded != should_fail, f"{command}\nprints\n{printed}"
        assert should_fail or not ERROR.search(printed), f"in a pipe, {command}\nprints\n{printed}"
        expected = DURATION.sub("in ... s", shown)
        is_shown = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
        sessions.append(f"$ {command}\n{printed if is_exact and not is_shown else shown}")
    return "".join(sessions)


def rerun_python_block(code, names, is_exact=True):
    """The same for Python, which runs among these `names`."""
    lines = code.splitlines(keepends=True)
    compared = 0
    for statement in ast.parse(code).body:
        source, last = ast.unparse(statement), statement.end_lineno - 1
        comment = SHOWN_VALUE.search(lines[last])
        if comment is None:
            exec(source, names)
            continue
        value, shown = eval(source, names), ast.literal_eval(comment[1])
        compared += 1
        if is_exact or isinstance(shown, bool):
            literal = written_like(shown, value)
            if ast.literal_eval(literal) != shown:
                lines[last] = f"{lines[last][: comment.start(1)]}{literal}\n"
    assert compared == len(SHOWN_VALUE.findall(code)), "a value is shown inside a statement"
    return "".join(lines)


def written_like(shown, value):
    """A value as a literal, which leaves out and rounds what the shown one does."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and isinstance(shown, float):
        return str(round(value, len(str(shown).partition(".")[2])))
    if not isinstance(value, list | tuple):
        return repr(value)
    examples = shown if isinstance(shown, list | tuple) else []
    items = list(map(written_like, chain(examples, repeat(None)), value))
    if ... in examples:
        items[examples.index(...) :] = ["..."]
    inside = ", ".join(items)
    return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(items) == 1)})"


def provide_files(page):
    """Write the files that a page uses, and return the names of the stand-ins among them."""
    code = "".join(code for _, code in examples_of(page))
    stand_ins = [
        name
        for name, (corpus, _) in CORPORA.items()
        if name in code and not (DATA / corpus).exists()
    ]
    if stand_ins or any(name in code for name in ("wordfreq:", *MODELS)):
        pytest.importorskip("wordfreq", reason="the examples use wordfreq's lists")
    for name, (corpus, make_stand_in) in CORPORA.items():
        if name in stand_ins:
            Path(name).write_bytes(make_stand_in())
        elif name in code:
            shutil.copyfile(DATA / corpus, name)
    for name, method in MODELS.items():
        if name in code and f"-o {name}" not in code:
            english_model(method).save(name)
    return stand_ins


@NEEDS_SHELL
@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=name_of)
def test_examples_give_what_is_shown(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    stand_ins = provide_files(page)
    if "import sentencepiece" in page.read_text("utf-8"):
        pytest.importorskip("sentencepiece")
    names, is_exact = {"morfcore": morfcore}, True

    def rerun(block):
        nonlocal is_exact
        language, code = block.groups()
        is_exact &= not any(name in code for name in stand_ins)
        if language == "console":
            code = rerun_console_block(code, is_exact)
        elif "transformers" not in code or find_spec("transformers"):  # it pins older tokenizers
            code = rerun_python_block(code, names, is_exact)
        return f"```{language}\n{code}```"

    shown = page.read_text("utf-8")
    actual = EXAMPLE.sub(rerun, shown)
    if actual != shown and os.environ.get("MORFCORE_REFRESH"):
        page.write_text(actual, "utf-8", newline="\n")
    else:
        changes = unified_diff(shown.splitlines(True), actual.splitlines(True), "shown", "actual")
        assert actual == shown, "".join(changes)


@pytest.mark.parametrize(
    ("statement", "wrong", "right"),
    [
        ("[1, 2]", "[1]", "[1, 2]"),
        ("[1, 2]", "[2, ...]", "[1, ...]"),
        ("[('a', 0.26)]", '[("a", 0.2)]', '[("a", 0.3)]'),
        ("'ab'", '["a", "b"]', '"ab"'),
        ("('a',)", '["a"]', '("a",)'),
    ],
)
def test_a_wrong_value_is_corrected(statement, wrong, right):
    for shown in (wrong, right):
        assert rerun_python_block(f"{statement}  # {shown}\n", {}) == f"{statement}  # {right}\n"


@NEEDS_SHELL
def test_a_wrong_output_is_corrected():
    assert rerun_console_block("$ echo talossa\ntalo\n") == "$ echo talossa\ntalossa\n"


@NEEDS_SHELL
@pytest.mark.parametrize("command", ["false", "morfcore info absent.morf | cat"])
def test_a_failure_is_noticed_even_on_a_stand_in(command):
    with pytest.raises(AssertionError, match="prints"):
        rerun_console_block(f"$ {command}\n", is_exact=False)


def test_every_method_and_command_is_in_its_table():
    for page, names in (("methods.md", METHODS), ("commands.md", COMMANDS)):
        text = (ROOT / "docs/reference" / page).read_text("utf-8")
        assert [name for name in names if f"| `{name}` |" not in text] == []
