"""Ridge, the lasso and their relatives.

Solvers see predictors of length 1, where standardised ones have length sqrt(n), and they halve the
objective. So the textbook's lambda becomes lambda / n for squares and lambda / (2 sqrt(n)) for
absolute values.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..path import LinearModel, Path
from ..solvers import lasso as exact
from ..solvers.descent import Descent
from ..solvers.families import BINOMIAL
from ..solvers.fits import Fits, Unsolved
from ..solvers.leave_one_out import ridge_errors
from ..solvers.logistic import Logistic
from ..solvers.ridge import Decomposition, Lanczos
from ..solvers.sample import Sample
from ..solvers.subsets.linear import LeastSquaresModel
from ..solvers.subsets.searches import refit
from ..solvers.team import Team, can_join
from ..support import arguments
from ..support.axes import LAMBDA
from ..support.threads import on_threads, work
from .base import Method, Solver, fits_perfectly

GRID_LENGTH = 100
TALL = 5  # rows for each column, from which logistic folds are quicker as a team

Walk = Callable[[np.ndarray], Fits]  # each call goes on to smaller lambdas than the last
Walks = Callable[[np.ndarray], list[Fits]]


class Penalised(Solver):
    """A method whose grid has no natural end, so that cross-validation may shorten or extend it."""

    axis = LAMBDA

    def ends(self, sample: Sample) -> tuple[float, float]:
        """The lambdas of a nearly null model and of a nearly unpenalised one."""
        raise NotImplementedError

    def walk(self, sample: Sample) -> Walk:
        raise NotImplementedError

    def walk_in_step(self, samples: list[Sample]) -> Walks:
        """As `walk`, for all the rows and then some folds of them."""
        walks, each = list(map(self.walk, samples)), work(samples[0].data.X.shape)
        return lambda grid: on_threads([partial(walk, grid) for walk in walks], each)

    def walks_slowly(self, sample: Sample) -> bool:
        """Whether small lambdas cost so much that it pays to look before going on."""
        return False

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        if wanted is not None:
            return self.axis.read(wanted)
        # Rounded, so that the labels do not depend on the order in which the rows were added up.
        top, bottom = (float(f"{end:.9e}") for end in self.ends(sample))
        return top * (bottom / top) ** np.linspace(0, 1, GRID_LENGTH)

    def solve(self, sample: Sample, grid: np.ndarray) -> Fits:
        return self.walk(sample)(grid)

    def path(self, sample: Sample, grid: np.ndarray, fits: Fits | None = None) -> Path:
        return Path(self.title, self.axis, grid, fits or self.solve(sample, grid), sample)


def _resolution(sample: Sample) -> float:
    """A relative change of fit that is lost in the noise: there, a penalty is as good as none."""
    if sample.wide or sample.factor.sigma2 is None:
        return 1e-3
    noise_share = 0.1 * (sample.factor.sigma2 / sample.factor.scaling.tss) ** 0.5
    return 10 ** np.floor(np.log10(min(max(noise_share, 1e-8), 1e-3)))


def _is_large(sample: Sample) -> bool:
    return min(sample.n, sample.p) > 60 and sample.n * sample.p > 30_000


def _ending_at_zero(positive: Walk, at_zero: Callable[[], Fits], grid: np.ndarray) -> Fits:
    """With no penalty, another solver gives the exact answer."""
    if grid[-1] > 0:
        return positive(grid)
    return Fits.join([positive(grid[:-1]), at_zero()] if len(grid) > 1 else [at_zero()])


class Ridge(Penalised):
    title = "Ridge"

    def ends(self, sample: Sample) -> tuple[float, float]:
        largest, least = sample.once(Decomposition).extremes()
        if self.family is BINOMIAL:  # the deviance curves a quarter as much as the RSS, or less
            return sample.n * 250 * largest, sample.n * 1e-4 * max(least, 1e-4)
        return sample.n * 1e3 * largest, sample.n * _resolution(sample) * least

    def walk(self, sample: Sample) -> Walk:
        if self.family is BINOMIAL:
            logistic = Logistic(sample)
            return partial(
                _ending_at_zero, lambda grid: logistic.ridge(grid / sample.n), logistic.unpenalised
            )
        is_large_fold = sample.is_fold and self.walks_slowly(sample)
        solve = Lanczos(sample) if is_large_fold else sample.once(Decomposition)
        return lambda grid: solve(grid / sample.n)

    def walks_slowly(self, sample: Sample) -> bool:
        is_square = sample.has_products and sample.n < 10 * sample.p
        return is_square and sample.p > 400 and self.family is not BINOMIAL

    def errors_left_out(self, whole: Sample, grid: np.ndarray) -> np.ndarray | None:
        return None if self.family is BINOMIAL else ridge_errors(whole, grid)


class LeastSquares(Ridge):
    has_nothing_to_tune = True

    @property
    def title(self) -> str:  # type: ignore[override]
        return "Logistic regression" if self.family is BINOMIAL else "Least squares"

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        if wanted is not None:
            raise ValueError("least_squares has nothing to tune, so it takes no grid.")
        return np.zeros(1)

    def path(self, sample: Sample, grid: np.ndarray, fits: Fits | None = None) -> Path:
        path = super().path(sample, grid, fits)
        path.is_one_model = True
        return path

    def fit(self, X: Any, y: Any, grid: Any) -> LinearModel:
        return super().fit(X, y, grid).model(0)

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        return fits_perfectly(sample, rows)


@dataclass(frozen=True)
class ElasticNet(Penalised):
    l1_ratio: float = 1.0
    title = "Elastic net"

    def ends(self, sample: Sample) -> tuple[float, float]:
        # A hair above the first kink, so that the first model is exactly the null one.
        length = sample.scaling.tss**0.5
        top = max(np.abs(sample.pull).max() * (1 + 1e-9), 1e-10 * length)
        bottom = 1e-3 * top
        if not sample.wide and sample.factor.sigma2 is not None and sample.factor.rank:
            bottom = 1e-4 * top
            if self.family is not BINOMIAL:
                unpenalised = _resolution(sample) * length * sample.factor.least
                bottom = max(
                    min(unpenalised, bottom), (1e-12 if self.l1_ratio == 1 else 1e-7) * top
                )
        top, bottom = (2 * sample.n**0.5 * end / self.l1_ratio for end in (top, bottom))
        if self.l1_ratio < 1:  # the squares must fade too, and their pull depends on y's units
            least = 1.0 if sample.wide else max(sample.factor.least**2, 1e-4)
            bottom = min(bottom, max(1e-2 * sample.n * least / (1 - self.l1_ratio), 1e-12 * top))
        return top, bottom

    def walks_slowly(self, sample: Sample) -> bool:
        if self.family is BINOMIAL:
            return sample.n * sample.p > 2000
        return _is_large(sample) and sample.p > 200

    def walk(self, sample: Sample) -> Walk:
        descent = Descent(Team(sample), self.family, self.l1_ratio)
        unpenalised = partial(LeastSquares(self.family_name).solve, sample, np.zeros(1))
        return partial(_ending_at_zero, lambda grid: descent(grid)[0], unpenalised)

    def walk_in_step(self, samples: list[Sample]) -> Walks:
        whole = samples[0]
        if self.family is not BINOMIAL or whole.n < TALL * whole.p:
            return super().walk_in_step(samples)
        joined = [whole, *(fold for fold in samples[1:] if can_join(whole, fold))]
        others = [fold for fold in samples if fold not in joined]
        team = Descent(Team(whole, joined[1:]), self.family, self.l1_ratio)
        apart = super().walk_in_step(others) if others else lambda grid: []

        def walks(grid: np.ndarray) -> list[Fits]:
            fits = dict(zip(joined + others, team(grid) + apart(grid), strict=True))
            return [fits[sample] for sample in samples]

        return walks


class Lasso(ElasticNet):
    title = "Lasso"

    def walk(self, sample: Sample) -> Walk:
        if self.family is BINOMIAL:
            return super().walk(sample)
        quick = Descent(Team(sample), self.family, 1) if _is_large(sample) else None

        def walk(grid: np.ndarray) -> Fits:
            nonlocal quick
            l1s = grid / (2 * sample.n**0.5)
            if quick and l1s[-1] > 0:
                try:
                    fits = quick(grid)[0]
                    # Cross-products round at 1e-16 of the coefficients: that must not rival lambda.
                    if (np.abs(fits.weights).sum(axis=1) < 1e7 * l1s).all():
                        return fits
                except Unsolved:
                    pass
                quick = None
            return exact.lasso(sample.factor, l1s)

        return walk


@dataclass(frozen=True)
class RelaxedLasso(Lasso):
    gamma: float = 0.0
    title = "Relaxed lasso"

    def walk(self, sample: Sample) -> Walk:
        shrunk = super().walk(sample)

        def walk(grid: np.ndarray) -> Fits:
            coef, model = shrunk(grid).coef(), LeastSquaresModel(sample)
            changes = np.append(True, np.diff(coef != 0, axis=0).any(axis=1))
            refits = refit(model, [np.flatnonzero(row).tolist() for row in coef[changes]])
            relaxed = np.array(refits)[changes.cumsum() - 1]
            return Fits(sample.factor.scaling, self.gamma * coef + (1 - self.gamma) * relaxed)

        return walk


@Method
def least_squares(*, family: str = "gaussian") -> Solver:
    """Fit all the predictors with no penalty, and return one `LinearModel`.

    With ``family="binomial"`` this is plain logistic regression. Where many fits are equally good,
    as with more predictors than rows, it gives the one with the least standardised norm.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> model = isl.least_squares([0, 1, 2], [1, 3, 5])
    >>> round(model.intercept, 6), model.coef.round(6).tolist()
    (1.0, [2.0])
    """
    return LeastSquares(family)


@Method
def ridge(*, family: str = "gaussian") -> Solver:
    """Minimise RSS + lambda times the sum of squared coefficients, for each lambda.

    The penalty acts on predictors standardised with divisor n, and spares the intercept. Returns
    a `Path`.

    Parameters
    ----------
    X, y
        As for `best_subset`.
    grid : list of float, optional
        Values of lambda; 0 gives least squares. By default 100 values, from a nearly null model
        to a nearly unpenalised one. The path runs from the largest down.
    family : {"gaussian", "binomial"}
        For logistic regression, the deviance takes the place of the RSS.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.ridge([[-1], [1]], [0, 6], grid=[0, 2, 4]).coef["x0"].round(6).tolist()
    [1.0, 1.5, 3.0]
    """
    return Ridge(family)


@Method
def lasso(*, family: str = "gaussian") -> Solver:
    """Minimise RSS + lambda times the sum of absolute coefficients, for each lambda.

    The arguments and the scaling are those of `ridge`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> path = isl.lasso(X, y, grid=[200_000])
    >>> path.model(200_000).selected
    ['Rating']
    """
    return Lasso(family)


@Method
def elastic_net(*, l1_ratio: float = 0.5, family: str = "gaussian") -> Solver:
    """Mix the two penalties: `l1_ratio` times the lasso's, plus the rest times ridge's.

    At 0 it is `ridge` and at 1 `lasso`, whose other arguments it shares. In between, the balance
    depends on the units of y: the larger its values, the more the squares count. Dividing y by
    its standard deviation gives glmnet's balance.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.elastic_net([[-1], [1]], [0, 6], grid=[4]).coef["x0"].round(6).tolist()
    [1.25]
    """
    arguments.check_share("l1_ratio", l1_ratio)
    if l1_ratio in (0, 1):
        return Lasso(family) if l1_ratio else Ridge(family)
    return ElasticNet(family, float(l1_ratio))


@Method
def relaxed_lasso(*, gamma: float = 0) -> Solver:
    """Let the lasso choose the predictors, then undo some or all of its shrinkage.

    Each model is `gamma` times the lasso's, plus the rest times least squares on the lasso's
    predictors. `grid` holds the lasso's lambdas.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.relaxed_lasso([[-1], [1]], [0, 6], grid=[20, 4]).coef["x0"].round(6).tolist()
    [0.0, 3.0]
    """
    arguments.check_share("gamma", gamma)
    return RelaxedLasso(gamma=float(gamma))
