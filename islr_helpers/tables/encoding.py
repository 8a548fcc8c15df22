"""From labels to dummies, the same way for fitting and for predicting."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..support.display import listing
from . import faults, reading, suspicions
from .reading import Column

MAX_DUMMY_CELLS = 500_000_000


@dataclass(frozen=True)
class Encoding:
    """The columns that a fit saw. Those with labels are keyed by position in the next two.

    `shares` has each level's share of the training rows, then a zero for labels never seen.
    """

    columns: list
    by_name: bool
    levels: dict[int, list]
    shares: dict[int, np.ndarray]

    def fitted_to(self, codes: np.ndarray) -> "Encoding":
        """Count the levels in these rows, which have a column for each entry of `levels`."""
        shares = {
            j: np.bincount(column, minlength=len(levels) + 1) / len(column)
            for (j, levels), column in zip(self.levels.items(), codes.T, strict=True)
        }
        return replace(self, shares=shares)

    @cached_property
    def _dummies(self) -> dict[int, np.ndarray]:
        return {j: np.flatnonzero(shares)[1:] for j, shares in self.shares.items()}

    @cached_property
    def source(self) -> np.ndarray:
        """For each encoded column, the position of the input column that it came from."""
        widths = np.ones(len(self.columns), int)
        widths[list(self._dummies)] = [len(dummies) for dummies in self._dummies.values()]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def names(self) -> list:
        names = list(self.columns)
        for j, dummies in reversed(self._dummies.items()):
            names[j : j + 1] = [f"{names[j]}_{self.levels[j][i]}" for i in dummies]
        return names

    def expand(self, table: np.ndarray) -> np.ndarray:
        """Replace level positions by dummies. A level with no training rows gets their means."""
        if not self.levels:
            return table
        if len(table) * sum(map(len, self._dummies.values())) > MAX_DUMMY_CELLS:
            j = max(self.levels, key=lambda j: len(self._dummies[j]))
            raise ValueError(
                f"The dummies would fill more than the limit of {MAX_DUMMY_CELLS:,} cells. Column "
                f"{self.columns[j]!r} has {len(self.levels[j]):,} levels: merge rare ones, or "
                "drop it."
            )
        matrix = table.T[self.source]
        for j, dummies in self._dummies.items():
            block = matrix[np.searchsorted(self.source, j) :][: len(dummies)]
            codes = table[:, j].astype(int)
            block[:] = codes == dummies[:, None]
            block[:, self.shares[j][codes] == 0] = self.shares[j][dummies, None]
        return matrix.T

    def transform(
        self, X: Any, needed: np.ndarray | None = None, unseen: str = "refuse"
    ) -> tuple[np.ndarray, pd.Index]:
        """Encode new rows, and return their index too. A wholly empty row becomes NaN.

        Only the input columns behind the `needed` encoded ones are read. With
        ``unseen="average"``, a new label is treated like a declared level with no rows.
        """
        frame = reading.as_frame(X)
        if needed is None:
            wanted = [j for j in range(len(self.columns)) if self.levels.get(j) != []]
        else:
            wanted = np.unique(self.source[needed]).tolist()
        with faults.advice_for_pandas(X):
            part = self._match(frame, reading.has_names(X), wanted)
            table, labelled = reading.read_table(part, part.dtypes.tolist())
            for i, (j, name) in enumerate(zip(wanted, part.columns.tolist(), strict=True)):
                if j in self.levels:
                    column = labelled.get(i) or Column(name, f"X[{name!r}]", table[:, i])
                    table = np.require(table, requirements="O")  # never write into the user's data
                    table[:, i] = recode(column, self.levels[j], unseen)
                elif i in labelled:
                    table[:, i] = faults.as_numbers(labelled[i])
        empty = np.zeros(len(table), bool)
        if not (wanted and np.isfinite(table).all()):
            empty = reading.empty_rows(frame)
            if not np.isfinite(table[~empty]).all():
                gaps = faults.about_gaps(part.columns.tolist(), table[~empty])
                raise ValueError(f"{gaps} Fill them in, or leave those rows out.")
            table = np.nan_to_num(table)
        if len(wanted) < len(self.columns):
            table, read = np.zeros((len(table), len(self.columns)), order="F"), table
            table[:, wanted] = read
        matrix = self.expand(table)
        return np.where(empty[:, None], np.nan, matrix) if empty.any() else matrix, frame.index

    def _match(self, frame: pd.DataFrame, has_names: bool, wanted: list[int]) -> pd.DataFrame:
        names = [reading.tidy(name) for name in frame.columns.tolist()]
        if names != self.columns:
            position = {name: j for j, name in enumerate(names)}
            sought = dict.fromkeys(self.columns[j] for j in wanted)
            missing = [repr(name) for name in sought if name not in position]
            if has_names and not missing:
                faults.check_unique([name for name in names if name in sought])
                return frame.iloc[:, [position[name] for name in sought]]
            if has_names and self.by_name:
                raise ValueError(
                    f"X is missing columns that the model needs: {listing(missing)}. Add or "
                    "rename them. For one row, pass X.iloc[[0]], with two pairs of brackets."
                )
            if len(names) != len(self.columns):
                raise ValueError(
                    f"X has {len(names)} columns, but the model was fitted on "
                    f"{len(self.columns)}: {listing(self.columns)}. For one row, pass X[[0]]."
                )
        return frame if len(wanted) == len(names) else frame.iloc[:, wanted]


def recode(column: Column, levels: list, unseen: str = "refuse") -> np.ndarray:
    """Return each row's position in `levels`, or one past their end for a tolerated new label."""
    present = ~np.isnan(column.values)
    used, codes = np.unique(column.values[present], return_inverse=True)
    labels = used.tolist() if column.levels is None else [column.levels[int(i)] for i in used]
    # pandas reads the labels 1 and 2 as text in a file that also has "3+", and as numbers if not.
    position = {key: i for i, level in enumerate(levels) for key in (_spelt(level), level)}
    found = [position.get(label, position.get(_spelt(label), len(levels))) for label in labels]
    if new := [label for label, i in zip(labels, found, strict=True) if i == len(levels)]:
        suspicions.check_new_labels(column, new, levels)
        if unseen == "refuse":
            raise ValueError(
                f"Column {column.name!r} has a level that the fit never saw: "
                f"{listing(map(repr, new))}. It knows {listing(map(repr, levels))}. Correct the "
                'label, or declare every level with .astype("category") before splitting the rows.'
            )
    values = np.full(len(present), np.nan)
    values[present] = np.array(found)[codes]
    return values


def _spelt(label: Any) -> str:
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)
