"""The mean of the folds' errors, and how sure it is."""

import numpy as np
from scipy.special import stdtrit

from .folds import Folds

LUCK = 0.015  # one-sided, and less than usual since the best was picked from several


def mean_and_se(
    errors: np.ndarray, sizes: np.ndarray, independent: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weigh each fold (a row of `errors`) by its size, as glmnet does.

    The spread of the folds is divided by the number of `independent` ones, less one.
    """
    weights = sizes / sizes.sum()
    mean = weights @ errors
    if independent <= 1:
        return mean, np.full_like(mean, np.nan)
    return mean, np.sqrt(weights @ (errors - mean) ** 2 / (independent - 1))


def over_folds(errors: np.ndarray, folds: Folds) -> tuple[np.ndarray, np.ndarray]:
    return mean_and_se(errors, folds.sizes, folds.independent)


def within_noise(errors: np.ndarray, sizes: np.ndarray, independent: float) -> np.ndarray:
    """Whether luck could explain how far each method (a column) is behind the best one.

    The methods share their folds, so only the differences count. A few wild folds can hide a
    steady loss from the t-test, so losing all of six or more settles it too.
    """
    behind = errors - errors[:, [(sizes @ errors).argmin()]] - 1e-12 * np.median(errors.max(axis=1))
    mean, se = mean_and_se(behind, sizes, independent)
    always_loses = (behind > 0).all(axis=0) & (independent >= 6)
    return ~((mean > stdtrit(independent - 1, 1 - LUCK) * se) | always_loses)
