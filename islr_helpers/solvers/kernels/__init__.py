"""The inner loops, compiled by numba on first use and cached on disk.

Each call does a bounded amount of work and keeps its state in the caller's arrays, so Python can
show progress and take an interrupt between calls. numba notices a change only in a function's own
file, so no compiled function calls one from another file.
"""

import sys
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

WORK_PER_CALL = 100_000_000  # multiplications; a small fraction of a second


class _Announcer(event.Listener):
    announced = False

    def on_start(self, compilation: Any) -> None:
        if not self.announced and compilation.data["dispatcher"].__module__.startswith(__name__):
            self.announced = True
            print("islr_helpers: compiling, a few seconds, on first use only.", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def compiled(function: Callable) -> Any:
    # Reordering sums lets them run in vector registers; NaN and infinity keep their meaning.
    options: dict = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "nogil": True}
    options["no_cfunc_wrapper"] = True  # unused, and slow to compile
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return numba.njit(**options)(function)
