"""The files in which a published tokenizer repeats its vocabulary, for loaders older than
tokenizer.json. transformers 4 and llama.cpp's converter still prefer them in some cases.
"""

import json
from collections.abc import Mapping

from morfcore.tokenizer.formats import folder, huggingface, sentencepiece
from morfcore.tokenizer.formats.protobuf import field, fields
from morfcore.tokenizer.types.bpe import merge_pairs
from morfcore.tokenizer.types.native import Json

MERGES_HEADER = "#version: 0.2"
SCORE_STEP = 2**-20  # of a score's size; a smaller step could be lost in a 32-bit float


def updated(name: str, content: bytes, description: Json) -> bytes | None:
    """A file with the tokens of an extended tokenizer.json; None if its format is not known."""
    model = description["model"]
    if name == "vocab.json" and "merges" in model:
        return json.dumps(model["vocab"], ensure_ascii=False).encode()
    if name == "merges.txt" and "merges" in model:
        return "\n".join([MERGES_HEADER, *map(" ".join, merge_pairs(model)), ""]).encode()
    if folder.SENTENCEPIECE_START.match(content):
        return content + _further_pieces(content, description)
    return None


def _further_pieces(proto: bytes, description: Json) -> bytes:
    """The tokens after a SentencePiece model's last. A protocol buffer may be continued so."""
    pieces = [dict(fields(one)) for number, one in fields(proto) if number == sentencepiece.PIECE]
    ids = huggingface.token_ids(description)
    tokens = sorted(ids, key=ids.__getitem__)[ids[pieces[-1][sentencepiece.TEXT].decode()] + 1 :]
    scores: Mapping[str, float]
    if "merges" in description["model"]:  # SentencePiece's BPE merges in the order of the scores.
        lowest = min(piece.get(sentencepiece.SCORE, 0.0) for piece in pieces)
        step = max(abs(lowest) * SCORE_STEP, 1.0)
        scores = {token: lowest - step * rank for rank, token in enumerate(tokens, 1)}
    else:
        scores = dict(description["model"]["vocab"])
    kinds = {
        entry["content"]: sentencepiece.CONTROL if entry["special"] else sentencepiece.USER_DEFINED
        for entry in description.get("added_tokens", [])
    }
    return b"".join(
        field(
            sentencepiece.PIECE,
            field(sentencepiece.TEXT, token.encode())
            + field(sentencepiece.SCORE, float(scores[token]))
            + field(sentencepiece.KIND, kinds.get(token, sentencepiece.NORMAL)),
        )
        for token in tokens
    )
