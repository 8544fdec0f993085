cimport cython

from keyaudit.estimator.engine.lattice_kernel cimport Lattice
from keyaudit.estimator.engine.leet_kernel cimport LeetSwaps

cdef int COST_BITS, LEET, REVERSED, JOINED, CONTEXT, FOUND_LIMIT, WARM_BATCH, SPACE

@cython.final
cdef class Trie:
    cdef const unsigned short[::1] entries
    cdef const double[::1] scales, chances
    cdef unsigned int[::1] nodes
    cdef int[::1] bases, shortcuts
    cdef int wide

    cdef void _link(
        self,
        const unsigned char[::1] labels,
        const unsigned char[::1] children,
        const unsigned char[::1] entries,
    ) noexcept
    cdef inline int label(self, int node) noexcept nogil
    cdef inline int first_child(self, int node) noexcept nogil
    cpdef int first_entry(self, int node) noexcept nogil
    cdef inline double chance(self, int entry) noexcept nogil
    @cython.locals(low=int, count=int, half=int)
    cdef inline int step(self, int node, int label) noexcept nogil
    cpdef int child(self, int node, int code) noexcept nogil

@cython.final
cdef class WordMatcher:
    cdef Lattice lattice
    cdef Trie lexicon, context
    cdef const unsigned char[::1] gaps, word_lists
    cdef const int[::1] lists_in_reach
    cdef LeetSwaps swaps
    cdef int any_list, initials_list, leaked_list, symbol_list
    cdef int origin, direction, tail, fetched, entry_limit
    cdef int[::1] found_start, found_end, found_node, found_child, found_plain
    cdef int[::1] splits, inside, forks, budgets
    cdef bint has_context

    @cython.locals(count=int, fetched=int, code=int, depth=int)
    cdef void warm(
        self, const int[::1] text, const int[::1] starts, const int[::1] lengths, int first
    ) noexcept nogil
    cdef void spot_context(self) noexcept nogil
    cdef bint match_leaked(self) noexcept nogil
    cdef void match(self) noexcept nogil
    cdef void _ready(self) noexcept nogil
    @cython.locals(near=bint)
    cdef void _any_character(self, int at) noexcept nogil
    cdef void _verbatim(self) noexcept nogil
    @cython.locals(node=int, plain=bint, whole=bint)
    cdef void _find_splits(self) noexcept nogil
    cdef bint _is_word(self, int node) noexcept nogil
    @cython.locals(swappable=bint)
    cdef void _find_forks(self) noexcept nogil
    @cython.locals(ends_word=bint)
    cdef void _search(self, Trie trie, int tricks) noexcept nogil
    @cython.locals(found=int, starts=int, walk=int, first=int, last=int, fetched=int, spells=bint, disguised=bint, buried=bint)
    cdef void _forwards(self, Trie trie, int tricks) noexcept nogil
    cdef inline int _onward(self, Trie trie, int walk) noexcept nogil
    cdef inline bint _spells(self, int code) noexcept nogil
    @cython.locals(plain=bint, long_enough=bint, begins_word=bint)
    cdef void _follow(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    @cython.locals(ends_first_word=bint)
    cdef void _detours(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    cdef void _leet(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    cdef void _gap(
        self, Trie trie, int node, int at, double chance, int tricks, int capitals
    ) noexcept nogil
    @cython.locals(tokens=Py_ssize_t, profile=Py_ssize_t, index=Py_ssize_t, readers=Py_ssize_t)
    @cython.locals(read=bint)
    cdef inline void _emit(self, Trie trie, int node, double chance, int tricks, int unwanted) noexcept nogil
