"""`encode`, `decode` and `Tokenizer.encode_files`."""

import csv
import errno
import gzip
import json
import os
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support import many_words, toy_counts

import morfcore
from morfcore import MorfcoreError, Tokenizer
from morfcore.tokenizer.corpora import EncodeJob, EncodeSettings
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime.codec import Codec

LINES = ["Talossa on kissa.", "", "  3 puuta,\tja <s>talo", "12 talossa", "語 ä"]
DOCUMENTS = ["Talossa on\nkissa.\n", "", 'ja "puu", talo']


@pytest.fixture(scope="module")
def tokenizer(model):
    return Tokenizer(model, vocab_size=300, words=toy_counts())


def documents(encoded):
    return [encoded.ids[start:stop].tolist() for start, stop in pairwise(encoded.offsets)]


def expected(tokenizer, texts, ending=()):
    return [[*tokenizer.encode(text).tolist(), *ending] for text in texts]


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("is_closed", [True, False])
def test_each_line_is_a_document(tokenizer, tmp_path, start, newline, is_closed):
    path = tmp_path / "text.txt"
    path.write_bytes((start + newline.join(LINES + [""] * is_closed)).encode())
    encoded = tokenizer.encode_files([path, path], end_token="</s>")
    assert encoded.ids.dtype == np.uint16
    assert documents(encoded) == expected(tokenizer, LINES * 2, [2])


def test_records_and_whole_files_keep_their_line_ends(tokenizer, tmp_path):
    records = "".join(json.dumps({"id": 1, "text": text}) + "\n" for text in DOCUMENTS)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(records.encode()))
    (tmp_path / "unnamed").write_text(records)
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(DOCUMENTS)])
    (tmp_path / "folder").mkdir()
    for number, text in enumerate(DOCUMENTS):
        (tmp_path / f"folder/{number}.txt").write_bytes(text.encode())
    for name, options in [
        ("a.jsonl.gz", {}),
        ("unnamed", {}),
        ("a.csv", {"column": "text"}),
        ("folder", {"documents": "files"}),
    ]:
        found = tokenizer.encode_files(tmp_path / name, **options)
        assert documents(found) == expected(tokenizer, DOCUMENTS), name


def test_parquet(tokenizer, tmp_path):
    pandas = pytest.importorskip("pandas")
    pandas.DataFrame({"text": DOCUMENTS}).to_parquet(tmp_path / "a.parquet")
    found = tokenizer.encode_files(tmp_path / "a.parquet")
    assert documents(found) == expected(tokenizer, DOCUMENTS)


@pytest.mark.parametrize("settings", [{}, {"sample": 0.1, "seed": 1}])
def test_threads_and_an_output_change_nothing(model, tmp_path, settings):
    lines = [" ".join(many_words(20, seed=seed)) for seed in range(40)] * 100 + ["talo " * 100_000]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    one = Tokenizer(model, **settings).encode_files(tmp_path / "a.txt", threads=1)
    many = Tokenizer(model, **settings).encode_files(tmp_path / "a.txt", tmp_path / "a.npy")
    assert documents(one) == documents(many)
    assert np.array_equal(np.load(tmp_path / "a.npy"), one.ids)
    assert np.array_equal(np.load(tmp_path / "a.offsets.npy"), one.offsets)
    assert Tokenizer(model).decode_batch(documents(one)) == lines
    assert (documents(one)[0] != documents(one)[40]) == bool(settings)


def test_a_large_vocabulary_gets_wide_ids(model, tmp_path):
    tokenizer = Tokenizer(model, special_tokens=[f"<{number}>" for number in range(1 << 16)])
    (tmp_path / "a.txt").write_text("<65535>")
    ids, _ = tokenizer.encode_files(tmp_path / "a.txt", allow_special=True)
    assert ids.tolist() == [len(tokenizer) - 1]


def test_a_template_that_ends_a_text_is_not_doubled(tmp_path):
    tokenizer = morfcore.train_tokenizer(
        toy_counts(), tmp_path / "t", vocab_size=290, template="both", morph_weight=0
    )
    (tmp_path / "a.txt").write_text("\n")
    assert tokenizer.encode_files(tmp_path / "a.txt", end_token="</s>").ids.tolist() == [1, 2]
    assert not len(tokenizer.encode_files(tmp_path / "a.txt", add_special_tokens=False).ids)


def test_the_commands_give_the_text_back(run):
    text = "".join(f"{line}\n" for line in LINES)
    run("encode", "toy.morf", "-o", "a.npy", stdin=text)
    assert "5 documents" in run.stderr
    assert run("decode", "toy.morf", "a.npy", "--keep-special-tokens") == text
    assert json.loads(run("decode", "toy.morf", "a.npy", "--jsonl").split("\n")[0]) == {
        "text": LINES[0]
    }
    np.save("rows.npy", Tokenizer("toy.morf").encode_batch(["talo", "puu"]))
    assert run("decode", "toy.morf", "rows.npy") == "talo\npuu\n"
    run("encode", "toy.morf", "-o", "none.npy")
    assert run("decode", "toy.morf", "none.npy") == ""


def test_a_failure_is_one_line_and_keeps_the_old_files(run):
    run("encode", "toy.morf", "words.txt", "-o", "a.npy")
    Path("bad.txt").write_bytes(b"talo\n\xff")
    Path("list.txt").write_text('["Talo", hän sanoi]\n', "utf-8")
    np.save("far.npy", [10**6])
    np.save("real.npy", [1.5])
    np.save("other.npy", [1, 2])
    np.save("other.offsets.npy", [0, 3])
    Path("cut.npy").write_bytes(Path("a.npy").read_bytes()[:-2])
    Path("head.npy").write_bytes(Path("a.npy").read_bytes().replace(b"}", b" ", 1))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for arguments, message in [
        ("encode toy.morf words.txt bad.txt -o a.npy", "bad.txt:2"),
        ("encode toy.morf bad.txt absent.txt -o a.npy", "absent.txt"),
        ("encode toy.morf list.txt -o a.npy", "--format text"),
        ("encode toy.morf words.txt -o a.bin", "must end in .npy"),
        ("encode toy.morf words.txt -o a.npy --end-token <eos>", "'</s>'"),
        ("encode toy.morf . -o a.npy", "already reads"),
        ("decode toy.morf far.npy", "holds ids that toy.morf lacks"),
        ("decode toy.morf real.npy", "whole numbers"),
        ("decode toy.morf other.npy", "not the offsets"),
        ("decode toy.morf cut.npy", "damaged"),
        ("decode toy.morf head.npy", "damaged"),
    ]:
        assert message in run(*arguments.split(), fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_result_that_is_held_stays_whole(tokenizer, tmp_path):
    def encode(text):
        (tmp_path / "a.txt").write_text(text)
        return tokenizer.encode_files(tmp_path / "a.txt", tmp_path / "a.npy")

    held = encode("talo\n")
    before = held.ids.tolist(), held.offsets.tolist()
    if sys.platform == "win32":
        files = {path: path.read_bytes() for path in tmp_path.glob("*.npy*")}
        with pytest.raises(PermissionError, match="in use"):
            encode("puu\nkissalla\n")
        assert {path: path.read_bytes() for path in tmp_path.glob("*.npy*")} == files
    else:
        assert len(encode("puu\nkissalla\n").offsets) == 3
    assert (held.ids.tolist(), held.offsets.tolist()) == before
    del held
    assert len(encode("a\nb\nc\n").offsets) == 4


def test_an_unknown_option_is_refused(tokenizer):
    with pytest.raises(MorfcoreError, match="no setting 'eos'"):
        tokenizer.encode_files([], eos="</s>")


def test_too_long_a_word_names_its_file(tokenizer, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a" * (65 << 20))
    with pytest.raises(MorfcoreError, match=r"a\.txt: a word passes the limit"):
        tokenizer.encode_files(tmp_path / "a.txt")
    (tmp_path / "a.txt").unlink()


@pytest.mark.parametrize("room", [0, 1])
def test_a_disk_that_is_full_at_the_end_keeps_both_files(tokenizer, tmp_path, monkeypatch, room):
    text, synced = tmp_path / "a.txt", []
    text.write_text("talo\n")
    tokenizer.encode_files(text, tmp_path / "a.npy")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def sync(file):
        if len(synced) == room:
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(file)

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(OSError, match="No space"):
        tokenizer.encode_files([text, text], tmp_path / "a.npy")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("text", ['{\n "a": 1\n}\n', '{"text": "talo", "a": 1}\n'])
def test_a_whole_file_may_look_like_json(tokenizer, tmp_path, text):
    (tmp_path / "a.json").write_bytes(text.encode())
    found = tokenizer.encode_files(tmp_path / "a.json", documents="files", format="text")
    assert documents(found) == expected(tokenizer, [text])


def test_a_missing_text_is_an_empty_document(tokenizer, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": null}\n{"text": "talo"}\n')
    with pytest.warns(morfcore.MorfcoreWarning, match=r"rows stay as documents \(1\)"):
        found = tokenizer.encode_files(tmp_path / "a.jsonl")
    assert documents(found) == expected(tokenizer, ["", "talo"])


def test_decode_warns_if_its_lines_are_not_the_documents(run):
    run("encode", "toy.morf", "-o", "a.npy", stdin='{"text": "talo\\npuu"}\n{"text": "on"}\n')
    assert run("decode", "toy.morf", "a.npy") == "talo\npuu\non\n"
    assert "--jsonl" in run.stderr
    run("decode", "toy.morf", "a.npy", "--jsonl")
    assert not run.stderr


def test_a_tokenizer_of_the_first_release_takes_an_end_token(tokenizer, tmp_path):
    codec = Codec(replace(codec_of(tokenizer).pipeline, as_first_release=True))
    (tmp_path / "a.txt").write_text("\n")
    job = EncodeJob(codec, EncodeSettings(end_token="</s>"))
    assert job.run([tmp_path / "a.txt"], None, 1).ids.tolist() == [2]
