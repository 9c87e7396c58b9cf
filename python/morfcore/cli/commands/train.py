"""`morfcore train`: a model, learnt from words."""

from argparse import Namespace

from morfcore.cli.options import (
    WORD_FILES,
    Parser,
    add_files,
    add_quiet,
    add_settings,
    given_settings,
    named_files,
)
from morfcore.core.console import Console
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.sources import Files
from morfcore.io.writing import check_writable
from morfcore.methods.table import DEFAULT_METHOD, find_method
from morfcore.methods.training import ImpliedSettings, setting_groups, train_model

ABOUT = """
Learns how words split into morphs, and saves the model for segment and the other commands. It
needs only words: a text, or a list with or without counts.
"""
EXAMPLES = """
$ morfcore train wordfreq:en -o en.morf
$ morfcore train corpus.txt -o small.morf --method emprune --vocab-size 500
"""
PURPOSES = {
    "baseline": "subword units, quickly: Morfessor Baseline",
    "emprune": "a vocabulary of a fixed size, with cuts nearer the morphemes",
    "bayes": "the truest morphs without annotations, as prefix, stem or suffix",
    "crf": "the most accurate cuts, if you have --annotations",
    "flatcat": "prefixes, stems and suffixes, as in Morfessor FlatCat",
    "catmap": "labelled morphs, in a tree for each word: Categories-MAP",
    "catml": "labelled morphs, by maximum likelihood: Categories-ML",
    "morseus": "cuts by paradigms: sets of affixes that share stems",
    "linguistica": "cuts by Goldsmith's signatures",
    "paramor": "cuts by clusters of partial paradigms",
    "dejean": "cuts by a list of frequent affixes",
    "affisix": "cuts by a list of ranked affixes",
    "harris": "cuts where many different letters can follow",
    "online-mdl": "the first Morfessor, of 2002, for comparison",
}


def declare(parser: Parser) -> None:
    """Add the files, and the options of the chosen method."""
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model to write")
    add_files(parser, WORD_FILES)
    method = find_method(parser.add_choice("--method", PURPOSES, DEFAULT_METHOD))
    add_settings(parser, setting_groups(method))
    parser.group_by_choice(method.SETTINGS, ImpliedSettings)
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Train and save the model, and sum it up in one line."""
    groups = setting_groups(find_method(arguments.method))
    options = given_settings(arguments, groups)
    inputs = named_files(arguments, groups)
    segmentation = inputs.pop("segmentation", None)  # the one setting that names an output
    refuse_overwriting([*arguments.files, *inputs.values()], arguments.output, segmentation)
    check_writable(arguments.output)
    with Console(arguments.quiet) as console:
        model = train_model(
            Files(arguments.files),
            arguments.method,
            options,
            arguments.threads,
            console,
            arguments.output,
        )
        training = model.info()["training"]
        summary = f"{arguments.output}: {len(model):,} morphs from {training['words']:,} word types"
        if "bits" in training:
            summary += f", {training['bits']:,.0f} bits"
        console.note(f"{summary}, in {console.seconds():.1f} s")
