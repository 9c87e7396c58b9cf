"""Slow checks with real tokenizers, transformers, PyTorch and llama.cpp.

    python bench/extending.py bases
    LLAMA_CPP=/path/to/its/source python -m pytest .ci/published.py

Run it under transformers 4 and 5. `llama-tokenize` must be on the path; conda-forge's llama.cpp has
it, but not the converter, which is in the source.
"""

import gzip
import json
import os
import subprocess
import sys
import unicodedata
from functools import cache
from pathlib import Path

import pytest
import torch
import transformers
from transformers import AutoTokenizer

import morfcore
from morfcore.tokenizer.embeddings import old_pieces
from morfcore.tokenizer.interface import codec_of

ROOT = Path(__file__).resolve().parents[1]
BASES = ROOT / "bench/out/published"
DATA = Path(os.environ.get("MORFCORE_DATA", ROOT.parent / "shared/data"))
ADDED = 500
NAMES = ("gpt2", "roberta", "smollm2", "llama3", "qwen", "mistral", "t5", "xlm-r")
TINY = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
TINY |= {"num_attention_heads": 1, "num_key_value_heads": 1}
# As the guide has it.
NAMING_THE_PATTERN = """
import convert_hf_to_gguf, conversion.base
conversion.base.TextModel.get_vocab_base_pre = lambda *_: {!r}
convert_hf_to_gguf.main()
"""


@cache
def lines(name, count):
    with gzip.open(DATA / "text" / name, "rt", encoding="utf-8") as file:
        return file.read().splitlines()[:count]


def finnish(count=200):
    return lines("fin-news.txt.gz", count)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    @cache
    def folder(name):
        output, size = tmp_path_factory.mktemp(name), len(morfcore.Tokenizer(BASES / name)) + ADDED
        settings = {"extend": BASES / name, "vocab_size": size, "morph_weight": 0}
        morfcore.train_tokenizer(finnish(5000), output, **settings)
        return output

    return folder


@pytest.mark.parametrize("name", NAMES)
def test_transformers_sees_only_more_tokens(extended, name):
    old, new = map(AutoTokenizer.from_pretrained, (BASES / name, extended(name)))
    assert type(new) is type(old)
    assert len(new) == len(old) + ADDED
    assert new.get_vocab().items() > old.get_vocab().items()
    assert new.special_tokens_map == old.special_tokens_map
    assert new("The cat sat .", "It did .") == old("The cat sat .", "It did .")
    ours = morfcore.Tokenizer(extended(name)).encode_batch(finnish())
    assert new(finnish())["input_ids"] == [ids.tolist() for ids in ours]


@pytest.mark.skipif(transformers.__version__ >= "5", reason="only transformers 4 reads those files")
@pytest.mark.parametrize("name", ["gpt2", "mistral", "t5", "xlm-r"])
def test_the_older_files_agree(extended, name):
    old = AutoTokenizer.from_pretrained(BASES / name)
    slow = AutoTokenizer.from_pretrained(extended(name), use_fast=False)
    ours = morfcore.Tokenizer(extended(name)).encode_batch(finnish())
    assert slow(finnish())["input_ids"] == [ids.tolist() for ids in ours]
    assert slow.convert_tokens_to_ids(old.all_special_tokens) == old.all_special_ids


def tables(model):
    layers = model.get_input_embeddings(), model.get_output_embeddings()
    return [table.data for layer in layers for table in layer.parameters()]


@pytest.mark.parametrize(
    ("name", "kind", "settings"),
    [
        ("smollm2", "LlamaForCausalLM", {"tie_word_embeddings": True}),
        ("mistral", "MistralForCausalLM", {"tie_word_embeddings": False}),
        ("gpt2", "PhiForCausalLM", {}),  # not tied, with an output bias
        ("roberta", "RobertaForMaskedLM", {}),  # tied, with an output bias
        ("t5", "T5ForConditionalGeneration", {"d_ff": 32, "d_kv": 32, "decoder_start_token_id": 0}),
    ],
)
@pytest.mark.parametrize("padding", [0, 28, 2 * ADDED])
def test_new_rows_come_from_old_pieces(extended, tmp_path, name, kind, settings, padding):
    old, new = morfcore.Tokenizer(BASES / name), morfcore.Tokenizer(extended(name))
    kind = getattr(transformers, kind)
    model = kind(kind.config_class(vocab_size=len(old) + padding, **TINY, **settings))
    for table in tables(model):
        table.normal_()  # A bias starts as zeros.
    before = [table.clone() for table in tables(model)]
    morfcore.extend_embeddings(model, old, new)
    id = next(id for id in new.encode(finnish()[0]).tolist()[1:] if id >= len(old))
    pieces = old_pieces(codec_of(old), codec_of(new).pipeline)[id - len(old)]
    model.save_pretrained(tmp_path)
    model = kind.from_pretrained(tmp_path)
    for after, rows in zip(tables(model), before, strict=True):
        centre = rows[: len(old)].mean(0)
        assert len(after) == model.config.vocab_size == len(old) + max(padding, ADDED)
        assert torch.equal(after[: len(old)], rows[: len(old)])
        assert torch.allclose(after[id], 0.3 * centre + 0.7 * rows[pieces].mean(0), atol=1e-5)
    ids = torch.tensor([[id, id]])
    assert model(ids, labels=ids).loss.isfinite()


def test_offloaded_embeddings_are_refused(extended):
    with torch.device("meta"):
        model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=50_000, **TINY))
    with pytest.raises(morfcore.MorfcoreError, match="offloaded"):
        morfcore.extend_embeddings(model, BASES / "smollm2", extended("smollm2"))


def llama_cpp_ids(folder, texts, *converter):
    """Save a small model with the tokenizer, convert it, and let llama.cpp encode each text."""
    size, source = len(morfcore.Tokenizer(folder)), os.environ["LLAMA_CPP"]
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=size, **TINY))
    model.save_pretrained(folder)
    converted = folder / "model.gguf"
    command = [sys.executable, *converter, folder, "--outfile", converted]
    subprocess.run(command, cwd=source, check=True)
    command = ["llama-tokenize", "-m", converted, "--stdin", "--ids", "--no-bos", "--no-escape"]
    runs = (subprocess.run(command, input=text.encode(), capture_output=True) for text in texts)
    return [json.loads(run.stdout) for run in runs]


def texts():
    """They are composed, since llama.cpp does not apply Qwen's normalizer."""
    names = ("fin-news.txt.gz", "eng-web.txt.gz", "ntrex/rus.txt.gz", "ntrex/hin.txt.gz")
    return [unicodedata.normalize("NFC", "\n".join(lines(name, 300))) for name in names]


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("smollm2", ""), ("mistral", ""), ("llama3", "llama-bpe"), ("qwen", "qwen2")],
)
def test_llama_cpp_runs_an_extended_bpe(extended, name, pattern):
    converter = ["-c", NAMING_THE_PATTERN.format(pattern)] if pattern else ["convert_hf_to_gguf.py"]
    ours = morfcore.Tokenizer(extended(name)).encode_batch(texts(), add_special_tokens=False)
    theirs = llama_cpp_ids(extended(name), texts(), *converter)
    assert [ids.tolist() == other for ids, other in zip(ours, theirs, strict=True)] == [True] * 4


def test_llama_cpp_runs_a_new_bpe(tmp_path):
    ours = morfcore.train_tokenizer(texts(), tmp_path, type="bpe", vocab_size=2000, morph_weight=0)
    theirs = llama_cpp_ids(tmp_path, texts(), "-c", NAMING_THE_PATTERN.format("gpt-4o"))
    agree = [ours.encode(text).tolist() == ids for text, ids in zip(texts(), theirs, strict=True)]
    print("Hindi, with its combining marks, agrees:", agree.pop())
    assert all(agree)
