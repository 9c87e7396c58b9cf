"""The kernels take any arguments, or refuse them."""

import random
from contextlib import suppress

import numpy as np
import pytest

from morfcore.core._strings import Strings
from morfcore.tokenizer.runtime._bpe import BpeUnits
from morfcore.tokenizer.runtime._encoding import Encoder, Encoders, Template
from morfcore.tokenizer.runtime._passages import Passages
from morfcore.tokenizer.runtime._unigram import UnigramUnits
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers._candidates import find_candidates
from morfcore.tokenizer.trainers._merging import Merger
from morfcore.tokenizer.trainers._unit_lattices import FALLBACKS, CandidateTrie, Column
from morfcore.tokenizer.types.bpe import BYTE_LETTERS

LETTERS = "ab ä語😀\0"
ROUNDS = 300
CODE_POINTS = 0x110000


def strings(draw):
    sizes = draw.choices([1, 2, 3, 9, 90], [9, 9, 9, 3, 1], k=draw.randrange(9))
    return sorted({"".join(draw.choices(LETTERS, k=size)) for size in sizes})


def numbers(draw, count, kind, choices):
    """Now and then there is one too many."""
    return np.array(draw.choices(choices, k=count + (draw.random() < 0.05)), kind)


def bpe(draw):
    merges = [
        draw.choices([-1, 97, 98, 256, 257, 2**21], [1, 30, 30, 30, 30, 1], k=3) for _ in "abc"
    ]
    return BpeUnits(np.array(merges, np.int32), numbers(draw, 256, np.int32, [97, 98]))


def unigram(draw):
    tokens = strings(draw)
    scores = numbers(draw, len(tokens), float, [-1, -9, 0, 1e308, -np.inf, np.nan])
    ids, byte_ids = (
        numbers(draw, n, np.int32, [-1, 5]) for n in (len(tokens), draw.choice((0, 256)))
    )
    return UnigramUnits(Strings(tokens), ids, scores, byte_ids, 0, draw.choice((-20, -np.inf)))


@pytest.mark.parametrize("make", [bpe, unigram])
def test_a_model_gives_at_most_an_id_a_byte(make):
    draw, encoded = random.Random(0), 0
    for _ in range(ROUNDS):
        with suppress(ValueError, OverflowError):
            passages = Passages(Strings([]), np.zeros(0, np.int32), Normalizer())
            encoder = Encoder(passages, draw.choice(list(Pattern)), make(draw))
            text = "".join(strings(draw))
            ids = Encoders([encoder].pop, 1 << 20).encode(text, Template([], []), 1)
            assert bool(text) <= len(ids) <= len(text.encode())
            encoded += 1
    assert ROUNDS / 2 < encoded < ROUNDS


def test_training_takes_any_units():
    draw, trained = random.Random(0), 0
    for _ in range(ROUNDS):
        texts = strings(draw)
        units, places = Strings(texts), len("".join(texts).encode()) + 1
        weights = numbers(draw, len(texts), float, [1, 2.5, 1e9])
        with suppress(ValueError):
            counts, banned = numbers(draw, len(texts), float, [1, 9]), np.zeros(CODE_POINTS, "u1")
            found, _ = find_candidates(units, weights, counts, 2, 2, banned, 0, CODE_POINTS)
            assert set("".join(texts)) <= set(found)
            cuts = numbers(draw, places, np.uint8, [0, 1])
            rules = {"least_count": 1, "barred_starts": [], "cuts": cuts, "penalty": 4}
            Merger(units, weights, weights, BYTE_LETTERS, **rules).learn(places)
            trie = CandidateTrie(found, numbers(draw, len(found), np.uint8, [0, 1]))
            lattices = trie.lattices(units, weights, weights, cuts.astype("f4"), 0, 1).copy()
            count, lengths = FALLBACKS + len(found), np.zeros(len(texts), np.uint8)
            table, costs = np.zeros((count, Column.COLUMNS)), np.ones(count, "f4")
            lattices.narrow(np.ones(count, np.uint8))
            lattices.appraise(weights, costs, np.ones(count, np.uint8), table, lengths)
            lattices.add_gradient(weights, np.ones(count), costs, np.zeros(count), 0, 1)
            assert table[:, Column.USES].sum() >= weights.sum()
            trained += 1
    assert ROUNDS / 2 < trained < ROUNDS
