"""The folder that `export --to kaldi --words` writes."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain

from morfcore.errors import MorfcoreError
from morfcore.expansion.arpa import arpa_blocks, line_blocks, sections_of
from morfcore.expansion.pronunciation import dictionary
from morfcore.expansion.pronunciation.lexicon import read_lexicon
from morfcore.expansion.reading import paths_in
from morfcore.expansion.symbols import Corpus
from morfcore.exporting.kaldi.marking import Marking
from morfcore.exporting.kaldi.transcripts import read_transcripts
from morfcore.exporting.kaldi.transducer import LexiconTransducer
from morfcore.exporting.kaldi.units import unit_dictionary
from morfcore.io.files import Path
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.sources import Source
from morfcore.io.writing import check_folder
from morfcore.models.base import BaseModel

TEXT_FILE, ARPA_FILE = "text", "lm.arpa"
TRAINING_FST_FILE, DECODING_FST_FILE = "L.fst.txt", "L_disambig.fst.txt"
FST_FILES = (TRAINING_FST_FILE, DECODING_FST_FILE)
FILES = (*dictionary.FILES, TEXT_FILE, ARPA_FILE, *FST_FILES)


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
    # A recipe's own transcripts and word lexicon have the names of the folder's files.
    refuse_overwriting(paths_in(words, lexicon), *(os.path.join(path, name) for name in FILES))
    dictionary.refuse_foreign_files(path, FILES, optional=FST_FILES)
    if lexicon is not None and model.letter_separator:
        raise MorfcoreError("the letters of this model are phones already, so it takes no lexicon")
    listed = None if lexicon is None else read_lexicon([lexicon], encoding)
    ids, sentences = read_transcripts(model, words, encoding)
    tokens = Counter(chain.from_iterable(sentences))
    marking = Marking(model, style)
    entries = unit_dictionary(model, marking, tokens, listed)

    units = {token: marking.units(token) for token in tokens}
    lines = partial(unit_lines, sentences, units, marking.boundary)
    rows = ([id, *line] for id, line in zip(ids, lines(), strict=True)) if ids else lines()
    vocabulary = sorted(entries.words.keys() - {dictionary.SILENCE_WORD})
    (ngram,) = Corpus.of(lines()).including(vocabulary).ngrams(order)
    transducer = partial(LexiconTransducer, entries, marking)
    others = {
        TEXT_FILE: line_blocks(map(" ".join, rows)),
        ARPA_FILE: arpa_blocks(sections_of(ngram)),
        TRAINING_FST_FILE: line_blocks(transducer(disambiguates=False).lines()),
        DECODING_FST_FILE: line_blocks(transducer(disambiguates=True).lines()),
    }
    entries.write(path, others)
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
