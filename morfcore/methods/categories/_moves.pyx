"""What splitting and joining morphs share: a pass's candidates, and pricing and making a move.

A pass lists its candidates and is then run in ranges of them. Within it the transitions and
P(tag | morph) stand still while the counts move, so a move's price is the exact change in the code
length. A move changes all uses of its candidate at once, and never an annotated word.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from morfcore.core._constants cimport CATEGORIES
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.methods.categories._corpus cimport TaggedCorpus, Occurrence, counting_sort
from morfcore.methods.categories._hmm cimport STATES, Transitions, id_of, tag_of, with_tag
from morfcore.methods.categories._lexicon cimport Change, Entry

LEAST_GAIN = 1e-6


cdef class Moves:
    """The base of `Splits` and `Joins`."""

    def __init__(self, TaggedCorpus corpus not None):
        self.corpus = corpus
        self.lexicon = corpus.lexicon
        self.memory = Buffer()
        self.spare = Buffer()
        self.bucket_memory = Buffer()

    cdef void begin(self) noexcept nogil:
        """Start a pass, with no candidates."""
        self.size = 0
        self.changes = 0
        self.saved = 0
        self.size_cost = self.lexicon.size_cost()

    cdef int propose(self, Candidate candidate) except -1 nogil:
        """Add a candidate to this pass."""
        self.candidates = <Candidate*>self.memory.reserve((self.size + 1) * sizeof(Candidate))
        self.candidates[self.size] = candidate
        self.size += 1
        return 0

    cdef int sort_candidates(self, Py_ssize_t ranks) except -1 nogil:
        """Order the candidates by their ranks, which are below `ranks`."""
        if not self.size:
            return 0
        cdef Candidate* ordered = <Candidate*>self.spare.reserve(self.size * sizeof(Candidate))
        counting_sort(
            self.candidates, self.size, sizeof(Candidate), &self.candidates.rank, ranks, ordered,
            self.bucket_memory,
        )
        self.candidates = ordered
        with gil:
            self.memory, self.spare = self.spare, self.memory
        return 0

    cdef void accept(self, const Change* changes, int count, double price) noexcept nogil:
        """Make a move's changes to the counts."""
        cdef int i
        for i in range(count):
            self.lexicon.recount(changes[i].id, changes[i].step)
        self.changes += 1
        self.saved -= price
        self.size_cost = self.lexicon.size_cost()

    cdef void gather(self, Candidate candidate, Targets* targets) noexcept nogil:
        """Keep the uses that still hold what was planned, and do not touch each other."""
        cdef const int32_t* cells = self.corpus.cells
        cdef Occurrence* uses = self.corpus.uses.items + candidate.start
        cdef bint is_pair = candidate.morph == NONE
        cdef Occurrence use
        cdef uint32_t end, last_end = 0
        cdef int32_t first, second
        cdef int context, before, last, after
        cdef double cost, weight
        cdef Py_ssize_t i
        targets.uses = uses
        targets.count = targets.context_count = 0
        targets.weight = targets.cost = 0
        memset(targets.weights, 0, sizeof(targets.weights))
        for i in range(candidate.stop - candidate.start):
            use = uses[i]
            if use.cell <= last_end or self.corpus.annotated[use.word]:
                continue
            first = cells[use.cell]
            end = self.corpus.after(use.cell)
            second = cells[end]
            if is_pair and not still_holds(use, first, second):
                continue
            before = tag_of(cells[self.corpus.before(use.cell)])
            cost = self.lexicon.use_cost(before, first)
            last = tag_of(first)
            if is_pair:
                cost += self.lexicon.use_cost(last, second)
                last = tag_of(second)
                end = self.corpus.after(end)
            after = tag_of(cells[end])
            weight = self.corpus.weights[use.word]
            targets.cost += weight * (cost + self.lexicon.coded.cost[last][after])
            context = before * STATES + after
            if not targets.weights[context]:
                targets.contexts[targets.context_count] = context
                targets.context_count += 1
            targets.weights[context] += weight
            targets.weight += weight
            uses[targets.count] = use
            targets.count += 1
            last_end = end

    cdef double choose_tags(
        self, Targets* targets, const double* first, const double* second
    ) noexcept nogil:
        """Tag two morphs in each context, given their tag costs; or one, if `second` is NULL.

        Return the change in the cost of the targets' tags and transitions.
        """
        cdef const Transitions* coded = &self.lexicon.coded
        cdef double entering, cost, best, total = -targets.cost
        cdef int i, context, before, after, left, right, best_left = 0, best_right = 0
        for i in range(targets.context_count):
            context = targets.contexts[i]
            before, after = context // STATES, context % STATES
            best = INFINITY
            for left in range(CATEGORIES):
                entering = coded.cost[before][left] + first[left]
                if second == NULL:
                    cost = entering + coded.cost[left][after]
                    if cost < best:
                        best = cost
                        best_left = left
                    continue
                for right in range(CATEGORIES):
                    cost = entering + (coded.cost[left][right] + second[right])
                    cost += coded.cost[right][after]
                    if cost < best:
                        best = cost
                        best_left, best_right = left, right
            targets.tags[context][0] = best_left
            targets.tags[context][1] = best_right
            total += targets.weights[context] * best
        return self.lexicon.alpha * total

    cdef void rewrite(self, Targets* targets, int32_t first, int32_t second) noexcept nogil:
        """Put two morphs in the place of one, or one (`second` is NONE) in the place of two."""
        cdef Entry* entries = self.lexicon.entries
        cdef int32_t* cells = self.corpus.cells
        cdef uint32_t at
        cdef const uint8_t* tags
        cdef int before, after
        cdef Py_ssize_t i
        if second == NONE:
            self.choose_tags(targets, entries[first].tag_costs, NULL)
        else:
            self.choose_tags(targets, entries[first].tag_costs, entries[second].tag_costs)
        for i in range(targets.count):
            at = targets.uses[i].cell
            if second == NONE:
                cells[self.corpus.after(at)] = 0
            before = tag_of(cells[self.corpus.before(at)])
            after = tag_of(cells[self.corpus.after(at)])
            tags = targets.tags[before * STATES + after]
            cells[at] = with_tag(first, tags[0])
            if second != NONE:
                cells[at + self.lexicon.strings.width(first)] = with_tag(second, tags[1])


cdef inline bint still_holds(Occurrence pair, int32_t first, int32_t second) noexcept nogil:
    """Whether a pair's cells hold the tagged morphs that were listed, in whatever context."""
    cdef int context_type = pair.group % CONTEXT_TYPES
    if second != pair.second:
        return False
    return pair_group(id_of(first), tag_of(first), context_type) == pair.group
