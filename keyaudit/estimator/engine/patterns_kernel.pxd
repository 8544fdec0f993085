cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.lattice_kernel cimport Lattice
from keyaudit.estimator.engine.series_kernel cimport SeriesMatcher

cdef int KEY_ROW, KEY_CODES, SHIFTED, PERIOD_SHIFT, STEPPED, KEYBOARD, REVERSED
cdef int MAX_PERIOD, MAX_WALK, COPY_SEED, NOWHERE, STAY, NEXT, BACK, FAR

@cython.final
cdef class PatternMatcher:
    cdef Lattice lattice
    cdef SeriesMatcher series
    cdef const unsigned short[::1] keys, steps
    cdef const unsigned char[::1] is_keypad, neighbours
    cdef const double[::1] layout_bits
    cdef int[::1] place, shifted, seen
    cdef int walk_list, echo_list, joiner_list, seed_list

    cdef void match(self) noexcept nogil
    @cython.locals(once=int, promising=int, before=int)
    cdef int _promising_layouts(self) noexcept nogil
    @cython.locals(plain=bint)
    cdef void _seeds(self) noexcept nogil
    cdef void _place_in_alphabet(self) noexcept nogil
    cdef void _place_on_keyboard(self, int layout) noexcept nogil
    cdef inline int _touching(self, int first, int second) noexcept nogil
    @cython.locals(inside=bint)
    cdef void _walks(self, int layout) noexcept nogil
    cdef void _walk(self, int start, int end, double bits) noexcept nogil
    cdef inline int _moves(self, int at, int period, bint keyboard) noexcept nogil
    cdef void _echoes(self, bint keyboard, double bits) noexcept nogil
    @cython.locals(run=int, longest=int)
    cdef inline int _longest_echo(self, int period) noexcept nogil
    cdef void _echo(self, int start, int end, int period, bint keyboard, double bits) noexcept nogil
    cdef void _mirrors(self) noexcept nogil
    cdef void _distant_copies(self) noexcept nogil
    @cython.locals(same=bint, added=bint)
    cdef void _joiners(self) noexcept nogil
