"""Find rows that are exact copies of each other, where chance cannot explain it."""

import numpy as np

from ..tables import Data

FEWEST_DISTINCT = 20  # a table with fewer different rows is a table of a few discrete values
BEYOND_CHANCE = 30  # how many times more pairs of copies than chance would give


def copies(data: Data) -> np.ndarray | None:
    """A label for each row, shared by its copies; or None if the rows may count as separate."""
    X, y = data.X, data.y
    # Nearly every table is cleared by its response alone, or with a few predictors.
    if not _equal_pairs(y) or not _equal_pairs(_hash(np.column_stack([y, X[:, :4]]))):
        return None
    blocks = np.array_split(X, 1 + X.size // 10**6)
    by_x = np.concatenate([_hash(block) for block in blocks])
    by_row = by_x + _hash(y[:, None]) * np.uint64(3)
    distinct, labels = np.unique(by_row, return_inverse=True)
    twins = _equal_pairs(labels)
    if not twins or len(distinct) < FEWEST_DISTINCT:
        return None
    # Two stories of chance: all columns agree independently, or y agrees where X happens to.
    others = len(y) * (len(y) - 1) / 2 - twins
    same_y = (_equal_pairs(y) - twins) / others
    expected = (_equal_pairs(by_x) - twins) * same_y / (1 - same_y)
    independent = others * same_y
    for column in X.T:
        if independent * BEYOND_CHANCE < twins:
            break
        independent *= (_equal_pairs(column) - twins) / others
    return labels if twins > BEYOND_CHANCE * max(expected, independent) else None


def _hash(rows: np.ndarray) -> np.ndarray:
    """Whole numbers, since sums of floats can round differently for equal rows."""
    bits = (rows + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
    bits ^= bits >> np.uint64(32)
    bits *= np.random.default_rng(0).integers(2**63, size=rows.shape[1], dtype=np.uint64) * 2 + 1
    return (bits ^ (bits >> np.uint64(29))).sum(axis=1)


def _equal_pairs(values: np.ndarray) -> int:
    values = np.sort(values)
    counts = np.diff(np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]])))
    return int(counts @ (counts - 1)) // 2
