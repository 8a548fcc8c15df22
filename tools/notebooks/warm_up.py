"""Compile the package's kernels and list the fonts, so that no page prints a one-time notice."""

import matplotlib.font_manager  # noqa: F401
import numpy as np

import islr_helpers as isl

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    for method in (isl.best_subset, isl.hybrid_stepwise, isl.lasso, isl.pls):
        method(X, y)
