"""Morfessor 2.0's API on morfcore's engine: `from morfcore import morfessor`."""

from morfcore.morfessor import baseline, cmd, evaluation, exception, io, utils
from morfcore.morfessor.baseline import BaselineModel
from morfcore.morfessor.cmd import main, main_evaluation
from morfcore.morfessor.evaluation import MorfessorEvaluation, MorfessorEvaluationResult
from morfcore.morfessor.exception import (
    ArgumentException,
    MorfessorException,
    SegmentOnlyModelException,
)
from morfcore.morfessor.flags import get_default_argparser, get_evaluation_argparser
from morfcore.morfessor.io import MorfessorIO
from morfcore.morfessor.utils import MIRRORED_VERSION, get_version
from morfcore.morfessor.weights import (
    AnnotationCorpusWeight,
    FixedCorpusWeight,
    MorphLengthCorpusWeight,
    NumMorphCorpusWeight,
)

__version__ = MIRRORED_VERSION
__all__ = [
    "AnnotationCorpusWeight",
    "ArgumentException",
    "BaselineModel",
    "FixedCorpusWeight",
    "MorfessorEvaluation",
    "MorfessorEvaluationResult",
    "MorfessorException",
    "MorfessorIO",
    "MorphLengthCorpusWeight",
    "NumMorphCorpusWeight",
    "SegmentOnlyModelException",
    "baseline",
    "cmd",
    "evaluation",
    "exception",
    "get_default_argparser",
    "get_evaluation_argparser",
    "get_version",
    "io",
    "main",
    "main_evaluation",
    "utils",
]
