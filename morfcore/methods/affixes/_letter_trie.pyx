"""The trie of all words' beginnings, or endings, with the successor variety of each (Harris 1955).

It is built in one sweep over the sorted words, so nodes are numbered in code point order, a parent
comes before its children, and a node's words lie together. Most nodes belong to one word alone, so
the trie stores only each word's tail, its unshared nodes. The trie never changes afterwards.
"""

cimport cython
from libc.math cimport log2
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t

from morfcore.core._constants cimport LONGEST_AFFIXED_WORD, WIDEST_LETTER
from morfcore.core._counter cimport WordCounts
from morfcore.core._letters cimport count_letters, mirror, read_letter, read_previous, starts_letter
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings
from morfcore.orthography._binding cimport NOTHING, Binding, may_cut

from array import array

cdef enum:
    LOOK_AHEAD = 8  # the number of words that are prefetched


@cython.final
cdef class LetterTrie:
    """A node for each string that begins a word, as the trie reads it."""

    def __cinit__(self, WordCounts words not None, bint backward, Binding binding=NOTHING):
        """If `backward`, the words are read from their last letter."""
        if <Py_ssize_t>words.starts[words.size] + words.size >= INT32_MAX:
            raise OverflowError("the distinct words pass this method's limit of 2 GB")
        self.words, self.backward, self.binding = words, backward, binding
        cdef Strings oriented = words.mirrored() if backward else words
        self.order = sorted_ids(oriented, NULL)
        self.ranks = zeros(words.size)
        self.tail_memory = Buffer()
        self.tails = <Tail*>self.tail_memory.reserve(words.size * sizeof(Tail))
        with nogil:
            self.add_tails(oriented)
        self.variety = zeros(self.size)
        with nogil:
            self.count_variety()

    cdef int add_tails(self, Strings oriented) except -1 nogil:
        """Give each word a node for each letter that it does not share with the one before."""
        cdef int32_t rank, word, fork
        cdef Py_ssize_t letters, shared
        self.size = 1
        for rank in range(oriented.size):
            if rank + 2 * LOOK_AHEAD < oriented.size:  # the words lie anywhere in memory
                prefetch(&oriented.starts[self.order[rank + 2 * LOOK_AHEAD]])
                prefetch(oriented.text(self.order[rank + LOOK_AHEAD]))
            word = self.order[rank]
            letters = count_letters(oriented.text(word), oriented.width(word))
            shared = shared_letters(oriented, word, self.order[rank - 1]) if rank else 0
            if letters > LONGEST_AFFIXED_WORD:
                raise ValueError("a word is too long for the trie")
            fork = rank - 1
            while shared and self.tails[fork].shared >= shared:
                fork = self.tails[fork].fork
            self.tails[rank] = Tail(self.size - shared - 1, fork, shared, letters)
            self.ranks[word] = rank
            self.size += letters - shared
        return 0

    cdef void count_variety(self) noexcept nogil:
        """Every node has one successor, and one more for each tail that branches off there."""
        cdef Tail tail
        self.variety[:] = 1
        self.variety[0] = 0
        for tail in self.tails[:self.words.size]:
            self.variety[self.tails[tail.fork].base + tail.shared if tail.shared else 0] += 1

    cdef int32_t first_rank(self, int32_t node) except -1 nogil:
        """Find the first word that has this node, whose tail therefore holds it."""
        cdef int32_t half, rank = 0, left = self.words.size
        if not (left and 0 <= node < self.size):
            raise IndexError("the trie has no such node")
        while left > 1:
            half = left // 2
            rank += half * (self.tails[rank + half].base + self.tails[rank + half].shared < node)
            left -= half
        return rank

    cdef void find_forbidden(self, int32_t rank, uint8_t* forbidden) noexcept nogil:
        """Write, for each depth inside a word, whether the binding allows no cut there."""
        cdef const uint8_t* text = self.words.text(self.order[rank])
        cdef int at, before = 0, letters = self.tails[rank].letters
        for at in range(1, self.words.width(self.order[rank])):
            if starts_letter(text[at]):
                before += 1
                forbidden[letters - before if self.backward else before] = not may_cut(
                    text, text + at, self.binding
                )

    def branching_nodes(self):
        """The nodes, but for the root, whose variety is above 1; and that variety."""
        cdef int32_t node
        nodes = array("i", (node for node in range(1, self.size) if self.variety[node] > 1))
        return nodes, array("i", (self.variety[node] for node in nodes))

    def depth(self, int32_t node):
        """The letters of a node's string."""
        return node - self.tails[self.first_rank(node)].base

    def parent(self, int32_t node):
        """The node that lacks this one's last letter. The root is its own."""
        cdef int32_t path[LONGEST_AFFIXED_WORD + 1]
        self.trace(self.first_rank(node), path)
        return path[max(self.depth(node) - 1, 0)]

    def successors(self, int32_t node):
        """The number of words for each successor (a letter, or the end), in code point order."""
        cdef int32_t rank, first = self.first_rank(node), depth = self.depth(node)
        counts = []
        for rank in range(first + 1, self.words.size + 1):
            if rank == self.words.size or self.tails[rank].shared <= depth:
                counts.append(rank - first)
                first = rank
                if rank == self.words.size or self.tails[rank].shared < depth:
                    return counts

    def entropy(self, int32_t node):
        """The entropy of the letter after a node, in bits."""
        counts = self.successors(node)
        cdef double count, total = sum(counts)
        cdef float bits = 0
        for count in reversed(counts):
            bits += count / total * log2(total / count)
        return bits

    def spell(self, const int32_t[::1] nodes not None):
        """The strings of nodes, in this trie's direction."""
        cdef Strings strings = Strings()
        cdef uint8_t mirrored[WIDEST_LETTER * LONGEST_AFFIXED_WORD]
        cdef const uint8_t* text
        cdef Py_ssize_t i, size
        cdef int32_t rank
        cdef uint32_t letter
        with nogil:
            for i in range(nodes.shape[0]):
                rank = self.first_rank(nodes[i])
                text = self.words.text(self.order[rank] + self.backward)  # where reading starts
                size = 0
                for _ in range(nodes[i] - self.tails[rank].base):
                    if self.backward:
                        size += read_previous(text - size, &letter)
                    else:
                        size += read_letter(text + size, &letter)
                if self.backward:
                    mirror(text - size, size, mirrored)
                    text = mirrored
                strings.append(text, size)
        return strings


cdef Py_ssize_t shared_letters(Strings words, int32_t word, int32_t other) noexcept nogil:
    """How many letters two words have in common at their start."""
    cdef const uint8_t* text = words.text(word)
    cdef const uint8_t* before = words.text(other)
    cdef Py_ssize_t at = 0, letters = 0
    cdef Py_ssize_t size = min(words.width(word), words.width(other))
    while at < size and text[at] == before[at]:
        letters += starts_letter(text[at])  # no branch: this runs for every shared byte
        at += 1
    if at < size and not starts_letter(text[at]):  # they part inside a letter
        letters -= 1
    return letters
