"""What Morfessor 2.0's commands do with their parsed arguments."""

import os
import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from math import log2
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.writing import text_output
from morfcore.morfessor import weights
from morfcore.morfessor.baseline import BaselineModel
from morfcore.morfessor.checks import (
    check_arguments,
    check_evaluation_arguments,
    check_training_file,
)
from morfcore.morfessor.evaluation import (
    FORMAT_STRINGS,
    EvaluationConfig,
    MorfessorEvaluation,
    MorfessorEvaluationResult,
    WilcoxonSignedRank,
)
from morfcore.morfessor.exception import ArgumentException
from morfcore.morfessor.flags import get_default_argparser as get_default_argparser
from morfcore.morfessor.flags import get_evaluation_argparser as get_evaluation_argparser
from morfcore.morfessor.flags import is_given
from morfcore.morfessor.io import MorfessorIO
from morfcore.morfessor.messages import Messages
from morfcore.morfessor.utils import Compound

DAMPENINGS: dict[str, Callable[[int], int] | None] = {
    "none": None,
    "log": lambda count: round(log2(count + 1)),
    "ones": lambda _: 1,
}
RETRAIN_ABOVE = 0.1  # --full-retrain acts when tuning moves the corpus weight further
CACHED_WORDS = 1 << 18  # the output of this many words is cached
FORMAT_FAULTS = (LookupError, ValueError, AttributeError, TypeError)  # a wrong format raises these


def main(args: Namespace) -> None:
    """The command `morfessor`: load, train, save, segment and evaluate, as the options ask."""
    check_arguments(args)
    random.seed(args.randseed or "0")
    io = MorfessorIO(
        args.encoding,
        compound_separator=args.cseparator,
        atom_separator=args.separator,
        lowercase=args.lowercase,
    )
    with Messages(args.verbose, args.log_file, args.progress) as messages:
        model = _initial_model(args, io)
        model.job = model.job._replace(progress=messages.progress)
        if args.annofile:
            model.set_annotations(_read_gold(args.annofile, args, io), args.annotationweight)
        if updater := _weight_updater(args, io):
            model.set_corpus_weight_updater(updater)
        if args.trainmode == "batch" or (args.trainfiles and args.trainmode != "none"):
            epochs = _train(model, args, io)
            messages.note(f"Epochs: {epochs}\nFinal cost: {model.get_cost()}")
        if not model.types:
            raise MorfcoreError("the model is empty: there were no words to train on")
        _save(model, args, io)
        if args.testfiles:
            _segment(model, args, io)
        if args.goldstandard:
            evaluation = MorfessorEvaluation(_read_gold(args.goldstandard, args, io))
            result = evaluation.evaluate_model(model, meta_data={"name": "MODEL"})
            _print([str(result)], args.encoding)


def _read_gold(path: str, args: Namespace, io: MorfessorIO) -> weights.Annotations:
    separator = None if args.analysisseparator == "NONE" else args.analysisseparator
    return io.read_annotations_file(path, analysis_sep=separator)


def _weight_updater(args: Namespace, io: MorfessorIO) -> weights.CorpusWeight | None:
    if args.develfile:
        return weights.AnnotationCorpusWeight(_read_gold(args.develfile, args, io), args.threshold)
    if args.morphlength:
        return weights.MorphLengthCorpusWeight(args.morphlength, args.threshold)
    if args.morphtypes:
        return weights.NumMorphCorpusWeight(args.morphtypes, args.threshold)
    return None


def _initial_model(args: Namespace, io: MorfessorIO) -> BaselineModel:
    if not args.loadfile:
        model = BaselineModel(args.forcesplit, args.corpusweight, args.skips, args.nosplit)
    else:  # options that were given overrule the model's own
        model = io.read_any_model(args.loadfile)
        forced = args.forcesplit if is_given(args, "forcesplit") else model.forcesplit_list
        model.state.set_rules(forced, args.nosplit or model.nosplit_re)
        if args.skips:
            model.state.skips = True
        if is_given(args, "corpusweight"):
            model.set_corpus_weight_updater(args.corpusweight)
    if args.loadsegfile:
        model.load_segmentations(io.read_segmentation_file(args.loadsegfile))
    return model


def _train(model: BaselineModel, args: Namespace, io: MorfessorIO) -> int:
    """Train in the given mode, and return the number of epochs."""
    params = (args.viterbismooth, args.viterbimaxlen) if args.algorithm == "viterbi" else ()
    dampen = DAMPENINGS[args.dampening]
    first_weight = model.get_corpus_coding_weight()
    epochs = 0
    data = _training_data(args, io)
    if args.trainmode.startswith("init"):
        model.load_data(data, args.freqthreshold, dampen, args.splitprob)
    elif args.trainmode.startswith("online"):
        epochs, _ = model.train_online(
            data, dampen, args.epochinterval, args.algorithm, params, args.splitprob, args.maxepochs
        )
    batch = partial(model.train_batch, args.algorithm, params, args.finish_threshold)
    if args.trainmode.endswith("batch"):
        epochs_left = args.maxepochs
        if args.maxepochs:
            epochs_left = max(1, args.maxepochs - epochs)
        epochs += batch(epochs_left)[0]
    if args.fullretrain and abs(model.get_corpus_coding_weight() - first_weight) > RETRAIN_ABOVE:
        model.clear_segmentation()
        model.set_corpus_weight_updater(model.get_corpus_coding_weight())
        epochs += batch(args.maxepochs)[0]
    return epochs


def _training_data(args: Namespace, io: MorfessorIO) -> Iterator[tuple[int, Compound]]:
    read = io.read_corpus_list_files if args.list else io.read_corpus_files
    io.check_start = partial(check_training_file, args)
    try:
        yield from read(args.trainfiles)
    finally:
        io.check_start = None


def _save(model: BaselineModel, args: Namespace, io: MorfessorIO) -> None:
    if args.savefile:
        io.write_binary_model_file(args.savefile, model)
    if args.savesegfile:
        io.write_segmentation_file(args.savesegfile, model.get_segmentations())
    if args.lexfile:
        io.write_lexicon_file(args.lexfile, model.get_constructions())
    if args.savereduced:
        model.make_segment_only()
        io.write_binary_model_file(args.savereduced, model)


def _segment(model: BaselineModel, args: Namespace, io: MorfessorIO) -> None:
    format_word = lru_cache(CACHED_WORDS)(_word_formatter(model, args, io))
    line_end = "\n" if args.outputnewlines else ""
    with text_output(args.outfile, args.encoding or "utf-8") as write:
        for path in args.testfiles:
            for lines in io.read_blocks_of_words(path):
                text = "".join(["".join(map(format_word, words)) + line_end for words in lines])
                write(text.encode("utf-8", "surrogatepass"))


def _word_formatter(model: BaselineModel, args: Namespace, io: MorfessorIO) -> Callable[[Any], str]:
    """A function that gives the output for one word."""
    template = args.outputformat.replace(r"\n", "\n").replace(r"\t", "\t")
    search = args.viterbismooth, args.viterbimaxlen

    def format_word(word: Compound) -> str:
        if args.nbest > 1:
            analyses = model.viterbi_nbest(word, args.nbest, *search)
        else:
            analyses = [model.viterbi_segment(word, *search)]
        fields = {"compound": io.format_constructions([word]), "count": 1}
        fields["clogprob"] = model.forward_logprob(word) if "clogprob" in template else 0
        texts = []
        try:
            for morphs, cost in analyses:
                analysis = io.format_constructions(morphs, args.outputformatseparator)
                texts.append(template.format(analysis=analysis, logprob=cost, **fields))
        except FORMAT_FAULTS as fault:
            raise ArgumentException(f"--output-format is wrong: {fault!r}") from None
        return "".join(texts)

    if template == "{analysis}\n" and args.nbest == 1 and not args.separator:
        # The default format needs no costs, and has a faster way.
        lattice, _ = model.state.lattice(*search)
        segment, join = lattice.segment, args.outputformatseparator.join
        return lambda word: join(segment(word)) + "\n"
    return format_word


def main_evaluation(args: Namespace) -> None:
    """The command `morfessor-evaluate`: score models and segmentations, and compare them."""
    check_evaluation_arguments(args)
    names = _short_names([*args.models, *args.test_segmentations])
    io = MorfessorIO(args.encoding)
    config = EvaluationConfig(args.numsamples, args.samplesize)
    evaluation = MorfessorEvaluation(io.read_annotations_file(args.goldstandard[0]))
    results: list[MorfessorEvaluationResult] = []
    with Messages(args.verbose, args.log_file) as messages:
        for path in args.models:
            meta_data = {"name": names[path]}
            results.append(evaluation.evaluate_model(io.read_any_model(path), config, meta_data))
        for path in args.test_segmentations:
            meta_data = {"name": names[path]}
            reader = MorfessorIO(args.encoding, construction_separator=args.cseparator)
            cuts = reader.read_segmentation_file(path, has_counts=False)
            results.append(evaluation.evaluate_segmentation(cuts, config, meta_data))
        messages.note(f"Evaluated {len(results)} on {args.goldstandard[0]}")
    try:
        lines = [
            result.format(args.formatstring or FORMAT_STRINGS[args.template]) for result in results
        ]
    except FORMAT_FAULTS as fault:
        raise ArgumentException(f"--format-string is wrong: {fault!r}") from None
    if len(results) > 1:
        test = WilcoxonSignedRank()
        lines += test.format_table(test.significance_test(results))
    _print(lines, args.encoding)


def _short_names(paths: list[str]) -> dict[str, str]:
    """Without their folders, unless two would be alike and so count as one in the comparison."""
    names = {path: os.path.basename(path) for path in paths}
    return names if len(set(names.values())) == len(names) else {path: path for path in paths}


def _print(lines: list[str], encoding: str | None) -> None:
    with text_output(STANDARD_STREAM, encoding or "utf-8") as write:
        write("".join(f"{line}\n" for line in lines).encode("utf-8", "replace"))
