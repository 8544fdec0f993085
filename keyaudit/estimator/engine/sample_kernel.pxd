cimport cython

from keyaudit.estimator.engine.runs_kernel cimport RunModels

cdef int COST_BITS, MAX_RUN, STOP_LENGTHS, CASINGS

@cython.locals(found="int[::1]", node=int)
cpdef owners(const unsigned char[::1] counts, int total)

@cython.locals(
    firsts="int[::1]", nodes="int[::1]", seen="int[::1]", totals="double[::1]", sums="double[::1]",
    entry=int, node=int, word_list=int,
)
cpdef dict index_words(
    const unsigned short[::1] entries,
    const unsigned char[::1] counts,
    int lists,
    const double[::1] chances,
)

@cython.final
cdef class Speller:
    cdef const unsigned char[::1] labels
    cdef const int[::1] parents
    cdef unsigned char[::1] spelling

    cpdef str spell(self, int node)

@cython.final
cdef class Sampler:
    cdef object uniform
    cdef Speller speller
    cdef const int[::1] word_nodes, list_first_word, list_run, state_list
    cdef const int[::1] first_arc, first_extra_arc, arc_target
    cdef RunModels runs
    cdef const double[::1] word_totals, arc_totals, state_stop, casing_totals
    cdef dict capital_of
    cdef int any_list, states

    cdef int _pick(self, const double[::1] totals, int low, int high) except -1
    cdef str _password(self, int state)
    cdef str _token(self, int word_list)
    cdef str _run(self, int kind)
    cdef str _cased(self, str token, int state)
