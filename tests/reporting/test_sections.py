"""What the sections of the page work out: examples, categories, trees and errors."""

from support import model_of

from morfcore.models.model import base_of
from morfcore.reporting import sample, trees
from morfcore.reporting.accuracy import Case, boundary_errors
from morfcore.reporting.categories import categories_of
from morfcore.reporting.sample import Example


def test_a_long_list_is_sampled_throughout(monkeypatch, model):
    monkeypatch.setattr(sample, "MOST_WORDS", 4)
    found = sample.take_sample(
        base_of(model), dict.fromkeys("abcdefghi", 1) | {"z": 9}, None, "utf-8"
    )
    assert [example.word for example in found.examples] == ["z", "a", "d", "g"]
    assert found.origin == "4 of the 10 given words"


def test_categories_by_position():
    model = model_of({"re": 50, "do": 3, "ing": 90})
    example = Example("redoing", ["re", "do", "ing"])
    assert categories_of(base_of(model), model.lexicon(), example) == ["PRE", "STM", "SUF"]


def test_trees_say_what_they_are():
    model = model_of({"re": 50, "open": 50, "ed": 50, "reopen": 1})
    example = Example("reopened", model.segment("reopened"))
    how, (tree,) = trees.best_trees(base_of(model), model.lexicon(), [example])
    assert how == trees.BY_PROBABILITY
    assert [part.morph for part in tree.parts] == ["reopen", "ed"]
    own = (trees.Tree("re", "PRE", ()), trees.Tree("opened", "STM", ()))
    base_of(model).tree = lambda word: own
    assert trees.best_trees(base_of(model), {}, [example]) == (trees.OWN, [("reopened", "", own)])


def test_errors_are_against_the_nearest_analysis():
    gold = {"reopened": [["reop", "ened"], ["re", "open", "ed"]]}
    ours = ["re", "opene", "d"]
    wrong, missed = boundary_errors(gold, {"reopened": ours})
    assert wrong == {"d": [(Case(ours, 2), Case(["re", "open", "ed"]))]}
    assert list(missed) == ["ed"]
