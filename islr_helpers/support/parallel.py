"""Run independent jobs side by side. The results never depend on how many run at once."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from .progress import progress

T = TypeVar("T")


def repeat(
    task: Callable[..., T], jobs: list[tuple], label: str, n_jobs: int | None
) -> Iterator[T]:
    """Run `task` on each tuple of arguments, in order, on `n_jobs` processes."""
    from joblib import Parallel, delayed

    results = Parallel(n_jobs, return_as="generator")(delayed(task)(*job) for job in jobs)
    return progress(results, label, len(jobs))
