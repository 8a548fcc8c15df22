"""What a model leaves unfitted, and so what a smaller lambda could still gain."""

from functools import cached_property

import numpy as np

from ..solvers.families import BINOMIAL, GAUSSIAN, Family
from ..solvers.fits import Fits
from ..solvers.sample import Sample

TWINS = 0.9  # columns this well correlated can hide an effect in their difference


class Leftover:
    """The last of some fits to all the rows, beside least squares where that has rows to spare."""

    def __init__(self, fits: Fits, whole: Sample, family: Family) -> None:
        self.fit, self.whole, self.family = fits.take(np.array([-1])), whole, family
        self.noise = None if whole.n < 1.1 * whole.p + 10 else whole.factor.sigma2

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.whole.y - self.family.prediction(self.fit.predict(self.whole.data))[:, 0]

    @cached_property
    def rss(self) -> float:
        if self.family is GAUSSIAN:
            return self.whole.total_loss(self.fit, GAUSSIAN)[0]
        return self.residuals @ self.residuals

    @cached_property
    def unfitted(self) -> float:
        """The part of the RSS that least squares would remove."""
        if self.whole.wide:
            return self.rss
        factor = self.whole.factor
        gap = self.rss - (self.whole.n - 1 - factor.rank) * (factor.sigma2 or 0)
        if self.family is BINOMIAL and self.noise is not None:
            # A straight line can beat even the best logistic curve, so fit the residuals too.
            return min(gap, self._along @ self._along)
        return gap

    @cached_property
    def _along(self) -> np.ndarray:
        """The residuals' coordinates in the span of the predictors."""
        return self.whole.pull_of(self.residuals) @ self.whole.factor.inverse

    def is_little(self, slack: float = 1) -> bool:
        """Whether least squares would fit little more than noise. Where it cannot tell, whether
        this model is so large that going on would be costly."""
        if self.noise is None:
            return 6 * slack * int(np.count_nonzero(self.fit.coef())) > self.whole.n
        return self.unfitted <= 2 * slack * self.whole.factor.rank * self.noise

    def least_squares_error(self, rows: int) -> float:
        """The MSE to expect of least squares on so many rows, if that can be told."""
        if self.noise is None or self.family is BINOMIAL:
            return np.inf
        return self.noise * rows / max(rows - self.whole.factor.rank - 1, 1e-9)

    def hides_an_effect(self) -> bool:
        """Whether one predictor would fit the residuals better than chance allows, once the others
        are held fixed or, with no rows to spare, its twin. A penalty lets such effects in late."""
        whole = self.whole
        if not whole.has_products:
            return False
        if self.noise is None:
            (one, other, correlation), pull = whole.once(_twins), whole.pull_of(self.residuals)
            effects = pull[one] - correlation * pull[other]
            variances = (1 - correlation**2 + 1e-12) * self.rss / whole.n
        else:
            along, inverse = self._along, whole.factor.inverse
            noise = (self.rss - along @ along) / (whole.n - 1 - whole.factor.rank)
            effects, variances = inverse @ along, np.vecdot(inverse, inverse) * noise
        # The largest of so many squared t statistics seldom gets this far by chance.
        return bool((effects**2 > (2 * np.log(max(whole.p, len(effects))) + 6) * variances).any())


def _twins(sample: Sample) -> tuple[np.ndarray, ...]:
    shrink = sample.scaling.shrink
    correlations = sample.moments.products[:-1, :-1] * shrink
    correlations *= shrink[:, None]
    one, other = np.nonzero(np.abs(correlations) > TWINS)
    one, other = one[one < other], other[one < other]
    return one, other, correlations[one, other]
