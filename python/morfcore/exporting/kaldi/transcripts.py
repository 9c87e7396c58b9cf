"""Reading a recogniser's transcripts, with their utterance ids."""

import re
import warnings
from functools import cache, partial
from sys import intern

from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.expansion.pronunciation.dictionary import RESERVED_WORDS
from morfcore.io.files import Block, numbered_lines, whole_lines
from morfcore.io.inputs import Contents, Input
from morfcore.io.reader import Reader
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Source, WithOptions
from morfcore.models.base import BaseModel
from morfcore.orthography.definition import settings_of

FEWEST_IDS = 3  # it takes this many lines to tell utterance ids from words
# This matches [background noise]. With underscores it is a tag, which may have 40 letters.
TAG_WORDS = r"(?=[\w\s-]{1,40}[\]>])\w[\w-]*\s[\w\s-]*\w"
SPACED_TAG = re.compile(rf"\[{TAG_WORDS}\]|<{TAG_WORDS}>")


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
            if reserved := RESERVED_WORDS.intersection(tokens):
                fault = f"Kaldi keeps {min(reserved)} for itself; take it out of the transcripts"
                raise line_error(name, number, fault)
            self.sentences.append(tokens)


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
