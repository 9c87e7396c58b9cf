"""The command as a process: its pipes, terminal, signals and threads."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import many_words, toy_counts

import morfcore
from morfcore.cli.process import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or terminals")
COMMAND = [sys.executable, "-m", "morfcore"]


def heed_ctrl_c():
    """A child of tests that run in the background would ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@posix
@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_pipes_are_utf_8_in_any_locale(run, name):
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    assert run("count", name, stdin="한국어\n한국어\n", env=ascii_only) == "2 한국어\n"


def test_segment_answers_line_by_line_and_ends_quietly_when_its_reader_leaves(run):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "segment", "toy.morf"], bufsize=0, **pipes) as process:
        process.stdin.write(b"talossa\n")
        assert process.stdout.readline() == b"talo@@ ssa\n"
        process.stdout.close()
        process.stdin.write(b"talossa\n")
        assert (process.wait(20), process.stderr.read()) == (141, b"")


@posix
@pytest.mark.parametrize("search", ["plain", "deep"])
def test_a_terminal_shows_a_bar_and_ctrl_c_stops_the_search(run, search):
    import pty
    import termios

    Path("big").write_text("\n".join(many_words(400_000)), "utf-8")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [*COMMAND, "train", "big", "-o", "toy.morf", "--search", search],
        stderr=terminal,
        preexec_fn=heed_ctrl_c,
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    os.close(screen)
    assert b"epoch" in shown
    assert morfcore.load("toy.morf").info()["training"]["words"] == len(toy_counts())


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_earlier_output_survives_a_signal(run, name):
    Path("out").write_text("earlier")
    command = [*COMMAND, "segment", "toy.morf", "-o", "out"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
    ) as process:
        process.stdin.write(b"talossa\n" * 100_000)  # more than a pipe holds, so work has begun
        process.stdin.flush()
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode != 0, Path("out").read_text()) == (True, "earlier")
    if name != "SIGKILL":  # which leaves no time to tidy up
        assert not list(Path().glob(".morfcore*"))


@posix
def test_a_closed_stream_is_not_blamed_on_another(run):
    def count(closed):
        return subprocess.run(
            [*COMMAND, "count"],
            input=b"a b",
            capture_output=True,
            preexec_fn=lambda: os.close(closed),
        )

    assert count(closed=2).stdout == b"1 a\n1 b\n"
    without_input = count(closed=0)
    assert (without_input.returncode, b"output" in without_input.stderr) == (1, False)
    assert run("count", "", fails=True).startswith("morfcore: '': ")


def test_a_program_may_call_the_command_on_any_thread(tmp_path):
    (tmp_path / "words").write_text("talo\n")
    command = ["count", str(tmp_path / "words"), "-o", str(tmp_path / "counts")]
    before = signal.getsignal(signal.SIGTERM)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(main, command).result() == main(command) == 0
    assert signal.getsignal(signal.SIGTERM) == before
