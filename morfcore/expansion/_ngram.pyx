"""An interpolated, modified Kneser-Ney n-gram model of any order (Chen and Goodman 1998).

    P(w|h) = (a(hw) - D(a(hw))) / a(h·) + γ(h) P(w|h')        γ(h) = Σ_w D(a(hw)) / a(h·)

h' is the history h without its oldest symbol, a is the adjusted count, and D is one of an order's
three discounts. Unigrams interpolate with the uniform distribution. An n-gram's id is greater than
those of its history and of its shorter form, so one pass over the histories estimates them all.
"""

cimport cython
from libc.math cimport fabs, llrint, log10
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.core._pairs cimport Pairs
from morfcore.core._random cimport uniform
from morfcore.core._strings cimport Strings
from morfcore.expansion._language_model cimport END, MOST_BYTES, LanguageModel

cdef enum:
    EMPTY = 0  # the n-gram of no symbols
    START = 1  # the unigram that comes before a word
    FIRST_COUNTED = 2  # the id of the first n-gram that comes from the text

cdef enum:
    DISCOUNTS = 3  # an order has one each for the counts 1, 2, and 3 or more
    ROW = DISCOUNTS + 2  # the width of the discount table; estimates use counts up to 4

cdef enum:  # of the ARPA format
    DECIMALS = 7
    SECTION_BYTES = 1 << 20

cdef double ARPA_ZERO = -99  # the format's stand-in for log 0
LOG_ZERO = ARPA_ZERO

cdef struct Gram:
    double probability  # P(the last symbol | the others)
    double backoff      # γ, the weight of the shorter history when this is the history
    int32_t count       # a: raw at the top order and after START, else of distinct left neighbours
    int32_t shorter     # the id of the n-gram without its oldest symbol
    int32_t length      # in symbols
    int32_t first       # where its followers start; they end at those of the next n-gram

cdef struct Follower:  # a symbol that was seen after a history
    double cumulative  # the sum of the discounted shares of the followers up to this one
    int32_t symbol
    int32_t gram  # the id of the n-gram of the history and this symbol


cdef inline double discount_of(const Gram* gram, const double* discounts) noexcept nogil:
    return discounts[ROW * gram.length + min(gram.count, DISCOUNTS)]


cdef int by_probability(const void* one, const void* other) noexcept nogil:
    """For followers that hold their probability in place of `cumulative`."""
    cdef const Follower* a = <const Follower*>one
    cdef const Follower* b = <const Follower*>other
    if a.cumulative != b.cumulative:
        return 1 if a.cumulative < b.cumulative else -1
    return a.symbol - b.symbol


cdef int write_log(Output output, double probability) except -1 nogil:
    """As the ARPA format has it. printf would be slower, and would heed the locale."""
    cdef double value = log10(probability) if probability > 0 else ARPA_ZERO
    cdef int64_t digits = llrint(fabs(value) * 10.0 ** <int>DECIMALS)
    cdef uint8_t fraction[DECIMALS]
    cdef int place
    for place in range(DECIMALS - 1, -1, -1):
        fraction[place] = c'0' + digits % 10
        digits //= 10
    if value < 0:
        output.write_letter(c'-')
    output.write_number(digits)
    output.write_letter(c'.')
    return output.write(fraction, DECIMALS)


@cython.final
cdef class NGram(LanguageModel):
    """A state is the id of the longest n-gram that ends the history."""

    cdef readonly int order
    cdef Pairs pairs  # each n-gram's history and last symbol
    cdef Gram* grams  # by id
    cdef Follower* followers  # by history, and then the most probable first
    cdef Buffer gram_memory, follower_memory

    def __cinit__(self, Strings symbols not None, const int32_t[::1] text not None, int order):
        """`text` is words end to end, each closed by END."""
        cdef int32_t gram, history
        cdef Py_ssize_t i
        if order < 1:
            raise ValueError("the order must be positive")
        self.symbols, self.order = symbols, order
        self.state_size = 8  # an id, padded
        self.check(text)
        if not 0 < text.shape[0] <= INT32_MAX:
            raise ValueError("there must be a text, of fewer than 2^31 symbols")
        self.pairs, self.gram_memory, self.follower_memory = Pairs(), Buffer(), Buffer()
        self.grams = <Gram*>self.gram_memory.reserve(FIRST_COUNTED * sizeof(Gram))
        self.pairs.append(NONE, NONE)  # EMPTY
        self.pairs.append(EMPTY, NONE)  # START
        self.grams[START].length = 1
        with nogil:
            history = self.as_history(START)
            for i in range(text.shape[0]):
                gram = self.insert(history, text[i])
                self.grams[gram].count += 1
                history = self.as_history(START if text[i] == END else gram)
        for i in range(symbols.size):
            if self.pairs.find(EMPTY, i) == NONE:
                self.insert(EMPTY, i)  # with no count, it has only its uniform share
        self.estimate()

    cdef inline int32_t as_history(self, int32_t gram) noexcept nogil:
        """The n-gram, cut to the order less one."""
        return self.grams[gram].shorter if self.grams[gram].length == self.order else gram

    cdef int32_t insert(self, int32_t history, int32_t symbol) except -1 nogil:
        """The id of an n-gram. A new one counts as a left neighbour of its shorter form."""
        cdef int32_t shorter = EMPTY, gram = self.pairs.find(history, symbol)
        if gram == NONE:
            if history != EMPTY:
                shorter = self.insert(self.grams[history].shorter, symbol)
                self.grams[shorter].count += 1
            gram = self.pairs.append(history, symbol)
            self.grams = <Gram*>self.gram_memory.reserve((gram + 1) * sizeof(Gram))
            self.grams[gram].shorter = shorter
            self.grams[gram].length = self.grams[history].length + 1
        return gram

    cdef int estimate(self) except -1:
        """Turn the counts into probabilities and back-off weights, and list the followers."""
        cdef Buffer discount_memory = Buffer()
        cdef double* discounts = self.discounts(discount_memory)
        cdef int32_t history, size = self.pairs.size
        self.grams = <Gram*>self.gram_memory.reserve((size + 1) * sizeof(Gram))
        self.followers = <Follower*>self.follower_memory.reserve(size * sizeof(Follower))
        self.grams[EMPTY].probability = 1.0 / self.symbols.size
        with nogil:
            self.list_followers()
            for history in range(size):
                self.estimate_after(self.grams + history, discounts)
        return 0

    cdef void list_followers(self) noexcept nogil:
        """Give each history its range of followers, by a counting sort."""
        cdef Gram* history
        cdef int32_t id
        for id in range(FIRST_COUNTED, self.pairs.size):
            self.grams[self.pairs.items[id].first].first += 1
        for id in range(self.pairs.size):
            self.grams[id + 1].first += self.grams[id].first
        for id in range(self.pairs.size - 1, FIRST_COUNTED - 1, -1):
            history = self.grams + self.pairs.items[id].first
            history.first -= 1
            self.followers[history.first] = Follower(0, self.pairs.items[id].second, id)

    cdef void estimate_after(self, Gram* history, const double* discounts) noexcept nogil:
        """Estimate γ and the followers of one history, sort those, and accumulate their shares."""
        cdef Follower* followers = self.followers + history.first
        cdef int32_t i, count = history[1].first - history.first
        cdef double total = 0, discounted = 0, shares = 0
        cdef Gram* gram
        for i in range(count):
            gram = self.grams + followers[i].gram
            total += gram.count
            discounted += discount_of(gram, discounts)
        history.backoff = discounted / total if total else 1
        for i in range(count):
            gram = self.grams + followers[i].gram
            gram.probability = (gram.count - discount_of(gram, discounts)) / total
            gram.probability += history.backoff * self.grams[gram.shorter].probability
            followers[i].cumulative = gram.probability
        if count > 1:
            qsort(followers, count, sizeof(Follower), by_probability)
        for i in range(count):
            gram = self.grams + followers[i].gram
            shares += (gram.count - discount_of(gram, discounts)) / total
            followers[i].cumulative = shares

    cdef double* discounts(self, Buffer memory) except NULL:
        """Leave-one-out estimates of D_j, at [ROW * length + j].

        D_j = j - (j + 1) Y n_(j+1) / n_j with Y = n_1 / (n_1 + 2 n_2), where n_j is the number of
        n-grams of that length with the count j. Each D_j takes the place of n_j in the table.
        """
        cdef double* table = <double*>memory.reserve(ROW * (self.order + 1) * sizeof(double))
        cdef double* n
        cdef double y, discount
        cdef int32_t id, length, j
        for id in range(FIRST_COUNTED, self.pairs.size):
            if 0 < self.grams[id].count < ROW:
                table[ROW * self.grams[id].length + self.grams[id].count] += 1
        for length in range(1, self.order + 1):
            n = table + ROW * length
            y = n[1] / (n[1] + 2 * n[2]) if n[1] and n[2] else 0
            for j in range(1, DISCOUNTS + 1):
                if y > 0 and n[j] > 0:
                    discount = j - (j + 1) * y * n[j + 1] / n[j]
                else:  # too few n-grams for an estimate
                    discount = j / 2.0
                n[j] = min(max(discount, 0.1), j - 0.2)  # VariKN's bounds
        return table

    cdef void start(self, char* state) noexcept nogil:
        (<int32_t*>state)[0] = self.as_history(START)

    cdef void advance(self, const char* state, int32_t symbol, char* after) noexcept nogil:
        cdef double weight = 1
        (<int32_t*>after)[0] = self.as_history(self.longest((<int32_t*>state)[0], symbol, &weight))

    cdef double probability(self, char* state, int32_t symbol) noexcept nogil:
        cdef double weight = 1
        cdef int32_t gram = self.longest((<int32_t*>state)[0], symbol, &weight)
        return weight * self.grams[gram].probability

    cdef inline int32_t longest(
        self, int32_t history, int32_t symbol, double* weight
    ) noexcept nogil:
        """The longest n-gram that ends so; `weight` takes the cost of backing off to it."""
        cdef int32_t gram = self.pairs.find(history, symbol)
        while gram == NONE:
            weight[0] *= self.grams[history].backoff
            history = self.grams[history].shorter
            gram = self.pairs.find(history, symbol)
        return gram

    cdef int32_t draw(self, char* state, uint64_t* random) noexcept nogil:
        """Back off with probability γ, and else search the history's followers by bisection."""
        cdef Gram* history = self.grams + (<int32_t*>state)[0]
        cdef double point = uniform(random)
        while point >= 1 - history.backoff:
            if history == self.grams + EMPTY:
                return <int32_t>(uniform(random) * self.symbols.size)
            history, point = self.grams + history.shorter, uniform(random)
        cdef int32_t middle, low = history.first, high = history[1].first - 1
        while low < high:
            middle = (low + high) // 2
            if self.followers[middle].cumulative > point:
                high = middle
            else:
                low = middle + 1
        return self.followers[low].symbol

    def search(self, double least, Py_ssize_t most):
        """Spell up to `most` sequences of symbols whose probability reaches `least`."""
        cdef Strings words = Strings()
        cdef uint8_t text[MOST_BYTES]
        with nogil:
            self.extend(self.as_history(START), least, text, 0, words, most)
        return words

    cdef int extend(
        self, int32_t history, double least, uint8_t* text, Py_ssize_t size,
        Strings words, Py_ssize_t most,
    ) except -1 nogil:
        """Add the words that go on from text[:size] with a probability of at least `least`."""
        cdef int32_t i, longer = NONE
        cdef Follower* follower
        cdef double probability
        cdef Py_ssize_t width
        while least <= 1:
            for i in range(self.grams[history].first, self.grams[history + 1].first):
                follower = self.followers + i
                probability = self.grams[follower.gram].probability
                if probability < least or words.size >= most:
                    break
                if longer != NONE and self.pairs.find(longer, follower.symbol) != NONE:
                    continue  # the longer history has offered it already
                width = self.symbols.width(follower.symbol)
                if follower.symbol == END:
                    words.append(text, size)
                elif size + width <= MOST_BYTES:
                    memcpy(text + size, self.symbols.text(follower.symbol), width)
                    self.extend(
                        self.as_history(follower.gram), least / probability,
                        text, size + width, words, most,
                    )
            if history == EMPTY:
                break
            least /= self.grams[history].backoff
            longer, history = history, self.grams[history].shorter
        return 0

    def count(self, int length):
        """How many n-grams have this length."""
        cdef int32_t id, count = 0
        for id in range(self.pairs.size):
            count += self.grams[id].length == length
        return count

    def arpa_lines(self, int length, Strings names not None, bint backs_off):
        """The n-grams of a length as lines of an ARPA file, many at a time, in UTF-8.

        `names` has one for each symbol, and then one for what comes before a word.
        """
        cdef Output output = Output()
        cdef int32_t id = START
        if names.size != self.symbols.size + 1:
            raise ValueError("each symbol needs a name, and so does the start")
        while id < self.pairs.size:
            with nogil:
                while id < self.pairs.size and output.size < SECTION_BYTES:
                    if self.grams[id].length == length:
                        self.write_line(output, id, names, backs_off)
                    id += 1
            if output.size:
                yield output.take()

    cdef int write_line(
        self, Output output, int32_t gram, Strings names, bint backs_off
    ) except -1 nogil:
        write_log(output, self.grams[gram].probability)
        self.write_names(output, gram, names)
        if backs_off and self.grams[gram].backoff != 1:
            output.write_letter(c'\t')
            write_log(output, self.grams[gram].backoff)
        return output.write_letter(c'\n')

    cdef int write_names(self, Output output, int32_t gram, Strings names) except -1 nogil:
        """A tab, and an n-gram's symbols with spaces between."""
        cdef int32_t history = self.pairs.items[gram].first
        cdef int32_t name = self.symbols.size if gram == START else self.pairs.items[gram].second
        if history != EMPTY:
            self.write_names(output, history, names)
        output.write_letter(c'\t' if history == EMPTY else c' ')
        return output.write(names.text(name), names.width(name))
