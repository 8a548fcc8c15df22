"""These tests open what `make book` built, and are run from the repository's top folder."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tools import pages
from tools.browser import PHONE, chromium, serve, wait_for_fonts

expect.set_options(timeout=30_000)  # For slow CI machines.


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    with serve(pages.HTML) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """A function that opens a page. Script errors, and outside or failed requests, fail."""
    faults = []

    def refuse(route):
        faults.append(f"Outside request: {route.request.url}")
        route.abort()

    def open_page(page, *, phone=False, anchor="", prepare=None, **options):
        settings = PHONE if phone else {"viewport": {"width": 1280, "height": 900}}
        tab = contexts.enter_context(browser.new_context(**settings, **options)).new_page()
        tab.route(lambda url: not url.startswith(site), refuse)
        tab.on("pageerror", lambda error: faults.append(f"Script error: {error}"))
        tab.on("response", lambda r: r.status >= 400 and faults.append(f"Missing: {r.url}"))
        if prepare:
            prepare(tab)
        tab.goto(f"{site}{page}.html{anchor}")
        if options.get("java_script_enabled", True):
            wait_for_fonts(tab)
        return tab

    with ExitStack() as contexts:
        yield open_page
    assert faults == []
