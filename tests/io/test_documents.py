"""Files as the documents that `encode` takes."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morfcore import MorfcoreError
from morfcore.io import files
from morfcore.io.documents import DocumentSettings, read_documents
from morfcore.io.inputs import Use, open_file


def documents(path, text):
    path.write_bytes(text.encode())
    found = []
    for part, _ in read_documents(open_file(path, DocumentSettings(), Use.TEXT), whole_files=False):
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


@given(
    st.lists(st.lists(st.text('a ,;"\t\r\n#ä'), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(1, 50),
)
def test_cells_come_back_as_a_csv_writer_wrote_them(tmp_path_factory, rows, mark, quoting, block):
    text = io.StringIO()
    csv.writer(text, delimiter=mark, quoting=quoting).writerows([["id", "text", "note"], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block)
        found = documents(tmp_path_factory.getbasetemp() / "a.csv", text.getvalue())
    assert found == [row[1] for row in rows]


def test_a_treebank_gives_its_sentences(tmp_path):
    row = "{}\t{}\tlemma\tNOUN\tNN\tCase=Nom\t0\troot\t0:root\tGloss=x\n".format
    text = "# sent_id = 1\n" + row(1, "Dogs") + row(2, "walk") + "\n" + row(1, "Yes")
    assert documents(tmp_path / "unnamed", text) == ["Dogs walk", "Yes"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "id,type,body\n1,text,a b c\n2,image,d e f\n"), ("a.jsonl", '{"body": "a"}\n')],
)
def test_a_refusal_names_only_options_that_apply(tmp_path, name, text):
    with pytest.raises(MorfcoreError, match=r"with --column($|; or)"):
        documents(tmp_path / name, text)
