import re
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from tools import pages
from tools.notebooks.handouts import handout
from tools.notebooks.lint import lint
from tools.notebooks.workbook import fill_workbook

NOTEBOOKS = list(filter(pages.is_notebook, pages.all_pages()))
MYST = re.compile(r"\{[a-z:-]+\}`|^(```|:::)+\{|^\([\w-]+\)=$|^\+\+\+", re.MULTILINE)


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_each_download_is_a_notebook_that_stands_alone(article, page):
    links = article(page).select(".page-downloads a[download]")
    assert len(links) == (2 if pages.is_lab(page) else 1)
    for link in links:
        notebook = nbformat.read((pages.HTML / page).parent / link["href"], as_version=4)
        nbformat.validate(notebook)
        assert notebook.metadata.kernelspec.name == "python3"
        assert not MYST.search(prose(notebook))
        assert re.findall(r"\]\((?!https?:)[^)\s]*[.#][^)\s]*\)", prose(notebook)) == []
    for number in article(page).select(".figure-number"):
        assert f"**{number.text} (" in prose(notebook)


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_a_download_needs_nothing_from_the_cells_that_it_leaves_out(page, tmp_path):
    assert lint([pages.save(handout(page, solved=True), tmp_path, page)], "--select=F821")


def test_links_in_a_download_go_to_the_site_once_it_has_an_address(monkeypatch):
    monkeypatch.setenv("BOOK_SITE_URL", "https://example.org/islr/")
    text = "\n".join(prose(handout(page)) for page in NOTEBOOKS)
    links = re.findall(r"\(https://example.org/islr/([^)#]+)#?([^)]*)\)", text)
    assert any(anchor.startswith("fig-") for _, anchor in links)
    for file, anchor in set(links):
        html = (pages.HTML / file).read_text(encoding="utf-8")
        assert not anchor or f'id="{anchor}"' in html, (file, anchor)


def test_the_wheel_holds_the_whole_package():
    [wheel] = pages.HTML.glob("downloads/*.whl")
    files = [file for file in Path("islr_helpers").rglob("*") if "__pycache__" not in file.parts]
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if name.startswith("islr_helpers/")}
    assert packed == {file.as_posix() for file in files if file.is_file()}


def test_the_zip_holds_the_labs_and_all_that_they_need():
    [wheel] = pages.HTML.glob("downloads/*.whl")
    labs = [Path(page).name for page in NOTEBOOKS if pages.is_lab(page)]
    expected = {wheel.name, "requirements.txt", "README.txt"}
    expected |= {name for lab in labs for name in (f"{lab}.ipynb", f"solutions/{lab}-solved.ipynb")}
    with ZipFile(pages.HTML / "downloads/islr-labs.zip") as archive:
        assert {name.removeprefix("islr-labs/") for name in archive.namelist()} == expected
        assert wheel.name in archive.read("islr-labs/requirements.txt").decode()
        for name in filter(lambda name: name.endswith(".ipynb"), archive.namelist()):
            assert (b'"solution"' in archive.read(name)) == ("/solutions/" in name)


def test_the_workbook_names_the_copies_that_are_out_of_date(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tools.notebooks.workbook.WORKBOOK", tmp_path)
    fill_workbook()
    answered, unmarked, revised, *_ = sorted(path.stem for path in tmp_path.iterdir())
    notebook = pages.load(tmp_path, answered)
    notebook.cells[-1].source = "my_answer = 42"
    pages.save(notebook, tmp_path, answered)
    fill_workbook()
    assert capsys.readouterr().out == ""

    notebook.metadata = {}
    pages.save(notebook, tmp_path, unmarked)
    source = pages.source
    monkeypatch.setattr(pages, "source", lambda page: source(page) + "\nNew." * (revised in page))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    fill_workbook()
    assert re.findall(r"([\w-]+)\.ipynb", capsys.readouterr().out) == [unmarked, revised]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
