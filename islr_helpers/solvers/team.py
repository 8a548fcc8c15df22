"""A sample and some of its folds, fitted side by side on one copy of its scaled columns.

On a tall table, nearly all of a logistic fit is passes over the rows. One pass can serve every
fold, and so can one set of weighted cross-products. A team may also be one sample alone.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .sample import Sample

MOST_STRETCH = 10


def can_join(leader: Sample, fold: Sample) -> bool:
    """Whether the fold is most of the leader's rows, and no wild value sets their scales apart."""
    if fold.data is not leader.data or 2 * fold.n < leader.n:
        return False
    is_alike = (fold.scaling.shrink <= MOST_STRETCH * leader.scaling.shrink).all()
    return bool(is_alike and fold.times_used.max() == 1)


class Team:
    """Arrays have a row for each member. A member's scaled columns are the leader's, times
    `stretch`, and shifted, which changes only the intercept.

    The `rows` are in an order that makes `parts` of those that have the same members. Folds may be
    fitted less exactly than all the rows, unless the team `is_exact`.
    """

    def __init__(
        self, leader: Sample, folds: Sequence[Sample] = (), is_exact: bool = False
    ) -> None:
        self.leader, self.members, self.rows = leader, [leader, *folds], leader.rows
        self.sizes = np.array([member.n for member in self.members])
        # A fold's coefficients only serve to predict, so iterations may end at this accuracy.
        may_be_rough = [member.is_fold and not is_exact for member in self.members]
        self.close_enough = np.minimum(1e-8 * self.sizes, 1e-6 * self.sizes**0.5) * may_be_rough
        self.has_row, self.parts = np.ones((1, leader.n), bool), []
        if folds:
            has_row = np.array([fold.times_used > 0 for fold in folds])
            patterns = np.einsum("f,fi", 2 ** np.arange(len(folds)), has_row)
            self.rows = patterns.argsort(kind="stable")
            self.has_row = np.vstack([self.has_row, has_row.take(self.rows, axis=1)])
            ends = np.unique(patterns, return_counts=True)[1].cumsum().tolist()
            if len(ends) <= len(self.members):
                self.parts = list(map(slice, [0, *ends], ends))
        self.y = leader.data.y if self.rows is None else leader.data.y[self.rows]

    @cached_property
    def stretch(self) -> np.ndarray:
        shrinks = np.array([member.scaling.shrink for member in self.members])
        return shrinks / np.where(shrinks[0] > 0, shrinks[0], 1)

    @cached_property
    def sides(self) -> np.ndarray:
        """1 or -1 by class, and 0 at the rows that a member lacks."""
        return self.has_row * (2 * self.y - 1).astype(np.int8)

    def columns(self, which: np.ndarray, spare_rows: int = 0) -> np.ndarray:
        """Some of the leader's scaled predictors, one to a row, after any spare rows.

        The rows go on past n, for the sake of their alignment.
        """
        from .kernels.blocks import aligned, gather

        leader, out = self.leader, aligned(spare_rows + len(which), self.leader.n)
        rows = np.arange(leader.n) if self.rows is None else self.rows
        scaling = leader.scaling.x_mean, leader.scaling.shrink
        gather(out[spare_rows:], leader.data.by_column, which, rows, *scaling)
        return out

    def screen(
        self, residuals: np.ndarray, unwanted: np.ndarray
    ) -> tuple[np.ndarray, Callable[[int], np.ndarray]]:
        """Multiply several sets of the members' residuals by every scaled predictor.

        Return which predictors, the `unwanted` aside, exceed 1 in size for some member in each set.
        That is exact. Also return a function that gives one set's products, to about five digits.
        """
        leader, sets, (rough, lengths) = self.leader, len(residuals), self.leader.data.rough
        has_row = self.has_row.astype(float)
        residuals -= (np.vecdot(residuals, has_row) / self.sizes)[..., None]
        residuals *= has_row
        residuals = residuals.reshape(-1, leader.n)
        size = np.vecdot(residuals, residuals).max() ** 0.5 + 1e-300
        units = np.divide(residuals, size, np.empty(residuals.shape, np.float32))
        if self.rows is not None:  # zeros at the other rows spare a copy of the data
            units = np.array([np.bincount(self.rows, row, len(rough.T)) for row in units], "f")
        shares = np.ascontiguousarray((rough @ units.T).T).reshape(sets, -1, leader.p)
        widths = self.stretch * (size * lengths * leader.scaling.shrink)
        at_most = (np.abs(shares).max(axis=0) + 5e-7 * len(rough.T) ** 0.5) * widths
        at_most[:, unwanted] = 0
        doubtful, exceed = np.flatnonzero(at_most.max(axis=0) > 1), np.zeros((sets, leader.p), bool)
        for some in (doubtful[start : start + 256] for start in range(0, len(doubtful), 256)):
            exact = (residuals @ self.columns(some)[:, : leader.n].T).reshape(sets, -1, len(some))
            exceed[:, some] = (np.abs(exact) * self.stretch[:, some] > 1 + 1e-9).any(axis=1)
        return exceed, lambda place: shares[place] * widths
