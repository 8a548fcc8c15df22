"""Subset selection, shrinkage and dimension reduction, as taught in chapters 2 and 6 of ISLR."""

from importlib import import_module
from typing import Any

from .data.simulated import (
    MixtureProblem,
    RegressionProblem,
    curve_problem,
    linear_problem,
    sim_a,
    sim_b,
)
from .data.textbook import load
from .evaluation.comparison import Comparison, compare
from .evaluation.cross_validation import CVCurve, cv_curve
from .evaluation.decomposition import bias_variance
from .flexible.neighbours import knn_errors, knn_probability
from .flexible.splines import SplinePath, smoothing_spline
from .lambdas import convert_lambda
from .methods.components import pcr, pls
from .methods.penalised import elastic_net, lasso, least_squares, relaxed_lasso, ridge
from .methods.subsets import backward_stepwise, best_subset, forward_stepwise, hybrid_stepwise
from .notebook.exercises import check
from .notebook.explorer import explorer, slider
from .path import ComponentPath, LinearModel, Path, SubsetPath
from .tables import design_matrix

# These need scikit-learn or matplotlib, which are slow to import, so they load on first use.
_LAZY = {
    **dict.fromkeys(["PathClassifier", "PathRegressor"], "estimators"),
    **dict.fromkeys(["COLOURS", "label_lines", "panels", "use_style"], "notebook.style"),
    **dict.fromkeys(["plot_bias_variance", "plot_cv", "plot_path"], "notebook.plots"),
}

__all__ = [
    "CVCurve", "Comparison", "ComponentPath", "LinearModel", "MixtureProblem", "Path",
    "RegressionProblem", "SplinePath", "SubsetPath", "backward_stepwise", "best_subset",
    "bias_variance", "check", "compare", "convert_lambda", "curve_problem", "cv_curve",
    "design_matrix", "elastic_net", "explorer", "forward_stepwise", "hybrid_stepwise", "knn_errors",
    "knn_probability", "lasso", "least_squares", "linear_problem", "load", "pcr", "pls",
    "relaxed_lasso", "ridge", "sim_a", "sim_b", "slider", "smoothing_spline",
]  # fmt: skip
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted(__all__)
