"""The files that the site offers beside its pages."""

from pathlib import Path

from tools import pages
from tools.handouts import handout


def write_notebooks(names: list[str], html: Path) -> None:
    for page in filter(pages.is_notebook, names):
        pages.save(handout(page), html / "notebooks", page)
        if pages.is_lab(page):
            pages.save(handout(page, solved=True), html / "notebooks", f"{page}-solved")
