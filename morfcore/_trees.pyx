"""Counts and cuts of every word and word part, kept in step with the cost."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from morfcore._costs cimport MAX_LETTERS, Cost
from morfcore._counter cimport WordCounts
from morfcore._index cimport NONE, Index, hash_text
from morfcore._letters cimport count_letters, starts_letter
from morfcore._memory cimport Buffer
from morfcore._segmenter cimport Piece, Segmenter
from morfcore._strings cimport decode


@cython.final
cdef class SplitTrees:
    """Starts with every word as a morph. `words` must not change afterwards."""

    def __cinit__(self, WordCounts words not None, Cost cost not None):
        cdef int32_t id
        cdef Py_ssize_t width
        self.words, self.letters, self.cost = words, words.letters, cost
        self.memory = Buffer()
        self.nodes = <Node*>self.memory.reserve(2 * sizeof(Node) * words.size)
        self.size, self.unused = words.size, NONE
        with nogil:
            for id in range(words.size):
                width = words.width(id)
                if width <= MAX_LETTERS or count_letters(words.text(id), width) <= MAX_LETTERS:
                    self.nodes[id] = Node(0, words.starts[id], width, 0, NONE, NONE)
                    self.add(id, words.count(id))
                    self.live += 1
            self.reindex(words.size + words.size // 4)

    def lexicon(self):
        """The leaves with their counts."""
        cdef WordCounts morphs = WordCounts()
        cdef int32_t id
        for id in range(self.size):
            if not self.nodes[id].cut:
                morphs.tally(self.text(id), self.nodes[id].width, self.nodes[id].count)
        return morphs

    def node(self, int32_t id):
        """A node's text, count and children's ids. An unused node has the count 0."""
        if not 0 <= id < self.size:
            raise IndexError(f"no node has the id {id}")
        cdef Node node = self.nodes[id]
        children = (node.left, node.right) if node.cut else ()
        return decode(self.text(id), node.width), node.count, children

    def move(self, int32_t id, int cut, bint afresh):
        """Cut a node after `cut` bytes, or make it a morph with 0, whatever that costs."""
        if not (self.node(id)[1] and 0 <= cut < self.nodes[id].width):
            raise IndexError("no such node or cut")
        if not starts_letter(self.text(id)[cut]):
            raise ValueError("the cut is inside a letter")
        self.set_cut(id, cut, afresh)

    cdef int reindex(self, Py_ssize_t capacity) except -1 nogil:
        cdef int32_t id
        with gil:
            self.index = None  # first, so that both never take memory at once
            self.index = Index(capacity)
        for id in range(self.size):
            if self.nodes[id].count:
                self.index.add_soon(hash_text(self.text(id), self.nodes[id].width), id)
        self.index.flush()
        return 0

    cdef int32_t intern(self, uint32_t start, int width) except -1 nogil:
        """The node of a slice. A new one is a leaf that must get a count before the next call."""
        cdef uint64_t hash = hash_text(self.letters + start, width)
        cdef int32_t id = self.find(hash, self.letters + start, width)
        if id != NONE:
            return id
        if self.live == self.index.capacity:
            self.reindex(self.live + self.live // 2)
        if self.unused == NONE:
            self.nodes = <Node*>self.memory.reserve((self.size + 1) * sizeof(Node))
            id = self.size
            self.size += 1
        else:
            id = self.unused
            self.unused = self.nodes[id].left
        self.nodes[id] = Node(0, start, width, 0, NONE, NONE)
        self.index.add(hash, id)
        self.live += 1
        return id

    cdef void add(self, int32_t id, int64_t step) noexcept nogil:
        """Change the count of a node and of all below it; forget those that reach zero."""
        cdef Node* node = &self.nodes[id]
        if node.cut:
            self.add(node.left, step)
            self.add(node.right, step)
        else:
            self.cost.recount(self.text(id), node.width, node.count, step)
        node.count += step
        if node.count == 0:
            self.index.remove(hash_text(self.text(id), node.width), id)
            node.cut, node.left, self.unused = 0, self.unused, id
            self.live -= 1

    cdef int set_cut(self, int32_t id, int cut, bint afresh) except -1 nogil:
        """Give a node new children, or none.

        With `afresh` the old ones go first, as in Algorithm 1, so the parts that only this node
        used come back unsplit. Otherwise those that the new children share keep their cuts.
        """
        cdef Node old = self.nodes[id]
        cdef int32_t left = NONE, right = NONE
        if afresh and old.cut:
            self.add(old.left, -old.count)
            self.add(old.right, -old.count)
        if cut:
            left = self.intern(old.start, cut)
            self.add(left, old.count)
            right = self.intern(old.start + cut, old.width - cut)
            self.add(right, old.count)
        else:
            self.cost.recount(self.text(id), old.width, 0, old.count)
        if not old.cut:
            self.cost.recount(self.text(id), old.width, old.count, -old.count)
        elif not afresh:
            self.add(old.left, -old.count)
            self.add(old.right, -old.count)
        self.nodes[id] = Node(old.count, old.start, old.width, cut, left, right)
        return 0


@cython.final
cdef class TreeSegmenter(Segmenter):
    """Cuts the training words as their trees do, and leaves other words to `fallback`."""

    cdef SplitTrees trees
    cdef Segmenter fallback

    def __init__(self, SplitTrees trees not None, Segmenter fallback not None):
        self.trees, self.fallback = trees, fallback

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef int32_t id = self.trees.find(hash_text(text, size), text, size)
        if id == NONE:
            return self.fallback.cut(text, size, pieces)
        return self.write_leaves(id, 0, pieces) - pieces

    cdef Piece* write_leaves(self, int32_t id, uint32_t start, Piece* pieces) noexcept nogil:
        cdef Node* node = &self.trees.nodes[id]
        if node.cut:
            pieces = self.write_leaves(node.left, start, pieces)
            return self.write_leaves(node.right, start + node.cut, pieces)
        pieces[0] = Piece(0, start + node.width, NONE)
        return pieces + 1
