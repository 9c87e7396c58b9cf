"""A long document is encoded in parts, and gets the ids of the whole."""

import random
from itertools import pairwise

import pytest

from morfcore.io import files
from morfcore.tokenizer.corpora import EncodeJob, EncodeSettings
from morfcore.tokenizer.runtime import long_texts
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.pipeline import FORMS, Normalizer
from morfcore.tokenizer.types.unigram import UnigramPipeline

PIECES = [*"     aaabbI1.'s\t▁¨語\u0301\u0323\u00a0\u200d\ufeff", "<x>", "a b", "\r\n"]


def random_text(rng, size, line_ends):
    return "".join(rng.choices(PIECES if line_ends else PIECES[:-1], k=size))


def random_codec(rng, pattern, normalizer):
    """Many of its tokens would cross a cut, if the pattern let them."""
    found = {random_text(rng, rng.randint(1, 3), True).replace(" ", "▁") for _ in range(2000)}
    added = {"<x>": 1, "a b": 2}
    tokens = ["<unk>", *added, *sorted(found - {"<x>", "a▁b"})]
    scores = [-rng.uniform(1, 5) for _ in tokens]
    return Codec(
        UnigramPipeline(tokens, added, frozenset(), pattern, normalizer, [1], [2, 1], scores=scores)
    )


@pytest.mark.parametrize("documents", ["lines", "files"])
@pytest.mark.parametrize("pattern", Pattern)
def test_the_parts_have_the_ids_of_the_whole(pattern, documents, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 200)
    monkeypatch.setattr(long_texts, "SHORTEST_PART", 20)
    rng, path = random.Random(pattern.value), tmp_path / "a.txt"
    for form in FORMS:
        codec = random_codec(rng, pattern, Normalizer(form, rng.random() < 0.5, rng.random() < 0.5))
        texts = ["a" + random_text(rng, size, documents == "files") for size in (2000, 9, 2000)]
        path.write_bytes("\n".join(texts).encode())
        texts = ["\n".join(texts)] if documents == "files" else texts
        job = EncodeJob(codec, EncodeSettings(format="text", documents=documents))
        ids, offsets = job.run([path], None, 2)
        found = [ids[start:stop].tolist() for start, stop in pairwise(offsets)]
        assert found == [codec.encode(text).tolist() for text in texts]
        assert codec.cut_text(texts[0].encode())


def test_a_line_with_spaces_has_no_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 2 * files.BLOCK_BYTES)
    codec = random_codec(random.Random(0), Pattern.WORDS, Normalizer())
    path, text = tmp_path / "a.txt", "aa 1s " * files.BLOCK_BYTES
    path.write_text(text)
    ids, offsets = EncodeJob(codec, EncodeSettings(format="text")).run([path], None, 2)
    assert (ids.tolist(), offsets.tolist()) == (codec.encode(text).tolist(), [0, len(ids)])
