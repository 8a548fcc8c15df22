"""Cut rows into folds, from any of the ways to say how."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..support import arguments
from ..tables import Data, as_frame
from .repeats import copies


class Fold(NamedTuple):
    """`train` is None when it is all the other rows, which leave-one-out could not store."""

    test: np.ndarray
    train: np.ndarray | None = None

    def training_rows(self, n: int) -> np.ndarray:
        return np.delete(np.arange(n), self.test) if self.train is None else self.train

    def training_size(self, n: int) -> int:
        return n - len(self.test) if self.train is None else len(self.train)


@dataclass(frozen=True)
class Folds:
    """Folds of `data`. Rows with one label in `groups` are never on both sides of a fold.

    They are `shuffled` if they are known to respect nothing else, such as time.
    """

    data: Data
    each: list[Fold]
    groups: np.ndarray | None
    shuffled: bool

    def __post_init__(self) -> None:
        n, y, classes = len(self.data.y), self.data.y, self.data.classes
        if self.fewest_rows < 2 or not self.sizes.all():
            raise ValueError(
                f"There are too few rows for the folds: each needs 2 of the {n} rows to train on "
                "and 1 to test on."
            )
        ones = y.sum()
        for test, train in self.each if classes else []:
            seen = ones - y[test].sum() if train is None else y[train].sum()
            if classes and seen in (0, Fold(test, train).training_size(n)):
                raise ValueError(
                    f"The class {classes[not seen]!r} is too rare for these folds: one of them "
                    "would train without it. Every training set needs one row (or group) of it for "
                    "cv_curve, and two for compare. Use more folds, or find more rows of it."
                )

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.array([len(fold.test) for fold in self.each])

    @cached_property
    def fewest_rows(self) -> int:
        return min(fold.training_size(len(self.data.y)) for fold in self.each)

    @cached_property
    def times_tested(self) -> np.ndarray:
        tests = np.concatenate([fold.test for fold in self.each])
        return np.bincount(tests, minlength=len(self.data.y))

    @cached_property
    def tile(self) -> bool:
        """Whether each row is tested once, and trains in every other fold."""
        return all(fold.train is None for fold in self.each) and (self.times_tested == 1).all()

    @property
    def independent(self) -> float:
        """How many folds these are worth. Testing the same rows again adds nothing."""
        return len(self.each) * np.count_nonzero(self.times_tested) / self.sizes.sum()


def make_folds(cv: Any, data: Data, seed: int, groups: Any = None) -> Folds:
    """`groups` is the user's: a label for each of their rows."""
    given = None if groups is None else _read_groups(groups, data)
    labels = copies(data) if given is None else given
    if isinstance(cv, Integral) or (isinstance(cv, str) and cv == "loo"):
        return deal(data, labels, cv, seed)
    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise ValueError(
            'cv must be a number of folds, "loo", a scikit-learn splitter or a list of '
            f"(train, test) pairs, not {cv!r}."
        )
    if hasattr(cv, "split"):
        pairs, kept = _split(cv, data, given), np.ones(len(data.y), bool)
    else:
        pairs, kept = list(cv), data.kept
        if len(pairs) == 2 and all(map(_is_flat, pairs)):  # one pair, without a list round it
            pairs = [pairs]
    folds = [_read_pair(pair, kept, labels, refuse=given is not None) for pair in pairs]
    if not folds:
        raise ValueError(
            "cv holds no splits. A generator such as splitter.split(X) can be used only once: "
            "wrap it in list()."
        )
    only_by_group = given is not None and all(fold.train is None for fold in folds) and folds[1:]
    return Folds(data, folds, labels, bool(only_by_group or getattr(cv, "shuffle", False)))


def deal(data: Data, groups: np.ndarray | None, cv: Any, seed: int) -> Folds:
    """Shuffle the rows, or whole groups, into folds. Classes are shared out evenly."""
    n = len(data.y)
    units = np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    count = int(units.max()) + 1
    if cv == "loo":
        fold_of, cv = np.arange(count), count
    else:
        arguments.check_count("cv", cv, 2)
        if n < cv:
            raise ValueError(
                f"There are too few rows for the folds: {n} rows, {cv} folds. "
                'Pass a smaller cv=, or cv="loo".'
            )
        order, cv = np.random.default_rng(seed).permutation(count), min(cv, count)
        turns = np.arange(count) % cv
        if data.classes:
            shares = np.bincount(units, data.y) / np.bincount(units)
            order = order[np.argsort(shares[order], kind="stable")]
        else:
            turns.sort()
        fold_of = np.empty(count, np.min_scalar_type(cv))
        fold_of[order] = turns
    if count < 2:
        raise ValueError(
            "The rows to be cut into folds are all in one group. Check groups=: cv_curve needs two "
            "groups, and compare two in every training set."
        )
    fold_of = fold_of[units]
    tests = np.split(np.argsort(fold_of, kind="stable"), np.bincount(fold_of).cumsum()[:-1])
    return Folds(data, [Fold(test) for test in tests], groups, shuffled=True)


def _is_flat(rows: Any) -> bool:
    return np.iterable(rows) and np.isscalar(next(iter(rows), None))


def check_groups_line_up(groups: Any, y: Any) -> None:
    have_indexes = all(isinstance(part, pd.Series | pd.DataFrame) for part in (groups, y))
    if have_indexes and not groups.index.equals(y.index):
        raise ValueError(
            "groups and y have different indexes, so their rows may not belong together. Pass "
            "groups.loc[y.index] to pair them by label, or groups.to_numpy() by position."
        )


def _read_groups(groups: Any, data: Data) -> np.ndarray:
    n = len(data.kept)
    if isinstance(groups, str) or np.shape(groups) not in ((n,), (n, 1)):
        raise ValueError(
            f"groups must hold one label for each of the {n} rows, such as a column of your "
            f"table, not {groups!r:.60}."
        )
    column = as_frame(groups, "groups").iloc[:, 0]
    codes, labels = pd.factorize(column[data.kept], sort=True)
    if codes.min() < 0:
        raise ValueError(
            f"groups is missing in {(codes < 0).sum()} rows. Give each of those a label of its "
            "own, or leave them out."
        )
    # Labels that differ by case or spaces alone may be one group, and merging them is always safe.
    return pd.factorize(pd.Series([str(label).strip().casefold() for label in labels]))[0][codes]


def _split(splitter: Any, data: Data, groups: np.ndarray | None) -> Any:
    routing = getattr(splitter, "get_metadata_routing", None)
    # scikit-learn's splitters say whether they use groups, and warn if given any in vain.
    if routing:
        uses_groups = bool(routing().consumes("split", ["groups"]))
        if uses_groups and groups is None:
            raise ValueError(f"{type(splitter).__name__} needs each row's group: pass groups=.")
    else:
        uses_groups = (
            groups is not None and "groups" in inspect.signature(splitter.split).parameters
        )
    return splitter.split(data.X, data.y, **({"groups": groups} if uses_groups else {}))


def _read_pair(pair: Any, kept: np.ndarray, groups: np.ndarray | None, refuse: bool) -> Fold:
    """Positions count the user's rows, the empty ones included."""
    if not hasattr(pair, "__len__") or len(pair) != 2:
        raise ValueError(f"cv must list (train, test) pairs, but holds {pair!r:.60}.")
    train, test = (_read_rows(rows, len(kept)) for rows in pair)
    if (n := int(np.count_nonzero(kept))) < len(kept):
        renumbered = np.cumsum(kept) - 1
        train, test = renumbered[train[kept[train]]], renumbered[test[kept[test]]]
    if len(shared := test[np.bincount(train, minlength=n)[test] > 0]):
        raise ValueError(f"Row {shared[0]} is on both sides of a (train, test) pair.")
    if groups is not None and (leaks := np.isin(groups[train], groups[test])).any():
        if refuse:
            raise ValueError(
                f"cv puts the group of row {train[leaks][0]} on both sides of a split. Pass a "
                "number of folds or a splitter such as GroupKFold, or leave groups= out."
            )
        train = train[~leaks]  # a test row's copies must not train the model that predicts it
    return fold_of_rows(train, test, n)


def fold_of_rows(train: np.ndarray, test: np.ndarray, n: int) -> Fold:
    uses = np.bincount(train, minlength=n)
    uses[test] = 1
    return Fold(test, None if (uses == 1).all() and len(train) + len(test) == n else train)


def _read_rows(rows: Any, n: int) -> np.ndarray:
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (n,):
        rows = np.flatnonzero(rows)
    valid = rows.ndim == 1 and rows.size and rows.dtype.kind in "iu"
    if not valid or rows.min() < 0 or rows.max() >= n:
        raise ValueError(
            f"Each side of a (train, test) pair must list row positions from 0 to {n - 1}, "
            f"not {rows!r:.60}."
        )
    return rows.astype(np.intp)
