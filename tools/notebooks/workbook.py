"""Give a learner their own copies of the labs, and open JupyterLab on them."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tools import pages
from tools.notebooks.handouts import EDITION, handout

WORKBOOK = Path("workbook")


def fill_workbook() -> None:
    """Write the labs that are not there yet. A learner's work is never overwritten."""
    outdated = []
    for page in filter(pages.is_lab, pages.all_pages()):
        name, lab = Path(page).name, handout(page)
        if not (copy := WORKBOOK / f"{name}.ipynb").exists():
            pages.save(lab, WORKBOOK, name)
        elif _edition(copy) != lab.metadata[EDITION]:
            outdated.append(f"  {copy}\n")
    if outdated:
        print(
            f"\nThese copies are out of date, since the labs have changed:\n{''.join(outdated)}"
            "You can keep working in them. To get a new lab, rename your copy and start again.\n"
        )


def _edition(copy: Path) -> str | None:
    try:
        return json.loads(copy.read_bytes())["metadata"][EDITION]
    except (ValueError, KeyError):  # Damaged, or from before labs were marked.
        return None


def open_lab(*options: str) -> None:
    fill_workbook()
    # These settings make a double click open a Markdown page as a notebook.
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    environment = os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, settings))}
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{WORKBOOK}"]
    command.append("--ServerApp.contents_manager_class=tools.notebooks.contents.ContentsManager")
    server = subprocess.Popen([*command, *options], env=environment)
    while server.returncode is None:
        with suppress(KeyboardInterrupt):  # Ctrl+C reaches JupyterLab too, which asks what to do.
            server.wait()
    sys.exit(server.returncode)
