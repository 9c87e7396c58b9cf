"""The methods bayes and crf, their model, and suggestions."""

import pickle
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from math import exp, log, sqrt
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, CLITICS, FIXTURES, STEMS, all_cuts, many_words, toy_counts

import morfcore
from morfcore import MorfcoreError
from morfcore.core._counter import WordCounts
from morfcore.methods.job import Job
from morfcore.methods.tagging import features
from morfcore.methods.tagging._features import SMOOTHING
from morfcore.methods.tagging._regression import REACH, Regression
from morfcore.methods.tagging._tagger import MORPH_OFFSET, WEIGHT_UNIT
from morfcore.methods.tagging.bayes import COMBINER, BayesSettings, UnsupervisedFit
from morfcore.methods.tagging.combiner import logistic
from morfcore.methods.tagging.evidence import gather
from morfcore.methods.tagging.lbfgs import minimise
from morfcore.methods.tagging.likelihood import Likelihood
from morfcore.methods.tagging.posterior import sample_posterior
from morfcore.methods.tagging.sample import Sample
from morfcore.methods.tagging.shapes import shapes, vowels
from morfcore.methods.tagging.tallies import TALLY_PARAMETERS
from morfcore.methods.tagging.weights import Weights, boundary_scores, feature_keys
from morfcore.models import container
from morfcore.models.model import base_of, from_bytes
from morfcore.orthography._orthography import Orthography

GOLD = {
    stem + case + clitic: [tuple(filter(None, [stem, case, clitic]))]
    for stem in STEMS.split()
    for case in CASES
    for clitic in CLITICS
}
ANNOTATIONS = dict(list(GOLD.items())[::13])


@pytest.fixture(scope="module")
def bayes():
    return morfcore.train(many_words(3000) | toy_counts(), "bayes")


@pytest.fixture(scope="module")
def crf():
    return morfcore.train(toy_counts(), "crf", annotations=ANNOTATIONS, chains=2)


@pytest.fixture(scope="module")
def unsupervised():
    words = WordCounts((toy_counts() | {"a": 1, "x-ray": 1}).items())
    return UnsupervisedFit(words, BayesSettings(), Job(Orthography()))


def literal_probabilities(model, word):
    """Every segmentation scored from the saved sections, as the page on formats defines them."""
    parts = base_of(model).sections()
    ends = pairwise(accumulate(parts["patterns_bytes"], initial=0))
    patterns = [parts["patterns"][start:stop].decode() for start, stop in ends]
    owners = [one for one, count in zip(patterns, parts["taps"], strict=True) for _ in range(count)]
    weights, priors = (np.frombuffer(parts[n], "<i2") / WEIGHT_UNIT for n in ("weights", "priors"))
    scores, padded = Counter(), f" {word} "
    for pattern, offset, weight in zip(owners, parts["offsets"], weights, strict=True):
        for at in range(len(padded) if pattern in padded else 0):
            if padded.startswith(pattern, at):
                span = max(at - 1, 0), min(at + len(pattern) - 1, len(word))
                scores[span if offset == MORPH_OFFSET else at + offset - 1] += weight
    masses = np.zeros(len(word) + 1)
    for morphs in all_cuts(word):
        ends = list(accumulate(map(len, morphs), initial=0))
        score = sum(scores[end] + priors[0] for end in ends[1:-1])
        score += sum(scores[start, stop] + priors[stop - start] for start, stop in pairwise(ends))
        masses[ends] += exp(score)
    return masses[1:-1] / masses[0]


@given(st.lists(st.text("abä𐐨", min_size=1, max_size=6), min_size=1, max_size=8, unique=True))
def test_substrings_have_one_id_each(words):
    sample = Sample(WordCounts((word, 1) for word in words), 100, 0)
    spans = sample.spans(np.arange(len(words)))
    texts = [f" {sample.words[word]} "[i:j] for word, i, j, _ in zip(*spans, strict=True)]
    assert list(sample.strings(spans.ids)) == texts
    assert list(sample.strings(sample.parents[spans.ids])) == [text[:-1] for text in texts]
    ids = np.arange(1, len(sample.counts))
    every = list(sample.strings(ids))
    assert sorted(zip(every, sample.counts[1:], strict=True)) == sorted(Counter(texts).items())
    assert every == sorted(every, key=lambda text: (" " in text, len(text), text))
    assert list(sample.strings(ids[sample.alphabetical(ids)])) == sorted(every)
    endings = sample.strings(np.asarray(sample.table.endings)[1:])
    assert list(endings) == [text[-4:] for text in every if " " not in text]


def test_regression_takes_the_steps_of_adagrad():
    sample = Sample(WordCounts([("abab", 1), ("ba", 1), ("b", 1), ("aabba", 1)]), 100, 0)
    reach, rate, order = REACH, 0.5, np.array([3, 0, 2, 1, 3], np.int32)
    targets = np.random.default_rng(0).random(len(sample.letters), np.float32)
    weights, squares = Counter(), Counter()
    for number in order:
        word = f" {sample.words[number]} "
        spans = [(i, j) for j in range(len(word) + 1) for i in range(max(j - reach, 0), j)]
        cuts = range(2, len(word) - 1)
        features = [(at, "bias") for at in cuts]
        features += [(at, (word[i:j], at - i)) for i, j in spans for at in cuts if i <= at <= j]
        scores = {
            cut: sum(weights[feature] for at, feature in features if at == cut) for cut in cuts
        }
        for at, feature in features:
            error = targets[sample.starts[number] + at] - 1 / (1 + exp(-scores[at]))
            squares[feature] += error**2 + error**4 / (4 * (squares[feature] + 1))  # second order
            weights[feature] += rate * error / sqrt(squares[feature] + 1)
    ids = np.flatnonzero(sample.sizes <= reach)
    regression = Regression(sample.table, ids)
    regression.learn(targets, order, rate)
    features = [(pattern, at) for pattern in sample.strings(ids) for at in range(reach + 1)]
    assert regression.weights[:, : reach + 1].ravel() == pytest.approx(
        [weights[feature] for feature in ["bias", *features[1:]]], abs=1e-5
    )


def test_the_chains_vote_for_whole_analyses(unsupervised):
    sample = unsupervised.sample
    posterior = sample_posterior(sample, 1, 0, Job(Orthography()))
    cuts, kinds, categories = posterior.cuts, posterior.kinds, posterior.categories
    assert cuts**2 == pytest.approx(kinds.sum(0), abs=1e-5)
    assert np.delete(categories.sum(0), sample.pads) == pytest.approx(1)
    assert not cuts[np.r_[sample.pads, sample.starts[:-1] + 1]].any()
    assert cuts[sample.hyphens | np.roll(sample.hyphens, 1)] == pytest.approx(1)
    # A letter's category differs from the last one's only after a cut.
    inside = ~np.isin(np.arange(len(cuts)), np.r_[sample.pads, sample.starts[:-1] + 1])
    changes = np.abs(categories - np.roll(categories, 1, axis=1)).max(0)
    assert (changes <= kinds.sum(0) + 1e-5)[inside].all()


def test_features_match_their_definitions(unsupervised):
    sample, posterior = unsupervised.sample, unsupervised.posterior
    words = list(sample.words)
    cuts = {
        (word[:at], word[at:]): sample.starts[number] + 1 + at
        for number, word in enumerate(words)
        for at in range(1, len(word))
    }

    def share(total, others):
        return total / (others + SMOOTHING)

    def ending(tail):
        return sum(word.endswith(tail) for word in words)

    def branching(head, tail):
        alike = [word for word in words if word.startswith(head) and word != head + tail]
        return share(sum(not word.startswith(head + tail[0]) for word in alike), len(alike))

    def over_peers(cut, side, value):
        peers = [other for other in cuts if other[side] == cut[side] and other != cut]
        return share(sum(value(*peer) for peer in peers), len(peers))

    def cut_elsewhere(*cut):
        return over_peers(cut, 1, lambda *peer: posterior.cuts[cuts[peer]])

    @cache
    def context(cut, before, after):
        return f" {cut[0]}"[::-1][:before], f"{cut[1]} "[:after]

    def alike(cut, *reach):
        return [other for other in cuts if context(other, *reach) == context(cut, *reach)]

    def in_context(cut, before, after, value=lambda *peer: posterior.cuts[cuts[peer]]):
        peers = [other for other in alike(cut, before, after) if other != cut]
        return share(sum(value(*peer) for peer in peers), len(peers))

    @cache
    def branches(head, tail):
        return branching(head, tail) > 0

    local, discounts = features.extract(sample, posterior).local.describe(0, len(words))
    assert not np.delete(local, list(cuts.values()), axis=0).any()
    for head, tail in list(cuts)[::97]:
        cut = head, tail
        expected = [
            1 / len(tail),
            tail in words,
            log(ending(tail)),
            share(ending(head[-1] + tail) - 1, ending(tail) - 1),
            over_peers(cut, 1, lambda head, tail: log(ending(tail) / ending(head[-1] + tail))),
            over_peers(cut, 1, lambda head, _: head in words),
            over_peers(cut, 1, branching),
            cut_elsewhere(*cut),
            over_peers(cut, 0, cut_elsewhere),
            *(in_context(cut, *reach) for reach in ((1, 1), (2, 2), (3, 0), (0, 3), (2, 0))),
            in_context(cut, 2, 0, lambda _, tail: tail in words),
            in_context(cut, 0, 2),
            in_context(cut, 0, 2, lambda head, _: head in words),
        ]
        assert local[cuts[cut], 23:] == pytest.approx(np.array(expected, float), abs=1e-4)
    for cut in list(cuts)[::499]:
        observed = sum(branches(*peer) for peer in alike(cut, 2, 2))
        usual = sum(over_peers(peer, 1, branches) for peer in alike(cut, 2, 2))
        assert discounts[cuts[cut]] == pytest.approx(min(2 * (observed + 3) / (usual + 3), 1), 1e-4)


def test_heads_have_the_features_of_tails_in_a_mirror(unsupervised):
    sample, posterior = unsupervised.sample, unsupervised.posterior
    mirrored = Sample(WordCounts((word[::-1], 1) for word in sample.words), len(sample.words), 0)
    here, there = [], []
    for number, word in enumerate(sample.words):
        first = mirrored.starts[mirrored.numbers[word[::-1]]]
        here += [sample.starts[number] + 1 + at for at in range(1, len(word))]
        there += [first + 1 + len(word) - at for at in range(1, len(word))]
    cuts = np.zeros_like(posterior.cuts)
    cuts[there] = posterior.cuts[here]
    local, _ = features.extract(sample, posterior).local.describe(0, len(sample.words))
    turned = features.extract(mirrored, posterior._replace(cuts=cuts)).local
    assert local[here, 14:23] == pytest.approx(
        turned.describe(0, len(sample.words))[0][there, 23:32], abs=1e-3
    )


def test_the_combiner_matches_its_definition(unsupervised, monkeypatch):
    sample = unsupervised.sample
    found = features.extract(sample, unsupervised.posterior)
    local, discounts = found.local.describe(0, len(sample.words))
    overall = found.overall.clip(COMBINER.lowest, COMBINER.highest)
    biases = COMBINER.biases + overall @ COMBINER.overall
    expected = np.zeros(len(discounts))
    for at in np.flatnonzero(discounts):
        units = biases + sum(local[at - 1 + place] @ COMBINER.local[place] for place in range(3))
        expected[at] = discounts[at] / (1 + exp(-np.r_[units.clip(min=0), 1] @ COMBINER.output))
    monkeypatch.setattr("morfcore.methods.tagging.sample.BLOCK", 7)
    assert COMBINER.probabilities(sample, found) == pytest.approx(expected, abs=1e-4)


def test_boundary_scores_are_the_log_odds_of_the_tagger(unsupervised):
    sample, model = unsupervised.sample, unsupervised.model("bayes", unsupervised.weights, 0.5)
    words = np.arange(0, len(sample.words), 50)
    scores = boundary_scores(sample, unsupervised.weights, words)
    for number in words:
        inside = scores[sample.starts[number] + 2 : sample.starts[number + 1] - 1]
        expected = model.boundary_probabilities(sample.words[number])
        assert logistic(inside) == pytest.approx(expected, abs=0.1)  # small weights are not saved


def test_only_counts_revise_cuts():
    def train(counts):
        return morfcore.train(counts, "bayes", chains=2, threads=1)

    job = Job(Orthography())
    even = dict.fromkeys([*toy_counts(), "missa"], 7)
    assert not len(UnsupervisedFit(WordCounts(even.items()), BayesSettings(), job).revision.keys)
    plain, counted = train(even), train(even | {"missa": 100_000})
    assert max(counted.boundary_probabilities("missa")) < max(plain.boundary_probabilities("missa"))
    assert counted.segment("missa") == ["missa"]
    assert counted.segment("talossa") == ["talo", "ssa"]


def test_the_crf_starts_from_bayes(unsupervised, monkeypatch):
    for least in ("NEGLIGIBLE", "NEGLIGIBLE_IF_LONG"):
        monkeypatch.setattr(f"morfcore.methods.tagging.weights.{least}", 0)
    likelihood = Likelihood(unsupervised.sample, ANNOTATIONS, gather(unsupervised))
    model = unsupervised.model("bayes", unsupervised.weights, 0.5)  # no weights of whole words
    for word, found in zip(ANNOTATIONS, likelihood.probabilities(likelihood.centre), strict=True):
        assert model.boundary_probabilities(word) == pytest.approx(found[:-1], abs=0.01)


def test_bayes_finds_and_labels_morphs(bayes):
    assert morfcore.evaluate(GOLD, bayes).f > 0.8
    assert bayes.label("pursissakin")[1:] == [("ssa", "SUF"), ("kin", "SUF")]
    assert bayes.stems("pöytähan") == ["pöytä"]
    cut = bayes.segment_batch(many_words(3000) | toy_counts())
    assert bayes.lexicon() == Counter(morph for morphs in cut for morph in morphs)


def test_crf_keeps_annotations_and_generalises(crf):
    assert all(tuple(crf.segment(word)) == one for word, (one,) in ANNOTATIONS.items())
    with pytest.warns(morfcore.MorfcoreWarning, match="among the model's annotations"):
        assert morfcore.evaluate(GOLD, crf).f > 0.98
    assert crf.info()["training"]["cross_validated_f"] > 0.9
    odd = ANNOTATIONS | {"talossa": [("t", "alos", "sa")], "x-ray": [("x-ray",)]}
    model = morfcore.train(toy_counts(), "crf", annotations=odd, chains=1, threshold=0.7)
    assert model.segment_batch(["talossa", "x-ray"]) == [["t", "alos", "sa"], ["x-ray"]]
    assert model.info()["settings"]["threshold"] == 0.7


@pytest.mark.parametrize("word", ["pöytällä", "kissakin", "þsta", "a"])
def test_probabilities_match_the_definition(bayes, crf, word):
    for model in (bayes, crf):
        expected = literal_probabilities(model, word)
        assert model.boundary_probabilities(word) == pytest.approx(expected, abs=1e-4)


def test_likelihood_has_the_right_gradient_and_becomes_the_model(unsupervised, monkeypatch):
    monkeypatch.setattr("morfcore.methods.tagging.weights.NEGLIGIBLE_IF_LONG", 0)
    gold = ANNOTATIONS | {"talossa": [("talo", "ssa"), ("talos", "sa")]}
    likelihood = Likelihood(unsupervised.sample, gold, gather(unsupervised))
    point, way = np.random.default_rng(0).normal(0, 0.3, (2, len(likelihood.scales)))
    chosen = np.arange(len(gold)) % 7 != 0
    above, below = (likelihood.loss(point + step * way, chosen)[0] for step in (1e-6, -1e-6))
    assert likelihood.loss(point, chosen)[1] @ way == pytest.approx((above - below) / 2e-6, 1e-4)
    point[-TALLY_PARAMETERS:] = 0  # in training, a word's tallies leave it out
    model = unsupervised.model("crf", likelihood.weights(point), 0.5)
    for word, expected in zip(gold, likelihood.probabilities(point), strict=True):
        assert model.boundary_probabilities(word) == pytest.approx(expected[:-1], abs=0.1)


def test_a_long_pattern_is_saved_only_with_a_large_weight(unsupervised):
    sample = unsupervised.sample
    word = np.array([sample.numbers["talossakin"]])
    values = {" talossa": 0.1, " talossak": 0.4, " talossaki": -0.6}
    ids = np.concatenate([sample.ids(word, 0, len(pattern)) for pattern in values])
    weights = Weights(feature_keys(ids, 4), np.array(list(values.values())))
    saved = unsupervised.model("crf", weights, 0.5).sections()["weights"]
    assert np.frombuffer(saved, "<i2") / WEIGHT_UNIT == pytest.approx([0.1, -0.6], abs=0.01)


def test_a_held_out_word_is_scored_by_the_tallies_of_the_others(unsupervised):
    sample, evidence = unsupervised.sample, gather(unsupervised)
    *others, word = ANNOTATIONS
    chosen = np.arange(len(ANNOTATIONS)) < len(others)

    def trusting_tallies(likelihood):
        point = likelihood.centre.copy()
        point[-TALLY_PARAMETERS:] = np.random.default_rng(0).normal(0, 1, TALLY_PARAMETERS)
        return point

    without = Likelihood(sample, {other: ANNOTATIONS[other] for other in others}, evidence)
    model = unsupervised.model("crf", without.weights(trusting_tallies(without)), 0.5)
    expected = model.boundary_probabilities(word)
    assert expected != pytest.approx(unsupervised.bayes(0.5).boundary_probabilities(word), abs=0.1)
    for analysis in (ANNOTATIONS[word][0], tuple(word)):
        fold = Likelihood(sample, ANNOTATIONS | {word: [analysis]}, evidence).tallying(chosen)
        found = fold.probabilities(trusting_tallies(fold))[-1][:-1]
        assert found == pytest.approx(expected, abs=0.05)


def test_strings_share_a_shape_by_their_vowels_and_consonants():
    words = ["tata", "tätä", "kaka", "takä", "ätäk", "atak"]
    sample = Sample(WordCounts((word, 1) for word in words), len(words), 0)
    assert set(map(chr, vowels(sample))) == {"a", "ä"}
    ids = sample.ids(np.array([sample.numbers[word] for word in words]), 1, np.array(5))

    def like_tata(kind):
        numbers = kind.features.at(feature_keys(ids, MORPH_OFFSET))
        return [word for word, number in zip(words, numbers, strict=True) if number == numbers[0]]

    syllabic, by_consonants, by_vowels, *_ = map(like_tata, shapes(sample))
    assert syllabic == ["tata", "tätä", "kaka", "takä"]
    assert by_consonants == ["tata", "tätä"]
    assert by_vowels == ["tata", "kaka"]


def test_a_few_annotations_move_the_crf_part_of_the_way(monkeypatch):
    def probability_of_an_odd_cut():
        odd = {word: [(word[0], word[1:])] for word in ["talossa", "talolla", "talokin"]}
        model = morfcore.train(toy_counts(), "crf", annotations=odd, chains=1)
        return model.boundary_probabilities("talosta")[0]

    doubting = probability_of_an_odd_cut()
    monkeypatch.setattr("morfcore.methods.tagging.crf.FEWEST_TO_TRUST", 1)
    assert doubting < probability_of_an_odd_cut()


def test_minimise_finds_the_bottom_of_a_narrow_valley():
    scales = np.geomspace(1, 300, 20)
    found = minimise(lambda x: (scales @ (x - 1) ** 2, 2 * scales * (x - 1)), np.zeros(20), 1e-9)
    assert found == pytest.approx(np.ones(20), abs=1e-3)


@given(word=st.text("taloskinä\u0308-, \0", max_size=90) | st.text(), at=st.floats(0.01, 0.99))
def test_cuts_are_the_probabilities_above_the_threshold(bayes, crf, word, at):
    for model in (bayes.with_threshold(at), crf.with_threshold(at)):
        morphs, odds = model.segment(word), model.boundary_probabilities(word)
        assert "".join(morphs) == word
        assert [morph for morph, _ in model.label(word)] == morphs
        assert len(odds) == max(len(word) - 1, 0)
        if Orthography().fold(word) == word:
            cuts = [place for place, odd in enumerate(odds, 1) if odd > at]
            assert cuts == list(accumulate(map(len, morphs)))[:-1]


def test_decomposed_letters_and_unseen_punctuation(bayes):
    first, second, *rest = bayes.boundary_probabilities("kylässä")
    decomposed = bayes.boundary_probabilities("kyla\u0308ssa\u0308")
    assert decomposed == [first, second, rest[0], 0, *rest[1:], 0]
    assert bayes.segment("(talossa),") == ["(", *bayes.segment("talossa"), ")", ","]


def test_a_hyphen_that_training_never_saw_is_no_stem(bayes, crf):
    for model in (bayes, crf):
        assert ("-", "ZZZ") in model.label("talo-talossa")
        assert model.stems("talo-talossa") == ["talo", "talo"]


def test_a_word_that_is_shorter_than_a_stem_stays_whole():
    stems = {word[:6] for word in many_words(1500)} | set("klt")
    model = morfcore.train(
        {stem + end: 1 for stem in sorted(stems) for end in "aio"}, "bayes", chains=2
    )
    assert model.segment_batch(["ka", "li", "to"]) == [["ka"], ["li"], ["to"]]
    assert model.segment(max(sorted(stems), key=len) + "o")[-1] == "o"


def test_with_threshold_leaves_the_model_alone(bayes):
    before = bayes.to_bytes()
    eager = pickle.loads(pickle.dumps(bayes.with_threshold(0.001)))
    assert len(eager.segment("talossa")) > len(bayes.segment("talossa"))
    assert bayes.to_bytes() == before
    with pytest.raises(MorfcoreError, match="threshold must be above 0 and below 1"):
        bayes.with_threshold(1)


def test_only_the_seed_changes_the_model():
    def trained(**options):
        return morfcore.train(toy_counts(), "crf", annotations=ANNOTATIONS, chains=3, **options)

    assert trained(threads=1).to_bytes() == trained(threads=2).to_bytes()
    assert base_of(trained(seed=-1)).sections() != base_of(trained()).sections()


@pytest.mark.parametrize(
    "words",
    [
        ["a"],
        ["-" * 40],
        ["a" * 40, "a-"],
        [chr(0x4E00 + i) + chr(0x4E00 + i // 9) for i in range(3000)],
    ],
)
def test_odd_lists(words):
    counts = dict.fromkeys(words, 2**50)
    for method, gold in (("bayes", None), ("crf", {"ab": [["a", "b"]]})):
        model = morfcore.train(counts, method, annotations=gold, chains=1)
        assert all("".join(model.segment(word)) == word for word in [*words, "ab" * 5000])
        assert all(0 <= odd <= 1 for odd in model.boundary_probabilities(words[0] + "ab"))


def test_limits():
    model = morfcore.train({"a" * 41: 9, "talo": 5, "juna": 1}, "bayes", sample_size=3)
    assert "".join(model.segment("talo")) == "talo"
    assert model.info()["training"] == {"words": 3, "sampled_words": 1}  # a part of the longest
    with pytest.raises(MorfcoreError, match="no annotation is of use"):
        morfcore.train(toy_counts(), "crf", annotations={"a": [["a"]]})


@pytest.mark.parametrize(
    "name",
    ["patterns", "patterns_bytes", "taps", "offsets", "weights", "priors", "morphs", "counts"],
)
def test_malformed_sections_are_refused(crf, name):
    header, sections = container.unpack(crf.to_bytes())
    damages = [sections[name][:-4]] + [b"\x3e" * len(sections[name])] * (name == "offsets")
    for damaged in damages:
        with pytest.raises(MorfcoreError, match="malformed"):
            from_bytes(container.pack(header, sections | {name: damaged}))


def test_a_released_model_opens():
    model = morfcore.load(FIXTURES / "tagger-1.morf")
    assert model.segment("talossa") == ["talo", "ssa"]


def test_addresses_are_not_suggested():
    addresses = {f"{word}-{word[::-1]}_2024": 5 for word in list(toy_counts())[::4]}
    assert not addresses.keys() & morfcore.suggest(toy_counts() | addresses, size=5).keys()


def test_suggestions_are_varied_and_new():
    found = morfcore.suggest(toy_counts(), size=16)
    assert len(found) == 16
    assert len({GOLD[word][0][0] for word in found}) >= 12
    rest = morfcore.suggest(toy_counts(), annotations=found, size=1000, chains=1)
    assert sorted([*found, *rest]) == sorted(toy_counts())
    with pytest.raises(MorfcoreError, match="left to annotate"):
        morfcore.suggest({"a": 1})


def test_the_annotation_loop_by_commands(run):
    run("suggest", "words.txt", "--size", 30, "--chains", 1, "-o", "next.tsv")
    words = [line.split("\t")[0] for line in Path("next.tsv").read_text("utf-8").splitlines()]
    corrected = "".join(f"{word}\t{' '.join(GOLD[word][0])}\n" for word in words)
    Path("done.tsv").write_text(corrected, "utf-8")
    for annotations in ("next.tsv", "done.tsv"):
        run("train", "words.txt", "--method=crf", "--annotations", annotations, "-o", "m.morf")
    assert run("segment", "m.morf", stdin="saunassakin\n") == "sauna@@ ssa@@ kin\n"
    assert "needs annotations" in run("train", "words.txt", "--method=crf", "-o", "x", fails=True)
    refusal = run("suggest", "words.txt", "--annotations=done.tsv", "-o", "done.tsv", fails=True)
    assert "already reads" in refusal


def test_accuracy_on_a_real_language(data):
    folder = data / "accuracy" / "tur"
    options = {"sample_size": 8000, "chains": 2}
    model = morfcore.train(folder / "words.txt", "bayes", **options)
    scores = morfcore.evaluate(folder / "dev.tsv", model)  # the combiner has seen train.tsv
    assert min(scores.precision, scores.recall) > 0.65


def test_english_endings_and_everyday_words_stay_whole():
    pytest.importorskip("wordfreq")
    model = morfcore.train("wordfreq:en", "bayes", sample_size=30_000)
    cut = model.segment_batch(["darkness", "walked", "talking"])
    assert cut == [["dark", "ness"], ["walk", "ed"], ["talk", "ing"]]
    everyday = ["father", "mother", "because", "hundred", "said", "is", "else"]
    assert model.segment_batch(everyday) == [[word] for word in everyday]


def test_a_short_piece_of_a_stem_is_an_affix(data):
    model = morfcore.train(data / "accuracy/zul/words.txt", "bayes", sample_size=10_000)
    assert model.label("ukufunda")[-2:] == [("fund", "STM"), ("a", "SUF")]


def test_parts_of_compounds_are_stems_and_inner_endings_are_not(data):
    model = morfcore.train(data / "accuracy-wide/deu/words.txt", "bayes", sample_size=20_000)
    labels = base_of(model).labelled_lexicon()
    for morph, wanted in {"hand": "STM", "punkt": "STM", "ungs": "SUF", "ver": "PRE"}.items():
        assert max(("PRE", "STM", "SUF"), key=lambda tag: labels.get((morph, tag), 0)) == wanted


def test_suggest_keeps_a_file_that_may_hold_corrections(run):
    Path("mine.tsv").write_text("talossa\ttalo ssa\n")
    assert "may hold your corrections" in run("suggest", "words.txt", "-o", "mine.tsv", fails=True)
    assert Path("mine.tsv").read_text() == "talossa\ttalo ssa\n"
