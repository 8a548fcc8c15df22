"""Let `pytest --nbmake book labs` run the pages, which are notebooks kept as Markdown."""

from pathlib import Path


def pytest_addoption(parser):
    parser.addoption("--executed", type=Path, help="with --nbmake, keep the results in this folder")


def pytest_configure(config):
    # Only on request, so that the package's tests need none of the book's tools.
    if config.getoption("nbmake", False):
        config.pluginmanager.import_plugin("tools.notebooks.pytest_plugin")
