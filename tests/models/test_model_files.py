import os
import pickle

import pytest
from support import FIXTURES, toy_counts

import morfcore
from morfcore import MorfcoreError
from morfcore.models import container
from morfcore.models.model import base_of, from_bytes


@pytest.mark.parametrize("name", ["m.morf", "m.morf.gz", "m.xz"])
def test_save_and_load(tmp_path, model, name):
    model.save(tmp_path / name)
    loaded = morfcore.load(tmp_path / name)
    assert loaded.to_bytes() == model.to_bytes()
    assert loaded.info()["settings"]["search"] == "fast"
    assert loaded.segment_batch(toy_counts()) == model.segment_batch(toy_counts())


def test_a_model_of_format_1_opens_whole():
    model = morfcore.load(FIXTURES / "format-1.morf")
    assert model.segment("metsässäkin") == ["metsä", "s", "s", "ä", "kin"]
    assert (len(model), model.lexicon()["talo"], model.info()["settings"]["alpha"]) == (26, 32, 1)


def test_models_of_morfessor_2_and_of_long_letters_in_format_1_open_whole():
    model = morfcore.load(FIXTURES / "separated-morfessor2-1.morf")
    assert model.segment("t_aa_ss_a") == ["t_aa_", "ss_a"]
    assert model.lexicon() == {"ss_a": 2, "t_aa": 3}
    assert [count for count, _ in base_of(model).inner.training_words()] == [2, 1]


@pytest.mark.parametrize("kind", ["unigram", "edges", "categories", "tagger", "annotated"])
def test_a_model_of_format_2_opens(kind):
    model = morfcore.load(FIXTURES / f"{kind}-2.morf")
    assert model.segment("Painted,") == ["Paint", "ed", ","]
    if kind == "annotated":
        assert model.morphemes("dried") == ["dry", "ed"]


@pytest.mark.parametrize("kind", ["unigram", "edges", "categories", "tagger"])
def test_a_model_of_format_3_opens(kind):
    assert morfcore.load(FIXTURES / f"{kind}-3.morf").segment("Painted,") == ["Paint", "ed", ","]


@pytest.mark.parametrize("version", [2, 3])
def test_a_pickled_model_opens(version):
    model = pickle.loads((FIXTURES / f"model-{version}.pickle").read_bytes())
    assert model.segment("Painted,") == ["Paint", "ed", ","]
    assert model.lexicon() == morfcore.load(FIXTURES / f"unigram-{version}.morf").lexicon()


def test_a_model_of_format_3_knows_its_marks():
    model = morfcore.load(FIXTURES / "unigram-3.morf")
    assert model.segment("Páinted,") == ["Páint", "ed", ","]
    assert model.info()["text"]["marks"] == "é"


def test_every_truncation_and_every_altered_byte_is_noticed(model):
    data = model.to_bytes()
    for at in range(len(data)):
        with pytest.raises(MorfcoreError, match="cut short"):
            from_bytes(data[:at])
        with pytest.raises(MorfcoreError):
            from_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


def test_a_newer_format_is_named(model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(container, "VERSION", 99)
        data = model.to_bytes()
    with pytest.raises(MorfcoreError, match="format 99"):
        from_bytes(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no morphs"),
        (b"Some text\n", "not a model"),
        (b"1 a + b\nc\n", ":2: expected"),
        (pickle.dumps(print), "pickle names builtins.print"),
        (b'{"a": 1}', "JSON"),
        (b"\x7fELF\0\0", "binary"),
    ],
)
def test_foreign_files_are_named(tmp_path, content, cause):
    (tmp_path / "foreign").write_bytes(content)
    with pytest.raises(MorfcoreError, match=f"foreign.*{cause}"):
        morfcore.load(tmp_path / "foreign")


def test_text_models(tmp_path):
    (tmp_path / "m").write_bytes("\ufeff# note\r\n2\ta + + + b\r\n\r\n3 b + a\u0308\r\n".encode())
    assert morfcore.load(tmp_path / "m").lexicon() == {"+": 2, "a": 2, "b": 5, "ä": 3}


def test_a_failed_save_leaves_the_earlier_file(tmp_path, model, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["morfessor1-output.latin1.gz", "catmap-tagged.latin1.gz"])
def test_output_of_morfessor_1(data, name):
    lexicon = morfcore.load(data / "formats" / name, encoding="latin-1").lexicon()
    assert (len(lexicon), "aamuyö" in lexicon) == (1646, True)  # the size that its header states


def test_text_models_of_morfessor_2(data):
    english = morfcore.load(data / "formats/morfessor2-text.english.model")
    assert english.segment("designing") == ["design", "ing"]
    assert len(morfcore.load(data / "formats/morfessor2-text.punjabi.model")) > 8000
