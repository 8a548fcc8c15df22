"""Run staged notebooks with nbmake. Any error, or anything on stderr, is a failure."""

import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.pages import BuildError

KERNEL_CONFIG = """\
# One run gives both downloads of every figure.
c.InlineBackend.figure_formats = {"png", "svg"}
c.InlineBackend.print_figure_kwargs = {"bbox_inches": "tight", "dpi": 200, "facecolor": "white"}
c.HistoryManager.enabled = False
c.InteractiveShell.colors = "nocolor"
# Under pytest, the kernel would not pass on the warnings of worker processes and C libraries.
import os
os.environ.pop("PYTEST_CURRENT_TEST", None)
"""
ENVIRONMENT = {
    # The notebooks run side by side, so more threads would only compete.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # A progress bar appears only on a slow machine, and is no part of a page.
    "TQDM_DISABLE": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_ADDOPTS": "",
}


def execute(paths: list[Path]) -> None:
    """Execute each notebook once, and store its outputs in place."""
    if not paths:
        return
    # nbmake skips anything under _build. A scratch folder also takes the files that cells write.
    with tempfile.TemporaryDirectory() as scratch:
        copies = {path: Path(scratch, *path.parts[1:]) for path in paths}
        for path, copy in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        passed = _nbmake(list(copies.values()), Path(scratch))
        for path, copy in copies.items():
            shutil.copy(copy, path)
    if not passed:
        raise BuildError("A cell failed: see above.")
    warnings = [
        f"{path}: a cell wrote to stderr.\n\n{cell.source}\n\n{output.text}"
        for path in paths
        for cell in nbformat.read(path, as_version=4).cells
        for output in cell.get("outputs", [])
        if output.get("name") == "stderr"
    ]
    if warnings:
        raise BuildError("\n".join(warnings))


def _nbmake(paths: list[Path], scratch: Path) -> bool:
    (scratch / "pytest.ini").touch()
    (scratch / "profile_default").mkdir()
    (scratch / "profile_default/ipython_kernel_config.py").write_text(KERNEL_CONFIG)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "nbmake.pytest_plugin"]
    command += ["--nbmake", "--overwrite", "--show-capture=no"]
    if len(paths) > 2:
        command += ["-p", "xdist.plugin", "-n", "2", "--maxschedchunk=1", "--durations=5"]
    environment = os.environ | ENVIRONMENT | {"IPYTHONDIR": str(scratch)}
    return subprocess.run([*command, *paths], cwd=scratch, env=environment).returncode == 0


def seconds(cell: NotebookNode) -> float:
    """How long an executed cell took."""
    times = cell.metadata.get("execution")
    if not times:
        return 0.0
    start, end = (datetime.fromisoformat(times[f"iopub.status.{key}"]) for key in ("busy", "idle"))
    return (end - start).total_seconds()
