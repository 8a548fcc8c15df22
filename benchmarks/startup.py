"""What a learner waits for before the first answer."""

import os
import subprocess
import sys
import tempfile
from functools import cache, partial

from .report import Row, Section, verdict

SCRIPT = """
import time
{before}
wall, cpu = time.perf_counter(), time.process_time()
{work}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""
IMPORT = "import islr_helpers as isl"
LOAD = f"{IMPORT}; X = isl.load('Hitters').dropna(); y = X.pop('Salary')"
EVERY_KERNEL = "for m in isl.best_subset, isl.hybrid_stepwise, isl.lasso, isl.pls: m(X, y)"

Run = tuple[float, float, bool]


def _run(before: str, work: str, **variables: str) -> Run:
    """Wall seconds, CPU seconds, and whether a compile was announced."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", SCRIPT.format(before=before, work=work)]
    done = subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, check=True
    )
    wall, cpu = map(float, done.stdout.split())
    return wall, cpu, "compiling" in done.stderr


def _import() -> list[str]:
    wall, cpu, _ = min(_run("", IMPORT) for _ in range(3))
    return [f"{wall:.2f}", f"{cpu:.2f}", "under 1 s", verdict(wall < 1)]


@cache
def _cold_then_warm() -> list[Run]:
    with tempfile.TemporaryDirectory() as folder:
        return [_run(LOAD, EVERY_KERNEL, NUMBA_CACHE_DIR=folder) for _ in range(2)]


def _first_fits(cached: bool) -> list[str]:
    wall, cpu, announced = _cold_then_warm()[cached]
    target = "no compile" if cached else "under 10 s, announced"
    met = not announced if cached else announced and wall < 10
    return [f"{wall:.2f}", f"{cpu:.2f}", target, verdict(met)]


SECTION = Section(
    "startup",
    "Each in a new process. The fits use every compiled loop, on Hitters.",
    ["Wall s", "CPU s", "Target", "Result"],
    [
        Row("import islr_helpers", "best of 3", _import),
        Row("First fits", "empty compile cache", partial(_first_fits, False)),
        Row("First fits", "filled compile cache", partial(_first_fits, True)),
    ],
)
