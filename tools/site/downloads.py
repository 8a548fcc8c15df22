"""The files that the site offers beside its pages: notebooks, the wheel and the labs' zip."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from tools import pages
from tools.notebooks.handouts import handout

from .execution import notebook_pages

HOW_TO = """\
The labs of the ISLR Companion

You need Python 3.11 or newer. Open a terminal in this folder, and type three commands.

On macOS or Linux:

    python3 -m venv .venv
    .venv/bin/python -m pip install -r requirements.txt
    .venv/bin/python -m jupyterlab

On Windows:

    py -m venv .venv
    .venv\\Scripts\\python -m pip install -r requirements.txt
    .venv\\Scripts\\python -m jupyterlab

Next time you need only the last one. In JupyterLab, double-click a lab, and run its cells
in order with Shift+Enter. In an exercise, replace None with your answer, then run the folded
cell below it to check. Worked solutions are on the lab's page of the book.
"""


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    names, html = notebook_pages(app), Path(app.outdir)
    write_notebooks(names, html)
    if app.config.whole_book:
        write_labs_zip(list(filter(pages.is_lab, names)), html)


def write_notebooks(names: list[str], html: Path) -> None:
    for page in names:
        pages.save(handout(page), html / "notebooks", page)
        if pages.is_lab(page):
            pages.save(handout(page, solved=True), html / "notebooks", f"{page}-solved")


def write_wheel(folder: Path) -> Path:
    # From a copy, so that setuptools leaves nothing in the checkout and packs nothing stale.
    with tempfile.TemporaryDirectory() as copy:
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(name, copy)
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree("islr_helpers", Path(copy, "islr_helpers"), ignore=skipped)
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", str(folder)]
        run = subprocess.run([*command, copy], capture_output=True, text=True)
    if run.returncode:
        raise pages.BuildError(f"The wheel did not build:\n{run.stdout}{run.stderr}")
    return next(folder.glob("*.whl"))


def write_labs_zip(labs: list[str], html: Path) -> None:
    wheel = write_wheel(html / "downloads")
    with ZipFile(html / "downloads/islr-labs.zip", "w", ZIP_DEFLATED) as archive:
        for file in [wheel, *(html / "notebooks" / f"{lab}.ipynb" for lab in labs)]:
            archive.write(file, f"islr-labs/{file.name}")
        archive.writestr("islr-labs/requirements.txt", f"./{wheel.name}[labs]\n")
        archive.writestr("islr-labs/README.txt", HOW_TO)
