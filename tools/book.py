"""Run Jupyter Book as `jupyter-book build .` does. The extension, `tools.site`, does the rest."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from joblib import cpu_count
from jupyter_book.sphinx import build_sphinx

from tools import pages
from tools.notebooks.execute import execute


def build(html: Path, **settings: Any) -> None:
    failed = build_sphinx(
        Path.cwd(),
        html,
        noconfig=True,
        path_config=Path("_config.yml").resolve(),
        confoverrides={"latex_individualpages": False} | settings,
        quiet=True,
    )
    if failed:
        raise pages.BuildError("Jupyter Book reported a fault: see above.")


def build_book(reuse: bool) -> None:
    build(pages.HTML, reuse_outputs=reuse)
    print(f"The book is at {pages.HTML / 'index.html'}")


def run_learner_labs() -> None:
    """Execute the labs just as the built site offers them, with nothing filled in."""
    labs = list(filter(pages.is_lab, pages.all_pages()))
    pages.empty(pages.LEARNER)
    with ProcessPoolExecutor(min(cpu_count(), len(labs))) as pool:
        list(pool.map(_run_learner_lab, labs))


def _run_learner_lab(lab: str) -> None:
    try:
        pages.save(execute(pages.load(pages.HTML / "notebooks", lab)), pages.LEARNER, lab)
    except pages.BuildError as fault:
        raise pages.BuildError(f"{lab}, with nothing filled in: {fault}") from None
