"""A training set or a test set: read, checked and encoded."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import faults, reading, suspicions
from .encoding import Encoding, recode
from .reading import Column


def take_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """``X[rows]``, in the order that is quicker for how X lies in memory."""
    return X.T.take(rows, axis=1).T if X.flags.f_contiguous else X[rows]


@dataclass(frozen=True)
class Data:
    """Checked numbers, ready to fit."""

    X: np.ndarray
    y: np.ndarray
    encoding: Encoding
    kept: np.ndarray  # which of the user's rows were not wholly empty
    classes: list | None
    precision: np.ndarray  # the epsilon of the dtype that each column of X, then y, came in
    codes: np.ndarray  # each row's level, in each column of labels

    @cached_property
    def by_column(self) -> np.ndarray:
        """X with each predictor contiguous in memory."""
        return np.ascontiguousarray(self.X.T)

    @cached_property
    def rough(self) -> tuple[np.ndarray, np.ndarray]:
        """`by_column` centred and of length 1 in float32, which is quick, and the lengths."""
        rough, lengths = np.empty(self.X.shape[::-1], np.float32), np.empty(self.X.shape[1])
        step = 1 + 50_000 // len(self.y)
        for some in (slice(start, start + step) for start in range(0, len(rough), step)):
            centred = self.by_column[some] - self.by_column[some].mean(axis=1, keepdims=True)
            lengths[some] = np.sqrt(np.vecdot(centred, centred)) + 1e-300
            rough[some] = np.divide(centred, lengths[some, None], centred)
        return rough, lengths

    def take(self, rows: np.ndarray) -> "Data":
        """Return some of the rows, in the same encoding."""
        X, y = take_rows(self.X, rows), self.y[rows]
        return replace(self, X=X, y=y, codes=self.codes[rows], kept=np.ones(len(y), bool))

    def loses_level(self, left_out_rows: np.ndarray) -> bool:
        """Whether the other rows lack a level of the encoding."""
        return any(
            (np.bincount(codes, minlength=len(counts)) == counts).any()
            for codes, counts in zip(self.codes[left_out_rows].T, self._counts, strict=True)
        )

    def only_of_their_level(self) -> np.ndarray:
        """Which rows have a level that no other row has."""
        alone = [
            counts[codes] == 1 for codes, counts in zip(self.codes.T, self._counts, strict=True)
        ]
        return np.any([np.zeros(len(self.y), bool), *alone], axis=0)

    @cached_property
    def _counts(self) -> list[np.ndarray]:
        """The rows of each level, or -1 for a level that the encoding lacks already."""
        return [
            np.where(shares > 0, np.bincount(codes, minlength=len(shares)), -1)
            for codes, shares in zip(self.codes.T, self.encoding.shares.values(), strict=True)
        ]

    def split(self, train_rows: np.ndarray, test_rows: np.ndarray) -> tuple["Data", "Data"]:
        """Encode the training rows as `prepare` would alone, and the test rows to match."""
        encoding = self.encoding.fitted_to(self.codes[train_rows])
        if not len(encoding.source):  # solvers need a column, if only a constant one
            return self.take(train_rows), self.take(test_rows)
        precision = np.append(self._input_precision()[encoding.source], self.precision[-1])
        train, test = (
            replace(part, X=encoding.expand(part.cells()), encoding=encoding, precision=precision)
            for part in (self.take(train_rows), self.take(test_rows))
        )
        return train, test

    def as_table(self) -> pd.DataFrame:
        """The user's columns again, clean, with labels as categories so that folds share levels."""
        table = pd.DataFrame(self.cells(), columns=self.encoding.columns, copy=True)
        precision = self._input_precision()
        for dtype in np.float16, np.float32:
            if len(narrow := np.flatnonzero(precision == np.finfo(dtype).eps)):
                table = table.astype(dict.fromkeys(table.columns[narrow], dtype))
        for (j, levels), codes in zip(self.encoding.levels.items(), self.codes.T, strict=True):
            table.isetitem(j, pd.Categorical.from_codes(codes, levels) if levels else np.nan)
        return table

    def cells(self) -> np.ndarray:
        """Undo the encoding's `expand`."""
        if not self.encoding.levels:
            return self.X
        cells = np.empty((len(self.y), len(self.encoding.columns)), order="F")
        cells[:, self.encoding.source] = self.X
        cells[:, list(self.encoding.levels)] = self.codes
        return cells

    def _input_precision(self) -> np.ndarray:
        precision = np.full(len(self.encoding.columns), reading.EPSILON)
        precision[self.encoding.source] = self.precision[:-1]
        return precision


def prepare(X: Any, y: Any, family: str = "gaussian", allow_copy_of_y: bool = False) -> Data:
    """Check and encode a training set. `family` may also be "classes" (any labels) or "any"."""
    frame, target = reading.as_frame(X), reading.as_frame(y, "y")
    names, kinds = [reading.tidy(name) for name in frame.columns.tolist()], frame.dtypes.tolist()
    by_name = reading.has_names(X)
    with faults.advice_for_pandas(X, y):
        faults.check_same_rows(X, y, frame, target)
        series, outcome = _read_y(target)
        table, labelled = reading.read_table(frame, kinds)
        blank = suspicions.check_header(frame, names, outcome.name, table) if by_name else []
        faults.check_unique(names)

        kept = ~np.isnan(outcome.values)
        if not kept.all():
            kept |= ~np.isnan(table).all(axis=1)
            table, outcome = table[kept], outcome._replace(values=outcome.values[kept])
        suspicions.check_totals(frame, kept, table, labelled, outcome)
        values, classes = _read_response(series, outcome, family)
        for column in labelled.values():
            suspicions.check_text(column, len(table))
        faults.check_response_complete(outcome)
        if blank:
            table = table.copy()
            table[:, blank] = 0
        if not np.isfinite(table).all():
            gaps = faults.about_gaps(frame.columns.tolist(), table)
            raise ValueError(f"{gaps} {faults.advice_on_gaps(frame[kept], table)}")
        faults.check_enough_rows(len(table))

        levels = {j: labelled[j].levels or [] for j in labelled}
        levels = {j: levels.get(j, []) for j in sorted({*labelled, *blank})}
        codes = table[:, list(levels)].astype(np.int32)
        encoding = Encoding(names, by_name, levels, {}).fitted_to(codes)
        matrix = encoding.expand(table)
        if levels:
            faults.check_dummy_names(encoding.names)
        faults.check_values(
            matrix, values, frame.columns, encoding.source, outcome.name, allow_copy_of_y
        )
    precision = reading.precision([*kinds, series.dtype])[np.append(encoding.source, -1)]
    for j in np.flatnonzero(precision[:-1] > reading.EPSILON):
        if np.abs(matrix[:, j]).max() * precision[j] < 2 and not (matrix[:, j] % 1).any():
            precision[j] = reading.EPSILON  # small whole numbers are stored exactly
    return Data(matrix, values, encoding, kept, classes, precision, codes)


def _read_y(target: pd.DataFrame) -> tuple[pd.Series, Column]:
    series = target.iloc[:, 0]
    name = reading.tidy(series.name) if isinstance(series.name, str) else "y"
    return series, reading.read_column(series, "y" if name == "x0" else name, "y")


def _read_response(
    series: pd.Series, column: Column, family: str
) -> tuple[np.ndarray, list | None]:
    values, levels = column.values, column.levels
    true_false = pd.api.types.infer_dtype(levels or series) == "boolean"
    if family == "gaussian":
        faults.check_not_classes(column, true_false)
        return faults.as_numbers(column), None
    if family == "any" and levels is None:
        return values, None
    used, codes = np.unique(values, return_inverse=True)
    used = used[np.isfinite(used)].tolist()
    classes: list = [levels[int(i)] if levels else int(i) if i % 1 == 0 else i for i in used]
    if not all(str(label).isdigit() for label in classes):
        suspicions.check_text(column, len(values))
    if family == "binomial":
        faults.check_two_classes(column, classes)
    return codes.astype(float), [bool(label) for label in classes] if true_false else classes


def read_test_set(
    encoding: Encoding,
    classes: list | None,
    X: Any,
    y: Any,
    needed: np.ndarray | None = None,
    unseen: str = "refuse",
) -> tuple[np.ndarray, np.ndarray]:
    """Return a test set without its wholly empty rows; y as positions in `classes`, if given."""
    frame, target = reading.as_frame(X), reading.as_frame(y, "y")
    matrix = encoding.transform(X, needed, unseen)[0]
    with faults.advice_for_pandas(X, y):
        faults.check_same_rows(X, y, frame, target)
        column = _read_y(target)[1]
        values = recode(column, classes) if classes else faults.as_numbers(column)
        kept = ~(np.isnan(matrix[:, 0]) & np.isnan(values))
        if not kept.any():
            raise ValueError("The test set has no rows.")
        matrix, values = matrix[kept], values[kept]
        faults.check_response_complete(column._replace(values=values))
        suspicions.check_totals(frame, kept, matrix, {}, column._replace(values=values))
    if np.isnan(matrix[:, 0]).any():
        raise ValueError(f"{faults.about_gaps(encoding.names, matrix)} Leave those rows out.")
    return matrix, values.astype(int if classes else float)


def read_numbers(values: Any, name: str) -> np.ndarray:
    """Return one complete column of numbers."""
    frame = reading.as_frame(values, name)
    if frame.shape[1] != 1 or not len(frame):
        raise ValueError(f"{name} must be one column of numbers, but has shape {frame.shape}.")
    numbers = faults.as_numbers(reading.read_column(frame.iloc[:, 0], name, name))
    if not np.isfinite(numbers).all():
        raise ValueError(f"{faults.about_gaps([name], numbers[:, None])} Leave them out.")
    return numbers


def design_matrix(X: Any, y: Any) -> pd.DataFrame:
    """Return the numbers that the methods fit: X, with dummies in place of text.

    Use it to hand the same columns to statsmodels or scikit-learn. y may be numbers or classes.
    A category keeps a dummy for each declared level, so that any of its rows get the same columns.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> list(isl.design_matrix(credit[["Age", "Ethnicity"]], credit["Balance"]))
    ['Age', 'Ethnicity_Asian', 'Ethnicity_Caucasian']
    """
    data = prepare(X, y, "any")
    index = reading.as_frame(X).index[data.kept]
    declared = {j: np.ones(len(levels)) for j, levels in data.encoding.levels.items()}
    encoding = replace(data.encoding, shares={j: np.append(on, 0) for j, on in declared.items()})
    return pd.DataFrame(encoding.expand(data.cells()), index, encoding.names, copy=True)
