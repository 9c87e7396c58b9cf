"""Published tokenizers with 8,000 more Finnish tokens, and a language model that is given them.

It needs transformers 4, and PyTorch for `embeddings`. `bases` comes first; it also needs
`pip install --no-deps llama-models qwen-agent mistral-common`, which ship their vocabularies.
"""

import heapq
import json
import math
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from harness import DATA, OUT, THREADS, file, measure_morfcore, run_parts, table, write_lines

import morfcore
from morfcore.io.files import read_chunks
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import EXPRESSIONS

ADDED = 8000
TRAINING_SHARE = 0.96
SCORED_LINES = 300
BASES, EXTENDED = OUT / "published", OUT / "extended"
ON_THE_HUB = {
    "smollm2": "HuggingFaceTB/SmolLM2-135M",
    "gpt2": "openai-community/gpt2",
    "roberta": "FacebookAI/roberta-base",
    "t5": "google-t5/t5-small",
    "xlm-r": "FacebookAI/xlm-roberta-base",
}
BYTE_LEVEL = ("llama3", "qwen", "smollm2")
OTHERS = ("mistral", "t5", "xlm-r")


def shipped(package: str, name: str) -> str:
    return str(Path(find_spec(package).submodule_search_locations[0], name))


def bases() -> None:
    """Download the tokenizers, or convert them from their makers' packages."""
    import transformers
    from huggingface_hub import snapshot_download
    from tokenizers import normalizers
    from transformers.convert_slow_tokenizer import TikTokenConverter

    for name, repository in ON_THE_HUB.items():
        wanted = ["*.json", "*.txt", "*.model", *["model.safetensors"] * (name == "smollm2")]
        snapshot_download(
            repository, local_dir=BASES / name, allow_patterns=wanted, ignore_patterns="*/*"
        )
    for name, pattern, ranks in (
        ("llama3", Pattern.LLAMA3, shipped("llama_models", "llama3/tokenizer.model")),
        ("qwen", Pattern.QWEN, shipped("qwen_agent", "utils/qwen.tiktoken")),
    ):
        converter = TikTokenConverter(ranks, EXPRESSIONS[pattern], additional_special_tokens=[])
        converted = converter.converted()
        if name == "qwen":
            converted.normalizer, converted.model.ignore_merges = normalizers.NFC(), False
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=converted, eos_token="<|endoftext|>"
        ).save_pretrained(BASES / name)
    model = shutil.copy(shipped("mistral_common", "data/tokenizer.model.v1"), OUT / "mistral.model")
    mistral = transformers.LlamaTokenizerFast(str(model), legacy=False, add_prefix_space=True)
    mistral.save_pretrained(BASES / "mistral")


def lines_of(name: str) -> list[str]:
    return b"".join(read_chunks(DATA / "text" / name)).decode().splitlines()


@cache
def finnish() -> tuple[Path, list[str]]:
    """A file of training lines, and the held-out lines."""
    lines = lines_of("fin-news.txt.gz")
    middle = int(TRAINING_SHARE * len(lines))
    return write_lines("extending.train", lines[:middle]), lines[middle:]


def train(output: Path, size: int, *options: object) -> Any:
    arguments = ["--vocab-size", size, "--threads", THREADS, "-o", output, *options]
    return measure_morfcore("tokenizer", finnish()[0], *arguments)


def extend(name: str) -> Any:
    size = len(morfcore.Tokenizer(BASES / name)) + ADDED
    return train(EXTENDED / name, size, "--extend", BASES / name)


def continue_merges(name: str) -> Path:
    """The peer: BPE goes on from where it stopped, and always merges the most frequent pair."""
    from tokenizers import Tokenizer

    old = Tokenizer.from_file(str(BASES / name / "tokenizer.json"))
    spaced = Counter(
        unit
        for line in finnish()[0].read_text("utf-8").splitlines(keepends=True)
        for unit, _ in old.pre_tokenizer.pre_tokenize_str(line)
    )
    units = {unit: [token.value for token in old.model.tokenize(unit)] for unit in spaced}
    counts, holders = Counter(), defaultdict(set)
    for unit, tokens in units.items():
        for pair in pairwise(tokens):
            counts[pair] += spaced[unit]
            holders[pair].add(unit)
    heap = sorted((-count, pair) for pair, count in counts.items())
    description, vocab = json.loads(old.to_str()), old.get_vocab()
    size = len(vocab) + ADDED
    while len(vocab) < size:
        count, best = heapq.heappop(heap)
        if -count != counts[best] or "".join(best) in vocab:
            continue
        vocab["".join(best)] = len(vocab)
        description["model"]["merges"].append(best)
        changes = Counter()
        for unit in holders.pop(best):
            merged = []
            for token in units[unit]:
                is_pair = merged and (merged[-1], token) == best
                merged.append(merged.pop() + token if is_pair else token)
            for pair in pairwise(units[unit]):
                changes[pair] -= spaced[unit]
            for pair in pairwise(merged):
                changes[pair] += spaced[unit]
                holders[pair].add(unit)
            units[unit] = merged
        for pair in filter(changes.get, changes):
            counts[pair] += changes[pair]
            heapq.heappush(heap, (-counts[pair], pair))
    description["model"]["vocab"] = vocab
    return write_lines(f"continued-{name}.json", [json.dumps(description)])


def tokens() -> None:
    """Finnish tokens, boundary F, the English lines that are cut anew, and the cost."""
    english, empty = lines_of("eng-web.txt.gz"), write_lines("one-line.txt", ["a"])

    def figures(path: Path, before: list[Any]) -> list[str]:
        tokenizer = morfcore.Tokenizer(path)
        count = sum(map(len, tokenizer.encode_batch(finnish()[1], add_special_tokens=False)))
        pairs = zip(before, tokenizer.encode_batch(english), strict=True)
        changed = mean(old.tolist() != new.tolist() for old, new in pairs)
        f = morfcore.evaluate(file("fin", "dev.tsv"), tokenizer).f
        return [f"{count:,}", f"{f:.3f}", f"{changed:.1%}"]

    def rows() -> Iterator[list[str]]:
        for name in (*BYTE_LEVEL, *OTHERS):
            before = morfcore.Tokenizer(BASES / name).encode_batch(english)
            loading = measure_morfcore("compare", empty, "--tokenizers", BASES / name).cells()
            yield [name, "as published", *figures(BASES / name, before), *loading[1:]]
            if name in BYTE_LEVEL:
                yield ["", "continued merges", *figures(continue_merges(name), before), "", ""]
            usage = extend(name).cells()
            yield ["", "morfcore", *figures(EXTENDED / name, before), *usage[1:]]
        for type in ("bpe", "unigram"):
            usage = train(OUT / f"new-{type}", ADDED, "--type", type).cells()
            yield [f"a new `{type}`", "morfcore", "", "", "", *usage[1:]]

    header = ["extended", "tokens", "Finnish tokens", "F", "English lines cut anew"]
    table([*header, "CPU s", "peak MB"], rows())


def bits_per_byte(model: Any, folder: Path, lines: list[str]) -> float:
    """Each line follows the token that ends a document. Lines of like length share a batch."""
    import torch

    tokenizer = morfcore.Tokenizer(folder)
    rows = sorted(
        ([tokenizer.eos_token_id, *ids] for ids in tokenizer.encode_batch(lines)), key=len
    )
    nats = 0.0
    for start in range(0, len(rows), 12):
        batch = [torch.tensor(row) for row in rows[start : start + 12]]
        ids = torch.nn.utils.rnn.pad_sequence(batch, batch_first=True, padding_value=-100).long()
        with torch.no_grad():
            logits = model(ids[:, :-1].clamp(min=0), use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="sum"
        )
        nats += float(losses)
    return nats / math.log(2) / sum(len(line.encode()) for line in lines)


def embeddings() -> None:
    """SmolLM2-135M without any training, on lines that nothing was tuned on."""
    import torch
    from transformers import AutoModelForCausalLM

    old, new = BASES / "smollm2", EXTENDED / "smollm2"
    extend("smollm2")
    texts = finnish()[1][-SCORED_LINES:], lines_of("eng-web.txt.gz")[1::55][:SCORED_LINES]
    model = AutoModelForCausalLM.from_pretrained(old).float()

    def row(name: str, folder: Path) -> list[str]:
        return [name, *(f"{bits_per_byte(model, folder, lines):.3f}" for lines in texts)]

    def rows() -> Iterator[list[str]]:
        yield row("None: the original tokenizer", old)
        torch.manual_seed(0)
        model.resize_token_embeddings(len(morfcore.Tokenizer(new)))
        yield row("`resize_token_embeddings`", new)
        morfcore.extend_embeddings(model, old, new)
        yield row("`extend_embeddings`", new)

    table(["new rows", "Finnish bits a byte", "English bits a byte"], rows())


if __name__ == "__main__":
    run_parts(__doc__, bases, tokens, embeddings)
