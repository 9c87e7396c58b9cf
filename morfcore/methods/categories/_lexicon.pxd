cimport cython
from libc.math cimport log
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._constants cimport CATEGORIES
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport StringSet
from morfcore.methods.categories._hmm cimport TransitionCounts, Transitions, id_of, tag_of
from morfcore.orthography._binding cimport Binding

cdef enum:
    # The id 0 is the word boundary. The next holds a new morph while a move is priced.
    DRAFT = 1
    FIRST_MORPH = 2
    SMALL_COUNTS = 4096  # x ln x is tabulated below this


cdef struct Entry:  # one morph
    double count                   # its uses in words, and one for each morph that it is a part of
    double tag_costs[CATEGORIES]   # -ln P(tag | morph)
    double emission[CATEGORIES]    # -ln P(morph | tag)
    double tag_counts[CATEGORIES]  # the count by tag, as of the last estimate
    double left_perplexity         # how unpredictable the morph before it is; high for a suffix
    double right_perplexity        # how unpredictable the morph after it is; high for a prefix
    double feature_cost            # the cost of storing the two perplexities
    double spelling_cost           # the cost of storing its letters and an end mark
    int32_t left, right            # the tagged ids of its parts; 0 if it is spelled out
    int32_t letters                # its length


cdef struct Parameters:  # these shape the sigmoids that turn a morph's features into P(tag | morph)
    double prefix_threshold, prefix_slope  # these apply to right perplexity
    double suffix_threshold, suffix_slope  # these apply to left perplexity
    double length_threshold, length_slope  # these apply to length, which makes a stem
    int shortest_neighbour                 # perplexity ignores neighbours with fewer letters
    bint by_tokens                         # whether it weighs a neighbour by its word's count


cdef struct Parts:  # one way to store a morph as two others
    double cost          # the cost of their tags
    int32_t left, right  # tagged ids


cdef struct Change:  # a change in one morph's count
    int32_t id
    double step


@cython.final
cdef class Lexicon:
    cdef StringSet strings              # gives the ids
    cdef Entry* entries                 # by id
    cdef public Parameters parameters
    cdef bint hierarchical              # whether morphs may have parts, as in Categories-MAP
    cdef Binding binding                # the cuts that no split may make
    cdef double alpha                   # the corpus weight
    cdef double tokens, types           # N, the sum of the counts, and M, the number of morphs
    cdef double tag_totals[CATEGORIES]  # the sum of count * P(tag | morph)
    cdef Transitions transitions        # tagging uses these transitions of the HMM
    cdef Transitions coded              # what the code length charges for a transition
    cdef double* letter_costs           # by code point
    cdef double end_cost                # the cost of the mark that ends a spelling
    cdef double mean_letter_cost
    cdef double x_log_x_table[SMALL_COUNTS]
    cdef Buffer entry_memory, letter_memory

    cdef int32_t intern(self, const uint8_t* text, Py_ssize_t size) except -1 nogil
    cdef int32_t find(self, const uint8_t* text, Py_ssize_t size) noexcept nogil
    cdef void spell(self, Entry* entry, const uint8_t* text, Py_ssize_t size) noexcept nogil
    cdef void set_perplexities(self, Entry* entry, double left, double right) noexcept nogil
    cdef void flat_tag_costs(self, const Entry* entry, double* tag_costs) noexcept nogil
    cdef void constrain(self, double* tag_costs, int32_t left, int32_t right) noexcept nogil
    cdef void update_tag_costs(self, Entry* entry) noexcept nogil
    cdef void estimate_emissions(self, bint from_tags, bint nonmorphemes) noexcept nogil
    cdef void estimate_transitions(self, const TransitionCounts* counts) noexcept nogil
    cdef double form_cost(self, const Entry* entry) noexcept nogil
    cdef double size_cost(self) noexcept nogil
    cdef double recount(self, int32_t id, double step) noexcept nogil
    cdef double price(self, const Change* changes, int count) noexcept nogil
    cdef void draft(
        self, const uint8_t* text, Py_ssize_t size, double left, double right
    ) noexcept nogil
    cdef int32_t commit_draft(
        self, int32_t id, const uint8_t* text, Py_ssize_t size
    ) except -1 nogil
    cdef bint draft_split(self, int32_t id, int cut, bint inherit, int32_t* halves) noexcept nogil
    cdef int commit_split(self, int32_t id, int cut, bint inherit, int32_t* halves) except -1 nogil
    cdef void choose_parts(self, int32_t left, int32_t right, Parts* best) noexcept nogil
    cdef double cost_with_parts(
        self, const Entry* entry, const double* flat, int32_t left, int32_t right
    ) noexcept nogil

    cdef inline double use_cost(self, int before, int32_t tagged_id) noexcept nogil:
        """The cost of one use of a tagged morph after the state `before`, but for its count."""
        return (
            self.coded.cost[before][tag_of(tagged_id)]
            + self.entries[id_of(tagged_id)].tag_costs[tag_of(tagged_id)]
        )

    cdef inline double x_log_x(self, double count) noexcept nogil:
        if count < SMALL_COUNTS:
            return self.x_log_x_table[<int>count]
        return count * log(count)
