"""What a method is. To add one, subclass `Solver` and put `@Method` on a function that makes it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import update_wrapper
from typing import Any, ClassVar

import numpy as np

from ..solvers.families import FAMILIES, Family
from ..solvers.fits import Predictor
from ..solvers.sample import Sample
from ..support import arguments
from ..support.axes import Axis
from ..support.threads import one_blas_thread, work
from ..tables import Data, prepare

# Given a response at the training points: predictions at the test points, and the training RSS.
Refit = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Solver:
    """A method with its options chosen. It takes checked numbers, so it is quick to repeat."""

    family_name: str = "gaussian"
    title: ClassVar[str]
    axis: ClassVar[Axis]
    has_nothing_to_tune: ClassVar[bool] = False

    def __post_init__(self) -> None:
        arguments.check_choice("family", self.family_name, list(FAMILIES))

    @property
    def family(self) -> Family:
        return FAMILIES[self.family_name]

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        """The `wanted` grid, checked, or the default; ended where the smallest fold must end."""
        raise NotImplementedError

    def solve(self, sample: Sample, grid: np.ndarray) -> Predictor:
        """Fit each grid value. One that these rows cannot reach gets the last model."""
        raise NotImplementedError

    def path(self, sample: Sample, grid: np.ndarray) -> Any:
        """The same fits, as the user sees them."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any, grid: Any) -> Any:
        sample = Sample(prepare(X, y, self.family_name))
        with one_blas_thread(work(sample.data.X.shape)):
            return self.path(sample, self.grid(sample, grid))

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        """Why `compare` should leave this method out, with folds of these sizes; or nothing."""
        return ""

    def errors_left_out(self, whole: Sample, grid: np.ndarray) -> np.ndarray | None:
        """Each row's leave-one-out losses, if there is a shortcut; NaN where it does not hold."""
        return None

    def values(self, model: Any, data: Data) -> np.ndarray:
        """What one model from the path says of each row."""
        return model.values(data.X)

    def refitter(self, data: Data, grid: np.ndarray, test: Data) -> Refit:
        """Prepare to fit many responses at the same points."""

        def refit(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            sample = Sample(replace(data, y=y))
            models = self.solve(sample, grid)
            return models.predict(test), sample.total_loss(models, self.family)

        return refit


def counted_grid(axis: Axis, wanted: Any, rank: int, fewest_rows: int | None) -> np.ndarray:
    """Sizes or numbers of components, which end at the rank."""
    grid = np.arange(rank + 1) if wanted is None else axis.read(wanted)
    if grid[0] > rank:
        raise ValueError(
            f"The path ends at {axis.name} = {rank}, the rank of the predictors, but the grid "
            f"starts at {grid[0]}. Leave grid= out, or use smaller values."
        )
    if fewest_rows and grid[0] >= fewest_rows:
        raise ValueError(
            f"There are too few rows for the folds: a training fold supports {axis.name} up to "
            f"{fewest_rows - 1}, but the grid starts at {grid[0]}."
        )
    return grid[grid <= min(rank, fewest_rows - 1 if fewest_rows else rank)]


def fits_perfectly(sample: Sample, rows: int) -> str:
    """A reason for `why_skip`, for the methods that need the full model."""
    if sample.factor.rank < rows - 1:
        return ""
    return f"{sample.p} predictors fit a fold of {rows} rows perfectly (p >= n - 1)"


def _leading(X: Any, y: Any, *, grid: Any = None) -> None:
    """The parameters that come before a method's own options."""


class Method:
    """Turns ``make(**options) -> Solver`` into ``method(X, y, *, grid=None, **options)``."""

    def __init__(self, make: Callable[..., Solver]) -> None:
        update_wrapper(self, make, updated=())
        self._make, self._options = make, inspect.signature(make).parameters
        leading = inspect.signature(_leading).parameters.values()
        plain = [p.replace(annotation=p.empty) for p in [*leading, *self._options.values()]]
        self.__signature__ = inspect.Signature(plain)

    def solver(self, **options: Any) -> Solver:
        if (
            "family" not in self._options
            and (family := options.pop("family", "gaussian")) != "gaussian"
        ):
            arguments.check_choice("family", family, list(FAMILIES))
            raise ValueError(
                f'{self._make.__name__} has no family="binomial". For a yes/no response, use '
                "ridge, lasso, elastic_net, least_squares or a subset search."
            )
        return self._make(**options)

    def __call__(self, X: Any, y: Any, *, grid: Any = None, **options: Any) -> Any:
        return self.solver(**options).fit(X, y, grid)

    def __reduce__(self) -> str:
        return self._make.__name__  # pickled and copied by name, like a function

    def __repr__(self) -> str:
        return f"isl.{self._make.__name__}"
