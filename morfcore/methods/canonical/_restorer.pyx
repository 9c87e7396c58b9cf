"""Finds the best path through a word's lattice of morphemes, by Viterbi's algorithm.

The odds of a cut are those of a classifier of letter contexts, mixed with the tagger's if given.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.pythread cimport (
    NOWAIT_LOCK, WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock,
)
from libc.math cimport INFINITY, logf
from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings
from morfcore.methods.canonical._candidates cimport (
    LINK_FEATURES,
    MOST_ARCS,
    MOST_NODES,
    Arc,
    MorphemeLattice,
    Node,
)
from morfcore.methods.canonical._contexts cimport CUT_FEATURES, Letters, describe_cut, read_letters
from morfcore.methods.canonical._statistics cimport MOST_BYTES, Statistics

cdef uint8_t BETWEEN_MORPHEMES = 1
cdef float BEAM = 5  # a path that is this far behind the best, but for its last link, is dropped
cdef float LEAST_PROBABILITY = 1e-6


@cython.final
cdef class Restorer:
    """From folded words to their morphemes. Any number of threads may use one."""

    def __cinit__(self, Statistics stats not None, weights, cut_weights, float trust):
        cdef int at
        self.owned = [MorphemeLattice(stats, weights) for _ in range(LATTICES)]
        self.owned.append(memoryview(weights))
        if len(cut_weights) != len(weights) or not 0 <= trust <= 100:
            raise ValueError("there must be as many weights for cuts, and a trust from 0 to 100")
        self.cut_weights, self.trust = cut_weights, trust
        self.shift = (<MorphemeLattice>self.owned[0]).shift
        for at in range(LATTICES):
            self.lattices[at], self.locks[at] = <PyObject*>self.owned[at], PyThread_allocate_lock()
            if not self.locks[at]:
                raise MemoryError

    def __dealloc__(self):
        cdef int at
        for at in range(LATTICES):
            if self.locks[at]:
                PyThread_free_lock(self.locks[at])

    def restore(self, list words not None, probabilities):
        """The morphemes of each word, with the character 1 between. A very long one stays whole.

        `probabilities` gives the tagger's for one word; it is not called if there is no trust.
        """
        cdef Strings texts = Strings(words), analyses = Strings()
        cdef Buffer memory = Buffer()
        cdef float* odds = <float*>memory.reserve((texts.starts[texts.size] + 1) * sizeof(float))
        cdef Path path
        cdef int32_t id
        for id in range(texts.size if self.trust else 0):
            write_odds(probabilities(words[id]), texts.width(id), odds + texts.starts[id])
        with nogil:
            for id in range(texts.size):
                if 0 < texts.width(id) <= MOST_BYTES:
                    self.search(texts.text(id), texts.width(id), odds + texts.starts[id], &path)
                    analyses.append(path.analysis, path.size)
                else:
                    analyses.append(texts.text(id), texts.width(id))
        return list(analyses)

    cdef void search(self, const uint8_t* word, int size, float* odds, Path* path) noexcept nogil:
        """Analyse 1 to MOST_BYTES bytes. This overwrites `odds`, the tagger's or zeros."""
        cdef Letters letters
        cdef uint32_t features[CUT_FEATURES]
        cdef float score
        cdef int place, at
        read_letters(word, size, &letters)
        for place in range(1, letters.count):
            describe_cut(&letters, place, self.shift, features)
            score = 0
            for at in range(CUT_FEATURES):
                score += self.cut_weights[features[at]]
            odds[place - 1] = self.trust * odds[place - 1] + max(1 - self.trust, 0) * score
        at = self.lock_lattice()
        (<MorphemeLattice>self.lattices[at]).build(word, size, odds)
        write_best_path(<MorphemeLattice>self.lattices[at], path)
        PyThread_release_lock(self.locks[at])

    cdef int lock_lattice(self) noexcept nogil:
        """The number of a free one. No holder waits for the GIL, so waiting with it is safe."""
        cdef int at
        for at in range(LATTICES):
            if PyThread_acquire_lock(self.locks[at], NOWAIT_LOCK):
                return at
        PyThread_acquire_lock(self.locks[0], WAIT_LOCK)
        return 0


cdef int write_odds(list probabilities, Py_ssize_t room, float* odds) except -1:
    cdef Py_ssize_t at
    cdef float cut
    for at in range(min(len(probabilities), room)):
        cut = probabilities[at]
        odds[at] = logf(max(cut, LEAST_PROBABILITY) / max(1 - cut, LEAST_PROBABILITY))
    return 0


cdef void write_best_path(MorphemeLattice lattice, Path* path) noexcept nogil:
    cdef int previous[MOST_ARCS]
    cdef int arcs[MOST_NODES]
    cdef const Arc* arc
    cdef int count = 0, size = 0, at = best_path(lattice, previous)
    while at >= 0:
        arcs[count], count, at = at, count + 1, previous[at]
    for at in range(count):
        arc = &lattice.arcs[arcs[count - 1 - at]]
        path.ends[at] = lattice.nodes[arc.end].byte
        size += lattice.spell(arc, path.analysis + size)
        path.analysis[size], size = BETWEEN_MORPHEMES, size + 1
    path.count, path.size = count, size - 1


cdef int best_path(MorphemeLattice lattice, int* previous) noexcept nogil:
    """The last arc of the best path; `previous` gets the arc before each, or -1."""
    cdef float scores[MOST_ARCS]  # the score of the best path that ends with each arc
    cdef float best_at_node[MOST_NODES]  # the best of them at each node
    cdef uint32_t features[LINK_FEATURES]
    cdef const Arc* arcs = lattice.arcs
    cdef const Node* nodes = lattice.nodes
    cdef float score, beam_top
    cdef int node, start, at, other, best_arc = 0
    best_at_node[0] = 0
    for node in range(1, lattice.node_count):
        beam_top, best_arc = -INFINITY, nodes[node].first_arc
        for at in range(nodes[node].first_arc, nodes[node + 1].first_arc):
            beam_top = max(beam_top, best_at_node[arcs[at].start] + arcs[at].score)
        for at in range(nodes[node].first_arc, nodes[node + 1].first_arc):
            start, previous[at] = arcs[at].start, -1
            scores[at] = -INFINITY if start else arcs[at].score
            for other in range(nodes[start].first_arc, nodes[start + 1].first_arc):
                score = scores[other] + arcs[at].score
                if score > beam_top - BEAM:
                    score += lattice.link(&arcs[other], &arcs[at], features)
                    if score > scores[at]:
                        scores[at], previous[at] = score, other
            if scores[at] > scores[best_arc]:
                best_arc = at
        best_at_node[node] = scores[best_arc]
    return best_arc
