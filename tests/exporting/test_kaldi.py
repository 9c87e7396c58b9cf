"""From transcripts to a Kaldi dictionary and an n-gram model, with their real consumers."""

import errno
import random
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise, product
from pathlib import Path
from unittest.mock import Mock

import pytest
from support import toy_counts

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.exporting.kaldi.units import shared_out

TOKENS = [*toy_counts(), *["[noise]", "<unk>", "<laugh>", "Talo,", "e-kirja", "12", "c++"] * 9]
LINES = [
    f"utt{n} {' '.join(random.Random(n).choices(TOKENS, k=n % 7))}".strip() for n in range(300)
]


def say(word):
    return tuple(word.replace("ss", "s").replace("ks", "x").upper())


@pytest.fixture
def transcripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").write_bytes("\ufeff{}\r\n".format("\r\n".join(LINES)).encode())
    entries = [f"{word.upper()} {' '.join(say(word))}" for word in list(toy_counts())[::3]]
    Path("words.dict").write_text("\n".join(["!sil sil", "[noise] nsn", *entries]), "utf-8")


def rows_of(name):
    return [line.split() for line in Path("dict", name).read_text("utf-8").splitlines()]


def checked_lexicon():
    """The pronunciations of each unit, if they meet the rules of Kaldi's validate_dict_dir.pl."""
    silent, sounding = (
        [phone for (phone,) in rows_of(f"{kind}_phones.txt")] for kind in ("silence", "nonsilence")
    )
    assert len({*silent, *sounding}) == len(silent + sounding)
    ((pause,),) = rows_of("optional_silence.txt")
    assert pause in silent
    lexicon = defaultdict(list)
    for plain, weighted in zip(rows_of("lexicon.txt"), rows_of("lexiconp.txt"), strict=True):
        unit, probability, *phones = weighted
        assert plain == [unit, *phones]
        assert set() < set(phones) <= {*silent, *sounding}
        assert 0 < float(probability) <= 1
        assert tuple(phones) not in lexicon[unit]
        lexicon[unit].append(tuple(phones))
    assert not lexicon.keys() & {"<s>", "</s>", "<eps>", "#0"}
    return dict(lexicon)


@pytest.mark.usefixtures("transcripts")
@pytest.mark.parametrize("style", ["+m+", "@@", "<w>", "sentencepiece"])
def test_every_token_is_in_the_lexicon_and_known_to_kenlm(run, style):
    kenlm = pytest.importorskip("kenlm")
    marks = ["--utterance-ids", "--style", style]
    run("train", "text", "--utterance-ids", "-o", "asr.morf")
    run("export", "asr.morf", "--to", "kaldi", "--words", "text", "-o", "dict", *marks)
    segmented = run("segment", "asr.morf", "text", *marks).lstrip("\ufeff")
    assert rows_of("text") == [line.split() for line in segmented.splitlines()]
    unseen = run("segment", "asr.morf", *marks, stdin="id kissatalokinko olut\n").split()[1:]
    units = {*unseen, *(unit for row in rows_of("text") for unit in row[1:])}
    lexicon, model = checked_lexicon(), kenlm.Model("dict/lm.arpa")
    assert units <= lexicon.keys()
    assert {unit for unit in units if unit not in model} <= {"<unk>"}
    assert lexicon["<unk>"] == [("SPN",)]
    assert not any("utt" in unit for unit in lexicon)
    assert set("talo") < {phone for (phone,) in rows_of("nonsilence_phones.txt")}


@pytest.mark.usefixtures("transcripts")
@pytest.mark.filterwarnings("ignore:words that cannot be pronounced")
def test_units_share_out_the_phones_of_their_words(model):
    morfcore.export(model, "kaldi", "dict", words="text", utterance_ids=True, lexicon="words.dict")
    lexicon = checked_lexicon()
    assert rows_of("silence_phones.txt") == [["nsn"], ["sil"]]
    assert rows_of("optional_silence.txt") == [["sil"]]
    assert (lexicon["[noise]"], lexicon["<laugh>"]) == ([("nsn",)], [("nsn",)])
    for word in toy_counts().keys() & " ".join(LINES).split():  # two in three are guessed
        units = "+ +".join(model.segment(word)).split()
        assert say(word) in [sum(way, ()) for way in product(*map(lexicon.get, units))]


@pytest.mark.usefixtures("transcripts")
def test_kaldis_compiler_accepts_the_transcripts_with_kenlms_probability(model):
    kenlm, kaldifst, _ = map(pytest.importorskip, ["kenlm", "kaldifst", "kaldilm"])
    morfcore.export(model, "kaldi", "dict", words="text", utterance_ids=True)
    symbols = {
        unit: id for id, unit in enumerate(["<eps>", *checked_lexicon(), "<s>", "</s>", "#0"])
    }
    Path("symbols").write_text("".join(f"{s} {id}\n" for s, id in symbols.items()), "utf-8")
    options = ["--read-symbol-table=symbols", "--disambig-symbol=#0", "dict/lm.arpa", "G.fst"]
    done = subprocess.run([sys.executable, "-m", "kaldilm", *options], capture_output=True)
    assert done.returncode == 0
    assert b"skipped" not in done.stderr
    grammar = kaldifst.StdVectorFst.read("G.fst")
    units = rows_of("text")[6][1:]
    state, cost = grammar.start, 0
    for unit in units:
        (arc,) = [a for a in kaldifst.ArcIterator(grammar, state) if a.ilabel == symbols[unit]]
        state, cost = arc.nextstate, cost + arc.weight.value
    expected = kenlm.Model("dict/lm.arpa").score(" ".join(units), eos=False)
    assert -cost / 2.302585 == pytest.approx(expected, abs=1e-3)


def export_small(cuts, entries, words, **options):
    """The dictionary of a model with these cuts, a lexicon with these entries, and a sentence."""
    Path("model.txt").write_text("".join(f"5 {cut}\n" for cut in cuts))
    Path("words.dict").write_text("".join(f"{entry}\n" for entry in entries))
    options |= {"words": [words], "format": "text", "lexicon": "words.dict"}
    morfcore.export("model.txt", "kaldi", "dict", **options)
    return checked_lexicon()


def phone_paths(units):
    """The phones that the transducer reads for these units, without pauses between words."""
    *arcs, (final,) = rows_of("L.fst.txt")
    leaving = defaultdict(list)
    for source, target, phone, unit, *_ in arcs:
        if phone.upper() != "SIL":
            leaving[source].append((target, phone, unit))

    def paths(state, rest):
        if state == final and not rest:
            yield []
        for target, phone, unit in leaving[state]:
            if unit in ("<eps>", *rest[:1]):
                for phones in paths(target, rest if unit == "<eps>" else rest[1:]):
                    yield phones if phone == "<eps>" else [phone, *phones]

    return {" ".join(phones) for phones in paths(arcs[0][0], units.split())}


CUTS = ["hop + e", "hop + e + ful", "k + now", "hop", "now", "ful + ful", "k + k"]
ENTRIES = ["hope h o p", "hopeful h o p f l", "know n o", "hop h a p", "now n a w", "k k y"]


@pytest.mark.usefixtures("transcripts")
def test_words_that_the_transcripts_lack_can_be_said():
    lexicon = export_small(CUTS, [*ENTRIES, "NOW n u"], "hop now")
    for word, *phones in map(str.split, ENTRIES):
        units = "+ +".join(morfcore.load("model.txt").segment(word)).split()
        assert tuple(phones) in [sum(way, ()) for way in product(*map(lexicon.get, units))]
    assert [unit for unit in lexicon if ("SIL",) in lexicon[unit]] == ["!SIL"]
    assert lexicon["now"] == [("n", "a", "w"), ("n", "u")]
    assert "h_B o_I p_E" in phone_paths("hop+ +e")
    assert "h_B o_I p_I f_I l_E" in phone_paths("hop+ +e+ +ful")
    assert "n_B o_E h_B a_I p_E" in phone_paths("k+ +now hop")
    assert [broken for broken in ["hop+", "+e", "hop+ now", "hop +e"] if phone_paths(broken)] == []


@pytest.mark.usefixtures("transcripts")
def test_a_word_with_too_few_phones_is_reported_and_gets_no_noise():
    with pytest.warns(MorfcoreWarning, match="1 of the lexicon's 2 words .* such as 'awe'"):
        lexicon = export_small(["a + we", "hop"], ["awe o", "hop h a p"], "awe hop")
    assert lexicon["a+"] == lexicon["+we"] == [("o",)]


def test_sharing_out_keeps_the_phones_and_leaves_no_morph_silent():
    for sizes in product(range(4), repeat=4):
        phones = iter("abcdefghijkl")
        division = [tuple(next(phones) for _ in range(size)) for size in sizes]
        shared = shared_out(division)
        assert sum(shared, ()) == sum(division, ())
        assert all(shared) == (sum(sizes) >= len(sizes))
        assert shared == division or not all(division)


@pytest.mark.usefixtures("transcripts")
@pytest.mark.parametrize("name", ["text", "lexicon.txt", "L.fst.txt"])
def test_only_an_earlier_output_is_replaced(model, name):
    Path("dict").mkdir()
    Path("dict", name).write_text("mine")
    with pytest.raises(MorfcoreError, match=f"{name}: this file would be replaced"):
        morfcore.export(model, "kaldi", "dict", words=["talo"])
    assert Path("dict", name).read_text() == "mine"
    Path("dict", name).rename("dict/notes")
    for word in ["puu", "talo"]:
        morfcore.export(model, "kaldi", "dict", words=[word])
        Path("dict/L.fst.txt").unlink()  # 0.2.0 wrote no transducers
    with pytest.raises(MorfcoreError, match="would be replaced"):
        morfcore.expand(toy_counts(), 5, kaldi="dict")
    assert (rows_of("text"), rows_of("notes")) == ([["talo"]], [["mine"]])


@pytest.mark.usefixtures("transcripts")
def test_the_transcripts_come_first_and_rare_pronunciations_are_pruned():
    stems = ["".join(letters) for letters in product("bdgkm", "aiu", "bdgkm", "aiu")][:200]
    cuts = [*stems, *(f"{stem} + s" for stem in stems)]
    endings = ["x", "y", *["z"] * 198]
    entries = [f"{stem}s {' '.join(stem)} {end}" for stem, end in zip(stems, endings, strict=True)]
    with pytest.warns(MorfcoreWarning, match="1 of the lexicon's 200 words .* such as 'babis'"):
        assert export_small(cuts, entries, "babas")["+s"] == [("x",), ("z",)]


@pytest.mark.usefixtures("transcripts")
@pytest.mark.parametrize("style", ["+m+", "m+", "+m", "@@", "<w>", "sentencepiece"])
def test_the_transducer_reads_the_transcripts_and_can_be_determinized(style):
    lexicon = export_small(CUTS, ENTRIES, "hopeful know hope ?! hop,", style=style)
    (units,) = rows_of("text")
    paths = phone_paths(" ".join(units))
    assert any(path.startswith("h_B o_I p_I f_I l_E n_B o_E h_B o_I p_E ") for path in paths)
    for path in paths:
        places = [phone[-1] for phone in path.split()]
        assert all((a in "ES") == (b in "BS") for a, b in pairwise(["E", *places, "B"]))

    kaldifst = pytest.importorskip("kaldifst")
    ids = defaultdict(lambda: len(ids), {"<eps>": 0})
    *arcs, (final,) = rows_of("L_disambig.fst.txt")
    lines = [f"{a} {b} {ids[phone]} {ids[unit]}" for a, b, phone, unit, *_ in arcs]
    transducer = kaldifst.compile("\n".join([*lines, final]))
    kaldifst.rmepsilon(transducer)
    assert kaldifst.determinize(transducer).num_states > len(lexicon) / 10
    # prepare_lang.sh makes a symbol for each word of the largest set of homophones.
    homophones = Counter(phones for variants in lexicon.values() for phones in variants)
    assert max(int(id[1:]) for id in ids if id[0] == "#") == max(homophones.values())


@pytest.mark.usefixtures("transcripts")
@pytest.mark.parametrize(
    ("noises", "silence", "unknown"),
    [
        (["<UNK> sil"], "sil", "sil"),
        (["<silence> pau", "[cough] cgh", "<spoken_noise> spn"], "pau", "spn"),
        (["<eps> sil", "<unk> garbage"], "sil", "garbage"),
    ],
)
def test_no_phone_is_added_to_a_lexicon_with_noises(noises, silence, unknown):
    lexicon = export_small(CUTS, [*noises, *ENTRIES], "hope [laughter]")
    phones = rows_of("silence_phones.txt") + rows_of("nonsilence_phones.txt")
    assert {p for (p,) in phones} == {p for entry in noises + ENTRIES for p in entry.split()[1:]}
    assert rows_of("optional_silence.txt") == [[silence]]
    assert lexicon["<unk>"] == lexicon["[laughter]"] == [(unknown,)]


@pytest.mark.usefixtures("transcripts")
def test_a_silence_phone_that_must_be_added_gives_a_warning():
    with pytest.warns(MorfcoreWarning, match="the phone SIL is added"):
        export_small(CUTS, ["<unk> spn", *ENTRIES], "hope")


@pytest.mark.usefixtures("transcripts")
def test_the_phone_files_of_a_dictionary_are_kept(model):
    files = {
        "silence_phones.txt": "q\nspn\n",
        "optional_silence.txt": "q\n",
        "nonsilence_phones.txt": "t\na a1 unused\nl\no\n",
        "extra_questions.txt": "a1 unused\na\n",
    }
    Path("old").mkdir()
    for name, text in {**files, "lexicon.txt": "talo t a1 l o\n"}.items():
        Path("old", name).write_text(text, newline="\r\n")
    morfcore.export(model, "kaldi", "dict", words=["talo"], lexicon="old/lexicon.txt")
    assert {name: Path("dict", name).read_text() for name in files} == files
    assert ["<unk>", "spn"] in rows_of("lexicon.txt")
    Path("old/lexicon.txt").write_text("talo t a2 l o\n")
    with pytest.raises(MorfcoreError, match="'a2' is in neither"):
        morfcore.export(model, "kaldi", "dict", words=["talo"], lexicon="old/lexicon.txt")


@pytest.mark.usefixtures("transcripts")
def test_a_model_of_phones_gives_its_own():
    words = ["_".join(word).replace("s_s", "ss") for word in toy_counts()]
    morfcore.export(morfcore.train(words, letter_separator="_"), "kaldi", "dict", words=words)
    assert ("ss", "a") in checked_lexicon()["+ss_a"]


@pytest.mark.usefixtures("transcripts")
def test_warnings_and_refusals(model):
    with pytest.warns(MorfcoreWarning, match="pass --utterance-ids"):
        morfcore.export(model, "kaldi", "dict", words="text", format="text")
    with pytest.raises(MorfcoreError, match=":1: Kaldi keeps <s>"):
        morfcore.export(model, "kaldi", "dict", words=["<s> talo on"], format="text")
    with pytest.raises(MorfcoreError, match="already reads"):
        morfcore.export(model, "kaldi", ".", words="text", utterance_ids=True)
    with pytest.raises(MorfcoreError, match="only together with words"):
        morfcore.export(model, "kaldi", "dict", lexicon="words.dict")


@pytest.mark.usefixtures("transcripts")
def test_a_lexicons_noises_hold_in_any_case_and_when_they_are_cut(model):
    Path("words.dict").write_text("<sil> SIL\n[NOISE] nsn\n{breath} brh\ntalo t a l o\non o n\n")
    words = ["talo [noise] on !SIL {breath}"]
    morfcore.export(model, "kaldi", "dict", words=words, format="text", lexicon="words.dict")
    lexicon, (units,) = checked_lexicon(), rows_of("text")
    assert lexicon["[noise]"] == [("nsn",)]
    noises = units[units.index("!+") :]
    assert {phones for unit in noises for phones in lexicon[unit]} == {("SIL",), ("brh",)}
    assert ["brh"] in rows_of("silence_phones.txt")


@pytest.mark.usefixtures("transcripts")
def test_a_tag_with_spaces_is_one_noise(model):
    words = ["[background noise] talo <door\u00a0 slams> puu < talo >"]
    morfcore.export(model, "kaldi", "dict", words=words, format="text")
    assert rows_of("text") == [
        ["[background_noise]", "talo", "<door_slams>", "puu", "<", "talo", ">"]
    ]
    assert checked_lexicon()["[background_noise]"] == [("SPN",)]


@pytest.mark.usefixtures("transcripts")
def test_a_lower_case_model_gives_lower_case_transcripts():
    model = morfcore.train(toy_counts(), lowercase=True)
    words = ["Utt1 TALOSSA [NOISE] Puu"]
    morfcore.export(model, "kaldi", "dict", words=words, format="text", utterance_ids=True)
    assert rows_of("text") == [["Utt1", "talo+", "+ssa", "[NOISE]", "puu"]]


@pytest.mark.usefixtures("transcripts")
def test_a_failure_leaves_the_old_folder_as_it_was(model, monkeypatch):
    def full_disk(_):
        yield b"a line"
        raise OSError(errno.ENOSPC, "no space")

    morfcore.export(model, "kaldi", "dict", words="text", utterance_ids=True)
    before = {path: path.read_bytes() for path in Path("dict").iterdir()}
    monkeypatch.setattr("morfcore.exporting.kaldi.folder.arpa_blocks", full_disk)
    with pytest.raises(OSError, match="no space"):
        morfcore.export(model, "kaldi", "dict", words=["talo on"], lexicon="words.dict")
    assert {path: path.read_bytes() for path in Path("dict").iterdir()} == before


@pytest.mark.usefixtures("transcripts")
def test_no_file_in_a_list_of_inputs_is_replaced(model):
    with pytest.raises(MorfcoreError, match="already reads"):
        morfcore.export(model, "kaldi", ".", words=[Path("text")], utterance_ids=True)


@pytest.mark.usefixtures("transcripts")
@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
def test_other_text_in_the_case_of_the_transcripts_is_covered(model, case):
    morfcore.export(model, "kaldi", "dict", words=[case("talo on")], format="text")
    lexicon = checked_lexicon()
    for word in toy_counts():
        assert set("+ +".join(model.segment(case(word))).split()) <= lexicon.keys()
    assert ("+SSA" in lexicon) == (case is str.upper)
    assert lexicon[case("kissa") + "+"] == [tuple("kissa")]


@pytest.mark.usefixtures("transcripts")
def test_numbers_that_a_model_keeps_whole():
    pytest.importorskip("wordfreq")
    model = morfcore.train("wordfreq:vi")
    text = {"words": ["talo 12, 3.14"], "format": "text"}
    morfcore.export(model, "kaldi", "dict", **text)
    assert checked_lexicon()["3.14"] == [("3", "1", "4")]
    Path("words.dict").write_text("talo t a l o\n12 t o l\non o n\n")
    with pytest.warns(MorfcoreWarning, match=r"such as '3\.14': 1; spell them out"):
        morfcore.export(model, "kaldi", "dict", lexicon="words.dict", **text)
    lexicon = checked_lexicon()
    assert (lexicon["12+"], lexicon["3.14"]) == ([("t", "o", "l")], [("SPN",)])
    with pytest.warns(MorfcoreWarning, match="keeps numbers whole"):
        morfcore.export(model, "kaldi", "units.txt")


@pytest.mark.usefixtures("transcripts")
def test_a_digit_takes_no_phone_from_its_word(model):
    morfcore.export(model, "kaldi", "dict", words=["talo2"], lexicon="words.dict")
    lexicon = checked_lexicon()
    assert (lexicon["talo+"], lexicon["+2"]) == ([say("talo")], [("nsn",)])


@pytest.mark.usefixtures("transcripts")
def test_a_lexicon_in_another_script_gives_a_warning(model):
    with pytest.warns(MorfcoreWarning, match="such as 'дом': 2"):
        morfcore.export(model, "kaldi", "dict", words=["дом", "лес"], lexicon="words.dict")


@pytest.mark.usefixtures("transcripts")
def test_the_command_counts_the_units(run):
    run("export", "toy.morf", "--to", "kaldi", "--words", "text", "--utterance-ids", "-o", "dict")
    assert f"dict: {len(checked_lexicon()):,} units" in run.stderr


@pytest.mark.usefixtures("transcripts")
def test_a_folder_that_cannot_be_made_is_refused_before_any_reading(model):
    with pytest.raises(OSError, match="text/new/dict"):
        morfcore.export(model, "kaldi", "text/new/dict", words="absent.txt")
    morfcore.export(model, "kaldi", "new/dict", words=["talo"])
    assert [path.name for path in Path("new").iterdir()] == ["dict"]


@pytest.mark.usefixtures("transcripts")
def test_no_file_is_replaced_until_all_are_on_the_disk(model, monkeypatch):
    morfcore.export(model, "kaldi", "dict", words="text", utterance_ids=True)
    before = {path: path.read_bytes() for path in Path("dict").iterdir()}
    monkeypatch.setattr("os.fsync", Mock(side_effect=[None, None, KeyboardInterrupt]))
    with pytest.raises(KeyboardInterrupt):
        morfcore.export(model, "kaldi", "dict", words=["talo on"])
    assert {path: path.read_bytes() for path in Path("dict").iterdir()} == before
