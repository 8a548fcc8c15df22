"""Simulated problems, where the truth is known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from ..support import arguments

CURVES = {
    "curved": [4.5, -0.0476, 0.00406, -0.000034],
    "nearly linear": [2.75, 0.07, 0.0003],
    "wiggly": [27, -1.18, 0.028, -0.0002],
}


@dataclass(frozen=True, repr=False, eq=False)
class RegressionProblem:
    """y = f(X) + normal noise, at one fixed set of training points.

    Attributes
    ----------
    f : function
        The true regression function: ``f(X)`` gives one value for each row.
    X : array
        The training points.
    noise_sd : float
    draw_X : function, optional
        ``draw_X(rng, n)`` gives n new points, for testing on fresh ones.
    coef : array, optional
        The true coefficients, if f is linear.

    Examples
    --------
    >>> import numpy as np, islr_helpers as isl
    >>> problem = isl.RegressionProblem(np.sin, np.linspace(0, 6, 40), noise_sd=0.3)
    >>> x, y = problem.sample(seed=1)
    >>> y.shape
    (40,)
    """

    f: Callable[[np.ndarray], np.ndarray]
    X: np.ndarray
    noise_sd: float
    draw_X: Callable[[np.random.Generator, int], np.ndarray] | None = None
    coef: np.ndarray | None = None

    def sample(self, n: int | None = None, *, seed: Any = 0) -> tuple[np.ndarray, np.ndarray]:
        """Return X and y: the training points with new noise or, given `n`, n fresh points."""
        rng, X = _stream(seed, "sample" if n is None else "fresh"), self.X
        if n is not None:
            if self.draw_X is None:
                raise ValueError("Fresh points need the problem's draw_X=.")
            X = self.draw_X(rng, n)
        return X.copy(), self.truth(X) + self.noise_sd * rng.standard_normal(len(X))

    def truth(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.f(X), dtype=float).reshape(len(X))

    def __repr__(self) -> str:
        n = len(self.X)
        return f"RegressionProblem(n={n}, p={np.size(self.X) // n}, noise_sd={self.noise_sd:g})"


def _stream(seed: Any, purpose: str) -> np.random.Generator:
    """One seed must not give the noise the same random numbers as the predictors."""
    if isinstance(seed, np.random.Generator):
        return seed
    arguments.check_count("seed", seed, 0)
    return np.random.default_rng([seed, *purpose.encode()])


def curve_problem(shape: str = "curved", *, n: int = 50, seed: int = 0) -> RegressionProblem:
    """The one-predictor problems of Figures 2.9, 2.10 and 2.11.

    `shape` is ``"curved"``, ``"nearly linear"`` or ``"wiggly"``. x is uniform on 0 to 100, drawn
    by `seed`, and the noise variance is 1.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> float(isl.curve_problem("wiggly").f(0))
    27.0
    """
    arguments.check_choice("shape", shape, list(CURVES))

    def draw(rng: np.random.Generator, n: int) -> np.ndarray:
        return np.sort(rng.uniform(0, 100, n))

    return RegressionProblem(Polynomial(CURVES[shape]), draw(_stream(seed, "X"), n), 1.0, draw)


def linear_problem(
    coef: Any, *, n: int = 50, noise_sd: float = 5.0, correlation: float = 0.0, seed: int = 0
) -> RegressionProblem:
    """y = X @ coef + noise, with standard normal predictors, drawn by `seed`.

    Predictors i and j have correlation ``correlation ** abs(i - j)``.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.linear_problem([3, 0, 0], n=20, noise_sd=1)
    RegressionProblem(n=20, p=3, noise_sd=1)
    """
    coef = np.array(coef, dtype=float)
    if not -1 <= correlation <= 1:
        raise ValueError(f"correlation must lie between -1 and 1, not {correlation}.")

    def draw(rng: np.random.Generator, n: int) -> np.ndarray:
        X = rng.standard_normal((n, len(coef)))
        for j in range(1, len(coef) if correlation else 0):
            X[:, j] = correlation * X[:, j - 1] + (1 - correlation**2) ** 0.5 * X[:, j]
        return X

    return RegressionProblem(lambda X: X @ coef, draw(_stream(seed, "X"), n), noise_sd, draw, coef)


def sim_a(seed: int = 0) -> RegressionProblem:
    """Many small effects: n = 50, p = 45, noise variance 25, signal variance 33.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> round(float((isl.sim_a().coef ** 2).sum()))
    33
    """
    coef = _stream(seed, "coef").standard_normal(45)
    return linear_problem(coef * (33 / (coef @ coef)) ** 0.5, seed=seed)


def sim_b(seed: int = 0) -> RegressionProblem:
    """Two large effects, 10 and 5, and 43 useless predictors; otherwise as `sim_a`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.sim_b().coef[:3].tolist()
    [10.0, 5.0, 0.0]
    """
    return linear_problem([10, 5] + [0] * 43, seed=seed)


@dataclass(frozen=True, eq=False)
class MixtureProblem:
    """Two equally likely classes in the plane, each an even mixture of round normal clouds.

    The defaults were calibrated to behave like the textbook's Figure 2.13.

    Attributes
    ----------
    centres : pair of lists of (x1, x2)
        The centres of the clouds of class 0, and of class 1.
    sd : float
        The standard deviation of every cloud.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> round(isl.MixtureProblem(([(-1, 0)], [(1, 0)]), sd=1).bayes_error, 3)
    0.159
    """

    centres: tuple = (
        ((-1.7, 1.5), (0.0, 1.9), (-1.6, -0.1), (0.2, -0.5), (-1.2, -1.3)),
        ((0.0, 0.7), (1.5, 1.3), (1.8, -0.2), (1.4, -1.6), (0.0, -1.9)),
    )
    sd: float = 0.57

    def sample(self, n: int = 200, *, seed: Any = 0) -> tuple[np.ndarray, np.ndarray]:
        """Return n points and their classes, 0 or 1, half of each, in random order."""
        rng = _stream(seed, f"mixture of {n}")
        y = rng.permutation(np.arange(n) % 2)
        X = self.sd * rng.standard_normal((n, 2))
        for label, centres in enumerate(self.centres):
            X[y == label] += rng.choice(centres, (y == label).sum())
        return X, y

    def probability(self, X: Any) -> np.ndarray:
        """The true probability of class 1 at each row of X. The Bayes boundary is at one half."""
        zero, one = map(partial(self._log_density, np.asarray(X, dtype=float)), self.centres)
        return np.exp(one - np.logaddexp(zero, one))

    @cached_property
    def bayes_error(self) -> float:
        """The least error rate that any classifier can have, by numerical integration."""
        centres = np.vstack(self.centres)
        axes = np.linspace(centres.min(0) - 6 * self.sd, centres.max(0) + 6 * self.sd, 400)
        points = np.stack(np.meshgrid(*axes.T), axis=-1)
        losing = np.minimum(*map(partial(self._log_density, points), self.centres))
        return float(np.exp(losing).sum() / 2 * np.prod(axes[1] - axes[0]))

    def _log_density(self, X: np.ndarray, centres: Any) -> np.ndarray:
        exponents = [-((X - centre) ** 2).sum(axis=-1) / (2 * self.sd**2) for centre in centres]
        return np.logaddexp.reduce(exponents) - np.log(2 * np.pi * self.sd**2 * len(centres))
