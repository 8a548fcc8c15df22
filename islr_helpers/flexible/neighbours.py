"""K nearest neighbours for every K at once, with ties that favour no class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..support.axes import NEIGHBOURS
from ..support.display import listing
from ..support.progress import progress
from ..tables import Data, prepare, read_test_set

BLOCK_CELLS = 50_000
SAME = 1e-9  # distances or votes that differ by this share differ by rounding alone


def knn_errors(X: Any, y: Any, X_test: Any, y_test: Any, *, grid: Any = None) -> pd.Series:
    """Return the test error rate of the KNN classifier for each K, from one neighbour search.

    Distance is Euclidean, on the columns as they are, so scale them first if their units differ.
    Points tied for the last place among the K share its vote. A tied vote counts as the error
    that a fair draw among the tied classes would make on average.

    Parameters
    ----------
    X, y
        The training points and their classes.
    X_test, y_test
        The points to score. Pass X and y again for the training error.
    grid : list of int, optional
        The values of K. By default 1 to 100, or to n if that is less.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.knn_errors([0, 1, 5], ["a", "b", "b"], [0.2], ["a"]).tolist()
    [0.0, 0.5, 1.0]
    """
    data = prepare(X, y, "classes")
    ks = _read_ks(grid, data)
    points, truth = read_test_set(data.encoding, data.classes, X_test, y_test)
    right = np.zeros(len(ks))
    for rows, votes in _votes(data, points, ks):
        winners = votes >= votes.max(axis=0) - SAME
        correct = winners[truth[rows], np.arange(len(rows))]
        right += (correct / winners.sum(axis=0, dtype=np.int32)).sum(axis=0)
    return pd.Series(1 - right / len(points), pd.Index(ks, name="K"), name="error")


def knn_probability(
    X: Any, y: Any, X_new: Any, *, grid: Any = None, label: Any = None
) -> pd.DataFrame:
    """Return the share of each new point's K neighbours that are of class `label`.

    There is a row for each new point and a column for each K. `label` is by default the last
    class in sorted order. The rest is as for `knn_errors`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> shares = isl.knn_probability([0, 1, 5], ["a", "b", "b"], [0.2], grid=[1, 2])
    >>> shares.to_numpy().tolist()
    [[0.0, 0.5]]
    """
    data = prepare(X, y, "classes")
    ks, (points, index) = _read_ks(grid, data), data.encoding.transform(X_new)
    classes = data.classes or []
    if label is not None and label not in classes:
        raise ValueError(f"label must be one of {listing(classes)}, not {label!r}.")
    shares = np.full((len(points), len(ks)), np.nan)
    for rows, votes in _votes(data, points, ks):
        shares[rows] = votes[-1 if label is None else classes.index(label)] / ks
    return pd.DataFrame(shares, index, pd.Index(ks, name="K"))


def _read_ks(grid: Any, data: Data) -> np.ndarray:
    n = len(data.y)
    ks = NEIGHBOURS.read(range(1, min(n, 100) + 1) if grid is None else grid)
    if ks[0] < 1 or ks[-1] > n:
        raise ValueError(f"K must lie between 1 and the number of training rows, {n}.")
    return ks


def _votes(
    data: Data, points: np.ndarray, ks: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield blocks of rows, each with its votes by class, row and K."""
    from scipy.spatial import KDTree, distance

    n, labels = len(data.y), data.y.astype(np.int32)
    classes = np.arange(len(data.classes or []), dtype=np.int32)[:, None, None]
    # One neighbour more than needed shows whether a tie runs on; those rows are searched wider.
    pending, width = np.flatnonzero(~np.isnan(points[:, 0])), int(ks[-1]) + 1
    while len(pending):
        tree = KDTree(data.X) if 8 * width < n else None
        step, unsettled = 1 + BLOCK_CELLS // (width if tree else n), []
        starts = range(0, len(pending), step)
        for start in progress(starts, "Finding neighbours", len(starts)):
            rows = pending[start : start + step]
            if tree:
                gaps, nearest = tree.query(points[rows], width)
            else:
                gaps = distance.cdist(points[rows], data.X)
                nearest = gaps.argsort(axis=1)[:, :width]
                gaps = np.take_along_axis(gaps, nearest, axis=1)
            tied = gaps[:, 1:] <= gaps[:, :-1] * (1 + SAME)
            settled = ~tied[:, ks[-1] - 1 :].all(axis=1) | (width >= n)
            ballots = (labels[nearest] == classes).astype(float)
            if (some := tied.any(axis=1)).any():
                ballots[:, some] = _share_ties(ballots[:, some], tied[some])
            yield rows[settled], ballots.cumsum(axis=2)[:, settled].take(ks - 1, axis=2)
            unsettled.append(rows[~settled])
        pending, width = np.concatenate(unsettled), 4 * width


def _share_ties(ballots: np.ndarray, tied: np.ndarray) -> np.ndarray:
    """Give each neighbour the mean ballot of all those at the same distance."""
    groups = np.cumsum(np.column_stack([np.ones(len(tied), bool), ~tied])) - 1
    means = np.array([np.bincount(groups, votes.ravel()) for votes in ballots]) / np.bincount(
        groups
    )
    return means[:, groups].reshape(ballots.shape)
