cimport cython
from libc.math cimport exp2

cdef int LOWER, TITLE, UPPER, LIKE_FIRST, WORDY_LETTERS, WORDY_LENGTH

@cython.final
cdef class Lattice:
    cdef const unsigned short[::1] lower, upper
    cdef const int[::1] first_reader
    cdef int[::1] text, folded
    cdef int[::1] capitals, letters, next_letter, last_edge, left
    cdef int[::1] edge_start, edge_first_token, edge_case, edge_tricks, edge_previous
    cdef double[::1] token_chance, edge_mixed, halves
    cdef int length, edges, capacity, start, end, case, first_case, reach
    cdef int lists, tokens, readers
    cdef int[::1] token_readers
    cdef double mixed
    cdef bint guessing, wordy, patterned

    @cython.locals(known=bint, capital=bint, cased=bint, digit=bint, after_digit=bint)
    @cython.locals(others=int, words=int, numbers=int)
    cdef void prepare(self, int length, bint guessing) noexcept nogil
    cdef bint is_capital(self, int at) noexcept nogil
    cdef bint is_letter(self, int at) noexcept nogil
    cdef void select(self, int start, int end, int free_capitals) noexcept nogil
    cdef void select_uncased(self, int start, int end) noexcept nogil
    cdef void add(self, int word_list, double chance, int tricks) noexcept nogil
    cdef void add_pattern(
        self, int start, int end, int word_list, double bits, int tricks
    ) noexcept nogil
    cdef inline void offer(self, int word_list, double chance) noexcept nogil
    cdef void close(self, int tricks) noexcept nogil
    cdef int holds(self, int edge, int word_list) noexcept nogil
