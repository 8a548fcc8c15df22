"""Results print as a title over a short table, in a terminal and in Jupyter."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import numpy as np
import pandas as pd

MOST_ROWS = 40


def listing(items: Iterable[Any], most: int = 8) -> str:
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if words[most:] else "")


def number(value: float) -> str:
    """Four significant digits, or all those before the point."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


def _column_format(values: pd.Series) -> Callable[[float], str]:
    """One number of decimals for a column, unless its values are too unlike in size."""
    sizes = values.abs()[np.isfinite(values) & (values != 0)]
    if sizes.empty or sizes.min() < max(1e-4, sizes.max() / 100) or sizes.max() > 1e12:
        return number
    decimals = max(0, 3 - int(np.floor(np.log10(sizes.median()))))
    needed = next((d for d in range(decimals) if (sizes.round(d) == sizes).all()), decimals)
    return f"{{:,.{needed}f}}".format


def _options(table: pd.DataFrame) -> dict:
    floats = table.select_dtypes(float)
    return {
        "formatters": {name: _column_format(floats[name]) for name in floats},
        "max_rows": MOST_ROWS,
        "na_rep": "",
    }


def spread(length: int, most: int = 10) -> np.ndarray:
    """Positions of a few rows that span a long table."""
    return np.unique(
        np.linspace(0, length - 1, most if length > 21 else length).round().astype(int)
    )


class Printable:
    def _summary(self) -> tuple[str, pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        title, table = self._summary()
        return f"{title}\n{table.to_string(**_options(table))}"

    def _repr_html_(self) -> str:
        title, table = self._summary()
        body = table.to_html(border=0, **_options(table))
        heading = escape(title).replace("\n", "<br>")
        # These classes stop MathJax from reading dollar signs in column names as maths.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{heading}</p>{body}</div>'
