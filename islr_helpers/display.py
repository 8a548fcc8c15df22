"""Results print as a title over a short table, in a terminal and in Jupyter."""

from html import escape

import numpy as np
import pandas as pd


def number(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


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
        return f"{title}\n{table.to_string(float_format=number, max_rows=30)}"

    def _repr_html_(self) -> str:
        title, table = self._summary()
        body = table.to_html(float_format=number, max_rows=30, border=0)
        heading = escape(title).replace("\n", "<br>")
        # These classes stop MathJax from reading dollar signs in column names as maths.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{heading}</p>{body}</div>'
