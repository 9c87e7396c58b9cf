"""What holds for all methods alike."""

import gc
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, STEMS, many_words, toy_counts

import morfcore
from morfcore.methods.table import METHODS, find_method
from morfcore.models import container
from morfcore.models.model import base_of, from_bytes

pytestmark = pytest.mark.parametrize("method", METHODS)

ANNOTATIONS = {stem + case: [[stem, case]] for stem in STEMS.split()[:6] for case in CASES[1:4]}
ODD_WORDS = ["", "a", "-", "Talossa", "po\u0308yta\u0308lla", "語😀", "two words", "ssa" * 700]


def needs(method):
    return {"annotations": ANNOTATIONS} if find_method(method).ANNOTATIONS == "required" else {}


@cache
def trained(method):
    return morfcore.train(toy_counts() | many_words(600), method, **needs(method))


def test_the_model_survives_files_pickles_and_threads(method, tmp_path):
    model, words = trained(method), [*toy_counts(), *ODD_WORDS]
    cuts = [model.segment(word) for word in words]
    assert ["".join(morphs) for morphs in cuts] == words
    model.save(tmp_path / "m")
    for copy in (morfcore.load(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert (copy.segment_batch(words), copy.to_bytes()) == (cuts, model.to_bytes())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.segment_batch, [words] * 8)) == [cuts] * 8
    assert (model.info()["method"], model.info()["morphs"]) == (method, len(model.lexicon()))


@pytest.mark.filterwarnings("ignore:paramor finds no affixes")
def test_threads_change_nothing(method):
    words = many_words(2500)
    one, three = (
        morfcore.train(words, method, threads=n, seed=2, counts="types", **needs(method))
        for n in (1, 3)
    )
    assert one.to_bytes() == three.to_bytes()


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
@pytest.mark.parametrize("words", [["a"], ["ab", "x" * 5000], {"talo": 2**40, "talot": 1, "語": 2}])
def test_hardly_any_words(method, words):
    assert "".join(morfcore.train(words, method, **needs(method)).segment("talot")) == "talot"


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
def test_vocabulary_size_case_folding_and_exports(method, tmp_path):
    options = {"lowercase": True, "segmentation": tmp_path / "s", **needs(method)}
    model = morfcore.train(map(str.title, many_words(600)), method, vocab_size=40, **options)
    assert len(model) == 40
    assert [m.lower() for m in model.segment("TALOSSA")] == model.segment("talossa")
    for to in ("tokenizers", "sentencepiece", "morfessor", "lexicon", "kaldi"):
        morfcore.export(trained(method), to, tmp_path / to)
    assert (
        morfcore.load(tmp_path / "morfessor").lexicon().keys() == trained(method).lexicon().keys()
    )


def test_tags_are_written_where_a_model_has_them(method):
    model = trained(method)
    if not base_of(model).segmenter.labels:
        with pytest.raises(morfcore.MorfcoreError, match="cannot label"):
            model.label("talossa")
        return
    labelled = model.label("talossa")
    marked = morfcore.Tokenizer(model, tags=True).segment("talossa")
    assert marked == "@@ ".join(f"{morph}/{tag}" for morph, tag in labelled)
    row = json.loads(morfcore.Tokenizer(model, tags=True, style="jsonl").segment("talossa"))
    assert list(zip(row["morphs"], row["tags"], strict=True)) == labelled


KEYBOARD = """
import os, signal, sys, time
while True:
    os.kill(int(sys.argv[1]), signal.SIGINT)
    time.sleep(0.002)
"""


@contextmanager
def ctrl_c_held_down(handler):
    """Another process sends SIGINT to this one every few milliseconds."""
    arrived = []
    earlier = signal.signal(signal.SIGINT, lambda *_: arrived.append(True))
    keyboard = subprocess.Popen([sys.executable, "-S", "-c", KEYBOARD, str(os.getpid())])
    gc.disable()  # a collection calls Hypothesis, and Python drops what is raised there
    try:
        while not arrived:
            assert keyboard.poll() is None
            time.sleep(0.001)
        signal.signal(signal.SIGINT, lambda *_: handler())
        yield
    finally:
        keyboard.kill()
        keyboard.wait()
        signal.signal(signal.SIGINT, earlier)
        gc.enable()


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
def test_ctrl_c_gets_through(method):
    heard = []

    def train():
        morfcore.train(words, method, threads=2, **needs(method))

    # A kernel that blocks keeps the handler waiting. Processor time does not depend on the load.
    size, duration = 6000, 0.0
    while duration < 0.2:  # a shorter training would end soon enough even if it blocked
        words = many_words(size)
        with ctrl_c_held_down(lambda: heard.append(time.process_time())):
            start = time.process_time()
            train()
            end = time.process_time()
        size, duration = 3 * size, end - start
    times = [start, *(moment for moment in heard if start < moment < end), end]
    longest_wait = max(later - earlier for earlier, later in pairwise(times))
    assert longest_wait < 0.7 * duration

    deadlines = []

    def interrupt_once():
        if deadlines and time.process_time() > deadlines[0]:
            deadlines.clear()
            raise KeyboardInterrupt

    with ctrl_c_held_down(interrupt_once), pytest.raises(KeyboardInterrupt):
        deadlines.append(time.process_time() + duration / 4)
        while deadlines:  # a short training may end between two signals
            train()


JSON = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(-1e300, 1e300)
    | st.text(max_size=3)
    | st.just([])
    | st.just({})
)


def places(tree):
    for key, value in tree.items():
        yield tree, key
        if isinstance(value, dict):
            yield from places(value)


@given(st.data())
def test_a_forged_file_is_refused_or_harmless(method, data):
    header, sections = container.unpack(trained(method).to_bytes())
    if data.draw(st.booleans()):
        tree, key = data.draw(st.sampled_from(list(places(header))))
        tree[key] = data.draw(JSON)
    else:
        name = data.draw(st.sampled_from(sorted(sections)))
        at, patch = data.draw(st.integers(0, len(sections[name]))), data.draw(st.binary(max_size=8))
        removed = data.draw(st.sampled_from([len(patch), len(patch), 4, 8, 10**9]))
        sections[name] = sections[name][:at] + patch + sections[name][at + removed :]
    try:
        forged = from_bytes(container.pack(header, sections))
    except morfcore.MorfcoreError as fault:
        assert str(fault).startswith("the model: ")
    else:
        words = [*list(toy_counts())[::9], *ODD_WORDS[:-1]]
        assert ["".join(morphs) for morphs in forged.segment_batch(words)] == words
