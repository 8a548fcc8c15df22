"""Under `pytest --nbmake`, each Markdown page that is a notebook is one test."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import pytest

from tools import pages
from tools.notebooks.execute import execute, expected_cost


class PageFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        run = PageRun.from_parent(self, name=self.path.stem)
        # The page's own warnings fail it through stderr. Those of Jupyter's client should not.
        run.add_marker(pytest.mark.filterwarnings("default"))
        yield run


class PageRun(pytest.Item):
    def runtest(self) -> None:
        option = self.config.option
        page = self.path.relative_to(self.config.rootpath).with_suffix("").as_posix()
        try:
            with chdir(self.config.rootpath):
                notebook = pages.runnable(page)
            notebook = execute(notebook, timeout=option.nbmake_timeout, kernel=option.nbmake_kernel)
        except pages.BuildError as fault:
            raise pytest.fail.Exception(str(fault), pytrace=False) from None
        if option.executed:
            pages.save(notebook, option.executed, page)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[0]


def _is_page(path: Path) -> bool:
    return path.suffix == ".md" and path.is_file() and pages.is_notebook(str(path.with_suffix("")))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> PageFile | None:
    return PageFile.from_parent(parent, path=file_path) if _is_page(file_path) else None


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Leave out the twin that JupyterLab saves beside a page, which may be out of date."""
    is_twin = collection_path.suffix == ".ipynb" and _is_page(collection_path.with_suffix(".md"))
    return is_twin or None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Start with the longest, so that no core waits long for another at the end."""
    items.sort(
        key=lambda item: expected_cost(item.path) if isinstance(item, PageRun) else 0, reverse=True
    )
