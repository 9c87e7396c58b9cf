"""The files that `expand` writes for a recogniser, and KenLM's reading of them."""

import random
from contextlib import suppress
from itertools import product
from math import isfinite, log10
from pathlib import Path

import pytest
from support import many_words, toy_counts

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.expansion.arpa import write_arpa, write_orders
from morfcore.expansion.pronunciation.lexicon import read_lexicon
from morfcore.expansion.symbols import Corpus
from morfcore.expansion.word_arpa import read_arpa, with_words

WORDS = list(toy_counts())[:12]
SENTENCES = [random.Random(seed).choices(WORDS, range(12), k=4) for seed in range(60)]


@pytest.fixture
def kenlm():
    return pytest.importorskip("kenlm")


def total_after(kenlm, model, history, vocabulary):
    state = kenlm.State()
    model.BeginSentenceWrite(state)
    for word in history:
        before, state = state, kenlm.State()
        model.BaseScore(before, word, state)
    return sum(10 ** model.BaseScore(state, word, kenlm.State()) for word in vocabulary)


@pytest.mark.parametrize("order", [1, 3])
def test_a_long_model_is_spelled_as_python_spells_it(tmp_path, order):
    chance, words = random.Random(0), list(many_words(300))
    sentences = [chance.choices(words, k=9) for _ in range(4000)]
    write_arpa(Corpus.of(sentences).ngrams(order)[0], tmp_path / "kernel")
    write_orders(read_arpa(tmp_path / "kernel", "utf-8"), tmp_path / "python")
    assert (tmp_path / "kernel").read_bytes() == (tmp_path / "python").read_bytes()


@pytest.mark.parametrize("order", [1, 2, 4])
def test_an_extended_word_model_still_sums_to_one(kenlm, tmp_path, order):
    old, new = tmp_path / "old.arpa.gz", tmp_path / "new.arpa"
    write_arpa(Corpus.of(SENTENCES).including(["<unk>", "kissa"]).ngrams(order)[0], old)
    options = {"method": "syllable", "word_arpa": old, "extended_arpa": new, "oov_share": 0.3}
    words = dict(morfcore.expand(many_words(300), 40, **options))
    before, after = read_arpa(old, "utf-8")[0], read_arpa(new, "utf-8")[0]
    assert after.keys() - before.keys() == {*words, *many_words(300)} - before.keys()
    rarest = min(value for word, (value, _) in before.items() if word != "<s>")
    assert max(after[word][0] for word in words) <= rarest + 1e-6
    assert sum(10 ** after[word][0] for word in after.keys() - before.keys()) > 0.02
    model = kenlm.Model(str(new))
    for history in [[], *SENTENCES[:9], *product([*WORDS, *list(words)[:2]], repeat=2)]:
        assert total_after(kenlm, model, history, after) == pytest.approx(1, abs=1e-5)


def test_known_words_that_the_word_model_lacks_come_first(tmp_path):
    old, new, lexicon = tmp_path / "old.arpa", tmp_path / "new.arpa", tmp_path / "lexicon"
    write_arpa(Corpus.of([WORDS[:2]]).ngrams(1)[0], old)
    lexicon.write_text("olut o l u t\n")
    options = {"method": "trigram", "word_arpa": old, "extended_arpa": new, "lexicon": lexicon}
    (best, _), *_ = morfcore.expand(WORDS, 5, **options)
    unigrams = read_arpa(new, "utf-8")[0]
    assert min(unigrams[word] for word in WORDS) > unigrams["olut"] == unigrams[best]


def test_a_pruned_model_may_lack_the_end_of_an_ngram(kenlm, tmp_path):
    old, new = tmp_path / "old.arpa", tmp_path / "new.arpa"
    # "<s> a b" is there without "a b". Each back-off weight makes its history sum to one.
    orders = [
        {"<s>": (1e-99, 0.5 / 0.6), "a": (0.4, 0.5 / 0.7), "b": (0.2, 1), "</s>": (0.3, 1)},
        {"<s> a": (0.5, 0.4 / (1 - 0.2 * 0.5 / 0.7)), "a </s>": (0.5, 1)},
        {"<s> a b": (0.6, 1)},
    ]
    orders[0]["<unk>"] = 0.1, 1
    # These change nothing, but give KenLM's table room for the missing bigram.
    orders[1] |= {f"b {word}": (orders[0][word][0], 1) for word in ("a", "b", "</s>")}
    logs = [{key: tuple(map(log10, pair)) for key, pair in order.items()} for order in orders]
    write_orders(logs, old)
    morfcore.expand(many_words(300), 40, method="syllable", word_arpa=old, extended_arpa=new)
    for path, history in product((old, new), ("", "a", "ab", "ba")):
        total = total_after(kenlm, kenlm.Model(str(path)), history, read_arpa(path, "utf-8")[0])
        assert total == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("talo\n", "no ARPA file"),
        ("\\data\\\nngram 1=2\n\\1-grams:\n-1\ta\n", r"declares \[2\] n-grams by order, but holds"),
        ("\\data\\\nngram 1=1\n\\1-grams:\nnan\ta\n\\end\\\n", "lm:4: expected an n-gram"),
    ],
)
def test_a_faulty_word_model(tmp_path, text, cause):
    (tmp_path / "lm").write_text(text)
    with pytest.raises(MorfcoreError, match=cause):
        morfcore.expand(WORDS, word_arpa=tmp_path / "lm", extended_arpa=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_damaged_word_model_is_refused_or_stays_finite(tmp_path):
    path, chance, extended = tmp_path / "lm", random.Random(0), []
    write_arpa(Corpus.of(SENTENCES[:3]).ngrams(3)[0], path)
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    cells = ["", "0", "-inf", "inf", "98", "-1e999", "x", "x y", "<s>", "\\2-grams:", "\\end\\"]
    for _ in range(300):
        damaged = list(map(list, rows))
        for row in chance.sample(damaged, 2):
            row[chance.randrange(len(row))] = chance.choice(cells)
        path.write_text("\n".join(map("\t".join, damaged)), "utf-8")
        with suppress(MorfcoreError):
            extended += with_words(read_arpa(path, "utf-8"), {"uusi": 1.0}, 0.1)
    assert extended
    assert all(isfinite(sum(pair)) for order in extended for pair in order.values())


@pytest.mark.parametrize("order", [1, 3])
def test_the_morph_model_knows_whatever_its_segmenter_gives(kenlm, tmp_path, order):
    arpa, saved = tmp_path / "morphs.arpa", tmp_path / "morphs.morf"
    known = many_words(600) | {"Talo": 1, "12": 1}
    morfcore.expand(known, 9, method="trigram", order=order, arpa=arpa, save_model=saved)
    model = kenlm.Model(str(arpa))
    cuts = morfcore.load(saved).segment_batch([*known, *many_words(600, seed=1), "Tissa"])
    assert [morph for morphs in cuts for morph in morphs if morph not in model] == []
    assert total_after(kenlm, model, cuts[0], read_arpa(arpa, "utf-8")[0]) == pytest.approx(1, 1e-5)


def test_the_dictionary_has_old_and_new_words(run):
    Path("lexicon").write_text("".join(f"{w.upper()} {' '.join(w)}\n" for w in WORDS), "utf-8")
    command = ["expand", "words.txt", "--method", "syllable", "--size", 30, "--kaldi", "d"]
    new = run(*command).split()[::2]
    shares = dict(map(str.split, Path("d/oov2prob").read_text("utf-8").splitlines()))
    assert list(shares) == new
    assert sum(map(float, shares.values())) == pytest.approx(1, abs=1e-5)
    lines = Path("d/lexiconp.txt").read_text("utf-8").splitlines()
    spelled = [f"{word} 1.00000 {' '.join(word)}" for word in [*toy_counts(), *new]]
    assert set(lines) == {*spelled, "!SIL 1.00000 SIL", "<unk> 1.00000 SPN"}
    assert "already reads" in run(*command, "--lexicon", "d/lexicon.txt", fails=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lexicon": "x"}, "lexicon applies only"),
        ({"word_arpa": "x"}, "apply only together"),
        ({"oov_share": 0.1}, "oov_share applies only"),
        ({"kaldi": "-"}, "name of a folder"),
        ({"method": "paper", "ngram_classes": 9}, "only together with class_weight"),
        ({"method": "paper", "alpha": 1, "morphs": "x"}, "only without morphs"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(MorfcoreError, match=cause):
        morfcore.expand(WORDS, **options)


def test_the_function_replaces_no_input(tmp_path):
    lexicon, arpa = tmp_path / "lexicon.txt", tmp_path / "lm.arpa"
    lexicon.write_text("talo t a l o\n")
    write_arpa(Corpus.of(SENTENCES).ngrams(2)[0], arpa)
    for source, options in [
        (WORDS, {"lexicon": lexicon, "kaldi": tmp_path}),
        ([lexicon], {"kaldi": tmp_path}),
        (WORDS, {"word_arpa": arpa, "extended_arpa": arpa}),
        (lexicon, {"arpa": lexicon}),
        (lexicon, {"save_model": lexicon}),
        (WORDS, {"arpa": arpa, "save_model": arpa}),
    ]:
        with pytest.raises(MorfcoreError, match=r"already reads|would be replaced"):
            morfcore.expand(source, 5, method="trigram", **options)


def test_a_word_model_in_another_case_gives_a_warning(tmp_path):
    old, new = tmp_path / "old.arpa", tmp_path / "new.arpa"
    write_arpa(Corpus.of([[word.upper() for word in WORDS]]).ngrams(2)[0], old)
    with pytest.warns(MorfcoreWarning, match="in another case than the text"):
        morfcore.expand(toy_counts(), 5, method="syllable", word_arpa=old, extended_arpa=new)


def test_a_lexicon_may_have_quoted_cells(tmp_path):
    (tmp_path / "plain").write_text("talo\tt a l o\non\to n\n")
    (tmp_path / "quoted").write_text('"talo"\t"t a l o"\n"on"\t"o n"\n')
    plain, quoted = (read_lexicon([tmp_path / name], "utf-8") for name in ("plain", "quoted"))
    assert quoted.entries == plain.entries


def test_an_extended_model_has_standard_output_to_itself(run):
    write_arpa(Corpus.of(SENTENCES).ngrams(2)[0], "old.arpa")
    command = ["expand", "words.txt", "--method", "trigram", "--size", 5, "-o", "new.txt"]
    command += ["--word-arpa", "old.arpa", "--extended-arpa", "-"]
    assert run(*command, "--dev", "words.txt").rstrip().endswith("\\end\\")
    assert "token OOV" in run.stderr
    assert "--json and --extended-arpa" in run(*command, "--json", fails=True)
