"""Keep BLAS to one thread while fitting, and give the other cores whole folds.

numpy and scipy each bring a pool of threads. On sums of our size the two pools only get in each
other's way: left alone, they made a fit up to twelve times slower.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from operator import call
from threading import current_thread, main_thread
from typing import Any, TypeVar

from .progress import progress

T = TypeVar("T")
MOST_THREADS = 4  # each holds a copy of its fold
# In multiplications, as `work` counts them.
PAYS_FOR_FOLDS, PAYS_FOR_BLAS = 1e8, 5e10

_allowed: list[int] = []  # during a fit, the threads that BLAS had before it


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def work(shape: tuple[int, ...]) -> float:
    """Roughly what it takes to summarise a table of this shape."""
    return shape[0] * shape[1] * min(shape)


@contextmanager
def one_blas_thread(unless_work: float = 0) -> Iterator[int]:
    """Yield how many threads BLAS had. The setting is shared, so only the main thread alters it."""
    if unless_work > PAYS_FOR_BLAS or current_thread() is not main_thread():
        yield 1
    elif _allowed:
        yield _allowed[0]
    else:
        _allowed.append(min((pool["num_threads"] for pool in _blas().info()), default=1))
        try:
            with _blas().limit(limits=1):
                yield _allowed[0]
        finally:
            _allowed.clear()


def on_threads(jobs: list[Callable[[], T]], work: float) -> list[T]:
    """Run the folds' jobs, side by side if there is enough `work` in each."""
    results = partial(progress, label="Cross-validating", total=len(jobs))
    with one_blas_thread() as threads:
        if threads == 1 or work < PAYS_FOR_FOLDS:
            return list(results(map(call, jobs)))
        pool = ThreadPoolExecutor(min(threads, MOST_THREADS))
        try:
            return list(results(pool.map(call, jobs)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # an interrupt need not wait
