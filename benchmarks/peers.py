"""Hand a task to a peer, which times it in a process of its own.

A worker reads one job a line, as JSON. It replies with one line when its clock starts and with
another when it has the result, so a peer that is too slow can be stopped.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from .timing import BATCH_SECONDS, BUDGET_SECONDS

R_PACKAGES = ["glmnet", "leaps", "pls"]
SHORTEST_LIMIT = 2 * BUDGET_SECONDS + BATCH_SECONDS  # repeats of a quick call never reach this
_workers: dict[str, psutil.Popen] = {}


class Missing(Exception):
    """The peer's program is not on this machine."""


class Reply(NamedTuple):
    seconds: float
    answer: Any  # None if the peer was stopped after these seconds
    version: str


def _start(package: str) -> psutil.Popen:
    here = Path(__file__).parent
    if package in R_PACKAGES:
        command = [os.environ.get("RSCRIPT", "Rscript"), str(here / "peer_worker.R")]
    else:
        python = os.environ.get("ADELIE_PYTHON", "") if package == "adelie" else sys.executable
        command = [python, "-m", "benchmarks.peer_worker"]
    if not shutil.which(command[0]):
        raise Missing(f"{package} is missing: see python -m benchmarks --help")
    pipe = subprocess.PIPE
    return psutil.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=here.parent)


def _read(package: str) -> Any:
    if not (line := _workers[package].stdout.readline()):
        _workers.pop(package).wait()
        raise RuntimeError(f"{package} failed, as its own message above explains")
    return json.loads(line)


def run(package: str, task: str, X: Any, y: Any, limit: float = np.inf, **options: Any) -> Reply:
    """Time one of a worker's tasks, and stop it if a single call takes over `limit` seconds."""
    limit = max(limit, SHORTEST_LIMIT)
    if package not in _workers:
        _workers[package] = _start(package)
    worker = _workers[package]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "columns.bin")
        np.vstack([np.asarray(X, dtype=float).T, y]).tofile(file)
        job = {"package": package, "task": task, "file": str(file), "n": len(y), "options": options}
        rule = {"batch": BATCH_SECONDS, "budget": BUDGET_SECONDS}
        print(json.dumps(job | rule), file=worker.stdin, flush=True)
        version = f"{package} {_read(package)}"
    deadline = sum(worker.cpu_times()[:2]) + limit
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(_read, package)
        while not wait([reply], timeout=0.05).done:
            if sum(worker.cpu_times()[:2]) > deadline:
                worker.kill()
                wait([reply])
                _workers.pop(package, None)
                return Reply(limit, None, version)
    return Reply(**reply.result(), version=version)
