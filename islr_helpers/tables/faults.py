"""Faults that are certain. Advice stands in backticks, and runs as it is on X and y."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ..support.display import listing
from .numerals import about_text_numbers
from .reading import Column, has_names

MAX_MAGNITUDE = 1e100  # beyond this, or its reciprocal, sums of squares leave a float's range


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
    labels = [False, True] if true_false else response.levels
    if labels and not any(character.isdigit() for label in labels for character in str(label)):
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


def check_complete(frame: pd.DataFrame, table: np.ndarray, response: Column | None = None) -> None:
    """Refuse gaps. `table` holds the numbers of `frame`."""
    names, n = frame.columns.tolist(), len(table)
    if response:
        names, table = [*names, response.name], np.column_stack([table, response.values])
    bad, missing = ~np.isfinite(table), np.isnan(table).sum(axis=0)
    counts, left = bad.sum(axis=0), n - bad.any(axis=1).sum()
    if left == n:
        return
    worst = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    gaps = (
        f"{names[j]!r} ({count} {kind})"
        for j in worst
        for kind, count in (("missing", missing[j]), ("infinite", counts[j] - missing[j]))
        if count
    )
    text = f"Some columns have missing (NaN) or infinite values: {listing(gaps, 10)}."
    if missing[-1] == n > 1 or missing[frame.shape[1] - 1] == n > 1:
        text += (
            " If the file's rows end in a separator that its header lacks, every name sits over "
            "the wrong column: read it with pd.read_csv(..., index_col=False)."
        )
    # Blank text and infinities are not gaps to pandas.
    in_X = counts[: frame.shape[1]]
    hidden = in_X.sum() > frame.isna().sum(axis=None).sum()
    marked = r"X = X.mask(X.isin([np.inf, -np.inf]) | X.map(lambda v: not str(v).strip())); " * int(
        hidden
    )
    if response and counts[-1]:
        usable = "np.isfinite(pd.to_numeric(y, errors='coerce').astype(float))"
        usable = 'y.notna() & y.astype(str).str.strip().ne("")' if response.levels else usable
        raise ValueError(
            f"{text} Drop the rows with no response, which leaves {n - counts[-1]} of {n}: "
            f"`keep = {usable}; X, y = X[keep], y[keep]`."
            if counts[-1] < n
            else text
        )
    if left > 1:
        rest = "X, y = X[keep], y[keep]" if response else "X = X[keep]"
        text += f" Dropping those rows leaves {left} of {n}: "
        text += f"`{marked}keep = X.notna().all(axis=1); {rest}`."
    else:
        text += f" Dropping those rows would leave {left} of {n}."
    sparse = [names[j] for j in worst if counts[j] > n / 2]
    if response and 0 < len(sparse) < frame.shape[1]:
        text += f" You can drop the columns that are mostly gaps: `X = X.drop(columns={sparse})`."
    if missing.max() < n:
        text += (
            f" You can fill the gaps: `{marked}X = X.apply(lambda c: c.astype(float)"
            '.fillna(c.median()) if c.dtype.kind in "biuf" else c.astype(object).fillna("none"))`.'
        )
    raise ValueError(text)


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
