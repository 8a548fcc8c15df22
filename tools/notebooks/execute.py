"""Run a notebook with nbmake. Any error, or anything on stderr, is a failure."""

import os
import re
import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from nbformat import NotebookNode
from nbmake.nb_run import NotebookRun

from tools import pages

KERNEL_CONFIG = Path(__file__).with_name("ipython_kernel_config.py")
# Whichever page is first on a new machine prints these. They are no part of that page.
FIRST_USE_NOTICE = re.compile(
    r"(islr_helpers: compiling|Matplotlib is building the font cache)\b.*\n?"
)


def execute(notebook: NotebookNode, timeout: int = 300, kernel: str | None = None) -> NotebookNode:
    """A copy of the notebook with its outputs, from a new kernel in an empty folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        profile = pages.empty(Path(scratch, "ipython/profile_default"))
        shutil.copy(KERNEL_CONFIG, profile)
        path = pages.save(notebook, Path(scratch, "work"), "notebook")
        with patch.dict(os.environ, IPYTHONDIR=str(profile.parent)):
            result = NotebookRun(path, timeout, kernel=kernel).execute()
    if result.error:
        raise pages.BuildError(f"A cell failed.\n{result.error.trace}")
    complaints = []
    for cell in result.nb.cells:
        for output in [out for out in cell.get("outputs", []) if out.get("name") == "stderr"]:
            cell.outputs.remove(output)
            if text := FIRST_USE_NOTICE.sub("", output.text).strip():
                complaints.append(f"A cell wrote to stderr.\n\n{cell.source}\n\n{text}")
    if complaints:
        raise pages.BuildError("\n".join(complaints))
    return result.nb


def expected_cost(markdown: Path) -> int:
    """A guess at a page's run time, counted in figures: drawing takes most of it."""
    text = markdown.read_text(encoding="utf-8")
    return text.count("plt.show()") + 8 * text.count("isl.explorer(")


def seconds(cell: NotebookNode) -> float:
    """How long an executed cell took."""
    times = cell.metadata.get("execution")
    if not times:
        return 0.0
    start, end = (datetime.fromisoformat(times[f"iopub.status.{key}"]) for key in ("busy", "idle"))
    return (end - start).total_seconds()
