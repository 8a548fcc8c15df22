"""Checks on the small arguments: choices, counts and grids."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from .display import listing


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(map(repr, choices))}, not {value!r}.")


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def read_grid(grid: Any, axis: str) -> np.ndarray:
    """Return the grid without repeats, simplest model first."""
    try:
        values = np.unique(np.array(list(grid) if np.iterable(grid) else [grid], dtype=float))
    except (TypeError, ValueError):
        values = np.empty(0)
    if isinstance(grid, str) or not len(values) or not np.isfinite(values).all():
        raise ValueError(f"grid must be a list of finite values of {axis}, not {grid!r:.60}.")
    if values[0] < 0:
        raise ValueError(f"{axis} cannot be negative, but grid holds {values[0]:g}.")
    if axis == "lambda":
        return values[::-1].copy()
    if axis == "df":
        return values
    if (values % 1).any():
        raise ValueError(f"{axis} must be a whole number, but grid holds {listing(values)}.")
    return np.minimum(values, 2**31).astype(int)


def read_rows(rows: Any, n_rows: int) -> np.ndarray:
    """Return the positions that one side of a user's (train, test) pair stands for."""
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (n_rows,):
        rows = np.flatnonzero(rows)
    valid = rows.ndim == 1 and rows.size and rows.dtype.kind in "iu"
    if not valid or rows.min() < 0 or rows.max() >= n_rows:
        raise ValueError(
            f"Each side of a (train, test) pair must list row positions from 0 to {n_rows - 1}, "
            f"not {rows!r:.60}."
        )
    return rows
