"""Build the whole book from nothing, so that no result can be stale."""

import shutil
from pathlib import Path

from tools import pages
from tools.notebooks.execute import execute
from tools.render import render
from tools.site.downloads import write_labs_zip, write_notebooks


def build_book() -> None:
    names = pages.all_pages()
    for folder in (pages.HTML, pages.EXECUTED, pages.LEARNER):
        shutil.rmtree(folder, ignore_errors=True)
    notebooks = filter(pages.is_notebook, names)
    execute([pages.save(pages.read(page), pages.EXECUTED, page) for page in notebooks])
    render(names, Path("_toc.yml").read_text(encoding="utf-8"), pages.BUILD)
    write_notebooks(names, pages.HTML)
    write_labs_zip(list(filter(pages.is_lab, names)), pages.HTML)
    print(f"The book is at {pages.HTML / 'index.html'}")


def run_learner_labs() -> None:
    """Execute the labs just as the built site offers them, with nothing filled in."""
    labs = filter(pages.is_lab, pages.all_pages())
    offered = pages.HTML / "notebooks"
    execute([pages.save(pages.load(offered, lab), pages.LEARNER, lab) for lab in labs])
