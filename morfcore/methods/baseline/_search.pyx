"""The searches that take one node at a time: Algorithm 1 of the Morfessor 1.0 report, and online.

They change the trees from one thread only, and give the same trees for the same order of nodes.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport prefetch
from morfcore.core._random cimport uniform
from morfcore.methods.baseline._pricing cimport Visit, best_cut
from morfcore.methods.baseline._trees cimport SplitTrees
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.models.unigram._rules cimport CutRules

cdef enum:  # how many items ahead a loop prefetches
    NODE_LEAD = 4
    TEXT_LEAD = 2


def resplit(SplitTrees trees not None, const int32_t[::1] ids not None, watch=None):
    """Run Algorithm 1 on each node in turn; tell `watch` the id and depth of each that it ends."""
    cdef Visit visit
    cdef Py_ssize_t i
    trees.check_ids(ids)
    with nogil:
        for i in range(ids.shape[0]):
            if i + NODE_LEAD < ids.shape[0]:
                prefetch(&trees.nodes[ids[i + NODE_LEAD]])
                prefetch(trees.text(ids[i + TEXT_LEAD]))
            resplit_node(trees, &visit, ids[i], watch, 0)


def learn_online(
    SplitTrees trees not None, const int32_t[::1] words not None, const int64_t[::1] counts not None
):
    """Let the model see tokens of its words, and run Algorithm 1 on each word at once."""
    cdef Visit visit
    cdef Py_ssize_t i
    cdef int32_t id
    for i in range(words.shape[0]):
        if not (0 <= words[i] < trees.words.size and i < counts.shape[0] and counts[i] > 0):
            raise IndexError("a word or a count is out of range")
        id = trees.add_tokens(words[i], counts[i])
        if id != NONE:
            resplit_node(trees, &visit, id, None, 0)


@cython.final
cdef class RandomCuts(Segmenter):
    """Makes each allowed cut with one probability. Each thread needs its own."""

    cdef double probability
    cdef uint64_t state
    cdef CutRules rules

    def __init__(self, double probability, uint64_t seed, CutRules rules=None):
        self.probability = probability
        self.state = seed
        self.rules = rules
        self.random = True

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Py_ssize_t end, count = 0
        for end in range(1, size + 1):
            if end == size or (
                starts_letter(text[end])
                and uniform(&self.state) < self.probability
                and (self.rules is None or self.rules.allows(text, text + end))
            ):
                pieces[count] = Piece(0, end, NONE)
                count += 1
        return count


cdef int resplit_node(
    SplitTrees trees, Visit* visit, int32_t id, object watch, int depth
) except -1 nogil:
    """Algorithm 1: give a node its best cut, and then each of the halves theirs."""
    trees.cost.refresh_slopes()
    cdef int cut = best_cut(trees, visit, id, True)
    if cut != trees.nodes[id].cut or visit.loses_cuts:
        trees.set_cut(id, cut, True)
    if cut:
        resplit_node(trees, visit, trees.nodes[id].left, watch, depth + 1)
        resplit_node(trees, visit, trees.nodes[id].right, watch, depth + 1)
    if watch is not None and trees.nodes[id].count:
        with gil:
            watch(trees, id, depth)
    return 0
