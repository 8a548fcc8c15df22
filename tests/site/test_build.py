"""The build itself, tried on a book of one page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupytext import TextFileContentsManager
from nbformat.sign import MemorySignatureStore, NotebookNotary

from tools import pages
from tools.notebooks.lint import tidied
from tools.site.downloads import offer_pdf

PAGE = """\
---
jupytext:
  text_representation:
    extension: .md
    format_name: myst
    format_version: 0.13
kernelspec:
  display_name: Python 3 (ipykernel)
  language: python
  name: python3
---

# A page

{prose}

```{{code-cell}} ipython3
{code}
```
"""


JUPYTER_BOOK = [shutil.which("jupyter-book", path=Path(sys.executable).parent), "build"]
NBMAKE = [sys.executable, "-m", "pytest", "--nbmake", "book"]


@pytest.fixture
def clone(tmp_path):
    """A copy of the project with no page and no compiled kernel, in a folder with a space."""
    root = tmp_path / "my clone"
    for name in ("book/_static", "book/_templates", "islr_helpers", "tools"):
        shutil.copytree(name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("_config.yml", "conftest.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(name, root)
    (root / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")
    return root


@pytest.fixture
def build(clone):
    def run(code="pass", prose="Some words.", command=(*JUPYTER_BOOK, "."), cwd=clone, **settings):
        (clone / "book/index.md").write_text(PAGE.format(code=code, prose=prose))
        unset = {"BOOK_REPOSITORY_URL": "", "BOOK_SITE_URL": ""}
        return subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": str(clone)} | unset | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    return run


def built(clone):
    return (clone / "_build/html/book/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, "ZeroDivisionError"),
        ({"code": "import warnings\nwarnings.warn('Take care')"}, "UserWarning: Take care"),
        ({"prose": "See [Figure 9.9](#fig-9-9)."}, "not found: 'fig-9-9'"),
        ({"prose": r"Let $\lamda$ grow."}, r"Undefined control sequence: \lamda"),
    ],
)
def test_a_fault_fails_the_build(build, fault, message):
    result = build(**fault)
    assert result.returncode != 0
    assert message in result.stdout
    assert "sphinx/application.py" not in result.stdout


def test_each_build_runs_a_page_once_afresh_and_touches_no_source(build, clone):
    twin, runs = clone / "book/index.ipynb", clone / "runs"
    twin.write_text("the author's own")
    code = f"""\
from tqdm import tqdm
from islr_helpers.added import WORD
for _ in tqdm([1]), open({str(runs)!r}, "a").write("ran "):
    print(WORD)"""
    for word in ("aardvark", "zebra"):
        (clone / "islr_helpers/added.py").write_text(f"WORD = {word!r}")
        result = build(code)
        assert result.returncode == 0, result.stdout
        assert word in built(clone) and "it/s" not in built(clone)
        left_over = clone / "_build/html/removed.html"
        assert not left_over.exists()
        left_over.touch()
    assert runs.read_text() == "ran ran "

    result = build(code, "New words.", [sys.executable, "-m", "tools", "book", "--reuse"])
    assert result.returncode == 0, result.stdout
    assert "New words." in built(clone) and "zebra" in built(clone)
    assert runs.read_text() == "ran ran "
    assert twin.read_text() == "the author's own"


def test_a_first_build_from_another_folder_links_to_nothing_that_is_not_there(build, clone):
    code = """\
import islr_helpers as isl
credit = isl.load("Credit")
isl.best_subset(credit.drop(columns="Balance"), credit["Balance"])"""
    result = build(code, command=[*JUPYTER_BOOK, clone.name], cwd=clone.parent)
    assert result.returncode == 0, result.stdout
    assert "compiling" not in built(clone)
    assert (clone / "_build/html/downloads/islr-labs.zip").exists()
    assert [link for link in links(clone) if re.search("github|colab|pdf", link)] == []

    (pdf := clone / "printed.pdf").write_text("a book")
    offer_pdf(pdf, clone / "_build/html")
    [link] = [link for link in links(clone) if link.endswith(".pdf")]
    assert (clone / "_build/html/book" / link).read_text() == "a book"


def links(clone):
    return [link["href"] for link in BeautifulSoup(built(clone), "html.parser").select("a[href]")]


def test_with_its_addresses_a_page_links_to_its_markdown_and_to_colab(build, clone):
    repository, site = "https://github.com/someone/islr", "https://someone.github.io/islr"
    result = build(BOOK_REPOSITORY_URL=repository, BOOK_SITE_URL=site)
    assert result.returncode == 0, result.stdout
    assert f"{repository}/edit/main/book/index.md" in links(clone)
    colab = "https://colab.research.google.com/github/someone/islr/blob/colab-notebooks"
    assert f"{colab}/book/index.ipynb" in links(clone)
    first = nbformat.read(clone / "_build/html/colab/book/index.ipynb", as_version=4).cells[0]
    [wheel] = clone.glob("_build/html/downloads/*.whl")
    assert f"{site}/downloads/{wheel.name}" in first.source


@pytest.mark.parametrize(("code", "summary"), [("pass", " 1 passed"), ("1 / 0", " 1 failed")])
def test_nbmake_runs_a_page_but_not_its_twin_nor_plain_markdown(build, clone, code, summary):
    (clone / "book/index.ipynb").write_text("the author's own")
    (clone / "book/plain.md").write_text("# No code here")
    result = build(code, command=NBMAKE)
    assert f"={summary} in" in result.stdout, result.stdout


@pytest.mark.parametrize("page", list(filter(pages.is_notebook, pages.all_pages())))
def test_saving_the_paired_notebook_changes_only_what_was_edited(page, tmp_path):
    markdown = tmp_path / f"{page}.md"
    markdown.parent.mkdir(parents=True)
    markdown.write_text(before := tidied(page), encoding="utf-8")
    shutil.copy("jupytext.toml", tmp_path)
    jupyter = TextFileContentsManager(root_dir=str(tmp_path))
    jupyter.notary = NotebookNotary(store_factory=MemorySignatureStore, secret=b"for this test")
    jupyter.save(jupyter.get(f"{page}.md", type="notebook"), f"{page}.md")

    twin = jupyter.get(f"{page}.ipynb")
    twin["content"].cells[0].source = twin["content"].cells[0].source.replace("# ", "# New: ", 1)
    twin["content"].cells[1].metadata["scrolled"] = True
    jupyter.save(twin, f"{page}.ipynb")
    assert markdown.read_text(encoding="utf-8") == before.replace("\n# ", "\n# New: ", 1)
