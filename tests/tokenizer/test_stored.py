"""What the first release stored keeps its ids."""

import json
import pickle
from pathlib import Path

import pytest

import morfcore
from morfcore import Tokenizer

STORED = Path(__file__).parents[1] / "data"
# Texts with the ids that the first release's Tokenizer gave them, under format-1.morf.
EXPECTED = json.loads((STORED / "tokenizer-1-ids.json").read_bytes())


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


def test_a_pickle_of_format_2_keeps_its_ids():
    ids = opened(STORED / "tokenizer-2.pickle").encode("Painted walls")
    assert ids.tolist() == [388, 261, 420, 322, 331, 331, 263]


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
