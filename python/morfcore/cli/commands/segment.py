"""`morfcore segment`: running text, cut into morphs."""

from argparse import Namespace

from morfcore.cli.options import (
    MODEL_FILE,
    READING,
    Parser,
    add_files,
    add_output,
    add_settings,
)
from morfcore.core.threads import thread_count
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import TIER_NAMES, ReadSettings
from morfcore.io.sources import data_files
from morfcore.io.writing import text_output
from morfcore.models.loading import as_model
from morfcore.segmenting.settings import AnalysisSettings
from morfcore.segmenting.streams import SegmentJob

ABOUT = """
Cuts each word of a text into morphs, also words that the model has never seen. Lines and spaces
stay as they are, and join undoes the cuts.
"""
EXAMPLES = """
$ echo "the farmers were repainting" | morfcore segment en.morf
the farm@@ er@@ s were re@@ paint@@ ing
$ echo "unhappiness" | morfcore segment en.morf --style leipzig
un-happi-ness
"""


def declare(parser: Parser) -> None:
    """Add the model, the files, and the options for reading, cutting and marking."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_FILE)
    add_files(parser, "text, one word a line, or interlinear text to fill in")
    add_output(parser)
    add_settings(parser, [AnalysisSettings])
    add_settings(
        parser,
        [ReadSettings],
        only=["encoding", "encoding_errors", "format", "column", *TIER_NAMES, "scheduler"],
    )
    parser.add_argument(
        "--model-encoding", metavar="ENCODING", help="the encoding of a text model, if it differs"
    )
    parser.group("how words are cut", ["threshold", "smoothing", "sample", "seed"])
    parser.group("what else is written", ["tags", "canonical", "nbest", "probabilities"])
    parser.group(READING, ["model_encoding"])


def run(arguments: Namespace) -> None:
    """Segment the files, and those in any folder, in order."""
    refuse_overwriting([arguments.model, *arguments.files], arguments.output)
    settings = AnalysisSettings.pick(vars(arguments))
    reading = ReadSettings.pick(vars(arguments))
    model = as_model(arguments.model, arguments.model_encoding or reading.encoding)
    job = SegmentJob(settings.adapt(model), settings, reading, fills="style" not in arguments)
    files = data_files(arguments.files)
    with text_output(arguments.output, reading.encoding) as write:
        if reading.scheduler:
            job.run_on_cluster(files, write, reading.scheduler)
        else:
            job.run(files, write, thread_count(arguments.threads))
