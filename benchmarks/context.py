"""Other ways to do the same in Python. These carry no target."""

from functools import partial

import islr_helpers as isl

from . import python_peers, races
from .data import Hitters, numbers
from .race import COLUMNS, Race, race_row
from .report import Section

SEARCHED_SIZES = 3


def _exhaustive() -> Race:
    X, y = Hitters().make()
    peer = partial(python_peers.mlxtend_exhaustive, *numbers(X, y), SEARCHED_SIZES)
    return Race(
        partial(isl.best_subset, X, y),
        lambda path: path.criteria().loc[1:SEARCHED_SIZES, "r2"],
        {"mlxtend (EXTRAPOLATED)": peer},
    )


def _forward() -> Race:
    X, y = Hitters().make()
    return Race(
        partial(isl.forward_stepwise, X, y),
        lambda path: path.criteria().loc[1:, "r2"],
        {"mlxtend": partial(python_peers.mlxtend_forward, *numbers(X, y))},
    )


SECTION = Section(
    "context",
    f"mlxtend's exhaustive search is timed and checked on sizes 1 to {SEARCHED_SIZES}; its time is "
    "then extrapolated to all the subsets, at the same cost for each.",
    COLUMNS,
    [
        race_row("Best subset", "Hitters", None, _exhaustive),
        race_row("Forward", "Hitters", None, _forward),
        race_row(
            "KNN error, K = 1 to 100", "200 train, 5,000 test", None, partial(races.knn, True)
        ),
    ],
)
