"""The affixes that a model finds."""

import pytest
from support import CASES, CLITICS, model_of, toy_counts

import morfcore

ENDINGS = {*CASES, *CLITICS}


def test_a_model_with_words_has_examples(run):
    header, *rows = run("affixes", "toy.morf", "words.txt", "--side", "suffix").splitlines()
    assert header.split() == ["suffix", "score", "words", "on", "words", "examples"]
    for affix, _, _, _, *examples in map(str.split, rows):
        assert examples
        assert all(affix[1:] in word for word in examples)
    assert {"-ssa", "-kin"} <= {row.split()[0] for row in rows}


@pytest.mark.parametrize("has_model", [False, True])
def test_words_or_a_model_alone_give_the_endings(has_model):
    source = morfcore.train(toy_counts(), "bayes") if has_model else toy_counts()
    found = {one.text for one in morfcore.affixes(source, side="suffix", top=2)}
    assert len(found & ENDINGS) == 2


def test_other_methods_take_no_model(model):
    with pytest.raises(morfcore.MorfcoreError, match="not of a model"):
        morfcore.affixes(model, "affisix")


def test_the_endings_of_a_grammar_lead_in_english(data):
    found = morfcore.affixes(data / "accuracy/eng/words.txt", side="suffix", top=4)
    assert {"s", "ed", "ing"} <= {one.text for one in found}


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
def test_an_analysed_text_gives_its_own_affixes(data):
    found = morfcore.affixes(data / "canonical/tsez.dev.igt", top=3)
    assert found[0].text == "n"
    assert {one.text for one in found if one.side == "prefix"} == {"b", "r", "y"}


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
def test_a_folder_gives_its_analyses_too(run, tmp_path):
    (tmp_path / "texts").mkdir()
    words = [(stem, case) for stem in ("talo", "puu", "kala") for case in ("ssa", "lla")]
    records = (f"\\t {stem}{case}\n\\m {stem}-{case}\n\n" for stem, case in words)
    (tmp_path / "texts/one.txt").write_text("".join(records))
    assert run("affixes", "texts") == run("affixes", "texts/one.txt")
    run("affixes", "texts")
    assert "6 analysed words" in run.stderr


def test_parquet_may_have_any_name(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table({"text": list(toy_counts())}), tmp_path / "words.pq")
    assert morfcore.affixes(tmp_path / "words.pq") == morfcore.affixes([" ".join(toy_counts())])


def test_a_suffix_does_not_lead_the_prefixes_of_a_model_without_labels():
    stems = [first + rest for first in "bcdfglmp" for rest in ("alk", "ump", "ark")]
    forms = [*stems, *(f"{x}s" for x in stems), *(f"s{x}" for x in stems[:6])]
    forms += [f"un{x}" for x in stems[:4]]
    model = model_of(dict.fromkeys([*stems, "s", "un"], 1))
    found = morfcore.affixes(dict.fromkeys(forms, 1), model=model)
    assert [(one.side, one.text) for one in found][:2] == [("suffix", "s"), ("prefix", "un")]


def test_an_affix_that_is_annotated_once_is_listed(run, tmp_path):
    (tmp_path / "text").write_text("\\t talossa kalalla\n\\m talo -ssa kala -lla\n")
    assert {"-ssa", "-lla"} <= set(run("affixes", "text").split())
