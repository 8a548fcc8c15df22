"""Any method as a scikit-learn estimator."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d, validate_data

from .evaluation.cross_validation import RULES, cross_validate
from .evaluation.folds import check_groups_line_up, make_folds
from .evaluation.samples import FoldSamples
from .methods.own import read_method
from .methods.penalised import lasso
from .path import CRITERIA
from .solvers.sample import Sample
from .support import arguments
from .support.threads import one_blas_thread
from .tables import Data, has_names, prepare


class _PathEstimator(BaseEstimator):
    _options: ClassVar[dict] = {}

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

    @one_blas_thread()
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit the path to X and y, and choose a model by `rule`. `groups` is as for `cv_curve`."""
        arguments.check_choice("rule", self.rule, [*RULES, *CRITERIA])
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        check_groups_line_up(groups, y)
        named, X = has_names(X), self._check_array(X, reset=True)
        solver, grid = read_method(self.method, X, y, self.grid, **self._options)
        # scikit-learn's own checks fit bare arrays whose y is a column of X.
        data = prepare(X, y := self._read_y(y), solver.family_name, allow_copy_of_y=not named)

        if self.rule in CRITERIA or solver.has_nothing_to_tune:
            whole, self.curve_ = Sample(data), None
            self.path_ = solver.path(whole, solver.grid(whole, grid))
            is_only = solver.has_nothing_to_tune
            self.model_ = self.path_.model(0) if is_only else self.path_.select(self.rule)
        else:
            samples = FoldSamples(make_folds(self.cv, data, self.seed, groups))
            self.curve_ = cross_validate(solver, samples, grid)
            self.path_, self.model_ = self.curve_.path, self.curve_.select(self.rule)
        self.model_.unseen = "average"  # in a fold, a rare level is new through no one's fault
        if named:
            self.n_features_in_ = len(data.encoding.columns)
            self.feature_names_in_ = np.array(data.encoding.columns, dtype=object)
        self._sign = self._orientation(y, data)
        if hasattr(self.model_, "coef"):
            coef = self.model_.coef.reindex(data.encoding.names, fill_value=0).to_numpy()
            order = np.argsort(np.abs(coef), kind="stable")
            self.coef_ = np.zeros(len(data.encoding.columns))
            self.intercept_ = self._sign * self.model_.intercept
            largest = pd.Series(coef[order]).groupby(data.encoding.source[order]).last()
            self.coef_[largest.index] = self._sign * largest + 0.0
        return self

    def _read_y(self, y: Any) -> Any:
        return y if has_names(y) or np.isscalar(y) else column_or_1d(y, warn=True)

    def _orientation(self, y: Any, data: Data) -> int:
        return 1

    def _predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        return np.array(self.model_.predict(self._check_array(X, reset=False)))

    def _check_array(self, X: Any, reset: bool) -> Any:
        """Hold bare arrays to scikit-learn's rules; tables with names keep ours."""
        if has_names(X) or np.isscalar(X):
            return X
        return validate_data(self, X, reset=reset, ensure_all_finite=not reset)


class PathRegressor(RegressorMixin, _PathEstimator):
    """Fit a path and choose one model from it, inside ``fit``.

    A level that ``fit`` never saw is predicted with the average effect of its column.

    Parameters
    ----------
    method : function
        A method as for `cv_curve`. Give it options with ``functools.partial``.
    rule : {"min", "one_se", "cp", "aic", "bic", "adj_r2"}
        The first two choose by cross-validation; the others suit the subset methods.
    cv, seed, grid
        As for `cv_curve`.

    Attributes
    ----------
    model_ : LinearModel
        The chosen model.
    coef_, intercept_ : array, float
        One coefficient for each column of X. A column with several dummies gets the largest of
        theirs; ``model_.coef`` has them all.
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

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row of X with the chosen model."""
        return self._predict(X)


class PathClassifier(ClassifierMixin, _PathEstimator):
    """`PathRegressor`'s twin for two classes: it passes ``family="binomial"`` to `method`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> college = isl.load("College")
    >>> X, y = college.drop(columns="Private"), college["Private"]
    >>> isl.PathClassifier(isl.lasso).fit(X, y).score(X, y) > 0.9
    True
    """

    _options: ClassVar[dict] = {"family": "binomial"}

    def _read_y(self, y: Any) -> Any:
        y = super()._read_y(y)
        labels = np.asarray(y).ravel()
        if has_names(y):
            labels = pd.Series(labels).dropna().infer_objects().to_numpy()
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        if type_of_target(labels) != "binary":
            raise ValueError(
                "Only binary classification is supported. Pick one class against the rest."
            )
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError("y holds only one class, so there is nothing to predict.")
        return y

    def _orientation(self, y: Any, data: Data) -> int:
        """scikit-learn expects the classes sorted, whatever order the model has them in."""
        predicted = np.asarray(y).ravel()[data.kept][data.y.argmax()]
        return 1 if predicted == self.classes_[1] else -1

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each of ``classes_``."""
        second = self._predict(X)
        return np.column_stack([1 - second, second][:: self._sign])

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's likelier class."""
        second = self.predict_proba(X)[:, 1]
        if np.isnan(second).any():
            raise ValueError("An empty row has no class. Drop it, or use predict_proba.")
        return self.classes_[(second > 0.5).astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
