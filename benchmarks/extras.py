"""The public calls that have no peer, on other shapes and correlations than the targets use."""

from collections.abc import Callable
from functools import partial
from typing import Any

import islr_helpers as isl

from .data import Simulated, Source, Text
from .report import Row, Section, milliseconds
from .targets import HITTERS, METHODS
from .timing import timed

TALL = [
    Simulated(60, 8, 3, "independent"),
    Simulated(3000, 120, 10, "AR(1) 0.95"),
    Simulated(20_000, 60, 30, "equicorrelated 0.8"),
]
WIDE = Simulated(120, 1500, 10, "factors 5")
SEARCHABLE = [
    Simulated(80, 35, 10, "equicorrelated 0.8"),
    Simulated(500, 40, 20, "AR(1) 0.95"),
    Simulated(300, 38, 10, "factors 5"),
]


def _row(task: str, size: Any, build: Callable[[], Callable]) -> Row:
    return Row(task, str(size), lambda: [milliseconds(timed(build()).seconds)])


def _on(task: str, call: Callable, *sources: Source) -> list[Row]:
    def bind(source: Source) -> Callable:
        return partial(call, *source.make())

    return [_row(task, source, partial(bind, source)) for source in sources]


def _logistic(method: Callable, X: Any, y: Any) -> isl.Path:
    return method(X, y > y.median(), family="binomial")


def _predict(source: Source, whole_path: bool) -> Callable:
    X, y = source.make()
    path = isl.ridge(X, y)
    return partial((path if whole_path else path.model(path.grid[50])).predict, X)


def _bias_variance(method: Callable, problem: Callable, test_points: str) -> Callable:
    return partial(isl.bias_variance, method, problem(), test_points=test_points)


def _rows() -> list[Row]:
    rows = _on("Hybrid", isl.hybrid_stepwise, *TALL, WIDE)
    rows += _on("Best subset", isl.best_subset, *SEARCHABLE)
    for method in isl.forward_stepwise, isl.ridge, isl.lasso, isl.pcr, isl.pls:
        rows += _on(f"10-fold, {method.__name__}", partial(isl.cv_curve, method), *TALL, WIDE)
    for method in METHODS[:4]:
        larger = Simulated(2000, 15, 5, "equicorrelated 0.5")
        rows += _on(f"Logistic, {method.__name__}", partial(_logistic, method), HITTERS, larger)
    for method in METHODS:
        loo, larger = partial(isl.cv_curve, method, cv="loo"), Simulated(1000, 25, 5, "factors 3")
        rows += _on(f"Leave-one-out, {method.__name__}", loo, HITTERS, larger)
    simulations: list[tuple[Callable, Callable]] = [
        (isl.smoothing_spline, isl.curve_problem),
        *((method, isl.sim_a) for method in (isl.ridge, isl.lasso, isl.pcr, isl.forward_stepwise)),
    ]
    for method, problem in simulations:
        for points in "fixed", "fresh":
            build = partial(_bias_variance, method, problem, points)
            size = f"{problem.__name__}, 200 repeats, {points} points"
            rows.append(_row(f"bias_variance, {method.__name__}", size, build))
    rows += _on("compare", isl.compare, HITTERS, *TALL, Simulated(60, 300, 5, "factors 5"))
    rows += _on("PathRegressor.fit", lambda X, y: isl.PathRegressor().fit(X, y), HITTERS, *TALL)
    sources: list[Source] = [HITTERS, Simulated(200_000, 50), Text(50_000, 40)]
    for source in sources:
        rows.append(_row("predict, one model", source, partial(_predict, source, False)))
        rows.append(_row("predict, 100 models", source, partial(_predict, source, True)))
    texts = Text(1000, 100), Text(50_000, 40)
    rows += _on("design_matrix", isl.design_matrix, *texts)
    return rows + _on("10-fold, lasso", partial(isl.cv_curve, isl.lasso), *texts)


SECTION = Section("extras", "CPU time of the public call, on one thread.", ["Our ms"], _rows())
