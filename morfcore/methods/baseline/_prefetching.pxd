"""Hints that bring nodes into the cache before they are priced. No result depends on them.

A negative id stands for no node. Node 0 is fetched in its place, which is cheaper than a branch.
"""

from libc.stdint cimport int32_t

from morfcore.core._memory cimport prefetch
from morfcore.methods.baseline._trees cimport Node, SplitTrees


cdef inline void prefetch_node(const Node* nodes, int32_t id) noexcept nogil:
    prefetch(&nodes[max(id, 0)].count)
    prefetch(&nodes[max(id, 0)].right)  # a node may lie across two cache lines


cdef inline void prefetch_children(const Node* nodes, int32_t id) noexcept nogil:
    prefetch_node(nodes, nodes[max(id, 0)].left)
    prefetch_node(nodes, nodes[max(id, 0)].right)


cdef inline void prefetch_text_and_children(SplitTrees trees, int32_t id) noexcept nogil:
    cdef const Node* node = &trees.nodes[max(id, 0)]
    prefetch(trees.letters + node.start)
    prefetch(trees.letters + node.start + node.width)
    prefetch_children(trees.nodes, id)


cdef inline void prefetch_grandchildren(const Node* nodes, int32_t id) noexcept nogil:
    prefetch_children(nodes, nodes[max(id, 0)].left)
    prefetch_children(nodes, nodes[max(id, 0)].right)
