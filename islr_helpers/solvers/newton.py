"""Penalised logistic regression on given columns, for every member of a team.

Penalties are on the scale of `kernels/quadratic.py`, with a column for each member.
"""

from itertools import count

import numpy as np

from ..support.progress import progress
from .fits import Unsolved
from .hessian import Hessians
from .team import Team


class Newton:
    """Called, it solves the rounds of a `Descent`."""

    def __init__(self, team: Team) -> None:
        self.team, self._hessians = team, Hessians(team)
        self._H, self._patience = np.empty(0), 0.0
        self._columns: np.ndarray | None = None
        self._design: np.ndarray | None = None

    def __call__(
        self, columns: np.ndarray, is_complete: bool, coef: np.ndarray, level: np.ndarray,
        l1s: np.ndarray, l2s: np.ndarray,
    ) -> tuple:  # fmt: skip
        team, design, constant = self.team, self._design, self.team.leader.n**-0.5
        if design is None:
            design = team.columns(columns, spare_rows=1)
            design[0] = constant
            if is_complete and not team.leader.is_fold:  # the folds together would fill the memory
                self._design = design
        if self._columns is None or not np.array_equal(columns, self._columns):
            self._columns, self._patience = columns, 0.0
        stretch, start = np.ones((2, len(coef), len(design)))
        stretch[:, 1:], start[:, 0], start[:, 1:] = team.stretch[:, columns], level / constant, coef
        found = self.solve(design, start, l1s, l2s, stretch)
        return found[..., 1:], found[..., 0] * constant, design[1:, : team.leader.n]

    def solve(
        self, design: np.ndarray, coef: np.ndarray, l1s: np.ndarray, l2s: np.ndarray,
        stretch: np.ndarray | None = None, floor: float = 1e-13,
    ) -> np.ndarray:  # fmt: skip
        """The coefficients for each penalty. `coef` is the start, and is left at the last of them.

        The rows of `design` are the intercept's column and then the others. It stops once the pulls
        are right to `floor`, or a fold's coefficients are close enough.
        """
        from .kernels.logistic import empty_state, evaluate, follow

        team, found, done, stalled = self.team, np.empty((len(l1s), *coef.shape)), 0, 0
        stretch = np.ones(coef.shape) if stretch is None else stretch
        log_odds, pull = np.zeros(team.sides.shape), np.empty(coef.shape)
        rows = design, stretch, team.sides, log_odds
        state = empty_state(len(coef), len(design), team.leader.n)
        evaluate(rows, np.arange(len(coef)), coef, pull, state)
        problem = rows, coef, pull, l1s, l2s, floor * team.leader.n**0.5, team.close_enough, state
        for _ in progress(count(), "Fitting"):
            if self._patience <= 0:
                self._H = self._hessians(design, stretch, log_odds, may_share=stalled < 2)
                cost = 3 + len(design) / 15 + 2e4 / design.size  # of a new one, in steps
                self._patience = cost * len(coef) ** 0.75
            before = done
            done, self._patience = follow(self._H, *problem, found, done, self._patience)
            stalled = stalled + 1 if done == before else 0
            if done < 0 or stalled > 100:
                raise Unsolved
            if done == len(l1s):
                break
        return found
