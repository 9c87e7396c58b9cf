"""Reading tagged segmentations and FlatCat's archives."""

import io
import tarfile

import pytest
from support import many_words

import morfcore
from morfcore import MorfcoreError
from morfcore.methods.categories import tagged_text
from morfcore.models.model import base_of, from_bytes

TAGGED = "# note\n2 talo/STM + ssa/SUF\n1 epä/PRE + koira/STM\n3 x/ZZZ + +/NON + a/b*3/STM\n"
PARAMS = "corpusweight:\t1.0\nperplexity-threshold:\t2.0\ntype-perplexity:\tFalse\n"


def write_archive(path, **members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


@pytest.mark.parametrize("form", ["text", "windows", "archive"])
def test_tagged_files_keep_their_tags(tmp_path, form):
    path = tmp_path / "m"
    if form == "archive":
        path = write_archive(tmp_path / "m.tar.gz", params=PARAMS, analysis=TAGGED)
    else:
        text = TAGGED if form == "text" else "\ufeff" + TAGGED.replace("\n", " \r\n\r\n")
        path.write_bytes(text.encode())
    model = from_bytes(morfcore.load(path).to_bytes())
    assert base_of(model).cutter.label("x+a/b") == [("x", "ZZZ"), ("+", "ZZZ"), ("a/b", "STM")]
    assert model.label("epäkoira") == [("epä", "PRE"), ("koira", "STM")]
    assert model.label("koirassa") == [("koira", "STM"), ("ssa", "SUF")]
    assert model.lexicon()["talo"] == 2


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"params": PARAMS}, "no member 'analysis'"),
        ({"params": "", "analysis": TAGGED}, "perplexity-threshold is missing"),
        ({"params": "length-slope:\tx", "analysis": TAGGED}, r"\(params\):1: length-slope"),
        ({"params": PARAMS, "analysis": TAGGED + "1 a/STM + b"}, r"\(analysis\):5: expected"),
        ({"params": PARAMS, "analysis": TAGGED * 20_000}, "limit of 1 MB"),
    ],
)
def test_bad_archives_are_named(tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr(tagged_text, "LARGEST_ARCHIVE", 1 << 20)
    with pytest.raises(MorfcoreError, match=f"m.tar.gz.*{cause}"):
        morfcore.load(write_archive(tmp_path / "m.tar.gz", **members))


def test_the_archive_of_lmvr(data):
    model = morfcore.load(data / "formats/flatcat-lmvr.english.tar.gz")
    assert model.label("caqueta") == [("ca", "PRE"), ("que", "ZZZ"), ("ta", "SUF")]


def test_unseen_words_are_decoded_as_flatcat_does(tmp_path):
    command = pytest.importorskip("flatcat.cmd")
    words = list(many_words(600))
    morfcore.train(words[::2], segmentation=tmp_path / "start")
    archive = str(tmp_path / "m.tar.gz")
    options = [
        str(tmp_path / "start"),
        "-p",
        "3",
        "-e",
        "utf-8",
        "--max-epochs",
        "1",
        "-s",
        archive,
    ]
    command.flatcat_main(command.get_flatcat_argparser().parse_args(options))
    peer = (
        pytest.importorskip("flatcat").FlatcatIO(encoding="utf-8").read_tarball_model_file(archive)
    )
    peer.initialize_hmm()
    model = morfcore.load(archive)
    known = [word for word in words[1::2] if set(model.segment(word)) <= set(model.lexicon())]
    assert len(known) > 100
    for word in known:
        assert model.label(word) == [(m.morph, m.category) for m in peer.viterbi_analyze(word)[0]]
