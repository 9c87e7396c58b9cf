"""The choice inside Algorithm 1 of the Morfessor 1.0 report: the node whole, or which two halves.

A price is the cost, in nats, of putting the node back into a model from which it has been removed.
The removal is only imagined: nothing here writes to the trees or to their cost.

A visit has four steps. `start_visit` prices the node whole and as it stands. `shortlist_cuts` and
`choose_candidates` bound the other cuts' prices, by one half and then by both, which rules out most
of them before any node is read. `finish_visit` prices the rest.
"""

from libc.math cimport M_LN2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from morfcore.core._constants cimport LONGEST_WORD, WIDEST_LETTER
from morfcore.core._index cimport NONE, extend_hash
from morfcore.core._memory cimport prefetch
from morfcore.methods.baseline._node_bag cimport NodeBag, clear, insert, occurrences
from morfcore.methods.baseline._prefixes cimport (
    LEFT,
    RIGHT,
    Prefixes,
    half_spelling,
    longer_half,
    scan_prefixes,
)
from morfcore.methods.baseline._trees cimport Node, SplitTrees, annotated_uses

cdef enum:
    PREFETCHED = 2  # candidates with a new half whose nodes are fetched; later ones seldom count

cdef double LARGEST_SLACK = 14  # nats that bounds allow for what annotations gain from a cut
cdef double TIE = 1e-9  # prices this close differ by rounding only; the later cut then wins
cdef double NO_BOUND = -1e9  # as a new morph's price, it lets every cut through

cdef uint64_t HASH_SHIFTS[WIDEST_LETTER * LONGEST_WORD + 1]  # what n more bytes multiply a hash by
HASH_SHIFTS[0] = 1
for n in range(WIDEST_LETTER * LONGEST_WORD):
    HASH_SHIFTS[n + 1] = extend_hash(HASH_SHIFTS[n] - 1, 0)

cdef struct Price:  # the price of adding some morph tokens to the model
    double nats  # all but the size term
    int tokens   # added to N, in units of the visited node's count
    int morphs   # added to M


cdef int best_cut(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil:
    """The bytes of the best left half, or 0 if the node is best left whole."""
    start_visit(trees, visit, id, afresh)
    shortlist_cuts(trees, visit)
    choose_candidates(trees, visit)
    finish_visit(trees, visit)
    return visit.best_cut


cdef void start_visit(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil:
    """Price the node whole and as it stands, and start fetching what the other cuts will need."""
    cdef Node node = trees.nodes[id]
    cdef Prefixes* prefixes = &visit.prefixes
    visit.id = id
    visit.count = node.count
    visit.afresh = afresh
    visit.best_cut = 0
    visit.best_halves[LEFT] = NONE
    visit.best_halves[RIGHT] = NONE
    visit.priced_cut = 0
    prefixes.length = 0
    visit.loses_cuts = False
    if node.count == 0:
        return
    if trees.rules is not None:
        visit.best_cut = trees.rules.forced_cut(trees.text(id), node.width)
        if visit.best_cut:
            return
    scan_prefixes(trees.cost, trees.text(id), node.width, prefixes)
    cdef int i
    for i in range(1, prefixes.length):
        prefixes.of[i].longer_half_hash = half_hash(prefixes, i, longer_half(prefixes, i))
        prefetch(trees.index.group(prefixes.of[i].longer_half_hash))

    cdef Price standing = Price(0, 0, 0)
    visit.linear = trees.cost.is_linear(node.count)
    clear(&visit.released)
    if node.cut:
        price_removal(trees, visit, node.left, &standing)
        price_removal(trees, visit, node.right, &standing)
        visit.freed_tokens = standing.tokens
        visit.freed_morphs = standing.morphs
    else:
        visit.freed_tokens = 1
        visit.freed_morphs = 1

    # The node whole is a new morph: an entry in the lexicon, and its spelling.
    cdef Price whole = Price(trees.cost.count_step(0, node.count), 1, 1)
    cdef double entry = with_size_term(trees, visit, whole)
    cdef uint64_t hash = prefixes.of[prefixes.length].hash
    visit.best_price = entry + half_spelling(trees.cost, prefixes, prefixes.length, LEFT)
    visit.best_price += annotation_price(trees, visit, hash, 0, node.width, 0)

    # If cuts below are forgotten, the present cut does not come back at the price `standing`.
    visit.priced_cut = 0 if visit.loses_cuts else node.cut
    cdef double nats
    if visit.priced_cut and allows(trees, visit, node.cut):
        nats = with_size_term(trees, visit, standing)
        if nats < visit.best_price:
            visit.best_price = nats
            visit.best_cut = node.cut
    set_bounds(trees, visit, entry)


cdef inline void set_bounds(SplitTrees trees, Visit* visit, double entry) noexcept nogil:
    """The bounds hold only if prices add up, as they do where the cost is linear."""
    visit.new_morph_price = entry if visit.linear else NO_BOUND
    visit.least_use = 0
    if visit.linear and not trees.cost.annotation_weight:
        visit.least_use = trees.cost.least_use(visit.count)
    # Using an annotated morph may pay: this covers nearly all of that. Under a low corpus weight
    # a new morph may be cheaper than a use, be it a half or a morph that the removal has freed.
    visit.bound_slack = min(trees.cost.annotation_weight * M_LN2, LARGEST_SLACK)
    cdef double least_new = visit.new_morph_price + trees.cost.least_length_cost
    visit.bound_slack += (2 + visit.freed_morphs) * max(0, visit.least_use - least_new)


cdef inline uint64_t half_hash(const Prefixes* prefixes, int letters, int side) noexcept nogil:
    """The hash of one half of the cut after so many letters."""
    cdef int rest = prefixes.of[prefixes.length].end - prefixes.of[letters].end
    cdef uint64_t left = prefixes.of[letters].hash
    cdef uint64_t right = prefixes.of[prefixes.length].hash - left * HASH_SHIFTS[rest]
    return left if side == LEFT else right


cdef void shortlist_cuts(SplitTrees trees, Visit* visit) noexcept nogil:
    """List the cuts that their longer half allows to win, and start fetching the shorter one.

    Nearly any cut might beat a node that is whole, so there those whose longer half is new wait
    until the others have lowered the price to beat.
    """
    visit.cut_count = with_known_longer_half(trees, visit, visit.cuts)
    if visit.priced_cut:
        visit.cut_count += with_new_longer_half(trees, visit, visit.cuts + visit.cut_count)
    cdef int i, shorter
    for i in visit.cuts[:visit.cut_count]:
        shorter = 1 - longer_half(&visit.prefixes, i)
        prefetch(trees.index.group(half_hash(&visit.prefixes, i, shorter)))


cdef void finish_visit(SplitTrees trees, Visit* visit) noexcept nogil:
    """Price the candidates, and then the cuts that have waited."""
    price_candidates(trees, visit)
    if not visit.priced_cut:
        visit.cut_count = with_new_longer_half(trees, visit, visit.cuts)
        choose_candidates(trees, visit)
        price_candidates(trees, visit)


cdef inline int with_known_longer_half(
    SplitTrees trees, const Visit* visit, int* cuts
) noexcept nogil:
    """List these cuts, by the letters before them, and return their number."""
    cdef const Prefixes* prefixes = &visit.prefixes
    cdef int i, size = 0
    for i in range(1, prefixes.length):  # without a branch, which could not be predicted
        cuts[size] = i
        size += trees.index.may_hold(prefixes.of[i].longer_half_hash) & (
            prefixes.of[i].end != visit.priced_cut
        )
    return size


cdef inline int with_new_longer_half(
    SplitTrees trees, const Visit* visit, int* cuts
) noexcept nogil:
    """List the cuts whose longer half is new, except those that this half alone makes too dear."""
    cdef const Prefixes* prefixes = &visit.prefixes
    cdef double limit = visit.best_price + visit.bound_slack + TIE
    limit = limit - visit.new_morph_price - visit.least_use
    cdef int i, size = 0
    for i in range(1, prefixes.length):
        if half_spelling(trees.cost, prefixes, i, longer_half(prefixes, i)) <= limit:
            cuts[size] = i
            size += not trees.index.may_hold(prefixes.of[i].longer_half_hash)
    return size


cdef void choose_candidates(SplitTrees trees, Visit* visit) noexcept nogil:
    """Bound each cut's price from below: a new half pays for its entry, any other for its use."""
    cdef const Prefixes* prefixes = &visit.prefixes
    cdef double limit = visit.best_price + visit.bound_slack + TIE
    cdef int i, side, new_halves, all_known = 0
    cdef bint is_new
    cdef double bounds[2]  # by `is_new`, which saves a branch
    cdef Candidate candidate
    bounds[False] = visit.least_use
    visit.candidate_count = 0
    for i in visit.cuts[:visit.cut_count]:
        candidate.cut = prefixes.of[i].end
        candidate.bound = 0
        new_halves = 0
        for side in range(2):
            candidate.hashes[side] = half_hash(prefixes, i, side)
            candidate.spellings[side] = half_spelling(trees.cost, prefixes, i, side)
            is_new = not trees.index.holds_tag(candidate.hashes[side])
            is_new &= not repeats_left_half(&candidate, side)
            bounds[True] = visit.new_morph_price + candidate.spellings[side]
            candidate.bound += bounds[is_new]
            new_halves += is_new
        if candidate.bound <= limit and allows(trees, visit, candidate.cut):
            all_known += new_halves == 0
            candidate.bound -= visit.bound_slack
            insert_by_bound(visit, &candidate)
    visit.prefetched_count = min(visit.candidate_count, all_known + PREFETCHED)
    for i in range(visit.prefetched_count):
        trees.index.warm(visit.candidates[i].hashes[LEFT])
        trees.index.warm(visit.candidates[i].hashes[RIGHT])


cdef inline void insert_by_bound(Visit* visit, const Candidate* candidate) noexcept nogil:
    cdef int i = visit.candidate_count
    while i and visit.candidates[i - 1].bound > candidate.bound:
        visit.candidates[i] = visit.candidates[i - 1]
        i -= 1
    visit.candidates[i] = candidate[0]
    visit.candidate_count += 1


cdef inline bint allows(SplitTrees trees, const Visit* visit, int cut) noexcept nogil:
    cdef const uint8_t* text = trees.text(visit.id)
    return trees.rules is None or trees.rules.allows(text, text + cut)


cdef inline double annotation_price(
    SplitTrees trees, const Visit* visit, uint64_t hash, int start, int width, int64_t count
) noexcept nogil:
    """The growth of the annotations' cost if a part of the node, now of `count`, is a morph."""
    cdef int32_t uses = trees.uses_in_annotations(hash, trees.text(visit.id) + start, width)
    return trees.cost.annotation_step(uses, count, visit.count) if uses else 0


cdef inline bint repeats_left_half(const Candidate* candidate, int side) noexcept nogil:
    """Whether this half is the second of two equal ones, and so needs no spelling of its own."""
    return side == RIGHT and candidate.hashes[LEFT] == candidate.hashes[RIGHT]


cdef void price_candidates(SplitTrees trees, Visit* visit) noexcept nogil:
    """Price the listed cuts, the most promising first, until none can win."""
    cdef int i
    cdef double nats, margin
    for i in range(visit.candidate_count):
        if visit.candidates[i].bound > visit.best_price + TIE:
            return
        nats = price_cut(trees, visit, &visit.candidates[i])
        margin = TIE if visit.candidates[i].cut > visit.best_cut else -TIE
        if nats < visit.best_price + margin:
            visit.best_price = nats
            visit.best_cut = visit.candidates[i].cut
            visit.best_halves = visit.candidates[i].halves


cdef inline double price_cut(SplitTrees trees, Visit* visit, Candidate* candidate) noexcept nogil:
    """The price of both halves: a known one keeps its tree, and any other is a new morph."""
    cdef const uint8_t* text = trees.text(visit.id)
    cdef int side, start = 0, width = candidate.cut
    cdef int32_t half
    cdef int64_t count
    cdef Price price = Price(0, 0, 0)
    cdef NodeBag added
    clear(&added)
    for side in range(2):
        half = trees.find(candidate.hashes[side], text + start, width)
        candidate.halves[side] = half
        if half != NONE and (not visit.afresh or remaining_count(trees, visit, half)):
            price_use(trees, visit, half, &added, &price)
        else:
            count = visit.count if repeats_left_half(candidate, side) else 0
            price.nats += trees.cost.count_step(count, visit.count)
            price.tokens += 1
            if count == 0:
                price.nats += candidate.spellings[side]
                price.morphs += 1
            price.nats += annotation_price(
                trees, visit, candidate.hashes[side], start, width, count
            )
        start = candidate.cut
        width = trees.nodes[visit.id].width - start
    return with_size_term(trees, visit, price)


cdef void price_removal(SplitTrees trees, Visit* visit, int32_t id, Price* price) noexcept nogil:
    """Imagine one use of a node gone, and add the price of getting it back."""
    cdef const Node* node = &trees.nodes[id]
    cdef int64_t count = remaining_count(trees, visit, id) - visit.count
    insert(&visit.released, id)
    if node.cut:
        if visit.afresh and count == 0:
            visit.loses_cuts = True
        price_removal(trees, visit, node.left, price)
        price_removal(trees, visit, node.right, price)
    else:
        add_morph(trees, id, count, visit.count, price)


cdef void price_use(
    SplitTrees trees, Visit* visit, int32_t id, NodeBag* added, Price* price
) noexcept nogil:
    """Add the price of one more use of a node. `added` holds the morphs that it covers so far."""
    while trees.nodes[id].cut:
        price_use(trees, visit, trees.nodes[id].left, added, price)
        id = trees.nodes[id].right
    cdef int64_t count = remaining_count(trees, visit, id) + occurrences(added, id) * visit.count
    add_morph(trees, id, count, visit.count, price)
    insert(added, id)


cdef inline void add_morph(
    SplitTrees trees, int32_t id, int64_t count, int64_t step, Price* price
) noexcept nogil:
    """Add the price of raising a morph's count from `count` by `step`."""
    price.nats += trees.cost.count_step(count, step)
    price.tokens += 1
    cdef int32_t uses = annotated_uses(&trees.nodes[id])
    if uses:
        price.nats += trees.cost.annotation_step(uses, count, step)
    if count == 0:
        price.nats += trees.cost.spelling(trees.text(id), trees.nodes[id].width)
        price.morphs += 1


cdef inline double with_size_term(SplitTrees trees, const Visit* visit, Price price) noexcept nogil:
    """A price with its size term, up to a constant that all prices of one visit share."""
    cdef int64_t tokens
    if visit.linear:
        tokens = price.tokens * visit.count
        return price.nats + tokens * trees.cost.token_slope + price.morphs * trees.cost.morph_slope
    tokens = (price.tokens - visit.freed_tokens) * visit.count
    return price.nats + trees.cost.exact_size_step(tokens, price.morphs - visit.freed_morphs)


cdef inline int64_t remaining_count(
    SplitTrees trees, const Visit* visit, int32_t id
) noexcept nogil:
    """A node's count once the visited one is removed."""
    return trees.nodes[id].count - occurrences(&visit.released, id) * visit.count
