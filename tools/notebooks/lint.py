"""Check the notebooks' code with ruff, and keep their Markdown as jupytext would write it."""

import subprocess
import sys
from pathlib import Path

import jupytext
from jupytext.config import load_jupytext_config

from tools import pages


def lint(paths: list[Path], *options: str) -> bool:
    # A solution defines again what its starter defined, which F811 forbids.
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--extend-ignore=F811"]
    return subprocess.run([*command, *options, *paths]).returncode == 0


def tidied(page: str) -> str:
    """The page as a save in JupyterLab would leave it."""
    config = load_jupytext_config(str(Path(f"{page}.md").resolve()))
    notebook = jupytext.reads(pages.source(page), fmt="md:myst", config=config)
    notebook.metadata["kernelspec"] = pages.KERNEL
    return jupytext.writes(notebook, fmt="md:myst", config=config)


def lint_pages() -> None:
    names = list(filter(pages.is_notebook, pages.all_pages()))
    folder = pages.empty(pages.BUILD / "lint")
    if not lint([pages.save(pages.runnable(page), folder, page) for page in names]):
        raise pages.BuildError("ruff found faults in the notebooks: see above.")
    if untidy := [page for page in names if tidied(page) != pages.source(page)]:
        raise pages.BuildError(f"Run `make format`, which would tidy {', '.join(untidy)}.")


def format_pages() -> None:
    for page in filter(pages.is_notebook, pages.all_pages()):
        if (text := tidied(page)) != pages.source(page):
            Path(f"{page}.md").write_text(text, encoding="utf-8", newline="\n")
