"""Our call beside its peers on the same data, folds and grid. A ratio needs equal answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import islr_helpers as isl

from . import peers
from .data import Hitters, Simulated, Source
from .tables import Row, Table, figure, milliseconds
from .timing import timed_warm

SEARCHES = {
    "exhaustive": isl.best_subset,
    "forward": isl.forward_stepwise,
    "backward": isl.backward_stepwise,
}


@dataclass(frozen=True)
class Race:
    """`answer` turns our result into the numbers that the peer's begin with, outside the timing."""

    ours: Callable[[], Any]
    answer: Callable[[Any], Any]
    package: str
    task: str
    variants: dict[str, dict[str, Any]]  # the peer's options by their label; the fastest is shown
    tolerance: float = 1e-8


def _ten_fold(method: Callable, X: pd.DataFrame, y: pd.Series, **options: Any) -> Callable:
    folds = np.arange(len(y)) % 10
    pairs = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(10)]
    return partial(isl.cv_curve, method, X, y, cv=pairs, **options)


def _errors(curve: isl.CVCurve) -> np.ndarray:
    return curve.fold_errors.to_numpy().mean(axis=0)[1:]


def _subsets(
    method: str, X: pd.DataFrame, y: pd.Series, largest: int = 0, orders: str = "given"
) -> Race:
    ours = partial(SEARCHES[method], X, y, grid=range(largest + 1) if largest else None)
    options = {"method": method, "largest": largest or X.shape[1]}
    variants = {f"{order} order": options | {"order": order} for order in orders.split()}
    return Race(ours, lambda path: path.rss, "leaps", "subsets", variants)


def _subsets_cv(X: pd.DataFrame, y: pd.Series) -> Race:
    return Race(_ten_fold(isl.best_subset, X, y), _errors, "leaps", "subsets_cv", {"in a loop": {}})


def _pcr(X: pd.DataFrame, y: pd.Series) -> Race:
    largest = min(X.shape[1], 9 * len(y) // 10 - 1)
    return Race(_ten_fold(isl.pcr, X, y), _errors, "pls", "pcr_cv", {"pcr": {"largest": largest}})


def _pls(X: pd.DataFrame, y: pd.Series) -> Race:
    tall = len(y) > X.shape[1]
    # Algorithm 2 forms a p x p matrix, which pays only on tall data.
    variants = {
        f"algorithm {a}{', fast CV' * fast}": {"largest": 50, "algorithm": a, "fast": fast}
        for a in ((2, 1) if tall else (1,))
        for fast in (True, False)
    }
    ours = _ten_fold(isl.pls, X, y, grid=range(51))
    # Once a wide fit has converged, ikpls builds components from rounding noise and drifts away.
    return Race(
        ours, lambda curve: _errors(curve)[: 50 if tall else 30], "ikpls", "pls_cv", variants
    )


def _ridge_loo(X: pd.DataFrame, y: pd.Series) -> Race:
    grid = np.geomspace(1e5, 1e-2, 100).tolist()
    ours = partial(isl.cv_curve, isl.ridge, X, y, cv="loo", grid=grid)
    # RidgeCV scales once, not in each fold, so its curve is near ours but not equal.
    variants = {f"RidgeCV, {mode}": {"grid": grid, "mode": mode} for mode in ("svd", "auto")}
    return Race(ours, lambda curve: curve.mean, "scikit-learn", "ridge_loo", variants, 1e-3)


def _run(build: Callable[..., Race], source: Source) -> list[str]:
    X, y = source.make()
    race, matrix = build(X, y), isl.design_matrix(X, y)
    replies: dict[str, peers.Reply] = {}
    for label, options in race.variants.items():
        limit = min((reply.seconds for reply in replies.values()), default=np.inf)
        replies[label] = peers.run(race.package, race.task, matrix, y, limit, **options)
    label = min(replies, key=lambda label: replies[label].seconds)
    peer, (seconds, result) = replies[label], timed_warm(race.ours)
    ours = np.asarray(race.answer(result))
    gap = np.abs(np.array(peer.answer[: len(ours)]) / ours - 1).max()
    if not gap <= race.tolerance:
        raise ArithmeticError(f"The answers differ by {gap:.0e}.")
    times = milliseconds(peer.seconds), milliseconds(seconds)
    return [f"{peer.version}, {label}", *times, f"{gap:.0e}", f"{figure(peer.seconds / seconds)}x"]


def _rows(task: str, build: Callable[..., Race], *sources: Source) -> list[Row]:
    return [Row(task, str(source), partial(_run, build, source)) for source in sources]


_best = partial(_subsets, "exhaustive")
TALL, WIDE = Simulated(5000, 200), Simulated(200, 2000)
TABLE = Table(
    "races",
    "Ours is the public call on a DataFrame, and a peer gets a ready matrix. The answers are the "
    "RSS or the error along the path (wide PLS: to 30 components), by largest relative difference.",
    ["Peer", "Peer ms", "Our ms", "Answers differ by", "Speed-up"],
    [
        *_rows("Best subset", _best, Simulated(1000, 40), Simulated(100_000, 20)),
        *_rows(
            "Best subset, pre-ordered peer",
            partial(_best, orders="t forward"),
            Simulated(1000, 40),
            Simulated(1000, 40, "noise"),
        ),
        *_rows("Best subset, 10-fold", _subsets_cv, Hitters()),
        *_rows("Forward", partial(_subsets, "forward"), TALL),
        *_rows("Forward, 150 steps", partial(_subsets, "forward", largest=150), WIDE),
        *_rows("Backward", partial(_subsets, "backward"), TALL),
        *_rows("PCR, 10-fold", _pcr, Hitters(), TALL, WIDE),
        *_rows("PLS, 10-fold, 50 components", _pls, TALL, WIDE),
        *_rows("Ridge, leave-one-out", _ridge_loo, Simulated(2000, 100), Simulated(20_000, 200)),
    ],
)
