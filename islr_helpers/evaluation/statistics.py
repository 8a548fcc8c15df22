"""The mean of the folds' errors, and how sure it is."""

import numpy as np

from .folds import Folds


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
