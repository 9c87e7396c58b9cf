"""The help is complete and true, and the generated files are up to date."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from morfcore.cli import listing
from morfcore.cli.commands import table as commands
from morfcore.cli.process import main
from morfcore.expansion.table import METHODS as EXPANSION_METHODS
from morfcore.exporting.targets import TARGETS
from morfcore.methods.table import METHODS
from morfcore.morphology.listings import AFFIX_METHODS

GENERATE = Path(__file__).parents[2] / ".ci/generate.py"


def parsers_of(name):
    """One for each method or format of a command."""
    _, parser = commands.load(name, [])
    if parser.choice is None:
        return [parser]
    return [commands.load(name, [parser.choice.flag, one])[1] for one in parser.choice.purposes]


@pytest.mark.parametrize("name", commands.COMMANDS)
def test_every_argument_is_shown_with_its_meaning(name, capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for parser in parsers_of(name):
        assert main([name, *parser.arguments, "--help"]) == 0
        shown = capfd.readouterr().out
        assert max(map(len, shown.splitlines())) < 80
        assert f"morfcore {name} " in shown.partition("examples:")[2]
        for action in parser.actions:
            assert action.help.split()[0] in shown
            assert action.nargs == 0 or action.metavar not in (None, "TEXT")
            assert all(re.search(rf" {flag}[ ,\n]", shown) for flag in action.option_strings)


@pytest.mark.parametrize("name", commands.COMMANDS)
def test_groups_name_only_options_that_exist(name):
    for parser in parsers_of(name):
        assert parser.titles.keys() <= {action.dest for action in parser.actions}


@pytest.mark.parametrize(
    ("name", "table"), [("train", METHODS), ("expand", EXPANSION_METHODS), ("export", TARGETS)]
)
def test_every_method_and_format_has_its_purpose(name, table):
    assert commands.load(name, [])[1].choice.purposes.keys() == table.keys()
    assert listing.PURPOSES.keys() == set(AFFIX_METHODS)


def test_help_may_be_asked_for_in_any_usual_way(run):
    assert run() == run("-h") == run("help")
    assert run("help", "join") == run("--help", "join") == run("join", "missing.txt", "-h")
    assert "--help: No such file" in run("count", "words.txt", "--", "--help", fails=True)


def test_an_ordinary_run_does_not_import_the_help(run):
    run("info", "toy.morf", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "morfcore.cli.options" in run.stderr
    assert "morfcore.cli.help" not in run.stderr


def test_segment_draws_with_the_seed_that_its_help_states(run):
    assert "the seed of the draws (default: 0" in " ".join(run("segment", "--help").split())
    command, text = ["segment", "toy.morf", "--sample", "0.1"], "talossakin " * 50
    assert run(*command, stdin=text) == run(*command, "--seed", "0", stdin=text)


def test_the_examples_give_what_they_show(run):
    wordfreq = pytest.importorskip("wordfreq", reason="the examples train on wordfreq:en")
    words = wordfreq.top_n_list("en", 4000)
    Path("corpus.txt").write_text(" ".join(words[:3000] * 2), "utf-8")
    Path("dev.txt").write_text(" ".join(words), "utf-8")
    Path("gold.tsv").write_text("walked\twalk ed\nunkind\tun kind\n", "utf-8")
    modules = [commands, *(commands.load(name, [])[0] for name in commands.COMMANDS)]
    for example in "".join(module.EXAMPLES.lstrip() for module in modules).split("$ ")[1:]:
        line, _, shown = example.partition("\n")
        echo, _, command = line.rpartition(" | ")
        stdin = " ".join(shlex.split(echo)[1:]) + "\n"
        printed = run(*shlex.split(command, comments=True)[1:], stdin=stdin)
        if shown:
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, printed, flags), (line, printed)


@pytest.mark.skipif(not GENERATE.exists(), reason="needs the repository")
def test_the_generated_files_are_up_to_date():
    done = subprocess.run([sys.executable, GENERATE, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
