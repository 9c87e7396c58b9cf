"""A user's threads may share a model or a tokenizer from its first use, with or without the GIL."""

import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from support import many_words, toy_counts

import morfcore
from morfcore import Tokenizer

THREADS = 4
WORDS = list(many_words(6000))
LINES = [" ".join(WORDS[at : at + 6]) for at in range(0, len(WORDS), 6)]
SOME_WORDS = [*WORDS[:300], *map(str.upper, WORDS[:50])]
ONE_WORD = ["segment", "label", "morphemes", "tree", "nbest", "boundary_probabilities"]
GLOSSED = "\\t talossa kissalla\n\\m talo-ssa kissa-lla\n\\g house-INE cat-ADE\n"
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


def answers(model):
    """What each of a model's ways to cut gives."""
    asked = [name for name in ONE_WORD if name in {"segment", *model.abilities}]
    found = [[getattr(model, name)(word) for word in SOME_WORDS] for name in asked]
    if "sample" in model.abilities:
        found.append([model.sample(word, 3, seed=1) for word in SOME_WORDS])
    if "gloss" in model.abilities:
        found.append([model.gloss(line) for line in LINES[:50]])
    return found, model.segment_batch(WORDS)


@pytest.mark.parametrize(
    "method", ["baseline", "flatcat", "catmap", "bayes", "crf", "linguistica", "harris"]
)
def test_threads_share_a_new_model(tmp_path, method):
    (tmp_path / "glossed.igt").write_text(GLOSSED, "utf-8")
    options = {"annotations": tmp_path / "glossed.igt"} if method == "crf" else {}
    model = morfcore.train(toy_counts(), method, **options)
    model.save(tmp_path / "m")
    expected = [answers(model)] * THREADS
    for _ in range(5):
        assert all_at_once(partial(answers, morfcore.load(tmp_path / "m"))) == expected


@pytest.mark.parametrize("type", ["unigram", "bpe"])
def test_threads_share_a_new_tokenizer(model, tmp_path, type):
    def there_and_back(tokenizer):
        ids = [tokenizer.encode(line).tolist() for line in LINES]
        offsets = [tokenizer.offsets(line, allow_special=True) for line in LINES]
        return ids, offsets, [tokenizer.decode(row) for row in ids]

    morfcore.train_tokenizer(LINES, tmp_path, type=type, vocab_size=300, morphs=model)
    expected = [there_and_back(Tokenizer(tmp_path))] * THREADS
    for _ in range(10):
        assert all_at_once(partial(there_and_back, Tokenizer(tmp_path))) == expected


def test_threads_share_a_tokenizer_that_samples(model):
    def there_and_back():
        decoded = [tokenizer.decode(tokenizer.encode(line)) for line in LINES]
        return decoded, [tokenizer.join(tokenizer.segment(line)) for line in LINES]

    tokenizer = Tokenizer(model, sample=0.1)
    assert all_at_once(there_and_back) == [(LINES, LINES)] * THREADS


def test_a_list_of_ids_may_change_while_it_is_decoded(model):
    tokenizer, ids = Tokenizer(model), []
    letter = tokenizer.token_to_id("<0x61>")

    def change():
        for _ in range(200):
            ids.extend([letter] * 200_000)
            ids.clear()

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(change)
        while not changing.done():
            assert not tokenizer.decode(ids).strip("a")
        changing.result()


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_no_kernel_switches_the_gil_on():
    assert subprocess.check_output([sys.executable, "-c", IMPORT_ALL]).strip() == b"False"
