"""Joining two morphs in a row into one, as Categories-MAP and FlatCat do.

A candidate is a pair of tagged morphs in one of four context types: whether a prefix or the word's
start precedes it, and whether a suffix or the word's end follows. Frequent ones are tried first.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._constants cimport CATEGORIES, PRE, STM, SUF
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport prefetch
from morfcore.methods.categories._moves cimport (
    GROUPS_PER_ID,
    LEAST_GAIN,
    Candidate,
    Moves,
    Targets,
    pair_group,
)
from morfcore.methods.categories._corpus cimport (
    FOLLOWING_PAIR,
    PRECEDING,
    Occurrence,
    Occurrences,
    TaggedCorpus,
)
from morfcore.methods.categories._hmm cimport BOUNDARY, id_of, tag_of, with_tag
from morfcore.methods.categories._lexicon cimport DRAFT, Change, Entry, Parts

cdef enum:
    RANKS = 1 << 16  # all pairs with a higher count than this share the first rank

cdef enum:  # the bits of a context type
    BEFORE_SUFFIX = 1
    AFTER_PREFIX = 2


@cython.final
cdef class Joins(Moves):
    """Passes that join morphs."""

    def list_candidates(self):
        """List the candidates, and return their number."""
        cdef TaggedCorpus corpus = self.corpus
        cdef Occurrences pairs = corpus.uses
        cdef Py_ssize_t i, first = 0
        cdef double weight = 0
        cdef Occurrence* pair
        cdef int32_t word, ids = self.lexicon.strings.size
        with nogil:
            self.begin()
            pairs.size = 0
            for word in range(corpus.words.size):
                if corpus.weights[word] and not corpus.annotated[word]:
                    self.list_pairs(word)
            pairs.sort(&pairs.items.second, with_tag(ids, 0))
            pairs.sort(&pairs.items.group, GROUPS_PER_ID * <Py_ssize_t>ids)
            for i in range(pairs.size):
                pair = &pairs.items[i]
                weight += corpus.weights[pair.word]
                if i + 1 < pairs.size and same_candidate(pair, pair + 1):
                    continue
                self.propose(Candidate(first, i + 1, NONE, RANKS - <int32_t>min(weight, RANKS)))
                first = i + 1
                weight = 0
            self.sort_candidates(RANKS)
        return self.size

    cdef int list_pairs(self, int32_t word) except -1 nogil:
        """Add a word's pairs to the corpus's list of uses."""
        cdef const int32_t* cells = self.corpus.cells
        cdef uint32_t at = self.corpus.first_cell(word), middle = self.corpus.after(at), end
        cdef int context_type, before = BOUNDARY
        cdef int32_t group
        while cells[middle] != BOUNDARY:
            end = self.corpus.after(middle)
            if not self.corpus.has_hyphen(word, at, middle, end):
                context_type = 0
                if before in (BOUNDARY, PRE):
                    context_type |= AFTER_PREFIX
                if tag_of(cells[end]) in (BOUNDARY, SUF):
                    context_type |= BEFORE_SUFFIX
                group = pair_group(id_of(cells[at]), tag_of(cells[at]), context_type)
                self.corpus.uses.add(Occurrence(at, word, group, cells[middle]))
            before = tag_of(cells[at])
            at, middle = middle, end
        return 0

    def join(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t limit):
        """Try the candidates from `start` up to `stop`, until the pass has made `limit` changes."""
        cdef const Occurrence* uses = self.corpus.uses.items
        cdef Py_ssize_t i, last = self.size - 1
        with nogil:
            for i in range(start, min(stop, self.size)):
                if self.changes < limit:
                    prefetch(&uses[self.candidates[min(i + 8, last)].start])
                    prefetch(&self.corpus.cells[uses[self.candidates[min(i + 4, last)].start].cell])
                    self.join_uses(self.candidates[i])

    cdef int join_uses(self, Candidate candidate) except -1 nogil:
        """Make one morph of all uses of a pair: a known one, or a new one of the cheapest form."""
        cdef Targets targets
        self.gather(candidate, &targets)
        if not targets.count:
            return 0
        cdef Occurrence pair = targets.uses[0]
        cdef int32_t left = pair.group // GROUPS_PER_ID, right = id_of(pair.second)
        cdef const uint8_t* text = self.corpus.text(pair.word, pair.cell)
        cdef Py_ssize_t size = self.lexicon.strings.width(left) + self.lexicon.strings.width(right)
        cdef int32_t id = self.lexicon.find(text, size)
        if id == NONE:
            id = DRAFT
            self.lexicon.draft(
                text, size,
                self.corpus.perplexity(targets.uses, targets.count, PRECEDING),
                self.corpus.perplexity(targets.uses, targets.count, FOLLOWING_PAIR),
            )
        cdef Change changes[3]
        changes[0] = Change(id, targets.weight)
        changes[1] = Change(left, -targets.weight)
        changes[2] = Change(right, -targets.weight)
        cdef double price = self.lexicon.price(changes, 3) - self.size_cost
        price += self.choose_tags(&targets, self.lexicon.entries[id].tag_costs, NULL)
        if id == DRAFT and self.lexicon.hierarchical:
            price = self.try_parts(&targets, changes, price)
        if price < -LEAST_GAIN:
            changes[0].id = self.lexicon.commit_draft(id, text, size)
            self.rewrite(&targets, changes[0].id, NONE)
            self.accept(changes, 3, price)
        return 0

    cdef double try_parts(self, Targets* targets, Change* changes, double best) noexcept nogil:
        """Let the draft keep its two parts if that beats `best`, the price of spelling it out.

        Return the lower price.
        """
        cdef Entry* entry = &self.lexicon.entries[DRAFT]
        cdef Parts parts[CATEGORIES]
        cdef double flat[CATEGORIES]
        cdef double tag_costs[CATEGORIES]
        cdef double count_price, price
        cdef int tag
        memcpy(flat, entry.tag_costs, sizeof(flat))
        self.lexicon.choose_parts(changes[1].id, changes[2].id, parts)
        # The counts change alike whatever the tags, so any parts serve to price them.
        entry.left, entry.right = parts[STM].left, parts[STM].right
        count_price = self.lexicon.price(changes, 3) - self.size_cost - parts[STM].cost
        entry.left = entry.right = 0
        for tag in range(CATEGORIES):
            memcpy(tag_costs, flat, sizeof(flat))
            self.lexicon.constrain(tag_costs, parts[tag].left, parts[tag].right)
            price = count_price + parts[tag].cost + self.choose_tags(targets, tag_costs, NULL)
            if price < best:
                best = price
                entry.left, entry.right = parts[tag].left, parts[tag].right
                memcpy(entry.tag_costs, tag_costs, sizeof(flat))
        return best


cdef inline bint same_candidate(const Occurrence* one, const Occurrence* other) noexcept nogil:
    return one.group == other.group and one.second == other.second
