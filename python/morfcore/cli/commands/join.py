"""`morfcore join`: the inverse of `morfcore segment`."""

from argparse import Namespace

from morfcore.cli.options import Parser, add_files, add_output, add_settings, encoding_of
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import ReadSettings
from morfcore.io.writing import text_output
from morfcore.segmenting.settings import StyleSettings
from morfcore.segmenting.streams import join_files

ABOUT = """
Removes the marks that segment wrote, and gives back the text. Name the same --style as there.
"""
EXAMPLES = """
$ echo "the farm@@ er@@ s were re@@ paint@@ ing" | morfcore join
the farmers were repainting
$ echo "re+ +plant+ +ing" | morfcore join --style +m+
replanting
"""


def declare(parser: Parser) -> None:
    """Add the files, and the style in which they are marked."""
    add_files(parser, "the output of segment", threads=False)
    add_output(parser)
    add_settings(parser, [StyleSettings])
    add_settings(parser, [ReadSettings], only=["encoding"])


def run(arguments: Namespace) -> None:
    """Write the text from which the files were segmented."""
    refuse_overwriting(arguments.files, arguments.output)
    encoding = encoding_of(arguments)
    with text_output(arguments.output, encoding) as write:
        join_files(StyleSettings.pick(vars(arguments)), arguments.files, encoding, write)
