"""Build one page by itself, in a folder of its own, and report what an author needs to know."""

import os
from pathlib import Path

from tools import checks, pages
from tools.notebooks.execute import execute, seconds
from tools.notebooks.handouts import handout
from tools.notebooks.lint import lint
from tools.render import render
from tools.site.downloads import write_notebooks


def preview(page: str) -> None:
    page = page.removesuffix(".md")
    is_notebook = pages.is_notebook(page)
    folder = pages.empty(pages.BUILD / "page" / Path(page).name)
    faults = _run(page, folder) if is_notebook else []
    # The other pages are absent, so links to them cannot resolve.
    quiet = ["myst.domains", "myst.xref_missing", "ref.doc", "ref.ref"]
    render([page], f"format: jb-book\nroot: {page}\n", folder, suppress_warnings=quiet)
    write_notebooks([page], folder / "html")
    html = folder / "html" / f"{page}.html"
    print(f"HTML:     {html} ({checks.weight(html) / 1e6:.2f} MB with its pictures)")
    if checks.weight(html) > checks.MOST_BYTES:
        faults.append("The page is over 2 MB: give its explorers fewer or plainer frames")
    for figure in sorted(folder.glob("html/figures/*.png")):
        print(f"Figure:   {figure}")
    if faults:
        raise pages.BuildError("\n".join(["The page is built, but the tests would fail:", *faults]))


def _run(page: str, folder: Path) -> list[str]:
    path = pages.save(pages.read(page), folder / "executed", page)
    faults = [] if lint([path]) else ["ruff found faults: see above"]
    before = os.times()
    execute([path])
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    notebook = pages.load(folder / "executed", page)
    print(f"Run time: {sum(map(seconds, notebook.cells)):.1f} s ({cpu:.1f} s of CPU with start-up)")
    for cell in sorted(notebook.cells, key=seconds, reverse=True)[:3]:
        print(f"  {seconds(cell):5.1f} s  {cell.source.partition(chr(10))[0][:70]}")
    print(f"Notebook: {path}")
    faults += checks.unsupported_numbers(notebook) + checks.failed_rows(notebook)
    if pages.is_lab(page):
        execute([pages.save(handout(page), folder / "learner", page)])
        faults += checks.failed_checks(notebook, "Correct")
        faults += checks.failed_checks(pages.load(folder / "learner", page), "Not answered")
    return faults
