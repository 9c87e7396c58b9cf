"""`BaselineModel`, as scripts use it."""

import random

import pytest
from support import many_words

from morfcore import morfessor

WORKED = ["3 walk", "2 walk ed", "1 walk ing", "4 talk ed", "1 talk s", "12 the"]


def test_a_worked_example():
    model = morfessor.BaselineModel()
    model.load_segmentations((int(c), "".join(m), m) for c, *m in map(str.split, WORKED))
    assert model.get_cost() == pytest.approx(157.0201372199337, rel=1e-12)
    assert model.viterbi_segment("walker") == (["walk", "er"], pytest.approx(16.14119977111033))
    assert model.viterbi_segment("walker", 0) == (
        ["walk", "e", "r"],
        pytest.approx(52.91852296674264),
    )
    assert model.forward_logprob("walker") == pytest.approx(10000.753489830635)
    assert (model.viterbi_segment("")[0], model.segment("walked")) == ([], ["walk", "ed"])
    with pytest.raises(KeyError):
        model.segment("talking")
    with pytest.raises(ValueError, match="empty"):
        morfessor.BaselineModel().viterbi_segment("walk")


def test_the_global_seed_decides():
    def trained(seed):
        random.seed(seed)
        model = morfessor.BaselineModel()
        model.load_data([(1, word) for word in many_words(2000)], init_rand_split=0.2)
        return model.train_batch()

    assert trained(1) == trained(1) != trained(2)


def test_names_that_scripts_reach_for():
    model = morfessor.BaselineModel(corpusweight=0.5)
    model.load_data([(2, "talo"), (1, "talossa")])
    assert (model._corpus_coding.weight, model._corpus_coding.boundaries) == (0.5, 3)
    model._corpus_coding.weight = 2.0
    model.train_batch()
    assert model.get_corpus_coding_weight() == 2.0
    model.make_segment_only()
    assert morfessor.baseline.SegmentOnlyModelException is morfessor.SegmentOnlyModelException
    with pytest.raises(morfessor.exception.SegmentOnlyModelException):
        model.get_compounds()
    utils = morfessor.utils
    assert (utils.zlog(0), utils.zlog(0.5)) == (utils.LOGPROB_ZERO, pytest.approx(0.693147))
    assert list(utils.ngrams("abc")) == [("a", "b"), ("b", "c")]
    assert utils.minargmin([3, 1, 1]) == (1, 1)


def test_an_updater_that_no_model_file_could_name_is_refused():
    class Own(morfessor.FixedCorpusWeight):
        pass

    with pytest.raises(morfessor.MorfessorException, match="four updaters"):
        morfessor.BaselineModel(corpusweight=Own(1.0))
