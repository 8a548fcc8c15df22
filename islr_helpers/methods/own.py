"""Take whatever a user passes as a method, one of ours or their own, and give its `Solver`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..solvers.sample import Sample
from ..tables import Data, as_frame
from .base import Method, Solver


def read_method(method: Any, X: Any, y: Any, grid: Any, **options: Any) -> tuple[Solver, Any]:
    """Return the solver and the grid. Either may have come through `functools.partial`."""
    if not callable(method):
        raise ValueError(f"method must be a function such as isl.lasso, not {method!r:.60}.")
    if isinstance(method, partial) and not method.args:
        method, options = method.func, method.keywords | options
    given = options.pop("grid", None)
    grid = given if grid is None else grid
    if isinstance(method, Method):
        return method.solver(**options), grid
    family = options.get("family")
    parameters = inspect.signature(method).parameters.values()
    if not any(p.name == "family" or p.kind is p.VAR_KEYWORD for p in parameters):
        options.pop("family", None)
    function, name = partial(method, **options), getattr(method, "__name__", "Own method")
    if not family and as_frame(y, "y").iloc[:, 0].nunique() == 2:
        family = "binomial" if getattr(function(X, y, grid=grid), "classes", None) else None
    is_flat = len(getattr(X, "shape", ())) == 1 and as_frame(X).shape[1] == 1  # not records
    return Own(family or "gaussian", function, name, is_flat), grid


@dataclass(frozen=True)
class Own(Solver):
    """``function(X, y, grid=...)`` returns anything with `grid`, `predict` and `model`."""

    function: Callable = print
    name: str = ""
    is_flat: bool = False  # the user's X had one dimension

    @property
    def title(self) -> str:  # type: ignore[override]
        return self.name

    def table(self, data: Data) -> Any:
        """These rows in the form that the user gave them."""
        if not (data.encoding.by_name or data.encoding.levels):
            return data.X[:, 0] if self.is_flat else data.X
        return data.as_table().iloc[:, 0] if self.is_flat else data.as_table()

    def path(self, sample: Sample, grid: Any) -> Any:
        data = sample.data if sample.rows is None else sample.data.take(sample.rows)
        y = pd.Series(data.classes).to_numpy()[data.y.astype(int)] if data.classes else data.y
        path = self.function(self.table(data), y, grid=grid)
        if not (hasattr(path, "grid") and hasattr(path, "predict")):
            raise ValueError(
                "method must return a path, as isl.lasso does: something with a `grid`, a "
                f"`predict(X)` and a `model(value)`, not {path!r:.60}."
            )
        return path

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        path = self.path(sample, wanted)
        grid, axis = np.asarray(path.grid), getattr(path, "axis", None)
        return grid[grid < fewest_rows] if fewest_rows and axis and axis.counts else grid

    def solve(self, sample: Sample, grid: np.ndarray) -> "_OwnModels":
        return _OwnModels(self, self.path(sample, grid), len(grid))

    def values(self, model: Any, data: Data) -> np.ndarray:
        return self.family.values(np.asarray(model.predict(self.table(data)), dtype=float))


@dataclass(frozen=True)
class _OwnModels:
    solver: Own
    path: Any
    count: int

    def predict(self, data: Data, rows: np.ndarray | None = None) -> np.ndarray:
        data = data if rows is None else data.take(rows)
        values = self.solver.values(self.path, data).reshape(len(data.y), -1)
        return values[:, np.minimum(np.arange(self.count), values.shape[1] - 1)]
