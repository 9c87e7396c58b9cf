"""A Kaldi dictionary of a model's marked units, with transcripts in them and an n-gram model."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate, chain, pairwise
from sys import intern
from typing import NamedTuple

from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.expansion.arpa import arpa_blocks, line_blocks, sections_of
from morfcore.expansion.pronunciation import dictionary
from morfcore.expansion.pronunciation.dictionary import Dictionary, Phones, Speaker, Spoken, joined
from morfcore.expansion.pronunciation.lexicon import read_lexicon
from morfcore.expansion.reading import paths_in
from morfcore.expansion.symbols import Corpus
from morfcore.exporting import listings
from morfcore.io.files import Block, Path, numbered_lines, whole_lines
from morfcore.io.inputs import Contents, Input
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.reader import Reader
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Source, WithOptions
from morfcore.io.writing import check_folder
from morfcore.methods.job import Job
from morfcore.models.base import BaseModel
from morfcore.orthography.definition import settings_of
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.styles import STYLES

TEXT_FILE, ARPA_FILE = "text", "lm.arpa"
FILES = (*dictionary.FILES, TEXT_FILE, ARPA_FILE)
FOREIGN_MARKER = "|"  # subword-kaldi's scripts take it for a mark at either end of a unit
FEWEST_IDS = 3  # it takes this many lines to tell utterance ids from words
# This matches [background noise]. With underscores it is a tag, which may have 40 letters.
TAG_WORDS = r"(?=[\w\s-]{1,40}[\]>])\w[\w-]*\s[\w\s-]*\w"
SPACED_TAG = re.compile(rf"\[{TAG_WORDS}\]|<{TAG_WORDS}>")
NUMBER = re.compile(r"\d+([.,]\d+)*")  # some models keep a number whole, as they do a tag


class Transcripts(Reader):
    """Keeps the lines of running text as it counts them.

    Attributes:
        ids: The utterance id of each line, if they have any.
        sentences: The tokens of each line.
    """

    def __init__(self, settings: ReadSettings) -> None:
        super().__init__(settings, thread_count(None))
        self.ids: list[str] = []
        self.sentences: list[list[str]] = []

    def prepare(self, file: Input, contents: Contents) -> Contents:
        """Keep the lines, unless they are those of a list."""
        contents = super().prepare(file, contents)
        if contents.layout is not None:
            return contents
        blocks = list(whole_lines(contents.blocks, file.name))
        self._keep_lines(blocks, file.name)
        return contents._replace(blocks=iter(blocks))

    def _keep_lines(self, blocks: list[Block], name: str) -> None:
        for number, line in numbered_lines(blocks):
            whole = SPACED_TAG.sub(lambda tag: "_".join(tag[0].split()), line)
            tokens = list(map(intern, whole.split()))  # one object for all uses of a token
            if self.settings.utterance_ids:
                self.ids.append(tokens.pop(0))
            if reserved := dictionary.RESERVED_WORDS.intersection(tokens):
                fault = f"Kaldi keeps {min(reserved)} for itself; take it out of the transcripts"
                raise line_error(name, number, fault)
            self.sentences.append(tokens)


class Stretch(NamedTuple):
    """A part of a token that is pronounced as a whole: a word, a sign or a tag."""

    text: str
    morphs: list[str]
    units: list[str]  # the morphs with their marks
    is_word: bool
    occurrences: int


def write_folder(
    model: BaseModel,
    words: Source,
    path: Path,
    style: str,
    lexicon: Path | None,
    order: int,
    encoding: str,
) -> int:
    """Write `FILES` for the transcripts in `words`, and return the number of units."""
    check_folder(path, FILES)
    refuse_replacing(words, lexicon, path)
    if lexicon is not None and model.letter_separator:
        raise MorfcoreError("the letters of this model are phones already, so it takes no lexicon")
    phones = None if lexicon is None else read_lexicon([lexicon], encoding)
    ids, sentences = read_transcripts(model, words, encoding)
    tokens = Counter(chain.from_iterable(sentences))
    boundary = STYLES[style].closing.split()  # a unit of its own, between and around words
    marks = STYLES[style]._replace(opening="", closing="") if boundary else STYLES[style]
    marked = MarkedText(model.segmenter, marks).render
    units = {token: [*map(intern, marked(token.encode(), 1).decode().split())] for token in tokens}

    entries = Dictionary(phones)
    speaker = Speaker(phones, model.orthography, Job(model.orthography, thread_count(None)))
    stretches: list[Stretch] = []
    for token, count in tokens.items():
        is_noise = bool(entries.listed_noise(token))
        stretches += stretches_of(model, speaker, token, units[token], count, is_noise)
    add_transcript_units(entries, model, stretches, speaker)
    others = listings.units(model, style, {one.text for one in stretches if one.is_word})
    del stretches  # they take as much memory as the n-grams will
    add_other_units(entries, model, others, speaker)

    lines = partial(unit_lines, sentences, units, boundary)
    rows = ([id, *line] for id, line in zip(ids, lines(), strict=True)) if ids else lines()
    vocabulary = sorted(entries.words.keys() - {dictionary.SILENCE_WORD})
    (ngram,) = Corpus.of(lines()).including(vocabulary).ngrams(order)
    text, arpa = line_blocks(map(" ".join, rows)), arpa_blocks(sections_of(ngram))
    entries.write(path, {TEXT_FILE: text, ARPA_FILE: arpa})
    return len(entries.words)


def unit_lines(
    sentences: list[list[str]], units: Mapping[str, list[str]], boundary: list[str]
) -> Iterator[list[str]]:
    """Each sentence as the units of its tokens, with the boundary between and around them."""
    for sentence in sentences:
        line = [*boundary] if sentence else []
        for token in sentence:
            line += units[token]
            line += boundary
        yield line


def refuse_replacing(words: Source, lexicon: Path | None, folder: Path) -> None:
    """A recipe's own transcripts and word lexicon have the names of the folder's files."""
    refuse_overwriting(paths_in(words, lexicon), *(os.path.join(folder, name) for name in FILES))


def read_transcripts(
    model: BaseModel, source: Source, encoding: str
) -> tuple[list[str], list[list[str]]]:
    """The ids, if any, and the sentences. In a word list, each word is one."""
    source, options = source if isinstance(source, WithOptions) else (source, {})
    own = {"encoding": encoding, "letter_separator": model.letter_separator}
    settings = ReadSettings.pick({**settings_of(model.orthography), **own, **options})
    if settings.scheduler:
        raise MorfcoreError("transcripts for Kaldi are read here, and not by a scheduler")
    reader = Transcripts(settings)
    words = reader.read(source)
    starts = [line[0] for line in reader.sentences if line]
    are_distinct = len(set(starts)) == len(starts) >= FEWEST_IDS
    if not reader.ids and are_distinct and all(re.search(r"\d", start) for start in starts):
        advice = "if those are utterance ids, pass --utterance-ids"
        warnings.warn(f"lines start as in {starts[0]!r}; {advice}", MorfcoreWarning, 5)
    sentences = reader.sentences or [[word] for word in words]
    if model.orthography.lowercase:
        lowered = cache(partial(in_lower_case, model))
        for sentence in sentences:
            sentence[:] = map(lowered, sentence)
    return reader.ids, sentences


def in_lower_case(model: BaseModel, token: str) -> str:
    """A token with its words as the model spells them. Tags stay as they are."""
    return "".join(folded or text for text, folded, _ in model.orthography.parse(token))


def stretches_of(
    model: BaseModel, speaker: Speaker, token: str, units: list[str], count: int, is_noise: bool
) -> Iterator[Stretch]:
    """The words and signs of a token. A word or a noise that the lexicon lists stays whole."""
    morphs = model.segment(token)
    if len(units) > len(morphs):  # the style has parted the last letter of a word in @@
        morphs[-1:] = morphs[-1][:-1], morphs[-1][-1]
    if (is_word := speaker.knows(token)) or is_noise:
        yield Stretch(token, morphs, units, is_word, count)
        return
    ends = list(accumulate(map(len, morphs), initial=0))
    start = 0
    for text, folded, _ in model.orthography.parse(token):
        stop = ends.index(ends[start] + len(text))
        is_word = folded is not None or bool(NUMBER.fullmatch(text) and speaker.is_sure_of(text))
        yield Stretch(text, morphs[start:stop], units[start:stop], is_word, count)
        start = stop


def add_transcript_units(
    entries: Dictionary, model: BaseModel, stretches: Sequence[Stretch], speaker: Speaker
) -> None:
    """Give each unit its share of the phones of each word that it occurs in."""
    spoken = speaker.say(one.text for one in stretches if one.is_word)
    if not model.letter_separator:
        warn_of_unspoken(stretches, spoken, speaker)
    for text, morphs, units, is_word, count in stretches:
        if model.letter_separator and is_word:
            ways = [[separated_phones(model, morph) for morph in morphs]]
        elif is_word:
            ends = [len(model.orthography.fold(part)) for part in accumulate(morphs)]
            # A digit without phones is not silent: it is spoken in some unknown way.
            borrow = speaker.knows(text) or not NUMBER.search(text)
            ways = [divide(one, ends, borrow) for one in spoken[text]]
        else:
            ways = [[phones] * len(units) for phones in entries.listed_noise(text) or [()]]
        for way in ways:
            for morph, unit, phones in zip(morphs, units, way, strict=True):
                entries.add(unit, phones or entries.unspoken(morph), count / len(ways))
    if clashes := sorted(filter(has_foreign_marker, entries.words)):
        fault = f"subword-kaldi's scripts take the {FOREIGN_MARKER} of {clashes[0]!r} for a mark"
        warnings.warn(f"{fault}; take it out of the transcripts", MorfcoreWarning, 5)


def warn_of_unspoken(
    stretches: Sequence[Stretch], spoken: Mapping[str, Sequence[Spoken]], speaker: Speaker
) -> None:
    """Warn of numbers that the lexicon lacks, and of words in letters that it lacks."""
    unspoken = {
        one.text: None
        for one in stretches
        if (NUMBER.fullmatch(one.text) and not speaker.is_sure_of(one.text))
        or (one.is_word and not any(spoken[one.text][0]))
    }
    if unspoken:
        fault = f"words that cannot be pronounced, such as {next(iter(unspoken))!r}"
        advice = "spell them out, or add them to the lexicon"
        warnings.warn(f"{fault}: {len(unspoken):,}; {advice}", MorfcoreWarning, 6)


def add_other_units(
    entries: Dictionary, model: BaseModel, units: Mapping[str, str], speaker: Speaker
) -> None:
    """Add the model's units that the transcripts lack, so that other texts are covered too."""
    others = {
        unit: morph
        for unit, morph in units.items()
        if unit not in entries.words and not has_foreign_marker(unit)
    }
    spoken = speaker.say(others.values())
    for unit, morph in others.items():
        phones = (
            separated_phones(model, morph) if model.letter_separator else joined(spoken[morph][0])
        )
        entries.add(unit, phones or entries.unspoken(morph))


def divide(spoken: Spoken, ends: Sequence[int], borrow: bool = True) -> list[Phones]:
    """The phones of the morphs that end after these letters.

    Kaldi allows no empty pronunciation, so a silent morph may `borrow` a phone from its neighbour.
    """
    phones = joined(spoken)
    cuts = [0]
    for done, end in enumerate(ends[:-1], 1):
        cut = len(joined(spoken[:end]))
        if borrow and len(phones) >= len(ends):
            cut = min(max(cut, cuts[-1] + 1), len(phones) - (len(ends) - done))
        cuts.append(cut)
    return [phones[start:stop] for start, stop in pairwise([*cuts, len(phones)])]


def separated_phones(model: BaseModel, morph: str) -> Phones:
    """The letters of a model with a letter separator are phones."""
    return tuple(filter(None, morph.split(model.letter_separator)))


def has_foreign_marker(unit: str) -> bool:
    """Whether subword-kaldi would take the unit for a part of a word, whatever its own marks."""
    return FOREIGN_MARKER in (unit[0], unit[-1])
