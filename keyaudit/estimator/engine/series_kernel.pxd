cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int STEPPED, STAY, MAX_CHUNK, MAX_STEM

@cython.final
cdef class SeriesMatcher:
    cdef Lattice lattice
    cdef const unsigned short[::1] steps
    cdef int walk_list, echo_list

    cdef void match(self) noexcept nogil
    @cython.locals(moves=int, other_moves=int, end=int)
    cdef void _interleaved(self, int chunk) noexcept nogil
    cdef inline int _moves(self, int before, int at) noexcept nogil
    @cython.locals(copies=int, end=int)
    cdef void _counter(self, int stem) noexcept nogil
    @cython.locals(last=int)
    cdef bint _is_copy(self, int start, int stem, int number) noexcept nogil
