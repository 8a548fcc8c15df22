"""Faults that are certain. Advice stands in backticks, and runs as it is on X and y."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ..support.display import listing
from .numerals import SEVERAL_VALUES, about_text_numbers, match_number
from .reading import Column, has_names

MAX_MAGNITUDE = 1e100  # beyond this, or its reciprocal, sums of squares leave a float's range
KEEP = "X, y = X[keep], y[keep]"
_SHIFTED = (
    "If the file's rows end in a separator, its last column is not real. If its header lacks one, "
    "every name sits over the wrong column: read it with pd.read_csv(..., index_col=False)."
)


@contextmanager
def advice_for_pandas(X: Any, y: Any = None) -> Iterator[None]:
    """Advice is written for pandas, so tell those with other tables how to get there."""
    try:
        yield
    except ValueError as error:
        steps = []
        if not isinstance(X, pd.DataFrame):
            polars = type(X).__module__.startswith("polars") and hasattr(X, "columns")
            source = "X.to_dict(as_series=False)" if polars else "X"
            steps += [f"X = pd.DataFrame({source})" + ("" if has_names(X) else '.add_prefix("x")')]
        if y is not None and not isinstance(y, pd.Series):
            steps += ["y = pd.Series(np.ravel(y), X.index)"]
        if steps and "`" in str(error):
            error.args = (f"{error} That code is for pandas, so first run `{'; '.join(steps)}`.",)
        raise


def leave_out(name: Hashable) -> str:
    return f"`X = X.drop(columns=[{name!r}])`"


def about_leak(name: Hashable) -> str:
    return f"The response is among the predictors, as {name!r}. Leave it out: {leave_out(name)}."


def check_same_rows(X: Any, y: Any, frame: pd.DataFrame, target: pd.DataFrame) -> None:
    if target.shape[1] != 1:
        raise ValueError(f"y must be one column, but has {target.shape[1]}. Choose one of them.")
    if len(frame) != len(target):
        raise ValueError(
            f"X and y have different lengths: {len(frame)} and {len(target)} rows. "
            "Drop rows from the whole table first, then split it into X and y."
        )
    indexed = all(isinstance(table, pd.DataFrame | pd.Series) for table in (X, y))
    if indexed and not frame.index.equals(target.index):
        alike = target.index.is_unique and frame.index.isin(target.index).all()
        raise ValueError(
            "X and y have different indexes, so their rows may not belong together. Pair them "
            + ("by label, `y = y.loc[X.index]`, or " if alike else "")
            + "by position, `y = y.set_axis(X.index)`."
        )


def check_unique(names: Sequence[Hashable]) -> None:
    if repeated := _repeated(names):
        raise ValueError(
            f"Column names are repeated: {repeated}. Rename them, or keep the first of each: "
            "`X = X.loc[:, ~X.columns.astype(str).str.strip().duplicated()]`."
        )


def check_dummy_names(names: Sequence[Hashable]) -> None:
    if repeated := _repeated(names):
        raise ValueError(f"A dummy's name is taken: {repeated}. Rename one of the columns.")


def _repeated(names: Sequence[Hashable]) -> str:
    if len(set(names)) == len(names):
        return ""
    return listing(repr(name) for name, count in Counter(names).items() if count > 1)


def as_numbers(column: Column) -> np.ndarray:
    """Return a column that has to hold numbers, even if as the levels of a category."""
    if column.levels is None:
        return column.values
    if not all(isinstance(level, int | float) for level in column.levels):
        raise ValueError(about_text_numbers(column))
    return np.array([*column.levels, np.nan])[np.nan_to_num(column.values, nan=-1).astype(int)]


def check_not_classes(response: Column, true_false: bool) -> None:
    labels = [False, True] if true_false else response.levels or []
    numeric = [match_number(s) or SEVERAL_VALUES.search(s) for s in map(str, labels[:99])]
    if 2 * numeric.count(None) > len(numeric):
        two = "y" if true_false else f"(y == {labels[-1]!r})"
        raise ValueError(
            f"The response {response.name!r} holds labels ({listing(map(repr, labels))}), not "
            'numbers. For two classes, pass family="binomial" to a method that takes it. To fit '
            f"0 and 1 by least squares, say so: `y = {two}.astype(float)`."
        )


def check_two_classes(response: Column, classes: list) -> None:
    if len(classes) > 2:
        raise ValueError(
            f'family="binomial" needs two classes, but {response.name!r} has {len(classes)}: '
            f"{listing(classes)}. Pick one against the rest, as in `y = y == {classes[-1]!r}`."
        )


def check_response_complete(response: Column) -> None:
    n, left = len(response.values), np.isfinite(response.values).sum()
    if left < n:
        usable = "np.isfinite(pd.to_numeric(y, errors='coerce').astype(float))"
        usable = "y.notna() & y.astype(str).str.strip().ne('')" if response.levels else usable
        fix = f"Dropping those rows leaves {left} of {n}: `keep = {usable}; {KEEP}`."
        gaps = about_gaps([response.name], response.values[:, None])
        raise ValueError(f"{gaps} {fix if left else _SHIFTED}")


def about_gaps(names: list, table: np.ndarray) -> str:
    missing, infinite = np.isnan(table).sum(axis=0), np.isinf(table).sum(axis=0)
    gaps = (
        f"{names[j]!r} ({counts[j]} {kind})"
        for j in np.argsort(-missing - infinite, kind="stable")
        for kind, counts in (("missing", missing), ("infinite", infinite))
        if counts[j]
    )
    return f"Some columns have missing (NaN) or infinite values: {listing(gaps, 10)}."


def advice_on_gaps(frame: pd.DataFrame, table: np.ndarray) -> str:
    """Offer each remedy that would leave something to fit. `table` holds `frame`'s numbers."""
    gaps, n = ~np.isfinite(table), len(table)
    if (gaps & frame.notna().to_numpy()).any():
        blank = "X.isin([np.inf, -np.inf]) | X.map(lambda cell: not str(cell).strip())"
        return f"First mark infinite and blank cells as gaps: `X = X.mask({blank})`."
    counts, left = gaps.sum(axis=0), n - gaps.any(axis=1).sum()
    gappy, sparse = frame.columns[counts > 0].tolist(), frame.columns[counts > n / 2].tolist()
    checked = f"X[{gappy}]" if len(gappy) < 10 else "X.dropna(axis=1, how='all')"
    advice = _SHIFTED + " " if counts[-1] == n else ""
    advice += f"Dropping those rows leaves {left} of {n}"
    advice += f": `keep = {checked}.notna().all(axis=1); {KEEP}`." if left > 1 else "."
    if 0 < len(sparse) < len(counts):
        advice += f" You can drop the columns that are mostly gaps: `X = X.drop(columns={sparse})`."
    if counts.max() < n:
        advice += (
            " You can fill the gaps: `X = X.apply(lambda c: c.astype(float).fillna(c.median()) "
            "if c.dtype.kind in 'biuf' else c.astype(object).fillna('none'))`."
        )
    return advice


def check_enough_rows(n: int) -> None:
    if n < 2:
        raise ValueError(f"There are too few rows: {n} sample(s), and a fit needs 2 or more.")


def check_values(
    X: np.ndarray,
    y: np.ndarray,
    columns: pd.Index,
    source: np.ndarray,
    response: Hashable,
    allow_copy_of_y: bool,
) -> None:
    low, high = np.append(X.min(axis=0), y.min()), np.append(X.max(axis=0), y.max())
    if high[-1] - low[-1] <= 1e-15 * abs(high[-1]):
        raise ValueError(
            f"The response {response!r} is constant, so there is nothing to predict. Check that "
            "y is the column that you meant."
        )
    if (low == high)[:-1].all():
        raise ValueError("Every predictor is constant, so there is nothing to predict from.")
    size = np.maximum(-low, high)
    for j in np.flatnonzero((size > MAX_MAGNITUDE) | (size > 0) & (size < 1 / MAX_MAGNITUDE)):
        raise ValueError(
            f"Column {[*columns[source], response][j]!r} has values of size {size[j]:.0e}; the "
            f"limits are {1 / MAX_MAGNITUDE:.0e} and {MAX_MAGNITUDE:.0e}. Change its units."
        )
    for j in np.flatnonzero((low[:-1] == low[-1]) & (high[:-1] == high[-1])):
        if not allow_copy_of_y and np.array_equal(X[:, j], y):
            raise ValueError(about_leak(columns.tolist()[source[j]]))
