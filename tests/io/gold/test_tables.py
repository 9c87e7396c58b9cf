"""The layout and the notation of a table of analyses are decided once, and hold for every row."""

import random

import pytest

from morfcore import MorfcoreError
from morfcore.io.gold.analyses import read_annotations, read_gold

GOLD = {"unkindness": [("un", "kind", "ness")], "sunflower": [("sun", "flower")], "on": [("on",)]}
ALPHABETS = ["abdeiklmnu", "абвгдеклмн", "აბგდევზთ", "あいうえおかきく", "ابتجدرسل", "aeiŋɔ123"]
NOTATIONS = [
    *(sign.join for sign in (" ", "-", "+", "|", "/", " @@", "@@ ", " + ")),
    lambda morphs: " ".join(f"{morph}:{morph}_N" for morph in morphs),
    lambda morphs: f"{{({morphs[0]})}}" + "".join(f">{morph}>" for morph in morphs[1:]),
]


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "gold").write_bytes(text.encode())
        return tmp_path / "gold"

    return write


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_a_table_comes_back_however_it_is_saved(file, seed):
    chance = random.Random(seed)
    letters, notation = chance.choice(ALPHABETS), chance.choice(NOTATIONS)
    gold = {}
    for _ in range(chance.choice([8, 90])):
        sizes = chance.choices(range(2, 5), k=chance.randint(1, 4))
        morphs = tuple("".join(chance.choices(letters, k=size)) for size in sizes)
        gold["".join(morphs)] = [morphs]
    separator = chance.choice("\t;, ")
    columns = ["word", "morphs"]
    if separator != " ":
        columns += chance.sample(["id", "lemma", "note"], chance.randint(0, 3))
        chance.shuffle(columns)
    lines = chance.choice([[], [separator.join(columns)], ["A title", separator.join(columns)]])
    for number, (word, (morphs,)) in enumerate(gold.items()):
        cells = {"word": word, "morphs": notation(morphs), "id": f"n{number}", "lemma": morphs[0]}
        lines.append(separator.join(cells.get(column, "seen twice") for column in columns))
        lines += chance.choice([[], [], [""], [separator * 2]])
    text = chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines)
    assert read_gold(file(text)) == gold


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "unkindness,<un<(kind)>ness>\nsunflower,(sun)(flower)\non,(on)\n",
        "Word,POS,MorphoLexSegm\nunkindness,NN,<un<{(kind)}>ness>\n"
        "sunflower,NN,{(sun)(flower)}\non,IN,{(on)}\n",
        "first,second,third,word\nun,kind,ness,unkindness\nsun,flower,,sunflower\non,,,on\n",
        "word,prefix,stem,suffix\nunkindness,un,kind,ness\nsunflower,,sun,flower\non,,on,\n",
        "unkindness\tun kind ness\nsunflower sun flower\non on\n",
        "Morphs of some words\n1 un + kind + ness\n1 sun + flower\n1 on\n",
    ],
)
def test_layouts(file, text):
    assert read_gold(file(text)) == GOLD


@pytest.mark.parametrize("row", ["went\tgo ed", "went go-ed", "went,go + ed"])
def test_a_first_row_that_is_unlike_its_word_is_no_heading(file, row):
    second = row.replace("went", "tried").replace("go", "try")
    third = row.replace("went", "cried").replace("go", "cry")
    assert list(read_annotations(file(f"{row}\n{second}\n{third}\n"))) == ["went", "tried", "cried"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("dogs\tdog s\ntalks,talk s\n", ":2: expected .* column 2, parted by a tab"),
        ("dogs,dog s\n" * 70 + "talks,talk,s\n", ":71: expected .* morphs in column 2"),
        ("dogs,dog,s,N\nfunniest,funny,est,A\n", ":2: expected .* that spell it from column 2"),
        ("dog,s,dogs\ncat,s,cats\nun,kind,ness,unkindness\n", ":3: expected a word in column 3"),
        ("1 dog + s\n2 cat +\n3 on\n", r":2: expected 'count morph \+ morph'"),
    ],
)
def test_a_row_that_does_not_fit_is_refused(file, text, fault):
    with pytest.raises(MorfcoreError, match=fault):
        read_gold(file(text))
