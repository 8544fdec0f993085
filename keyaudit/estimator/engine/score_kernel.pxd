cimport cython
from libc.math cimport log2

from keyaudit.estimator.engine.decoder_kernel cimport Decoder
from keyaudit.estimator.engine.grammar_kernel cimport Parser
from keyaudit.estimator.engine.lattice_kernel cimport Lattice
from keyaudit.estimator.engine.machine_kernel cimport MachineMade
from keyaudit.estimator.engine.patterns_kernel cimport PatternMatcher
from keyaudit.estimator.engine.runs_kernel cimport RunModels
from keyaudit.estimator.engine.words_kernel cimport Trie, WordMatcher

cdef int MAX_LENGTH, WARM_BATCH, TABLE_STEPS, RANDOM, ENCODED, DIGEST, EXAMPLE, MAX_WRAPPINGS
cdef int FEWEST_COUNTING
cdef double WRAPPING_BITS, PREFIX_BITS, DIGEST_BITS, EXAMPLE_BITS

@cython.final
cdef class Scorer:
    cdef Lattice lattice
    cdef WordMatcher words
    cdef RunModels runs
    cdef PatternMatcher patterns
    cdef Parser parser
    cdef Decoder decoder
    cdef MachineMade machine
    cdef const double[::1] handicaps
    cdef const float[::1] tables
    cdef const int[::1] first_row
    cdef int attack
    cdef double charset_bits

    cpdef void rate_batch(
        self, const int[::1] text, const int[::1] starts, const int[::1] lengths,
        double[::1] bits, bint guessing
    )
    @cython.locals(code=Py_UCS4)
    cdef int _load(self, str secret) except -1
    cdef void _rate_batch(
        self, const int[::1] text, const int[::1] starts, const int[::1] lengths,
        double[::1] bits, bint guessing
    ) noexcept nogil
    cdef void _parse(self, int length, bint guessing) noexcept nogil
    @cython.locals(whole=bint, strategies=int)
    cdef double _guess(self, int length) noexcept nogil
    cdef double _guess_number(self, int strategy, double bits) noexcept nogil
    @cython.locals(text_only=bint, size=int)
    cdef double _unwrap(self, double best) noexcept nogil
