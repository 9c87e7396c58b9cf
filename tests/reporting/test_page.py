"""The whole web page about a model, and a model's display in a notebook."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import toy_counts

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.table import METHODS, find_method
from morfcore.models.model import Model, base_of
from morfcore.models.unigram.model import UnigramModel
from morfcore.orthography.definition import AS_GIVEN

AWKWARD = ["<script>", "</script>", "<!--", "]]>", "\"'&amp;", "<img>", "__proto__", "ספר", "كتاب"]
BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = """<meta charset="utf-8"><pre></pre><iframe src="report.html"></iframe><script>
onload = () => {
  const page = frames[0].document, byId = (id) => page.getElementById(id);
  const cells = (n) => [...page.querySelectorAll(`#lexicon td:nth-child(${n})`)];
  const texts = (n) => cells(n).map((cell) => cell.textContent);
  const search = (match, query) => {
    [byId("match").value, byId("query").value] = [match, query];
    byId("query").dispatchEvent(new Event("input"));
    return texts(1);
  };
  const seen = { first: texts(1).length };
  byId("more").click();
  seen.all = texts(1);
  seen.contains = search("contains", "SCRIPT>");
  seen.starts = search("starts with", "</");
  seen.is = [search("is", "ספר"), texts(3)];
  seen.elements = [page.scripts.length, page.images.length];
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>"""


def lexicon_model(counts, **details):
    return Model(
        UnigramModel.from_counts(
            WordCounts(counts.items()), AS_GIVEN, {"method": "baseline", **details}
        )
    )


@pytest.fixture
def page(tmp_path):
    def page(model, **options):
        morfcore.report(model, tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text("utf-8")

    return page


@pytest.fixture
def awkward(page):
    """A page with markup and right-to-left words in every place that shows the user's text."""
    counts = dict.fromkeys([*AWKWARD, *"0123456789abcdefgh"], 5) | {"s": 50}
    model = lexicon_model(counts, settings={one: one for one in AWKWARD})
    gold = {f"{one}ss": [[one[0], f"{one[1:]}ss"]] for one in AWKWARD}
    return counts, model, page(model, gold=gold)


def section(text, name):
    return re.search(f'<section id="{name}">.*?</section>', text, re.DOTALL)[0]


def data_of(text):
    return json.loads(re.search('application/json">(.*?)</script>', text)[1])


def test_the_command(run, model):
    Path("gold.tsv").write_text("talossa\ttalo ssa\nautolla\tau tolla\n", "utf-8")
    run("report", "toy.morf", "-o", "toy.html", "--gold", "gold.tsv", "--words", "words.txt")
    text = Path("toy.html").read_text("utf-8")
    assert f"<b>{morfcore.evaluate('gold.tsv', model).f:.1%}</b>F" in text
    assert f"the {len(toy_counts())} given words" in text
    assert section(text, "overview").count("<svg") == 3
    assert not re.search(r'src=|href="[^#]|url\(|@import|https?:', text)
    assert "already reads" in run("report", "toy.morf", "-o", "toy.morf", fails=True)
    assert "no.tsv" in run("report", "toy.morf", "-o", "toy.html", "--gold", "no.tsv", fails=True)
    assert Path("toy.html").read_text("utf-8") == text


@pytest.mark.parametrize("method", [m for m in METHODS if find_method(m).ANNOTATIONS != "required"])
def test_every_method(page, method):
    model = morfcore.train(toy_counts(), method, threads=1)
    text = page(model, words=toy_counts())
    data = data_of(text)
    assert dict(zip(data["morphs"], data["counts"], strict=True)) == pytest.approx(
        model.lexicon(), abs=0.01
    )
    assert ("told by position" in text) == (not base_of(model).segmenter.labels)
    assert method in model._repr_html_()


def test_where_examples_come_from(page, model):
    assert "keeps no words" in page(model)
    assert "the 1 gold words" in page(model, gold={"talossa": [["talo", "ssa"]]})
    keeping = lexicon_model({"talo": 1, "ssa": 1})
    base_of(keeping).training_words = lambda: [(1, ["talo", "ssa"])]
    assert "the 1 training words" in page(keeping)


def test_letters_of_several_characters(page):
    words = {"_".join(word): count for word, count in toy_counts().items()}
    model = morfcore.train(words, letter_separator="_")
    text = page(model, words=words)
    used = {morph for morphs in data_of(text)["cuts"] for morph in morphs}
    assert used and used <= set(model.lexicon())
    assert "derived for this page" in text


def test_text_stays_text(awkward):
    counts, model, text = awkward
    assert (text.count("<script"), text.count("</script")) == (2, 2)
    assert "<!--" not in text and "<img" not in text
    assert set(data_of(text)["morphs"]) == set(counts)
    places = [section(text, name) for name in ("accuracy", "morphs", "trees", "settings")]
    for markup in (*places, model._repr_html_()):
        shown = "".join(ElementTree.fromstring(markup).itertext())
        assert all(one in shown for one in AWKWARD)


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_in_a_browser(awkward, tmp_path):
    (tmp_path / "driver.html").write_text(DRIVER, "utf-8")
    flags = ["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    command = [BROWSER, *flags, (tmp_path / "driver.html").as_uri()]
    dump = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dump)[1]))
    assert seen["first"] == 20 and seen["all"][0] == "s"
    assert sorted(seen["all"]) == sorted(awkward[0])
    assert seen["contains"] == ["</script>", "<script>"]
    assert seen["starts"] == ["</script>"]
    assert seen["is"] == [["ספר"], ["ספרss"]]
    assert seen["elements"] == [2, 0]


@pytest.mark.parametrize("method", ["crf", "flatcat"])
def test_annotated_words_are_scored_apart(method, tmp_path):
    annotations = {"kissalla": [["kis", "salla"]], "talossa": [["talo", "ssa"]]}
    model = morfcore.train(toy_counts(), method, annotations=annotations)
    page = tmp_path / "report.html"
    morfcore.report(model, page, gold=annotations | {"talolla": [["t", "alolla"]]})
    text = page.read_text("utf-8")
    assert "Another 2 gold words were annotations in training, and have an F of 100.0%" in text
    assert text.count("100.0%") < 3 and "0.0%" in text
    morfcore.report(model, page, gold=annotations)
    assert "All gold words were annotations" in page.read_text("utf-8")


def test_the_chart_of_frequencies_shows_true_shares(tmp_path):
    model = lexicon_model({"a": 1, "b": 2, "c": 3, "d": 1000})
    morfcore.report(model, tmp_path / "report.html")
    shares = re.findall(
        r"<title>count \S+: ([^<]+)<", (tmp_path / "report.html").read_text("utf-8")
    )
    assert shares == ["0.25", "0.5", "0.25"]
