"""The build itself, tried on a book of one page."""

import os
import shutil
import subprocess
import sys

import pytest
from jupytext import TextFileContentsManager
from nbformat.sign import MemorySignatureStore, NotebookNotary

from tools import pages
from tools.notebooks.lint import tidied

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


@pytest.fixture
def build(tmp_path):
    for name in ("_config.yml", "conftest.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(name, tmp_path)
    for name in ("book/_static", "islr_helpers", "tools"):
        shutil.copytree(name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")

    def run(code="pass", prose="Some words.", **settings):
        (tmp_path / "book/index.md").write_text(PAGE.format(code=code, prose=prose))
        unset = {"BOOK_REPOSITORY_URL": "", "BOOK_SITE_URL": ""}
        return subprocess.run(
            [sys.executable, "-m", "tools", "book"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)} | unset | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, "ZeroDivisionError"),
        ({"code": "import warnings\nwarnings.warn('Take care')"}, "UserWarning: Take care"),
        ({"prose": "See [Figure 9.9](#fig-9-9)."}, "not found: 'fig-9-9'"),
    ],
)
def test_a_fault_fails_the_build(build, fault, message):
    result = build(**fault)
    assert result.returncode != 0
    assert message in result.stdout


def test_each_build_runs_a_page_once_afresh_and_touches_no_source(build, tmp_path):
    twin, runs = tmp_path / "book/index.ipynb", tmp_path / "runs"
    twin.write_text("the author's own")
    code = f"""\
from tqdm import tqdm
from islr_helpers.added import WORD
for _ in tqdm([1]), open({str(runs)!r}, "a").write("ran "):
    print(WORD)"""
    repository = "https://github.com/someone/islr"
    for word, address in (("aardvark", ""), ("zebra", repository)):
        (tmp_path / "islr_helpers/added.py").write_text(f"WORD = {word!r}")
        result = build(code, BOOK_REPOSITORY_URL=address)
        assert result.returncode == 0, result.stdout
        html = (tmp_path / "_build/html/book/index.html").read_text(encoding="utf-8")
        assert word in html and "it/s" not in html
        assert ("github.com" in html) == bool(address)
    assert f'"{repository}/edit/main/book/index.md"' in html
    assert runs.read_text() == "ran ran "
    assert twin.read_text() == "the author's own"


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
