"""Generic plots of the package's results. Each draws on `ax`, or on new axes, and returns them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..evaluation.cross_validation import RULES, CVCurve
from ..path import CRITERIA, Path, preferred_row
from ..support import arguments
from ..support.axes import AXES
from ..support.display import listing
from .style import COLOURS, label_lines, panels

_LINE_COLOURS = ["blue", "orange", "green", "purple", "sky", "black"]  # red marks a choice


def _horizontal(ax: Axes | None, grid: pd.Index, x: Any) -> tuple[Axes, np.ndarray]:
    """Set up the horizontal axis, for the grid or for `x` in its place."""
    ax = ax or panels()[1]
    if x is not None:
        return ax, np.asarray(x)
    axis = AXES.get(grid.name)
    ax.set_xlabel(axis.label if axis else grid.name)
    if axis and not axis.counts and grid.max() > 0:
        if grid.min() > 0:
            ax.set_xscale("log")
        else:
            ax.set_xscale("symlog", linthresh=grid[grid > 0].min())
    elif grid.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax, grid.to_numpy()


def plot_path(
    path: Path, *, ax: Axes | None = None, x: Any = None, highlight: Any = 4, labels: bool = True
) -> Axes:
    """Draw the standardised coefficients along a path.

    Parameters
    ----------
    x : array, optional
        One value for each model, to use in place of the grid.
    highlight : int or list of names
        The predictors to colour and name; a number means that many of the largest.
    labels : bool
        Whether to print their names, in the right margin.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> ax = isl.plot_path(isl.lasso(X, y))
    >>> sorted(text.get_text() for text in ax.texts)
    ['Income', 'Limit', 'Rating', 'Student_Yes']
    """
    coef = path.standardised_coef
    if isinstance(highlight, int):
        highlight = coef.columns[coef.columns.isin(coef.abs().max().nlargest(highlight).index)]
    if unknown := [repr(name) for name in highlight if name not in coef]:
        raise ValueError(f"No predictor is called {listing(unknown)}: there are {listing(coef)}.")
    ax, x = _horizontal(ax, path.grid, x)
    rest = coef.drop(columns=list(highlight)).to_numpy()
    ax.plot(x, rest[:, rest.any(axis=0)], color=COLOURS["light"], linewidth=1)
    ax.axhline(0, color=COLOURS["grey"], linewidth=0.8)
    lines = []
    for i, name in enumerate(highlight):
        plain = str(name).replace("$", r"\$")  # or matplotlib would read it as maths
        lines += ax.plot(
            x,
            coef[name].to_numpy(),
            color=COLOURS[_LINE_COLOURS[i % len(_LINE_COLOURS)]],
            label=plain,
        )
    label_lines(ax, lines if labels else [])
    ax.set_ylabel("Standardised coefficient")
    return ax


def plot_criterion(path: Path, criterion: str, *, ax: Axes | None = None) -> Axes:
    table = path.criteria()
    arguments.check_choice("criterion", criterion, list(table))
    ax, x = _horizontal(ax, path.grid, None)
    scores = table[criterion]
    ax.plot(x, scores, color=COLOURS["blue"], marker="o" if len(x) <= 25 else "", markersize=4)
    if criterion in CRITERIA:
        row = preferred_row(scores)
        ax.plot(x[row], scores.iloc[row], "o", color=COLOURS["red"], markersize=8)
    labels = {"rss": "RSS", "r2": "$R^2$", "deviance": "Deviance"}
    ax.set_ylabel(labels.get(criterion) or CRITERIA[criterion][0])
    return ax


def plot_cv(curve: CVCurve, *, ax: Axes | None = None, x: Any = None, rules: Any = RULES) -> Axes:
    """Draw a cross-validation curve in a band of one standard error, with each rule's choice.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> ax = isl.plot_cv(isl.cv_curve(isl.pcr, X, y))
    >>> ax.get_xlabel()
    'Number of components'
    """
    ax, x = _horizontal(ax, curve.grid, x)
    mean, se = curve.mean.to_numpy(), curve.se.to_numpy()
    ax.fill_between(x, mean - se, mean + se, color=COLOURS["blue"], alpha=0.15, linewidth=0)
    ax.plot(x, mean, color=COLOURS["blue"], marker="o" if len(x) <= 25 else "", markersize=4)
    looks = {"min": ("Least error", "o", "red", 8), "one_se": ("One-SE choice", "s", "black", 11)}
    for rule in [rule for rule in rules if rule in curve.rows]:
        row, (label, marker, colour, size) = curve.rows[rule], looks[rule]
        ax.plot(x[row], mean[row], marker, color=COLOURS[colour], markersize=size, label=label,
                fillstyle="full" if rule == "min" else "none", markeredgewidth=1.5)  # fmt: skip
    if rules:
        ax.legend()
    ax.set_ylabel(f"Cross-validated {curve.error_name}")
    return ax


def plot_bias_variance(
    table: pd.DataFrame, *, ax: Axes | None = None, x: Any = None, labels: bool = True
) -> Axes:
    """Draw the result of `bias_variance`, with the least test MSE marked.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> ax = isl.plot_bias_variance(isl.bias_variance(isl.ridge, isl.sim_a(), repeats=20))
    >>> ax.get_xscale()
    'log'
    """
    ax, x = _horizontal(ax, table.index, x)
    ax.plot(x, table["noise"], "--", color=COLOURS["grey"], linewidth=1.2, label="Noise")
    ax.plot(x, table["squared_bias"], color=COLOURS["blue"], label="Squared bias")
    ax.plot(x, table["variance"], color=COLOURS["orange"], label="Variance")
    ax.plot(x, table["test_mse"], color=COLOURS["black"], label="Test MSE")
    best = table["test_mse"].argmin()
    ax.plot(x[best], table["test_mse"].iloc[best], "o", color=COLOURS["red"], markersize=8)
    ax.set_ylabel("Mean squared error")
    if labels:
        label_lines(ax)
    return ax


def plot_comparison(table: pd.DataFrame, error_name: str, *, ax: Axes | None = None) -> Axes:
    ax = ax or panels()[1]
    rows = np.arange(len(table))
    groups = (True, "Within noise of the best", "blue", "o"), (False, "Further behind", "grey", "s")
    for close, label, colour, marker in groups:
        if (chosen := (table["within_noise"] == close).to_numpy()).any():
            mse, se = table.iloc[chosen, 0], table.loc[chosen, "se"]
            ax.errorbar(mse, rows[chosen], xerr=se, fmt=marker, color=COLOURS[colour], label=label)
    ax.set_yticks(rows, table.index)
    ax.set(ylim=(len(table) - 0.5, -0.5), xlabel=f"Test {error_name} ± one standard error")
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, columnspacing=1, handletextpad=0.3)
    return ax
