"""The lexicon transducer L, from phones to units, in OpenFst's text format.

Kaldi's own L takes each unit for a word. In this one, units join only into whole words, a pause
comes only between words, and phones have their positions in the word (Smit, Virpioja and Kurimo
2017).
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count, pairwise, product
from math import log

from morfcore.expansion.pronunciation.dictionary import Dictionary
from morfcore.expansion.pronunciation.phone_set import Phones
from morfcore.exporting.kaldi.marking import Marking

EPSILON, BACKOFF = "<eps>", "#0"
PAUSE_COST = log(2)  # a pause is as likely as none, which is the default of prepare_lang.sh
# By whether a phone is the first of its word, and whether it is the last.
SUFFIXES = {(True, True): "_S", (True, False): "_B", (False, False): "_I", (False, True): "_E"}

# These are the states between units.
BETWEEN_WORDS = 0  # the start state, before the optional pause
WORD_START = 1
INSIDE = 2
JUNCTIONS = range(3)


class LexiconTransducer:
    """L for a dictionary of units, with disambiguation symbols or without.

    The nth unit with the same phones ends in the symbol #n. prepare_lang.sh numbers homophones
    too, so its phones.txt has all these symbols.
    """

    def __init__(self, entries: Dictionary, marking: Marking, disambiguates: bool) -> None:
        self._entries, self._marking, self._disambiguates = entries, marking, disambiguates
        self._silence = entries.phone_set.silence
        self._new_states = count(len(JUNCTIONS))

    def lines(self) -> Iterator[str]:
        """The arcs, from those of the start state on, and then the final state."""
        boundary = self._marking.boundary
        # Between words there is a pause or none; with a boundary unit, that unit comes before it.
        before_pause = next(self._new_states) if boundary else BETWEEN_WORDS
        homophones = Counter({self._silence: len(boundary)})
        for unit in boundary:
            yield arc(BETWEEN_WORDS, before_pause, self._symbol(1), unit)
        for phone in (EPSILON, *self._silence):
            yield arc(before_pause, WORD_START, phone, EPSILON, PAUSE_COST)
        for unit, probability, phones in self._entries.pronunciations():
            if unit not in boundary:
                homophones[phones] += 1
                yield from self._paths(
                    unit, phones, self._symbol(homophones[phones]), -log(probability)
                )
        if self._disambiguates:
            yield from (arc(at, at, BACKOFF, BACKOFF) for at in JUNCTIONS if at != before_pause)
        yield str(WORD_START)

    def _symbol(self, number: int) -> str:
        return f"#{number}" if self._disambiguates else EPSILON

    def _paths(self, unit: str, phones: Phones, symbol: str, cost: float) -> Iterator[str]:
        """The arcs of one pronunciation. All its positions share the states between its phones."""
        # Each state comes with whether it is at an edge of the word.
        positions = self._marking.positions(unit)
        sources = {WORD_START if initial else INSIDE: initial for initial, _ in positions}
        targets = {BETWEEN_WORDS if final else INSIDE: final for _, final in positions}
        if self._disambiguates:
            detours = {next(self._new_states): target for target in targets}
            yield from (arc(state, target, symbol, EPSILON) for state, target in detours.items())
            targets = {state: targets[target] for state, target in detours.items()}
        inner = [{next(self._new_states): False} for _ in phones[1:]]
        for phone, (before, after) in zip(
            phones, pairwise([sources, *inner, targets]), strict=True
        ):
            for (source, is_initial), (target, is_final) in product(before.items(), after.items()):
                yield arc(source, target, phone + SUFFIXES[is_initial, is_final], unit, cost)
            unit, cost = EPSILON, 0  # only the first phone's arcs carry them


def arc(source: int, target: int, phone: str, unit: str, cost: float = 0) -> str:
    """The line of an arc."""
    return f"{source} {target} {phone} {unit}" + (f" {cost:.6g}" if cost else "")
