"""The table of export targets, each with its settings and its writer, and `export`."""

import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.exporting import listings
from morfcore.io.files import Path
from morfcore.io.reader import read_for_model, with_options
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import Source
from morfcore.io.writing import check_writable, text_output, write_atomically
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.models.model import Model
from morfcore.segmenting.styles import ALIASES, STYLES
from morfcore.segmenting.word_lists import write_word_list
from morfcore.settings import Settings, check_choice, listing_keywords, refuse_others, setting
from morfcore.tokenizer.formats import folder, sentencepiece
from morfcore.tokenizer.trainers.morphs import from_model
from morfcore.tokenizer.trainers.settings import VocabularySettings
from morfcore.version import __version__

if TYPE_CHECKING:
    from morfcore.keywords import ExportKeywords

HEADER = f"# Output from morfcore {__version__}"


class TextModelSettings(Settings):
    words: Source | None = setting(
        None, object, "text or a word list, whose words to write with their cuts"
    )


class KaldiSettings(Settings):
    style: str = setting(
        "+m+",
        str,
        "how morphs are marked",
        choices=[style for style in STYLES if style != "report"],
        aliases=ALIASES,
    )
    words: Source | None = setting(
        None, object, "transcripts: write a dictionary folder for them, and not just the units"
    )
    lexicon: Path | None = setting(
        None, object, "words with their phones, for the dictionary (default: letters for phones)"
    )
    order: int = setting(3, int, "the order of the folder's n-gram model", above=0, below=100)

    def check(self) -> None:
        super().check()
        if self.words is None and (self.lexicon is not None or self.order != KaldiSettings.order):
            raise MorfcoreError("lexicon and order apply only together with words")


class Target(NamedTuple):
    """A format to export to. Its writer returns the number of tokens, units or lines."""

    purpose: str
    settings: type[Settings]
    write: Callable[[BaseModel, Any, Path, str], int]  # takes the settings, and an encoding


def _write_tokenizer_json(
    model: BaseModel, chosen: VocabularySettings, path: Path, encoding: str
) -> int:
    check_writable(path)
    pipeline = from_model(model, chosen, encoding)
    _write(folder.completed({}, pipeline)[folder.DESCRIPTION], path)
    return len(pipeline.tokens)


def _write_tokenizer_folder(
    model: BaseModel, chosen: VocabularySettings, path: Path, encoding: str
) -> int:
    folder.check_writable(path)
    pipeline = from_model(model, chosen, encoding)
    folder.write(path, folder.completed({}, pipeline))
    return len(pipeline.tokens)


def _write_sentencepiece(
    model: BaseModel, chosen: VocabularySettings, path: Path, encoding: str
) -> int:
    check_writable(path)
    pipeline = from_model(model, chosen, encoding)
    _write(sentencepiece.model_proto(pipeline, folder.usual_roles(pipeline.added)), path)
    return len(pipeline.tokens)


def _write_text_model(
    model: BaseModel, chosen: TextModelSettings, path: Path, encoding: str
) -> int:
    if chosen.words is None:
        return _write_lines([HEADER, *listings.text_model(model)], path)
    words = read_for_model(chosen.words, model.orthography, encoding, model.letter_separator)
    words.flatten_counts()
    with text_output(path) as write:
        write(f"{HEADER}\n".encode())
        write_word_list(words, model.segmenter, write, thread_count(None), tags=False)
    return 1 + len(words)


def _write_lexicon(model: BaseModel, chosen: Settings, path: Path, encoding: str) -> int:
    return _write_lines(listings.table(model), path)


def _write_kaldi(model: BaseModel, chosen: KaldiSettings, path: Path, encoding: str) -> int:
    if chosen.words is not None:
        from morfcore.exporting.kaldi.folder import write_folder

        return write_folder(model, path=path, encoding=encoding, **vars(chosen))
    if model.orthography.whole_numbers:
        fault = "this model keeps numbers whole, so no list can hold all its units"
        advice = "spell numbers out, or train with --vocab-size"
        warnings.warn(f"{fault}; {advice}", MorfcoreWarning, 3)
    return _write_lines(listings.units(model, chosen.style), path)


def _write_lines(lines: Iterable[str], path: Path) -> int:
    listed = [*lines, ""]
    _write("\n".join(listed).encode("utf-8", "surrogateescape"), path)
    return len(listed) - 1


def _write(content: bytes, path: Path) -> None:
    with write_atomically(path) as file:
        file.write(content)


TARGETS = {
    "tokenizers": Target(
        "a tokenizer.json for Hugging Face's tokenizers", VocabularySettings, _write_tokenizer_json
    ),
    "transformers": Target(
        "a folder for Hugging Face's AutoTokenizer", VocabularySettings, _write_tokenizer_folder
    ),
    "sentencepiece": Target("a SentencePiece model", VocabularySettings, _write_sentencepiece),
    "morfessor": Target(
        "Morfessor's text model, with lines of 'count m1 + m2'",
        TextModelSettings,
        _write_text_model,
    ),
    "lexicon": Target("the morphs with their counts", Settings, _write_lexicon),
    "kaldi": Target(
        "a speech recogniser's units; with --words, a dictionary folder",
        KaldiSettings,
        _write_kaldi,
    ),
}


@listing_keywords("Export")
def export(
    model: Model | Path,
    to: str,
    path: Path,
    *,
    encoding: str = "utf-8",
    **settings: "Unpack[ExportKeywords]",
) -> int:
    """Write a model in the format of another program.

    Args:
        model: A model, or its file.
        to: tokenizers, transformers (a folder), sentencepiece, morfessor, lexicon, or kaldi
            (a folder, if `words` are given).
        path: What to write.
        encoding: That of a model in text, and of `words`.

    Returns:
        The number of tokens, units or lines.

    >>> morfcore.export(morfcore.train(WORDS), "lexicon", "lexicon.tsv")
    16
    """
    check_choice("the format", to, TARGETS)
    target = TARGETS[to]
    options: dict[str, Any] = dict(settings)
    if "words" in target.settings.declared:
        reading = {key: options.pop(key) for key in SourceSettings.declared if key in options}
        options["words"] = with_options(options.get("words"), reading, "export")
    refuse_others(options, f"the format {to}", target.settings)
    return target.write(as_model(model, encoding), target.settings(**options), path, encoding)
