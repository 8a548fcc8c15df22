"""The inner loops. numba compiles them on first use; without numba they run as plain Python.

Each call does a bounded amount of work and keeps its state in the caller's arrays, so Python can
show progress and take an interrupt between calls.
"""

import gc
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zlib import crc32

# numba renews a function's cache only when its own file changes, so the name carries the rest.
_SHARED_CODE = crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
IS_COMPILED = find_spec("numba") is not None

if IS_COMPILED:
    import numba
    from numba.core import event

    class _Watcher(event.Listener):
        """Announces the first compile. Pausing the garbage collector saves an eighth of each."""

        has_announced, paused_for = False, None

        def on_start(self, compilation: Any) -> None:
            if not compilation.data["dispatcher"].__module__.startswith(__name__):
                return
            if not self.has_announced:
                self.has_announced = True
                print("islr_helpers: compiling, a few seconds, on first use only.", file=sys.stderr)
            if gc.isenabled():
                self.paused_for = compilation.data
                gc.disable()

        def on_end(self, compilation: Any) -> None:  # also after an error or an interrupt
            if compilation.data is self.paused_for:
                self.paused_for = None
                gc.enable()

    event.register("numba:compile", _Watcher())
    IS_COMPILED = not getattr(numba.config, "DISABLE_JIT")  # noqa: B009

# Work is counted in multiplications. Plain Python does some 300 times fewer in a second.
WORK_PER_SECOND = 10**9 if IS_COMPILED else 3 * 10**6
WORK_PER_CALL = WORK_PER_SECOND // 10


def compiled(function: Callable, inline: str = "never") -> Any:
    if not IS_COMPILED:
        return function
    function.__qualname__ += f"_{_SHARED_CODE:x}"
    # Reordering sums lets them run in vector registers; NaN and infinity keep their meaning.
    options: dict = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "nogil": True}
    options |= {"inline": inline, "no_cfunc_wrapper": True}  # that is unused, and slow to compile
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return numba.njit(**options)(function)


def inlined(function: Callable) -> Any:
    """For a link in a long chain of calls, since each link would compile all below it again."""
    return compiled(function, inline="always")
