"""A class n-gram model, and the exchange algorithm that finds its classes.

    P(w | h) = P(w | class of w) P(class of w | the classes of h)        (Brown et al. 1992)

The exchange algorithm (Kneser and Ney 1993) moves each symbol to the class that most raises the
likelihood of a class bigram model. Apart from a constant, that is

    Σ N(c, d) log N(c, d) - 2 Σ N(c) log N(c)

where N counts classes and their pairs in the text. END is alone in class 0, and never moves.
"""

cimport cython
from libc.math cimport log
from libc.stdint cimport int32_t, uint64_t

from morfcore.core._index cimport NONE
from morfcore.core._random cimport uniform
from morfcore.core._strings cimport Strings
from morfcore.expansion._language_model cimport END, LanguageModel

from array import array

cdef double LEAST_GAIN = 1e-6  # a move must gain more than rounding can, or moves might never end


@cython.final
cdef class Exchange:
    """The classes of a text's symbols. The counts always agree with `classes`."""

    cdef readonly int32_t[::1] classes  # by symbol
    cdef int32_t size                   # the number of classes
    cdef const int32_t[::1] text
    cdef int32_t[::1] last, earlier     # a symbol's last place in the text, and each one's previous
    cdef int32_t[::1] unigrams, pairs    # N(c), and N(c, d) at [c * size + d]
    cdef double[::1] n_log_n
    # Of the symbol that is being moved:
    cdef int32_t[::1] before, after     # how often each class is its neighbour
    cdef int32_t count, doubled         # how often it occurs, and follows itself
    cdef double[::1] gains              # the gain in log-likelihood from joining each class

    def __cinit__(self, const int32_t[::1] text not None, int32_t symbols, int32_t size):
        """`text` is words end to end, each closed by END. Symbols start in the classes in turn."""
        cdef Py_ssize_t i, length = text.shape[0]
        if not 2 <= size <= min(symbols, 1 << 15) or not length or text[length - 1] != END:
            raise ValueError("there must be whole words, and from 2 classes to one a symbol")
        self.text, self.size = text, size
        self.classes = array("i", [0, *[1 + i % (size - 1) for i in range(symbols - 1)]])
        self.last, self.earlier = array("i", [NONE]) * symbols, array("i", [NONE]) * length
        self.unigrams, self.pairs = array("i", [0]) * size, array("i", [0]) * (size * size)
        self.before, self.after = array("i", [0]) * size, array("i", [0]) * size
        self.gains = array("d", [0]) * size
        self.n_log_n = array("d", [0]) * (length + 1)
        for i in range(length):
            if not 0 <= text[i] < symbols:
                raise ValueError(f"no symbol has the id {text[i]}")
            self.earlier[i], self.last[text[i]] = self.last[text[i]], i
            self.unigrams[self.classes[text[i]]] += 1
            self.pairs[self.classes[self.previous(i)] * size + self.classes[text[i]]] += 1
            self.n_log_n[i + 1] = (i + 1) * log(i + 1)

    def improve(self):
        """Offer each symbol a move, and return how many moved."""
        cdef int32_t symbol, old, moved = 0
        with nogil:
            for symbol in range(END + 1, self.classes.shape[0]):
                old = self.classes[symbol]
                if self.last[symbol] == NONE:
                    continue
                self.count_neighbours(symbol)
                self.add_to(old, -1)
                if self.unigrams[old]:  # a class is never left empty
                    self.classes[symbol] = self.best_class(old)
                self.add_to(self.classes[symbol], 1)
                moved += self.classes[symbol] != old
        return moved

    cdef inline int32_t previous(self, Py_ssize_t place) noexcept nogil:
        return self.text[place - 1] if place else END

    cdef void count_neighbours(self, int32_t symbol) noexcept nogil:
        cdef int32_t place = self.last[symbol]
        self.before[:] = 0
        self.after[:] = 0
        self.count = self.doubled = 0
        while place != NONE:
            self.count += 1
            if self.previous(place) == symbol:
                self.doubled += 1
            else:
                self.before[self.classes[self.previous(place)]] += 1
            if self.text[place + 1] != symbol:
                self.after[self.classes[self.text[place + 1]]] += 1
            place = self.earlier[place]

    cdef void add_to(self, int32_t target, int sign) noexcept nogil:
        """Add the symbol's counts to a class, or take them away."""
        cdef int32_t other
        for other in range(self.size):
            self.pairs[other * self.size + target] += sign * self.before[other]
            self.pairs[target * self.size + other] += sign * self.after[other]
        self.pairs[target * self.size + target] += sign * self.doubled
        self.unigrams[target] += sign * self.count

    cdef inline double growth(self, int32_t count, int32_t added) noexcept nogil:
        return self.n_log_n[count + added] - self.n_log_n[count]

    cdef int32_t best_class(self, int32_t best) noexcept nogil:
        """The class that gains most by taking the symbol; `best` wins a tie."""
        cdef int32_t target, other, inside, size = self.size
        for target in range(size):
            inside = self.before[target] + self.after[target] + self.doubled
            self.gains[target] = self.growth(self.pairs[target * size + target], inside)
            self.gains[target] -= 2 * self.growth(self.unigrams[target], self.count)
        for other in range(size):
            if self.before[other] or self.after[other]:
                for target in range(size):
                    if target != other:
                        self.gains[target] += (
                            self.growth(self.pairs[other * size + target], self.before[other])
                            + self.growth(self.pairs[target * size + other], self.after[other])
                        )
        for target in range(1, size):
            if self.gains[target] > self.gains[best] + LEAST_GAIN:
                best = target
        return best


@cython.final
cdef class ClassNGram(LanguageModel):
    """A state is that of `sequence`, the model whose symbols are the classes."""

    cdef LanguageModel sequence
    cdef int32_t[::1] classes    # by symbol
    cdef double[::1] shares      # P(symbol | its class)
    cdef int32_t[::1] members    # the symbols, class by class
    cdef int32_t[::1] starts     # where each class starts in `members`
    cdef double[::1] cumulative  # the sum of a class's shares up to each member

    def __cinit__(self, Strings symbols not None, counts, classes, LanguageModel sequence not None):
        """`counts` and `classes` have a number for each symbol."""
        self.symbols, self.sequence, self.state_size = symbols, sequence, sequence.state_size
        self.classes = array("i", classes)
        sequence.check(self.classes)
        if not len(counts) == len(classes) == symbols.size:
            raise ValueError("each symbol needs a count and a class")
        groups = [[] for _ in range(sequence.symbols.size)]
        for symbol, group in enumerate(classes):
            groups[group].append(symbol)
        if not all(groups) or groups[END] != [END]:
            raise ValueError("every class needs a member, and END a class of its own")
        self.shares = array("d", [0]) * symbols.size
        members, starts, cumulative = array("i"), array("i", [0]), array("d")
        for group in groups:
            total, so_far = sum([counts[symbol] for symbol in group]), 0
            for symbol in group:
                so_far += counts[symbol]
                self.shares[symbol] = <double>counts[symbol] / <double>total
                cumulative.append(<double>so_far / <double>total)
            members.extend(group)
            starts.append(len(members))
        self.members, self.starts, self.cumulative = members, starts, cumulative

    cdef void start(self, char* state) noexcept nogil:
        self.sequence.start(state)

    cdef void advance(self, const char* state, int32_t symbol, char* after) noexcept nogil:
        self.sequence.advance(state, self.classes[symbol], after)

    cdef double probability(self, char* state, int32_t symbol) noexcept nogil:
        return self.shares[symbol] * self.sequence.probability(state, self.classes[symbol])

    cdef int32_t draw(self, char* state, uint64_t* random) noexcept nogil:
        cdef int32_t group = self.sequence.draw(state, random)
        cdef int32_t middle, low = self.starts[group], high = self.starts[group + 1] - 1
        cdef double point = uniform(random)
        while low < high:
            middle = (low + high) // 2
            if self.cumulative[middle] > point:
                high = middle
            else:
                low = middle + 1
        return self.members[low]
