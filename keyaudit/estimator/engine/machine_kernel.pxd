cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int NOT_A_DIGIT, DIGEST_TAIL, AFTER_EXAMPLE, FEWEST_COUNTING
cdef double DIGEST_RANK_STEPS, UNFIT

@cython.final
cdef class MachineMade:
    cdef Lattice lattice
    cdef const int[::1] alphabets_of, script_first
    cdef const int[::1] script_class
    cdef const double[::1] alphabet_bits, alphabet_doubt, class_size
    cdef const unsigned char[::1] digit_values, digest_tails, digest_ranks
    cdef const unsigned char[::1] uuid_layout, example_mark
    cdef const unsigned short[::1] digest_heads
    cdef unsigned char[::1] decoded
    cdef int[::1] stamps
    cdef int prefix_list, stamp, prefix, decoded_size
    cdef double pool

    @cython.locals(count=int)
    cdef double charset_bits(self) noexcept nogil
    cdef double random_bits(self) noexcept nogil
    cdef double _alphabet_bits(self, int start, int end, int group) noexcept nogil
    @cython.locals(distinct=int)
    cdef double _few_characters_bits(self) noexcept nogil
    @cython.locals(digits=int)
    cdef double _printed_number_bits(self, int end) noexcept nogil
    @cython.locals(plain=bint)
    cdef int _prefix_end(self) noexcept nogil
    cdef int _group_size(self, int start, int end) noexcept nogil
    cdef double _uuid_bits(self, int start) noexcept nogil
    cdef int _unpadded_end(self) noexcept nogil
    cdef inline int _digit(self, int width, int at) noexcept nogil
    cdef bint decode(self, int width, bint text_only) noexcept nogil
    cdef bint decoded_is_text(self) noexcept nogil
    @cython.locals(count=int)
    cdef double digest_bits(self) noexcept nogil
    @cython.locals(step=int, high_step=int, rise=int, high_rise=int, start_bits=int)
    @cython.locals(by_bytes=bint, by_digits=bint, usual_step=bint)
    cdef double counting_bits(self) noexcept nogil
    cdef bint is_example_key(self) noexcept nogil
