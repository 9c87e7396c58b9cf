"""The shared splitting trees of section 4 of the Morfessor 1.0 report.

Each word is the root of a binary tree whose leaves are its morphs. Between calls:

- A string has at most one node, which all words that contain it as a part share.
- A node's count is its own as a word plus those of its parents. At zero the node is forgotten.
- `cost` is the code length of the leaves with their counts.
- Each word that was there at the start has the node of its own id, unused if the word is too long.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._constants cimport LONGEST_WORD, WIDEST_LETTER
from morfcore.core._counter cimport WordCounts
from morfcore.core._index cimport NONE, Index, hash_text
from morfcore.core._letters cimport count_letters, starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport SLACK, decode, encode
from morfcore.methods._costs cimport Cost
from morfcore.models._segmenter cimport Piece, Pieces, Segmenter
from morfcore.models.unigram._rules cimport CutRules

from array import array


@cython.final
cdef class SplitTrees:
    """Starts with every word as a morph, or with `empty` with no node at all.

    The trees share the letters of `words`, so from now on only `add_word` may add to that list.
    """

    def __cinit__(
        self, WordCounts words not None, Cost cost not None, CutRules rules=None, bint empty=False
    ):
        cdef int32_t id
        self.words = words
        self.letters = words.letters
        self.cost = cost
        self.rules = rules
        self.memory = Buffer()
        self.nodes = <Node*>self.memory.reserve(2 * sizeof(Node) * words.size)
        self.initial_words = 0 if empty else words.size
        self.size = self.initial_words
        self.first_unused = NONE
        with nogil:
            for id in range(self.initial_words):
                if words.fits(id, LONGEST_WORD):
                    self.nodes[id] = morph_node(0, words.starts[id], words.width(id), 0)
                    self.add(id, words.count(id))
                    self.live += 1
                    cost.words += words.count(id)
            self.reindex(words.size + words.size // 4)

    def add_word(self, word, int64_t count):
        """Add tokens of a word, known or new. Returns its node, or NONE if it is too long."""
        cdef bytes text = encode(word)
        if not (text and 0 < count <= INT64_MAX // (2 * LONGEST_WORD) - self.words.total):
            raise ValueError("a word is empty, or the counts are out of range")
        self.words.tally(text, len(text), count)
        self.letters = self.words.letters
        return self.add_tokens(self.words.find(text, len(text)), count)

    def find_node(self, text):
        """The node of a string, or NONE."""
        cdef bytes padded = encode(text) + bytes(SLACK)
        return self.find(hash_text(padded, len(padded) - SLACK), padded, len(padded) - SLACK)

    def word_nodes(self, const int32_t[::1] words not None):
        """The nodes of those of the words that have one."""
        nodes = array("i", [0]) * words.shape[0]
        cdef int32_t[::1] found = nodes
        cdef Py_ssize_t i, count = 0
        for i in range(words.shape[0]):
            found[count] = self.word_node(words[i])
            if found[count] != NONE:
                count += 1
        return nodes[:count]

    def morph_count(self, text):
        """A string's count as a morph: 0 if it is unknown or split."""
        cdef int32_t id = self.find_node(text)
        return 0 if id == NONE or self.nodes[id].cut else self.nodes[id].count

    def annotate(self, WordCounts morphs):
        """Take the morphs that the annotations use, with their counts there."""
        cdef int32_t id
        cdef Node old
        affected = list(self.annotated or ())
        self.annotated = morphs
        if morphs is not None:
            morphs.reindex()  # now, because threads will share it
            affected.extend(morphs)
        for morph in affected:
            id = self.find_node(morph)
            if id != NONE and not self.nodes[id].cut:
                old = self.nodes[id]
                uses = min(morphs.get(morph), INT32_MAX) if morphs else 0
                self.nodes[id] = morph_node(old.count, old.start, old.width, uses)

    def impose(self, morphs, bint whole=False):
        """Cut a word as given. A morph before the last that is split stays so, unless `whole`."""
        cdef Piece pieces[LONGEST_WORD]
        cdef int32_t id = self.find_node("".join(morphs))
        cdef Py_ssize_t size = 0, end = 0
        if id != NONE:
            for morph in filter(None, morphs):
                end += len(encode(morph))
                pieces[size].end = end
                size += 1
            self.cut_into(id, pieces, size, whole)

    def impose_cuts(self, Segmenter segmenter not None, Py_ssize_t start, Py_ssize_t stop):
        """Cut the words with these ids as a segmenter does."""
        cdef Pieces pieces = Pieces()
        cdef int32_t word, id
        with nogil:
            for word in range(max(start, 0), min(stop, self.words.size)):
                id = self.word_node(word)
                if id != NONE:
                    segmenter.split(self.text(id), self.nodes[id].width, pieces)
                    self.cut_into(id, pieces.items, pieces.size, False)

    def make_forced_cuts(self):
        """Cut every node beside the letters that the rules make morphs of their own."""
        cdef int32_t first, id
        if self.rules is None or not self.rules.forced:
            return
        for first in range(self.size):
            id = first
            while self.nodes[id].count:
                cut = self.rules.forced_cut(self.text(id), self.nodes[id].width)
                if not cut or cut == self.nodes[id].cut:
                    break
                self.set_cut(id, cut, False)
                id = self.nodes[id].right

    def lexicon(self):
        """The leaves with their counts."""
        cdef WordCounts morphs = WordCounts()
        cdef int32_t id
        for id in range(self.size):
            if not self.nodes[id].cut:
                morphs.tally(self.text(id), self.nodes[id].width, self.nodes[id].count)
        return morphs

    def unshared_bytes(self, Py_ssize_t letters):
        """The bytes in morphs of more than so many letters that have the lowest of all counts."""
        cdef int64_t lowest = INT64_MAX, total = 0
        cdef const Node* node
        cdef int32_t id
        for id in range(self.size):
            node = &self.nodes[id]
            if node.count and not node.cut and node.count <= lowest:
                if node.count < lowest:
                    lowest = node.count
                    total = 0
                if count_letters(self.text(id), node.width) > letters:
                    total += node.width
        return total

    def node(self, int32_t id):
        """A node's text, count and children's ids. An unused node has the count 0."""
        if not 0 <= id < self.size:
            raise IndexError(f"no node has the id {id}")
        cdef Node node = self.nodes[id]
        children = (node.left, node.right) if node.cut else ()
        return decode(self.text(id), node.width), node.count, children

    def move(self, int32_t id, int cut, bint afresh):
        """Cut a node after `cut` bytes, or make it a morph with 0, whatever that costs."""
        _, count, _ = self.node(id)
        if not (count and 0 <= cut < self.nodes[id].width):
            raise IndexError("no such node or cut")
        if not starts_letter(self.text(id)[cut]):
            raise ValueError("the cut is inside a letter")
        self.set_cut(id, cut, afresh)

    cdef int check_ids(self, const int32_t[::1] ids) except -1:
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if not 0 <= ids[i] < self.size:
                raise IndexError(f"no node has the id {ids[i]}")
        return 0

    cdef int32_t word_node(self, int32_t word) noexcept nogil:
        """The node of the word with this id, or NONE."""
        if not 0 <= word < self.words.size:
            return NONE
        if word < self.initial_words:
            return word if self.nodes[word].count else NONE
        cdef const uint8_t* text = self.words.text(word)
        return self.find(hash_text(text, self.words.width(word)), text, self.words.width(word))

    cdef int32_t add_tokens(self, int32_t word, int64_t count) except -2 nogil:
        """Let the model see tokens of a word in the list."""
        if not self.words.fits(word, LONGEST_WORD):
            return NONE
        cdef int32_t id = self.intern(self.words.starts[word], self.words.width(word))
        self.add(id, count)
        self.cost.words += count
        return id

    cdef int cut_into(
        self, int32_t id, const Piece* pieces, Py_ssize_t size, bint whole
    ) except -1 nogil:
        """Give a node these pieces, as a tree that branches to the right."""
        cdef Py_ssize_t i, start = 0
        for i in range(size - 1):
            self.set_cut(id, pieces[i].end - start, True)
            if whole and self.nodes[self.nodes[id].left].cut:
                self.set_cut(self.nodes[id].left, 0, True)
            id = self.nodes[id].right
            start = pieces[i].end
        if self.nodes[id].cut:
            self.set_cut(id, 0, True)
        return 0

    cdef int reindex(self, Py_ssize_t capacity) except -1 nogil:
        """Build the index anew, with room for so many nodes."""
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
        if self.first_unused == NONE:
            self.nodes = <Node*>self.memory.reserve((self.size + 1) * sizeof(Node))
            id = self.size
            self.size += 1
        else:
            id = self.first_unused
            self.first_unused = next_unused(&self.nodes[id])
        cdef int32_t uses = self.uses_in_annotations(hash, self.letters + start, width)
        self.nodes[id] = morph_node(0, start, width, uses)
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
            mark_unused(node, self.first_unused)
            self.first_unused = id
            self.live -= 1

    cdef int set_cut(self, int32_t id, int cut, bint afresh) except -1 nogil:
        """Give a node new children, or none.

        With `afresh` the old ones go first, as in Algorithm 1, so the parts that only this node
        used come back unsplit. Otherwise those that the new children share keep their cuts.
        """
        return self.set_children(id, cut, NONE, NONE, afresh)

    cdef int set_children(
        self, int32_t id, int cut, int32_t left, int32_t right, bint afresh
    ) except -1 nogil:
        """`set_cut`, given the nodes of the halves, or NONE for those that are to be looked up."""
        cdef Node old = self.nodes[id]
        cdef Node changed
        cdef int32_t uses
        if afresh and old.cut:
            self.add(old.left, -old.count)
            self.add(old.right, -old.count)
        if cut:
            if left == NONE:
                left = self.intern(old.start, cut)
            self.add(left, old.count)
            if right == NONE:
                right = self.intern(old.start + cut, old.width - cut)
            self.add(right, old.count)
            changed = Node(old.count, old.start, old.width, cut, left, right)
        else:
            self.cost.recount(self.text(id), old.width, 0, old.count)
            uses = self.uses_in_annotations(
                hash_text(self.text(id), old.width), self.text(id), old.width
            )
            changed = morph_node(old.count, old.start, old.width, uses)
        if not old.cut:
            self.cost.recount(self.text(id), old.width, old.count, -old.count)
        elif not afresh:
            self.add(old.left, -old.count)
            self.add(old.right, -old.count)
        self.nodes[id] = changed
        return 0


@cython.final
cdef class TreeSegmenter(Segmenter):
    """Cuts the training words as their trees do, and leaves other words to `fallback`."""

    cdef SplitTrees trees
    cdef Segmenter fallback

    def __init__(self, SplitTrees trees not None, Segmenter fallback not None):
        self.trees = trees
        self.fallback = fallback
        self.morphs = fallback.morphs

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef uint8_t padded[WIDEST_LETTER * LONGEST_WORD + SLACK]
        cdef int32_t id = NONE
        if size <= WIDEST_LETTER * LONGEST_WORD:
            memcpy(padded, text, size)
            id = self.trees.find(hash_text(text, size), padded, size)
        if id == NONE:
            return self.fallback.cut(text, size, pieces)
        return self.write_leaves(id, 0, pieces) - pieces

    cdef Piece* write_leaves(self, int32_t id, uint32_t start, Piece* pieces) noexcept nogil:
        """Write the morphs of a node that starts at this byte. Returns the end of the pieces."""
        cdef Node* node = &self.trees.nodes[id]
        if node.cut:
            pieces = self.write_leaves(node.left, start, pieces)
            return self.write_leaves(node.right, start + node.cut, pieces)
        pieces[0] = Piece(0, start + node.width, NONE)
        return pieces + 1
