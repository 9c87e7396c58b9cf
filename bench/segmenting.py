"""Cutting words into strings, beside SentencePiece and Hugging Face's tokenizers.

The peers load our own exports, so all use the same lexicon.
"""

import random
import sys
from collections.abc import Iterator, Sequence

import sentencepiece
import tokenizers
from harness import (
    FINNISH,
    OUT,
    THREADS,
    finnish_news,
    measure,
    measure_morfcore,
    seconds,
    table,
    write_lines,
)

import morfcore

MODEL, SP, HF = OUT / "fi.morf", OUT / "fi.model", OUT / "fi.json"
SAMPLE_SIZE = 200_000
PEER_PROCESS = """
import sys, itertools
{load}
lines = (line.rstrip("\\n") for line in open(sys.argv[1], encoding="utf-8"))
while batch := list(itertools.islice(lines, 10_000)):
    sys.stdout.writelines(" ".join(pieces) + "\\n" for pieces in {encode})
"""
SP_PROCESS = PEER_PROCESS.format(
    load=f"import sentencepiece; peer = sentencepiece.SentencePieceProcessor({str(SP)!r})",
    encode=f"peer.encode(batch, out_type=str, num_threads={THREADS})",
)
HF_PROCESS = PEER_PROCESS.format(
    load=f"import tokenizers; tokenizers.set_max_threads({THREADS})\n"
    f"peer = tokenizers.Tokenizer.from_file({str(HF)!r}).compile()\n"
    "names = {id: name for name, id in peer.get_vocab().items()}",
    encode="([names[id] for id in one.ids] for one in peer.encode_batch(batch))",
)


def row(name: str, words: int, times: Sequence[float]) -> list[str]:
    own, *peers = times
    cells = (f"{words / peer / 1e6:.2f} ({peer / own:.1f}x)" for peer in peers)
    return [name, f"{words / own / 1e6:.2f}", *cells]


def rows() -> Iterator[list[str]]:
    model = morfcore.train(FINNISH)
    model.save(MODEL)
    morfcore.export(model, "sentencepiece", SP)
    morfcore.export(model, "tokenizers", HF)
    tokenizers.set_max_threads(THREADS)
    sp = sentencepiece.SentencePieceProcessor(str(SP))
    hf = tokenizers.Tokenizer.from_file(str(HF)).compile()
    names = list(morfcore.Tokenizer(model).pieces)  # quicker than asking the library
    words = random.Random(0).sample(list(morfcore.count(FINNISH)), SAMPLE_SIZE)
    jobs = {
        "distinct words, in a batch": [
            lambda: model.segment_batch(words, THREADS),
            lambda: sp.encode(words, out_type=str, num_threads=THREADS),
            lambda: [[names[id] for id in one.ids] for one in hf.encode_batch(words)],
        ],
        "distinct words, one a call": [
            lambda: [model.segment(word) for word in words],
            lambda: [sp.encode(word, out_type=str) for word in words],
            lambda: [hf.tokenize(word) for word in words],
        ],
    }
    for name, works in jobs.items():
        yield row(name, len(words), [seconds(work, runs=2) for work in works])
    text = finnish_news().read_text("utf-8").lower()
    path = write_lines("lower-case.txt", [text])
    usages = [measure_morfcore("segment", MODEL, path, "--threads", THREADS)]
    usages += [measure(sys.executable, "-c", code, path) for code in (SP_PROCESS, HF_PROCESS)]
    yield row("62 MB of text, whole process", len(text.split()), [usage.wall for usage in usages])


if __name__ == "__main__":
    table(["million words a second", "morfcore", "SentencePiece", "tokenizers"], rows())
