import posixpath
import re
from functools import cache
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from tools import pages
from tools.site.slides import ZIP
from tools.site.slides.outline import outline
from tools.site.slides.sentences import sentences

LESSONS = list(filter(pages.is_lesson, pages.all_pages()))
every_lesson = pytest.mark.parametrize("page", LESSONS)


def parse(html):
    return BeautifulSoup(html, "html.parser")


@cache
def deck(page):
    return parse((pages.HTML / pages.deck(page)).read_text(encoding="utf-8"))


def words(element):
    return " ".join(element.text.split())


def test_every_lesson_has_its_own_deck_and_is_linked_to_it(article):
    names = [pages.deck(page) for page in LESSONS]
    assert len(set(names)) == len(names) >= 18
    index = parse((pages.HTML / "slides/index.html").read_text(encoding="utf-8"))
    assert [f"slides/{link['href']}" for link in index.select("li a")] == names
    for page, name in zip(LESSONS, names, strict=True):
        assert article(page).select(f'a[href$="{name}"]')
        assert article("book/instructors").select(f'a[href$="{name}"]')


@every_lesson
def test_a_deck_has_the_figures_explorers_and_numbered_equations_of_its_lesson(article, page):
    for selector in (".figure-number, h2 .number", ".eqno", ".explorer-hint"):
        on_page, on_slides = (each.select(selector) for each in (article(page), deck(page)))
        assert [words(x).rstrip("#") for x in on_page] == [words(x) for x in on_slides]
    pictures = {image["alt"] for image in article(page).select(".book-figure img, .explorer img")}
    assert pictures == {image["alt"] for image in deck(page).select("img")}


@every_lesson
def test_each_question_comes_alone_and_then_with_its_answer(page):
    questions = deck(page).select(".slide-question")
    assert len(questions) == pages.source(page).count("<summary>Answer")
    for question in questions:
        answer = question.find_next_sibling()
        assert len(words(question.select_one(".asked"))) > 20 and not question.select(".reply")
        assert answer.select_one(".asked") == question.select_one(".asked")
        assert words(answer.select_one(".reply"))


@every_lesson
def test_a_slide_has_one_picture_at_most_and_is_never_empty(page):
    for slide in deck(page).select(".slide"):
        assert len(slide.select("img")) <= 1
        assert words(slide.select_one("h1, h2")) and slide.select(".body :is(p, img, .math, td)")


def test_the_zip_holds_every_file_that_its_decks_name():
    with ZipFile(pages.HTML / ZIP) as archive:
        for page in LESSONS:
            html = archive.read(f"islr-slides/{pages.deck(page)}").decode()
            for url in re.findall(r'="(?!http)([^" ]+\.(?:svg|js|css|html))"', html):
                assert posixpath.normpath(f"islr-slides/slides/{url}") in archive.namelist()


def test_sentences_end_at_neither_decimals_nor_abbreviations_nor_inside_formulas():
    html = '<p><b>Look.</b> It is 0.5, e.g. Age. Is <span class="math">a. B</span> &lt; 1? No.</p>'
    found = [sentence.text.strip() for sentence in sentences(parse(html).p)]
    assert found == ["Look.", "It is 0.5, e.g. Age.", "Is X < 1?", "No."]


def test_definitions_are_kept_once_and_proofs_and_code_are_left_out():
    lesson = """<article><section><h1>Title</h1><p>Why? Read on.</p><section><h2>Part</h2>
    <p>Filler. Square the misses. This is the <strong>loss</strong>. More filler.</p>
    <details><summary>Proof</summary><p>Hard.</p></details><div class="cell"><pre>x</pre></div>
    <p>The <strong>risk</strong> is its mean:</p><div class="math">R</div>
    <p>where <strong>R</strong> is real. Moving on.</p></section></section></article>"""
    assert [(slide.kind, words(parse(slide.body))) for slide in outline(parse(lesson))] == [
        ("title", "Why?"),
        ("terms", "Square the misses. This is the loss."),
        ("equation", "The risk is its mean:Rwhere R is real."),
    ]
