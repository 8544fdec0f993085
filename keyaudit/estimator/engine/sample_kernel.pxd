cimport cython

from keyaudit.estimator.engine.runs_kernel cimport RunModels

cdef int MAX_RUN, STOP_LENGTHS, CASINGS

@cython.final
cdef class Sampler:
    cdef object uniform
    cdef const unsigned char[::1] labels
    cdef const int[::1] parents, word_nodes, list_first_word, list_run, state_list
    cdef const int[::1] first_arc, first_extra_arc, arc_target
    cdef RunModels runs
    cdef const double[::1] word_totals, arc_totals, state_stop, casing_totals
    cdef unsigned char[::1] spelling
    cdef dict capital_of
    cdef int any_list, states

    cdef int _pick(self, const double[::1] totals, int low, int high) except -1
    cdef str _password(self, int state)
    cdef str _token(self, int word_list)
    cpdef str spell(self, int node)
    cdef str _run(self, int kind)
    cdef str _cased(self, str token, int state)
