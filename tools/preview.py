"""Build one page by itself, in a folder of its own, and report what an author needs to know."""

import os
from pathlib import Path

from islr_helpers.notebook.publishing import PREVIEW
from tools import checks, pages
from tools.book import build
from tools.checks.numbers import number_faults
from tools.checks.rows import failed_rows
from tools.notebooks.execute import execute, seconds
from tools.notebooks.handouts import handout
from tools.notebooks.lint import lint


def preview(page: str, reuse: bool) -> None:
    page = Path(page).as_posix().removesuffix(".md")
    is_notebook = pages.is_notebook(page)
    folder = pages.preview_folder(page)
    folder.mkdir(parents=True, exist_ok=True)
    (toc := folder / "_toc.yml").write_text(f"format: jb-book\nroot: {page}\n", encoding="utf-8")
    os.environ[PREVIEW] = "1"
    before = os.times()
    build(
        folder / "html",
        external_toc_path=toc.as_posix(),
        whole_book=False,
        reuse_outputs=reuse,
        # The other pages are absent, so links to them cannot resolve.
        suppress_warnings=["myst.domains", "myst.xref_missing", "ref.doc", "ref.ref"],
    )
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    faults = _inspect(page, folder, cpu, reuse) if is_notebook else []
    html = folder / "html" / f"{page}.html"
    print(f"HTML:     {html} ({checks.weight(html) / 1e6:.2f} MB with its pictures)")
    if checks.weight(html) > checks.MOST_BYTES:
        faults.append("The page is over 2 MB: give its explorers fewer or plainer frames")
    for figure in sorted(folder.glob("html/figures/*.png")):
        print(f"Figure:   {figure}")
    if faults:
        raise pages.BuildError("\n".join(["The page is built, but the tests would fail:", *faults]))


def _inspect(page: str, folder: Path, cpu: float, reuse: bool) -> list[str]:
    source = pages.save(pages.runnable(page), folder / "lint", page)
    faults = [] if lint([source]) else ["ruff found faults: see above"]
    notebook = pages.load(folder / "executed", page)
    print(f"Run time: {sum(map(seconds, notebook.cells)):.1f} s ({cpu:.1f} s of CPU with start-up)")
    for cell in sorted(notebook.cells, key=seconds, reverse=True)[:3]:
        print(f"  {seconds(cell):5.1f} s  {cell.source.partition(chr(10))[0][:70]}")
    print(f"Notebook: {folder / 'executed' / page}.ipynb")
    faults += number_faults(pages.as_written(page), notebook) + failed_rows(notebook)
    if pages.is_lab(page):
        faults += checks.failed_checks(notebook, "Correct")
    if pages.is_lab(page) and not reuse:
        pages.save(learner := execute(handout(page)), folder / "learner", page)
        faults += checks.failed_checks(learner, "Not answered")
    return faults
