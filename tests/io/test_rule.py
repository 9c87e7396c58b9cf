"""With no options, lists and texts of any script give what their explicit format gives."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morfcore import count
from morfcore.io.files import read_lines

pytestmark = pytest.mark.filterwarnings("ignore:.*skipped")

# The letters or syllables of some orthographies.
ORTHOGRAPHIES = [
    list("aeiouklmnpstä"),
    list("ABCDEKLMNOT"),
    ["tɛ", "dɔ́", "pɛ́", "ŋ", "à", "ɔ̃"],
    ["ma3", "ko2", "ti1", "a4"],
    ["a", "7", "q'", "x̱", "u", "k:"],
    ["k", "t", "b", ">", "$", "A", "|"],
    list("абвгдежз"),
    list("ابتثجحخ"),
    ["कि", "ता", "ब", "र्"],
    list("你好世界语"),
    list("กขคงาเ"),
    list("ᐃᓄᒃᑎᑐᑦ"),
]
LAYOUTS = ["{c} {w}", "{c:7} {w}", "{w} {c}", "{w}\t{c}", "{c}\t{w}", "{w},{c}", "{c};{w}"]


def made_up_words(letters, chance, size):
    words = ("".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(size))
    return [word for word in words if any(map(str.isalpha, word))]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "input.txt"


@given(
    st.sampled_from(ORTHOGRAPHIES),
    st.sampled_from(LAYOUTS),
    st.sampled_from(["", "\ufeff", "Words of the week\n\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.integers(),
)
def test_a_list_in_any_orthography(path, letters, layout, title, newline, seed):
    chance = random.Random(seed)
    words = made_up_words(letters, chance, chance.randint(8, 300))
    counts = {word: int(chance.paretovariate(0.7)) for word in words}
    lines = [layout.format(w=word, c=number) for word, number in counts.items()]
    path.write_bytes((title + "\n".join(lines)).replace("\n", newline).encode())
    assert count(path) == count(counts)


@given(st.sampled_from(ORTHOGRAPHIES), st.integers())
def test_a_text_in_any_orthography(path, letters, seed):
    chance = random.Random(seed)
    words = [*made_up_words(letters, chance, 200), "1990", "12", ",", "."]
    lines = [chance.choices(words, k=chance.randint(1, 12)) for _ in range(chance.randint(8, 99))]
    path.write_bytes("\n".join(map(" ".join, lines)).encode())
    assert count(path) == count(path, format="text")


def test_a_long_table_of_contents_is_text(path):
    path.write_text("".join(f"Chapter {n}\n" for n in range(1, 300)) + "It was a dark night.\n")
    assert count(path)["Chapter"] == 299


def test_the_files_of_a_folder_are_lists_only_if_all_are(tmp_path):
    (tmp_path / "a.txt").write_text("Thanks\nReception 36349\n")
    (tmp_path / "b.txt").write_text("Thanks\n")
    (tmp_path / "c.jsonl").write_text('{"text": "at the Reception"}\n')
    assert count(tmp_path)["Reception"] == 36350
    (tmp_path / "d.txt").write_text("1 one thing\n2 and more\n3 and the last\n")
    (tmp_path / "e.txt").write_text("September 26 , 2001\nBy OUR\0 STAFF\n")
    assert count(tmp_path)["Reception"] == 2


def test_the_public_lists(data):
    lists = [*data.glob("wordlists/*"), *data.glob("*/*/words.txt"), *data.glob("*/*/tokens.txt")]
    assert len(lists) > 25
    for path in lists:
        assert count(path) == count(path, format="list"), path


def public_texts(data):
    return [*data.glob("text/**/*.gz"), *data.glob("expansion/*/*.txt")]


def test_the_public_texts(data):
    assert len(public_texts(data)) > 20
    for path in [*public_texts(data), *data.glob("text/*.xz")]:
        assert count(path) == count(path, format="text"), path


def test_folders_of_short_documents(data, tmp_path):
    chance = random.Random(0)
    for number, path in enumerate(public_texts(data)):
        lines = [line for _, line in read_lines(path)]
        (folder := tmp_path / str(number)).mkdir()
        for at in range(0, min(len(lines), 9000), 3):
            text = "\n".join(lines[at : at + chance.randint(1, 3)])
            (folder / f"{at}.txt").write_bytes(text.encode())
        assert count(folder) == count(folder, format="text"), path


def test_each_language_of_wordfreq(path):
    wordfreq = pytest.importorskip("wordfreq")
    for language, file in wordfreq.available_languages("small").items():
        buckets = enumerate(wordfreq.read_cBpack(file))
        rows = (
            f"{round(10 ** (8 - at / 100))} {word}\n" for at, words in buckets for word in words
        )
        path.write_bytes("".join(rows).encode())
        assert count(path) == count(path, format="list"), language
