cimport cython

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int MAX_RUN, SYMBOL_BITS

@cython.final
cdef class RunModels:
    cdef const unsigned char[::1] kinds, symbols, characters, costs
    cdef const int[::1] lists, bases, first_level, level_mask, level_rows, level_first_row
    cdef const int[::1] level_first_cost, row_context
    cdef const float[::1] row_scale
    cdef const double[::1] chances

    cdef void match(self, Lattice lattice) noexcept nogil
    cdef inline int _kind(self, int code) noexcept nogil
    cdef double chance(self, int kind, int history, int symbol) noexcept nogil
    cdef int remember(self, int history, int symbol) noexcept nogil
