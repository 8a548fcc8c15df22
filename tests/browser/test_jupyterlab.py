"""`python -m tools lab`, in a copy of the repository, as a learner and an author would use it."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools import pages
from tools.notebooks.lint import tidied

PATIENCE = 120_000
LESSON = "book/ch06/ridge"


@pytest.fixture
def lab(browser, tmp_path):
    """JupyterLab's tab, and the folder that it serves."""
    root, home = tmp_path / "clone", tmp_path / "home"
    for name in ("book", "labs", "tools"):
        shutil.copytree(name, root / name, ignore=shutil.ignore_patterns("*.ipynb"))
    for name in ("_toc.yml", "jupytext.toml", "pyproject.toml", "README.md"):
        shutil.copy(name, root)
    (root / f"{LESSON}.md").write_text(tidied(LESSON), encoding="utf-8")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(home))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options.append("--LabApp.extension_manager=readonly")  # It would otherwise ask PyPI.
    command = [sys.executable, "-m", "tools", "lab", *options]
    with subprocess.Popen(command, cwd=root, env=environment, start_new_session=True) as server:
        try:
            wait_until(lambda: list(home.glob("jpserver-*-open.html")))
            with browser.new_context(viewport={"width": 1300, "height": 1000}) as context:
                context.set_default_timeout(PATIENCE)
                tab = context.new_page()
                tab.goto(next(home.glob("jpserver-*-open.html")).as_uri())
                yield tab, root
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def double_click(tab, name):
    tab.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()


def run_all(tab):
    tab.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.locator(".lm-Menu [data-command='runmenu:run-all']").click()


def scroll_to(tab, target):
    """JupyterLab shows only the cells in view, so page round until the target appears."""
    next_screen = """box => {
        const atEnd = box.scrollTop + box.clientHeight + 5 > box.scrollHeight;
        box.scrollTop = atEnd ? 0 : box.scrollTop + 700;
    }"""
    scroller = tab.locator(".jp-Notebook .jp-WindowedPanel-outer")
    wait_until(lambda: target.is_visible() or scroller.evaluate(next_screen))


def test_a_learner_opens_and_runs_a_lab(lab):
    tab, _ = lab
    first = next(filter(pages.is_lab, pages.all_pages()))
    double_click(tab, f"{Path(first).name}.ipynb")
    run_all(tab)
    verdict = tab.locator(".jp-OutputArea-output", has_text="Not answered").first
    scroll_to(tab, verdict)
    expect(verdict).to_be_visible()


def test_an_author_runs_a_lesson_moves_its_slider_and_saves_an_edit(lab):
    tab, root = lab
    markdown = root / f"{LESSON}.md"
    before = markdown.read_text(encoding="utf-8")
    tab.locator(".jp-DirListing-itemText:visible").first.wait_for()
    tab.goto(tab.url.split("/lab")[0] + "/lab/tree/book/ch06")
    double_click(tab, markdown.name)
    tab.locator(".jp-Notebook h1").dblclick()
    tab.locator(".jp-Notebook .cm-content").first.click()
    tab.keyboard.press("Control+Home")
    tab.keyboard.press("End")
    tab.keyboard.type(", edited")
    run_all(tab)

    explorer = tab.locator(".jp-OutputArea-output .explorer").first
    scroll_to(tab, explorer)
    picture = explorer.locator("img").get_attribute("src")
    explorer.get_by_role("slider").click(position={"x": 5, "y": 15})
    explorer.get_by_role("slider").press("ArrowRight")
    expect(explorer.get_by_role("slider")).to_have_value("1")
    expect(explorer.locator("img")).not_to_have_attribute("src", picture)

    tab.locator("[data-command='docmanager:save']:visible").click()
    wait_until(lambda: ", edited" in markdown.read_text(encoding="utf-8"))
    assert markdown.read_text(encoding="utf-8").replace(", edited", "") == before
    assert markdown.with_suffix(".ipynb").exists()


def test_plain_markdown_can_be_saved_from_the_editor_but_not_as_a_notebook(lab):
    tab, root = lab
    before = (root / "README.md").read_bytes()
    tab.locator(".jp-DirListing-itemText:visible").first.wait_for()
    server = tab.url.split("/lab")[0]
    tab.goto(f"{server}/lab/tree/README.md")
    # JupyterLab does not autosave what it shows as read-only.
    expect(tab.get_by_text("notebook is read-only")).to_be_visible(timeout=PATIENCE)

    [token] = [cookie["value"] for cookie in tab.context.cookies() if cookie["name"] == "_xsrf"]
    address, headers = f"{server}/api/contents/README.md", {"X-XSRFToken": token}
    notebook = tab.request.get(f"{address}?type=notebook", headers=headers).json()
    assert tab.request.put(address, data=notebook, headers=headers).status == 403
    assert (root / "README.md").read_bytes() == before
    edit = {"type": "file", "format": "text", "content": "Edited"}
    assert tab.request.put(address, data=edit, headers=headers).ok
    assert (root / "README.md").read_text() == "Edited"
