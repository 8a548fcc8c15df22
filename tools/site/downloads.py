"""The files that the site offers beside its pages: notebooks, the wheel, a zip and the PDF."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from tools import pages
from tools.address import colab_url
from tools.notebooks.handouts import for_colab, handout

from .execution import notebook_pages

PDF = "downloads/islr-companion.pdf"
# A link to the PDF stays a comment until there is a PDF to link to.
PDF_LINK = '<!--pdf <a href="{}">The whole book as a PDF</a>-->'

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
in order with Shift+Enter. In a task, replace None with your answer, then run the folded
cell below it to check. Each lab is also in the folder "solutions", with every task worked.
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
        versions = {page: handout(page)}
        if pages.is_lab(page):
            versions[f"{page}-solved"] = handout(page, solved=True)
        for name, notebook in versions.items():
            pages.save(notebook, html / "notebooks", name)
            if colab_url(name):
                pages.save(for_colab(notebook), html / "colab", name)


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
        for file in (html / "notebooks" / f"{lab}-solved.ipynb" for lab in labs):
            archive.write(file, f"islr-labs/solutions/{file.name}")
        # Better an older library than one that needs a compiler.
        archive.writestr("islr-labs/requirements.txt", f"--prefer-binary\n./{wheel.name}[labs]\n")
        archive.writestr("islr-labs/README.txt", HOW_TO)


def offer_pdf(pdf: Path, html: Path) -> None:
    """Add the PDF to a built site, and show the links to it."""
    shutil.copy(pdf, html / PDF)
    for file in html.rglob("*.html"):
        text, links = re.subn(rb"<!--pdf (<a .*?</a>)-->", rb"\1", file.read_bytes())
        if links:
            file.write_bytes(text)
