"""Measure one cross-validation in a fresh process, where earlier work cannot hide its peak."""

import sys
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import islr_helpers as isl

from .data import Simulated

STATUS = Path("/proc/self/status")


class Cost(NamedTuple):
    seconds: float
    extra_bytes: int
    data_bytes: int


def cost(method: str, source: Simulated) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, method, source).result()


def _measure(name: str, source: Simulated) -> Cost:
    method = getattr(isl, name)
    isl.cv_curve(method, *Simulated(40, 12).make())
    X, y = source.make()
    before = _reset_resident_peak()
    start = time.process_time()
    isl.cv_curve(method, X, y)
    seconds = time.process_time() - start
    resident = _resident("VmHWM") - before if before else 0
    # Tracing slows the call, so it gets a run of its own. It counts arrays that reuse freed
    # pages, which the resident peak misses; that in turn counts LAPACK's workspace.
    tracemalloc.start()
    isl.cv_curve(method, X, y)
    traced = tracemalloc.get_traced_memory()[1]
    return Cost(seconds, max(resident, traced), 8 * (X.size + y.size))


def _reset_resident_peak() -> int:
    if sys.platform != "linux":
        return 0
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:  # some containers do not offer this
        return 0
    return _resident("VmRSS")


def _resident(field: str) -> int:
    return 1024 * int(STATUS.read_text().split(f"{field}:")[1].split()[0])
