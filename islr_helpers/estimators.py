"""Any path method as a scikit-learn estimator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from .evaluation.cross_validation import RULES, cross_validate, cv_curve
from .evaluation.folds import make_folds
from .methods import find_solver, lasso
from .support import arguments
from .tables import inputs
from .tables.encoding import prepare

CRITERIA = ["cp", "aic", "bic", "adj_r2"]


class PathRegressor(RegressorMixin, BaseEstimator):
    """Fit a path and choose one model from it, inside ``fit``.

    Parameters
    ----------
    method : function
        A path method, such as `lasso`.
    rule : {"min", "one_se", "cp", "aic", "bic", "adj_r2"}
        The first two choose by cross-validation; the others suit the subset methods.
    cv, seed, grid
        As for `cv_curve`.

    Attributes
    ----------
    model_ : LinearModel
        The chosen model; ``coef_`` and ``intercept_`` repeat its numbers.
    path_ : Path
    curve_ : CVCurve or None

    Examples
    --------
    >>> import islr_helpers as isl
    >>> from sklearn.model_selection import cross_val_score
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> round(float(cross_val_score(isl.PathRegressor(isl.lasso), X, y).mean()), 2)
    0.95
    """

    def __init__(
        self,
        method: Callable = lasso,
        rule: str = "min",
        cv: Any = 10,
        seed: int = 0,
        grid: Any = None,
    ) -> None:
        self.method = method
        self.rule = rule
        self.cv = cv
        self.seed = seed
        self.grid = grid

    def fit(self, X: Any, y: Any) -> "PathRegressor":
        """Fit the path to X and y, and choose a model by `rule`."""
        arguments.check_choice("rule", self.rule, RULES + CRITERIA)
        solver, named = find_solver(self.method), inputs.has_names(X)
        if y is None:
            raise ValueError("PathRegressor requires y to be passed, but the target y is None.")
        X = self._check_array(X, reset=True)
        if not inputs.has_names(y) and not np.isscalar(y):
            y = column_or_1d(y, warn=True)
        # scikit-learn's own checks fit bare arrays whose y is a column of X.
        data = prepare(X, y, solver.family if solver else "gaussian", allow_copy_of_y=not named)

        self.curve_ = None
        if self.rule in CRITERIA:
            self.path_ = (
                solver.fit(data, self.grid) if solver else self.method(X, y, grid=self.grid)
            )
            self.model_ = self.path_.select(self.rule)
        else:
            self.curve_ = (
                cross_validate([solver], data, make_folds(self.cv, data, self.seed), self.grid)[0]
                if solver
                else cv_curve(self.method, X, y, cv=self.cv, seed=self.seed, grid=self.grid)
            )
            self.path_, self.model_ = self.curve_.path, self.curve_.select(self.rule)
        self.coef_, self.intercept_ = self.model_.coef.to_numpy(), self.model_.intercept
        if named:
            self.n_features_in_ = len(data.encoding.columns)
            self.feature_names_in_ = np.array(data.encoding.columns, dtype=object)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row of X with the chosen model."""
        check_is_fitted(self, "model_")
        return self.model_.predict(self._check_array(X, reset=False)).to_numpy(copy=True)

    def _check_array(self, X: Any, reset: bool) -> Any:
        """Hold bare arrays to scikit-learn's rules; tables with names keep ours."""
        if inputs.has_names(X) or np.isscalar(X):
            return X
        return validate_data(self, X, reset=reset, ensure_all_finite=False)
