"""Give a learner their own copies of the labs, and open JupyterLab on them."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tools import pages
from tools.notebooks.handouts import handout

WORKBOOK = Path("workbook")


def fill_workbook() -> None:
    """Write the labs that are not there yet. A learner's work is never overwritten."""
    for page in filter(pages.is_lab, pages.all_pages()):
        name = Path(page).name
        if not (WORKBOOK / f"{name}.ipynb").exists():
            pages.save(handout(page), WORKBOOK, name)


def open_lab(*options: str) -> None:
    fill_workbook()
    # These settings make a double click open a Markdown page as a notebook.
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    environment = os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, settings))}
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{WORKBOOK}"]
    server = subprocess.Popen([*command, *options], env=environment)
    while server.returncode is None:
        with suppress(KeyboardInterrupt):  # Ctrl+C reaches JupyterLab too, which asks what to do.
            server.wait()
    sys.exit(server.returncode)
