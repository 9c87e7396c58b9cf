"""FLEx, Toolbox and CoNLL-U: as text, as annotations, and written back."""

import gzip
import random
import re
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.gold.analyses import read_annotations
from morfcore.io.interlinear import conllu, flextext, toolbox
from morfcore.io.interlinear.tokens import Token
from morfcore.io.leipzig import Morphemes
from morfcore.io.settings import Tiers

FLEX = """<?xml version="1.0" encoding="utf-8"?>
<document><interlinear-text><paragraphs><paragraph><phrases><phrase><words>
  <word>
    <item type="txt" lang="fi">kädet</item>
    <morphemes>
      <morph type="stem"><item type="txt">käde</item><item type="cf">käsi</item></morph>
      <morph type="suffix"><item type="txt">-t</item><item type="cf">-t</item></morph>
    </morphemes>
  </word>
  <word>
    <item type="txt" lang="fi">talossa</item>
    <item type="gls" lang="en">in a house &amp; so on</item>
  </word>
  <word><item type="punct" lang="fi">.</item></word>
</words></phrase></phrases></paragraph></paragraphs></interlinear-text></document>
"""
TOOLBOX = (
    "\\_sh v3.0\n\n\\ref 1\n\\tx kädet\n\\mb käde -t\n\\ge hand -PL\n\n\\tx talossa.\n\\ft In.\n"
)
IGT = "\\t kädet\n\\m käde-t\n\\l Hands\n\n\\t talossa.\n\\m\n\\l In a house.\n"
CONLLU = (
    "# text = kädet talossa.\n"
    "1-2\tkädet\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tkäde\tkäsi\tNOUN\t_\t_\t0\troot\t_\tMSeg=käde\n"
    "2\tt\t_\tX\t_\t_\t1\tdep\t_\t_\n"
    "3\ttalossa\ttalo\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No\n"
    "4\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n"
)
FILES = {"flex": FLEX, "toolbox": TOOLBOX, "igt": IGT, "conllu": CONLLU}


def analyses(path, **tiers):
    found = read_annotations(path, tiers=Tiers(**tiers))
    return {word: leipzig.write(own[0].parts) for word, own in found.items()}


def only_adds(before, after):
    letters = iter(after)
    return len(after) > len(before) and all(letter in letters for letter in before)


def filler(analyse):
    return lambda sentence, tagged: [
        Token(one.word, one.analysis or analyse(one.word)) for one in sentence.tokens
    ]


split_last = filler(lambda word: Morphemes((word[:-1], word[-1]), ("STM", "SUF")))
keep_whole = filler(lambda word: Morphemes((word,)))


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_file_is_text_and_annotations_and_is_filled_in(run, kind, start, newline):
    before = (start + FILES[kind].replace("\n", newline)).encode()
    Path("in").write_bytes(before)
    assert morfcore.count("in").keys() - {"."} == {"kädet", "talossa"}
    assert analyses("in") == {"kädet": "käde-t"}
    run("segment", "toy.morf", "in", "-o", "out")
    after = Path("out").read_bytes()
    assert morfcore.evaluate({"talossa": [["talo", "ssa"]]}, "out").f == 1
    assert only_adds(before, after)
    assert after.count(b"\n") == after.count(newline.encode())
    assert run("segment", "toy.morf", "out").encode() == after


def test_a_style_gives_only_the_words(run):
    assert run("segment", "toy.morf", "--style", "leipzig", stdin=IGT).endswith("\ntalo-ssa.\n")
    Path("in").write_text(IGT, "utf-8")
    assert "segment it alone" in run("segment", "toy.morf", "in", "in", fails=True)
    assert "tiers apply" in run("segment", "toy.morf", "words.txt", "--text-tier", "t", fails=True)


def test_tiers_can_be_named(tmp_path):
    path = tmp_path / "in"
    path.write_text(FLEX, "utf-8")
    assert analyses(path, morphemes="cf") == {"kädet": "käsi-t"}
    with pytest.raises(MorfcoreError, match="no morph has the tier 'mb'; they have cf"):
        analyses(path, morphemes="mb")
    path.write_text(IGT.replace("\\t", "\\sana").replace("\\m", "\\osat"), "utf-8")
    assert analyses(path, text="sana", morphemes="\\osat") == {"kädet": "käde-t"}
    assert morfcore.count(path, text_tier="l").keys() == {"Hands", "In", "a", "house", "."}
    with pytest.raises(MorfcoreError, match="--text-tier; its markers are sana, osat, l"):
        morfcore.count(path)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\\t ab cd, ef\n\\m a-b ??? e-f\n", "\\t ab cd, ef\n\\m a-b c-d e-f\n"),
        ("\\t ab - cd\n\\g x - y", "\\t ab - cd\n\\m a-b - c-d\n\\g x - y"),
        (
            "\\tx ab    cd    ef\n\\mb a -b  ***   e -f\n",
            "\\tx ab    cd    ef\n\\mb a -b  c -d  e -f\n",
        ),
        (
            "\\tx äb    cd    ef\n\\mb ä -b        e -f\n",
            "\\tx äb    cd    ef\n\\mb ä -b  c -d  e -f\n",
        ),
        ("\\tx ab    cd\n\\mb a -b\n", "\\tx ab    cd\n\\mb a -b  c -d\n"),
    ],
)
def test_gaps_in_a_line_are_filled(before, after):
    assert toolbox.fill(before, "in", Tiers(), split_last) == after


def test_toolbox_columns_hold_compounds_and_infixes():
    text = "\\tx isoisä  sumulat\n\\mb iso isä -um- sulat\n"
    (sentence,) = toolbox.read(text, "in", Tiers())
    assert [leipzig.write(one.analysis.parts) for one in sentence.tokens] == [
        "iso-isä",
        "s<um>ulat",
    ]


def test_lines_that_do_not_pair_up_are_counted_and_left_alone():
    text = "\\t talot on isoja\n\\m talo-t iso-ja\n"
    with pytest.warns(MorfcoreWarning, match="in:1: .* do not pair up .*: 1"):
        assert toolbox.fill(text, "in", Tiers(), split_last) == text


def test_words_stay_text_in_xml():
    text = FLEX.replace(">talossa</item>", ">a&lt;b&amp;</item><morphemes/>")
    root = ElementTree.fromstring(flextext.fill(text, "in", Tiers(), split_last))
    assert [item.text for item in root.iterfind(".//morph/item")][-2:] == ["a<b", "-&"]
    assert len(root.findall(".//morphemes")) == 2


def test_entities_reach_no_other_file(tmp_path):
    (tmp_path / "other").write_text("salaisuus")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>\n<document>'
    text = FLEX.replace("<document>", doctype).replace("talossa", "&e;")
    (tmp_path / "in").write_text(text, "utf-8")
    with pytest.raises(MorfcoreError, match="in:2: a DOCTYPE is not read"):
        morfcore.count(tmp_path / "in")


@pytest.mark.parametrize(
    ("kind", "text", "fault"),
    [(flextext, FLEX[:200], "in:6: bad XML"), (conllu, CONLLU + "1\ttalo\n", "in:8: expected")],
)
def test_a_broken_file_is_refused_at_its_line(kind, text, fault):
    with pytest.raises(MorfcoreError, match=fault):
        list(kind.read(text, "in", Tiers()))


def test_elan_is_pointed_to_its_exports(run):
    text = '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR="">\n'
    assert "export it from ELAN" in run("segment", "toy.morf", stdin=text, fails=True)


@pytest.mark.parametrize(
    ("name", "word", "analysis"),
    [
        ("formats/apalai.flextext", "toytose", "t-o-yto-se"),
        ("formats/pemon.toolbox.txt", "me'yan", "m-esi-yan"),
        ("formats/yupik.conllu", "neghtuq", "negh-tu-q"),
        ("canonical/tsez.dev.igt", "boqno", "b-oq-n"),
    ],
)
def test_published_files(data, name, word, analysis):
    assert analyses(data / name)[word] == analysis


def test_published_files_change_only_by_the_new_analyses(data):
    text = (data / "formats/apalai.flextext").read_bytes().decode()
    new = r"\s*<morphemes analysisStatus.*?</morphemes>"
    assert re.sub(new, "", flextext.fill(text, "in", Tiers(), split_last), flags=re.DOTALL) == text
    text = gzip.decompress((data / "formats/chukchi.conllu.gz").read_bytes()).decode()
    filled = conllu.fill(text, "in", Tiers(), keep_whole)
    assert re.sub(r"\tMSeg=.*", "\t_", re.sub(r"\|MSeg=.*", "", filled)) == text != filled


def test_a_starred_analysis_is_not_overwritten():
    filled = toolbox.fill("\\t ab cd\n\\m *ab *ka-d\n", "in", Tiers(), split_last)
    assert filled == "\\t ab cd\n\\m a-b *ka-d\n"


@pytest.mark.parametrize(
    "word",
    [
        '<item type="txt">ab</item><morphemes><!-- ask again --></morphemes>',
        '<item type="txt">ab</item><morphemes><item type="note">ask again</item></morphemes>',
        '<item type="txt">-</item>',
    ],
)
def test_flex_keeps_notes_and_does_not_analyse_signs(word):
    text = f"<interlinear-text><phrase><word>{word}</word></phrase></interlinear-text>"
    assert flextext.fill(text, "in", Tiers(), split_last) == text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("blank", ["MSeg=", "MSeg=_"])
def test_an_empty_attribute_is_filled_and_not_repeated(newline, blank):
    text = f"# text = ab{newline}1\tab\t_\tX\t_\t_\t0\troot\t_\t{blank}|XMSeg=_"
    filled = conllu.fill(text, "in", Tiers(), split_last)
    assert filled == text.replace(f"\t{blank}|", "\tMSeg=a-b|")


def test_a_treebank_that_splits_few_words_is_warned_of(tmp_path):
    rows = "1-2\tdel", "1\tde", "2\tel", "3\tperros", "4\tcantaban"
    (tmp_path / "in").write_text("".join(row + "\t_" * 8 + "\n" for row in rows), "utf-8")
    with pytest.warns(MorfcoreWarning, match="2 of 3 words have no parts"):
        read_annotations(tmp_path / "in")


def test_a_treebank_of_one_line(run):
    line = "1\ttalossa\ttalo\tNOUN\t_\t_\t0\troot\t_\t"
    assert run("segment", "toy.morf", stdin=f"{line}_\n") == f"{line}MSeg=talo-ssa\n"


def test_glosses_in_a_text_are_refused_at_their_line(tmp_path):
    (tmp_path / "in").write_text("\\ref 1\n\n\\t talossa puut\n\\m house-INE tree-PL\n")
    with pytest.raises(MorfcoreError, match="in:3: expected each word's morphemes"):
        read_annotations(tmp_path / "in")


def damaged(text, rng):
    pieces = [*'\n\r\t -=~<>*_|.#\\/,"1²Ø\u0301\ufeff\x01\x85', "", "--", "<>", "/STM", "\n\\mb "]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused(tmp_path, kind):
    rng, path = random.Random(1), tmp_path / "in"
    module = {"flex": flextext, "conllu": conllu}.get(kind, toolbox)
    for _ in range(100):
        text = damaged(FILES[kind], rng)
        path.write_bytes(text.encode())
        with suppress(MorfcoreError):
            assert all(read_annotations(path))
        with suppress(MorfcoreError):
            filled = module.fill(text, "in", Tiers(), keep_whole)
            assert filled.count("kädet") >= text.count("kädet")


def test_a_whole_story_on_one_line():
    text = f"\\tx {'talossa   ' * 20_000}\n\\mb {'talo -ssa ' * 20_000}\n"
    (sentence,) = toolbox.read(text, "in", Tiers())
    assert [token.analysis.parts for token in sentence.tokens] == [("talo", "ssa")] * 20_000


def treebank(*sentences):
    """Words with a hyphen get it as their `MSeg`."""
    row = "{}\t{}\t_\tX\t_\t_\t0\troot\t_\t{}\n".format
    return "\n".join(
        "".join(
            row(at, word.replace("-", ""), f"MSeg={word}" if "-" in word else "_")
            for at, word in enumerate(sentence.split(), 1)
        )
        for sentence in sentences
    )


def test_a_treebank_that_marks_only_cut_words_has_whole_words():
    text = treebank("the dog-s walk-ed", "this is news", "bird-s sing", "cats purred " * 20)
    found = [[one.morphemes for one in s.tokens] for s in conllu.read(text, "in", Tiers())]
    assert found[0] == [["the"], ["dog", "s"], ["walk", "ed"]]
    assert found[1] == [["this"], ["is"], ["news"]]
    assert not any(found[3])  # too long a stretch to have no cut


def test_a_treebank_keeps_its_spacing():
    (sentence,) = conllu.read(CONLLU, "in", Tiers())
    assert sentence.text == "kädet talossa."


def test_guesses_of_flex_are_no_analyses():
    text = FLEX.replace("<morphemes>", '<morphemes analysisStatus="guess">')
    with pytest.warns(MorfcoreWarning, match="in:5: .* only a guess count as unanalysed: 1"):
        (sentence,) = flextext.read(text, "in", Tiers())
    assert not any(token.analysis for token in sentence.tokens)


def test_old_exports_of_flex_call_a_phrase_a_word():
    text = FLEX.replace("phrase>", "word>")
    assert list(flextext.read(text, "in", Tiers())) == list(flextext.read(FLEX, "in", Tiers()))
    assert flextext.fill(text, "in", Tiers(), split_last).count("<morphemes") == 2


def test_a_phrase_without_words_gets_them():
    item = '<item type="txt" lang="x"><run lang="x">ab, </run><run lang="y">cd</run></item>'
    text = f"<interlinear-text><phrase>{item}<words/></phrase></interlinear-text>"
    root = ElementTree.fromstring(flextext.fill(text, "in", Tiers(), split_last))
    assert [one.text for one in root.iterfind(".//word/item")] == ["ab", ",", "cd"]
    assert [one.text for one in root.iterfind(".//morph/item")] == ["a", "-b", "c", "-d"]


def test_lexicons_and_tables_of_examples_are_refused_by_name(run):
    lift = '<?xml version="1.0"?>\n<lift version="0.13"><entry/></lift>\n'
    assert "a LIFT lexicon" in run("segment", "toy.morf", stdin=lift, fails=True)
    Path("in.csv").write_text("ID,Primary_Text,Analyzed_Word\n1,talossa,talo-ssa\n", "utf-8")
    with pytest.raises(MorfcoreError, match="a CLDF table"):
        read_annotations("in.csv")
    assert morfcore.count("in.csv", column="Primary_Text") == {"talossa": 1}


def test_a_lone_morpheme_has_no_sign(run):
    Path("in.tsv").write_text("kakain\tka~kain\nkakanta\tka~kanta\nkainan\tkain-an\n", "utf-8")
    morfcore.train(["kakain", "kainan"], "crf", annotations="in.tsv").save("in.morf")
    assert run("segment", "in.morf", "--canonical", "--style", "leipzig", stdin="ka\n") == "ka\n"
