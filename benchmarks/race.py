"""Time our call beside its peers, and give a ratio only if the answers agree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .report import DISAGREE, Row, figure, milliseconds, verdict
from .timing import Timed, timed

COLUMNS = ["Peer", "Peer ms", "Our ms", "Answers differ by", "Speed-up", "Target", "Result"]


class MissingPeer(Exception):
    pass


@dataclass(frozen=True)
class Race:
    """`answer` turns our result into the numbers that each peer returns, outside the timing."""

    ours: Callable[[], Any]
    answer: Callable[[Any], Any]
    peers: dict[str, Callable[[], Timed]]
    tolerance: float = 1e-8
    compared: slice = field(default_factory=lambda: slice(None))


def race_row(task: str, size: Any, target: float | None, build: Callable[[], Race]) -> Row:
    return Row(task, str(size), lambda: _run(build(), target))


def _run(race: Race, target: float | None) -> list[str]:
    ours, finished, missing = timed(race.ours), {}, []
    for name, peer in race.peers.items():
        try:
            finished[name] = peer()
        except (MissingPeer, ImportError) as error:
            missing.append(f"{name} is missing ({error})")
    goal, our_time = f"{target:g}x" if target else "", milliseconds(ours.seconds)
    if not finished:
        return ["; ".join(missing), "", our_time, "", "", goal, "not measured"]
    fastest = min(finished, key=lambda name: finished[name].seconds)
    gap = _gap(race, np.asarray(race.answer(ours.answer)), np.asarray(finished[fastest].answer))
    seconds = finished[fastest].seconds
    cells = ["; ".join([fastest, *missing]), milliseconds(seconds), our_time, f"{gap:.0e}"]
    if not gap <= race.tolerance:
        return [*cells, "", goal, f"{DISAGREE} by over {race.tolerance:g}"]
    ratio = seconds / ours.seconds
    return [*cells, f"{figure(ratio)}x", goal, verdict(ratio >= target) if target else "context"]


def _gap(race: Race, ours: np.ndarray, theirs: np.ndarray) -> float:
    if ours.shape != theirs.shape:
        return np.inf
    return float(np.abs(theirs / ours - 1)[race.compared].max())
