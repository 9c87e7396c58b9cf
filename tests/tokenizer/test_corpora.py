"""What a tokenizer learns from: every kind of corpus, as it is written."""

import csv
import json
from pathlib import Path

import pytest
from support import many_words

import morfcore
from morfcore import MorfcoreError, Tokenizer, train_tokenizer

WORDS = list(many_words(1200))
LINES = [" ".join(WORDS[at : at + 6]) + "." for at in range(0, len(WORDS), 6)]
TEXT = "".join(f"{line}\n" for line in LINES)


def pieces(source, **settings):
    return train_tokenizer(source, vocab_size=320, morph_weight=0, **settings).pieces


def test_every_format_gives_the_same_tokens(tmp_path):
    (tmp_path / "plain.txt").write_bytes(TEXT.encode("utf-8-sig"))
    (tmp_path / "wide.txt").write_bytes(TEXT.encode("utf-16"))
    (tmp_path / "ids.txt").write_bytes("".join(f"u1 {line}\n" for line in LINES).encode())
    rows = [{"id": number, "text": line} for number, line in enumerate(LINES)]
    (tmp_path / "rows").write_text("\n".join(map(json.dumps, rows)))
    with open(tmp_path / "rows.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "body"), *enumerate(LINES)])
    (tmp_path / "folder").mkdir()
    for number, half in enumerate((LINES[:100], LINES[100:])):
        (tmp_path / f"folder/{number}.txt").write_bytes("\n".join([*half, ""]).encode())
    expected = pieces(LINES)
    for source in (tmp_path / "plain.txt", tmp_path / "rows", tmp_path / "folder", iter(rows)):
        assert pieces(source) == expected, source
    assert pieces(tmp_path / "wide.txt", encoding="utf-16") == expected
    assert pieces(tmp_path / "ids.txt", utterance_ids=True) == expected
    assert pieces(tmp_path / "rows.csv", column="body") == expected
    with pytest.raises(MorfcoreError, match="--column"):
        pieces(tmp_path / "rows.csv")
    parquet = pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pytest.importorskip("pyarrow").table({"text": LINES}), tmp_path / "t")
    assert pieces(tmp_path / "t") == expected


def test_line_ends_indents_and_markup_are_kept(tmp_path):
    page = "<html>\r\n" + "".join(f"\t\t<p>{line}</p>\r\n" for line in LINES)
    (tmp_path / "page.html").write_bytes(page.encode())
    (tmp_path / "page.jsonl").write_text(json.dumps({"text": page}))
    for source in (tmp_path / "page.html", tmp_path / "page.jsonl", [page]):
        assert any(piece.startswith("\r\n\t") for piece in pieces(source)), source


def test_a_word_list_is_not_taken_for_text(run):
    run("tokenizer", "words.txt", "-o", "out", "--vocab-size", 290, "--morphs", "toy.morf")
    assert "read as a word list" in run.stderr
    assert Tokenizer("out").tokenize(" koulu") == ["▁koulu"]


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_lone_surrogates_get_no_tokens(kind):
    with pytest.warns(morfcore.MorfcoreWarning, match="replaced"):
        found = pieces([*LINES, "a\ud800b " * 500], type=kind, encoding_errors="replace")
    assert "".join(found).encode()


def test_a_cluster_gives_the_files_of_a_local_run(run):
    distributed = pytest.importorskip("distributed")
    for number in range(4):
        Path(f"{number}.txt").write_text("\n".join(LINES[number::4]), "utf-8")
    command = ["tokenizer", *(f"{number}.txt" for number in range(4)), "words.txt"]
    command += ["--vocab-size", 320, "--morph-weight", 0, "--weights", 1, 2, 3, 4, 0.1]
    run(*command, "-o", "local")
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        run(*command, "-o", "spread", "--scheduler", cluster.scheduler_address)
    assert Path("spread/tokenizer.json").read_bytes() == Path("local/tokenizer.json").read_bytes()
