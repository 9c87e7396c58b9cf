"""What a tokenizer keeps of its text, and what writing it keeps of a folder."""

import json
import random
from contextlib import suppress

import pytest
from support import toy_counts

from morfcore import MorfcoreError, MorfcoreWarning, Tokenizer, train, train_tokenizer

TYPES = pytest.mark.parametrize("type", ["unigram", "bpe"])
WORDS = list(toy_counts())
LINES = [" ".join(WORDS[start::50]) for start in range(50)] * 5


def largest(texts, output=None, **settings):
    """The tokenizer of the greatest size that the text can fill."""
    settings |= {"morph_weight": 0}
    with pytest.raises(MorfcoreError, match="only enough for a vocab_size of") as refusal:
        train_tokenizer(texts, vocab_size=10**5, **settings)
    return train_tokenizer(texts, output, vocab_size=named_size(refusal.value), **settings)


def named_size(refusal):
    return int(str(refusal).split("vocab_size of ")[1].split()[0].replace(",", ""))


def spellings(tokenizer):
    return [tokenizer.decode([id]) for id in range(len(tokenizer))]


@TYPES
def test_no_token_is_a_rare_string_or_a_long_one(type):
    texts = ["talo on " + "=" * 90] * 9 + ["hunter Zyxwv"] * 3
    tokens = spellings(largest(texts, type=type))
    assert not [one for one in tokens if len(one) > 1 and one in "hunter Zyxwv"]
    assert max(map(len, tokens)) == 32
    assert " Zyxwv" in spellings(largest(texts, type=type, min_count=3))


@TYPES
def test_no_token_crosses_a_group_of_three_digits(type):
    draw = random.Random(0)
    numbers = [str(draw.randrange(10 ** draw.randrange(1, 9))) for _ in range(99)]
    tokenizer = largest([f"{one} {one}" for one in numbers] * 9, type=type)
    for number in numbers:
        for lead in ("", " "):
            ends = {end - len(lead) for _, end in tokenizer.offsets(lead + number)}
            assert ends >= set(range(3, len(number), 3))
    assert len(tokenizer.encode(" " + max(numbers, key=len))) < 9


@TYPES
def test_a_conjunct_can_be_a_token(tmp_path, type):
    word = " ක්\u200dරියා"
    largest([word * 9], tmp_path, type=type)
    assert len(Tokenizer(tmp_path).encode(word)) == 1
    assert type == "bpe" or len(Tokenizer(tmp_path / "unigram.model").encode(word)) == 1


@TYPES
def test_a_list_that_names_a_role_orders_the_ids(tmp_path, type):
    order = ["<blk>", "<sos/eos>", "<unk>"]
    ours = train_tokenizer(LINES, tmp_path, vocab_size=290, type=type, special_tokens=order)
    assert ours.pieces[:6] == [*order, "<s>", "</s>", "<pad>"]
    assert ours.decode(ours.encode("talo λ")) == "talo λ"
    if type == "unigram":
        package = pytest.importorskip("sentencepiece")
        theirs = package.SentencePieceProcessor(str(tmp_path / "unigram.model"))
        assert theirs.unk_id() == ours.unk_token_id == 2
        assert theirs.encode("talo λ<blk>") == ours.encode("talo λ<blk>").tolist()


def test_a_merge_may_look_like_the_header_of_a_file_of_merges(tmp_path):
    ours = largest(["a#versions"] * 9 + ["a#version"] * 9 + ["version"] * 20, tmp_path, type="bpe")
    merges = json.loads((tmp_path / "tokenizer.json").read_bytes())["model"]["merges"]
    assert "#version" in ours.pieces
    assert not [merge for merge in merges if str(merge).startswith("#version")]


def test_writing_loses_no_file_of_another_program(tmp_path):
    beside = {"chat_template.jinja": "{{ messages }}", "special_tokens_map.json": "{}"}
    in_the_way = {"tokenizer.json": "{}", "tokenizer_config.json": json.dumps({"a": 1})}
    for name, text in (beside | in_the_way).items():
        (tmp_path / name).write_text(text)
    with pytest.warns(MorfcoreWarning, match=r"now tokenizer\.json\.bak, tokenizer_config"):
        train_tokenizer(LINES, tmp_path, vocab_size=290, morph_weight=0, max_length=9)
    train_tokenizer(LINES, tmp_path, vocab_size=290, morph_weight=0, type="bpe")
    kept = beside | {f"{name}.bak": text for name, text in in_the_way.items()}
    assert {name: (tmp_path / name).read_text() for name in kept} == kept
    assert {path.name for path in tmp_path.iterdir()} == {*kept, *in_the_way, "ranks.tiktoken"}


def test_the_size_that_the_refusal_names_can_be_filled_when_merges_follow_morphs():
    draw = random.Random(0)
    syllables = [first + last for first in "ptkslmn" for last in ("a", "i", "u", "an", "is")]
    texts = [" ".join("".join(draw.choices(syllables, k=3)) for _ in range(4000))]
    with pytest.raises(MorfcoreError, match="only enough for a vocab_size of") as refusal:
        train_tokenizer(texts, vocab_size=10**4, type="bpe")
    size = named_size(refusal.value)
    assert len(train_tokenizer(texts, vocab_size=size, type="bpe")) == size


def test_a_model_fills_no_room_with_its_rare_morphs_or_its_numbers():
    counts = {"talo": 50, "Zyxwv": 3, "4929173650": 1, "19992024": 40}
    model = train(counts, counts="tokens")
    assert {"zyxwv", "19992024"} <= {morph.lower() for morph in model.lexicon()}
    with pytest.raises(MorfcoreError, match="only enough") as refusal:
        Tokenizer(model, vocab_size=10**4, words={"puu": 5})
    size = named_size(refusal.value)
    tokens = {one.lstrip("▁") for one in Tokenizer(model, vocab_size=size, words={"puu": 5}).pieces}
    assert {one for one in tokens if len(one) > 3 and one[0] != "<"} == {"talo"}
    assert "▁Zyxwv" in Tokenizer(model, vocab_size=size, words={"Zyxwv": 3}, min_count=3).pieces
    with pytest.raises(MorfcoreError, match="min_count needs a vocab_size"):
        Tokenizer(model, min_count=3)


def test_the_file_behind_a_link_in_the_folder_stays(tmp_path):
    shared, link = tmp_path / "blob", tmp_path / "checkpoint" / "tokenizer.json"
    shared.write_text("{}")
    link.parent.mkdir()
    with suppress(OSError):
        link.symlink_to(shared)
    if not link.is_symlink():
        pytest.skip("needs symbolic links, which take a privilege on Windows")
    with pytest.warns(MorfcoreWarning, match="in the way"):
        train_tokenizer(LINES, link.parent, vocab_size=290, morph_weight=0)
    assert shared.read_text() == "{}"
    assert len(Tokenizer(link.parent)) == 290
