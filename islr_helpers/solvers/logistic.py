"""Logistic regression with no penalty, or with ridge's alone."""

import warnings
from typing import NamedTuple

import numpy as np

from .factor import significant_svd
from .families import BINOMIAL
from .fits import Fits, Unsolved
from .hessian import root_weights, weighted_products
from .newton import Newton
from .sample import Sample
from .team import Team

SURE = 12  # log-odds beyond which a row has almost no say in the fit
_NO_PENALTY = np.zeros((1, 1))


class LogisticFit(NamedTuple):
    loss: float
    coef: np.ndarray  # on the scaled predictors, and then the level
    rank: int
    separated: bool

    def checked_coef(self) -> np.ndarray:
        if self.separated:
            warnings.warn(
                "Separation: some models predict some rows' classes perfectly, so their "
                "coefficients have no finite best value and are arbitrarily large. Use ridge or "
                "the lasso, drop the predictor that gives the class away, or merge rare levels.",
                stacklevel=1,
            )
        return self.coef


def _least_curvature(design: np.ndarray, log_odds: np.ndarray) -> float:
    return np.linalg.eigvalsh(weighted_products(design, root_weights(log_odds)))[0]


class Logistic:
    """Fits any subset of one sample's predictors, in coordinates that make them orthonormal."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.factor, self.y = sample, sample.factor, sample.y
        self.exact = Team(sample, is_exact=True)
        self.columns = np.ascontiguousarray(self.factor.scaling.scale(sample.X).T)

    def fit(self, members: list[int], start: np.ndarray | None = None) -> LogisticFit:
        """The unpenalised fit, found from the log-odds `start`."""
        _, s, Vt = significant_svd(self.factor.Z[:, members], self.factor.noise[members])
        whiten = Vt / s[:, None]
        design = self._design(whiten, members)
        theta = np.zeros(len(design)) if start is None else design @ start
        is_solved = True
        try:
            Newton(self.exact).solve(design, theta[None], _NO_PENALTY, _NO_PENALTY, floor=1e-11)
        except Unsolved:  # theta got as far as it could, and the sure rows will tell why
            is_solved = False
        log_odds = theta @ design
        coef = np.append(theta[1:] @ whiten, theta[0] * design[0, 0])
        fit = LogisticFit(self._deviance(log_odds), coef, len(s), separated=False)
        sure = (2 * self.y - 1) * log_odds > SURE
        if sure.any() and (not is_solved or _least_curvature(design, log_odds) < 1e-5):
            return self._without_sure_rows(fit, members, sure)
        if not is_solved:
            raise Unsolved
        return fit

    def _without_sure_rows(
        self, fit: LogisticFit, members: list[int], sure: np.ndarray
    ) -> LogisticFit:
        """Some direction is felt by the sure rows alone: separation, or else one far value.

        A far value squashes the rest of its column, so scale the other rows afresh and fit them.
        """
        rows = np.arange(len(sure)) if self.sample.rows is None else self.sample.rows
        rest = Sample(self.sample.data, rows[~sure])
        if len(np.unique(rest.y)) < 2:
            return fit._replace(separated=True)
        refit, old, new = Logistic(rest).fit(members), self.factor.scaling, rest.factor.scaling
        if refit.separated or refit.rank < fit.rank:
            return fit._replace(separated=True)
        slopes = refit.coef[:-1] * new.shrink[members]
        raw = self.sample.X[:, members]
        loss = self._deviance((raw - new.x_mean[members]) @ slopes + refit.coef[-1])
        if not loss < fit.loss:
            return fit
        level = refit.coef[-1] + (old.x_mean - new.x_mean)[members] @ slopes
        coef = np.append(slopes / np.where(slopes, old.shrink[members], 1), level)
        return fit._replace(loss=loss, coef=coef)

    def ridge(self, l2s: np.ndarray) -> Fits:
        """Ridge never leaves the span of the rows, so wide data need only n coordinates."""
        rotation = significant_svd(self.factor.Z, self.factor.noise)[2]
        design = self._design(rotation, slice(None))
        start, l2s = np.zeros((1, len(design))), l2s[:, None]
        found = Newton(Team(self.sample)).solve(design, start, 0 * l2s, l2s)[:, 0]
        return Fits(self.factor.scaling, found[:, 1:], rotation, level=found[:, 0] * design[0, 0])

    def unpenalised(self) -> Fits:
        coef = self.fit(list(range(self.factor.p))).checked_coef()
        return Fits(self.factor.scaling, coef[None, :-1], level=coef[-1:])

    def _design(self, mixing: np.ndarray, members: list[int] | slice) -> np.ndarray:
        design = np.empty((len(mixing) + 1, len(self.y)))
        design[0] = len(self.y) ** -0.5
        np.matmul(mixing, self.columns[members], out=design[1:])
        return design

    def _deviance(self, log_odds: np.ndarray) -> float:
        return float(BINOMIAL.losses(log_odds, self.y).sum())
