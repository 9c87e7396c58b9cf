"""One definition of a word and a letter, for training and segmenting, in every method."""

import gzip
import json
import multiprocessing
import pickle
import random
import unicodedata
import warnings
from functools import cache
from itertools import accumulate, pairwise, product

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, STEMS, toy_counts

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning, Tokenizer
from morfcore.methods.table import METHODS, find_method
from morfcore.models.model import base_of
from morfcore.orthography._orthography import Orthography
from morfcore.segmenting.styles import STYLES

every_method = pytest.mark.parametrize("method", METHODS)

TONED = [s + t + e for s in ["bɔ", "kɛ", "tsɔkɛ", "gbɔlɔ"] for t in "\u0300\u0301" for e in CASES]
CONJUNCTS = [f"{a}्{b}{end}" for a in "कगपत" for b in "रयवल" for end in ["", "ा", "ी", "ों", "ाकर"]]
OTHERS = [s + e for s in ["straß", "groß", "οδο", "λογο"] for e in ["e", "en", "ς", "υς", "ssa"]]
WORDS = [*toy_counts(), *TONED, *CONJUNCTS, *OTHERS]
SIGNS = [*".,;:!?()\"'«»“”„…-–—/*@+", "🩷", "👨‍👩‍👧", "🇫🇮", "❤️", "<unk>", "[noise]", "\u200e"]
ANNOTATIONS = {stem + case: [[stem, case]] for stem in STEMS.split()[:6] for case in CASES[1:4]}

words = st.sampled_from(WORDS) | st.text("aeiostlkäößσ", min_size=1, max_size=12)
signs = st.lists(st.sampled_from(SIGNS), max_size=3).map("".join)
texts = st.lists(st.sampled_from([*WORDS[::7], *SIGNS, " ", "\n"]) | st.text(max_size=3)).map(
    "".join
)


def needs(method):
    return {"annotations": ANNOTATIONS} if find_method(method).ANNOTATIONS == "required" else {}


def train(source, method="baseline", **settings):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*finds no affixes")
        return morfcore.train(source, method, **settings, **needs(method))


@cache
def trained(method, keep_marks=False):
    """On running text, with capitals, punctuation and tags."""
    chance = random.Random(0)
    forms = ["{}", "{}", "{},", "({}).", '"{}"', "{} <unk>", "{}!👨‍👩‍👧"]
    tokens = [chance.choice(forms).format(chance.choice([w, w.title()])) for w in WORDS * 3]
    lines = [" ".join(tokens[at : at + 9]) for at in range(0, len(tokens), 9)]
    return train(lines, method, format="text", keep_marks=keep_marks)


def cuts(morphs):
    return set(accumulate(map(len, morphs[:-1])))


@every_method
@given(words, st.sampled_from([str.upper, str.title, lambda word: word.title().swapcase()]))
def test_case_changes_no_cut(method, word, recase):
    model, cased = trained(method), recase(word)
    found = model.segment(cased)
    assert "".join(found) == cased
    if "ß" in word:  # it has no place for a cut between the two s's of its capital
        assert len(found) - len(model.segment(word)) in range(word.count("ß") + 1)
        assert cuts(found) == cuts(model.segment(cased.lower()))
    elif cased.lower() == word:
        assert cuts(found) == cuts(model.segment(word))


@every_method
@given(signs, words, signs)
def test_signs_beside_a_word_change_no_cut(method, before, word, after):
    model = trained(method)
    expected = model.segment(before) + model.segment(word) + model.segment(after)
    assert model.segment(before + word + after) == expected


@every_method
def test_no_morph_holds_a_sign_a_capital_or_a_bare_mark(method):
    for morph in trained(method).lexicon():
        assert regex.fullmatch(r"[\p{Ll}\p{Lo}\p{M}]+|\X", morph)
        assert morph[0] not in "\u0300\u0301्ं"
    assert "unk" not in trained(method).lexicon()


@every_method
@given(texts)
def test_no_forbidden_cut(method, text):
    for at in cuts(trained(method).segment(text)):
        assert not regex.match(r"[\p{M}\u200d--\p{InSC=Vowel_Dependent}]", text[at], regex.V1)
    clusters = cuts(regex.findall(r"\X", text))
    assert cuts(trained(method, keep_marks=True).segment(text)) <= clusters


@every_method
def test_the_training_words_keep_their_clusters(method, tmp_path):
    model = train(CONJUNCTS + TONED, method, keep_marks=True, segmentation=tmp_path / "s")
    listed = [line[2:].split(" + ") for line in (tmp_path / "s").read_text("utf-8").splitlines()]
    for morphs in [*listed, *model.segment_batch(CONJUNCTS)]:
        morphs = [morph.partition("/")[0] for morph in morphs]
        assert cuts(morphs) <= cuts(regex.findall(r"\X", "".join(morphs)))


def test_a_vowel_sign_may_start_a_suffix():
    stems = ["".join(letters) for letters in product("कगपतम", "रलनस", "बद")]
    model = morfcore.train([stem + end for stem in stems for end in ["", "ा", "ी", "ों"]])
    assert model.segment("करबों")[-1] == "ों"


@given(st.lists(st.sampled_from("aक्‍‌ाि각가각👩🏽‍🇫🇮\u0600\ufe0f\u0301ำ#")).map("".join))
def test_clusters_are_those_of_annex_29(text):
    """A lexicon without these letters cuts wherever it may. A joiner binds more than there."""
    found, expected = (
        cuts(trained("baseline", True).segment(text)),
        cuts(regex.findall(r"\X", text)),
    )
    assert found <= expected
    if "\u200d" not in text and not set(text) & set("कािa\u0301"):
        assert found == expected


@every_method
@given(texts, st.sampled_from([*STYLES, "jsonl"]))
def test_join_inverts_segment(method, text, style):
    tokenizer = Tokenizer(trained(method), style=style)
    assert tokenizer.join(tokenizer.segment(text)) == text


@pytest.mark.parametrize("method", ["baseline", "bayes"])
def test_probabilities_are_those_of_the_bare_word(method):
    model = trained(method)
    bare = model.boundary_probabilities("talossa")
    assert model.boundary_probabilities("(TALOSSA)<unk>") == [1, *bare, 1, 1, 0, 0, 0, 0]
    assert model.boundary_probabilities("bɔ\u0301ssa")[1] == 0
    strasse = model.boundary_probabilities("strasse")
    assert model.boundary_probabilities("Straße") == strasse[:4] + strasse[5:]


@pytest.mark.parametrize("token", ["ß", "Straße/ßß", "sßs-ß,ß"])
def test_cuts_that_differ_only_inside_a_letter_are_ranked_once(token):
    model, expected = trained("baseline"), {}
    written = list(accumulate(2 if letter == "ß" else 1 for letter in token))
    for cut, p in model.nbest(token.lower().replace("ß", "ss"), 10**4):
        ends = (written.index(end) + 1 for end in accumulate(map(len, cut)) if end in written)
        expected.setdefault(tuple(token[a:b] for a, b in pairwise([0, *ends])), p)
    found = model.nbest(token, 10**4)
    assert len(found) == len(expected)
    assert {tuple(cut): p for cut, p in found} == pytest.approx(expected)


def test_rankings_samples_and_trees_are_those_of_the_bare_word():
    model = trained("baseline")
    ranked = [(["(", *map(str.upper, cut), ")"], p) for cut, p in model.nbest("talossa", 3)]
    assert model.nbest("(TALOSSA)", 3) == ranked
    assert model.log_probability("Talossa!") == model.log_probability("talossa")
    drawn = model.sample("talossa", 20, 0.1, seed=1)
    assert model.sample("talossa,", 20, 0.1, seed=1) == [[*cut, ","] for cut in drawn]
    (*trees, sign), bare = trained("catmap").tree("TALOSSA,"), trained("catmap").tree("talossa")
    assert [tree.morph for tree in trees] == [tree.morph.upper() for tree in bare]
    assert sign == (",", "ZZZ", ())
    assert trained("bayes").stems("Talossa,") == ["Talo"]


def test_turkish_capitals_where_the_words_show_them():
    stems, endings = ["ışık", "kapı", "ilik", "ırmak", "inek"], ["", "lar", "dan", "ları", "ınız"]
    model = morfcore.train([f"{s}{e} {s}{e}." for s in stems for e in endings])
    assert model.segment("Işıklar") == ["Işık", "lar"]
    assert model.segment("İLİKDAN") == ["İLİK", "DAN"]
    assert model.segment(unicodedata.normalize("NFD", "İlikdan")) == ["I\u0307lik", "dan"]
    assert trained("baseline").segment("KISSALLA") == ["KISSA", "LLA"]
    assert morfcore.count(["Işık İlik ırmak"], lowercase=True).keys() == {"ışık", "ilik", "ırmak"}


@pytest.mark.parametrize(
    ("language", "written", "listed"),
    [("el", "ΤΟΥΣ", "τουσ"), ("el", "λόγους", "λόγουσ"), ("tr", "Işıklar’da", "ışıklar'da")],
)
def test_words_are_cut_as_wordfreq_spells_them(language, written, listed):
    pytest.importorskip("wordfreq")
    model = morfcore.train(f"wordfreq:{language}")
    assert cuts(model.segment(written)) == cuts(model.segment(listed))


@pytest.mark.parametrize(
    "units",
    ["2024", "1990 s", "3.14 .", "1,000", "covid - 19", "h 264", "mp3", "3 .", "12\u0301", "٢٠٢٤"],
)
def test_whole_numbers(units):
    parsed = Orthography(whole_numbers=True).parse(units.replace(" ", ""))
    assert [written for written, _, _ in parsed] == units.split()


def test_a_model_of_a_list_without_numbers_leaves_them_whole(tmp_path):
    pytest.importorskip("wordfreq")
    morfcore.train("wordfreq:is", min_count=3000).save(tmp_path / "is.morf")
    model = morfcore.load(tmp_path / "is.morf")
    assert model.segment("(2024)") == ["(", "2024", ")"]
    tokenizer = morfcore.Tokenizer(model)
    assert tokenizer.decode(tokenizer.encode("árið 2024")) == "árið 2024"


def test_wordfreq_codes_and_stand_ins():
    pytest.importorskip("wordfreq")
    counts = morfcore.count("wordfreq:el-GR")
    assert "3ο" in counts and not {"0,0", "0.0", "00", "00ο"} & counts.keys()
    for code in ("cy", "xx", "no such"):  # wordfreq would give English for Welsh
        with pytest.raises(MorfcoreError, match="no such language"):
            morfcore.count(f"wordfreq:{code}")


@pytest.mark.parametrize("code", ["sr", "sr-Cyrl", "zh-Hant", "zh-TW", "hi-Latn"])
def test_wordfreq_gives_no_other_script_than_the_code_means(code):
    pytest.importorskip("wordfreq")
    with pytest.raises(MorfcoreError, match="only in the script"):
        morfcore.count(f"wordfreq:{code}")


def test_keep_case_and_count_leave_capitals():
    assert morfcore.count(["Talo talo, TALO"], format="text") == {
        ",": 1,
        "TALO": 1,
        "Talo": 1,
        "talo": 1,
    }
    model = morfcore.train({"kitAb": 1, "kitab": 1}, keep_case=True)
    assert "A" in "".join(model.lexicon())
    with pytest.raises(MorfcoreError, match="exclude each other"):
        morfcore.train(["a"], keep_case=True, lowercase=True)


GLOTTAL = ["ka' 'oh ne'ii beebei'on", "'oh hiit, ka' heet.", "wo'ei' nii'ehii ka'"] * 5
QUOTED = ["she said 'good morning' to him", "it's 'late', he said", "the dogs' bowl, the dogs"] * 5


def test_an_apostrophe_is_a_letter_where_the_text_shows_that(run):
    counts = morfcore.count(GLOTTAL)
    assert (counts["ka'"], counts["'oh"], "'" in counts) == (15, 10, False)
    assert morfcore.count(QUOTED).keys() >= {"'", "good", "late", "it's", "dogs"}
    assert morfcore.count(GLOTTAL, letters="")["ka"] == 15
    assert morfcore.count(QUOTED, letters="'")["'good"] == 5
    run("train", "-o", "m", stdin="\n".join(GLOTTAL))
    assert "' is read as a letter" in run.stderr
    assert morfcore.load("m").segment("(ka')") == ["(", "ka'", ")"]
    run("count", stdin="\n".join(QUOTED))
    assert "' beside a word is read as punctuation" in run.stderr


def test_signs_in_the_entries_of_a_list():
    assert "able." not in morfcore.train({"able.": 9, "table.": 9, "cable.": 9}).lexicon()
    model = morfcore.train({f"{stem}&u{end}": 1 for stem in STEMS.split() for end in CASES})
    assert model.info()["text"]["letters"] == "&"


@every_method
def test_protected_tokens_pass_whole_and_are_not_trained_on(method):
    lines = [f"{word} !SIL, %{word} <2fi> [ŋ]" for word in toy_counts()]
    model = train(lines, method, protect=["!SIL", r"%\w+", "ko"])
    assert not set("!%<2fŋ") & set("".join(model.lexicon()))
    tokenizer = pickle.loads(pickle.dumps(Tokenizer(model)))
    assert (
        tokenizer.segment("!SIL %talossa </s> <|im_end|> ko") == "!SIL %talossa </s> <|im_end|> ko"
    )
    assert model.segment("(!SIL)[MASK]") == ["(", "!SIL", ")", "[MASK]"]
    assert model.segment("!SILTA")[0] == "!"
    assert model.segment("koirassa") != ["ko", *model.segment("irassa")]


def test_a_wrong_pattern_is_refused(run):
    assert "is no regular expression" in run("count", "words.txt", "--protect", r"(\w", fails=True)
    assert "only protected tokens" in run("train", "-o", "m", "-q", stdin="<a> <b>", fails=True)


def unspaced(lines, length):
    chance, vocabulary = random.Random(0), [*STEMS.split(), "ja", "on", "mutta", "hyvin", "pieni"]
    return [chance.choices(vocabulary, k=length) for _ in range(lines)]


@pytest.mark.parametrize("method", ["baseline", "emprune", "online-mdl", "catmap", "flatcat"])
@pytest.mark.parametrize(("lines", "length"), [(200, 10), (3, 700)])
def test_text_without_spaces_is_learned(method, lines, length):
    rows = unspaced(lines, length)
    model = morfcore.train(["".join(row) for row in rows], method)
    found, right = cuts(model.segment("".join(rows[0]))), cuts(rows[0])
    assert 2 * len(found & right) > 0.9 * (len(found) + len(right))


@every_method
def test_every_method_trains_on_long_runs(method):
    runs = ["".join(row) for row in unspaced(4, 300)]
    model = train(runs, method)
    assert "".join(model.segment(runs[0])) == runs[0]
    assert set("".join(model.lexicon())) >= set("".join(runs))


@pytest.mark.parametrize("method", ["baseline", "emprune"])
def test_the_scale_of_the_counts_does_not_matter(method):
    counts = {word: 10**5 // rank for rank, word in enumerate(reversed(toy_counts()), 1)}
    small, large = (
        morfcore.train(
            {w: n * k for w, n in counts.items()}, method, counts="tokens", vocab_size=90
        )
        for k in (1, 10**6)
    )
    commonest = list(counts)[:10]
    pairs = zip(small.segment_batch(commonest), large.segment_batch(commonest), strict=True)
    assert all(abs(len(one) - len(other)) <= 1 for one, other in pairs)
    assert large.segment(commonest[0]) == commonest[:1]


def draw(tokenizer):
    return tokenizer.encode(" ".join(list(toy_counts())[:99])).tolist(), tokenizer.segment(
        "talo " * 99
    )


SHARED = {}


def draw_inherited(seed):
    return draw(SHARED[seed])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", [None, 0])
def test_copies_draw_anew_unless_a_seed_was_given(seed):
    model = morfcore.train(toy_counts(), vocab_size=45, method="emprune")
    tokenizer = Tokenizer(model, sample=0.01, seed=seed)
    first, second = (draw(pickle.loads(pickle.dumps(tokenizer))) for _ in range(2))
    assert (first == second) == (seed is not None)
    if "fork" in multiprocessing.get_all_start_methods():
        SHARED[seed] = tokenizer
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            first, second = pool.map(draw_inherited, [seed, seed], chunksize=1)
        assert (first == second) == (seed is not None)
    drawn = [model.sample("metsässä", 999, 0.01, seed) for _ in range(2)]
    assert (drawn[0] == drawn[1]) == (seed is not None)


def test_a_given_setting_holds_although_it_equals_the_default():
    earlier = morfcore.train(toy_counts(), alpha=0.5, keep_marks=True, protect=["!SIL"])
    kept = morfcore.train(["uusissa"], start_from=earlier).info()
    assert (kept["training"]["alpha"], kept["text"]) == (0.5, earlier.info()["text"])
    reset = morfcore.train(["uusissa"], start_from=earlier, alpha=1.0, keep_marks=False).info()
    assert (reset["training"]["alpha"], reset["text"]["binding"]) == (1, "marks")


@pytest.mark.parametrize("rule", [{}, {"keep_marks": True}, {"forbid_cuts": "xx"}])
def test_ties_go_to_the_shorter_last_morph(rule):
    model = morfcore.train({"2": 10**6, "22": 10**6}, counts="tokens", alpha=1000, **rule)
    assert model.segment("222") == ["22", "2"]


def test_an_unassigned_code_point_is_no_letter(model):
    assert model.segment("talo🩷\U0001fffd") == ["talo", "🩷", "\U0001fffd"]
    assert morfcore.count(["talo\U0003fff0 on"]).keys() == {"talo", "\U0003fff0", "on"}


def test_annotations_are_folded_like_the_words():
    gold = {"(Straßen)": [["(", "Straße", "n)"]], "bɔ\u0301na": [["bɔ", "\u0301", "na"]]}
    with pytest.warns(MorfcoreWarning, match="part a letter from its mark"):
        model = morfcore.train(toy_counts(), "crf", annotations=ANNOTATIONS | gold)
    assert model.segment("STRASSEN") == ["STRASSE", "N"]
    assert model.segment("bɔ\u0301na") == ["bɔ\u0301", "na"]


def test_paramor_samples_a_list_without_counts_evenly():
    stems = ["".join(letters) for letters in product("abkz", "aeiou", "lmnprst", "aei")]
    listed = sorted(stem + "k" + ending for stem in stems for ending in ["ssa", "lle", "na"])
    found = morfcore.paradigms(listed, "paramor", sample_size=1100, min_entropy=0.01)
    assert any(stem.startswith("zu") for paradigm in found for stem in paradigm.stems)


@pytest.mark.parametrize("sized", [{}, {"vocab_size": 330, "words": ["Talossa on TALO"]}])
def test_ids_do_not_spell_capitals_in_bytes(model, sized):
    tokenizer = Tokenizer(model, **sized)
    assert not any(token.startswith("<0x") for token in tokenizer.tokenize("Talossa JÄRVI"))
    assert tokenizer.decode(tokenizer.encode("Talossa JÄRVI")) == "Talossa JÄRVI"


def test_exports_have_the_spellings_of_the_training_text(tmp_path):
    text = " ".join(map(str.upper, toy_counts())) + " Straße"
    model = pickle.loads(pickle.dumps(morfcore.train([text])))
    assert Tokenizer(model).tokenize("TALOSSA") == ["▁TALO", "SSA"]
    morfcore.export(model, "kaldi", tmp_path / "units")
    units = set((tmp_path / "units").read_text("utf-8").split())
    assert set(Tokenizer(model, style="+m+").segment(text).split()) <= units


@every_method
def test_running_text_scores_as_its_bare_words(method, data):
    tiers = (data / "canonical/tsez.train.igt").read_text("utf-8").splitlines()
    lines = [line[3:] for line in tiers if line.startswith("\\t ")][:1500]
    model = train(lines, method)
    assert "’" in base_of(model).orthography.letters  # it marks an ejective
    for token in {token for line in lines for token in line.split()}:
        if parts := regex.fullmatch(r"([(\"”]*)([\w’-]*\w’?)([.,!?:)\"”]*)", token):
            before, word, after = parts.groups()
            bare = {len(before) + at for at in cuts(model.segment(word.lower()))}
            inner = range(len(before) + 1, len(before + word))
            assert cuts(model.segment(token)).intersection(inner) == bare, (token, after)


def test_stored_models_and_tokenizers_keep_their_results(data):
    for folder in (data / "released").iterdir():
        expected = json.loads((folder / "expected.json").read_text("utf-8"))
        for name, facts in expected["models"].items():
            model = morfcore.load(folder / name)
            for copy in (model, pickle.loads(pickle.dumps(model))):
                rows = [row.split(" ") for row in facts["cuts"]]
                assert (len(copy), copy.segment_batch(map("".join, rows))) == (
                    facts["morphs"],
                    rows,
                )
        tokenizer = pickle.loads((folder / "tokenizer.pickle").read_bytes())
        assert (
            tokenizer.encode(expected["tokenizer"]["text"]).tolist() == expected["tokenizer"]["ids"]
        )


def test_reading_stops_at_the_size_that_a_model_states(model, tmp_path):
    with gzip.open(tmp_path / "m.gz", "wb", 1) as file:
        file.write(model.to_bytes() + bytes(1 << 24))
    (tmp_path / "m.gz").write_bytes((tmp_path / "m.gz").read_bytes()[:-100])  # never reached
    with pytest.raises(MorfcoreError, match="goes on after its"):
        morfcore.load(tmp_path / "m.gz")


def test_endings_and_a_few_elisions_make_no_letter():
    plurals = {stem + end: 1 for stem in STEMS.split() for end in ["'s", "ts'", "ns'"]}
    assert base_of(morfcore.train(plurals)).orthography.letters == ""
    assert morfcore.count([" ".join(toy_counts()) + " po' po' po' va'"])["po"] == 3


def test_a_letter_apostrophe_holds_in_both_forms_and_in_other_programs_models(tmp_path):
    model = morfcore.train(GLOTTAL)
    assert cuts(model.segment("ka’")) == cuts(model.segment("ka'"))
    (tmp_path / "s").write_text("1 ka' + 'oh\n1 wo' + 'ii\n")
    assert "'" in base_of(morfcore.load(tmp_path / "s")).orthography.letters


def test_further_words_show_their_own_conventions(model):
    assert "'" in base_of(morfcore.train(GLOTTAL, start_from=model)).orthography.letters
    assert (
        "I" in base_of(morfcore.train(["ışık ırmak kapı"], start_from=model)).orthography.respelled
    )
    with pytest.raises(MorfcoreError, match="folds case"):
        morfcore.train(["Talo"], start_from=model, keep_case=True)


def test_ids_follow_the_case_of_the_language(model):
    assert Tokenizer(model).tokenize("Talossa") == ["▁Talo", "ssa"]
    turkish = Tokenizer(morfcore.train(["ışık ırmak kapı iki"], lowercase=True))
    assert turkish.decode(turkish.encode("IŞIK İki")) == "ışık iki"


def test_evaluate_weighs_words_in_any_case(model):
    gold = {"talossa": [["talo", "ssa"]], "kissalla": [["kissalla"]]}
    scores = morfcore.evaluate(gold, model, words={"Talossa": 2, "TALOSSA": 1, "kissalla": 1})
    assert scores.precision == 0.75


def test_a_listed_cut_before_a_mark_is_named(tmp_path):
    (tmp_path / "m").write_text("1 cafe/STM + \u0301s/SUF\n1 cat/STM + s/SUF\n", "utf-8")
    with pytest.warns(MorfcoreWarning, match="part a letter from its mark"):
        model = morfcore.load(tmp_path / "m")
    assert not any(morph[0] == "\u0301" for morph in model.segment("cafe\u0301s"))


def test_numbers_stay_within_a_vocabulary_of_a_given_size():
    pytest.importorskip("wordfreq")
    model = morfcore.train("wordfreq:is", min_count=3000, vocab_size=600)
    assert model.segment("2024") == list("2024")


def test_a_marked_letter_of_a_rare_word_is_not_pruned():
    counts = dict.fromkeys(toy_counts(), 5) | {"ta\u0331lo": 1, "\u0331": 1}
    model = morfcore.train(counts, min_count=2, vocab_size=25)
    assert len(model) == 25 and "a\u0331" in model.lexicon()


def test_a_zero_width_joiner_prevents_the_cut_at_its_place():
    model = train([stem + end for stem in ("walk", "talk", "jump") for end in ("", "s", "ing")])
    assert model.segment("wa\u200dlking") == ["wa\u200dlk", "ing"]
    assert len("wa\u200dlk\u200d") not in cuts(model.segment("wa\u200dlk\u200ding"))
