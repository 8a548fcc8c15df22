"""The speed targets: each task against the fastest peer that was tried."""

from collections.abc import Callable
from functools import partial
from typing import Any

import islr_helpers as isl

from . import races
from .data import Hitters, Simulated, Source
from .race import COLUMNS, Race, race_row
from .report import Row, Section, milliseconds, verdict
from .timing import timed

METHODS: list[Callable] = [
    isl.best_subset, isl.forward_stepwise, isl.backward_stepwise, isl.hybrid_stepwise,
    isl.ridge, isl.lasso, isl.pcr, isl.pls,
]  # fmt: skip
HITTERS = Hitters()


def _row(task: str, source: Source, target: float, race: Callable[..., Race], *args: Any) -> Row:
    return race_row(task, source, target, partial(race, source, *args))


def _single_path(method: Callable) -> list[str]:
    seconds = timed(partial(method, *HITTERS.make())).seconds
    return ["", "", milliseconds(seconds), "", "", "under 10 ms", verdict(seconds < 0.01)]


_best = partial(races.subsets, method="exhaustive")
_ordered = partial(_best, ordered=True)

SECTION = Section(
    "targets",
    "CPU time on one thread. Ours is the public call on a DataFrame; a peer gets a ready matrix, "
    "and the same folds and grid (its own default range). Of several peers, the fastest is shown. "
    "Simulated predictors are AR(1) with rho 0.5, and 10 of them carry signal. Answers are the "
    "RSS or the error at each point of the path, and the largest relative difference is shown "
    "(KNN: at odd K; wide PLS: up to 30 components, as ikpls later drifts from least squares).",
    COLUMNS,
    [
        _row("Best subset", Simulated(1000, 30), 20, _best),
        _row("Best subset", Simulated(1000, 40), 100, _best),
        _row("Best subset, pre-ordered peer", Simulated(1000, 40), 5, _ordered),
        _row("Best subset", Simulated(1000, 40, 0), 50, _best),
        _row("Best subset, pre-ordered peer", Simulated(1000, 40, 0), 10, _ordered),
        _row("Best subset", Simulated(100_000, 20), 2, _best),
        _row("Best subset, 10-fold", HITTERS, 3, races.subsets_cv),
        _row("Forward", Simulated(5000, 200), 3, races.subsets, "forward"),
        _row("Backward", Simulated(5000, 200), 3, races.subsets, "backward"),
        _row("Forward, 150 steps", Simulated(200, 2000), 20, races.subsets, "forward", 150),
        _row("Ridge, 10-fold", HITTERS, 5, races.glmnet_cv, "ridge"),
        _row("Ridge, 10-fold", Simulated(10_000, 200), 10, races.glmnet_cv, "ridge"),
        _row("Ridge, 10-fold", Simulated(200, 5000), 10, races.glmnet_cv, "ridge"),
        _row("Lasso, 10-fold", HITTERS, 2, races.sklearn_lasso_cv),
        _row("Lasso, 10-fold", Simulated(10_000, 200), 2, races.sklearn_lasso_cv),
        _row("Lasso, 10-fold", Simulated(200, 5000), 2, races.glmnet_cv, "lasso", 1e-10),
        _row("PCR, 10-fold", HITTERS, 2, races.pcr_cv),
        _row("PCR, 10-fold", Simulated(5000, 200), 10, races.pcr_cv),
        _row("PCR, 10-fold", Simulated(200, 2000), 10, races.pcr_cv),
        _row("PLS, 10-fold, 50 components", Simulated(5000, 200), 2, races.pls_cv, 50),
        _row("PLS, 10-fold, 50 components", Simulated(200, 2000), 2, races.pls_cv, 50),
        race_row("KNN error, K = 1 to 100", "200 train, 5,000 test", 50, races.knn),
        *(Row(f"One path, {m.__name__}", "Hitters", partial(_single_path, m)) for m in METHODS),
    ],
)
