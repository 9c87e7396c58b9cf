"""What is refused, and that each remedy works."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import STEMS

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.io.gold.analyses import read_gold

WORDS = STEMS.split()
ONCE = dict.fromkeys(WORDS, 1)
SENTENCES = [f"{word} on aivan uusi" for word in WORDS]
IN_SENTENCES = Counter(" ".join(SENTENCES).split())
COUNTS = {word: 900 - 7 * at for at, word in enumerate(WORDS)}


def rows(pattern, head=""):
    cells = zip(COUNTS.items(), SENTENCES, strict=True)
    return head + "".join(
        pattern.format(
            w=w, c=c, s=s, i=i, bit=i % 2, stars=i % 5 + 1, gap=i * i, phones=" ".join(w.upper())
        )
        + "\n"
        for i, ((w, c), s) in enumerate(cells, 1)
    )


@pytest.fixture
def read(tmp_path):
    def read(text, name="input", **settings):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return morfcore.count(tmp_path / name, **settings)

    return read


@pytest.mark.parametrize(
    ("text", "said", "options", "expected"),
    [
        (rows("r{c}x,{s},{bit}", "id,body,label\n"), "2 'body'", {"column": "body"}, IN_SENTENCES),
        (rows("{i},{w},{s}", "id,type,body\n"), "3 'body'", {"column": 3}, IN_SENTENCES),
        (rows("{s},good", "text,label\n"), "1 'text'", {"column": "text"}, IN_SENTENCES),
        (rows("{w};N", "word;pos\n"), "1 'word'", {"column": 1}, ONCE),
        (rows("{bit}\t{s}"), "--utterance-ids", {"utterance_ids": True}, IN_SENTENCES),
        (rows("1|{i}|{s}"), "--column", {"column": 3}, IN_SENTENCES),
        (rows("{w},{c}", "word,year\n"), "--column", {"column": 1}, ONCE),
        (rows("{w}\t{bit}\t{c}"), "--count-column", {"count_column": 3}, COUNTS),
        (rows("{w}\t{w}t\t{c}"), "--count-column", {"column": 1, "count_column": 3}, COUNTS),
        (rows("{i}. {w}"), "--format text --column 2", {"format": "text", "column": 2}, ONCE),
        (
            rows("{w},{c}.5", "word,freq\n"),
            "--format text --column 1",
            {"format": "text", "column": 1},
            ONCE,
        ),
        (
            rows("{c} {w}") + "no count",
            "input:17: .*--format text",
            {"format": "text"},
            Counter(f"{rows('{c} {w}')} no count".split()),
        ),
        (
            "pää on\n".encode("utf-16"),
            "--encoding utf-16",
            {"encoding": "utf-16"},
            {"pää": 1, "on": 1},
        ),
        ("it is\n".encode("utf-16-be"), "utf-16-be", {"encoding": "utf-16-be"}, {"it": 1, "is": 1}),
        (rows("{i} {s}"), "--utterance-ids", {"utterance_ids": True}, IN_SENTENCES),
        (rows("utt_{i} {s}"), "--utterance-ids", {"utterance_ids": True}, IN_SENTENCES),
        (rows("1 {s}"), "--format list", {"format": "list"}, IN_SENTENCES),
        (rows("1 {s}"), "--format text", {"format": "text"}, IN_SENTENCES + Counter({"1": 16})),
        ("pää on\n".encode("latin-1"), "--encoding", {"encoding": "latin-1"}, {"pää": 1, "on": 1}),
    ],
)
def test_following_the_advice_gives_the_right_words(read, text, said, options, expected):
    with pytest.raises(MorfcoreError, match=said):
        read(text)
    assert read(text, **options) == expected


def test_one_bad_byte(read):
    text = "pää on\n".encode() * 2 + b"ei \xff\n"
    with pytest.raises(MorfcoreError, match=r"input:3: .*--encoding-errors replace"):
        read(text)
    with pytest.warns(MorfcoreWarning, match=r"replaced .*\(1\)"):
        assert read(text, encoding_errors="replace")["pää"] == 2


def archive(kind):
    data = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(data, "w") as file:
            file.writestr("a.txt", "talo")
    else:
        with tarfile.open(fileobj=data, mode="w") as file:
            file.addfile(tarfile.TarInfo("a.txt"))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.zip", archive("zip"), "zip archive"),
        ("a.xlsx", archive("zip"), "office file"),
        ("a.tar", archive("tar"), "tar archive"),
        ("a", gzip.compress(b"talo", mtime=0), "gzip"),
        ("a", "<!DOCTYPE html>\n<title>Talo</title>\n", "HTML"),
        ("a", rows("<p>{s}</p>"), "HTML"),
        ("a", '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR="">\n', "ELAN"),
        ("a", rows("{i}\n00:00:01,000 --> 00:00:02,000\n{s}\n"), "subtitle"),
        ("a", rows("the/DT {w}/NN sat/VBD"), "tags"),
        ("a", rows("{w}/AB", "16\n"), "Hunspell"),
    ],
    ids=lambda value: value if len(value) < 14 else "",
)
def test_other_formats_are_refused_by_name(read, name, text, kind):
    with pytest.raises(MorfcoreError, match=f"this is .*{kind}"):
        read(text, name)


@pytest.mark.parametrize(
    "pattern",
    [
        "{w} {phones} SIL",
        "{w}\t{phones}",
        "{w} 1.0 {phones}\n{w}(2) 0.5 {phones}",
        "{w}\t/{w}/",
        "{w}\tt͡ʃ aː l o",
        "{w} [ˈ{w}]",
    ],
)
def test_pronunciation_lexicons(read, pattern):
    with pytest.raises(MorfcoreError, match="--format lexicon"):
        read(rows(pattern))
    assert read(rows(pattern), format="lexicon") == ONCE


@pytest.mark.parametrize(
    "text",
    [
        rows("{s}, ja se, on"),
        rows("<s> {s} </s>"),
        rows("\t{s}"),
        "Anna Virtanen, 47, muutti uuteen taloon viime viikolla.\n",
        "Se on iso, ja se on uusi.\nHän tuli 2,5 tuntia myöhässä eilen.\n",
        rows("Hän sanoi: {s}"),
        rows("{s} vuonna {c}"),
        "我们 今天 很 高兴\n他们 正在 学习 中文\n这是 一本 好 书\n",
        "私 は 猫 が 好き\n今日 は 雨 です\n彼 は 学生 だ\n",
        "यह एक घर है\nवह भी तो है\nहम सब घर पर\n",
        "tôi đi về\nanh ấy là ai\ncô ấy ở đó\n",
        "Yes.\nNo.\nMaybe so.\nYes.\n",
        "Text, and more\nis here, as well\nand so, on it goes\n",
        '["Hello," he said.]\nShe left the room.\n',
        "it is so\nwe go to it now if we do\nI am up\nhe is on a bus\n",
    ],
)
def test_prose_is_text(read, text):
    assert read(text) == read(text, format="text")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"format": "list"}])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rows("{gap}\t{w}\t{c}", '0\t"\t5\n'), COUNTS | {'"': 5}),
        (rows("{w}", "ad hoc\nNew York\n"), ONCE | {"ad": 1, "hoc": 1, "New": 1, "York": 1}),
        (rows("{w}", "New York City\n"), ONCE | {"New": 1, "York": 1, "City": 1}),
        ("7 New York City\n5 on\n3 ei\n", {"New": 7, "York": 7, "City": 7, "on": 5, "ei": 3}),
        ("\n".join(map(str, range(300))) + "\non", Counter([*map(str, range(300)), "on"])),
        ("on\nei\n3 puu\n4 talo\n", {"on": 1, "ei": 1, "puu": 3, "talo": 4}),
        ("1 on\n1 Sum\n", {"on": 1, "Sum": 1}),
        ("1 on\n1 ei\n2 Total\n1 puu\n", {"on": 1, "ei": 1, "Total": 2, "puu": 1}),
        (rows("{w} {c}", "#tag 4\n# 5\n"), COUNTS | {"#tag": 4, "#": 5}),
        (rows("{w},N,{c}", "#,X,5\n"), COUNTS | {"#": 5}),
    ],
    ids=range(10),
)
def test_no_entry_is_lost(read, text, expected, options):
    assert read(text, **options) == expected


def test_a_header_of_unusual_names(read):
    text = rows("{s};{w}", "lause;aihe\n")
    with pytest.raises(MorfcoreError, match="1 'lause', 2 'aihe'"):
        read(text, "a.csv")
    with pytest.warns(MorfcoreWarning, match="heading lines"):
        assert read(text, "a.csv", column=1) == IN_SENTENCES


def test_uneven_rows_are_no_words(read):
    with pytest.raises(MorfcoreError, match="--column"):
        read("on,ei\nse,me,te\nja,jo,kun,nyt\npuu\n", "a.csv")


def test_a_file_without_markers_is_no_interlinear_text(read):
    with pytest.raises(MorfcoreError, match="no line starts with a marker"):
        read("", "a.tb")


def test_a_small_number_before_a_space_is_a_count(read):
    assert read(rows("{stars} {w}")) == read(rows("{w}\t{stars}"), count_column=2)


def test_the_summary_counts_what_is_skipped(run):
    Path("zeros.txt").write_text("3 on\n0 ei\n0 se\n")
    command = [sys.executable, "-m", "morfcore", "count", "zeros.txt"]
    assert b"column 1; 2 skipped" in subprocess.run(command, capture_output=True).stderr


def test_a_declared_list_is_literal(read):
    assert read("My own words\n\nword\n# on\n", format="list").keys() == {
        *["My", "own", "words", "word", "#", "on"]
    }
    assert read("ad hoc\n1 on\n2 ei\n5 Total\n", format="list").keys() == {
        *["ad", "hoc", "on", "ei", "Total"]
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows("{c} {w}", "Words of the week\n"), "heading lines from 'Words of the week'"),
        (rows("{c} {w}", "# by hand\n"), "comments"),
        (rows("{c} {w}") + "0 ei\n", "count 0"),
        (rows("{c} {w}") + "7 \xa0\n", "without a word"),
        (rows("{w}\t{c}") + "\u3000\t7\n", "without a word"),
        (rows("{w},{c}") + f"Total,{sum(COUNTS.values())}\n", "total"),
    ],
)
def test_what_is_skipped_is_counted(read, text, cause):
    with pytest.warns(MorfcoreWarning, match=rf"{cause} \(1\)"):
        assert read(text) == COUNTS


def test_the_count_of_an_invisible_word_is_no_word(read):
    with pytest.warns(MorfcoreWarning, match="without a word"):
        assert read("3 on\n7 \xa0\n2020\nei\n2 se\n") == {"on": 3, "2020": 1, "ei": 1, "se": 2}


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
@given(
    st.lists(st.sampled_from([*'ab12 \t,;"#.\n\n|+:{}/-²', "word", "text", "count", " + "])),
    st.sampled_from(["auto", "list", "text", "lexicon", "jsonl", "json", "csv", "tsv", "conllu"]),
    st.sampled_from([None, None, 1, 2, "word"]),
    st.sampled_from([None, None, 2, "count"]),
)
def test_any_file_with_any_options_is_read_or_refused(
    tmp_path_factory, parts, format, column, count_column
):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes("".join(parts).encode())
    options = {"format": format, "column": column, "count_column": count_column}
    for read in (
        partial(morfcore.count, **options),
        read_gold,
        lambda p: morfcore.load(p).lexicon(),
    ):
        try:
            assert all(word.strip() for word in read(path))
        except MorfcoreError as fault:
            assert "\n" not in str(fault)
