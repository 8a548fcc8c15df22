"""How the time and memory of 10-fold cross-validation grow with the data."""

import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import islr_helpers as isl

from .data import Simulated, as_classes
from .tables import Row, Table, figure, milliseconds


def _resident(field: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def _reset_resident_peak() -> int:
    """The bytes now resident, or 0 where the system cannot reset their peak."""
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return 0
    return _resident("VmRSS")


def _cost(name: str, source: Simulated) -> tuple[float, int, int]:
    """Seconds, the bytes of the data, and the peak bytes with the data counted."""
    logistic = name.startswith("logistic")
    method = getattr(isl, name.split()[-1])
    call = partial(isl.cv_curve, partial(method, family="binomial") if logistic else method)
    small = Simulated(200, 12) if source.n > source.p else Simulated(40, 100)
    few, sample = [(X, as_classes(y) if logistic else y) for X, y in (small.make(), source.make())]
    call(*few)
    before, start = _reset_resident_peak(), time.process_time()
    call(*sample)
    seconds = time.process_time() - start
    resident = _resident("VmHWM") - before if before else 0
    # Tracing slows the call, so it gets a run of its own. It counts arrays that reuse freed
    # pages, which the resident peak misses; that in turn counts LAPACK's workspace.
    tracemalloc.start()
    call(*sample)
    data = 8 * source.n * (source.p + 1)
    return seconds, data, data + max(resident, tracemalloc.get_traced_memory()[1])


def _tenfold(name: str, large: Simulated) -> list[str]:
    small = (
        replace(large, n=large.n // 10) if large.n > large.p else replace(large, p=large.p // 10)
    )
    # Each gets a fresh process, where earlier work cannot hide its peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (first, _, low), (seconds, data, peak) = pool.map(_cost, [name] * 2, [small, large])
    times = [milliseconds(seconds), f"{seconds / first:.1f}x"]
    return [*times, figure(peak / 1e6), f"{peak / data:.2f}", f"{peak / low:.1f}x"]


METHODS = ["forward_stepwise", "ridge", "lasso", "elastic_net", "logistic lasso", "pcr", "pls"]
TABLE = Table(
    "growth",
    "10-fold cross-validation. Growth is from a table with a tenth of the longer side. Peak memory "
    "counts the data, but not the interpreter.",
    ["ms", "Time grows", "Peak MB", "Peak / data", "Peak grows"],
    [
        Row(name, str(source), partial(_tenfold, name, source))
        for source in (Simulated(500_000, 25), Simulated(200, 20_000))
        for name in METHODS
    ],
)
