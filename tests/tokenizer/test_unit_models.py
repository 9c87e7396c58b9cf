"""The encoder's kernels against literal BPE and Viterbi, on random models."""

import mmap
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from threading import Barrier

import numpy as np
import pytest

from morfcore import MorfcoreError
from morfcore.tokenizer.runtime import encoders
from morfcore.tokenizer.runtime._decoding import Decoder
from morfcore.tokenizer.runtime._units import Pattern, split_units
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.types.bpe import BYTE_LETTERS, BpePipeline
from morfcore.tokenizer.types.unigram import UnigramPipeline

LETTERS = "abcä語"
LENGTHS = [1, 2, 5, 9, 14, 15, 16, 30, 31, 32, 33, 64, 300]


def random_words(rng, count, letters=LETTERS):
    return ["".join(rng.choices(letters, k=rng.choice(LENGTHS))) for _ in range(count)]


def as_tokens(word):
    return [BYTE_LETTERS[byte] for byte in word.encode()]


def random_bpe(rng):
    """Its merges are in no order that training could give, and several may make one token."""
    made, merges = list(dict.fromkeys(as_tokens(LETTERS))), {}
    while len(merges) < 150:
        pair = rng.choice(made[:25]), rng.choice(made[:25])
        merges[pair] = None
        made += ["".join(pair)] if "".join(pair) not in made else []
    tokens, shuffled = list(dict.fromkeys(BYTE_LETTERS + made)), rng.sample(list(merges), 150)
    return BpePipeline(tokens, {}, frozenset(), Pattern.GPT2, Normalizer(), merges=shuffled)


def literal_bpe(word, pipeline):
    ranks, symbols = {pair: rank for rank, pair in enumerate(pipeline.merges)}, as_tokens(word)
    while found := [(ranks[p], at) for at, p in enumerate(pairwise(symbols)) if p in ranks]:
        at = min(found)[1]
        symbols[at : at + 2] = [symbols[at] + symbols[at + 1]]
    return symbols


def random_unigram(rng):
    """Whole scores make ties common, and one letter is in tokens without being one."""
    found = {"".join(rng.choices(LETTERS, k=rng.randint(1, 4))) for _ in range(120)} - {"c"}
    tokens = ["<unk>", *sorted(found)]
    scores = [-float(rng.randint(1, 5)) for _ in tokens]
    return UnigramPipeline(tokens, {}, frozenset(), Pattern.WORDS, Normalizer(), scores=scores)


def literal_viterbi(word, pipeline):
    scores, best = dict(zip(pipeline.tokens, pipeline.scores, strict=True)), [(0, [])]
    for stop in range(1, len(word) + 1):
        steps = [(at, word[at:stop]) for at in range(max(stop - 4, 0), stop)]
        paths = [(best[at][0] + scores[t], [*best[at][1], t]) for at, t in steps if t in scores]
        if word[stop - 1] not in scores:
            score, path = best[-1]
            fused = path if path[-1:] == ["<unk>"] else [*path, "<unk>"]
            paths.append((score + min(scores.values()) - 10, fused))
        best.append(max(paths, key=lambda path: path[0]))
    return best[-1][1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("make", "literal"), [(random_bpe, literal_bpe), (random_unigram, literal_viterbi)]
)
def test_ids_are_those_of_the_literal_algorithm(make, literal, seed):
    rng = random.Random(seed)
    pipeline = make(rng)
    words = [*random_words(rng, 200, LETTERS + "z"), "a" * 1023, "a" * 1024, "ab" * 600]
    expected = [literal(word, pipeline) for word in words]
    codec = Codec(pipeline)
    for _ in range(2):  # the second time, from the cache
        found = codec.encode_batch(words * 3)
        assert [[pipeline.tokens[id] for id in ids] for ids in found] == expected * 3


@pytest.mark.parametrize("cache_bytes", [1 << 12, 1 << 18, 1 << 24])
@pytest.mark.parametrize("make", [random_bpe, random_unigram])
def test_a_cache_that_threads_crowd_changes_no_id(make, cache_bytes, monkeypatch):
    rng = random.Random(0)
    pipeline = make(rng)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(1, 12))) for _ in range(60_000)]
    texts = [" ".join(rng.choices(words, k=2000)) for _ in range(100)]
    units = [unit for text in texts for unit in split_units(text, pipeline.pattern)]
    distinct = list(dict.fromkeys(units))
    ids = dict(zip(distinct, Codec(pipeline).encode_batch(distinct, 1), strict=True))
    monkeypatch.setattr(encoders, "CACHE_BYTES", cache_bytes)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(Codec(pipeline).encode, texts))
    assert np.array_equal(np.concatenate(found), np.concatenate([ids[unit] for unit in units]))


def test_of_threads_that_outgrow_the_cache_together_one_copies_it(monkeypatch):
    rng, meeting, sizes, tables = random.Random(0), Barrier(2, timeout=60), [], []
    monkeypatch.setattr(encoders, "CACHE_BYTES", 1 << 26)  # the first table has 128 KB
    codec = Codec(random_bpe(rng))
    texts = [" ".join("".join(rng.choices("ab", k=40)) for _ in range(2000)) for _ in range(2)]

    class SlowMap(mmap.mmap):
        def __init__(self, _file, size, **_options):
            sizes.append(size)
            if 1.2 * 2**20 <= size < 1.21 * 2**20:  # the second table, with its slots
                tables.append(self)
                meeting.wait()

    monkeypatch.setattr(mmap, "mmap", SlowMap)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(codec.encode, texts))
    if not sizes:
        pytest.skip("the checked build maps no memory")
    assert sorted(any(table[:]) for table in tables) == [False, True]


@pytest.mark.parametrize("form", ["none", "nfc"])
def test_only_normal_texts_are_spared_the_normalizer(form):
    normalizer, rng = Normalizer(form, sign_is_space=True), random.Random(0)
    pipeline = random_bpe(rng)
    plain, codec = Codec(pipeline), Codec(replace(pipeline, normalizer=normalizer))
    letters = "a ▁—語\u0301\u0323\u05b0\u05b1\u212b\u1100\u1161"
    texts = ["".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(9000)]
    expected = [plain.encode(normalizer.apply(text)).tolist() for text in texts]
    assert [codec.encode(text).tolist() for text in texts] == expected
    ids, _ = codec.encoders.encode_many("\n".join(texts).encode(), codec.template, 1)
    assert ids.tolist() == [id for one in expected for id in one]


@pytest.mark.parametrize("convert", [list, tuple, iter, np.array, lambda ids: list(np.array(ids))])
@pytest.mark.parametrize("kind", ["<u2", ">u2", "i4", "u4", "i8", "u8", "u1"])
def test_any_sequence_of_whole_numbers_decodes(convert, kind):
    codec = Codec(random_bpe(random.Random(0)))
    ids = np.array(list("xä語".encode()), kind)
    assert codec.decode(convert(ids)) == codec.decode(np.repeat(ids, 2)[::2]) == "xä語"


@pytest.mark.parametrize("mask", [[True, False], np.array([True, False])])
def test_a_mask_is_not_decoded(mask):
    with pytest.raises(MorfcoreError, match="ids must be"):
        Codec(random_bpe(random.Random(0))).decode(mask)


def test_threads_share_a_decoder_while_its_memory_grows():
    spellings = ["ab", "cd", "ef", "gh"]
    sequences = [[id] * size for size in (5_000, 11_000, 23_000, 50_000) for id in range(4)]
    expected = [spellings[ids[0]] * len(ids) for ids in sequences]
    with ThreadPoolExecutor(4) as threads:
        for _ in range(100):
            decoder = Decoder(map(str.encode, spellings), False, ())
            assert list(threads.map(decoder.decode, sequences)) == expected
