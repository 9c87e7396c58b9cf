"""`morfcore morfessor`, `morfessor-train`, `morfessor-segment` and `morfessor-evaluate`."""

from collections.abc import Sequence

from morfcore import morfessor

FILES = {"morfessor-train": "trainfiles", "morfessor-segment": "testfiles"}


def run(name: str, arguments: Sequence[str]) -> None:
    evaluates = name == "morfessor-evaluate"
    parser = (
        morfessor.get_evaluation_argparser() if evaluates else morfessor.get_default_argparser()
    )
    parser.prog = f"morfcore {name}"
    if name in FILES:
        parser.add_argument("files", nargs="+", metavar="FILE")
    parsed = parser.parse_intermixed_args(arguments)
    if name in FILES:
        getattr(parsed, FILES[name]).extend(parsed.files)
    try:
        (morfessor.main_evaluation if evaluates else morfessor.main)(parsed)
    except morfessor.ArgumentException as fault:
        parser.error(str(fault))
