"""Analyses that do not spell their word: their notation, alignment, and files."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.gold.alignment import align
from morfcore.io.gold.analyses import read_annotations, read_gold

pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "gold").write_bytes(text.encode())
        return tmp_path / "gold"

    return write


@pytest.mark.parametrize(
    ("word", "morphemes", "morphs"),
    [
        ("funniest", "funny est", "funni|est"),
        ("stopped", "stop ed", "stopp|ed"),
        ("typed", "type ed", "typ|ed"),
        ("Dogs", "dog s", "Dog|s"),
        ("neła", "neła a", "neł|a"),
        ("оюутнаас", "оюун тан аас", "оюу|тн|аас"),
        ("sheep", "sheep z", "sheep|"),
    ],
)
def test_alignment(word, morphemes, morphs):
    assert align(word, morphemes.split()) == tuple(morphs.split("|"))


@given(st.text("abc", min_size=1, max_size=9), st.lists(st.text("abc", max_size=4), max_size=4))
def test_aligned_morphs_spell_the_word(word, morphemes):
    morphs = align(word, morphemes)
    assert morphs is None or ("".join(morphs), len(morphs)) == (word, len(morphemes))


@pytest.mark.parametrize(
    ("text", "morphemes"),
    [
        ("funny-est", ["funny", "est"]),
        ("ma=sulat-an=ko", ["ma", "sulat", "an", "ko"]),
        ("su~sulat", ["su", "sulat"]),
        ("s<um>ulat-an", ["sulat", "um", "an"]),
        ("<um>alis", ["um", "alis"]),
        ("dog-Ø", ["dog", "Ø"]),
    ],
)
def test_leipzig_notation_comes_back(text, morphemes):
    parts = leipzig.parse(text)
    assert (leipzig.plain(parts), leipzig.write(parts)) == (morphemes, text)


@pytest.mark.parametrize(
    "text",
    [
        "funniest\tfunny-est\ndogs\tdog-s\n",
        "funniest: funny-est\ndogs: dog-s\n",
        "funniest funny est\ndogs dog s\n",
        "funniest\tfunny @@est\t100\ndogs\tdog @@s\t100\n",
        "\ufeffword;morphemes\r\nfunniest;funny -est\r\n\r\ndogs;dog -s\r\n",
        "id,word,lemma,analysis\n1,funniest,funny,funny+est\n2,dogs,dog,dog+s\n",
        "funniest,funny,est\ndogs,dog,s\n",
    ],
)
def test_every_layout_takes_morphemes(file, text):
    found = {word: one.parts for word, (one,) in read_annotations(file(text)).items()}
    assert found == {"funniest": ("funny", "est"), "dogs": ("dog", "s")}


def test_the_aligned_and_the_skipped_are_counted(file):
    path = file("went\tgo-ed\ndog\tdog-Ø\nsumulat\ts<um>ulat\nfunniest\tfunny-est\non\ton\n")
    notice = r"3 of 5 .* 2 aligned \(dog: dog-Ø; funniest: funny-est\), 1 skipped \(went: go-ed\)"
    with pytest.warns(MorfcoreWarning, match=notice):
        assert read_gold(path) == {
            "dog": [("dog",)],
            "sumulat": [("s", "um", "ulat")],
            "funniest": [("funni", "est")],
            "on": [("on",)],
        }


def test_glosses_are_refused(file):
    with pytest.raises(MorfcoreError, match="little in common with their word, as in talossa"):
        read_gold(file("talossa\thouse-INE\npuut\ttree-PL\n"))


@pytest.mark.parametrize(
    "text",
    [
        "epäilo\tepä/PRE ilo/STM\n",
        "epäilo\tepä/PRE-ilo/STM\n",
        "epäilo\tepä- ilo\n",
        "1 epä/PRE + ilo/STM\n",
        "epä/PRE@@ ilo/STM\n",
    ],
)
def test_tags_are_kept(file, text):
    assert read_annotations(file(text)) == {
        "epäilo": [(("epä", "ilo"), ("PRE", "STM"), ("epä", "ilo"))]
    }


def test_a_list_in_leipzig_notation(file):
    assert read_gold(file("ma=sulat-an\ns<um>ulat\nlinja--auto-ssa\n")) == {
        "masulatan": [("ma", "sulat", "an")],
        "sumulat": [("s", "um", "ulat")],
        "linja-autossa": [("linja-auto", "ssa")],
    }


def test_the_fuzzy_boundaries_of_the_report(file):
    path = file("invite\tinvit^e:invite|V\ninvites\tinvit^e:invite|V s:V+e3S\n")
    assert read_gold(path) == {"invite": [("invite",)], "invites": [("invite", "s")]}
    assert read_gold(path, fuzzy=True) == {
        "invite": [("invite",), ("invit", "e")],
        "invites": [("invite", "s"), ("invit", "es")],
    }


# As in any sorted list, neighbours are alike enough to be aligned to one another.
PARADIGMS = [
    f"{stem}-{ending}" for stem in ("kissa", "koira", "talo") for ending in ("lla", "n", "ssa", "t")
]
WORDS = [analysis.replace("-", "") for analysis in PARADIGMS]


@pytest.mark.parametrize(
    ("analyses", "fault"),
    [
        (PARADIGMS[1:], "fit other rows' words"),
        (PARADIGMS[:2] + PARADIGMS[3:], r"words \(kissat\), as in kissassa: kissa-t"),
        (PARADIGMS[:1] + PARADIGMS, "fit other rows' words"),
        ([one.split("-")[0] + "-3SG.POSS" for one in PARADIGMS], "most are glosses"),
        ([one.split("-")[0] for one in PARADIGMS], "most are a lemma"),
        ([f"{word}-istuu-aina-ikkunalla" for word in WORDS], "little in common"),
    ],
)
def test_a_wrong_column_is_refused_although_it_can_be_aligned(file, analyses, fault):
    rows = "".join(f"{word}\t{one}\n" for word, one in zip(WORDS, analyses, strict=False))
    with pytest.raises(MorfcoreError, match=fault) as refusal:
        read_annotations(file(f"# A comment\n{rows}"))
    line, word = re.search(r":(\d+): .* as in (\w+):", str(refusal.value)).groups()
    assert WORDS[int(line) - 2] == word


def test_archiphonemes_and_a_few_glosses_are_taken(file):
    rows = "evlerde\tev-lAr-DA\nevde\tev-DA\nevden\tev-DAn\nevim\tev-Im\nsheep\tsheep-PL\n"
    assert read_gold(file(rows))["evlerde"] == [("ev", "ler", "de")]


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
def test_a_tag_without_a_morpheme(file):
    assert read_gold(file("on\ton\nkädet\tkäsi -t /SUF\n"))["kädet"] == [("käde", "t")]


@pytest.mark.parametrize("dash", ["\u2013", " \u2013 ", "\u2011"])
def test_a_dash_is_a_hyphen(file, dash):
    text = "walked\twalk-ed\nfunniest\tfunny-est\n"
    found = read_annotations(file(text.replace("-", dash)))
    assert [one.parts for (one,) in found.values()] == [("walk", "ed"), ("funny", "est")]


def test_a_cut_at_a_words_own_hyphen_is_no_slip(file, recwarn):
    read_gold(file("kto-to\tkto=to\nwalked\twalk-ed\n"))
    assert not recwarn


def test_corrections_beside_the_proposals_are_warned_of(file):
    with pytest.warns(MorfcoreWarning, match="column 3 has further analyses, as for 'walked'"):
        read_gold(file("talks\ttalk s\t\nwalked\twal ked\twalk ed\n"))


def test_a_workbook_is_named(tmp_path):
    (tmp_path / "mine.xlsx").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(MorfcoreError, match="plain text or CSV"):
        read_gold(tmp_path / "mine.xlsx")
