"""The trainers' kernels beside slow, literal versions."""

import random
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np
import pytest

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.models.loading import as_model
from morfcore.tokenizer.trainers._candidates import LONGEST_TOKEN
from morfcore.tokenizer.trainers._merging import Merger
from morfcore.tokenizer.trainers.boundaries import OUTSIDE, boundary_probabilities
from morfcore.tokenizer.trainers.runs import RunningSum, sum_counts
from morfcore.tokenizer.trainers.units import Units, highest
from morfcore.tokenizer.types.bpe import BYTE_LETTERS


def words(draw, count, letters="aab", longest=12):
    return ["".join(draw.choices(letters, k=draw.randint(1, longest))) for _ in range(count)]


def pair_tallies(rows, weights, counts, cuts, penalty):
    """The score and the count of each pair in rows of tokens."""
    scores, occurrences, start = Counter(), Counter(), 0
    for row, weight, count in zip(rows, weights, counts, strict=True):
        edges = [*accumulate(map(len, row), initial=start)]
        for at, pair in enumerate(pairwise(row)):
            crosses = cuts[edges[at + 1]] and not (cuts[edges[at]] and cuts[edges[at + 2]])
            scores[pair] += weight * (1 - penalty if crosses else 1)
            occurrences[pair] += count
        start = edges[-1]
    return scores, occurrences


def merged(row, pair):
    result = []
    for token in row:
        if result and (result[-1], token) == pair:
            result[-1] += token
        else:
            result.append(token)
    return result


@pytest.mark.parametrize("seed", range(40))
def test_each_merge_takes_a_best_pair_that_is_allowed(seed):
    draw = random.Random(seed)
    texts = words(draw, 25, draw.choice(["aab", "abc", "a"]), draw.choice([6, 50]))
    weights, counts = (np.array(draw.choices([1.0, 2.0, 7.0], k=len(texts))) for _ in "wc")
    cuts = np.array(draw.choices([0, 1], k=len("".join(texts)) + 1), np.uint8)
    penalty, least, known = draw.choice([0, 1, 4]), draw.choice([1, 5]), [*BYTE_LETTERS, "bb"]
    rules = {"least_count": least, "barred_starts": ["ba"], "cuts": cuts, "penalty": penalty}
    merger = Merger(Strings(texts), weights, counts, known, **rules)
    rows = [list(text) for text in texts]
    while True:
        scores, occurrences = pair_tallies(rows, weights, counts, cuts, penalty)
        allowed = {
            (left, right): score
            for (left, right), score in scores.items()
            if occurrences[left, right] >= least
            and left + right not in known
            and len(left + right) <= LONGEST_TOKEN
            and not left.startswith("ba")
        }
        if not allowed:
            break
        (pair,) = merger.learn(1)
        assert allowed[pair] == max(allowed.values())
        known.append("".join(pair))
        rows = [merged(row, pair) for row in rows]
    assert merger.learn(1) == []
    assert merger.saved == weights @ [len(a) - len(b) for a, b in zip(texts, rows, strict=True)]


@pytest.mark.parametrize("factor", [2.0**-30, 2.0**50])
def test_merges_do_not_depend_on_the_scale_of_the_weights(factor):
    draw = random.Random(0)
    texts = Strings(words(draw, 200, "abc"))
    counts = np.array(draw.choices([1.0, 2.0, 7.0], k=len(texts)))

    def merges(weights):
        return Merger(texts, weights, counts, BYTE_LETTERS, least_count=1, barred_starts=[]).learn(
            50
        )

    assert merges(factor * counts) == merges(counts)


@pytest.mark.parametrize("first", [[-1, 97], [97, 256], [97, -2], [97]])
def test_merging_refuses_wrong_first_tokens(first):
    rules = {"least_count": 1, "barred_starts": [], "first": np.array(first, np.int32)}
    with pytest.raises(ValueError, match="token"):
        Merger(Strings(["aa"]), np.ones(1), np.ones(1), BYTE_LETTERS, **rules)


def test_runs_add_up_as_counters_do():
    draw, total, expected = random.Random(0), RunningSum(), Counter()
    for _ in range(30):
        parts = [Counter(words(draw, draw.choice([0, 3, 200]), "aä\0語", 5)) for _ in range(3)]
        total.add(sum_counts([WordCounts(part.items()) for part in parts]))
        expected = sum(parts, expected)
    texts, (counts,) = total.total()
    assert [*zip(texts, counts, strict=True)] == sorted(expected.items())


@pytest.mark.parametrize("most", [1, 10, 300, 999])
def test_a_sample_keeps_the_heavy_units_and_the_total_weight(most):
    counts = np.ceil(2000 / np.random.default_rng(0).permutation(np.arange(1, 1001)))
    units = Units.weighed(Strings(f"{id:04}" for id in range(1000)), counts, counts)
    sample = units.sample(most + 1)
    ids, threshold = [*map(int, sample.texts)], sample.weights.min()
    assert most <= len(ids) <= most + 1
    assert set(np.flatnonzero(counts > threshold)) <= set(ids)
    assert sample.weights.sum() == pytest.approx(counts.sum(), abs=1.001 * threshold)
    assert (sample.counts == counts[ids]).all()


@pytest.mark.parametrize("count", [0, 1, 17, 50, 60])
def test_the_highest_values_are_those_of_a_stable_sort(count):
    values = np.array(random.Random(0).choices([-1, 0, 2.5, np.inf], k=50))
    expected = np.argsort(-values, kind="stable")[:count]
    assert np.flatnonzero(highest(values, count)).tolist() == sorted(expected)


@pytest.mark.parametrize("method", ["bayes", "baseline", "harris"])
def test_boundaries_in_units_are_those_of_their_words(method):
    stems = words(random.Random(0), 200, "aeiklmnstä", 6)
    listed = [stem + ending for stem in stems for ending in ("", "ssä", "lle", "kin")]
    model = as_model(morfcore.train(listed, method))
    texts = [*(f" {word}" for word in listed), *map(str.title, stems), "12", ".a"]
    units = Units.weighed(Strings(texts), np.ones(len(texts)), np.ones(len(texts)))

    def probabilities(word):
        if "boundary_probabilities" in model.abilities:
            return model.boundary_probabilities(word)
        ends = set(accumulate(map(len, model.segmenter.segment(word))))
        return [float(at in ends) for at in range(1, len(word))]

    expected = []
    for text in texts:
        word = text.lstrip(" .12")
        before_letters = [OUTSIDE, *probabilities(word)] if word else []
        expected += [OUTSIDE] * (len(text) - len(word))
        for letter, before in zip(word, before_letters, strict=True):
            expected += [before, *[OUTSIDE] * (len(letter.encode()) - 1)]
    found = boundary_probabilities(units, model, 2)
    assert found.tolist() == pytest.approx([*expected, OUTSIDE], abs=1e-6)
