"""Files that belong together are never found mixed."""

import errno
import itertools
import os
import signal
import sys
from pathlib import Path

import pytest

import morfcore
from morfcore.expansion.pronunciation.dictionary import REQUIRED_FILE

TEXTS = ["talo talossa on\n", "kissa ei ole\nkissalla\nkoira\n"]
REQUIRED = {"tokenizer": "tokenizer.json", "kaldi": REQUIRED_FILE, "ids": "ids.npy"}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(params=REQUIRED)
def rewrite(request, model, tmp_path, monkeypatch):
    """Writes the set `new` over the set `old` in the folder `out`."""
    monkeypatch.chdir(tmp_path)

    def write(folder, version):
        Path("text").write_text(TEXTS[version])
        os.makedirs(folder, exist_ok=True)
        if request.param == "tokenizer":
            type, size = [("unigram", 270), ("bpe", 262)][version]
            morfcore.train_tokenizer("text", folder, type=type, min_count=1, vocab_size=size)
        elif request.param == "kaldi":
            morfcore.export(model, "kaldi", folder, words="text")
        else:
            morfcore.Tokenizer(model).encode_files("text", f"{folder}/ids.npy")

    def rewrite(before_rename):
        def replace(source, target, replace=os.replace):
            before_rename()
            replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            write("out", 1)

    write("out", 0)
    write("new", 1)
    rewrite.old, rewrite.new = contents("out"), contents("new")
    rewrite.required = REQUIRED[request.param]
    return rewrite


pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")


def test_a_kill_would_leave_no_set_that_loads_and_lose_nothing(rewrite):
    states = []
    rewrite(lambda: states.append(contents("out")))
    assert len(states) == len(rewrite.old) + len(rewrite.new)
    for state in states[1:]:
        named = {name: state[name] for name in state if not name.endswith((".old", ".tmp"))}
        assert rewrite.required not in named
        assert named.items() <= rewrite.old.items() or named.items() <= rewrite.new.items()
        assert {*rewrite.old.values(), *rewrite.new.values()} <= set(state.values())
    assert contents("out") == rewrite.new


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_for_the_last_rename(rewrite, number):
    def leave(*_):
        sys.exit(1)

    earlier = signal.signal(number, leave)
    try:
        with pytest.raises(SystemExit):
            rewrite(lambda: signal.raise_signal(number))
        assert signal.getsignal(number) is leave
    finally:
        signal.signal(number, earlier)
    assert contents("out") == rewrite.new


def test_a_failed_rename_brings_the_old_set_back(rewrite):
    renames = itertools.count(1)

    def fail_at_the_last():
        if next(renames) == len(rewrite.old) + len(rewrite.new):
            raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(OSError, match=rewrite.required):
        rewrite(fail_at_the_last)
    assert contents("out") == rewrite.old
