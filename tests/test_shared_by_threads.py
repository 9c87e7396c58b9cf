"""A user's threads may share a model or a tokenizer from its first use, with or without the GIL."""

import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from support import many_words

import morfcore
from morfcore import Tokenizer

THREADS = 4
WORDS = list(many_words(6000))
LINES = [" ".join(WORDS[at : at + 6]) for at in range(0, len(WORDS), 6)]
IMPORT_ALL = """
import importlib, pkgutil, sys, morfcore
for module in pkgutil.walk_packages(morfcore.__path__, "morfcore."):
    if "._" in module.name and "__" not in module.name:
        importlib.import_module(module.name)
print(sys._is_gil_enabled())
"""


def all_at_once(work):
    start = Barrier(THREADS)

    def begin(_):
        start.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(begin, range(THREADS)))


def test_threads_share_a_new_model(model, tmp_path):
    def cut(model):
        return [model.segment(word) for word in WORDS], model.segment_batch(WORDS)

    model.save(tmp_path / "m")
    expected = [cut(model)] * THREADS
    for _ in range(10):
        assert all_at_once(partial(cut, morfcore.load(tmp_path / "m"))) == expected


@pytest.mark.parametrize("type", ["unigram", "bpe"])
def test_threads_share_a_new_tokenizer(model, tmp_path, type):
    def there_and_back(tokenizer):
        ids = [tokenizer.encode(line).tolist() for line in LINES]
        return ids, [tokenizer.decode(row) for row in ids]

    morfcore.train_tokenizer(LINES, tmp_path, type=type, vocab_size=300, morphs=model)
    expected = [there_and_back(Tokenizer(tmp_path))] * THREADS
    for _ in range(10):
        assert all_at_once(partial(there_and_back, Tokenizer(tmp_path))) == expected


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_no_kernel_switches_the_gil_on():
    assert subprocess.check_output([sys.executable, "-c", IMPORT_ALL]).strip() == b"False"
