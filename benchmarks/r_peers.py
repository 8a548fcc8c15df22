"""Hand a task to peers.R, which times it inside R."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from . import timing
from .data import fold_numbers
from .race import MissingPeer
from .timing import Timed

MISSING_PACKAGE = 3  # the exit status that peers.R uses


def rscript() -> str | None:
    return shutil.which(os.environ.get("RSCRIPT", "Rscript"))


def run(package: str, task: str, X: np.ndarray, y: np.ndarray, **options: Any) -> Timed:
    if not (program := rscript()):
        raise MissingPeer("no Rscript on PATH or in RSCRIPT")
    rule = {"batch": timing.BATCH_SECONDS, "batches": timing.BATCHES}
    job = {"task": task, "n": len(y), "folds": (fold_numbers(len(y)) + 1).tolist(), **options}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.column_stack([X, y]).T.astype(float).tofile(folder / "data.bin")
        (folder / "job.json").write_text(json.dumps(job | rule | {"budget": timing.BUDGET_SECONDS}))
        command = [program, str(Path(__file__).with_name("peers.R")), name, package]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == MISSING_PACKAGE:
            raise MissingPeer(f"R lacks {package} or jsonlite")
        if done.returncode:
            raise RuntimeError(done.stderr)
        result = json.loads((folder / "result.json").read_text())
    return Timed(result["seconds"], np.array(result["answer"], dtype=float))
