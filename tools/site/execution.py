"""Execute the notebooks while Sphinx reads them, and hand it each one in place of its Markdown."""

import os
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from joblib import cpu_count
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools import pages
from tools.notebooks.execute import expected_cost


class _Run:
    """`pytest --nbmake` in the background, which saves each notebook as it passes."""

    def __init__(self, names: list[str], folder: Path) -> None:
        command = [sys.executable, "-m", "pytest", "-q", "--no-header", "--show-capture=no"]
        command += ["-p", "no:cacheprovider", "-p", "nbmake.pytest_plugin", "--nbmake"]
        if len(names) > 2:
            # The extra worker uses the time in which the others wait for a kernel.
            workers = min(cpu_count() + 1, len(names), 8)
            command += ["-p", "xdist.plugin", f"-n={workers}", "--maxschedchunk=1", "--durations=0"]
        command += [f"--executed={folder}", *(f"{page}.md" for page in names)]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
        environment["PYTHONIOENCODING"] = "utf-8"
        self.log = folder.with_name("nbmake.log")
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def wait(self, until: Path | None = None) -> None:
        while self.process.poll() is None:
            if until and until.exists():
                return
            time.sleep(0.05)
        if self.process.returncode:
            # Jupyter Book would bury an exception under two tracebacks.
            sys.exit(f"{self.log.read_text('utf-8', 'replace')}\nA notebook failed: see above.")


_runs: dict[Sphinx, _Run] = {}


def executed(app: Sphinx, page: str) -> NotebookNode:
    """The page with its outputs. This waits until it has run."""
    if app in _runs:
        _runs[app].wait(until=_folder(app) / f"{page}.ipynb")
    return pages.load(_folder(app), page)


def notebook_pages(app: Sphinx) -> list[str]:
    """The pages of this build that are notebooks, in the order of the table of contents."""
    return list(filter(pages.is_notebook, app.config.external_site_map))


def start(app: Sphinx) -> None:
    names = notebook_pages(app)
    if app.config.reuse_outputs:
        names = [page for page in names if not _reuse(page, _folder(app))]
    else:
        pages.empty(_folder(app))
    if names:
        _runs[app] = _Run(names, _folder(app))


def order_reading(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Read the notebooks in the order in which they run, and then the pages that gather them."""
    docnames.sort(
        key=lambda page: (not pages.is_notebook(page), -expected_cost(Path(f"{page}.md")))
    )


def supply_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    if pages.is_notebook(docname):
        source[0] = nbformat.writes(executed(app, docname))


def read_page(text: str) -> NotebookNode:
    """MyST-NB's reader for `.md`, which gets an executed notebook or a page without code."""
    if text.startswith('{\n "cells"'):
        return nbformat.reads(text, as_version=4)
    return read_myst_markdown_notebook(text, add_source_map=True)


def finish(app: Sphinx, env: BuildEnvironment) -> None:
    if app in _runs:
        _runs.pop(app).wait()


def abandon(app: Sphinx, error: Exception | None) -> None:
    """Stop the notebooks of a build that failed before they had all run."""
    if app in _runs:
        process = _runs.pop(app).process
        process.terminate()
        process.wait()


def _folder(app: Sphinx) -> Path:
    return Path(app.outdir).with_name(pages.EXECUTED.name)


def _reuse(page: str, folder: Path) -> bool:
    """Put the outputs of the page's last run, if it had one, under its present prose."""
    if not (folder / f"{page}.ipynb").exists():
        return False
    notebook = pages.runnable(page)
    now, then = (
        [cell for cell in version.cells if cell.cell_type == "code"]
        for version in (notebook, pages.load(folder, page))
    )
    if [cell.source for cell in now] != [cell.source for cell in then]:
        print(f"The code of {page} has changed. Showing the page as it last ran.")
        return True
    for cell, run in zip(now, then, strict=True):
        cell.update(outputs=run.outputs, execution_count=run.execution_count)
        cell.metadata["execution"] = run.metadata.get("execution", {})
    notebook.metadata = pages.load(folder, page).metadata
    pages.save(notebook, folder, page)
    return True
