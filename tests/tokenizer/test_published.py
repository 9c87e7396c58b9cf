"""Small tokenizers with the components of published ones. .ci/published.py has the real ones."""

import json
import pickle
import random
import sys

import pytest

from morfcore import MorfcoreError, MorfcoreWarning, Tokenizer, train_tokenizer
from morfcore.cli import main
from morfcore.tokenizer.embeddings import old_pieces
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import EXPRESSIONS
from morfcore.tokenizer.types.bpe import BYTE_LETTERS, BpePipeline
from morfcore.tokenizer.types.unigram import BYTE_TOKENS

tokenizers = pytest.importorskip("tokenizers")

ADDED = 30
ENGLISH = ["a cat sat , he said .", "the  hat (12) is his", "that's it !\n"]
STEMS, ENDINGS = ("kylä", "pöllö", "työ", "kyy", "käpy"), ("", "llä", "ltä", "kö", "yllä")
FINNISH = [f"{stem}{ending} {stem} , 12 (!)  ." for stem in STEMS for ending in ENDINGS] * 9
LETTERS = [*"acehst 'S12\n\x04é😀▁.", "</s>", " the", " hat", "[UNK]"]
TEXTS = ["".join(random.Random(seed).choices(LETTERS, k=seed % 12)) for seed in range(400)]

BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
MERGES = [("h", "e"), ("a", "t"), ("_", "t"), ("_t", "he"), ("_", "h")]
ASCII = [chr(code) for code in range(33, 127)]


def described(model, **components):
    ids = model["vocab"]
    id = ids["</s>"] if isinstance(ids, dict) else [token for token, _ in ids].index("</s>")
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    entry = {"id": id, "content": "</s>", "special": True, **flags}
    empty = dict.fromkeys(["normalizer", "pre_tokenizer", "post_processor", "decoder"])
    return {"version": "1.0", "added_tokens": [entry], "model": model, **empty, **components}


def bpe(alphabet, space, **options):
    merges = [[part.replace("_", space) for part in pair] for pair in MERGES]
    tokens = [*alphabet, *map("".join, merges), f"{space}hat", "</s>"]  # No merge makes " hat".
    vocab = {token: id for id, token in enumerate(tokens)}
    return {"type": "BPE", "vocab": vocab, "merges": merges, **options}


def byte_level(first_step, alphabet=BYTE_LETTERS, **options):
    steps = [first_step, BYTE_LEVEL | {"use_regex": first_step["type"] == "Digits"}]
    pre_tokenizer = {"type": "Sequence", "pretokenizers": steps}
    return described(bpe(alphabet, "Ġ", **options), pre_tokenizer=pre_tokenizer, decoder=BYTE_LEVEL)


def split(pattern):
    expression = {"Regex": EXPRESSIONS.get(pattern, pattern)}
    return {"type": "Split", "pattern": expression, "behavior": "Isolated", "invert": False}


FAMILIES = {
    "llama3": byte_level(split(Pattern.LLAMA3), ignore_merges=True),
    "qwen": byte_level(split(Pattern.QWEN)) | {"normalizer": {"type": "NFC"}},
    "smollm": byte_level(
        {"type": "Digits", "individual_digits": True}, BYTE_LETTERS[:4] + BYTE_LETTERS[5:]
    ),
    "mistral": described(
        bpe([*BYTE_TOKENS, *ASCII, "▁", "ä"], "▁", byte_fallback=True),
        pre_tokenizer=METASPACE | {"split": False},
        decoder={"type": "Sequence", "decoders": [{"type": "ByteFallback"}, METASPACE]},
    ),
    "t5": described(
        {
            "type": "Unigram",
            "unk_id": 0,
            "vocab": [["<unk>", 0.0], ["</s>", 0.0], ["▁", -1.0], ["▁the", -3.0]]
            + [[letter, -3.0 if letter in "acehst" else -12.0] for letter in ASCII],
        },
        pre_tokenizer=METASPACE,
        decoder=METASPACE,
    ),
    "bert": described(
        {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {"[UNK]": 0, "</s>": 1, "the": 2, "hat": 3, "##s": 4},
        },
        pre_tokenizer={"type": "BertPreTokenizer"},
        post_processor={"type": "BertProcessing", "sep": ["</s>", 1], "cls": ["</s>", 1]},
        decoder={"type": "WordPiece", "prefix": "##", "cleanup": True},
    ),
}
ON_KERNELS = ("llama3", "qwen", "smollm")
EXTENSIBLE = (*ON_KERNELS, "mistral", "t5")


def saved(folder, description, **files):
    folder.mkdir(exist_ok=True)
    for name, content in {"tokenizer": description, **files}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def hugging_face(folder):
    loaded = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    return loaded.compile() if hasattr(loaded, "compile") else loaded


def extended(base, output=None, text=FINNISH, added=ADDED):
    size = len(json.loads((base / "tokenizer.json").read_bytes())["model"]["vocab"]) + added
    return train_tokenizer(text, output, extend=base, vocab_size=size, morph_weight=0)


@pytest.mark.parametrize("name", FAMILIES)
def test_ids_and_text_are_those_of_hugging_face(tmp_path, name):
    ours, theirs = Tokenizer(saved(tmp_path, FAMILIES[name])), hugging_face(tmp_path)
    assert isinstance(codec_of(ours).pipeline, BpePipeline) == (name in ON_KERNELS)
    ours = pickle.loads(pickle.dumps(ours))
    for text, ids in zip(TEXTS, ours.encode_batch(TEXTS, allow_special=True), strict=True):
        assert ids.tolist() == theirs.encode(text).ids
        assert ours.decode(ids) == theirs.decode(ids.tolist())
    assert "</s>" not in ours.tokenize("the </s>")
    assert ours.offsets("the", add_special_tokens=False)[-1][1] == 3
    with pytest.raises(MorfcoreError, match="ids must be"):
        ours.decode([len(ours)])


def with_merged_special(description):
    """Its special token is <|>, which no pattern splits, and merges lead to it and beyond."""
    description = json.loads(json.dumps(description).replace("</s>", "<|>"))
    model = description["model"]
    model["vocab"] |= {"<|": len(model["vocab"]), "<|>>": len(model["vocab"]) + 1}
    model["merges"] += [["<", "|"], ["<|", ">"], ["<|>", ">"]]
    return description


@pytest.mark.parametrize(
    "description",
    [
        with_merged_special(FAMILIES["llama3"]),
        with_merged_special(FAMILIES["mistral"]),
        FAMILIES["bert"] | {"pre_tokenizer": {"type": "WhitespaceSplit"}},
        FAMILIES["t5"],
    ],
)
def test_the_model_itself_never_gives_a_special_token(tmp_path, description):
    (entry,) = description["added_tokens"]
    tool = entry | {"id": len(description["model"]["vocab"]), "content": "<tool>", "special": False}
    tokenizer = Tokenizer(saved(tmp_path, description | {"added_tokens": [entry, tool]}))
    special = entry["content"]
    text = f"{special}<tool>a{special}a {special}"
    assert special not in tokenizer.tokenize(text)
    assert "<tool>" in tokenizer.tokenize(text)
    assert tokenizer.tokenize(text, allow_special=True).count(special) == 3


@pytest.mark.parametrize("name", ["qwen", "mistral"])
def test_a_token_that_only_the_config_lists_is_an_old_one(tmp_path, name):
    id = len(FAMILIES[name]["model"]["vocab"])
    config = {"added_tokens_decoder": {id: {"content": "<think>", "special": False}}}
    base = saved(tmp_path, FAMILIES[name], tokenizer_config=config)
    old, new = Tokenizer(base), extended(base)
    assert old.encode("<think>")[-1] == new.encode("<think>")[-1] == id
    assert len(old_pieces(codec_of(old), codec_of(new).pipeline)) == ADDED - 1
    with pytest.raises(MorfcoreError, match="the same tokens"):
        old_pieces(codec_of(new), codec_of(new).pipeline)


@pytest.mark.parametrize("named", ["", "tokenizer.json"])
def test_the_tokenizer_to_extend_is_never_replaced(tmp_path, named):
    base = saved(tmp_path / "base", FAMILIES["qwen"])
    with pytest.raises(MorfcoreError, match="write to another folder"):
        train_tokenizer(FINNISH, f"{base}/../base", extend=base / named, vocab_size=280)
    assert [json.loads(file.read_bytes()) for file in base.iterdir()] == [FAMILIES["qwen"]]


def test_offsets_pass_over_a_byte_that_has_no_token(tmp_path):
    assert Tokenizer(saved(tmp_path, FAMILIES["smollm"])).offsets("a\x04c") == [(0, 1), (2, 3)]


def test_only_other_components_need_the_package(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert Tokenizer(saved(tmp_path, FAMILIES["llama3"])).tokenize(" hat") == ["Ġhat"]
    with pytest.raises(MorfcoreError, match="pip install tokenizers"):
        Tokenizer(saved(tmp_path, FAMILIES["bert"]))


def test_compare_goes_on_after_a_bad_tokenizer(tmp_path, capfd):
    text, good = tmp_path / "text.txt", saved(tmp_path / "good", FAMILIES["bert"])
    text.write_text("the hats\n")
    assert main(["compare", str(text), "--tokenizers", str(tmp_path), str(good)])
    printed = capfd.readouterr()
    assert f"{good}\t3\t" in printed.out
    assert "has no tokenizer.json" in printed.err


@pytest.mark.parametrize("name", EXTENSIBLE)
def test_extending_changes_only_the_new_words(tmp_path, name):
    files = {"tokenizer_config": {"tokenizer_class": "Own"}, "config": {"model_type": "own"}}
    base, out = saved(tmp_path / "base", FAMILIES[name], **files), tmp_path / "out"
    (base / "model.safetensors").touch()
    old, new = Tokenizer(base), extended(base, out)
    assert new.pieces[: len(old)] == old.pieces
    for text in ENGLISH:
        assert new.encode(text).tolist() == old.encode(text).tolist()
    assert new.encode(FINNISH[1]).tolist() == hugging_face(out).encode(FINNISH[1]).ids
    assert len(new.encode(FINNISH[1])) < len(old.encode(FINNISH[1]))
    assert not any(set(token) & set("(!),.12") for token in new.pieces[len(old) :])
    for file in files:
        assert (out / f"{file}.json").read_bytes() == (base / f"{file}.json").read_bytes()
    assert not (out / "model.safetensors").exists()
    if name != "t5":  # which did not know all the letters
        for id, pieces in enumerate(old_pieces(codec_of(old), codec_of(new).pipeline), len(old)):
            assert old.decode_bytes(pieces) == new.decode_bytes([id])


def test_extending_keeps_older_files_in_step(tmp_path):
    base = saved(tmp_path / "base", FAMILIES["qwen"], vocab={}, tekken={}, config={"a": 1})
    (out := tmp_path / "out").mkdir()
    (out / "config.json").write_text('{"a": 2}')
    (base / "merges.txt").touch()
    with pytest.warns(MorfcoreWarning, match="tekken.json cannot take the new tokens"):
        new = extended(base, out)
    assert list(json.loads((out / "vocab.json").read_bytes())) == new.pieces
    assert len((out / "merges.txt").read_bytes().splitlines()) == 1 + len(MERGES) + ADDED
    assert json.loads((out / "config.json").read_bytes()) == {"a": 2}


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        (FAMILIES["bert"], "its model is WordPiece"),
        (byte_level(split(r"\w+|\W")), "its split pattern"),
        (FAMILIES["t5"] | {"normalizer": {"type": "Lowercase"}}, "its step Lowercase"),
        (byte_level(split(Pattern.QWEN), [*BYTE_LETTERS, "<|notimestamps|>"]), "as a timestamp"),
    ],
)
def test_what_cannot_be_extended_is_refused_before_any_reading(tmp_path, description, cause):
    with pytest.raises(MorfcoreError, match=cause):
        extended(saved(tmp_path, description), text=tmp_path / "absent.txt")


def test_a_pattern_that_parts_words_at_vowel_signs_is_named(tmp_path):
    with pytest.raises(MorfcoreError, match="parts words at combining marks"):
        extended(saved(tmp_path, FAMILIES["smollm"]), text=["తెలుగు భాష"] * 9, added=500)


def test_a_folder_whose_model_would_force_its_own_class_is_refused(tmp_path):
    base = saved(tmp_path / "base", FAMILIES["qwen"])
    (tmp_path / "config.json").write_text('{"model_type": "qwen2"}')
    with pytest.raises(MorfcoreError, match="type qwen2"):
        train_tokenizer(FINNISH, tmp_path, vocab_size=270, type="bpe")
    assert len(extended(base, tmp_path)) == len(Tokenizer(tmp_path))
