"""The methods of vocabulary expansion, through `expand`."""

import random
import subprocess
import sys
from math import exp

import pytest
from support import many_words, toy_counts

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.core._counter import WordCounts
from morfcore.expansion import candidates, ensemble, mixture
from morfcore.expansion.table import METHODS

MISSING = set(random.Random(0).sample(sorted(toy_counts()), 60))
KNOWN = {word: count for word, count in toy_counts().items() if word not in MISSING}
JUNK = "1 22 a1 3b , . - ' (talo) talo- puu, e-kirja\n"


@pytest.fixture(autouse=True)
def small_mixture(monkeypatch):
    monkeypatch.setattr(mixture, "SMALLEST_SIZE", 1000)
    monkeypatch.setattr(candidates, "SUFFIX_SURPLUS", 2000)
    monkeypatch.setattr(ensemble, "STEPS", 3000)


@pytest.mark.parametrize("method", METHODS)
def test_words_are_new_distinct_ranked_and_right(method):
    text = [" ".join(KNOWN), JUNK * 30]
    options = {"method": method, "format": "text"}
    if method == "affix":  # the fixed affixes of so regular a language give few words
        options |= {"affixes": "bigram", "rerank": "product"}
    ranking = morfcore.expand(text, 300, threads=1, **options)
    words, scores = zip(*ranking, strict=True)
    assert len(set(words)) == 300
    assert not set(words) & {*" ".join(text).split(), *morfcore.count(text, format="text")}
    assert all(part.isalpha() for word in words for part in word.split("-"))
    assert list(scores) == sorted(scores, reverse=True)
    assert sum(map(exp, scores)) < 1
    assert len(MISSING & set(words)) >= 50
    assert morfcore.expand(text, 300, threads=3, **options) == ranking


@pytest.mark.parametrize("method", ["mixture", "paper"])
def test_a_small_model_stops_and_says_so(method):
    with pytest.warns(MorfcoreWarning, match=r"only \d+ new words of the 500"):
        ranking = morfcore.expand(["a"], 500, method=method)
    assert 0 < len(ranking) < 500
    assert all(set(word) == {"a"} and word != "a" for word, _ in ranking)


@pytest.mark.parametrize("method", ["mixture", "paper", "class", "syllable"])
def test_long_tokens_large_counts_and_large_alphabets(method):
    chance = random.Random(0)
    letters = [chr(0x4E00 + i) for i in range(3000)]
    words = {"".join(chance.choices(letters, k=chance.randint(1, 3))): 1 for _ in range(2000)}
    assert len(morfcore.expand(words | {"x" * 5000: 1, "talo": 2**62}, 50, method=method)) == 50


@pytest.mark.parametrize(
    "change",
    [
        {"seed": -1},
        {"alpha": 0.1},
        {"order": 1},
        {"hidden": 3},
        {"classes": 1},
        {"weight": 0.9},
        {"class_weight": 0.5},
    ],
)
def test_each_setting_has_an_effect(change):
    words = many_words(300)
    assert morfcore.expand(words, 20, method="paper", **change) != morfcore.expand(
        words, 20, method="paper"
    )


def test_samples_bound_the_list():
    with pytest.warns(MorfcoreWarning, match="more text or samples"):
        assert len(morfcore.expand(KNOWN, 100, method="trigram", samples=10)) == 10


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (KNOWN, {"method": "best"}, "method must be one of"),
        (KNOWN, {"size": 0}, "size must be from 1"),
        (KNOWN, {"order": 4}, "mixture has no setting 'order'"),
        (KNOWN, {"method": "rnn", "arpa": "x"}, "no n-gram model"),
        (KNOWN, {"transcripts": True}, "running text"),
        ({"12": 1, "?": 1}, {}, "no word"),
    ],
)
def test_refusals(source, options, cause):
    with pytest.raises(MorfcoreError, match=cause):
        morfcore.expand(source, **options)


def test_the_mixture_beats_the_paper_on_real_text(data):
    train, dev = (data / "expansion/ben" / name for name in ("train.txt", "dev.txt"))
    paper, mixed = (
        morfcore.oov_rates(train, dev, morfcore.expand(train, 5000, method=method))[
            -1
        ].type_reduction
        for method in ("paper", "mixture")
    )
    assert mixed > 1.2 * paper > 10


def test_the_ensemble_ranks_better_than_the_letter_model_alone(monkeypatch):
    words = many_words(3000)
    missing = set(list(words)[2000:])
    known = {word: count for word, count in words.items() if word not in missing}

    def hits():
        return len(missing & dict(morfcore.expand(known, 1000, threads=1)).keys())

    with_ensemble = hits()
    monkeypatch.setattr(mixture, "FEWEST_POSITIVES", 10**9)
    assert with_ensemble > 1.1 * hits() > 0


def test_the_folds_divide_the_rare_words():
    rare = {f"rare{i}": 1 for i in range(200)}
    words = WordCounts(({f"common{i}": 9 for i in range(100)} | rare).items())
    folds = mixture.held_out_folds(words, seed=0)
    assert list(map(len, folds)) == [40] * 5
    assert {words[id] for fold in folds for id in fold} == set(rare)


def test_a_method_is_imported_only_when_used():
    script = "import sys, morfcore; morfcore.expand(['a'], 1, method='rnn'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name, module in METHODS.items() if module in loaded] == ["rnn"]


def test_a_long_list_and_its_folds_do_without_the_detailed_models(monkeypatch):
    words = many_words(3000)
    monkeypatch.setattr(mixture, "LONGEST_DETAILED", len(words) - 1)  # the folds are shorter
    monkeypatch.delattr(candidates, "detailed_scorers")
    assert len(morfcore.expand(words, 100)) == 100


def test_a_very_long_list_keeps_the_models_of_its_fold_and_gives_no_held_out_word(monkeypatch):
    monkeypatch.setattr(mixture, "LONGEST_RETRAINED", 0)
    words = many_words(3000)
    known = dict(list(words.items())[:2000])
    ranking = morfcore.expand(known, 1000, threads=1)
    assert len(dict(ranking).keys() - known.keys()) == 1000
    assert dict(ranking).keys() & words.keys()
    assert morfcore.expand(known, 1000, threads=3) == ranking
