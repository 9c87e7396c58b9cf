"""The pronunciations of units: their shares of the phones of words that they occur in."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreWarning
from morfcore.expansion.pronunciation.dictionary import Dictionary
from morfcore.expansion.pronunciation.lexicon import Lexicon
from morfcore.expansion.pronunciation.phone_set import Phones
from morfcore.expansion.pronunciation.phonetizer import Phonetizer, Variant, joined
from morfcore.exporting import listings
from morfcore.exporting.kaldi.marking import Marking
from morfcore.methods.job import Job
from morfcore.models.base import BaseModel

Weights: TypeAlias = dict[Phones, float]

NUMBER = re.compile(r"\d+([.,]\d+)*")  # some models keep a number whole, as they do a tag
RAREST = 1 / 150  # a pronunciation needs this share of the weight of its unit's commonest one


class LexicalItem(NamedTuple):
    """A part of a token that is pronounced as a whole: a word, a sign or a tag."""

    text: str
    morphs: list[str]
    units: list[str]
    is_word: bool


def unit_dictionary(
    model: BaseModel, marking: Marking, tokens: Mapping[str, int], lexicon: Lexicon | None
) -> Dictionary:
    """The units of the transcripts, the lexicon and the model, with their pronunciations."""
    entries = Dictionary(lexicon)
    phonetizer = Phonetizer(lexicon, model.orthography, Job(model.orthography, thread_count(None)))
    estimator = Estimator(model, marking, entries, phonetizer)
    items = [(item, count) for token, count in tokens.items() for item in estimator.items(token)]
    estimator.count_transcripts(items)
    estimator.count_lexicon()
    words = {item.text for item, _ in items if item.is_word}
    estimator.add_units(listings.units(model, marking.style, words))
    if lost := estimator.lost_words():
        fault = f"{len(lost):,} of the lexicon's {len(phonetizer.words):,} words cannot be said"
        cause = f"such as {lost[len(lost) // 2]!r}; a unit would be silent, or sound in a rare way"
        warnings.warn(f"{fault}, {cause}", MorfcoreWarning, 5)
    return entries


class Estimator:
    """Counts how units are pronounced, and fills a dictionary with them.

    The counts are kept by folded unit, so that `Walk+` and `walk+` sound alike.
    """

    def __init__(
        self, model: BaseModel, marking: Marking, entries: Dictionary, phonetizer: Phonetizer
    ) -> None:
        self._model, self._marking = model, marking
        self._entries, self._phonetizer = entries, phonetizer
        self._fold = model.orthography.fold
        self._morphs: dict[str, str] = {}  # of each unit that was counted
        self._in_transcripts: defaultdict[str, Weights] = defaultdict(dict)
        self._in_lexicon: defaultdict[str, Weights] = defaultdict(dict)
        self._neighbours: dict[str, Phones] = {}  # a phone beside each unit that stayed silent
        self._of_whole_words: set[tuple[str, Phones]] = set()
        self._words_with: defaultdict[tuple[str, Phones], list[str]] = defaultdict(list)

    def items(self, token: str) -> Iterator[LexicalItem]:
        """The words and signs of a token. A word or a noise that the lexicon lists stays whole."""
        morphs, units = self._model.segment(token), self._marking.units(token)
        if len(units) > len(morphs):  # the style has parted the last letter of a word in @@
            morphs[-1:] = morphs[-1][:-1], morphs[-1][-1]
        if (is_word := self._phonetizer.lists(token)) or self._entries.listed_noise(token):
            yield LexicalItem(token, morphs, units, is_word)
            return
        ends = list(accumulate(map(len, morphs), initial=0))
        start = 0
        for text, folded, _ in self._model.orthography.parse(token):
            stop = ends.index(ends[start] + len(text))
            is_number = NUMBER.fullmatch(text) and self._phonetizer.needs_no_guess(text)
            is_word = folded is not None or bool(is_number)
            yield LexicalItem(text, morphs[start:stop], units[start:stop], is_word)
            start = stop

    def count_transcripts(self, items: Sequence[tuple[LexicalItem, int]]) -> None:
        """Count each item as often as it occurs."""
        variants = self._phonetizer.phonetize(item.text for item, _ in items if item.is_word)
        if not self._model.letter_separator:
            warn_of_unpronounced([item for item, _ in items], variants, self._phonetizer)
        for item, count in items:
            self._count(self._in_transcripts, item, variants.get(item.text, []), count)

    def count_lexicon(self) -> None:
        """Count each listed word once."""
        for word in self._phonetizer.words:
            (item,) = self.items(word)
            self._count(self._in_lexicon, item, self._phonetizer.listed_variants(word), 1)

    def _count(
        self,
        counts: defaultdict[str, Weights],
        item: LexicalItem,
        variants: Sequence[Variant],
        weight: float,
    ) -> None:
        self._morphs.update(zip(item.units, item.morphs, strict=True))
        for division, probability in self._divisions(item, variants):
            for at, (unit, phones) in enumerate(
                zip(map(self._fold, item.units), division, strict=True)
            ):
                if phones:
                    counts[unit][phones] = counts[unit].get(phones, 0) + weight * probability
                else:
                    self._neighbours[unit] = joined(division[:at])[-1:] or joined(division)[:1]
                self._words_with[unit, phones].append(item.text)
                if len(division) == 1:
                    self._of_whole_words.add((unit, phones))

    def _divisions(
        self, item: LexicalItem, variants: Sequence[Variant]
    ) -> Iterator[tuple[list[Phones], float]]:
        """For each pronunciation of an item, the phones of its morphs, and its probability."""
        fallback = self._entries.fallback
        if not item.is_word:
            noises = self._entries.listed_noise(item.text) or [()]
            for phones in noises:
                yield [phones or fallback(morph) for morph in item.morphs], 1 / len(noises)
        elif self._model.letter_separator:
            yield [self._separated(morph) or fallback(morph) for morph in item.morphs], 1
        else:
            ends = [0, *map(len, map(self._fold, accumulate(item.morphs)))]
            for alignment, probability in variants:
                division = [joined(alignment[start:end]) for start, end in pairwise(ends)]
                if not all(division):
                    division = shared_out(self._with_noises(item, division))
                yield division, probability

    def _with_noises(self, item: LexicalItem, division: list[Phones]) -> list[Phones]:
        """An unlisted word's digits, or a word without any phones, sound in some unknown way."""
        is_unlisted = not self._phonetizer.lists(item.text)
        return [
            phones or self._entries.fallback(morph)
            if not any(division) or (is_unlisted and NUMBER.search(morph))
            else phones
            for morph, phones in zip(item.morphs, division, strict=True)
        ]

    def _separated(self, morph: str) -> Phones:
        """The letters of a model with a letter separator are phones."""
        return tuple(filter(None, morph.split(self._model.letter_separator)))

    def add_units(self, of_model: Mapping[str, str]) -> None:
        """Add the units that were counted, and those of the model, which come with their morphs."""
        unseen = {}
        of_morph: defaultdict[str, Counter[Phones]] = defaultdict(Counter)
        for unit, morph in {**of_model, **self._morphs}.items():
            weights = self._weights(self._fold(unit))
            for phones, weight in weights.items():
                self._entries.add(unit, phones, weight)
                of_morph[self._fold(morph)][phones] += weight  # type: ignore[assignment]
            if unit not in self._entries.words:
                unseen[unit] = morph
        # A unit that is in no word sounds as its morph mostly does with other marks, if it has any.
        guesses = self._phonetizer.phonetize(unseen.values())
        for unit, morph in unseen.items():
            if self._model.letter_separator:
                phones = self._separated(morph)
            elif others := of_morph.get(self._fold(morph)):
                ((phones, _),) = others.most_common(1)
            else:
                phones = joined(guesses[morph][0].alignment)
            phones = phones or self._neighbours.get(self._fold(unit), ())
            self._entries.add(unit, phones or self._entries.fallback(morph))

    def _weights(self, unit: str) -> Weights:
        """The counts in the transcripts, smoothed with the lexicon's pronunciations, if not rare.

        Those together weigh as much as the least count, so the transcripts' own come first.
        """
        weights, listed = dict(self._in_transcripts.get(unit, {})), self._in_lexicon.get(unit, {})
        prior, total = min(weights.values(), default=1), sum(listed.values())
        least = RAREST * max(listed.values(), default=0)
        for phones, weight in listed.items():
            if weight >= least or phones in weights or (unit, phones) in self._of_whole_words:
                weights[phones] = weights.get(phones, 0) + prior * weight / total
        return weights

    def lost_words(self) -> list[str]:
        """The listed words whose units' pronunciations do not join to one of the word's own."""
        doubtful = {
            word
            for (unit, phones), words in self._words_with.items()
            if phones not in self._entries.words.get(unit, ())
            for word in words
        }
        return sorted(word for word in doubtful & self._phonetizer.words if not self._can_say(word))

    def _can_say(self, word: str) -> bool:
        units = self._marking.units(word)
        variants = self._phonetizer.listed_variants(word)
        return any(self._has_path(units, joined(variant.alignment)) for variant in variants)

    def _has_path(self, units: Iterable[str], phones: Phones) -> bool:
        ends = {0}  # the numbers of phones that the units so far can take
        for unit in units:
            ends = {
                start + len(share)
                for start in ends
                for share in self._entries.words.get(unit, ())
                if phones[start : start + len(share)] == share
            }
        return len(phones) in ends


def shared_out(division: list[Phones]) -> list[Phones]:
    """Give each silent morph a phone from beside it, since Kaldi allows no unit without phones.

    It takes the phone before it if it can. A word with fewer phones than morphs stays as it is.
    """
    phones = joined(division)
    if len(phones) < len(division):
        return division
    cuts = list(accumulate(map(len, division), initial=0))
    for at in reversed(range(1, len(division))):
        cuts[at] = min(cuts[at], cuts[at + 1] - 1)
    for at in range(1, len(division)):
        cuts[at] = max(cuts[at], cuts[at - 1] + 1)
    return [phones[start:end] for start, end in pairwise(cuts)]


def warn_of_unpronounced(
    items: Iterable[LexicalItem], variants: Mapping[str, Sequence[Variant]], phonetizer: Phonetizer
) -> None:
    """Warn of numbers that the lexicon lacks, and of words in letters that it lacks."""
    words = {
        item.text: None
        for item in items
        if (NUMBER.fullmatch(item.text) and not phonetizer.needs_no_guess(item.text))
        or (item.is_word and not any(variants[item.text][0].alignment))
    }
    if words:
        fault = f"words that cannot be pronounced, such as {next(iter(words))!r}"
        advice = "spell them out, or add them to the lexicon"
        warnings.warn(f"{fault}: {len(words):,}; {advice}", MorfcoreWarning, 7)
