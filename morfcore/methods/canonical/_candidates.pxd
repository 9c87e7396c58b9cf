"""The lattice of one word: each arc is a morph with a morpheme that it may stand for."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore.methods.canonical._statistics cimport MOST_BYTES, Statistics

cdef enum:
    MOST_NODES = 32
    MOST_ARCS = 768
    ARC_FEATURES = 40  # no arc has more features
    LINK_FEATURES = 4
    CONTEXT = 4  # letters on each side of a cut that features see
    ODDS_WEIGHT = 0  # the index of the weight of the tagger's log odds


cdef struct Node:  # a place where the word may be cut, or one of its edges
    int byte, letter
    float odds                    # the tagger's log odds of a cut; 0 at the edges
    uint64_t head, tail           # hashes of all that lies before and after it
    uint64_t before[CONTEXT]      # hashes of the last 1, 2, ... letters
    uint64_t after[CONTEXT]
    uint64_t letters[CONTEXT + 2]  # hashes of single letters, going back
    int first_arc                 # the arcs that end here run from this to the next node's


cdef struct Arc:
    int start, end  # the nodes that it joins
    # The morpheme is the word's bytes from `kept_start` to `kept_end`, and an edit's target.
    int kept_start, kept_end
    int32_t edit    # NONE if the morph is its own morpheme
    bint is_prefixed  # whether the target comes first
    uint64_t morpheme, change
    int familiarity  # how often the morpheme is annotated, on a log scale
    int feature_count
    uint32_t features[ARC_FEATURES]
    float score


@cython.final
cdef class MorphemeLattice:
    cdef Statistics stats
    cdef const float* weights
    cdef int shift  # shifting a key right by this gives the index of its weight
    cdef const uint8_t* word
    cdef int size, node_count, arc_count
    cdef int places[MOST_BYTES + 1]  # the byte at which each letter starts
    cdef Node nodes[MOST_NODES + 1]
    cdef Arc arcs[MOST_ARCS]

    cdef void build(self, const uint8_t* word, int size, const float* odds) noexcept nogil
    cdef void add_node(self, int letter, int letters, float odds) noexcept nogil
    cdef void add_arcs(self, int start, int end, bint with_edits) noexcept nogil
    cdef void add_edited(self, Arc* arc, int kind, int start, int end, int first) noexcept nogil
    cdef void add_arc(self, const Arc* arc, bint must_be_known, int first) noexcept nogil
    cdef uint64_t change_of(self, const Arc* arc) noexcept nogil
    cdef void describe(self, Arc* arc, int listed) noexcept nogil
    cdef bint is_listed_up_to(self, const Arc* arc) noexcept nogil
    cdef float link(self, const Arc* left, const Arc* right, uint32_t* features) noexcept nogil
    cdef int spell(self, const Arc* arc, uint8_t* text) noexcept nogil
