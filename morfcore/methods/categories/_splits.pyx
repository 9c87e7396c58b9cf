"""The three ways to split morphs: those of FlatCat, Categories-MAP and Categories-ML.

Each visits the morphs from short to long and tries every cut in two. Only FlatCat's changes the
words; the others give a morph parts in the lexicon. `start` and `stop` index the candidates.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._constants cimport CATEGORIES, LONGEST_WORD, PRE, ZZZ
from morfcore.core._index cimport NONE
from morfcore.methods.categories._moves cimport LEAST_GAIN, Candidate, Moves, Targets
from morfcore.methods.categories._hmm cimport id_of, tag_of, with_tag
from morfcore.methods.categories._lexicon cimport FIRST_MORPH, Change, Entry, Parts

cdef enum:
    SPELLED_OUT = 0  # in place of a cut: the morph loses its parts


@cython.final
cdef class Splits(Moves):
    """Passes that split morphs."""

    def list_candidates(self, bint with_uses):
        """List the morphs, and return their number. Only `split` needs their uses too."""
        cdef uint32_t* starts = NULL
        cdef Candidate candidate = Candidate(0, 0, 0, 0)
        cdef int32_t id
        with nogil:
            self.begin()
            if with_uses:
                starts = self.corpus.sort_uses()
            for id in range(FIRST_MORPH, self.lexicon.strings.size):
                if self.lexicon.entries[id].count:
                    candidate.morph = id
                    candidate.rank = self.lexicon.entries[id].letters
                    if with_uses:
                        candidate.start, candidate.stop = starts[id], starts[id + 1]
                    self.propose(candidate)
            self.sort_candidates(LONGEST_WORD + 1)
        return self.size

    def split(self, Py_ssize_t start, Py_ssize_t stop):
        """FlatCat's split: cut all uses of a morph in two."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(start, min(stop, self.size)):
                self.split_uses(self.candidates[i])

    cdef int split_uses(self, Candidate candidate) except -1 nogil:
        """Make the cheapest cut of one morph, if it shortens the code."""
        cdef Targets targets
        cdef Change changes[3]  # the halves, then the whole
        cdef int32_t halves[2]
        cdef double price, best = -LEAST_GAIN
        cdef int cut, best_cut = 0
        self.gather(candidate, &targets)
        if not targets.count:
            return 0
        changes[0].step = changes[1].step = targets.weight
        changes[2] = Change(candidate.morph, -targets.weight)
        for cut in range(1, self.lexicon.strings.width(candidate.morph)):
            if self.lexicon.draft_split(candidate.morph, cut, True, halves):
                changes[0].id, changes[1].id = halves[0], halves[1]
                price = self.lexicon.price(changes, 3) - self.size_cost
                price += self.choose_tags(
                    &targets,
                    self.lexicon.entries[halves[0]].tag_costs,
                    self.lexicon.entries[halves[1]].tag_costs,
                )
                if price < best:
                    best, best_cut = price, cut
        if best_cut:
            self.lexicon.commit_split(candidate.morph, best_cut, True, halves)
            changes[0].id, changes[1].id = halves[0], halves[1]
            self.rewrite(&targets, halves[0], halves[1])
            self.accept(changes, 3, best)
        return 0

    def restructure(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t limit):
        """The split of Categories-MAP: give each morph its cheapest form, up to `limit` changes."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(start, min(stop, self.size)):
                if self.changes < limit:
                    self.restructure_morph(self.candidates[i].morph)

    cdef int restructure_morph(self, int32_t id) except -1 nogil:
        """Compare a morph's form with its spelling, and with every pair of tagged parts."""
        cdef Entry old = self.lexicon.entries[id]
        cdef Change changes[4]  # the new parts, then the old
        cdef Parts parts[CATEGORIES]
        cdef Parts chosen = Parts(0, 0, 0)
        cdef double flat[CATEGORIES]
        cdef int32_t halves[2]
        cdef int tag, cut, best_cut = NONE
        cdef int change_count = 4 if old.left else 2
        cdef double count_price, price, best = -LEAST_GAIN
        cdef double old_cost = (
            self.size_cost + self.lexicon.form_cost(&old)
            + self.lexicon.cost_with_parts(&old, old.tag_costs, 0, 0)
        )
        self.lexicon.flat_tag_costs(&old, flat)
        changes[0].step = changes[1].step = 1
        changes[2] = Change(id_of(old.left), -1)
        changes[3] = Change(id_of(old.right), -1)
        if old.left:
            price = self.lexicon.price(&changes[2], 2) + old.spelling_cost - old_cost
            price += self.lexicon.cost_with_parts(&old, flat, 0, 0)
            if price < best:
                best, best_cut = price, SPELLED_OUT
        for cut in range(1, self.lexicon.strings.width(id)):
            if self.lexicon.draft_split(id, cut, False, halves):
                changes[0].id, changes[1].id = halves[0], halves[1]
                count_price = self.lexicon.price(changes, change_count) - old_cost
                self.lexicon.choose_parts(halves[0], halves[1], parts)
                for tag in range(CATEGORIES):
                    price = count_price + parts[tag].cost
                    price += self.lexicon.cost_with_parts(
                        &old, flat, parts[tag].left, parts[tag].right
                    )
                    if price < best:
                        best, best_cut = price, cut
                        chosen = parts[tag]
        if best_cut == NONE:
            return 0
        if best_cut != SPELLED_OUT:
            self.lexicon.commit_split(id, best_cut, False, halves)
            changes[0].id, changes[1].id = halves[0], halves[1]
            chosen.left = with_tag(halves[0], tag_of(chosen.left))
            chosen.right = with_tag(halves[1], tag_of(chosen.right))
            self.lexicon.constrain(flat, chosen.left, chosen.right)
            self.accept(changes, change_count, best)
        else:
            self.accept(&changes[2], 2, best)
        self.lexicon.entries[id].left = chosen.left
        self.lexicon.entries[id].right = chosen.right
        memcpy(self.lexicon.entries[id].tag_costs, flat, sizeof(flat))
        return 0

    def decompose(self, Py_ssize_t start, Py_ssize_t stop):
        """The split of Categories-ML: give parts to morphs that consist of others."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(start, min(stop, self.size)):
                self.decompose_morph(self.candidates[i].morph)

    cdef void decompose_morph(self, int32_t id) noexcept nogil:
        """Find the likeliest two morphs that spell it, keep its commonest tag, and are no rarer."""
        cdef Entry* entries = self.lexicon.entries
        cdef Parts parts[CATEGORIES]
        cdef Parts best = Parts(INFINITY, 0, 0)
        cdef int32_t halves[2]
        cdef double left, right
        cdef int cut, other, tag = PRE
        for other in range(CATEGORIES):
            if entries[id].tag_counts[other] > entries[id].tag_counts[tag]:
                tag = other
        entries[id].left = entries[id].right = 0
        if tag == ZZZ:
            return
        for cut in range(1, self.lexicon.strings.width(id)):
            if not self.lexicon.draft_split(id, cut, False, halves):
                continue
            left, right = entries[halves[0]].count, entries[halves[1]].count
            self.lexicon.choose_parts(halves[0], halves[1], parts)
            if min(left, right) >= entries[id].count and parts[tag].cost < parts[ZZZ].cost:
                parts[tag].cost -= log(left * right)
                if parts[tag].cost < best.cost:
                    best = parts[tag]
        entries[id].left, entries[id].right = best.left, best.right
