"""Makes a tokenizer from a model of morphs."""

import math
import warnings
from collections.abc import Sequence
from functools import partial

from morfcore.core._counter import WordCounts
from morfcore.core.progress import QUIET
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import WithOptions
from morfcore.models.base import BaseModel
from morfcore.models.model import Model
from morfcore.models.unigram.model import UnigramModel
from morfcore.orthography._binding import Binding
from morfcore.orthography._orthography import Orthography
from morfcore.tokenizer.runtime._units import Pattern, split_units
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers._candidates import LONGEST_TOKEN
from morfcore.tokenizer.trainers.settings import SPECIALS, TokenizerSettings, VocabularySettings
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UnigramPipeline
from morfcore.vocabulary import Vocabulary

FALLBACK_SCORE = -100.0  # a score below any morph's
# Scores are multiples of this, so that their sums are exact and all decoders break ties alike.
SCORE_GRAIN = 2.0**-12


def from_model(
    model: BaseModel, chosen: VocabularySettings, encoding: str = "utf-8"
) -> UnigramPipeline:
    """A unigram tokenizer that cuts as a model does: with all its morphs, or of a given size."""
    if chosen.words is None or chosen.vocab_size is None:
        return _every_morph(model, chosen.special_tokens)
    from morfcore.tokenizer.trainers.counting import TrainingData  # Training is slow to import.
    from morfcore.tokenizer.trainers.job import TokenizerJob
    from morfcore.tokenizer.trainers.unigram import new_pipeline

    words, options = chosen.words if isinstance(chosen.words, WithOptions) else (chosen.words, {})
    corpus = TrainingData(
        words, SourceSettings(**{"encoding": encoding, **options}), plain_lists=True
    )
    settings = TokenizerSettings(
        vocab_size=chosen.vocab_size,
        morphs=Model(model),
        min_count=chosen.min_count,
        special_tokens=chosen.special_tokens,
    )
    job = TokenizerJob(corpus, settings, case_form(model), thread_count(None), QUIET)
    job.filler_tokens = partial(filler_tokens, model, job.splitting.pattern, settings.min_count)
    return new_pipeline(job, leading=len(SPECIALS))


def _every_morph(model: BaseModel, special_tokens: Sequence[str]) -> UnigramPipeline:
    """Special tokens, bytes, the space, morphs, and their twins with a space in front.

    Twins score alike, so a word is cut as the model cuts it, and its boundary costs no token.
    """
    model = _as_unigram(model)
    own = model.lexicon()
    others = {} if _is_format_1(model) else _other_spellings(model)
    counts, reserved = others | own, {*SPECIALS, *BYTE_TOKENS, *special_tokens}
    morphs = [
        morph
        for morph in dict.fromkeys([*sorted(own, key=own.__getitem__, reverse=True), *others])
        if morph not in reserved and SPACE_SIGN not in morph and " " not in morph
    ]
    word_ends = model.decoding.words * model.decoding.as_morfessor2
    whole = math.log(sum(own.values()) + word_ends)
    scores = [math.log(counts[morph]) - whole for morph in morphs]
    if not _is_format_1(model):
        scores = [round(score / SCORE_GRAIN) * SCORE_GRAIN for score in scores]
    twins = [SPACE_SIGN + morph for morph in morphs]
    return _pipeline(
        [*SPECIALS, *BYTE_TOKENS, SPACE_SIGN, *morphs, *twins, *special_tokens],
        [0.0] * len(SPECIALS)
        + [FALLBACK_SCORE] * (len(BYTE_TOKENS) + 1)
        + scores * 2
        + [0.0] * len(special_tokens),
        special_tokens,
        case_form(model),
        _is_format_1(model),
    )


def filler_tokens(model: BaseModel, pattern: Pattern, min_count: int) -> list[str]:
    """The model's letters, and then its frequent morphs without digits, bare and after a space."""
    counts = model.lexicon()
    falling = sorted(counts, key=counts.__getitem__, reverse=True)
    morphs = [
        morph
        for morph in falling
        if counts[morph] >= min_count
        and len(morph) < LONGEST_TOKEN
        and not any(map(str.isnumeric, morph))
    ]
    text = "".join([*falling, *model.spellings])
    letters = dict.fromkeys(text if model.orthography.lowercase else text + text.upper())
    tokens = dict.fromkeys([*letters, *(space + one for one in morphs for space in (" ", ""))])
    return [one for one in tokens if len(split_units(one, pattern)) == 1 and SPACE_SIGN not in one]


def from_stored(stored: Vocabulary) -> UnigramPipeline:
    """The tokens in a pickle of the first release."""
    form = "lowercase" if stored.lowercase else "none"
    return _pipeline(stored.pieces, stored.scores, stored.special_tokens, form, True)


def case_form(model: BaseModel) -> str:
    """The normalizer's form that gives text the case that the model expects."""
    if not model.orthography.lowercase:
        return "none"
    is_turkish = "I" in model.orthography.respelled and not _is_format_1(model)
    return "turkish" if is_turkish else "lowercase"


def _pipeline(
    tokens: list[str],
    scores: list[float],
    special_tokens: Sequence[str],
    form: str,
    as_first_release: bool,
) -> UnigramPipeline:
    ids = [*range(len(SPECIALS)), *range(len(tokens) - len(special_tokens), len(tokens))]
    return UnigramPipeline(
        tokens,
        {tokens[id]: id for id in ids},
        frozenset(ids),
        Pattern.METASPACE if as_first_release else Pattern.BLANKS,
        Normalizer(form, prefix_space=True, sign_is_space=as_first_release),
        scores=scores,
        byte_fallback=True,
        as_first_release=as_first_release,
    )


def _is_format_1(model: BaseModel) -> bool:
    """Such a model's tokenizer keeps the ids that the first release gave it."""
    return not model.details.get("capital_tokens", True)


def _as_unigram(model: BaseModel) -> UnigramModel:
    keeps_clusters = model.orthography.binding == Binding.CLUSTERS
    if (
        isinstance(model, UnigramModel)
        and model.decoding.needs_only_counts()
        and not keeps_clusters
    ):
        return model
    if model.letter_separator:
        raise MorfcoreError("a model with a letter separator cannot be a tokenizer")
    notice = "a tokenizer knows only morph counts, so its cuts will differ from this model's own"
    warnings.warn(notice, MorfcoreWarning, stacklevel=5)
    morphs = WordCounts((morph, max(1, round(count))) for morph, count in model.lexicon().items())
    unigram = UnigramModel.from_counts(morphs, model.orthography, model.details | {"decoding": {}})
    unigram.spellings = model.spellings
    return unigram


def _other_spellings(model: UnigramModel) -> dict[str, int]:
    """What text holds beside the folded morphs, each with the count of the morph that it spells."""
    lexicon, orthography = model.lexicon(), model.orthography
    spellings = set(model.spellings)
    letters = {*"".join(lexicon), *orthography.respelled}
    if not (orthography.keep_case or orthography.lowercase):
        letters.update([capital for letter in letters for capital in letter.upper()])
        letters.update("İ" if "I" in orthography.respelled else "")
        if not spellings:  # no text has shown which words take a capital
            spellings.update(_capitalised(morph, orthography) for morph in lexicon)
    found = sorted(spellings | letters)
    if orthography.lowercase:
        found = [*found, *(morph for morph in lexicon if "ς" in morph)]
        found = list(map(Normalizer("lowercase").apply, found))
    return {text: lexicon.get(orthography.fold(text), 1) for text in found if text not in lexicon}


def _capitalised(morph: str, orthography: Orthography) -> str:
    if morph[0] == "i" and "I" in orthography.respelled:
        return "İ" + morph[1:]
    return morph[0].upper() + morph[1:]
