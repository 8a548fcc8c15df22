"""These tests read what `make book` built, and are run from the repository's top folder."""

from functools import cache

import pytest
from bs4 import BeautifulSoup

from tools import pages


@pytest.fixture(scope="session")
def article():
    """A function that gives the content of a built page."""

    @cache
    def read(page):
        html = (pages.HTML / f"{page}.html").read_text(encoding="utf-8")
        return BeautifulSoup(html, "html.parser").article

    return read


@pytest.fixture(scope="session")
def everywhere(article):
    """A function that gives the page and the element for each match of a selector in the book."""
    return lambda selector: [
        (page, element) for page in pages.all_pages() for element in article(page).select(selector)
    ]
