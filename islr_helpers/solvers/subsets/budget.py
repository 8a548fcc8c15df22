"""Refuse an exhaustive search that would last too long, within its first seconds."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ...support.progress import progress

MAX_SECONDS = 300
PROBES = 2000

# Given a node of the search tree: the seconds that its work stands for, and its children, each
# with the chance that a walk should follow it.
Step = Callable[[Any], tuple[float, list[tuple[Any, float]]]]


def run_within_limit(rounds: Iterable[float], root: Callable[[], Any], step: Step, p: int) -> None:
    """Run a search whose `rounds` each report their work. Work is counted, never timed."""

    def checked() -> Iterator[None]:
        spent, expected = 0.0, None
        for seconds in rounds:
            spent += seconds
            if expected is None and spent > 0.5:
                expected = _forecast(root, step)
            if max(spent, expected or 0) > MAX_SECONDS:
                raise ValueError(
                    f"Too many subsets of these {p} predictors fit about equally well: the search "
                    "would pass the limit of about five minutes' work. Use forward_stepwise or "
                    "hybrid_stepwise, or cap the size, as in grid=range(4)."
                )
            yield None

    for _ in progress(checked(), "Searching subsets"):
        pass


def _forecast(root: Callable[[], Any], step: Step) -> float:
    """Estimate the whole search's work by random walks down the tree (Knuth, 1975)."""
    rng, total, spent, probes = np.random.default_rng(0), 0.0, 0.0, 0
    while probes < PROBES and (spent < 1.5 or probes < 4):
        children, weight, probes = [(root(), 1.0)], 1.0, probes + 1
        while children:
            node, chance = children[0 if rng.random() < children[0][1] else -1]
            seconds, children = step(node)
            weight /= chance
            total, spent = total + weight * seconds, spent + seconds
    return total / probes


def fork(taken: Any, left_out: Any, room: int, undecided: int) -> list[tuple[Any, float]]:
    """Two children, with chances in proportion to the subsets below them."""
    chance = min(0.5, room / undecided)
    return [(taken, chance), (left_out, 1 - chance)]
