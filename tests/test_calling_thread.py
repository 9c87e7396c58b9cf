"""Users' iterators and callbacks run on the calling thread, and no worker outlives its call."""

import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest
from support import CASES, STEMS, many_words

import morfcore
from morfcore.methods.table import METHODS, find_method

pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")

WORDS = list(many_words(600))
ANNOTATIONS = {stem + case: [[stem, case]] for stem in STEMS.split()[:6] for case in CASES[1:4]}


@pytest.fixture(autouse=True)
def no_thread_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = set(threading.enumerate())
    yield
    assert set(threading.enumerate()) <= before


@pytest.fixture
def rows():
    """SQLite refuses any thread but the one that connected."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table words (word)")
        words = ([WORDS[number % len(WORDS)]] for number in range(50_000))
        database.executemany("insert into words values (?)", words)
        yield lambda: (word for (word,) in database.execute("select word from words"))


def check_progress(function):
    """Run it to its end, and then stop it halfway."""
    callers, before = [], set(threading.enumerate())
    function(threads=3, progress=lambda *_: callers.append(threading.get_ident()))
    assert set(callers) == {threading.get_ident()}
    del callers[len(callers) // 2 :]

    def interrupt(*_):
        if not callers:
            raise KeyboardInterrupt
        callers.pop()

    with pytest.raises(KeyboardInterrupt) as interruption:
        function(threads=3, progress=interrupt)
    assert set(threading.enumerate()) <= before, interruption  # whose frames are still alive


@pytest.mark.parametrize("method", METHODS)
def test_training(method, rows):
    needs = {"annotations": ANNOTATIONS} if find_method(method).ANNOTATIONS == "required" else {}
    check_progress(lambda **options: morfcore.train(rows(), method, **needs, **options))


@pytest.mark.parametrize(
    "function",
    [
        morfcore.count,
        morfcore.affixes,
        morfcore.paradigms,
        morfcore.suggest,
        partial(morfcore.expand, size=50),
        partial(morfcore.train_tokenizer, output="out", type="bpe", vocab_size=300),
        partial(morfcore.train_tokenizer, output="out", type="unigram", vocab_size=320),
    ],
)
def test_functions_of_words(function, rows):
    check_progress(lambda **options: function(rows(), **options))


def test_batches_and_files(model, rows, tmp_path):
    tokenizer = morfcore.Tokenizer(model)
    assert len(model.segment_batch(rows(), threads=3)) == 50_000
    assert len(tokenizer.encode_batch(rows(), threads=3)) == 50_000
    morfcore.export(model, "kaldi", "out", words=rows())
    (tmp_path / "text").write_text("\n".join(rows()) * 3, "utf-8")
    check_progress(partial(tokenizer.encode_files, "text"))
