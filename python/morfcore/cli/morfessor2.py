"""`morfcore morfessor`, `morfessor-train`, `morfessor-segment` and `morfessor-evaluate`."""

from collections.abc import Sequence

from morfcore import morfessor
from morfcore.cli.options import FileNames

# For the scripts that take files without a flag: the option to which those are added.
FILE_OPTIONS = {"morfessor-train": "trainfiles", "morfessor-segment": "testfiles"}


def run(script: str, arguments: Sequence[str]) -> None:
    """Do what the script of that name does in Morfessor 2.0."""
    if script == "morfessor-evaluate":
        parser = morfessor.get_evaluation_argparser()
        main = morfessor.main_evaluation
    else:
        parser = morfessor.get_default_argparser()
        main = morfessor.main
    parser.prog = f"morfcore {script}"
    if script in FILE_OPTIONS:
        parser.add_argument("files", nargs="+", action=FileNames, metavar="FILE")
    parsed = parser.parse_intermixed_args(arguments)
    if script in FILE_OPTIONS:
        getattr(parsed, FILE_OPTIONS[script]).extend(parsed.files)
    try:
        main(parsed)
    except morfessor.ArgumentException as error:
        parser.error(str(error))
