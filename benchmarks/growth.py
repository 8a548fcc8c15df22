"""How 10-fold cross-validation grows with the data, and what it takes at the limits."""

from dataclasses import replace
from functools import partial

from .data import Simulated
from .memory import cost
from .report import Row, Section, figure, milliseconds, verdict
from .targets import METHODS

SMALL = Simulated(50_000, 25)
LONG = Simulated(1_000_000, 50)
WIDE = Simulated(200, 20_000)
MOST_GROWTH = 12  # tenfold, and a little for the clock and the processor's cache


def _megabytes(count: int) -> str:
    return figure(count / 1e6)


def _tenfold(method: str) -> list[str]:
    small, large = cost(method, SMALL), cost(method, replace(SMALL, n=10 * SMALL.n))
    time = large.seconds / small.seconds
    memory = (large.extra_bytes + large.data_bytes) / (small.extra_bytes + small.data_bytes)
    times = f"{milliseconds(small.seconds)} to {milliseconds(large.seconds)}"
    sizes = f"{_megabytes(small.extra_bytes)} to {_megabytes(large.extra_bytes)}"
    met = verdict(max(time, memory) <= MOST_GROWTH)
    return [times, f"{time:.1f}x", sizes, f"{memory:.1f}x", met]


def _limit(method: str, source: Simulated) -> list[str]:
    seconds, extra, data = cost(method, source)
    if source.n > source.p:
        target, most = "under 3 times the data", 3 * data
    else:
        target, most = "under a quarter of a p x p matrix", 2 * source.p**2
    sizes = [_megabytes(data), _megabytes(data + extra), f"{1 + extra / data:.2f}"]
    return [milliseconds(seconds), *sizes, target, verdict(data + extra < most)]


SECTIONS = [
    Section(
        "growth",
        f"10-fold cross-validation at ten times the rows. The target is at most {MOST_GROWTH} "
        "times the time, and the peak memory with the data counted.",
        ["ms", "Time grows", "MB beyond the data", "Peak grows", "Result"],
        [Row(m.__name__, f"{SMALL} and tenfold", partial(_tenfold, m.__name__)) for m in METHODS],
    ),
    Section(
        "limits",
        "10-fold cross-validation. The peak counts the data, but not the interpreter.",
        ["ms", "Data MB", "Peak MB", "Peak / data", "Target", "Result"],
        [
            Row(method, str(source), partial(_limit, method, source))
            for source in (LONG, WIDE)
            for method in ["ridge", "lasso", "forward_stepwise", *["pcr"] * (source is WIDE)]
        ],
    ),
]
