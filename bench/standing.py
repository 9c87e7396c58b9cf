"""Draws docs/benchmarks/standing.svg from the tables of the pages beside it.

python bench/standing.py [OUTPUT]   the ending of OUTPUT chooses another format, such as PNG
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

PAGES = Path(__file__).resolve().parents[1] / "docs/benchmarks"
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
# The picture has its own background, as no colour of text suits both light and dark pages.
PAPER, INK, FAINT, OURS, THEIRS = "#f6f8fa", "#1f2328", "#59636e", "#0969da", "#a5adb7"
STYLE = {
    "font.family": "sans-serif",
    "font.size": 10,
    "text.color": INK,
    "svg.hashsalt": "morfcore",  # the same tables then give the same bytes
}
ROOM_FOR_LABEL = 1.35


class Panel(NamedTuple):
    title: str
    subtitle: str
    bars: dict[str, float]
    label: Callable[[float], str]


def read_tables() -> dict[str, dict[str, dict[str, str]]]:
    """Each cell, by its table's first heading, its row's first cell, and its column's heading."""
    tables = {}
    for page in PAGES.glob("*.md"):
        for found in TABLE.findall(page.read_text("utf-8")):
            lines = (line[1:-1].replace("`", "").split("|") for line in found.splitlines())
            header, _, *rows = ([cell.strip() for cell in line] for line in lines)
            tables[header[0]] = {row[0]: dict(zip(header, row, strict=False)) for row in rows}
    return tables


def number(cell: str) -> float:
    return float(cell.split()[0].replace(",", "").rstrip("*"))


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 600 else f"{seconds / 60:.0f} min"


def panels() -> list[Panel]:
    tables = read_tables()

    def column(table: str, heading: str) -> dict[str, float]:
        return {name: number(row[heading]) for name, row in tables[table].items()}

    minutes = column("1.2 million words, one long run", "minutes")
    learning = column("1.2 million words", "wall s") | {k: 60 * v for k, v in minutes.items()}

    def fastest(type: str, library: str) -> float:
        """From a file or from a list of lines, whichever the library does better."""
        speeds = tables["fin-news-62m.txt, MB/s"]
        cells = (speeds[f"{type}, {job}"][library] for job in ("a file", "a list of lines"))
        return max(number(cell) for cell in cells if cell)

    encoding = {
        "morfcore BPE": fastest("bpe", "morfcore"),
        "morfcore unigram": fastest("unigram", "morfcore"),
        "gigatoken BPE": fastest("bpe", "gigatoken"),
        "Hugging Face BPE": fastest("bpe", "tokenizers"),
        "tokie BPE": fastest("bpe", "tokie"),
        "SentencePiece unigram": fastest("unigram", "SentencePiece"),
    }
    scores = column("method", "mean")
    accuracy = {
        "morfcore crf*": scores["crf"],
        "CRFsuite*": scores["CRFsuite"],
        "morfcore bayes": scores["bayes"],
        "morfcore baseline": scores["baseline"],
        "Morfessor 2.0": scores["Morfessor 2.0"],
    }
    training = column("training a tokenizer", "wall s")
    compactness, cuts = (
        {name.replace("mixing", "unigram†"): value for name, value in found.items()}
        for found in (column("tokenizer", "fin: bytes a token"), column("tokenizer", "fin: F"))
    )
    whole, decimal = "{:.0f}".format, "{:.2f}".format
    return [
        Panel("Learning morphs", "time for 1.2 million Finnish words", learning, duration),
        Panel("Cutting at morphs", "F in six languages; *from annotations", accuracy, decimal),
        Panel("Training a tokenizer", "time for 60 MB of Finnish", training, duration),
        Panel("Text to ids", "MB of Finnish a second", encoding, whole),
        Panel("Compact tokens", "bytes a token; †joins words to punctuation", compactness, decimal),
        Panel("Tokens that follow morphs", "F in Finnish", cuts, decimal),
    ]


def draw(axes: Axes, panel: Panel) -> None:
    """Bars from zero, the best on top."""
    less_is_better = panel.label is duration
    names = sorted(panel.bars, key=panel.bars.__getitem__, reverse=not less_is_better)
    values = [panel.bars[name] for name in names]
    colours = [OURS if name.startswith("morfcore") else THEIRS for name in names]
    bars = axes.barh(names, values, 0.7, color=colours, edgecolor=colours)
    axes.bar_label(bars, list(map(panel.label, values)), padding=4)
    axes.set(xlim=(0, ROOM_FOR_LABEL * max(values)), ylim=(len(names) - 0.5, -0.5), xticks=[])
    axes.set_frame_on(False)
    axes.tick_params(length=0, labelcolor=INK)
    for label in axes.get_yticklabels():
        if label.get_text().startswith("morfcore"):
            label.set(color=OURS, fontweight="bold")
    corner = {"xy": (0, 1), "xycoords": "axes fraction", "textcoords": "offset points"}
    axes.annotate(panel.title, xytext=(-130, 21), fontsize=12, fontweight="bold", **corner)
    axes.annotate(panel.subtitle, xytext=(-130, 7), color=FAINT, **corner)


if __name__ == "__main__":
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 6.4), facecolor=PAPER)
        margins = {"left": 0.222, "right": 0.99, "top": 0.9, "bottom": 0.03}
        grid = figure.subplots(3, 2, gridspec_kw=margins | {"wspace": 0.8, "hspace": 0.55})
        for axes, panel in zip(grid.flat, panels(), strict=True):
            draw(axes, panel)
        output = sys.argv[1] if sys.argv[1:] else PAGES / "standing.svg"
        figure.savefig(output, metadata={"Date": None})
