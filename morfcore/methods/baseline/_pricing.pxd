"""Finding a node's cheapest cut without touching the model, so that threads can share it."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from morfcore.core._constants cimport LONGEST_WORD
from morfcore.methods.baseline._node_bag cimport NodeBag
from morfcore.methods.baseline._prefixes cimport Prefixes
from morfcore.methods.baseline._trees cimport SplitTrees


cdef struct Candidate:  # a cut that may win; each pair describes its left and its right half
    uint64_t hashes[2]
    double spellings[2]  # the cost of spelling the half in the lexicon
    double bound         # the cut's price is at least this
    int32_t halves[2]    # their nodes or NONE; until the cut is priced, guesses for prefetching
    int cut              # the bytes of the left half


cdef struct Visit:  # the work on one node
    int32_t id
    int64_t count
    bint afresh             # whether the old cuts below the node are forgotten first
    bint linear             # whether the cost's slopes hold for this count
    bint loses_cuts         # whether removing the node afresh forgets a cut below it
    int freed_tokens        # what removing the node takes from N, in units of `count`
    int freed_morphs        # what removing the node takes from M
    int best_cut            # the best cut so far; 0 leaves the node whole
    double best_price       # its price in nats
    int32_t best_halves[2]  # the halves of the candidate that won, if one did
    int priced_cut          # the present cut, if it has its price already
    double new_morph_price  # the price of an entry in the lexicon, without its spelling
    double least_use        # no use of a known morph costs less
    double bound_slack      # by how much a price may fall below the bounds of its halves
    int cut_count
    int cuts[LONGEST_WORD]  # those that are still to be bounded, by the letters before them
    int candidate_count
    int prefetched_count    # the nodes of so many candidates are worth fetching in advance
    NodeBag released        # the nodes below this one, which lose `count` at each occurrence
    Prefixes prefixes
    Candidate candidates[LONGEST_WORD]  # in rising order of bound


cdef int best_cut(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil
cdef void start_visit(SplitTrees trees, Visit* visit, int32_t id, bint afresh) noexcept nogil
cdef void shortlist_cuts(SplitTrees trees, Visit* visit) noexcept nogil
cdef void choose_candidates(SplitTrees trees, Visit* visit) noexcept nogil
cdef void finish_visit(SplitTrees trees, Visit* visit) noexcept nogil
