"""The choice inside Algorithm 1: the node whole, or which two halves.

A price is the cost of putting the node back into a model from which it has been removed. The
removal is only imagined. One pass over the letters prices every unknown half, which rules out most
cuts before any node is read.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from morfcore._costs cimport MAX_LETTERS
from morfcore._index cimport NONE, Probe, extend_hash, home_of, may_hold
from morfcore._letters cimport read_letter
from morfcore._memory cimport prefetch
from morfcore._trees cimport Node, SplitTrees

cdef double TIE = 1e-9  # a new cut must win by more than rounding

cdef uint64_t HASH_SHIFTS[4 * MAX_LETTERS + 1]  # what n more bytes multiply a hash by
HASH_SHIFTS[0] = 1
for n in range(4 * MAX_LETTERS):
    HASH_SHIFTS[n + 1] = extend_hash(HASH_SHIFTS[n] - 1, 0)

cdef struct Price:
    double nats  # all but the size term
    int tokens
    int morphs


cdef int best_cut(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil:
    """The width of the best left half, or 0 if the node is best left whole."""
    survey(trees, visit, id, afresh)
    decide(trees, visit)
    return visit.best_cut


cdef void best_cuts(
    SplitTrees trees, Visit* visits, const int32_t* ids, Py_ssize_t size, int32_t* cuts
) noexcept nogil:
    """`best_cut` for many nodes, staggered so that each step's memory arrives before its turn."""
    cdef const Node* nodes = trees.nodes
    cdef const Node* node
    cdef Visit* visit
    cdef Py_ssize_t i
    for i in range(-12, size):
        if i + 12 < size:
            prefetch(&nodes[ids[i + 12]])
            prefetch(&nodes[ids[i + 12]].right)
        if 0 <= i + 8 < size:
            node = &nodes[ids[i + 8]]
            prefetch(trees.letters + node.start)
            prefetch(trees.letters + node.start + node.width)
            warm_children(nodes, node)
        if 0 <= i + 6 < size and nodes[ids[i + 6]].cut:
            warm_children(nodes, &nodes[nodes[ids[i + 6]].left])
            warm_children(nodes, &nodes[nodes[ids[i + 6]].right])
        if 0 <= i + 4 < size:
            survey(trees, &visits[(i + 4) % VISITS], ids[i + 4], False)
        if 0 <= i + 2 < size:
            warm_halves(trees, &visits[(i + 2) % VISITS])
        if i >= 0:
            visit = &visits[i % VISITS]
            decide(trees, visit)
            cuts[i] = visit.best_cut


cdef inline void warm_children(const Node* nodes, const Node* node) noexcept nogil:
    prefetch(&nodes[max(node.left, 0)])
    prefetch(&nodes[max(node.right, 0)])


cdef inline void warm_halves(SplitTrees trees, const Visit* visit) noexcept nogil:
    cdef Probe probe
    cdef int i, side
    for i in range(visit.listed):
        for side in range(2):
            probe = trees.index.probe(visit.candidates[i].hashes[side])
            prefetch(&trees.nodes[max(trees.index.next_id(&probe), 0)])


cdef void survey(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil:
    """Price the node whole and as it stands, and list the cuts that might beat both."""
    cdef uint64_t lefts[MAX_LETTERS + 1]
    cdef uint64_t rights[MAX_LETTERS + 1]
    cdef double spelled[MAX_LETTERS + 1]
    cdef double bounds[MAX_LETTERS + 1]
    cdef int ends[MAX_LETTERS + 1]
    cdef int shortlist[MAX_LETTERS + 1]
    cdef Node node = trees.nodes[id]
    cdef const uint8_t* text = trees.text(id)
    cdef const uint64_t* groups = trees.index.groups
    cdef size_t group_count = trees.index.group_count
    cdef const double* letter_costs = trees.cost.letter_costs
    cdef const double* length_costs = trees.cost.length_costs
    cdef uint64_t hash = 0
    cdef uint32_t letter
    cdef double spelling = 0
    cdef int i, k, width, length = 0, at = 0, listed = 0
    visit.id, visit.count, visit.afresh = id, node.count, afresh
    visit.best_cut = visit.listed = visit.loses_cuts = 0
    if node.count == 0:
        return
    while at < node.width:
        width = read_letter(text + at, &letter)
        hash = extend_hash(hash, text[at])
        for k in range(1, width):
            hash = extend_hash(hash, text[at + k])
        at += width
        length += 1
        spelling += letter_costs[letter]
        lefts[length], spelled[length], ends[length] = hash, spelling, at
        prefetch(&groups[home_of(hash, group_count)])
    for i in range(1, length):
        rights[i] = hash - lefts[i] * HASH_SHIFTS[node.width - ends[i]]
        prefetch(&groups[home_of(rights[i], group_count)])

    cdef Price standing = Price(0, 0, 0)
    visit.linear = trees.cost.is_linear(node.count)
    clear(&visit.released)
    if node.cut:
        release(trees, visit, node.left, &standing)
        release(trees, visit, node.right, &standing)
    visit.freed_tokens = standing.tokens if node.cut else 1
    visit.freed_morphs = standing.morphs if node.cut else 1
    cdef double entry = total(trees, visit, Price(trees.cost.count_step(0, node.count), 1, 1))
    cdef double best = entry + spelling + length_costs[length], nats
    cdef int priced = 0
    if node.cut and not visit.loses_cuts:
        priced, nats = node.cut, total(trees, visit, standing)
        if nats < best:
            best, visit.best_cut = nats, node.cut
    visit.best = best

    # A known half costs something, so the unknown halves alone bound a cut's price from below.
    cdef double trust = visit.linear and entry > -length_costs[1]
    cdef double left, right
    for i in range(1, length):
        left = entry + spelled[i] + length_costs[i]
        right = entry + spelling - spelled[i] + length_costs[length - i]
        left *= not may_hold(groups[home_of(lefts[i], group_count)], lefts[i])
        right *= not may_hold(groups[home_of(rights[i], group_count)], rights[i])
        bounds[i] = left + right * (lefts[i] != rights[i])  # a repeated half is spelled once
        shortlist[listed] = i
        listed += ((bounds[i] < best) | (trust == 0)) & (ends[i] != priced)
    cdef Candidate* candidate
    for k in range(listed):
        i, candidate = shortlist[k], &visit.candidates[k]
        candidate.hashes[0], candidate.hashes[1] = lefts[i], rights[i]
        candidate.spellings[0] = spelled[i] + length_costs[i]
        candidate.spellings[1] = spelling - spelled[i] + length_costs[length - i]
        candidate.bound, candidate.cut = bounds[i] if trust else -1e300, ends[i]
        trees.index.warm(lefts[i])
        trees.index.warm(rights[i])
    visit.listed = listed


cdef void decide(SplitTrees trees, Visit* visit) noexcept nogil:
    """Price the listed cuts, the most promising first, until none can win."""
    cdef Candidate* candidates = visit.candidates
    cdef int i, lowest
    cdef double nats
    while visit.listed:
        lowest = 0
        for i in range(1, visit.listed):
            lowest = i if candidates[i].bound < candidates[lowest].bound else lowest
        if candidates[lowest].bound >= visit.best:
            return
        nats = price_cut(trees, visit, &candidates[lowest])
        if nats < visit.best - TIE:
            visit.best, visit.best_cut = nats, candidates[lowest].cut
        visit.listed -= 1
        candidates[lowest] = candidates[visit.listed]


cdef inline double price_cut(SplitTrees trees, Visit* visit, Candidate* candidate) noexcept nogil:
    cdef const uint8_t* text = trees.text(visit.id)
    cdef int side, width = candidate.cut
    cdef int32_t half
    cdef bint repeat
    cdef Price price = Price(0, 0, 0)
    cdef Uses added
    clear(&added)
    for side in range(2):
        half = trees.find(candidate.hashes[side], text, width)
        if half != NONE and (not visit.afresh or count_left(trees, visit, half)):
            use(trees, visit, half, &added, &price)
        else:
            repeat = side and candidate.hashes[0] == candidate.hashes[1]
            price.nats += trees.cost.count_step(repeat * visit.count, visit.count)
            price.nats += (not repeat) * candidate.spellings[side]
            price.tokens += 1
            price.morphs += not repeat
        text, width = text + width, trees.nodes[visit.id].width - width
    return total(trees, visit, price)


cdef void release(SplitTrees trees, Visit* visit, int32_t id, Price* price) noexcept nogil:
    """Imagine one use of a node gone, and add the price of getting it back."""
    cdef const Node* node = &trees.nodes[id]
    cdef int64_t count = count_left(trees, visit, id) - visit.count
    insert(&visit.released, id)
    if node.cut:
        visit.loses_cuts |= visit.afresh and count == 0
        release(trees, visit, node.left, price)
        release(trees, visit, node.right, price)
    else:
        add_morph(trees, id, count, visit.count, price)


cdef void use(SplitTrees trees, Visit* visit, int32_t id, Uses* added, Price* price) noexcept nogil:
    """Add the price of one more use of a node."""
    while trees.nodes[id].cut:
        use(trees, visit, trees.nodes[id].left, added, price)
        id = trees.nodes[id].right
    cdef int64_t count = count_left(trees, visit, id) + times(added, id) * visit.count
    add_morph(trees, id, count, visit.count, price)
    insert(added, id)


cdef inline void add_morph(
    SplitTrees trees, int32_t id, int64_t count, int64_t step, Price* price
) noexcept nogil:
    price.nats += trees.cost.count_step(count, step)
    price.tokens += 1
    if count == 0:
        price.nats += trees.cost.spelling(trees.text(id), trees.nodes[id].width)
        price.morphs += 1


cdef inline double total(SplitTrees trees, const Visit* visit, Price price) noexcept nogil:
    cdef int64_t tokens = (price.tokens - visit.freed_tokens) * visit.count
    cdef int morphs = price.morphs - visit.freed_morphs
    if visit.linear:
        tokens = price.tokens * visit.count
        return price.nats + tokens * trees.cost.token_slope + price.morphs * trees.cost.morph_slope
    return price.nats + trees.cost.exact_size_step(tokens, morphs)


cdef inline int64_t count_left(SplitTrees trees, const Visit* visit, int32_t id) noexcept nogil:
    return trees.nodes[id].count - times(&visit.released, id) * visit.count


cdef inline void clear(Uses* uses) noexcept nogil:
    uses.filter = uses.size = 0


cdef inline void insert(Uses* uses, int32_t id) noexcept nogil:
    uses.filter |= 1ULL << (id & 63)
    uses.ids[uses.size] = id
    uses.size += 1


cdef inline int times(const Uses* uses, int32_t id) noexcept nogil:
    cdef int i, found = 0
    if uses.filter >> (id & 63) & 1:
        for i in range(uses.size):
            found += uses.ids[i] == id
    return found
