"""From a user's table to a matrix of numbers, the same way for fitting and for predicting."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..support.display import listing
from . import inputs
from .inputs import Column

MAX_DUMMY_CELLS = 500_000_000


@dataclass(frozen=True)
class Encoding:
    """The columns that a fit saw, and the levels of those that became dummies."""

    columns: list
    levels: dict[Hashable, list]
    by_name: bool

    @cached_property
    def names(self) -> list:
        names = []
        for column in self.columns:
            levels = self.levels.get(column)
            names += [column] if levels is None else [f"{column}_{lv}" for lv in levels[1:]]
        return names

    def expand(self, table: np.ndarray) -> np.ndarray:
        """Replace each column of level positions by its dummies."""
        if not self.levels:
            return table
        if len(table) * sum(map(len, self.levels.values())) > MAX_DUMMY_CELLS:
            name = max(self.levels, key=lambda column: len(self.levels[column]))
            raise ValueError(
                f"The dummies would fill more than the limit of {MAX_DUMMY_CELLS:,} cells. Column "
                f"{name!r} has {len(self.levels[name]):,} levels: merge rare ones, or drop it."
            )
        matrix, at = np.empty((len(self.names), len(table))), 0
        for name, values in zip(self.columns, table.T, strict=True):
            if name in self.levels:
                values = values == np.arange(1, len(self.levels[name]))[:, None]
            width = len(values) if name in self.levels else 1
            matrix[at : at + width] = values
            at += width
        return matrix.T

    def transform(self, X: Any) -> tuple[np.ndarray, pd.Index]:
        """Encode new rows, and return their index too. A wholly empty row becomes NaN."""
        frame = inputs.as_frame(X)
        table, text = _read_table(self._match(frame, inputs.has_names(X)), self.columns)
        for j, name in enumerate(self.columns):
            if name in self.levels:
                table = np.require(table, requirements="O")  # never write into the user's data
                table[:, j] = _recode(name, text.get(name, Column(table[:, j])), self.levels[name])
            elif name in text:
                table[:, j] = _as_numbers(name, text[name])
        matrix = self.expand(table)
        if not np.isfinite(table).all():
            empty = np.isnan(table).all(axis=1)
            cells = frame[empty].to_numpy(dtype=object)
            empty[empty] = [all(pd.isna(c) or inputs.tidy(c) == "" for c in row) for row in cells]
            inputs.check_complete([*zip(self.columns, table[~empty].T, strict=True)])
            matrix = np.where(empty[:, None], np.nan, matrix)
        return matrix, frame.index

    def _match(self, frame: pd.DataFrame, has_names: bool) -> pd.DataFrame:
        names = [inputs.tidy(name) for name in frame.columns.tolist()]
        if names == self.columns:
            return frame
        wanted = set(self.columns)
        if not has_names or not (self.by_name or wanted <= set(names)):
            if len(names) != len(self.columns):
                raise ValueError(
                    f"X has {len(names)} columns, but the model was fitted on "
                    f"{len(self.columns)}: {listing(self.columns)}. For one row, pass X[[0]]."
                )
            return frame
        position = {name: j for j, name in enumerate(names)}
        if missing := [repr(name) for name in self.columns if name not in position]:
            raise ValueError(
                f"X is missing columns that the model was fitted on: {listing(missing)}. Add or "
                "rename them. For one row, pass X.iloc[[0]], with two pairs of brackets."
            )
        inputs.check_unique([name for name in names if name in wanted])
        return frame.iloc[:, [position[name] for name in self.columns]]


@dataclass(frozen=True)
class Data:
    """Checked numbers, ready to fit. `kept` marks the user's rows that were not wholly empty."""

    X: np.ndarray
    y: np.ndarray
    encoding: Encoding
    kept: np.ndarray
    classes: list | None = None

    def take(self, rows: np.ndarray) -> "Data":
        return replace(self, X=self.X[rows], y=self.y[rows], kept=np.ones(len(rows), bool))

    def as_table(self) -> pd.DataFrame:
        """The user's columns again, clean, with text as categories so that folds share levels."""
        columns, at = {}, 0
        for name in self.encoding.columns:
            levels = self.encoding.levels.get(name)
            width = 1 if levels is None else len(levels) - 1
            values = self.X[:, at : at + width] @ np.arange(1, width + 1)
            columns[name] = (
                pd.Categorical.from_codes(values.astype(int), levels) if levels else values
            )
            at += width
        return pd.DataFrame(columns)


def prepare(X: Any, y: Any, family: str = "gaussian", allow_copy_of_y: bool = False) -> Data:
    """Check and encode a training set. `family` may also be "classes", for any set of labels."""
    frame, target = inputs.as_frame(X), inputs.as_frame(y, "y")
    names = [inputs.tidy(name) for name in frame.columns.tolist()]
    response = inputs.tidy(target.columns[0]) if target.shape[1] == 1 else "y"
    if response == "x0" or not isinstance(response, str):
        response = "y"
    elif len(names) > 1 and response in names and len(frame):
        leak = inputs.about_leak(response, frame.iloc[0, names.index(response)])
        raise ValueError(f'{leak} If y only shares its name, pass y.rename("response").')
    inputs.check_header(frame, names, response)
    inputs.check_same_rows(X, y, frame, target)
    table, text = _read_table(frame, names)
    outcome = inputs.read_column(target.iloc[:, 0], response)

    kept = ~np.isnan(outcome.values)
    if not kept.all():
        kept |= ~np.isnan(table).all(axis=1)
        table, outcome = table[kept], outcome._replace(values=outcome.values[kept])
    for name, column in text.items():
        if column.is_text:
            inputs.check_text(name, column.levels or [], len(table))
    values, classes = _read_response(response, outcome, family)
    if classes and target.dtypes.iloc[0].kind == "b":
        classes = [bool(label) for label in classes]
    if not (np.isfinite(table).all() and np.isfinite(outcome.values).all()):
        inputs.check_complete([*zip(names, table.T, strict=True), (response, outcome.values)])

    levels = {name: column.levels or [] for name, column in text.items()}
    encoding = Encoding(names, levels, inputs.has_names(X))
    matrix = encoding.expand(table)
    if levels:
        inputs.check_unique(encoding.names)
    inputs.check_values(matrix, encoding.names, values, response, allow_copy_of_y)
    return Data(matrix, values, encoding, kept, classes)


def _read_table(frame: pd.DataFrame, names: list) -> tuple[np.ndarray, dict[Hashable, Column]]:
    """One number for each cell, and the columns where that is a position among levels."""
    kinds = frame.dtypes.tolist()
    plain = {kind for kind in set(kinds) if isinstance(kind, np.dtype) and kind.kind in "biuf"}
    others = [j for j, kind in enumerate(kinds) if kind not in plain]
    if not others:
        return frame.to_numpy(dtype=float), {}
    table, text = np.empty(frame.shape, order="F"), {}
    # Many columns at a time is quick, and not all at once saves a copy of a large table.
    for some in np.array_split(np.delete(range(len(kinds)), others), 1 + frame.size // 10**6):
        table[:, some] = frame.take(some, axis="columns").to_numpy(dtype=float)
    for j in others:
        column = inputs.read_column(frame.iloc[:, j], names[j])
        table[:, j] = column.values
        if column.levels is not None:
            text[names[j]] = column._replace(values=table[:, j])
    return table, text


def _recode(name: Hashable, column: Column, levels: list) -> np.ndarray:
    present = ~np.isnan(column.values)
    used, codes = np.unique(column.values[present], return_inverse=True)
    labels = used.tolist() if column.levels is None else [column.levels[int(i)] for i in used]
    position = {level: i for i, level in enumerate(levels)}
    if unseen := [repr(label) for label in labels if label not in position]:
        raise ValueError(
            f"Column {name!r} has a level that the fit never saw: {listing(unseen)}. It knows "
            f"{listing(map(repr, position))}. Correct the label, or declare every level "
            f'before splitting the rows: df[{name!r}] = df[{name!r}].astype("category").'
        )
    values = np.full(len(present), np.nan)
    values[present] = np.array([position[label] for label in labels])[codes]
    return values


def _as_numbers(name: Hashable, column: Column) -> np.ndarray:
    levels = column.levels or []
    if not all(isinstance(level, int | float) for level in levels):
        raise ValueError(inputs.about_text_numbers(name, levels))
    return np.array([*levels, np.nan])[np.nan_to_num(column.values, nan=-1).astype(int)]


def _read_response(name: Hashable, column: Column, family: str) -> tuple[np.ndarray, list | None]:
    values, levels = column.values, column.levels
    if family == "gaussian":
        if levels is None:
            return values, None
        if all(isinstance(level, str) and not any(map(str.isdigit, level)) for level in levels):
            raise ValueError(
                f"The response {name!r} holds labels ({listing(map(repr, levels))}), not numbers. "
                'For two classes, use a subset method with family="binomial".'
            )
        return _as_numbers(name, column), None
    used, codes = np.unique(values, return_inverse=True)
    used = used[np.isfinite(used)].tolist()
    classes: list = [levels[int(i)] if levels else int(i) if i % 1 == 0 else i for i in used]
    if column.is_text and not all(map(str.isdigit, classes)):
        inputs.check_text(name, classes, len(values))
    if family == "binomial" and len(classes) > 2:
        raise ValueError(
            f'family="binomial" needs two classes, but {name!r} has {len(classes)}: '
            f"{listing(classes)}. Pick one against the rest, as in y == {classes[-1]!r}."
        )
    return codes.astype(float), classes


def read_labels(X: Any, y: Any, points: np.ndarray, classes: list) -> tuple[np.ndarray, np.ndarray]:
    """Return a test set's encoded `points` and class positions, without its wholly empty rows."""
    target = inputs.as_frame(y, "y")
    inputs.check_same_rows(X, y, inputs.as_frame(X), target)
    codes = _recode("y", inputs.read_column(target.iloc[:, 0], "y"), classes)
    kept = ~(np.isnan(points[:, 0]) & np.isnan(codes))
    inputs.check_complete([("X", points[kept, 0]), ("y", codes[kept])])
    if not kept.any():
        raise ValueError("The test set has no rows.")
    return points[kept], codes[kept].astype(int)


def design_matrix(X: Any, y: Any) -> pd.DataFrame:
    """Return the numbers that the methods fit: X, with dummies in place of text.

    Use it to hand the same columns to statsmodels or scikit-learn.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> list(isl.design_matrix(credit[["Age", "Ethnicity"]], credit["Balance"]))
    ['Age', 'Ethnicity_Asian', 'Ethnicity_Caucasian']
    """
    data = prepare(X, y)
    index = inputs.as_frame(X).index[data.kept]
    return pd.DataFrame(data.X, index=index, columns=data.encoding.names, copy=True)
