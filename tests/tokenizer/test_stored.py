"""What a release stored keeps its ids."""

import json
import pickle
from pathlib import Path

import pytest

import morfcore
from morfcore import Tokenizer

STORED = Path(__file__).parents[1] / "data"
# Texts with the ids that the first release's Tokenizer gave them, under format-1.morf.
EXPECTED = json.loads((STORED / "tokenizer-1-ids.json").read_bytes())
# Versions 0.2 and 0.3 each trained the same two vocabularies, and gave this text these ids.
TEXT = "Painted walls,  1234 pöytäs ▁ Ω\n"
TRAINED_IDS = {
    "unigram": "292 268 267 326 312 319 319 263 261 267 264 297 270 271 281 263 267 36 267 210 173 "
    "260",
    "bpe": "307 261 272 273 108 115 44 32 32 318 51 52 308 115 32 226 150 129 32 206 169 10",
}


def opened(path):
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else Tokenizer(path)


@pytest.mark.parametrize("name", ["format-1.morf", "tokenizer-1.pickle"])
def test_a_model_and_a_pickle_keep_every_id(name):
    tokenizer = opened(STORED / name)
    for one in (tokenizer, pickle.loads(pickle.dumps(tokenizer))):
        for text, ids in EXPECTED.items():
            assert one.encode(text).tolist() == ids, text
            assert one.decode(ids) == text


@pytest.mark.parametrize("name", ["tokenizer-1.json", "tokenizer-1.model"])
def test_exported_files_keep_their_ids(name):
    text, ids = next(iter(EXPECTED.items()))
    assert opened(STORED / name).encode(text).tolist() == ids


@pytest.mark.parametrize(
    ("version", "ids"),
    [(2, [388, 261, 420, 322, 331, 331, 263]), (3, [343, 262, 367, 296, 305, 305, 267])],
)
def test_a_pickled_tokenizer_of_a_model_keeps_its_ids(version, ids):
    assert opened(STORED / f"tokenizer-{version}.pickle").encode("Painted walls").tolist() == ids


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    "name", ["unigram-tokenizer-{}", "unigram-tokenizer-{}.pickle", "bpe-tokenizer-{}"]
)
def test_a_trained_tokenizer_keeps_its_ids(name, version):
    tokenizer = opened(STORED / name.format(version))
    ids = [int(one) for one in TRAINED_IDS[name.partition("-")[0]].split()]
    assert tokenizer.encode(TEXT).tolist() == ids
    assert tokenizer.decode(ids) == TEXT


def test_an_old_model_is_exported_as_it_was(tmp_path):
    morfcore.export(STORED / "format-1.morf", "tokenizers", tmp_path / "t")
    now, then = (json.loads(p.read_bytes()) for p in (tmp_path / "t", STORED / "tokenizer-1.json"))
    assert (now["model"], now["normalizer"]) == (then["model"], then["normalizer"])


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer.model", "tokenizer.pickle"])
def test_larger_released_files_keep_their_ids(data, name):
    folder = data / "released" / "c4d96ea"
    expected = json.loads((folder / "expected.json").read_bytes())["tokenizer"]
    tokenizer = opened(folder / name)
    assert tokenizer.encode(expected["text"]).tolist() == expected["ids"]
    assert tokenizer.decode(expected["ids"]) == expected["text"]
