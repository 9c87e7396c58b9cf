"""What holds for the models of all affix methods."""

import pickle
import random
import warnings
from array import array
from collections import Counter
from itertools import accumulate, chain, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    CASES,
    FIXTURES,
    VERBS,
    word_forms,
)

import morfcore
from morfcore.core._strings import Strings
from morfcore.methods.affixes._tables import Table
from morfcore.models import container
from morfcore.models.model import from_bytes

METHODS = ["harris", "dejean", "affisix", "morseus", "linguistica", "paramor"]


@pytest.mark.parametrize("method", METHODS)
def test_models_save_load_and_cut_unseen_words(method):
    chance = random.Random(0)
    stems = ["".join(chance.choices("aeiouäklmnprstv", k=5)) for _ in range(200)]
    words = {stem + case: 1 for stem in stems for case in CASES if chance.random() < 0.8}
    held_out = [word for word in words if word.endswith("ssa")][:50]
    words = {word: count for word, count in words.items() if word not in held_out}
    model = morfcore.train(words, method, threads=1)
    assert model.to_bytes() == morfcore.train(words, method, threads=2).to_bytes()
    assert model.lexicon() == Counter(m for word in words for m in model.segment(word))
    assert sum(len(model.segment(word)) > 1 for word in held_out) > 25
    odd = ["", "a", "\0", "a\u0308ssa", "😀" * 100, "talo" * 1000, *held_out]
    copy = pickle.loads(pickle.dumps(model))
    assert copy.to_bytes() == model.to_bytes()
    assert copy.segment_batch(odd) == model.segment_batch(odd)
    assert ["".join(morphs) for morphs in copy.segment_batch(odd)] == odd


@pytest.mark.parametrize("method", METHODS)
def test_one_word_and_overlong_words(method):
    with warnings.catch_warnings(action="ignore"):
        model = morfcore.train(["a", "b" * 101], method)
    assert model.segment("aaaaaa") == ["aaaaaa"]
    assert "".join(model.segment("b" * 250)) == "b" * 250


ROWS = st.lists(st.integers(0, 2**31 - 1), min_size=1, max_size=3)


@given(st.dictionaries(st.text("aäö😀", min_size=1), ROWS), st.sampled_from(["", "ä" * 70]))
def test_a_packed_table_gives_back_its_rows(rows, beginning):
    strings = [beginning + string for string in sorted(rows)]
    ordered = [rows[string] for string in sorted(rows)]
    starts = array("i", accumulate(map(len, ordered), initial=0))
    items = array("i", chain.from_iterable(ordered))
    unpacked, *numbers = Table(Table.of_rows(Strings(strings), starts, items).packed).rows()
    assert (list(unpacked), numbers) == (strings, [starts, items])


def test_stems_that_share_more_bytes_than_a_table_counts():
    stem = "ä" * 70
    words = [stem + last + ending for last in "ab" for ending in ("on", "is")]
    model = morfcore.train(words, "harris", rule="cutoff", min_edge=10)
    assert model.segment(stem + "bus") == [stem, "b", "us"]
    assert model.segment(stem + "cus") == [stem, "cus"]


def test_stems_in_full_buckets_are_found_and_no_others():
    stems = ["".join(letters) for letters in product("abcdefgä", repeat=4)]
    known = set(stems[::2])
    words = [stem + ending for stem in stems[::2] for ending in "xy"]
    model = morfcore.train(words, "harris", rule="cutoff", min_edge=4, predecessors=99)
    expected = [[stem, "z"] if stem in known else [stem + "z"] for stem in stems]
    assert model.segment_batch([stem + "z" for stem in stems]) == expected


def test_the_first_format_opens():
    model = morfcore.load(FIXTURES / "edges-1.morf")
    assert model.label("zoomed") == [("zoom", "STM"), ("ed", "SUF")]


@pytest.mark.parametrize("method", ["harris", "morseus"])
def test_damaged_tables_are_refused_or_harmless(method):
    header, sections = container.unpack(
        morfcore.train(word_forms(VERBS, "0 ed s"), method).to_bytes()
    )
    chance, refused = random.Random(0), 0
    for name, section in list(sections.items()) * 40:
        at = chance.randrange(len(section) + 1)
        damaged = section[:at] + chance.randbytes(chance.randint(0, 1)) + section[at + 1 :]
        try:
            model = from_bytes(container.pack(header, sections | {name: damaged}))
        except morfcore.MorfcoreError:
            refused += 1
        else:
            assert "".join(model.segment("jumped")) == "jumped"
    assert refused > 30


@pytest.mark.parametrize("method", METHODS)
def test_accuracy_in_english(data, method):
    model = morfcore.train(data / "accuracy/eng/words.txt", method)
    assert morfcore.evaluate(data / "accuracy/eng/dev.tsv", model).f > 0.55
