"""The training words as tagged morphs, and the estimation of the category HMM from them.

There is a cell for each byte of each word, and one that holds BOUNDARY between words. A morph's
tagged id is in the cell of its first byte and its other cells hold 0, so a split or a join moves
nothing. Methods that take `start` and `stop` work on that range of words.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from morfcore.core._constants cimport CATEGORIES, LONGEST_WORD, STM, ZZZ
from morfcore.core._counter cimport WordCounts
from morfcore.core._letters cimport count_letters
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._strings cimport encode
from morfcore.models._segmenter cimport Pieces, Segmenter
from morfcore.methods.categories._hmm cimport (
    BOUNDARY,
    IMPOSSIBLE,
    STATES,
    TransitionCounts,
    Transitions,
    best_predecessor,
    id_of,
    composed_tag,
    tag_of,
    with_tag,
)
from morfcore.methods.categories._lexicon cimport FIRST_MORPH, Entry, Lexicon, Parameters


@cython.final
cdef class Occurrences:
    """A growing array of occurrences."""

    def __cinit__(self):
        self.memory = Buffer()
        self.spare = Buffer()
        self.bucket_memory = Buffer()
        self.items = <Occurrence*>self.memory.reserve(sizeof(Occurrence))

    cdef uint32_t* sort(self, const int32_t* key, Py_ssize_t keys) except NULL nogil:
        """Sort by the field of the first item that `key` points to; see `counting_sort`."""
        cdef Occurrence* ordered = <Occurrence*>self.spare.reserve(self.size * sizeof(Occurrence))
        cdef uint32_t* starts = counting_sort(
            self.items, self.size, sizeof(Occurrence), key, keys, ordered, self.bucket_memory
        )
        self.items = ordered
        with gil:
            self.memory, self.spare = self.spare, self.memory
        return starts


@cython.final
cdef class TaggedCorpus:
    """The words, each cut into tagged morphs of a lexicon."""

    def __init__(self, WordCounts words not None, Lexicon lexicon not None):
        """The words must not change afterwards, and need `recut` before anything else."""
        cdef size_t cells = <size_t>words.starts[words.size] + words.size + 1
        cdef int32_t word
        if cells > INT32_MAX:
            raise OverflowError("the distinct words pass the limit of 2 GB")
        self.words = words
        self.lexicon = lexicon
        self.uses = Occurrences()
        self.cell_memory = Buffer()
        self.weight_memory = Buffer()
        self.annotated_memory = Buffer()
        self.neighbour_memory = Buffer()
        self.seen_memory = Buffer()
        self.cells = <int32_t*>self.cell_memory.reserve(cells * sizeof(int32_t))
        self.weights = <double*>self.weight_memory.reserve(words.size * sizeof(double))
        self.annotated = <uint8_t*>self.annotated_memory.reserve(words.size)
        self.cells[0] = BOUNDARY
        for word in range(words.size):
            self.cells[self.first_cell(word + 1) - 1] = BOUNDARY
            if count_letters(words.text(word), words.width(word)) <= LONGEST_WORD:
                self.weights[word] = words.count(word)
            else:
                self.cells[self.first_cell(word)] = BOUNDARY  # so it reads as having no morphs

    def recut(
        self, Segmenter segmenter not None, int32_t start, int32_t stop, bint split_hyphens=False
    ):
        """Take a segmenter's cuts, and its tags if it has any. Annotated words keep theirs.

        With `split_hyphens`, each hyphen becomes a morph of its own.
        """
        cdef Pieces pieces = Pieces()
        cdef bint tagged = segmenter.labels is not None
        cdef const uint8_t* text
        cdef uint32_t begin, end
        cdef int32_t word
        cdef Py_ssize_t i
        cdef int tag
        with nogil:
            for word in range(start, stop):
                if self.annotated[word] or not self.weights[word]:
                    continue
                text = self.words.text(word)
                begin = 0
                segmenter.split(text, self.words.width(word), pieces)
                for i in range(pieces.size):
                    tag = pieces.items[i].category if tagged else STM
                    while begin < pieces.items[i].end:
                        end = pieces.items[i].end
                        if split_hyphens:
                            end = next_hyphen_cut(text, begin, end)
                        self.put(word, begin, end, tag)
                        begin = end

    def annotate(self, morphs, double weight):
        """Fix the cuts of a word of the corpus, and add `weight` to it. Return their cost."""
        cdef bytes text = encode("".join(morphs))
        cdef int32_t word = self.words.intern(text, len(text))
        cdef uint32_t start = 0
        cdef Py_ssize_t changed = 0
        if not self.weights[word]:
            return 0.0
        self.annotated[word] = True
        self.weights[word] = self.words.count(word) + weight
        for morph in morphs:
            self.put(word, start, start + len(encode(morph)), STM)
            start += len(encode(morph))
        return self.retag_word(word, &changed)

    cdef int put(self, int32_t word, uint32_t start, uint32_t end, int tag) except -1 nogil:
        """Make these bytes of a word one morph."""
        cdef int32_t* cells = self.cells + self.first_cell(word)
        cdef int32_t id = self.lexicon.intern(self.words.text(word) + start, end - start)
        cells[start] = with_tag(id, tag)
        memset(cells + start + 1, 0, (end - start - 1) * sizeof(int32_t))
        return 0

    def retag(self, int32_t start, int32_t stop):
        """Give each word its most probable tags. Return how many words changed."""
        cdef Py_ssize_t changed = 0
        cdef int32_t word
        with nogil:
            for word in range(start, stop):
                self.retag_word(word, &changed)
        return changed

    cdef double retag_word(self, int32_t word, Py_ssize_t* changed) noexcept nogil:
        """Viterbi tagging. Return the cost; if the tags are new, count the word in `changed`."""
        cdef const Transitions* transitions = &self.lexicon.transitions
        cdef uint32_t morph_cells[LONGEST_WORD]
        cdef uint8_t before[LONGEST_WORD][CATEGORIES]
        cdef double costs[STATES]
        cdef double following[CATEGORIES]
        cdef const Entry* entry
        cdef uint32_t at = self.first_cell(word)
        cdef int tag, count = 0
        cdef uint8_t last
        cdef bint differs = False
        for tag in range(STATES):
            costs[tag] = 0 if tag == BOUNDARY else INFINITY
        while self.cells[at] != BOUNDARY:
            entry = &self.lexicon.entries[id_of(self.cells[at])]
            for tag in range(CATEGORIES):
                following[tag] = best_predecessor(transitions, costs, tag, &before[count][tag])
                following[tag] += entry.emission[tag] if entry.count else IMPOSSIBLE
            memcpy(costs, following, sizeof(following))
            costs[BOUNDARY] = INFINITY
            if self.annotated[word]:
                costs[ZZZ] += IMPOSSIBLE
            morph_cells[count] = at
            count += 1
            at = self.after(at)
        cdef double cost = best_predecessor(transitions, costs, BOUNDARY, &last)
        while count:
            count -= 1
            at = morph_cells[count]
            if tag_of(self.cells[at]) != last:
                differs = True
            self.cells[at] = with_tag(id_of(self.cells[at]), last)
            last = before[count][last]
        if differs:
            changed[0] += 1
        return cost

    def count_morphs(self):
        """Count the morphs and find their perplexities, after the cuts have changed."""
        cdef Lexicon lexicon = self.lexicon
        cdef uint32_t* starts
        cdef Occurrence* uses
        cdef Py_ssize_t i, count
        cdef double weight
        cdef int32_t id
        with nogil:
            starts = self.sort_uses()
            lexicon.tokens = lexicon.types = 0
            for id in range(lexicon.strings.size):
                lexicon.entries[id].count = 0
            for id in range(FIRST_MORPH, lexicon.strings.size):
                uses = self.uses.items + starts[id]
                count = starts[id + 1] - starts[id]
                weight = 0
                for i in range(count):
                    weight += self.weights[uses[i].word]
                if count:
                    lexicon.recount(id, weight)
                lexicon.set_perplexities(
                    &lexicon.entries[id],
                    self.perplexity(uses, count, PRECEDING),
                    self.perplexity(uses, count, FOLLOWING),
                )

    cdef uint32_t* sort_uses(self) except NULL nogil:
        """List the uses of all morphs, grouped by id. Return where those of each id start."""
        cdef int32_t word
        cdef uint32_t at
        self.uses.size = 0
        for word in range(self.words.size):
            at = self.first_cell(word)
            while self.cells[at] != BOUNDARY:
                self.uses.add(Occurrence(at, word, id_of(self.cells[at]), 0))
                at = self.after(at)
        return self.uses.sort(&self.uses.items.group, self.lexicon.strings.size)

    cdef double perplexity(
        self, const Occurrence* uses, Py_ssize_t count, Neighbour neighbour
    ) except -1 nogil:
        """The exponential of the entropy of the morph that neighbours these uses."""
        if count < 2:
            return 1
        cdef const Parameters* parameters = &self.lexicon.parameters
        cdef size_t ids = self.lexicon.strings.size
        self.neighbour_counts = <double*>self.neighbour_memory.reserve(ids * sizeof(double))
        cdef int32_t* seen = <int32_t*>self.seen_memory.reserve(ids * sizeof(int32_t))
        cdef Py_ssize_t i, distinct = 0
        cdef double total = 0, terms = 0
        cdef uint32_t at
        cdef int32_t id
        for i in range(count):
            prefetch(&self.cells[uses[min(i + 8, count - 1)].cell])
            if neighbour == PRECEDING:
                at = self.before(uses[i].cell)
            else:
                at = self.after(uses[i].cell)
                if neighbour == FOLLOWING_PAIR:
                    at = self.after(at)
            id = id_of(self.cells[at])
            if not self.neighbour_counts[id]:
                seen[distinct] = id
                distinct += 1
            self.neighbour_counts[id] += self.weights[uses[i].word] if parameters.by_tokens else 1
        for i in range(distinct):
            id = seen[i]
            # The word boundary, whose id is 0, is a neighbour too.
            if id == 0 or self.lexicon.entries[id].letters >= parameters.shortest_neighbour:
                total += self.neighbour_counts[id]
                terms += self.lexicon.x_log_x(self.neighbour_counts[id])
            self.neighbour_counts[id] = 0
        return exp(log(total) - terms / total) if total else 1

    def estimate(self, bint from_tags=False, bint nonmorphemes=True):
        """Set the HMM's probabilities from the tagged words; see `Lexicon.estimate_emissions`."""
        cdef TransitionCounts pairs
        with nogil:
            self.count_tags(&pairs)
            self.lexicon.estimate_emissions(from_tags, nonmorphemes)
            self.lexicon.estimate_transitions(&pairs)

    def estimate_untagged(self):
        """Set the probabilities for the first tagging, in which a tag ignores the one before."""
        cdef TransitionCounts pairs
        cdef double words = 0
        cdef int before, tag
        with nogil:
            self.count_tags(&pairs)
            self.lexicon.estimate_emissions(False, True)
            for tag in range(CATEGORIES):
                words += pairs.count[BOUNDARY][tag]
            for before in range(STATES):
                pairs.count[before][BOUNDARY] = words
                for tag in range(CATEGORIES):
                    pairs.count[before][tag] = self.lexicon.tag_totals[tag]
            self.lexicon.estimate_transitions(&pairs)

    cdef void count_tags(self, TransitionCounts* pairs) noexcept nogil:
        """Count each morph's tags into its entry, and the transitions into `pairs`."""
        cdef Entry* entries = self.lexicon.entries
        cdef int32_t id, word
        cdef uint32_t at
        cdef int last
        memset(pairs, 0, sizeof(TransitionCounts))
        for id in range(self.lexicon.strings.size):
            memset(entries[id].tag_counts, 0, CATEGORIES * sizeof(double))
        for id in range(self.lexicon.strings.size):
            if entries[id].count and entries[id].left:
                entries[id_of(entries[id].left)].tag_counts[tag_of(entries[id].left)] += 1
                entries[id_of(entries[id].right)].tag_counts[tag_of(entries[id].right)] += 1
        for word in range(self.words.size):
            at = self.first_cell(word)
            last = BOUNDARY
            while self.cells[at] != BOUNDARY:
                pairs.count[last][tag_of(self.cells[at])] += self.weights[word]
                last = tag_of(self.cells[at])
                entries[id_of(self.cells[at])].tag_counts[last] += self.weights[word]
                at = self.after(at)
            pairs.count[last][BOUNDARY] += self.weights[word]

    def expand(self, bint everything):
        """Replace morphs by their parts, always or where those fit the tag; then unlink them."""
        cdef uint32_t at
        cdef int32_t id
        with nogil:
            for at in range(self.first_cell(self.words.size)):
                if id_of(self.cells[at]):
                    self.expand_left(at, everything)
            for id in range(self.lexicon.strings.size):
                self.lexicon.entries[id].left = self.lexicon.entries[id].right = 0

    cdef void expand_left(self, uint32_t at, bint everything) noexcept nogil:
        """Expand a morph and its left parts. The caller's scan comes to the right ones."""
        cdef Entry* entry = &self.lexicon.entries[id_of(self.cells[at])]
        if entry.left and (
            everything
            or tag_of(self.cells[at]) == composed_tag(tag_of(entry.left), tag_of(entry.right))
        ):
            self.cells[at] = entry.left
            self.cells[at + self.lexicon.strings.width(id_of(entry.left))] = entry.right
            self.expand_left(at, everything)

    def join_nonmorphemes(self, int32_t start, int32_t stop):
        """Join the shortest non-morpheme of each word to a neighbour. Count the joins."""
        cdef Py_ssize_t joined = 0
        cdef int32_t word
        with nogil:
            for word in range(start, stop):
                joined += self.join_nonmorpheme(word)
        return joined

    cdef int join_nonmorpheme(self, int32_t word) except -1 nogil:
        """Join one word's shortest non-morpheme. Return the number of joins, 0 or 1.

        The best neighbour is a non-morpheme, then a stem; of equals, the shorter.
        """
        cdef const int32_t* cells = self.cells
        cdef uint32_t first = self.first_cell(word), at = first, middle, end
        cdef uint32_t best_start = 0, best_end = 0
        cdef int32_t nonmorpheme, other
        cdef int rank, best_rank = INT32_MAX
        while cells[at] != BOUNDARY and cells[self.after(at)] != BOUNDARY:
            middle = self.after(at)
            end = self.after(middle)
            nonmorpheme, other = cells[at], cells[middle]
            if tag_of(nonmorpheme) != ZZZ:
                nonmorpheme, other = other, nonmorpheme
            if tag_of(nonmorpheme) == ZZZ and not self.has_hyphen(word, at, middle, end):
                # The three criteria are the digits of one number, the weightiest first.
                rank = self.lexicon.entries[id_of(nonmorpheme)].letters
                rank = rank * CATEGORIES + join_preference(tag_of(other))
                rank = rank * LONGEST_WORD + self.lexicon.entries[id_of(other)].letters
                if rank < best_rank:
                    best_rank = rank
                    best_start, best_end = at - first, end - first
            at = middle
        if best_rank == INT32_MAX:
            return 0
        self.put(word, best_start, best_end, ZZZ)
        return 1

    def analysis(self, int32_t word):
        """A word's morphs, each with its tag."""
        if not 0 <= word < self.words.size:
            raise IndexError(f"no word has the id {word}")
        cdef uint32_t at = self.first_cell(word)
        morphs = []
        while self.cells[at] != BOUNDARY:
            morphs.append((self.lexicon.strings[id_of(self.cells[at])], tag_of(self.cells[at])))
            at = self.after(at)
        return morphs


cdef inline uint32_t next_hyphen_cut(
    const uint8_t* text, uint32_t start, uint32_t stop
) noexcept nogil:
    """The first place after `start` that is beside a hyphen, or else `stop`."""
    cdef uint32_t end = start + 1
    if text[start] != c"-":
        while end < stop and text[end] != c"-":
            end += 1
    return end


cdef inline int join_preference(int tag) noexcept nogil:
    """The order, below CATEGORIES, in which a non-morpheme takes neighbours with these tags."""
    if tag == ZZZ:
        return 0
    return 1 if tag == STM else 2
