"""The shared splitting trees of section 4 of the Morfessor 1.0 report."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from morfcore.core._counter cimport WordCounts
from morfcore.core._index cimport NONE, Index, Probe
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport same_text
from morfcore.methods._costs cimport Cost
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._rules cimport CutRules


cdef struct Node:  # a string: split in two, a morph, or unused
    int64_t count   # its own count as a word plus its parents' counts; 0 if the node is unused
    uint32_t start  # of its text, which is a slice of the words' letters
    uint16_t width  # of its text, in bytes
    uint16_t cut    # the left child's width; 0 unless the node is split
    int32_t left    # the children of a split node
    int32_t right


# A node without children lends their fields to other data, which only these four functions know.

cdef inline Node morph_node(
    int64_t count, uint32_t start, uint16_t width, int32_t uses
) noexcept nogil:
    """A morph that the annotations use so often. Both fields stay negative, for prefetching."""
    return Node(count, start, width, 0, NONE, NONE - uses)


cdef inline int32_t annotated_uses(const Node* morph) noexcept nogil:
    return NONE - morph.right


cdef inline void mark_unused(Node* node, int32_t following) noexcept nogil:
    """Put a node before `following` in the list of unused ones."""
    node.cut = 0
    node.left = following


cdef inline int32_t next_unused(const Node* node) noexcept nogil:
    return node.left


@cython.final
cdef class SplitTrees:
    cdef Node* nodes
    cdef readonly int32_t size      # of the array
    cdef int32_t live               # nodes in use, which are those in the index
    cdef int32_t first_unused       # the node to be used again next, or NONE
    cdef const uint8_t* letters     # of `words`
    cdef Index index                # from a text's hash to its node
    cdef readonly WordCounts words  # the training words, with their weighed counts
    cdef readonly Cost cost         # always describes the leaves
    cdef public CutRules rules      # None if there are none
    cdef WordCounts annotated       # the morphs of the annotations; None if there are none
    cdef int32_t initial_words      # those that were there at the start
    cdef Buffer memory

    cdef int check_ids(self, const int32_t[::1] ids) except -1
    cdef int reindex(self, Py_ssize_t capacity) except -1 nogil
    cdef int32_t intern(self, uint32_t start, int width) except -1 nogil
    cdef void add(self, int32_t id, int64_t step) noexcept nogil
    cdef int set_cut(self, int32_t id, int cut, bint afresh) except -1 nogil
    cdef int set_children(
        self, int32_t id, int cut, int32_t left, int32_t right, bint afresh
    ) except -1 nogil
    cdef int32_t word_node(self, int32_t word) noexcept nogil
    cdef int32_t add_tokens(self, int32_t word, int64_t count) except -2 nogil
    cdef int cut_into(
        self, int32_t id, const Piece* pieces, Py_ssize_t size, bint whole
    ) except -1 nogil

    cdef inline int32_t uses_in_annotations(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t width
    ) noexcept nogil:
        """How often the annotations use a string as a morph."""
        if self.annotated is None:
            return 0
        cdef int32_t id = self.annotated.find_hashed(hash, text, width)
        return 0 if id == NONE else min(self.annotated.count(id), INT32_MAX)

    cdef inline const uint8_t* text(self, int32_t id) noexcept nogil:
        return self.letters + self.nodes[id].start

    cdef inline int32_t find(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t width
    ) noexcept nogil:
        """The node of a string, or NONE. The text needs SLACK readable bytes after it."""
        cdef Probe probe = self.index.probe(hash)
        cdef int32_t id = self.index.next_id(&probe)
        while id != NONE:
            if self.nodes[id].width == width and same_text(self.text(id), text, width):
                break
            id = self.index.next_id(&probe)
        return id
