from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from PIL import Image

from tools import pages

NUMBERS = [f"2.{i}" for i in range(1, 18)] + [f"6.{i}" for i in range(1, 25)]
KINDS = {
    "exact": "6.1 6.2 6.4 6.6 6.10 6.11 6.12",
    "same set-up": "2.2 2.9 2.10 2.11 2.12 6.3 6.14 6.15 6.16 6.17 6.20",
    "diagram": "2.7 2.14 6.7",
}


def kind_of(number):
    return next((kind for kind, numbers in KINDS.items() if number in numbers.split()), "stand-in")


@pytest.mark.parametrize("number", NUMBERS)
def test_figure_has_picture_number_kind_alt_text_and_downloads(everywhere, number):
    name = number.replace(".", "-")
    [(page, figure)] = everywhere(f"figure#fig-{name}")
    assert figure.select_one(".figure-number").text == f"Figure {number}"
    assert figure.select_one(".figure-title").text
    assert figure.select_one(".kind").text == kind_of(number)
    assert len(figure.img["alt"].split()) >= 8
    folder = (pages.HTML / page).parent
    svg, png = (folder / link["href"] for link in figure.select("a[download]"))
    assert (svg.name, png.name) == (f"figure-{name}.svg", f"figure-{name}.png")
    for file in (svg, folder / figure.img["src"], folder / figure.source["srcset"]):
        assert len(ElementTree.parse(file).findall(".//{*}path")) > 10
    with Image.open(png) as image:
        darkest, lightest = image.convert("L").getextrema()
        assert image.width >= 700 and lightest - darkest > 100


def test_table_6_1_shows_where_the_searches_part(everywhere):
    [(_, figure)] = everywhere("figure#table-6-1")
    assert figure.select_one(".figure-number").text == "Table 6.1"
    assert figure.select_one(".kind").text == "exact"
    assert "cards" in figure.select("tbody tr")[3].text.lower()


def test_gallery_lists_every_figure_in_order(article):
    cards = article("book/reference/gallery").select(".gallery li")
    assert [card.select_one(".figure-number").text[7:] for card in cards] == NUMBERS
    assert [card.select_one(".kind").text for card in cards] == list(map(kind_of, NUMBERS))


def test_zip_holds_every_figure_in_both_formats():
    names = [number.replace(".", "-") for number in NUMBERS]
    with ZipFile(pages.HTML / "downloads/islr-figures.zip") as archive:
        assert set(archive.namelist()) == {
            f"islr-figures/figure-{name}.{form}" for name in names for form in ("svg", "png")
        }


def test_there_are_at_least_eight_explorers_and_each_says_what_to_try(everywhere):
    explorers = everywhere(".explorer")
    assert len(explorers) >= 8
    for page, explorer in explorers:
        assert explorer.img["alt"] and explorer.select_one(".explorer-hint").text, page
        assert "$" not in explorer.text, f"{page}: an explorer's text is plain, not LaTeX"
