"""The lexicon of the category models: features, probabilities and the terms of the code length.

A morph's length and perplexities give P(tag | morph), and Bayes' rule then gives the emissions.
The code length is `size_cost`, plus each morph's features and form, less alpha * count * ln count
for each morph, plus alpha times the `use_cost` of all uses in words.

Costs are in nats. Counts are whole numbers below 2^53, so doubles hold them exactly. An entry whose
count is 0 keeps its id but is not in the lexicon. `tokens` and `types` always match the counts.
The price of a move is the change in code length that it would cause.
"""

cimport cython
from libc.math cimport INFINITY, exp, lgamma, log, log1p
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._constants cimport CATEGORIES, LONGEST_WORD, PRE, STM, SUF, WIDEST_LETTER, ZZZ
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport CODE_POINTS, read_letter, starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings, StringSet
from morfcore.methods.categories._hmm cimport (
    BOUNDARY,
    IMPOSSIBLE,
    STATES,
    TransitionCounts,
    allowed,
    id_of,
    composed_tag,
    tag_of,
    with_tag,
)
from morfcore.orthography._binding cimport NOTHING, Binding, may_cut

from array import array

cdef enum:
    MOST_MORPHS = 1 << 26  # an id must leave room for tags in 32 bits

cdef double LEAST_NONMORPHEME = 0.001  # the floor of P(ZZZ | morph)
cdef double UNIVERSAL_CODE = 2.865     # the constant of Rissanen's prior for whole numbers
cdef double UNSEEN_TRANSITION = 0.01   # each transition's pseudocount; only the grammar forbids any
cdef double UNGRAMMATICAL = 1e4 * IMPOSSIBLE  # this exceeds the sum of any word's emission costs


@cython.final
cdef class Lexicon:
    """Morphs with their counts, features and probabilities."""

    def __init__(
        self, dict letters, double words, bint hierarchical, double alpha, Binding binding=NOTHING
    ):
        """Letters and word ends are as likely in morphs as their counts in the words say."""
        cdef double total = sum(letters.values()) + words
        cdef int small
        self.hierarchical = hierarchical
        self.alpha = alpha
        self.binding = binding
        self.entry_memory = Buffer()
        self.letter_memory = Buffer()
        self.strings = StringSet()
        self.letter_costs = <double*>self.letter_memory.reserve(CODE_POINTS * sizeof(double))
        self.end_cost = log(total / words)
        for letter, count in letters.items():
            self.letter_costs[ord(letter)] = log(total / count)
            self.mean_letter_cost += count / (total - words) * log(total / count)
        for small in range(1, SMALL_COUNTS):
            self.x_log_x_table[small] = small * log(small)
        self.strings.intern(b"\xfe", 1)  # take the ids below FIRST_MORPH; no text holds these
        self.strings.intern(b"\xff", 1)
        self.entries = <Entry*>self.entry_memory.reserve(FIRST_MORPH * sizeof(Entry))

    cdef int32_t intern(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        """A string's id. Threads may share the lexicon only while no string is new."""
        cdef int32_t id = self.strings.lookup(text, size)
        if id == NONE:
            if self.strings.size == MOST_MORPHS:
                raise OverflowError("the morphs pass the limit of 67 million")
            id = self.strings.intern(text, size)
            self.entries = <Entry*>self.entry_memory.reserve(self.strings.size * sizeof(Entry))
            self.spell(&self.entries[id], text, size)
        return id

    cdef int32_t find(self, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        """The id of a morph that is in the lexicon now, or NONE."""
        cdef int32_t id = self.strings.lookup(text, size)
        return id if id != NONE and self.entries[id].count else NONE

    cdef void spell(self, Entry* entry, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        """Make an entry a morph without parts, and price its letters."""
        cdef const uint8_t* end = text + size
        cdef uint32_t letter
        entry.spelling_cost = self.end_cost
        entry.letters = entry.left = entry.right = 0
        while text < end:
            text += read_letter(text, &letter)
            entry.spelling_cost += self.letter_costs[letter]
            entry.letters += 1

    cdef void set_perplexities(self, Entry* entry, double left, double right) noexcept nogil:
        """Store the two perplexities, and what the universal code charges for them."""
        entry.left_perplexity, entry.right_perplexity = left, right
        entry.feature_cost = log(UNIVERSAL_CODE * UNIVERSAL_CODE * left * right)

    cdef void flat_tag_costs(self, const Entry* entry, double* tag_costs) noexcept nogil:
        """-ln P(tag | morph) from perplexity and length alone (Creutz and Lagus 2005)."""
        cdef Parameters* p = &self.parameters
        cdef double likeness[ZZZ]  # to a prefix, a stem and a suffix
        cdef double nonmorpheme = 1, squares = 1e-300
        cdef int tag
        likeness[PRE] = sigmoid(p.prefix_slope * (entry.right_perplexity - p.prefix_threshold))
        likeness[STM] = sigmoid(p.length_slope * (entry.letters - p.length_threshold))
        likeness[SUF] = sigmoid(p.suffix_slope * (entry.left_perplexity - p.suffix_threshold))
        for tag in range(ZZZ):
            nonmorpheme *= 1 - likeness[tag]
            squares += likeness[tag] * likeness[tag]
        nonmorpheme = max(nonmorpheme, LEAST_NONMORPHEME)
        for tag in range(ZZZ):
            tag_costs[tag] = cost_of((1 - nonmorpheme) * likeness[tag] * likeness[tag] / squares)
        tag_costs[ZZZ] = cost_of(nonmorpheme)

    cdef void constrain(self, double* tag_costs, int32_t left, int32_t right) noexcept nogil:
        """Turn the tag costs of a spelled morph into those of one with these parts.

        Only two prefixes make a prefix, which is no likelier one than they are; so too suffixes.
        """
        cdef int tag = composed_tag(tag_of(left), tag_of(right))
        if tag == ZZZ:
            return
        tag_costs[PRE] = tag_costs[SUF] = IMPOSSIBLE
        if tag != STM:
            tag_costs[STM] = IMPOSSIBLE
            tag_costs[tag] = max(
                self.entries[id_of(left)].tag_costs[tag],
                self.entries[id_of(right)].tag_costs[tag]
            )
            tag_costs[ZZZ] = max(tag_costs[ZZZ], -log1p(-exp(-tag_costs[tag])))

    cdef void update_tag_costs(self, Entry* entry) noexcept nogil:
        """Set -ln P(tag | morph) from an entry's features and its parts."""
        self.flat_tag_costs(entry, entry.tag_costs)
        if entry.left:
            if tag_of(entry.left) == tag_of(entry.right) != STM:  # it inherits from its parts
                self.update_tag_costs(&self.entries[id_of(entry.left)])
                self.update_tag_costs(&self.entries[id_of(entry.right)])
            self.constrain(entry.tag_costs, entry.left, entry.right)

    cdef void estimate_emissions(self, bint from_tags, bint nonmorphemes) noexcept nogil:
        """Set P(morph | tag) by Bayes' rule. Without `nonmorphemes`, ZZZ emits nothing.

        `from_tags` takes P(tag | morph) from the tag counts, where the features weigh as one use.
        """
        cdef double log_totals[CATEGORIES]
        cdef double share, log_count
        cdef Entry* entry
        cdef int32_t id
        cdef int tag
        for tag in range(CATEGORIES):
            self.tag_totals[tag] = 1e-9
        for id in range(FIRST_MORPH, self.strings.size):
            entry = &self.entries[id]
            if entry.count:
                self.update_tag_costs(entry)
                for tag in range(CATEGORIES):
                    share = 0 if entry.tag_costs[tag] == IMPOSSIBLE else exp(-entry.tag_costs[tag])
                    if from_tags:
                        share = (entry.tag_counts[tag] + share) / (entry.count + 1)
                        entry.tag_costs[tag] = cost_of(share)
                    self.tag_totals[tag] += entry.count * share
        for tag in range(CATEGORIES):
            log_totals[tag] = log(self.tag_totals[tag])
        if not nonmorphemes:
            log_totals[ZZZ] += IMPOSSIBLE
        for id in range(FIRST_MORPH, self.strings.size):
            entry = &self.entries[id]
            if entry.count:
                log_count = log(entry.count)
                for tag in range(CATEGORIES):
                    entry.emission[tag] = entry.tag_costs[tag] - log_count + log_totals[tag]

    cdef void estimate_transitions(self, const TransitionCounts* counts) noexcept nogil:
        """Set `transitions` and `coded` by relative frequency, after `estimate_emissions`."""
        cdef double leaving[STATES]  # the transitions from each state
        cdef double count, odds, total = 0, all_tags = 0
        cdef int before, after
        for before in range(STATES):
            leaving[before] = 0
            for after in range(STATES):
                if allowed(before, after):
                    leaving[before] += counts.count[before][after] + UNSEEN_TRANSITION
            total += leaving[before]
        for after in range(CATEGORIES):
            all_tags += self.tag_totals[after]
        for before in range(STATES):
            for after in range(STATES):
                if not allowed(before, after):
                    self.transitions.cost[before][after] = UNGRAMMATICAL
                    self.coded.cost[before][after] = UNGRAMMATICAL
                    continue
                count = counts.count[before][after] + UNSEEN_TRANSITION
                odds = leaving[before] / count
                self.transitions.cost[before][after] = log(odds)
                if not self.hierarchical:  # FlatCat codes a transition as a pair
                    odds = total / count
                elif after != BOUNDARY:  # with the P(tag) that divides the next emission
                    odds *= self.tag_totals[after] / all_tags
                self.coded.cost[before][after] = log(odds)

    cdef double form_cost(self, const Entry* entry) noexcept nogil:
        """The letters of a morph, or the tags of its parts; their counts pay for the rest."""
        if not entry.left:
            return entry.spelling_cost
        return self.alpha * (
            self.entries[id_of(entry.left)].tag_costs[tag_of(entry.left)]
            + self.coded.cost[tag_of(entry.left)][tag_of(entry.right)]
            + self.entries[id_of(entry.right)].tag_costs[tag_of(entry.right)]
        )

    cdef double size_cost(self) noexcept nogil:
        """N ln N, the counts' ln C(N - 1, M - 1), the free order's -ln M!, and a flag an entry."""
        cdef double n = self.tokens, m = self.types
        cdef double cost = (
            self.alpha * n * log(n) + lgamma(n) - 2 * lgamma(m) - log(m) - lgamma(n - m + 1)
        )
        if self.hierarchical:
            cost += m * log(2)
        return cost

    cdef double recount(self, int32_t id, double step) noexcept nogil:
        """Change a count. Return the change in cost, but for `size_cost` and the tags of words."""
        cdef Entry* entry = &self.entries[id]
        cdef double old = entry.count, sign = 1 if step > 0 else -1
        cdef double cost = self.alpha * (self.x_log_x(old) - self.x_log_x(old + step))
        entry.count += step
        self.tokens += step
        if old == 0 or entry.count == 0:  # the morph enters or leaves the lexicon
            self.types += sign
            cost += sign * (entry.feature_cost + self.form_cost(entry))
            if entry.left:
                cost += self.recount(id_of(entry.left), sign)
                cost += self.recount(id_of(entry.right), sign)
        return cost

    cdef double price(self, const Change* changes, int count) noexcept nogil:
        """The sum of what `recount` would return, plus the `size_cost` afterwards."""
        cdef double cost = 0
        cdef int i
        for i in range(count):
            cost += self.recount(changes[i].id, changes[i].step)
        cost += self.size_cost()
        for i in range(count - 1, -1, -1):
            self.recount(changes[i].id, -changes[i].step)
        return cost

    cdef void draft(
        self, const uint8_t* text, Py_ssize_t size, double left, double right
    ) noexcept nogil:
        """Put a new morph with these perplexities in the entry DRAFT, so that it can be priced."""
        cdef Entry* entry = &self.entries[DRAFT]
        self.spell(entry, text, size)
        self.set_perplexities(entry, left, right)
        self.flat_tag_costs(entry, entry.tag_costs)

    cdef int32_t commit_draft(
        self, int32_t id, const uint8_t* text, Py_ssize_t size
    ) except -1 nogil:
        """Give the draft an id of its own. `text` must not lie in the lexicon, which may move."""
        if id == DRAFT:
            id = self.intern(text, size)
            self.entries[id] = self.entries[DRAFT]
        return id

    cdef bint draft_split(self, int32_t id, int cut, bint inherit, int32_t* halves) noexcept nogil:
        """Write the ids of the two sides of a cut to `halves`, drafting one if it is new.

        With `inherit`, a new side takes the whole's perplexity at its outer end. Return False if
        the cut is forbidden, or if both sides are new, which never pays.
        """
        cdef const uint8_t* text = self.strings.text(id)
        cdef Py_ssize_t rest = self.strings.width(id) - cut
        cdef Entry* whole = &self.entries[id]
        if not (starts_letter(text[cut]) and may_cut(text, text + cut, self.binding)):
            return False
        halves[0] = self.find(text, cut)
        halves[1] = self.find(text + cut, rest)
        if halves[0] == NONE and halves[1] == NONE:
            return False
        if halves[0] == NONE:
            halves[0] = DRAFT
            self.draft(text, cut, whole.left_perplexity if inherit else 1, 1)
        elif halves[1] == NONE:
            halves[1] = DRAFT
            self.draft(text + cut, rest, 1, whole.right_perplexity if inherit else 1)
        return True

    cdef int commit_split(
        self, int32_t id, int cut, bint inherit, int32_t* halves
    ) except -1 nogil:
        """Like `draft_split`, but a new side gets an id of its own."""
        cdef uint8_t text[WIDEST_LETTER * LONGEST_WORD]
        cdef Py_ssize_t size = self.strings.width(id)
        memcpy(text, self.strings.text(id), size)
        self.draft_split(id, cut, inherit, halves)
        halves[0] = self.commit_draft(halves[0], text, cut)
        halves[1] = self.commit_draft(halves[1], text + cut, size - cut)
        return 0

    cdef void choose_parts(self, int32_t left, int32_t right, Parts* best) noexcept nogil:
        """The cheapest tags for two parts, for each tag that they can give their whole."""
        cdef const Entry* entries = self.entries
        cdef int first, second, tag
        cdef double cost
        for tag in range(CATEGORIES):
            best[tag].cost = INFINITY
        for first in range(CATEGORIES):
            for second in range(CATEGORIES):
                tag = composed_tag(first, second)
                cost = self.alpha * (
                    entries[left].tag_costs[first]
                    + self.use_cost(first, with_tag(right, second))
                )
                if tag != NONE and cost < best[tag].cost:
                    best[tag] = Parts(cost, with_tag(left, first), with_tag(right, second))

    cdef double cost_with_parts(
        self, const Entry* entry, const double* flat, int32_t left, int32_t right
    ) noexcept nogil:
        """What the tags of a morph's uses would cost if it had these parts."""
        cdef double tag_costs[CATEGORIES]
        cdef double cost = 0
        cdef int tag
        memcpy(tag_costs, flat, sizeof(tag_costs))
        if left:
            self.constrain(tag_costs, left, right)
        for tag in range(CATEGORIES):
            cost += entry.tag_counts[tag] * tag_costs[tag]
        return self.alpha * cost

    def morphs(self):
        """{morph: (count, right perplexity, left perplexity, P(tag | morph), parts)}."""
        cdef Entry* entry
        found = {}
        for id in range(FIRST_MORPH, self.strings.size):
            entry = &self.entries[id]
            if entry.count:
                parts = (entry.left, entry.right) if entry.left else ()
                found[self.strings[id]] = (
                    entry.count, entry.right_perplexity, entry.left_perplexity,
                    [exp(-entry.tag_costs[tag]) for tag in range(CATEGORIES)],
                    [(self.strings[id_of(part)], tag_of(part)) for part in parts],
                )
        return found

    def coded_transitions(self):
        """What the code length charges for each transition. Tests check prices against it."""
        return self.coded.cost

    def export(self):
        """The fields of `model.Hmm`, with the morphs in code point order."""
        cdef int32_t[::1] order = sorted_ids(self.strings, NULL)
        cdef int32_t[::1] numbers = array("i", [0]) * self.strings.size  # by id: 1 + the rank
        cdef Py_ssize_t i, size = <Py_ssize_t>self.types
        counts = array("q", [0]) * size
        emissions = array("d", [0]) * (CATEGORIES * size)
        parts = array("i")
        if self.hierarchical:
            parts = array("i", [0]) * (2 * size)
        cdef int64_t[::1] count_view = counts
        cdef double[::1] emission_view = emissions
        cdef int32_t[::1] part_view = parts
        cdef Strings morphs = Strings()
        cdef Entry* entry
        cdef int32_t id
        cdef int tag
        for i in range(order.shape[0]):
            id = order[i]
            if self.entries[id].count:
                numbers[id] = 1 + morphs.append(self.strings.text(id), self.strings.width(id))
        for id in range(FIRST_MORPH, self.strings.size):
            entry = &self.entries[id]
            i = numbers[id] - 1
            if entry.count:
                count_view[i] = <int64_t>entry.count
                for tag in range(CATEGORIES):
                    emission_view[CATEGORIES * i + tag] = entry.emission[tag]
                if entry.left:
                    part_view[2 * i] = with_tag(numbers[id_of(entry.left)], tag_of(entry.left))
                    part_view[2 * i + 1] = with_tag(
                        numbers[id_of(entry.right)], tag_of(entry.right)
                    )
        transitions = array("d", [cost for row in <list>self.transitions.cost for cost in row])
        # A new stem is as rare as any that is known, and must be spelled too.
        stem_cost = log1p(self.tag_totals[STM]) + self.end_cost
        new_stem = array("d", [stem_cost, self.mean_letter_cost])
        return morphs, counts, emissions, transitions, parts, new_stem


cdef inline double sigmoid(double x) noexcept nogil:
    return 1 / (1 + exp(-x))


cdef inline double cost_of(double probability) noexcept nogil:
    return -log(probability) if probability > 0 else IMPOSSIBLE
