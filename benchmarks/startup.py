"""What a learner waits for before the first answer."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from .tables import Row, Table

SCRIPT = """
import time
{before}
wall, cpu = time.perf_counter(), time.process_time()
{work}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""
IMPORT = "import islr_helpers as isl"
LOAD = f"{IMPORT}; X = isl.load('Hitters').dropna(); y = X.pop('Salary')"
GAUSSIAN = [
    "best_subset", "forward_stepwise", "backward_stepwise", "hybrid_stepwise", "ridge", "lasso",
    "elastic_net", "relaxed_lasso", "pcr", "pls",
]  # fmt: skip
LOGISTIC = "isl.cv_curve(isl.{}, X, y > y.median(), family='binomial')"
FIRST_CALLS = {name: f"isl.cv_curve(isl.{name}, X, y)" for name in GAUSSIAN} | {
    f"logistic {name}": LOGISTIC.format(name) for name in ("forward_stepwise", "ridge", "lasso")
}


def _first_and_later(before: str, work: str) -> list[str]:
    """Run twice in a new process: with an empty compile cache, and with what that run left."""
    command = [sys.executable, "-c", SCRIPT.format(before=before, work=work)]
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            done = subprocess.run(
                command,
                env=environment | {"NUMBA_CACHE_DIR": cache},
                capture_output=True,
                text=True,
            )
            if done.returncode:
                raise RuntimeError(done.stderr)
            seconds += done.stdout.split()
    return [f"{float(value):.2f}" for value in seconds]


TABLE = Table(
    "startup",
    "Seconds in a new process, first with an empty compile cache. Each method is cross-validated. "
    "The targets are 1 s for the import, and 10 s for a method's first use.",
    ["First, clock", "First, CPU", "Later, clock", "Later, CPU"],
    [
        Row("import islr_helpers", "", partial(_first_and_later, "", IMPORT)),
        *(
            Row(name, "Hitters", partial(_first_and_later, LOAD, call))
            for name, call in FIRST_CALLS.items()
        ),
    ],
)
