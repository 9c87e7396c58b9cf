"""What `suggest` offers, and the way from its file to a score."""

from pathlib import Path

import pytest
from support import toy_counts

import morfcore
from morfcore.io.gold.analyses import read_gold


def test_parts_of_addresses_are_not_suggested():
    text = " ".join([*toy_counts(), "http://www.kissakoira.fi/a", "matti@posti.fi", "kauppa.com"])
    assert morfcore.suggest([text], size=10_000, chains=1).keys() == toy_counts().keys()


def test_words_that_a_text_has_analysed_are_not_suggested(run):
    Path("text").write_text("\\t talossa kalalla\n\\m talo-ssa kala-lla\n\n\\t talolla\n")
    assert [row.split()[0] for row in run("suggest", "text").splitlines()] == ["talolla"]
    assert "pattern" not in run.stderr


def test_a_csv_file_opens_in_a_spreadsheet_and_reads_back(run):
    for name in ("next.tsv", "next.csv"):
        run("suggest", "words.txt", "--size", 9, "--chains", 1, "-o", name)
    expected = "\ufeff" + Path("next.tsv").read_text("utf-8").replace("\t", ",")
    assert Path("next.csv").read_text("utf-8") == expected
    assert read_gold("next.csv") == read_gold("next.tsv")


@pytest.mark.parametrize("measure", ["boundaries", "morphemes"])
def test_scoring_a_model_on_its_own_annotations_warns(measure):
    known = {"talossa": [["talo", "ssa"]]}
    model = morfcore.train(toy_counts(), "crf", annotations=known, chains=1)
    with pytest.warns(morfcore.MorfcoreWarning, match="1 of the 2 gold words are among"):
        morfcore.evaluate(known | {"kalalla": [["kala", "lla"]]}, model, measure=measure)


def test_words_are_suggested_as_the_text_spells_them():
    words = [stem + end for stem in ("groß", "süß", "bloß", "nass") for end in ("e", "en", "er")]
    assert morfcore.suggest(words, size=len(words)).keys() == set(words)
