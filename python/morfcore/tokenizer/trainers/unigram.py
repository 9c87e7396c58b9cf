"""Trains a unigram tokenizer, or adds tokens to one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.runtime.paths import BestPaths
from morfcore.tokenizer.runtime.patterns import JOINER, SPACE_SIGN
from morfcore.tokenizer.trainers import words
from morfcore.tokenizer.trainers.candidates import CharacterCoverage
from morfcore.tokenizer.trainers.counting import Splitting
from morfcore.tokenizer.trainers.extending import BaseTokenizer
from morfcore.tokenizer.trainers.job import TokenizerJob
from morfcore.tokenizer.trainers.selection import SCORE_GRAIN, learn_tokens
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UnigramPipeline

# Extending adds no token whose old pieces have a higher log probability than this. T5 would else
# get "▁a", and cut a third of all English lines anew.
KNOWN_SCORE = -17.5


def train(job: TokenizerJob) -> UnigramPipeline:
    """A tokenizer whose ids start with all special tokens."""
    folder.check_normalization(job.settings.normalize)
    return new_pipeline(job, len(job.settings.specials()))


def new_pipeline(job: TokenizerJob, leading: int) -> UnigramPipeline:
    """The ids go to `leading` special tokens, bytes, learned tokens, and the other special ones."""
    specials, fallback = job.settings.specials(), not job.settings.no_bytes
    byte_tokens = BYTE_TOKENS if fallback else []
    if clashes := set(specials).intersection(byte_tokens):
        raise MorfcoreError(f"{min(clashes)} names a byte, so it cannot be a special token")
    alphabet = CharacterCoverage(job.settings.character_coverage, fallback)
    learned = _new_scores(job, job.splitting, len(specials) + len(byte_tokens), alphabet, {})
    # Hugging Face prices an unknown character by the lowest score of all, and SentencePiece by
    # the lowest of the learned tokens.
    lowest = min(learned.values())
    first, last = specials[:leading], specials[leading:]
    scores = [0.0] * len(first) + [lowest] * len(byte_tokens)
    scores += [*learned.values()] + [0.0] * len(last)
    joins = any(JOINER in token[1:] for token in learned)
    pipeline = job.pipeline(UnigramPipeline, [*first, *byte_tokens, *learned, *last], joins)
    unknown_id = pipeline.added[job.settings.unk_token]
    return replace(pipeline, scores=scores, unknown_id=unknown_id, byte_fallback=fallback)


def extend(job: TokenizerJob, base: BaseTokenizer) -> None:
    """Added tokens that follow the model's own join them, or they would lose their ids."""
    with base.reading():
        old = {str(token): float(score) for token, score in base.model["vocab"]}
    # A character that would be unknown is priced as its bytes, which makes it worth a token.
    banned = words.banning(base.served_signs())
    alphabet = CharacterCoverage(
        job.settings.character_coverage, banned=banned, is_known=_known_to(old)
    )
    new = _reachable(_new_scores(job, base.splitting, base.size, alphabet, old), old)
    later = sorted(base.ids.keys() - old.keys(), key=base.ids.__getitem__)
    base.model["vocab"] += [[token, 0.0] for token in later] + [list(row) for row in new.items()]


def _known_to(old: Mapping[str, float]) -> Callable[[str], bool]:
    """Whether the old model expects a string in its own text, which a token would cut anew."""
    learned = {token.replace(SPACE_SIGN, " "): score for token, score in old.items() if score < 0}
    total = float(np.logaddexp.reduce([*learned.values()]))  # Our own scores sum to less than 1.
    paths = BestPaths({token: score - total for token, score in learned.items()})
    return lambda text: paths.score(text) > KNOWN_SCORE


def _reachable(new: Mapping[str, float], old: Mapping[str, float]) -> dict[str, float]:
    """The new scores, each raised until its token beats all other ways to cut its own text."""
    scores = dict(old)
    for token in sorted(new, key=len):
        rival = BestPaths(scores).score(token)
        least = (math.floor(rival / SCORE_GRAIN) + 1) * SCORE_GRAIN if rival > -math.inf else rival
        scores[token] = max(new[token], least)
    return {token: scores[token] for token in new}


def _new_scores(
    job: TokenizerJob,
    splitting: Splitting,
    fixed: int,
    alphabet: CharacterCoverage,
    base: Mapping[str, float],
) -> dict[str, float]:
    """The tokens after the `fixed` ones, as files write them, with their scores."""
    task = job.task(splitting, fixed)
    learned = learn_tokens(
        task,
        alphabet=alphabet,
        base={token.replace(SPACE_SIGN, " "): score for token, score in base.items()},
        forbidden={token.replace(SPACE_SIGN, " ") for token in splitting.added},
    )
    if len(learned) < task.new_tokens:
        lowest, taken = min(learned.values(), default=0), {*learned, *splitting.added}
        spare = (token for token in job.filler_tokens() if token not in taken)
        learned |= dict.fromkeys(islice(spare, task.new_tokens - len(learned)), lowest)
    job.check_size(fixed + len(learned))
    return {token.replace(" ", SPACE_SIGN): score for token, score in learned.items()}
