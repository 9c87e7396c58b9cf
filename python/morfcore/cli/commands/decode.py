"""`morfcore decode`: the inverse of `morfcore encode`."""

import json
import warnings
from argparse import Namespace

from morfcore.cli.options import Parser, add_output, add_quiet
from morfcore.core.console import Console
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.writing import text_output
from morfcore.tokenizer.formats import id_files
from morfcore.tokenizer.interface import codec_of

IDS_PER_BATCH = 1 << 16

ABOUT = """
Turns the ids that encode wrote back into text, with a line feed after each document.
"""
EXAMPLES = """
$ morfcore decode my-tokenizer ids.npy -o decoded.txt
"""


def declare(parser: Parser) -> None:
    """Add the tokenizer, the ids, and how documents are written."""
    parser.add_argument("tokenizer", metavar="TOKENIZER", help="the tokenizer that gave the ids")
    parser.add_argument(
        "ids", metavar="IDS.npy", help="the ids, with IDS.offsets.npy beside it, if any"
    )
    add_output(parser)
    parser.add_argument(
        "--jsonl", action="store_true", help='write each document as {"text": ...}, on one line'
    )
    parser.add_argument(
        "--keep-special-tokens", action="store_true", help="write special tokens too"
    )
    parser.add_argument(
        "--skip-unknown-ids", action="store_true", help="leave out ids that the tokenizer lacks"
    )
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Write each document, and a line feed after it."""
    path, output = arguments.ids, arguments.output
    refuse_overwriting([arguments.tokenizer, path, id_files.offsets_path(path)], output)
    codec, encoded = codec_of(arguments.tokenizer), id_files.read(path)
    done, has_line_feeds = 0, False
    with (
        Console(arguments.quiet or output == STANDARD_STREAM) as console,
        text_output(output) as write,
    ):
        for batch in id_files.in_batches(encoded, IDS_PER_BATCH):
            try:
                texts = codec.decode_batch(
                    batch, not arguments.keep_special_tokens, arguments.skip_unknown_ids
                )
            except MorfcoreError:
                fault = f"holds ids that {arguments.tokenizer} lacks; it has {len(codec):,}"
                raise MorfcoreError(
                    f"{path}: {fault}, and --skip-unknown-ids leaves others out"
                ) from None
            if arguments.jsonl:
                texts = [json.dumps({"text": text}, ensure_ascii=False) for text in texts]
            has_line_feeds = has_line_feeds or "\n" in "".join(texts)
            write("\n".join([*texts, ""]).encode())
            done += len(texts)
            console.progress("documents", done, len(encoded.offsets) - 1)
    if has_line_feeds and done > 1:
        fault = "some documents have several lines; --jsonl keeps them apart"
        warnings.warn(f"{path}: {fault}", MorfcoreWarning, stacklevel=1)
