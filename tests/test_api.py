"""The public names explain themselves, and a model shows nothing else."""

import doctest
import gc
import inspect
import pickle
import weakref
from pathlib import Path

import pytest
from support import many_words

import morfcore
from morfcore.methods.table import METHODS, find_method
from morfcore.models.base import ABILITIES

VERBS = "walk talk jump play look work call help open turn want rain"
WORDS = [verb + ending for verb in VERBS.split() for ending in ("", "s", "ed", "ing")]
PUBLIC = {name: getattr(morfcore, name) for name in morfcore.__all__ if name != "__version__"}
MEMBERS = {
    f"{owner.__name__}.{name}": getattr(member, "fget", member)
    for owner in (morfcore.Model, morfcore.Tokenizer)
    for name, member in vars(owner).items()
    if not name.startswith("_")
}
FUNCTIONS = {name: one for name, one in (PUBLIC | MEMBERS).items() if inspect.isfunction(one)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_its_parameters_and_has_an_example(name):
    text = inspect.getdoc(FUNCTIONS[name])
    for parameter in inspect.signature(FUNCTIONS[name]).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            assert "Keyword Args:" in text
        elif parameter.name != "self":
            assert f"    {parameter.name}: " in text
    assert ">>> " in text


@pytest.mark.filterwarnings("ignore:.*do not spell their word:morfcore.MorfcoreWarning")
@pytest.mark.parametrize("name", PUBLIC | MEMBERS)
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc((PUBLIC | MEMBERS)[name])
    names = {"morfcore": morfcore, "WORDS": WORDS}
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_a_keyword_is_listed_with_its_methods():
    assert "gamma_length [baseline, emprune]: " in morfcore.train.__doc__


def test_a_model_cannot_change_and_hides_its_insides(model):
    for change in (lambda: setattr(model, "_base", None), lambda: delattr(model, "_base")):
        with pytest.raises(AttributeError, match="cannot change"):
            change()
    before = model.to_bytes()
    model.__init__(morfcore.train(WORDS)._base)
    model.lexicon().clear()
    model.info()["settings"].clear()
    assert model.to_bytes() == before
    assert b"morfcore.models.model" in pickle.dumps(model)
    manual = (Path(__file__).parents[1] / "docs/reference/api.md").read_text("utf-8")
    assert [name for name in dir(model) if name[0] != "_" and f"`{name}" not in manual] == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("ignore:.*finds no affixes")
def test_a_model_does_what_it_says_and_names_a_method_for_the_rest(method):
    gold = {word: [[word[:4], word[4:]]] for word in WORDS[1::4]}
    needs = {"annotations": gold} if find_method(method).ANNOTATIONS == "required" else {}
    model = morfcore.train(WORDS, method, **needs)
    for ability, (_, methods) in ABILITIES.items():
        argument = 0.5 if ability.startswith("with_") else "walked"
        if ability in model.abilities:
            assert getattr(model, ability)(argument)
        else:
            # Glossing takes glossed annotations too, as its refusal says.
            assert ability == "gloss" or method not in methods.replace(",", "").split()
            with pytest.raises(morfcore.MorfcoreError, match=f"with the method {methods}$"):
                getattr(model, ability)(argument)


@pytest.mark.parametrize(
    "function", [morfcore.train, morfcore.suggest, morfcore.paradigms, morfcore.affixes]
)
def test_long_calls_tell_of_their_progress(function):
    heard = []
    function(many_words(600), progress=lambda *state: heard.append(state))
    assert heard and all(
        isinstance(stage, str) and (done <= total or not total) for stage, done, total in heard
    )


def test_reading_tells_of_its_bytes():
    heard = []
    morfcore.count(["one two three"], progress=lambda *state: heard.append(state))
    assert heard == [("reading", 14, 0)]


def test_a_cycle_through_a_result_is_collected(model):
    class Holder:
        pass

    holder = Holder()
    holder.morphs = model.segment("talossa")
    holder.morphs.append(holder)
    alive = weakref.ref(holder)
    del holder
    gc.collect()
    assert alive() is None
    assert all(map(gc.is_tracked, model.segment_batch(["talossa"] * 10_000)))
