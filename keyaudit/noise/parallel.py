"""Threads for the kernels, which release the GIL."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

# Each running job holds tables of its own, so more threads would cost memory for little gain.
THREADS = min(8, os.cpu_count() or 1)


@contextmanager
def thread_pool() -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its jobs on an error or Ctrl-C, without waiting for them."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
