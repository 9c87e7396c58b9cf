"""One self-contained web page about a model."""

import os
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Unpack

from morfcore.io.files import Path, display_name
from morfcore.io.gold.analyses import Gold, read_gold
from morfcore.io.reader import with_options
from morfcore.io.sources import Source
from morfcore.io.writing import check_writable, write_atomically
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.models.model import Model
from morfcore.reporting.accuracy import accuracy_section
from morfcore.reporting.categories import categories_section
from morfcore.reporting.distributions import plot_cards
from morfcore.reporting.lexicon import lexicon_section
from morfcore.reporting.markup import Html, asset, join, note, tag
from morfcore.reporting.overview import fact_cards, key_figures
from morfcore.reporting.sample import Sample, take_sample
from morfcore.reporting.trees import trees_section
from morfcore.settings import listing_keywords
from morfcore.version import __version__

if TYPE_CHECKING:
    from morfcore.keywords import WordsKeywords

NO_WORDS = (
    "This model keeps no words to draw examples from. Give a word list or text with --words to see"
    " its prefixes, stems, suffixes and splitting trees."
)


@listing_keywords("Words")
def report(
    model: Model | Path,
    path: Path,
    *,
    gold: Path | Gold | None = None,
    words: Source | None = None,
    encoding: str = "utf-8",
    **reading: "Unpack[WordsKeywords]",
) -> None:
    """Write one self-contained web page about a model.

    Args:
        model: A model, or its file.
        path: The page to write.
        gold: A file or {word: [morphs, ...]}, which adds scores and errors.
        words: As a source for `train`; it supplies the examples.
        encoding: That of the files. The further keywords say how to read `words`.

    >>> morfcore.report(morfcore.train(WORDS), "verbs.html", words=WORDS)
    """
    words = with_options(words, reading, "report")
    check_writable(path)
    title = "Model report" if isinstance(model, Model) else os.path.basename(display_name(model))
    opened = as_model(model, encoding)
    gold = None if gold is None else read_gold(gold, encoding)
    sample = take_sample(opened, words, gold, encoding)
    page = _document(title, _sections(opened, gold, sample))
    with write_atomically(path) as file:
        # Lone surrogates become escapes, which the lexicon's JSON reads back.
        file.write(page.encode("utf-8", "backslashreplace"))


def _sections(model: BaseModel, gold: Gold | None, sample: Sample) -> dict[str, Html]:
    """The sections in their order, by heading."""
    lexicon = model.lexicon()
    plots = plot_cards(model.info().get("training", {}), lexicon, model.letter_separator, gold)
    sections = {"Overview": join([key_figures(model, lexicon), plots])}
    if gold is not None:
        sections["Accuracy"] = accuracy_section(model, gold)
    if sample.examples:
        sections["Morphs"] = categories_section(model, lexicon, sample)
        sections["Trees"] = trees_section(model, lexicon, sample)
    else:
        sections["Morphs"] = note(NO_WORDS)
    sections["Lexicon"] = lexicon_section(lexicon, sample)
    sections["Settings"] = fact_cards(model)
    return sections


def _document(title: str, sections: Mapping[str, Html]) -> str:
    """The whole page. Its policy lets it load nothing, and run no script but page.js."""
    script = asset("reporting/page.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title} · morfcore"),
        tag("style", asset("reporting/overview.css"), asset("reporting/page.css")),
    )
    links = (tag("a", name, href=f"#{name.lower()}") for name in sections)
    parts = (
        tag("section", tag("h2", name), content, id=name.lower())
        for name, content in sections.items()
    )
    body = tag(
        "body.morfcore",
        tag("header", tag("h1", tag("bdi", title)), tag("nav", *links)),
        tag("main", *parts),
        tag("footer", note(f"Made by morfcore {__version__}.")),
        tag("script", script),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"
