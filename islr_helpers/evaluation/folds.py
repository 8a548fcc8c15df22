"""Cut rows into folds, from any of the ways to say how."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..support import arguments
from ..tables.encoding import Data


class Fold(NamedTuple):
    """`train` is None when it is all the other rows, which leave-one-out could not store."""

    test: np.ndarray
    train: np.ndarray | None = None

    def training_rows(self, n: int) -> np.ndarray:
        return np.delete(np.arange(n), self.test) if self.train is None else self.train

    def training_size(self, n: int) -> int:
        return n - len(self.test) if self.train is None else len(self.train)


def make_folds(cv: Any, data: Data, seed: int) -> list[Fold]:
    n = len(data.y)
    if isinstance(cv, str) and cv == "loo":
        folds = [Fold(row) for row in np.arange(n)[:, None]]
    elif isinstance(cv, Integral):
        arguments.check_count("cv", cv, 2)
        if n < int(cv):
            raise ValueError(
                f"There are too few rows for the folds: {n} rows, {cv} folds. "
                'Pass a smaller cv=, or cv="loo".'
            )
        shuffled = np.random.default_rng(seed).permutation(n)
        folds = [Fold(np.sort(test)) for test in np.array_split(shuffled, int(cv))]
    elif isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise ValueError(
            'cv must be a number of folds, "loo", a scikit-learn splitter or a list of '
            f"(train, test) pairs, not {cv!r}."
        )
    elif hasattr(cv, "split"):
        folds = [_read_pair(pair, np.ones(n, bool)) for pair in cv.split(data.X, data.y)]
    else:
        folds = [_read_pair(pair, data.kept) for pair in cv]
    if not folds or any(fold.training_size(n) < 2 or not len(fold.test) for fold in folds):
        raise ValueError(
            f"There are too few rows for the folds: each needs 2 of the {n} rows to train on "
            "and 1 to test on."
        )
    return folds


def _read_pair(pair: Any, kept: np.ndarray) -> Fold:
    """Positions count the user's rows, the empty ones included."""
    if not hasattr(pair, "__len__") or len(pair) != 2:
        raise ValueError(f"cv must list (train, test) pairs, but holds {pair!r:.60}.")
    train, test = (arguments.read_rows(rows, len(kept)) for rows in pair)
    renumbered = np.cumsum(kept) - 1
    train, test = renumbered[train[kept[train]]], renumbered[test[kept[test]]]
    uses = np.bincount(train, minlength=renumbered[-1] + 1)
    if len(shared := test[uses[test] > 0]):
        raise ValueError(f"Row {shared[0]} is on both sides of a (train, test) pair.")
    uses[test] = 1
    return Fold(test, None if (uses == 1).all() else train)
