"""A page as the notebook that a reader downloads, which must stand alone."""

import posixpath
import re
from functools import cache

from docutils.nodes import make_id
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools import pages
from tools.address import site_url

# A link into the book: [text](page.md), [text](page.md#section) or [text](#fig-6-6).
LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\((?=[^)])([\w./-]+\.md)?(#[\w.-]+)?\)")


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
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(lambda link: _relink(link, page), cell.source)
    notebook.cells = cells
    return notebook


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
        if anchor == f"#{default_slugify(heading)}":
            anchor = f"#{make_id(heading)}"
    return f"[{words}]({site_url()}/{page}.html{anchor})"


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
