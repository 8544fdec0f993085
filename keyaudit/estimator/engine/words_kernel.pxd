cimport cython

from keyaudit.estimator.engine.lattice_kernel cimport Lattice

cdef int COST_BITS, MAX_RUN, BLOCK_BITS, LEET, REVERSED, JOINED, CONTEXT, SPACE

@cython.final
cdef class Trie:
    cdef const unsigned char[::1] labels
    cdef const unsigned short[::1] entries
    cdef const double[::1] scales, chances
    cdef unsigned int[::1] links
    cdef int[::1] bases, roots

    cdef void _link(
        self, const unsigned char[::1] children, const unsigned char[::1] entries
    ) noexcept
    cdef inline int first_child(self, int node) noexcept nogil
    cpdef int first_entry(self, int node) noexcept nogil
    cdef inline int step(self, int node, int label) noexcept nogil
    cpdef int child(self, int node, int code) noexcept nogil

@cython.final
cdef class WordMatcher:
    cdef Lattice lattice
    cdef Trie lexicon, context
    cdef const unsigned char[::1] run_kind, run_symbol, run_costs, leet_letter, leet_text, gaps
    cdef const int[::1] run_list, run_base, run_contexts, run_first_context, run_first_cost
    cdef const int[::1] leet_first, leet_start
    cdef const float[::1] run_scales
    cdef const double[::1] run_chances, leet_chance
    cdef int any_list, origin, direction, budget
    cdef bint has_context

    cdef void match(self) noexcept nogil
    @cython.locals(near=bint)
    cdef void _any_character(self, int at) noexcept nogil
    cdef void _runs(self, int start) noexcept nogil
    cdef void _verbatim(self) noexcept nogil
    @cython.locals(digits=int, disguised=bint, word_ends=bint)
    cdef void _search(self, Trie trie, int tricks) noexcept nogil
    @cython.locals(long_enough=bint, begins_word=bint, letter=bint)
    cdef void _follow(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals, bint plain
    ) noexcept nogil
    cdef void _leet(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    cdef void _gap(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    cdef inline void _emit(self, Trie trie, int node, double chance, int tricks) noexcept nogil
