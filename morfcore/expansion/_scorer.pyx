"""The probability of a word under a language model, summed over the word's segmentations.

It is the forward algorithm with a beam. Each byte position of the word has a beam of hypotheses:
the most probable segmentations of the text before it. Beams inside a letter are empty. A beam
depends only on the text before it, so words in alphabetical order share the beams of a prefix.
"""

cimport cython
from libc.math cimport exp, log
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport ROOT, Trie
from morfcore.expansion._language_model cimport END, MOST_BYTES, LanguageModel

from array import array

cdef enum:
    BEAM_WIDTH = 16
    MOST_OUTPUT_BYTES = 4096

cdef double NEGLIGIBLE = 1e-4  # a hypothesis below this share of its beam's best is pruned

cdef struct Hypothesis:
    double probability
    char* before    # the state that its last symbol followed
    int32_t symbol  # the last symbol of the segmentation

cdef struct Beam:
    Hypothesis best[BEAM_WIDTH]  # the most probable first
    int size
    char* states  # the model's state after each hypothesis


@cython.final
cdef class BeamSearch:
    """The beams of one word after another, for one thread."""

    cdef Beam* beams  # by byte position
    cdef char* states  # the model's states, BEAM_WIDTH for each beam
    cdef const uint8_t* text  # the word that was read last
    cdef Py_ssize_t size
    cdef Buffer beam_memory, state_memory

    def __cinit__(self, LanguageModel model not None):
        cdef size_t stride = BEAM_WIDTH * model.state_size
        cdef Py_ssize_t at
        self.beam_memory, self.state_memory = Buffer(), Buffer()
        self.beams = <Beam*>self.beam_memory.reserve((MOST_BYTES + 1) * sizeof(Beam))
        self.states = <char*>self.state_memory.reserve((MOST_BYTES + 1) * stride)
        for at in range(MOST_BYTES + 1):
            self.beams[at].states = self.states + at * stride
        self.beams[0].size = 1
        self.beams[0].best[0].probability = 1
        model.start(self.states)


@cython.final
cdef class Scorer:
    """Finds the ways to spell a word with a model's symbols."""

    cdef LanguageModel model
    cdef Trie trie  # holds the spellings reversed, to find those that end at a position
    cdef int32_t[::1] symbols  # in the order of the trie, those of one spelling side by side
    cdef int32_t[::1] starts   # where each spelling's symbols start in `symbols`

    def __cinit__(self, LanguageModel model not None, Strings spellings=None):
        """`spellings` may take the place of the symbols' own. Several symbols may share one."""
        cdef Strings backwards = Strings()
        cdef bytes text
        if spellings is None:
            spellings = model.symbols
        if spellings.size != model.symbols.size:
            raise ValueError("each symbol needs a spelling")
        texts = [spellings.text(id)[:spellings.width(id)][::-1] for id in range(spellings.size)]
        order = sorted(range(len(texts)), key=texts.__getitem__)
        starts = array("i")
        for place, id in enumerate(order):
            text = texts[id]
            if not place or text != texts[order[place - 1]]:
                backwards.append(text, len(text))
                starts.append(place)
        starts.append(len(order))
        self.model, self.trie = model, Trie(backwards)
        self.symbols, self.starts = array("i", order), starts

    def score(self, Strings words not None, double floor=-1e9):
        """Each word's log probability, without segmentations that fall below e^floor."""
        cdef BeamSearch search = BeamSearch(self.model)
        cdef int32_t[::1] order = sorted_ids(words, NULL)
        scores = array("d", [float("-inf")]) * words.size
        cdef double[::1] view = scores
        cdef double ended[BEAM_WIDTH]
        cdef Py_ssize_t i
        with nogil:
            for i in range(words.size):
                if words.width(order[i]) <= MOST_BYTES:
                    self.read(search, words.text(order[i]), words.width(order[i]), exp(floor))
                    view[order[i]] = log(self.end_word(search, ended))
        return scores

    def transduce(self, Strings words not None, Strings outputs not None):
        """The words' best segmentations, with each symbol written as in `outputs`.

        Gives each one's word id, its text, and its share of the word's probability.
        """
        cdef BeamSearch search = BeamSearch(self.model)
        cdef Strings texts = Strings()
        cdef double ended[BEAM_WIDTH]
        cdef double total
        cdef int32_t id, slot
        if outputs.size != self.model.symbols.size:
            raise ValueError("each symbol needs an output")
        ids, shares = array("i"), array("d")
        for id in range(words.size):
            if words.width(id) > MOST_BYTES:
                continue
            with nogil:
                self.read(search, words.text(id), words.width(id), 0)
                total = self.end_word(search, ended)
            for slot in range(search.beams[search.size].size):
                if ended[slot] > NEGLIGIBLE * total and self.spell(search, slot, outputs, texts):
                    ids.append(id)
                    shares.append(ended[slot] / total)
        return ids, texts, shares

    cdef void read(
        self, BeamSearch search, const uint8_t* text, Py_ssize_t size, double least
    ) noexcept nogil:
        """Fill the beams of a word. Those of a start that it shares with the last word stay."""
        cdef Py_ssize_t at, shared = 0
        while shared < min(size, search.size) and text[shared] == search.text[shared]:
            shared += 1
        for at in range(shared + 1, size + 1):
            search.beams[at].size = 0
            if at == size or starts_letter(text[at]):
                self.fill_beam(search.beams, text, at, least)
        search.text, search.size = text, size

    cdef double end_word(self, BeamSearch search, double* ended) noexcept nogil:
        """Write the probability of each last hypothesis with END, and return their sum."""
        cdef Beam* beam = search.beams + search.size
        cdef double total = 0
        cdef int slot
        for slot in range(beam.size):
            ended[slot] = beam.best[slot].probability * self.model.probability(
                beam.states + slot * self.model.state_size, END
            )
            total += ended[slot]
        return total

    cdef bint spell(self, BeamSearch search, int slot, Strings outputs, Strings texts) except -1:
        """Append the outputs of a last hypothesis to `texts`, unless they are too long."""
        cdef uint8_t text[MOST_OUTPUT_BYTES]
        cdef Py_ssize_t start = MOST_OUTPUT_BYTES, place = search.size * BEAM_WIDTH + slot
        cdef Hypothesis* step
        while place:  # a state's address gives the beam and slot of its hypothesis
            step = &search.beams[place // BEAM_WIDTH].best[place % BEAM_WIDTH]
            start -= outputs.width(step.symbol)
            if start < 0:
                return False
            memcpy(text + start, outputs.text(step.symbol), outputs.width(step.symbol))
            place = (step.before - search.states) // self.model.state_size
        texts.append(text + start, MOST_OUTPUT_BYTES - start)
        return True

    cdef void fill_beam(
        self, Beam* beams, const uint8_t* text, Py_ssize_t end, double least
    ) noexcept nogil:
        """Find the best segmentations of text[:end], from those of its prefixes."""
        cdef Beam* beam = beams + end
        cdef size_t stride = self.model.state_size
        cdef int32_t id, cell = ROOT
        cdef Py_ssize_t start, i
        cdef Hypothesis hypothesis
        for start in range(end - 1, -1, -1):
            cell = self.trie.step(cell, text[start])
            if cell == NONE:
                break
            id = self.trie.cells[cell].id
            if id != NONE:
                for i in range(self.starts[id], self.starts[id + 1]):
                    self.extend(beams + start, self.symbols[i], beam, least)
        for i in range(beam.size):
            hypothesis = beam.best[i]
            if hypothesis.probability < NEGLIGIBLE * beam.best[0].probability:
                beam.size = i
                break
            self.model.advance(hypothesis.before, hypothesis.symbol, beam.states + i * stride)

    cdef inline void extend(
        self, const Beam* earlier, int32_t symbol, Beam* beam, double least
    ) noexcept nogil:
        """Offer a beam each hypothesis of an earlier one, followed by a symbol."""
        cdef Hypothesis hypothesis
        cdef int slot
        hypothesis.symbol = symbol
        for slot in range(earlier.size):
            hypothesis.before = earlier.states + slot * self.model.state_size
            hypothesis.probability = earlier.best[slot].probability
            if beam.size == BEAM_WIDTH:
                least = beam.best[BEAM_WIDTH - 1].probability
            if hypothesis.probability <= least:
                break
            hypothesis.probability *= self.model.probability(hypothesis.before, symbol)
            if hypothesis.probability > least:
                admit(beam, hypothesis)


cdef inline void admit(Beam* beam, Hypothesis hypothesis) noexcept nogil:
    """Insert a hypothesis in order. A full beam loses its least probable one."""
    cdef int slot = beam.size
    beam.size = min(slot + 1, BEAM_WIDTH)
    while slot and beam.best[slot - 1].probability < hypothesis.probability:
        if slot < BEAM_WIDTH:
            beam.best[slot] = beam.best[slot - 1]
        slot -= 1
    if slot < BEAM_WIDTH:
        beam.best[slot] = hypothesis
