"""The flags of Morfessor 2.0's commands, under the names that its parsed arguments have."""

from argparse import ArgumentParser, Namespace
from typing import Any, NoReturn

from morfcore.morfessor.evaluation import FORMAT_STRINGS
from morfcore.morfessor.utils import MIRRORED_VERSION
from morfcore.version import __version__

MODES = ("none", "init", "batch", "init+batch", "online", "online+batch")
MANY = object()  # the type of a flag that may be repeated
SWITCH = object()  # the type of a flag that takes no value

# Flags, destination, type or choices, default, help.
FLAGS = (
    ("-l --load", "loadfile", str, None, "start from a model of any kind"),
    ("-L --load-segmentation", "loadsegfile", str, None, "add a segmentation file to the model"),
    ("-t --traindata", "trainfiles", MANY, None, "a file to train on"),
    ("-T --testdata", "testfiles", MANY, None, "a text to segment"),
    ("-o --output", "outfile", str, "-", "where segmented text goes"),
    ("-s --save", "savefile", str, None, "write the model, in morfcore's format"),
    ("-S --save-segmentation", "savesegfile", str, None, "write the training words' cuts"),
    ("--save-reduced", "savereduced", str, None, "write a model that can only segment"),
    ("-x --lexicon", "lexfile", str, None, "write the morphs with their counts"),
    ("--nbest", "nbest", int, 1, "how many analyses to write for each word"),
    ("--lowercase", "lowercase", SWITCH, None, "lower-case all text that is read"),
    ("--traindata-list", "list", SWITCH, None, "the training files are word lists"),
    ("--atom-separator", "separator", str, None, "a pattern that parts a word's letters"),
    ("--compound-separator", "cseparator", str, r"\s+", "a pattern that parts a line's words"),
    ("--analysis-separator", "analysisseparator", str, ",", "between annotations, or NONE"),
    ("--output-format", "outputformat", str, r"{analysis}\n", "or compound, count, [c]logprob"),
    ("--output-format-separator", "outputformatseparator", str, " ", "between morphs"),
    ("--output-newlines", "outputnewlines", SWITCH, None, "end a line where the input does"),
    ("-m --mode", "trainmode", MODES, "init+batch", "how to train"),
    ("-a --algorithm", "algorithm", ("recursive", "viterbi"), "recursive", "the search"),
    ("-d --dampening", "dampening", ("none", "log", "ones"), "ones", "how counts are weighed"),
    ("-f --forcesplit", "forcesplit", list, ["-"], "letters that are always morphs of their own"),
    ("-F --finish-threshold", "finish_threshold", float, 0.005, "nats a word token"),
    ("-r --randseed", "randseed", str, None, "the random seed"),
    ("-R --randsplit", "splitprob", float, None, "start with cuts of this probability"),
    ("--skips", "skips", SWITCH, None, "revisit frequent strings less often"),
    ("--batch-minfreq", "freqthreshold", int, 1, "leave out rarer words"),
    ("--max-epochs", "maxepochs", int, None, "stop after this many epochs"),
    ("--nosplit-re", "nosplit", str, None, "no cut between two letters that this matches"),
    ("--online-epochint", "epochinterval", int, 10000, "words and line ends in an online epoch"),
    ("--viterbi-smoothing", "viterbismooth", float, 0, "above 0, new morphs are proposed"),
    ("--viterbi-maxlen", "viterbimaxlen", int, 30, "the longest morph in Viterbi search"),
    ("-D --develset", "develfile", str, None, "tune the weight until precision equals recall"),
    ("--morph-length", "morphlength", float, None, "tune the weight for this mean length"),
    ("--num-morph-types", "morphtypes", float, None, "tune the weight for this many morphs"),
    ("-w --corpusweight", "corpusweight", float, 1.0, "the corpus weight, or its first value"),
    ("--weight-threshold", "threshold", float, 0.01, "the tolerance of tuning"),
    ("--full-retrain", "fullretrain", SWITCH, None, "train anew if tuning moved the weight"),
    ("-A --annotations", "annofile", str, None, "words with their right morphs"),
    ("-W --annotationweight", "annotationweight", float, None, "their weight; else automatic"),
    ("-G --goldstandard", "goldstandard", str, None, "evaluate on this file at the end"),
    ("--progressbar", "progress", SWITCH, None, "show progress also off a terminal"),
)
EVALUATION_FLAGS = (
    ("--num-samples", "numsamples", int, 10, "samples of the gold standard"),
    ("--sample-size", "samplesize", int, 1000, "words in a sample, at most"),
    ("--format-string", "formatstring", str, None, "with fields such as name and fscore_avg"),
    ("--format-template", "template", tuple(FORMAT_STRINGS), "default", "a ready format"),
    ("-t --testsegmentation", "test_segmentations", MANY, None, "a segmentation without counts"),
    ("--construction-separator", "cseparator", str, " ", "between the morphs in such a file"),
)
COMMON_FLAGS = (
    ("-e --encoding", "encoding", str, None, "of text files; else UTF-8"),
    ("-v --verbose", "verbose", int, 1, "0 prints only warnings"),
    ("--logfile", "log_file", str, None, "also write the messages here"),
)
DEFAULTS = {dest: default for _, dest, _, default, _ in FLAGS}


def is_given(args: Namespace, dest: str) -> bool:
    """Whether a list or float was on the command line: if so, it is not the default object."""
    return getattr(args, dest) is not DEFAULTS[dest]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _parser(prog: str, flags: tuple[tuple[str, str, object, object, str], ...]) -> ArgumentParser:
    parser = _Parser(prog)
    for names, dest, kind, default, help in (*flags, *COMMON_FLAGS):
        how: dict[str, Any]
        if kind is MANY:
            how = {"action": "append", "default": []}
        elif kind is SWITCH:
            how = {"action": "store_true"}
        elif isinstance(kind, tuple):
            how = {"choices": kind, "default": default}
        else:
            how = {"type": kind, "default": default}
        shown = "" if default is None else " (default: %(default)s)"
        parser.add_argument(*names.split(), dest=dest, help=help + shown, **how)
    version = f"%(prog)s {MIRRORED_VERSION} (morfcore {__version__})"
    parser.add_argument("--version", action="version", version=version)
    return parser


def get_default_argparser() -> ArgumentParser:
    """The parser of `morfessor`, whose result `main` takes."""
    return _parser("morfcore morfessor", FLAGS)


def get_evaluation_argparser() -> ArgumentParser:
    """The parser of `morfessor-evaluate`, whose result `main_evaluation` takes."""
    parser = _parser("morfcore morfessor-evaluate", EVALUATION_FLAGS)
    parser.add_argument("goldstandard", nargs=1, metavar="GOLD")
    parser.add_argument("models", nargs="*", metavar="MODEL")
    return parser
