import re
from urllib.parse import unquote, urlsplit

import pytest

from tools import checks, pages

PAGES = pages.all_pages()


@pytest.mark.parametrize("page", PAGES)
def test_a_page_weighs_at_most_2_mb(page):
    assert checks.weight(pages.HTML / f"{page}.html") <= checks.MOST_BYTES


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_lead_somewhere(article, page):
    here = pages.HTML / f"{page}.html"
    for link in article(page).select("a[href]"):
        url = urlsplit(link["href"])
        if url.scheme:
            continue
        target = (here.parent / url.path if url.path else here).resolve()
        assert target.is_file(), link
        if url.fragment:
            name = target.relative_to(pages.HTML.resolve()).with_suffix("").as_posix()
            found = article(name).find(id=unquote(url.fragment))
            assert found, link


@pytest.mark.parametrize("page", PAGES)
def test_no_markup_is_left_raw(article, page):
    prose = [
        text
        for text in article(page).find_all(string=True)
        if not text.find_parent(["pre", "code", "style"])
        and not text.find_parent(class_=["math", "cell_output", "sig"])
    ]
    assert [text for text in prose if re.search(r"\*\*|\]\(|\$\$|\\[a-z]{3}", text)] == []


@pytest.mark.parametrize("page", PAGES)
def test_the_package_is_never_installed_by_bare_name(article, page):
    assert not re.search(r"pip install\s+[\"']?islr[-_]helpers(?!-\d)", article(page).text)
