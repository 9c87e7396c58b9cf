"""A fork in the middle of another thread's work must leave a child that can go on."""

import os
import signal
import time
from pathlib import Path
from threading import Event, Thread

import pytest

import morfcore
from morfcore.core.locks import cached_property, delaying_forks

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def succeeds_in_child(work):
    if (child := os.fork()) == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(10)
        try:
            os._exit(0 if work() else 1)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


@forks
def test_a_child_computes_what_a_thread_of_its_parent_had_begun():
    parent, started, forked = os.getpid(), Event(), Event()

    class Slow:
        @cached_property
        def process(self):
            if os.getpid() == parent:
                started.set()
                forked.wait()
            return os.getpid()

    slow = Slow()
    Thread(target=lambda: slow.process).start()
    started.wait()
    try:
        assert succeeds_in_child(lambda: slow.process == os.getpid())
    finally:
        forked.set()
    assert slow.process == parent


@forks
def test_a_fork_waits_for_an_import():
    started, done = Event(), []

    def work():
        with delaying_forks:
            started.set()
            time.sleep(0.05)
            done.append(True)

    Thread(target=work).start()
    started.wait()
    assert succeeds_in_child(lambda: delaying_forks.acquire() and done)


def test_no_module_takes_the_standard_cached_property():
    for path in Path(morfcore.__file__).parent.rglob("*.py"):
        for line in path.read_text("utf-8").splitlines():
            assert not (line.startswith("from functools") and "cached_property" in line), path
