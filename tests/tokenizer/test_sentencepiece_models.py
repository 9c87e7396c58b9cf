"""Models that SentencePiece trained, which are left to its package."""

import pickle
import sys
from pathlib import Path

import pytest
from support import toy_counts

import morfcore
from morfcore import MorfcoreError, Tokenizer
from morfcore.evaluation.predictions import predict

sentencepiece = pytest.importorskip("sentencepiece")

WORDS = list(toy_counts())
LINES = [" ".join(WORDS[start::50]) for start in range(50)]
TEXTS = [*LINES[:5], "", "  ", " talo \t ssa\u00a0ﬁ ", "talo<sep>puu</s>", "λόγος ▁"]
KINDS = {
    "defaults": {},
    "bpe": {"model_type": "bpe"},
    "symbols": {"user_defined_symbols": ["<sep>"], "add_dummy_prefix": False},
    "lossless": {
        "user_defined_symbols": ["<sep>"],
        "normalization_rule_name": "identity",
        "remove_extra_whitespaces": False,
    },
}


@pytest.fixture(scope="module", params=KINDS)
def path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("sentencepiece") / "old.model"
    with path.open("wb") as file:
        settings = {"vocab_size": 60, "hard_vocab_limit": False, **KINDS[request.param]}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(LINES), model_writer=file, minloglevel=2, **settings
        )
    return path


def test_ids_and_cuts_are_those_of_sentencepiece(path):
    ours = pickle.loads(pickle.dumps(Tokenizer(path)))
    theirs = sentencepiece.SentencePieceProcessor(str(path))
    assert [ids.tolist() for ids in ours.encode_batch(TEXTS)] == theirs.encode(TEXTS)
    assert ours.decode(ours.encode("talo<sep>  puu")) == theirs.decode(
        [id for id in theirs.encode("talo<sep>  puu") if id != theirs.unk_id()]
    )
    for word, cut in predict(WORDS, path).items():
        pieces = [theirs.id_to_piece(id).lstrip("▁") for id in theirs.encode(word)]
        assert cut == list(filter(None, pieces))


def test_offsets_roles_and_allowed_special_tokens(path):
    ours, text = Tokenizer(path), "talossa</s>puu"
    assert (ours.unk_token_id, ours.eos_token_id, ours.pad_token_id) == (0, 2, None)
    assert 2 not in ours.encode(text)
    ids, offsets = ours.encode(text, allow_special=True), ours.offsets(text, allow_special=True)
    assert offsets[ids.tolist().index(2)] == (7, 11)
    assert "".join(text[start:stop] for start, stop in offsets) == text


def test_files_are_encoded_and_compared_by_lines(path, run):
    Path("text").write_text("\n".join(TEXTS) + "\n", "utf-8")
    rows = sentencepiece.SentencePieceProcessor(str(path)).encode(TEXTS)
    ids, offsets = Tokenizer(path).encode_files("text", end_token="</s>")
    assert ids.tolist() == [id for row in rows for id in (*row, 2)]
    assert len(offsets) == len(TEXTS) + 1
    table = run("compare", "text", "--tokenizers", path)
    assert int(table.splitlines()[1].split("\t")[2]) == sum(map(len, rows))


def test_refusals_say_what_to_do(path, monkeypatch):
    with pytest.raises(MorfcoreError, match="let transformers convert it"):
        morfcore.train_tokenizer(LINES, extend=path)
    with pytest.raises(MorfcoreError, match="sample needs"):
        Tokenizer(path, sample=0.2)
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    with pytest.raises(MorfcoreError, match=r"old.model: .* pip install sentencepiece"):
        Tokenizer(path)
