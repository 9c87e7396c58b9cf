"""Training, the files in the libraries that read them, and our own encoder beside those."""

import json
import pickle
import random
import sys
from base64 import b64decode
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import regex

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning, Tokenizer, train_tokenizer
from morfcore.cli.process import main
from morfcore.tokenizer.comparison import cut_words
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime._units import Pattern, split_units
from morfcore.tokenizer.runtime.patterns import EXPRESSIONS
from morfcore.tokenizer.types.unigram import UnigramPipeline

STEMS = ["talo", "kissa", "koira", "auto", "järvi", "metsä", "kirja", "pöytä", "домик", "किताब"]
ENDINGS = ["", "n", "ssa", "sta", "lla", "lle", "kin", "mme"]
SCRAPS = [
    *" \n\t\r'/.(=_9", *"aAsSǅʰſé語😀▁\0\u0301\u00a0\u2028\x85\x1c²ﬁ", "  ", "    ", "999", "'LL",
    "'re", " talo", "ssa", "<s>", "<2fi>", "<0x41>", "<0x20>", "<", "\u200d", " 12",
]  # fmt: skip
SIZE = 500
KINDS = {
    "unigram": {},
    "digits": {"single_digits": True, "template": "both"},
    "nfkc": {"normalize": "nfkc"},
    "speech": {"no_bytes": True, "prefix_space": True},
    "bpe": {"type": "bpe"},
    "bpe-digits": {"type": "bpe", "single_digits": True, "template": "bos"},
    "bpe-nfc": {"type": "bpe", "normalize": "nfc"},
}
# A unigram model takes its rules of normalization from the sentencepiece package.
UNTRAINED = [] if find_spec("sentencepiece") else ["nfkc"]
NAMES = [
    pytest.param(name, marks=pytest.mark.skipif(name in UNTRAINED, reason="needs sentencepiece"))
    for name in [*KINDS, "morphs"]
]


def scrambles(count, seed=0):
    draw = random.Random(seed)
    return ["".join(draw.choices(SCRAPS, k=draw.randrange(12))) for _ in range(count)]


def sentences(count, stems=STEMS):
    draw = random.Random(1)

    def word():
        return "".join(draw.choices(stems, k=draw.choice((1, 1, 2)))) + draw.choice(ENDINGS)

    return [" ".join(word() for _ in range(8)) + f" {draw.randrange(999)}." for _ in range(count)]


DOCUMENTS = sentences(1500) + scrambles(500, seed=2)
TEXTS = [*sentences(50), *scrambles(3000), "a" * 5000, " " * 5000, "talo" * 2000]


@pytest.fixture(scope="module")
def morphs():
    return morfcore.train(sentences(1500))


@pytest.fixture(scope="module")
def folders(tmp_path_factory, morphs):
    root = tmp_path_factory.mktemp("tokenizers")
    for name, settings in KINDS.items():
        common = {"vocab_size": SIZE, "special_tokens": ["<2fi>"], "morphs": morphs}
        if name not in UNTRAINED:
            train_tokenizer(DOCUMENTS, root / name, **common, **settings)
    Tokenizer(morphs, special_tokens=["<2fi>"]).save(root / "morphs")
    return root


def hugging_face(folder):
    tokenizer = pytest.importorskip("tokenizers").Tokenizer.from_file(f"{folder}/tokenizer.json")
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@pytest.mark.parametrize("pattern", EXPRESSIONS)
def test_units_are_those_of_the_expression(pattern):
    swaps = pattern in UnigramPipeline.patterns
    table = str.maketrans(" ▁", "▁ ") if swaps else {}
    expression = regex.compile(EXPRESSIONS[pattern])
    for text in scrambles(10_000):
        units = [unit.translate(table) for unit in split_units(text, pattern)]
        assert units == expression.findall(text.translate(table))


def test_patterns_follow_unicode_16():
    letter_of_16, letter_of_17 = "\u1c8a", "\u088f"
    assert len(split_units(f"a{letter_of_16}", Pattern.O200K)) == 1
    assert len(split_units(f"a{letter_of_17}", Pattern.O200K)) == 2


@pytest.mark.parametrize("name", NAMES)
def test_ids_and_text_are_those_of_hugging_face(folders, name):
    ours, theirs = Tokenizer(folders / name), hugging_face(folders / name)
    assert len(ours) == theirs.get_vocab_size()
    assert len(ours) == SIZE or name == "morphs"
    for text, ids in zip(TEXTS, ours.encode_batch(TEXTS, allow_special=True), strict=True):
        assert ids.tolist() == theirs.encode(text).ids, text
        assert ours.decode(ids, False) == theirs.decode(ids.tolist(), skip_special_tokens=False)


@pytest.mark.parametrize("allow_special", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_offsets_are_those_of_hugging_face(folders, name, allow_special):
    ours, theirs = Tokenizer(folders / name), hugging_face(folders / name)
    if not hasattr(theirs, "encode_special_tokens"):
        pytest.skip("tokenizers 1.0 gives no offsets")
    theirs.encode_special_tokens = not allow_special
    for text in [
        *TEXTS[:1000],
        "e\u0301\u0323x ﬁ\u0301 \u1112\u1161\u11ab \u0958a",
        "a<unk>λ<unk>b",
    ]:
        if name == "morphs" and not allow_special and regex.search("<(s|2fi|unk)>", text):
            continue  # Its pattern lets Hugging Face's model find them.
        expected = theirs.encode(text)
        assert ours.encode(text, allow_special=allow_special).tolist() == expected.ids, text
        assert ours.offsets(text, allow_special=allow_special) == expected.offsets, text


@pytest.mark.parametrize("name", ["unigram", "digits", "bpe", "bpe-digits", "morphs"])
def test_any_string_comes_back(folders, name):
    codec = pickle.loads(pickle.dumps(Tokenizer(folders / name)))
    assert codec.decode_batch(codec.encode_batch(TEXTS)) == TEXTS
    ids = codec.encode_batch(TEXTS, add_special_tokens=False, allow_special=True)
    assert codec.decode_batch(ids, skip_special_tokens=False) == TEXTS


@pytest.mark.parametrize("name", ["unigram", "bpe"])
def test_bytes_can_be_streamed(folders, name):
    tokenizer, text = Tokenizer(folders / name), "吃饭了 talossa 😀"
    assert b"".join(tokenizer.decode_bytes([id]) for id in tokenizer.encode(text)) == text.encode()


def test_roles_and_tokens_have_ids(folders):
    for path in ("unigram", "unigram/tokenizer.json", "unigram/unigram.model", "bpe"):
        ours = Tokenizer(folders / path)
        ids = [ours.bos_token_id, ours.eos_token_id, ours.pad_token_id]
        assert ids == list(map(ours.token_to_id, ["<s>", "</s>", "<pad>"]))
        assert [ours.pieces[id] for id in ids] == ["<s>", "</s>", "<pad>"]
        assert ours.unk_token_id == (None if path == "bpe" else 0)
        assert ours.mask_token_id is ours.token_to_id("<mask>") is None


@pytest.mark.parametrize("name", ["unigram", "digits", "nfkc", "speech"])
def test_sentencepiece_agrees(folders, name):
    path = folders / name / "unigram.model"
    theirs = pytest.importorskip("sentencepiece").SentencePieceProcessor(str(path))
    ours, reopened = Tokenizer(folders / name), Tokenizer(path)
    assert (theirs.unk_id(), theirs.bos_id(), theirs.eos_id(), theirs.pad_id()) == (0, 1, 2, 3)
    unlike = {"nfkc": "▁|\u0301", "speech": "▁|[\r\n]"}.get(name, "▁")
    for text in TEXTS:
        ids = ours.encode(text, False).tolist()
        assert reopened.encode(text).tolist() == ids
        if not regex.search(unlike, text):
            assert theirs.encode(text) == ids, text


@pytest.mark.parametrize("name", ["bpe", "bpe-digits"])
def test_tiktoken_and_gigatoken_agree(folders, name):
    ours = Tokenizer(folders / name)
    rows = map(bytes.split, (folders / name / "ranks.tiktoken").read_bytes().splitlines())
    tiktoken = pytest.importorskip("tiktoken").Encoding(
        name,
        pat_str=EXPRESSIONS[codec_of(ours).pipeline.pattern],
        mergeable_ranks={b64decode(token): int(rank) for token, rank in rows},
        special_tokens=dict(codec_of(ours).pipeline.added),
    )
    gigatoken = pytest.importorskip("gigatoken").Tokenizer(folders / name / "tokenizer.json")
    for text in TEXTS:
        assert tiktoken.encode_ordinary(text) == ours.encode(text, False).tolist(), text
        ids = ours.encode(text, False, allow_special=True).tolist()
        assert tiktoken.encode(text, allowed_special="all") == ids, text
        assert gigatoken.encode(text).tolist() == ids, text


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_transformers_gets_roles_and_templates(tmp_path, morphs, kind):
    transformers = pytest.importorskip("transformers")
    (tmp_path / "chat").write_text("{% for m in messages %}<2fi>{{ m.content }}{% endfor %}")
    settings = {"template": "both", "max_length": 77, "chat_template": tmp_path / "chat"}
    settings |= {"special_tokens": ["<2fi>"], "type": kind, "morphs": morphs}
    train_tokenizer(DOCUMENTS, tmp_path, vocab_size=SIZE, **settings)
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert (len(theirs), theirs.model_max_length, theirs.pad_token) == (SIZE, 77, "<pad>")
    pair = theirs("talo", "auto")
    assert set(pair) == {"input_ids", "attention_mask"}
    assert theirs.decode(pair["input_ids"]) == "<s>talo</s>auto</s>"
    chat = theirs.apply_chat_template([{"role": "user", "content": "talo"}], return_dict=True)
    assert theirs.decode(chat["input_ids"]) == "<2fi>talo"
    theirs.save_pretrained(tmp_path / "again")
    assert Tokenizer(tmp_path / "again").encode("talo").tolist() == theirs.encode("talo")


@pytest.mark.parametrize("name", ["unigram", "bpe"])
def test_rare_words_part_at_morphs(folders, name):
    words = {a + b + "ssa": {len(a), len(a + b)} for a in STEMS[:8] for b in STEMS[:8]}
    cuts = cut_words(codec_of(folders / name), words)
    assert sum(len(cuts[word][0]) in wanted for word, wanted in words.items()) > 0.8 * len(words)


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_threads_do_not_change_the_files(tmp_path, kind):
    for threads in (1, 3):
        output = tmp_path / str(threads)
        train_tokenizer(DOCUMENTS * 5, output, vocab_size=SIZE, type=kind, threads=threads)
    for path in (tmp_path / "1").iterdir():
        assert path.read_bytes() == (tmp_path / "3" / path.name).read_bytes()


def test_weights_favour_a_part(tmp_path):
    parts, sizes = [sentences(500, STEMS[:5]), sentences(500, STEMS[5:])], []
    for weights in ([1, 20], [20, 1]):
        train_tokenizer(parts, tmp_path, vocab_size=400, weights=weights, morph_weight=0)
        sizes.append(len(Tokenizer(tmp_path).encode("\n".join(parts[0]))))
    assert sizes[1] < 0.9 * sizes[0]


@pytest.mark.parametrize("name", ["unigram", "bpe"])
def test_extending_keeps_old_ids(folders, tmp_path, name):
    new = sentences(500, ["λόγος", "σπίτι", "γάτα", "βιβλίο"])
    train_tokenizer(new, tmp_path, vocab_size=SIZE + 60, extend=folders / name, morph_weight=0)
    before, after = Tokenizer(folders / name), Tokenizer(tmp_path)
    assert len(after) == SIZE + 60
    assert after.pieces[:SIZE] == before.pieces
    assert after.encode(new[0]).tolist() == hugging_face(tmp_path).encode(new[0]).ids
    assert len(after.encode(new[0])) < len(before.encode(new[0])) / 2


def test_extending_keeps_the_files_of_other_runtimes(folders, tmp_path):
    new = sentences(500, ["λόγος", "σπίτι", "γάτα", "βιβλίο"])
    settings = {"vocab_size": SIZE + 60, "morph_weight": 0}
    bpe = train_tokenizer(new, tmp_path, extend=folders / "bpe", **settings)
    ranks = (tmp_path / "ranks.tiktoken").read_bytes().splitlines()
    assert len(ranks) == len(bpe) - len(codec_of(bpe).pipeline.added)
    ours = train_tokenizer(new, tmp_path, extend=folders / "unigram/unigram.model", **settings)
    theirs = pytest.importorskip("sentencepiece").SentencePieceProcessor(
        str(tmp_path / "unigram.model")
    )
    assert (theirs.vocab_size(), theirs.eos_id()) == (SIZE + 60, 2)
    assert theirs.encode(new) == [ids.tolist() for ids in ours.encode_batch(new)]


def test_extending_takes_the_type_that_the_tokenizer_has(folders):
    settings = {"vocab_size": SIZE + 5, "morph_weight": 0, "extend": folders / "bpe"}
    assert len(train_tokenizer(["λόγος γάτα"] * 9, type="bpe", **settings)) == SIZE + 5
    with pytest.raises(MorfcoreError, match="to extend is bpe"):
        train_tokenizer(["λόγος"], type="unigram", **settings)
    with pytest.raises(MorfcoreError, match="character_coverage does not apply to bpe"):
        train_tokenizer(["λόγος"], character_coverage=0.9, **settings)


@pytest.mark.parametrize("name", ["unigram", "speech", "bpe", "morphs"])
def test_extending_adds_special_tokens(folders, tmp_path, name):
    before, old, out = Tokenizer(folders / name), tmp_path / "old", tmp_path / "out"
    before.save(old)
    (old / "special_tokens_map.json").write_text('{"pad_token": "<pad>"}')
    size, new = len(before), sentences(500, ["λόγος", "σπίτι", "γάτα", "βιβλίο"])
    named = {"pad_token": "[PAD]", "bos_token": "", "special_tokens": ["<2el>", "<2fi>"]}
    after = train_tokenizer(new, out, extend=old, vocab_size=size + 60, morph_weight=0, **named)
    assert len(after) == size + 60
    assert after.pieces[: size + 2] == [*before.pieces, "[PAD]", "<2el>"]
    text = "<2el>λόγος talo[PAD]"
    ids = after.encode(text, allow_special=True).tolist()
    assert (ids[0], ids[-1]) == (size + 1, size)
    assert after.decode(ids, skip_special_tokens=False) == text
    for file in ("tokenizer_config.json", "special_tokens_map.json"):
        config = json.loads((out / file).read_bytes())
        assert (config["pad_token"], config["bos_token"]) == ("[PAD]", None)
        assert sorted(config["additional_special_tokens"]) == ["<2el>", "<2fi>"]
    assert hugging_face(out).encode(text).ids == ids


def test_extending_heeds_a_special_token_that_is_also_the_default(tmp_path):
    settings = {"type": "bpe", "morph_weight": 0}
    train_tokenizer(DOCUMENTS, tmp_path, vocab_size=300, pad_token="", **settings)
    settings |= {"extend": tmp_path, "vocab_size": 310}
    assert "<pad>" not in train_tokenizer(DOCUMENTS, **settings).pieces
    assert train_tokenizer(DOCUMENTS, pad_token="<pad>", **settings).pieces[300] == "<pad>"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"vocab_size": 60}, "the new total, so it must be above 500, and not 60"),
        ({"special_tokens": ["<0x41>"]}, "is an ordinary token"),
        ({"unk_token": "<unk>"}, "unk_token does not apply"),
    ],
)
def test_what_extending_refuses(folders, settings, message):
    with pytest.raises(MorfcoreError, match=message):
        train_tokenizer(DOCUMENTS, extend=folders / "unigram", **settings)


def test_a_part_with_a_tiny_weight_fills_the_room_with_its_frequent_pairs():
    settings = {"type": "bpe", "vocab_size": 350, "morph_weight": 0}
    alone = train_tokenizer(sentences(300), **settings)
    beside = train_tokenizer([["q"], sentences(300)], weights=[1e9, 1e-6], **settings)
    text = sentences(1)[0]
    assert len(beside.encode(text)) == len(alone.encode(text))


def test_a_huge_min_count_is_refused_in_plain_words():
    with pytest.raises(MorfcoreError, match="min_count"):
        train_tokenizer(sentences(9), type="bpe", vocab_size=300, min_count=10**20, morph_weight=0)


def test_an_older_vocabulary_in_the_folder_is_kept_with_a_warning(folders, tmp_path):
    (tmp_path / "merges.txt").write_text("a b")
    with pytest.warns(MorfcoreWarning, match=r"an older tokenizer from merges\.txt"):
        Tokenizer(folders / "bpe").save(tmp_path)
    assert (tmp_path / "merges.txt").exists()


def test_training_tells_of_an_idle_temperature_and_of_too_little_text(run):
    Path("text").write_text("\n".join(sentences(5)), "utf-8")
    command = ("tokenizer", "text", "-o", "out", "--morph-weight", "0", "--vocab-size")
    run(*command, "360", "--temperature", "2")
    assert "a temperature cannot balance" in run.stderr
    assert "little text" in run.stderr
    run(*command, "290")
    assert "temperature" not in run.stderr
    assert "little text" not in run.stderr


def test_compare_takes_a_folder_as_one_text(folders, run):
    Path("texts").mkdir()
    for name in ("texts/a.txt", "texts/b.txt"):
        Path(name).write_text("\n".join(sentences(20)), "utf-8")
    rows = run("compare", "texts", "texts/a.txt", "--tokenizers", folders / "bpe").splitlines()
    both, one = (int(row.split("\t")[2]) for row in rows[1:])
    assert both == 2 * one


def test_compare_lines_up_its_columns_on_a_terminal(folders, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Tokenizer(folders / "bpe").save("bpe")
    Path("中文.txt").write_text("a")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["compare", "中文.txt", "--tokenizers", "bpe"]) == 0
    assert capfd.readouterr().out.splitlines() == [
        "file      tokenizer  tokens  bytes a token  tokens a word",
        "中文.txt  bpe             1          1.000          1.000",
    ]


@pytest.mark.parametrize("name", ["unigram", "speech"])
def test_compare_charges_no_tokenizer_for_line_ends(folders, run, name):
    lines = sentences(20)
    Path("lines.txt").write_bytes("\r\n".join(lines).encode())
    row = run("compare", "lines.txt", "--tokenizers", folders / name).splitlines()[1]
    assert int(row.split("\t")[2]) == sum(map(len, Tokenizer(folders / name).encode_batch(lines)))


def test_a_line_end_or_tab_starts_a_word_without_a_size(folders):
    pattern = codec_of(folders / "morphs").pipeline.pattern
    assert split_units(" talo\nkissa\ton", pattern) == [" talo", "\nkissa", "\ton"]
    description = json.loads((folders / "morphs/tokenizer.json").read_bytes())
    expression = description["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"]
    assert regex.findall(expression, "▁talo\nkissa\ton") == ["▁talo", "\nkissa", "\ton"]


def test_compare_warns_of_unknown_tokens(folders, run):
    Path("greek.txt").write_text("λόγος talo γάτα", encoding="utf-8")
    run("compare", "greek.txt", "--tokenizers", folders / "speech", folders / "unigram")
    assert run.stderr.count("are unknown") == 1
    assert f"greek.txt: 2 tokens of {folders / 'speech'} are unknown" in run.stderr


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        ([], {}, "no text"),
        (["ab ab"], {"vocab_size": 1000, "morph_weight": 0}, "only enough"),
        (["12 ab"], {"vocab_size": 1000, "type": "bpe"}, "only enough"),
        (["ab"], {"vocab_size": 100}, "above 260"),
        (["abcdef"], {"vocab_size": 6, "no_bytes": True}, "needs 8 characters"),
        (["ab"], {"type": "bpe", "no_bytes": True}, "does not apply"),
        (["ab"], {"weights": [1, 2]}, "each file or part: 1, not 2"),
        (["ab"], {"extend": "openai-community/gpt2"}, "downloaded first"),
        (["ab"], {"type": "bpe", "special_tokens": ["<ä>"]}, "write it in ASCII"),
        (["ab"], {"extend": object()}, "extend takes a path"),
    ],
)
def test_bad_settings_and_text(tmp_path, corpus, settings, message):
    with pytest.raises(MorfcoreError, match=message):
        train_tokenizer(corpus, tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


def test_a_folder_saved_after_padding_and_truncation_opens(folders, tmp_path):
    ours = Tokenizer(folders / "unigram")
    ours.save(tmp_path)
    description = json.loads((tmp_path / "tokenizer.json").read_bytes())
    description |= {"truncation": {"max_length": 2}, "padding": {"strategy": {"Fixed": 99}}}
    (tmp_path / "tokenizer.json").write_text(json.dumps(description))
    assert Tokenizer(tmp_path).tokenize(TEXTS[0]) == ours.tokenize(TEXTS[0])
    assert Tokenizer(tmp_path / "tokenizer.json").tokenize(TEXTS[0]) == ours.tokenize(TEXTS[0])


@pytest.mark.parametrize(
    "name", ["unigram/tokenizer.json", "unigram/unigram.model", "bpe/tokenizer.json"]
)
def test_a_damaged_file_works_or_is_refused(folders, tmp_path, name):
    draw, whole = random.Random(0), (folders / name).read_bytes()
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[draw.randrange(len(whole))] = draw.choice(b'\0\x7f\xff09-a"[ ')
        (tmp_path / "file").write_bytes(damaged)
        try:
            codec = Tokenizer(tmp_path / "file")
        except MorfcoreError as fault:
            assert "\n" not in str(fault)
        else:
            codec.decode(codec.encode("".join(SCRAPS)))


def test_wrong_ids_are_refused(folders):
    for ids in ([1.5], [SIZE], [-1], [2**70], [[1]]):
        with pytest.raises(MorfcoreError, match="from 0 to 499"):
            Tokenizer(folders / "bpe").decode(ids)
    for ids in ([-100, 97, SIZE], np.array([-100, 97, SIZE])):
        assert Tokenizer(folders / "bpe").decode(ids, skip_unknown_ids=True) == "a"


def test_commands(tmp_path, capfd):
    text, folder = str(tmp_path / "text"), str(tmp_path / "out")
    (tmp_path / "text").write_text("\n".join(DOCUMENTS), "utf-8")
    assert main(["tokenizer", text, "-o", folder, "--vocab-size", "400", "--weights", "2"]) == 0
    assert main(["compare", text, "--tokenizers", folder]) == 0
    assert float(capfd.readouterr().out.splitlines()[1].split("\t")[3]) > 3
    (tmp_path / "gold").write_text("talossa\ttalo ssa\nkissakoiralla\tkissa koira lla\n")
    for path in (folder, f"{folder}/tokenizer.json", f"{folder}/unigram.model"):
        assert main(["evaluate", str(tmp_path / "gold"), path, "--json"]) == 0
        (scores,) = json.loads(capfd.readouterr().out)
        assert scores["f"] == morfcore.evaluate(tmp_path / "gold", Tokenizer(folder)).f > 0.5
