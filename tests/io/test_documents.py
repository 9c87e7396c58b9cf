"""Files as the documents that `encode` takes."""

import pytest

import morfcore
from morfcore import MorfcoreError
from morfcore.io import files
from morfcore.io.documents import DocumentSettings, read_documents
from morfcore.io.inputs import Use, open_file


def documents(path, text):
    path.write_bytes(text.encode())
    found = []
    for part in read_documents(open_file(path, DocumentSettings(), Use.TEXT), whole_files=False):
        found += part.decode().removesuffix("\n").split("\n") if isinstance(part, bytes) else part
    return found


@pytest.mark.parametrize("block", [1, 3, 1000])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_stray_carriage_return_ends_no_line(tmp_path, monkeypatch, newline, block):
    monkeypatch.setattr(files, "BLOCK_BYTES", block)
    lines = ["one\rtwo three", "", "four\r five"]
    assert documents(tmp_path / "a.txt", newline.join([*lines, ""])) == lines


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,text\n1,Yes\n2,"<b>No</b>, sir"\n'),
        ("a.csv", "\ufeffText;label\r\nYes;good\r\n<b>No</b>, sir;bad\r\n"),
        ("a.csv", 'text\nYes\n"<b>No</b>, sir"\n'),
        ("a.tsv", "text\tcount\nYes\t3\n<b>No</b>, sir\t2\n"),
    ],
)
def test_a_column_named_text_is_the_default(tmp_path, name, text):
    assert documents(tmp_path / name, text) == ["Yes", "<b>No</b>, sir"]


def test_words_come_from_that_column_too_unless_it_has_counts(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text\n1,a b c\n2,a d e\n")
    assert morfcore.count(path) == {"a": 2, "b": 1, "c": 1, "d": 1, "e": 1}
    path.write_text("count,text\n5,a b c\n2,a d e\n")
    with pytest.raises(MorfcoreError, match="--count-column"):
        morfcore.count(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "id,type,body\n1,text,a b c\n2,image,d e f\n"), ("a.jsonl", '{"body": "a"}\n')],
)
def test_a_refusal_names_only_options_that_apply(tmp_path, name, text):
    with pytest.raises(MorfcoreError, match=r"with --column$"):
        documents(tmp_path / name, text)
