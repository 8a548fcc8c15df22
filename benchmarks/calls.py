"""The public calls that have no peer, on shapes that neither the sweep nor the races use."""

from collections.abc import Callable
from functools import partial

import pandas as pd

import islr_helpers as isl

from .data import Hitters, Simulated, Source, Text, as_classes
from .tables import Row, Table, milliseconds
from .timing import timed_warm

Build = Callable[[pd.DataFrame, pd.Series], Callable]


def _rows(task: str, build: Build, *sources: Source) -> list[Row]:
    def measure(source: Source) -> list[str]:
        return [milliseconds(timed_warm(build(*source.make()))[0])]

    return [Row(task, str(source), partial(measure, source)) for source in sources]


def _logistic_best_subset(X: pd.DataFrame, y: pd.Series) -> Callable:
    return partial(isl.best_subset, X, as_classes(y), family="binomial")


def _predict_with_one(X: pd.DataFrame, y: pd.Series) -> Callable:
    path = isl.ridge(X, y)
    return partial(path.model(path.grid[-1]).predict, X)


COMPARED = Simulated(60, 8), Simulated(3000, 120, "dense", "strong"), Simulated(60, 300)
PREDICTED: list[Source] = [
    Hitters(),
    Simulated(200_000, 50),
    Simulated(400, 8000),
    Text(50_000, 40),
]
TABLE = Table(
    "calls",
    "The public call on a DataFrame.",
    ["ms"],
    [
        *_rows(
            "Logistic best subset",
            _logistic_best_subset,
            Hitters(),
            Simulated(2000, 15, "dense", "strong"),
            Simulated(500, 18, "noise"),
            Simulated(20_000, 12),
        ),
        *_rows("compare", lambda X, y: partial(isl.compare, X, y), Hitters(), *COMPARED),
        *_rows("predict, one model", _predict_with_one, *PREDICTED),
        *_rows(
            "predict, a ridge path", lambda X, y: partial(isl.ridge(X, y).predict, X), *PREDICTED
        ),
    ],
)
