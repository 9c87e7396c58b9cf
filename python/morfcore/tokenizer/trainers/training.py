"""From text and settings to a tokenizer: the path of the API and of the commands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import Source, WithOptions
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.models.model import Model
from morfcore.settings import refuse_others
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import BYTE_LETTERS, BYTE_TOKENS, Normalizer, Pipeline
from morfcore.tokenizer.trainers import bpe, unigram
from morfcore.tokenizer.trainers.boundaries import boundary_probabilities, learn_morphs
from morfcore.tokenizer.trainers.candidates import Alphabet
from morfcore.tokenizer.trainers.counting import Corpus, Splitting, read_units
from morfcore.tokenizer.trainers.extending import Base
from morfcore.tokenizer.trainers.morphs import case_form, every_morph, reserve_tokens
from morfcore.tokenizer.trainers.settings import (
    ROLES,
    SPECIALS,
    TokenizerSettings,
    VocabularySettings,
)

SETTING_GROUPS = (TokenizerSettings, SourceSettings)
# Training looks at this many distinct units, or at so many for each token if that is more.
MOST_UNITS = 300_000
MOST_UNITS_PER_TOKEN = 15


def train_files(
    source: Source,
    output: Path | None,
    options: Mapping[str, Any],
    threads: int | None,
    observer: Observer,
) -> folder.Contents:
    """Learn a tokenizer. With `output`, its files are written too."""
    refuse_others(options, "train_tokenizer", *SETTING_GROUPS)
    settings = TokenizerSettings.pick(options)
    if output is not None:
        folder.check_writable(output)
    config = _given_config(settings)
    corpus = Corpus(source, SourceSettings.pick(options), settings.weights, settings.temperature)
    job = _Job(corpus, settings, settings.normalize, thread_count(threads), observer)
    if settings.extend is not None:
        files = job.extend(_prepared(Base(settings.extend), settings, options), config)
    elif settings.type == "bpe":
        files = folder.files_of(job.new_bpe(), settings.roles(), config)
    else:
        folder.check_normalization(settings.normalize)
        files = folder.files_of(job.new_unigram(), settings.roles(), config)
    if output is not None:
        folder.write(output, files)
    return files


def from_model(model: BaseModel, chosen: VocabularySettings, encoding: str = "utf-8") -> Pipeline:
    """A unigram tokenizer that cuts as a model does: with all its morphs, or of a given size."""
    if chosen.words is None or chosen.vocab_size is None:
        return every_morph(model, chosen.special_tokens)
    words, options = chosen.words if isinstance(chosen.words, WithOptions) else (chosen.words, {})
    corpus = Corpus(words, SourceSettings(**{"encoding": encoding, **options}), plain_lists=True)
    settings = TokenizerSettings(
        vocab_size=chosen.vocab_size, morphs=Model(model), special_tokens=chosen.special_tokens
    )
    job = _Job(corpus, settings, case_form(model), thread_count(None), QUIET)
    job.reserve = partial(reserve_tokens, model, job.splitting.pattern)
    return job.new_unigram(leading=len(SPECIALS))


def _prepared(base: Base, settings: TokenizerSettings, given: Mapping[str, Any]) -> Base:
    """The tokenizer to extend, with the special tokens that are given, and not the default ones."""
    if given.get("type", base.type) != base.type:
        raise MorfcoreError(f"the tokenizer to extend is {base.type}; leave out the type")
    settings.replace(type=base.type)  # refuses what does not apply to that type
    if "unk_token" in given:
        raise MorfcoreError("unk_token does not apply with extend, which keeps the tokenizer's own")
    roles = {role: given[f"{role}_token"] for role in ROLES if f"{role}_token" in given}
    base.add_special_tokens(roles, settings.special_tokens)
    if settings.vocab_size <= base.size:
        fault = f"vocab_size is the new total, so it must be above {base.size:,}"
        raise MorfcoreError(f"with extend, {fault}, and not {settings.vocab_size:,}")
    return base


def _given_config(settings: TokenizerSettings) -> dict[str, Any]:
    """What the settings add to the config for transformers."""
    config: dict[str, Any] = {}
    if settings.max_length is not None:
        config["model_max_length"] = settings.max_length
    if settings.chat_template is not None:
        with folder.reading(settings.chat_template, "a chat template in UTF-8"):
            template = folder.read_bytes(settings.chat_template).decode("utf-8-sig")
        config["chat_template"] = template.replace("\r\n", "\n")
    return config


class _Job:
    """One training run."""

    def __init__(
        self,
        corpus: Corpus,
        settings: TokenizerSettings,
        form: str,
        threads: int,
        observer: Observer,
    ) -> None:
        self.corpus, self.settings = corpus, settings
        self.threads, self.observer = threads, observer
        normalizer = Normalizer(form, settings.prefix_space)
        self.splitting = Splitting(settings.pattern(), normalizer, settings.specials())
        self.reserve: Callable[[], Iterable[str]] = tuple  # tokens for what the text cannot fill

    def new_bpe(self) -> Pipeline:
        """Special tokens come last, so that a token's id is its rank in tiktoken."""
        specials = self.settings.specials()
        ids = {letter: id for id, letter in enumerate(BYTE_LETTERS)}
        merges = self._merges(self.splitting, len(ids) + len(specials), ids, [])
        tokens = [*BYTE_LETTERS, *map("".join, merges), *specials]
        return self._pipeline(tokens)._replace(merges=merges)

    def new_unigram(self, leading: int | None = None) -> Pipeline:
        """Special tokens, bytes, and the others by their use. `leading` puts the rest of the
        special tokens last."""
        specials, fallback = self.settings.specials(), not self.settings.no_bytes
        byte_tokens = BYTE_TOKENS if fallback else []
        if clashes := set(specials).intersection(byte_tokens):
            raise MorfcoreError(f"{min(clashes)} names a byte, so it cannot be a special token")
        alphabet = Alphabet(self.settings.character_coverage, fallback)
        learned = self._tokens(self.splitting, len(specials) + len(byte_tokens), alphabet, {})
        # Hugging Face prices an unknown character by the lowest score of all, and SentencePiece by
        # the lowest of the learned tokens.
        lowest = min(learned.values())
        first = specials[:leading]
        last = specials[len(first) :]
        scores = [0.0] * len(first) + [lowest] * len(byte_tokens)
        scores += [*learned.values()] + [0.0] * len(last)
        pipeline = self._pipeline([*first, *byte_tokens, *learned, *last])
        return pipeline._replace(scores=scores, byte_fallback=fallback)

    def extend(self, base: Base, config: Mapping[str, Any]) -> folder.Contents:
        """The files of `base` with more tokens."""
        if base.type == "bpe":
            base.add_merges(self._merges(base.splitting, base.size, base.ids, base.merges))
        else:
            alphabet = base.alphabet._replace(coverage=self.settings.character_coverage)
            base.add_tokens(self._tokens(base.splitting, base.size, alphabet, base.scores))
        return base.files(config)

    def _pipeline(self, tokens: list[str]) -> Pipeline:
        settings, roles = self.settings, self.settings.roles()
        added = {token: tokens.index(token) for token in settings.specials()}
        return Pipeline(
            settings.type,
            tokens,
            added,
            frozenset(added.values()),
            self.splitting.pattern,
            self.splitting.normalizer,
            opening=[added[roles["bos"]]] if settings.template in ("bos", "both") else [],
            closing=[added[roles["eos"]]] if settings.template in ("eos", "both") else [],
        )

    def _merges(
        self,
        splitting: Splitting,
        fixed: int,
        ids: Mapping[str, int],
        earlier: Sequence[tuple[str, str]],
    ) -> list[tuple[str, str]]:
        merges = bpe.learn_merges(self._task(splitting, fixed), ids, earlier, splitting.added)
        self._check_size(fixed + len(merges))
        return merges

    def _tokens(
        self, splitting: Splitting, fixed: int, alphabet: Alphabet, base: Mapping[str, float]
    ) -> dict[str, float]:
        task = self._task(splitting, fixed)
        learned = unigram.learn_tokens(
            task,
            alphabet=alphabet,
            base={token.replace(SPACE_SIGN, " "): score for token, score in base.items()},
            forbidden={token.replace(SPACE_SIGN, " ") for token in splitting.added},
        )
        if len(learned) < task.new_tokens:
            lowest, taken = min(learned.values(), default=0), {*learned, *splitting.added}
            spare = (token for token in self.reserve() if token not in taken)
            learned |= dict.fromkeys(islice(spare, task.new_tokens - len(learned)), lowest)
        self._check_size(fixed + len(learned))
        return {token.replace(" ", SPACE_SIGN): score for token, score in learned.items()}

    def _task(self, splitting: Splitting, fixed: int) -> unigram.Task:
        """Read the text and find its morphs, for the tokens after the `fixed` ones."""
        settings, count = self.settings, self.settings.vocab_size - fixed
        if count <= 0:
            raise MorfcoreError(f"vocab_size must be above {fixed:,}, the tokens that are given")
        model = None if settings.morphs is None else as_model(settings.morphs)
        units = read_units(self.corpus, splitting, self.threads, self.observer)
        self.observer.note(f"{int(units.counts.sum()):,} units, {len(units.texts):,} distinct")
        if count > len(units.texts):
            self.observer.note("this is little text for so many tokens; many will hardly be used")
        if model is None and settings.morph_weight:
            model = learn_morphs(units, self.threads, self.observer)
        units = units.sample(max(MOST_UNITS, MOST_UNITS_PER_TOKEN * count))
        probabilities = boundary_probabilities(units, model)
        return unigram.Task(
            units, probabilities, count, settings.morph_weight, self.threads, self.observer
        )

    def _check_size(self, size: int) -> None:
        if size < self.settings.vocab_size:
            raise MorfcoreError(f"the text has only enough for a vocab_size of {size:,}")
