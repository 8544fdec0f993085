cimport cython
from libc.math cimport ldexp, log2

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int STOP_LENGTHS, LIFT
cdef double TINY, INFINITY

@cython.final
cdef class Parser:
    cdef Lattice lattice
    cdef const int[::1] readers, state_list, state_strategy
    cdef const int[::1] first_arc, first_extra_arc, arcs_from, arcs_to, arc_target
    cdef const double[::1] state_start, state_case, state_mixed, state_stop, state_go, arc_chance
    cdef const double[::1] shares
    cdef double[::1] entering, ended, totals
    cdef int[::1] lifts, active
    cdef int states, actives
    cdef bint lifted

    cdef void parse(self) noexcept nogil
    cdef inline double _chance(self, int edge, int state) noexcept nogil
    @cython.locals(actives=Py_ssize_t, row=Py_ssize_t, cases=Py_ssize_t, state=Py_ssize_t)
    cdef void _gather(self, int end) noexcept nogil
    cdef int _least_lift(self, int end) noexcept nogil
    @cython.locals(row=Py_ssize_t, state=Py_ssize_t, arc=Py_ssize_t)
    cdef void _spread(self, int at) noexcept nogil
    cdef double bits(self, double chance) noexcept nogil
    cdef double mixture(self) noexcept nogil
    cdef list trace(self, int strategy)
    cdef int _best_edge(self, int end, int state) noexcept
    cdef int _best_source(self, int at, int target) noexcept
