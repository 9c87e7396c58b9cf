"""`morfcore -data FILE`: the flags and output of Morfessor 1.0 (section 2 of the report)."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence

from morfcore.cli.commands.table import refuse_late_command
from morfcore.cli.options import Parser
from morfcore.core._counter import WordCounts
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import (
    STANDARD_STREAM,
    display_name,
    is_wordfreq,
    peek,
    read_blocks,
    with_plain_newlines,
)
from morfcore.io.frequencies import wordfreq_buckets
from morfcore.io.word_lists import ListLayout, count_rows
from morfcore.io.writing import text_output
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.methods.baseline.search import Schedule
from morfcore.methods.baseline.training import BaselineSettings, start_search, trained_model
from morfcore.methods.job import Job
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.models.foreign import morfessor_text
from morfcore.models.loading import open_model_or_text
from morfcore.orthography.definition import AS_GIVEN
from morfcore.segmenting.word_lists import write_word_list
from morfcore.version import __version__

FLUSH, PROGRESS, WORDS, SPLITS, LENGTHS = 1, 2, 4, 8, 16  # the bits of -trace
GAMMA = (7.0, 1.0)  # the defaults of -gammalendistr: the commonest length, and beta
HAPAX = 0.5
FINISH = Schedule().finish
# Bytes that are not UTF-8 are letters of their own, and come out as they went in.
RAW = "surrogateescape"
TRAINING_FLAGS = ("finish", "rand", "savememory", "gammalendistr", "zipffreqdistr")


def parse(arguments: Sequence[str]) -> Namespace:
    """The flags, with Morfessor 1.0's defaults."""
    parser = Parser(
        "morfcore",
        arguments,
        allow_abbrev=True,
        description="Morfessor 1.0's flags.",
        add_help=False,
    )
    add = parser.add_argument
    add("-data", required=True, metavar="FILE", help="one word a line, after an optional count")
    add("-load", metavar="FILE", help="do not train; segment with the output of an earlier run")
    add("-finish", type=float, metavar="X", help=f"bits a word type (default: {FINISH})")
    add("-rand", type=int, metavar="N", help="the random seed (default: 0)")
    add("-savememory", type=int, nargs="?", const=8, metavar="N", help="accepted; changes nothing")
    add("-gammalendistr", type=float, nargs="*", metavar="X", help="commonest length (7), beta (1)")
    add("-zipffreqdistr", type=float, nargs="?", const=HAPAX, metavar="X", help="hapax share (0.5)")
    add(
        "-trace",
        type=int,
        default=0,
        metavar="N",
        help="1 flush, 2 progress, 4 words, 8 splits, 16 lengths",
    )
    add("-help", "--help", action="help", help="show this message")
    has_data = any(flag.startswith(("-d", "--d")) for flag in arguments)  # flags may be shortened
    if not has_data:
        refuse_late_command(arguments)
    flags = parser.parse()
    if flags.gammalendistr is not None:
        if len(flags.gammalendistr) > len(GAMMA):
            parser.error("-gammalendistr takes at most two numbers")
        flags.gammalendistr += GAMMA[len(flags.gammalendistr) :]
    if not 0 <= flags.trace < 2 * LENGTHS:
        parser.error("-trace takes a sum of 1, 2, 4, 8 and 16")
    if flags.savememory is not None and flags.savememory < 1:
        parser.error("-savememory takes a positive number")
    for name in TRAINING_FLAGS:
        if flags.load and getattr(flags, name) is not None:
            parser.error(f"-{name} does not apply with -load, which does not train")
    return flags


def settings_of(flags: Namespace) -> BaselineSettings:
    """The settings under which Baseline trains as that program does."""
    length, scale = flags.gammalendistr or (None, None)
    try:
        return BaselineSettings(
            counts="tokens",
            search="plain",
            seed=flags.rand or 0,
            finish=flags.finish,
            gamma_length=length,
            gamma_scale=scale,
            zipf_hapax=flags.zipffreqdistr,
        )
    except MorfcoreError as fault:
        name, rest = str(fault).split(" ", 1)
        flag = {"finish": "-finish", "zipf_hapax": "-zipffreqdistr"}.get(name, "-gammalendistr")
        raise MorfcoreError(f"{flag} {rest}") from None


def run(arguments: Sequence[str]) -> None:
    """Train or load, and print the segmentation below that program's comments."""
    flags = parse(arguments)
    settings, threads = settings_of(flags), thread_count(None)
    words = read_list(flags.data)
    model = load(flags.load) if flags.load else None
    with text_output(STANDARD_STREAM, errors=RAW, flush=bool(flags.trace & FLUSH)) as write:

        def comment(line: str) -> None:
            write(f"# {line}\n".encode("utf-8", "surrogatepass"))

        comment(f"morfcore {__version__}, as Morfessor 1.0")
        for name, value in vars(flags).items():
            comment(f"-{name}: OFF" if value is None else f"-{name} {value!r}")
        segmenter: Segmenter
        if model is None:
            model, segmenter = train(words, settings, flags.trace, comment)
        else:
            segmenter = model.cutter
            if flags.trace & (WORDS | SPLITS):
                for word in words:
                    comment(f"{word}: {' + '.join(segmenter.segment(word))}")
        if flags.trace & PROGRESS:
            comment(f"Morph types: {len(model)}, morph tokens: {sum(model.lexicon().values())}")
        write_word_list(words, segmenter, write, threads)
        if flags.trace & LENGTHS:
            comment("Morph length distribution (length, morph types, share):")
            for length, types in sorted(Counter(map(len, model.lexicon())).items()):
                comment(f"{length} {types} {types / len(model):.6f}")


def read_list(path: str) -> WordCounts:
    """One word a line, after an optional count, with nothing guessed or converted."""
    if is_wordfreq(path):
        return WordCounts(
            (word, count) for count, words in wordfreq_buckets(path) for word in words
        )
    name, words = display_name(path), WordCounts()
    head, blocks = peek(with_plain_newlines(read_blocks(path, "utf-8", RAW, b"\n\r")))
    if b"\0" in head:
        raise MorfcoreError(f"{name}: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
    count_rows(words, blocks, ListLayout(), name)
    if not len(words):
        raise MorfcoreError(f"{name}: holds no words")
    return words


def load(path: str) -> BaseModel:
    """The model of `-load`, whose morphs are taken exactly as they are written."""
    opened = open_model_or_text(path, "utf-8", RAW)
    if isinstance(opened, BaseModel):
        return opened
    return morfessor_text.read(opened, display_name(path), AS_GIVEN)


def train(
    words: WordCounts,
    settings: BaselineSettings,
    trace: int,
    comment: Callable[[str], None],
) -> tuple[BaseModel, Segmenter]:
    """The model, and the training words' own cuts. `comment` gets what `trace` asks for."""

    def watch(trees: SplitTrees, node: int, depth: int) -> None:
        text, _, children = trees.node(node)
        if trace & SPLITS:
            halves = " + ".join(trees.node(child)[0] for child in children)
            comment(f"{'  ' * (depth + 1)}{text} -> {halves or 'no split'}")
        if trace & WORDS and depth == 0:
            comment(f"{text}: {' + '.join(leaves(trees, node))}")

    search = start_search(words, settings, Job(AS_GIVEN))
    search.watch = watch if trace & (WORDS | SPLITS) else None
    for epoch, bits in enumerate(search.run(), 1):
        if trace & PROGRESS:
            comment(f"Epoch {epoch}: {len(words)} words processed, {bits:.5f} bits")
    model, analyses = trained_model(search, settings, "baseline")
    return model, analyses()


def leaves(trees: SplitTrees, node: int) -> list[str]:
    """The morphs under a node."""
    text, _, children = trees.node(node)
    return [leaf for child in children for leaf in leaves(trees, child)] or [text]
