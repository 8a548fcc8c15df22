"""From any kind of table to one number for each cell."""

import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_list_like

EPSILON = float(np.finfo(float).eps)
_NUMERIC = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")


class Column(NamedTuple):
    """Numbers, or positions in `levels`; NaN marks a gap. `code` is how advice refers to it."""

    name: Hashable
    code: str
    values: np.ndarray
    levels: list | None = None
    is_text: bool = False


def tidy(label: Any) -> Any:
    """Remove what the eye cannot see: outer spaces, and the way an accent is stored."""
    if isinstance(label, str):
        if label.isascii():
            return label.strip()
        return unicodedata.normalize("NFC", label.strip().strip("\ufeff\u200b"))
    return label


def has_names(table: Any) -> bool:
    """Whether the columns are named, by the table itself or by each of its rows."""
    return hasattr(table, "columns") or hasattr(table, "name") or bool(_records(table))


def _records(table: Any) -> Any:
    """Return the rows, if each names its fields: dicts, Series, named tuples and the like."""
    for rows in [table], table if isinstance(table, list | tuple) and table else [None]:
        row = rows[0]
        fields = isinstance(row, np.ndarray | np.void) and row.dtype.names
        if fields or hasattr(row, "keys") or hasattr(row, "_fields") or is_dataclass(row):
            return rows
    return None


def as_frame(table: Any, role: str = "X") -> pd.DataFrame:
    """View any supported table as a pandas DataFrame, without changing it."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame("x0" if table.name is None else table.name)
    if type(table).__module__.startswith("polars"):
        return _from_polars(table)
    if hasattr(table, "toarray"):
        raise ValueError(f"{role} is a sparse matrix. Fill it out: `{role} = {role}.toarray()`.")
    if isinstance(table, Iterator):
        raise ValueError(f"{role} can be read only once. Keep it: `{role} = list({role})`.")
    if isinstance(table, Mapping) and any(map(is_list_like, table.values())):
        return pd.DataFrame(dict(table))
    if isinstance(table, np.ndarray) and table.dtype.names:
        return pd.DataFrame(table)
    if rows := _records(table):
        return pd.DataFrame([_as_dict(row) for row in rows])
    if not isinstance(table, np.ndarray) and is_list_like(table):
        table = pd.DataFrame(table)
    elif np.ndim(table) in (1, 2):
        table = pd.DataFrame(table, copy=False)
    else:
        raise ValueError(
            f"{role} must hold the data, in one or two dimensions, not {table!r:.60}. Pass the "
            "table of predictors as X, and the column to predict as y."
        )
    return table.set_axis([f"x{j}" for j in range(table.shape[1])], axis="columns")


def _as_dict(row: Any) -> Any:
    if isinstance(row, np.void) or hasattr(row, "_fields"):
        return dict(zip(getattr(row, "_fields", None) or row.dtype.names, row, strict=True))
    return row if is_dataclass(row) else dict(row)


def _from_polars(table: Any) -> pd.DataFrame:
    # Column by column, since polars' own to_pandas needs pyarrow.
    columns = {}
    for column in table.lazy().collect() if hasattr(table, "lazy") else [table]:
        values = column.to_numpy()
        if str(column.dtype).startswith(("Enum", "Categorical")):
            order = column.dtype.categories.to_list() if "Enum" in str(column.dtype) else None
            values = pd.Categorical(values, order)
        columns[column.name or ("" if hasattr(table, "lazy") else "x0")] = values
    return pd.DataFrame(columns)


def read_table(frame: pd.DataFrame, kinds: list) -> tuple[np.ndarray, dict[int, Column]]:
    """One number for each cell, and the columns where that is a position among levels."""
    plain = {kind for kind in set(kinds) if isinstance(kind, np.dtype) and kind.kind in "biuf"}
    others = [j for j, kind in enumerate(kinds) if kind not in plain]
    if not others:
        return frame.to_numpy(dtype=float), {}
    table, labelled = np.empty(frame.shape, order="F"), {}
    # Many columns at a time is quick, and not all at once saves a copy of a large table.
    for some in np.array_split(np.delete(range(len(kinds)), others), 1 + frame.size // 10**6):
        table[:, some] = frame.take(some, axis="columns").to_numpy(dtype=float)
    names = frame.columns.tolist()
    for j in others:
        column = read_column(frame.iloc[:, j], names[j], f"X[{names[j]!r}]")
        table[:, j] = column.values
        if column.levels is not None:
            labelled[j] = column._replace(values=table[:, j])
    return table, labelled


def read_column(series: pd.Series, name: Hashable, code: str) -> Column:
    dtype = series.dtype
    if is_category := isinstance(dtype, pd.CategoricalDtype):
        codes, labels = series.cat.codes.to_numpy(), dtype.categories.tolist()
    elif dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype):
        example = series.dropna().head(1).to_string(index=False)
        raise ValueError(
            f"Column {name!r} holds dates or times, such as {example!r}. Turn them into a number, "
            f"as in `{code} = {code}.dt.{'total_seconds()' if dtype.kind == 'm' else 'year'}`."
        )
    elif dtype.kind in "biuf" or (holds := infer_dtype(series)) in _NUMERIC:
        return Column(name, code, series.to_numpy(dtype=float, na_value=np.nan))
    else:
        if holds == "complex" or (holds != "string" and any(map(is_list_like, series))):
            raise ValueError(
                f"Column {name!r} holds values such as {series.iloc[0]!r:.40}. "
                "Each cell must be one real number or one label."
            )
        text = series if holds == "string" else series.map(str, na_action="ignore")
        codes, uniques = text.array.factorize()
        labels = uniques.tolist()
    labels = [tidy(label) for label in labels]
    levels = [label for label in dict.fromkeys(labels) if label != ""]
    if not is_category:
        levels.sort()
        if "" in labels:  # one cell of spaces is enough to make pandas read numbers as text
            numbers = pd.to_numeric(np.array([*labels, ""], dtype=object), errors="coerce")
            if np.isnan(numbers).sum() == labels.count("") + 1:
                return Column(name, code, numbers[codes])
    position = {level: i for i, level in enumerate(levels)}
    lookup = np.array([position.get(label, np.nan) for label in labels] + [np.nan])
    return Column(name, code, lookup[codes], levels, not is_category)


def empty_rows(frame: pd.DataFrame) -> np.ndarray:
    """Mark the rows with nothing in any cell."""
    empty = np.full(len(frame), frame.shape[1] > 0)
    for _, cells in frame.items():
        if not empty.any():
            break
        cells = cells[empty]
        blank = cells.dtype.kind == "O" and cells.astype(str).str.strip().eq("").to_numpy()
        empty[empty] = cells.isna().to_numpy() | blank
    return empty


def precision(kinds: list) -> np.ndarray:
    """The relative rounding of a number stored in each of these dtypes."""
    narrow = [k for k in set(kinds) if k.kind == "f" and getattr(k, "itemsize", 8) < 8]
    if not narrow:
        return np.full(len(kinds), EPSILON)
    epsilon = {kind: float(np.finfo(f"f{kind.itemsize}").eps) for kind in narrow}
    return np.array([epsilon.get(kind, EPSILON) for kind in kinds])
