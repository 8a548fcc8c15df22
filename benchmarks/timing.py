"""One timing rule. peers.R follows the same one."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

BATCH_SECONDS = 0.1  # R's clock ticks in milliseconds, so quick calls are timed in batches
BATCHES = 5
BUDGET_SECONDS = 2.0


class Timed(NamedTuple):
    seconds: float
    answer: Any


def timed(call: Callable[[], Any], warm_up: bool = True) -> Timed:
    """The CPU time of one call, from the best batch. CPU time suffers least from other load."""
    if warm_up:
        call()
    best, deadline = float("inf"), time.process_time() + BUDGET_SECONDS
    for _ in range(BATCHES):
        start, calls = time.process_time(), 0
        while (spent := time.process_time() - start) < BATCH_SECONDS:
            answer, calls = call(), calls + 1
        best = min(best, spent / calls)
        if time.process_time() > deadline:
            break
    return Timed(best, answer)
