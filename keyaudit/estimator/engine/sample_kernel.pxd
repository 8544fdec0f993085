cimport cython

from keyaudit.estimator.engine.runs_kernel cimport RunModels
from keyaudit.estimator.engine.words_kernel cimport Trie

cdef int COST_BITS, MAX_RUN, STOP_LENGTHS, CASINGS, BLOCK, STRIDE_BITS, LONGEST_WORD

@cython.locals(starts="int[::1]", ranked="int[::1]", seen="int[::1]", entry=int, cost=int)
cpdef tuple rank_entries(const unsigned short[::1] entries, int word_list)

@cython.locals(
    firsts="int[::1]", ends="int[::1]", seen="int[::1]", starts="int[::1]", totals="double[::1]",
    sums="double[::1]", entry=int, word_list=int,
)
cpdef dict index_blocks(Trie trie, int lists)

@cython.final
cdef class Speller:
    cdef Trie trie
    cdef int[::1] parents, owners

    @cython.locals(node=int, mark=int)
    cdef _mark_owners(self, int nodes, int entries)
    @cython.locals(node=int, at=int, spelling=bytearray)
    cpdef str spell(self, int entry)
    cdef inline int _parent(self, int child, int node) noexcept
    cdef inline int _owner(self, int entry, int node) noexcept

@cython.final
cdef class Sampler:
    cdef object uniform
    cdef Speller speller
    cdef Trie trie
    cdef const int[::1] list_first_block, block_starts, list_run, state_list
    cdef const int[::1] first_arc, first_extra_arc, arc_target
    cdef RunModels runs
    cdef const double[::1] block_totals, start_totals, arc_totals, state_stop, casing_totals
    cdef dict capital_of
    cdef int any_list, states

    cdef int _pick(self, const double[::1] totals, int low, int high) except -1
    cdef int _first_over(self, double target, const double[::1] totals, int low, int high) noexcept
    @cython.locals(first=int, last=int, entry=int, low=int, high=int, total=double)
    cdef int _entry(self, int word_list) except -1
    cdef str _password(self, int state)
    cdef str _token(self, int word_list)
    cdef str _run(self, int kind)
    cdef str _cased(self, str token, int state)
