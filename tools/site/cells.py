"""Rewrite an executed notebook before MyST reads it: figures, tables and folded solutions."""

from collections.abc import Iterator
from itertools import count, groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from islr_helpers.notebook.publishing import MIME
from tools.pages import anchor, is_notebook

from .markup import KINDS, badge, to_root
from .pictures import picture_html, write_files, write_thumbnail
from .prose import add_target


class PageError(SphinxError):
    category = "Fault in a page"


def dress_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    if not is_notebook(docname):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    shown = [cell for cell in notebook.cells if not {"check", "remove-cell"} & _tags(cell)]
    unnumbered = (f"{Path(docname).name}-{i}" for i in count(1))
    notebook.cells = []
    for is_solution, group in groupby(shown, key=lambda cell: "solution" in _tags(cell)):
        cells = [new for cell in group for new in _dress(app, docname, cell, unnumbered)]
        if is_solution:
            opening = new_markdown_cell('<details class="solution"><summary>Solution</summary>')
            cells = [opening, *cells, new_markdown_cell("</details>")]
        notebook.cells += cells
    source[0] = nbformat.writes(notebook)


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _dress(app: Sphinx, page: str, cell: NotebookNode, names: Iterator[str]) -> list[NotebookNode]:
    """The cell, followed by its captioned figure or table if it has one."""
    folder, root = Path(app.outdir, "figures"), to_root(page)
    if "table" in cell.metadata:
        about = _about(page, cell.metadata.table, ["number", "title", "caption"])
        table = " ".join(_take(page, cell, "text/html")["text/html"].split())
        body = f'{_caption("Table", about)}\n<div class="table-scroll">{table}</div>'
        return [cell, _figure(app, "table", about, body)]
    if "figure" in cell.metadata:
        about = _about(page, cell.metadata.figure, ["alt"])
        numbered = "number" in about
        name = anchor("figure", about.number) if numbered else next(names)
        data = _take(page, cell, MIME)[MIME]
        write_files(data, folder / name)
        if numbered:
            write_thumbnail(folder / name)
        picture = picture_html(data, f"{root}figures/{name}", about.alt)
        links = " ".join(
            f'<a href="{root}figures/{name}.{form.lower()}" download>{form}</a>'
            for form in ("SVG", "PNG")
        )
        links = f'<p class="figure-downloads">Download {links}</p>' if numbered else ""
        body = f"{picture}\n{_caption('Figure', about, links)}"
        return [cell, _figure(app, "fig", about, body)]
    for output in cell.get("outputs", []):
        if data := output.get("data", {}).get(MIME):
            write_files(data, folder / (name := next(names)))
            alt = "The plot that the code above draws"
            output.data = {"text/html": picture_html(data, f"{root}figures/{name}", alt)}
    return [cell]


def _about(page: str, about: NotebookNode, needed: list[str]) -> NotebookNode:
    """A cell's `figure` or `table` metadata, checked."""
    if "number" in about:
        needed = [*needed, "title", "caption"]
        if not isinstance(about.number, str):  # YAML reads 6.10 as 6.1.
            raise PageError(f"{page}: put the number {about.number} in quotes.")
        if about.get("kind") not in KINDS:
            raise PageError(f"{page}: the kind of {about.number} must be one of {list(KINDS)}.")
    if missing := [key for key in needed if not about.get(key)]:
        raise PageError(f"{page}: {missing} missing from {about}.")
    return about


def _take(page: str, cell: NotebookNode, mime: str) -> NotebookNode:
    """Remove the cell's one output of this type, and return its data."""
    found = [output for output in cell.outputs if mime in output.get("data", {})]
    if len(found) != 1:
        raise PageError(f"{page}: expected one {mime}, got {len(found)}, from:\n{cell.source}")
    cell.outputs.remove(found[0])
    return found[0].data


def _caption(word: str, about: NotebookNode, links: str = "") -> str:
    heading = []
    if "number" in about:
        heading.append(f'<span class="figure-number">{word} {about.number}</span>')
    if "title" in about:
        heading.append(f'<strong class="figure-title">{about.title.strip()}</strong>')
    if "number" in about:
        heading.append(badge(about.kind))
    # Between blank lines, MyST reads Markdown and maths even inside HTML.
    parts = [" ".join(heading), about.get("caption", ""), links]
    return "\n\n".join(["<figcaption>", *parts, "</figcaption>"]) if any(parts) else ""


def _figure(app: Sphinx, prefix: str, about: NotebookNode, body: str) -> NotebookNode:
    identity = ""
    if "number" in about:
        name = anchor(prefix, about.number)
        add_target(app, name)
        identity = f' id="{name}"'
    return new_markdown_cell(f'<figure class="book-figure"{identity}>\n{body}\n</figure>')
