"""Raw memory for the kernels, and the processor hints that they use."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #ifdef _M_ARM64
    #define morf_prefetch(at) __prefetch((const void*)(at))
    #else
    #define morf_prefetch(at) _mm_prefetch((const char*)(at), _MM_HINT_T0)
    #endif
    static __inline int morf_lowest_bit(unsigned __int64 bits)
    { unsigned long place; _BitScanForward64(&place, bits); return (int)place; }
    #else
    /* Without the empty statement, GCC drops calls to functions that only prefetch. */
    #define morf_prefetch(at) do { __builtin_prefetch(at); __asm__ volatile(""); } while (0)
    #define morf_lowest_bit __builtin_ctzll
    #endif
    """
    void prefetch "morf_prefetch" (const void* address) noexcept nogil
    int lowest_bit "morf_lowest_bit" (uint64_t bits) noexcept nogil


cdef inline int32_t choose(bint condition, int32_t if_true, int32_t if_false) noexcept nogil:
    """Select without a branch, for a condition that the processor would often mispredict."""
    return if_false ^ (if_true ^ if_false) & -<int32_t>condition


@cython.final
cdef class Buffer:
    cdef object pages  # owns the memory
    cdef char* data    # zeroed when new; moves when the buffer grows
    cdef size_t size

    cdef int grow(self, size_t size) except -1

    cdef inline void* reserve(self, size_t size) except NULL nogil:
        """Make room for `size` bytes, keeping the contents, and return their address."""
        if size > self.size or self.data == NULL:
            with gil:
                self.grow(size)
        return self.data
