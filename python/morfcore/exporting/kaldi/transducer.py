"""The lexicon transducer L, from phones to units, in OpenFst's text format.

Kaldi's own L takes each unit for a word. In this one, units join only into whole words, a pause
comes only between words, and phones have their positions in the word (Smit, Virpioja and Kurimo
2017). A silent unit, to which the dictionary gives the silence phone, may also have no phones.
"""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import count, pairwise, product
from math import log

from morfcore.expansion.pronunciation.dictionary import Dictionary
from morfcore.expansion.pronunciation.phone_set import Phones
from morfcore.exporting.kaldi.marking import Marking, Position

EPSILON, BACKOFF = "<eps>", "#0"
PAUSE_COST = log(2)  # a pause is as likely as none, which is the default of prepare_lang.sh
# By whether a phone is the first of its word, and whether it is the last.
SUFFIXES = {(True, True): "_S", (True, False): "_B", (False, False): "_I", (False, True): "_E"}

# These are the states between units. No silent unit follows another, since Kaldi's decoders
# cannot take a cycle without phones.
BETWEEN_WORDS = 0  # the start state, before the optional pause
WORD_START = 1
AFTER_SILENT_START = 2  # the word's first phone is still to come
INSIDE = 3
AFTER_SILENT_INSIDE = 4
BEFORE_SILENT_END = 5  # the word's last phone is past
JUNCTIONS = range(6)

# By whether a unit is initial: the states that it leaves, and whether its first phone is initial.
SOURCES = {
    True: {WORD_START: True},
    False: {AFTER_SILENT_START: True, INSIDE: False, AFTER_SILENT_INSIDE: False},
}
# By whether a unit is final: the states that it reaches, and whether its last phone is final.
TARGETS = {True: {BETWEEN_WORDS: True}, False: {INSIDE: False, BEFORE_SILENT_END: True}}
SILENT_ARCS = {
    Position(True, False): (WORD_START, AFTER_SILENT_START),
    Position(False, False): (INSIDE, AFTER_SILENT_INSIDE),
    Position(False, True): (BEFORE_SILENT_END, BETWEEN_WORDS),
}


class LexiconTransducer:
    """L for a dictionary of units, with disambiguation symbols or without.

    The nth unit with the same phones ends in the symbol #n. prepare_lang.sh numbers homophones
    too, so its phones.txt has all these symbols.
    """

    def __init__(
        self,
        entries: Dictionary,
        silent_units: Container[str],
        marking: Marking,
        disambiguates: bool,
    ) -> None:
        self._entries, self._marking, self._disambiguates = entries, marking, disambiguates
        self._silence, self._silent_units = entries.phone_set.silence, silent_units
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
        sources: dict[int, bool] = {}
        targets: dict[int, bool] = {}
        is_silent = phones == self._silence and unit in self._silent_units
        for position in self._marking.positions(unit):
            sources |= SOURCES[position.is_initial]
            targets |= TARGETS[position.is_final]
            if is_silent and position in SILENT_ARCS:
                yield arc(*SILENT_ARCS[position], symbol, unit, cost)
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
