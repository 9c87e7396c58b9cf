"""Language models over the morphs or letters of a word: sampling words, and interpolation.

A model maps a state, which stands for the symbols so far, to a distribution over the next symbol.
The caller owns the states, so threads may share a model. Every word is closed by the symbol END.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._memory cimport Buffer
from morfcore.core._random cimport uniform
from morfcore.core._strings cimport Strings


cdef class LanguageModel:
    """The base class, whose only word is empty. Subclasses override the first four methods."""

    cdef void start(self, char* state) noexcept nogil:
        """Write the state that comes before a word."""

    cdef void advance(self, const char* state, int32_t symbol, char* after) noexcept nogil:
        """Write to `after` the state that follows `symbol`. The two states must not overlap."""

    cdef double probability(self, char* state, int32_t symbol) noexcept nogil:
        """P(symbol | state)."""
        return 1 if symbol == END else 0

    cdef int32_t draw(self, char* state, uint64_t* random) noexcept nogil:
        """A random next symbol."""
        return END

    cdef int check(self, const int32_t[::1] text) except -1:
        """Refuse ids that are no symbol's."""
        cdef Py_ssize_t i
        for i in range(text.shape[0]):
            if not 0 <= text[i] < self.symbols.size:
                raise ValueError(f"no symbol has the id {text[i]}")
        return 0

    def distribution(self, const int32_t[::1] history not None):
        """The probability of each symbol after these symbols of a word."""
        cdef Buffer memory = Buffer()
        cdef char* state = <char*>memory.reserve(2 * self.state_size)
        cdef char* spare = state + self.state_size
        cdef Py_ssize_t i
        self.check(history)
        self.start(state)
        for i in range(history.shape[0]):
            self.advance(state, history[i], spare)
            state, spare = spare, state
        return [self.probability(state, i) for i in range(self.symbols.size)]

    def sample(self, Py_ssize_t count, uint64_t seed):
        """Draw words independently. Those of more than MOST_BYTES are left out."""
        cdef Strings words = Strings(), symbols = self.symbols
        cdef Buffer memory = Buffer()
        cdef char* first = <char*>memory.reserve(3 * self.state_size)
        cdef char* even = first + self.state_size  # later states alternate between these two
        cdef char* odd = even + self.state_size
        cdef char* state
        cdef char* after
        cdef uint8_t text[MOST_BYTES]
        cdef Py_ssize_t size
        cdef int32_t symbol
        with nogil:
            self.start(first)
            for _ in range(count):
                state, size = first, 0
                symbol = self.draw(state, &seed)
                while symbol != END and size + symbols.width(symbol) <= MOST_BYTES:
                    memcpy(text + size, symbols.text(symbol), symbols.width(symbol))
                    size += symbols.width(symbol)
                    after = odd if state == even else even
                    self.advance(state, symbol, after)
                    state = after
                    symbol = self.draw(state, &seed)
                if symbol == END:
                    words.append(text, size)
        return words


@cython.final
cdef class Interpolation(LanguageModel):
    """weight × P_one + (1 - weight) × P_other, symbol by symbol. A state is theirs, end to end."""

    cdef LanguageModel one, other
    cdef double weight  # the weight of `one` in the interpolation

    def __cinit__(self, LanguageModel one not None, LanguageModel other not None, double weight):
        if one.symbols is not other.symbols:
            raise ValueError("the models must share their symbols")
        self.one, self.other, self.weight = one, other, weight
        self.symbols = one.symbols
        self.state_size = one.state_size + other.state_size

    cdef void start(self, char* state) noexcept nogil:
        self.one.start(state)
        self.other.start(state + self.one.state_size)

    cdef void advance(self, const char* state, int32_t symbol, char* after) noexcept nogil:
        self.one.advance(state, symbol, after)
        self.other.advance(state + self.one.state_size, symbol, after + self.one.state_size)

    cdef double probability(self, char* state, int32_t symbol) noexcept nogil:
        cdef double other = self.other.probability(state + self.one.state_size, symbol)
        return self.weight * self.one.probability(state, symbol) + (1 - self.weight) * other

    cdef int32_t draw(self, char* state, uint64_t* random) noexcept nogil:
        if uniform(random) < self.weight:
            return self.one.draw(state, random)
        return self.other.draw(state + self.one.state_size, random)
