"""The things that can vary along a path: a size, a penalty, a number of components."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .display import listing


@dataclass(frozen=True)
class Axis:
    name: str
    label: str
    counts: bool = False  # takes whole numbers only
    descends: bool = False  # a larger value gives a simpler model

    def read(self, grid: Any) -> np.ndarray:
        """Return a user's grid without repeats, simplest model first."""
        try:
            values = np.unique(np.array(list(grid) if np.iterable(grid) else [grid], dtype=float))
        except (TypeError, ValueError):
            values = np.empty(0)
        if isinstance(grid, str) or not len(values) or not np.isfinite(values).all():
            raise ValueError(
                f"grid must be a list of finite values of {self.name}, not {grid!r:.60}."
            )
        if values[0] < 0:
            raise ValueError(f"{self.name} cannot be negative, but grid holds {values[0]:g}.")
        if self.counts and (values % 1).any():
            raise ValueError(
                f"{self.name} must be a whole number, but grid holds {listing(values)}."
            )
        values = np.minimum(values, 2**31).astype(int) if self.counts else values
        return values[::-1].copy() if self.descends else values


SIZE = Axis("size", "Number of predictors", counts=True)
COMPONENTS = Axis("components", "Number of components", counts=True)
LAMBDA = Axis("lambda", r"$\lambda$", descends=True)
DF = Axis("df", "Degrees of freedom")
NEIGHBOURS = Axis("K", "K", counts=True)
AXES = {axis.name: axis for axis in (SIZE, COMPONENTS, LAMBDA, DF, NEIGHBOURS)}
