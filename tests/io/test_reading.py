import bz2
import gzip
import lzma
import re
import sys
from collections import Counter
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morfcore
from morfcore import MorfcoreError
from morfcore.io import files
from morfcore.io.frequencies import wordfreq_buckets

pytestmark = pytest.mark.filterwarnings("ignore:.*skipped")

COUNTS = {"talo": 100000, "päivä": 1234, "it's": 7, "2020": 3, "kissa": 1}


def rows(pattern, head=""):
    return head + "".join(
        pattern.format(w=w, c=c, i=i) for i, (w, c) in enumerate(COUNTS.items(), 1)
    )


@pytest.fixture
def read(tmp_path):
    def read(text, name="words.txt", **settings):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return morfcore.count(tmp_path / name, **settings)

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize(
    "text",
    [
        rows("{c} {w}\n"),
        rows("{c:7} {w}\n") + "      4 \n",
        rows("{w} {c}\n", "\ufeff"),
        rows("{w}\t{c}\n", "Word\tFrequency\n"),
        rows("{c}\t{w}\n", "# made by hand\n"),
        rows("{w},{c}\n", "word,count\n") + "Total,101245\n",
        rows("{w}: {c}\n"),
        rows("{w}, {c}\n", "sana, määrä\n"),
        rows("{c};{w};;\n", "Finnish words 2024;;;\n;;;\nlkm;sana;;\n"),
        rows("{c} {w}\n", "Word counts of 2024\n"),
        rows('"{w}","{c}"\n', "sep=,\n"),
        rows('"{w}" {c}\n'),
        rows("{w},{c}.0\n").rstrip(),
        rows("{w}\t{c:e}\n"),
        rows("{w};{c:_}\n").replace("_", "\xa0"),
        rows("{i}\t{w}\t{c}\n"),
        rows("{i},{w},{c}\n", ",word,count\n"),
        rows("{i} {w} Noun {c}\n"),
        rows("{w}\tn\t{c}\n"),
        rows("{w}\tNOUN\t{c}\t0.5\n"),
        rows("{w},{c}\n", "word,count,remarks\n").replace(",7", ",7,check"),
        rows("| {w} | {c} |\n", "| word | count |\n|---|---|\n"),
        rows("{c} {w}\n").replace("1 kissa", "kissa").replace("7 it's", "3 it's\n4 it's"),
        rows("{c} {w}\n").replace("ä", "a\u0308") + "0 never\n",
    ],
)
def test_word_lists_as_people_save_them(read, text, newline):
    assert read(text.replace("\n", newline)) == COUNTS


@pytest.mark.parametrize("head", ["", "word\n", "Words of the week\nWord\n", "# comment\n"])
@pytest.mark.parametrize("pattern", ["{w}\n", "{w};;\n", '"{w}"\n'])
def test_lists_without_counts(read, head, pattern):
    assert read(rows(pattern, head) + rows(pattern), "words.csv") == dict.fromkeys(COUNTS, 2)


def test_entries_that_look_like_something_else(read):
    assert read("word\nwords\nwording\n") == {"word": 1, "words": 1, "wording": 1}
    assert read("talo\n3 kissa\nkoira\n2 auto\n") == {"talo": 1, "kissa": 3, "koira": 1, "auto": 2}
    assert read("5 New York\n4 #tag\n3 a\n2 Los Angeles\n1 ,\n")["York"] == 5
    assert read('"a,b",2\n"say ""hi""",1\nc,1\n') == {"a,b": 2, "c": 1, "say": 1, '"hi"': 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 a\n2 b\n1 c\nd e\n", "words.txt:4: expected a count"),
        ("a,3\nb,1.234\nc,2\n", "words.txt:2: the count '1.234'"),
        ("word,count\na,n/a\nb,2\nc,3\n", "words.txt:2: expected a count"),
        ("a,NaN\nb,2\nc,3\n", "words.txt:1: expected a count"),
        ("a\t\nb\t2\nc\t3\n", "words.txt:1: a column is missing"),
        ("a\tabout 5\nb\t2\nc\t3\n", "words.txt:1: the count"),
        ("a 0.5\nb 0.25\n", "words.txt:1: the count '0.5'"),
        ("-3 a\n2 b\n", "words.txt:1: the count '-3'"),
        ("3 a\n2 b\n1 c\n1 234 d\n", "words.txt:4: which number"),
        ("a,3\nb,2\nc,1\nd,1,234\n", "words.txt:4: which number"),
        (f"3 a\n{2**63} b\n", "words.txt:2: the count"),
        (f"{2**62} a\n{2**62} b\n", "words.txt:2: counts must"),
        ("a\t5\t9\nb\t7\t2\nc\t3\t4\n", "a table with the columns"),
        ('{"talo": 3, "kissa": 2, "koira": 1}', "the columns 1 'talo'"),
        ("1 It is a sentence.\n2 So is this one.\n3 And this one too.\n", "starts with a number"),
        ("talossa\ttalo ssa\nkissat\tkissa t\n", "annotation file"),
        ("1 talo + ssa\n1 on\n", "segmentation"),
        (b"3 talo\n2 p\xe4iv\xe4\n", "words.txt:2: not utf-8 text"),
        ("3 talo\n".encode("utf-16-le"), "NUL bytes"),
        ("\n \n", "no words"),
    ],
)
def test_bad_files_are_refused_with_place_and_cause(read, text, message):
    with pytest.raises(MorfcoreError, match=message):
        read(text)


def test_line_numbers_hold_across_blocks(read):
    with pytest.raises(MorfcoreError, match=r":200001: "):
        read("12 talo\r\n" * 200_000 + "two words\r\n")


def test_running_text(read):
    found = read("“Talossa”, EU:n linja-auto... it's 2 €!\nहिन्दी。 talo-\n")
    words = "“ Talossa ” , EU:n linja-auto . . . it's 2 € ! हिन्दी 。 talo -"
    assert found == Counter(words.split())
    assert read("I have 2 cats\n") == Counter(["I", "have", "2", "cats"])
    assert read("3 talo\n", format="text") == {"3": 1, "talo": 1}


@given(st.lists(st.text("abä語", min_size=1, max_size=12), min_size=4), st.integers(1, 40))
def test_blocks_and_threads_do_not_change_the_counts(tmp_path_factory, words, block):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(" ".join(words).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block)
        found = morfcore.count(path, format="text", threads=3)
    assert list(found.items()) == sorted(Counter(words).items(), key=lambda p: (-p[1], p[0]))


@given(st.text('ab12 \t,;"#.\n\r|+:', max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        assert all(word.split() == [word] for word in morfcore.count([text]))
    except MorfcoreError as fault:
        assert "\n" not in str(fault)


@pytest.mark.parametrize(
    ("module", "suffix"),
    [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz"), (import_module(files.ZSTD), "zst")],
)
def test_compressed_files(read, module, suffix):
    packed = module.compress(rows("{c} {w}\n").encode())
    assert read(packed, f"words.{suffix}") == COUNTS
    with pytest.raises(MorfcoreError, match="cannot decompress"):
        read(packed[:-9], f"words.{suffix}")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_encodings(read, encoding):
    assert read(rows("{c} {w}\n").encode(encoding), encoding=encoding) == COUNTS


def test_sources_in_python(tmp_path):
    (tmp_path / "a.txt").write_text("2 talo\n")
    (tmp_path / "b").write_text("talo on talo\n")
    assert morfcore.count([str(tmp_path / "a.txt"), tmp_path / "b"]) == {"talo": 4, "on": 1}
    assert morfcore.count(word for word in ["word", "on", "word"]) == {"word": 2, "on": 1}
    assert morfcore.count(["Talo on iso.", "On se."])["."] == 2
    assert morfcore.count({"pa\u0308a\u0308": 2, "pää": 1.0, "ei": 0}) == {"pää": 3}
    with (tmp_path / "a.txt").open() as lines:
        assert morfcore.count(lines) == {"talo": 2}
    with pytest.raises(FileNotFoundError):
        morfcore.count(["missing.txt"])
    for count in (-1, 0.5, "3", None):
        with pytest.raises(MorfcoreError, match="talo"):
            morfcore.count({"talo": count})


def test_wordfreq():
    wordfreq = pytest.importorskip("wordfreq")
    counts = morfcore.count("wordfreq:is")
    assert counts["og"] == pytest.approx(1e8 * wordfreq.word_frequency("og", "is"), rel=0.01)
    with pytest.raises(MorfcoreError, match="no such language"):
        morfcore.count("wordfreq:xx")


@pytest.mark.parametrize("language", ["vi", "bn"])  # the second has a large list and a small one
def test_wordfreq_lists_are_read_as_the_package_reads_them(language):
    wordfreq = pytest.importorskip("wordfreq")
    expected = [
        [word for word in words if not re.search("0[0.,]", word)]
        for words in wordfreq.read_cBpack(wordfreq.available_languages()[language])
    ]
    assert [words for _, words in wordfreq_buckets(f"wordfreq:{language}")] == expected


@pytest.mark.parametrize("package", ["wordfreq", "msgpack", "langcodes"])
def test_wordfreq_says_what_to_install(package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(MorfcoreError, match="pip install wordfreq"):
        morfcore.count("wordfreq:pt-BR")


def test_a_script_that_hides_wordfreq_is_named(tmp_path, monkeypatch):
    pytest.importorskip("wordfreq")
    (tmp_path / "wordfreq.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "wordfreq")
    with pytest.raises(MorfcoreError, match=r"wordfreq\.py hides the wordfreq package"):
        morfcore.count("wordfreq:en")


@pytest.mark.parametrize(("pattern", "column"), [("{i} {w}\n", 2), ("{w}\t{i}\n", 1)])
def test_ranks_and_ids_are_no_counts(read, pattern, column):
    words = [f"w{chr(0x100 + i)}" for i in range(40)]
    text = "".join(pattern.format(i=i, w=w) for i, w in enumerate(words))
    with pytest.raises(MorfcoreError, match="--column"):
        read(text)
    assert read(text, column=column) == dict.fromkeys(words, 1)
    assert read(",word\n0,walk\n1,walked\n", "a.csv") == {"walk": 1, "walked": 1}
    assert read("rank\tword\n1\twalk\n2\twalked\n", "a.tsv") == {"walk": 1, "walked": 1}


def test_a_first_entry_of_two_words_is_kept_in_a_declared_list(read):
    assert len(read("#ice cream\nwalk\nwalked\ntalk\n", format="list")) == 5


def test_a_slip_in_one_file_name_is_no_word(tmp_path):
    (tmp_path / "a.txt").write_text("talo\n")
    with pytest.raises(FileNotFoundError):
        morfcore.count([str(tmp_path / "a.txt"), "b.txt"])


def test_any_iterable_may_name_files(tmp_path):
    (tmp_path / "a.txt").write_text("talo\n")
    assert (
        morfcore.count(tmp_path.glob("*"))
        == morfcore.count({str(tmp_path / "a.txt")})
        == {"talo": 1}
    )
