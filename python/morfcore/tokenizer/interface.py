"""`Tokenizer`, the public face of `marking` and `tokens`, and its pickles."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from morfcore.core.locks import delaying_forks
from morfcore.core.progress import Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Block, Path
from morfcore.io.reader import with_options
from morfcore.io.settings import SourceSettings
from morfcore.models import container
from morfcore.models.base import BaseModel
from morfcore.models.kinds import unpack_model
from morfcore.models.loading import as_model
from morfcore.models.model import Model, base_of
from morfcore.segmenting.joining import join_block
from morfcore.segmenting.settings import SegmentSettings
from morfcore.settings import listing_keywords, refuse_others
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.marking import MorphMarker
from morfcore.tokenizer.numbering import LineNumbers
from morfcore.tokenizer.tokens import STORED, Tokens
from morfcore.tokenizer.trainers.morphs import from_model, from_stored
from morfcore.tokenizer.trainers.settings import VocabularySettings

if TYPE_CHECKING:
    from morfcore.keywords import EncodeKeywords, TokenizerKeywords
    from morfcore.tokenizer.formats.id_files import Encoded
    from morfcore.tokenizer.runtime.codec import Codec
    from morfcore.tokenizer.runtime.encoders import Ids

MODEL_SECTION = "model"  # a pickle's other sections are the files of a folder
FILE_SETTINGS = ("sample", "seed")  # the settings that need no model of morphs
READING_SETTINGS = SourceSettings.declared.keys() - SegmentSettings.declared


class Tokenizer:
    """Turns running text into marked text, morphs or ids, and back.

    Marked text and morphs need a model; a tokenizer's files give only ids.

    Threads may share a tokenizer, and it pickles. With `sample`, each line or text draws from a
    random state of its own, numbered on from one call to the next; unless `seed` is given, each
    copy and each worker process draws differently.

    >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS), style="+m")
    >>> tokenizer.segment("talking, walking")
    'talk +ing +, walk +ing'
    """

    @listing_keywords("Tokenizer")
    def __init__(self, model: Model | Path, **options: "Unpack[TokenizerKeywords]") -> None:
        """Open a tokenizer, or make one from a model.

        Args:
            model: A tokenizer's folder, a tokenizer.json or a SentencePiece model; or a model of
                morphs, or its file.

        """
        if isinstance(model, str | os.PathLike) and folder.is_tokenizer(model):
            for name in options.keys() - FILE_SETTINGS:
                raise MorfcoreError(f"{name} does not apply to a tokenizer's files")
            self._start(SegmentSettings.pick(options), None, folder.read(model))
            self._tokens.pipeline = folder.parse(self._tokens.files, model)
            self._tokens.codec  # noqa: B018 (so that a refusal to sample comes now)
            return
        settings: dict[str, Any] = dict(options)
        reading = {key: settings.pop(key) for key in READING_SETTINGS if key in settings}
        words = with_options(settings.get("words"), reading, "Tokenizer")
        if words is not None:
            settings["words"] = words
        refuse_others(settings, "Tokenizer", SegmentSettings, VocabularySettings)
        segmenting = SegmentSettings.pick(settings)
        adapted = segmenting.adapt(as_model(model))
        self._start(segmenting, adapted, {})
        if settings.keys() & VocabularySettings.declared:
            self._tokens.set_pipeline(from_model(adapted, VocabularySettings.pick(settings)))

    def _start(
        self, settings: SegmentSettings, model: BaseModel | None, files: folder.Contents
    ) -> None:
        self.settings, self._tokens = settings, Tokens(settings, model, files)
        self._marker = None if model is None else MorphMarker(model, settings)
        self._numbers = LineNumbers(settings.seed is not None, is_copy=False)

    def __len__(self) -> int:
        """The number of ids."""
        return len(self.pieces)

    def segment(self, text: str) -> str:
        """Mark the morphs in a text, line for line.

        Args:
            text: Any text. Its white space and letters are kept.

        Returns:
            The text in the style that was chosen.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.segment("Walks.")
        'Walk@@ s@@ .'
        """
        return self._require_marker().segment(text, self._number(text.count("\n") + 1))

    def join(self, text: str) -> str:
        """Undo `segment`.

        Args:
            text: What `segment` gave.

        Returns:
            The text that it was given.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.join("Walk@@ s@@ .")
        'Walks.'
        """
        block = Block(text.encode("utf-8", "surrogatepass"), 1)
        return join_block(block, self.settings, "the text").decode("utf-8", "surrogatepass")

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Find the morphs in a text.

        Args:
            text: Any text.

        Returns:
            Where each morph starts and ends, in code points.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.spans("walks talked")
        [(0, 4), (4, 5), (6, 10), (10, 12)]
        """
        return self._require_marker().spans(text, self._number(1))

    @property
    def pieces(self) -> Sequence[str]:
        """The token of each id.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.pieces[2]
        '</s>'
        """
        return self._tokens.pipeline.tokens

    def token_to_id(self, token: str) -> int | None:
        """Look up a token.

        Args:
            token: As `pieces` writes it.

        Returns:
            Its id, or None if there is no such token.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).token_to_id("</s>")
        2
        """
        return self._tokens.codec.ids.get(token)

    @property
    def unk_token_id(self) -> int | None:
        """The id of the token for unknown characters, if there is one.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).unk_token_id
        0
        """
        return self._tokens.role_ids.get("unk")

    @property
    def bos_token_id(self) -> int | None:
        """The id of the token that begins a text, if there is one.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).bos_token_id
        1
        """
        return self._tokens.role_ids.get("bos")

    @property
    def eos_token_id(self) -> int | None:
        """The id of the token that ends a text, if there is one.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).eos_token_id
        2
        """
        return self._tokens.role_ids.get("eos")

    @property
    def pad_token_id(self) -> int | None:
        """The id of the token for padding, if there is one.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).pad_token_id
        3
        """
        return self._tokens.role_ids.get("pad")

    @property
    def mask_token_id(self) -> int | None:
        """The id of the token for masked language models, if there is one.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).mask_token_id is None
        True
        """
        return self._tokens.role_ids.get("mask")

    def tokenize(self, text: str, *, allow_special: bool = False) -> list[str]:
        """Cut a text into tokens.

        Args:
            text: Any text.
            allow_special: As for `encode`.

        Returns:
            The token of each id that `encode` gives, without those of a template.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.tokenize("walks talked")
        ['▁walk', 's', '▁talk', 'ed']
        """
        ids = self.encode(text, False, allow_special=allow_special)
        return [self.pieces[id] for id in ids.tolist()]

    def encode(
        self, text: str, add_special_tokens: bool = True, *, allow_special: bool = False
    ) -> "Ids":
        """Turn a text into ids.

        Args:
            text: Any text.
            add_special_tokens: Whether to put those of the template, if any, around it.
            allow_special: Whether a special token in the text, such as `</s>`, gets its id. By
                default it is ordinary text.

        Returns:
            A NumPy array; `tolist()` gives a list to append to.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> len(tokenizer.encode("walks talked"))
        4
        """
        codec = self._tokens.codec
        number = self._number(1) if codec.is_random else 1
        return codec.encode(text, add_special_tokens, allow_special, number)

    def offsets(
        self, text: str, add_special_tokens: bool = True, *, allow_special: bool = False
    ) -> list[tuple[int, int]]:
        """Find the tokens in a text, as Hugging Face's `offset_mapping` does.

        Args:
            text: Any text.
            add_special_tokens: As for `encode`.
            allow_special: As for `encode`.

        Returns:
            Where the token of each id that `encode` gives starts and ends, in code points. Those
            of a template have (0, 0), and the bytes of one character share its place.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).offsets("walks talked")
        [(0, 4), (4, 5), (5, 10), (10, 12)]
        """
        return self._tokens.codec.offsets(text, add_special_tokens, allow_special)

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        add_special_tokens: bool = True,
        *,
        allow_special: bool = False,
    ) -> "list[Ids]":
        """Turn many texts into ids, faster than one by one.

        Args:
            texts: Any texts.
            threads: How many to use; by default, one for each core, up to 8.
            add_special_tokens: As for `encode`.
            allow_special: As for `encode`.

        Returns:
            The ids of each text, as `encode` gives them.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> [len(ids) for ids in tokenizer.encode_batch(["walk", "walks"])]
        [1, 2]
        """
        return self._tokens.codec.encode_batch(
            texts, threads, add_special_tokens, self._number, allow_special
        )

    @listing_keywords("Encode")
    def encode_files(
        self,
        paths: Path | Iterable[Path],
        output: Path | None = None,
        *,
        threads: int | None = None,
        add_special_tokens: bool = True,
        progress: Progress = False,
        **options: "Unpack[EncodeKeywords]",
    ) -> "Encoded":
        """Turn files into ids, as `morfcore encode` does. This is the fastest way.

        Args:
            paths: Files or folders. Each line of plain text is a document, and so is each record
                of JSON Lines, Parquet or CSV.
            output: A name that ends in `.npy`. The ids are then written there as they come, with
                their offsets beside them, and the result is mapped from those files.
            threads: As for `encode_batch`.
            add_special_tokens: As for `encode`.
            progress: As for `train`.

        Returns:
            The ids of all documents end to end, and the offsets at which they start and end.

        >>> with open("walks.txt", "w") as file:
        ...     _ = file.write("walks\\ntalked\\n")
        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> ids, offsets = tokenizer.encode_files("walks.txt", end_token="</s>")
        >>> [tokenizer.pieces[id] for id in ids[offsets[1] : offsets[2]]]
        ['▁talk', 'ed', '</s>']
        """
        with delaying_forks:
            from morfcore.tokenizer.corpora import EncodeJob, EncodeSettings

        refuse_others(options, "encode_files", EncodeSettings)
        settings = EncodeSettings.pick(options)
        job = EncodeJob(self._tokens.codec, settings, add_special_tokens, self._number(1))
        listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        with observer_of(progress) as observer:
            return job.run(listed, output, thread_count(threads), observer)

    def decode(
        self,
        ids: "Sequence[int] | Ids",
        skip_special_tokens: bool = True,
        *,
        skip_unknown_ids: bool = False,
    ) -> str:
        """Turn ids into text.

        Args:
            ids: As `encode` gives them.
            skip_special_tokens: Whether special tokens give nothing.
            skip_unknown_ids: Whether numbers that are no ids give nothing, such as -100 or those
                of padded embeddings. By default they are refused.

        Returns:
            Their text.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.decode(tokenizer.encode("Walks, talked"))
        'Walks, talked'
        """
        return self._tokens.codec.decode(ids, skip_special_tokens, skip_unknown_ids)

    def decode_bytes(
        self,
        ids: "Sequence[int] | Ids",
        skip_special_tokens: bool = True,
        *,
        skip_unknown_ids: bool = False,
    ) -> bytes:
        """Turn ids into UTF-8, for a stream in which a token may hold a part of a character.

        Args:
            ids: Any stretch of what `encode` gives.
            skip_special_tokens: As for `decode`.
            skip_unknown_ids: As for `decode`.

        Returns:
            The tokens' bytes end to end, with any prefix space, so that the results can be joined.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> [tokenizer.decode_bytes([id]) for id in tokenizer.encode("walks")]
        [b' walk', b's']
        """
        return self._tokens.codec.decode_bytes(ids, skip_special_tokens, skip_unknown_ids)

    def decode_batch(
        self,
        sequences: "Iterable[Sequence[int] | Ids]",
        skip_special_tokens: bool = True,
        *,
        skip_unknown_ids: bool = False,
    ) -> list[str]:
        """Turn many sequences of ids into texts.

        Args:
            sequences: As `encode_batch` gives them.
            skip_special_tokens: As for `decode`.
            skip_unknown_ids: As for `decode`.

        Returns:
            The text of each.

        >>> tokenizer = morfcore.Tokenizer(morfcore.train(WORDS))
        >>> tokenizer.decode_batch(tokenizer.encode_batch(["walks", "talked"]))
        ['walks', 'talked']
        """
        return self._tokens.codec.decode_batch(sequences, skip_special_tokens, skip_unknown_ids)

    def save(self, path: Path) -> None:
        """Write a folder that `Tokenizer` and transformers' `AutoTokenizer` open.

        Args:
            path: The folder. Files that morfcore wrote there are replaced, and no other is lost.

        >>> morfcore.Tokenizer(morfcore.train(WORDS)).save("verbs")
        >>> morfcore.Tokenizer("verbs").tokenize("walks")
        ['▁walk', 's']
        """
        folder.write(path, folder.completed(self._tokens.files, self._tokens.pipeline))

    def __reduce__(self) -> tuple[Any, ...]:
        """Nothing that use changes is stored, so a fingerprint of the pickle stays the same."""
        header = {
            "kind": "tokenizer",
            "settings": self.settings.record(),
            "as_first_release": self._tokens.as_first_release,
        }
        sections = {name: one for name, one in self._tokens.files.items() if name in folder.NAMES}
        if self._tokens.model is not None:
            sections[MODEL_SECTION] = self._tokens.model.to_bytes()
        return from_bytes, (container.pack(header, sections),)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle of the first release, where a seed of 0 meant none."""
        settings = state["settings"].replace(seed=state["settings"].seed or None)
        self._start(settings, base_of(state["model"]), {})
        self._numbers = LineNumbers(bool(settings.seed), True, state.get("_next_line", 1))
        if "_vocabulary" in state:
            self._tokens.set_pipeline(from_stored(state["_vocabulary"]))

    def _number(self, lines: int) -> int:
        """Take a number for each of so many lines, to seed its random cuts; return the first."""
        return self._numbers.take(lines) if self.settings.sample else 1

    def _require_marker(self) -> MorphMarker:
        if self._marker is None:
            raise MorfcoreError(
                "a tokenizer's files hold no morphs; call tokenize, or open a model"
            )
        return self._marker


def from_files(files: Mapping[str, bytes]) -> Tokenizer:
    """The tokenizer of a folder's contents. They are checked at its first use."""
    tokenizer = Tokenizer.__new__(Tokenizer)
    tokenizer._start(SegmentSettings(), None, files)
    return tokenizer


def from_bytes(stored: bytes) -> Tokenizer:
    """Open a pickle's bytes. Stored pickles name this function, so it must stay here."""
    header, sections = container.unpack(stored)
    model = sections.pop(MODEL_SECTION, None)
    tokenizer = Tokenizer.__new__(Tokenizer)
    tokenizer._start(
        SegmentSettings(**header["settings"]),
        None if model is None else unpack_model(model, STORED),
        {name: sections[name] for name in folder.NAMES if name in sections},
    )
    tokenizer._tokens.as_first_release = header["as_first_release"]
    tokenizer._numbers = LineNumbers(tokenizer.settings.seed is not None, is_copy=True)
    return tokenizer


def codec_of(tokenizer: Tokenizer | Path) -> "Codec":
    """What the rest of the package works with, given a user's tokenizer or its path."""
    return (tokenizer if isinstance(tokenizer, Tokenizer) else Tokenizer(tokenizer))._tokens.codec


from_bytes.__module__ = "morfcore.tokenizer"  # the name in pickles, which outlives any move
