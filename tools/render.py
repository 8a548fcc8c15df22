"""Turn executed notebooks and static pages into HTML with Jupyter Book."""

import shutil
from pathlib import Path
from typing import Any

from jupyter_book.sphinx import build_sphinx

from tools import pages
from tools.address import repository_url, site_url


def render(names: list[str], toc: str, folder: Path, **settings: Any) -> None:
    """Build `folder`/html from the notebooks in `folder`/executed. Warnings are errors."""
    # Sphinx gets a folder of its own, so that it sees one format of each page and nothing else.
    staged = pages.empty(folder / "source")
    for page in names:
        if pages.is_notebook(page):
            pages.save(pages.load(folder / "executed", page), staged, page)
        else:
            (staged / page).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(f"{page}.md", staged / f"{page}.md")
    shutil.copytree("book/_static", staged / "book/_static")
    (staged / "_toc.yml").write_text(toc, encoding="utf-8")
    failed = build_sphinx(
        staged,
        pages.empty(folder / "html"),
        doctreedir=staged / "_build",
        noconfig=True,
        path_config=Path("_config.yml").resolve(),
        confoverrides={"latex_individualpages": False} | _links() | settings,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if failed:
        raise pages.BuildError("Jupyter Book reported a fault: see above.")


def _links() -> dict[str, Any]:
    settings: dict[str, Any] = {"html_baseurl": site_url() and f"{site_url()}/"}
    if repository_url():
        settings["html_theme_options"] = {
            "repository_url": repository_url(),
            "use_repository_button": True,
            "use_issues_button": True,
            "use_edit_page_button": True,
        }
    return settings
