"""A page as the notebook that a reader downloads, which must stand alone."""

import hashlib
import posixpath
import re
from copy import deepcopy
from functools import cache

from docutils.nodes import make_id
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools import pages
from tools.address import site_url, wheel_path

# A link into the book: [text](page.md), [text](page.md#section) or [text](#fig-6-6).
LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\((?=[^)])([\w./-]+\.md)?(#[\w.-]+)?\)")
EDITION = "islr_companion_edition"
INSTALL = """\
# Where the book's package is missing, as on Colab, this installs it.
from importlib.util import find_spec

if not find_spec("islr_helpers"):
    %pip install --quiet {}"""


def handout(page: str, *, solved: bool = False) -> NotebookNode:
    """The page with its captions as text and no dead links; a lab's solutions only if `solved`."""
    notebook = pages.read(page)
    dropped = {"remove-cell"} if solved or not pages.is_lab(page) else {"remove-cell", "solution"}
    cells = []
    for cell in notebook.cells:
        if dropped & set(pages.tags(cell)):
            continue
        if {"check", "hide-input"} & set(pages.tags(cell)):
            cell.metadata["jupyter"] = {"source_hidden": True}
        cells.append(cell)
        if caption := _caption(cell):
            cells.append(new_markdown_cell(caption))
    # By this, `make lab` can tell that a learner's copy is out of date, whatever they typed in it.
    text = "\n".join(cell.source for cell in cells)
    notebook.metadata[EDITION] = hashlib.sha256(text.encode()).hexdigest()[:12]
    if site_url():
        cells.insert(0, _install_cell(cells))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(lambda link: _relink(link, page), cell.source)
    notebook.cells = cells
    return notebook


def for_colab(notebook: NotebookNode) -> NotebookNode:
    """The handout with its folded cells as forms, the only cells that Colab folds."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["cellView"] = "form"
            has_title = cell.source.startswith("# ")
            rest = cell.source.removeprefix("# ") if has_title else f"Run this cell\n{cell.source}"
            cell.source = f"# @title {rest}"
    return notebook


def _install_cell(cells: list[NotebookNode]) -> NotebookNode:
    needed = [f'"{site_url()}/{wheel_path()}"']
    if any("statsmodels" in cell.source for cell in cells if cell.cell_type == "code"):
        needed.append("statsmodels")
    return new_code_cell(INSTALL.format(" ".join(needed)))


def _caption(cell: NotebookNode) -> str:
    name = "table" if "table" in cell.metadata else "figure"
    about = cell.metadata.get(name, {})
    number = f"{name.title()} {about['number']} ({about['kind']})" if "number" in about else ""
    heading = ". ".join(filter(None, [number, about.get("title", "").rstrip(".")]))
    return f"**{heading}.** {about.get('caption', '')}" if heading else about.get("caption", "")


def _relink(link: re.Match[str], page: str) -> str:
    """Point a link at the published site or, where there is none, keep only its words."""
    words, file, anchor = link.groups("")
    if not site_url():
        return words
    if file:
        page = posixpath.normpath(posixpath.join(posixpath.dirname(page), file.removesuffix(".md")))
    else:
        page = _homes().get(anchor, page)
    # MyST and Sphinx spell a heading's anchor differently if it holds punctuation.
    for heading in re.findall(r"^#+ (.+)", pages.source(page), re.MULTILINE):
        if anchor and _letters(anchor) == _letters(heading):
            anchor = f"#{make_id(heading)}"
    return f"[{words}]({site_url()}/{page}.html{anchor})"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


@cache
def _homes() -> dict[str, str]:
    """The page of each numbered figure, table and equation, by its anchor."""
    homes: dict[str, str] = {}
    for page in filter(pages.is_notebook, pages.all_pages()):
        for cell in pages.read(page).cells:
            found = [("eq", number) for number in re.findall(r"\\tag\{(.+?)\}", cell.source)]
            for key, prefix in (("figure", "fig"), ("table", "table")):
                if "number" in cell.metadata.get(key, {}):
                    found.append((prefix, str(cell.metadata[key]["number"])))
            homes |= {f"#{pages.anchor(prefix, number)}": page for prefix, number in found}
    return homes
