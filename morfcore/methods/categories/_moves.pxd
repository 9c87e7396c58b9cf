from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._memory cimport Buffer
from morfcore.methods.categories._corpus cimport TaggedCorpus, Occurrence
from morfcore.methods.categories._hmm cimport STATES
from morfcore.methods.categories._lexicon cimport Change, Lexicon

cdef double LEAST_GAIN  # a gain of fewer nats may be a rounding error


cdef struct Candidate:  # a morph to split or a pair to join
    uint32_t start, stop  # its range in the corpus's list of uses
    int32_t morph         # the id of the morph to split; NONE for a pair
    int32_t rank          # candidates are tried from the lowest to the highest


cdef struct Targets:  # the uses that one move changes. A context is the states before and after.
    Occurrence* uses
    Py_ssize_t count
    double weight                      # the total weight of their words
    double cost                        # the cost of their tags and transitions as they are
    double weights[STATES * STATES]    # by context
    uint8_t contexts[STATES * STATES]  # those that occur
    int context_count
    uint8_t tags[STATES * STATES][2]   # by context, as `choose_tags` left them


cdef class Moves:
    cdef TaggedCorpus corpus
    cdef Lexicon lexicon
    cdef Candidate* candidates        # the moves that this pass will try
    cdef Py_ssize_t size              # the number of candidates
    cdef double size_cost             # the lexicon's present `size_cost`
    cdef readonly Py_ssize_t changes  # the moves made in this pass
    cdef readonly double saved        # the nats that those changes saved
    cdef Buffer memory, spare, bucket_memory

    cdef void begin(self) noexcept nogil
    cdef int propose(self, Candidate candidate) except -1 nogil
    cdef int sort_candidates(self, Py_ssize_t ranks) except -1 nogil
    cdef void accept(self, const Change* changes, int count, double price) noexcept nogil
    cdef void gather(self, Candidate candidate, Targets* targets) noexcept nogil
    cdef double choose_tags(
        self, Targets* targets, const double* first, const double* second
    ) noexcept nogil
    cdef void rewrite(self, Targets* targets, int32_t first, int32_t second) noexcept nogil


# The group of a pair's use holds its first morph's id, that morph's tag, and the context type.
cdef enum:
    CONTEXT_TYPES = 4
    GROUPS_PER_ID = 4 * CONTEXT_TYPES  # two bits suffice for the tag, which halves a sort's buckets


cdef inline int32_t pair_group(int32_t id, int tag, int context_type) noexcept nogil:
    return id * GROUPS_PER_ID + tag * CONTEXT_TYPES + context_type
