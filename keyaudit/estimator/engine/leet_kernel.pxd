cimport cython

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef double RARE

@cython.final
cdef class LeetSwaps:
    cdef Lattice lattice
    cdef const unsigned char[::1] spelling_letter, spelling_text
    cdef const int[::1] first_spelling, spelling_start
    cdef const double[::1] spelling_chance
    cdef int[::1] first, letter, size
    cdef double[::1] chance

    @cython.locals(found=int, code=int)
    cdef void find(self, int ending) noexcept nogil
    cdef inline int _size_at(self, int at, int spelling) noexcept nogil
