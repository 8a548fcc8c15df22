"""One timing rule. peer_worker.R follows the same one."""

import time
from collections.abc import Callable
from typing import Any

BATCH_SECONDS = 0.1  # R's clock ticks in milliseconds, so quick calls are timed in batches
BUDGET_SECONDS = 0.7  # no batch starts after this


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU seconds of one call in the best batch, and the call's result."""
    best, deadline = float("inf"), time.process_time() + BUDGET_SECONDS
    while (start := time.process_time()) < deadline:
        calls = 0
        while (spent := time.process_time() - start) < BATCH_SECONDS:
            result, calls = call(), calls + 1
        best = min(best, spent / calls)
    return best, result


def timed_warm(call: Callable[[], Any]) -> tuple[float, Any]:
    """Time one of our calls. If it loaded or compiled a loop, that run does not count."""
    from numba.core import event

    with event.install_recorder("numba:compiler_lock") as compiles:
        first = timed(call)
    return timed(call) if compiles.buffer else first
