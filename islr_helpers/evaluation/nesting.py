"""Folds for tuning, inside an outer fold, that keep apart whatever the outer ones do."""

from functools import reduce
from itertools import pairwise

import numpy as np

from ..tables import Data
from .folds import Fold, Folds, deal, fold_of_rows

INNER_FOLDS = 10


def inner_folds(outer: Folds, rows: np.ndarray, training: Data, seed: int) -> Folds:
    """Folds of `training`, which holds these `rows` of the outer folds' data."""
    n, count = len(rows), min(INNER_FOLDS, len(rows))
    groups = None if outer.groups is None else outer.groups[rows]
    if groups is None and len(np.unique(rows)) < n:  # a bootstrap sample
        groups = rows
    if outer.shuffled:
        return deal(training, groups, count, seed)
    if len(inherited := _with_both_classes(_inherit(outer, rows), training)) > 1:
        return Folds(training, inherited, groups, shuffled=False)
    train, test = outer.each[0].training_rows(len(outer.data.y)), outer.each[0].test
    forwards, backwards = test.min() - train.max(), train.min() - test.max()
    if (gap := max(forwards, backwards) - 1) >= 0 and not outer.tile:
        order = np.argsort(rows if forwards > 0 else -rows)
        ahead = _look_ahead(order, gap, groups)
        return Folds(training, _with_both_classes(ahead, training) or ahead, groups, shuffled=False)
    if groups is None and _moves_forward(outer):
        raise ValueError(
            "These splits seem to move through time, but the rows are not in time order, so the "
            "folds for tuning cannot follow them. Sort the rows by time, and make the splits again."
        )
    if groups is None:
        # One split says little. If it kept runs of adjacent rows together, so do we.
        side = np.zeros(len(outer.data.y), int)
        side[test] = 1
        groups = np.append(0, np.diff(side) != 0).cumsum()[rows]
        if len(np.unique(groups)) < count:
            groups = np.argsort(np.argsort(rows)) * count // n
    return deal(training, groups, count, seed)


def _with_both_classes(folds: list[Fold], data: Data) -> list[Fold]:
    n = len(data.y)
    return [fold for fold in folds if not data.classes or np.ptp(data.y[fold.training_rows(n)])]


def _moves_forward(outer: Folds) -> bool:
    """Whether each split trains on rows that the one before tested, and never the reverse."""
    n = len(outer.data.y)
    return len(outer.each) > 1 and all(
        np.isin(earlier.test, later.training_rows(n)).any()
        and not np.isin(later.test, np.append(earlier.training_rows(n), earlier.test)).any()
        for earlier, later in pairwise(outer.each)
    )


def _inherit(outer: Folds, rows: np.ndarray) -> list[Fold]:
    """The outer splits themselves, cut down to these rows, and joined if there are many."""
    n = len(outer.data.y)
    inside = np.zeros(n, bool)
    inside[rows] = True
    usable = [fold for fold in outer.each if inside[fold.test].any()]
    if not usable:
        return []
    if outer.times_tested.max() > 1:  # joining tests that overlap would leave nothing to train on
        usable = usable[:INNER_FOLDS]
    folds = []
    for some in np.array_split(range(len(usable)), min(INNER_FOLDS, len(usable))):
        test = np.isin(rows, np.concatenate([usable[i].test for i in some]))
        trains = [usable[i].train for i in some]
        allowed = (np.isin(rows, train) for train in trains if train is not None)
        train = reduce(np.logical_and, allowed, ~test)
        if train.sum() > 1:
            folds.append(fold_of_rows(np.flatnonzero(train), np.flatnonzero(test), len(rows)))
    return folds


def _look_ahead(order: np.ndarray, gap: int, groups: np.ndarray | None) -> list[Fold]:
    """Test each piece of the later half on a fit to the rows that came before it."""
    n, folds = len(order), []
    for places in np.array_split(np.arange(n // 2, n), min(INNER_FOLDS // 2, n - n // 2)):
        train, test = order[: max(places[0] - gap, 0)], order[places]
        folds.append(
            Fold(test, train if groups is None else train[~np.isin(groups[train], groups[test])])
        )
    return [fold for fold in folds if fold.training_size(n) > 1] or folds
