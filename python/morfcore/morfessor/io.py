"""Morfessor 2.0's `MorfessorIO`."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from morfcore.errors import line_error
from morfcore.io import frequencies
from morfcore.io._rows import RowError
from morfcore.io.files import (
    Block,
    Path,
    display_name,
    is_wordfreq,
    numbered_lines,
    read_blocks,
    read_chunks,
    with_plain_newlines,
)
from morfcore.io.gold._segmentations import parse_segmentation
from morfcore.io.gold.entries import read_analyses
from morfcore.io.gold.notations import parse_entry
from morfcore.io.writing import text_output, write_atomically
from morfcore.models.base import BaseModel
from morfcore.models.foreign import lexicon_table
from morfcore.models.kinds import unpack_model
from morfcore.models.loading import open_model_or_text
from morfcore.morfessor.baseline import BaselineModel, from_model
from morfcore.morfessor.exception import MorfessorException
from morfcore.morfessor.utils import MIRRORED_VERSION, Compound
from morfcore.orthography.definition import AS_GIVEN
from morfcore.version import __version__

Segmentation = tuple[int, Compound, tuple[Compound, ...]]

# An optional count, and then the rest of the line without the white space around it.
LIST_ROW = re.compile(r"^[^\S\n]*(?:([-+]?\d{1,100})[^\S\n]+)?(\S(?:.*\S)?)", re.MULTILINE)
WHITE_SPACE = r"\s+"
COUNT_LIMIT = 2**63
LINES_PER_WRITE = 10_000
HEADER = f"Output from morfcore {__version__}, as Morfessor Baseline {MIRRORED_VERSION}"


class MorfessorIO:
    """Reads and writes Morfessor 2.0's files.

    Args:
        encoding: Of text files; by default UTF-8.
        construction_separator: Between the morphs in a segmentation file.
        comment_start: Starts a comment line, except in running text.
        compound_separator: A pattern that parts the words of a line.
        atom_separator: A pattern that parts a word's atoms. With one, words are tuples.
        lowercase: Whether to lower-case the text that is read.
    """

    def __init__(
        self,
        encoding: str | None = None,
        construction_separator: str = " + ",
        comment_start: str = "#",
        compound_separator: str = WHITE_SPACE,
        atom_separator: str | None = None,
        lowercase: bool = False,
    ) -> None:
        self.encoding = encoding
        self.construction_separator = construction_separator
        self.comment_start = comment_start
        self.compound_separator = compound_separator
        self.atom_separator = atom_separator
        self.lowercase = lowercase
        # The commands look at how a training file starts, to refuse the wrong kind.
        self.check_start: Callable[[Block, str], None] | None = None

    def read_corpus_files(self, file_names: Iterable[Path]) -> Iterator[tuple[int, Compound]]:
        """`read_corpus_file`, for each file in turn."""
        for name in file_names:
            yield from self.read_corpus_file(name)

    def read_corpus_file(self, file_name: Path) -> Iterator[tuple[int, Compound]]:
        """Each word with the count 1, and (0, ()) at the end of each line."""
        for words in chain.from_iterable(self.read_blocks_of_words(file_name)):
            for word in words:
                yield 1, word
            yield 0, ()

    def read_blocks_of_words(self, file_name: Path) -> Iterator[Iterable[Sequence[Compound]]]:
        """The words of each line, for as many lines at a time as have arrived."""
        separator = re.compile(self.compound_separator)

        def split(line: str) -> list[Compound]:
            return [self._atoms(word) for word in separator.split(line.rstrip()) if word]

        usual = self.compound_separator == WHITE_SPACE and not self.atom_separator
        for block in self._blocks(file_name):
            lines = self._text(block).removesuffix("\n").split("\n")
            yield map(str.split, lines) if usual else map(split, lines)

    def read_corpus_list_files(self, file_names: Iterable[Path]) -> Iterator[tuple[int, Compound]]:
        """`read_corpus_list_file`, for each file in turn."""
        for name in file_names:
            yield from self.read_corpus_list_file(name)

    def read_corpus_list_file(self, file_name: Path) -> Iterator[tuple[int, Compound]]:
        """The count and the word of each line. A missing count is 1."""
        if is_wordfreq(file_name):
            for count, words in frequencies.wordfreq_buckets(file_name):
                yield from ((count, self._atoms(word)) for word in words)
            return
        for block in with_plain_newlines(self._blocks(file_name)):
            rows = LIST_ROW.findall(self._text(block))
            comment = self.comment_start
            pairs = [
                (int(count or 1), word)
                for count, word in rows
                if count or not word.startswith(comment)
            ]
            if pairs and max(pairs)[0] >= COUNT_LIMIT:
                _refuse_huge_count(block, display_name(file_name))
            if self.atom_separator:
                pairs = [(count, self._atoms(word)) for count, word in pairs]
            yield from pairs

    def read_segmentation_file(
        self, file_name: Path, has_counts: bool = True, **_: Any
    ) -> Iterator[Segmentation]:
        """The count, word and morphs of each line such as `3 walk + ed`."""
        return self._segmentations(self._blocks(file_name), display_name(file_name), has_counts)

    def _segmentations(
        self, blocks: Iterable[Block], name: str, has_counts: bool
    ) -> Iterator[Segmentation]:
        for number, line in self._lines(blocks):
            try:
                words = self._split_row(line if has_counts else f"1 {line}")
            except RowError as fault:
                raise line_error(name, number, fault.args[1]) from None
            for count, texts in words:
                morphs = tuple(map(self._atoms, texts))
                yield count, self._joined(morphs), morphs

    def _split_row(self, line: str) -> list[tuple[int, tuple[str, ...]]]:
        if self.construction_separator == " + " and not self.atom_separator:
            return parse_segmentation(line.encode("utf-8", "surrogatepass"))
        # With separators of the user's own, a space may be part of a morph.
        count, *rest = line.split(None, 1)
        if not rest or not count.isdecimal():
            raise RowError(0, f"expected a count and morphs, found {line[:40]!r}")
        return [(int(count), tuple(filter(None, rest[0].split(self.construction_separator))))]

    def read_annotations_file(
        self, file_name: Path, construction_separator: str = " ", analysis_sep: str | None = ","
    ) -> dict[Compound, list[list[Compound]]]:
        """Each word's analyses, from lines such as `walked walk ed, walke d`."""
        found: dict[Compound, list[list[Compound]]] = {}
        default_notation = construction_separator == " " and analysis_sep == ","
        name = display_name(file_name)
        lines = list(self._lines(self._blocks(file_name)))
        for number, line in lines:
            word, analyses = self._split_annotation(line, construction_separator, analysis_sep)
            if not analyses or any(self._joined(one) != self._atoms(word) for one in analyses):
                if default_notation and not self.atom_separator:  # it is in another gold notation
                    gold = read_analyses(lines, name)
                    return {word: list(map(list, ways)) for word, ways in gold.items()}
                entry = parse_entry(line) if default_notation else None
                if entry is None:
                    fault = f"expected a word and morphs that spell it, found {line[:60]!r}"
                    raise line_error(name, number, fault)
                word = entry[0]
                analyses = [list(map(self._atoms, morphs)) for morphs in entry[1]]
            found.setdefault(self._atoms(word), []).extend(analyses)
        return found

    def _split_annotation(
        self, line: str, morph_separator: str, analysis_separator: str | None
    ) -> tuple[str, list[list[Compound]]]:
        word, *texts = line.split(None, 1)
        if texts and analysis_separator:
            texts = texts[0].split(analysis_separator)
        analyses = [text.strip().split(morph_separator) for text in texts]
        return word, [[self._atoms(morph) for morph in morphs if morph] for morphs in analyses]

    def write_segmentation_file(
        self,
        file_name: Path,
        segmentations: Iterable[tuple[int, Compound, Sequence[Compound]]],
        **_: Any,
    ) -> None:
        """Write lines such as `3 walk + ed`, below a comment."""
        lines = (
            f"{count} {self.format_constructions(morphs)}" for count, _word, morphs in segmentations
        )
        self._write(file_name, lines, header=HEADER)

    def write_lexicon_file(self, file_name: Path, lexicon: Iterable[tuple[Compound, int]]) -> None:
        """Write each morph after its count."""
        self._write(
            file_name, (f"{count} {self.format_constructions([morph])}" for morph, count in lexicon)
        )

    def write_parameter_file(self, file_name: Path, params: Mapping[str, Any]) -> None:
        """Write lines of `name: value`."""
        self._write(file_name, (f"{key}:\t{value}" for key, value in params.items()), header=HEADER)

    def read_parameter_file(self, file_name: Path) -> dict[str, float | str]:
        """Read lines of `name: value`. Numbers become floats."""
        params: dict[str, float | str] = {}
        for _, line in self._lines(self._blocks(file_name)):
            key, _colon, value = map(str.strip, line.partition(":"))
            try:
                params[key] = float(value)
            except ValueError:
                params[key] = value
        return params

    def format_constructions(
        self,
        constructions: Sequence[Compound],
        csep: str | None = None,
        atom_sep: str | None = None,
    ) -> str:
        """Join morphs with `csep` and atoms with `atom_sep`; by default, as the files do."""
        if csep is None:
            csep = self.construction_separator
        if atom_sep is None:
            atom_sep = self.atom_separator or ""
        return csep.join(
            [morph if isinstance(morph, str) else atom_sep.join(morph) for morph in constructions]
        )

    def read_any_model(self, file_name: Path) -> BaselineModel:
        """Open a model file of morfcore's, a pickle, a segmentation file or a lexicon table."""
        opened = open_model_or_text(file_name, self.encoding or "utf-8")
        if isinstance(opened, BaseModel):
            return from_model(opened)
        first = list(islice(opened, 1))
        blocks, name = chain(first, opened), display_name(file_name)
        if table := lexicon_table.find_columns(first):
            return from_model(lexicon_table.read(blocks, table, name, AS_GIVEN))
        model = BaselineModel()
        model.load_segmentations(self._segmentations(blocks, name, has_counts=True))
        if not model.types:
            raise MorfessorException(f"{name}: not a model file: it holds no morphs")
        return model

    read_binary_model_file = read_any_model

    def write_binary_model_file(self, file_name: Path, model: BaselineModel) -> None:
        """Save a model in morfcore's format."""
        model.state.to_model(self.atom_separator).save(file_name)

    @staticmethod
    def read_binary_file(file_name: Path) -> Any:
        """A model, or a pickle of plain data."""
        from morfcore.models.foreign import morfessor_pickle

        data, name = b"".join(read_chunks(file_name)), display_name(file_name)
        if data.startswith(pickle.PROTO):
            found = morfessor_pickle.read(data, name)
        else:
            found = unpack_model(data, name)
        return from_model(found) if isinstance(found, BaseModel) else found

    @staticmethod
    def write_binary_file(file_name: Path, obj: object) -> None:
        """Save a model in morfcore's format, or anything else as a pickle."""
        with write_atomically(file_name) as file:
            if isinstance(obj, BaselineModel):
                file.write(obj.state.to_model().to_bytes())
            else:
                file.write(pickle.dumps(obj))

    def _blocks(self, file_name: Path) -> Iterator[Block]:
        for block in read_blocks(file_name, self.encoding or "utf-8", "strict", b"\n"):
            if block.line == 1 and self.check_start:
                self.check_start(block, display_name(file_name))
            yield block

    def _text(self, block: Block) -> str:
        text = block.text.decode("utf-8", "surrogatepass").replace("\ufeff", "")
        return text.lower() if self.lowercase else text

    def _lines(self, blocks: Iterable[Block]) -> Iterator[tuple[int, str]]:
        for number, line in numbered_lines(with_plain_newlines(blocks)):
            if not line.startswith(self.comment_start):
                yield number, (line.lower() if self.lowercase else line).strip()

    def _atoms(self, word: str) -> Compound:
        if not self.atom_separator:
            return word
        return tuple(filter(None, re.split(self.atom_separator, word)))

    def _joined(self, morphs: Sequence[Any]) -> Compound:
        return sum(morphs, ()) if self.atom_separator else "".join(morphs)

    def _write(self, file_name: Path, lines: Iterable[str], header: str = "") -> None:
        heading = [f"{self.comment_start} {header}"] if header else []
        remaining = chain(heading, lines)
        with text_output(file_name, self.encoding or "utf-8", flush=False) as write:
            while batch := list(islice(remaining, LINES_PER_WRITE)):
                write(("\n".join(batch) + "\n").encode("utf-8", "surrogatepass"))


def _refuse_huge_count(block: Block, name: str) -> None:
    """Name the first line of a word list whose count the engine cannot hold."""
    for number, line in numbered_lines([block]):
        for count, _ in LIST_ROW.findall(line.replace("\ufeff", "")):
            if int(count or 1) >= COUNT_LIMIT:
                raise line_error(name, number, f"the count {count} must be below 2^63")
