"""The pages of the book, and where the build keeps its copies of them.

A page is named as in `_toc.yml`, such as "book/ch06/ridge". Paths are relative to the
repository's top folder.
"""

import shutil
from pathlib import Path

import jupytext
import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tools.notebooks.attempts import record_checks
from tools.ties.notebook import with_tie_cells, without_ties

BUILD = Path("_build")
HTML = BUILD / "html"
EXECUTED = BUILD / "executed"
LEARNER = BUILD / "learner"

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


class BuildError(Exception):
    """A fault in the book, which needs a message but no traceback."""


def all_pages() -> list[str]:
    toc = yaml.safe_load(Path("_toc.yml").read_text(encoding="utf-8"))
    chapters = [chapter for part in toc.get("parts", []) for chapter in part["chapters"]]
    return [toc["root"], *(chapter["file"] for chapter in chapters)]


def source(page: str) -> str:
    path = Path(f"{page}.md")
    if not path.is_file():
        raise BuildError(f"There is no page {path}.")
    return path.read_text(encoding="utf-8")


def is_notebook(page: str) -> bool:
    text = source(page)
    return text.startswith("---") and "kernelspec:" in text.split("\n---", 1)[0]


def is_lab(page: str) -> bool:
    return page.startswith("labs/")


def is_lesson(page: str) -> bool:
    return page.startswith(("book/ch02/", "book/ch06/", "book/beyond/")) and is_notebook(page)


def deck(lesson: str) -> str:
    """The file of a lesson's slides, from the site's root."""
    return f"slides/{Path(lesson).name}.html"


def preview_folder(page: str) -> Path:
    """Where `make page` builds it."""
    return BUILD / "page" / Path(page).name


def anchor(prefix: str, number: str) -> str:
    """The id of a numbered figure, table or equation, such as "fig-6-6"."""
    return f"{prefix}-{number.replace('.', '-')}"


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def as_written(page: str) -> NotebookNode:
    """The page as a notebook with no outputs, and no pairing with its Markdown."""
    notebook = jupytext.reads(source(page), fmt="md:myst")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    return notebook


def read(page: str) -> NotebookNode:
    """The notebook that readers get, which has no ties in its prose."""
    return without_ties(as_written(page))


def runnable(page: str) -> NotebookNode:
    """The notebook that the build executes and the linter reads."""
    return record_checks(with_tie_cells(_with_downloads(as_written(page))))


def _with_downloads(notebook: NotebookNode) -> NotebookNode:
    """A kernel sees no metadata, so a hidden cell tells it that a numbered figure is next."""
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if "number" in cell.metadata.get("figure", {}):
            request = new_code_cell("%offer_downloads png svg", metadata={"tags": ["remove-cell"]})
            notebook.cells.insert(place, request)
    return notebook


def load(folder: Path, page: str) -> NotebookNode:
    return nbformat.read(folder / f"{page}.ipynb", as_version=4)


def save(notebook: NotebookNode, folder: Path, page: str) -> Path:
    path = folder / f"{page}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    # In one step, since a build reads each executed notebook as soon as it is there.
    nbformat.write(notebook, partial := path.with_suffix(".partial"))
    partial.replace(path)
    return path


def empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder
