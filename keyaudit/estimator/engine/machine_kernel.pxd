cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.decoder_kernel cimport Decoder
from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int NOT_A_DIGIT, AFTER_EXAMPLE
cdef double UNFIT

@cython.final
cdef class MachineMade:
    cdef Lattice lattice
    cdef Decoder decoder
    cdef const int[::1] alphabets_of, script_first, script_class
    cdef const double[::1] alphabet_bits, alphabet_doubt, class_size
    cdef const unsigned char[::1] uuid_layout, example_mark
    cdef int[::1] stamps
    cdef int stamp, prefix
    cdef double pool

    @cython.locals(count=int)
    cdef double charset_bits(self) noexcept nogil
    cdef double random_bits(self) noexcept nogil
    cdef double _alphabet_bits(self, int start, int end, int group) noexcept nogil
    @cython.locals(distinct=int)
    cdef double _few_characters_bits(self) noexcept nogil
    @cython.locals(digits=int)
    cdef double _printed_number_bits(self, int end) noexcept nogil
    cdef int _group_size(self, int start, int end) noexcept nogil
    cdef double _uuid_bits(self, int start) noexcept nogil
    cdef bint is_example_key(self) noexcept nogil
