"""A progress bar that appears only once the work has lasted a while."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 2


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    # Not tqdm's own delay: setting up a bar costs as much as a small fit.
    remaining, deadline = iter(steps), 0.0
    for done, step in enumerate(remaining, 1):
        yield step
        deadline = deadline or time.monotonic() + QUIET_SECONDS  # the first step may compile
        if time.monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(remaining, label, total, initial=done, leave=False)
