"""Text to token ids and back."""

import gc
import pickle
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TEXTS_WITH_MARKS, model_with_marks, toy_counts

import morfcore
from morfcore import Tokenizer
from morfcore.tokenizer.interface import codec_of

SENTENCE = "talossa puu kissallakin"
MARKED = model_with_marks()


@pytest.mark.parametrize(
    "settings", [{}, {"sample": 0.2, "seed": 1}, {"vocab_size": 270, "words": toy_counts()}]
)
@given(st.lists(TEXTS_WITH_MARKS, max_size=4))
def test_ids_give_the_text_back(settings, texts):
    tokenizer = Tokenizer(MARKED, **settings)
    batch = pickle.loads(pickle.dumps(tokenizer)).encode_batch(texts)
    assert [ids.tolist() for ids in batch] == [tokenizer.encode(text).tolist() for text in texts]
    assert list(map(tokenizer.decode, batch)) == texts


def test_a_word_boundary_costs_no_token(model):
    tokenizer = Tokenizer(model)
    ids = tokenizer.encode(SENTENCE)
    assert ids.dtype == "int32"
    assert [tokenizer.pieces[id] for id in ids] == ["▁talo", "ssa", "▁puu", "▁kissa", "lla", "kin"]
    assert tokenizer.encode_batch([SENTENCE] * 5000)[-1].tolist() == ids.tolist()


def test_a_dropped_tokenizer_frees_its_caches_without_the_collector(model):
    tokenizer = Tokenizer(model)
    tokenizer.decode_batch(tokenizer.encode_batch([SENTENCE]))
    codec = weakref.ref(codec_of(tokenizer))
    gc.disable()
    try:
        del tokenizer
        assert codec() is None
    finally:
        gc.enable()


def test_a_size_keeps_the_tokens_that_the_text_uses(model):
    code = ["puu=talo\n    puu(talo)\n" * 50]
    small = Tokenizer(model, vocab_size=276, words=code, special_tokens=["<2fi>"])
    assert (len(small), small.pieces[-1]) == (276, "<2fi>")
    assert "puu" in small.pieces and "▁talo" not in small.pieces
    assert small.decode(small.encode("<2fi>puu <2fi> puu"), False) == "<2fi>puu <2fi> puu"
    with pytest.raises(morfcore.MorfcoreError, match="only enough for a vocab_size of"):
        Tokenizer(model, vocab_size=10_000, words=["talo"])
    with pytest.raises(morfcore.MorfcoreError, match="go together"):
        Tokenizer(model, vocab_size=300)


def test_listed_words_follow_a_space_and_the_model_fills_what_they_leave(model):
    tokenizer = Tokenizer(model, vocab_size=300, words={"puu": 5})
    assert tokenizer.tokenize(" puu") == ["▁puu"]
    assert len(tokenizer) == 300 and set("talossa") <= set(tokenizer.pieces)


def test_special_tokens_are_text_unless_allowed(model):
    tokenizer, text = Tokenizer(model, special_tokens=["<2fi>"]), "<2fi>talo <2fi> puu"
    assert "<2fi>" not in tokenizer.tokenize(text)
    assert tokenizer.decode(tokenizer.encode(text)) == text
    assert tokenizer.tokenize(text, allow_special=True).count("<2fi>") == 2
    ids = tokenizer.encode(text, allow_special=True)
    assert tokenizer.decode(ids, skip_special_tokens=False) == text


def test_the_commands_keep_special_tokens_as_text_and_can_skip_ids(run):
    text = "Was <s>$20</s> now <unk>\n"
    run("encode", "toy.morf", "-o", "a.npy", "--end-token", "</s>", stdin=text)
    assert run("decode", "toy.morf", "a.npy") == text
    run("encode", "toy.morf", "-o", "a.npy", "--allow-special", stdin=text)
    assert {0, 1, 2} <= set(np.load("a.npy").tolist())
    np.save("b.npy", np.array([4 + ord("a"), 60_000]))
    assert "--skip-unknown-ids" in run("decode", "toy.morf", "b.npy", fails=True)
    assert run("decode", "toy.morf", "b.npy", "--skip-unknown-ids") == "a\n"


@pytest.mark.parametrize(
    "settings", [{}, {"sample": 0.2}, {"vocab_size": 290, "words": toy_counts()}]
)
def test_use_does_not_change_the_pickle(model, settings):
    tokenizer = Tokenizer(model, **settings)
    before = pickle.dumps(tokenizer)
    tokenizer.decode(tokenizer.encode(tokenizer.segment(SENTENCE)))
    assert pickle.dumps(tokenizer) == before == pickle.dumps(pickle.loads(before))


def test_a_saved_tokenizer_has_the_same_ids_and_can_sample(model, tmp_path):
    ours = Tokenizer(model)
    ours.save(tmp_path)
    for path in (tmp_path, tmp_path / "tokenizer.json", tmp_path / "unigram.model"):
        assert Tokenizer(path).encode(SENTENCE).tolist() == ours.encode(SENTENCE).tolist()
    sampling = Tokenizer(tmp_path, sample=0.01, seed=1)
    drawn = sampling.encode_batch([SENTENCE] * 50)
    assert len({ids.tobytes() for ids in drawn}) > 1
    assert set(sampling.decode_batch(drawn)) == {SENTENCE}
    with pytest.raises(morfcore.MorfcoreError, match="hold no morphs"):
        sampling.segment(SENTENCE)
    with pytest.raises(morfcore.MorfcoreError, match="style does not apply"):
        Tokenizer(tmp_path, style="+m")
