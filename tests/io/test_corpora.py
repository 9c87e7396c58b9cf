"""Corpora in records, tables, folders and Python objects."""

import csv
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning, count
from morfcore.io import files, formats, tables
from morfcore.io.inputs import Use, open_file
from morfcore.io.settings import SourceSettings
from morfcore.io.writing import write_atomically

TEXTS = [
    "Hyvää päivää, sanoi hän.",
    '"Tämä" on talo;\nja se on 2 kertaa\tiso',
    "",
    "kissa \\ koira | 語 😀",
] * 5
WORDS = count(TEXTS, format="text")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(name) as file:
        file.write(text.encode())
    return name


def json_lines(name, records, **how):
    return write(name, "".join(json.dumps(record, **how) + "\n" for record in records))


def csv_file(name, rows, **how):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **how).writerows(rows)
    return name


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.zst", "a.json.gz", "unnamed"])
@pytest.mark.parametrize("escaped", [True, False])
def test_json_lines(name, escaped):
    records = ({"id": at, "text": text} for at, text in enumerate(TEXTS))
    assert count(json_lines(name, records, ensure_ascii=escaped)) == WORDS


@given(st.lists(st.text('ab ä,;"\n\t\\{#1', max_size=20)), st.integers(1, 200))
def test_every_container_gives_the_same_counts(texts, block):
    texts = ["talo on iso", *texts]
    rows = [["id", "text"], *enumerate(texts)]
    expected = count(write("a.txt", "\n".join(texts)), format="text")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block)
        assert count(json_lines("a.jsonl", ({"text": text} for text in texts))) == expected
        assert count(csv_file("a.csv", rows), column="text") == expected
        assert count(csv_file("b.csv", rows, delimiter=";"), column="TEXT") == expected


@pytest.mark.parametrize("column", ["review", 2, "2"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_column_of_csv(column, delimiter):
    rows = [["id", "review", "label"], *([f"r{i}", text, i % 2] for i, text in enumerate(TEXTS))]
    assert count(csv_file("a.csv", rows, delimiter=delimiter), column=column) == WORDS


@pytest.mark.parametrize("column", ["body", 1])
def test_csv_of_one_column(column):
    name = csv_file("a.csv", [["body"], *zip(TEXTS, strict=True)])
    with pytest.raises(MorfcoreError, match="--column"):
        count(name)
    assert count(name, column=column) == WORDS


def test_a_long_cell():
    name = csv_file("a.csv", [["id", "text"], [1, "talo, on\n" * 200_000], [2, "on"]])
    assert count(name, column="text") == {"on": 200_001, ",": 200_000, "talo": 200_000}


def test_quotation_marks_in_plain_tsv():
    assert count(write("a.tsv", '1\t"No" he said\n2\tso it is\n'), column=2)['"'] == 2
    assert count(write("b.tsv", 'id\ttext\n1\t"So it\n2\tis so"\n'))['"'] == 2
    name = write("c.tsv", "1\tso it is\n" * 300 + '2\t"""No"" he said"\n')
    with pytest.raises(MorfcoreError, match=r"c.tsv:301: .*--format csv .*--format tsv"):
        count(name, column=2)
    assert count(name, column=2, format="csv")['"'] == 2
    assert count(name, column=2, format="tsv")['"'] == 6


def test_a_row_with_an_unquoted_separator_is_refused():
    with pytest.raises(MorfcoreError, match=r"a.csv:3: expected 2 columns"):
        count(write("a.csv", "id,text\n1,on se\n2,on, se\n"), column="text")


@pytest.mark.parametrize("kind", ["string", "large_string", "dictionary"])
def test_parquet_and_arrow(kind):
    pyarrow = pytest.importorskip("pyarrow")
    from pyarrow import ipc, parquet

    texts = pyarrow.array(TEXTS)
    texts = texts.dictionary_encode() if kind == "dictionary" else texts.cast(kind)
    table = pyarrow.table({"n": [2] * len(TEXTS), "text": texts})
    parquet.write_table(table, "a.parquet", row_group_size=3)
    for name, writer in (("a.feather", ipc.new_file), ("a.arrow", ipc.new_stream)):
        with writer(name, table.schema) as file:
            file.write_table(table, 7)
    for source in ("a.parquet", "a.feather", "a.arrow", table):
        assert count(source) == count(source, column=2) == WORDS
        assert count(source, count_column="n")["kissa"] == 10
        with pytest.raises(MorfcoreError, match="1 'n', 2 'text'"):
            count(source, column="body")
        with pytest.raises(MorfcoreError, match=":1: expected text"):
            count(source, column="n")
    assert count(table["text"]) == count(texts) == WORDS
    Path("b.parquet").write_bytes(Path("a.parquet").read_bytes()[:-9])
    with pytest.raises(MorfcoreError, match="cannot be read as Parquet"):
        count("b.parquet")


def test_parquet_in_many_batches():
    pyarrow = pytest.importorskip("pyarrow")
    from pyarrow import feather, parquet

    table = pyarrow.table({"text": [f"w{at} " + "on " * 100 for at in range(10_000)]})
    parquet.write_table(table, "a.parquet")
    feather.write_feather(table, "a.feather")
    assert count("a.parquet") == count("a.feather") == count(table)


def test_nested_fields_and_counts():
    record = {"pair": {"fi": "talo on"}, "turns": [{"say": "a b"}, {"say": "b"}], "n": 3}
    name = json_lines("a.jsonl", [record])
    with pytest.raises(MorfcoreError, match=r"1 'pair', 2 'turns', 3 'n'; .*choose"):
        count(name)
    with pytest.raises(MorfcoreError, match=r"NAME\.fi"):
        count(name, column="pair")
    assert count(name, column="pair.fi", count_column="n") == {"talo": 3, "on": 3}
    assert count(name, column="turns.say") == {"b": 2, "a": 1}


@pytest.mark.parametrize("bad", ['{"text": "a', "[1]", '{"text": 5}'])
def test_a_bad_record_is_named_by_its_line(bad):
    with pytest.raises(MorfcoreError, match=r"a\.jsonl:40002: "):
        count(write("a.jsonl", '{"text": "talo on"}\n' * 40_000 + f"\n{bad}\n"))


def test_rows_without_text_are_counted():
    records = [{"text": "on", "score": float("nan")}, {"text": None}, {"id": 1}] * 20_000
    with pytest.warns(MorfcoreWarning, match=r"without a word \(40,000\)"):
        assert count(json_lines("a.jsonl", records)) == {"on": 20_000}


def test_a_folder(run):
    write("c/1.txt", "\n".join(TEXTS[:8]))
    json_lines("c/deep/2.jsonl.gz", ({"text": text} for text in TEXTS[8:]))
    write("c/empty.jsonl", "")
    write("c/README.md", "About this corpus")
    write("c/.git/config", "hidden")
    with pytest.warns(MorfcoreWarning, match=r"hidden and descriptive files .*\(2\)"):
        assert count("c") == WORDS
    assert "already reads" in run("count", "c", "-o", "c/1.txt", fails=True)
    os.mkdir("none")
    assert "none: holds no words" in run("count", "none", fails=True)


def test_pandas():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": [*TEXTS, None], "n": 1})
    for source in (frame, frame["text"], frame["text"].astype("string")):
        with pytest.warns(MorfcoreWarning, match=r"without a word \(1\)"):
            assert count(source) == WORDS
    assert count(pandas.DataFrame([["talo", 3]]), column=1, count_column=2) == {"talo": 3}


def test_datasets_records_and_batches():
    class Dataset:
        column_names = ("audio", "text")

        def select_columns(self, names):
            assert names == ["text"]
            return self

        def with_format(self, _):
            return self

        def iter(self, batch_size):
            yield {"text": TEXTS[:batch_size]}

    assert count(Dataset()) == count({"text": text} for text in TEXTS) == WORDS
    assert count([TEXTS[:3], tuple(TEXTS[3:])]) == WORDS
    with pytest.raises(MorfcoreError, match="one split"):
        count({"train": Dataset()})
    with pytest.raises(TypeError, match="mapping"):
        count([("talo", 3)])


@pytest.mark.parametrize(
    "strings",
    [
        ["1990 was good", "2000 was bad"],
        ["and/or", "km/h"],
        ["w2v"],
        ["Apollo 13"],
        ["a.txt", "is"],
    ],
)
def test_strings_are_text(strings):
    write("w2v", "talo on\n"), write("a.txt", "talo on\n")
    assert count(strings) == count(write("b", "\n".join(strings)), format="text")


def test_strings_that_all_have_the_form_of_names_are_files():
    write("data/corpus.fi", "talo on\n"), write("my text.txt", "on\n"), write("w2v", "se\n")
    assert count(["data/corpus.fi", "my text.txt", "./w2v"]) == {"on": 2, "talo": 1, "se": 1}
    assert count([Path("w2v"), "w2v"]) == {"se": 2}
    assert count(["13 Apollo"], format="list") == {"Apollo": 13}


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_array(indent):
    for name in ("a.json", "a"):
        assert count(write(name, json.dumps([{"text": t} for t in TEXTS], indent=indent))) == WORDS
    assert count(write("b.json", json.dumps(TEXTS, indent=indent))) == WORDS
    with pytest.raises(MorfcoreError, match=r"c\.json:2: not valid JSON"):
        count(write("c.json", '[{"text": "a"},\n{"text": ]'))


@pytest.mark.parametrize("before", [0, 40_000])
def test_half_a_surrogate_pair_is_not_text(before):
    texts = ["talo on"] * before + ["se \ud83d"]
    for source in (json_lines("a.jsonl", ({"text": text} for text in texts)), texts):
        with pytest.raises(MorfcoreError, match=f":{before + 1}: .*--encoding-errors replace"):
            count(source)
        with pytest.warns(MorfcoreWarning, match=r"U\+FFFD \(1\)"):
            assert count(source, encoding_errors="replace")["\ufffd"] == 1


def test_a_saved_dataset_gives_only_its_own_files():
    write("d/train/state.json", json.dumps({"_data_files": [{"filename": "data-0.txt"}]}))
    write("d/train/data-0.txt", "talo on"), write("d/train/cache-1f.txt", "talo on")
    Path("d/desktop.ini").write_bytes("[.ShellClassInfo]".encode("utf-16"))
    with pytest.warns(MorfcoreWarning, match=r"\(3\)"):
        assert count("d") == {"talo": 1, "on": 1}


def test_zstandard_with_a_long_window():
    zstd = import_module(files.ZSTD)
    with zstd.open("a.zst", "wb", options={zstd.CompressionParameter.window_log: 31}) as file:
        file.write(b"talo on\n")
    assert count("a.zst") == {"talo": 1, "on": 1}


def test_reading_options_apply_to_words(run, model):
    write("a.csv", "id,body\n1,talossa on\n"), write("b.csv", "id,body\n1,kissalla se\n")
    write("gold", "talossa\ttalo ssa\nkissalla\tkissa lla\npuuna\tpuu na\n")
    words = ["--words", "a.csv", "--words", "b.csv", "--column", "body"]
    exported = run("export", "toy.morf", "--to", "morfessor", *words)
    assert "1 talo + ssa\n" in exported and "1 kissa + lla\n" in exported
    assert json.loads(run("evaluate", "gold", "toy.morf", "--json", *words))[0]["words"] == 2
    assert "the 4 given words" in run("report", "toy.morf", *words)
    assert morfcore.evaluate("gold", model, words="a.csv", column=2).words == 1
    assert "together with words" in run("report", "toy.morf", "--column", "a", fails=True)
    assert "only once" in run("report", "toy.morf", "--gold", "a", "--gold", "b", fails=True)


def test_text_to_segment():
    def text(name, **settings):
        blocks = open_file(name, SourceSettings(**settings), Use.TEXT).read().blocks
        return b"".join(block.text for block in blocks)

    assert text(json_lines("a.jsonl", [{"text": "talo on"}])) == b"talo on\n"
    assert text(write("a.csv", "id,text\r\n1,on\r\n")) == b"on\n"
    assert text("a.csv", format="text") == b"id,text\r\n1,on\r\n"
    assert text(write("b.csv", "word,count\non,3\n"), column="word") == b"on\n"


def test_an_input_or_a_read_only_file_is_not_replaced(run, model):
    with open(write("t.txt", "talo on\n")) as text:
        command = [sys.executable, "-m", "morfcore", "count", "-o", "t.txt"]
        assert b"already reads" in subprocess.run(command, stdin=text, capture_output=True).stderr
    os.chmod("t.txt", 0o444)
    assert "t.txt: the file is read-only" in run("count", "words.txt", "-o", "t.txt", fails=True)
    with pytest.raises(PermissionError):
        model.save("t.txt")
    assert Path("t.txt").read_text() == "talo on\n"


def test_a_header_alone_is_no_word():
    with pytest.raises(MorfcoreError, match="no words"):
        count(write("a.csv", "word,count\n"))


def test_a_cell_that_never_closes_is_scanned_only_a_few_times(monkeypatch):
    sizes, scan = [], tables.column_cells

    def measured(text, *layout):
        sizes.append(len(text))
        return scan(text, *layout)

    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    monkeypatch.setattr(tables, "column_cells", measured)
    text = "id,text\n" + "1,on se\n" * 9 + '2,"on se\n' + "3,on se\n" * 50_000
    with pytest.raises(MorfcoreError, match=r"a.csv:11: a quotation mark is never closed"):
        count(write("a.csv", text))
    assert sum(sizes) < 4 * len(text)


def test_the_kernel_refuses_a_column_outside_the_table():
    with pytest.raises(ValueError, match="out of range"):
        tables.column_cells(b"a,b\n", ord(","), True, 2, 2)


@pytest.mark.parametrize("start", ["\\a", "\\a b", "#", "<p>", "1", "a/", "[", "{"])
def test_signatures_take_linear_time(start):
    """A pattern that tried each space anew would take hours."""
    text = (start + " " * 2_000_000 + "x").encode()
    assert formats.decide("a", text, SourceSettings()) is formats.PLAIN


def test_half_a_surrogate_pair_is_no_text_to_encode():
    for name in (json_lines("a.jsonl", [{"text": "\ud83d"}]), write("a.json", '["\\ud83d"]')):
        with pytest.raises(MorfcoreError, match="surrogate"):
            list(open_file(name, SourceSettings(), Use.TEXT).read().records)
