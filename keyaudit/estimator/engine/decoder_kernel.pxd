cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int NOT_A_DIGIT, DIGEST_TAIL, FEWEST_COUNTING, LONGEST_PREFIX, SHORTEST_BODY
cdef double DIGEST_RANK_STEPS, UNFIT

@cython.final
cdef class Decoder:
    cdef Lattice lattice
    cdef const unsigned char[::1] digit_values, digest_tails, digest_ranks, labels
    cdef const unsigned short[::1] digest_heads
    cdef unsigned char[::1] decoded
    cdef int prefix_list, decoded_size

    @cython.locals(plain=bint)
    cdef int prefix_end(self) noexcept nogil
    @cython.locals(same=int, agrees=bint)
    cdef int _label_end(self) noexcept nogil
    cdef int unpadded_end(self, int start) noexcept nogil
    cdef int digit(self, int width, int at) noexcept nogil
    @cython.locals(between_bytes=bint)
    cdef bint decode(self, int start, int width, bint text_only) noexcept nogil
    cdef bint decoded_is_text(self) noexcept nogil
    cdef void _narrow(self) noexcept nogil
    @cython.locals(count=int)
    cdef double digest_bits(self) noexcept nogil
    @cython.locals(step=int, high_step=int, rise=int, high_rise=int, start_bits=int)
    @cython.locals(by_bytes=bint, by_digits=bint, usual_step=bint)
    cdef double counting_bits(self) noexcept nogil
