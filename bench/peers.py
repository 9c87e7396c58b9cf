"""How the peers are trained, each in a process of its own, and how they cut words.

A slow peer's model is kept in bench/out, and is trained again only if it is missing.
"""

import sys
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from harness import OUT, THREADS, Usage, file, measure, script, write_lines

import morfcore
from morfcore.io.gold.analyses import read_gold

Cutter = Callable[[str], list[str]]

# With these, SentencePiece gives the text back, as our tokenizers do. Its default coverage would
# leave rare letters to byte tokens, and make it less compact.
LOSSLESS = {
    "byte_fallback": True,
    "character_coverage": 1.0,
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
}
MIXING = {"split_by_unicode_script": False, "split_by_number": False}  # as in the token "said."
FLATCAT_SETTINGS = {"perplexity_threshold": 10, "alpha": 1}  # the peer's, in our keywords
FLATCAT_MODEL = OUT / "flatcat.tar.gz"
CONTEXT_LETTERS = 5
CRFSUITE_SETTINGS = {"c2": 0.01}  # the best of four penalties on dev.tsv, which favours the peer

HUGGING_FACE = """
import os, sys
sys.path.insert(0, {library!r})
os.environ["RAYON_NUM_THREADS"] = "{threads}"
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
peer = Tokenizer(models.BPE())
peer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
if {pattern!r}:
    split = pre_tokenizers.Split(Regex({pattern!r}), "isolated")
    letters = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    peer.pre_tokenizer = pre_tokenizers.Sequence([split, letters])
peer.decoder = decoders.ByteLevel()
alphabet = pre_tokenizers.ByteLevel.alphabet()
trainer = trainers.BpeTrainer(vocab_size={size}, initial_alphabet=alphabet, show_progress=False)
if {whole_files}:
    peer.train_from_iterator([open(path, "rb").read().decode() for path in {paths!r}], trainer)
else:
    peer.train({paths!r}, trainer)
peer.save({output!r})
"""
GIGATOKEN = """
import os
os.environ["RAYON_NUM_THREADS"] = "{threads}"
import gigatoken
gigatoken.train_bpe(gigatoken.TextFileSource([{path!r}], separator="\\n"), {size}, [])
"""


def measure_python(code: str) -> Usage:
    return measure(sys.executable, "-c", code)


def train_morfessor(words: Path, output: Path) -> Usage:
    """Morfessor 2.0 with the defaults of its command, which counts each word once."""
    return measure(script("morfessor-train"), "--traindata-list", "-r", 1, "-s", output, words)


def morfessor_model(language: str) -> Any:
    from morfessor import MorfessorIO

    path = OUT / f"morfessor-{language}.bin"
    if not path.exists():
        train_morfessor(file(language, "words.txt"), path)
    return MorfessorIO().read_binary_model_file(str(path))


def morfessor(language: str) -> Cutter:
    """Its Viterbi search, with the defaults of morfessor-segment."""
    model = morfessor_model(language)
    return lambda word: model.viterbi_segment(word, addcount=0, maxlen=30)[0]


def flatcat_start() -> Path:
    """The Baseline cuts of the Finnish 50,000 words, from which both FlatCats start."""
    path = OUT / "baseline.txt"
    morfcore.train(file("fin", "words.txt"), segmentation=path)
    return path


def train_flatcat() -> Usage:
    options = ["-p", FLATCAT_SETTINGS["perplexity_threshold"], "-d", "ones", "-e", "utf-8"]
    return measure(script("flatcat-train"), flatcat_start(), *options, "-s", FLATCAT_MODEL)


def flatcat_cuts(words: list[str]) -> dict[str, list[str]]:
    """By its own command. It joins non-morphemes to their neighbours, as we do."""
    if not FLATCAT_MODEL.exists():
        train_flatcat()
    listed, output = write_lines("flatcat-words.txt", words), OUT / "flatcat-cuts.txt"
    options = ["-e", "utf-8", "--remove-nonmorphemes", "-o", output]
    measure(script("flatcat-segment"), FLATCAT_MODEL, listed, *options)
    cuts = (line.split() for line in output.read_text("utf-8").splitlines())
    return {"".join(morphs): morphs for morphs in cuts if morphs}


def letter_contexts(word: str) -> list[list[str]]:
    """For each letter, the strings that end before it and those that start with it."""
    padded, sizes = f"<{word}>", range(1, CONTEXT_LETTERS + 1)
    return [
        ["bias"]
        + [f"left={padded[at - size : at]}" for size in sizes if size <= at]
        + [f"right={padded[at : at + size]}" for size in sizes if at + size <= len(padded)]
        for at in range(1, len(word) + 1)
    ]


def crfsuite(language: str) -> Cutter:
    """A chain CRF that tags a morph's letters as Beginning, Middle and End, or as Single."""
    import pycrfsuite

    trainer, path = pycrfsuite.Trainer(params=CRFSUITE_SETTINGS, verbose=False), OUT / "crfsuite"
    for word, (morphs, *_) in read_gold(file(language, "train.tsv")).items():
        tags = "".join("S" if len(one) == 1 else f"B{'M' * (len(one) - 2)}E" for one in morphs)
        trainer.append(letter_contexts(word), list(tags))
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))

    def cut(word: str) -> list[str]:
        tags = tagger.tag(letter_contexts(word))
        starts = [at for at, tag in enumerate(tags) if at == 0 or tag in "BS"]
        return [word[start:end] for start, end in pairwise([*starts, len(word)])]

    return cut


def train_sentencepiece(text: Path, size: int, output: Path, **options: object) -> Usage:
    """A unigram model, unless the options say otherwise. `output` ends in .model."""
    options |= {"input": str(text), "model_prefix": str(output.with_suffix(""))}
    options |= {"vocab_size": size, "num_threads": THREADS, "minloglevel": 2}
    return measure_python(f"import sentencepiece as s; s.SentencePieceTrainer.train(**{options!r})")


def train_sentencepiece_on_words(words: Path, size: int, output: Path) -> Usage:
    """It gets each word of the list once, as we count them."""
    types = write_lines("types.txt", morfcore.count(words))
    return train_sentencepiece(types, size, output, character_coverage=1.0)


def sentencepiece_cutter(model: Path) -> Cutter:
    """A word that needs byte tokens, or that the model normalizes, counts as whole."""
    from sentencepiece import SentencePieceProcessor

    encode = SentencePieceProcessor(str(model)).encode

    def cut(word: str) -> list[str]:
        morphs = [morph for piece in encode(word, out_type=str) if (morph := piece.lstrip("▁"))]
        return morphs if "".join(morphs) == word else [word]

    return cut


def sentencepiece_on_words(language: str, size: int) -> Cutter:
    path = OUT / f"sentencepiece-{size}-{language}.model"
    if not path.exists():
        train_sentencepiece_on_words(file(language, "words.txt"), size, path)
    return sentencepiece_cutter(path)


def old_tokenizers() -> Path:
    """The folder of Hugging Face's tokenizers 0.x, since 1.0 cannot train."""
    folder = OUT / "tokenizers0"
    if not folder.is_dir():
        sys.exit(f'First run: pip install --no-deps --target {folder} "tokenizers<1"')
    return folder


def train_hugging_face(
    texts: Iterable[Path], size: int, output: Path, whole_files: bool = False, pattern: str = ""
) -> Usage:
    """Byte-level BPE by default with GPT-2's pattern. A document is a line, or a whole file."""
    files = {"library": str(old_tokenizers()), "paths": [*map(str, texts)], "output": str(output)}
    code = HUGGING_FACE.format(
        size=size, threads=THREADS, whole_files=whole_files, pattern=pattern, **files
    )
    return measure_python(code)


def train_gigatoken(text: Path, size: int) -> Usage:
    """The same BPE. It writes no file."""
    return measure_python(GIGATOKEN.format(path=str(text), size=size, threads=THREADS))
