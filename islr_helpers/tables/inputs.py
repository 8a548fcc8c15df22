"""Every check on what a user passes in: a clean result, or a message that names the cause."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..support.display import listing

MAX_TEXT_LEVELS = 1000
MAX_MAGNITUDE = 1e100  # beyond this, or its reciprocal, sums of squares leave a float's range

_DIGITS = r"[.,]?\d[\d\s.,'’．，]*(?:e[-+]?\d+)?"
_NUMBER = re.compile(rf"(?:\W{{0,3}}|(?:usd|eur|gbp|jpy|chf|r\$)\s?){_DIGITS}\W{{0,3}}", re.I)
_MEASUREMENT = re.compile(rf"\W{{0,3}}{_DIGITS}\s*([^\W\d]\D{{0,9}})", re.I)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?![\d.,])|^\d{4}[-/]\d\d?$|^\d\d?/\d{4}$|\d:\d\d|\d年\d+月"
    rf"|\d(?:st|nd|rd|th)?[-. ]+{_MONTH}|\b{_MONTH}[-. ]+\d",
    re.I,
)
_MISSING_MARKS = {"?", "??", ".", "-", "--", "–", "—", "n/a", "#n/a", "nan", "null", "<na>"}
_ROW_NUMBER_NAMES = {"id", "index", "level_0", "row", "rownames", "row.names"}
_REREAD = 'pd.read_csv(path, sep=None, engine="python")'


class Column(NamedTuple):
    """Numbers, or positions in `levels`; NaN marks a gap in either."""

    values: np.ndarray
    levels: list | None = None
    is_text: bool = False


def tidy(label: Any) -> Any:
    """Remove what the eye cannot see: outer spaces, and the way an accent is stored."""
    if isinstance(label, str):
        return unicodedata.normalize("NFC", label.strip().strip("\ufeff\u200b"))
    return label


def is_pandas(table: Any) -> bool:
    return isinstance(table, pd.DataFrame | pd.Series)


def has_names(table: Any) -> bool:
    return isinstance(table, dict) or hasattr(table, "columns") or hasattr(table, "name")


def as_frame(table: Any, role: str = "X") -> pd.DataFrame:
    """View any supported table as a pandas DataFrame, without changing it."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame("x0" if table.name is None else table.name)
    if type(table).__module__.startswith("polars"):
        return _from_polars(table)
    if hasattr(table, "toarray"):
        raise ValueError(f"{role} is a sparse matrix. Pass {role}.toarray().")
    if isinstance(table, dict):
        return pd.DataFrame(table if any(map(np.ndim, table.values())) else [table])
    if not isinstance(table, np.ndarray) and pd.api.types.is_list_like(table):
        table = pd.DataFrame(table)
    elif np.ndim(table) in (1, 2):
        table = pd.DataFrame(table, copy=False)
    else:
        raise ValueError(
            f"{role} must hold the data, in one or two dimensions, not {table!r:.60}. For a table "
            'df, pass X = df.drop(columns="response") and y = df["response"].'
        )
    return table.set_axis([f"x{j}" for j in range(table.shape[1])], axis="columns")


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


def read_column(series: pd.Series, name: Hashable) -> Column:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _levels(series.cat.codes.to_numpy(), dtype.categories.tolist(), is_text=False)
    if dtype.kind in "biuf":
        return Column(series.to_numpy(dtype=float, na_value=np.nan))
    if dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype):
        raise ValueError(_about_dates(name, series.dropna().head(1).to_string(index=False)))
    holds = pd.api.types.infer_dtype(series)
    if holds in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"):
        return Column(series.to_numpy(dtype=float, na_value=np.nan))
    if holds != "string":
        if holds == "complex" or series.map(pd.api.types.is_list_like).any():
            raise ValueError(
                f"Column {name!r} holds values such as {series.iloc[0]!r:.40}. "
                "Each cell must be one real number or one label."
            )
        series = series.map(str, na_action="ignore")
    codes, labels = series.array.factorize()
    labels = labels.tolist()
    blank = np.array([not label.strip() for label in labels])
    if blank.any():  # one cell of spaces is enough to make pandas read numbers as text
        numbers = pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce").to_numpy(float)
        if (np.isnan(numbers) == blank).all():
            return Column(np.append(numbers, np.nan)[codes])
    return _levels(codes, labels, is_text=True)


def _levels(codes: np.ndarray, labels: list, is_text: bool) -> Column:
    labels = [tidy(label) for label in labels]
    levels = [label for label in dict.fromkeys(labels) if label != ""]
    if is_text:
        levels.sort()
    position = {level: i for i, level in enumerate(levels)}
    lookup = np.array([position.get(label, np.nan) for label in labels] + [np.nan])
    return Column(lookup[codes], levels, is_text)


def _about_dates(name: Hashable, example: str) -> str:
    return (
        f"Column {name!r} holds dates or times, such as {example!r}. Turn them into a number, as "
        f"in df[{name!r}] = pd.to_datetime(df[{name!r}]).dt.year, or drop the column."
    )


def _insist(name: Hashable) -> str:
    column = f"df[{name!r}]"
    return f' If the values really are groups, say so: {column} = {column}.astype("category").'


def about_text_numbers(name: Hashable, labels: list) -> str:
    """Say why a column of numbers arrived as text, and how to mend it."""
    labels = [str(label) for label in labels]
    numbers = pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce")
    odd = [label for label, number in zip(labels, numbers, strict=True) if np.isnan(number)]
    commas = [label for label in odd if re.fullmatch(r"[-+]?[\d.,]*,[\d.]+", label)]
    marked = [label for label in odd if _NUMBER.fullmatch(label) or _MEASUREMENT.fullmatch(label)]
    example, column = (commas or marked or odd or labels)[0], f"df[{name!r}]"
    if not odd:
        fix = f"Convert it: {column} = pd.to_numeric({column})."
    elif unicodedata.normalize("NFKC", example) != example and _NUMBER.fullmatch(example):
        fix = f'Make the characters plain first: {column} = {column}.str.normalize("NFKC").'
    elif commas:
        fix = (
            'If the comma is a decimal mark, read the file with pd.read_csv(..., decimal=","); '
            f'if it separates thousands, with thousands=",". Or mend {column} with .str.replace, '
            "then pd.to_numeric."
        )
    elif marked:
        marks = re.sub(r"[\d.,-]", "", example).strip() or " "
        mended = f'{column}.str.replace({marks!r}, "", regex=False)'
        # What a comma means is the next message's question.
        mended = mended if any("," in label for label in marked) else f"pd.to_numeric({mended})"
        fix = f"Remove the marks: {column} = {mended}."
    elif example == name:
        fix = f"The header is repeated among the rows: df = df[{column} != {example!r}]."
    else:
        fix = (
            f"If that means missing, read the file with pd.read_csv(..., na_values=[{example!r}]). "
            "If it belongs to a heading or a total, skip that line with skiprows= or skipfooter=."
        )
    return f"Column {name!r} holds numbers as text, such as {example!r}. {fix}"


def check_text(name: Hashable, labels: list[str], n_rows: int) -> None:
    """Refuse text that would become dummies but was probably not meant as groups."""
    sample = labels[:: len(labels) // MAX_TEXT_LEVELS + 1]
    dates = [label for label in sample if _DATE.search(label[:60])]
    if dates and 2 * len(dates) >= len(sample):
        raise ValueError(_about_dates(name, dates[0]) + _insist(name))
    short = [label for label in sample if len(label) < 40]
    numbers = sum(bool(_NUMBER.fullmatch(label)) for label in short)
    units = Counter(found[1] for label in short if (found := _MEASUREMENT.fullmatch(label)))
    numbers += sum(count for count in units.values() if count > 2)
    if numbers and 2 * numbers >= len(sample):
        raise ValueError(about_text_numbers(name, labels) + _insist(name))
    if len(labels) > min(max(n_rows / 2, 4), MAX_TEXT_LEVELS):
        raise ValueError(
            f"Column {name!r} looks like an ID: it has {len(labels)} different values in {n_rows} "
            f"rows, such as {labels[0]!r:.60}. Leave it out: X.drop(columns={name!r})."
            + _insist(name)
        )
    seen: dict[str, str] = {}
    for label in labels:
        if label.lower() in _MISSING_MARKS and "+" not in labels:
            raise ValueError(
                f"Column {name!r} holds {label!r}, which may mean missing. If so, read the file "
                f"with pd.read_csv(..., na_values=[{label!r}])." + _insist(name)
            )
        plain = re.sub(
            r"[\s\0-\x1f\u0300-\u036f]|\.$", "", unicodedata.normalize("NFKD", label.casefold())
        )
        if (twin := seen.setdefault(plain, label)) != label:
            raise ValueError(
                f"Column {name!r} has labels that differ only by case, accents, spacing or a "
                f"full stop: {twin!r} and {label!r}. Merge them: df[{name!r}] = "
                f"df[{name!r}].str.strip().replace({label!r}, {twin!r})." + _insist(name)
            )


def check_unique(names: Sequence[Hashable]) -> None:
    if len(set(names)) < len(names):
        repeated = [repr(name) for name, count in Counter(names).items() if count > 1]
        raise ValueError(
            f"Column names are repeated: {listing(repeated)}. Rename them, or keep the first of "
            "each: X.loc[:, ~X.columns.duplicated()]."
        )


def check_header(frame: pd.DataFrame, names: list, response: Hashable) -> None:
    """Catch the marks that a misread file leaves in the column names."""
    if len(names) <= 1:
        name = names[0] if names else response
        is_text = not names or frame.dtypes.iloc[0].kind == "O"
        if is_text and re.search(r"[;\t|]|,.*,", str(name)):
            raise ValueError(
                f"The whole file seems to have been read as one column, {name!r:.80}. "
                f"Let pandas find the separator: {_REREAD}."
            )
        if not names:
            raise ValueError(
                f"X has no columns. If the file was read as one column, try {_REREAD}, "
                "with skiprows=1 if a title stands above the header."
            )
    header = [response, *names]
    numeric = all(isinstance(name, str) and _NUMBER.fullmatch(name) for name in header)
    if numeric and set(header) != set(map(str, range(len(header)))):  # pandas writes 0, 1, ...
        raise ValueError(
            f"Even the response's name is a number ({listing(header, 3)}), so the file may have no "
            "header, and its first row is lost. Read it with pd.read_csv(..., header=None). If "
            'these are the real names, pass y.rename("response").'
        )
    known = set(names)
    for j, name in enumerate(names):
        if not isinstance(name, str):
            continue
        if not name or name.startswith("Unnamed: "):
            example = listing(frame.iloc[:3, j])
            cause = (
                "It is probably leftover row numbers: read the file with "
                "pd.read_csv(..., index_col=0)"
                if name in ("", "Unnamed: 0") and "Unnamed: 1" not in known
                else "If a title stands above the header, skip it with pd.read_csv(..., skiprows=1)"
            )
            raise ValueError(
                f"Column {name!r} had no name in the file (it starts {example}). {cause}. "
                f"Or leave it out: X.drop(columns={frame.columns[j]!r})."
            )
        if name.lower() in _ROW_NUMBER_NAMES:
            values = frame.iloc[:, j].dropna()
            if values.dtype.kind in "iuf" and values.is_unique and (values % 1 == 0).all():
                raise ValueError(
                    f"Column {name!r} looks like row numbers ({listing(values[:3])}, ...). Leave "
                    f"it out: X.drop(columns={name!r}). If it is a real predictor, rename it."
                )
        # pandas reads a repeated header "a" as "a", "a.1"; a numbered series has an "a.2" too.
        if name.endswith(".1") and name[:-2] in known | {response} and name[:-1] + "2" not in known:
            raise ValueError(
                f"The column name {name[:-2]!r} seems to be repeated in the file: pandas called "
                f"the second one {name!r}. Rename it, or leave it out: X.drop(columns={name!r})."
            )
    check_unique(names)


def check_same_rows(X: Any, y: Any, frame: pd.DataFrame, target: pd.DataFrame) -> None:
    if target.shape[1] != 1:
        raise ValueError(f'y must be one column, but has {target.shape[1]}. Pass df["response"].')
    if len(frame) != len(target):
        raise ValueError(
            f"X and y have different lengths: {len(frame)} and {len(target)} rows. "
            "Drop rows from the whole table first, then split it into X and y."
        )
    if is_pandas(X) and is_pandas(y) and not frame.index.equals(target.index):
        raise ValueError(
            "X and y have different indexes, so their rows may not belong together. Pass "
            "y.loc[X.index] to pair them by label, or y.to_numpy() to pair them by position."
        )


def check_complete(columns: list[tuple[Hashable, np.ndarray]]) -> None:
    for name, values in columns:
        if len(values) > 1 and np.isnan(values).all():
            raise ValueError(
                f"Column {name!r} ({len(values)} missing, NaN) is empty. If the file's rows end in "
                "a separator that its header lacks, every name sits over the wrong column: read it "
                "with pd.read_csv(..., index_col=False). Otherwise drop the column."
            )
    gaps = [
        f"{name!r} ({count} {kind})"
        for name, values in columns
        for kind, test in (("missing", np.isnan), ("infinite", np.isinf))
        if (count := test(values).sum())
    ]
    if gaps:
        raise ValueError(
            f"Some columns have missing (NaN) or infinite values: {listing(gaps, 20)}. Fill them "
            "in, or drop those rows before splitting the table into X and y: "
            "df = df.replace([np.inf, -np.inf], np.nan).dropna()."
        )


def read_numbers(values: Any, name: str) -> np.ndarray:
    """Return one complete column of numbers."""
    frame = as_frame(values, name)
    if frame.shape[1] != 1 or not len(frame):
        raise ValueError(f"{name} must be one column of numbers, but has shape {frame.shape}.")
    column = read_column(frame.iloc[:, 0], name)
    if column.levels:
        raise ValueError(about_text_numbers(name, column.levels))
    check_complete([(name, column.values)])
    return column.values


def check_values(
    X: np.ndarray, names: list, y: np.ndarray, response: Hashable, allow_copy_of_y: bool
) -> None:
    if len(y) < 2:
        raise ValueError(f"There are too few rows: {len(y)} sample(s), and a fit needs 2 or more.")
    low, high = np.append(X.min(axis=0), y.min()), np.append(X.max(axis=0), y.max())
    if high[-1] - low[-1] <= 1e-15 * abs(high[-1]):
        raise ValueError(
            f"The response {response!r} is constant (always {y[0]:g}), so there is nothing to "
            "predict. Check that y is the column that you meant."
        )
    if (low == high)[:-1].all():
        raise ValueError("Every predictor is constant, so there is nothing to predict from.")
    size = np.maximum(-low, high)
    for j in np.flatnonzero((size > MAX_MAGNITUDE) | (size > 0) & (size < 1 / MAX_MAGNITUDE)):
        raise ValueError(
            f"Column {[*names, response][j]!r} has values of size {size[j]:.0e}; the limits are "
            f"{1 / MAX_MAGNITUDE:.0e} and {MAX_MAGNITUDE:.0e}. Change its units, or take logs."
        )
    for j in np.flatnonzero((low[:-1] == low[-1]) & (high[:-1] == high[-1])):
        if not allow_copy_of_y and np.array_equal(X[:, j], y):
            raise ValueError(about_leak(names[j], y[0]))


def about_leak(name: Hashable, example: Any) -> str:
    return (
        f"The response is among the predictors, as column {name!r} (first value {example}). "
        f"Leave it out: X.drop(columns={name!r})."
    )
